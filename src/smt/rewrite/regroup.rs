//! Associative and commutative operations: all groupings of the same operands are the one that was built first.
//!
//! Keeping the first grouping, in place of a sorted one, keeps its parts shared with their other users.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::prelude::*;
use crate::num::Sign;

const MAX_OPERANDS: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Family {
    Op(Op),
    Minimum(Sign),
    Maximum(Sign),
}

type Members = SmallVec<[Term; 4]>;
pub type Groups = FxHashMap<(Family, Members), Term>;

/// A select as the smaller or the larger of its arms.
fn extremum(t: &Terms, condition: Term, then: Term, otherwise: Term) -> Option<Family> {
    let Binary(Op::Less(sign), x, y) = t.view(condition) else { return None };
    // `x < k + 1` chooses between `x` and `k` as well as `x < k` does.
    let is_bound = |arm: Term| {
        let next = |(arm, y): (&Bits, &Bits)| arm.compare(y, sign).is_lt() && y.sub(arm).is_one();
        arm == y || t.as_const(arm).zip(t.as_const(y)).is_some_and(next)
    };
    if then == x && is_bound(otherwise) {
        Some(Family::Minimum(sign))
    } else {
        (otherwise == x && is_bound(then)).then_some(Family::Maximum(sign))
    }
}

/// The sorted operands of a tree of one family, unless they are too many.
fn members(t: &Terms, family: Family, a: Term, b: Term) -> Option<Members> {
    let (mut pending, mut members): (SmallVec<[Term; 16]>, Members) = (smallvec![a, b], Members::new());
    while let Some(term) = pending.pop() {
        match t.view(term) {
            Binary(Op::Mul, _, y) if t.is_const(y) => members.push(term),
            Binary(op, x, y) if family == Family::Op(op) => pending.extend([x, y]),
            Ternary(Op::Ite, condition, x, y) if extremum(t, condition, x, y) == Some(family) => pending.extend([x, y]),
            _ => members.push(term),
        }
        if pending.len() + members.len() > MAX_OPERANDS {
            return None;
        }
    }
    members.sort_unstable_by_key(|&member| (t.is_const(member), member));
    Some(members)
}

fn representative(t: &mut Terms, key: (Family, Members), op: Op, args: &[Term]) -> Term {
    if let Some(&known) = t.rewriter.groups.get(&key) {
        return known;
    }
    let term = t.raw(op, args);
    t.rewriter.groups.insert(key, term);
    term
}

pub fn regroup(t: &mut Terms, op: Op, [a, b, _]: Operands) -> Option<Term> {
    if op == Op::And && t.width(a) == 1 {
        return None;
    }
    let mut members = members(t, Family::Op(op), a, b)?;
    let count = members.len();
    match op {
        Op::Mul => {}
        Op::Xor => {
            members = members.into_iter().dedup_with_count().filter(|run| run.0 % 2 == 1).map(|run| run.1).collect()
        }
        _ => members.dedup(),
    }
    let constants = members.iter().filter(|&&member| t.is_const(member)).count();
    if op == Op::Xor && members.len() < count || constants > 1 {
        let (variables, constants) = members.split_at(members.len() - constants);
        let parts = [variables, constants].map(|part| part.iter().copied().reduce(|x, y| t.binary(op, x, y)));
        return Some(parts.into_iter().flatten().reduce(|x, y| t.binary(op, x, y)).unwrap_or_else(|| t.like(a, 0)));
    }
    (count > 2).then(|| representative(t, (Family::Op(op), members), op, &[a, b]))
}

pub fn regroup_extremum(t: &mut Terms, op: Op, [condition, a, b]: Operands) -> Option<Term> {
    let family = extremum(t, condition, a, b)?;
    let mut members = members(t, family, a, b)?;
    members.dedup();
    Some(representative(t, (family, members), op, &[condition, a, b]))
}
