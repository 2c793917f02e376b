//! LLVM IR as plain data.

mod attribute;
mod cfg;
mod constant;
mod extract;
mod function;
mod instruction;
mod intrinsic;
mod layout;
mod metadata;
mod module;
mod name;
mod opcode;
mod print;
mod signature;
mod triple;
mod types;
mod verify;

pub use attribute::{Access, Attr, Attrs, CallAttrs, Captured, Captures, MemoryEffects};
pub use cfg::Cfg;
pub use constant::{Constant, ConstantExpr, ConstantKind};
pub use function::{Block, BlockId, Function, InstId, Param};
pub use instruction::{Atomic, Bundle, Call, Callee, Inst, MemoryAccess, Op, OtherInst, Piece, Value};
pub use intrinsic::Intrinsic;
pub use layout::DataLayout;
pub use metadata::{DebugRecord, Metadata};
pub use module::{Global, Module};
pub use name::{Name, unescape_bytes, unquote};
pub use opcode::{BinaryOp, CastOp, Flags, FloatOp, FloatPredicate, IntPredicate};
pub use print::{Printer, global_name};
pub use types::{FunctionType, StructType, Type};
pub use verify::{VerifyError, verify, verify_function, verify_globals};

/// A place in the text that was parsed, counted from 1. Zero for what a program built.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct Span {
    pub line: u32,
    pub column: u32,
}
