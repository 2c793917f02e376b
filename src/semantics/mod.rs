//! What each instruction means, written once over a [`Domain`] of values.
//!
//! A [`Machine`] executes one instruction at a time and says where control may go. Following control
//! is its driver's job: the interpreter takes one path, the encoder merges all.

mod aggregate;
mod attribute;
mod call;
mod constant;
mod domain;
mod entry;
mod float;
mod float_intrinsic;
mod frame;
mod instruction;
mod integer;
mod integer_intrinsic;
mod intrinsic;
mod machine;
pub mod memory;
mod resume;
mod run;
mod setting;
mod value;
mod word;

pub use call::{Called, Deed, Recipient, allocates};
pub use domain::{Choice, Domain, Input, Note, Role, Site, digest};
pub use float::payload;
pub use frame::Frame;
pub use machine::{Flow, Machine};
pub use run::{Ending, Exit, Run};
pub use setting::Setting;
pub use value::{BLOCK_WIDTH, Lane, Lanes, lane_types, reread, with_undef_words};
pub use word::Word;

use crate::ir::{Function, Module, Span};

/// A function with the module that gives its names a meaning. It need not be one of the module's own.
#[derive(Clone, Copy, Debug)]
pub struct Side<'a> {
    pub module: &'a Module,
    pub function: &'a Function,
}

/// A feature that has no model.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{feature} is not supported")]
pub struct Unsupported {
    pub feature: String,
    pub span: Span,
}

impl Unsupported {
    pub fn new(feature: impl ToString) -> Unsupported {
        Unsupported { feature: feature.to_string(), span: Span::default() }
    }

    pub fn at(self, span: Span) -> Unsupported {
        Unsupported { span, ..self }
    }
}
