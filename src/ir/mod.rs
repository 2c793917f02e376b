//! LLVM IR as plain data.

mod attribute;
mod cfg;
mod constant;
mod function;
mod instruction;
mod intrinsic;
mod metadata;
mod module;
mod opcode;
mod types;

pub use attribute::{Access, Attr, Attrs, CallAttrs, Captured, Captures, MemoryEffects};
pub use cfg::Cfg;
pub use constant::{Constant, ConstantExpr, ConstantKind};
pub use function::{Block, BlockId, Function, InstId, Param};
pub use instruction::{Atomic, Bundle, Call, Callee, Inst, MemoryAccess, Op, OtherInst, Value};
pub use intrinsic::Intrinsic;
pub use metadata::{DebugRecord, Metadata};
pub use module::{Global, Module};
pub use opcode::{BinaryOp, CastOp, Flags, FloatOp, FloatPredicate, IntPredicate};
pub use types::{FunctionType, StructType, Type};

/// A name without its sigil or quotes.
pub type Name = std::sync::Arc<str>;

/// A place in the text that was parsed, counted from 1. Zero for what a program built.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct Span {
    pub line: u32,
    pub column: u32,
}
