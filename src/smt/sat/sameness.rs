//! When two words are equal for no reason but that their selects pick the same terms.
//!
//! A SAT solver would have to show that for each bit and each path, and for functions only after lemmas.

use rustc_hash::FxHashMap;

use crate::smt::term::View::Ternary;
use crate::smt::{Op, Term, Terms};

/// The pairs of terms that one equation may look at, and how deep it may go.
const FUEL: u32 = 2_000;
const MAX_DEPTH: u32 = 200;

#[derive(Default)]
pub struct Sameness {
    known: FxHashMap<(Term, Term), Term>,
    fuel: u32,
}

impl Sameness {
    /// A truth value that implies `a == b`, made of truth values under them.
    pub fn condition(&mut self, t: &mut Terms, a: Term, b: Term) -> Term {
        self.fuel = FUEL;
        self.of(t, a, b, 0)
    }

    fn of(&mut self, t: &mut Terms, a: Term, b: Term, depth: u32) -> Term {
        let (a, b) = (a.max(b), a.min(b));
        if a == b || t.width(a) != t.width(b) {
            return t.truth(a == b);
        }
        if t.width(a) == 1 {
            return t.equal(a, b);
        }
        if let Some(&known) = self.known.get(&(a, b)) {
            return known;
        }
        if self.fuel == 0 || depth == MAX_DEPTH {
            return t.truth(false);
        }
        self.fuel -= 1;
        let same = self.expand(t, a, b, depth + 1);
        self.known.insert((a, b), same);
        same
    }

    fn expand(&mut self, t: &mut Terms, a: Term, b: Term, depth: u32) -> Term {
        let (condition, arms) = match (t.view(a), t.view(b)) {
            (Ternary(Op::Ite, c, p, q), Ternary(Op::Ite, d, x, y)) if c == d => (c, [(p, x), (q, y)]),
            (Ternary(Op::Ite, c, p, q), _) => (c, [(p, b), (q, b)]),
            (_, Ternary(Op::Ite, c, x, y)) => (c, [(a, x), (a, y)]),
            _ if t.node(a).kind != t.node(b).kind => return t.truth(false),
            _ => {
                let (first, mut second) = (t.node(a).args.clone(), t.node(b).args.clone());
                let straight = self.of_all(t, &first, &second, depth);
                if !t.op(a).is_some_and(Op::commutes) {
                    return straight;
                }
                second.swap(0, 1);
                let crossed = self.of_all(t, &first, &second, depth);
                return t.or(straight, crossed);
            }
        };
        let [then, otherwise] = arms.map(|(a, b)| self.of(t, a, b, depth));
        t.ite(condition, then, otherwise)
    }

    fn of_all(&mut self, t: &mut Terms, first: &[Term], second: &[Term], depth: u32) -> Term {
        let mut all = t.truth(true);
        for (&a, &b) in first.iter().zip(second) {
            if !t.is_zero(all) {
                let same = self.of(t, a, b, depth);
                all = t.and(all, same);
            }
        }
        all
    }
}
