//! The options that several commands share.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PathBufValueParser, PossibleValuesParser, TypedValueParser};

use crate::refine;
use crate::report::{Conclusion, Format, Shard};

/// All that a [`Session`](super::session::Session) needs.
#[derive(Clone, clap::Args)]
pub struct Common {
    #[command(flatten)]
    pub output: OutputArgs,
    #[command(flatten)]
    pub checker: CheckerArgs,
    /// Threads to use [default: all cores]
    #[arg(long, short, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// Take only the Ith of N equal shares of the work, counted from 1
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,
    /// Take only the function or rule of this name; may be repeated
    #[arg(long, value_name = "NAME", alias = "func")]
    pub function: Vec<String>,
    /// Neither read nor write the cache of verdicts
    #[arg(long)]
    pub no_cache: bool,
    /// Where verdicts are cached [default: irproof in the user's cache folder]
    #[arg(long, value_name = "DIR")]
    pub cache_dir: Option<PathBuf>,
    /// Report counterexamples without minimizing them
    #[arg(long)]
    pub no_reduce: bool,
}

impl Common {
    /// Whether `--function` lets this name through.
    pub fn selects(&self, name: &str) -> bool {
        self.function.is_empty()
            || self.function.iter().any(|wanted| wanted == name || wanted.strip_prefix('@') == Some(name))
    }

    /// Whether `--shard` lets the item at this position through.
    pub fn owns(&self, position: usize) -> bool {
        self.shard.is_none_or(|shard| shard.owns(position))
    }

    pub fn jobs(&self) -> usize {
        self.jobs.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get)
    }
}

#[derive(Clone, clap::Args)]
pub struct OutputArgs {
    /// How to write the results
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
    /// Inconclusive verdicts that do not fail the run
    #[arg(long, value_name = "VERDICTS", value_delimiter = ',', value_parser = inconclusive())]
    pub allow: Vec<Conclusion>,
}

fn inconclusive() -> impl TypedValueParser<Value = Conclusion> {
    PossibleValuesParser::new(["bounded", "unknown", "unsupported", "vacuous"]).try_map(|name| name.parse())
}

/// What decides a verdict.
#[derive(Clone, clap::Args)]
pub struct CheckerArgs {
    /// Wall-clock time for each pair, or each typing of a rule
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = duration)]
    pub timeout: Duration,
    /// Memory for each pair or rule
    #[arg(long, value_name = "MIB", default_value_t = 2048, value_parser = clap::value_parser!(u32).range(1..))]
    memory: u32,
    /// Assume that arguments and memory hold no undef
    #[arg(long)]
    disable_undef_input: bool,
    /// Assume that arguments and memory hold no poison
    #[arg(long)]
    disable_poison_input: bool,
    /// Unroll loops this often, in place of a growing bound
    #[arg(long, value_name = "TRIPS")]
    unroll: Option<u32>,
    /// As --unroll, for the source's loops
    #[arg(long, value_name = "TRIPS")]
    src_unroll: Option<u32>,
    /// As --unroll, for the target's loops
    #[arg(long, value_name = "TRIPS")]
    tgt_unroll: Option<u32>,
    /// Write each query to this folder as SMT-LIB; turns the cache off
    #[arg(long, value_name = "DIR", value_parser = PathBufValueParser::new().try_map(created))]
    dump_smt: Option<PathBuf>,
    /// Leave every query to Z3, as it is built: slow, and a second opinion
    #[arg(long)]
    no_shortcuts: bool,
}

impl CheckerArgs {
    pub fn options(&self) -> refine::Options {
        let (source, target) = (self.src_unroll.or(self.unroll), self.tgt_unroll.or(self.unroll));
        refine::Options {
            timeout: self.timeout,
            memory: u64::from(self.memory) << 20,
            undef_inputs: !self.disable_undef_input,
            poison_inputs: !self.disable_poison_input,
            unroll: source.or(target).zip(target.or(source)),
            dump_smt: self.dump_smt.clone(),
            shortcuts: !self.no_shortcuts,
        }
    }
}

fn created(folder: PathBuf) -> std::io::Result<PathBuf> {
    std::fs::create_dir_all(&folder).map(|()| folder)
}

/// Seconds, or a number with `ms`, `s`, `m` or `h`.
pub fn duration(text: &str) -> Result<Duration, &'static str> {
    const YEAR: f64 = 365.0 * 24.0 * 3600.0;
    let units = [("ms", 0.001), ("s", 1.0), ("m", 60.0), ("h", 3600.0), ("", 1.0)];
    let seconds = units.iter().find_map(|(unit, scale)| Some(text.strip_suffix(unit)?.parse::<f64>().ok()? * scale));
    let seconds =
        seconds.filter(|&seconds| seconds > 0.0).ok_or("expected a positive time, such as 10, 0.5, 90s or 5m")?;
    Ok(Duration::from_secs_f64(seconds.min(YEAR)))
}
