//! Gates with structural hashing, which reach CaDiCaL only when an assertion needs them.

use std::ops::Not;

use rustc_hash::FxHashMap;
use rustsat::solvers::{ControlSignal, GetInternalStats, LimitConflicts, Solve, SolverResult, Terminate};
use rustsat::types::{Lit, TernaryVal};
use rustsat_cadical::CaDiCaL;

use crate::smt::{Budget, Stop};

/// What a gate and a learned clause take, here and in CaDiCaL, with room to spare.
const BYTES_PER_GATE: u64 = 900;
const BYTES_PER_LEARNED_CLAUSE: u64 = 600;
/// The budget is looked at once in so many gates.
const CHECK_INTERVAL: usize = 1 << 12;
/// CaDiCaL's memory is looked at once in so many conflicts.
const CONFLICTS_PER_CALL: u64 = 100_000;
const UNSENT: u32 = u32::MAX;

/// A gate's output, or its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Wire(u32);

impl Wire {
    pub const FALSE: Wire = Wire(0);
    pub const TRUE: Wire = Wire(1);

    pub fn constant(value: bool) -> Wire {
        Wire(value.into())
    }

    pub fn as_const(self) -> Option<bool> {
        (self.gate() == 0).then_some(self.is_negated())
    }

    fn gate(self) -> usize {
        (self.0 >> 1) as usize
    }

    fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }

    pub fn negated_if(self, negate: bool) -> Wire {
        Wire(self.0 ^ u32::from(negate))
    }
}

impl Not for Wire {
    type Output = Wire;

