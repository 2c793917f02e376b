//! `irproof fuzz`.

use std::io::{self, IsTerminal};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use indicatif::ProgressBar;
use itertools::Itertools;
use strum::VariantNames;

use super::options::{Common, duration};
use super::reduce::{OptimizerArgs, interrupt_flag};
use super::session::Session;
use super::{Error, Status, files, log, print};
use crate::campaign::{self, Config, Counts, Event, Executor, Hooks, Target};
use crate::generate::{Features, Profile};
use crate::ir::Module;
use crate::optimizer::Optimizer;
use crate::refine::{Side, Verdict};
use crate::report::{Conclusion, FORMAT_VERSION, Format, Record, Shard};
use crate::{reduce, syntax};

const EXAMPLES: &str = "Examples:
  irproof fuzz --opt 'opt-22 -passes=instcombine' --time 10m --out campaign
  irproof fuzz --passes=casts,reassociate --seeds tests/ir
  irproof fuzz --against lli-22

Exit status: 0 no findings, 1 findings, 2 bad usage or input.";

/// Without a terminal, the counts are logged this many seconds apart.
const LOG_SECONDS: u64 = 10;

const MOST_INSTRUCTIONS: u32 = 10_000;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_arg("timeout", |timeout| timeout.default_value("0.25")))]
#[command(group(clap::ArgGroup::new("subject").required(true).args(["opt", "passes", "against"])))]
pub struct Args {
    #[command(flatten)]
    optimizer: OptimizerArgs,
    /// Compare the interpreter with this command, which runs the IR on its standard input, as lli does
    #[arg(long, value_name = "COMMAND")]
    against: Option<Optimizer>,
    /// The folder for findings and progress; the same command resumes from it
    #[arg(long, short, value_name = "DIR", default_value = "irproof-fuzz")]
    out: PathBuf,
    /// How long to run [default: 60s, or no limit with --count]
    #[arg(long, value_parser = duration)]
    time: Option<Duration>,
    /// Stop once this many functions have been generated
    #[arg(long, value_name = "N")]
    count: Option<u64>,
    /// Stop once there are this many findings
    #[arg(long, value_name = "N")]
    max_findings: Option<u64>,
    /// Decides which functions are tried
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Mutate the functions of the .ll files below this path, in place of generating new ones
    #[arg(long, value_name = "DIR")]
    seeds: Option<PathBuf>,
    /// The least instructions in a function, or a range to draw that from
    #[arg(long, value_name = "N[..M]", default_value = "2..12", value_parser = size)]
    size: RangeInclusive<u32>,
    /// The kinds of function to generate [default: all, and mostly those that suit the passes]
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = profile())]
    profile: Vec<Profile>,
    /// Features to leave out of the functions
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = feature)]
    without: Vec<Features>,
    /// Save each pair that gets no definite verdict in this folder
    #[arg(long, value_name = "DIR")]
    keep_undecided: Option<PathBuf>,
    #[command(flatten)]
    common: Common,
}

/// The last line of the JSON.
#[derive(serde::Serialize)]
struct Totals {
    version: u32,
    seed: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    shard: Option<Shard>,
    #[serde(flatten)]
    counts: Counts,
}

fn size(text: &str) -> Result<RangeInclusive<u32>, String> {
    let (low, high) = text.split_once("..").unwrap_or((text, text));
    match (low.parse(), high.parse()) {
        (Ok(low @ 1..), Ok(high @ ..=MOST_INSTRUCTIONS)) if low <= high => Ok(low..=high),
        _ => Err(format!("expected a number from 1 to {MOST_INSTRUCTIONS}, or a range such as 4..20")),
    }
}

fn profile() -> impl TypedValueParser<Value = Profile> {
    PossibleValuesParser::new(Profile::VARIANTS).try_map(|name| name.parse::<Profile>())
}

fn feature(text: &str) -> Result<Features, String> {
    let mut names = Features::all().iter_names().map(|(name, _)| name.to_lowercase().replace('_', "-"));
    Features::from_name(&text.to_uppercase().replace('-', "_"))
        .ok_or_else(|| format!("expected one of {}", names.join(", ")))
}

