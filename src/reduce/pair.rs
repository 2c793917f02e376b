//! Reducing a source and its target together.

use super::Deadline;
use super::align::Alignment;
use super::draft::{Draft, Edit, Risk};
use super::pair_edits::PairEdits;
use super::samples::{self, Run, Survey};
use super::search::{Candidate, Goal, Stage};
use crate::ir::Module;
use crate::refine::{Counterexample, Obligation, Side};

pub struct PairGoal<'a> {
    modules: [&'a Module; 2],
    pub draft: Draft,
    pub counterexample: Counterexample,
    survey: Survey,
    deadline: &'a Deadline,
}

pub fn sides<'a>(modules: [&'a Module; 2], draft: &'a Draft) -> [Side<'a>; 2] {
    [0, 1].map(|which| Side { module: modules[which], function: &draft.functions[which] })
}

impl<'a> PairGoal<'a> {
    pub fn new(modules: [&'a Module; 2], draft: Draft, counterexample: Counterexample, deadline: &'a Deadline) -> Self {
        let survey = Survey::new(sides(modules, &draft), &draft.inputs);
        PairGoal { modules, draft, counterexample, survey, deadline }
    }

    /// The candidate's counterexample and survey, if it fails as the pair does and for no new reason.
    fn judge(&self, Candidate { draft, edit }: &Candidate) -> Option<(Counterexample, Survey)> {
        let (sides, obligation) = (sides(self.modules, draft), self.counterexample.obligation);
        let search =
            || edit.moves_the_failure().then(|| samples::search(sides, &draft.inputs, obligation, self.deadline))?;
        let found = samples::replay(sides, &draft.inputs, obligation).or_else(search)?;
        let survey = Survey::new(sides, &found.inputs);
        let newly_undefined = obligation != Obligation::Defined
            && survey.shows(Obligation::Defined)
            && !self.survey.shows(Obligation::Defined);
        let same_signature = draft.functions[0].params == self.draft.functions[0].params;
        let same_reason = match edit.risk {
            Risk::None => true,
            Risk::Promise if same_signature => {
                Survey::on(sides, self.survey.inputs.clone()).fails_only_where(&self.survey)
            }
            Risk::Context | Risk::Promise => !survey.fails_far_more_than(&self.survey),
        };
        (same_reason && !newly_undefined).then_some((found, survey))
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
        let alignment = Alignment::new(sides, &self.counterexample, self.survey.defined_inputs());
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
        let (index, (found, survey)) =
            candidates.iter().enumerate().find_map(|(index, c)| Some((index, self.judge(c)?)))?;
        self.draft = Draft { functions: candidates[index].draft.functions.clone(), inputs: found.inputs.clone() };
        (self.counterexample, self.survey) = (found, survey);
        Some(index)
    }
}
