//! Runs an outside optimizer: IR on its standard input, text or bitcode on its standard output.

mod process;

use std::fmt;
use std::io::ErrorKind;
use std::os::unix::process::ExitStatusExt;
use std::process::Output;
use std::str::FromStr;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use crate::ir::Module;
use crate::syntax;

/// A command such as `opt-22 -passes=instcombine`.
#[derive(Clone, Debug)]
pub struct Optimizer {
    argv: Vec<String>,
    /// The words to run from the first time on that InstCombine's test of its fixpoint stopped the command.
    lenient: Arc<OnceLock<Vec<String>>>,
}

/// Why an optimizer gave no module.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Failure {
    /// It was not found, or could not be started.
    #[error("cannot run the optimizer: {0}")]
    Missing(String),
    #[error("the optimizer crashed with signal {signal}{}", excerpt(stderr))]
    Crash { signal: i32, stderr: String },
    /// It stopped of its own accord, as for input or options that it does not accept.
    #[error("the optimizer exited with status {code}{}", excerpt(stderr))]
    Exit { code: i32, stderr: String },
    #[error("the optimizer did not finish in {} s", .0.as_secs_f64())]
    Hang(Duration),
    /// What it wrote does not parse or verify.
    #[error("the optimizer's output is not valid IR: {0}")]
    Invalid(String),
}

fn excerpt(stderr: &str) -> String {
    stderr.lines().take(12).flat_map(|line| ["\n  ", &line[..line.floor_char_boundary(200)]]).collect()
}

impl Optimizer {
    /// The program, then its arguments. No shell reads them.
    pub fn new(program: impl Into<String>, arguments: impl IntoIterator<Item: Into<String>>) -> Optimizer {
        let argv = std::iter::once(program.into()).chain(arguments.into_iter().map(Into::into)).collect();
        Optimizer { argv, lenient: Arc::default() }
    }

    pub fn argv(&self) -> &[String] {
        &self.argv
    }

    /// The parsed and verified output. No process outlives the call, even if this one is killed.
    pub fn run(&self, input: &str, timeout: Duration) -> Result<Module, Failure> {
        let text = self.run_to_text(input, timeout)?;
        syntax::parse_named("<optimizer's output>", &text).map_err(|error| Failure::Invalid(error.0))
    }

    /// As [`Optimizer::run`], without parsing.
    pub fn run_to_text(&self, input: &str, timeout: Duration) -> Result<String, Failure> {
        let output = self.output(input, timeout)?;
        let stderr = String::from_utf8_lossy(&output.stderr).into_owned();
        // A shell passes on its child's fate in these statuses.
        match output.status.code().unwrap_or_else(|| 128 + output.status.signal().unwrap_or_default()) {
            0 if output.stdout.is_empty() => Err(Failure::Invalid("it wrote nothing to standard output".into())),
            0 => syntax::decode(output.stdout).map_err(|error| Failure::Invalid(error.to_string())),
            126 | 127 => Err(Failure::Missing(stderr.trim().to_owned())),
            code @ 129..=192 => Err(Failure::Crash { signal: code - 128, stderr }),
            code => Err(Failure::Exit { code, stderr }),
        }
    }

    /// All that the command wrote and its status, whatever they are.
    pub fn output(&self, input: &str, timeout: Duration) -> Result<Output, Failure> {
        let run = |argv: &[String]| {
            process::run(argv, input, timeout).map_err(|error| match error.kind() {
                ErrorKind::TimedOut => Failure::Hang(timeout),
                ErrorKind::NotFound => Failure::Missing(format!("`{}` was not found", argv[0])),
                ErrorKind::FileTooLarge => Failure::Invalid(error.to_string()),
                _ => Failure::Missing(format!("`{}`: {error}", argv[0])),
            })
        };
        if let Some(lenient) = self.lenient.get() {
            return run(lenient);
        }
        let output = run(&self.argv)?;
        if output.status.success() || !String::from_utf8_lossy(&output.stderr).contains("did not reach a fixpoint") {
            return Ok(output);
        }
        run(self.lenient.get_or_init(|| self.argv.iter().map(|word| without_fixpoint_test(word)).collect()))
    }
}

