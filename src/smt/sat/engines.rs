//! Decides a growing circuit by decision diagrams and by clauses in turn.

use super::circuit::{Circuit, Gate, Verdict, Wire};
use super::clauses::Clauses;
use super::diagram::{Diagrams, Edge};
use crate::smt::trace::trace;
use crate::smt::{Budget, Stop};

/// The steps of diagrams that take about as long as a conflict.
const STEPS_PER_CONFLICT: u64 = 150;
/// Diagrams that are not done after so many steps seldom ever are.
const MAX_STEPS: u64 = 3_000_000;
const BYTES_PER_STEP: u64 = 100;
/// Bounds the recursion of diagrams.
const MAX_LEVELS: usize = 1_500;
/// The low bits of a level are the number of its gate.
const GATE_BITS: u32 = 24;
/// For each so many gates, clauses get one more turn for each turn of diagrams.
const GATES_PER_HANDICAP: u64 = 4_000;
const FIRST_SLICE: u64 = 100;
const GATES_PER_FIRST_CONFLICT: u64 = 6;
/// A search that outlasts so many conflicts starts again, with preprocessing.
const HASTY_CONFLICTS: u64 = 4_000;

pub struct Engines {
    conjunction: Option<Conjunction>,
    clauses: Option<Clauses>,
    /// In conflicts: what each has spent or was last offered.
    spent_on_diagrams: u64,
    spent_on_clauses: u64,
    budget: Budget,
}

impl Engines {
    pub fn new(budget: Budget) -> Engines {
        let conjunction =
            Conjunction { diagrams: Diagrams::new(), edges: Vec::new(), levels: 0, all: Edge::TRUE, included: 0 };
        Engines { conjunction: Some(conjunction), clauses: None, spent_on_diagrams: 0, spent_on_clauses: 0, budget }
    }

    /// Counts `effort`, in conflicts, down. Whichever has spent less goes next.
    pub fn solve(&mut self, circuit: &Circuit, effort: &mut u64) -> Result<Verdict, Stop> {
        while *effort > 0 {
            self.budget.check()?;
            let mut offered = (*effort).min(FIRST_SLICE.max(self.spent_on_clauses / 2));
            let (mut left, handicap) = (offered, 1 + circuit.gates.len() as u64 / GATES_PER_HANDICAP);
            let verdict = if self.conjunction.is_some() && self.spent_on_diagrams * handicap <= self.spent_on_clauses {
                if self.spent_on_clauses == 0 {
                    // Diagrams that work are about as large as the circuit.
                    offered = offered.min(circuit.gates.len() as u64 / GATES_PER_FIRST_CONFLICT + 5);
                    left = offered;
                }
                let verdict = self.by_diagrams(circuit, &mut left);
                self.spent_on_diagrams += offered - left;
                trace!(1, "  diagrams spent {} on {} gates", offered - left, circuit.gates.len());
                verdict
            } else {
                let hasty = self.spent_on_clauses < HASTY_CONFLICTS;
                let verdict =
                    self.clauses.get_or_insert_with(|| Clauses::new(self.budget, hasty)).solve(circuit, &mut left)?;
                self.spent_on_clauses += offered - left;
                self.clauses.take_if(|_| hasty && self.spent_on_clauses >= HASTY_CONFLICTS);
                trace!(1, "  clauses spent {}", offered - left);
                verdict
            };
            *effort -= offered - left;
            if !matches!(verdict, Verdict::Open) {
                return Ok(verdict);
            }
        }
        Ok(Verdict::Open)
    }

    fn by_diagrams(&mut self, circuit: &Circuit, left: &mut u64) -> Verdict {
        let rate = STEPS_PER_CONFLICT;
        let allowed = MAX_STEPS.min(self.budget.memory / BYTES_PER_STEP).saturating_sub(self.spent_on_diagrams * rate);
        self.conjunction.take_if(|conjunction| {
            allowed == 0 || conjunction.levels > MAX_LEVELS || circuit.gates.len() >> GATE_BITS > 0
        });
        let Some(conjunction) = &mut self.conjunction else { return Verdict::Open };
        let steps = allowed.min(left.saturating_mul(rate));
        conjunction.diagrams.steps_left = steps;
        let verdict = conjunction.solve(circuit).unwrap_or(Verdict::Open);
        *left -= (steps - conjunction.diagrams.steps_left).div_ceil(rate);
        verdict
    }
}

/// The diagram of the requirements so far.
struct Conjunction {
    diagrams: Diagrams,
    /// By gate.
    edges: Vec<Option<Edge>>,
    levels: usize,
    all: Edge,
    included: usize,
}

impl Conjunction {
    /// `None` if the steps run out.
    fn solve(&mut self, circuit: &Circuit) -> Option<Verdict> {
        self.edges.resize(circuit.gates.len(), None);
        while let Some(requirement) = circuit.requirements.get(self.included).filter(|_| self.all != Edge::FALSE) {
            // Each alternative is met with the rest first, as most then vanish.
            let mut any = Edge::FALSE;
            for &wire in requirement {
                let alternative = self.edge(circuit, wire)?;
                let alternative = self.diagrams.select(self.all, alternative, Edge::FALSE)?;
                any = self.diagrams.select(any, Edge::TRUE, alternative)?;
            }
            (self.all, self.included) = (any, self.included + 1);
        }
        if self.all == Edge::FALSE {
            return Some(Verdict::Unsat);
        }
        // Values that differ at random make fewer operands equal by chance.
        let mut rng = fastrand::Rng::with_seed(self.included as u64);
        let mut inputs: Vec<bool> = self.edges.iter().map(|_| rng.bool()).collect();
        let gate = |level: u64| (level % (1 << GATE_BITS)) as usize;
        for (level, value) in self.diagrams.solution(self.all, |level| inputs[gate(level)]) {
            inputs[gate(level)] = value;
        }
        Some(Verdict::Sat(circuit.evaluate(|gate| inputs[gate])))
    }

    fn edge(&mut self, circuit: &Circuit, wire: Wire) -> Option<Edge> {
        let mut pending = vec![wire.gate()];
        while let Some(gate) = circuit.next_ready(&mut pending, |gate| self.edges[gate].is_some()) {
            self.edges[gate] = Some(self.build(gate, circuit.gates[gate])?);
        }
        Some(self.edges[wire.gate()]?.negated_if(wire.is_negated()))
    }

    fn build(&mut self, number: usize, gate: Gate) -> Option<Edge> {
        let input = |index: usize| {
            gate.inputs().get(index).and_then(|wire| Some(self.edges[wire.gate()]?.negated_if(wire.is_negated())))
        };
        let [a, b, c] = [0, 1, 2].map(|index| input(index).unwrap_or(Edge::FALSE));
        match gate {
            Gate::Input(rank) => {
                self.levels += 1;
                (self.levels <= MAX_LEVELS).then(|| self.diagrams.variable(rank << GATE_BITS | number as u64))
            }
            Gate::And(_) | Gate::Select(_) => self.diagrams.select(a, b, c),
            Gate::Xor(_) => self.diagrams.select(a, !b, b),
            Gate::Majority(_) => {
                let differ = self.diagrams.select(a, !b, b)?;
                self.diagrams.select(differ, c, a)
            }
        }
    }
}
