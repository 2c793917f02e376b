//! Reducing what a tool is given, by running it again.

use std::time::Duration;

use super::Deadline;
use super::draft::{Draft, Edit};
use super::input_edits::InputEdits;
use super::merge::renamed;
use super::samples::{self, Run};
use super::search::{self, Candidate, Goal, Stage};
use super::tool::{Breakdown, BreakdownKind, Tool, isolating};
use crate::ir::{Function, Module};
use crate::refine::{Counterexample, Obligation, Side};

#[derive(Clone)]
pub enum Failure {
    /// With the module whose last function is the tool's output.
    Miscompiled(Box<Counterexample>, Box<Module>),
    Breakdown(Breakdown),
}

/// What makes a failure the same one.
#[derive(Clone, Copy)]
pub enum Symptom<'a> {
    Refuted(&'a Counterexample),
    Breakdown(&'a Breakdown),
}

impl Failure {
    fn symptom(&self) -> Symptom<'_> {
        match self {
            Failure::Miscompiled(found, _) => Symptom::Refuted(found),
            Failure::Breakdown(breakdown) => Symptom::Breakdown(breakdown),
        }
    }
}

/// Runs a tool on drafts of one module's function.
#[derive(Clone, Copy)]
pub struct Trial<'a> {
    pub tool: &'a dyn Tool,
    pub module: &'a Module,
    pub timeout: Duration,
    pub seeks_origin: bool,
    pub deadline: &'a Deadline,
}

pub struct Shrunk {
    pub draft: Draft,
    pub failure: Failure,
    pub complete: bool,
}

impl Trial<'_> {
    /// `None` if the function does not fail by itself.
    pub fn shrink(self, draft: Draft, symptom: Symptom) -> Option<Shrunk> {
        let unedited = Edit::union(&[]);
        let confirm = |draft: &Draft, symptom: Symptom| {
            Some(self.first_failing(&[Candidate { draft: draft.clone(), edit: &unedited }], symptom)?.1)
        };
        let failure = confirm(&draft, symptom)?;
        // Candidates are judged together and with little patience, which the result must not rest on.
        let hangs = matches!(symptom, Symptom::Breakdown(Breakdown { kind: BreakdownKind::Hang, .. }));
        let hasty =
            Trial { timeout: if hangs { self.timeout.min(Duration::from_millis(500)) } else { self.timeout }, ..self };
        let attempts = [(hasty, self.tool.batch_size()), (self, 1)];
        attempts.into_iter().find_map(|(trial, batch_size)| {
            let mut goal = InputGoal { trial, batch_size, draft: draft.clone(), failure: failure.clone() };
            goal.take_inputs();
            let complete = search::shrink(&mut goal, self.deadline);
            let failure =
                if complete && batch_size > 1 { confirm(&goal.draft, goal.failure.symptom())? } else { goal.failure };
            Some(Shrunk { draft: goal.draft, failure, complete })
        })
    }

    fn first_failing(&self, candidates: &[Candidate], symptom: Symptom) -> Option<(usize, Failure)> {
        let named = candidates
            .iter()
            .enumerate()
            .map(|(index, c)| renamed(&c.draft.functions[0], &format!("candidate.{index}")));
        let functions: Vec<Function> = named.collect();
        let inputs: Vec<_> = candidates.iter().map(|candidate| &candidate.draft.inputs).collect();
        let run = |range: std::ops::Range<usize>| {
            self.tool.run(&self.module.extract(&functions[range.clone()]), &inputs[range], self.timeout)
        };
        for (range, outcome) in isolating(functions.len(), run) {
            let failing = match (outcome, symptom) {
                (Err(breakdown), Symptom::Breakdown(known)) if breakdown.is_like(known) => {
                    Some((range.start, Failure::Breakdown(breakdown)))
                }
                (Ok(output), Symptom::Refuted(known)) => {
                    range.take_while(|&index| index == 0 || !self.deadline.has_passed()).find_map(|index| {
                        let target =
                            output.functions.get(&functions[index].name).filter(|target| !target.is_declaration())?;
                        let found =
                            self.refute(&candidates[index], Side { module: &output, function: target }, known)?;
                        Some((index, Failure::Miscompiled(Box::new(found), Box::new(output.extract([target])))))
                    })
                }
                _ => None,
            };
            if failing.is_some() || self.deadline.has_passed() {
                return failing;
            }
        }
        None
    }

    fn refute(
        &self,
        Candidate { draft, edit }: &Candidate,
        target: Side,
        known: &Counterexample,
    ) -> Option<Counterexample> {
        let source = Side { module: self.module, function: &draft.functions[0] };
        if source.function.ty() != target.function.ty() || super::same_code(source.function, target.function) {
            return None;
        }
        let (sides, obligation) = ([source, target], known.obligation);
        let is_origin = |found| self.seeks_origin && matches!(found, Obligation::Value | Obligation::Poison);
        let replayed = samples::failure(sides, &draft.inputs, known);
        replayed.filter(|found| found.obligation == obligation || is_origin(found.obligation)).or_else(|| {
            let small = draft.inst_count() <= 24 && !self.tool.binds_inputs();
            if small && (edit.moves_the_failure() || edit.changes.is_empty()) {
                samples::search(sides, &draft.inputs, obligation, self.deadline)
            } else {
                (small && edit.changes_values())
                    .then(|| samples::sample(sides, &draft.inputs, obligation, self.deadline))?
            }
        })
    }
}

struct InputGoal<'a> {
    trial: Trial<'a>,
    batch_size: usize,
    draft: Draft,
    failure: Failure,
}

impl InputGoal<'_> {
    fn take_inputs(&mut self) {
        if let Failure::Miscompiled(found, _) = &self.failure {
            self.draft.inputs = found.inputs.clone();
        }
    }
}

impl Goal for InputGoal<'_> {
    fn draft(&self) -> &Draft {
        &self.draft
    }

    fn modules(&self) -> Vec<&Module> {
        vec![self.trial.module]
    }

    fn edits(&self, stage: Stage) -> Vec<Edit> {
        let source = Side { module: self.trial.module, function: &self.draft.functions[0] };
        let has_inputs = matches!(self.failure, Failure::Miscompiled(..)) || self.trial.tool.binds_inputs();
        InputEdits { draft: &self.draft, run: has_inputs.then(|| Run::new(source, &self.draft.inputs)) }.list(stage)
    }

    fn batch_size(&self) -> usize {
        self.batch_size
    }

    fn keeps_traps(&self) -> bool {
        false
    }

    fn adopt_first(&mut self, candidates: &[Candidate]) -> Option<usize> {
        let (index, failure) = self.trial.first_failing(candidates, self.failure.symptom())?;
        // An interrupt reaches the tool too, and looks like a crash.
        if self.trial.deadline.is_interrupted() {
            return None;
        }
        (self.draft, self.failure) = (candidates[index].draft.clone(), failure);
        self.take_inputs();
        Some(index)
    }
}
