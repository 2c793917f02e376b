//! Fuzz campaigns: generate functions, run a tool on them, check what it did, and keep each distinct failure.

mod cause;
mod counts;
mod executor;
mod findings;
mod folder;
mod probe;
mod progress;
pub mod properties;
mod supply;
mod worker;

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::time::{Duration, Instant};
use std::{io, thread};

pub use counts::Counts;
pub use executor::Executor;

use crate::generate::{self, Features, Profile};
use crate::ir::Module;
use crate::reduce::{Subject, Tool, code_hash};
use crate::refine::{self, Side, Verdict};
use findings::Findings;
use folder::Folder;
use supply::Supply;
use worker::Shared;

/// How often counts are reported and saved.
const TICK: Duration = Duration::from_millis(250);

const STACK_BYTES: usize = 64 << 20;

pub enum Target {
    /// Its output is checked for every input.
    Optimizer(Box<dyn Tool>),
    /// Its results are compared with the interpreter's.
    Executor(Executor),
}

#[derive(Clone, Debug)]
pub struct Config {
    pub out: PathBuf,
    pub seed: u64,
    /// Of this run, whatever earlier ones took.
    pub time: Duration,
    /// Stop once this many functions have been generated, in all runs together.
    pub count: u64,
    /// Stop once there are this many findings.
    pub findings: u64,
    pub jobs: usize,
    /// This one's index from zero, and how many there are.
    pub shard: (u64, u64),
    /// With none, they are chosen to suit the tool.
    pub profiles: Vec<Profile>,
    pub features: Features,
    pub size: RangeInclusive<u32>,
    /// If there are any, their definitions are mutated in place of generating functions.
    pub seeds: Vec<Module>,
    pub check: refine::Options,
    /// Without reduction, failures of one cause are seldom recognized as such.
    pub reduce: bool,
    /// A run of the tool that takes longer is a hang.
    pub tool_timeout: Duration,
}

pub enum Event<'a> {
    Counts(&'a Counts),
    /// A source, and the target that the tool made of it.
    Judged(Side<'a>, Side<'a>, &'a Verdict),
    Found(&'a Path),
}

#[derive(Clone)]
pub struct Hooks<'a> {
    /// Ends the campaign once it is set.
    pub interrupted: Arc<AtomicBool>,
    pub report: &'a (dyn Fn(Event) + Sync),
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{path}: {1}", path = .0.display())]
    File(PathBuf, io::Error),
    #[error("{path} has the format `{1}`, and this irproof writes `{2}`; choose another --out", path = .0.display())]
    Format(PathBuf, String, &'static str),
    #[error("the command fails on a function that does nothing:\n{}", .0.trim_end())]
    Unusable(String),
    #[error("cannot start a thread: {0}")]
    Thread(io::Error),
}

impl Config {
    pub fn new(out: PathBuf) -> Config {
        let generate::Options { features, size, .. } = generate::Options::default();
        Config {
            out,
            seed: 0,
            time: Duration::from_secs(60),
            count: u64::MAX,
            findings: u64::MAX,
            jobs: 1,
            shard: (0, 1),
            profiles: Vec::new(),
            features,
            size,
            seeds: Vec::new(),
            check: refine::Options { timeout: Duration::from_millis(250), ..refine::Options::default() },
            reduce: true,
            tool_timeout: Duration::from_secs(10),
        }
    }

    /// All that decides which functions are tried.
    fn identity(&self) -> String {
        let Config { seed, shard, profiles, features, size, .. } = self;
        let seeds: Vec<u64> = self.seeds.iter().flat_map(Module::definitions).map(code_hash).collect();
        format!("{seed} {shard:?} {profiles:?} {} {size:?} {seeds:?}", features.bits())
    }
}

impl Hooks<'_> {
    fn is_interrupted(&self) -> bool {
        self.interrupted.load(Ordering::Relaxed)
    }
}

/// A panic in one worker is passed on when the workers are joined.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs or resumes a campaign. Gives the counts and the findings of all its runs.
pub fn run(target: &Target, config: &Config, hooks: Hooks) -> Result<(Counts, Vec<PathBuf>), Error> {
    let started = Instant::now();
    let tool: &dyn Tool = match target {
        Target::Optimizer(tool) => tool.as_ref(),
        Target::Executor(executor) => executor,
    };
    let subject = Subject { tool, timeout: config.tool_timeout, seeks_origin: true };
    let dialect = match target {
        Target::Optimizer(_) => probe::dialect(subject)?,
        Target::Executor(executor) => executor.dialect(subject)?,
    };
    let folder = Folder::open(&config.out, &tool.option(), &config.identity())?;
    let progress = folder.load_progress()?;
    let shared = Shared {
        supply: Supply::new(config, &tool.option(), dialect),
        findings: Findings::load(subject, &folder, config, hooks.clone())?,
        unfinished: Mutex::new(progress.unfinished()),
        progress: Mutex::new(progress),
        seen: Mutex::default(),
        stopping: AtomicBool::new(false),
        config,
        target,
        subject,
        hooks,
    };
    Ok((supervise(&shared, &folder, started)?, shared.findings.paths()))
}

/// Starts the workers, and saves their progress until they are done.
fn supervise(shared: &Shared, folder: &Folder, started: Instant) -> Result<Counts, Error> {
    let earlier = lock(&shared.progress).counts.seconds;
    let tick = || {
        let mut progress = lock(&shared.progress).clone();
        progress.counts.seconds = earlier + started.elapsed().as_secs_f64();
        progress.counts.findings = shared.findings.count();
        (shared.hooks.report)(Event::Counts(&progress.counts));
        folder.save_progress(&progress).map(|()| progress.counts)
    };
    let (sender, outcomes) = mpsc::channel();
    thread::scope(|scope| {
        let outcome = (|| {
            for sender in std::iter::repeat_n(sender, shared.config.jobs.max(1)) {
                let builder = thread::Builder::new().stack_size(STACK_BYTES);
                builder.spawn_scoped(scope, move || sender.send(shared.work())).map_err(Error::Thread)?;
            }
            loop {
                let left = shared.config.time.saturating_sub(started.elapsed());
                if left.is_zero() || shared.findings.count() >= shared.config.findings {
                    shared.stopping.store(true, Ordering::Relaxed);
                }
                match outcomes.recv_timeout(if left.is_zero() { TICK } else { TICK.min(left) }) {
                    Ok(outcome) => outcome?,
                    Err(mpsc::RecvTimeoutError::Timeout) => _ = tick()?,
                    Err(mpsc::RecvTimeoutError::Disconnected) => return tick(),
                }
            }
        })();
        shared.stopping.store(true, Ordering::Relaxed);
        outcome
    })
}
