//! Times each transform on chains of up to 100,000 instructions, beside `opt-22` on the same files.

#[path = "../tests/transforms/chains.rs"]
mod chains;

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use irproof::syntax;
use irproof::transforms::{self, Options, Pass};
use wait_timeout::ChildExt;

const SIZES: [usize; 3] = [1_000, 10_000, 100_000];
const LIMIT: Duration = Duration::from_secs(20);

fn llvm_arguments(pass: Pass) -> &'static [&'static str] {
    match pass {
        Pass::Casts => &["-passes=instcombine<no-verify-fixpoint>"],
        Pass::Reassociate => &["-passes=reassociate"],
        Pass::Float2Int => &["-passes=float2int"],
        _ => &[
            "-mtriple=thumbv8.1m.main-none-none-eabi",
            "-mattr=+mve.fp",
            "-bugpoint-enable-legacy-pm",
            "-mve-laneinterleave",
        ],
    }
}

fn milliseconds(time: Duration) -> String {
    format!("{:.1}", time.as_secs_f64() * 1e3)
}

/// The time of a whole process, or why it has none.
fn time(command: &mut Command) -> String {
    let start = Instant::now();
    let Ok(mut child) = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn() else { return "missing".into() };
    match child.wait_timeout(LIMIT).expect("the child can be waited for") {
        Some(status) if status.success() => milliseconds(start.elapsed()),
        Some(_) => "crashed".into(),
        None => {
            child.kill().and_then(|()| child.wait()).expect("the child can be stopped");
            format!(">{}", LIMIT.as_millis())
        }
    }
}

fn main() {
    let file = tempfile::Builder::new().suffix(".ll").tempfile().expect("a temporary file can be made");
    println!(
        "{:<18}{:<22}{:>13}{:>10}{:>12}{:>12}",
        "pass", "chain", "instructions", "pass ms", "irproof ms", "opt-22 ms"
    );
    for chain in &chains::ALL {
        for size in SIZES {
            let text = chain.text(size);
            std::fs::write(&file, &text).expect("the file can be written");
            let module = syntax::parse(&text).expect("the chain is valid");
            let mut function = module.functions[0].clone();
            let start = Instant::now();
            transforms::run(chain.pass, &module, &mut function, &Options::default());
            let alone = milliseconds(start.elapsed());
            let passes = format!("--passes={}", chain.pass);
            let ours = time(Command::new(env!("CARGO_BIN_EXE_irproof")).args(["opt", &passes]).arg(file.path()));
            let llvm = time(
                Command::new("opt-22")
                    .env("LLVM_DISABLE_SYMBOLIZATION", "1")
                    .arg("-S")
                    .args(llvm_arguments(chain.pass))
                    .arg(file.path()),
            );
            println!("{:<18}{:<22}{size:>13}{alone:>10}{ours:>12}{llvm:>12}", chain.pass, chain.name);
        }
    }
}
