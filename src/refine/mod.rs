//! Decides whether a target function refines a source function.

mod claims;
mod congruence;
mod counterexample;
mod decide;
mod loops;
mod modulo;
mod obligation;
mod parameter;
mod problem;
mod pursue;
mod rereading;
mod search;
mod surroundings;
mod twins;
mod verdict;
mod witness;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

pub use counterexample::Counterexample;
pub use obligation::Obligation;
pub use verdict::{Bound, StopReason, Verdict};

use crate::interp::Inputs;
pub use crate::semantics::Side;
use decide::Pair;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Options {
    /// Wall-clock time for one pair.
    pub timeout: Duration,
    /// Bytes for one pair.
    pub memory: u64,
    /// Whether arguments may hold undef.
    pub undef_inputs: bool,
    /// Whether arguments and memory may hold poison.
    pub poison_inputs: bool,
    /// Unroll the source's and the target's loops this often, in place of a growing bound.
    pub unroll: Option<(u32, u32)>,
    /// A folder, which must exist, to write each query to as SMT-LIB. A query is satisfiable if it has a counterexample.
    pub dump_smt: Option<std::path::PathBuf>,
    /// Without them, each query goes to Z3 as it is built. That is slow, and a second opinion.
    pub shortcuts: bool,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            timeout: Duration::from_secs(10),
            memory: 2 << 30,
            undef_inputs: true,
            poison_inputs: true,
            unroll: None,
            dump_smt: None,
            shortcuts: true,
        }
    }
}

/// Does the target refine the source? Both must be valid definitions of one type.
pub fn check(source: Side, target: Side, options: &Options) -> Verdict {
    guarded(|| {
        let (start, verdict) = (Instant::now(), decide(source, target, options));
        if !matches!(verdict, Verdict::Proved(_)) || !options.undef_inputs {
            return verdict;
        }
        // The proof is made up to twice more, and a counterexample that exists is seldom far.
        let spent = start.elapsed();
        let timeout = (3 * spent + options.timeout / 40).min(options.timeout.saturating_sub(spent));
        if rereading::matters(source, target, &Options { timeout, ..options.clone() }) {
            return Verdict::approximate(
                "the target reads a loaded value or a call's result more often, which may be wrong if that is undef; \
                 try freeze, noundef or --disable-undef-input",
            );
        }
        verdict
    })
}

fn decide(source: Side, target: Side, options: &Options) -> Verdict {
    let check = |source: Side, timeout| Pair::new(source, target, &Options { timeout, ..options.clone() }).decide();
    let replay = |inputs: &_, is_real: &dyn Fn(&_) -> bool| decide_on(source, target, inputs, is_real);
    modulo::decide(source, target, options, &modulo::Exact { check: &check, replay: &replay })
}

/// The counterexample that these inputs give, if they give one. Far cheaper than [`check`].
///
/// A solver is asked only where a side has choices or an argument is undef, and only briefly. What it
/// finds may differ from `inputs` in those.
pub fn replay(source: Side, target: Side, inputs: &Inputs) -> Option<Counterexample> {
    let is_real =
        |found: &_| modulo::leeway(source.function, target.function).is_none_or(|leeway| !leeway.excuses(found));
    match guarded(|| decide_on(source, target, inputs, &is_real)) {
        Verdict::Refuted(counterexample) => Some(*counterexample),
        _ => None,
    }
}

fn decide_on(source: Side, target: Side, inputs: &Inputs, is_real: &dyn Fn(&Counterexample) -> bool) -> Verdict {
    let options = Options { timeout: Duration::from_millis(200), ..Options::default() };
    Pair::new(source, target, &options).decide_on(inputs, is_real)
}

/// A fault of ours on one pair must not end a run over many.
fn guarded(decide: impl FnOnce() -> Verdict) -> Verdict {
    catch_unwind(AssertUnwindSafe(decide)).unwrap_or_else(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Verdict::Unknown(StopReason::Failure(message.unwrap_or("a panic").to_owned()))
    })
}
