//! Operators, compares, selects and casts.

use strum::IntoEnumIterator;

use super::builder::Builder;
use super::palette::total_width;
use super::shape::Shape;
use super::{Features, Profile};
use crate::ir::{BinaryOp, CastOp, Constant, FloatOp, FloatPredicate, IntPredicate, Op, Type, Value};
use crate::num::Bits;

pub const SHIFTS: [BinaryOp; 3] = [BinaryOp::Shl, BinaryOp::LShr, BinaryOp::AShr];
pub const BITWISE: [BinaryOp; 3] = [BinaryOp::And, BinaryOp::Or, BinaryOp::Xor];
pub const DIVISIONS: [BinaryOp; 4] = [BinaryOp::UDiv, BinaryOp::SDiv, BinaryOp::URem, BinaryOp::SRem];

impl Builder<'_> {
    pub(super) fn arithmetic(&mut self, shape: Shape, ty: &Type, size: u32) -> Value {
        let subtracts = self.dice.percent(if self.profile == Profile::Lanes && ty.format().is_some() { 5 } else { 40 });
        let op = match (shape, ty.format().is_some()) {
            (Shape::Sum, false) => Op::Binary(if subtracts { BinaryOp::Sub } else { BinaryOp::Add }),
            (Shape::Sum, true) => Op::Float(if subtracts { FloatOp::FSub } else { FloatOp::FAdd }),
            (Shape::Product, false) => Op::Binary(BinaryOp::Mul),
            (Shape::Product, true) => Op::Float(FloatOp::FMul),
            (Shape::Quotient, false) => return self.division(ty, size),
            (Shape::Quotient, true) => Op::Float(if self.dice.percent(25) { FloatOp::FRem } else { FloatOp::FDiv }),
            _ => Op::Binary(self.dice.pick(&BITWISE)),
        };
        let operands = if size == 0 && self.dice.percent(2) {
            [self.constant(ty).into(), self.constant(ty).into()]
        } else {
            self.operands::<2>(ty, size)
        };
        self.emit(op, ty, operands)
    }

    /// Its divisor cannot be zero on every input, but for one that is a constant in disguise.
    fn division(&mut self, ty: &Type, size: u32) -> Value {
        let width = ty.int_width().expect("an integer division");
        let (main, rest) = self.split(size);
        let dividend = self.operand(ty, main);
        let divisor = if rest == 0 && dividend.constant().is_none() && self.dice.percent(60) {
            let nonzero = |bits: Bits| if bits.is_zero() { Bits::new(width, 3) } else { bits };
            self.lanes_of(ty, false, |this| nonzero(this.int_bits(width))).into()
        } else if rest == 0 {
            self.param(ty)
        } else {
            let (base, mixed) = (self.value(ty, rest - 1), self.param(ty));
            let op = self.dice.pick(&[BinaryOp::Or, BinaryOp::Add, BinaryOp::Shl, BinaryOp::Mul]);
            self.emit(Op::Binary(op), ty, [base, mixed])
        };
        let op = self.dice.pick(&DIVISIONS);
        self.emit(Op::Binary(op), ty, [dividend, divisor])
    }

    pub(super) fn shift(&mut self, ty: &Type, size: u32) -> Value {
        let op = if self.profile == Profile::Associative { BinaryOp::Shl } else { self.dice.pick(&SHIFTS) };
        let operands = if self.dice.percent(30) {
            let (main, rest) = self.split(size);
            [self.operand(ty, main), self.value(ty, rest)]
        } else {
            [self.value(ty, size), self.shift_amount(ty).into()]
        };
        self.emit(Op::Binary(op), ty, operands)
    }

    pub(super) fn shift_amount(&mut self, ty: &Type) -> Constant {
        let width = ty.int_width().expect("integers are shifted");
        self.lanes_of(ty, true, |this| Bits::new(width, this.bit_position(width).into()))
    }

    /// The upper bits of a truncation, as code that unpacks fields has them.
    pub(super) fn field(&mut self, ty: &Type) -> Value {
        let operands = [self.produce(Shape::Truncate, ty, 0), self.shift_amount(ty).into()];
        self.private(Op::Binary(BinaryOp::LShr), ty, operands)
    }

    /// Two narrower values side by side or overlapping, as code that packs fields has them.
    pub(super) fn pack(&mut self, ty: &Type, size: u32) -> Value {
        let width = ty.int_width().expect("integers are packed");
        let halves = width >= 16 && self.dice.percent(60);
        let part = if halves { ty.with_scalar(Type::Int(width / 2)) } else { self.dice.pick(&self.narrower(ty)) };
        let part_width = part.int_width().expect("its fields are integers");
        let (main, rest) = self.split(size);
        let fields = [main, rest].map(|size| {
            let narrow = if halves && self.fits(Shape::Pack, &part, size) && self.dice.percent(40) {
                let (inner, amount) = (self.pack(&part, size - 1), Bits::new(part_width, (part_width / 2).into()));
                self.private(Op::Binary(BinaryOp::Shl), &part, [inner, Constant::splat(&part, amount).into()])
            } else {
                self.value(&part, size.saturating_sub(1))
            };
            let field = self.private(Op::Cast(CastOp::ZExt), ty, [narrow]);
            let amount = match self.dice.within(0..=width / part_width) * part_width {
                0 => return field,
                amount if amount < width => Constant::splat(ty, Bits::new(width, amount.into())),
                _ => self.shift_amount(ty),
            };
            self.private(Op::Binary(BinaryOp::Shl), ty, [field, amount.into()])
        });
        self.emit(Op::Binary(BinaryOp::Or), ty, fields)
    }

    pub(super) fn negation(&mut self, ty: &Type, size: u32) -> Value {
        let operand = self.value(ty, size);
        match ty.int_width() {
            None => self.emit(Op::FNeg, ty, [operand]),
            Some(width) if width == 1 || self.dice.percent(55) => {
                let ones = self.lanes_of(ty, true, |_| Bits::ones(width));
                self.emit(Op::Binary(BinaryOp::Xor), ty, [operand, ones.into()])
            }
            Some(width) => {
                let zero = self.lanes_of(ty, true, |_| Bits::zero(width));
                self.emit(Op::Binary(BinaryOp::Sub), ty, [zero.into(), operand])
            }
        }
    }

    pub(super) fn int_compare(&mut self, ty: &Type, size: u32) -> Value {
        let operands = if self.shares_memory() && ty.lanes().is_none() && size == 0 && self.dice.percent(25) {
            [self.pointer(1, 0), self.pointer(1, 0)]
        } else {
            let compared = self.compared_type(self.palette.integers(ty));
            self.operands::<2>(&compared, size)
        };
        let predicate = self.int_predicate();
        self.emit(Op::ICmp(predicate), ty, operands)
    }

    pub(super) fn float_compare(&mut self, ty: &Type, size: u32) -> Value {
        let compared = self.compared_type(self.palette.floats(ty));
        let operands = self.operands::<2>(&compared, size);
        let predicate = self.float_predicate();
        self.emit(Op::FCmp(predicate), ty, operands)
    }

    fn compared_type(&mut self, mut types: Vec<Type>) -> Type {
        // A lane graph computes in its wide type, which its palette lists last.
        if self.profile == Profile::Lanes && !self.dice.percent(10) {
            types.drain(..types.len() - 1);
        }
        self.dice.pick(&types)
    }

    pub(super) fn int_predicate(&mut self) -> IntPredicate {
        let equalities = [IntPredicate::Eq, IntPredicate::Ne];
        self.dice.pick_from(IntPredicate::iter().chain(equalities)).expect("there are predicates")
    }

    pub(super) fn float_predicate(&mut self) -> FloatPredicate {
        let telling = FloatPredicate::iter().filter(|p| !matches!(p, FloatPredicate::False | FloatPredicate::True));
        self.dice.pick_from(telling).expect("there are predicates")
    }

    /// The condition comes first, so that the arms can use what it compares.
    pub(super) fn select(&mut self, ty: &Type, size: u32) -> Value {
        let tested = self.dice.within(size.min(1)..=size.min(4));
        let condition_type = if self.dice.percent(15) { Type::BOOL } else { ty.with_scalar(Type::BOOL) };
        let condition = self.value(&condition_type, tested);
        let (first, second) = self.split(size - tested);
        let mut arms = [self.arm(&condition, ty, first), self.arm(&condition, ty, second)];
        if self.dice.percent(50) {
            arms.reverse();
        }
        self.emit(Op::Select, ty, std::iter::once(condition).chain(arms))
    }

    fn arm(&mut self, condition: &Value, ty: &Type, size: u32) -> Value {
        if size == 0 && *ty.scalar() == Type::BOOL && self.dice.percent(60) {
            return self.constant(ty).into();
        }
        let compared = condition.inst().into_iter().flat_map(|id| &self.function[id].operands);
        let from_phi = condition.inst().is_some_and(|id| self.function[id].op == Op::Phi);
        match self.dice.pick_from(compared.filter(|value| self.function.type_of(value) == ty)).cloned() {
            Some(value) if size == 0 && !from_phi && self.dice.percent(45) => value,
            _ => self.operand(ty, size),
        }
    }

    pub(super) fn freeze(&mut self, ty: &Type, size: u32) -> Value {
        let operand = self.value(ty, size);
        self.emit(Op::Freeze, ty, [operand])
    }

    pub(super) fn conversion(&mut self, shape: Shape, ty: &Type, size: u32) -> Value {
        let float = ty.format().is_some();
        let (ops, mut sources): (&[CastOp], _) = match shape {
            Shape::Extend if float => (&[CastOp::FpExt], self.narrower(ty)),
            Shape::Extend => (&[CastOp::ZExt, CastOp::SExt], self.narrower(ty)),
            Shape::Truncate if float => (&[CastOp::FpTrunc], self.wider(ty)),
            Shape::Truncate => (&[CastOp::Trunc], self.wider(ty)),
            Shape::ToFloat => (&[CastOp::SiToFp, CastOp::UiToFp], self.palette.integers(ty)),
            Shape::ToInt => (&[CastOp::FpToSi, CastOp::FpToUi], self.palette.floats(ty)),
            _ => (&[CastOp::BitCast], self.same_size(ty)),
        };
        if shape == Shape::ToFloat && self.dice.percent(30) {
            sources = [8, 1].map(|width| ty.with_scalar(Type::Int(width))).into();
        }
        if sources.contains(&self.function.result) && self.dice.percent(50) {
            sources = vec![self.function.result.clone()];
        }
        let (op, source) = (self.dice.pick(ops), self.dice.pick(&sources));
        let splits = ty.is_vector() && !source.is_vector() && self.fits(Shape::Pack, &source, size);
        let operand =
            if splits && self.dice.percent(50) { self.pack(&source, size - 1) } else { self.value(&source, size) };
        self.emit(Op::Cast(op), ty, [operand])
    }

    /// The other types that a `bitcast` can turn into `ty`.
    pub(super) fn same_size(&self, ty: &Type) -> Vec<Type> {
        let width = total_width(ty);
        let whole = (ty.format().is_some() || ty.lanes().is_some()) && width <= 128;
        let whole = whole && (self.has(Features::ODD_WIDTHS) || matches!(width, 8 | 16 | 32 | 64));
        let packed = self.palette.scalars.iter().filter_map(|scalar| {
            let lane = total_width(scalar);
            match width.is_multiple_of(lane).then_some(width / lane)? {
                1 => Some(scalar.clone()),
                lanes @ ..=8 if self.has(Features::VECTORS) => Some(Type::vector(lanes, scalar.clone())),
                _ => None,
            }
        });
        packed.chain(whole.then_some(Type::Int(width))).filter(|other| other != ty).collect()
    }
}
