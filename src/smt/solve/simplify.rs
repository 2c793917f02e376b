//! Builds a goal again in a new store, in which everything may take the goal's own conjuncts for granted.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::num::Bits;
use crate::smt::term::View;
use crate::smt::{Args, Kind, Model, Op, Term, Terms};

/// A goal in a store of its own. The store knows what the goal implies, so its terms mean nothing without the goal.
pub struct Problem {
    pub terms: Terms,
    pub goal: Term,
    /// The variables that were replaced by the one value that they can have.
    pub fixed: Model,
}

/// An equivalent of the conjunction of `conjuncts`.
pub fn under_assumptions(source: &Terms, conjuncts: &[Term]) -> Problem {
    let mut copier =
        Copier { source, terms: Terms::new(), copies: FxHashMap::default(), kept: Vec::new(), fixed: Model::default() };
    let consistent = copier.run(conjuncts).is_some();
    let Copier { mut terms, kept, fixed, .. } = copier;
    // These are known to be true in this store, and would fold away.
    let goal = kept.into_iter().reduce(|a, b| terms.raw(Op::And, &[a, b])).filter(|_| consistent);
    let goal = goal.unwrap_or_else(|| terms.truth(consistent));
    Problem { terms, goal, fixed }
}

struct Copier<'a> {
    source: &'a Terms,
    terms: Terms,
    copies: FxHashMap<Term, Term>,
    /// Each is built only on the assumptions before it, so that none justifies itself.
    kept: Vec<Term>,
    fixed: Model,
}

impl Copier<'_> {
    /// `None` on a contradiction.
    fn run(&mut self, conjuncts: &[Term]) -> Option<()> {
        let source = self.source;
        let mut required = FxHashMap::default();
        for (atom, holds) in conjuncts.iter().flat_map(|&part| source.conjuncts(part)).map(|part| source.literal(part))
        {
            if required.insert(atom, holds) == Some(!holds) {
                return None;
            }
        }
        let values: FxHashMap<Term, Bits> =
            required.iter().filter_map(|(&atom, &holds)| fixed_variable(source, atom, holds)).collect();
        let mut order = source.reachable(&required.keys().copied().collect::<Vec<_>>());
        // A conjunct comes straight after its arguments, so that their other users gain from it.
        let early: FxHashSet<Term> = required.keys().flat_map(|&atom| self.with_slices(atom)).collect();
        let (mut ready, mut tree_sizes) = (FxHashMap::default(), FxHashMap::<Term, u64>::default());
        for &term in &order {
            let latest = source.node(term).args.iter().map(|arg| ready[arg]).max();
            let size = source.node(term).args.iter().fold(1, |size, arg| tree_sizes[arg].saturating_add(size));
            tree_sizes.insert(term, size);
            let own = if source.is_const(term) { 0 } else { term.index() + 1 };
            ready.insert(term, latest.filter(|_| early.contains(&term)).unwrap_or(own));
        }
        // What only the largest conjunct needs, which is the failure in a refinement query, gains from all the others.
        let largest = required.keys().copied().max_by_key(|&atom| (tree_sizes[&atom], atom));
        let others: Vec<Term> = required.keys().copied().filter(|&atom| Some(atom) != largest).collect();
        let needed = source.reachable(&others);
        order.sort_by_cached_key(|term| (needed.binary_search(term).is_err(), ready[term]));
        for term in order {
            let args: Args = source.node(term).args.iter().map(|arg| self.terms.resolve(self.copies[arg])).collect();
            let copy = match (&source.node(term).kind, values.get(&term)) {
                (&Kind::Symbol(symbol), Some(value)) => {
                    self.fixed.set(symbol, &[], value.clone());
                    self.terms.constant(value.clone())
                }
                _ => self.terms.adopt(source.node(term), &args),
            };
            self.copies.insert(term, copy);
            if let Some(&holds) = required.get(&term) {
                self.assume(copy, holds)?;
            }
        }
        Some(())
    }

    /// An atom, and those of its arguments that only look at part of another term.
    fn with_slices(&self, atom: Term) -> impl Iterator<Item = Term> {
        let is_slice = |&arg: &Term| matches!(self.source.op(arg), Some(Op::Extract { .. } | Op::FAbs(_)));
        self.source.node(atom).args.iter().copied().filter(is_slice).chain([atom])
    }

    fn assume(&mut self, truth: Term, holds: bool) -> Option<()> {
        let (atom, positive) = self.terms.literal(truth);
        let parts = if positive == holds { self.terms.conjuncts(atom) } else { vec![self.terms.raw(Op::Not, &[atom])] };
        for part in parts {
            let (atom, holds) = self.terms.literal(part);
            match self.terms.facts(atom).and_then(|facts| facts.value()) {
                Some(value) => (value.is_one() == holds).then_some(())?,
                None => {
                    self.kept.push(part);
                    self.terms.assume(atom, holds).then_some(())?;
                }
            }
        }
        Some(())
    }
}

/// Takes out the conjuncts that define a variable by a compound term, and puts that in the variable's place.
/// Gives the variables with their definitions, which use none of them.
pub fn eliminate_variables(terms: &mut Terms, conjuncts: &mut Vec<Term>) -> Vec<(Term, Term)> {
    let (mut definitions, mut defined, mut used) = (Vec::new(), FxHashSet::default(), FxHashSet::default());
    conjuncts.retain(|&conjunct| {
        let View::Binary(Op::Eq, a, b) = terms.view(conjunct) else { return true };
        let Some((variable, value)) = [(a, b), (b, a)].into_iter().find(|pair| terms.is_variable(pair.0)) else {
            return true;
        };
        if terms.is_const(value) || defined.contains(&variable) || used.contains(&variable) {
            return true;
        }
        let under = terms.reachable_through(&[value], |term| !used.contains(&term));
        if under.iter().any(|term| *term == variable || defined.contains(term)) {
            return true;
        }
        used.extend(under);
        defined.insert(variable);
        definitions.push((variable, value));
        false
    });
    if !definitions.is_empty() {
        *conjuncts = replace(terms, conjuncts, &definitions.iter().copied().collect());
    }
    definitions
}

/// Puts terms in the place of others without rewriting, which could take the conjuncts for granted.
pub fn replace(terms: &mut Terms, conjuncts: &[Term], replacements: &FxHashMap<Term, Term>) -> Vec<Term> {
    let mut copies = FxHashMap::default();
    for term in terms.reachable(conjuncts) {
        let args: Args = terms.node(term).args.iter().map(|arg| copies[arg]).collect();
        let copy = match replacements.get(&term) {
            Some(other) => copies.get(other).copied().unwrap_or(*other),
            None => terms.rebuild_raw(term, &args),
        };
        copies.insert(term, copy);
    }
    conjuncts.iter().map(|conjunct| copies[conjunct]).collect()
}

/// The variable that has only one value where `atom` is `holds`, with that value.
pub fn fixed_variable(terms: &Terms, atom: Term, holds: bool) -> Option<(Term, Bits)> {
    match terms.view(atom) {
        View::Binary(Op::Eq, a, b) if holds && terms.is_variable(a) => Some((a, terms.value(b)?)),
        _ => terms.is_variable(atom).then(|| (atom, Bits::from_bool(holds))),
    }
}
