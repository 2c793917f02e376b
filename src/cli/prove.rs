//! `irproof prove`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use itertools::Itertools;

use super::options::{Common, duration};
use super::session::Session;
use super::{Error, Status, files};
use crate::reduce::{self, Budget, Reduced};
use crate::refine;
use crate::report::{Conclusion, Explanation, Input, Record};
use crate::rules::{self, Entry, Proof, Refutation, Undecided, Universe, Verdict};
use crate::syntax;

/// The most lines that list the undecided typings of one rule.
const MOST_LISTED: usize = 64;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  irproof prove rules.opt
  irproof prove proofs/ --format=junit > results.xml
  irproof prove rules.opt --max-width=16 --save=refuted/")]
pub struct Args {
    /// .opt files, or folders of them; - is standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Prove for integers of up to this many bits
    #[arg(long, value_name = "BITS", default_value_t = Universe::default().max_width)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=1024))]
    max_width: u32,
    /// The lane counts of vectors whose length a rule leaves open
    #[arg(long, value_name = "COUNTS", value_delimiter = ',', default_values_t = Universe::default().lanes)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=256))]
    lanes: Vec<u32>,
    /// Time for all the typings of one rule [default: three times --timeout]
    #[arg(long, value_name = "SECONDS", value_parser = duration)]
    rule_timeout: Option<Duration>,
    /// Check every typing, even one that follows from a wider one
    #[arg(long)]
    exhaustive: bool,
    /// Write the instance of each refuted rule to a .ll file in this folder
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
    #[command(flatten)]
    common: Common,
}

struct File {
    name: String,
    text: String,
    entries: Result<Vec<Entry>, String>,
}

pub fn run(args: Args) -> Result<Status, Error> {
    let paths: Vec<_> = args.paths.iter().map(|path| files::expand(path, &["opt"])).flatten_ok().try_collect()?;
    let session = Session::new(&args.common);
    let loaded = session.map(&paths, |path| File::load(path));
    let jobs = loaded.iter().flat_map(|file| match &file.entries {
        Ok(entries) => {
            entries.iter().filter(|entry| args.common.selects(&entry.name)).map(|it| (file, Ok(it))).collect()
        }
        Err(message) => vec![(file, Err(message))],
    });
    let jobs = jobs.enumerate().collect_vec();
    if jobs.is_empty() {
        return Err(format!("nothing to prove: no rule is named {}", args.common.function.join(" or ")).into());
    } else if let Some(folder) = &args.save {
        std::fs::create_dir_all(folder).map_err(|error| format!("cannot create {}: {error}", folder.display()))?;
    }
    let owned = jobs.into_iter().filter(|(position, _)| args.common.owns(*position)).collect_vec();
    let prover = Prover { options: args.options(&session), session: &session };
    session.run_batch(&owned, true, |&(position, (file, entry))| match entry {
        Ok(entry) => args.save(position, prover.record(file, entry)),
        Err(message) => Record::new("", &file.name, 0).with_error(message),
    })?;
    session.finish()
}

impl Args {
    fn options(&self, session: &Session) -> rules::Options {
        let universe =
            Universe { max_width: self.max_width, lanes: self.lanes.iter().copied().sorted().dedup().collect() };
        let usual = rules::Options::new(session.options.clone());
        rules::Options {
            budget: self.rule_timeout.unwrap_or(usual.budget),
            universe,
            exhaustive: self.exhaustive,
            ..usual
        }
    }

    fn save(&self, position: usize, mut record: Record) -> Record {
        let (Some(folder), Some(text)) = (&self.save, &record.reduced) else { return record };
        let words = record.name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
        let path = folder.join(format!("{}-{:.80}.ll", position + 1, words.into_iter().join("-")));
        match files::write(&path, text) {
            Ok(()) => record.notes.push(format!("reproduce with: irproof check {}", path.display())),
            Err(error) => return record.with_error(error),
        }
        record
    }
}

impl File {
    fn load(path: &Path) -> File {
        let name = path.display().to_string();
        let (text, entries) = match syntax::read(path).map(|text| (rules::parse(&text), text)) {
            Ok((entries, text)) if entries.is_empty() => {
                (text, Err(format!("{name}: nothing to prove: the file has no rule")))
            }
            Ok((entries, text)) => (text, Ok(entries)),
            Err(error) => (String::new(), Err(error.to_string())),
        };
        File { name, text, entries }
    }
}

