//! `irproof run`.

use crate::support::{Folder, Ran, wrong};

const FUNCTIONS: &str = "define i8 @divide(i8 %x, i8 %y) {
  %r = sdiv i8 %x, %y
  ret i8 %r
}
define <2 x float> @negate(<2 x float> %x) {
  %r = fneg <2 x float> %x
  ret <2 x float> %r
}
";

fn run(arguments: &str) -> Ran {
    Folder::with(&[("a.ll", &(FUNCTIONS.to_owned() + &wrong("")))]).run(&format!("irproof run a.ll {arguments}"))
}

#[test]
fn arguments_may_have_types_or_not() {
    for arguments in ["-- -6 2", "-- 'i8 250' 0x2", "-6 2"] {
        assert_eq!(run(&format!("--function divide {arguments}")).exits(0).stdout, "@divide returns i8 -3\n");
    }
    for argument in ["<1.5, poison>", "<2 x float> <float 0x3FF8000000000000, float poison>"] {
        run(&format!("--function negate -- '{argument}'")).exits(0).prints("<-1.500000e+00, poison>");
    }
}

#[test]
fn poison_and_undefined_behaviour_are_reported_where_they_arise() {
    run("--function divide -- 1 0").exits(1).prints("`%r = sdiv i8 %x, %y`: division by zero").prints("at a.ll:2");
    run("--function tgt --trace -- 127").exits(0).prints("; poison").prints("`nsw` does not hold").prints("at a.ll:14");
    assert_eq!(run("--function tgt --format=json -- 1").records()[0]["outcome"], "returns i8 2");
}

#[test]
fn wrong_arguments_are_refused() {
    run("--function divide -- 1").exits(2).logs("@divide takes (i8, i8)");
    run("--function divide -- 256 1").exits(2).logs("`256` is not a value of type i8");
    run("--function divide -- 'i16 1' 1").exits(2).logs("`i16 1` is not a value of type i8");
    run("--function negate -- '<1, 2, 3>'").exits(2);
    run("-- 1").exits(2).logs("--function");
}
