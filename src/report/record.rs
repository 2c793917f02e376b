//! The result for one pair or rule, and what results add up to.

use std::fmt;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use strum::{EnumCount, IntoEnumIterator};

use super::{Explanation, Shard};
use crate::reduce::Reduced;
use crate::refine::{Options, StopReason, Verdict};

/// Raised when a field of the JSON changes its meaning or goes away.
pub const FORMAT_VERSION: u32 = 1;

/// A verdict without its details, or an error in the input.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::EnumIter,
    EnumCount,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Conclusion {
    Proved,
    Vacuous,
    Bounded,
    #[default]
    Unknown,
    Unsupported,
    Refuted,
    Error,
}

/// How a command ended, from the mildest to the gravest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    #[default]
    Success,
    Inconclusive,
    Refuted,
    BadInput,
}

/// One line of the JSON output; `docs/reports.md` describes each field.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub version: u32,
    pub name: String,
    pub file: String,
    /// Of the pair or rule, or of the instruction to blame.
    #[serde(default, skip_serializing_if = "is_default")]
    pub line: u32,
    /// The file that `line` is in, if that is not `file`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub target_file: Option<String>,
    pub verdict: Conclusion,
    pub seconds: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub reason: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub modulo: Vec<String>,
    /// What the options took for granted, such as `no undef inputs`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub assuming: Vec<String>,
    /// Loop trips, or a rule's largest width. `reason` puts it in words.
    #[serde(default, skip_serializing_if = "is_default")]
    pub bound: Option<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub typings: Option<u64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub counterexample: Option<Box<Explanation>>,
    /// The text of a file with the minimized `@src` and `@tgt`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub reduced: Option<String>,
    /// Further lines for the reader, such as the flag whose removal makes the rewrite right.
    #[serde(default, skip_serializing_if = "is_default")]
    pub notes: Vec<String>,
    /// Whether the target is an optimizer's output, for which `vacuous` is no failure.
    #[serde(default, skip_serializing_if = "is_default")]
    pub optimized: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub cached: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub shard: Option<Shard>,
    /// Marks the last record of a shard, so that one that was cut short can be told.
    #[serde(default, skip_serializing_if = "is_default")]
    pub last: bool,
    /// Whether the same run might well give another answer, as after a killed worker.
    #[serde(skip)]
    pub transient: bool,
}

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Record {
    pub fn new(name: impl Into<String>, file: impl Into<String>, line: u32) -> Record {
        Record { version: FORMAT_VERSION, name: name.into(), file: file.into(), line, ..Record::default() }
    }

    pub fn with_error(self, message: impl ToString) -> Record {
        Record { verdict: Conclusion::Error, reason: Some(message.to_string()), ..self }
    }

    /// Sets all that the verdict says, but for its counterexample.
    pub fn with_verdict(mut self, verdict: &Verdict, options: &Options) -> Record {
        (self.verdict, self.reason) = match verdict {
            Verdict::Proved(flags) => {
                self.modulo = flags.keywords().collect();
                (Conclusion::Proved, None)
            }
            Verdict::Vacuous => (Conclusion::Vacuous, Some("the source is undefined on every input".into())),
            Verdict::Bounded(bound) => {
                self.bound = Some(bound.trips);
                let unreached =
                    bound.unreached.iter().map(|block| format!("%{}", block.trim_start_matches('%'))).join(", ");
                self.notes
                    .extend((!unreached.is_empty()).then(|| format!("No run within the bound reaches {unreached}.")));
                (Conclusion::Bounded, Some(format!("no counterexample within {} trips of each loop", bound.trips)))
            }
            Verdict::Refuted(found) => (Conclusion::Refuted, Some(found.obligation.to_string())),
            Verdict::Unknown(reason) => {
                self.transient = matches!(reason, StopReason::Failure(_) | StopReason::Memory);
                (Conclusion::Unknown, Some(reason.to_string()))
            }
            Verdict::Unsupported(feature, span) if span.line > 0 => {
                (Conclusion::Unsupported, Some(format!("{feature} (line {})", span.line)))
            }
            Verdict::Unsupported(feature, _) => (Conclusion::Unsupported, Some(feature.clone())),
        };
        if matches!(self.verdict, Conclusion::Proved | Conclusion::Vacuous | Conclusion::Bounded) {
            let assumptions = [(options.undef_inputs, "no undef inputs"), (options.poison_inputs, "no poison inputs")];
            self.assuming =
                assumptions.iter().filter(|(allowed, _)| !allowed).map(|(_, text)| (*text).into()).collect();
        }
        self
    }

    /// `allowed` are the inconclusive verdicts that pass.
    pub fn status(&self, allowed: &[Conclusion]) -> Status {
        match self.verdict {
            Conclusion::Error => Status::BadInput,
            Conclusion::Refuted => Status::Refuted,
            Conclusion::Proved => Status::Success,
            Conclusion::Vacuous if self.optimized => Status::Success,
            verdict if allowed.contains(&verdict) => Status::Success,
            _ => Status::Inconclusive,
        }
    }

    /// Shows the failure on its minimized pair. `comments` go into the text of that pair's file.
    pub fn with_reduced(mut self, reduced: &Reduced, comments: &[String]) -> Record {
        let mut explanation = Explanation::new(reduced.source(), reduced.target(), &reduced.counterexample);
        explanation.inputs.iter_mut().zip(&reduced.irrelevant).for_each(|(input, &flag)| input.irrelevant = flag);
        let how_far =
            if reduced.complete { "minimized" } else { "minimized in part; `irproof reduce` takes more time" };
        self.notes.extend([format!("The pair shown is {how_far}.")].into_iter().chain(reduced.hint_line()));
        Record { counterexample: Some(Box::new(explanation)), reduced: Some(reduced.text(comments)), ..self }
    }

    /// Points at a line of the target.
    pub fn blame(&mut self, file: &str, line: u32) {
        (self.line, self.target_file) = (line, (file != self.file).then(|| file.to_owned()));
    }

    /// The file that `line` is in.
    pub fn blamed_file(&self) -> &str {
        self.target_file.as_deref().unwrap_or(&self.file)
    }
}

/// How many records have each verdict.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally([usize; Conclusion::COUNT]);

impl Tally {
    pub fn add(&mut self, verdict: Conclusion) {
        self.0[verdict as usize] += 1;
    }

    pub fn total(&self) -> usize {
        self.0.iter().sum()
    }

    /// The verdicts that occur, with their counts.
    pub fn counts(&self) -> impl Iterator<Item = (Conclusion, usize)> {
        Conclusion::iter().zip(self.0).filter(|(_, count)| *count > 0)
    }
}

/// As in `3 proved, 1 refuted`.
impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let plural = |verdict, count| if verdict == Conclusion::Error && count > 1 { "s" } else { "" };
        self.counts().map(|(verdict, count)| format!("{count} {verdict}{}", plural(verdict, count))).format(", ").fmt(f)
    }
}
