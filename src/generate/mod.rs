//! Random functions and mutations.