struct Prover<'a> {
    session: &'a Session<'a>,
    options: rules::Options,
}

impl Prover<'_> {
    fn record(&self, file: &File, entry: &Entry) -> Record {
        let blank = Record::new(&entry.name, &file.name, entry.span.line);
        let rule = match &entry.rule {
            Ok(rule) => rule,
            Err(problem) if problem.unsupported => {
                return self.with(blank, refine::Verdict::Unsupported(problem.message.clone(), problem.span));
            }
            Err(problem) => {
                let message = syntax::render_error(&problem.message, &file.name, &file.text, problem.span);
                return Record { line: problem.span.line, ..blank }.with_error(message);
            }
        };
        let rules::Options { universe, budget, exhaustive, .. } = &self.options;
        let content = format!("{universe:?} {budget:?} {exhaustive}\n{}", entry.text);
        let lines = format!("{:?}", rule.nodes.iter().map(|node| node.span.line).collect_vec());
        self.session.cached(blank, content, lines, |blank| {
            self.describe(blank, self.session.install(|| rules::prove(rule, &self.options)))
        })
    }

    fn with(&self, record: Record, verdict: refine::Verdict) -> Record {
        record.with_verdict(&verdict, &self.options.check)
    }

    fn describe(&self, blank: Record, Proof { verdict, typings, range, .. }: Proof) -> Record {
        let record = Record { typings: Some(typings as u64), ..blank };
        match verdict {
            Verdict::Proved(flags) => {
                let reason = (!range.is_empty()).then(|| format!("for {range}"));
                Record { reason, ..self.with(record, refine::Verdict::Proved(flags)) }
            }
            Verdict::Vacuous => {
                let reason = Some("at no typing does the precondition hold with the source defined".into());
                Record { reason, ..self.with(record, refine::Verdict::Vacuous) }
            }
            Verdict::Bounded(undecided) => self.bounded(record, undecided),
            Verdict::Refuted(refutation) => self.refuted(record, *refutation),
            Verdict::Unknown(reason) => self.with(record, refine::Verdict::Unknown(reason)),
            Verdict::Unsupported(feature, span) => self.with(record, refine::Verdict::Unsupported(feature, span)),
            Verdict::Untypable => {
                let (place, widest) = (format!("{}:{}", record.file, record.line), self.options.universe.max_width);
                record.with_error(format!(
                    "{place}: type error: no types of up to {widest} bits fit the rule's casts and literals"
                ))
            }
        }
    }

    fn refuted(
        &self,
        record: Record,
        Refutation { reason, typing, constants, pair, counterexample }: Refutation,
    ) -> Record {
        let [source, target] =
            ["src", "tgt"].map(|name| refine::Side { module: &pair, function: &pair.functions[name] });
        // With no time for edits the pair stays an instance of the rule, and only its inputs become plainer.
        let plainer = || reduce::pair(source, target, &counterexample, &Budget::new(Duration::ZERO));
        let mut record = match (!self.session.args.no_reduce).then(plainer).flatten() {
            Some(reduced) => {
                let origin = format!("An instance of the rule {}", record.name);
                record.with_reduced(&Reduced { complete: true, ..reduced }, &[origin])
            }
            None => {
                let explanation = Explanation::new(source, target, &counterexample);
                Record { counterexample: Some(Box::new(explanation)), reduced: Some(pair.to_string()), ..record }
            }
        };
        let constants = constants.into_iter().map(|(name, constant)| Input {
            name,
            ty: constant.ty().to_string(),
            value: constant.untyped().to_string(),
            irrelevant: false,
        });
        record.counterexample.as_mut().expect("both arms give one").inputs.extend(constants);
        let reason = if typing.is_empty() { reason } else { format!("{reason} (with {typing})") };
        Record { verdict: Conclusion::Refuted, reason: Some(reason), ..record }
    }

    fn bounded(&self, record: Record, Undecided { proved, modulo, width, typings, reason }: Undecided) -> Record {
        let unlisted = typings.len().saturating_sub(MOST_LISTED);
        let listed =
            typings.into_iter().take(MOST_LISTED).chain((unlisted > 0).then(|| format!("{unlisted} more such sets")));
        Record {
            verdict: Conclusion::Bounded,
            reason: Some(format!("no counterexample at {proved} of them, the others undecided: {reason}")),
            bound: Some(width),
            notes: listed.map(|typings| format!("undecided for {typings}")).collect(),
            ..self.with(record, refine::Verdict::Proved(modulo))
        }
    }
}
