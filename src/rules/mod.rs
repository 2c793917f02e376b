//! Rewrite rules in the `.opt` language: their syntax, their typings, and their proof for every type and constant.

mod concrete;
mod emit;
mod infer;
mod instance;
mod lower;
mod meaning;
mod parse;
mod prove;
mod reads;
mod refutation;
mod scheme;
mod signature;
mod tree;
mod typings;
mod unify;
mod vocabulary;
mod widen;

pub use concrete::Bindings;
pub use lower::shuffle;
pub use parse::{Entry, parse};
pub use prove::{Options, Proof, Undecided, Verdict, prove};
pub use refutation::Refutation;
pub use scheme::{Typing, Universe};
pub use tree::{Kind, Literal, Node, NodeId, Opcode, Rule};
pub use vocabulary::{Estimate, Function, Measure, Predicate};

use crate::ir::Span;

/// Why some text is not a rule that can be proved.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}:{}: {message}", span.line, span.column)]
pub struct Problem {
    pub message: String,
    pub span: Span,
    /// The text may be right, but uses the feature that the message names.
    pub unsupported: bool,
}

impl Problem {
    fn invalid(span: Span, message: impl Into<String>) -> Problem {
        Problem { message: message.into(), span, unsupported: false }
    }

    fn unsupported(span: Span, feature: impl Into<String>) -> Problem {
        Problem { message: feature.into(), span, unsupported: true }
    }
}
