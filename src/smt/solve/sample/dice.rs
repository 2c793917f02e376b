//! Random values that favour the edges.

use fastrand::Rng;

use crate::num::{Bits, Format, Sign, float};
use crate::smt::Kind;
use crate::smt::model::Tape;

pub struct Dice {
    pub rng: Rng,
    constants: Vec<Bits>,
    formats: Vec<Format>,
}

impl Dice {
    pub fn new(tape: &Tape) -> Dice {
        let (mut constants, mut formats) = (Vec::new(), Vec::new());
        for step in &tape.steps {
            match &step.kind {
                Kind::Symbol(_) => {}
                Kind::Const(bits) => constants.push(bits.clone()),
                Kind::Op(op) => formats.extend(op.float_operand().filter(|format| !formats.contains(format))),
            }
        }
        Dice { rng: Rng::with_seed(0), constants, formats }
    }

    /// An edge value, a constant of the goal, one of `others`, or a neighbour of those; now and then anything.
    pub fn value(&mut self, width: u32, others: &[Bits]) -> Bits {
        let format = self.formats.iter().copied().find(|format| format.width() == width);
        let value = match self.rng.u8(..12) {
            _ if width == 1 => return Bits::from_bool(self.rng.u8(..3) == 0),
            0..=5 if let Some(format) = format => return self.float(format),
            0 | 1 => Bits::from_i128(width, self.rng.i128(-2..=8)),
            2 | 6 => Bits::power_of_two(width, self.rng.u32(..width)),
            3 => Bits::min_value(width, Sign::Signed),
            4 | 7 if let Some(constant) = self.rng.choice(&self.constants) => constant.resize(width, Sign::Signed),
            5 | 8 if let Some(other) = self.rng.choice(others).filter(|other| other.width() == width) => other.clone(),
            9 => self.random(width).lshr_by(self.rng.u32(..width)),
            _ => return self.random(width),
        };
        match self.rng.u8(..8) {
            0 => value.neg(),
            1 => value.add(&Bits::one(width)),
            2 => value.sub(&Bits::one(width)),
            _ => value,
        }
    }

    pub fn random(&mut self, width: u32) -> Bits {
        let word = Bits::new(width, self.rng.u128(..));
        if width <= 128 { word } else { word.xor(&Bits::new(width, self.rng.u128(..)).shl_by(width - 128)) }
    }

    pub fn float(&mut self, format: Format) -> Bits {
        let (width, fraction) = (format.width(), u32::from(format.fraction_bits));
        let fraction_bits = self.random(width).and(&Bits::low_mask(width, fraction));
        let magnitude = match self.rng.u8(..10) {
            0 => Bits::zero(width),
            1 => format.infinity(),
            2 => format.infinity().or(&fraction_bits),
            3 => fraction_bits.lshr_by(self.rng.u32(..fraction)),
            4 => format.infinity().sub(&Bits::one(width)).sub(&fraction_bits.lshr_by(self.rng.u32(..=fraction))),
            5 => float::from_f64(format, f64::from(self.rng.u8(1..8)) / 2.0),
            6 => float::scale(format, &format.one(), self.rng.i32(-8..70)),
            _ => float::scale(format, &format.one().or(&fraction_bits), self.rng.i32(-4..12)),
        };
        if self.rng.bool() { magnitude.xor(&format.sign_mask()) } else { magnitude }
    }
}
