//! `irproof report`.

use std::io;
use std::path::PathBuf;

use itertools::Itertools;

use super::options::OutputArgs;
use super::sink::Sink;
use super::{Error, Status, log};
use crate::{report, syntax};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  irproof report shard-*.json --format=html > report.html")]
pub struct Args {
    /// Files written with --format=json; - is standard input
    #[arg(required = true)]
    results: Vec<PathBuf>,
    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(args: Args) -> Result<Status, Error> {
    let read = |path: &PathBuf| syntax::read(path).map(|text| (path.display().to_string(), text));
    let inputs: Vec<_> = args.results.iter().map(read).try_collect()?;
    let merged = report::merge(inputs.iter().map(|(name, text)| (name.as_str(), text.as_str())));
    if merged.duplicates > 0 {
        log(format_args!("note: duplicate findings joined: {}", merged.duplicates));
    }
    if !merged.campaigns.is_empty() {
        let totals = merged.campaigns.iter().map(|(key, count)| format!("{key} {}", count.round()));
        log(format_args!("note: the campaigns add up to: {}", totals.format(", ")));
    } else if merged.records.is_empty() {
        return Err("the results hold no verdict".into());
    }
    let mut sink = Sink::new(&args.output, Box::new(io::stdout()));
    for (position, record) in merged.records.into_iter().enumerate() {
        let text = args.output.format.piece(&record);
        sink.add(position, record, text)?;
    }
    sink.finish(None)
}
