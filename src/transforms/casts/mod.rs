//! Combines casts with what they convert.

mod bitcast;
mod float;
mod push;
mod widen;

use super::Editor;
use super::fold::sign_of;
use super::pattern::{Book, book};
use crate::ir::{BinaryOp, CastOp, Inst, InstId, Op, Type, Value};

static PAIRS: Book = book!("casts/pairs.opt");
static IDIOMS: Book = book!("casts/idioms.opt");
static COMPARES: Book = book!("casts/compares.opt");
static SHIFTS: Book = book!("casts/shifts.opt");
static LOGIC: Book = book!("casts/logic.opt");
static FLAGS: Book = book!("casts/flags.opt");

pub static BOOKS: [&Book; 10] = [
    &PAIRS,
    &IDIOMS,
    &COMPARES,
    &SHIFTS,
    &LOGIC,
    &FLAGS,
    &push::STEPS,
    &widen::ENDINGS,
    &float::SHRINK,
    &float::ROUND_TRIPS,
];

/// Keeps the search for trees linear, even where casts would retype one long chain back and forth.
struct Fuel {
    shared: usize,
    own: usize,
}

impl Fuel {
    /// The nodes that any one cast may visit, and those that all may share for each instruction.
    const OWN: usize = 32;
    const SHARED: usize = 4;

    fn burn(&mut self) -> Option<()> {
        let tank = if self.own > 0 { &mut self.own } else { &mut self.shared };
        *tank = tank.checked_sub(1)?;
        Some(())
    }
}

/// A cast instruction, taken apart.
struct Cast {
    id: InstId,
    op: CastOp,
    source: Value,
    from: Type,
    to: Type,
}

pub fn run(editor: &mut Editor) {
    let mut pending = editor.order();
    pending.reverse();
    let mut fuel = Fuel { shared: Fuel::SHARED * pending.len(), own: 0 };
    let default_floats = editor.has_default_floats();
    while let Some(id) = pending.pop() {
        fuel.own = Fuel::OWN;
        let replacement = match editor[id].op {
            _ if editor.is_erased(id) => None,
            Op::Cast(op) => {
                let source = editor[id].operands[0].clone();
                let cast = Cast { id, op, from: editor.type_of(&source).clone(), source, to: editor[id].ty.clone() };
                let on_floats = op != CastOp::BitCast && (cast.from.is_floating() || cast.to.is_floating());
                if on_floats && !default_floats { None } else { cast.combine(editor, &mut fuel) }
            }
            Op::Binary(_) => LOGIC.rewrite(editor, id),
            _ => None,
        };
        if let Some(value) = replacement {
            editor.replace(id, value);
            pending.extend(editor.inserted().rev());
            editor.end_step(editor[id].span);
        }
    }
}

impl Cast {
    fn combine(&self, editor: &mut Editor, fuel: &mut Fuel) -> Option<Value> {
        if self.source.constant().is_some() {
            return self.fold(editor);
        }
        let special = |editor: &mut Editor, fuel: &mut Fuel| match self.op {
            CastOp::Trunc => bitcast::extraction(editor, self),
            CastOp::ZExt | CastOp::SExt => self.of_compare(editor).or_else(|| widen::widen(editor, self, fuel)),
            CastOp::FpTrunc => float::shrink(editor, self).or_else(|| float::of_conversion(editor, self)),
            CastOp::FpExt | CastOp::FpToSi | CastOp::FpToUi => float::of_conversion(editor, self),
            CastOp::BitCast => bitcast::combine(editor, self),
            _ => None,
        };
        PAIRS
            .rewrite(editor, self.id)
            .or_else(|| special(editor, fuel))
            .or_else(|| IDIOMS.rewrite(editor, self.id))
            .or_else(|| push::push(editor, self, fuel))
            .or_else(|| self.of_shifted_extension(editor))
            .or_else(|| self.with_more_flags(editor))
    }

    /// The same cast of another value.
    fn of(&self, value: Value) -> Inst {
        Inst::new(Op::Cast(self.op), self.to.clone(), [value])
    }

    /// The instruction that this cast converts, if nothing else uses it.
    fn own_source(&self, editor: &Editor) -> Option<InstId> {
        editor.definition(&self.source).filter(|&id| editor.only_user(id).is_some())
    }

    fn fold(&self, editor: &mut Editor) -> Option<Value> {
        let constant = editor.folded(&editor[self.id])?;
        editor.context.cite(match self.op {
            CastOp::BitCast => format!("lane-of-integer-{}", bitcast::byte_order(editor)),
            op => format!("fold-{op}"),
        });
        Some(constant.into())
    }

    /// Computes an extended compare in the type of what is compared, and resizes that.
    fn of_compare(&self, editor: &mut Editor) -> Option<Value> {
        let compare = editor.definition(&self.source).filter(|&id| matches!(editor[id].op, Op::ICmp(_)))?;
        let ty = editor.type_of(&editor[compare].operands[0]).clone();
        let found = COMPARES.find(editor, &Inst { ty: ty.clone(), ..self.of(self.source.clone()) })?;
        if ty != self.to {
            let way = if ty.int_width() < self.to.int_width() { "narrower" } else { "wider" };
            editor.context.cite(format!("{}-of-bool-through-{way}", self.op));
        }
        let value = found.build(editor, self.id);
        Some(editor.resize(self.id, value, &self.to, sign_of(self.op)))
    }

    /// Shifts before extending, so that the extension meets the truncation.
    fn of_shifted_extension(&self, editor: &mut Editor) -> Option<Value> {
        let shift = self.own_source(editor).filter(|_| self.op == CastOp::Trunc)?;
        if !matches!(editor[shift].op, Op::Binary(BinaryOp::LShr | BinaryOp::AShr)) {
            return None;
        }
        if let Some(extended) = SHIFTS.rewrite(editor, shift) {
            return Some(editor.build(self.id, self.of(extended)));
        }
        editor.defined_by(&editor[shift].operands[0], &Op::Cast(CastOp::SExt))?;
        SHIFTS.rewrite(editor, self.id)
    }

    fn with_more_flags(&self, editor: &mut Editor) -> Option<Value> {
        let old = editor[self.id].flags;
        let found = FLAGS.find(editor, &editor[self.id]).filter(|found| !old.contains(found.flags()))?;
        Some(found.build_with(editor, self.id, |editor, inst| {
            let flags = inst.flags | old;
            editor.build(self.id, inst.with_flags(flags))
        }))
    }

    /// Whether a computation may move from this cast's source type to its result type.
    fn may_retype(&self, editor: &Editor) -> bool {
        let (&Type::Int(from), &Type::Int(to)) = (&self.from, &self.to) else { return true };
        let is_legal = |width| width == 1 || editor.context.layout.legal_widths().contains(&width);
        is_legal(to) || to < from && ([8, 16, 32].contains(&to) || !is_legal(from))
    }
}
