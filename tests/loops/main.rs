//! Checking loops: induction, testing, unrolling, and the vectorizer's output.

mod bounds;
#[path = "../transforms/inputs.rs"]
mod inputs;
mod near_misses;
mod vectorizer;

use std::time::Duration;

use inputs::Input;
use irproof::refine::{self, Options, Side, Verdict};

/// For what must be decided.
const PATIENT: Duration = Duration::from_secs(120);
/// For what must not be proved.
const BRIEF: Duration = Duration::from_secs(3);

fn check(source: &Input, target: &Input, timeout: Duration) -> Verdict {
    let [source, target] = [source, target].map(|Input { module, function }| Side { module, function });
    refine::check(source, target, &Options { timeout, ..Options::default() })
}

/// One of the texts that a template stands for. `[[a|b]]` is `a` in the first and `b` in any other, and so on.
fn variant(template: &str, which: usize) -> Input {
    let mut pieces = template.split("[[");
    let first = pieces.next().unwrap().to_owned();
    Input::parse(&pieces.fold(first, |text, piece| {
        let (choices, rest) = piece.split_once("]]").unwrap();
        text + choices.split('|').take(which + 1).last().unwrap() + rest
    }))
}
