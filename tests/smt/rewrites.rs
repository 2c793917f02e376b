//! The rewriter, against the evaluation of terms that were built without it.

use std::collections::BTreeMap;

use irproof::num::Bits;
use irproof::smt::{Kind, Op, Symbol, Term, Terms, simplify};

use crate::random::{Generator, effort, every_input, inputs, table};
use crate::shapes::{self, Instance};

type Counts = BTreeMap<&'static str, u64>;

fn count(store: &Terms, fired: &mut Counts) {
    store.rewrite_counts().into_iter().for_each(|(name, count)| *fired.entry(name).or_default() += count);
}

fn assert_equivalent(name: &str, before: (&Terms, Term), after: (&Terms, Term), inputs: &[Vec<Bits>]) {
    let (expected, found) = (table(before.0, before.1, inputs), table(after.0, after.1, inputs));
    if let Some(row) = (0..inputs.len()).find(|&row| expected[row] != found[row]) {
        let (before, after) = (before.0.listing(before.1), after.0.listing(after.1));
        panic!("{name}, at {:?}: {:?} became {:?}\n{before}\n{after}", inputs[row], expected[row], found[row]);
    }
}

/// Checks some random terms, which share one store, and counts the rewrites.
fn check(mut generator: Generator, seed: u64, fired: &mut Counts) {
    let inputs = inputs(&mut generator);
    let mut normal = Terms::new();
    for depth in [2, 2, 3, 3] {
        let root = generator.any(depth);
        let rewritten = normal.import(&generator.terms, root);
        assert_equivalent(&format!("seed {seed}"), (&generator.terms, root), (&normal, rewritten), &inputs);
    }
    count(&normal, fired);
}

/// Under a premise only truth values can be compared, so the shape is equated with one more variable.
fn check_shape(Instance { name, mut terms, width, premise, root }: Instance, fired: &mut Counts) {
    let variables =
        terms.reachable(&[root]).into_iter().filter(|&term| matches!(terms.node(term).kind, Kind::Symbol(_)));
    let mut inputs = every_input(width, variables.count() as u32);
    let mut normal = Terms::new();
    let Some(premise) = premise else {
        let rewritten = normal.import(&terms, root);
        count(&normal, fired);
        return assert_equivalent(&name, (&terms, root), (&normal, rewritten), &inputs);
    };
    let values = table(&terms, root, &inputs);
    let result = terms.symbol(Symbol(inputs[0].len() as u64), &[], terms.width(root));
    inputs.iter_mut().zip(values).for_each(|(input, value)| input.push(value));
    let equal = terms.apply(Op::Eq, &[root, result]);
    let goal = terms.apply(Op::And, &[premise, equal]);
    let copy = normal.import(&terms, goal);
    let (simple, copy) = simplify(&normal, copy);
    count(&simple, fired);
    assert_equivalent(&name, (&terms, goal), (&simple, copy), &inputs);
}

#[test]
fn every_rewrite_fires_and_keeps_the_value() {
    let mut fired = BTreeMap::new();
    for seed in 0..effort(9_000) {
        check(Generator::integers(seed, [2, 3, 3, 4][seed as usize % 4], 2), seed, &mut fired);
    }
    for seed in 0..effort(1_500) {
        check(Generator::floats(seed), seed, &mut fired);
    }
    shapes::instances().for_each(|instance| check_shape(instance, &mut fired));
    fired.retain(|_, count| *count < 2);
    assert_eq!(fired, BTreeMap::new(), "these hardly fired");
}

#[test]
fn a_goal_keeps_its_value_under_its_own_conjuncts() {
    for seed in 0..effort(6_000) {
        let mut generator =
            if seed % 8 == 0 { Generator::floats(seed / 8) } else { Generator::integers(seed, 3 + seed as u32 % 2, 2) };
        let (goal, inputs, mut normal) = (generator.goal(), inputs(&mut generator), Terms::new());
        let copy = normal.import(&generator.terms, goal);
        let (simple, copy) = simplify(&normal, copy);
        assert_equivalent(&format!("seed {seed}"), (&generator.terms, goal), (&simple, copy), &inputs);
    }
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
