//! The values that a goal leaves to an input.

use crate::num::Bits;
use crate::smt::facts::Facts;
use crate::smt::term::View;
use crate::smt::{Op, Term, Terms};

/// Values among which an input must be for the goal to hold.
pub enum Domain {
    List(Vec<Bits>),
    /// The first, and how many. The count saturates.
    Range(Bits, u64),
}

impl Domain {
    pub fn range(terms: &Terms, input: Term) -> Domain {
        let width = terms.width(input);
        let Some(Facts { unsigned, signed, .. }) = terms.facts(input) else {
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
pub fn listed_values(terms: &Terms, conjunct: Term) -> Option<(Term, Vec<Bits>)> {
    let (inner, false) = terms.literal(conjunct) else { return None };
    let equation = |part| match terms.literal(part) {
        (atom, false) if let View::Binary(Op::Eq, a, b) = terms.view(atom) => Some((a, terms.value(b)?)),
        _ => None,
    };
    let (subjects, values): (Vec<Term>, Vec<Bits>) =
        terms.conjuncts(inner).into_iter().map(equation).collect::<Option<_>>()?;
    subjects.iter().all(|&subject| subject == subjects[0]).then_some((subjects[0], values))
}
