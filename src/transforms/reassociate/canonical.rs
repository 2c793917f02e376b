//! Brings single instructions into the form in which trees can take them in.

use super::rank::Ranks;
use super::shape::Shape;
use crate::ir::{BinaryOp, CastOp, Constant, Flags, FloatOp, Inst, InstId, Op, Value};
use crate::num::float;
use crate::transforms::pattern::{Book, book, commutes};
use crate::transforms::{Editor, Guard};

pub static CONVERSIONS: Book = book!("reassociate/conversions.opt");

/// The most nodes of a tree that puts loaded bytes together.
const ASSEMBLY_NODES: usize = 64;

/// Turns a shift into a product, or a disjoint `or` into a sum, where that lets it join a tree.
pub fn convert(editor: &mut Editor, id: InstId) -> Option<Value> {
    let Op::Binary(op @ (BinaryOp::Shl | BinaryOp::Or)) = editor[id].op else { return None };
    let user = editor.only_user(id).map(Value::from);
    let joins = if op == BinaryOp::Shl {
        matches!(Shape::of_inner(editor, &editor[id].operands[0]), Some(Shape::Product(..)))
            || user
                .is_some_and(|user| matches!(Shape::of_inner(editor, &user), Some(Shape::Sum(..) | Shape::Product(..))))
    } else {
        let is_arithmetic = |value: &Value| {
            let inner = value.inst().filter(|&id| editor.only_user(id).is_some());
            inner.is_some_and(|id| {
                matches!(editor[id].op, Op::Binary(BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul | BinaryOp::Shl))
            })
        };
        Shape::of(editor, id).is_some()
            && editor[id].operands.iter().chain(&user).any(is_arithmetic)
            && !assembles_loads(editor, id)
    };
    if joins { CONVERSIONS.rewrite(editor, id) } else { None }
}

/// A back end makes one load of these, but only while they are `or`s.
fn assembles_loads(editor: &Editor, root: InstId) -> bool {
    let mut pending = vec![root];
    for _ in 0..ASSEMBLY_NODES {
        let Some(id) = pending.pop() else { return true };
        let parts = match editor[id].op {
            Op::Binary(BinaryOp::Or) => &editor[id].operands[..],
            Op::Binary(BinaryOp::Shl) | Op::Cast(CastOp::ZExt) => &editor[id].operands[..1],
            Op::Load(_) => &[],
            _ => return false,
        };
        let Some(parts) = parts.iter().map(Value::inst).collect::<Option<Vec<_>>>() else { return false };
        pending.extend(parts);
    }
    false
}

/// A constant goes right; otherwise the lower rank goes left.
pub fn is_out_of_order(ranks: &Ranks, left: &Value, right: &Value) -> bool {
    right.constant().is_none() && (left.constant().is_some() || ranks.of(right) < ranks.of(left))
}

pub fn order_operands(editor: &mut Editor, ranks: &Ranks, id: InstId) {
    let Inst { op: op @ (Op::Binary(_) | Op::Float(_)), operands, flags, .. } = &editor[id] else { return };
    if !commutes(op) || !is_out_of_order(ranks, &operands[0], &operands[1]) {
        return;
    }
    let (lemma, flags) = (format!("{}-commutes", op.keyword()), *flags - Flags::REWRITE);
    let (left, right) = (operands[0].clone(), operands[1].clone());
    editor.set_operand(id, 0, right);
    editor.set_operand(id, 1, left);
    flags.keywords().for_each(|flag| editor.context.cite(format!("{lemma}+{flag}")));
    editor.context.cite(lemma);
    editor.end_step(editor[id].span);
}

/// Moves the signs of the constants in an added or subtracted product into the opcode, which is exact.
/// Gives what stands for the instruction afterwards.
pub fn make_constants_positive(editor: &mut Editor, id: InstId) -> Option<InstId> {
    let (sides, opposite): (&[usize], _) = match editor[id].op {
        Op::Float(FloatOp::FAdd) => (&[1, 0], FloatOp::FSub),
        Op::Float(FloatOp::FSub) => (&[1], FloatOp::FAdd),
        _ => return None,
    };
    let found = sides.iter().map(|&side| (side, negative_constants(editor, &editor[id].operands[side])));
    let (side, negative) = found.into_iter().find(|(_, negative)| !negative.is_empty())?;
    let swaps = !editor.context.meets(Guard::NegationsAreEven, negative.len() % 2 == 0);
    if negative.len() > 1 {
        editor.context.cite("fneg-twice");
    }
    for (user, operand, positive) in negative {
        editor.context.cite(format!("fneg-leaves-{}-{operand}", editor[user].op.keyword()));
        editor.set_operand(user, operand, positive.into());
    }
    let mut result = id;
    if swaps {
        let Inst { op, operands, ty, flags, .. } = editor[id].clone();
        editor.context.cite(format!("{}-of-fneg", op.keyword()));
        let operands = [operands[1 - side].clone(), operands[side].clone()];
        result = editor.insert_before(id, Inst::new(Op::Float(opposite), ty, operands).with_flags(flags));
        editor.replace(id, result.into());
    }
    editor.end_step(editor[id].span);
    Some(result)
}

/// The negative constants in a single-use chain of products and quotients: where each is, and its magnitude.
fn negative_constants(editor: &Editor, top: &Value) -> Vec<(InstId, usize, Constant)> {
    let (mut found, mut pending) = (Vec::new(), Vec::from_iter(top.inst()));
    while let Some(id) = pending.pop() {
        let inst = &editor[id];
        let in_chain = matches!(inst.op, Op::Float(FloatOp::FMul | FloatOp::FDiv)) && editor.only_user(id).is_some();
        let Some(format) = inst.ty.format().filter(|_| in_chain) else { continue };
        for (index, operand) in inst.operands.iter().enumerate() {
            pending.extend(operand.inst());
            let negative = operand.uniform_bits().filter(|bits| bits.is_negative() && !float::is_nan(format, bits));
            found.extend(negative.map(|bits| (id, index, Constant::splat(&inst.ty, bits.xor(&format.sign_mask())))));
        }
    }
    found
}
