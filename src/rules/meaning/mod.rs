//! What constant expressions and conditions mean, written once over a machine that computes or emits IR.

mod condition;
mod expression;

use super::{Estimate, NodeId, Rule, Typing};
use crate::ir::Type;
use crate::num::{Bits, Format, Sign};
use crate::smt::Op;

pub trait Machine: Sized {
    type Value: Clone;

    fn constant(&mut self, bits: Bits) -> Self::Value;
    fn apply(&mut self, op: Op, operands: &[&Self::Value]) -> Self::Value;
    /// One lane of a symbolic constant or a register.
    fn leaf(&mut self, node: NodeId, lane: u32) -> Self::Value;
    /// In the register's own type.
    fn estimate(&mut self, estimate: Estimate, register: NodeId, lane: u32) -> Self::Value;
    /// Unless the condition holds, what is being evaluated is undefined.
    fn require(&mut self, condition: Self::Value);
    /// Whether a comparison or predicate on registers is known to hold.
    fn fact(evaluator: &mut Evaluator<Self>, atom: NodeId) -> Self::Value;
}

pub struct Evaluator<'a, M: Machine> {
    pub rule: &'a Rule,
    pub typing: &'a Typing,
    pub machine: M,
    /// Whether `&&` and `||` let evaluation get this far.
    reached: M::Value,
}

impl<'a, M: Machine> Evaluator<'a, M> {
    pub fn new(rule: &'a Rule, typing: &'a Typing, mut machine: M) -> Self {
        Evaluator { rule, typing, reached: machine.constant(Bits::from_bool(true)), machine }
    }

    pub fn scalar(&self, id: NodeId) -> &'a Type {
        self.rule.scalar_of(id, self.typing)
    }

    pub fn width(&self, id: NodeId) -> u32 {
        self.scalar(id).scalar_width().expect("a number has a width")
    }

    pub fn lanes(&self, id: NodeId) -> u32 {
        self.rule.lanes_of(id, self.typing).unwrap_or(1)
    }

    fn format(&self, id: NodeId) -> Format {
        self.scalar(id).format().expect("inference made it a float")
    }

    pub fn number(&mut self, width: u32, value: impl Into<i128>) -> M::Value {
        self.machine.constant(Bits::from_i128(width, value.into()))
    }

    pub fn unary(&mut self, op: Op, a: &M::Value) -> M::Value {
        self.machine.apply(op, &[a])
    }

    pub fn binary(&mut self, op: Op, a: &M::Value, b: &M::Value) -> M::Value {
        self.machine.apply(op, &[a, b])
    }

    pub fn choose(&mut self, condition: &M::Value, then: &M::Value, otherwise: &M::Value) -> M::Value {
        self.machine.apply(Op::Ite, &[condition, then, otherwise])
    }

    /// With a number as the second operand.
    fn with(&mut self, op: Op, a: &M::Value, width: u32, b: impl Into<i128>) -> M::Value {
        let b = self.number(width, b);
        self.binary(op, a, &b)
    }

    fn negated(&mut self, op: Op, a: &M::Value, b: &M::Value) -> M::Value {
        let value = self.binary(op, a, b);
        self.unary(Op::Not, &value)
    }

    pub fn both(&mut self, a: &M::Value, b: &M::Value) -> M::Value {
        let no = self.number(1, false);
        self.choose(a, b, &no)
    }

    pub fn implies(&mut self, a: &M::Value, b: &M::Value) -> M::Value {
        let yes = self.number(1, true);
        self.choose(a, b, &yes)
    }

    fn resize(&mut self, value: &M::Value, from: u32, to: u32, sign: Sign) -> M::Value {
        match from.cmp(&to) {
            std::cmp::Ordering::Less => self.unary(Op::Extend(sign, to), value),
            std::cmp::Ordering::Equal => value.clone(),
            std::cmp::Ordering::Greater => self.unary(Op::Extract { low: 0, width: to }, value),
        }
    }

    pub fn require(&mut self, condition: &M::Value) {
        let needed = self.implies(&self.reached.clone(), condition);
        self.machine.require(needed);
    }

    /// Evaluates something that is reached only if the condition holds.
    pub fn given<T>(&mut self, condition: &M::Value, evaluate: impl FnOnce(&mut Self) -> T) -> T {
        let reached = self.both(&self.reached.clone(), condition);
        self.reached_if(reached, evaluate)
    }

    pub fn unconditionally<T>(&mut self, evaluate: impl FnOnce(&mut Self) -> T) -> T {
        let always = self.number(1, true);
        self.reached_if(always, evaluate)
    }

    fn reached_if<T>(&mut self, reached: M::Value, evaluate: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.reached, reached);
        let value = evaluate(self);
        self.reached = outer;
        value
    }
}
