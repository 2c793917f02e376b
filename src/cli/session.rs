//! One run of a command that gives records: its threads, cache and output.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::cache::{Cache, quotes_lines};
use super::options::Common;
use super::sink::Sink;
use super::{Error, STACK_SIZE, Status};
use crate::refine;
use crate::report::Record;

/// More threads than this only use up memory.
const MOST_THREADS: usize = 1024;

pub struct Session<'a> {
    pub args: &'a Common,
    pub options: refine::Options,
    pool: OnceLock<Option<ThreadPool>>,
    cache: Option<Cache>,
    sink: Mutex<Sink>,
}

impl<'a> Session<'a> {
    /// Writes to standard output.
    pub fn new(args: &'a Common) -> Session<'a> {
        Session::writing_to(args, Box::new(io::stdout()))
    }

    pub fn writing_to(args: &'a Common, out: Box<dyn Write + Send>) -> Session<'a> {
        let options = args.checker.options();
        let folder = || args.cache_dir.clone().or_else(|| Some(dirs::cache_dir()?.join("irproof")));
        let cache = (!args.no_cache && options.dump_smt.is_none()).then(folder).flatten().map(|folder| {
            let timeless = refine::Options { timeout: Duration::ZERO, ..options.clone() };
            Cache::new(folder, &format!("{} {timeless:?} {}", super::version(), args.no_reduce), options.timeout)
        });
        Session { args, options, pool: OnceLock::new(), cache, sink: Mutex::new(Sink::new(&args.output, out)) }
    }

    /// Started at first need. There is none for one job, or if the system has no threads to spare.
    fn pool(&self) -> Option<&ThreadPool> {
        let start = || {
            let jobs = self.args.jobs().min(MOST_THREADS);
            (jobs > 1).then(|| ThreadPoolBuilder::new().num_threads(jobs).stack_size(STACK_SIZE).build().ok())?
        };
        self.pool.get_or_init(start).as_ref()
    }

    fn sink(&self) -> MutexGuard<'_, Sink> {
        self.sink.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Runs work that may use `rayon` on this session's threads.
    pub fn install<R: Send>(&self, work: impl FnOnce() -> R + Send) -> R {
        match self.pool() {
            Some(pool) => pool.install(work),
            None => work(),
        }
    }

    pub fn map<T: Sync, R: Send>(&self, items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
        match (items.len() > 1).then(|| self.pool()).flatten() {
            Some(pool) => pool.install(|| items.par_iter().map(&work).collect()),
            None => items.iter().map(work).collect(),
        }
    }

    /// Checks the items in parallel, writes their records in order, and ends the report.
    pub fn run<T: Sync>(self, items: &[T], check: impl Fn(&T) -> Record + Sync) -> Result<Status, Error> {
        self.run_batch(items, true, check)?;
        self.finish()
    }

    /// As [`Session::run`], for one of several batches. Call [`Session::finish`] after the last.
    pub fn run_batch<T: Sync>(
        &self,
        items: &[T],
        is_last: bool,
        check: impl Fn(&T) -> Record + Sync,
    ) -> Result<(), Error> {
        let first = self.sink().written();
        self.sink().expect(items.len());
        let next = AtomicUsize::new(0);
        let work = || loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(item) = items.get(index) else { return Ok(()) };
            let last = is_last && index + 1 == items.len() && self.args.shard.is_some();
            let record = Record { shard: self.args.shard, last, ..timed(|| check(item)) };
            let text = self.args.output.format.piece(&record);
            self.sink().add(first + index, record, text).inspect_err(|_| next.store(items.len(), Ordering::Relaxed))?;
        };
        match (items.len() > 1).then(|| self.pool()).flatten() {
            Some(pool) => pool.broadcast(|_| work()).into_iter().collect(),
            None => work(),
        }
    }

    pub fn finish(self) -> Result<Status, Error> {
        self.sink.into_inner().unwrap_or_else(PoisonError::into_inner).finish(self.args.shard)
    }

    /// `check(blank)`, or what it gave in an earlier run.
    ///
    /// `content` is all that the verdict depends on besides the build and the shared options. `place` is whatever
    /// else a counterexample or an `unsupported` may quote, such as line numbers.
    pub fn cached(
        &self,
        blank: Record,
        content: impl Display,
        place: impl Display,
        check: impl FnOnce(Record) -> Record,
    ) -> Record {
        let Some(cache) = &self.cache else { return check(blank) };
        let key = cache.key(content);
        let origin = (blank.name.clone(), blank.file.clone(), blank.line, blank.target_file.clone(), blank.optimized);
        let place = std::fmt::from_fn(|f| write!(f, "{origin:?} {place}"));
        match cache.get(&key, &place) {
            Some(record) if quotes_lines(&record) => Record { cached: true, ..record },
            Some(record) => {
                let Record { name, file, line, target_file, optimized, .. } = blank;
                Record { cached: true, name, file, line, target_file, optimized, ..record }
            }
            None => {
                let record = timed(|| check(blank));
                cache.put(&key, &place, &record);
                record
            }
        }
    }
}

fn timed(check: impl FnOnce() -> Record) -> Record {
    let start = Instant::now();
    let record = check();
    Record { seconds: start.elapsed().as_micros() as f64 / 1e6, ..record }
}
