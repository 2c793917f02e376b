//! Runs an outside optimizer command.
