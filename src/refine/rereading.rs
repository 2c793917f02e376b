//! Looks for a rewrite that is wrong only because it reads a loaded value, or a call's result, more often.
//!
//! The encoding takes such values not to be undef. So each that the target reads more often than the source is made
//! an argument, which may be, and the pair is checked again.

use std::collections::BTreeSet;
use std::time::Instant;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::decide::Pair;
use super::{Options, Side, StopReason, Verdict};
use crate::encode::{Encoded, Scope, Symbolic, Visits};
use crate::ir::{Attr, Attrs, Cfg, Function, Inst, InstId, Op, Param, Type, Value};
use crate::semantics::{Input, Role};
use crate::smt::{Term, Terms};

/// The instructions of the source and of the target that give one value.
type Origin = [Vec<InstId>; 2];

/// Whether the pair is right with plain values in their place, and not with undef. Both checks share the timeout.
pub fn matters(source: Side, target: Side, options: &Options) -> bool {
    let start = Instant::now();
    let Some(origins) = read_more_often(source, target, options) else { return false };
    let [old, new] = [0, 1].map(|side| with_arguments([source, target][side].function, &origins, side));
    let check = |undef_inputs| {
        let timeout = options.timeout.saturating_sub(start.elapsed());
        let options = Options { undef_inputs, timeout, dump_smt: None, ..options.clone() };
        super::decide(Side { function: &old, ..source }, Side { function: &new, ..target }, &options)
    };
    // An argument knows nothing of the memory that it stands for, so a failure by itself says nothing.
    matches!(check(true), Verdict::Refuted(_) | Verdict::Unknown(StopReason::Approximation(_)))
        && matches!(check(false), Verdict::Proved(_))
}

/// Whether it gives numbers from memory or from another function.
fn fetches(inst: &Inst) -> bool {
    matches!(inst.ty.scalar(), Type::Int(_) | Type::Float(_))
        && (matches!(inst.op, Op::Load(_)) || inst.op.call().is_some() && inst.op.intrinsic().is_none())
}

fn is_noundef(side: Side, id: InstId) -> bool {
    let inst = &side.function[id];
    let declared = inst.op.call().and_then(|call| side.module.callee(call)).map(|callee| &callee.attrs);
    let mut attrs = inst.op.call().map(|call| &call.attrs).into_iter().chain(declared);
    inst.attachment("noundef").is_some() || attrs.any(|attrs| attrs.result.has("noundef"))
}

/// The `alloca` that this loads from or stores to.
fn variable(function: &Function, access: InstId) -> Option<InstId> {
    let pointer = function[access].op.memory_access().and(function[access].operands.last())?.inst()?;
    matches!(function[pointer].op, Op::Alloca { .. }).then_some(pointer)
}

/// By instruction: how often its value is read, if each use reads its operands anew. A value that waits in a local
/// variable is read by each load that it reaches.
fn reads(function: &Function) -> Vec<u64> {
    let mut counts = vec![0u64; function.insts.len()];
    // By block: the loads that a store before it may reach, each after its variable.
    let mut waiting = vec![BTreeSet::new(); function.blocks.len()];
    for &block in Cfg::new(function).order().iter().rev() {
        let mut loads: BTreeSet<_> =
            function.successors(block).iter().flat_map(|next| &waiting[next.index()]).copied().collect();
        for &id in function[block].insts.iter().rev() {
            let inst = &function[id];
            let count = match inst.op {
                Op::Load(_) if let Some(variable) = variable(function, id) => {
                    loads.insert((variable, id));
                    1
                }
                Op::Store(_) if let Some(variable) = variable(function, id) => {
                    let reached = loads.extract_if((variable, InstId(0))..=(variable, InstId(u32::MAX)), |_| true);
                    total(reached.map(|(_, load)| counts[load.index()])).max(1)
                }
                _ if inst.ty == Type::Void || inst.op == Op::Freeze || fetches(inst) => 1,
                _ => counts[id.index()],
            };
            for operand in inst.operands.iter().filter_map(Value::inst) {
                counts[operand.index()] = counts[operand.index()].saturating_add(count);
            }
        }
        waiting[block.index()] = loads;
    }
    counts
}

fn total(counts: impl Iterator<Item = u64>) -> u64 {
    counts.fold(0, u64::saturating_add)
}

fn read_more_often(source: Side, target: Side, options: &Options) -> Option<Vec<Origin>> {
    let functions = [source.function, target.function];
    let fetched = functions.map(|function| function.inst_ids().filter(|&id| fetches(&function[id])).collect_vec());
    (!fetched[0].is_empty()).then_some(())?;
    let counts = Some(reads(target.function)).filter(|counts| fetched[1].iter().any(|id| counts[id.index()] > 1))?;
    let counts = [reads(source.function), counts];
    let (mut pair, domain) = (Pair::new(source, target, options), Symbolic::new(Terms::new(), Scope::default()));
    pair.visits = [1, 1].map(Visits::each);
    let encoded: [Encoded; 2] = [pair.encode(&domain, Role::Source).ok()?, pair.encode(&domain, Role::Target).ok()?];
    let mut origins: FxHashMap<Vec<Term>, Origin> = FxHashMap::default();
    for (side, &id) in (0..2).flat_map(|side| fetched[side].iter().map(move |id| (side, id))) {
        let lanes = encoded[side].values[id.index()].iter().map(|lane| lane.bits.raw);
        origins.entry(lanes.collect()).or_default()[side].push(id);
    }
    let is_outside = |term| matches!(domain.input_of(term), Some(Input::Byte | Input::Returned(_)));
    let is_suspect = |(lanes, origin): &(Vec<Term>, Origin)| {
        let [old, new] = [0, 1].map(|side| {
            // The reads of a copy in a local variable count toward the original already.
            let (copies, originals): (Vec<InstId>, Vec<InstId>) =
                origin[side].iter().partition(|&&id| variable(functions[side], id).is_some());
            total(if originals.is_empty() { copies } else { originals }.iter().map(|id| counts[side][id.index()]))
        });
        let insts = || (0..2).flat_map(|side| origin[side].iter().map(move |&id| &functions[side][id]));
        (1..new).contains(&old)
            && insts().map(|inst| &inst.ty).all_equal()
            && !origin[0].first().is_some_and(|&id| is_noundef(source, id))
            && domain.terms().reachable(lanes).into_iter().any(is_outside)
    };
    let suspects = origins.into_iter().filter(is_suspect).map(|(_, origin)| origin).sorted().collect_vec();
    Some(suspects).filter(|suspects| !suspects.is_empty())
}

/// One side, with a new argument in place of each origin. The old arguments need no second look.
fn with_arguments(function: &Function, origins: &[Origin], side: usize) -> Function {
    let (mut function, mut arguments) = (function.clone(), FxHashMap::default());
    function.attrs.params.iter_mut().for_each(|attrs| attrs.0.push(Attr::Flag("noundef".into())));
    for origin in origins {
        arguments.extend(origin[side].iter().map(|&id| (id, Value::Param(function.params.len() as u32))));
        function.params.push(Param { ty: function[origin[side][0]].ty.clone(), name: None });
        function.attrs.params.push(Attrs::default());
    }
    for operand in function.insts.iter_mut().flat_map(|inst| &mut inst.operands) {
        if let Some(argument) = operand.inst().and_then(|id| arguments.get(&id)) {
            *operand = argument.clone();
        }
    }
    function
}
