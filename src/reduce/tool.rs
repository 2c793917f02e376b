//! What is under test, and running it on many functions at once.

use std::fmt;
use std::ops::Range;
use std::time::Duration;

use itertools::Itertools;

use crate::interp::Inputs;
use crate::ir::{Function, Module};
use crate::refine::{Counterexample, Side};

/// Something that turns functions into functions that are meant to refine them.
pub trait Tool: Sync {
    /// The option of `irproof` that chooses this tool, quoted for a shell.
    fn option(&self) -> String;

    /// `inputs` has, for each definition in order, what it is known to fail on.
    fn run(&self, module: &Module, inputs: &[&Inputs], timeout: Duration) -> Result<Module, Breakdown>;

    /// How many instructions are worth one run.
    fn batch_size(&self) -> usize;

    /// Whether the output holds only for the inputs that it was given.
    fn binds_inputs(&self) -> bool {
        false
    }

    /// IR to add to a saved file, so that the tool itself can be run on it.
    fn appendix(&self, _function: &Function, _inputs: &Inputs) -> String {
        String::new()
    }

    /// The first pass after which the function fails on this counterexample's inputs.
    fn blame(&self, _source: Side, _found: &Counterexample, _timeout: Duration) -> Option<Blame> {
        None
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Blame {
    pub pass: String,
    /// What one of our own passes applied in the step that went wrong.
    pub rules: Vec<String>,
}

/// A run that gave no output to check.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Breakdown {
    pub kind: BreakdownKind,
    /// What tells it from another of its kind, without the names and numbers of one input.
    pub signature: String,
    pub log: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum BreakdownKind {
    Crash,
    Hang,
    InvalidOutput,
    /// It would not start, or ended with an ordinary error, as on syntax that it does not read.
    Refusal,
}

impl Breakdown {
    pub fn new(kind: BreakdownKind, log: String) -> Breakdown {
        Breakdown { kind, signature: signature(&log), log }
    }

    pub fn is_like(&self, other: &Breakdown) -> bool {
        self.kind == other.kind && self.signature == other.signature
    }
}

impl fmt::Display for Breakdown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.kind, self.signature)
    }
}

impl fmt::Display for Blame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.pass)?;
        if self.rules.is_empty() { Ok(()) } else { write!(f, " ({})", self.rules.join(", ")) }
    }
}

/// The line that says what went wrong; else, from LLVM's stack dump, the pass and the innermost functions.
fn signature(log: &str) -> String {
    let complaints = ["Assertion", "LLVM ERROR", "UNREACHABLE", "error:"];
    let complaint = log.lines().find_map(|line| Some(&line[complaints.iter().find_map(|word| line.find(word))?..]));
    let pass = log.lines().rev().find_map(|line| line.split_once("Running pass ")?.1.split(['"', '\'', '<']).nth(1));
    let frames = log.split_whitespace().chain(log.split(['(', '+'])).filter(|word| word.starts_with("_ZN"));
    let frames = frames
        .filter(|name| !name.contains("llvm3sys") && name.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'_'));
    let place = pass.into_iter().chain(frames.take(2)).join(" ");
    let first = log.lines().find(|line| !line.trim().is_empty()).unwrap_or("no message");
    match complaint {
        None if !place.is_empty() => place,
        _ => generalized(complaint.unwrap_or(first)),
    }
}

/// Without the words that hold a digit or name a value.
fn generalized(line: &str) -> String {
    let is_general = |word: &&str| !word.contains(|c: char| c.is_ascii_digit() || c == '%' || c == '@');
    line.split_whitespace().filter(is_general).take(24).join(" ")
}

/// Runs on all of `0..count` at once, and on each half of a range that breaks down, until one item is to blame.
/// The ranges come in order, and no run is made before its result is asked for.
pub fn isolating<T>(
    count: usize,
    mut run: impl FnMut(Range<usize>) -> Result<T, Breakdown>,
) -> impl Iterator<Item = (Range<usize>, Result<T, Breakdown>)> {
    let mut pending = Vec::from_iter((count > 0).then_some(0..count));
    std::iter::from_fn(move || {
        loop {
            let range = pending.pop()?;
            match run(range.clone()) {
                Err(_) if range.len() > 1 => {
                    let middle = range.start + range.len() / 2;
                    pending.extend([middle..range.end, range.start..middle]);
                }
                outcome => return Some((range, outcome)),
            }
        }
    })
}
