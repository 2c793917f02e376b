//! Runs float operations in a narrower format, and removes round trips through a float.

use super::Cast;
use crate::ir::{CastOp, FloatOp, Inst, Op, Type, Value};
use crate::num::{Format, Sign};
use crate::transforms::fold::{converted, extension, lanes, sign_of};
use crate::transforms::pattern::{Book, book};
use crate::transforms::{Editor, Guard};

pub static SHRINK: Book = book!("casts/shrink.opt");
pub static ROUND_TRIPS: Book = book!("casts/round-trips.opt");

/// Round trips are proved from and to these widths, which hold the others.
const SOURCE_WIDTH: u32 = 64;
const RESULT_WIDTH: u32 = 128;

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

/// Merges a cast with the conversion from an integer before it.
pub fn of_conversion(editor: &mut Editor, cast: &Cast) -> Option<Value> {
    let conversion = editor.definition(&cast.source)?;
    let Op::Cast(inward @ (CastOp::SiToFp | CastOp::UiToFp)) = editor[conversion].op else { return None };
    let integer = editor[conversion].operands[0].clone();
    let width = editor.type_of(&integer).int_width().filter(|&width| width <= SOURCE_WIDTH)?;
    let mut source = integer.clone();
    if width < SOURCE_WIDTH {
        let ty = cast.to.with_scalar(Type::Int(SOURCE_WIDTH));
        source = editor.sketch(Inst::new(Op::Cast(extension(sign_of(inward))), ty, [source])).into();
    }
    let root = cast.of(editor.sketch(Inst::new(Op::Cast(inward), cast.from.clone(), [source])).into());
    let widest = Inst { ty: cast.to.with_scalar(Type::Int(RESULT_WIDTH)), ..root.clone() };
    let through_widest = cast.to.int_width().is_some_and(|width| width < RESULT_WIDTH);
    match through_widest.then(|| ROUND_TRIPS.find(editor, &widest)).flatten() {
        Some(exact) => {
            exact.cite(editor);
            editor.context.cite(format!("{}-through-i{RESULT_WIDTH}", cast.op));
        }
        None => ROUND_TRIPS.find(editor, &root)?.cite(editor),
    }
    editor.context.cite(format!("{inward}-through-i{SOURCE_WIDTH}"));
    if cast.to.is_floating() {
        return Some(editor.cast(cast.id, inward, integer, &cast.to));
    }
    let both_signed = sign_of(inward) == Sign::Signed && sign_of(cast.op) == Sign::Signed;
    Some(editor.resize(cast.id, integer, &cast.to, if both_signed { Sign::Signed } else { Sign::Unsigned }))
}
