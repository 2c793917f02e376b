//! The few types that one case draws from. Few types make values meet again, which optimizers react to.

use super::dice::Dice;
use super::{Features, Profile};
use crate::ir::Type;
use crate::num::Format;

const COMMON_WIDTHS: &[u32] = &[8, 32, 16, 8, 64, 8, 16, 32];
const ODD_WIDTHS: &[u32] = &[4, 2, 3, 5, 6, 7, 9, 11, 12, 17, 24, 25, 33, 37, 53, 65, 128];
const FORMATS: [(Format, Features, u32); 5] = [
    (Format::FLOAT, Features::FLOATS, 14),
    (Format::DOUBLE, Features::FLOATS, 7),
    (Format::HALF, Features::HALF, 16),
    (Format::BFLOAT, Features::BFLOAT, 10),
    (Format::QUAD, Features::FP128, 1),
];

#[derive(Default)]
pub struct Palette {
    /// Never without an integer type wider than one bit.
    pub scalars: Vec<Type>,
    /// The lanes of the case's vectors, if it has any.
    pub lanes: Option<u32>,
}

impl Palette {
    pub fn draw(dice: &mut Dice, profile: Profile, features: Features) -> Palette {
        if profile == Profile::Lanes {
            return Palette::of_lanes(dice, features);
        }
        let (widths, formats) = match profile {
            Profile::Casts => (3..=4, 2..=4),
            Profile::Associative => (1..=1, 1..=1),
            Profile::IntegerFloats => (2..=3, 1..=2),
            Profile::Logic => (1..=2, 0..=0),
            Profile::Floats | Profile::Loops => (1..=2, 1..=2),
            Profile::General | Profile::Lanes | Profile::Memory => (1..=3, 1..=2),
        };
        let mut palette = Palette::default();
        for _ in 0..dice.within(widths) {
            let odd = features.contains(Features::ODD_WIDTHS) && dice.percent(60);
            palette.add(Type::Int(dice.pick(if odd { ODD_WIDTHS } else { COMMON_WIDTHS })));
        }
        if features.contains(Features::FLOATS) {
            for _ in 0..dice.within(formats) {
                palette.add(Type::Float(draw_format(dice, features)));
            }
        }
        if features.contains(Features::VECTORS) && dice.percent(60) {
            palette.lanes = Some(dice.pick(&[2, 2, 2, 4, 3, 2, 4, 1]));
        }
        palette
    }

    fn of_lanes(dice: &mut Dice, features: Features) -> Palette {
        let (lanes, width) = dice.pick(&[(8, 16), (8, 16), (8, 16), (16, 8)]);
        let mut scalars = vec![Type::Int(width), Type::Int(2 * width)];
        if width == 16 && features.contains(Features::FLOATS | Features::HALF) {
            scalars.extend([Format::HALF, Format::FLOAT].map(Type::Float));
        }
        Palette { scalars, lanes: Some(lanes) }
    }

    /// Takes in the numbers that `ty` is made of.
    pub fn add(&mut self, ty: Type) {
        let scalar = ty.scalar();
        if is_number(&ty) && *scalar != Type::BOOL && !self.scalars.contains(scalar) {
            self.scalars.push(scalar.clone());
        }
    }

    /// The scalars that `accept` takes, in the shape of `like`.
    pub fn shaped_like(&self, like: &Type, accept: impl Fn(&Type) -> bool) -> Vec<Type> {
        self.scalars.iter().filter(|scalar| accept(scalar)).map(|scalar| like.with_scalar(scalar.clone())).collect()
    }

    pub fn integers(&self, like: &Type) -> Vec<Type> {
        self.shaped_like(like, |scalar| scalar.int_width().is_some())
    }

    pub fn floats(&self, like: &Type) -> Vec<Type> {
        self.shaped_like(like, |scalar| scalar.format().is_some())
    }

    /// The types of the same kind as `ty` whose width compares to its own as `order` says.
    pub fn resized(&self, ty: &Type, order: std::cmp::Ordering) -> Vec<Type> {
        self.shaped_like(ty, |scalar| {
            scalar.format().is_some() == ty.format().is_some() && scalar.scalar_width().cmp(&ty.scalar_width()) == order
        })
    }
}

fn draw_format(dice: &mut Dice, features: Features) -> Format {
    let weights =
        FORMATS.map(|(format, feature, weight)| (format, if features.contains(feature) { weight } else { 0 }));
    dice.weighted(&weights).unwrap_or(Format::FLOAT)
}

/// Whether the generator can make a value of this type.
pub fn is_number(ty: &Type) -> bool {
    let element = if let Type::Vector(_, element) = ty { element } else { ty };
    matches!(element, Type::Int(_) | Type::Float(_))
}

/// The bits of a number or of a whole vector of them.
pub fn total_width(ty: &Type) -> u32 {
    ty.scalar_width().unwrap_or(0) * ty.lanes().unwrap_or(1)
}
