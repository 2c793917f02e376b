//! Puts terms in the place of variables.

use rustc_hash::FxHashMap;

use super::{Formula, Lane};
use crate::encode::Symbolic;
use crate::smt::Term;

#[derive(Clone)]
pub struct Substitution<'d> {
    pub domain: &'d Symbolic,
    values: FxHashMap<Term, Term>,
    /// The values, and every term that they were applied to so far.
    results: FxHashMap<Term, Term>,
}

impl<'d> Substitution<'d> {
    pub fn new(domain: &'d Symbolic) -> Self {
        Substitution { domain, values: FxHashMap::default(), results: FxHashMap::default() }
    }

    pub fn of(variable: Term, value: Formula<'d>) -> Self {
        let mut substitution = Substitution::new(value.domain);
        substitution.define(variable, value);
        substitution
    }

    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    pub fn has(&self, variable: Term) -> bool {
        self.values.contains_key(&variable)
    }

    /// Beside the other definitions, none of which applies to the value.
    pub fn define(&mut self, variable: Term, value: Formula<'d>) {
        self.values.insert(variable, value.raw);
        self.results.clear();
    }

    /// After the other definitions, so that it applies to their values too.
    pub fn define_last(&mut self, variable: Term, value: Formula<'d>) {
        let (variables, values): (Vec<Term>, Vec<Term>) = self.values.iter().unzip();
        let values = self.domain.terms_mut().substitute(&values, &mut FxHashMap::from_iter([(variable, value.raw)]));
        self.values = variables.into_iter().zip(values).collect();
        self.define(variable, value);
    }

    pub fn apply(&mut self, word: Formula<'d>) -> Formula<'d> {
        if self.values.is_empty() {
            return word;
        } else if self.results.is_empty() {
            self.results.clone_from(&self.values);
        }
        word.with(self.domain.terms_mut().substitute(&[word.raw], &mut self.results)[0])
    }

    pub fn lane(&mut self, lane: Lane<'d>) -> Lane<'d> {
        let plain = Lane::new(self.apply(lane.bits), self.apply(lane.poison));
        if lane.is_pointer() { plain.with_origin(self.apply(lane.origin())) } else { plain }
    }
}
