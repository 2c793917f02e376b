//! Writes the primitive operations of constant expressions as IR, folding those on known numbers.

use itertools::Itertools;

use crate::ir::{
    BinaryOp, BlockId, CastOp, Constant, FloatOp, FloatPredicate, Function, Inst, IntPredicate, Intrinsic, Op, Type,
    Value,
};
use crate::num::Sign::{Signed, Unsigned};
use crate::num::{Bits, Format, Sign};
use crate::smt::Op as Primitive;

/// A function of one block that is being written. Its parameters may still grow.
pub struct Emitter {
    pub function: Function,
}

pub fn index(value: u32) -> Value {
    Constant::int(Bits::new(32, value.into())).into()
}

fn by_sign<T>(sign: Sign, signed: T, unsigned: T) -> T {
    if sign == Signed { signed } else { unsigned }
}

impl Emitter {
    pub fn new(name: &str) -> Emitter {
        let mut function = Function::new(name.into(), Type::Void, Vec::new());
        function.add_block(None);
        Emitter { function }
    }

    pub fn type_of(&self, value: &Value) -> Type {
        self.function.type_of(value).clone()
    }

    pub fn append(&mut self, inst: Inst) -> Value {
        self.function.append(BlockId::ENTRY, inst).into()
    }

    pub fn emit<const N: usize>(&mut self, op: Op, ty: Type, operands: [Value; N]) -> Value {
        self.append(Inst::new(op, ty, operands))
    }

    pub fn call_op(&self, intrinsic: Intrinsic, result: &Type, operands: &[Value]) -> Op {
        Op::call_intrinsic(intrinsic, result.clone(), operands.iter().map(|operand| self.type_of(operand)).collect())
    }

    pub fn call<const N: usize>(&mut self, intrinsic: Intrinsic, ty: Type, operands: [Value; N]) -> Value {
        self.emit(self.call_op(intrinsic, &ty, &operands), ty, operands)
    }

    pub fn binary(&mut self, op: BinaryOp, a: Value, b: Value) -> Value {
        self.emit(Op::Binary(op), self.type_of(&a), [a, b])
    }

    pub fn compare(&mut self, predicate: IntPredicate, a: Value, b: Value) -> Value {
        self.emit(Op::ICmp(predicate), self.type_of(&a).with_scalar(Type::BOOL), [a, b])
    }

    pub fn select(&mut self, condition: Value, then: Value, otherwise: Value) -> Value {
        match condition.uniform_bits() {
            Some(known) if known.is_one() => then,
            Some(_) => otherwise,
            None => self.emit(Op::Select, self.type_of(&then), [condition, then, otherwise]),
        }
    }

    /// One lane of a vector; a scalar itself.
    pub fn lane(&mut self, value: Value, lane: u32) -> Value {
        let ty = self.type_of(&value);
        match value.constant().and_then(|constant| constant.element(lane.into())) {
            Some(known) => known.into(),
            None if ty.lanes().is_none() => value,
            None => self.emit(Op::ExtractElement, ty.scalar().clone(), [value, index(lane)]),
        }
    }

    /// The vector, struct or array of these elements.
    pub fn aggregate(&mut self, ty: Type, elements: Vec<Value>) -> Value {
        if let Some(known) = elements.iter().map(|element| element.constant().cloned()).collect() {
            return Constant::new(ty, crate::ir::ConstantKind::Aggregate(known)).into();
        }
        (0..).zip(elements).fold(Constant::poison(&ty).into(), |whole, (position, element)| match ty.lanes() {
            Some(_) => self.emit(Op::InsertElement, ty.clone(), [whole, element, index(position)]),
            None => self.emit(Op::InsertValue([position].into()), ty.clone(), [whole, element]),
        })
    }

    /// Primitives see only bits, so a number that they made may have the wrong kind of type.
    pub fn reinterpret(&mut self, value: &Value, ty: &Type) -> Value {
        match value.uniform_bits() {
            _ if self.function.type_of(value) == ty => value.clone(),
            Some(bits) => Constant::splat(ty, bits).into(),
            None => self.emit(Op::Cast(CastOp::BitCast), ty.clone(), [value.clone()]),
        }
    }

    pub fn primitive(&mut self, op: Primitive, operands: &[&Value]) -> Value {
        use Primitive::*;
        if let Some(known) = operands.iter().map(|operand| operand.uniform_bits()).collect::<Option<Vec<_>>>() {
            return Constant::int(op.evaluate(&known.iter().collect_vec())).into();
        }
        match op {
            Ite => {
                let ty = self.type_of(if operands[1].constant().is_some() { operands[2] } else { operands[1] });
                let [then, otherwise] = [1, 2].map(|arm| self.reinterpret(operands[arm], &ty));
                self.select(operands[0].clone(), then, otherwise)
            }
            FNeg(format)
            | FAbs(format)
            | FAdd(format)
            | FMul(format)
            | FDiv(format)
            | FRem(format)
            | FEq(format)
            | FLess(format)
            | FRound(format, _)
            | FIs(format, _)
            | FloatToInt(format, ..)
            | FConvert { from: format, .. } => {
                let [a, b] = [0, operands.len() - 1].map(|side| self.reinterpret(operands[side], &Type::Float(format)));
                self.on_floats(op, a, b)
            }
            _ => self.on_integers(op, operands[0].clone(), operands[operands.len() - 1].clone()),
        }
    }

