//! Checks generated pairs with every shortcut and with none, and prints each on which the two disagree.
//!
//! `cargo bench --bench differential -- --pairs 10000`

use std::collections::BTreeMap;
use std::process::ExitCode;
use std::sync::Mutex;
use std::time::Duration;

use clap::Parser;
use irproof::generate::{self, Case, Features};
use irproof::ir::Function;
use irproof::refine::{self, Side, StopReason, Verdict};
use irproof::transforms::{self, Pass};
use rayon::prelude::*;

#[derive(Parser)]
struct Arguments {
    #[arg(long, default_value_t = 2_000)]
    pairs: u64,
    /// The number of the first pair.
    #[arg(long, default_value_t = 0)]
    first: u64,
    /// The most instructions in a source.
    #[arg(long, default_value_t = 8)]
    size: u32,
    /// For each check.
    #[arg(long, default_value_t = 200)]
    milliseconds: u64,
    #[arg(long, hide = true)]
    bench: bool,
}

/// A function and what our transforms make of it. In every second pair the target is then changed a little.
fn pair(number: u64, size: u32) -> (Case, [Function; 2]) {
    let options = generate::Options {
        features: Features::all() - Features::LOOPS,
        size: size.div_ceil(4)..=size,
        ..Default::default()
    };
    let transformed = |attempt: u64| {
        let case = Case::seeded(number << 8 | attempt, &options);
        let mut target = case.function().clone();
        let passes = [Pass::Casts, Pass::Reassociate, Pass::Float2Int];
        let steps = passes.map(|pass| transforms::run(pass, &case.module, &mut target, &Default::default()).len());
        (steps != [0; 3] || attempt == 7).then_some((case, target))
    };
    let (case, mut target) = (0..8).find_map(transformed).expect("the last attempt is taken");
    if number % 2 == 1 {
        target = generate::mutant(&target, &generate::seeded_bytes(!number, &options), &options);
    }
    let source = Function { params: target.params.clone(), attrs: target.attrs.clone(), ..case.function().clone() };
    (case, [source, target])
}

fn word(verdict: &Verdict) -> &'static str {
    match verdict {
        Verdict::Proved(_) | Verdict::Vacuous => "proved",
        Verdict::Refuted(_) => "refuted",
        Verdict::Unknown(StopReason::Failure(_)) => "failed",
        _ => "undecided",
    }
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let counts = Mutex::new(BTreeMap::<_, u64>::new());
    let disagrees = |&number: &u64| {
        let (case, functions) = pair(number, arguments.size);
        let sides = functions.each_ref().map(|function| Side { module: &case.module, function });
        let check = |shortcuts| {
            let timeout = Duration::from_millis(arguments.milliseconds);
            refine::check(sides[0], sides[1], &refine::Options { timeout, shortcuts, ..Default::default() })
        };
        let verdicts = [check(true), check(false)];
        let words = verdicts.each_ref().map(word);
        *counts.lock().expect("no thread panics").entry(words).or_default() += 1;
        let is_wrong = matches!(words, ["proved", "refuted"] | ["refuted", "proved"] | ["failed", _]);
        if is_wrong {
            let reason = if let Verdict::Unknown(reason) = &verdicts[0] { reason.to_string() } else { String::new() };
            let mut module = case.module.clone();
            module.functions.shift_remove(Case::NAME);
            for (name, function) in ["src", "tgt"].into_iter().zip(&functions) {
                module.insert(Function { name: name.into(), ..function.clone() });
            }
            eprintln!("; pair {number}: {words:?} {reason}\n{module}");
        }
        is_wrong
    };
    let wrong = (arguments.first..arguments.first + arguments.pairs).into_par_iter().filter(disagrees).count();
    println!("{:>14} {:>10} {:>8}", "with shortcuts", "without", "pairs");
    for ([fast, plain], count) in counts.into_inner().expect("no thread panics") {
        println!("{fast:>14} {plain:>10} {count:>8}");
    }
    if wrong == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
