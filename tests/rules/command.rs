//! `irproof prove`.

use std::path::Path;
use std::process::Command;

use itertools::Itertools;
use serde_json::Value;

const RIGHT: &str = "Name: right\nPre: isPowerOf2(C)\n%r = urem %x, C\n=>\n%r = and %x, C - 1\n";
const WRONG: &str = "Name: wrong\n%r = urem %x, C\n=>\n%r = and %x, C - 1\n";

/// The exit status and the records. No slow machine runs out of this much time.
fn irproof(folder: &Path, arguments: &[&str]) -> (i32, Vec<Value>) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_irproof"));
    command.current_dir(folder).args(arguments).args(["--no-cache", "--format=json", "--timeout=300"]);
    let output = command.output().unwrap();
    let records = serde_json::Deserializer::from_slice(&output.stdout).into_iter().try_collect().unwrap();
    (output.status.code().unwrap(), records)
}

fn prove(folder: &Path, text: &str, arguments: &[&str]) -> (i32, Vec<Value>) {
    std::fs::write(folder.join("in.opt"), text).unwrap();
    irproof(folder, &[&["prove", "in.opt", "--max-width=8"], arguments].concat())
}

#[test]
fn every_rule_under_proofs_is_proved() {
    let (status, records) = irproof(Path::new(env!("CARGO_MANIFEST_DIR")), &["prove", "proofs"]);
    assert_eq!(records.iter().filter(|record| record["verdict"] != "proved").join("\n"), "");
    assert_eq!(status, 0);
}

#[test]
fn the_gravest_verdict_gives_the_status() {
    let folder = tempfile::tempdir().unwrap();
    let vacuous = "Name: vacuous\nPre: C u< 0\n%r = C\n=>\n%r = 0\n";
    let unsupported = "Name: unsupported\n%r = load %p\n=>\n%r = 0\n";
    for (other, status) in [("", 0), (vacuous, 3), (unsupported, 3), (WRONG, 1)] {
        assert_eq!(prove(folder.path(), &format!("{RIGHT}{other}"), &[]).0, status, "{other}");
    }
    assert_eq!(prove(folder.path(), "; nothing", &[]).0, 2);
}

#[test]
fn an_error_names_its_line_and_the_other_rules_are_proved() {
    let folder = tempfile::tempdir().unwrap();
    let text =
        format!("Name: syntax\n%r = add %x 1\n=>\n%r = %x\nName: type\n%r = add i8 %x, 1\n=>\n%r = i9 0\n{RIGHT}");
    let (status, records) = prove(folder.path(), &text, &[]);
    let found = records.iter().map(|record| format!("{} {}", record["line"], record["verdict"])).join(", ");
    assert_eq!((status, &*found), (2, r#"2 "error", 8 "error", 9 "proved""#));
    assert_eq!(records[2]["typings"], 8);
}

#[test]
fn a_saved_instance_is_refuted_by_check() {
    let folder = tempfile::tempdir().unwrap();
    let (_, records) = prove(folder.path(), WRONG, &["--save=out"]);
    assert!(records[0]["reason"].as_str().unwrap().ends_with("(with %x: i2)"), "{}", records[0]);
    let (status, records) = irproof(folder.path(), &["check", "out/1-wrong.ll"]);
    assert_eq!((status, &records[0]["verdict"]), (1, &"refuted".into()));
}
