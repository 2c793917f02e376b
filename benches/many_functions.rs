//! Checks modules of many small functions with the binary, on one core and on two.

use std::fmt::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

const FUNCTIONS: [usize; 3] = [1_000, 10_000, 100_000];
const RUNS: usize = 3;

/// A source and a target, in which `K` is a constant of each pair's own.
const REWRITES: [[&str; 2]; 4] = [
    [
        "%a = add i32 %x, K\n  %b = sub i32 %a, %y\n  %r = mul i32 %b, 8",
        "%a = sub i32 %x, %y\n  %b = add i32 %a, K\n  %r = shl i32 %b, 3",
    ],
    ["%a = xor i32 %x, K\n  %b = xor i32 %a, %y\n  %r = xor i32 %b, K", "%r = xor i32 %y, %x"],
    [
        "%a = or i32 %x, K\n  %b = urem i32 %a, 16\n  %r = add i32 %b, %y",
        "%a = or i32 %x, K\n  %b = and i32 %a, 15\n  %r = add i32 %y, %b",
    ],
    [
        "%a = icmp uge i32 %x, K\n  %r = select i1 %a, i32 %y, i32 0",
        "%a = icmp ult i32 %x, K\n  %r = select i1 %a, i32 0, i32 %y",
    ],
];

fn module(functions: usize) -> String {
    let mut text = String::new();
    for pair in 0..functions / 2 {
        for (half, body) in ["src", "tgt"].iter().zip(REWRITES[pair % REWRITES.len()]) {
            let body = body.replace('K', &(pair + 1).to_string());
            writeln!(text, "define i32 @{half}{pair}(i32 %x, i32 %y) {{\n  {body}\n  ret i32 %r\n}}").unwrap();
        }
    }
    text
}

/// The best wall-clock time of a few runs, from the start of the process to its end.
fn seconds(file: &Path, jobs: usize) -> f64 {
    let once = |_| {
        let mut check = Command::new(env!("CARGO_BIN_EXE_irproof"));
        check.args(["check", "--no-cache", &format!("--jobs={jobs}")]).arg(file).stdout(Stdio::null());
        let start = Instant::now();
        assert!(check.status().unwrap().success(), "every pair is proved");
        start.elapsed().as_secs_f64()
    };
    (0..RUNS).map(once).fold(f64::INFINITY, f64::min)
}

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("many.ll");
    println!("functions  1 job, s  per function, us  2 jobs, s  speed-up");
    for functions in FUNCTIONS {
        std::fs::write(&file, module(functions)).unwrap();
        let (one, two) = (seconds(&file, 1), seconds(&file, 2));
        println!("{functions:9}  {one:8.3}  {:16.1}  {two:9.3}  {:8.2}", one * 1e6 / functions as f64, one / two);
    }
}
