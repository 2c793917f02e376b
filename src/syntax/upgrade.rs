//! Brings calls of intrinsics into the form that LLVM 22 gives them.

use std::sync::Arc;

use itertools::Itertools;

use crate::ir::{
    Attr, Attrs, Call, Callee, CastOp, Constant, ConstantKind, DebugRecord, Function, Inst, InstId, Intrinsic, Name,
    Op, Type, Value,
};
use crate::num::Bits;

/// What a function of this name is to LLVM 22.
pub(super) fn callee(name: &Name) -> Callee {
    if !name.starts_with("llvm.") {
        return Callee::Global(name.clone());
    }
    let intrinsic = match name.strip_prefix("llvm.experimental.vector.") {
        Some(rest) => Intrinsic::from_name(&format!("llvm.vector.{}", rest.replace("reduce.v2.", "reduce."))),
        None => Intrinsic::from_name(name),
    };
    intrinsic.map_or_else(|| Callee::Global(name.split('.').map(without_pointee).join(".").into()), Callee::Intrinsic)
}

/// `p0i8` becomes `p0`, and `v2p0f32` becomes `v2p0`.
fn without_pointee(suffix: &str) -> &str {
    let is_digit = |character: char| character.is_ascii_digit();
    let pointer = suffix.strip_prefix('v').map_or(suffix, |lanes| lanes.trim_start_matches(is_digit));
    let pointee = pointer.strip_prefix('p').filter(|space| space.starts_with(is_digit));
    match pointee.map(|space| space.trim_start_matches(is_digit)) {
        Some(pointee) if pointee.ends_with(is_digit) => &suffix[..suffix.len() - pointee.len()],
        _ => suffix,
    }
}

fn debug_kind(inst: &Inst) -> Option<&str> {
    match &inst.op {
        Op::Call(call) if let Callee::Global(name) = &call.callee => name.strip_prefix("llvm.dbg."),
        _ => None,
    }
}

pub(super) fn is_debug_call(inst: &Inst) -> bool {
    debug_kind(inst).is_some()
}

/// The record for a call of `llvm.dbg.*`. There is none for a call with no location, or of a retired kind.
pub(super) fn debug_record(inst: &Inst) -> Option<DebugRecord> {
    let kind = debug_kind(inst).filter(|kind| matches!(*kind, "value" | "declare" | "assign" | "label"))?;
    let nodes = inst.operands.iter().filter_map(|operand| match operand.constant()?.kind() {
        ConstantKind::Metadata(node) => Some(node),
        _ => None,
    });
    let arguments = nodes.chain([inst.attachment("dbg")?]).cloned().collect();
    Some(DebugRecord { kind: format!("dbg_{kind}").into(), arguments })
}

/// Upgrades each call that has an old list of arguments.
pub(super) fn calls(function: &mut Function) {
    use Intrinsic::*;
    let mut dropped = Vec::new();
    for id in (0..function.insts.len() as u32).map(InstId) {
        let Op::Call(call) = &function[id].op else { continue };
        let Callee::Intrinsic(intrinsic) = call.callee else { continue };
        match (intrinsic, call.argument_count()) {
            (_, given) if given != call.ty.params.len() => {}
            (Ctlz | Cttz, 1) => edit(&mut function[id], |arguments| arguments.push_false()),
            (ObjectSize, given @ 2..4) => {
                edit(&mut function[id], |arguments| (given..4).for_each(|_| arguments.push_false()))
            }
            (MemCpy | MemMove, 5) => edit(&mut function[id], |arguments| arguments.move_alignment(3, &[0, 1])),
            (MemSet, 5) => edit(&mut function[id], |arguments| arguments.move_alignment(3, &[0])),
            (MaskedLoad, 4) => edit(&mut function[id], |arguments| arguments.move_alignment(1, &[0])),
            (MaskedStore, 4) => edit(&mut function[id], |arguments| arguments.move_alignment(2, &[1])),
            (LifetimeStart | LifetimeEnd, 2) => match marked_object(function, &function[id].operands[1]) {
                Some((object, ty)) => edit(&mut function[id], |arguments| {
                    arguments.remove(0);
                    (arguments.inst.operands[0], arguments.types[0]) = (object, ty);
                }),
                None => dropped.push(id),
            },
            _ => {}
        }
    }
    if !dropped.is_empty() {
        function.blocks.iter_mut().for_each(|block| block.insts.retain(|id| dropped.binary_search(id).is_err()));
    }
}

/// The `alloca` behind casts and zero offsets. A marker on anything else but poison has no effect.
fn marked_object(function: &Function, pointer: &Value) -> Option<(Value, Type)> {
    let is_zero = |index: &Value| index.uniform_bits().is_some_and(|bits| bits.is_zero());
    let chain = std::iter::successors(Some(pointer), |pointer| {
        let inst = &function[pointer.inst()?];
        let keeps_address = matches!(inst.op, Op::Cast(CastOp::BitCast | CastOp::AddrSpaceCast) | Op::GetElementPtr(_));
        inst.operands.first().filter(|_| keeps_address && inst.operands[1..].iter().all(is_zero))
    });
    // Unreachable code may hold a cycle.
    let object = chain.take(super::limits::NESTING as usize).last()?;
    let is_object = match object {
        Value::Inst(id) => matches!(function[*id].op, Op::Alloca { .. }),
        _ => object.constant().is_some_and(|constant| *constant.kind() == ConstantKind::Poison),
    };
    is_object.then(|| (object.clone(), function.type_of(object).clone()))
}

/// The three lists that have an entry for each argument of a call.
struct Arguments<'a> {
    inst: &'a mut Inst,
    types: &'a mut Vec<Type>,
    attrs: &'a mut Vec<Attrs>,
}

fn edit(inst: &mut Inst, change: impl FnOnce(&mut Arguments)) {
    let mut call: Call = inst.op.call().expect("only calls are upgraded").clone();
    change(&mut Arguments { inst, types: &mut Arc::make_mut(&mut call.ty).params, attrs: &mut call.attrs.params });
    inst.op = Op::Call(Arc::new(call));
}

impl Arguments<'_> {
    fn push_false(&mut self) {
        self.inst.operands.insert(self.types.len(), Constant::int(Bits::from_bool(false)).into());
        self.types.push(Type::BOOL);
        self.attrs.push(Attrs::default());
    }

    fn remove(&mut self, position: usize) {
        self.inst.operands.remove(position);
        self.types.remove(position);
        self.attrs.remove(position);
    }

    /// Turns the argument that holds an alignment into an attribute of each pointer.
    fn move_alignment(&mut self, position: usize, pointers: &[usize]) {
        let Some(align) = self.inst.operands[position].uniform_bits().and_then(|bits| bits.to_u64()) else { return };
        self.remove(position);
        for &pointer in pointers.iter().filter(|_| align > 0) {
            self.attrs[pointer].0.retain(|attr| !matches!(attr, Attr::Align(_)));
            self.attrs[pointer].0.push(Attr::Align(align));
        }
    }
}
