//! The command line.

mod analyze;
mod check;
mod fuzz;
mod opt;
mod prove;
mod reduce;
mod run;

use std::process::ExitCode;

use clap::Parser;

type Error = Box<dyn std::error::Error + Send + Sync>;

/// How a command ended, from the mildest to the gravest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Success,
    Inconclusive,
    Refuted,
    BadInput,
}

#[derive(Parser)]
#[command(version, about)]
enum Command {
    /// Check that each target function refines its source
    Check(check::Args),
    /// Prove rewrite rules for every type and constant
    Prove(prove::Args),
    /// Run irproof's transforms and print the IR
    Opt(opt::Args),
    /// Classify every loop-header phi
    Analyze(analyze::Args),
    /// Interpret a function
    Run(run::Args),
    /// Minimize a refuted pair, or an input that an optimizer miscompiles
    Reduce(reduce::Args),
    /// Run a fuzz campaign
    Fuzz(fuzz::Args),
}

pub fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Check(args) => check::run(args),
        Command::Prove(args) => prove::run(args),
        Command::Opt(args) => opt::run(args),
        Command::Analyze(args) => analyze::run(args),
        Command::Run(args) => run::run(args),
        Command::Reduce(args) => reduce::run(args),
        Command::Fuzz(args) => fuzz::run(args),
    };
    let status = outcome.unwrap_or_else(|error| {
        eprintln!("error: {error}");
        Status::BadInput
    });
    ExitCode::from(match status {
        Status::Success => 0,
        Status::Refuted => 1,
        Status::BadInput => 2,
        Status::Inconclusive => 3,
    })
}
