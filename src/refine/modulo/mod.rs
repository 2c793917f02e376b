//! Proofs modulo `reassoc`, `arcp` and `contract`.
//!
//! These flags have no value; they license rewrites. So the source is rewritten toward the target as far as they
//! allow, and the result is checked bit for bit.

mod graph;
mod leeway;
mod licence;
mod polynomial;
mod region;
mod rewriting;

use std::time::{Duration, Instant};

use super::{Counterexample, Options, Side, StopReason, Verdict};
use crate::interp::{Inputs, Scalar};
use crate::ir::{Flags, Function};
use crate::num::{Format, float};
use crate::semantics::lane_types;
pub use leeway::Leeway;
use leeway::rewrite_flags;
use rewriting::rewrite;

const MOST_SAMPLES: u64 = 600;

pub type Test<'a> = &'a dyn Fn(&Counterexample) -> bool;

/// The checker that knows nothing of rewrite flags.
pub struct Exact<'a> {
    /// Checks this source in place of the pair's, within this time.
    pub check: &'a dyn Fn(Side, Duration) -> Verdict,
    /// Refutes the pair on these inputs, by a difference that the test accepts.
    pub replay: &'a dyn Fn(&Inputs, Test) -> Verdict,
}

fn doubt(why: String) -> Verdict {
    Verdict::Unknown(StopReason::Approximation(why))
}

fn names(flags: Flags) -> String {
    flags.keywords().collect::<Vec<_>>().join(" ")
}

/// What the pair's flags may excuse; `None` if the source has none.
pub fn leeway<'a>(source: &'a Function, target: &'a Function) -> Option<Leeway<'a>> {
    (!rewrite_flags(source).is_empty()).then(|| Leeway::new(source, target, &rewrite(source, target).1))
}

pub fn decide(source: Side, target: Side, options: &Options, exact: &Exact) -> Verdict {
    let (start, had) = (Instant::now(), rewrite_flags(source.function));
    let check = |source| (exact.check)(source, options.timeout.saturating_sub(start.elapsed()));
    let mut gained = rewrite_flags(target.function) - had;
    let verdict = if had.is_empty() {
        check(source)
    } else {
        let (rewritten, findings) = rewrite(source.function, target.function);
        gained |= findings.gained;
        let leeway = Leeway::new(source.function, target.function, &findings);
        // A proof that needs no flag is the better one, but may be far harder.
        let is_rewritten = !findings.flags.is_empty();
        let first = if is_rewritten { (exact.check)(source, options.timeout / 100) } else { check(source) };
        let is_settled = match &first {
            Verdict::Refuted(found) => {
                !leeway.excuses(found) && findings.denied.iter().all(|set| set.is_empty() || !is_rewritten)
            }
            other => matches!(other, Verdict::Proved(_) | Verdict::Vacuous | Verdict::Unsupported(..)),
        };
        let second = (is_rewritten && !is_settled).then(|| check(Side { function: &rewritten, ..source }));
        match second {
            _ if is_settled => first,
            Some(Verdict::Proved(_)) if findings.rereads_undef && options.undef_inputs => doubt(format!(
                "it holds modulo {} only if no input is undef, as the target reads one more often",
                names(findings.flags)
            )),
            Some(Verdict::Proved(flags)) => Verdict::Proved(flags | findings.flags),
            Some(bounded @ Verdict::Bounded(_)) => bounded,
            _ => {
                let deadline = start + options.timeout.min(Duration::from_secs(3600));
                real_difference(source.function, &leeway, exact, second.into_iter().chain([first]).collect(), deadline)
            }
        }
    };
    match verdict {
        Verdict::Proved(_) if !gained.is_empty() => {
            doubt(format!("the target gains {}, which no input can show", names(gained)))
        }
        verdict => verdict,
    }
}

/// Varies the inputs of the counterexamples among the verdicts until one shows more than rounding.
fn real_difference(
    source: &Function,
    leeway: &Leeway,
    exact: &Exact,
    mut verdicts: Vec<Verdict>,
    deadline: Instant,
) -> Verdict {
    let known: Vec<&Inputs> = verdicts
        .iter()
        .filter_map(|verdict| if let Verdict::Refuted(found) = verdict { Some(&found.inputs) } else { None })
        .collect();
    if known.is_empty() {
        return verdicts.remove(0);
    }
    let varied = (0..MOST_SAMPLES).map(|seed| with_plain_floats(source, known[seed as usize % known.len()], seed));
    let is_real = |found: &Counterexample| !leeway.excuses(found);
    let inputs = known.iter().copied().cloned().chain(varied).take_while(|_| Instant::now() < deadline);
    let mut verdicts = inputs.map(|inputs| (exact.replay)(&inputs, &is_real));
    verdicts.find(|verdict| matches!(verdict, Verdict::Refuted(_))).unwrap_or_else(|| {
        doubt(format!("the results differ, but perhaps only as {} allows", names(rewrite_flags(source))))
    })
}

/// The inputs, with most floats replaced by numbers on which arithmetic tends to be exact.
fn with_plain_floats(function: &Function, inputs: &Inputs, seed: u64) -> Inputs {
    let (mut inputs, mut random) = (inputs.clone(), fastrand::Rng::with_seed(seed));
    let plain = |format: Format, random: &mut fastrand::Rng| {
        let large = 2f64.powi(format.precision() as i32 + 1);
        let sizes: &[f64] =
            if seed % 4 == 3 { &[0.0, 1.0, 1.0, large, large] } else { &[0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 8.0] };
        float::from_f64(format, sizes[random.usize(..sizes.len())].copysign(random.f64() - 0.4))
    };
    for (param, argument) in function.params.iter().zip(&mut inputs.arguments) {
        for (ty, scalar) in lane_types(&param.ty).unwrap_or_default().into_iter().zip(&mut argument.0) {
            if let Some(format) = ty.format().filter(|_| random.u8(..4) > 0 || seed % 2 == 1) {
                *scalar = Scalar::Number(plain(format, &mut random));
            }
        }
    }
    inputs
}
