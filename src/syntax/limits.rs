//! The largest input that is read. Each limit is far above what real code has.

/// Bytes in one file.
pub const FILE_SIZE: usize = 256 << 20;
/// Levels of types, constants or metadata inside one another.
pub const NESTING: u32 = 256;
/// Bits in an integer.
pub const INT_WIDTH: u32 = 1 << 16;
/// Lanes in a vector.
pub const LANES: u32 = 1 << 16;
/// Fields in a type, with each named struct written out, once for a run of the same.
pub const TYPE_FIELDS: u32 = 1 << 22;
/// Bytes that splats, shuffle masks and wide integers may expand to, on top of a multiple of the file's size.
pub const EXPANSION: usize = 128 << 20;

pub(super) fn file_too_large() -> String {
    format!("the input is larger than the limit of {} MiB", FILE_SIZE >> 20)
}