pub fn run(args: Args) -> Result<Status, Error> {
    let target = match (&args.against, args.optimizer.tool()) {
        (Some(command), _) => Target::Executor(Executor(command.clone())),
        (None, tool) => Target::Optimizer(tool.ok_or("give one of --opt, --passes and --against")?),
    };
    let config = args.config()?;
    if let Some(folder) = &args.keep_undecided {
        std::fs::create_dir_all(folder).map_err(|error| format!("{}: {error}", folder.display()))?;
    }
    let (bar, logged) = (ProgressBar::new_spinner(), AtomicU64::new(u64::MAX));
    let report = |event: Event| match event {
        Event::Counts(counts) if io::stderr().is_terminal() => bar.set_message(counts.to_string()),
        Event::Counts(counts) => {
            let period = counts.seconds as u64 / LOG_SECONDS;
            if logged.swap(period, Ordering::Relaxed) < period {
                log(counts);
            }
        }
        Event::Found(path) => bar.suspend(|| log(format_args!("found {}", path.display()))),
        Event::Judged(source, target, verdict) => args.keep([source, target], verdict),
    };
    let outcome = campaign::run(&target, &config, Hooks { interrupted: interrupt_flag()?, report: &report });
    bar.finish_and_clear();
    let (counts, findings) = outcome?;
    args.report(counts, &findings)?;
    Ok(if findings.is_empty() { Status::Success } else { Status::Refuted })
}

/// The first line of a finding says what is wrong.
fn record(path: &Path) -> Record {
    let blank = Record::new(path.file_stem().unwrap_or_default().to_string_lossy(), path.to_string_lossy(), 0);
    match std::fs::read_to_string(path) {
        Ok(text) => {
            let reason = text
                .lines()
                .next()
                .and_then(|line| line.split_once(": "))
                .map(|(_, reason)| reason.trim_end_matches('.').into());
            Record { verdict: Conclusion::Refuted, reason, reduced: Some(text), optimized: true, ..blank }
        }
        Err(error) => blank.with_error(error),
    }
}

impl Args {
    fn report(&self, counts: Counts, findings: &[PathBuf]) -> Result<(), Error> {
        let format = self.common.output.format;
        if format == Format::Text {
            return print(&format!(
                "{}{counts}\n",
                findings.iter().map(|path| format!("{}\n", path.display())).format("")
            ))
            .map(drop);
        }
        Session::new(&self.common).run(findings, |path| record(path))?;
        if format == Format::Json {
            let totals = Totals { version: FORMAT_VERSION, seed: self.seed, shard: self.common.shard, counts };
            print(&(serde_json::to_string(&totals)? + "\n"))?;
        } else {
            log(counts);
        }
        Ok(())
    }

    fn config(&self) -> Result<Config, Error> {
        let defaults = Config::new(self.out.clone());
        Ok(Config {
            seed: self.seed,
            time: self.time.or(self.count.map(|_| Duration::MAX)).unwrap_or(defaults.time),
            count: self.count.unwrap_or(defaults.count),
            findings: self.max_findings.unwrap_or(defaults.findings),
            jobs: self.common.jobs(),
            shard: self.common.shard.map_or(defaults.shard, |shard| (u64::from(shard.index) - 1, shard.count.into())),
            profiles: self.profile.clone(),
            features: self.without.iter().fold(defaults.features, |features, &feature| features - feature),
            size: self.size.clone(),
            seeds: self.seeds.as_deref().map(|path| load_seeds(path, &self.common)).transpose()?.unwrap_or_default(),
            check: self.common.checker.options(),
            reduce: !self.common.no_reduce,
            tool_timeout: self.optimizer.opt_timeout,
            ..defaults
        })
    }

    fn keep(&self, pair: [Side; 2], verdict: &Verdict) {
        let reason = match verdict {
            Verdict::Unknown(reason) => format!("unknown: {reason}"),
            Verdict::Unsupported(feature, _) => format!("unsupported: {feature}"),
            Verdict::Bounded(_) => "bounded".into(),
            _ => return,
        };
        if let Some(folder) = &self.keep_undecided {
            let text = reduce::commented([&reason], &reduce::merge(pair, 0));
            files::write(&folder.join(format!("{}.ll", pair[0].function.name)), &text).unwrap_or_else(log);
        }
    }
}

/// A file that does not parse is passed over, as a folder of tests often has some.
fn load_seeds(path: &Path, common: &Common) -> Result<Vec<Module>, Error> {
    let loaded = files::expand(path, &["ll"])?.into_iter().filter_map(|file| {
        let module = syntax::load(&file).map_err(|error| log(format_args!("skipped a seed: {error}"))).ok()?;
        let wanted = module.definitions().filter(|function| common.selects(&function.name)).collect_vec();
        (!wanted.is_empty()).then(|| module.extract(wanted))
    });
    let seeds = loaded.collect_vec();
    if seeds.is_empty() { Err(format!("{} defines no function to mutate", path.display()).into()) } else { Ok(seeds) }
}
