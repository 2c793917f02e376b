//! Calls of intrinsics.

use super::builder::Builder;
use super::constants::int;
use super::{Features, Profile};
use crate::ir::Intrinsic::{self, *};
use crate::ir::{Constant, Inst, Op, Type, Value};
use crate::num::Bits;

const INT_MIN_MAX: &[Intrinsic] = &[SMax, SMin, UMax, UMin];
const FLOAT_MIN_MAX: &[Intrinsic] = &[MinNum, MaxNum, Minimum, Maximum, MinimumNum, MaximumNum];
const SATURATING: &[Intrinsic] = &[SAddSat, UAddSat, SSubSat, USubSat, SShlSat, UShlSat];
const OVERFLOWING: &[Intrinsic] =
    &[SAddWithOverflow, UAddWithOverflow, SSubWithOverflow, USubWithOverflow, SMulWithOverflow, UMulWithOverflow];
const FIXED_POINT: &[Intrinsic] = &[SMulFix, UMulFix, SMulFixSat, UMulFixSat];
const TRANSCENDENTAL: &[Intrinsic] = &[Sin, Cos, Exp, Exp2, Log, Log2, Log10, Pow];
const ROUNDING: &[Intrinsic] = &[Floor, Ceil, Trunc, Rint, NearbyInt, Round, RoundEven];
const INT_REDUCTIONS: &[Intrinsic] =
    &[ReduceAdd, ReduceMul, ReduceAnd, ReduceOr, ReduceXor, ReduceSMax, ReduceSMin, ReduceUMax, ReduceUMin];
const FLOAT_REDUCTIONS: &[Intrinsic] =
    &[ReduceFAdd, ReduceFMul, ReduceFMax, ReduceFMin, ReduceFMaximum, ReduceFMinimum];

/// The intrinsics that can take this one's place in a call.
pub fn family(intrinsic: Intrinsic) -> &'static [Intrinsic] {
    let pairs: [&[Intrinsic]; 4] = [&[Fshl, Fshr], &[Ctlz, Cttz, Abs], &[SCmp, UCmp], &[Fma, FMulAdd]];
    let families = [INT_MIN_MAX, FLOAT_MIN_MAX, SATURATING, OVERFLOWING, ROUNDING, INT_REDUCTIONS];
    families.into_iter().chain(pairs).find(|family| family.contains(&intrinsic)).unwrap_or(&[])
}

fn first_llvm(intrinsic: Intrinsic) -> u32 {
    match intrinsic {
        IsFpClass => 15,
        Ldexp | Frexp | ReduceFMaximum | ReduceFMinimum => 17,
        SCmp | UCmp | VectorReverse => 19,
        MinimumNum | MaximumNum => 20,
        _ => 0,
    }
}

