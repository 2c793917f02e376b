//! Minimization.
