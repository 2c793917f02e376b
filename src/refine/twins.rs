//! Finds, for a choice of the source, the target's choice in the same place of the same computation.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::problem::Problem;
use super::witness::Witness;
use crate::encode::{Samples, VariableKind};
use crate::semantics::{Choice, Role, digest};
use crate::smt::{Kind, Op, Term};

const EFFORT: usize = 100_000;

/// A term with its choices blanked out.
#[derive(Clone, Copy)]
struct Skeleton {
    hash: u64,
    of_source: bool,
    of_target: bool,
    /// The longest way down to a choice.
    height: u32,
    /// A bit for each input that is read below, and for each kind of choice.
    support: u64,
}

/// Which choices may be paired for no better reason than that they are of one kind.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Bare {
    None,
    OfOperations,
    All,
}

pub struct Twins<'p, 'd> {
    problem: &'p Problem<'d>,
    /// Of the terms that hold a choice.
    skeletons: FxHashMap<Term, Skeleton>,
    paired: FxHashMap<Term, Term>,
    taken: FxHashSet<Term>,
    samples: Samples,
    /// How many more terms may be visited below pairs that are only alike in value.
    effort: usize,
    /// By skeleton: how many more such terms the source has than the target.
    surplus: FxHashMap<u64, i32>,
}

impl<'p, 'd> Twins<'p, 'd> {
    pub fn new(problem: &'p Problem<'d>, roots: &[Term]) -> Self {
        let mut twins = Twins {
            problem,
            skeletons: FxHashMap::default(),
            paired: FxHashMap::default(),
            taken: FxHashSet::default(),
            samples: Samples::default(),
            effort: EFFORT,
            surplus: FxHashMap::default(),
        };
        let order = problem.domain.terms().reachable(roots);
        for term in order {
            if let Some(skeleton) = twins.skeleton_of(term) {
                *twins.surplus.entry(skeleton.hash).or_default() +=
                    i32::from(skeleton.of_source) - i32::from(skeleton.of_target);
                twins.skeletons.insert(term, skeleton);
            }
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
            return Some(Skeleton {
                hash,
                of_source,
                of_target: !of_source,
                height: 0,
                support: 1 << (digest(hash) % 64),
            });
        }
        let inner = node.args.iter().filter_map(|arg| self.skeletons.get(arg).copied()).reduce(|a, b| Skeleton {
            of_source: a.of_source | b.of_source,
            of_target: a.of_target | b.of_target,
            height: a.height.max(b.height),
            support: a.support | b.support,
            ..a
        })?;
        let mut hashes: smallvec::SmallVec<[u64; 3]> = node.args.iter().map(|&arg| self.hash(arg)).collect();
        if matches!(node.kind, Kind::Op(op) if op.commutes()) {
            hashes.sort_unstable();
        }
        Some(Skeleton { hash: digest((&node.kind, hashes)), height: inner.height + 1, ..inner })
    }

    fn print(&mut self, term: Term) -> u64 {
        self.samples.fingerprint(self.problem.domain, term) ^ self.skeletons[&term].support
    }

    /// Pairs the source's terms under `source` with the target's under `target`, the largest first.
    /// A bare choice says little about its place, so it is paired only if `bare`, or if it reads an input.
    pub fn pair(&mut self, source: &[Term], target: &[Term], bare: bool, witness: &mut Witness) {
        self.pair_below(source, target, if bare { Bare::All } else { Bare::None }, witness);
    }

    /// The terms under these that hold a choice of this side and none of the other, the highest first.
    fn below(&self, roots: &[Term], role: Role) -> Vec<Term> {
        let (terms, mut pending) = (self.problem.domain.terms(), roots.to_vec());
        let (mut seen, mut found) = (FxHashSet::default(), Vec::new());
        while let Some(term) = pending.pop() {
            let Some(skeleton) = self.skeletons.get(&term).filter(|_| seen.insert(term)) else { continue };
            let (own, other) = (skeleton.of_source, skeleton.of_target);
            if own != other && own != (role == Role::Source) {
                continue;
            }
            found.extend((own != other).then_some(term));
            pending.extend(terms.node(term).args.iter().copied());
        }
        found.sort_by_key(|term| std::cmp::Reverse((self.skeletons[term].height, *term)));
        found
    }

    fn pair_below(&mut self, source: &[Term], target: &[Term], bare: Bare, witness: &mut Witness) {
        let domain = self.problem.domain;
        let (source, target) = (self.below(source, Role::Source), self.below(target, Role::Target));
        self.effort = self.effort.saturating_sub(source.len() + target.len());
        let by_skeleton = target.iter().map(|&term| (self.hash(term), term)).into_group_map();
        let mut by_print = None;
        for term in source {
            let waits = domain.variable(term).is_some_and(|variable| match variable.kind {
                VariableKind::Read(Some(_)) => false,
                VariableKind::Choice(Choice::Variant) => bare == Bare::None,
                _ => bare != Bare::All,
            });
            if waits || self.paired.contains_key(&term) {
                continue;
            }
            if let Some(alike) = by_skeleton.get(&self.hash(term)) {
                // Below a pair of terms, a twin serves twice only if there are not enough elsewhere.
                let may_share =
                    bare != Bare::OfOperations || self.surplus.get(&self.hash(term)).is_none_or(|&more| more > 0);
                let twin = alike.iter().find(|twin| !self.taken.contains(twin)).or(alike.first().filter(|_| may_share));
                if let Some(&twin) = twin {
                    self.unify(term, twin, witness);
                }
            } else if self.effort > 0 && self.skeletons[&term].height > 0 && target.len() > 1 {
                let by_print =
                    by_print.get_or_insert_with(|| target.iter().map(|&it| (self.print(it), it)).into_group_map());
                let mut alike = by_print.get(&self.print(term)).into_iter().flatten().copied();
                if let Some(twin) = alike.find(|twin| !self.taken.contains(twin) && self.skeletons[twin].height > 0) {
                    self.paired.insert(term, twin);
                    self.taken.insert(twin);
                    let [ours, theirs] = [term, twin].map(|term| domain.terms().node(term).clone());
                    // A NaN's payload mentions the operands in an order of its own, so the number goes first.
                    if matches!(ours.kind, Kind::Op(Op::WithNan(_))) && ours.kind == theirs.kind {
                        self.pair_below(&ours.args[..1], &theirs.args[..1], Bare::OfOperations, witness);
                    }
                    self.pair_below(&ours.args, &theirs.args, Bare::OfOperations, witness);
                }
            }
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
