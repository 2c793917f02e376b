//! The generator, the reducer and campaigns.

mod campaign;
mod findings;
mod generate;
mod properties;
mod reduce_input;
mod reduce_pair;

use std::path::Path;
use std::process::{Command, Output};

use irproof::ir::Module;
use irproof::refine::{self, Side, Verdict};

fn irproof(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_irproof"));
    command.current_dir(folder).args(arguments);
    command
}

fn stderr(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into()
}

fn is_installed(program: &str) -> bool {
    Command::new(program).arg("--version").output().is_ok()
}

fn parse(text: &str) -> Module {
    irproof::syntax::parse(text).unwrap_or_else(|error| panic!("{}\n{text}", error.message))
}

fn sides(module: &Module) -> [Side<'_>; 2] {
    ["src", "tgt"].map(|name| Side { module, function: &module.functions[name] })
}

fn check(module: &Module) -> Verdict {
    let [source, target] = sides(module);
    refine::check(source, target, &refine::Options::default())
}

/// The opcodes of a function, in order.
fn opcodes(module: &Module, name: &str) -> String {
    let function = &module.functions[name];
    function.inst_ids().map(|id| function[id].op.keyword().to_string()).collect::<Vec<_>>().join(" ")
}
