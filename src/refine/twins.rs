//! Finds, for a choice of the source, the target's choice in the same place of the same computation.

use rustc_hash::{FxHashMap, FxHashSet};

use super::problem::Problem;
use super::witness::Witness;
use crate::encode::VariableKind;
use crate::semantics::{Role, digest};
use crate::smt::{Kind, Term};

/// A term with its choices blanked out.
#[derive(Clone, Copy)]
struct Skeleton {
    hash: u64,
    of_source: bool,
    of_target: bool,
    /// The longest way down to a choice.
    height: u32,
}

pub struct Twins<'p, 'd> {
    problem: &'p Problem<'d>,
    /// Of the terms that hold a choice.
    skeletons: FxHashMap<Term, Skeleton>,
    paired: FxHashMap<Term, Term>,
    taken: FxHashSet<Term>,
}

impl<'p, 'd> Twins<'p, 'd> {
    pub fn new(problem: &'p Problem<'d>, roots: &[Term]) -> Self {
        let mut twins = Twins {
            problem,
            skeletons: FxHashMap::default(),
            paired: FxHashMap::default(),
            taken: FxHashSet::default(),
        };
        let order = problem.domain.terms().reachable(roots);
        for term in order {
            let skeleton = twins.skeleton_of(term);
            twins.skeletons.extend(skeleton.map(|skeleton| (term, skeleton)));
        }
        twins
    }

    fn hash(&self, term: Term) -> u64 {
        self.skeletons.get(&term).map_or(term.index() as u64, |skeleton| skeleton.hash)
    }

    fn skeleton_of(&self, term: Term) -> Option<Skeleton> {
        let terms = self.problem.domain.terms();
        let node = terms.node(term);
        if let Some(variable) = self.problem.domain.variable(term) {
            let hash = match variable.kind {
                VariableKind::Read(Some(base)) => self.hash(base),
                VariableKind::Read(None) => digest(node.width),
                VariableKind::Choice(choice) => digest((choice, node.width)),
            };
            let of_source = variable.site.role == Role::Source;
            return Some(Skeleton { hash, of_source, of_target: !of_source, height: 0 });
        }
        let inner = node.args.iter().filter_map(|arg| self.skeletons.get(arg).copied()).reduce(|a, b| Skeleton {
            of_source: a.of_source | b.of_source,
            of_target: a.of_target | b.of_target,
            height: a.height.max(b.height),
            ..a
        })?;
        let mut hashes: smallvec::SmallVec<[u64; 3]> = node.args.iter().map(|&arg| self.hash(arg)).collect();
        if matches!(node.kind, Kind::Op(op) if op.commutes()) {
            hashes.sort_unstable();
        }
        Some(Skeleton { hash: digest((&node.kind, hashes)), height: inner.height + 1, ..inner })
    }

    /// Pairs the source's terms under `source` with the target's under `target`, the largest first.
    /// A bare choice says little about its place, so it is paired only if `bare`, or if it reads an input.
    pub fn pair(&mut self, source: &[Term], target: &[Term], bare: bool, witness: &mut Witness) {
        let domain = self.problem.domain;
        let mut candidates: FxHashMap<u64, Vec<Term>> = FxHashMap::default();
        for term in domain.terms().reachable(target).into_iter().rev() {
            if let Some(skeleton) = self.skeletons.get(&term).filter(|skeleton| !skeleton.of_source) {
                candidates.entry(skeleton.hash).or_default().push(term);
            }
        }
        let mut order = domain.terms().reachable(source);
        order.sort_by_key(|term| self.skeletons.get(term).map(|skeleton| skeleton.height));
        for term in order.into_iter().rev() {
            let Some(skeleton) = self.skeletons.get(&term).filter(|skeleton| !skeleton.of_target) else { continue };
            let is_free = domain.variable(term).is_some_and(|variable| variable.set().is_none());
            if self.paired.contains_key(&term) || is_free && !bare {
                continue;
            }
            let Some(alike) = candidates.get(&skeleton.hash) else { continue };
            let twin = alike.iter().find(|twin| !self.taken.contains(twin)).unwrap_or(&alike[0]);
            self.unify(term, *twin, witness);
        }
    }

    fn unify(&mut self, source: Term, target: Term, witness: &mut Witness) {
        let mut pending = vec![(source, target)];
        while let Some((source, target)) = pending.pop() {
            if !self.skeletons.contains_key(&source) || self.paired.contains_key(&source) {
                continue;
            }
            if self.problem.domain.variable(source).is_some() && !witness.offer(self.problem, source, target) {
                continue;
            }
            self.paired.insert(source, target);
            self.taken.insert(target);
            let terms = self.problem.domain.terms();
            let (node, mut others) = (terms.node(source), terms.node(target).args.clone());
            if let ([a, b], [c, d], Kind::Op(op)) = (&node.args[..], &others[..], &node.kind) {
                let crossed =
                    self.hash(*a) != self.hash(*c) || self.paired.get(a) == Some(d) || self.paired.get(b) == Some(c);
                if op.commutes() && crossed {
                    others.swap(0, 1);
                }
            }
            pending.extend(node.args.iter().copied().zip(others));
        }
    }
}
