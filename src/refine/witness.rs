//! Witnesses: for each choice of the source, a term over the inputs and the target's choices.
//!
//! Any witness that keeps to what its choice may be is sound. A good one spares the solver a quantifier.

use rustc_hash::{FxHashMap, FxHashSet};

use super::problem::{Formula, Problem};
use super::pursue::pursue;
use super::twins::Twins;
use crate::encode::{Variable, VariableKind};
use crate::semantics::{Choice, Domain, Role};
use crate::smt::Term;

#[derive(Clone, Default, PartialEq, Eq)]
pub struct Witness(pub FxHashMap<Term, Term>);

/// How to guess a witness.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Strategy {
    /// Choose as the target does where the computations look alike; else aim at its results.
    Imitate,
    /// Aim at the target's results.
    Pursue,
}

impl Witness {
    pub fn guess(problem: &Problem, strategy: Strategy) -> Witness {
        let mut witness = Witness::default();
        if problem.source_variables.is_empty() {
            return witness;
        }
        let lanes = problem.compared.iter().flat_map(|(a, b)| [a.bits.raw, a.poison.raw, b.bits.raw, b.poison.raw]);
        let roots: Vec<Term> = problem.groups.iter().copied().chain([problem.excused]).chain(lanes).collect();
        let assumed = if problem.assumes_of_choices() { &problem.assumptions[..] } else { &[] };
        let mut twins = Twins::new(problem, &[&roots, assumed].concat());
        let pursue_all = |witness: &mut Witness| {
            if problem.source_variables.iter().any(|(term, variable)| variable.set().is_none() && !witness.has(*term)) {
                problem
                    .compared
                    .iter()
                    .for_each(|(expected, actual)| pursue(problem, witness, expected.bits.raw, actual.bits));
            }
        };
        if strategy == Strategy::Pursue {
            pursue_all(&mut witness);
        }
        for (expected, actual) in &problem.compared {
            twins.pair(&[expected.bits.raw], &[actual.bits.raw], false, &mut witness);
        }
        twins.pair(&roots, &roots, false, &mut witness);
        pursue_all(&mut witness);
        twins.pair(&roots, &roots, true, &mut witness);
        assumed.iter().for_each(|&assumption| twins.pair(&[assumption], &[assumption], true, &mut witness));
        for &(term, variable) in &problem.source_variables {
            witness.settle_for_default(problem, term, variable);
        }
        witness
    }

    /// Witnesses that read inputs otherwise: with the reads that have no twin of their own moved, then all, then one.
    pub fn variations<'a>(&'a self, problem: &'a Problem) -> impl Iterator<Item = Witness> + 'a {
        let reads = problem.source_variables.iter().filter_map(|&(read, variable)| Some((read, variable.set()?)));
        let reads: Vec<(Term, &[Term])> = reads.map(|(read, base)| (read, &problem.members[&base][..])).collect();
        let mut seen = FxHashSet::default();
        let surplus: Vec<_> = reads.iter().copied().filter(|(read, _)| !seen.insert(self.0[read])).collect();
        let moved = move |reads: &[(Term, &[Term])], index: usize| {
            let moves = reads.iter().map(|&(read, members)| (read, members[index % members.len()]));
            let mut witness = self.clone();
            witness.0.extend(moves.filter(|&(read, member)| Witness::admits(problem, read, member)));
            Some(witness).filter(|witness| witness != self)
        };
        let groups = [surplus, reads.clone()].into_iter().chain(reads.into_iter().map(|read| vec![read]));
        groups.flat_map(move |group| {
            let choices = group.iter().map(|(_, members)| members.len()).max().unwrap_or(0);
            (0..choices).filter_map(move |index| moved(&group, index))
        })
    }

    pub fn has(&self, choice: Term) -> bool {
        self.0.contains_key(&choice)
    }

    /// Takes the value unless the choice has a witness already, or may not have this one.
    pub fn offer(&mut self, problem: &Problem, choice: Term, value: Term) -> bool {
        let accepted = !self.has(choice) && Witness::admits(problem, choice, value);
        if accepted {
            self.0.insert(choice, value);
        }
        accepted
    }

    pub fn admits(problem: &Problem, choice: Term, value: Term) -> bool {
        let is_member = |base: Term| problem.members[&base].contains(&value);
        problem.domain.width(choice) == problem.domain.width(value)
            && problem.domain.variable(choice).and_then(Variable::set).is_none_or(is_member)
            && !(problem.early.contains(&choice) && (problem.domain.word(value).varies() || problem.has_probe(value)))
    }

    /// The value, less what the choice may not depend on.
    pub fn legal(&self, problem: &Problem, choice: Term, value: Term) -> Term {
        let domain = problem.domain;
        if Witness::admits(problem, choice, value) {
            return value;
        }
        let reads = domain.variables_under(&[value]).into_iter().filter(|(_, variable)| variable.is_open());
        let zero = |term: Term| domain.word(term).number(0).raw;
        let reads = reads.map(|(read, variable)| (read, variable.set().unwrap_or(zero(read))));
        let mut steady = reads.chain(problem.probes().map(|probe| (probe, zero(probe)))).collect();
        domain.terms_mut().substitute(&[value], &mut steady)[0]
    }

    /// The source's term under this witness, after giving a default to each choice in it that has none.
    pub fn complete<'d>(&mut self, problem: &Problem<'d>, term: Term) -> Formula<'d> {
        for (choice, variable) in problem.domain.variables_under(&[term]) {
            if variable.site.role == Role::Source {
                self.settle_for_default(problem, choice, variable);
            }
        }
        problem.domain.word(self.apply(problem, &[term])[0])
    }

    fn settle_for_default(&mut self, problem: &Problem, choice: Term, variable: Variable) {
        if self.has(choice) {
            return;
        }
        let word = problem.domain.word(choice);
        let value = match variable.kind {
            VariableKind::Read(Some(base)) => {
                let admitted = problem.members[&base].iter().find(|&&member| Witness::admits(problem, choice, member));
                admitted.copied().unwrap_or(base)
            }
            VariableKind::Choice(Choice::Nan(format)) => word.literal(format.nan()).raw,
            _ => word.number(0).raw,
        };
        self.0.insert(choice, value);
    }

    pub fn apply(&self, problem: &Problem, terms: &[Term]) -> Vec<Term> {
        if self.0.is_empty() {
            terms.to_vec()
        } else {
            problem.domain.terms_mut().substitute(terms, &mut self.0.clone())
        }
    }
}
