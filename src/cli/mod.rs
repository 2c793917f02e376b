//! The command line.

mod analyze;
mod cache;
mod check;
mod files;
mod fuzz;
mod opt;
mod options;
mod pairs;
mod prove;
mod reduce;
mod report;
mod run;
mod session;
mod sink;
mod verdict;

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

pub use crate::report::Status;

type Error = Box<dyn std::error::Error + Send + Sync>;

/// For every thread that checks. Pages that are never touched cost nothing.
const STACK_SIZE: usize = 64 << 20;

const EXIT_STATUSES: &str = "Exit status: 0 proved, 1 refuted, 2 bad usage or input, 3 inconclusive.";

#[derive(Parser)]
#[command(name = "irproof", about, after_help = EXIT_STATUSES, disable_version_flag = true)]
#[command(arg_required_else_help = true, args_conflicts_with_subcommands = true, args_override_self = true)]
struct Cli {
    /// Print the version, the build and the solvers
    #[arg(long, short = 'V')]
    version: bool,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(clap::Subcommand)]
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
    /// Merge the JSON results of runs or shards into one report
    Report(report::Args),
    /// Print a script that completes irproof's commands and options
    #[command(after_help = "Example:\n  source <(irproof completions bash)")]
    Completions { shell: clap_complete::Shell },
}

pub fn main() -> ExitCode {
    // SAFETY: no handler is installed. A write past a limit on file size then fails as on a full disk.
    unsafe { libc::signal(libc::SIGXFSZ, libc::SIG_IGN) };
    let cli = Cli::parse();
    let thread = std::thread::Builder::new().stack_size(STACK_SIZE).spawn(|| dispatch(cli));
    let outcome =
        thread.map_err(Error::from).and_then(|thread| thread.join().or(Err("irproof failed; this is a bug"))?);
    let status = outcome.unwrap_or_else(|error| {
        log(format_args!("error: {error}"));
        Status::BadInput
    });
    ExitCode::from(match status {
        Status::Success => 0,
        Status::Refuted => 1,
        Status::BadInput => 2,
        Status::Inconclusive => 3,
    })
}

fn dispatch(cli: Cli) -> Result<Status, Error> {
    match cli.command {
        None => print(&version()),
        Some(Command::Check(args)) => check::run(args),
        Some(Command::Prove(args)) => prove::run(args),
        Some(Command::Opt(args)) => opt::run(args),
        Some(Command::Analyze(args)) => analyze::run(args),
        Some(Command::Run(args)) => run::run(args),
        Some(Command::Reduce(args)) => reduce::run(args),
        Some(Command::Fuzz(args)) => fuzz::run(args),
        Some(Command::Report(args)) => report::run(args),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "irproof", &mut script);
            print(&String::from_utf8_lossy(&script))
        }
    }
}

/// Names all the code that a verdict depends on.
fn version() -> String {
    use rustsat::solvers::Solve;
    let (release, build) = (env!("CARGO_PKG_VERSION"), env!("IRPROOF_BUILD"));
    format!(
        "irproof {release} (build {build})\nZ3 {}\n{}\n",
        env!("IRPROOF_Z3_VERSION"),
        rustsat_cadical::CaDiCaL::default().signature()
    )
}

/// Writes to standard output. Unlike `print!`, it fails without a panic.
fn print(text: &str) -> Result<Status, Error> {
    files::write(Path::new("-"), text).map(|()| Status::Success)
}

/// Writes a line to standard error, if that is still open.
fn log(line: impl Display) {
    io::stderr().write_all(format!("{line}\n").as_bytes()).ok();
}
