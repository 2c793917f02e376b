//! Search by bit-blasting.
//!
//! Costly operations and uninterpreted functions start as free wires, which only adds solutions. Where a solution
//! leans on a value that they cannot have, a lemma rules it out, and failing that the operation's circuit.

mod blast;
mod choices;
mod circuit;
mod clauses;
mod diagram;
mod distance;
mod engines;
mod lemmas;
mod order;
mod relevance;
mod sameness;
mod softfloat;
#[cfg(test)]
mod tests;
mod transitivity;
mod words;

use std::collections::hash_map::Entry;

use rustc_hash::{FxHashMap, FxHashSet};

use self::blast::Blaster;
use self::circuit::Verdict;
use self::engines::Engines;
use self::lemmas::Application;

use super::facts::Facts;
use super::model::Tape;
use super::term::View;
use super::trace::trace;
use super::{Budget, Finding, Kind, Model, Op, Stop, Term, Terms};
use crate::num::Bits;

/// What one round of refinement is charged, in conflicts.
const ROUND_COST: u64 = 5;
/// An operation with more others of its kind is not tied to them in advance.
const MAX_TWINS: usize = 9;

pub struct Search {
    blaster: Blaster,
    engines: Engines,
    tape: Tape,
    budget: Budget,
    /// The conjuncts and lemmas that the circuit requires.
    asserted: Vec<Term>,
    /// The conjuncts that count, and those that are left out until the former prove satisfiable.
    core: Vec<Term>,
    context: Vec<Term>,

    /// Conjuncts, lemmas and circuits to add before the next round.
    due: Vec<Term>,
    due_circuits: Vec<Term>,
    required: FxHashSet<Term>,
    built: FxHashSet<Term>,
    lemmas: FxHashMap<Term, Vec<Term>>,
    applications: FxHashMap<Term, Vec<Application>>,
    product_widths: Vec<u32>,
}

impl Search {
    pub fn new(source: &Terms, goal: Term, budget: Budget) -> Search {
        // A store without assumptions: under them, a definition could be rewritten back to what it defines.
        let mut terms = Terms::new();
        // Only the known zeros of variables carry over. They become constant wires, and a model has them by default.
        for variable in source.reachable(&[goal]).into_iter().filter(|&term| source.is_variable(term)) {
            let copy = terms.adopt(source.node(variable), &[]);
            let bits = source.facts(variable).map(|facts| Facts::from_bits(facts.width, facts.zeros, 0));
            if bits.is_some_and(|bits| bits.value().is_none()) {
                terms.known[copy.index()] = bits;
            }
        }
        let goal = terms.import(source, goal);
        let tape = Tape::new(&terms, &[goal]);
        let products = tape.steps.iter().filter(|step| step.kind == Kind::Op(Op::Mul));
        let mut product_widths: Vec<u32> = products.map(|step| step.width).collect();
        product_widths.sort_unstable();
        product_widths.dedup();
        let (core, context) = relevance::core_and_context(&terms, &tape, goal);
        Search {
            blaster: Blaster::new(terms, &tape.terms, budget),
            engines: Engines::new(budget),
            tape,
            budget,
            asserted: Vec::new(),
            due: core.clone(),
            core,
            context,

            due_circuits: Vec::new(),
            required: FxHashSet::default(),
            built: FxHashSet::default(),
            lemmas: FxHashMap::default(),
            applications: FxHashMap::default(),
            product_widths,
        }
    }

