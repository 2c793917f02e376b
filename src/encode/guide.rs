//! Keeps the target's encoding in step with the source's.
//!
//! One condition that an optimizer words differently makes every later term differ, though little else changed. So each
//! path condition of the target, and each value that it acts on, is compared with the source's as it is built. One that
//! refines its like is replaced by it. That can only make the target less defined, so a proof carries over.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Symbolic;
use super::samples::Samples;
use crate::semantics::Word;
use crate::smt::{self, Answer, Budget, Term};

const MOST_CANDIDATES: usize = 3;
/// The comparisons that may fail beyond those that succeed.
const PATIENCE: u32 = 150;

/// A lane's bits, its poison, and a pointer's origin.
type Words = smallvec::SmallVec<[Term; 3]>;

pub struct Guide {
    /// Whether the source is done, and the target is being encoded.
    is_following: bool,
    /// The source's path conditions, each with its literals and with when the source is undefined up to there.
    paths: IndexMap<Term, (BTreeSet<Term>, Term), FxBuildHasher>,
    /// By path condition: the values that the source acts on, likewise.
    values: FxHashMap<Term, IndexMap<Words, Term, FxBuildHasher>>,
    /// What each path condition, and each value under one, became.
    answers: FxHashMap<(Term, Words), Words>,
    samples: Samples,
    patience: u32,
    budget: Budget,
    /// The time for one comparison.
    slice: Duration,
}

impl Guide {
    pub fn new(budget: Budget) -> Guide {
        let left = budget.deadline.saturating_duration_since(Instant::now());
        Guide {
            is_following: false,
            paths: IndexMap::default(),
            values: FxHashMap::default(),
            answers: FxHashMap::default(),
            samples: Samples::default(),
            patience: PATIENCE,
            budget: Budget { deadline: budget.deadline - left / 2, ..budget },
            slice: (left / 25).min(Duration::from_millis(200)),
        }
    }

    pub fn follow(&mut self) {
        self.is_following = true;
    }

    /// `undefined` is when the run so far is.
    pub fn path(&mut self, domain: &Symbolic, reached: Term, undefined: Term) -> Term {
        if !self.is_following {
            if self.samples.is_steady(domain, reached) {
                self.paths.entry(reached).or_insert_with(|| (domain.literals(reached), undefined));
            }
            return reached;
        }
        if self.paths.contains_key(&reached) || self.patience == 0 {
            return reached;
        }
        let key = (reached, Words::new());
        if !self.answers.contains_key(&key) {
            let answer = self.like_path(domain, reached).unwrap_or(reached);
            self.answers.insert(key.clone(), [answer].into_iter().collect());
        }
        self.answers[&key][0]
    }

    fn like_path(&mut self, domain: &Symbolic, reached: Term) -> Option<Term> {
        let (ours, samples) = (domain.literals(reached), &mut self.samples);
        let ranked = self.paths.iter().filter_map(|(&path, (theirs, _))| {
            let mut truth =
                |a: &BTreeSet<Term>, b| a.difference(b).fold(u32::MAX, |all, &next| all & samples.truth(domain, next));
            // Few samples take a long path, so the parts in which the two differ are compared too.
            let parts_differ = truth(&ours, theirs) != truth(theirs, &ours);
            let distance = ours.symmetric_difference(theirs).count() + 4 * usize::from(parts_differ);
            (samples.difference(domain, reached, path) == 0).then_some((distance, path))
        });
        let mut candidates: Vec<Term> = ranked.k_smallest(16 * MOST_CANDIDATES).map(|(_, path)| path).collect();
        for _ in 0..2 * MOST_CANDIDATES {
            let path = (!candidates.is_empty()).then(|| candidates.remove(0))?;
            let (theirs, undefined) = self.paths[&path].clone();
            let differ = domain.all(ours.difference(&theirs)) ^ domain.all(theirs.difference(&ours));
            match self.solve(differ, domain.all(ours.intersection(&theirs)), undefined) {
                Answer::Unsat => return Some(path),
                Answer::Unknown(_) => {}
                Answer::Sat(model) => {
                    let mut values =
                        model.evaluate(&domain.terms(), &[&[reached], &candidates[..]].concat()).into_iter();
                    let wanted = values.next();
                    candidates.retain(|_| values.next() == wanted);
                }
            }
        }
        None
    }

    pub fn value(&mut self, domain: &Symbolic, reached: Term, undefined: Term, words: &mut [Term]) {
        let ours = Words::from_slice(words);
        if !self.is_following {
            if words.iter().all(|&word| self.samples.is_steady(domain, word)) {
                self.values.entry(reached).or_default().entry(ours).or_insert(undefined);
            }
            return;
        }
        if self.values.get(&reached).is_none_or(|values| values.contains_key(&ours)) || self.patience == 0 {
            return;
        }
        let key = (reached, ours);
        if !self.answers.contains_key(&key) {
            let answer = self.like_value(domain, reached, &key.1).unwrap_or_else(|| key.1.clone());
            self.answers.insert(key.clone(), answer);
        }
        words.copy_from_slice(&self.answers[&key]);
    }

    fn like_value(&mut self, domain: &Symbolic, reached: Term, ours: &Words) -> Option<Words> {
        let (word, samples) = (|raw: Term| domain.word(raw), &mut self.samples);
        word(ours[0]).known().is_none().then_some(())?;
        let fits = |theirs: &Words| theirs.len() == ours.len() && word(theirs[0]).width() == word(ours[0]).width();
        let scored =
            self.values[&reached].iter().rev().filter(|(theirs, _)| fits(theirs)).filter_map(|(theirs, &undefined)| {
                let differs = samples.difference(domain, ours[0], theirs[0]) & !samples.truth(domain, theirs[1]);
                // Off the path the two may well differ.
                let is_plausible =
                    differs & samples.truth(domain, reached) == 0 && differs.count_ones() < Samples::COUNT * 3 / 4;
                is_plausible.then(|| ((differs.count_ones(), theirs[0] != ours[0]), theirs.clone(), undefined))
            });
        let nearest: Vec<_> = scored.k_smallest_by_key(MOST_CANDIDATES, |(score, ..)| *score).collect();
        nearest.into_iter().find_map(|(_, theirs, undefined)| {
            let others = ours.iter().zip(&theirs).step_by(2).map(|(&a, &b)| word(a).differs(word(b)));
            let differs = !word(theirs[1]) & others.fold(word(ours[1]), |any, next| any | next);
            (self.solve(differs, word(reached), undefined) == Answer::Unsat).then_some(theirs)
        })
    }

    /// Whether the condition can hold on a defined run that takes the path. Most need neither to show that it cannot.
    fn solve<'d>(&mut self, condition: Word<&'d Symbolic>, path: Word<&'d Symbolic>, undefined: Term) -> Answer {
        let goals = [condition, condition & path, condition & path & !condition.with(undefined)];
        let answers = goals.into_iter().dedup_by(|a, b| a.raw == b.raw).map(|goal| {
            let budget = Budget { deadline: self.budget.deadline.min(Instant::now() + self.slice), ..self.budget };
            smt::solve(&mut goal.domain.terms_mut(), goal.raw, &budget)
        });
        let answer = answers.find_or_last(|answer| !matches!(answer, Answer::Sat(_))).expect("there is a goal");
        self.patience = if answer == Answer::Unsat { self.patience + 1 } else { self.patience.saturating_sub(1) };
        self.patience *= u32::from(Instant::now() < self.budget.deadline);
        answer
    }
}
