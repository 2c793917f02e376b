//! What `vectorize-reductions` makes of each kind of recurrence is proved for every trip count.

use irproof::ir::Flags;
use irproof::refine::Verdict;
use irproof::syntax;
use irproof::transforms::Pass;
use itertools::Itertools;

use crate::inputs::{self, Input};
use crate::{BRIEF, PATIENT, check};

fn named(names: &str) -> Vec<Input> {
    let is_named = |input: &Input| names.split(' ').contains(&&*input.function.name);
    let found = inputs::of(Pass::VectorizeReductions).into_iter().filter(is_named).collect_vec();
    assert_eq!(found.len(), names.split(' ').count());
    found
}

fn vectorized(input: &Input) -> Input {
    let (function, steps) = input.after(Pass::VectorizeReductions);
    assert!(!steps.is_empty());
    Input { module: input.module.clone(), function }
}

fn assert_proved(names: &str, modulo: Flags) {
    for input in named(names) {
        let verdict = check(&input, &vectorized(&input), PATIENT);
        let described = format!("{}: {:.200}", input.function.name, format!("{verdict:?}"));
        assert!(matches!(verdict, Verdict::Proved(flags) if flags == modulo), "{described}");
    }
}

/// The input with each `old` in its text replaced.
fn edited(input: &Input, old: &str, new: &str) -> Input {
    let (mut module, text) = (input.module.clone(), input.function.to_string());
    assert!(text.contains(old), "{text}");
    module.insert(input.function.clone());
    let module = syntax::parse(&module.to_string().replace(old, new)).unwrap();
    let function = module.definitions().next().unwrap().clone();
    Input { module, function }
}

#[test]
fn integer_reductions_are_proved() {
    assert_proved(
        "fold_add fold_sub fold_mul fold_and fold_or fold_xor fold_smin fold_umax select_sge",
        Flags::empty(),
    );
}

#[test]
fn conditional_narrow_and_selecting_reductions_are_proved() {
    assert_proved("conditional_mul narrow_add any_of_then find_index_nsw1", Flags::empty());
}

#[test]
fn inductions_and_first_order_recurrences_are_proved() {
    assert_proved("differences bounded_by_ult one_after_another", Flags::empty());
}

#[test]
fn ordered_sums_and_extremes_of_floats_are_proved_exactly() {
    assert_proved("ordered_fadd fold_minnumnnan fold_maximum fold_minimumnum", Flags::empty());
}

#[test]
fn regrouped_floats_are_proved_modulo_reassoc() {
    assert_proved("fast_fadd fast_fmul fmuladd_reordered", Flags::REASSOC);
}

/// If every trip skips its link, the source returns the start bit for bit, and a join would change a NaN.
#[test]
fn a_conditional_sum_is_proved_only_if_a_nan_start_stays_out_of_the_lanes() {
    let sum = edited(&named("conditional_fadd")[0], "fadd fast", "fadd reassoc nsz");
    assert!(matches!(check(&sum, &vectorized(&sum), PATIENT), Verdict::Proved(Flags::REASSOC)));
    let unguarded = edited(&vectorized(&sum), "(half %start, i32 147)", "(half %start, i32 0)");
    assert!(!matches!(check(&sum, &unguarded, BRIEF), Verdict::Proved(_)));
}

#[test]
fn a_near_miss_of_a_float_reduction_is_not_proved() {
    let [sum, minimum] = ["fast_fadd", "fold_minnumnnan"].map(|name| named(name).remove(0));
    let pairs = [
        (edited(&sum, "fadd fast", "fadd nsz arcp contract afn"), vectorized(&sum)),
        (edited(&sum, "%acc", "%total"), edited(&vectorized(&sum), "half 0xH8000", "half 0xH3C00")),
        (edited(&minimum, "nnan", ""), edited(&vectorized(&minimum), "nnan", "")),
        (edited(&minimum, "%acc", "%least"), edited(&vectorized(&minimum), "reduce.fmin", "reduce.fmax")),
    ];
    for (index, (source, target)) in pairs.iter().enumerate() {
        assert!(!matches!(check(source, target, BRIEF), Verdict::Proved(_)), "pair {index}");
    }
}
