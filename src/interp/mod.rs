//! The concrete domain.
