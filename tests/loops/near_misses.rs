//! Each paragraph under `near-misses/` is a source, a right target and a wrong one: `[[source|right|wrong]]`.
//!
//! The wrong ones go wrong too late for any test or bound, so that only the induction stands in the way of `proved`.

use irproof::refine::Verdict;

use crate::{BRIEF, PATIENT, check, inputs, variant};

fn failures(target: usize, is_expected: fn(&Verdict) -> bool) -> Vec<String> {
    let mut failures = Vec::new();
    for (_, text) in inputs::files("tests/loops/near-misses") {
        let (functions, shared): (Vec<&str>, Vec<&str>) = text.split("\n\n").partition(|part| part.contains("define "));
        for function in functions {
            let template = format!("{function}\n{}", shared.join("\n"));
            let verdict = check(&variant(&template, 0), &variant(&template, target), [PATIENT, BRIEF][target - 1]);
            if !is_expected(&verdict) {
                failures.push(format!("{}: {:.150}", function.lines().next().unwrap(), format!("{verdict:?}")));
            }
        }
    }
    failures
}

#[test]
fn each_right_target_is_proved() {
    assert_eq!(failures(1, |verdict| matches!(verdict, Verdict::Proved(_))), [""; 0]);
}

#[test]
fn no_wrong_target_is_proved() {
    let is_doubted = |verdict: &_| matches!(verdict, Verdict::Refuted(_) | Verdict::Bounded(_) | Verdict::Unknown(_));
    assert_eq!(failures(2, is_doubted), [""; 0]);
}
