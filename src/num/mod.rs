//! Concrete numbers: bit-vectors of any width and IEEE 754 floats. The only module that uses `rug`.

mod bits;
pub mod float;
mod format;

pub use bits::Bits;
pub use format::{FloatClass, Format, Rounding};
pub use rug::{Integer, Rational};

/// How the top bit of an integer is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Sign {
    Unsigned,
    Signed,
}
