//! Each step refines what it rewrote, and no side condition can be spared.

use std::time::Duration;

use irproof::generate::{self, Case, Profile};
use irproof::ir::{Function, Module, verify_function};
use irproof::refine::{self, Side, Verdict};
use irproof::transforms::{self, Fault, Options, Pass};
use itertools::Itertools;
use strum::IntoEnumIterator;

use crate::inputs;

/// Each step's verdict, with a description of the step.
fn verdicts(
    pass: Pass,
    module: &Module,
    function: &Function,
    fault: Option<Fault>,
    limit: Duration,
) -> Vec<(Verdict, String)> {
    let options = refine::Options { timeout: limit, ..Default::default() };
    let mut verdicts = Vec::new();
    transforms::run_observed(
        pass,
        module,
        &mut function.clone(),
        &Options { fault, ..Default::default() },
        |step, [before, after]| {
            let description = format!("{pass}: {:?}\n{before}{after}", step.rules);
            verify_function(module, &after).unwrap_or_else(|error| panic!("{error}\n{description}"));
            let [source, target] = [&before, &after].map(|function| Side { module, function });
            let verdict = refine::check(source, target, &options);
            if matches!(verdict, Verdict::Refuted(_)) {
                assert_eq!(transforms::prove_locally(module, [&before, &after], &options), None, "{description}");
            }
            verdicts.push((verdict, description));
        },
    );
    verdicts
}

const PATIENT: Duration = Duration::from_secs(60);
/// Enough to find a counterexample by testing.
const BRIEF: Duration = Duration::from_millis(200);

#[test]
fn every_step_on_the_inputs_is_proved() {
    let mut unproved = Vec::new();
    for pass in Pass::iter() {
        for input in inputs::of(pass) {
            let verdicts = verdicts(pass, &input.module, &input.function, None, PATIENT).into_iter();
            let open = verdicts.filter(|(verdict, _)| !matches!(verdict, Verdict::Proved(_) | Verdict::Bounded(_)));
            unproved.extend(open.map(|(verdict, step)| format!("{step}{:.200}", format!("{verdict:?}"))));
        }
    }
    assert!(unproved.is_empty(), "{}", unproved.join("\n\n"));
}

#[test]
fn no_step_on_generated_functions_is_refuted() {
    let aims = [
        (Pass::Casts, Profile::Casts),
        (Pass::Reassociate, Profile::Associative),
        (Pass::Float2Int, Profile::IntegerFloats),
        (Pass::InterleaveLanes, Profile::Lanes),
    ];
    for (pass, profile) in aims {
        let mut steps = 0;
        for seed in 0..60 {
            let mut case = Case::seeded(seed, &generate::Options { profile: Some(profile), ..Default::default() });
            case.module.data_layout = Some(["e-n8:16:32:64", "E-n32"][seed as usize % 2].into());
            for (verdict, step) in verdicts(pass, &case.module, case.function(), None, BRIEF) {
                assert!(!matches!(verdict, Verdict::Refuted(_)), "{step}");
                steps += 1;
            }
        }
        assert!(steps > 0, "{pass} changed nothing");
    }
}

#[test]
fn without_any_one_guard_some_input_is_miscompiled() {
    let mut spare = Vec::new();
    for pass in Pass::iter() {
        let inputs = inputs::of(pass);
        let guards = transforms::faults(pass).into_iter().filter(|fault| matches!(fault, Fault::Guard(_)));
        spare.extend(guards.filter(|&fault| {
            let mut affected = inputs.iter().filter(|input| {
                let mut faulty = input.function.clone();
                transforms::run(
                    pass,
                    &input.module,
                    &mut faulty,
                    &Options { fault: Some(fault), ..Default::default() },
                );
                faulty.to_string() != input.after(pass).0.to_string()
            });
            !affected.any(|input| {
                let verdicts = verdicts(pass, &input.module, &input.function, Some(fault), PATIENT);
                verdicts.iter().any(|(verdict, _)| matches!(verdict, Verdict::Refuted(_)))
            })
        }));
    }
    assert!(spare.is_empty(), "{}", spare.iter().join(", "));
}
