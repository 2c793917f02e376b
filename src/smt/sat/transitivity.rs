//! Short cycles among equations of words. A SAT solver would have to find each through every bit.

use rustc_hash::FxHashMap;

use super::circuit::{Circuit, Wire};
use crate::smt::Term;

/// A word's later equations stay out of the graph.
const MAX_DEGREE: usize = 10;

/// For each word, those that it is equated with, and the wires of the equations.
#[derive(Default)]
pub struct Equations(FxHashMap<Term, Vec<(Term, Wire)>>);

impl Equations {
    /// Requires, of each cycle of three or four that `a == b` closes, that not just one equation fails.
    pub fn add(&mut self, circuit: &mut Circuit, a: Term, b: Term, equal: Wire) {
        let around = |term| self.0.get(&term).map_or(&[][..], Vec::as_slice);
        let between = |x, y| around(x).iter().find(|edge| edge.0 == y).map(|edge| edge.1);
        if a == b || between(a, b).is_some() || around(a).len().max(around(b).len()) >= MAX_DEGREE {
            return;
        }
        for &(c, first) in around(a) {
            if let Some(second) = between(c, b) {
                require_cycle(circuit, &[equal, first, second]);
                continue;
            }
            for &(d, third) in around(b).iter().filter(|edge| between(a, edge.0).is_none()) {
                if let Some(second) = between(c, d) {
                    require_cycle(circuit, &[equal, first, second, third]);
                }
            }
        }
        self.0.entry(a).or_default().push((b, equal));
        self.0.entry(b).or_default().push((a, equal));
    }
}

fn require_cycle(circuit: &mut Circuit, cycle: &[Wire]) {
    for implied in 0..cycle.len() {
        let clause: Vec<Wire> =
            cycle.iter().enumerate().map(|(index, wire)| wire.negated_if(index != implied)).collect();
        circuit.require_any(&clause);
    }
}
