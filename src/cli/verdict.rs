//! Takes one pair from the cache, through the checker and the reducer, to its record.

use std::fmt;
use std::sync::OnceLock;

use super::session::Session;
use crate::ir::Module;
use crate::reduce::{self, Budget};
use crate::refine::{self, Counterexample, Side, Verdict};
use crate::report::{Explanation, Record};

/// A pair that refers to more instructions and constants than this is keyed by its whole modules, so that the
/// keys of a module's pairs take linear time together.
const KEYED_ALONE: usize = 2000;

/// Where the pairs of two modules came from.
pub struct Origin {
    /// The file that has the targets' lines, if one does.
    target_file: Option<String>,
    digest: OnceLock<blake3::Hash>,
}

impl Origin {
    pub fn new(target_file: Option<String>) -> Origin {
        Origin { target_file, digest: OnceLock::new() }
    }

    fn digest(&self, modules: [&Module; 2]) -> blake3::Hash {
        *self.digest.get_or_init(|| blake3::hash(format!("{}\0{}", modules[0], modules[1]).as_bytes()))
    }
}

impl Session<'_> {
    /// Checks one pair through the cache, and minimizes and explains a counterexample.
    pub fn check_pair(&self, blank: Record, source: Side, target: Side, origin: Option<&Origin>) -> Record {
        let content = fmt::from_fn(|f| {
            let limit =
                |side: Side| if origin.is_some() { KEYED_ALONE + 4 * side.function.insts.len() } else { usize::MAX };
            [source, target].into_iter().try_for_each(|side| {
                match (side.module.extract_within([side.function], limit(side)), origin) {
                    (Some(alone), _) => write!(f, "{alone}\0"),
                    (None, Some(origin)) => {
                        write!(f, "{} {}\0", origin.digest([source.module, target.module]), side.function)
                    }
                    (None, None) => unreachable!("there was no limit"),
                }
            })
        });
        let target_file = origin.and_then(|origin| origin.target_file.as_deref());
        let place = fmt::from_fn(|f| {
            let mut insts = source.function.insts.iter().chain(&target.function.insts);
            write!(f, "{target_file:?}").and_then(|()| insts.try_for_each(|inst| write!(f, " {}", inst.span.line)))
        });
        self.cached(blank, content, place, |blank| {
            let verdict = refine::check(source, target, &self.options);
            let mut record = blank.with_verdict(&verdict, &self.options);
            match &verdict {
                Verdict::Refuted(found) => {
                    let culprit = Explanation::culprit(source, target, found);
                    if let Some((file, id)) = target_file.zip(culprit) {
                        record.blame(file, target.function[id].span.line);
                    }
                    self.explain(record, source, target, found)
                }
                Verdict::Unsupported(_, span) if source.function.insts.iter().any(|inst| inst.span == *span) => {
                    Record { line: span.line, ..record }
                }
                _ => record,
            }
        })
    }

    /// Adds the counterexample to the record, minimized unless the user said otherwise.
    pub fn explain(&self, record: Record, source: Side, target: Side, found: &Counterexample) -> Record {
        let reduced = (!self.args.no_reduce).then(|| reduce::pair(source, target, found, &Budget::short()));
        match reduced.flatten() {
            Some(reduced) => record.with_reduced(&reduced, &["Reproduce: irproof check THIS_FILE".to_owned()]),
            None => Record { counterexample: Some(Box::new(Explanation::new(source, target, found))), ..record },
        }
    }
}