impl Builder<'_> {
    /// The first of `choices` is one that every LLVM has.
    pub(super) fn pick_intrinsic(&mut self, choices: &[Intrinsic]) -> Intrinsic {
        let llvm = self.options.llvm;
        self.dice.pick_from(choices.iter().copied().filter(|&choice| first_llvm(choice) <= llvm)).unwrap_or(choices[0])
    }

    pub(super) fn intrinsic_op(&self, intrinsic: Intrinsic, ty: &Type, arguments: &[Value]) -> Op {
        Op::call_intrinsic(intrinsic, ty.clone(), arguments.iter().map(|value| self.type_of(value)).collect())
    }

    pub(super) fn emit_intrinsic(&mut self, intrinsic: Intrinsic, ty: &Type, arguments: &[Value]) -> Value {
        self.emit(self.intrinsic_op(intrinsic, ty, arguments), ty, arguments.iter().cloned())
    }

    /// Calls an intrinsic that returns nothing.
    pub(super) fn effect(&mut self, intrinsic: Intrinsic, arguments: &[Value]) {
        let op = self.intrinsic_op(intrinsic, &Type::Void, arguments);
        self.place(Inst::new(op, Type::Void, arguments.iter().cloned()));
    }

    pub(super) fn pick_min_max(&mut self, ty: &Type) -> Intrinsic {
        self.pick_intrinsic(if ty.format().is_some() { FLOAT_MIN_MAX } else { INT_MIN_MAX })
    }

    pub(super) fn min_max(&mut self, ty: &Type, size: u32) -> Value {
        let (intrinsic, arguments) = (self.pick_min_max(ty), self.operands::<2>(ty, size));
        self.emit_intrinsic(intrinsic, ty, &arguments)
    }

    pub(super) fn intrinsic(&mut self, ty: &Type, size: u32) -> Value {
        let floats = self.palette.floats(ty);
        let choices: &[Intrinsic] = match ty.int_width() {
            _ if ty.is_vector() && self.since(19) && self.dice.percent(6) => &[VectorReverse],
            None if self.has(Features::TRANSCENDENTALS) && self.dice.percent(40) => TRANSCENDENTAL,
            None if self.since(17) && self.dice.percent(3) => &[Frexp],
            None => &[FAbs, FAbs, FAbs, CopySign, CopySign, Floor, Floor, Sqrt, Fma, FMulAdd, Canonicalize, Ldexp],
            Some(1) if !floats.is_empty() => &[SAddWithOverflow, IsFpClass, IsFpClass],
            Some(1) => &[SAddWithOverflow],
            Some(_) if !floats.is_empty() && self.dice.percent(15) => &[FpToSiSat, FpToUiSat],
            Some(_) if self.dice.percent(3) => FIXED_POINT,
            Some(_) if !ty.is_vector() && self.dice.percent(1) => &[Expect],
            Some(_) => {
                &[Abs, CtPop, Ctlz, Cttz, BSwap, BitReverse, Fshl, Fshr, SAddSat, SAddSat, SAddWithOverflow, SCmp, UCmp]
            }
        };
        let intrinsic = match self.pick_intrinsic(choices) {
            SAddWithOverflow => return self.overflow_part(ty, size),
            Frexp => return self.fraction(ty, size),
            Floor => self.pick_intrinsic(ROUNDING),
            SAddSat => self.pick_intrinsic(SATURATING),
            BSwap if !ty.int_width().is_some_and(|width| width.is_multiple_of(16)) => BitReverse,
            other => other,
        };
        let arguments = self.arguments(intrinsic, ty, size);
        self.emit_intrinsic(intrinsic, ty, &arguments)
    }

    fn arguments(&mut self, intrinsic: Intrinsic, ty: &Type, size: u32) -> Vec<Value> {
        match intrinsic {
            Abs | Ctlz | Cttz => vec![self.value(ty, size), int(1, self.dice.within(0..=1))],
            Expect => vec![self.value(ty, size), self.constant(ty).into()],
            Fshl | Fshr | Fma | FMulAdd => self.operands::<3>(ty, size).into(),
            SCmp | UCmp => {
                let compared = self.dice.pick(&self.palette.integers(ty));
                self.operands::<2>(&compared, size).into()
            }
            IsFpClass | FpToSiSat | FpToUiSat => {
                let source = self.dice.pick(&self.palette.floats(ty));
                let classes = (intrinsic == IsFpClass).then(|| int(32, self.dice.within(1..=1022)));
                std::iter::once(self.value(&source, size)).chain(classes).collect()
            }
            Ldexp => {
                let (main, rest) = self.split(size);
                vec![self.value(ty, main), self.operand(&ty.with_scalar(Type::Int(32)), rest)]
            }
            _ if FIXED_POINT.contains(&intrinsic) => {
                let scale = int(32, self.bit_position(ty.int_width().unwrap_or(1)));
                self.operands::<2>(ty, size).into_iter().chain([scale]).collect()
            }
            _ if matches!(intrinsic, CopySign | Pow) || SATURATING.contains(&intrinsic) => {
                self.operands::<2>(ty, size).into()
            }
            _ => vec![self.value(ty, size)],
        }
    }

    fn fraction(&mut self, ty: &Type, size: u32) -> Value {
        let both = Type::tuple(vec![ty.clone(), ty.with_scalar(Type::Int(32))]);
        let argument = self.value(ty, size);
        let call = self.emit_intrinsic(Frexp, &both, &[argument]);
        self.emit(Op::ExtractValue([0].into()), ty, [call])
    }

    /// The result of an operation that may overflow, or for a boolean type whether it did.
    fn overflow_part(&mut self, ty: &Type, size: u32) -> Value {
        let boolean = *ty.scalar() == Type::BOOL;
        let number = if boolean { self.dice.pick(&self.palette.integers(ty)) } else { ty.clone() };
        let both = Type::tuple(vec![number.clone(), ty.with_scalar(Type::BOOL)]);
        let call = match self.earlier(&both) {
            Some(call) if size == 0 => call,
            _ => {
                let (intrinsic, arguments) = (self.pick_intrinsic(OVERFLOWING), self.operands::<2>(&number, size));
                self.emit_intrinsic(intrinsic, &both, &arguments)
            }
        };
        self.emit(Op::ExtractValue([boolean.into()].into()), ty, [call])
    }

    pub(super) fn reduce(&mut self, ty: &Type, size: u32) -> Value {
        let vector = self.vector_of(ty, size);
        let intrinsic = match ty.format() {
            Some(_) => self.pick_intrinsic(FLOAT_REDUCTIONS),
            None if self.profile == Profile::Lanes => ReduceAdd,
            None => self.pick_intrinsic(INT_REDUCTIONS),
        };
        let start = matches!(intrinsic, ReduceFAdd | ReduceFMul).then(|| self.operand(ty, 0));
        self.emit_intrinsic(intrinsic, ty, &start.into_iter().chain([vector]).collect::<Vec<_>>())
    }

    /// A value, and then an assumption that is likely to be about it or its operands.
    pub(super) fn assume(&mut self, ty: &Type, size: u32) -> Value {
        let value = self.value(ty, size);
        let subject = self.dice.pick(&self.palette.integers(&Type::BOOL));
        let operands = [self.value(&subject, 0), self.param(&subject)];
        let operands = match operands {
            [left, right] if left == right || self.dice.percent(70) => [left, self.bound(&subject).into()],
            both => both,
        };
        let predicate = self.int_predicate();
        let condition = [self.place(Inst::new(Op::ICmp(predicate), Type::BOOL, operands))];
        self.effect(Assume, &condition);
        value
    }

    /// A constant that no strict compare is always false against.
    fn bound(&mut self, ty: &Type) -> Constant {
        let width = ty.int_width().expect("integers are bounded");
        let bits = self.int_bits(width);
        let extreme = bits.shl_by(1).is_zero() || bits.not().shl_by(1).is_zero();
        Constant::int(if extreme { Bits::power_of_two(width, width / 2) } else { bits })
    }
}
