//! The ways to produce a value, and how much each profile wants each.

use std::cmp::Ordering;

use strum::VariantArray;

use super::builder::Builder;
use super::{Features, Profile, memory};
use crate::ir::{Type, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray)]
pub enum Shape {
    Sum,
    Product,
    Quotient,
    Bitwise,
    Shift,
    Pack,
    Negation,
    IntCompare,
    FloatCompare,
    Select,
    Extend,
    Truncate,
    ToFloat,
    ToInt,
    BitCast,
    Freeze,
    MinMax,
    Intrinsic,
    Assume,
    Extract,
    Insert,
    Shuffle,
    Splat,
    Reduce,
    Member,
    Branch,
    Load,
    Store,
    Address,
    Call,
    Loop,
}

use Shape::*;

impl Shape {
    fn needs(self) -> Features {
        match self {
            Freeze => Features::POISON,
            MinMax | Intrinsic | Reduce => Features::INTRINSICS,
            Assume => Features::ASSUME,
            Extract | Insert | Shuffle | Splat => Features::VECTORS,
            Member => Features::AGGREGATES,
            Branch => Features::BRANCHES,
            Address => Features::MEMORY.union(Features::SHARED_MEMORY),
            Load | Store => Features::MEMORY,
            Call => Features::CALLS,
            Loop => Features::LOOPS,
            Quotient => Features::DIVISION,
            _ => Features::empty(),
        }
    }
}

impl Profile {
    fn weight(self, shape: Shape) -> u32 {
        match (self, shape) {
            (Profile::General, Sum | Bitwise | Select | Load | Store) => 6,
            (Profile::General, IntCompare | FloatCompare) => 16,
            (Profile::General, Freeze | Assume | Loop | Splat | Pack | Member | Address) => 1,
            (Profile::General, _) => 3,

            (Profile::Logic, IntCompare) => 24,
            (Profile::Logic, Bitwise | Select) => 10,
            (Profile::Logic, Sum | Shift | Intrinsic) => 6,
            (Profile::Logic, Negation | Extend | Truncate | MinMax) => 4,
            (Profile::Logic, Product | Quotient | Branch | Freeze | Assume | Shuffle | Pack) => 1,

            (Profile::Floats, FloatCompare) => 30,
            (Profile::Floats, Select | Intrinsic) => 8,
            (Profile::Floats, Sum | Product | Negation | MinMax | BitCast | Bitwise) => 4,
            (Profile::Floats, Quotient | Extend | Truncate | ToFloat | ToInt | IntCompare) => 3,
            (Profile::Floats, Branch | Freeze | Shuffle) => 1,

            (Profile::Casts, Extend | Truncate | IntCompare | FloatCompare) => 12,
            (Profile::Casts, Sum | Bitwise | Shift) => 6,
            (Profile::Casts, Product | Quotient | Select | ToFloat | ToInt | BitCast | Pack) => 3,
            (Profile::Casts, Negation | Intrinsic | Branch | Assume | Shuffle | Insert | Extract) => 1,

            (Profile::Associative, Sum) => 16,
            (Profile::Associative, Product | Bitwise) => 10,
            (Profile::Associative, Negation | Shift) => 3,
            (Profile::Associative, Quotient) => 1,

            (Profile::IntegerFloats, FloatCompare | ToInt) => 60,
            (Profile::IntegerFloats, Sum | Product) => 8,
            (Profile::IntegerFloats, Negation | ToFloat) => 2,

            (Profile::Lanes, IntCompare | FloatCompare) => 60,
            (Profile::Lanes, Sum | Product | Select) => 6,
            (Profile::Lanes, Shift | MinMax | Extend | Splat | Reduce | Extract) => 2,
            (Profile::Lanes, Shuffle) => 1,
            (Profile::Lanes, Truncate) => 12,

            (Profile::Loops, IntCompare | FloatCompare) => 30,
            (Profile::Loops, Sum | Product | Bitwise) => 6,
            (Profile::Loops, Shift | Select | Extend | Truncate | MinMax | Negation) => 2,
            (Profile::Loops, Branch) => 5,

            (Profile::Memory, Load | IntCompare) => 16,
            (Profile::Memory, Store | Call | Branch) => 6,
            (Profile::Memory, Sum | Select | Address) => 3,
            (Profile::Memory, Bitwise | Extend | Truncate | BitCast | Extract | Loop) => 1,
            _ => 0,
        }
    }

    /// The shapes that a graph of this kind ends in.
    pub(super) fn exits(self) -> &'static [Shape] {
        match self {
            Profile::Casts => &[Truncate, Truncate, Truncate, Extend, Extend, ToInt, BitCast],
            Profile::IntegerFloats => &[ToInt, FloatCompare],
            Profile::Lanes => &[Truncate, Truncate, Truncate, Reduce, Extract],
            Profile::Loops => &[Loop],
            _ => &[],
        }
    }

    /// The shapes that stand between a graph of this kind and a parameter, and how often in a hundred.
    pub(super) fn entries(self) -> (&'static [Shape], u32) {
        match self {
            Profile::Casts => (&[Extend, Extend, Truncate], 80),
            Profile::Lanes => (&[Extend], 85),
            Profile::IntegerFloats => (&[ToFloat], 98),
            _ => (&[], 0),
        }
    }
}

