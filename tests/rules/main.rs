//! The rule language and its prover.

mod command;
mod language;
mod verdicts;

use irproof::rules::{self, Options, Proof, Rule, Universe};

/// The only rule of a text in which a backslash ends a line.
fn rule(text: &str) -> Rule {
    let mut entries = rules::parse(&text.replace(" \\ ", "\n"));
    assert_eq!(entries.len(), 1, "{text}");
    entries.remove(0).rule.unwrap_or_else(|problem| panic!("{text}: {problem}"))
}

fn up_to(max_width: u32) -> Options {
    Options { universe: Universe { max_width, lanes: vec![1, 2, 4] }, ..Options::default() }
}

fn proof(text: &str) -> Proof {
    rules::prove(&rule(text), &up_to(6))
}
