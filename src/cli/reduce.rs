//! `irproof reduce`.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use strum::VariantNames;

use super::options::{Common, duration};
use super::session::Session;
use super::{Error, Status, files, log, pairs};
use crate::ir::{Module, global_name};
use crate::optimizer::{Optimizer, command_line};
use crate::reduce::{self, Breakdown, BreakdownKind, Budget, Miscompilation, Passes, Subject, Tool};
use crate::refine::{self, Counterexample, Side, Verdict};
use crate::report::{Conclusion, Record};
use crate::syntax;
use crate::transforms::Pass;

const EXAMPLES: &str = "Examples:
  irproof reduce pair.ll -o small.ll
  irproof reduce before.ll after.ll -o small.ll
  irproof reduce input.ll --opt 'opt-22 -O2' -o small.ll

Exit status: 0 reduced, 2 bad input or nothing wrong, 3 nothing found wrong but not all proved.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A file with @src and @tgt, a source file, or an optimizer's input; - is standard input
    file: PathBuf,
    /// The target file that goes with a source file
    #[arg(conflicts_with_all = ["opt", "passes"])]
    target: Option<PathBuf>,
    #[command(flatten)]
    optimizer: OptimizerArgs,
    /// Where to write the minimized file
    #[arg(long = "output", short, value_name = "FILE", default_value = "-")]
    out: PathBuf,
    /// Stop shrinking after this long, and keep the best so far, as Ctrl-C does
    #[arg(long, default_value = "60s", value_parser = duration)]
    time: Duration,
    #[command(flatten)]
    common: Common,
}

/// The optimizer under test.
#[derive(clap::Args)]
pub struct OptimizerArgs {
    /// An optimizer that reads IR on standard input and writes text or bitcode
    #[arg(long, value_name = "COMMAND", conflicts_with = "passes")]
    opt: Option<Optimizer>,
    /// irproof's own transforms, in this order
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = pass())]
    passes: Vec<Pass>,
    /// A run of the command that takes longer is a hang
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = duration)]
    pub opt_timeout: Duration,
}

fn pass() -> impl TypedValueParser<Value = Pass> {
    PossibleValuesParser::new(Pass::VARIANTS).try_map(|name| name.parse::<Pass>())
}

impl OptimizerArgs {
    pub fn tool(&self) -> Option<Box<dyn Tool>> {
        match &self.opt {
            Some(optimizer) => Some(Box::new(optimizer.clone())),
            None if self.passes.is_empty() => None,
            None => Some(Box::new(Passes { passes: self.passes.clone(), options: Default::default() })),
        }
    }
}

/// Is set by the first Ctrl-C or `kill`. The second ends the process.
pub fn interrupt_flag() -> Result<Arc<AtomicBool>, Error> {
    let flag = Arc::new(AtomicBool::new(false));
    let shared = flag.clone();
    ctrlc::set_handler(move || {
        if shared.swap(true, Ordering::Relaxed) {
            std::process::exit(130);
        }
    })?;
    Ok(flag)
}

/// A minimized file, and a line on what is in it.
struct Outcome {
    name: String,
    text: String,
    summary: String,
    complete: bool,
}

pub fn run(args: Args) -> Result<Status, Error> {
    files::refuse_overwrite(
        &args.out,
        &[Some(&args.file), args.target.as_ref()].into_iter().flatten().collect::<Vec<_>>(),
    )?;
    let mut source = syntax::load(&args.file)?;
    let tool = args.optimizer.tool();
    let subject =
        tool.as_deref().map(|tool| Subject { tool, timeout: args.optimizer.opt_timeout, seeks_origin: false });
    let target = match subject {
        Some(subject) => match subject.tool.run(&source, &[], subject.timeout) {
            Ok(output) => Some(output),
            Err(breakdown) => return args.deliver(args.reduce_breakdown(subject, &source, &breakdown)?),
        },
        None => args.target.as_deref().map(syntax::load).transpose()?,
    };
    if let Some(output) = target.as_ref().filter(|_| subject.is_some() && source.data_layout.is_none()) {
        // The optimizer read the input under the layout that its options imply.
        (source.data_layout, source.triple) = (output.data_layout.clone(), output.triple.clone());
    }
    let Some((pair, found)) = args.first_refuted(&source, target.as_ref())? else { return Ok(Status::Inconclusive) };
    args.deliver(args.reduce_refuted(subject, pair, &found)?)
}

type Refuted<'a> = ([Side<'a>; 2], Box<Counterexample>);

impl Args {
    fn budget(&self) -> Result<Budget, Error> {
        Ok(Budget { time: self.time, interrupted: interrupt_flag()? })
    }