    /// Goes on for some conflicts, and stops short of any circuit of more than `max_gates`.
    pub fn advance(&mut self, mut conflicts: u64, max_gates: u64) -> Result<Finding, Stop> {
        if self.can_afford(max_gates) && !(self.built.is_empty() && self.due_circuits.is_empty()) {
            self.start_over();
        }
        loop {
            if !self.can_afford(max_gates) {
                return Ok(Finding::Open);
            }
            for condition in std::mem::take(&mut self.due) {
                self.blaster.require(condition)?;
                self.asserted.push(condition);
            }
            for term in std::mem::take(&mut self.due_circuits) {
                self.blaster.build_out(term)?;
                self.built.insert(term);
            }
            match self.engines.solve(&self.blaster.circuit, &mut conflicts)? {
                Verdict::Open => return Ok(Finding::Open),
                Verdict::Unsat => return Ok(Finding::Unsat),
                Verdict::Sat(values) => self.blaster.gate_values = values,
            }
            conflicts = conflicts.saturating_sub(ROUND_COST);
            let suspects = self.suspects();
            let model = self.candidate(&suspects);
            if let Some(model) = self.tape.confirm(model, |term| self.blaster.solution(term)) {
                return Ok(Finding::Sat(model));
            }
            self.refine(&suspects);
            trace!(1, "  refined by {} lemmas and {} circuits", self.due.len(), self.due_circuits.len());
            if self.due.is_empty() && self.due_circuits.is_empty() {
                return Err(Stop::Failure("a solution of the circuit does not satisfy the goal".into()));
            }
        }
    }

    pub fn add_context(&mut self) {
        self.due.extend(&self.context);
        self.core.append(&mut self.context);
    }

    fn can_afford(&self, max_gates: u64) -> bool {
        self.due_circuits.iter().all(|&term| self.blaster.deferred_cost(term) <= Some(max_gates))
    }

    /// Builds the circuit anew, with no free wires for the operations that turned out to need circuits. Only so can
    /// those share gates, and have small diagrams.
    fn start_over(&mut self) {
        self.blaster.eager.extend(self.built.drain().chain(self.due_circuits.drain(..)));
        self.blaster.clear(self.budget);
        self.engines = Engines::new(self.budget);
        self.due.splice(..0, self.asserted.drain(..));
    }

    /// The terms with free wires that the last solution leans on, in order.
    fn suspects(&self) -> Vec<Term> {
        let (terms, mut seen) = (&self.blaster.terms, FxHashSet::default());
        let mut values = FxHashMap::default();
        let mut holds = |term| self.blaster.value(term, &mut values).is_one();
        let (mut pending, mut suspects) = (self.core.clone(), Vec::new());
        while let Some(term) = pending.pop() {
            if !seen.insert(term) {
                continue;
            }
            match (self.blaster.definitions.get(&term), terms.view(term)) {
                (Some(&definition), _) => pending.push(definition),
                (_, View::Ternary(Op::Ite, condition, a, b)) => {
                    pending.extend([condition, if holds(condition) { a } else { b }])
                }
                (_, View::Binary(Op::And, a, b)) if terms.width(a) == 1 && !holds(term) => {
                    pending.push(if holds(a) || !holds(b) && seen.contains(&b) { b } else { a });
                }
                _ => pending.extend(&terms.node(term).args),
            }
            let is_function = matches!(terms.node(term).kind, Kind::Symbol(_)) && !terms.node(term).args.is_empty();
            if is_function || self.blaster.deferred_cost(term).is_some() {
                suspects.push(term);
            }
        }
        suspects.sort_unstable();
        suspects
    }

    /// The last solution's values for the function applications that it leans on.
    fn candidate(&self, suspects: &[Term]) -> Model {
        let (mut model, mut values) = (Model::default(), FxHashMap::default());
        for &term in suspects {
            let node = self.blaster.terms.node(term);
            if let Kind::Symbol(symbol) = node.kind {
                let args: Vec<Bits> = node.args.iter().map(|&arg| self.blaster.value(arg, &mut values)).collect();
                model.set(symbol, &args, self.blaster.value(term, &mut values));
            }
        }
        model
    }

