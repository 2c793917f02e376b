//! `irproof opt`.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use itertools::Itertools;
use strum::VariantNames;

use super::options::Common;
use super::session::Session;
use super::{Error, Status, files, log};
use crate::ir::{Function, Module, global_name, verify_function};
use crate::refine::{Side, Verdict};
use crate::report::Record;
use crate::syntax;
use crate::transforms::{self, Pass, Step};

/// Steps are checked in parallel, as soon as their functions have this many instructions in all.
const BATCH_INSTRUCTIONS: usize = 50_000;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  irproof opt --passes=casts,reassociate input.ll
  irproof opt --passes=float2int --verify --explain input.ll -o output.ll")]
pub struct Args {
    /// Text or bitcode; - is standard input
    #[arg(value_name = "FILE")]
    input: PathBuf,
    /// The transforms to run, in order
    #[arg(long, required = true, value_name = "LIST", value_delimiter = ',', value_parser = pass_names())]
    passes: Vec<Pass>,
    /// Where to write the IR
    #[arg(long, short, value_name = "FILE", default_value = "-")]
    output: PathBuf,
    /// The lanes of a loop after vectorize-reductions
    #[arg(long, value_name = "N", default_value = "4", value_parser = vector_widths())]
    vector_width: u32,
    /// Check each step and report on standard error; no IR is written if one is refuted
    #[arg(long)]
    verify: bool,
    /// List each step's rules on standard error
    #[arg(long)]
    explain: bool,
    #[command(flatten)]
    common: Common,
}

fn pass_names() -> impl TypedValueParser<Value = Pass> {
    PossibleValuesParser::new(Pass::VARIANTS).try_map(|name| name.parse::<Pass>())
}

fn vector_widths() -> impl TypedValueParser<Value = u32> {
    PossibleValuesParser::new(["2", "4", "8", "16", "32", "64"]).try_map(|width| width.parse::<u32>())
}

pub fn run(args: Args) -> Result<Status, Error> {
    files::refuse_overwrite(&args.output, &[&args.input])?;
    let mut module = syntax::load(&args.input)?;
    let selected = module.definitions().filter(|function| args.common.selects(&function.name)).collect_vec();
    if selected.is_empty() && !args.common.function.is_empty() {
        return Err(format!("no function is named {}", args.common.function.join(" or ")).into());
    }
    let session = Session::writing_to(&args.common, Box::new(io::stderr()));
    let run = Run { args: &args, file: args.input.display().to_string(), module: &module };
    let (results, status) = if args.verify {
        run.verified(session, &selected)?
    } else {
        (session.map(&selected, |function| run.transform(function, None)), Status::Success)
    };
    for (function, explanation) in results {
        explanation.iter().for_each(|line| log(format_args!("{line}")));
        module.insert(function);
    }
    if status <= Status::Inconclusive {
        files::write(&args.output, &module.to_string())?;
    }
    // The process is about to end, and freeing a large module takes long.
    std::mem::forget(module);
    Ok(status)
}

struct Run<'a> {
    args: &'a Args,
    file: String,
    module: &'a Module,
}

/// A function after the passes, and the lines of `--explain`.
type Transformed = (Function, Vec<String>);

/// A step that waits for its check.
struct Pending {
    blank: Record,
    sides: [Arc<Function>; 2],
}

impl Run<'_> {
    fn transform(&self, original: &Function, mut verify: Option<&mut dyn FnMut(Pending)>) -> Transformed {
        let (mut function, mut explanation) = (original.clone(), Vec::new());
        let options = transforms::Options { vector_width: self.args.vector_width, fault: None };
        for &pass in &self.args.passes {
            let describe = |step: &Step| format!("{pass}: {}", step.rules.iter().format(", "));
            let steps = match &mut verify {
                None => transforms::run(pass, self.module, &mut function, &options),
                Some(verify) => transforms::run_observed(pass, self.module, &mut function, &options, |step, sides| {
                    let blank =
                        Record::new(format!("{}: {}", original.name, describe(step)), &self.file, step.span.line);
                    verify(Pending { blank: Record { optimized: true, ..blank }, sides });
                }),
            };
            let line = |step: &Step| {
                format!("{}:{}: {}: {}", self.file, step.span.line, global_name(&original.name), describe(step))
            };
            explanation.extend(steps.iter().filter(|_| self.args.explain).map(line));
        }
        (function, explanation)
    }

    fn verified(&self, session: Session, functions: &[&Function]) -> Result<(Vec<Transformed>, Status), Error> {
        let (mut batch, mut size, mut written) = (Vec::new(), 0, Ok(()));
        let mut verify = |step: Pending| {
            size += step.sides[1].insts.len();
            batch.push(step);
            if size >= BATCH_INSTRUCTIONS {
                size = 0;
                let steps = std::mem::take(&mut batch);
                if written.is_ok() {
                    written = session.run_batch(&steps, false, |step| self.check(&session, step));
                }
            }
        };
        let results = functions.iter().map(|function| self.transform(function, Some(&mut verify))).collect();
        written?;
        session.run_batch(&batch, true, |step| self.check(&session, step))?;
        Ok((results, session.finish()?))
    }

    fn check(&self, session: &Session, Pending { blank, sides }: &Pending) -> Record {
        let [source, target] = sides.each_ref().map(|function| Side { module: self.module, function });
        if let Err(error) = verify_function(self.module, target.function) {
            return blank.clone().with_error(format!("{} left invalid IR: {}", blank.name, error.message));
        }
        match transforms::prove_locally(self.module, [source.function, target.function], &session.options) {
            Some(flags) => blank.clone().with_verdict(&Verdict::Proved(flags), &session.options),
            None => session.check_pair(blank.clone(), source, target, None),
        }
    }
}
