//! The loop that tries edits until none helps.

use rustc_hash::FxHashSet;

use super::Deadline;
use super::draft::{Draft, Edit};
use crate::ir::{Module, verify_function};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    /// Edits that remove much at once. The list starts over after each success.
    Coarse,
    /// Edits that remove one thing. The list goes on from the last success.
    Fine,
}

pub struct Candidate<'a> {
    pub draft: Draft,
    pub edit: &'a Edit,
}

/// A failure that is to be kept while its functions shrink.
pub trait Goal {
    fn draft(&self) -> &Draft;

    /// The module that gives meaning to the names in each function of a draft.
    fn modules(&self) -> Vec<&Module>;

    /// In the order in which to try them.
    fn edits(&self, stage: Stage) -> Vec<Edit>;

    /// How many instructions are worth judging at once.
    fn batch_size(&self) -> usize;

    fn keeps_traps(&self) -> bool;

    /// Moves on to the first candidate that fails in the same way, and says which that was.
    fn adopt_first(&mut self, candidates: &[Candidate]) -> Option<usize>;
}

/// False if time ran out first.
pub fn shrink(goal: &mut impl Goal, deadline: &Deadline) -> bool {
    let mut search = Search { deadline, rejected: FxHashSet::default() };
    loop {
        while search.step(goal, Stage::Coarse, 0).is_some() {}
        let mut resume = None;
        while let Some(index) = search.step(goal, Stage::Fine, resume.unwrap_or(0)) {
            resume = Some(index);
        }
        if resume.is_none() {
            return !deadline.has_passed();
        }
    }
}

struct Search<'a> {
    deadline: &'a Deadline,
    rejected: FxHashSet<u64>,
}

impl Search<'_> {
    /// Adopts the first edit from `start` on that keeps the failure, and returns its index.
    fn step(&mut self, goal: &mut impl Goal, stage: Stage, start: usize) -> Option<usize> {
        if self.deadline.has_passed() {
            return None;
        }
        let (edits, cost) = (goal.edits(stage), goal.draft().cost());
        let mut untried = edits.iter().enumerate().skip(start).take_while(|_| !self.deadline.has_passed());
        loop {
            let (mut batch, mut marks, mut size) = (Vec::new(), Vec::new(), 0);
            while size < goal.batch_size()
                && let Some((index, edit)) = untried.next()
            {
                let Some(draft) = goal.draft().edited(edit, goal.keeps_traps()) else { continue };
                let fingerprint = draft.fingerprint();
                if draft.cost() < cost && self.rejected.insert(fingerprint) && is_valid(goal, &draft) {
                    size += draft.inst_count();
                    marks.push((index, fingerprint));
                    batch.push(Candidate { draft, edit });
                }
            }
            if batch.is_empty() {
                return None;
            }
            if let Some(adopted) = goal.adopt_first(&batch) {
                for (_, unjudged) in &marks[adopted..] {
                    self.rejected.remove(unjudged);
                }
                return Some(marks[adopted].0);
            }
        }
    }
}

fn is_valid(goal: &impl Goal, draft: &Draft) -> bool {
    goal.modules().into_iter().zip(&draft.functions).all(|(module, function)| verify_function(module, function).is_ok())
}
