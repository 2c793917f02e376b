//! Checks what LLVM's scalar passes do to real code: the C and Rust sources of irproof's own dependencies.
//!
//! The IR is kept in `real-code` below Cargo's folder for scratch files, with each language's results as JSON.

mod compile;

use std::cmp::Reverse;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use clap::Parser;
use irproof::ir::{Cfg, Function};
use irproof::optimizer::Optimizer;
use irproof::report::{Conclusion, Record, Tally};
use irproof::syntax;
use itertools::Itertools;
use rayon::prelude::*;

const OPTIMIZER: &str = "opt-22 -S -passes=sroa,early-cse,instcombine<no-verify-fixpoint>,simplifycfg,gvn,dse";
const REASONS_SHOWN: usize = 12;

#[derive(Parser)]
struct Args {
    #[arg(value_enum, default_values = ["c", "rust"])]
    languages: Vec<Language>,
    /// How many functions of each language to check
    #[arg(long, default_value_t = 1000)]
    functions: usize,
    /// Seconds for each
    #[arg(long, default_value = "10")]
    timeout: String,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, clap::ValueEnum, strum::Display)]
#[strum(serialize_all = "lowercase")]
enum Language {
    C,
    Rust,
}

fn main() {
    let args = Args::parse();
    for &language in &args.languages {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("real-code").join(language.to_string());
        let modules = match language {
            Language::C => compile::c(&folder),
            Language::Rust => compile::rust(&folder),
        };
        let names: Vec<_> = modules.par_iter().map(|module| candidates(module)).collect();
        let all =
            modules.iter().zip(names).flat_map(|(module, names)| names.into_iter().map(move |name| (module, name)));
        // Inline and generic functions recur in many modules.
        let all = all.unique_by(|(_, name)| name.clone()).collect_vec();
        let count = args.functions.min(all.len());
        let sample = (0..count).map(|index| all[index * all.len() / count].clone()).into_group_map();
        let sample = sample.into_iter().sorted().collect_vec();
        let results: String = sample.par_iter().map(|(module, names)| check(module, names, &args.timeout)).collect();
        fs::write(folder.with_extension("json"), &results).unwrap();
        println!(
            "\n{language}: {count} of the {} loop-free functions that change in {} modules",
            all.len(),
            modules.len()
        );
        summarize(&results.lines().map(|line| serde_json::from_str(line).unwrap()).collect_vec(), count);
    }
}

/// The names of the module's loop-free functions that the optimizer changes. Its output is left beside the module.
fn candidates(module: &Path) -> Vec<String> {
    let output: PathBuf = module.with_extension("").with_extension("tgt.ll");
    if !output.exists() {
        let optimizer: Optimizer = OPTIMIZER.parse().unwrap();
        let text = optimizer.run_to_text(&syntax::read(module).unwrap(), Duration::from_secs(600)).unwrap();
        fs::write(&output, text).unwrap();
    }
    let [before, after] = [module, &output].map(|file| syntax::load(file).unwrap_or_else(|error| panic!("{error}")));
    let outline = |function: &Function| function.insts.iter().map(|inst| (inst.op.clone(), inst.flags)).collect_vec();
    let changes = |function: &&Function| outline(function) != outline(&after.functions[&*function.name]);
    before
        .definitions()
        .filter(|function| !Cfg::new(function).has_cycle())
        .filter(changes)
        .map(|it| it.name.to_string())
        .collect()
}

fn check(module: &Path, names: &[String], timeout: &str) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_irproof"));
    command.args(["check", "--format=json", "--jobs=1", "--no-cache", "--no-reduce", "--opt-timeout=600"]);
    command.args(["--timeout", timeout, "--opt", OPTIMIZER]).arg(module);
    let output = command.args(names.iter().map(|name| format!("--function={name}"))).output().unwrap();
    if !matches!(output.status.code(), Some(0 | 1 | 3)) {
        eprintln!("{}: {}\n{}", module.display(), output.status, String::from_utf8_lossy(&output.stderr));
    }
    String::from_utf8(output.stdout).unwrap()
}

fn summarize(records: &[Record], count: usize) {
    let mut tally = Tally::default();
    records.iter().for_each(|record| tally.add(record.verdict));
    let (decided, rest): (Vec<_>, Vec<_>) = records
        .iter()
        .partition(|record| matches!(record.verdict, Conclusion::Proved | Conclusion::Vacuous | Conclusion::Refuted));
    println!("  {:.1}% decided: {tally}", 100.0 * decided.len() as f64 / count as f64);
    let seconds = records.iter().map(|record| record.seconds).sorted_by(f64::total_cmp).collect_vec();
    let median = seconds.get(seconds.len() / 2).unwrap_or(&0.0);
    println!("  {:.1} s in all, median {:.1} ms", seconds.iter().sum::<f64>(), median * 1e3);
    let reason = |record: &Record| {
        let words = record.reason.as_deref().unwrap_or_default();
        format!("{}: {}", record.verdict, words.split(" (line ").next().unwrap_or_default())
    };
    let reasons = rest.into_iter().map(reason).counts().into_iter().map(|(reason, count)| (Reverse(count), reason));
    for (Reverse(count), reason) in reasons.k_smallest(REASONS_SHOWN) {
        println!("  {count:5}  {reason}");
    }
    // Each is a fault of LLVM's or a false alarm, and only reading it tells which.
    for record in decided.into_iter().filter(|record| record.verdict == Conclusion::Refuted) {
        println!("  {} in {}: {}", record.name, record.file, reason(record));
    }
}
