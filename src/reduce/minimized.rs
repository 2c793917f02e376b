//! The smallest input on which a tool fails.

use std::time::Duration;

use itertools::Itertools;

use super::draft::Draft;
use super::input::{Failure, Symptom, Trial};
use super::merge::{SOURCE, renamed};
use super::reduced::{Reduced, commented};
use super::tool::{Blame, Breakdown, Tool, isolating};
use super::{Budget, Deadline};
use crate::interp::{Datum, Inputs};
use crate::ir::{Function, Module};
use crate::refine::{Counterexample, Side};

/// The lines of a tool's log that a file quotes.
const QUOTED_LINES: usize = 12;

/// An input that a tool miscompiles, as `@src`, and what the tool makes of it, as `@tgt`.
#[derive(Clone, Debug)]
pub struct Miscompilation {
    pub reduced: Reduced,
    pub blame: Option<Blame>,
}

/// An input on which a tool breaks down.
#[derive(Clone, Debug)]
pub struct Crasher {
    pub module: Module,
    pub breakdown: Breakdown,
    pub complete: bool,
}

/// A tool, with how long one run of it may take.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub tool: &'a dyn Tool,
    pub timeout: Duration,
    /// Whether a failure may turn into the wrong value or poison that leads to it, which brings one bug's
    /// failures to one form. Otherwise it keeps its obligation.
    pub seeks_origin: bool,
}

impl Subject<'_> {
    /// `None` if the function is not miscompiled once the others are only declared.
    pub fn reduce_miscompiled(self, source: Side, found: &Counterexample, budget: &Budget) -> Option<Miscompilation> {
        let deadline = budget.start();
        let draft = Draft::new([source.function], found.inputs.clone());
        let shrunk = self.trial(source.module, &deadline).shrink(draft, Symptom::Refuted(found))?;
        let Failure::Miscompiled(found, output) = &shrunk.failure else { return None };
        let source = Side { module: source.module, function: &shrunk.draft.functions[0] };
        let pair = [source, Side { module: output, function: output.definitions().last()? }];
        let reduced = if self.tool.binds_inputs() {
            Reduced::on_these_inputs(pair, found, shrunk.complete, &budget.finish())?
        } else {
            Reduced::new(pair, found, shrunk.complete, &budget.finish())?
        };
        let blame = self.tool.blame(reduced.source(), &reduced.counterexample, self.timeout);
        Some(Miscompilation { reduced, blame })
    }

    /// Keeps as few definitions as break the tool in this way; if that is one, it is `@src` and is shrunk.
    pub fn reduce_breakdown(self, module: &Module, breakdown: &Breakdown, budget: &Budget) -> Crasher {
        let deadline = budget.start();
        let needed = self.needed_definitions(module, breakdown, &deadline);
        if let Some([function]) = needed.as_deref()
            && let inputs = Inputs::new(vec![Datum::default(); function.params.len()])
            && let Some(crasher) = self.shrink_crasher(Side { module, function }, inputs, breakdown, budget)
        {
            return crasher;
        }
        let module = needed.map_or_else(|| module.clone(), |needed| module.extract(needed));
        Crasher { module, breakdown: breakdown.clone(), complete: !deadline.has_passed() }
    }

    /// `None` if the function does not break the tool by itself.
    pub fn shrink_crasher(
        self,
        source: Side,
        inputs: Inputs,
        breakdown: &Breakdown,
        budget: &Budget,
    ) -> Option<Crasher> {
        let deadline = budget.start();
        let draft = Draft::new([source.function], inputs);
        let shrunk = self.trial(source.module, &deadline).shrink(draft, Symptom::Breakdown(breakdown))?;
        let Failure::Breakdown(breakdown) = shrunk.failure else { return None };
        let module = source.module.extract([&renamed(&shrunk.draft.functions[0], SOURCE)]);
        Some(Crasher { module, breakdown, complete: shrunk.complete })
    }

    fn trial<'a>(&'a self, module: &'a Module, deadline: &'a Deadline) -> Trial<'a> {
        Trial { tool: self.tool, module, timeout: self.timeout, seeks_origin: self.seeks_origin, deadline }
    }

    /// `None` if it takes something that only the whole module has, such as debug information.
    fn needed_definitions<'m>(
        self,
        module: &'m Module,
        known: &Breakdown,
        deadline: &Deadline,
    ) -> Option<Vec<&'m Function>> {
        let run =
            |functions: &[&Function]| self.tool.run(&module.extract(functions.iter().copied()), &[], self.timeout);
        let breaks = |functions: &[&Function]| run(functions).is_err_and(|breakdown| breakdown.is_like(known));
        let mut needed = module.definitions().collect_vec();
        let alone = isolating(needed.len(), |range| run(&needed[range]))
            .take_while(|_| !deadline.has_passed())
            .find(|(_, outcome)| outcome.as_ref().is_err_and(|breakdown| breakdown.is_like(known)));
        if let Some((range, _)) = alone {
            return Some(needed[range].into());
        }
        breaks(&needed).then_some(())?;
        for size in std::iter::successors(Some(needed.len() / 2), |size| Some(size / 2)).take_while(|&size| size > 0) {
            let mut start = 0;
            while start < needed.len() && !deadline.has_passed() {
                let rest = [&needed[..start], &needed[needed.len().min(start + size)..]].concat();
                if breaks(&rest) { needed = rest } else { start += size }
            }
        }
        Some(needed)
    }
}

impl Miscompilation {
    pub fn text(&self, notes: &[String]) -> String {
        let blame = self.blame.iter().map(|blame| format!("First wrong pass: {blame}"));
        self.reduced.text(&blame.chain(notes.iter().cloned()).collect_vec())
    }
}

impl Crasher {
    pub fn text(&self, notes: &[String]) -> String {
        let quoted = self.breakdown.log.lines().take(QUOTED_LINES).map(|line| format!("  {line}"));
        let lines = std::iter::once(format!("Failed: {}", self.breakdown)).chain(quoted).collect_vec();
        commented(lines.iter().chain(notes), &self.module)
    }
}