    fn not(self) -> Wire {
        self.negated_if(true)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Gate {
    Input,
    And([Wire; 2]),
    Xor([Wire; 2]),
    Select([Wire; 3]),
    Majority([Wire; 3]),
}

impl Gate {
    fn inputs(&self) -> &[Wire] {
        match self {
            Gate::Input => &[],
            Gate::And(inputs) | Gate::Xor(inputs) => inputs,
            Gate::Select(inputs) | Gate::Majority(inputs) => inputs,
        }
    }
}

pub struct Circuit {
    gates: Vec<Gate>,
    shared: FxHashMap<Gate, Wire>,
    /// By gate: its variable in the solver.
    variables: Vec<u32>,
    sent: u32,
    /// By gate: its value in the last solution.
    values: Vec<bool>,
    solver: CaDiCaL<'static, 'static>,
    budget: Budget,
    /// Once this is set, gates are no longer built and nothing is decided.
    stop: Option<Stop>,
}

impl Circuit {
    pub fn new(budget: Budget) -> Circuit {
        let mut solver = CaDiCaL::default();
        solver.attach_terminator(
            move || if budget.is_over() { ControlSignal::Terminate } else { ControlSignal::Continue },
        );
        let (gates, variables) = (vec![Gate::Input], vec![UNSENT]);
        Circuit {
            gates,
            shared: FxHashMap::default(),
            variables,
            sent: 0,
            values: Vec::new(),
            solver,
            budget,
            stop: None,
        }
    }

    /// Why nothing more can be built, if so.
    pub fn status(&self) -> Result<(), Stop> {
        self.stop.clone().map_or(Ok(()), Err)
    }

    pub fn is_stopped(&self) -> bool {
        self.stop.is_some()
    }

    /// Checks that the budget has room for the gates so far and for `more`.
    pub fn reserve(&mut self, more: u64) {
        let learned = self.solver.get_redundant().unsigned_abs() * BYTES_PER_LEARNED_CLAUSE;
        if (self.gates.len() as u64 + more).saturating_mul(BYTES_PER_GATE) + learned > self.budget.memory {
            self.stop = Some(Stop::Memory);
        } else if self.budget.is_over() {
            self.stop = Some(Stop::Timeout);
        }
    }

    fn push(&mut self, gate: Gate) -> Wire {
        if self.gates.len().is_multiple_of(CHECK_INTERVAL) {
            self.reserve(0);
        }
        if self.is_stopped() {
            return Wire::FALSE;
        }
        self.gates.push(gate);
        self.variables.push(UNSENT);
        Wire((self.gates.len() as u32 - 1) << 1)
    }

    fn share(&mut self, gate: Gate) -> Wire {
        self.shared.get(&gate).copied().unwrap_or_else(|| {
            let wire = self.push(gate);
            self.shared.insert(gate, wire);
            wire
        })
    }

    pub fn input(&mut self) -> Wire {
        self.push(Gate::Input)
    }

    pub fn and(&mut self, a: Wire, b: Wire) -> Wire {
        match (a.min(b), a.max(b)) {
            (Wire::TRUE, b) => b,
            (a, b) if a == b => a,
            (a, b) if a == Wire::FALSE || a == !b => Wire::FALSE,
            (a, b) => self.share(Gate::And([a, b])),
        }
    }

    pub fn or(&mut self, a: Wire, b: Wire) -> Wire {
        !self.and(!a, !b)
    }

    pub fn xor(&mut self, a: Wire, b: Wire) -> Wire {
        let plain = match (Wire(a.0.min(b.0) & !1), Wire(a.0.max(b.0) & !1)) {
            (Wire::FALSE, b) => b,
            (a, b) if a == b => Wire::FALSE,
            (a, b) => self.share(Gate::Xor([a, b])),
        };
        plain.negated_if(a.is_negated() != b.is_negated())
    }

    pub fn select(&mut self, condition: Wire, a: Wire, b: Wire) -> Wire {
        match condition {
            _ if condition.is_negated() => self.select(!condition, b, a),
            _ if condition == Wire::FALSE || a == b => b,
            _ if a == !b => self.xor(condition, b),
            _ if a == Wire::TRUE || a == condition => self.or(condition, b),
            _ if a == Wire::FALSE || a == !condition => self.and(!condition, b),
            _ if b == Wire::TRUE || b == !condition => self.or(!condition, a),
            _ if b == Wire::FALSE || b == condition => self.and(condition, a),
            _ if a.is_negated() => !self.share(Gate::Select([condition, !a, !b])),
            _ => self.share(Gate::Select([condition, a, b])),
        }
    }

    pub fn majority(&mut self, a: Wire, b: Wire, c: Wire) -> Wire {
        let mut inputs = [a, b, c];
        inputs.sort_unstable();
        match inputs {
            [Wire::FALSE, b, c] => self.and(b, c),
            [Wire::TRUE, b, c] => self.or(b, c),
            [a, b, c] if a == b || b == c => b,
            [a, b, c] if a == !b => c,
            [a, b, c] if b == !c => a,
            [a, ..] if a.is_negated() => !self.share(Gate::Majority(inputs.map(Not::not))),
            _ => self.share(Gate::Majority(inputs)),
        }
    }

    /// Requires one of `wires` to be true.
    pub fn require_any(&mut self, wires: &[Wire]) {
        if wires.contains(&Wire::TRUE) {
            return;
        }
        let wires = wires.iter().filter(|&&wire| wire != Wire::FALSE);
        wires.clone().for_each(|&wire| self.send(wire));
        if !self.is_stopped() {
            let clause: Vec<Lit> = wires.map(|&wire| self.literal(wire)).collect();
            self.add_clause(&clause);
        }
    }

    fn literal(&self, wire: Wire) -> Lit {
        Lit::new(self.variables[wire.gate()], wire.is_negated())
    }

    fn add_clause(&mut self, clause: &[Lit]) {
        if self.solver.add_clause_ref(clause).is_err() {
            self.stop = Some(Stop::Memory);
        }
    }

    /// Gives the solver the gates under `wire` that it lacks.
    fn send(&mut self, wire: Wire) {
        let mut pending = vec![wire.gate()];
        while let Some(&gate) = pending.last().filter(|_| !self.is_stopped()) {
            let is_unsent = |gate: usize| self.variables[gate] == UNSENT;
            if let Some(input) = self.gates[gate].inputs().iter().find(|input| is_unsent(input.gate())) {
                pending.push(input.gate());
                continue;
            }
            pending.pop();
            if is_unsent(gate) {
                self.define(gate);
            }
        }
    }

    fn define(&mut self, gate: usize) {
        self.variables[gate] = self.sent;
        self.sent += 1;
        if (self.sent as usize).is_multiple_of(CHECK_INTERVAL) {
            self.reserve(0);
        }
        let out = Lit::positive(self.variables[gate]);
        let clauses: &[&[Lit]] = match self.gates[gate] {
            Gate::Input => &[],
            Gate::And(inputs) => {
                let [a, b] = inputs.map(|wire| self.literal(wire));
                &[&[!out, a], &[!out, b], &[out, !a, !b]]
            }
            Gate::Xor(inputs) => {
                let [a, b] = inputs.map(|wire| self.literal(wire));
                &[&[!out, a, b], &[!out, !a, !b], &[out, !a, b], &[out, a, !b]]
            }
            Gate::Select(inputs) => {
                let [c, a, b] = inputs.map(|wire| self.literal(wire));
                &[&[!out, !c, a], &[!out, c, b], &[out, !c, !a], &[out, c, !b], &[!out, a, b], &[out, !a, !b]]
            }
            Gate::Majority(inputs) => {
                let [a, b, c] = inputs.map(|wire| self.literal(wire));
                &[&[!out, a, b], &[!out, a, c], &[!out, b, c], &[out, !a, !b], &[out, !a, !c], &[out, !b, !c]]
            }
        };
        clauses.iter().for_each(|clause| self.add_clause(clause));
    }

    /// Whether the requirements can be met, unless `conflicts`, which it counts down, run out first.
    pub fn solve(&mut self, conflicts: &mut u64) -> Result<Option<bool>, Stop> {
        while *conflicts > 0 {
            self.reserve(0);
            self.status()?;
            let before = self.solver.conflicts();
            let limit = self.solver.limit_conflicts(Some((*conflicts).min(CONFLICTS_PER_CALL) as u32));
            let result = limit.and_then(|()| self.solver.solve()).map_err(|_| Stop::Memory)?;
            *conflicts = conflicts.saturating_sub((self.solver.conflicts() - before) as u64 + 1);
            match result {
                SolverResult::Interrupted => {}
                SolverResult::Unsat => return Ok(Some(false)),
                SolverResult::Sat => {
                    self.read_solution();
                    return Ok(Some(true));
                }
            }
        }
        Ok(None)
    }

    fn read_solution(&mut self) {
        self.values.clear();
        for (gate, &variable) in self.gates.iter().zip(&self.variables) {
            let value = match *gate {
                Gate::Input => {
                    variable != UNSENT && matches!(self.solver.lit_val(Lit::positive(variable)), Ok(TernaryVal::True))
                }
                Gate::And([a, b]) => self.value(a) && self.value(b),
                Gate::Xor([a, b]) => self.value(a) != self.value(b),
                Gate::Select([condition, a, b]) => self.value(if self.value(condition) { a } else { b }),
                Gate::Majority([a, b, c]) => self.value(if self.value(a) == self.value(b) { a } else { c }),
            };
            self.values.push(value);
        }
    }

    /// The value in the last solution, of a wire that existed then.
    pub fn value(&self, wire: Wire) -> bool {
        self.values[wire.gate()] != wire.is_negated()
    }
}
