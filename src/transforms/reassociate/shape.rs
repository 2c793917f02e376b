//! Instructions as nodes of sums, products and bitwise trees, alike for integers and floats.

use crate::ir::{BinaryOp, Flags, FloatOp, InstId, Op, Type, Value};
use crate::transforms::{Editor, Guard};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Family {
    Sum,
    Product,
    Logic(BinaryOp),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Shape {
    Sum(Value, Value),
    Difference(Value, Value),
    Negation(Value),
    Product(Value, Value),
    Logic(BinaryOp, Value, Value),
}

impl Shape {
    /// `None` for what may not be regrouped: `i1`, where order guides branches, and floats without the flags.
    pub fn of(editor: &Editor, id: InstId) -> Option<Shape> {
        let inst = &editor[editor.definition(&id.into())?];
        let regroups = match inst.ty.scalar() {
            _ if matches!(inst.ty, Type::ScalableVector(..)) => false,
            Type::Int(width) => *width > 1,
            Type::Float(_) => {
                editor.context.meets(Guard::FloatsMayRegroup, inst.flags.contains(Flags::REASSOC | Flags::NSZ))
            }
            _ => false,
        };
        let operand = |index: usize| inst.operands[index].clone();
        Some(match inst.op {
            _ if !regroups => return None,
            Op::Binary(BinaryOp::Add) | Op::Float(FloatOp::FAdd) => Shape::Sum(operand(0), operand(1)),
            Op::Binary(BinaryOp::Sub) | Op::Float(FloatOp::FSub) if is_zero(&operand(0)) => Shape::Negation(operand(1)),
            Op::Binary(BinaryOp::Sub) | Op::Float(FloatOp::FSub) => Shape::Difference(operand(0), operand(1)),
            Op::FNeg => Shape::Negation(operand(0)),
            Op::Binary(BinaryOp::Mul) | Op::Float(FloatOp::FMul) => Shape::Product(operand(0), operand(1)),
            Op::Binary(op @ (BinaryOp::And | BinaryOp::Or | BinaryOp::Xor)) => Shape::Logic(op, operand(0), operand(1)),
            _ => return None,
        })
    }

    /// Of a value that has one use.
    pub fn of_inner(editor: &Editor, value: &Value) -> Option<Shape> {
        Shape::of(editor, value.inst().filter(|&id| editor.only_user(id).is_some())?)
    }

    pub fn families(&self) -> impl Iterator<Item = Family> + use<> {
        let families = match self {
            Shape::Sum(..) | Shape::Difference(..) => [Some(Family::Sum), None],
            Shape::Negation(_) => [Some(Family::Product), Some(Family::Sum)],
            Shape::Product(..) => [Some(Family::Product), None],
            Shape::Logic(op, ..) => [Some(Family::Logic(*op)), None],
        };
        families.into_iter().flatten()
    }

    pub fn is_in(&self, family: Family) -> bool {
        self.families().any(|own| own == family)
    }
}

impl Family {
    pub fn op(self, ty: &Type) -> Op {
        match (self, ty.is_floating()) {
            (Family::Sum, false) => Op::Binary(BinaryOp::Add),
            (Family::Sum, true) => Op::Float(FloatOp::FAdd),
            (Family::Product, false) => Op::Binary(BinaryOp::Mul),
            (Family::Product, true) => Op::Float(FloatOp::FMul),
            (Family::Logic(op), _) => Op::Binary(op),
        }
    }
}

pub fn subtraction(ty: &Type) -> Op {
    if ty.is_floating() { Op::Float(FloatOp::FSub) } else { Op::Binary(BinaryOp::Sub) }
}

/// Either zero, for a float.
pub fn is_zero(value: &Value) -> bool {
    let is_float = value.constant().is_some_and(|constant| constant.ty().is_floating());
    value.uniform_bits().is_some_and(|bits| bits.is_zero() || is_float && bits.is_signed_min())
}

/// The `x` of `xor x, -1`.
pub fn complemented<'a>(editor: &'a Editor, value: &Value) -> Option<&'a Value> {
    let operands = &editor[editor.defined_by(value, &Op::Binary(BinaryOp::Xor))?].operands;
    operands[1].uniform_bits().filter(|bits| bits.is_ones()).map(|_| &operands[0])
}
