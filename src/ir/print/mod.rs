//! Writes IR as text.
//!
//! Where LLVM 22 still reads an older spelling with the same meaning, that is the one written, so that older
//! optimizers can read the text too.

mod attribute;
mod constant;
mod function;
mod instruction;
mod module;
mod text;

pub use function::Printer;
pub use text::global_name;
