//! Reduces failures and keeps one file for each cause.

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::cause::Cause;
use super::folder::Folder;
use super::{Config, Error, Event, Hooks, lock};
use crate::interp::Inputs;
use crate::reduce::{self, Breakdown, BreakdownKind, Budget, Crasher, Miscompilation, Subject};
use crate::refine::{Counterexample, Side};

const PAIR_TIME: Duration = Duration::from_secs(1);
const INPUT_TIME: Duration = Duration::from_secs(10);

pub struct Findings<'a> {
    subject: Subject<'a>,
    folder: &'a Folder,
    hooks: Hooks<'a>,
    config: &'a Config,
    /// Those with a file.
    causes: Mutex<Vec<Cause>>,
    /// What failures looked like before the tool was run again, which is the costly part.
    glimpsed: Mutex<FxHashSet<Cause>>,
    interrupted: Mutex<Vec<PathBuf>>,
}

impl<'a> Findings<'a> {
    pub fn load(
        subject: Subject<'a>,
        folder: &'a Folder,
        config: &'a Config,
        hooks: Hooks<'a>,
    ) -> Result<Findings<'a>, Error> {
        Ok(Findings {
            subject,
            folder,
            hooks,
            config,
            causes: Mutex::new(folder.load_causes()?),
            glimpsed: Mutex::default(),
            interrupted: Mutex::default(),
        })
    }

    pub fn count(&self) -> u64 {
        (lock(&self.causes).len() + lock(&self.interrupted).len()) as u64
    }

    /// With those whose reduction was interrupted.
    pub fn paths(&self) -> Vec<PathBuf> {
        let causes = lock(&self.causes);
        let reduced = causes.iter().map(|cause| self.folder.finding_path(cause));
        reduced.chain(lock(&self.interrupted).iter().cloned()).sorted().collect()
    }

    fn budget(&self, time: Duration) -> Budget {
        Budget {
            time: if self.config.reduce { time } else { Duration::ZERO },
            interrupted: self.hooks.interrupted.clone(),
        }
    }

    fn is_new(&self, cause: &Cause) -> bool {
        let explained = lock(&self.causes).iter().any(|known| known.explains(cause));
        !explained && lock(&self.glimpsed).insert(cause.clone())
    }

    pub fn miscompiled(&self, source: Side, target: Side, found: &Counterexample) -> Result<(), Error> {
        let time = if self.subject.tool.binds_inputs() { Duration::ZERO } else { PAIR_TIME };
        let Some(glimpse) = reduce::pair(source, target, found, &self.budget(time)) else { return Ok(()) };
        if !self.is_new(&Cause::of_pair(&glimpse, None)) {
            return Ok(());
        }
        self.save(source, glimpse.text(&[]), |budget| {
            let minimized = self.subject.reduce_miscompiled(source, found, budget);
            let finding = minimized.unwrap_or(Miscompilation { reduced: glimpse, blame: None });
            let cause = Cause::of_pair(&finding.reduced, finding.blame.as_ref());
            let appendix =
                self.subject.tool.appendix(finding.reduced.source().function, &finding.reduced.counterexample.inputs);
            Some((finding.text(&self.notes(source, &cause, "check")) + &appendix, cause))
        })
    }

    /// False if it was no more than a slow run among others.
    pub fn broke_down(&self, source: Side, inputs: Inputs, breakdown: Breakdown) -> Result<bool, Error> {
        let cause = Cause::of_breakdown(&breakdown);
        if !self.is_new(&cause) {
            return Ok(true);
        }
        let whole = Crasher { module: source.module.extract([source.function]), breakdown, complete: false };
        let mut confirmed = true;
        self.save(source, whole.text(&[]), |budget| {
            let crasher = self.subject.shrink_crasher(source, inputs, &whole.breakdown, budget);
            if crasher.is_none() && whole.breakdown.kind == BreakdownKind::Hang {
                confirmed = false;
                lock(&self.glimpsed).remove(&cause);
                return None;
            }
            let command = format!("reduce {} -o -", self.subject.tool.option());
            Some((crasher.unwrap_or(whole).text(&self.notes(source, &cause, &command)), cause))
        })?;
        Ok(confirmed)
    }

    fn notes(&self, source: Side, cause: &Cause, command: &str) -> Vec<String> {
        let origin = format!("Found: {} of seed {}", source.function.name.replace('.', " "), self.config.seed);
        let path = self.folder.finding_path(cause);
        let reproduce = format!("Reproduce: irproof {command} {}", path.file_name().unwrap_or_default().display());
        self.folder.labels(cause).into_iter().chain([origin, reproduce]).collect()
    }

    /// The failure is on disk all through its reduction. If that is interrupted, its case is tried again on resuming.
    fn save(
        &self,
        source: Side,
        unreduced: String,
        reduce: impl FnOnce(&Budget) -> Option<(String, Cause)>,
    ) -> Result<(), Error> {
        let waiting = self.folder.unreduced_path(&format!("{} {}", self.config.seed, source.function.name));
        self.folder.save_finding(&waiting, &unreduced)?;
        let finding = reduce(&self.budget(INPUT_TIME));
        if self.hooks.is_interrupted() {
            lock(&self.interrupted).push(waiting);
            return Ok(());
        }
        if let Some((text, cause)) = finding {
            self.keep(cause, &text)?;
        }
        self.folder.remove_finding(&waiting)
    }

    /// A finding takes the place of those that it explains.
    fn keep(&self, cause: Cause, text: &str) -> Result<(), Error> {
        let mut causes = lock(&self.causes);
        if causes.iter().any(|known| known.explains(&cause)) {
            return Ok(());
        }
        let path: &Path = &self.folder.finding_path(&cause);
        self.folder.save_finding(path, text)?;
        for larger in causes.extract_if(.., |known| cause.explains(known)) {
            self.folder.remove_finding(&self.folder.finding_path(&larger))?;
        }
        causes.push(cause);
        (self.hooks.report)(Event::Found(path));
        Ok(())
    }
}
