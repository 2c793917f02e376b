//! Each step refines what it rewrote, and no side condition can be spared.

use std::sync::Arc;
use std::time::Duration;

use irproof::generate::{self, Case, Profile};
use irproof::ir::{Function, Module, verify_function};
use irproof::refine::{self, Side, Verdict};
use irproof::transforms::{self, Fault, Options, Pass};
use itertools::Itertools;
use strum::IntoEnumIterator;

use crate::inputs::{self, Input};

/// The straight-line passes, each with the functions that give it work.
const AIMS: [(Pass, Profile); 4] = [
    (Pass::Casts, Profile::Casts),
    (Pass::Reassociate, Profile::Associative),
    (Pass::Float2Int, Profile::IntegerFloats),
    (Pass::InterleaveLanes, Profile::Lanes),
];

const PATIENT: Duration = Duration::from_secs(120);
/// Mostly enough to find a counterexample by testing.
const BRIEF: Duration = Duration::from_millis(30);

struct Change<'a> {
    module: &'a Module,
    sides: [Arc<Function>; 2],
    description: String,
}

/// Fails if a step leaves invalid IR.
fn changes<'a>(pass: Pass, module: &'a Module, function: &Function, fault: Option<Fault>) -> Vec<Change<'a>> {
    let (mut changes, options) = (Vec::new(), Options { fault, ..Default::default() });
    transforms::run_observed(pass, module, &mut function.clone(), &options, |step, sides| {
        let description = format!("{pass}: {:?}\n{}{}", step.rules, sides[0], sides[1]);
        verify_function(module, &sides[1]).unwrap_or_else(|error| panic!("{error}\n{description}"));
        changes.push(Change { module, sides, description });
    });
    changes
}

impl Change<'_> {
    fn is_proved_locally(&self, timeout: Duration) -> bool {
        let options = refine::Options { timeout, ..Default::default() };
        transforms::prove_locally(self.module, [&self.sides[0], &self.sides[1]], &options).is_some()
    }

    fn verdict(&self, timeout: Duration) -> Verdict {
        let [source, target] = self.sides.each_ref().map(|function| Side { module: self.module, function });
        refine::check(source, target, &refine::Options { timeout, ..Default::default() })
    }

    fn is_refuted(&self, timeout: Duration) -> bool {
        matches!(self.verdict(timeout), Verdict::Refuted(_))
    }
}

#[test]
fn every_step_on_the_inputs_is_proved() {
    let mut unproved = Vec::new();
    for (pass, _) in AIMS {
        for Input { module, function } in inputs::of(pass) {
            let open = changes(pass, &module, &function, None).into_iter().filter(|change| {
                !change.is_proved_locally(PATIENT) && !matches!(change.verdict(PATIENT), Verdict::Proved(_))
            });
            unproved.extend(open.map(|change| change.description));
        }
    }
    assert!(unproved.is_empty(), "{}", unproved.join("\n\n"));
}

#[test]
fn no_step_on_generated_functions_is_refuted() {
    for (pass, profile) in AIMS {
        let mut steps = 0;
        for seed in 0..200 {
            let mut case = Case::seeded(seed, &generate::Options { profile: Some(profile), ..Default::default() });
            case.module.data_layout = Some(["e-n8:16:32:64", "E-n32"][seed as usize % 2].into());
            for change in changes(pass, &case.module, case.function(), None) {
                assert!(!change.is_refuted(BRIEF), "{}", change.description);
                steps += 1;
            }
        }
        assert!(steps > 0, "{pass} changed nothing");
    }
}

#[test]
fn without_any_one_guard_some_input_is_miscompiled() {
    for pass in Pass::iter() {
        let inputs = inputs::of(pass);
        let outcome = |input: &Input, fault| {
            let mut function = input.function.clone();
            transforms::run(pass, &input.module, &mut function, &Options { fault, ..Default::default() });
            function
        };
        let right = inputs.iter().map(|input| outcome(input, None).to_string()).collect_vec();
        for fault in transforms::faults(pass).into_iter().filter(|fault| matches!(fault, Fault::Guard(_))) {
            let affected =
                inputs.iter().zip(&right).filter(|(it, right)| outcome(it, Some(fault)).to_string() != **right);
            let suspects =
                affected.flat_map(|(it, _)| changes(pass, &it.module, &it.function, Some(fault))).collect_vec();
            let mut timeouts = std::iter::successors(Some(BRIEF), |&last| (last < PATIENT).then(|| 8 * last));
            let wrong = timeouts.find_map(|timeout| suspects.iter().find(|change| change.is_refuted(timeout)));
            let wrong = wrong.unwrap_or_else(|| panic!("{fault} can be spared"));
            assert!(!wrong.is_proved_locally(PATIENT), "{}", wrong.description);
        }
    }
}