    fn on_integers(&mut self, op: Primitive, a: Value, b: Value) -> Value {
        use Intrinsic::*;
        let ty = self.type_of(&a);
        let number = |value| Constant::int(Bits::from_i128(ty.int_width().expect("an integer"), value)).into();
        let defined_at_zero = || Constant::zero(&Type::BOOL).into();
        match op {
            Primitive::Not => self.binary(BinaryOp::Xor, a, number(-1)),
            Primitive::Neg => self.binary(BinaryOp::Sub, number(0), a),
            Primitive::And => self.binary(BinaryOp::And, a, b),
            Primitive::Or => self.binary(BinaryOp::Or, a, b),
            Primitive::Xor => self.binary(BinaryOp::Xor, a, b),
            Primitive::Add => self.binary(BinaryOp::Add, a, b),
            Primitive::Sub => self.binary(BinaryOp::Sub, a, b),
            Primitive::Mul => self.binary(BinaryOp::Mul, a, b),
            Primitive::Div(sign) => self.binary(by_sign(sign, BinaryOp::SDiv, BinaryOp::UDiv), a, b),
            Primitive::Rem(sign) => self.binary(by_sign(sign, BinaryOp::SRem, BinaryOp::URem), a, b),
            Primitive::Eq => self.compare(IntPredicate::Eq, a, b),
            Primitive::Less(sign) => self.compare(by_sign(sign, IntPredicate::Slt, IntPredicate::Ult), a, b),
            Primitive::AddOverflows(sign) => self.overflows(by_sign(sign, SAddWithOverflow, UAddWithOverflow), a, b),
            Primitive::SubOverflows(sign) => self.overflows(by_sign(sign, SSubWithOverflow, USubWithOverflow), a, b),
            Primitive::MulOverflows(sign) => self.overflows(by_sign(sign, SMulWithOverflow, UMulWithOverflow), a, b),
            Primitive::Shl => self.total_shift(BinaryOp::Shl, a, b),
            Primitive::Shr(Unsigned) => self.total_shift(BinaryOp::LShr, a, b),
            Primitive::Shr(Signed) => self.total_shift(BinaryOp::AShr, a, b),
            Primitive::Extract { low: 0, width } => self.emit(Op::Cast(CastOp::Trunc), Type::Int(width), [a]),
            Primitive::Extend(sign, width) => {
                self.emit(Op::Cast(by_sign(sign, CastOp::SExt, CastOp::ZExt)), Type::Int(width), [a])
            }
            Primitive::CountOnes => self.call(CtPop, ty, [a]),
            Primitive::LeadingZeros => self.call(Ctlz, ty, [a, defined_at_zero()]),
            Primitive::TrailingZeros => self.call(Cttz, ty, [a, defined_at_zero()]),
            Primitive::IntToFloat(sign, format) => {
                self.emit(Op::Cast(by_sign(sign, CastOp::SiToFp, CastOp::UiToFp)), Type::Float(format), [a])
            }
            _ => unreachable!("no constant expression uses {op:?}"),
        }
    }

    fn overflows(&mut self, intrinsic: Intrinsic, a: Value, b: Value) -> Value {
        let pair = self.call(intrinsic, Type::tuple(vec![self.type_of(&a), Type::BOOL]), [a, b]);
        self.emit(Op::ExtractValue([1].into()), Type::BOOL, [pair])
    }

    fn total_shift(&mut self, op: BinaryOp, a: Value, amount: Value) -> Value {
        let width = self.type_of(&a).int_width().expect("an integer");
        let number = |value: u32| Value::from(Constant::int(Bits::new(width, value.into())));
        let within = self.primitive(Primitive::Less(Unsigned), &[&amount, &number(width)]);
        if within.uniform_bits().is_some_and(|known| known.is_one()) {
            return self.binary(op, a, amount);
        }
        let fill = if op == BinaryOp::AShr { self.binary(op, a.clone(), number(width - 1)) } else { number(0) };
        let shifted = self.binary(op, a, amount);
        self.select(within, shifted, fill)
    }

    fn on_floats(&mut self, op: Primitive, a: Value, b: Value) -> Value {
        let ty = self.type_of(&a);
        match op {
            Primitive::FNeg(_) => self.emit(Op::FNeg, ty, [a]),
            Primitive::FAbs(_) => self.call(Intrinsic::FAbs, ty, [a]),
            Primitive::FAdd(_) => self.emit(Op::Float(FloatOp::FAdd), ty, [a, b]),
            Primitive::FMul(_) => self.emit(Op::Float(FloatOp::FMul), ty, [a, b]),
            Primitive::FDiv(_) => self.emit(Op::Float(FloatOp::FDiv), ty, [a, b]),
            Primitive::FRem(_) => self.emit(Op::Float(FloatOp::FRem), ty, [a, b]),
            Primitive::FEq(_) => self.emit(Op::FCmp(FloatPredicate::Oeq), Type::BOOL, [a, b]),
            Primitive::FLess(_) => self.emit(Op::FCmp(FloatPredicate::Olt), Type::BOOL, [a, b]),
            Primitive::FRound(_, crate::num::Rounding::TowardZero) => self.call(Intrinsic::Trunc, ty, [a]),
            Primitive::FIs(_, classes) => {
                self.call(Intrinsic::IsFpClass, Type::BOOL, [a, index(classes.bits().into())])
            }
            Primitive::FloatToInt(_, Signed, width) => self.call(Intrinsic::FpToSiSat, Type::Int(width), [a]),
            Primitive::FConvert { from, to } if from.width() == to.width() => {
                let between = self.emit(Op::Cast(CastOp::FpExt), Type::Float(Format::FLOAT), [a]);
                self.emit(Op::Cast(CastOp::FpTrunc), Type::Float(to), [between])
            }
            Primitive::FConvert { from, to } => {
                let cast = if from.width() < to.width() { CastOp::FpExt } else { CastOp::FpTrunc };
                self.emit(Op::Cast(cast), Type::Float(to), [a])
            }
            _ => unreachable!("no constant expression uses {op:?}"),
        }
    }
}
