//! What testing and unrolling decide where no induction does.

use irproof::refine::{Obligation, Verdict};

use crate::{BRIEF, PATIENT, check, variant};

/// Squares, which have no closed form, `trips` times.
fn squaring(trips: &str, result: &str) -> String {
    format!(
        "define i32 @f(i32 noundef %n) {{
        entry:
          %few = and i32 %n, 7
          br label [[%loop|%exit]]
        loop:
          %i = phi i32 [[ [ 0, %entry ], |]] [ %next, %loop ]
          %x = phi i32 [[ [ 2, %entry ], |]] [ %square, %loop ]
          %square = mul i32 %x, %x
          %next = add i32 %i, 1
          %more = icmp ult i32 %next, {trips}
          br i1 %more, label %loop, label %exit
        exit:
          %is.zero = icmp uge i32 {trips}, 5
          %guess = select i1 %is.zero, i32 {result}, i32 0
          [[%final = select i1 %is.zero, i32 %square, i32 0|]]
          ret i32 [[%final|%guess]]
        }}"
    )
}

fn verdict(template: &str, timeout: std::time::Duration) -> Verdict {
    check(&variant(template, 0), &variant(template, 1), timeout)
}

#[test]
fn a_loop_with_few_trips_is_decided_outright() {
    for trips in ["900", "%few"] {
        assert!(matches!(verdict(&squaring(trips, "0"), PATIENT), Verdict::Proved(_)), "{trips}");
        assert!(matches!(verdict(&squaring(trips, "1"), PATIENT), Verdict::Refuted(_)), "{trips}");
    }
}

#[test]
fn a_loop_with_any_trips_is_not() {
    assert!(!matches!(verdict(&squaring("%n", "0"), BRIEF), Verdict::Proved(_) | Verdict::Refuted(_)));
}

fn going_wrong_at(trip: u32) -> String {
    format!(
        "define i32 @f(i32 noundef %n) {{
        entry:
          br label %loop
        loop:
          %i = phi i32 [ 0, %entry ], [ %next, %latch ]
          %late = icmp eq i32 %i, {trip}
          br i1 %late, label %rare, label %latch
        rare:
          ret i32 [[1|2]]
        latch:
          %next = add i32 %i, 1
          %more = icmp ult i32 %next, %n
          br i1 %more, label %loop, label %exit
        exit:
          ret i32 0
        }}"
    )
}

#[test]
fn a_fault_after_thousands_of_trips_is_found() {
    assert!(matches!(verdict(&going_wrong_at(9000), PATIENT), Verdict::Refuted(_)));
}

#[test]
fn a_bound_names_the_blocks_beyond_it() {
    let Verdict::Bounded(bound) = verdict(&going_wrong_at(1 << 30), PATIENT) else { panic!("it is not bounded") };
    assert!(bound.trips >= 2);
    assert_eq!(bound.unreached, ["rare"]);
}

#[test]
fn a_target_that_spins_is_refuted() {
    let template = "define void @f() {\nentry:\n br label %loop\nloop:\n [[ret void|br label %loop]]\n}";
    assert!(matches!(verdict(template, PATIENT), Verdict::Refuted(found) if found.obligation == Obligation::Exit));
}
