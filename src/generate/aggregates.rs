//! Structs and arrays as values.

use std::sync::Arc;

use super::Features;
use super::builder::Builder;
use crate::ir::{Constant, Op, Type, Value};

impl Builder<'_> {
    /// A member of an aggregate of two that is built for it.
    pub(super) fn member(&mut self, ty: &Type, size: u32) -> Value {
        let other = self.dice.pick(&self.palette.scalars);
        let shapes = [
            (Type::tuple(vec![ty.clone(), other.clone()]), 0),
            (Type::tuple(vec![other, ty.clone()]), 1),
            (Type::Array(2, Arc::new(ty.clone())), self.dice.within(0..=1)),
        ];
        let (whole, index) = self.dice.pick(&shapes);
        let aggregate = self.aggregate(&whole, size);
        self.emit(Op::ExtractValue([index].into()), ty, [aggregate])
    }

    fn aggregate(&mut self, ty: &Type, size: u32) -> Value {
        if size == 0 {
            return self.earlier(ty).unwrap_or_else(|| Constant::zero(ty).into());
        }
        let (main, rest) = self.split(size - 1);
        match self.dice.within(0..=5) {
            4 => {
                let operands = [self.value(&Type::BOOL, 0), self.aggregate(ty, main), self.aggregate(ty, rest)];
                self.emit(Op::Select, ty, operands)
            }
            5 if self.has(Features::POISON) => {
                let operand = self.aggregate(ty, size - 1);
                self.emit(Op::Freeze, ty, [operand])
            }
            _ => {
                let index = self.dice.within(0..=1);
                let member = ty.element(index.into()).expect("it has two members");
                let operands = [self.aggregate(ty, rest), self.value(member, main)];
                self.emit(Op::InsertValue([index].into()), ty, operands)
            }
        }
    }
}
