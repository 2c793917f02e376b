use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::Stdio;

use irproof::refine::Verdict;
use serde_json::Value;

use crate::{check, irproof, is_installed, opcodes, parse, stderr};

/// An optimizer with one bug.
const FAULTY: &str = "sed 's/= lshr/= ashr/'";

const SMALL: [&str; 6] =
    ["--profile=logic", "--size=1..4", "--jobs=1", "--out=out", "--format=json", "--without=undef"];

/// The exit status and the last line.
fn fuzz(folder: &Path, options: &[&str]) -> (i32, Value) {
    let output = irproof(folder, &["fuzz"]).args(SMALL).args(options).output().unwrap();
    let last = String::from_utf8_lossy(&output.stdout).lines().last().map(serde_json::from_str);
    (output.status.code().unwrap(), last.unwrap_or_else(|| panic!("{}", stderr(&output))).unwrap())
}

fn findings(folder: &Path) -> Vec<String> {
    let mut paths: Vec<_> =
        fs::read_dir(folder.join("out/findings")).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths.iter().map(|path| fs::read_to_string(path).unwrap()).collect()
}

fn without_time(mut totals: Value) -> Value {
    totals["seconds"].take();
    totals
}

#[test]
fn one_bug_is_one_minimized_file_and_the_seed_reproduces_it() {
    let runs = [(); 2].map(|()| {
        let folder = tempfile::tempdir().unwrap();
        let (status, totals) = fuzz(folder.path(), &["--opt", FAULTY, "--count=400", "--seed=5"]);
        assert_eq!((status, &totals["generated"]), (1, &400.into()));
        assert!(totals["refuted"].as_u64() > Some(5), "{totals}");
        findings(folder.path())
    });
    assert_eq!(runs[0], runs[1]);
    let [finding] = &runs[0][..] else { panic!("{}", runs[0].join("\n")) };
    assert_eq!(opcodes(&parse(finding), "tgt"), "ashr ret");
    assert!(matches!(check(&parse(finding)), Verdict::Refuted(_)));
}

#[test]
fn a_right_optimizer_has_no_findings() {
    let folder = tempfile::tempdir().unwrap();
    let (status, totals) = fuzz(folder.path(), &["--passes=casts,reassociate", "--count=600"]);
    assert_eq!((status, &totals["findings"], &totals["refuted"]), (0, &0.into(), &0.into()));
    assert!(totals["proved"].as_u64() > Some(20) && totals["changed"].as_u64() < Some(600), "{totals}");
}

#[test]
fn a_resumed_campaign_goes_on_with_the_next_function() {
    let [whole, parts] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let run = |folder: &Path, count| without_time(fuzz(folder, &["--opt", "sed 's/ nsw / /'", count]).1);
    assert_eq!(run(parts.path(), "--count=100")["generated"], 100);
    assert_eq!(run(parts.path(), "--count=300")["changed"], run(whole.path(), "--count=300")["changed"]);
}

#[test]
fn a_kill_loses_no_finding() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = irproof(folder.path(), &["fuzz", "--opt", FAULTY, "--time=10m"]);
    let mut child = command.args(SMALL).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let found = BufReader::new(child.stderr.take().unwrap()).lines().any(|line| line.unwrap().starts_with("found "));
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(found);
    let reduced = findings(folder.path()).into_iter().find(|text| text.contains("; Cause: ")).unwrap();
    assert_eq!(fuzz(folder.path(), &["--opt", FAULTY, "--count=1"]).0, 1);
    assert!(findings(folder.path()).contains(&reduced));
}

#[test]
fn shards_try_different_functions() {
    let folder = tempfile::tempdir().unwrap();
    let seen = ["1/2", "2/2"].map(|shard| {
        fuzz(folder.path(), &["--opt", "tee seen.ll", "--count=20", "--shard", shard]);
        let module = parse(&fs::read_to_string(folder.path().join("seen.ll")).unwrap());
        module.definitions().map(|function| function.name.clone()).collect::<Vec<_>>()
    });
    assert!(!seen[0].is_empty() && seen[0].iter().all(|name| !seen[1].contains(name)), "{seen:?}");
}

#[test]
fn crashes_and_invalid_output_are_findings() {
    let crashing = r#"sh -c 'in=$(cat); case $in in *ctpop*) kill -SEGV $$;; esac; echo "$in"'"#;
    for (command, start) in
        [(crashing, "; Failed: crash"), ("sed 's/= ashr /= ashr nsw /'", "; Failed: invalid-output")]
    {
        let folder = tempfile::tempdir().unwrap();
        let (status, totals) = fuzz(folder.path(), &["--opt", command, "--count=500", "--max-findings=1"]);
        assert!(status == 1 && totals["crashes"].as_u64() > Some(0), "{totals}");
        let finding = &findings(folder.path())[0];
        assert!(finding.starts_with(start) && parse(finding).functions["src"].inst_ids().count() == 2, "{finding}");
    }
}

#[test]
fn seeds_are_mutated() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("seeds")).unwrap();
    fs::write(folder.path().join("seeds/a.ll"), "define i19 @f(i19 %x) {\n%r = shl i19 %x, 2\nret i19 %r }").unwrap();
    fs::write(folder.path().join("seeds/broken.ll"), "define").unwrap();
    let (status, totals) = fuzz(folder.path(), &["--opt", FAULTY, "--seeds=seeds", "--count=200"]);
    assert!(status == 1 && totals["repeated"].as_u64() > Some(0), "{totals}");
}

#[test]
fn an_executor_is_compared_with_the_interpreter() {
    if !is_installed("lli-22") {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let (status, totals) = fuzz(folder.path(), &["--against=lli-22", "--count=100"]);
    assert!(status == 0 && totals["proved"].as_u64() > Some(300), "{totals}");
    let (status, _) =
        fuzz(folder.path(), &["--against", "sed 's/= ashr/= lshr/' | lli-22", "--count=250", "--max-findings=1"]);
    assert_eq!(status, 1);
    assert_eq!(opcodes(&parse(&findings(folder.path())[0]), "src"), "ashr ret");
}

#[test]
fn a_bad_command_or_folder_is_an_error() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("newer")).unwrap();
    fs::write(folder.path().join("newer/format"), "irproof-fuzz 99\n").unwrap();
    for (options, message) in [
        (&["--opt", "no-such-optimizer"][..], "was not found"),
        (&["--opt", "cat", "--out=newer"], "irproof-fuzz 99"),
        (&[], "--opt"),
    ] {
        let output = irproof(folder.path(), &["fuzz"]).args(options).output().unwrap();
        assert!(output.status.code() == Some(2) && stderr(&output).contains(message), "{}", stderr(&output));
    }
}
