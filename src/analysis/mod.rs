//! Facts about functions, kept in side tables.

pub mod facts;
pub mod loops;
pub mod recurrence;
