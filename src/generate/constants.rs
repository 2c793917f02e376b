//! Constants, mostly at the edges where optimizers go wrong.

use super::builder::Builder;
use super::palette::is_number;
use super::{Features, Profile};
use crate::ir::{Constant, ConstantKind, Function, Type, Value};
use crate::num::{Bits, Format, Rational, Sign, float};

/// How the numbers in a list of arguments are drawn.
#[derive(Clone, Copy, Debug, strum::VariantArray)]
pub enum Spread {
    Small,
    /// At the edges of their types, and near the function's constants.
    Edges,
    Uniform,
}

impl Builder<'_> {
    pub(super) fn constant(&mut self, ty: &Type) -> Constant {
        let width = ty.scalar_width().expect("constants are made for numbers");
        let format = ty.format();
        self.lanes_of(ty, true, |this| match format {
            Some(format) => this.float_bits(format),
            None => this.int_bits(width),
        })
    }

    /// Takes in the types and constants of a function that was not built here.
    pub(super) fn learn_from(&mut self, function: &Function) {
        for inst in function.inst_ids().map(|id| &function[id]) {
            self.palette.add(inst.ty.clone());
            self.numbers.extend(inst.operands.iter().filter_map(Value::uniform_bits));
        }
    }

    pub(super) fn arguments_for(mut self, function: &Function, spread: Spread) -> Vec<Option<Constant>> {
        self.learn_from(function);
        let mut argument = |ty: &Type| {
            let (width, format) = (ty.scalar_width()?, ty.format());
            let mut lane = || match (spread, format) {
                (Spread::Small, None) => Bits::from_i128(width, i128::from(self.dice.within(0..=12)) - 3),
                (Spread::Small, Some(format)) => scaled(format, self.dice.within(0..=24).into(), -1),
                (Spread::Uniform, _) => self.dice.bits(width),
                (Spread::Edges, None) => self.int_bits(width),
                (Spread::Edges, Some(format)) => self.float_bits(format),
            };
            let lanes = (0..ty.lanes().unwrap_or(1)).map(|_| Constant::splat(ty.scalar(), lane()));
            Some(assemble(ty, lanes.collect()))
        };
        function.params.iter().map(|param| is_number(&param.ty).then(|| argument(&param.ty))?).collect()
    }

    /// A constant whose lanes are drawn by `draw`, most often once for all. Only if `holes` may one be undefined.
    pub(super) fn lanes_of(&mut self, ty: &Type, holes: bool, mut draw: impl FnMut(&mut Self) -> Bits) -> Constant {
        let first = draw(self);
        self.numbers.push(first.clone());
        let (uniform, hole_chance) = if ty.lanes().is_some() { (!self.dice.percent(35), 12) } else { (true, 3) };
        let mut lane = |this: &mut Self| {
            if holes && this.has(Features::UNDEF) && this.dice.percent(2 * hole_chance) {
                Constant::undef(ty.scalar())
            } else if holes && this.has(Features::POISON) && ty.lanes().is_some() && this.dice.percent(hole_chance) {
                Constant::poison(ty.scalar())
            } else {
                Constant::splat(ty.scalar(), if uniform { first.clone() } else { draw(this) })
            }
        };
        assemble(ty, (0..ty.lanes().unwrap_or(1)).map(|_| lane(self)).collect())
    }

    pub(super) fn int_bits(&mut self, width: u32) -> Bits {
        let position = self.bit_position(width);
        match self.dice.within(0..=15) {
            0 => Bits::one(width),
            1 => Bits::zero(width),
            2 => Bits::ones(width),
            3 => Bits::from_i128(width, i128::from(self.dice.within(0..=16)) - 6),
            4 => Bits::new(width, position.into()),
            5 | 6 => Bits::power_of_two(width, position),
            7 | 8 => Bits::low_mask(width, position),
            9 => Bits::low_mask(width, position).not(),
            10 => Bits::min_value(width, Sign::Signed),
            11 => Bits::max_value(width, Sign::Signed),
            12 => self.dice.bits(width),
            _ => self.related_bits(width),
        }
    }

    /// A bit below `width`, often one at which another of the case's types ends.
    pub(super) fn bit_position(&mut self, width: u32) -> u32 {
        let other = self.dice.pick(&self.palette.scalars);
        let edge = other.format().map_or(other.scalar_width().unwrap_or(1), Format::precision);
        let position = match self.dice.within(0..=7) {
            0 => 1,
            1 => width - 1,
            2 => edge,
            3 => edge - 1,
            4 => width.saturating_sub(edge),
            _ => width,
        };
        if position < width { position } else { self.dice.within(0..=width - 1) }
    }

    /// A neighbour of a constant that the function has, since folds ask how two constants relate.
    fn related_bits(&mut self, width: u32) -> Bits {
        let Some(earlier) = self.dice.pick_from(&self.numbers) else {
            return Bits::new(width, 2);
        };
        let earlier = earlier.resize(width, self.dice.pick(&[Sign::Signed, Sign::Unsigned]));
        match self.dice.within(0..=7) {
            0 | 1 => earlier,
            2 => earlier.add(&Bits::one(width)),
            3 => earlier.sub(&Bits::one(width)),
            4 => earlier.not(),
            5 => earlier.neg(),
            6 => earlier.shl_by(1),
            _ => Bits::one(width).shl(&earlier),
        }
    }

    fn float_bits(&mut self, format: Format) -> Bits {
        let whole = self.profile == Profile::IntegerFloats && !self.dice.percent(5);
        let magnitude = if whole { self.whole_float(format) } else { self.any_float(format) };
        if self.dice.percent(35) { magnitude.xor(&format.sign_mask()) } else { magnitude }
    }

    fn whole_float(&mut self, format: Format) -> Bits {
        let exponent = self.dice.within(0..=70) as i32;
        match self.dice.within(0..=5) {
            0 | 1 => scaled(format, self.dice.within(0..=10).into(), 0),
            2 => scaled(format, 1, exponent),
            3 => scaled(format, self.dice.within(1..=255).into(), exponent),
            _ => scaled(format, (1 << self.bit_position(66)) + u128::from(self.dice.within(0..=2)) - 1, 0),
        }
    }

    fn any_float(&mut self, format: Format) -> Bits {
        let width = format.width();
        // The limits of another format are where a narrowed operation goes wrong.
        let other = self.dice.pick(&self.palette.scalars).format().unwrap_or(format);
        let precision = other.precision() as i32;
        match self.dice.within(0..=15) {
            0 | 1 => format.one(),
            2..=4 => Bits::zero(width),
            5 => format.infinity(),
            6 if self.dice.percent(50) => format.nan(),
            6 => self.dice.bits(width - 1).resize(width, Sign::Unsigned),
            7 => scaled(format, self.dice.within(1..=7).into(), -(self.dice.within(0..=3) as i32)),
            8 => scaled(format, (1 << precision) - 1, other.max_exponent() + 1 - precision),
            9 => {
                let (low, high) = (other.min_exponent(), other.max_exponent());
                scaled(format, 1, self.dice.pick(&[low, high, high + 1, low + 1 - precision, -precision]))
            }
            10 | 11 => {
                let same = self.numbers.iter().rev().take(6).filter(|bits| bits.width() == width);
                self.dice.pick_from(same).cloned().unwrap_or_else(|| scaled(format, 1, 1))
            }
            _ => self.whole_float(format),
        }
    }
}

pub fn int(width: u32, value: u32) -> Value {
    Constant::int(Bits::new(width, value.into())).into()
}

fn assemble(ty: &Type, mut lanes: Vec<Constant>) -> Constant {
    if ty.is_vector() { Constant::new(ty.clone(), ConstantKind::Aggregate(lanes)) } else { lanes.remove(0) }
}

/// `significand * 2^exponent`, rounded.
fn scaled(format: Format, significand: u128, exponent: i32) -> Bits {
    float::from_rational(format, &(Rational::from(significand) << exponent))
}
