//! Code and proofs cannot drift apart. `irproof prove proofs` then proves the rules, and fails on a vacuous one.

use std::collections::BTreeSet;
use std::time::Duration;

use irproof::refine;
use irproof::rules::{self, Rule, Verdict};
use irproof::transforms::{Pass, side_conditions};
use itertools::Itertools;
use strum::IntoEnumIterator;

use crate::inputs;

pub fn rules_of(pass: Pass) -> Vec<Rule> {
    let folder = if pass.to_string() == "vectorize-reductions" { "recurrences".into() } else { pass.to_string() };
    let entries = inputs::files(format!("proofs/{folder}")).into_iter().flat_map(|(_, text)| rules::parse(&text));
    entries.map(|entry| entry.rule.unwrap_or_else(|problem| panic!("{}: {problem}", entry.name))).collect()
}

/// A lemma with several cases has one name, and the case in parentheses.
pub fn proved(pass: Pass) -> BTreeSet<String> {
    rules_of(pass).iter().map(|rule| rule.name.split(" (").next().unwrap().into()).collect()
}

fn applied(pass: Pass) -> BTreeSet<String> {
    let steps = inputs::of(pass).into_iter().flat_map(|input| input.after(pass).1);
    steps.inspect(|step| assert!(!step.rules.is_empty())).flat_map(|step| step.rules).map(String::from).collect()
}

#[test]
fn every_applied_rule_has_a_proof() {
    let unproved = Pass::iter().flat_map(|pass| &applied(pass) - &proved(pass)).collect_vec();
    assert_eq!(unproved, [""; 0]);
}

#[test]
fn every_proved_rule_is_applied() {
    let idle = Pass::iter().flat_map(|pass| &proved(pass) - &applied(pass)).collect_vec();
    assert_eq!(idle, [""; 0]);
}

/// Rules, and the part of each one's precondition that only picks the types for which it is of use.
const LIMITS_ON_TYPES: [(&str, usize); 2] = [("narrow-rotate-", 3), ("idle-lanes-divide-by-one-u", 0)];

#[test]
fn without_any_one_side_condition_a_rule_is_refuted() {
    let patient = rules::Options::new(refine::Options { timeout: Duration::from_secs(60), ..Default::default() });
    let mut spare = Vec::new();
    for rule in Pass::iter().flat_map(rules_of) {
        let is_limit = |index| LIMITS_ON_TYPES.iter().any(|&(name, part)| rule.name.starts_with(name) && part == index);
        for index in side_conditions(&rule).filter(|&index| !is_limit(index)) {
            let mut weakened = rule.clone();
            weakened.precondition.remove(index);
            if !matches!(rules::prove(&weakened, &patient).verdict, Verdict::Refuted(_)) {
                spare.push(format!("{}, condition {}", rule.name, index + 1));
            }
        }
    }
    assert_eq!(spare, [""; 0]);
}
