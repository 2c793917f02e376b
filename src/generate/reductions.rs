//! The ways in which a loop folds an item into a running value.

use super::Features;
use super::arithmetic::BITWISE;
use super::builder::Builder;
use crate::ir::{BinaryOp, Constant, FloatOp, Intrinsic, Op, Type, Value};
use crate::num::Bits;

impl Builder<'_> {
    pub(super) fn add(&mut self, ty: &Type, operands: [Value; 2]) -> Value {
        self.private(
            if ty.format().is_some() { Op::Float(FloatOp::FAdd) } else { Op::Binary(BinaryOp::Add) },
            ty,
            operands,
        )
    }

    /// The running value after one more item, by one of the kinds of reduction.
    pub(super) fn fold(&mut self, ty: &Type, running: Value, item: Value) -> Value {
        match (self.dice.within(0..=11), ty.int_width()) {
            (4, _) if self.has(Features::INTRINSICS) => {
                let (intrinsic, arguments) = (self.pick_min_max(ty), [running, item]);
                self.private(self.intrinsic_op(intrinsic, ty, &arguments), ty, arguments)
            }
            (5, _) => self.choose(ty, [running.clone(), item.clone()], [running, item]),
            (6, _) => {
                let op = self.link(ty);
                let (updated, limit) = (self.private(op, ty, [running.clone(), item.clone()]), self.invariant(ty));
                self.choose(ty, [item, limit], [updated, running])
            }
            (7, _) => {
                let (limit, found) = (self.invariant(ty), self.invariant(ty));
                self.choose(ty, [item, limit], [found, running])
            }
            (8, Some(_)) => {
                let counter = self.counter.clone().expect("a loop is open");
                let (limit, index) = (self.invariant(ty), self.counter_as(counter, ty));
                self.choose(ty, [item, limit], [index, running])
            }
            (8 | 9, None) if self.has(Features::INTRINSICS) => {
                let arguments = [item, self.operand(ty, 0), running];
                self.private(self.intrinsic_op(Intrinsic::FMulAdd, ty, &arguments), ty, arguments)
            }
            (9, Some(width @ 9..)) => {
                let mask = Constant::int(Bits::low_mask(width, 8));
                let narrowed = self.private(Op::Binary(BinaryOp::And), ty, [running, mask.into()]);
                self.add(ty, [narrowed, item])
            }
            (10, _) => {
                let (op, second) = (self.link(ty), self.value(ty, 0));
                let first = self.private(op.clone(), ty, [running, item]);
                self.private(op, ty, [first, second])
            }
            _ => {
                let op = self.link(ty);
                self.private(op, ty, [running, item])
            }
        }
    }

    fn link(&mut self, ty: &Type) -> Op {
        if ty.format().is_some() {
            Op::Float(self.dice.pick(&[FloatOp::FAdd, FloatOp::FAdd, FloatOp::FMul, FloatOp::FSub, FloatOp::FDiv]))
        } else if self.dice.percent(35) {
            Op::Binary(self.dice.pick(&BITWISE))
        } else {
            Op::Binary(self.dice.pick(&[BinaryOp::Add, BinaryOp::Add, BinaryOp::Sub, BinaryOp::Mul]))
        }
    }

    /// One of `arms`, by a compare of `compared`.
    fn choose(&mut self, ty: &Type, compared: [Value; 2], mut arms: [Value; 2]) -> Value {
        let op = if ty.format().is_some() { Op::FCmp(self.float_predicate()) } else { Op::ICmp(self.int_predicate()) };
        let condition = self.private(op, &Type::BOOL, compared);
        if self.dice.percent(40) {
            arms.reverse();
        }
        self.private(Op::Select, ty, std::iter::once(condition).chain(arms))
    }
}
