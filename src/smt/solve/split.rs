//! Takes a goal apart: into cases of several kinds, and into parts that share no symbol.

use rustc_hash::{FxHashMap, FxHashSet};

use super::domain::{Domain, Domains};
use super::shape::is_costly;
use crate::smt::term::View;
use crate::smt::{Kind, Op, Term, Terms};

/// More cases than this are dealt with in groups.
const MAX_CASES: usize = 64;
/// As many as a shift amount or a power of two of 128 bits has.
const MAX_VALUES: u64 = 129;

/// Sets of conjuncts, one of which can hold exactly if `conjuncts` can. The disjunction that is split is the one that
/// reaches the latest terms, which in a refinement query is the list of ways to fail.
pub fn cases(terms: &mut Terms, conjuncts: &[Term], most: usize) -> Option<Vec<Vec<Term>>> {
    let disjunction = |&conjunct: &Term| match terms.view(conjunct) {
        View::Unary(Op::Not, inner) if terms.op(inner) == Some(Op::And) => {
            Some((terms.reachable(&[inner]).len(), conjunct, inner))
        }
        _ => None,
    };
    let (_, chosen, inner) = conjuncts.iter().rev().take(MAX_CASES).filter_map(disjunction).max()?;
    let negations = terms.conjuncts(inner);
    let case = |group: &[Term]| {
        let all = group.iter().copied().reduce(|a, b| terms.raw(Op::And, &[a, b])).expect("a group is not empty");
        let case = match terms.literal(all) {
            (atom, true) => terms.raw(Op::Not, &[atom]),
            (atom, false) => atom,
        };
        conjuncts.iter().map(|&conjunct| if conjunct == chosen { case } else { conjunct }).collect()
    };
    Some(negations.chunks(negations.len().div_ceil(most.min(MAX_CASES))).map(case).collect())
}

/// The terms of few values that shift amounts come from, and the listed ones that costly operations do, the earliest
/// first. With those constant, a shift is mere wiring.
pub fn pivots(terms: &Terms, goal: Term, order: &[Term]) -> Vec<(Term, Domain)> {
    let (mut amounts, mut operands) = (FxHashSet::<Term>::default(), FxHashSet::<Term>::default());
    for &term in order.iter().rev() {
        let (args, is_shift) = (&terms.node(term).args, matches!(terms.op(term), Some(Op::Shl | Op::Shr(_))));
        let below =
            if amounts.contains(&term) && terms.width(term) > 1 { 0 } else { args.len() - usize::from(is_shift) };
        amounts.extend(&args[below..]);
        if is_shift || operands.contains(&term) || is_costly(terms, term) {
            operands.extend(args);
        }
    }
    if operands.is_empty() {
        return Vec::new();
    }
    let (domains, mut derived) = (Domains::new(terms, &terms.conjuncts(goal)), FxHashSet::default());
    let mut pivots = Vec::new();
    for &term in order.iter().filter(|term| operands.contains(term) && terms.width(**term) > 1) {
        let domain = domains.of(terms, term);
        let steers = amounts.contains(&term) || matches!(domain, Domain::List(_));
        if terms.node(term).args.iter().any(|arg| derived.contains(arg)) {
            derived.insert(term);
        } else if steers && (2..=MAX_VALUES).contains(&domain.size()) {
            derived.insert(term);
            pivots.push((term, domain));
        }
    }
    pivots
}

/// The condition whose selects steer the most operands of functions, products, quotients and float operations.
/// Circuits take those for unrelated until lemmas tie them, while under either truth value many become one term.
pub fn steering_condition(terms: &Terms, goal: Term) -> Option<Term> {
    let (mut steered_by, mut counts) = (FxHashMap::<Term, Term>::default(), FxHashMap::<Term, u32>::default());
    for term in terms.reachable(&[goal]) {
        let node = terms.node(term);
        let inherited = node.args.iter().filter_map(|arg| steered_by.get(arg).copied()).min();
        if let Some(condition) = inherited.filter(|_| terms.op(term).is_none() || is_costly(terms, term)) {
            *counts.entry(condition).or_default() += 1;
        }
        let own = match terms.view(term) {
            View::Ternary(Op::Ite, condition, ..) => Some(terms.literal(condition).0),
            _ => inherited,
        };
        steered_by.extend(own.filter(|_| node.width > 1).map(|condition| (term, condition)));
    }
    counts.into_iter().max_by_key(|&(condition, count)| (count, condition)).map(|(condition, _)| condition)
}

/// The conjuncts in groups that share no symbol.
pub fn independent_parts(terms: &Terms, conjuncts: &[Term]) -> Vec<Vec<Term>> {
    let order = terms.reachable(conjuncts);
    let position = |term: &Term| order.binary_search(term).expect("the term is reachable");
    let mut leaders: Vec<usize> = (0..order.len()).collect();
    let mut first_use = FxHashMap::default();
    for (own, &term) in order.iter().enumerate() {
        let node = terms.node(term);
        let same_symbol =
            if let Kind::Symbol(symbol) = node.kind { Some(*first_use.entry(symbol).or_insert(own)) } else { None };
        for other in node.args.iter().filter(|&&arg| !terms.is_const(arg)).map(position).chain(same_symbol) {
            let (a, b) = (leader(&mut leaders, own), leader(&mut leaders, other));
            leaders[a.max(b)] = a.min(b);
        }
    }
    let mut parts = std::collections::BTreeMap::<usize, Vec<Term>>::new();
    for conjunct in conjuncts {
        parts.entry(leader(&mut leaders, position(conjunct))).or_default().push(*conjunct);
    }
    parts.into_values().collect()
}

fn leader(leaders: &mut [usize], mut member: usize) -> usize {
    while leaders[member] != member {
        leaders[member] = leaders[leaders[member]];
        member = leaders[member];
    }
    member
}
