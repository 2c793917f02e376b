//! Instructions that move lanes.

use super::builder::Builder;
use super::{Features, Profile};
use crate::ir::{Constant, Op, Type, Value};
use crate::num::Bits;

impl Builder<'_> {
    /// A vector of the case's length over `scalar`.
    pub(super) fn vector_of(&mut self, scalar: &Type, size: u32) -> Value {
        let lanes = self.palette.lanes.expect("the shape fits only a case with vectors");
        self.value(&Type::vector(lanes, scalar.clone()), size)
    }

    pub(super) fn extract(&mut self, ty: &Type, size: u32) -> Value {
        let vector = self.vector_of(ty, size);
        let index = self.lane_index(&self.type_of(&vector));
        self.emit(Op::ExtractElement, ty, [vector, index])
    }

    pub(super) fn insert(&mut self, ty: &Type, size: u32) -> Value {
        let (main, rest) = self.split(size);
        let operands = [self.operand(ty, main), self.value(ty.scalar(), rest), self.lane_index(ty)];
        self.emit(Op::InsertElement, ty, operands)
    }

    fn lane_index(&mut self, vector: &Type) -> Value {
        if self.dice.percent(12) {
            let ty = self.dice.pick(&self.palette.integers(&Type::BOOL));
            return self.param(&ty);
        }
        let lane = self.dice.below(vector.lanes().unwrap_or(1) as usize);
        Constant::int(Bits::new(64, lane as u128)).into()
    }

    pub(super) fn shuffle(&mut self, ty: &Type, size: u32) -> Value {
        let lanes = ty.lanes().expect("a shuffle gives a vector");
        let source_lanes = if self.dice.percent(25) { self.dice.pick(&[2, 4, 3]) } else { lanes };
        let source = Type::vector(source_lanes, ty.scalar().clone());
        let (operands, reach) = if self.dice.percent(50) {
            (self.operands::<2>(&source, size), 2 * source_lanes)
        } else {
            ([self.value(&source, size), Constant::poison(&source).into()], source_lanes)
        };
        let style = self.dice.within(0..=3);
        let mask = self.mask(lanes, |this, lane| match style {
            0 => (lane + source_lanes * this.dice.within(0..=1)) % reach,
            1 => (lanes - 1 - lane) % reach,
            _ => this.dice.within(0..=reach - 1),
        });
        self.emit(mask, ty, operands)
    }

    pub(super) fn splat(&mut self, ty: &Type, size: u32) -> Value {
        // Scalar arithmetic is of no interest to a lane graph.
        let (scalar_size, rest) = if self.profile == Profile::Lanes { (0, size) } else { (size, 0) };
        let poison = Value::from(Constant::poison(ty));
        let first = if rest > 0 {
            self.value(ty, rest)
        } else {
            let scalar = self.value(ty.scalar(), scalar_size);
            self.private(Op::InsertElement, ty, [poison.clone(), scalar, Constant::zero(&Type::Int(64)).into()])
        };
        let mask = self.mask(ty.lanes().expect("a splat is a vector"), |_, _| 0);
        self.emit(mask, ty, [first, poison])
    }

    fn mask(&mut self, lanes: u32, mut source: impl FnMut(&mut Self, u32) -> u32) -> Op {
        // An empty lane of a mask meant undef up to LLVM 16.
        let holes = self.has(Features::POISON) && self.since(17);
        Op::Shuffle((0..lanes).map(|lane| (!holes || !self.dice.percent(15)).then(|| source(self, lane))).collect())
    }
}
