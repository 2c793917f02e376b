//! irproof as its users meet it: the text that it reads and writes, and the binary's commands.

mod bad_input;
mod cache;
mod check;
mod docs;
mod explain;
#[path = "../../examples/own-pass/src/lib.rs"]
mod own_pass;
mod reports;
mod run;
mod shards;
mod stress;
mod support;
mod syntax;
mod verifier;
