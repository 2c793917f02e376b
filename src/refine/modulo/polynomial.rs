//! Polynomials over the reals, with negative exponents too, whose coefficients know how folding would round them.

use std::collections::{BTreeMap, BTreeSet};

use crate::num::{Format, Rational, float};
use crate::semantics::digest;

const MOST_TERMS: usize = 20_000;
const MOST_COEFFICIENT_BITS: u32 = 1 << 17;

/// The exponent of each variable.
type Monomial = BTreeMap<u64, i32>;

#[derive(Clone, Debug, PartialEq)]
struct Coefficient {
    exact: Rational,
    /// How far folding its constants in the format could move it.
    slack: Rational,
}

#[derive(Clone, Debug)]
pub struct Polynomial {
    format: Format,
    terms: BTreeMap<Monomial, Coefficient>,
    /// The variables that it divides by, even where they have cancelled.
    pub divisors: BTreeSet<u64>,
}

impl Coefficient {
    fn folded(format: Format, exact: Rational, mut slack: Rational) -> Coefficient {
        let rounded = float::from_rational(format, &exact);
        if slack != 0 || float::to_rational(format, &rounded).as_ref() != Some(&exact) {
            let top = float::bit_span(format, &rounded).map_or(format.min_exponent(), |(top, _)| top);
            slack += Rational::from(1) << (top.max(format.min_exponent()) - format.precision() as i32);
        }
        Coefficient { exact, slack }
    }

    fn times(&self, other: &Coefficient, format: Format) -> Coefficient {
        if let Some((unit, rest)) = [(self, other), (other, self)].into_iter().find(|(each, _)| each.is_unit()) {
            return Coefficient { exact: rest.exact.clone() * &unit.exact, slack: rest.slack.clone() };
        }
        let slack = (self.exact.clone().abs() + &self.slack) * &other.slack + other.exact.clone().abs() * &self.slack;
        Coefficient::folded(format, self.exact.clone() * &other.exact, slack)
    }

    fn is_unit(&self) -> bool {
        self.slack == 0 && (self.exact == 1 || self.exact == -1)
    }
}

impl Polynomial {
    fn term(format: Format, monomial: Monomial, coefficient: Coefficient) -> Polynomial {
        let terms = BTreeMap::from_iter((coefficient.exact != 0).then_some((monomial, coefficient)));
        Polynomial { format, terms, divisors: BTreeSet::new() }
    }

    pub fn constant(format: Format, exact: Rational) -> Polynomial {
        Polynomial::term(format, Monomial::new(), Coefficient { exact, slack: Rational::new() })
    }

    pub fn variable(format: Format, name: u64) -> Polynomial {
        Polynomial::term(format, [(name, 1)].into(), Coefficient { exact: 1.into(), slack: Rational::new() })
    }

    pub fn negated(mut self) -> Polynomial {
        self.terms.values_mut().for_each(|coefficient| coefficient.exact *= -1);
        self
    }

    pub fn plus(self, other: Polynomial) -> Polynomial {
        let (mut sum, smaller) = if self.terms.len() < other.terms.len() { (other, self) } else { (self, other) };
        smaller.terms.into_iter().for_each(|(monomial, coefficient)| sum.add_term(monomial, coefficient));
        sum.divisors.extend(smaller.divisors);
        sum
    }

    fn add_term(&mut self, monomial: Monomial, mut coefficient: Coefficient) {
        if let Some(old) = self.terms.remove(&monomial) {
            let (exact, slack) = (old.exact + coefficient.exact, old.slack + coefficient.slack);
            coefficient = Coefficient::folded(self.format, exact, slack);
        }
        if coefficient.exact != 0 || coefficient.slack != 0 {
            self.terms.insert(monomial, coefficient);
        }
    }

    /// `None` if the product is too large.
    pub fn times(&self, other: &Polynomial) -> Option<Polynomial> {
        if self.terms.len() * other.terms.len() > MOST_TERMS {
            return None;
        }
        let divisors = &self.divisors | &other.divisors;
        let mut product = Polynomial { format: self.format, terms: BTreeMap::new(), divisors };
        for ((left, a), (right, b)) in itertools::iproduct!(&self.terms, &other.terms) {
            let mut monomial = left.clone();
            for (&name, &exponent) in right {
                let sum = monomial.remove(&name).unwrap_or(0).checked_add(exponent)?;
                monomial.extend((sum != 0).then_some((name, sum)));
            }
            let coefficient = a.times(b, self.format);
            let bits = coefficient.exact.numer().significant_bits() + coefficient.exact.denom().significant_bits();
            if bits > MOST_COEFFICIENT_BITS {
                return None;
            }
            product.add_term(monomial, coefficient);
        }
        Some(product)
    }

    /// `None` for zero. A sum becomes a variable of its own, named after its terms.
    pub fn inverse(&self) -> Option<Polynomial> {
        let (first, lead) = self.terms.first_key_value().filter(|(_, lead)| lead.exact.clone().abs() > lead.slack)?;
        let (monomial, mut divisors) = if self.terms.len() == 1 {
            (first.clone(), BTreeSet::new())
        } else {
            let scaled: Vec<_> = self.terms.iter().map(|(key, each)| (key, each.exact.clone() / &lead.exact)).collect();
            ([(digest(scaled), 1)].into(), self.divisors.clone())
        };
        divisors.extend(monomial.iter().filter(|&(_, &exponent)| exponent > 0).map(|(&name, _)| name));
        let size = lead.exact.clone().abs();
        let slack = (size.clone() - &lead.slack).recip() - size.recip();
        let coefficient = Coefficient::folded(self.format, lead.exact.clone().recip(), slack);
        let monomial = monomial.into_iter().map(|(name, exponent)| (name, -exponent)).collect();
        Some(Polynomial { divisors, ..Polynomial::term(self.format, monomial, coefficient) })
    }

    /// Whether `other` is this one with its constants folded.
    pub fn folds_to(&self, other: &Polynomial) -> bool {
        let is_near = |(monomial, ours): (&Monomial, &Coefficient)| {
            let theirs = other.terms.get(monomial).map_or_else(Rational::new, |theirs| theirs.exact.clone());
            (theirs - &ours.exact).abs() <= ours.slack
        };
        other.terms.iter().all(|(monomial, theirs)| theirs.exact == 0 || self.terms.contains_key(monomial))
            && self.terms.iter().all(is_near)
    }

    /// Whether folding its constants may round them.
    pub fn is_rounded(&self) -> bool {
        self.terms.values().any(|coefficient| coefficient.slack != 0)
    }
}
