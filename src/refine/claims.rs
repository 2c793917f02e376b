//! Promises that the target makes and the source does not, where they are no part of one run's meaning.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::Side;
use super::parameter::Parameter;
use crate::ir::{self, Attr, Attrs, Callee, Captured, CastOp, Function, Inst, Op};
use crate::semantics::memory::Access;
use crate::semantics::{Domain, Run, Word, allocates};

/// When the target's aliasing promises are broken, as far as the source does not make the same ones.
pub fn broken_alias_promises<D: Domain>(sides: [&Function; 2], source: &Run<D>, target: &Run<D>) -> Word<D> {
    let accesses = &target.memory.accesses;
    let is_new = |index: usize| {
        let access = &accesses[index];
        let same = |old: &Access<D>| old.pointer.bits.raw == access.pointer.bits.raw && old.claims == access.claims;
        !source.memory.accesses.iter().any(same)
    };
    let annotated: Vec<(usize, bool)> = (0..accesses.len())
        .filter(|&index| !accesses[index].claims.is_empty())
        .map(|index| (index, is_new(index)))
        .collect();
    let pairs = annotated
        .iter()
        .filter(|_| annotated.iter().any(|&(_, is_new)| is_new))
        .tuple_combinations()
        .filter(|(a, b)| a.1 || b.1);
    let mut broken = pairs
        .filter_map(|(a, b)| accesses[a.0].contradicts(&accesses[b.0]))
        .fold(target.undefined.number(0), |any, next| any | next);
    let params = (1..=u8::MAX).zip(sides[0].attrs.params.iter().zip(&sides[1].attrs.params));
    for (tag, _) in params.filter(|(_, (old, new))| new.has("noalias") && !old.has("noalias")) {
        for (a, b) in accesses.iter().tuple_combinations() {
            let only_one = a.pointer.tag().is(tag) ^ b.pointer.tag().is(tag);
            broken |= a.conflicts_with(b).map_or(broken, |conflict| conflict & only_one);
        }
    }
    broken
}

/// A promise without a model that only the target makes.
pub fn unchecked_promise(source: Side, target: Side) -> Option<String> {
    let modes = |function: &Function| {
        ["denormal-fp-math", "denormal-fp-math-f32"].map(|key| function.attrs.function.string(key).map(str::to_owned))
    };
    if modes(source.function) != modes(target.function) {
        return Some("the two functions assume different denormal modes".to_owned());
    }
    let (new, old) = (promises(target, target), promises(source, target));
    new.difference(&old)
        .map(|(_, promise)| promise)
        .min()
        .map(|promise| format!("the target gains {promise}, which has no model"))
}

fn sees_address(function: &Function, inst: &Inst) -> bool {
    matches!(inst.op, Op::Cast(CastOp::PtrToInt | CastOp::PtrToAddr) | Op::ICmp(_))
        && function.type_of(&inst.operands[0]).is_pointer()
}

fn frees(op: &Op) -> bool {
    matches!(op.call().map(|call| &call.callee), Some(Callee::Global(name)) if &**name == "free")
}

/// Whether it has a call that neither is `nofree` nor only reads.
fn may_free(Side { module, function }: Side) -> bool {
    let mut calls = function.inst_ids().filter_map(|id| function[id].op.call());
    calls.any(|call| {
        let declared = module.callee(call).map(|callee| &callee.attrs);
        let is_harmless = |attrs: &Attrs| attrs.has("nofree") || !attrs.memory().anywhere().contains(ir::Access::WRITE);
        let is_promised = declared.into_iter().chain([&call.attrs]).any(|attrs| is_harmless(&attrs.function));
        !(matches!(call.callee, Callee::Intrinsic(_)) || is_promised && call.bundles.is_empty())
    })
}

/// Each with the parameter that it is on. `promising`, the target, says which of them could be broken at all.
fn promises(side: Side, promising: Side) -> FxHashSet<(Option<usize>, String)> {
    let (function, target) = (side.function, promising.function);
    let ops = || target.inst_ids().map(|id| &target[id].op);
    let calls = ops().any(|op| op.call().is_some_and(|call| !matches!(call.callee, Callee::Intrinsic(_))));
    let sees_addresses = calls || target.inst_ids().any(|id| sees_address(target, &target[id]));
    let is_ordered = |op: &Op| matches!(op, Op::Fence(_)) || op.memory_access().is_some_and(|it| !it.is_plain());
    let has_ordered = ops().any(is_ordered);
    let uses_heap = ops().any(|op| allocates(op) && op.call().is_some() || frees(op));
    let is_open = |attr: &Attr, on_call: bool| match attr {
        Attr::Flag(keyword) => match &**keyword {
            "speculatable" | "dead_on_unwind" | "dead_on_return" => true,
            "norecurse" | "nocallback" | "nofree" => calls && !on_call,
            "noalias" => calls || on_call,
            "nosync" | "willreturn" => has_ordered,
            _ => false,
        },
        Attr::Typed(keyword, _) => &**keyword == "byval" && !on_call,
        Attr::Memory(effects) => (has_ordered || uses_heap) && !effects.inaccessible.is_all(),
        Attr::Captures(_) => sees_addresses && !on_call,
        _ => matches!(attr, Attr::Initializes(_)),
    };
    let mut found = FxHashSet::default();
    let mut add = |position, attrs: &Attrs, on_call: bool| {
        let is_shown = |attr: &Attr| match (attr, position) {
            (Attr::Initializes(ranges), Some(index)) if !on_call => Parameter::new(side, index).initializes(ranges),
            (Attr::Captures(captures), Some(index)) => Parameter::new(promising, index)
                .is_only_accessed(captures.otherwise.contains(Captured::ADDRESS_IS_NULL | Captured::ADDRESS)),
            (Attr::Flag(keyword), None) if &**keyword == "nofree" => !may_free(promising),
            _ => false,
        };
        let open = attrs.iter().filter(|attr| is_open(attr, on_call) && !is_shown(attr));
        found.extend(open.map(|attr| (position, attr.to_string())))
    };
    add(None, &function.attrs.function, false);
    add(Some(usize::MAX), &function.attrs.result, true);
    for (index, attrs) in function.attrs.params.iter().enumerate() {
        add(Some(index), attrs, false);
    }
    for inst in function.inst_ids().map(|id| &function[id]) {
        let call = inst.op.call().filter(|call| !matches!(call.callee, Callee::Intrinsic(_)));
        call.iter().flat_map(|call| &call.attrs.params).for_each(|attrs| add(None, attrs, true));
    }
    for inst in function.inst_ids().map(|id| &function[id]) {
        let kinds = inst.metadata.iter().map(|(kind, _)| &**kind);
        found.extend(
            kinds
                .filter(|kind| matches!(*kind, "invariant.load" | "invariant.group" | "callees"))
                .map(|kind| (None, format!("!{kind}"))),
        );
    }
    found
}
