//! The symbolic domain.
