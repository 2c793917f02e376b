//! Decides a circuit with CaDiCaL, which gets only the gates that the requirements need.

use rustsat::solvers::{ControlSignal, GetInternalStats, LimitConflicts, Solve, SolverResult, Terminate};
use rustsat::types::{Lit, TernaryVal};
use rustsat_cadical::CaDiCaL;
use smallvec::SmallVec;

use super::circuit::{BYTES_PER_GATE, CHECK_INTERVAL, Circuit, Gate, Verdict, Wire};
use crate::smt::{Budget, Stop};

const BYTES_PER_LEARNED_CLAUSE: u64 = 600;
/// The memory is looked at once in so many conflicts.
const CONFLICTS_PER_CALL: u64 = 100_000;
const MAX_CONJUNCTS: usize = 32;
const UNSENT: u32 = u32::MAX;

pub struct Clauses {
    solver: CaDiCaL<'static, 'static>,
    /// By gate.
    variables: Vec<u32>,
    sent_gates: u32,
    sent_requirements: usize,
    budget: Budget,
}

impl Clauses {
    /// A `hasty` solver skips the preprocessing, which costs more than an easy search.
    pub fn new(budget: Budget, hasty: bool) -> Clauses {
        let mut solver = CaDiCaL::default();
        for option in ["preprocesslight", "lucky", "inprocessing", "stabilize"].into_iter().filter(|_| hasty) {
            solver.set_option(option, 0).expect("CaDiCaL has this option");
        }
        solver.attach_terminator(
            move || if budget.is_over() { ControlSignal::Terminate } else { ControlSignal::Continue },
        );
        Clauses { solver, variables: Vec::new(), sent_gates: 0, sent_requirements: 0, budget }
    }

    /// Counts `conflicts` down.
    pub fn solve(&mut self, circuit: &Circuit, conflicts: &mut u64) -> Result<Verdict, Stop> {
        self.variables.resize(circuit.gates.len(), UNSENT);
        for requirement in &circuit.requirements[self.sent_requirements..] {
            requirement.iter().try_for_each(|&wire| self.send(circuit, wire))?;
            self.add(&requirement.iter().map(|&wire| self.literal(wire)).collect::<Vec<_>>())?;
        }
        self.sent_requirements = circuit.requirements.len();
        while *conflicts > 0 {
            self.budget.check()?;
            let learned = self.solver.get_redundant().unsigned_abs() * BYTES_PER_LEARNED_CLAUSE;
            if learned + u64::from(self.sent_gates) * BYTES_PER_GATE > self.budget.memory {
                return Err(Stop::Memory);
            }
            let before = self.solver.conflicts();
            let limit = self.solver.limit_conflicts(Some((*conflicts).min(CONFLICTS_PER_CALL) as u32));
            let result = limit.and_then(|()| self.solver.solve()).map_err(|_| Stop::Memory)?;
            *conflicts = conflicts.saturating_sub((self.solver.conflicts() - before) as u64 + 1);
            match result {
                SolverResult::Interrupted => {}
                SolverResult::Unsat => return Ok(Verdict::Unsat),
                SolverResult::Sat => return Ok(Verdict::Sat(circuit.evaluate(|gate| self.value(gate)))),
            }
        }
        Ok(Verdict::Open)
    }

    fn value(&self, gate: usize) -> bool {
        self.variables[gate] != UNSENT
            && matches!(self.solver.lit_val(self.literal(Wire::of(gate))), Ok(TernaryVal::True))
    }

    fn literal(&self, wire: Wire) -> Lit {
        Lit::new(self.variables[wire.gate()], wire.is_negated())
    }

    fn add(&mut self, clause: &[Lit]) -> Result<(), Stop> {
        self.solver.add_clause_ref(clause).map_err(|_| Stop::Memory)
    }

    fn send(&mut self, circuit: &Circuit, wire: Wire) -> Result<(), Stop> {
        let (mut pending, mut inputs) = (vec![wire.gate()], Vec::new());
        while let Some(&gate) = pending.last() {
            let waiting = pending.len();
            if self.variables[gate] != UNSENT {
                pending.pop();
                continue;
            }
            self.gather_inputs(circuit, gate, &mut inputs);
            pending
                .extend(inputs.iter().rev().map(|input| input.gate()).filter(|&input| self.variables[input] == UNSENT));
            if pending.len() > waiting {
                continue;
            }
            self.variables[gate] = self.sent_gates;
            self.sent_gates += 1;
            if (self.sent_gates as usize).is_multiple_of(CHECK_INTERVAL) {
                self.budget.check()?;
            }
            self.define(circuit.gates[gate], &inputs, self.literal(Wire::of(gate)))?;
        }
        Ok(())
    }

    /// A conjunction takes in those below it that nothing else reads, which then need no variables.
    fn gather_inputs(&self, circuit: &Circuit, gate: usize, inputs: &mut Vec<Wire>) {
        circuit.gates[gate].inputs().clone_into(inputs);
        let mut next = 0;
        while let (Gate::And(_), Some(&input)) = (circuit.gates[gate], inputs.get(next)) {
            let is_private = circuit.readers[input.gate()] == 1 && self.variables[input.gate()] == UNSENT;
            match circuit.gates[input.gate()] {
                Gate::And([a, b]) if is_private && !input.is_negated() && inputs.len() < MAX_CONJUNCTS => {
                    inputs[next] = a;
                    inputs.push(b);
                }
                _ => next += 1,
            }
        }
    }

    fn define(&mut self, gate: Gate, inputs: &[Wire], out: Lit) -> Result<(), Stop> {
        let [a, b, c] = [0, 1, 2].map(|index| inputs.get(index).map_or(out, |&wire| self.literal(wire)));
        let clauses: &[&[Lit]] = match gate {
            Gate::Input(_) => &[],
            Gate::And(_) => {
                inputs.iter().try_for_each(|&input| self.add(&[!out, self.literal(input)]))?;
                let negations = inputs.iter().map(|&input| !self.literal(input));
                return self.add(&negations.chain([out]).collect::<SmallVec<[Lit; MAX_CONJUNCTS + 1]>>());
            }
            Gate::Xor(_) => &[&[!out, a, b], &[!out, !a, !b], &[out, !a, b], &[out, a, !b]],
            Gate::Select(_) => {
                &[&[!out, !a, b], &[!out, a, c], &[out, !a, !b], &[out, a, !c], &[!out, b, c], &[out, !b, !c]]
            }
            Gate::Majority(_) => {
                &[&[!out, a, b], &[!out, a, c], &[!out, b, c], &[out, !a, !b], &[out, !a, !c], &[out, !b, !c]]
            }
        };
        clauses.iter().try_for_each(|clause| self.add(clause))
    }
}
