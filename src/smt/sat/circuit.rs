//! Gates with structural hashing, and requirements on their outputs.

use std::ops::Not;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::smt::{Budget, Stop};

/// What a gate takes, here and in CaDiCaL, with room to spare.
pub const BYTES_PER_GATE: u64 = 900;
/// The budget is looked at once in so many gates.
pub const CHECK_INTERVAL: usize = 1 << 12;

/// A gate's output, or its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Wire(u32);

impl Wire {
    pub const FALSE: Wire = Wire(0);
    pub const TRUE: Wire = Wire(1);

    pub fn constant(value: bool) -> Wire {
        Wire(value.into())
    }

    pub fn as_const(self) -> Option<bool> {
        (self.gate() == 0).then_some(self.is_negated())
    }

    pub fn of(gate: usize) -> Wire {
        Wire((gate as u32) << 1)
    }

    pub fn gate(self) -> usize {
        (self.0 >> 1) as usize
    }

    pub fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }

    /// Given the value of each gate.
    pub fn value(self, gates: &[bool]) -> bool {
        gates[self.gate()] != self.is_negated()
    }

    pub fn negated_if(self, negate: bool) -> Wire {
        Wire(self.0 ^ u32::from(negate))
    }
}

impl Not for Wire {
    type Output = Wire;

