//! Branches and switches most of whose arms meet again in a phi.

use itertools::Itertools;

use super::Features;
use super::builder::Builder;
use crate::ir::{BlockId, Inst, Op, Type, Value};

impl Builder<'_> {
    pub(super) fn branch(&mut self, ty: &Type, size: u32) -> Value {
        let tested = self.dice.within(1..=size.min(3));
        let (terminator, arm_count) = self.choice(tested);
        let (start, fork) = (self.block, self.function.append(self.block, terminator));
        let skipping = self.dice.percent(40).then(|| self.dice.below(arm_count));
        let mut left = size - tested;
        let (mut firsts, mut incoming) = (Vec::new(), Vec::new());
        for arm in 0..arm_count {
            if skipping == Some(arm) {
                let value = self.earlier(ty).filter(|_| self.dice.percent(60));
                incoming.push((value.unwrap_or_else(|| self.constant(ty).into()), start));
                firsts.push(None);
                continue;
            }
            let last = (arm + 1..arm_count).all(|later| skipping == Some(later));
            let own = if last { left } else { self.dice.within(0..=left) };
            left -= own;
            let first = self.enter_new_block();
            firsts.push(Some(first));
            if !last && self.counter.is_none() && self.dice.percent(12) {
                self.scoped(|this| this.leave(own));
            } else {
                incoming.push((self.scoped(|this| this.operand(ty, own)), self.block));
            }
        }
        let join = self.enter_new_block();
        self.function[fork].blocks = firsts.into_iter().map(|first| first.unwrap_or(join)).collect();
        incoming.iter().filter(|(_, end)| *end != start).for_each(|&(_, end)| self.jump(end, join));
        self.phi(ty, incoming)
    }

    /// Ends an arm that does not reach the join.
    fn leave(&mut self, size: u32) {
        if size == 0 && self.has(Features::ASSUME) {
            self.place(Inst::new(Op::Unreachable, Type::Void, []));
        } else {
            let result = self.operand(&self.function.result.clone(), size);
            self.place(Inst::new(Op::Ret, Type::Void, [result]));
        }
    }

    /// A terminator that lacks its successors, and how many it needs.
    fn choice(&mut self, size: u32) -> (Inst, usize) {
        if !self.dice.percent(20) {
            return (Inst::new(Op::Br, Type::Void, [self.defined_value(&Type::BOOL, size)]), 2);
        }
        let ty = self.dice.pick(&self.palette.integers(&Type::BOOL));
        let tested = self.defined_value(&ty, size);
        let width = ty.int_width().expect("an integer was picked");
        let cases = (0..self.dice.within(1..=3)).map(|_| self.int_bits(width)).unique().collect_vec();
        let arms = cases.len() + 1;
        (Inst::new(Op::Switch(cases.into()), Type::Void, [tested]), arms)
    }

    /// A value with no `undef` constant in it, which would make a branch on it undefined on every input.
    pub(super) fn defined_value(&mut self, ty: &Type, size: u32) -> Value {
        let features = self.features;
        self.features -= Features::UNDEF;
        let value = self.value(ty, size);
        self.features = features;
        value
    }

    pub(super) fn enter_new_block(&mut self) -> BlockId {
        self.block = self.function.add_block(None);
        self.block
    }

    /// Builds something that later code is not dominated by.
    pub(super) fn scoped<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.visible.len();
        let built = build(self);
        self.visible.truncate(outer);
        built
    }

    pub(super) fn jump(&mut self, from: BlockId, to: BlockId) {
        self.function.append(from, Inst::new(Op::Br, Type::Void, []).with_blocks([to]));
    }

    pub(super) fn phi(&mut self, ty: &Type, incoming: impl IntoIterator<Item = (Value, BlockId)>) -> Value {
        let (values, blocks): (Vec<_>, Vec<_>) = incoming.into_iter().unzip();
        let phi = self.place(Inst::new(Op::Phi, ty.clone(), values).with_blocks(blocks));
        self.visible.push(phi.clone());
        phi
    }
}