    /// `None` if some pair has no definite verdict and none is refuted.
    fn first_refuted<'a>(&self, source: &'a Module, target: Option<&'a Module>) -> Result<Option<Refuted<'a>>, Error> {
        let file = self.file.to_string_lossy();
        let matches = match target {
            Some(target) => pairs::by_name([source, target], [&file, "the target"], |name| self.common.selects(name)),
            None => pairs::by_prefix(source),
        };
        let (mut checked, mut undecided) = (0, 0);
        for (function, twin) in matches {
            let suffix =
                function.name.get(3..).filter(|_| target.is_none()).map(|suffix| suffix.trim_start_matches(['_', '.']));
            if !self.common.selects(&function.name) && !suffix.is_some_and(|suffix| self.common.selects(suffix)) {
                continue;
            }
            let pair = [Side { module: source, function }, Side { module: target.unwrap_or(source), function: twin? }];
            pairs::comparable(pair[0], pair[1]).map_err(|message| format!("{file}: {message}"))?;
            checked += 1;
            let options = self.common.checker.options();
            match refine::check(pair[0], pair[1], &options) {
                Verdict::Refuted(found) => return Ok(Some((pair, found))),
                Verdict::Proved(_) | Verdict::Vacuous => {}
                verdict => {
                    undecided += 1;
                    let Record { verdict, reason, .. } = Record::default().with_verdict(&verdict, &options);
                    log(format_args!("{}: {verdict}: {}", global_name(&function.name), reason.unwrap_or_default()));
                }
            }
        }
        match (checked, undecided) {
            (0, _) => Err(format!("nothing to reduce: {file} has no pair of functions to check").into()),
            (_, 0) => Err(format!("nothing to reduce: no pair of {file} is refuted").into()),
            _ => Ok(None),
        }
    }

    fn reproduce(&self, command: &str) -> String {
        let out = if self.out == Path::new("-") { "FILE".into() } else { self.out.to_string_lossy() };
        format!("Reproduce: irproof {command} {}", command_line(&[out]))
    }

    fn reduce_refuted(
        &self,
        subject: Option<Subject>,
        [source, target]: [Side; 2],
        found: &Counterexample,
    ) -> Result<Outcome, Error> {
        let budget = self.budget()?;
        let mut notes = vec![self.reproduce("check")];
        let rerun = subject.and_then(|subject| {
            let minimized = subject.reduce_miscompiled(source, found, &budget);
            match minimized {
                Some(_) => notes.push(format!("Tool: {}", subject.tool.option())),
                None => {
                    log("note: the function is not miscompiled by itself, so it is reduced together with its output")
                }
            }
            minimized
        });
        let as_pair = || Some(Miscompilation { reduced: reduce::pair(source, target, found, &budget)?, blame: None });
        let minimized =
            rerun.or_else(as_pair).ok_or("the pair is refuted, but not once it is written as one module")?;
        let reduced = &minimized.reduced;
        let [before, after] = [source, reduced.source()].map(|side| side.function.inst_ids().count());
        let blame =
            minimized.blame.as_ref().map_or(String::new(), |blame| format!("; the first wrong pass is {blame}"));
        Ok(Outcome {
            name: source.function.name.to_string(),
            summary: format!("{} ({before} instructions to {after}){blame}", reduced.counterexample.obligation),
            text: minimized.text(&notes),
            complete: reduced.complete,
        })
    }

    fn reduce_breakdown(&self, subject: Subject, module: &Module, breakdown: &Breakdown) -> Result<Outcome, Error> {
        let is_unusable =
            || subject.tool.run(&Module::default(), &[], subject.timeout).is_err_and(|other| other.is_like(breakdown));
        if breakdown.kind == BreakdownKind::Refusal && is_unusable() {
            return Err(format!("the command fails on an empty module too:\n{}", breakdown.log).into());
        }
        let crasher = subject.reduce_breakdown(module, breakdown, &self.budget()?);
        let [before, after] =
            [module, &crasher.module].map(|module| module.definitions().flat_map(|f| f.inst_ids()).count());
        Ok(Outcome {
            name: breakdown.kind.to_string(),
            summary: format!("{} ({before} instructions to {after})", crasher.breakdown),
            text: crasher.text(&[self.reproduce(&format!("check {}", subject.tool.option()))]),
            complete: crasher.complete,
        })
    }

    fn deliver(&self, Outcome { name, text, summary, complete }: Outcome) -> Result<Status, Error> {
        files::write(&self.out, &text)?;
        if !complete {
            log("note: stopped early; this is the smallest so far");
        }
        if self.out == Path::new("-") {
            log(summary);
        } else {
            let blank = Record::new(name, self.out.to_string_lossy(), 0);
            let record = Record { verdict: Conclusion::Refuted, reason: Some(summary), reduced: Some(text), ..blank };
            Session::new(&self.common).run(&[record], Record::clone)?;
        }
        Ok(Status::Success)
    }
}
