//! Reducing a source and its target together.

use std::cell::OnceCell;

use super::align::Alignment;
use super::draft::{Draft, Edit, Risk};
use super::pair_edits::PairEdits;
use super::samples::{self, Run, Survey};
use super::search::{Candidate, Goal, Stage};
use super::{Deadline, sweep};
use crate::ir::Module;
use crate::refine::{Counterexample, Obligation, Side};

pub struct PairGoal<'a> {
    modules: [&'a Module; 2],
    pub draft: Draft,
    pub counterexample: Counterexample,
    survey: OnceCell<Option<Survey>>,
    deadline: &'a Deadline,
}

pub fn sides<'a>(modules: [&'a Module; 2], draft: &'a Draft) -> [Side<'a>; 2] {
    [0, 1].map(|which| Side { module: modules[which], function: &draft.functions[which] })
}

impl<'a> PairGoal<'a> {
    pub fn new(modules: [&'a Module; 2], draft: Draft, counterexample: Counterexample, deadline: &'a Deadline) -> Self {
        PairGoal { modules, draft, counterexample, survey: OnceCell::new(), deadline }
    }

    /// The candidate's counterexample, if it fails as the pair does and for no new reason.
    fn judge(&self, Candidate { draft, edit }: &Candidate) -> Option<Counterexample> {
        let (pair, obligation) = (sides(self.modules, draft), self.counterexample.obligation);
        let search =
            || edit.moves_the_failure().then(|| samples::search(pair, &draft.inputs, obligation, self.deadline))?;
        let found = samples::replay(pair, &draft.inputs, &self.counterexample).or_else(search)?;
        let earlier = sides(self.modules, &self.draft);
        if edit.risk == Risk::Promise {
            return samples::fails_only_where(pair, earlier, &found.inputs, self.deadline).then_some(found);
        }
        let target = &draft.functions[1];
        let may_become_undefined =
            obligation != Obligation::Defined && (target.blocks.len() > 1 || target.insts.iter().any(sweep::may_trap));
        if edit.risk == Risk::None && !may_become_undefined {
            return Some(found);
        }
        let before = self.survey.get_or_init(|| Survey::new(earlier, &self.draft.inputs, self.deadline)).as_ref()?;
        let after = Survey::new(pair, &found.inputs, self.deadline)?;
        let newly_undefined =
            may_become_undefined && after.shows(Obligation::Defined) && !before.shows(Obligation::Defined);
        (!newly_undefined && (edit.risk == Risk::None || !after.fails_far_more_than(before))).then_some(found)
    }
}

impl Goal for PairGoal<'_> {
    fn draft(&self) -> &Draft {
        &self.draft
    }

    fn modules(&self) -> Vec<&Module> {
        self.modules.into()
    }

    fn edits(&self, stage: Stage) -> Vec<Edit> {
        let sides = sides(self.modules, &self.draft);
        let alignment = Alignment::new(sides, &self.counterexample);
        let Counterexample { obligation, source, target, inputs, .. } = &self.counterexample;
        let runs = [source, target].map(|trace| Run::of(trace, inputs));
        PairEdits { draft: &self.draft, alignment, obligation: *obligation, runs }.list(stage)
    }

    fn batch_size(&self) -> usize {
        1
    }

    fn keeps_traps(&self) -> bool {
        self.counterexample.obligation == Obligation::Defined
    }

    fn adopt_first(&mut self, candidates: &[Candidate]) -> Option<usize> {
        let (index, found) = candidates.iter().enumerate().find_map(|(index, c)| Some((index, self.judge(c)?)))?;
        self.draft = Draft { functions: candidates[index].draft.functions.clone(), inputs: found.inputs.clone() };
        (self.counterexample, self.survey) = (found, OnceCell::new());
        Some(index)
    }
}
