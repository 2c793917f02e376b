//! Assumptions, under which every later rewrite of a store works. Only the solver's own stores make any.

use super::prelude::*;
use crate::smt::facts::Facts;

impl Terms {
    /// Takes the truth value `atom` to be `holds` from now on. False if that contradicts what is known.
    pub(in crate::smt) fn assume(&mut self, atom: Term, holds: bool) -> bool {
        self.restrict(atom, Facts::constant(1, holds.into())) && self.assume_of_operands(atom, holds).unwrap_or(true)
    }

    fn assume_of_operands(&mut self, atom: Term, holds: bool) -> Option<bool> {
        Some(match self.view(atom) {
            Binary(Op::Less(sign), a, b) => {
                let (x, y) = Facts::given_less(sign, &self.facts(a)?, &self.facts(b)?, holds);
                self.restrict(a, x) && self.restrict(b, y)
            }
            Binary(Op::Eq, a, b) if holds => {
                let (old, new) = if self.rank(a) < self.rank(b) && !self.is_const(b) { (a, b) } else { (b, a) };
                if self.is_const(old) || old < new {
                    self.rewriter.aliases.insert(new, old);
                }
                self.restrict(a, self.facts(b)?) && self.restrict(b, self.facts(a)?)
            }
            Binary(Op::Eq, a, b) if self.is_const(b) => self.restrict(a, self.facts(a)?.without(&self.facts(b)?)),
            Unary(Op::FIs(format, classes), a) => {
                let left = self.classes(format, a) & if holds { classes } else { !classes };
                self.known_classes.insert(a, (format, left));
                !left.is_empty()
            }
            _ => true,
        })
    }

    /// Adds to the facts of a term, and of what it is a slice or an extension of.
    fn restrict(&mut self, term: Term, facts: Facts) -> bool {
        let Some(facts) = self.facts(term).map(|known| known.and(&facts)) else { return true };
        if facts.is_empty() {
            return false;
        }
        self.known[term.index()] = Some(facts);
        match self.view(term) {
            Unary(Op::Extract { low, .. }, x) if self.facts(x).is_some() => {
                self.restrict(x, Facts::from_bits(self.width(x), facts.zeros << low, facts.ones << low))
            }
            Unary(Op::Extend(..), x) if !matches!(self.op(x), Some(Op::Extract { .. } | Op::Extend(..))) => {
                let width = self.width(x);
                self.restrict(x, Facts::of(Op::Extract { low: 0, width }, &facts, &facts, width))
            }
            _ => true,
        }
    }

    /// The simplest term that is known to equal `term`.
    pub(in crate::smt) fn resolve(&mut self, term: Term) -> Term {
        let term = self.rewriter.aliases.get(&term).copied().unwrap_or(term);
        match self.known[term.index()].as_ref().and_then(Facts::value) {
            Some(value) if !self.is_const(term) => self.constant(value),
            _ => term,
        }
    }
}
