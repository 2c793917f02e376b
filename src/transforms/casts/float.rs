//! Runs float operations in a narrower format, and removes round trips through a float.

use super::Cast;
use crate::ir::{CastOp, FloatOp, Inst, Op, Type, Value};
use crate::num::{Format, Sign};
use crate::transforms::fold::{converted, extension, lanes, sign_of};
use crate::transforms::pattern::{Book, book};
use crate::transforms::{Editor, Guard};

pub static SHRINK: Book = book!("casts/shrink.opt");
pub static ROUND_TRIPS: Book = book!("casts/round-trips.opt");

/// Round trips are proved through this width, which holds every other.
const WIDEST: u32 = 128;

/// Shows the rules an operation whose operands are all extended from one format.
pub fn shrink(editor: &mut Editor, cast: &Cast) -> Option<Value> {
    let mut operation = editor[cast.own_source(editor)?].clone();
    if !matches!(operation.op, Op::Float(_)) && operation.op.intrinsic().is_none() {
        return None;
    }
    let is_remainder = operation.op == Op::Float(FloatOp::FRem);
    let narrower = [Format::HALF, Format::BFLOAT, Format::FLOAT, Format::DOUBLE].into_iter().filter(|&format| {
        if is_remainder { Some(format.width()) < cast.from.scalar_width() } else { Some(format) == cast.to.format() }
    });
    let mut types = narrower.map(|format| cast.from.with_scalar(Type::Float(format)));
    let narrow = types.find(|ty| operation.operands.iter().all(|operand| fits(editor, operand, ty) == Some(true)))?;
    let mut converts = false;
    for operand in &mut operation.operands {
        if extended(editor, operand).is_none_or(|source| *editor.type_of(source) != narrow) {
            let source = editor.sketch(Inst::new(Op::Cast(CastOp::FpTrunc), narrow.clone(), [operand.clone()]));
            *operand = editor.sketch(Inst::new(Op::Cast(CastOp::FpExt), cast.from.clone(), [source.into()])).into();
            converts = true;
        }
    }
    let root = if is_remainder {
        operation
    } else {
        cast.of(editor.sketch(operation).into()).with_flags(editor[cast.id].flags)
    };
    let value = SHRINK.find(editor, &root)?.build(editor, cast.id);
    if converts {
        editor.context.cite("source-fits-format");
    }
    Some(editor.cast(cast.id, CastOp::FpTrunc, value, &cast.to))
}

fn extended<'a>(editor: &'a Editor, value: &Value) -> Option<&'a Value> {
    Some(&editor[editor.defined_by(value, &Op::Cast(CastOp::FpExt))?].operands[0])
}

/// Whether a wide value is always one of the narrow type's.
fn fits(editor: &Editor, value: &Value, narrow: &Type) -> Option<bool> {
    if let Some(constant) = value.constant() {
        let restored = converted(CastOp::FpExt, &converted(CastOp::FpTrunc, constant, narrow)?, constant.ty())?;
        return Some(editor.context.meets(Guard::FormatHoldsConstant, lanes(&restored) == lanes(constant)));
    }
    let source = extended(editor, value)?;
    Some(editor.context.meets(Guard::FormatHoldsSource, narrow.format()?.holds(editor.type_of(source).format()?)))
}

pub fn round_trip(editor: &mut Editor, cast: &Cast) -> Option<Value> {
    let conversion = editor.definition(&cast.source)?;
    let Op::Cast(inward @ (CastOp::SiToFp | CastOp::UiToFp)) = editor[conversion].op else { return None };
    let integer = editor[conversion].operands[0].clone();
    if editor.type_of(&integer).int_width().max(cast.to.int_width()) >= Some(WIDEST) {
        return None;
    }
    let widest = cast.to.with_scalar(Type::Int(WIDEST));
    if let Some(exact) = ROUND_TRIPS.find(editor, &Inst { ty: widest.clone(), ..cast.of(cast.source.clone()) }) {
        exact.cite(editor);
        editor.context.cite(format!("{}-through-widest", cast.op));
    } else {
        let extended = editor.sketch(Inst::new(Op::Cast(extension(sign_of(inward))), widest, [integer.clone()]));
        let float = editor.sketch(Inst::new(Op::Cast(inward), cast.from.clone(), [extended.into()]));
        ROUND_TRIPS.find(editor, &cast.of(float.into()))?.cite(editor);
        editor.context.cite(format!("{inward}-through-widest"));
    }
    let both_signed = sign_of(inward) == Sign::Signed && sign_of(cast.op) == Sign::Signed;
    Some(editor.resize(cast.id, integer, &cast.to, if both_signed { Sign::Signed } else { Sign::Unsigned }))
}
