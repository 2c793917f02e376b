//! Known bits, sign bits and ranges.
