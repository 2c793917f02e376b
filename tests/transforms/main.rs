//! The transforms, and their ties to `proofs/`.

mod chains;
mod command;
mod inputs;
mod outputs;
mod pairing;
mod scale;
mod soundness;
mod windows;
