//! A scratch folder in which to run the binary, and pairs with known verdicts.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};
use std::time::Duration;

use irproof::optimizer::{Failure, Optimizer};
use serde_json::Value;
use tempfile::TempDir;

pub const IRPROOF: &str = env!("CARGO_BIN_EXE_irproof");

/// `@src{suffix}` and `@tgt{suffix}`, of four lines each, which return one instruction on `i8 %x`.
pub fn pair(suffix: &str, source: &str, target: &str) -> String {
    function(&format!("src{suffix}"), source) + &function(&format!("tgt{suffix}"), target)
}

pub fn function(name: &str, instruction: &str) -> String {
    format!("define i8 @\"{name}\"(i8 %x) {{\n  %r = {instruction}\n  ret i8 %r\n}}\n")
}

pub fn right(suffix: &str) -> String {
    pair(suffix, "mul i8 %x, 2", "shl i8 %x, 1")
}

/// Wrong only at 127.
pub fn wrong(suffix: &str) -> String {
    pair(suffix, "add i8 %x, 1", "add nsw i8 %x, 1")
}

pub fn unsupported(suffix: &str) -> String {
    pair(suffix, "va_arg ptr null, i8", "va_arg ptr undef, i8")
}

/// Refuting this takes the factors of a product of two 64-bit primes.
pub fn too_hard(suffix: &str) -> String {
    format!(
        "define i1 @src{suffix}(i64 noundef %a, i64 noundef %b) {{
           %x = zext i64 %a to i128
           %y = zext i64 %b to i128
           %product = mul i128 %x, %y
           %r = icmp eq i128 %product, {}
           ret i1 %r
         }}
         define i1 @tgt{suffix}(i64 noundef %a, i64 noundef %b) {{
           ret i1 false
         }}\n",
        9_876_543_210_987_654_379_u128 * 12_345_678_901_234_567_891
    )
}

/// What this version of `opt` prints for the text.
pub fn through_opt(version: u32, text: &str) -> Result<String, Failure> {
    Optimizer::new(format!("opt-{version}"), ["-S"]).run_to_text(text, Duration::from_secs(60))
}

pub struct Folder(TempDir);

#[derive(Debug)]
pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Folder {
        let folder = Folder(TempDir::new().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    /// A shell that runs in this folder, finds `irproof`, and keeps its cache in `cache`.
    pub fn command(&self, script: &str) -> Command {
        let binaries = PathBuf::from(IRPROOF).with_file_name("");
        let mut shell = Command::new("bash");
        shell.args(["-c", script]).current_dir(self.0.path()).env("XDG_CACHE_HOME", self.path("cache"));
        shell.env("PATH", format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap()));
        shell
    }

    pub fn run(&self, script: &str) -> Ran {
        let Output { status, stdout, stderr } = self.command(script).output().unwrap();
        let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(!stderr.contains("panicked"), "{script}: {stderr}");
        Ran { status: status.code().unwrap_or(-1), stdout, stderr }
    }
}

impl Ran {
    pub fn records(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// Each record as `name verdict`.
    pub fn verdicts(&self) -> Vec<String> {
        let words = |record: &Value| Some(format!("{} {}", record["name"].as_str()?, record["verdict"].as_str()?));
        self.records().iter().filter_map(words).collect()
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Ran {
        assert_eq!(self.status, status, "\n{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn prints(self, text: &str) -> Ran {
        assert!(self.stdout.contains(text), "no `{text}` in:\n{}", self.stdout);
        self
    }

    #[track_caller]
    pub fn logs(self, text: &str) -> Ran {
        assert!(self.stderr.contains(text), "no `{text}` in:\n{}", self.stderr);
        self
    }
}
