//! The values of a goal's terms under an assignment that changes a little at a time.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHasher};

use crate::num::Bits;
use crate::smt::Kind;
use crate::smt::model::{Step, Tape};

/// Everything is by position on the tape.
pub struct Trial {
    pub tape: Tape,
    pub values: Vec<Bits>,
    /// The terms that changed since the last update, and whether there has been none yet.
    changed: Vec<bool>,
    is_new: bool,
    /// Of each application of a function, a hash of the function and the arguments.
    keys: Vec<u64>,
    first_with: FxHashMap<u64, usize>,
}

impl Trial {
    pub fn new(tape: Tape) -> Trial {
        let first = |step: &Step| match &step.kind {
            Kind::Const(bits) => bits.clone(),
            _ => Bits::zero(step.width),
        };
        let (values, length) = (tape.steps.iter().map(first).collect(), tape.steps.len());
        let (changed, keys) = (vec![false; length], vec![0; length]);
        Trial { tape, values, changed, is_new: true, keys, first_with: FxHashMap::default() }
    }

    /// Gives a value to the application of a symbol. Of two applications to equal arguments, the first decides.
    pub fn set(&mut self, position: usize, value: Bits) {
        self.changed[position] |= self.values[position] != value;
        self.values[position] = value;
    }

    /// The application that decided the value of this one in the last update.
    pub fn leader(&self, position: usize) -> usize {
        let args = |at: usize| self.tape.steps[at].args.iter().map(|&arg| &self.values[arg as usize]);
        let is_same = |&first: &usize| {
            first < position
                && self.tape.steps[first].kind == self.tape.steps[position].kind
                && args(first).eq(args(position))
        };
        self.first_with.get(&self.keys[position]).copied().filter(is_same).unwrap_or(position)
    }

    /// Evaluates what the new values bear on.
    pub fn update(&mut self) {
        self.first_with.clear();
        for position in 0..self.values.len() {
            let step = &self.tape.steps[position];
            let is_stale = self.is_new || step.args.iter().any(|&arg| self.changed[arg as usize]);
            match step.kind {
                Kind::Op(op) if is_stale => self.set(position, step.evaluate(op, &self.values)),
                Kind::Symbol(symbol) if !step.args.is_empty() => {
                    if is_stale {
                        let mut hasher = FxHasher::default();
                        symbol.hash(&mut hasher);
                        step.args.iter().for_each(|&arg| self.values[arg as usize].hash(&mut hasher));
                        self.keys[position] = hasher.finish();
                    }
                    if *self.first_with.entry(self.keys[position]).or_insert(position) != position {
                        self.set(position, self.values[self.leader(position)].clone());
                    }
                }
                _ => {}
            }
        }
        self.changed.fill(false);
        self.is_new = false;
    }
}
