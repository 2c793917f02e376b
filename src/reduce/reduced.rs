//! A minimized pair, and the text of its file.

use std::fmt::Write;

use itertools::Itertools;

use super::hint::{self, Hint};
use super::merge::{SOURCE, TARGET, merge};
use super::{Deadline, arguments, samples};
use crate::interp::{Outcome, Trace};
use crate::ir::{Module, Printer, Type, Value, verify};
use crate::refine::{Counterexample, Side};

#[derive(Clone, Debug)]
pub struct Reduced {
    /// `@src`, `@tgt`, and what they refer to.
    pub module: Module,
    /// Of this module's pair.
    pub counterexample: Counterexample,
    /// For each argument, whether the pair failed with every value that was tried for it.
    pub irrelevant: Vec<bool>,
    pub hint: Option<Hint>,
    /// False if time ran out, or the user interrupted, while an edit was still untried.
    pub complete: bool,
}

fn sides(module: &Module) -> [Side<'_>; 2] {
    [SOURCE, TARGET].map(|name| Side { module, function: &module.functions[name] })
}

impl Reduced {
    /// `None` if the pair does not fail once it is in one module.
    pub(super) fn new(pair: [Side; 2], found: &Counterexample, complete: bool, deadline: &Deadline) -> Option<Reduced> {
        let Reduced { module, counterexample, .. } = Reduced::on_these_inputs(pair, found, complete, deadline)?;
        let counterexample = arguments::simplify(sides(&module), counterexample, deadline);
        let irrelevant = arguments::irrelevant(sides(&module), &counterexample, deadline);
        let hint = hint::find(sides(&module), &counterexample, deadline);
        Some(Reduced { module, counterexample, irrelevant, hint, complete })
    }

    pub(super) fn on_these_inputs(
        pair: [Side; 2],
        found: &Counterexample,
        complete: bool,
        deadline: &Deadline,
    ) -> Option<Reduced> {
        (0..2).find_map(|preferred| {
            let module = Some(merge(pair, preferred)).filter(|module| verify(module).is_ok())?;
            // A run that is very long, or never ends, takes the checker to show.
            let again = samples::replay(sides(&module), &found.inputs, found)
                .or_else(|| samples::solve(sides(&module), &found.inputs, found.obligation, deadline.left()))?;
            let irrelevant = vec![false; again.inputs.arguments.len()];
            Some(Reduced { module, counterexample: again, irrelevant, hint: None, complete })
        })
    }

    pub fn source(&self) -> Side<'_> {
        sides(&self.module)[0]
    }

    pub fn target(&self) -> Side<'_> {
        sides(&self.module)[1]
    }

    /// The module, below comments that give the failure, the inputs and then each of `notes`.
    pub fn text(&self, notes: &[String]) -> String {
        let Counterexample { obligation, source, target, .. } = &self.counterexample;
        let mut lines = vec![format!("Refuted: {obligation}.")];
        lines.extend(self.input_lines());
        let result = &self.source().function.result;
        let memory = [source, target].into_iter().flat_map(|trace| &trace.effects.memory_before).unique();
        lines.extend(memory.map(|bytes| format!("  memory at {bytes}")));
        for (name, Trace { outcome: ending, effects, .. }) in [(SOURCE, source), (TARGET, target)] {
            lines.push(format!("@{name} {}", outcome(ending, result)));
            lines.extend(effects.calls.iter().map(|call| format!("  calls {call}")));
            lines.extend(effects.memory_after.iter().map(|bytes| format!("  leaves {bytes}")));
        }
        lines.extend(self.hint_line());
        commented(lines.iter().chain(notes), &self.module)
    }

    fn input_lines(&self) -> Vec<String> {
        let function = self.source().function;
        let printer = Printer::new(function);
        let arguments = function.params.iter().zip(&self.counterexample.inputs.arguments).zip(&self.irrelevant);
        let lines = arguments.enumerate().map(|(index, ((param, datum), &irrelevant))| {
            let remark = if irrelevant { " (does not matter)" } else { "" };
            format!("  {} = {}{remark}", printer.typed(&Value::Param(index as u32)), datum.display(&param.ty))
        });
        let heading = if function.params.is_empty() { "Inputs: none" } else { "Inputs:" };
        std::iter::once(heading.into()).chain(lines).collect()
    }

    /// The hint in words.
    pub fn hint_line(&self) -> Option<String> {
        let Hint { flags, insts } = self.hint.as_ref()?;
        let printer = Printer::new(self.target().function);
        let names: Vec<String> = insts.iter().map(|&id| printer.value(&id.into()).to_string()).collect();
        let flags: Vec<String> = flags.keywords().collect();
        Some(format!("Without `{}` on {} in @{TARGET}, the pair is proved.", flags.join(" "), names.join(" and ")))
    }
}

fn outcome(outcome: &Outcome, result: &Type) -> String {
    match outcome {
        Outcome::Returned(_) if *result == Type::Void => "returns".into(),
        Outcome::Returned(datum) => format!("returns {}", datum.display(result)),
        Outcome::Undefined(_, why) => format!("has undefined behaviour: {why}"),
        Outcome::Unwound => "unwinds".into(),
        Outcome::NeverReturns | Outcome::OutOfSteps => "does not return".into(),
    }
}

/// No line break inside a note can end its comment.
pub fn commented<'a>(notes: impl IntoIterator<Item = &'a String>, module: &Module) -> String {
    let mut text = String::new();
    for line in notes.into_iter().flat_map(|note| note.split(['\n', '\r'])) {
        writeln!(text, "; {}", line.replace(char::is_control, " ").trim_end()).expect("a string takes any text");
    }
    format!("{text}\n{}\n", module.to_string().trim())
}
