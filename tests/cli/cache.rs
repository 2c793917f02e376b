//! The cache of verdicts.

use crate::support::{Folder, right, too_hard, wrong};

fn is_hit(folder: &Folder, flags: &str) -> bool {
    folder.run(&format!("irproof check a.ll --format=json {flags}")).records()[0]["cached"] == true
}

#[test]
fn only_what_a_verdict_depends_on_causes_a_miss() {
    let text = "target datalayout = \"e\"
        @g = constant i8 1
        define i8 @helper() { %r = load i8, ptr @g  ret i8 %r }
        declare void @outside() nounwind
        define i8 @src() { call void @outside()  %r = call i8 @helper()  ret i8 %r }
        define i8 @tgt() { call void @outside()  %r = call i8 @helper()  ret i8 %r }\n";
    let text = right("0") + text;
    let folder = Folder::with(&[("a.ll", &text)]);
    assert_eq!([is_hit(&folder, "--function=src"), is_hit(&folder, "--function=src")], [false, true]);
    for flags in ["--no-cache", "--disable-undef-input", "--unroll=3", "--no-reduce", "--cache-dir=other"] {
        assert!(!is_hit(&folder, &format!("--function=src {flags}")), "{flags}");
    }
    for (old, new) in
        [("\"e\"", "\"E\""), ("constant i8 1", "constant i8 2"), ("load i8", "load volatile i8"), ("nounwind", "")]
    {
        folder.write("a.ll", text.replace(old, new));
        assert!(!is_hit(&folder, "--function=src"), "{new}");
    }
    folder.write("a.ll", text.replace("mul i8 %x, 2", "mul i8 %x, 3"));
    assert!(is_hit(&folder, "--function=src"));
}

#[test]
fn a_hit_has_the_lines_of_the_file_as_it_is_now() {
    let folder = Folder::with(&[("a.ll", &(right("") + &wrong("1")))]);
    let first = folder.run("irproof check a.ll").stdout;
    assert_eq!(folder.run("irproof check a.ll").exits(1).stdout, first);
    folder.write("a.ll", format!("; moved\n{}{}", right(""), wrong("1")));
    assert!(is_hit(&folder, ""));
    folder.run("irproof check a.ll").prints("a.ll:2: src: proved").prints("a.ll:15: src1: refuted");
}

#[test]
fn a_damaged_entry_is_a_miss() {
    let folder = Folder::with(&[("a.ll", &wrong(""))]);
    for damage in ["sed -i s/refuted/proved/", "truncate -s 80", "truncate -s 0"] {
        folder.run(&format!("irproof check a.ll; find cache -type f -exec {damage} {{}} +"));
        let ran = folder.run("irproof check a.ll --format=json").exits(1);
        assert!(ran.records()[0].get("cached").is_none() && is_hit(&folder, ""), "{damage}");
    }
    folder.run("irproof check a.ll --cache-dir=a.ll").exits(1);
}

#[test]
fn more_time_retries_what_was_unknown() {
    let folder = Folder::with(&[("a.ll", &too_hard(""))]);
    let hits = ["0.1", "0.1", "0.05", "0.15"].map(|seconds| is_hit(&folder, &format!("--timeout={seconds}")));
    assert_eq!(hits, [false, true, true, false]);
}

#[test]
fn concurrent_and_killed_runs_leave_right_verdicts() {
    let folder = Folder::with(&[("a.ll", &(0..300).map(|n| right(&n.to_string())).collect::<String>())]);
    let script =
        "for time in 0.01 0.02 0.04 60 60; do timeout -s KILL $time irproof check a.ll > /dev/null & done; wait
                  irproof check a.ll --format=json";
    let records = folder.run(script).exits(0).records();
    assert_eq!(records.iter().filter(|record| record["verdict"] == "proved" && record["cached"] == true).count(), 300);
}
