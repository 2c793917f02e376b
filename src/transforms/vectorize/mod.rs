//! Vectorizes counted innermost loops that only read memory, and keeps each as its own scalar remainder.

mod code;
mod induction;
mod reduction;
mod skeleton;
mod widen;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Context;
use crate::analysis::recurrence::{Analysis, Body};
use crate::ir::{BlockId, Function, Inst, InstId, Intrinsic, Op, Value};

/// A larger loop is left alone, which bounds the depth of recursion.
const MOST_INSTRUCTIONS: usize = 500;

/// What vectorizing earlier loops changed, of which the analysis of the original function knows nothing.
#[derive(Default)]
struct Changes {
    /// For each value that leaves such a loop, the phi that now stands for it.
    values: FxHashMap<InstId, Value>,
    /// For each such loop's latch, the block in which its two versions meet.
    exits: FxHashMap<BlockId, BlockId>,
}

pub fn run(function: &mut Function, context: &mut Context) {
    if function.blocks.len() < 2 || function.attrs.function.has("strictfp") {
        return;
    }
    let (original, layout) = (function.clone(), context.layout.clone());
    let analysis = Analysis::new(&original, &layout);
    let outer: FxHashSet<usize> = analysis.loops.all.iter().filter_map(|inner| inner.parent).collect();
    let innermost = (0..analysis.loops.all.len()).filter(|index| !outer.contains(index));
    let (mut changes, mut places) = (Changes::default(), original.block_ids().map(|block| (block, 1)).collect_vec());
    for body in innermost.filter_map(|index| analysis.body(index).ok()).filter(is_simple) {
        let (blocks, insts) = (function.blocks.len(), function.insts.len());
        let Some(lemmas) = skeleton::vectorize(&body, function, context, &mut changes) else {
            function.blocks.truncate(blocks);
            function.insts.truncate(insts);
            continue;
        };
        places.resize(function.blocks.len() - 1, (body.header, 0));
        places.push((body.latch, 2));
        lemmas.into_iter().for_each(|lemma| context.cite(lemma));
        context.end_step(original[original.terminator(body.latch)].span, || function.clone());
    }
    if !changes.exits.is_empty() {
        sort_blocks(function, &places);
    }
}

/// Whether the loop is small, has no cycle but its own, and has no effect but on the values that leave it.
fn is_simple(body: &Body) -> bool {
    let (function, cfg) = (body.function(), &body.analysis.cfg);
    let goes_forward = |&block: &BlockId| {
        let onward = function.successors(block).iter().filter(|&&next| next != body.header && body.has_block(next));
        onward.into_iter().all(|&next| cfg.position(next) > cfg.position(block))
    };
    body.insts().count() <= MOST_INSTRUCTIONS
        && body.blocks().iter().all(goes_forward)
        && body.insts().all(|id| has_no_effect(&body[id]))
        && body.insts().any(|id| body.is_used_outside(id))
}

fn has_no_effect(inst: &Inst) -> bool {
    match &inst.op {
        Op::Load(access) => !access.volatile && access.atomic.is_none(),
        Op::Call(_) => inst.op.intrinsic() == Some(Intrinsic::Assume) || widen::lanewise_intrinsic(inst).is_some(),
        Op::Binary(_) | Op::Float(_) | Op::FNeg | Op::ICmp(_) | Op::FCmp(_) | Op::Cast(_) => true,
        op => matches!(op, Op::Select | Op::Freeze | Op::Phi | Op::GetElementPtr(_) | Op::Br),
    }
}

/// Puts each new block beside the old one that `places` names for it.
fn sort_blocks(function: &mut Function, places: &[(BlockId, u8)]) {
    let order = function.block_ids().sorted_by_key(|block| places[block.index()]).collect_vec();
    let mut renumbered = vec![BlockId::ENTRY; order.len()];
    function.block_ids().zip(&order).for_each(|(new, old)| renumbered[old.index()] = new);
    function.blocks = order.iter().map(|&old| std::mem::take(&mut function[old])).collect();
    function.insts.iter_mut().flat_map(|inst| &mut inst.blocks).for_each(|block| *block = renumbered[block.index()]);
}
