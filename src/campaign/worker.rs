//! One thread's work: take a batch, run the tool on it, and judge each function.

use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::findings::Findings;
use super::progress::{BATCH, Progress};
use super::supply::{Batch, Supply};
use super::{Config, Counts, Error, Hooks, Target, lock};
use crate::interp::{Datum, Inputs};
use crate::ir::{Function, Module};
use crate::reduce::{Breakdown, BreakdownKind, Subject, code_hash, isolating, same_code};
use crate::refine::{self, Side, Verdict};

/// The set of functions seen starts afresh at this size.
const MOST_REMEMBERED: usize = 1 << 22;

/// After this many breakdowns the rest of a batch is passed over: each takes several runs to find.
const MOST_BREAKDOWNS: usize = 12;

pub struct Shared<'a> {
    pub config: &'a Config,
    pub target: &'a Target,
    pub subject: Subject<'a>,
    pub hooks: Hooks<'a>,
    pub supply: Supply<'a>,
    pub findings: Findings<'a>,
    pub progress: Mutex<Progress>,
    pub unfinished: Mutex<Vec<Range<u64>>>,
    pub seen: Mutex<FxHashSet<u64>>,
    pub stopping: AtomicBool,
}

/// A function that is new, with its place in its batch and, for an executor, the inputs to run it on.
struct Job<'a> {
    offset: u64,
    function: &'a Function,
    inputs: Vec<Inputs>,
}

impl Shared<'_> {
    pub fn work(&self) -> Result<(), Error> {
        while !self.should_stop() {
            let resumed = lock(&self.unfinished).pop();
            let Some(cases) = resumed.or_else(|| lock(&self.progress).claim(self.config.count)) else { break };
            self.run_batch(cases).inspect_err(|_| self.stopping.store(true, Ordering::Relaxed))?;
        }
        Ok(())
    }

    fn should_stop(&self) -> bool {
        self.stopping.load(Ordering::Relaxed) || self.hooks.is_interrupted()
    }

    fn run_batch(&self, cases: Range<u64>) -> Result<(), Error> {
        let batch = self.supply.batch(cases.clone());
        let jobs = self.new_jobs(&batch);
        let mut rest = cases.clone();
        // Counts every case up to this one; those that had no job are repeats.
        let mut finish = |job: Option<&Job>, counts: Counts| {
            let mut progress = lock(&self.progress);
            let end = job.map_or(cases.end, |job| cases.start + job.offset + 1);
            progress.counts.add(&counts);
            while rest.start < end {
                progress.advance(rest.clone());
                rest.start += 1;
            }
        };
        let mut breakdowns = 0;
        for (range, outcome) in isolating(jobs.len(), |range| self.run_tool(&batch, &jobs[range])) {
            for job in &jobs[range] {
                if self.should_stop() {
                    return Ok(());
                }
                let source = Side { module: &batch.context, function: job.function };
                let counts = match &outcome {
                    Ok(output) => self.judge(source, job, output)?,
                    Err(breakdown) => self.record_breakdown(source, job, breakdown)?,
                };
                if !self.hooks.is_interrupted() {
                    finish(Some(job), counts);
                }
            }
            breakdowns += usize::from(outcome.is_err());
            if breakdowns == MOST_BREAKDOWNS {
                break;
            }
        }
        if !self.hooks.is_interrupted() {
            finish(None, Counts { repeated: (batch.functions.len() - jobs.len()) as u64, ..Counts::default() });
        }
        Ok(())
    }

    fn new_jobs<'b>(&self, batch: &'b Batch) -> Vec<Job<'b>> {
        let hashes = batch.functions.iter().map(code_hash).collect_vec();
        let mut seen = lock(&self.seen);
        if seen.len() > MOST_REMEMBERED {
            seen.clear();
        }
        let new = (0..).zip(&batch.functions).zip(hashes).filter(|(_, hash)| seen.insert(*hash)).collect_vec();
        drop(seen);
        let jobs = new.into_iter().map(|((offset, function), _)| {
            let inputs = match self.target {
                Target::Executor(_) => super::executor::defined_inputs(Side { module: &batch.context, function }),
                Target::Optimizer(_) => Vec::new(),
            };
            Job { offset, function, inputs }
        });
        jobs.collect()
    }

    /// An empty module, which leaves nothing to judge, if there is no point in the run.
    fn run_tool(&self, batch: &Batch, jobs: &[Job]) -> Result<Module, Breakdown> {
        if self.should_stop() {
            return Ok(Module::default());
        }
        let Subject { tool, timeout, .. } = self.subject;
        // A hang is confirmed at full length before it is reported.
        let share =
            timeout.mul_f64((jobs.len() as f64 / BATCH as f64).max(0.125)).max(timeout.min(Duration::from_millis(500)));
        let module = batch.context.extract(jobs.iter().map(|job| job.function));
        let outcome = match self.target {
            Target::Optimizer(_) => tool.run(&module, &[], share),
            Target::Executor(executor) => {
                let runs =
                    jobs.iter().flat_map(|job| job.inputs.iter().map(|inputs| (job.function, inputs))).collect_vec();
                executor.run_all(&module, &runs, share)
            }
        };
        let is_refusal =
            |outcome: &Result<Module, Breakdown>| outcome.as_ref().is_err_and(|b| b.kind == BreakdownKind::Refusal);
        let seed_is_refused =
            || batch.seed.is_some_and(|seed| !tool.binds_inputs() && is_refusal(&tool.run(seed, &[], timeout)));
        if is_refusal(&outcome) && seed_is_refused() { Ok(Module::default()) } else { outcome }
    }

    fn judge(&self, source: Side, job: &Job, output: &Module) -> Result<Counts, Error> {
        let mut counts = Counts::default();
        let side = |name: &str| {
            let function = output.functions.get(name).filter(|function| !function.is_declaration())?;
            Some(Side { module: output, function })
        };
        let mut record = |target: Side, verdict: Verdict| {
            counts.count(&verdict);
            (self.hooks.report)(super::Event::Judged(source, target, &verdict));
            let Verdict::Refuted(found) = verdict else { return Ok(()) };
            self.findings.miscompiled(source, target, &found)
        };
        for (run, inputs) in job.inputs.iter().enumerate() {
            if let Some(target) = side(&super::executor::result_name(job.function, run)) {
                let found = refine::replay(source, target, inputs);
                record(
                    target,
                    found.map_or(Verdict::Proved(Default::default()), |found| Verdict::Refuted(found.into())),
                )?;
            }
        }
        if let Target::Optimizer(_) = self.target
            && let Some(target) = side(&job.function.name)
            && !same_code(source.function, target.function)
        {
            record(target, refine::check(source, target, &self.config.check))?;
        }
        Ok(counts)
    }

    fn record_breakdown(&self, source: Side, job: &Job, breakdown: &Breakdown) -> Result<Counts, Error> {
        if self.subject.tool.binds_inputs() && super::executor::lacks_a_library(breakdown) {
            let runs = job.inputs.len() as u64;
            return Ok(Counts { changed: runs, unsupported: runs, ..Counts::default() });
        }
        let unknown = || Inputs::new(vec![Datum::default(); job.function.params.len()]);
        let inputs = job.inputs.first().cloned().unwrap_or_else(unknown);
        let confirmed = self.findings.broke_down(source, inputs, breakdown.clone())?;
        Ok(Counts { crashes: confirmed.into(), ..Counts::default() })
    }
}