fn is_wide(ty: &Type) -> bool {
    ty.scalar_width() > Some(8)
}

impl Builder<'_> {
    /// The profile's weights, with some shapes left out and some favoured: a case that does few things
    /// does each often enough for a fold to match.
    pub(super) fn draw_weights(&mut self) -> Vec<(Shape, u32)> {
        let wanted = Shape::VARIANTS.iter().map(|&shape| (shape, self.profile.weight(shape)));
        let wanted: Vec<_> = wanted.filter(|(shape, weight)| *weight > 0 && self.has(shape.needs())).collect();
        let factors: &[u32] = if self.profile.exits().is_empty() { &[1, 1, 1, 0, 0, 4] } else { &[1, 1, 2, 3] };
        wanted.into_iter().map(|(shape, weight)| (shape, weight * self.dice.pick(factors))).collect()
    }

    pub(super) fn draw_shape(&mut self, ty: &Type, size: u32) -> Shape {
        let fitting: Vec<_> = self.weights.iter().copied().filter(|(shape, _)| self.fits(*shape, ty, size)).collect();
        self.dice.weighted(&fitting).unwrap_or(Sum)
    }

    /// Whether the shape can give a value of this type.
    pub(super) fn fits(&self, shape: Shape, ty: &Type, size: u32) -> bool {
        let (boolean, float, vector) = (*ty.scalar() == Type::BOOL, ty.format().is_some(), ty.lanes().is_some());
        let has_floats = || self.palette.scalars.iter().any(|scalar| scalar.format().is_some());
        let fits = match shape {
            Sum | MinMax => !boolean,
            Product | Quotient => !boolean && (self.products_left > 0 || !is_wide(ty)),
            Shift => !boolean && !float,
            Pack => size >= 2 && !float && !self.narrower(ty).is_empty(),
            Bitwise => !float,
            Negation | Select | Freeze | Intrinsic | Assume | Member | Call => true,
            IntCompare => boolean,
            FloatCompare => boolean && has_floats(),
            Extend => !self.narrower(ty).is_empty(),
            Truncate => (!boolean || self.profile != Profile::Lanes) && !self.wider(ty).is_empty(),
            ToFloat => float,
            ToInt => !float && !boolean && has_floats(),
            BitCast => !self.same_size(ty).is_empty(),
            Extract | Reduce => !vector && self.palette.lanes.is_some(),
            Insert | Shuffle | Splat => vector,
            Branch => size >= 3 && self.may_branch,
            Load | Store => memory::is_storable(ty),
            Address => !vector && !float && !boolean,
            Loop => !vector && !boolean && self.may_branch && (size >= 3 || self.profile == Profile::Loops),
        };
        fits && self.has(shape.needs())
    }

    pub(super) fn narrower(&self, ty: &Type) -> Vec<Type> {
        let mut types = self.palette.resized(ty, Ordering::Less);
        if ty.int_width() > Some(1) && matches!(self.profile, Profile::General | Profile::Logic | Profile::Casts) {
            types.push(ty.with_scalar(Type::BOOL));
        }
        types
    }

    pub(super) fn wider(&self, ty: &Type) -> Vec<Type> {
        self.palette.resized(ty, Ordering::Greater)
    }

    /// One instruction or more of this shape, over operands of `size` instructions in all.
    pub(super) fn produce(&mut self, shape: Shape, ty: &Type, size: u32) -> Value {
        if matches!(shape, Product | Quotient) && is_wide(ty) {
            self.products_left -= 1;
        }
        match shape {
            Sum | Product | Quotient | Bitwise => self.arithmetic(shape, ty, size),
            Shift => self.shift(ty, size),
            Pack => self.pack(ty, size),
            Negation => self.negation(ty, size),
            IntCompare => self.int_compare(ty, size),
            FloatCompare => self.float_compare(ty, size),
            Select => self.select(ty, size),
            Extend | Truncate | ToFloat | ToInt | BitCast => self.conversion(shape, ty, size),
            Freeze => self.freeze(ty, size),
            MinMax => self.min_max(ty, size),
            Intrinsic => self.intrinsic(ty, size),
            Assume => self.assume(ty, size),
            Extract => self.extract(ty, size),
            Insert => self.insert(ty, size),
            Shuffle => self.shuffle(ty, size),
            Splat => self.splat(ty, size),
            Reduce => self.reduce(ty, size),
            Member => self.member(ty, size),
            Branch => self.branch(ty, size),
            Load => self.load(ty, size),
            Store => self.store(ty, size),
            Address => self.address(ty, size),
            Call => self.call(ty, size),
            Loop => self.counted_loop(ty, size),
        }
    }
}
