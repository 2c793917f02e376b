//! `irproof opt`.

use std::process::{Command, Output};

const INPUT: &str = "define i8 @f(i8 %a) {
  %x = zext i8 %a to i32
  %s = add i32 %x, 3
  %t = trunc i32 %s to i8
  %r = add i8 %t, 4
  ret i8 %r
}

define i8 @g() {
  %r = trunc i32 257 to i8
  ret i8 %r
}
";

/// The exit status, standard output and standard error.
fn opt(text: &str, arguments: &[&str]) -> (i32, String, String) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("in.ll"), text).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_irproof"));
    let Output { status, stdout, stderr } =
        command.current_dir(&folder).args(["opt", "--no-cache", "in.ll"]).args(arguments).output().unwrap();
    (status.code().unwrap(), String::from_utf8(stdout).unwrap(), String::from_utf8(stderr).unwrap())
}

#[test]
fn passes_run_in_order() {
    let (status, out, err) = opt(INPUT, &["--passes=casts,reassociate"]);
    assert_eq!((status, &*err), (0, ""));
    assert!(out.contains("%r = add i8 %a, 7\n") && out.contains("ret i8 1\n"), "{out}");
}

#[test]
fn explain_lists_each_step_with_its_line() {
    let (_, _, err) = opt(INPUT, &["--passes=casts", "--explain"]);
    assert_eq!(err, "in.ll:4: @f: casts: narrow-add, trunc-undoes-zext\nin.ll:10: @g: casts: fold-trunc\n");
}

#[test]
fn verify_reports_each_step_by_pass_and_rule() {
    let (status, out, err) = opt(INPUT, &["--passes=casts", "--verify", "--function=g", "--format=json"]);
    let record: serde_json::Value = serde_json::from_str(&err).unwrap();
    assert_eq!((status, &record["name"], &record["verdict"]), (0, &"g: casts: fold-trunc".into(), &"proved".into()));
    assert!(out.contains("zext") && out.contains("ret i8 1\n"), "{out}");
}

#[test]
fn bad_usage_and_input_exit_with_two() {
    let cases: [(&str, &[&str], &str); 4] = [
        (INPUT, &["--passes=instcombine"], "interleave-lanes"),
        (INPUT, &["--passes=casts", "--function=h"], "no function is named h"),
        (INPUT, &["--passes=casts", "-o", "in.ll"], "in.ll"),
        ("define i8 @f() {\n  ret i9 0\n}", &["--passes=casts"], "in.ll:2"),
    ];
    for (text, arguments, message) in cases {
        let (status, out, err) = opt(text, arguments);
        assert!(status == 2 && out.is_empty() && err.contains(message), "{status} {err}");
    }
}