    fn not(self) -> Wire {
        self.negated_if(true)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Gate {
    /// With its rank in the order of decision diagrams.
    Input(u64),
    And([Wire; 2]),
    Xor([Wire; 2]),
    Select([Wire; 3]),
    Majority([Wire; 3]),
}

impl Gate {
    pub fn inputs(&self) -> &[Wire] {
        match self {
            Gate::Input(_) => &[],
            Gate::And(inputs) | Gate::Xor(inputs) => inputs,
            Gate::Select(inputs) | Gate::Majority(inputs) => inputs,
        }
    }
}

/// Whether the requirements can be met.
pub enum Verdict {
    /// With the value of each gate.
    Sat(Vec<bool>),
    Unsat,
    Open,
}

pub struct Circuit {
    pub gates: Vec<Gate>,
    /// Of each, one wire must be true.
    pub requirements: Vec<SmallVec<[Wire; 4]>>,
    /// By gate, how many others read it. The count saturates.
    pub readers: Vec<u8>,
    shared: FxHashMap<Gate, Wire>,
    budget: Budget,
    /// Once this is set, gates are no longer built and nothing may be decided.
    stop: Option<Stop>,
}

impl Circuit {
    pub fn new(budget: Budget) -> Circuit {
        Circuit {
            gates: vec![Gate::Input(0)],
            requirements: Vec::new(),
            readers: vec![0],
            shared: FxHashMap::default(),
            budget,
            stop: None,
        }
    }

    /// Why nothing more can be built, if so.
    pub fn status(&self) -> Result<(), Stop> {
        self.stop.clone().map_or(Ok(()), Err)
    }

    pub fn is_stopped(&self) -> bool {
        self.stop.is_some()
    }

    /// Checks that the budget has room for the gates so far and for `more`.
    pub fn reserve(&mut self, more: u64) {
        if (self.gates.len() as u64 + more).saturating_mul(BYTES_PER_GATE) > self.budget.memory {
            self.stop = Some(Stop::Memory);
        } else if self.budget.is_over() {
            self.stop = Some(Stop::Timeout);
        }
    }

    fn push(&mut self, gate: Gate) -> Wire {
        if self.gates.len().is_multiple_of(CHECK_INTERVAL) {
            self.reserve(0);
        }
        if self.is_stopped() {
            return Wire::FALSE;
        }
        for input in gate.inputs() {
            self.readers[input.gate()] = self.readers[input.gate()].saturating_add(1);
        }
        self.gates.push(gate);
        self.readers.push(0);
        Wire::of(self.gates.len() - 1)
    }

    fn share(&mut self, gate: Gate) -> Wire {
        self.shared.get(&gate).copied().unwrap_or_else(|| {
            let wire = self.push(gate);
            self.shared.insert(gate, wire);
            wire
        })
    }

    pub fn input(&mut self, rank: u64) -> Wire {
        self.push(Gate::Input(rank))
    }

    pub fn and(&mut self, a: Wire, b: Wire) -> Wire {
        match (a.min(b), a.max(b)) {
            (Wire::TRUE, b) => b,
            (a, b) if a == b => a,
            (a, b) if a == Wire::FALSE || a == !b => Wire::FALSE,
            (a, b) => self.share(Gate::And([a, b])),
        }
    }

    pub fn or(&mut self, a: Wire, b: Wire) -> Wire {
        !self.and(!a, !b)
    }

    pub fn xor(&mut self, a: Wire, b: Wire) -> Wire {
        let plain = match (Wire(a.0.min(b.0) & !1), Wire(a.0.max(b.0) & !1)) {
            (Wire::FALSE, b) => b,
            (a, b) if a == b => Wire::FALSE,
            (a, b) => self.share(Gate::Xor([a, b])),
        };
        plain.negated_if(a.is_negated() != b.is_negated())
    }

    pub fn select(&mut self, condition: Wire, a: Wire, b: Wire) -> Wire {
        match condition {
            _ if condition.is_negated() => self.select(!condition, b, a),
            _ if condition == Wire::FALSE || a == b => b,
            _ if a == !b => self.xor(condition, b),
            _ if a == Wire::TRUE || a == condition => self.or(condition, b),
            _ if a == Wire::FALSE || a == !condition => self.and(!condition, b),
            _ if b == Wire::TRUE || b == !condition => self.or(!condition, a),
            _ if b == Wire::FALSE || b == condition => self.and(condition, a),
            _ if a.is_negated() => !self.share(Gate::Select([condition, !a, !b])),
            _ => self.share(Gate::Select([condition, a, b])),
        }
    }

    pub fn majority(&mut self, a: Wire, b: Wire, c: Wire) -> Wire {
        let mut inputs = [a, b, c];
        inputs.sort_unstable();
        match inputs {
            [Wire::FALSE, b, c] => self.and(b, c),
            [Wire::TRUE, b, c] => self.or(b, c),
            [a, b, c] if a == b || b == c => b,
            [a, b, c] if a == !b => c,
            [a, b, c] if b == !c => a,
            [a, ..] if a.is_negated() => !self.share(Gate::Majority(inputs.map(Not::not))),
            _ => self.share(Gate::Majority(inputs)),
        }
    }

    /// Requires one of `wires` to be true.
    pub fn require_any(&mut self, wires: &[Wire]) {
        if !wires.contains(&Wire::TRUE) {
            self.requirements.push(wires.iter().copied().filter(|&wire| wire != Wire::FALSE).collect());
        }
    }

    /// The next gate under `pending` that is not done though its inputs are. The caller does it.
    pub fn next_ready(&self, pending: &mut Vec<usize>, is_done: impl Fn(usize) -> bool) -> Option<usize> {
        loop {
            let gate = *pending.last()?;
            match self.gates[gate].inputs().iter().find(|input| !is_done(input.gate())) {
                Some(input) => pending.push(input.gate()),
                None if is_done(gate) => _ = pending.pop(),
                None => return pending.pop(),
            }
        }
    }

    /// The value of each gate, given those of the inputs.
    pub fn evaluate(&self, input: impl Fn(usize) -> bool) -> Vec<bool> {
        let mut values = Vec::with_capacity(self.gates.len());
        for (number, gate) in self.gates.iter().enumerate() {
            let of = |wire: Wire| wire.value(&values);
            let value = match *gate {
                Gate::Input(_) => number > 0 && input(number),
                Gate::And([a, b]) => of(a) && of(b),
                Gate::Xor([a, b]) => of(a) != of(b),
                Gate::Select([condition, a, b]) => of(if of(condition) { a } else { b }),
                Gate::Majority([a, b, c]) => of(if of(a) == of(b) { a } else { c }),
            };
            values.push(value);
        }
        values
    }
}
