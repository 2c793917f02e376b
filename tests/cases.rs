//! Checks each `.ll` file below `tests/cases` with the binary. `tests/cases/README.md` has the format.

use std::fs;
use std::path::Path;
use std::process::{Command, ExitCode};

use irproof::report::Record;
use libtest_mimic::{Arguments, Failed, Trial};
use walkdir::WalkDir;

const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases");

fn main() -> ExitCode {
    let files = WalkDir::new(CASES).sort_by_file_name().into_iter().map(|entry| entry.unwrap().into_path());
    let trials = files.filter(|file| file.extension().is_some_and(|extension| extension == "ll")).map(|file| {
        let name = file.strip_prefix(CASES).unwrap().with_extension("").display().to_string();
        Trial::test(name, move || check(&file))
    });
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit_code()
}

fn check(file: &Path) -> Result<(), Failed> {
    let text = fs::read_to_string(file)?;
    let directives = |key: &'static str| text.lines().filter_map(move |line| Some(line.strip_prefix(key)?.trim()));
    let expected = directives("; EXPECT:").next().ok_or("the file has no `; EXPECT:` line")?;
    let mut command = Command::new(env!("CARGO_BIN_EXE_irproof"));
    command.args(["check", "--format=json", "--jobs=1", "--no-cache", "--no-reduce", "--timeout=120"]).arg(file);
    let output = command.args(directives("; OPTIONS:").flat_map(str::split_whitespace)).output()?;
    let stdout = String::from_utf8(output.stdout)?;
    if stdout.is_empty() {
        return Err(format!("no verdict: {}", String::from_utf8_lossy(&output.stderr)).into());
    }
    for line in stdout.lines() {
        let record: Record = serde_json::from_str(line)?;
        let reason = record.reason.as_deref().unwrap_or_default();
        let is_expected = expected.split(" or ").any(|verdict| matches(&record, verdict));
        if !is_expected || !directives("; REASON:").all(|words| reason.contains(words)) {
            return Err(format!("expected {expected}, but got\n{record}").into());
        }
    }
    Ok(())
}

fn matches(record: &Record, expected: &str) -> bool {
    let mut words = expected.split_whitespace();
    words.next() == Some(&record.verdict.to_string())
        && match words.next() {
            None => true,
            Some("exactly") => record.modulo.is_empty(),
            Some(word) => word == "modulo" && words.eq(&record.modulo),
        }
}
