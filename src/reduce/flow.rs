//! Simplifying control flow without changing what a function does.

use rustc_hash::FxHashMap;

use super::sweep;
use crate::ir::{BlockId, Cfg, Function, Inst, InstId, Op, Type, Value};

pub fn block_of(function: &Function, id: InstId) -> BlockId {
    function.block_ids().find(|&block| function[block].insts.contains(&id)).unwrap_or(BlockId::ENTRY)
}

pub fn dominates_returns(function: &Function, cfg: &Cfg, block: BlockId) -> bool {
    let returns = |other: &&BlockId| function[function.terminator(**other)].op == Op::Ret;
    cfg.order().iter().filter(returns).all(|&other| cfg.dominates(block, other))
}

/// Every loop has an edge that leads back in the text.
pub fn may_loop(function: &Function) -> bool {
    function.block_ids().any(|block| function.successors(block).iter().any(|&next| next <= block))
}

/// Whether some block has no path out of the function.
pub fn has_endless_loop(function: &Function) -> bool {
    let mut leaves = vec![false; function.blocks.len()];
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for block in function.block_ids().rev() {
            let next = function.successors(block);
            if !leaves[block.index()] && (next.is_empty() || next.iter().any(|next| leaves[next.index()])) {
                (leaves[block.index()], changed) = (true, true);
            }
        }
    }
    leaves.contains(&false)
}

/// Follows constant conditions, and merges the blocks that then follow one another.
pub fn straighten(function: &mut Function) {
    loop {
        let before = function.inst_ids().count();
        fold_conditions(function);
        prune(function);
        forward_trivial_values(function);
        merge_blocks(function);
        prune(function);
        if function.inst_ids().count() == before {
            return;
        }
    }
}

fn fold_conditions(function: &mut Function) {
    for block in function.block_ids() {
        let terminator = function.terminator(block);
        let inst = &function[terminator];
        let Some(tested) = inst.operands.first().and_then(Value::uniform_bits) else { continue };
        let taken = match &inst.op {
            Op::Br => usize::from(tested.is_zero()),
            Op::Switch(cases) => cases.iter().position(|case| *case == tested).map_or(0, |index| index + 1),
            _ => continue,
        };
        function[terminator] = Inst::new(Op::Br, Type::Void, []).with_blocks([inst.blocks[taken]]);
    }
}

/// Replaces each phi of one edge, and each select on a constant.
fn forward_trivial_values(function: &mut Function) {
    let forwarded = function.inst_ids().filter_map(|id| {
        let inst = &function[id];
        let chosen = match inst.op {
            Op::Phi if inst.operands.len() == 1 => 0,
            Op::Select => 1 + usize::from(inst.operands[0].uniform_bits()?.is_zero()),
            _ => return None,
        };
        Some((id.into(), inst.operands[chosen].clone()))
    });
    let forwarded: FxHashMap<Value, Value> = forwarded.collect();
    sweep::replace(function, &forwarded);
}

/// Moves each block with one way in to the end of a predecessor with one way out, which leaves it unreachable.
fn merge_blocks(function: &mut Function) {
    let cfg = Cfg::new(function);
    for &block in cfg.order().iter().rev() {
        let &[next] = function.successors(block) else { continue };
        let jump = function.terminator(block);
        if function[jump].op != Op::Br || cfg.predecessors(next).len() != 1 {
            continue;
        }
        let stub = function.create(Inst::new(Op::Unreachable, Type::Void, []));
        let moved = std::mem::replace(&mut function[next].insts, vec![stub]);
        function[block].insts.pop();
        function[block].insts.extend(moved);
        for successor in function.successors(block).to_vec() {
            for phi in phis(function, successor) {
                function[phi].blocks.iter_mut().filter(|from| **from == next).for_each(|from| *from = block);
            }
        }
    }
}

fn phis(function: &Function, block: BlockId) -> Vec<InstId> {
    function[block].insts.iter().copied().take_while(|&id| function[id].op == Op::Phi).collect()
}

/// Removes unreachable blocks, and the operands of phis whose edge is gone.
pub fn prune(function: &mut Function) {
    let cfg = Cfg::new(function);
    for &block in cfg.order() {
        for phi in phis(function, block) {
            let edges = |from: BlockId| function.successors(from).iter().filter(|&&to| to == block).count();
            let mut kept: Vec<(Value, BlockId)> = Vec::new();
            for (value, &from) in function[phi].operands.iter().zip(&function[phi].blocks) {
                if cfg.position(from).is_some() && kept.iter().filter(|(_, other)| *other == from).count() < edges(from)
                {
                    kept.push((value.clone(), from));
                }
            }
            (function[phi].operands, function[phi].blocks) = kept.into_iter().unzip();
        }
    }
    let reachable: Vec<BlockId> = function.block_ids().filter(|&block| cfg.position(block).is_some()).collect();
    function.blocks = reachable.iter().map(|&block| std::mem::take(&mut function[block])).collect();
    for block in function.insts.iter_mut().flat_map(|inst| &mut inst.blocks) {
        *block = BlockId(reachable.partition_point(|other| other < block) as u32);
    }
}
