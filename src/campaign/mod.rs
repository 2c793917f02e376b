//! Fuzz campaigns.
