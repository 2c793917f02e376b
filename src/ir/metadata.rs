//! Metadata and debug records.

use super::{Name, Value};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Metadata {
    Null,
    /// `!7`: an entry of [`Module::metadata`](super::Module::metadata).
    Ref(u32),
    String(Name),
    Value(Value),
    Tuple {
        distinct: bool,
        items: Vec<Metadata>,
    },
    /// `!DIArgList(...)`.
    ArgList(Vec<Value>),
    /// Any other specialized node, such as `!DILocation(...)`, as written.
    Specialized(Name),
}

/// `#dbg_value(...)` and its kin.
#[derive(Clone, Debug, PartialEq)]
pub struct DebugRecord {
    pub kind: Name,
    pub arguments: Vec<Metadata>,
}
