//! Sums of multiples of values, modulo a power of two.

use std::fmt::Write;

use crate::ir::{Printer, Value};
use crate::num::{Bits, Sign};

#[derive(Clone, Debug, PartialEq)]
pub enum Atom {
    /// The low bits of an integer, or of a pointer's address.
    Value(Value),
    /// A narrower sum.
    Extended(Sign, Linear),
}

#[derive(Clone, Debug)]
pub struct Linear {
    /// Distinct atoms, each with a factor that is not zero.
    pub terms: Vec<(Atom, Bits)>,
    pub constant: Bits,
}

impl Linear {
    pub fn number(constant: Bits) -> Linear {
        Linear { terms: Vec::new(), constant }
    }

    pub fn atom(atom: Atom, width: u32) -> Linear {
        Linear { terms: vec![(atom, Bits::one(width))], constant: Bits::zero(width) }
    }

    pub fn width(&self) -> u32 {
        self.constant.width()
    }

    pub fn as_number(&self) -> Option<&Bits> {
        self.terms.is_empty().then_some(&self.constant)
    }

    pub fn is_zero(&self) -> bool {
        self.as_number().is_some_and(Bits::is_zero)
    }

    pub fn plus(&self, other: &Linear) -> Linear {
        let mut terms = self.terms.clone();
        for (atom, factor) in &other.terms {
            match terms.iter_mut().find(|(known, _)| known == atom) {
                Some((_, sum)) => *sum = sum.add(factor),
                None => terms.push((atom.clone(), factor.clone())),
            }
        }
        terms.retain(|(_, factor)| !factor.is_zero());
        Linear { terms, constant: self.constant.add(&other.constant) }
    }

    pub fn minus(&self, other: &Linear) -> Linear {
        self.plus(&other.times(&Bits::ones(self.width())))
    }

    pub fn times(&self, by: &Bits) -> Linear {
        let terms = self.terms.iter().map(|(atom, factor)| (atom.clone(), factor.mul(by)));
        Linear { terms: terms.filter(|(_, factor)| !factor.is_zero()).collect(), constant: self.constant.mul(by) }
    }

    /// To a larger width.
    pub fn extended(&self, sign: Sign, width: u32) -> Linear {
        match self.as_number() {
            Some(number) => Linear::number(number.resize(width, sign)),
            None => Linear::atom(Atom::Extended(sign, self.clone()), width),
        }
    }

    pub fn mentions(&self, value: &Value) -> bool {
        self.terms.iter().any(|(atom, _)| match atom {
            Atom::Value(own) => own == value,
            Atom::Extended(_, inner) => inner.mentions(value),
        })
    }

    /// Such as `4 * sext(%n) - 1`.
    pub fn describe(&self, printer: &Printer) -> String {
        let name = |atom: &Atom| match atom {
            Atom::Value(value) => printer.value(value).to_string(),
            Atom::Extended(Sign::Signed, inner) => format!("sext({})", inner.describe(printer)),
            Atom::Extended(Sign::Unsigned, inner) => format!("zext({})", inner.describe(printer)),
        };
        let constant = (!self.constant.is_zero() || self.terms.is_empty()).then_some((None, &self.constant));
        let mut text = String::new();
        for (name, factor) in self.terms.iter().map(|(atom, factor)| (Some(name(atom)), factor)).chain(constant) {
            text += match (text.is_empty(), factor.is_negative() && !factor.is_one()) {
                (true, negative) => {
                    if negative {
                        "-"
                    } else {
                        ""
                    }
                }
                (false, negative) => {
                    if negative {
                        " - "
                    } else {
                        " + "
                    }
                }
            };
            let size = factor.abs().unsigned();
            let written = match name {
                Some(name) if size == 1 => write!(text, "{name}"),
                Some(name) => write!(text, "{size} * {name}"),
                None => write!(text, "{size}"),
            };
            written.expect("a string takes any text");
        }
        text
    }
}

/// In any order of terms.
impl PartialEq for Linear {
    fn eq(&self, other: &Linear) -> bool {
        self.constant == other.constant
            && self.terms.len() == other.terms.len()
            && self.terms.iter().all(|term| other.terms.contains(term))
    }
}
