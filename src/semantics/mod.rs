//! What each instruction means.