/// Named in a pipeline, InstCombine aborts if a second run would change more. That tests LLVM, and is no fault.
fn without_fixpoint_test(word: &str) -> String {
    if !word.contains('=') && word.contains('/') {
        return word.to_owned();
    }
    word.replace("instcombine", "instcombine<no-verify-fixpoint>")
        .replace("aggressive-instcombine<no-verify-fixpoint>", "aggressive-instcombine")
        .replace("<no-verify-fixpoint><", "<no-verify-fixpoint;")
        .replace("<no-verify-fixpoint>-", "-")
}

/// Splits words as a shell does, but leaves `default<O2>` and `loop(licm)` alone. A command with a pipe, a
/// redirection or a variable in front goes to `sh`.
impl FromStr for Optimizer {
    type Err = &'static str;

    fn from_str(command: &str) -> Result<Optimizer, &'static str> {
        let argv = shlex::split(command).ok_or("the command has a quote that is never closed")?;
        let program = argv.first().ok_or("the command is empty")?;
        let is_operator = |word: &str| {
            let operator = ["|", "&&", ";", "<", ">", "2>"].iter().any(|mark| word.starts_with(mark));
            (operator || word.ends_with(';')) && command.contains(word) && !word.contains(' ')
        };
        let assigns = program.split_once('=').is_some_and(|(name, _)| !name.contains('/'));
        let needs_shell = assigns || argv.iter().any(|word| is_operator(word));
        Ok(if needs_shell { Optimizer::new("sh", ["-c", command]) } else { Optimizer::new(program, &argv[1..]) })
    }
}

/// As a shell would read it back.
impl fmt::Display for Optimizer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&command_line(&self.argv))
    }
}

/// The words with the quotes that a shell needs.
pub fn command_line(words: &[impl AsRef<str>]) -> String {
    let is_plain = |word: &str| word.chars().all(|c| c.is_ascii_alphanumeric() || "-_=./,:+@".contains(c));
    let quoter = shlex::Quoter::new().allow_nul(true);
    let quote = |word: &str| match quoter.quote(word) {
        Ok(quoted) if word.is_empty() || !is_plain(word) => quoted.into_owned(),
        _ => word.to_owned(),
    };
    words.iter().map(|word| quote(word.as_ref())).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    const INPUT: &str = "define void @f() {\n  ret void\n}\n";

    fn run(command: &str) -> Result<String, Failure> {
        let optimizer: Optimizer = command.parse().unwrap();
        optimizer.run(INPUT, Duration::from_secs(60)).map(|module| module.to_string())
    }

    #[test]
    fn each_way_to_fail_is_told_apart() {
        assert_eq!(run("cat | cat").as_deref(), Ok(INPUT));
        assert!(matches!(run("no-such-optimizer"), Err(Failure::Missing(_))));
        assert!(matches!(run("cat | no-such-optimizer"), Err(Failure::Missing(_))));
        assert_eq!(
            run("sh -c 'echo oh >&2; kill -SEGV $$'"),
            Err(Failure::Crash { signal: 11, stderr: "oh\n".into() })
        );
        assert_eq!(run("false"), Err(Failure::Exit { code: 1, stderr: String::new() }));
        assert!(matches!(run("echo define"), Err(Failure::Invalid(_))));
        assert!(matches!(run("true"), Err(Failure::Invalid(_))));
        let brief = Duration::from_millis(20);
        assert_eq!(Optimizer::new("sleep", ["600"]).run(INPUT, brief), Err(Failure::Hang(brief)));
    }

    #[test]
    fn pass_pipelines_need_no_quotes() {
        let optimizer: Optimizer = "opt -passes=default<O2>,loop(licm)".parse().unwrap();
        assert_eq!(optimizer.argv(), ["opt", "-passes=default<O2>,loop(licm)"]);
        assert_eq!(optimizer.to_string(), "opt '-passes=default<O2>,loop(licm)'");
    }
}
