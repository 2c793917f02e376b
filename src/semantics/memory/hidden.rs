//! The source may put a local object anywhere. If it never shows the address, the object can avoid every other pointer.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{CastOp, Function, InstId, IntPredicate, Intrinsic, Op};
use crate::semantics::call::allocates;
use crate::semantics::{Choice, Domain, Lane, Machine, Role, Word, digest};

/// The allocations whose address is compared for equality, and otherwise only accessed.
pub(in crate::semantics) fn hidden_allocations(function: &Function) -> Vec<InstId> {
    let is_equality = |op: &Op| matches!(op, Op::ICmp(IntPredicate::Eq | IntPredicate::Ne));
    let compares =
        |id: InstId| is_equality(&function[id].op) && function.type_of(&function[id].operands[0]).is_pointer();
    if !function.inst_ids().any(compares) {
        return Vec::new();
    }
    let mut uses: FxHashMap<InstId, Vec<(InstId, usize)>> = FxHashMap::default();
    for id in function.inst_ids() {
        for (position, used) in function[id].operands.iter().enumerate() {
            used.inst().into_iter().for_each(|used| uses.entry(used).or_default().push((id, position)));
        }
    }
    let is_hidden = |&allocation: &InstId| {
        let (mut pending, mut seen, mut is_compared) = (vec![allocation], FxHashSet::default(), false);
        while let Some(pointer) = pending.pop() {
            for &(user, position) in uses.get(&pointer).into_iter().flatten() {
                match (&function[user].op, position) {
                    (Op::GetElementPtr(_) | Op::Cast(CastOp::BitCast), 0) => {
                        pending.extend(seen.insert(user).then_some(user))
                    }
                    (Op::Load(access), 0) | (Op::Store(access), 1) if access.is_plain() => {}
                    (op, _) if is_equality(op) => is_compared = true,
                    (op, _) if matches!(op.intrinsic(), Some(Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd)) => {}
                    _ => return false,
                }
            }
        }
        is_compared
    };
    function.inst_ids().filter(|&id| allocates(&function[id].op)).filter(is_hidden).collect()
}

impl<D: Domain> Machine<'_, D> {
    /// Whether the source chooses to have put one of two pointers' objects where their addresses differ.
    pub(in crate::semantics) fn keeps_apart(&mut self, a: Lane<D>, b: Lane<D>) -> Word<D> {
        let hidden = self.setting.hidden.iter().filter_map(|&id| self.setting.allocation(Role::Source, id));
        let blocks = hidden.map(|allocation| super::Space::Local.block(allocation.number));
        let is_hidden = blocks.fold(self.truth(false), |any, block| any | a.block().is(block) | b.block().is(block));
        if self.role() == Role::Target || is_hidden.never() {
            return self.truth(false);
        }
        is_hidden
            & a.block().differs(b.block())
            & self.aside(digest("apart"), |machine| machine.choose(Choice::Variant, 1))
    }
}
