//! The rewriter, against the evaluation of terms that were built without it.

use std::collections::BTreeMap;

use irproof::num::Bits;
use irproof::smt::{Op, Symbol, Term, Terms};

use crate::random::{Generator, effort, inputs, table};

/// Checks some random terms, which share one store, and counts the rewrites.
fn check(mut generator: Generator, seed: u64, fired: &mut BTreeMap<&'static str, u64>) {
    let inputs = inputs(&mut generator);
    let mut normal = Terms::new();
    for depth in [2, 2, 3, 3] {
        let root = generator.any(depth);
        let rewritten = normal.import(&generator.terms, root);
        let (expected, found) = (table(&generator.terms, root, &inputs), table(&normal, rewritten, &inputs));
        if let Some(row) = (0..inputs.len()).find(|&row| expected[row] != found[row]) {
            let (before, after) = (generator.terms.listing(root), normal.listing(rewritten));
            panic!("seed {seed}, at {:?}: {:?} became {:?}\n{before}\n{after}", inputs[row], expected[row], found[row]);
        }
    }
    for (name, count) in normal.rewrite_counts() {
        *fired.entry(name).or_default() += count;
    }
}

#[test]
fn every_rewrite_fires_and_keeps_the_value() {
    let mut fired = BTreeMap::new();
    for seed in 0..effort(12_000) {
        check(Generator::integers(seed, [2, 3, 3, 4][seed as usize % 4], 2), seed, &mut fired);
    }
    for seed in 0..effort(3_000) {
        check(Generator::floats(seed), seed, &mut fired);
    }
    fired.retain(|_, count| *count == 0);
    assert_eq!(fired, BTreeMap::new(), "these never fired");
}

#[test]
fn rewrites_keep_the_value_at_real_widths() {
    for seed in 0..effort(6_000) {
        let width = [8, 32, 63, 64, 65, 127, 128, 129][seed as usize % 8];
        check(Generator::integers(seed, width, 3), seed, &mut BTreeMap::new());
    }
}

fn variables<const N: usize>(terms: &mut Terms, width: u32) -> [Term; N] {
    std::array::from_fn(|name| terms.symbol(Symbol(u64::from(width) << 32 | name as u64), &[], width))
}

#[test]
fn stored_bytes_rejoin_in_either_order() {
    let mut terms = Terms::new();
    let ([x, y], [condition]) = (variables(&mut terms, 32), variables(&mut terms, 1));
    let sum = terms.apply(Op::Add, &[x, y]);
    let bytes = [0, 8, 16, 24].map(|low| {
        let arms = [sum, x].map(|word| terms.apply(Op::Extract { low, width: 8 }, &[word]));
        terms.apply(Op::Ite, &[condition, arms[0], arms[1]])
    });
    let upward = bytes.into_iter().reduce(|low, high| terms.apply(Op::Concat, &[high, low]));
    let downward = bytes.into_iter().rev().reduce(|high, low| terms.apply(Op::Concat, &[high, low]));
    let expected = Some(terms.apply(Op::Ite, &[condition, sum, x]));
    assert_eq!((upward, downward), (expected, expected));
}

#[test]
fn addresses_are_a_base_and_a_constant() {
    let mut terms = Terms::new();
    let [p, i] = variables(&mut terms, 64);
    let [four, eight] = [4, 8].map(|offset| terms.constant(Bits::new(64, offset)));
    let (a, b) = (terms.apply(Op::Add, &[p, four]), terms.apply(Op::Add, &[eight, i]));
    let (a, b) = (terms.apply(Op::Add, &[a, i]), terms.apply(Op::Add, &[b, p]));
    let base = terms.apply(Op::Add, &[i, p]);
    assert_eq!(terms.split_offset(b), (Some(base), Bits::new(64, 8)));
    let equal = terms.apply(Op::Eq, &[a, b]);
    assert_eq!(terms.as_const(equal), Some(&Bits::zero(1)));
}

#[test]
fn a_long_disjunction_excludes_any_part_of_itself() {
    let mut terms = Terms::new();
    let flags: [Term; 300] = variables(&mut terms, 1);
    let all = flags.into_iter().reduce(|a, b| terms.apply(Op::Or, &[a, b])).unwrap();
    let some = flags.into_iter().rev().step_by(17).reduce(|a, b| terms.apply(Op::Or, &[a, b])).unwrap();
    let none = terms.apply(Op::Not, &[all]);
    let both = terms.apply(Op::And, &[none, some]);
    assert_eq!(terms.as_const(both), Some(&Bits::zero(1)));
}

#[test]
fn deep_chains_need_no_deep_stack_and_few_terms() {
    let mut terms = Terms::new();
    let [x, y] = variables(&mut terms, 32);
    let mut chain = x;
    for step in 0..100_000 {
        chain = terms.apply([Op::Add, Op::Mul, Op::Xor, Op::Sub][step % 4], &[chain, [x, y, y][step % 3]]);
    }
    let low = terms.apply(Op::Extract { low: 0, width: 8 }, &[chain]);
    let swapped = terms.substitute(&[low], &mut [(x, y), (y, x)].into_iter().collect());
    assert_ne!(swapped, [low]);
    assert!(terms.len() < 500_000);
}
