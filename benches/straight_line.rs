//! Proves straight-line pairs of growing size that differ by a few local rewrites. No argument is `noundef`.
//!
//! `cargo bench --bench straight_line`

use std::fmt::Write;
use std::time::{Duration, Instant};

use irproof::refine::{Options, Side, Verdict, check};

const ARGUMENTS: usize = 4;
const REWRITES: usize = 5;
const SEEDS: u64 = 5;

/// The source's and the target's way to compute `%r` from `%a` and `%b`.
const FOLDS: [(&str, &str); 5] = [
    ("%r = mul i32 %a, 8", "%r = shl i32 %a, 3"),
    ("%r.1 = and i32 %a, %b\n%r.2 = or i32 %a, %b\n%r = add i32 %r.1, %r.2", "%r = add i32 %a, %b"),
    ("%r.1 = or i32 %a, %b\n%r.2 = and i32 %a, %b\n%r = sub i32 %r.1, %r.2", "%r = xor i32 %a, %b"),
    ("%r.1 = xor i32 %a, -1\n%r.2 = add i32 %r.1, 1\n%r = add i32 %r.2, %b", "%r = sub i32 %b, %a"),
    ("%r.1 = icmp ult i32 %a, %b\n%r = select i1 %r.1, i32 %a, i32 %b", "%r = call i32 @llvm.umin.i32(i32 %a, i32 %b)"),
];

/// Each value uses the one before it and another recent one, so that all are live and most are read twice.
fn pair(size: usize, seed: u64) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut bodies = [String::new(), String::new()];
    for index in ARGUMENTS..ARGUMENTS + size {
        let opcodes = ["add", "xor", "sub", "add nsw", "mul", "xor", "or", "and", "add", "xor"];
        let kept = match random.u8(..8) {
            0 => format!("%r = lshr i32 %a, {}", random.u8(1..8)),
            1 => format!("%r = xor i32 %a, {}", random.i32(..)),
            _ => format!("%r = {} i32 %a, %b", opcodes[random.usize(..opcodes.len())]),
        };
        let is_rewritten = (index - ARGUMENTS + 1).is_multiple_of(size / REWRITES.min(size / 5));
        let (old, new) = if is_rewritten { FOLDS[random.usize(..FOLDS.len())] } else { (&*kept, &*kept) };
        let other = if random.u8(..4) == 0 { random.usize(..ARGUMENTS) } else { index - random.usize(2..=ARGUMENTS) };
        for (body, text) in bodies.iter_mut().zip([old, new]) {
            let names = [("%r", index), ("%a", index - 1), ("%b", other)];
            let text = names.iter().fold(text.to_owned(), |text, (old, new)| text.replace(old, &format!("%v{new}")));
            writeln!(body, "{text}").expect("a string takes any text");
        }
    }
    let function = |name, body| {
        format!(
            "define i32 @{name}(i32 %v0, i32 %v1, i32 %v2, i32 %v3) {{\n{body}ret i32 %v{}\n}}\n",
            ARGUMENTS + size - 1
        )
    };
    function("src", &bodies[0]) + &function("tgt", &bodies[1])
}

fn peak_megabytes() -> i64 {
    // SAFETY: all zeros is a valid `rusage`, and the call only fills it in.
    unsafe {
        let mut usage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_SELF, &mut usage);
        usage.ru_maxrss / 1024
    }
}

fn main() {
    println!("{:>12} {:>8} {:>12} {:>12} {:>8}", "instructions", "proved", "median ms", "slowest ms", "peak MB");
    for size in [10, 100, 1_000, 10_000] {
        let (mut times, mut proved): (Vec<Duration>, _) = (Vec::new(), 0);
        for text in (0..SEEDS).map(|seed| pair(size, seed)) {
            let start = Instant::now();
            let module = irproof::syntax::parse(&text).expect("the pair is valid");
            let side = |name: &str| Side { module: &module, function: &module.functions[name] };
            match check(side("src"), side("tgt"), &Options::default()) {
                Verdict::Proved(_) => proved += 1,
                other => eprintln!("{size} instructions: {other:?}"),
            }
            times.push(start.elapsed());
        }
        times.sort();
        let [median, slowest] = [times.len() / 2, times.len() - 1].map(|index| times[index].as_secs_f64() * 1e3);
        println!(
            "{size:>12} {:>8} {median:>12.1} {slowest:>12.1} {:>8}",
            format!("{proved}/{SEEDS}"),
            peak_megabytes()
        );
    }
}
