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

use itertools::Itertools;

use super::{Counterexample, Obligation, Options, Side, Verdict};
use crate::interp::{Inputs, Scalar};
use crate::ir::{Flags, Function};
use crate::num::{Format, float};
use crate::semantics::lane_types;
pub use leeway::Leeway;
use leeway::rewrite_flags;
use rewriting::rewritings;

const MOST_SAMPLES: u64 = 600;

pub type Test<'a> = &'a dyn Fn(&Counterexample) -> bool;

/// The checker that knows nothing of rewrite flags.
pub struct Exact<'a> {
    /// Checks this source in place of the pair's, within this time.
    pub check: &'a dyn Fn(Side, Duration) -> Verdict,
    /// Refutes the pair on these inputs, by a difference that the test accepts.
    pub replay: &'a dyn Fn(&Inputs, Test) -> Verdict,
}

fn names(flags: Flags) -> String {
    flags.keywords().collect::<Vec<_>>().join(" ")
}

/// What the pair's flags may excuse; `None` if the source has none.
pub fn leeway<'a>(source: &'a Function, target: &'a Function) -> Option<Leeway<'a>> {
    (!rewrite_flags(source).is_empty()).then(|| Leeway::new(source, target, &rewritings(source, target)[0].1))
}

pub fn decide(source: Side, target: Side, options: &Options, exact: &Exact) -> Verdict {
    let had = rewrite_flags(source.function);
    let (verdict, gained) = match had.is_empty() {
        true => ((exact.check)(source, options.timeout), Flags::empty()),
        false => decide_flagged(source, target, options, exact),
    };
    let gained = gained | (rewrite_flags(target.function) - had);
    match verdict {
        Verdict::Proved(_) if !gained.is_empty() => {
            Verdict::approximate(format!("the target gains {}, which no input can show", names(gained)))
        }
        verdict => verdict,
    }
}

/// With the rewrite flags that the target adds to operations that it keeps.
fn decide_flagged(source: Side, target: Side, options: &Options, exact: &Exact) -> (Verdict, Flags) {
    let deadline = Instant::now() + options.timeout.min(Duration::from_secs(u32::MAX.into()));
    let all = rewritings(source.function, target.function);
    let (likeliest, changed) = (&all[0].1, all.iter().filter(|(_, it)| !it.flags.is_empty()).collect_vec());
    let leeway = Leeway::new(source.function, target.function, likeliest);
    // A proof that needs no flag is the better one, but may be far harder.
    let first = (exact.check)(source, options.timeout / if likeliest.flags.is_empty() { 1 } else { 100 });
    let is_settled = match &first {
        Verdict::Refuted(found) => {
            // Poison may come of a licensed change in an operand, which only a rewritten source can show.
            let is_plain = found.obligation == Obligation::Value && likeliest.denied.iter().all(|set| set.is_empty());
            !leeway.excuses(found) && (changed.is_empty() || is_plain)
        }
        other => matches!(other, Verdict::Proved(_) | Verdict::Vacuous | Verdict::Unsupported(..)),
    };
    if is_settled {
        return (first, likeliest.gained);
    }
    let mut verdicts = Vec::new();
    for (function, findings) in changed {
        let left = deadline.saturating_duration_since(Instant::now());
        let verdict = match (exact.check)(Side { function, ..source }, left) {
            Verdict::Proved(_) if findings.rereads_undef && options.undef_inputs => Verdict::approximate(format!(
                "it holds modulo {} only if no input is undef, as the target reads one more often",
                names(findings.flags)
            )),
            Verdict::Proved(flags) => Verdict::Proved(flags | findings.flags),
            bounded @ Verdict::Bounded(_) => bounded,
            open => {
                verdicts.push(open);
                continue;
            }
        };
        return (verdict, findings.gained);
    }
    verdicts.push(first);
    (real_difference(source.function, &leeway, exact, verdicts, deadline), likeliest.gained)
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
        Verdict::approximate(format!("the results differ, but perhaps only as {} allows", names(rewrite_flags(source))))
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
