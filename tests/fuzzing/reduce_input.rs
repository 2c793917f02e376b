use std::fs;
use std::process::Output;

use irproof::refine::Verdict;

use crate::{check, irproof, is_installed, opcodes, parse, stderr};

const INPUT: &str = "define i32 @other(i32 %x) {
  ret i32 %x
}

define i32 @f(i32 %x, i32 %y, i1 %c) {
entry:
  %a = mul i32 %x, %y
  %b = xor i32 %a, 99
  br i1 %c, label %then, label %join
then:
  %s = lshr i32 %b, 3
  %t = add i32 %s, %y
  br label %join
join:
  %r = phi i32 [ %t, %then ], [ %a, %entry ]
  ret i32 %r
}
";

/// Also checks that the input is left alone.
fn reduce(input: &str, options: &[&str]) -> (Output, String) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("in.ll"), input).unwrap();
    let output = irproof(folder.path(), &["reduce", "in.ll", "-o", "out.ll"]).args(options).output().unwrap();
    assert_eq!(fs::read_to_string(folder.path().join("in.ll")).unwrap(), input);
    (output, fs::read_to_string(folder.path().join("out.ll")).unwrap_or_default())
}

#[test]
fn a_miscompiled_input_shrinks_to_the_instruction() {
    let (output, text) = reduce(INPUT, &["--opt", "sed s/lshr/ashr/"]);
    assert_eq!(output.status.code(), Some(0), "{}", stderr(&output));
    let module = parse(&text);
    assert_eq!([opcodes(&module, "src"), opcodes(&module, "tgt")], ["lshr ret", "ashr ret"]);
    assert!(matches!(check(&module), Verdict::Refuted(_)));
    assert!(text.contains("; Reproduce: irproof check out.ll\n"), "{text}");
}

#[test]
fn a_crash_stays_the_same_crash() {
    let script = r#"sh -c 'in=$(cat)
        case $in in *lshr*) echo "Assertion shift failed" >&2; kill -ABRT $$;; *xor*) kill -SEGV $$;; esac
        echo "$in"'"#;
    let (output, text) = reduce(INPUT, &["--opt", script]);
    assert_eq!(output.status.code(), Some(0), "{}", stderr(&output));
    assert!(text.starts_with("; Failed: crash: Assertion shift failed\n"), "{text}");
    assert_eq!(opcodes(&parse(&text), "src"), "lshr ret");
}

#[test]
fn a_crash_that_takes_two_functions_keeps_both() {
    let script = r#"sh -c 'in=$(cat); case $in in *@other*lshr*) kill -SEGV $$;; esac; echo "$in"'"#;
    let (_, text) = reduce(&format!("define void @spare() {{\n  ret void\n}}\n{INPUT}"), &["--opt", script]);
    assert_eq!(parse(&text).definitions().map(|function| &*function.name).collect::<Vec<_>>(), ["other", "f"]);
}

#[test]
fn a_hang_is_reduced() {
    let script = r#"sh -c 'in=$(cat); case $in in *lshr*) sleep 600;; esac; echo "$in"'"#;
    let input = "define i8 @f(i8 %x) {\n  %a = lshr i8 %x, 1\n  %b = add i8 %a, 1\n  ret i8 %b\n}\n";
    let (_, text) = reduce(input, &["--opt", script, "--opt-timeout", "0.3"]);
    assert!(text.starts_with("; Failed: hang"), "{text}");
    assert_eq!(opcodes(&parse(&text), "src"), "lshr ret");
}

#[test]
fn the_first_wrong_pass_of_a_pipeline_is_named() {
    if !is_installed("opt-16") {
        return;
    }
    let input = "define i64 @f(i1 %on) {
        %f = uitofp i1 %on to double\n%m = fmul double %f, 6.0e9\n%r = fptosi double %m to i64\nret i64 %r }";
    let (_, text) = reduce(input, &["--opt", "opt-16 -S -passes=sroa,float2int,instcombine"]);
    assert!(text.contains("; First wrong pass: Float2IntPass\n"), "{text}");
}

#[test]
fn with_nothing_wrong_nothing_is_written() {
    for (options, message) in [
        (&["--opt", "cat"][..], "nothing to reduce"),
        (&["--passes=reassociate"], "nothing to reduce"),
        (&[], "nothing to reduce"),
        (&["--opt", "no-such-optimizer"], "was not found"),
    ] {
        let (output, text) = reduce(INPUT, options);
        assert_eq!((output.status.code(), text.as_str()), (Some(2), ""));
        assert!(stderr(&output).contains(message), "{}", stderr(&output));
    }
}
