//! The two kinds of optimizer under test: a command, and our own passes.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::time::Duration;

use itertools::Itertools;

use super::tool::{Blame, Breakdown, BreakdownKind, Tool};
use crate::interp::Inputs;
use crate::ir::{Function, Module, verify_function};
use crate::optimizer::{Failure, Optimizer, command_line};
use crate::refine::{self, Counterexample, Side};
use crate::transforms::{self, Pass};

impl From<Failure> for Breakdown {
    fn from(failure: Failure) -> Breakdown {
        let with_status =
            |status: String, stderr: &str| format!("{}\n{status}", stderr.trim_end()).trim_start().to_owned();
        match failure {
            Failure::Crash { signal, stderr } => {
                Breakdown::new(BreakdownKind::Crash, with_status(format!("killed by signal {signal}"), &stderr))
            }
            Failure::Exit { code, stderr } => {
                Breakdown::new(BreakdownKind::Refusal, with_status(format!("exit status {code}"), &stderr))
            }
            Failure::Hang(_) => Breakdown::new(BreakdownKind::Hang, "it did not finish in time".into()),
            Failure::Invalid(message) => Breakdown::new(BreakdownKind::InvalidOutput, message),
            Failure::Missing(_) => Breakdown::new(BreakdownKind::Refusal, failure.to_string()),
        }
    }
}

impl Tool for Optimizer {
    fn option(&self) -> String {
        command_line(&["--opt", &self.to_string()])
    }

    fn run(&self, module: &Module, _: &[&Inputs], timeout: Duration) -> Result<Module, Breakdown> {
        Ok(Optimizer::run(self, &module.to_string(), timeout)?)
    }

    /// About as much as `opt` gets through in the time that it takes to start.
    fn batch_size(&self) -> usize {
        1500
    }

    /// Bisects with `-opt-bisect-limit`, which also sees inside `default<O2>`.
    fn blame(&self, source: Side, found: &Counterexample, timeout: Duration) -> Option<Blame> {
        let (program, arguments) = self.argv().split_first()?;
        let name = Path::new(program).file_name()?.to_str()?;
        (name == "opt" || name.starts_with("opt-")).then_some(())?;
        let input = source.module.extract([source.function]).to_string();
        let limited = |limit: usize| {
            Optimizer::new(program, arguments.iter().cloned().chain([format!("-opt-bisect-limit={limit}")]))
        };
        let listing = String::from_utf8(limited(1 << 24).output(&input, timeout).ok()?.stderr).ok()?;
        let passes = listing.lines().filter_map(|line| line.strip_prefix("BISECT: running pass (")?.split_once(") "));
        let passes =
            passes.filter_map(|(number, rest)| Some((number.parse().ok()?, rest.split(" on ").next()?))).collect_vec();
        let is_right = |&(limit, _): &(usize, &str)| {
            let output = limited(limit).run(&input, timeout).unwrap_or_default();
            let target =
                output.functions.get(&source.function.name).filter(|target| target.ty() == source.function.ty());
            target.is_none_or(|function| {
                refine::replay(source, Side { module: &output, function }, &found.inputs).is_none()
            })
        };
        let (_, pass) = passes[passes[..passes.len().checked_sub(1)?].partition_point(is_right)];
        Some(Blame { pass: pass.into(), rules: Vec::new() })
    }
}

/// Our own transforms, run in this process.
#[derive(Clone, Debug)]
pub struct Passes {
    pub passes: Vec<Pass>,
    pub options: transforms::Options,
}

impl Passes {
    fn transform(&self, module: &Module, function: &Function) -> Result<Function, Breakdown> {
        let mut function = function.clone();
        for &pass in &self.passes {
            let run = AssertUnwindSafe(|| transforms::run(pass, module, &mut function, &self.options));
            let steps = catch_unwind(run).map_err(|panic| {
                let message =
                    panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
                Breakdown::new(BreakdownKind::Crash, format!("{pass}: {}", message.unwrap_or("a panic")))
            })?;
            if !steps.is_empty() {
                let invalid = |error| Breakdown::new(BreakdownKind::InvalidOutput, format!("{pass}: {error}"));
                verify_function(module, &function).map_err(invalid)?;
            }
        }
        Ok(function)
    }
}

impl Tool for Passes {
    fn option(&self) -> String {
        format!("--passes={}", self.passes.iter().join(","))
    }

    fn run(&self, module: &Module, _: &[&Inputs], _: Duration) -> Result<Module, Breakdown> {
        let mut output = module.clone();
        for function in module.definitions() {
            output.insert(self.transform(module, function)?);
        }
        Ok(output)
    }

    fn batch_size(&self) -> usize {
        1
    }

    fn blame(&self, source: Side, found: &Counterexample, _: Duration) -> Option<Blame> {
        let mut function = source.function.clone();
        self.passes.iter().find_map(|&pass| {
            let steps = transforms::run(pass, source.module, &mut function, &self.options);
            refine::replay(source, Side { module: source.module, function: &function }, &found.inputs)?;
            let rules = steps.into_iter().flat_map(|step| step.rules).unique().map(String::from).collect();
            Some(Blame { pass: pass.to_string(), rules })
        })
    }
}
