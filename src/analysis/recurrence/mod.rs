//! Classifies the phis of loop headers as reductions, inductions and first-order recurrences.

mod body;
mod evolution;
mod first_order;
mod induction;
mod kind;
mod linear;
mod narrowing;
mod reduction;
mod selection;
mod trips;

pub use body::{Analysis, Body};
pub use evolution::{Evolution, NoWrap};
pub use first_order::FirstOrder;
pub use induction::{Induction, Step};
pub use kind::Kind;
pub use linear::{Atom, Linear};
pub use narrowing::Narrowing;
pub use reduction::{Link, Reduction};
pub use selection::Selection;
pub use trips::Trips;

use crate::ir::InstId;

#[derive(Clone, Debug)]
pub enum Recurrence {
    Reduction(Box<Reduction>),
    Induction(Induction),
    FirstOrder(FirstOrder),
    /// Why the phi is none of these.
    None(String),
}

impl Body<'_> {
    /// Each phi of the header with its descriptor.
    pub fn classify(&self) -> Vec<(InstId, Recurrence)> {
        let mut all: Vec<_> = self.phis().map(|phi| (phi, self.classify_one(phi))).collect();
        first_order::order_sinking(self, &mut all);
        all
    }

    /// A sum of invariants is a reduction if its total is used, and an induction otherwise.
    fn classify_one(&self, phi: InstId) -> Recurrence {
        let reduction = match Reduction::of(self, phi) {
            Ok(reduction) if reduction.is_used => return Recurrence::Reduction(Box::new(reduction)),
            other => other,
        };
        let induction = match Induction::of(self, phi) {
            Ok(induction) if induction.assumes.is_empty() => return Recurrence::Induction(induction),
            other => other,
        };
        match (reduction, FirstOrder::of(self, phi), induction) {
            (_, Ok(first_order), _) => Recurrence::FirstOrder(first_order),
            (_, _, Ok(induction)) => Recurrence::Induction(induction),
            (Ok(reduction), ..) => Recurrence::Reduction(Box::new(reduction)),
            (Err(reduction), Err(first_order), Err(induction)) => Recurrence::None(format!(
                "no reduction: {reduction}; no induction: {induction}; no first-order recurrence: {first_order}"
            )),
        }
    }
}
