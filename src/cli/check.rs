//! `irproof check`.

use std::path::PathBuf;
use std::time::Duration;

use super::options::{Common, duration};
use super::pairs::{self, Match, Unit};
use super::session::Session;
use super::verdict::Origin;
use super::{Error, Status};
use crate::ir::{Function, Module, global_name};
use crate::optimizer::Optimizer;
use crate::refine::Side;
use crate::report::Record;
use crate::syntax;

/// Files are loaded in batches of about this size, to bound memory.
const BATCH_FILES: usize = 1024;
const BATCH_BYTES: u64 = 32 << 20;
/// From this size on, one text is worth parsing on several threads.
const LARGE_TEXT: usize = 1 << 20;
/// With this many files for each shard, shards take whole files and need not read the others.
const FILES_PER_SHARD: usize = 4;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  irproof check pair.ll
  irproof check before.ll after.ll
  irproof check tests/ --format=junit > results.xml
  irproof check --opt 'opt-22 -passes=instcombine' input.ll")]
pub struct Args {
    /// A file with @src and @tgt, a source file and a target file, or folders of both kinds; - is standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Check what this command does to each file; it reads IR on standard input and writes text or bitcode
    #[arg(long, value_name = "COMMAND")]
    opt: Option<Optimizer>,
    /// Time for one run of the optimizer [default: --timeout for each MiB of input]
    #[arg(long, value_name = "SECONDS", value_parser = duration, requires = "opt")]
    opt_timeout: Option<Duration>,
    /// The source function, in place of @src
    #[arg(long, value_name = "NAME")]
    src_fn: Option<String>,
    /// The target function, in place of @tgt
    #[arg(long, value_name = "NAME")]
    tgt_fn: Option<String>,
    /// Also check that each source refines its target
    #[arg(long)]
    bidirectional: bool,
    #[command(flatten)]
    common: Common,
}

struct Loaded {
    source: Module,
    target: Option<Module>,
}

/// A unit with the names under which it is reported.
struct Input<'a> {
    position: usize,
    unit: &'a Unit,
    file: String,
    target_file: Option<String>,
    /// Of its pairs, and of the reversed ones.
    origins: [Origin; 2],
}

struct Job<'a> {
    input: &'a Input<'a>,
    /// The function that names the record.
    function: Option<&'a Function>,
    pair: Result<[Side<'a>; 2], String>,
    reversed: bool,
}

pub fn run(args: Args) -> Result<Status, Error> {
    let units = pairs::units(&args.paths, args.opt.is_some())?;
    let shards_files = args.common.shard.is_some_and(|shard| units.len() >= FILES_PER_SHARD * shard.count as usize);
    let owned = units.iter().enumerate().filter(|(position, _)| !shards_files || args.common.owns(*position));
    let inputs: Vec<_> = owned.map(|(position, unit)| Input::new(position, unit, args.opt.is_some())).collect();
    let checker = Checker { args: &args, session: Session::new(&args.common) };
    let (mut rest, mut found) = (&inputs[..], false);
    while !rest.is_empty() {
        let batch = rest.split_off(..batch_length(rest)).expect("a batch is part of the rest");
        let loaded = checker.session.map(batch, |input| checker.load(input));
        let mut jobs = Vec::new();
        for (input, loaded) in batch.iter().zip(&loaded) {
            let all = checker.jobs(input, loaded);
            found |= !all.is_empty();
            let owned = (input.position..).zip(all).filter(|(position, _)| shards_files || args.common.owns(*position));
            jobs.extend(owned.map(|(_, job)| job));
        }
        checker.session.run_batch(&jobs, rest.is_empty(), |job| checker.check(job))?;
        if rest.is_empty() {
            // The process is about to end, and freeing a large module takes long.
            std::mem::forget(loaded);
        }
    }
    if !found && !shards_files {
        return Err(format!("nothing to check: no pair is named {}", args.common.function.join(" or ")).into());
    }
    checker.session.finish()
}

fn batch_length(inputs: &[Input]) -> usize {
    let mut bytes = 0;
    let fits = |input: &&Input| {
        bytes += input.unit.source.metadata().map_or(0, |file| file.len());
        bytes <= BATCH_BYTES
    };
    1 + inputs[1..].iter().take(BATCH_FILES).take_while(fits).count()
}

impl<'a> Input<'a> {
    fn new(position: usize, unit: &'a Unit, is_optimized: bool) -> Input<'a> {
        let file = unit.source.display().to_string();
        let target_file = unit.target.as_ref().map(|path| path.display().to_string());
        let forwards = target_file.clone().or_else(|| (!is_optimized).then(|| file.clone()));
        Input { position, unit, origins: [forwards, Some(file.clone())].map(Origin::new), file, target_file }
    }
}

struct Checker<'a> {
    args: &'a Args,
    session: Session<'a>,
}

