//! `!invariant.load` and `!invariant.group`, as far as later accesses of the same place show them broken.

use crate::ir::{Inst, Type, Value};
use crate::semantics::{Domain, Lane, Machine, Word};

/// How many promises are kept, so that a long run stays linear.
const MOST_INVARIANTS: usize = 32;

pub(super) struct Invariant<D: Domain> {
    reached: Word<D>,
    /// Of an invariant group: the operand whose other accesses in the group it speaks of.
    group: Option<Value>,
    pointer: Lane<D>,
    lanes: Vec<Lane<D>>,
}

impl<D: Domain> Machine<'_, D> {
    /// Holds a load or a store, whose pointer is the operand at `position`, to the promises so far, and adds its own.
    pub(in crate::semantics) fn keep_invariant(
        &mut self,
        inst: &Inst,
        position: usize,
        pointer: Lane<D>,
        lanes: &[Lane<D>],
    ) {
        let group = inst.attachment("invariant.group").map(|_| inst.operands[position].clone());
        let is_invariant = inst.attachment("invariant.load").is_some();
        self.approximate_if(self.truth(is_invariant || group.is_some()), "invariant memory has no exact model");
        if self.memory.invariants.is_empty() && !is_invariant && group.is_none()
            || !self.callers.is_empty()
            || lanes.iter().any(|lane| lane.varies())
        {
            return;
        }
        let (mut is_broken, pointer) = (self.truth(false), self.in_space_of(&Type::PTR, pointer));
        for earlier in &self.memory.invariants {
            let widths = |lanes: &[Lane<D>]| lanes.iter().map(|lane| lane.bits.width()).collect::<Vec<_>>();
            if (earlier.group.is_none() || earlier.group == group) && widths(&earlier.lanes) == widths(lanes) {
                let is_here =
                    earlier.pointer.bits.equals(pointer.bits) & earlier.pointer.block().equals(pointer.block());
                for (old, new) in earlier.lanes.iter().zip(lanes) {
                    let differs = old.bits.differs(new.bits) | old.block().differs(new.block());
                    is_broken |= earlier.reached & is_here & (old.poison ^ new.poison | !old.poison & differs);
                }
            }
        }
        self.undefined_if(is_broken, "invariant memory changes");
        if (is_invariant || group.is_some()) && self.memory.invariants.len() < MOST_INVARIANTS {
            let group = group.filter(|_| !is_invariant);
            self.memory.invariants.push(Invariant { reached: self.reached, group, pointer, lanes: lanes.to_vec() });
        }
    }
}
