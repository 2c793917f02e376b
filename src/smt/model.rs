//! Values for symbols, and the evaluation of terms under them.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Kind, Op, Symbol, Term, Terms};
use crate::num::Bits;

/// A value for every symbol at every argument: zero where none was set.
#[derive(Clone, Default, Debug, PartialEq, Eq)]
pub struct Model {
    tables: FxHashMap<Symbol, BTreeMap<Box<[Bits]>, Bits>>,
}

impl Model {
    pub fn get(&self, symbol: Symbol, args: &[Bits], width: u32) -> Bits {
        self.entry(symbol, args).cloned().unwrap_or_else(|| Bits::zero(width))
    }

    /// The value, if it was set.
    pub fn entry(&self, symbol: Symbol, args: &[Bits]) -> Option<&Bits> {
        self.tables.get(&symbol)?.get(args)
    }

    /// The arguments at which `symbol` was set, in order, with its values there.
    pub fn entries(&self, symbol: Symbol) -> impl Iterator<Item = (&[Bits], &Bits)> {
        self.tables.get(&symbol).into_iter().flatten().map(|(args, value)| (&**args, value))
    }

    pub(super) fn variables(&self) -> impl Iterator<Item = (Symbol, &Bits)> {
        self.tables.keys().filter_map(|&symbol| Some((symbol, self.entry(symbol, &[])?)))
    }

    pub fn set(&mut self, symbol: Symbol, args: &[Bits], value: Bits) {
        self.tables.entry(symbol).or_default().insert(args.into(), value);
    }

    /// Takes over the entries of a model of other symbols.
    pub(super) fn merge(&mut self, other: Model) {
        self.tables.extend(other.tables);
    }

    pub fn evaluate(&self, terms: &Terms, roots: &[Term]) -> Vec<Bits> {
        let tape = Tape::new(terms, roots);
        let mut values = Vec::new();
        tape.run(&mut values, |_, symbol, args, width| self.get(symbol, args, width));
        roots.iter().map(|&root| values[tape.position(root)].clone()).collect()
    }
}

/// The terms under some roots, laid out to be evaluated many times.
pub(super) struct Tape {
    pub terms: Vec<Term>,
    pub steps: Vec<Step>,
}

pub(super) struct Step {
    pub kind: Kind,
    /// Positions on the tape.
    pub args: SmallVec<[u32; 4]>,
    pub width: u32,
}

impl Step {
    /// The value of `op` on this step's arguments, given the values by position.
    #[inline]
    pub fn evaluate(&self, op: Op, values: &[Bits]) -> Bits {
        let last = self.args.len() - 1;
        let at = |index: usize| &values[self.args[index] as usize];
        op.evaluate(&[at(0), at(last.min(1)), at(last)][..=last])
    }
}

impl Tape {
    pub fn new(terms: &Terms, roots: &[Term]) -> Tape {
        let mut tape = Tape { terms: terms.reachable(roots), steps: Vec::new() };
        let step = |&term| {
            let node = terms.node(term);
            let args = node.args.iter().map(|&arg| tape.position(arg) as u32).collect();
            Step { kind: node.kind.clone(), args, width: node.width }
        };
        tape.steps = tape.terms.iter().map(step).collect();
        tape
    }

    pub fn position(&self, term: Term) -> usize {
        self.terms.binary_search(&term).expect("the term is on the tape")
    }

    /// The completed `model`, if it makes the last term true.
    pub fn confirm(&self, mut model: Model, suggest: impl FnMut(Term) -> Option<Bits>) -> Option<Model> {
        self.complete(&mut model, suggest).last()?.is_one().then_some(model)
    }

    /// Sets each application that `model` lacks as `suggest` says, or to zero, and gives every term's value.
    pub fn complete(&self, model: &mut Model, mut suggest: impl FnMut(Term) -> Option<Bits>) -> Vec<Bits> {
        let mut values = Vec::new();
        self.run(&mut values, |position, symbol, args, width| {
            model.entry(symbol, args).cloned().unwrap_or_else(|| {
                let value = suggest(self.terms[position]).unwrap_or_else(|| Bits::zero(width));
                model.set(symbol, args, value.clone());
                value
            })
        });
        values
    }

    /// Leaves each term's value at its position. `symbol` is told the position, symbol, arguments and width.
    pub fn run(&self, values: &mut Vec<Bits>, mut symbol: impl FnMut(usize, Symbol, &[Bits], u32) -> Bits) {
        values.clear();
        values.reserve(self.steps.len());
        for (position, step) in self.steps.iter().enumerate() {
            let at = |index: u32| &values[index as usize];
            let value = match (&step.kind, &*step.args) {
                (Kind::Const(bits), _) => bits.clone(),
                (&Kind::Symbol(name), args) => {
                    let args: SmallVec<[Bits; 4]> = args.iter().map(|&arg| at(arg).clone()).collect();
                    symbol(position, name, &args, step.width)
                }
                (&Kind::Op(op), _) => step.evaluate(op, values),
            };
            values.push(value);
        }
    }
}
