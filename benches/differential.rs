//! Checks generated pairs with every shortcut and with none, and prints each on which the two disagree.
//!
//! `cargo bench --bench differential -- --pairs 10000`

use std::collections::BTreeMap;
use std::process::ExitCode;
use std::sync::Mutex;
use std::time::Duration;

use clap::Parser;
use irproof::generate::{self, Case, Features};
use irproof::ir::{Function, Module};
use irproof::optimizer::Optimizer;
use irproof::refine::{self, Side, StopReason, Verdict};
use itertools::Itertools;
use rayon::prelude::*;

/// The pairs of a batch have one set of features.
const BATCH: u64 = 1_000;

/// Z3 takes a hundred times as long over floats, so only one batch in so many has them.
const FLOAT_SHARE: u64 = 40;

#[derive(Parser)]
struct Arguments {
    /// Rounded up to thousands.
    #[arg(long, default_value_t = 2_000)]
    pairs: u64,
    /// The number of the first batch of a thousand.
    #[arg(long, default_value_t = 0)]
    first: u64,
    /// The most instructions in a source.
    #[arg(long, default_value_t = 5)]
    size: u32,
    /// The most bits in a number.
    #[arg(long, default_value_t = 16)]
    width: u32,
    /// For each check.
    #[arg(long, default_value_t = 100)]
    milliseconds: u64,
    /// What makes the targets.
    #[arg(long, default_value = "opt-22")]
    opt: String,
    #[arg(long, hide = true)]
    bench: bool,
}

struct Batch<'a> {
    arguments: &'a Arguments,
    options: generate::Options,
    seeds: std::ops::RangeFrom<u64>,
}

impl<'a> Batch<'a> {
    fn new(number: u64, arguments: &'a Arguments) -> Batch<'a> {
        let mut features = Features::all() - Features::LOOPS;
        features.set(Features::FLOATS, number.is_multiple_of(FLOAT_SHARE));
        features.set(Features::MEMORY | Features::CALLS, number % 20 == 1);
        features
            .set(Features::VECTORS | Features::AGGREGATES, number % 10 == 2 || number.is_multiple_of(3 * FLOAT_SHARE));
        let size = arguments.size.div_ceil(4)..=arguments.size;
        Batch {
            arguments,
            options: generate::Options { features, size, ..Default::default() },
            seeds: (number << 32)..,
        }
    }

    fn sources(&mut self, count: usize) -> (Module, Vec<Function>) {
        let (mut context, mut functions) = (Module::default(), Vec::new());
        for seed in &mut self.seeds {
            let mut module = Case::seeded(seed, &self.options).module;
            let function = module.functions.swap_remove(Case::NAME).expect("a case defines its function");
            let types = function.params.iter().map(|param| &param.ty).chain(function.insts.iter().map(|inst| &inst.ty));
            if types.filter_map(|ty| ty.scalar_width()).all(|width| width <= self.arguments.width) {
                context.functions.extend(module.functions);
                context.globals.extend(module.globals);
                functions.push(Function { name: format!("case.{seed}").into(), ..function });
            }
            if functions.len() == count {
                break;
            }
        }
        (context, functions)
    }

    /// Each function that the optimizer changes gives two pairs: with its output, and with a mutant of that.
    fn for_each_pair(mut self, mut visit: impl FnMut([Side; 2])) {
        let optimizer =
            Optimizer::new(&self.arguments.opt, ["-S", "-passes=instcombine<no-verify-fixpoint>,simplifycfg"]);
        let (mut left, mut failures) = (BATCH as usize / 2, 0);
        while left > 0 {
            let (context, sources) = self.sources(left * 3 / 2 + 8);
            let output = optimizer.run(&context.extract(&sources).to_string(), Duration::from_secs(60));
            // Now and then one of the functions makes it crash.
            failures += u32::from(output.is_err());
            assert!(failures < 20, "{optimizer} keeps failing: {output:?}");
            let Ok(output) = &output else { continue };
            let operations = |function: &Function| function.inst_ids().map(|id| function[id].op.clone()).collect_vec();
            let pairs = sources.iter().map(|source| (source, &output.functions[&source.name]));
            for (source, target) in pairs.filter(|(old, new)| operations(old) != operations(new)).take(left) {
                let bytes = generate::seeded_bytes(self.seeds.next().expect("there is no end"), &self.options);
                let near_miss = generate::mutant(target, &bytes, &self.options);
                let (params, attrs) = (near_miss.params.clone(), near_miss.attrs.clone());
                let alike = Function { params, attrs, ..source.clone() };
                for (source, target) in [(source, target), (&alike, &near_miss)] {
                    visit([Side { module: &context, function: source }, Side { module: output, function: target }]);
                }
                left -= 1;
            }
        }
    }
}

fn word(verdict: &Verdict) -> &'static str {
    match verdict {
        Verdict::Proved(_) | Verdict::Vacuous => "proved",
        Verdict::Refuted(_) => "refuted",
        Verdict::Unknown(StopReason::Failure(_)) => "failed",
        _ => "undecided",
    }
}

fn is_wrong(words: [&str; 2]) -> bool {
    matches!(words, ["proved", "refuted"] | ["refuted", "proved"] | ["failed", _])
}

fn compare(sides: [Side; 2], timeout: Duration) -> [&'static str; 2] {
    let check =
        |shortcuts| refine::check(sides[0], sides[1], &refine::Options { timeout, shortcuts, ..Default::default() });
    let verdicts = [check(true), check(false)];
    let words = verdicts.each_ref().map(word);
    if is_wrong(words) {
        let reason = if let Verdict::Unknown(reason) = &verdicts[0] { reason.to_string() } else { String::new() };
        let named = |name: &str, side: Side| Function { name: name.into(), ..side.function.clone() };
        let module = sides[1].module.extract(&[named("src", sides[0]), named("tgt", sides[1])]);
        eprintln!("; {}: {words:?} {reason}\n{module}", sides[0].function.name);
    }
    words
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let (counts, timeout) = (Mutex::new(BTreeMap::<_, u64>::new()), Duration::from_millis(arguments.milliseconds));
    (arguments.first..arguments.first + arguments.pairs.div_ceil(BATCH)).into_par_iter().for_each(|number| {
        Batch::new(number, &arguments).for_each_pair(|sides| {
            let words = compare(sides, timeout);
            *counts.lock().expect("no thread panics").entry(words).or_default() += 1;
        });
    });
    let counts = counts.into_inner().expect("no thread panics");
    println!("{:>14} {:>10} {:>8}", "with shortcuts", "without", "pairs");
    counts.iter().for_each(|([fast, plain], count)| println!("{fast:>14} {plain:>10} {count:>8}"));
    if counts.into_keys().any(is_wrong) { ExitCode::FAILURE } else { ExitCode::SUCCESS }
}
