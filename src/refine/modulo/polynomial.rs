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
    /// Of a sum: what was added up.
    addends: Option<Box<Addends>>,
}

/// Numbers that may be added in any order.
#[derive(Clone, Debug, PartialEq)]
struct Addends {
    /// The sum of their magnitudes.
    bulk: Rational,
    /// The exponent of the lowest bit that any has.
    lowest_bit: i32,
}

#[derive(Clone, Debug)]
pub struct Polynomial {
    format: Format,
    terms: BTreeMap<Monomial, Coefficient>,
    /// The variables that it divides by, even where they have cancelled.
    pub divisors: BTreeSet<u64>,
}

/// The most that rounding moves a number of this size.
fn half_unit(format: Format, size: &Rational) -> Rational {
    let beyond = if size.clone().abs() > 1 { format.max_exponent() } else { format.min_exponent() };
    let top = float::bit_span(format, &float::from_rational(format, size)).map_or(beyond, |span| span.0);
    Rational::from(1) << (top.max(format.min_exponent()) - format.precision() as i32)
}

impl Coefficient {
    fn new(exact: Rational, slack: Rational) -> Coefficient {
        Coefficient { exact, slack, addends: None }
    }

    fn folded(format: Format, exact: Rational, mut slack: Rational) -> Coefficient {
        if slack != 0 || float::to_rational(format, &float::from_rational(format, &exact)).as_ref() != Some(&exact) {
            slack += half_unit(format, &exact);
        }
        Coefficient::new(exact, slack)
    }

    fn plus(self, other: Coefficient, format: Format) -> Coefficient {
        let has_other_orders = self.addends.is_some() || other.addends.is_some();
        let [ours, theirs] = [&self, &other].map(|each| each.addends(format));
        let addends = Addends { bulk: ours.bulk + theirs.bulk, lowest_bit: ours.lowest_bit.min(theirs.lowest_bit) };
        let mut slack = self.slack + other.slack;
        if has_other_orders && addends.bulk.clone() >> addends.lowest_bit >> format.precision() > 1 {
            slack += half_unit(format, &addends.bulk);
        }
        Coefficient { addends: Some(addends.into()), ..Coefficient::folded(format, self.exact + other.exact, slack) }
    }

    fn addends(&self, format: Format) -> Addends {
        self.addends.as_deref().cloned().unwrap_or_else(|| {
            let span = float::bit_span(format, &float::from_rational(format, &self.exact));
            Addends { bulk: self.exact.clone().abs(), lowest_bit: span.map_or(0, |span| span.1) }
        })
    }

    fn is_zero(&self) -> bool {
        self.exact == 0 && self.slack == 0
    }

    fn times(&self, other: &Coefficient, format: Format) -> Coefficient {
        if let Some((unit, rest)) = [(self, other), (other, self)].into_iter().find(|(each, _)| each.is_unit()) {
            return Coefficient { exact: rest.exact.clone() * &unit.exact, ..rest.clone() };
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
        Polynomial::term(format, Monomial::new(), Coefficient::new(exact, Rational::new()))
    }

    pub fn variable(format: Format, name: u64) -> Polynomial {
        Polynomial::term(format, [(name, 1)].into(), Coefficient::new(1.into(), Rational::new()))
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
            coefficient = old.plus(coefficient, self.format);
        }
        if !coefficient.is_zero() || coefficient.addends.is_some() {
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
        let terms: Vec<_> = self.terms.iter().filter(|(_, each)| !each.is_zero()).collect();
        let &(first, lead) = terms.first().filter(|(_, lead)| lead.exact.clone().abs() > lead.slack)?;
        let (monomial, mut divisors) = if terms.len() == 1 {
            (first.clone(), BTreeSet::new())
        } else {
            let scaled: Vec<_> = terms.iter().map(|(key, each)| (key, each.exact.clone() / &lead.exact)).collect();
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
