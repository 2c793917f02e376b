//! What the passes give.

use irproof::ir::verify_function;
use irproof::transforms::Pass;
use itertools::Itertools;
use strum::IntoEnumIterator;

use crate::inputs::{self, Input};

#[test]
fn each_input_changes_or_stays_as_its_name_says() {
    let mut wrong = Vec::new();
    for pass in Pass::iter() {
        for input in inputs::of(pass) {
            let (after, steps) = input.after(pass);
            verify_function(&input.module, &after).unwrap_or_else(|error| panic!("{error}\n{after}"));
            assert_eq!(steps.is_empty(), after.to_string() == input.function.to_string(), "{after}");
            if steps.is_empty() != after.name.starts_with("keep_") {
                wrong.push(format!("{pass}\n{after}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_second_run_finds_nothing() {
    for pass in [Pass::Casts, Pass::Reassociate, Pass::Float2Int] {
        for input in inputs::of(pass) {
            let once = Input { function: input.after(pass).0, ..input };
            assert_eq!(once.after(pass).1, [], "{}", once.function);
        }
    }
}

/// Runs the pass on `define SIGNATURE { BODY }`, with `;` between instructions.
#[track_caller]
fn assert_gives(pass: Pass, signature: &str, body: &str, expected: &str) {
    let text = format!("target datalayout = \"e-n8:16:32:64\"\ndefine {signature} {{\n{}\n}}", body.replace(';', "\n"));
    let after = Input::parse(&text).after(pass).0.to_string();
    assert_eq!(after.lines().filter_map(|line| line.strip_prefix("  ")).join("; "), expected);
}

#[test]
fn a_narrowed_tree_loses_its_wrap_flags() {
    assert_gives(
        Pass::Casts,
        "i8 @f(i8 %a, i8 %b)",
        "%x = zext i8 %a to i32; %y = zext i8 %b to i32; %p = mul nuw i32 %x, %y; %r = trunc i32 %p to i8; ret i8 %r",
        "%r = mul i8 %a, %b; ret i8 %r",
    );
}

#[test]
fn a_widened_tree_masks_its_dirty_bits() {
    assert_gives(
        Pass::Casts,
        "i32 @f(i32 %a)",
        "%x = trunc i32 %a to i8; %s = lshr i8 %x, 3; %r = zext i8 %s to i32; ret i32 %r",
        "%1 = lshr i32 %a, 3; %r = and i32 %1, 31; ret i32 %r",
    );
}

#[test]
fn a_shrunk_operation_keeps_ninf_only_if_the_truncation_had_it() {
    for (outer, kept) in [("", "nnan"), ("ninf", "nnan ninf")] {
        assert_gives(
            Pass::Casts,
            "half @f(half %x)",
            &format!(
                "%a = fpext half %x to float; %w = fmul nnan ninf float %a, %a; %r = fptrunc {outer} float %w to half; ret half %r"
            ),
            &format!("%r = fmul {kept} half %x, %x; ret half %r"),
        );
    }
}

#[test]
fn a_sum_cancels_and_folds() {
    assert_gives(
        Pass::Reassociate,
        "i8 @f(i8 %a, i8 %b)",
        "%p = add i8 %a, 6; %q = sub i8 %p, %b; %s = add i8 %q, %b; %r = add i8 %s, 4; ret i8 %r",
        "%r = add i8 %a, 10; ret i8 %r",
    );
}

#[test]
fn flags_survive_regrouping_only_where_they_must_hold() {
    let cases = [("add nuw", "add nuw"), ("add nuw nsw", "add nuw nsw"), ("add nsw", "add"), ("mul nuw", "mul")];
    for (before, after) in cases.into_iter().chain([("or disjoint", "or disjoint")]) {
        assert_gives(
            Pass::Reassociate,
            "i8 @f(i8 %a, i8 %b, i8 %c)",
            &format!("%l = {before} i8 %b, %c; %r = {before} i8 %a, %l; ret i8 %r"),
            &format!("%1 = {after} i8 %a, %b; %r = {after} i8 %1, %c; ret i8 %r"),
        );
    }
}

#[test]
fn regrouped_floats_intersect_their_flags_and_drop_nnan_and_ninf() {
    assert_gives(
        Pass::Reassociate,
        "float @f(float %a, float %b, float %c)",
        "%l = fadd reassoc nnan ninf nsz float %b, %c; %r = fadd fast float %a, %l; ret float %r",
        "%1 = fadd reassoc nsz float %a, %b; %r = fadd reassoc nsz float %1, %c; ret float %r",
    );
}

#[test]
fn float2int_takes_the_smallest_legal_type() {
    assert_gives(
        Pass::Float2Int,
        "i32 @f(i8 %x)",
        "%f = uitofp i8 %x to float; %p = fmul float %f, 3.0; %r = fptosi float %p to i32; ret i32 %r",
        "%1 = zext i8 %x to i16; %2 = mul i16 %1, 3; %r = sext i16 %2 to i32; ret i32 %r",
    );
}

#[test]
fn lanes_are_split_at_entries_and_joined_at_exits() {
    let mask = |lanes: [u32; 8]| {
        format!("<8 x i16> poison, <8 x i32> <{}>", lanes.map(|lane| format!("i32 {lane}")).join(", "))
    };
    let (split, join) = (mask([0, 2, 4, 6, 1, 3, 5, 7]), mask([0, 4, 1, 5, 2, 6, 3, 7]));
    assert_gives(
        Pass::InterleaveLanes,
        "<8 x i16> @f(<8 x i16> %a)",
        "%w = zext nneg <8 x i16> %a to <8 x i32>; %p = mul nuw <8 x i32> %w, %w; %r = trunc <8 x i32> %p to <8 x i16>; ret <8 x i16> %r",
        &format!(
            "%1 = shufflevector <8 x i16> %a, {split}; %w = zext <8 x i16> %1 to <8 x i32>; %p = mul nuw <8 x i32> %w, %w; \
             %2 = trunc <8 x i32> %p to <8 x i16>; %r = shufflevector <8 x i16> %2, {join}; ret <8 x i16> %r"
        ),
    );
}

#[test]
fn debug_records_outlive_the_instructions_that_they_name() {
    let record = |value: &str| format!("#dbg_value({value}, !{{}}, !DIExpression(), !{{}})");
    assert_gives(
        Pass::Casts,
        "i8 @f(i8 %a)",
        &format!(
            "%w = zext i8 %a to i32; {}; %r = trunc i32 %w to i8; {}; ret i8 %r",
            record("i32 %w"),
            record("i8 %r")
        ),
        &format!("  {};   {}; ret i8 %a", record("i32 poison"), record("i8 %a")),
    );
}

/// With a start of zero and every link skipped, the source's result has a definite sign.
#[test]
fn the_join_of_a_conditional_sum_frees_no_zero() {
    let input = Input::parse(
        "define half @f(half %x, i1 %skips, i64 %n) {
         entry:
           br label %loop
         loop:
           %i = phi i64 [ 0, %entry ], [ %next, %loop ]
           %sum = phi half [ 0.0, %entry ], [ %new, %loop ]
           %added = fadd reassoc nsz half %sum, %x
           %new = select i1 %skips, half %sum, half %added
           %next = add nuw i64 %i, 1
           %done = icmp eq i64 %next, %n
           br i1 %done, label %exit, label %loop
         exit:
           ret half %new
         }",
    );
    let output = input.after(Pass::VectorizeReductions).0.to_string();
    assert!(output.contains("call reassoc half @llvm.vector.reduce.fadd"), "{output}");
}