impl Checker<'_> {
    fn parse(&self, name: &str, text: &str) -> Result<Module, syntax::LoadError> {
        let parse = || syntax::parse_named(name, text);
        if text.len() < LARGE_TEXT { parse() } else { self.session.install(parse) }
    }

    fn load(&self, input: &Input) -> Result<Loaded, Error> {
        let text = syntax::read(&input.unit.source)?;
        let source = self.parse(&input.file, &text)?;
        let target = match (&self.args.opt, input.unit.target.as_ref().zip(input.target_file.as_ref())) {
            (Some(optimizer), _) if source.definitions().next().is_some() => {
                let scaled = self.session.options.timeout * (1 + (text.len() >> 20) as u32);
                let run = || optimizer.run(&text, self.args.opt_timeout.unwrap_or(scaled));
                let output = if text.len() < LARGE_TEXT { run() } else { self.session.install(run) };
                Some(output.map_err(|failure| format!("{}: {failure}", input.file))?)
            }
            (_, Some((path, name))) => Some(self.parse(name, &syntax::read(path)?)?),
            _ => None,
        };
        Ok(Loaded { source, target })
    }

    fn matches<'m>(&self, input: &Input, Loaded { source, target }: &'m Loaded) -> Result<Vec<Match<'m>>, String> {
        let Args { src_fn, tgt_fn, common, .. } = self.args;
        let target_file = input.target_file.as_deref().unwrap_or("the optimizer's output");
        if src_fn.is_some() || tgt_fn.is_some() {
            let find = |module, name: &Option<String>, other: &Option<String>, usual| {
                let name = name.as_deref().or(other.as_deref().filter(|_| target.is_some())).unwrap_or(usual);
                let name = name.strip_prefix('@').unwrap_or(name);
                pairs::definition(module, name).ok_or_else(|| format!("{} is not defined", global_name(name)))
            };
            let twin = find(target.as_ref().unwrap_or(source), tgt_fn, src_fn, "tgt");
            return Ok(vec![(find(source, src_fn, tgt_fn, "src")?, twin)]);
        }
        let (matches, lack) = match target {
            Some(target) => {
                let matches = pairs::by_name([source, target], [&input.file, target_file], |name| common.selects(name));
                (matches, format!("no function is defined both here and in {target_file}"))
            }
            None if source.definitions().next().is_none() => (Vec::new(), "the file defines no function".into()),
            None => {
                let half = pairs::other_half(&input.unit.source);
                let half = half.map(|path| format!(", and {} is not among the inputs", path.display()));
                (pairs::by_prefix(source), format!("the file has no @src and @tgt{}", half.unwrap_or_default()))
            }
        };
        if matches.is_empty() && common.function.is_empty() {
            Err(format!("nothing to check: {lack}"))
        } else {
            Ok(matches)
        }
    }

    /// In one file, `src_x`, `tgt_x` and `x` all name the same pair.
    fn selects(&self, (function, twin): &Match, in_one_file: bool) -> bool {
        let suffix = function.name.get(3..).filter(|_| in_one_file).map(|suffix| suffix.trim_start_matches(['_', '.']));
        let names = [Some(&*function.name), twin.as_ref().ok().map(|twin| &*twin.name), suffix];
        names.into_iter().flatten().any(|name| self.args.common.selects(name))
    }

    fn jobs<'m>(&self, input: &'m Input, loaded: &'m Result<Loaded, Error>) -> Vec<Job<'m>> {
        let failed = |message| vec![Job { input, function: None, pair: Err(message), reversed: false }];
        let (loaded, matches) = match loaded.as_ref().map(|loaded| (loaded, self.matches(input, loaded))) {
            Ok((loaded, Ok(matches))) => (loaded, matches),
            Ok((_, Err(message))) => return failed(format!("{}: {message}", input.file)),
            Err(error) => return failed(error.to_string()),
        };
        let mut jobs = Vec::with_capacity(matches.len());
        for (function, twin) in matches.into_iter().filter(|found| self.selects(found, loaded.target.is_none())) {
            let (source, module) = (Side { module: &loaded.source, function }, loaded.target.as_ref());
            let pair = twin.map(|function| [source, Side { module: module.unwrap_or(source.module), function }]);
            let back = pair.as_ref().ok().filter(|_| self.args.bidirectional).map(|&[source, target]| [target, source]);
            jobs.push(Job { input, function: Some(function), pair, reversed: false });
            jobs.extend(back.map(|pair| Job { input, function: Some(function), pair: Ok(pair), reversed: true }));
        }
        jobs
    }

    fn check(&self, job: &Job) -> Record {
        let Some(function) = job.function else {
            return Record::new("", &job.input.file, 0)
                .with_error(job.pair.as_ref().expect_err("a pair has a function"));
        };
        let name = if job.reversed { format!("{} (reversed)", function.name) } else { function.name.to_string() };
        let optimized = self.args.opt.is_some() || job.input.target_file.is_some();
        let blank = Record { optimized, ..Record::new(name, &job.input.file, function.span.line) };
        match job.pair.clone().and_then(|[source, target]| pairs::comparable(source, target).map(|()| [source, target]))
        {
            Ok([source, target]) => {
                self.session.check_pair(blank, source, target, Some(&job.input.origins[usize::from(job.reversed)]))
            }
            Err(message) => {
                let located = format!("{}:{}: {message}", blank.file, blank.line);
                blank.with_error(located)
            }
        }
    }
}
