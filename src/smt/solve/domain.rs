//! The values that a goal leaves to a term.

use rustc_hash::FxHashMap;

use crate::num::Bits;
use crate::smt::facts::Facts;
use crate::smt::term::View;
use crate::smt::{Op, Term, Terms};

/// Values among which a term must be for the goal to hold.
#[derive(Clone)]
pub enum Domain {
    List(Vec<Bits>),
    /// The first, and how many. The count saturates.
    Range(Bits, u64),
}

impl Domain {
    fn range(terms: &Terms, term: Term) -> Domain {
        let width = terms.width(term);
        let Some(Facts { unsigned, signed, .. }) = terms.facts(term) else {
            return Domain::Range(Bits::zero(width), u64::MAX);
        };
        let (span, first) =
            (unsigned.1.abs_diff(unsigned.0), unsigned.0).min((signed.1.abs_diff(signed.0), signed.0 as u128));
        Domain::Range(Bits::new(width, first), u64::try_from(span).map_or(u64::MAX, |span| span.saturating_add(1)))
    }

    pub fn size(&self) -> u64 {
        match self {
            Domain::List(values) => values.len() as u64,
            Domain::Range(_, count) => *count,
        }
    }

    pub fn member(&self, number: u64) -> Bits {
        match self {
            Domain::List(values) => values[number as usize].clone(),
            Domain::Range(first, _) => first.add(&Bits::new(first.width(), number.into())),
        }
    }
}

/// The term that a disjunction of equations allows only some constants, with those.
fn listed_values(terms: &Terms, conjunct: Term) -> Option<(Term, Vec<Bits>)> {
    let (inner, false) = terms.literal(conjunct) else { return None };
    let equation = |part| match terms.literal(part) {
        (atom, false) if let View::Binary(Op::Eq, a, b) = terms.view(atom) => Some((a, terms.value(b)?)),
        _ => None,
    };
    let (subjects, values): (Vec<Term>, Vec<Bits>) =
        terms.conjuncts(inner).into_iter().map(equation).collect::<Option<_>>()?;
    subjects.iter().all(|&subject| subject == subjects[0]).then_some((subjects[0], values))
}

/// The term that a conjunct allows at most one set bit, with those values.
fn powers_of_two(terms: &Terms, conjunct: Term) -> Option<(Term, Vec<Bits>)> {
    let View::Binary(Op::Eq, masked, zero) = terms.view(conjunct) else { return None };
    let View::Binary(Op::And, x, less) = terms.view(masked) else { return None };
    let ((base, offset), width) = (terms.split_offset(less), terms.width(x));
    (terms.is_zero(zero) && base == Some(x) && offset.is_ones())
        .then(|| (x, (0..=width).map(|exponent| Bits::power_of_two(width, exponent)).collect()))
}

/// The lists of values that some conjuncts give.
pub struct Domains(FxHashMap<Term, Vec<Bits>>);

impl Domains {
    pub fn new(terms: &Terms, conjuncts: &[Term]) -> Domains {
        let list = |&conjunct: &Term| listed_values(terms, conjunct).or_else(|| powers_of_two(terms, conjunct));
        Domains(conjuncts.iter().filter_map(list).collect())
    }

    pub fn of(&self, terms: &Terms, term: Term) -> Domain {
        self.0.get(&term).cloned().map_or_else(|| Domain::range(terms, term), Domain::List)
    }
}
