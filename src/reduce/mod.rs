//! Makes a failure small while keeping it the same failure.
//!
//! A pair shrinks by edits that change both sides alike; an optimizer's input by any edit, after which the
//! optimizer runs again. Every edit is first judged on the known counterexample, in the interpreter.

mod align;
mod arguments;
mod draft;
mod flow;
mod hint;
mod input;
mod input_edits;
mod merge;
mod minimized;
mod optimizers;
mod pair;
mod pair_edits;
mod reduced;
mod retype;
mod samples;
mod search;
mod sweep;
mod tool;
mod twins;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

pub use hint::Hint;
pub use minimized::{Crasher, Miscompilation, Subject};
pub use optimizers::Passes;
pub use reduced::Reduced;
pub use tool::{Blame, Breakdown, BreakdownKind, Tool};

pub(crate) use draft::{code_hash, same_code};
pub(crate) use merge::{merge, renamed};
pub(crate) use reduced::commented;
pub(crate) use samples::{brief_failure, brief_trace, variations};
pub(crate) use tool::isolating;

use crate::refine::{Counterexample, Side};
use draft::Draft;
use pair::PairGoal;

/// How long a reduction may take. When it is cut short, it returns the best that it has.
#[derive(Clone, Debug)]
pub struct Budget {
    pub time: Duration,
    /// Ends the reduction once it is set.
    pub interrupted: Arc<AtomicBool>,
}

impl Budget {
    pub fn new(time: Duration) -> Budget {
        Budget { time, interrupted: Arc::default() }
    }

    /// For a reduction that nobody asked for in so many words.
    pub fn short() -> Budget {
        Budget::new(Duration::from_secs(2))
    }

    /// For the edits.
    fn start(&self) -> Deadline {
        Deadline { end: Instant::now().checked_add(self.time), interrupted: self.interrupted.clone() }
    }

    /// For the inputs and the hint, which a reduction that ran out of time needs as well.
    fn finish(&self) -> Deadline {
        Budget::new((self.time / 4).clamp(Duration::from_millis(500), Duration::from_secs(2))).start()
    }
}

struct Deadline {
    end: Option<Instant>,
    interrupted: Arc<AtomicBool>,
}

impl Deadline {
    fn left(&self) -> Duration {
        self.end.map_or(Duration::MAX, |end| end.saturating_duration_since(Instant::now()))
    }

    fn has_passed(&self) -> bool {
        self.left().is_zero() || self.is_interrupted()
    }

    fn is_interrupted(&self) -> bool {
        self.interrupted.load(Ordering::Relaxed)
    }

    /// What the solver may spend on one candidate.
    fn slice(&self) -> Duration {
        self.left().min(Duration::from_millis(200))
    }
}

/// Minimizes a refuted pair. `None` if it cannot be written as one module that is still refuted.
pub fn pair(source: Side, target: Side, counterexample: &Counterexample, budget: &Budget) -> Option<Reduced> {
    let deadline = budget.start();
    let modules = [source.module, target.module];
    let draft = Draft::new([source, target].map(|side| side.function), counterexample.inputs.clone());
    let sides = pair::sides(modules, &draft);
    let found = samples::replay(sides, &draft.inputs, counterexample)
        .or_else(|| samples::search(sides, &draft.inputs, counterexample.obligation, &deadline));
    let shrunk = found.and_then(|found| {
        let found = arguments::plainer_kind(sides, found, &deadline);
        let draft = Draft { inputs: found.inputs.clone(), ..draft.clone() };
        let mut goal = PairGoal::new(modules, draft, found, &deadline);
        let complete = search::shrink(&mut goal, &deadline);
        Reduced::new(pair::sides(modules, &goal.draft), &goal.counterexample, complete, &budget.finish())
    });
    shrunk.or_else(|| {
        // A run that never ends may take the checker all the time that is left to show again.
        let deadline = std::cmp::max_by_key(deadline, budget.finish(), Deadline::left);
        Reduced::new([source, target], counterexample, false, &deadline)
    })
}
