//! An order of the free wires in which decision diagrams stay small.
//!
//! Words that meet in an operation are laid side by side, so that bits of equal weight are neighbours. What steers a
//! whole word, such as a flag or a shift amount, comes first.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::smt::{Kind, Op, Term, Terms};

/// How many low bits of a shift amount steer.
const AMOUNT_BITS: u32 = 7;
const PLACE_BITS: u32 = 16;

#[derive(Default)]
pub struct Order {
    /// For a word that was laid beside another: that one, and the place in it of its own lowest bit.
    beside: FxHashMap<Term, (Term, i64)>,
    amounts: FxHashSet<Term>,
}

impl Order {
    /// `all` has arguments first.
    pub fn new(terms: &Terms, all: &[Term]) -> Order {
        let (mut order, mut first_of_kind) = (Order::default(), FxHashMap::default());
        for &term in all {
            let node = terms.node(term);
            let (Some(&a), Some(&b)) = (node.args.first(), node.args.last()) else { continue };
            let mut lay = |part, whole, place: i64| order.lay(terms, part, whole, place);
            match node.kind {
                Kind::Op(Op::Extract { low, .. }) => lay(term, a, low.into()),
                Kind::Op(Op::Concat) => {
                    [(a, terms.width(b)), (b, 0)].into_iter().for_each(|(part, place)| lay(part, term, place.into()))
                }
                Kind::Op(Op::Mul) if let Some(factor) = terms.as_const(b) => {
                    lay(a, term, factor.trailing_zeros().into())
                }
                Kind::Op(Op::FConvert { from, to }) => {
                    lay(a, term, i64::from(to.precision()) - i64::from(from.precision()))
                }
                Kind::Op(Op::Shl | Op::Shr(_)) => {
                    lay(a, term, 0);
                    order.amounts.insert(b);
                }
                Kind::Op(_) => node.args.iter().for_each(|&arg| lay(arg, if node.width == 1 { b } else { term }, 0)),
                _ => {
                    let first = *first_of_kind.entry(&node.kind).or_insert(term);
                    node.args.iter().zip(&terms.node(first).args).for_each(|(&own, &other)| lay(own, other, 0));
                    lay(term, first, 0);
                }
            }
        }
        for &term in all.iter().rev() {
            if order.amounts.contains(&term) && terms.width(term) > 1 {
                order.amounts.extend(&terms.node(term).args);
            }
        }
        order
    }

    /// The word that stands for all beside `term`, and the place of `term` in it.
    fn anchor(&mut self, term: Term) -> (Term, i64) {
        let (mut anchor, mut place) = (term, 0);
        while let Some(&(next, offset)) = self.beside.get(&anchor) {
            (anchor, place) = (next, place + offset);
        }
        if anchor != term {
            self.beside.insert(term, (anchor, place));
        }
        (anchor, place)
    }

    fn lay(&mut self, terms: &Terms, part: Term, whole: Term, place: i64) {
        if [part, whole].iter().any(|&term| terms.is_const(term) || terms.width(term) == 1) {
            return;
        }
        let ((a, in_a), (b, in_b)) = (self.anchor(part), self.anchor(whole));
        if a > b {
            self.beside.insert(a, (b, in_b + place - in_a));
        } else if a < b {
            self.beside.insert(b, (a, in_a - in_b - place));
        }
    }

    /// The ranks of the bits of `term`, below `2^40`. Higher ranks come first.
    pub fn ranks(&mut self, term: Term, width: u32) -> impl Iterator<Item = u64> + use<> {
        let (anchor, place) = self.anchor(term);
        let steering = if width == 1 { 1 } else { AMOUNT_BITS * u32::from(self.amounts.contains(&term)) };
        (0..width).map(move |index| {
            let weight = (place + i64::from(index) + (1 << (PLACE_BITS - 1))) as u64 % (1 << PLACE_BITS);
            let group = if index < steering { 1 << 23 } else { anchor.index() as u64 % (1 << 23) };
            group << PLACE_BITS | weight
        })
    }
}
