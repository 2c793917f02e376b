//! The bodies of the targets in `fuzz/`, on seeded bytes.

use irproof::campaign::properties::*;
use irproof::generate::{Case, Options, Profile, seeded_bytes};
use irproof::transforms::Pass;

fn for_seeds(count: u64, property: impl Fn(&[u8])) {
    (0..count).for_each(|seed| property(&seeded_bytes(seed, &Options::default())[seed as usize % 2..]));
}

/// The text with a few pieces deleted, doubled or overwritten.
fn damaged(text: &str, seed: u64) -> Vec<u8> {
    let (mut bytes, mut random) = (text.as_bytes().to_vec(), fastrand::Rng::with_seed(seed));
    for _ in 0..random.u8(..4) {
        let start = random.usize(..bytes.len());
        let piece = start..bytes.len().min(start + random.usize(1..8));
        match random.u8(..3) {
            0 => drop(bytes.drain(piece)),
            1 => drop(bytes.splice(start..start, bytes[piece].to_vec())),
            _ => bytes[start] = random.u8(..),
        }
    }
    bytes
}

#[test]
fn parse_ir() {
    (0..3000).for_each(|seed| {
        ir_parses_or_is_refused(&damaged(&Case::seeded(seed, &Options::default()).module.to_string(), seed))
    });
}

#[test]
fn parse_rules() {
    let rule = "Name: shift\nPre: isPowerOf2(C1) && C2 u< width(%x)\n%a = mul nsw %x, C1\n%r = lshr %a, C2\n=>\n%r = shl %x, log2(C1) - C2\n";
    (0..3000).for_each(|seed| rules_parse_or_are_refused(&damaged(rule, seed)));
}

#[test]
fn print() {
    for_seeds(2000, printing_loses_nothing);
}

#[test]
fn terms() {
    for_seeds(1000, rewriting_keeps_values);
}

#[test]
fn encoder() {
    for_seeds(400, interpreter_agrees_with_encoder);
}

#[test]
fn reduce() {
    for_seeds(100, reduction_keeps_the_failure);
}

#[test]
fn transforms() {
    for (pass, profile) in [
        (Pass::Casts, Profile::Casts),
        (Pass::Reassociate, Profile::Associative),
        (Pass::Float2Int, Profile::IntegerFloats),
        (Pass::InterleaveLanes, Profile::Lanes),
        (Pass::VectorizeReductions, Profile::Loops),
    ] {
        for_seeds(60, |bytes| transform_is_right(pass, profile, bytes));
    }
}
