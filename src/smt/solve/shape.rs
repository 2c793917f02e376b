//! What the choice of methods for a goal goes by.

use super::domain::Domain;
use super::split;
use crate::smt::{Op, Term, Terms};

/// In terms.
const SMALL: usize = 150;
const LARGE: usize = 500;
/// A goal with fewer terms for each costly operation is mostly arithmetic.
const TERMS_PER_COSTLY: usize = 150;

#[derive(Default)]
pub struct Shape {
    pub size: usize,
    /// How many operations have large circuits.
    pub costly: usize,
    /// Two terms that are not constant.
    pub multiplies: bool,
    pub is_nonlinear: bool,
    pub has_floats: bool,
    /// See [`split::pivots`]. A goal has none if it is large or has floats, as its cases would be no easier.
    pub pivots: Vec<(Term, Domain)>,
}

impl Shape {
    pub fn of(terms: &Terms, goal: Term) -> Shape {
        let order = terms.reachable(&[goal]);
        let mut shape = Shape { size: order.len(), ..Shape::default() };
        for &term in &order {
            let Some(op) = terms.op(term) else { continue };
            shape.multiplies |= op == Op::Mul && !terms.is_const(terms.node(term).args[1]);
            shape.is_nonlinear |= shape.multiplies || matches!(op, Op::MulOverflows(_) | Op::Div(_) | Op::Rem(_));
            shape.has_floats |= op.float_operand().is_some();
            shape.costly += usize::from(is_costly(terms, term));
        }
        if !shape.is_large() && !shape.has_floats {
            shape.pivots = split::pivots(terms, goal, &order);
        }
        shape
    }

    /// Whether it is cheap to copy for each case.
    pub fn is_small(&self) -> bool {
        self.size <= SMALL
    }

    pub fn is_large(&self) -> bool {
        self.size > LARGE
    }

    /// A case has its own rewriting and its own methods, but loses what the SAT solver learns from the others.
    pub fn gains_by_cases(&self) -> bool {
        self.is_small() || self.costly * TERMS_PER_COSTLY >= self.size || !self.pivots.is_empty()
    }
}

/// Whether the term is an operation with a large circuit.
pub fn is_costly(terms: &Terms, term: Term) -> bool {
    terms.op(term).is_some_and(|op| match op {
        Op::Mul => !terms.is_const(terms.node(term).args[1]),
        Op::Div(_) | Op::Rem(_) | Op::MulOverflows(_) => true,
        Op::FNeg(_) | Op::FAbs(_) | Op::WithNan(_) => false,
        _ => op.float_result().is_some(),
    })
}
