//! Evaluates the tree under an extension in the wide type.
//!
//! Each narrow node equals the truncation of its wide twin with its *dirty* top bits cleared. Only a logical
//! right shift makes dirty bits, as it brings down whatever stands above the narrow width.

use rustc_hash::FxHashMap;

use super::{Cast, Fuel};
use crate::ir::BinaryOp::{Add, And, LShr, Mul, Or, Shl, Sub, Xor};
use crate::ir::{CastOp, Constant, Inst, InstId, Op, Value};
use crate::num::{Bits, Sign};
use crate::transforms::fold::sign_of;
use crate::transforms::pattern::{Book, book};
use crate::transforms::{Editor, Guard};

pub static ENDINGS: Book = book!("casts/widen-endings.opt");

const TRUNC: Op = Op::Cast(CastOp::Trunc);

struct Tree<'a> {
    cast: &'a Cast,
    width: u32,
    /// Each after its operands.
    nodes: Vec<InstId>,
    /// Of the nodes that have any.
    dirty: FxHashMap<InstId, u32>,
}

pub fn widen(editor: &mut Editor, cast: &Cast, fuel: &mut Fuel) -> Option<Value> {
    let soon_truncated = editor.only_user(cast.id).is_some_and(|user| editor[user].op == TRUNC);
    if soon_truncated || !(cast.may_retype(editor) || untruncated(editor, cast, &cast.source).is_some()) {
        return None;
    }
    let mut tree =
        Tree { cast, width: cast.from.int_width()?, nodes: gather(editor, cast, fuel)?, dirty: FxHashMap::default() };
    for index in 0..tree.nodes.len() {
        let id = tree.nodes[index];
        let dirty = tree.dirty_bits(editor, &editor[id])?;
        tree.dirty.extend((dirty > 0).then_some((id, dirty)));
    }
    let wide = tree.rebuild(editor);
    Some(tree.finish(editor, wide))
}

/// The operand of a truncation from the wide type.
fn untruncated<'a>(editor: &'a Editor, cast: &Cast, value: &Value) -> Option<&'a Value> {
    Some(&editor[editor.defined_by(value, &TRUNC)?].operands[0]).filter(|wide| *editor.type_of(wide) == cast.to)
}

/// The operands that are widened with their user; `None` if it cannot be.
fn inputs<'a>(cast: &Cast, inst: &'a Inst) -> Option<&'a [Value]> {
    match inst.op {
        Op::Cast(CastOp::Trunc | CastOp::ZExt | CastOp::SExt) => Some(&[]),
        Op::Binary(Add | Sub | Mul | And | Or | Xor) | Op::Phi => Some(&inst.operands),
        Op::Binary(Shl | LShr) if cast.op == CastOp::ZExt => {
            inst.operands[1].uniform_bits().map(|_| &inst.operands[..])
        }
        Op::Select => Some(&inst.operands[1..]),
        _ => None,
    }
}

fn gather(editor: &Editor, cast: &Cast, fuel: &mut Fuel) -> Option<Vec<InstId>> {
    let (mut nodes, mut pending) = (Vec::new(), vec![&cast.source]);
    while let Some(value) = pending.pop() {
        fuel.burn()?;
        if value.constant().is_some() {
            editor.folded(&cast.of(value.clone()))?;
        } else if untruncated(editor, cast, value).is_none() {
            let id = editor.definition(value).filter(|&id| editor.only_user(id).is_some())?;
            pending.extend(inputs(cast, &editor[id])?);
            nodes.push(id);
        }
    }
    nodes.reverse();
    Some(nodes)
}

impl Tree<'_> {
    fn dirty(&self, value: &Value) -> u32 {
        value.inst().and_then(|id| self.dirty.get(&id)).copied().unwrap_or(0)
    }

    fn dirty_bits(&self, editor: &Editor, inst: &Inst) -> Option<u32> {
        let inputs = inputs(self.cast, inst)?;
        let most = inputs.iter().map(|input| self.dirty(input)).max().unwrap_or(0);
        let amount = || inputs[1].uniform_bits().map(|amount| amount.shift_amount());
        let context = &editor.context;
        match inst.op {
            Op::Binary(LShr) => Some((most + amount()?).min(self.width)),
            _ if most == 0 => Some(0),
            Op::Binary(Shl) => Some(most.saturating_sub(amount()?)),
            Op::Binary(op @ (And | Or | Xor)) => {
                let clean = inputs.iter().find(|input| self.dirty(input) == 0)?;
                let zero_there = editor.facts(clean)?.known.leading_zeros() >= most;
                context.meets(Guard::OtherSideIsZero, zero_there).then_some(if op == And { 0 } else { most })
            }
            Op::Binary(_) => context.meets(Guard::ArithmeticIsClean, false).then_some(most),
            _ => context.meets(Guard::ArmsAgree, inputs.iter().all(|input| self.dirty(input) == most)).then_some(most),
        }
    }

    fn rebuild(&self, editor: &mut Editor) -> Value {
        let mut twins: FxHashMap<InstId, Value> = FxHashMap::default();
        for &id in &self.nodes {
            self.cite(editor, id);
            let Inst { op, mut operands, blocks, .. } = editor[id].clone();
            let twin = if let Op::Cast(op) = op {
                editor.resize(id, operands[0].clone(), &self.cast.to, sign_of(op))
            } else {
                for operand in &mut operands[usize::from(op == Op::Select)..] {
                    *operand = self.twin(editor, &twins, operand);
                }
                editor.build(id, Inst::new(op, self.cast.to.clone(), operands).with_blocks(blocks))
            };
            twins.insert(id, twin);
        }
        self.twin(editor, &twins, &self.cast.source)
    }

    fn twin(&self, editor: &Editor, twins: &FxHashMap<InstId, Value>, value: &Value) -> Value {
        let free = || untruncated(editor, self.cast, value).cloned();
        let folded = || editor.folded(&self.cast.of(value.clone())).map(Value::from);
        value.inst().and_then(|id| twins.get(&id).cloned()).or_else(free).or_else(folded).expect("the leaves are free")
    }

    fn cite(&self, editor: &mut Editor, id: InstId) {
        let inst = &editor[id];
        let has_dirty_input = inst.operands.iter().any(|input| self.dirty(input) > 0);
        let name = match &inst.op {
            Op::Phi => "select".into(),
            Op::Cast(CastOp::Trunc) => {
                let narrower = editor.type_of(&inst.operands[0]).int_width() < self.cast.to.int_width();
                if narrower { "trunc-from-narrower" } else { "trunc-from-wider" }.into()
            }
            op => op.keyword().into_owned(),
        };
        editor.context.cite(format!("widen-{name}"));
        if has_dirty_input {
            editor.context.cite(format!("dirty-{name}"));
        }
    }

    /// Makes the high bits those of the extension.
    fn finish(&self, editor: &mut Editor, wide: Value) -> Value {
        let Cast { id, op, source, from, to } = self.cast;
        let ending = match sign_of(*op) {
            Sign::Signed => self.cast.of(editor.sketch(Inst::new(TRUNC, from.clone(), [wide])).into()),
            Sign::Unsigned => {
                editor.context.cite("zext-of-masked-trunc");
                let mask = Bits::low_mask(to.int_width().expect("it is an integer"), self.width - self.dirty(source));
                Inst::new(Op::Binary(And), to.clone(), [wide, Constant::splat(to, mask).into()])
            }
        };
        match ENDINGS.find(editor, &ending) {
            Some(found) => found.build(editor, *id),
            None => editor.build(*id, ending),
        }
    }
}
