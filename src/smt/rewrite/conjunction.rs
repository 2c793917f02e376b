//! Conjunctions of truth values, kept as Patricia tries whose nodes are the `And` terms themselves.
//!
//! A set of literals has one trie, so conjunctions are equal up to order and repetition exactly when they are the
//! same term. Adding a literal costs a logarithm, and merging skips what both sides share. A literal's key is next to
//! its negation's, so contradictions meet. The keys only steer: each step is a valid law whatever they are.

use rustc_hash::FxHashMap;

use super::prelude::*;

/// The steps that one request may take. Past them a conjunction is left as it is, and counts as one literal.
const FUEL: u32 = 400;

pub type Spans = FxHashMap<Term, Span>;

/// The keys that agree with `key` above the lowest `level` bits.
#[derive(Clone, Copy)]
pub struct Span {
    key: u64,
    level: u32,
}

impl Span {
    fn covers(self, other: Span) -> bool {
        (self.key ^ other.key) >> self.level == 0
    }

    /// Which half of this span holds `other`.
    fn side(self, other: Span) -> usize {
        (other.key >> (self.level - 1) & 1) as usize
    }
}

fn span(t: &Terms, term: Term) -> Span {
    t.rewriter.spans.get(&term).copied().unwrap_or_else(|| {
        let (atom, positive) = t.literal(term);
        Span { key: (atom.index() as u64) << 1 | u64::from(positive), level: 0 }
    })
}

fn halves(t: &Terms, trie: Term) -> [Term; 2] {
    [t.node(trie).args[0], t.node(trie).args[1]]
}

/// The conjunction of two tries that lie apart, or of a constant and a trie.
fn join(t: &mut Terms, a: Term, b: Term) -> Term {
    for (constant, other) in [(a, b), (b, a)] {
        if t.is_const(constant) {
            return if t.is_zero(constant) { constant } else { other };
        }
    }
    let (x, y) = (span(t, a), span(t, b));
    let trie = t.raw(Op::And, &if x.key < y.key { [a, b] } else { [b, a] });
    t.rewriter.spans.insert(trie, Span { key: x.key, level: 64 - (x.key ^ y.key).leading_zeros() });
    trie
}

fn union(t: &mut Terms, a: Term, b: Term, fuel: &mut u32) -> Option<Term> {
    *fuel = fuel.checked_sub(1)?;
    if a == b {
        return Some(a);
    }
    if t.are_complements(a, b) {
        return Some(t.truth(false));
    }
    let (x, y) = (span(t, a), span(t, b));
    let ((a, x), (b, y)) = if x.level >= y.level { ((a, x), (b, y)) } else { ((b, y), (a, x)) };
    if x.level == 0 || !x.covers(y) {
        return Some(join(t, a, b));
    }
    let mut parts = halves(t, a);
    if x.level == y.level {
        for (part, other) in parts.iter_mut().zip(halves(t, b)) {
            *part = union(t, *part, other, fuel)?;
        }
    } else {
        parts[x.side(y)] = union(t, parts[x.side(y)], b, fuel)?;
    }
    Some(if parts == halves(t, a) { a } else { join(t, parts[0], parts[1]) })
}

/// What is left to say of `trie` where `known` holds.
fn remainder(t: &mut Terms, trie: Term, known: Term, fuel: &mut u32) -> Option<Term> {
    *fuel = fuel.checked_sub(1)?;
    if trie == known || t.are_complements(trie, known) {
        return Some(t.truth(trie == known));
    }
    let (x, y) = (span(t, trie), span(t, known));
    if y.level > x.level && y.covers(x) {
        return remainder(t, trie, halves(t, known)[y.side(x)], fuel);
    }
    if x.level == 0 || !x.covers(y) {
        return Some(trie);
    }
    let [low, high] = halves(t, trie);
    let parts = [remainder(t, low, known, fuel)?, remainder(t, high, known, fuel)?];
    Some(if parts == [low, high] { trie } else { join(t, parts[0], parts[1]) })
}

pub fn merge_conjuncts(t: &mut Terms, _: Op, [a, b, _]: Operands) -> Option<Term> {
    if t.width(a) == 1 { union(t, a, b, &mut { FUEL }) } else { None }
}

/// `s & !(s & r)` is `s & !r`.
pub fn drop_known_conjuncts(t: &mut Terms, _: Op, [known, b, _]: Operands) -> Option<Term> {
    let Unary(Op::Not, trie) = t.view(b) else { return None };
    t.rewriter.spans.get(&trie)?;
    let rest = remainder(t, trie, known, &mut { FUEL })?;
    (rest != trie).then(|| build!(t, and(known, not(rest))))
}
