//! Replacing values and removing the code that this leaves dead.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{BinaryOp, Constant, Function, Inst, InstId, Op, Type, Value};

/// Whether running the instruction can be observed other than through its value.
pub fn has_effect(inst: &Inst) -> bool {
    match &inst.op {
        Op::Call(_) => inst.op.intrinsic().is_none() || inst.ty == Type::Void,
        Op::Load(access) => access.volatile || access.atomic.is_some(),
        Op::Store(_) | Op::AtomicRmw(..) | Op::CmpXchg { .. } | Op::Fence(_) | Op::LandingPad { .. } | Op::Other(_) => {
            true
        }
        op => op.is_terminator(),
    }
}

/// Whether it may have undefined behaviour.
pub fn may_trap(inst: &Inst) -> bool {
    match inst.op {
        Op::Binary(BinaryOp::UDiv | BinaryOp::SDiv | BinaryOp::URem | BinaryOp::SRem) => {
            inst.operands[1].uniform_bits().is_none_or(|divisor| divisor.is_zero() || divisor.is_ones())
        }
        Op::Load(_) => true,
        _ => inst
            .op
            .call()
            .is_some_and(|call| call.attrs.params.iter().chain([&call.attrs.result]).any(|a| a.has("noundef"))),
    }
}

/// The instructions, other than terminators, whose value nothing uses.
pub fn unused(function: &Function) -> Vec<InstId> {
    let used: FxHashSet<InstId> =
        function.inst_ids().flat_map(|id| &function[id].operands).filter_map(Value::inst).collect();
    function.inst_ids().filter(|id| !used.contains(id) && !function[*id].op.is_terminator()).collect()
}

/// Redirects every use, and takes the replaced instructions out of their blocks.
pub fn replace(function: &mut Function, replaced: &FxHashMap<Value, Value>) {
    if replaced.is_empty() {
        return;
    }
    for operand in function.insts.iter_mut().flat_map(|inst| &mut inst.operands) {
        // Bounded, as phis may replace each other in a circle.
        for _ in 0..replaced.len() {
            let Some(new) = replaced.get(operand) else { break };
            *operand = new.clone();
        }
    }
    let Function { blocks, insts, .. } = function;
    for block in blocks {
        block.insts.retain(|&id| !replaced.contains_key(&id.into()) || insts[id.index()].op.is_terminator());
    }
}

/// Removes what neither an effect nor one of `kept` needs, and numbers the rest in order.
pub fn remove_dead(function: &mut Function, kept: &[InstId], keep_traps: bool) {
    let kept: FxHashSet<InstId> = kept.iter().copied().collect();
    let is_root =
        |id: &InstId| has_effect(&function[*id]) || kept.contains(id) || keep_traps && may_trap(&function[*id]);
    let mut pending: Vec<InstId> = function.inst_ids().filter(is_root).collect();
    let mut live = vec![false; function.insts.len()];
    while let Some(id) = pending.pop() {
        if !std::mem::replace(&mut live[id.index()], true) {
            pending.extend(function[id].operands.iter().filter_map(Value::inst));
        }
    }
    function.blocks.iter_mut().for_each(|block| block.insts.retain(|id| live[id.index()]));
    renumber(function);
}

/// A use of an instruction that no block lists becomes poison.
pub fn renumber(function: &mut Function) {
    let mut number = vec![None; function.insts.len()];
    let old = std::mem::take(&mut function.insts);
    for id in function.blocks.iter_mut().flat_map(|block| &mut block.insts) {
        function.insts.push(old[id.index()].clone());
        let new = InstId(function.insts.len() as u32 - 1);
        number[std::mem::replace(id, new).index()] = Some(new);
    }
    for inst in &mut function.insts {
        inst.debug.clear();
        for operand in &mut inst.operands {
            if let Value::Inst(id) = *operand {
                *operand = number[id.index()].map_or_else(|| Constant::poison(&old[id.index()].ty).into(), Value::Inst);
            }
        }
    }
}
