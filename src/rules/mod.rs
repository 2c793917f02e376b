//! The `.opt` language.