    /// Plans what rules out the last solution.
    fn refine(&mut self, suspects: &[Term]) {
        let mut values = FxHashMap::default();
        self.plan_congruences(suspects, &mut values);
        let mut wrong = Vec::new();
        for &term in suspects {
            let (Some(op), args) = (self.blaster.terms.op(term), self.blaster.terms.node(term).args.clone()) else {
                continue;
            };
            let operands: Vec<Bits> = args.iter().map(|&arg| self.blaster.value(arg, &mut values)).collect();
            if op.evaluate(&operands.iter().collect::<Vec<_>>()) == self.blaster.value(term, &mut values) {
                continue;
            }
            wrong.push(term);
            let blaster = &mut self.blaster;
            let lemmas = self.lemmas.entry(term).or_insert_with(|| {
                let result = blaster.veiled(term);
                [
                    lemmas::known_facts(&mut blaster.terms, term, result),
                    lemmas::of(&mut blaster.terms, op, &args, result),
                ]
                .concat()
            });
            let broken = lemmas.iter().filter(|&&lemma| blaster.value(lemma, &mut values).is_zero());
            self.due.extend(broken.filter(|&&lemma| self.required.insert(lemma)));
        }
        if self.due.is_empty() {
            self.add_context();
        }
        if self.due.is_empty() {
            wrong.retain(|term| !self.built.contains(term));
            let cost = |term| self.blaster.deferred_cost(term).unwrap_or(0);
            let least = wrong.iter().map(|&term| cost(term)).min().unwrap_or(0);
            self.due_circuits = wrong.into_iter().filter(|&term| cost(term) <= 2 * least).collect();
            self.due_circuits.clone().into_iter().for_each(|term| self.plan_twins(term));
        }
    }

    /// No solution will show two circuits to differ on equal operands, but a proof of that would take for ever.
    fn plan_twins(&mut self, term: Term) {
        let node = self.blaster.terms.node(term).clone();
        let is_twin = |&other: &Term| {
            let (terms, twin) = (&self.blaster.terms, self.blaster.terms.node(other));
            let widths = |args: &[Term]| args.iter().map(|&arg| terms.width(arg)).collect::<Vec<_>>();
            other != term && twin.kind == node.kind && widths(&twin.args) == widths(&node.args)
        };
        let twins: Vec<Term> = self.tape.terms.iter().copied().filter(is_twin).take(MAX_TWINS + 1).collect();
        for &twin in twins.iter().filter(|_| twins.len() <= MAX_TWINS) {
            let [a, b] = [term.min(twin), term.max(twin)].map(|term| {
                let (keys, value) = (self.blaster.terms.node(term).args.clone(), self.blaster.veiled(term));
                (keys, value)
            });
            let mut orders = vec![b.0.clone()];
            if matches!(node.kind, Kind::Op(op) if op.commutes()) {
                orders.push(b.0.clone());
                orders[1].swap(0, 1);
            }
            for keys in orders {
                let lemma = lemmas::congruence(&mut self.blaster.terms, (&a.0, a.1), (&keys, b.1));
                self.due.extend(self.required.insert(lemma).then_some(lemma));
            }
        }
    }

    /// Plans a lemma for each two applications that give different values for equal keys.
    fn plan_congruences(&mut self, suspects: &[Term], values: &mut FxHashMap<Term, Bits>) {
        let mut first_seen = FxHashMap::default();
        for &term in suspects {
            let blaster = &mut self.blaster;
            let applications = self.applications.entry(term).or_insert_with(|| {
                let result = if blaster.terms.op(term).is_some() { blaster.veiled(term) } else { term };
                lemmas::applications(&mut blaster.terms, term, result, &self.product_widths)
            });
            for mut application in applications.iter().cloned() {
                let mut keys: Vec<Bits> = application.keys.iter().map(|&key| blaster.value(key, values)).collect();
                if blaster.terms.op(term).is_some_and(Op::commutes) && keys[0] > keys[1] {
                    keys.swap(0, 1);
                    application.keys.swap(0, 1);
                }
                let other: &Application = match first_seen.entry((application.family.clone(), keys)) {
                    Entry::Occupied(entry) => entry.into_mut(),
                    Entry::Vacant(entry) => entry.insert(application.clone()),
                };
                if blaster.value(other.value, values) != blaster.value(application.value, values) {
                    let lemma = lemmas::congruence(
                        &mut blaster.terms,
                        (&application.keys, application.value),
                        (&other.keys, other.value),
                    );
                    if self.required.insert(lemma) {
                        self.due.push(lemma);
                        break;
                    }
                }
            }
        }
    }
}
