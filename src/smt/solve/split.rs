//! Takes a goal apart: into cases, and into parts that share no symbol.

use rustc_hash::FxHashMap;

use crate::smt::term::View;
use crate::smt::{Kind, Op, Term, Terms};

/// More cases than this are dealt with in groups.
const MAX_CASES: usize = 64;

/// Sets of conjuncts, one of which can hold exactly if `conjuncts` can. The disjunction that is split is the one that
/// reaches the latest terms, which in a refinement query is the list of ways to fail.
pub fn cases(terms: &mut Terms, conjuncts: &[Term]) -> Option<Vec<Vec<Term>>> {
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
    Some(negations.chunks(negations.len().div_ceil(MAX_CASES)).map(case).collect())
}

/// The condition whose selects steer the most operands of functions, products, quotients and float operations.
/// Circuits take those for unrelated until lemmas tie them, while under either truth value many become one term.
pub fn steering_condition(terms: &Terms, goal: Term) -> Option<Term> {
    let (mut steered_by, mut counts) = (FxHashMap::<Term, Term>::default(), FxHashMap::<Term, u32>::default());
    for term in terms.reachable(&[goal]) {
        let node = terms.node(term);
        let inherited = node.args.iter().filter_map(|arg| steered_by.get(arg).copied()).min();
        let is_costly = match node.kind {
            Kind::Op(Op::Mul) => !terms.is_const(node.args[1]),
            Kind::Op(Op::Div(_) | Op::Rem(_) | Op::MulOverflows(_)) => true,
            Kind::Op(op) => op.float_result().is_some() && !matches!(op, Op::FNeg(_) | Op::FAbs(_) | Op::WithNan(_)),
            _ => true,
        };
        if let Some(condition) = inherited.filter(|_| is_costly) {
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
