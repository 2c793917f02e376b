//! Turns integer operations on the bits of vectors into operations on their lanes.

use super::Cast;
use crate::ir::{BinaryOp, CastOp, Constant, Inst, InstId, Op, Type, Value};
use crate::num::Bits;
use crate::transforms::fold::{from_lanes, lane_position};
use crate::transforms::{Editor, Guard};

const BITCAST: Op = Op::Cast(CastOp::BitCast);

pub fn combine(editor: &mut Editor, cast: &Cast) -> Option<Value> {
    if cast.from == cast.to {
        editor.context.cite("bitcast-to-same-type");
        return Some(cast.source.clone());
    }
    let source = editor.definition(&cast.source).filter(|_| is_modelled(&cast.from) && is_modelled(&cast.to))?;
    match editor[source].op {
        Op::Shuffle(_) => into_shuffle(editor, cast),
        Op::ExtractElement => into_extraction(editor, cast),
        _ if !matches!(cast.from, Type::Int(_)) => None,
        _ => resized_vector(editor, cast, source).or_else(|| insertions(editor, cast)),
    }
}

fn is_modelled(ty: &Type) -> bool {
    matches!(ty.scalar(), Type::Int(_) | Type::Float(_)) && !matches!(ty, Type::ScalableVector(..))
}

/// The vector that a value is a bitcast of.
fn vector_behind(editor: &Editor, value: &Value) -> Option<Value> {
    let vector = &editor[editor.defined_by(value, &BITCAST)?].operands[0];
    Some(editor.type_of(vector)).filter(|ty| ty.is_vector() && is_modelled(ty)).map(|_| vector.clone())
}

/// As the names of lemmas spell it.
pub fn byte_order(editor: &Editor) -> &'static str {
    if editor.context.layout.big_endian { "big" } else { "little" }
}

fn cite(editor: &mut Editor, lemma: &str) {
    let order = byte_order(editor);
    editor.context.cite(format!("lane-of-integer-{order}"));
    editor.context.cite(format!("{lemma}-{order}"));
}

fn index(lane: u32) -> Value {
    Constant::int(Bits::new(64, lane.into())).into()
}

/// The whole lanes that a shift moves by.
fn lanes_shifted(editor: &Editor, shift: InstId, lane_width: u32) -> Option<u32> {
    let amount = editor[shift].operands[1].uniform_bits()?.shift_amount();
    editor.context.meets(Guard::ShiftIsWholeLanes, amount.is_multiple_of(lane_width)).then_some(amount / lane_width)
}

/// A truncation of a vector's bits, shifted by whole lanes or not at all, is one lane.
pub fn extraction(editor: &mut Editor, cast: &Cast) -> Option<Value> {
    let (&Type::Int(whole), &Type::Int(width)) = (&cast.from, &cast.to) else { return None };
    let source = cast.own_source(editor)?;
    let (vector, position) = match editor[source].op {
        Op::Binary(BinaryOp::LShr) => {
            (vector_behind(editor, &editor[source].operands[0])?, lanes_shifted(editor, source, width)?)
        }
        _ => (vector_behind(editor, &cast.source)?, 0),
    };
    let count = Some(whole / width).filter(|&count| count * width == whole && position < count)?;
    cite(editor, "truncation-as-extraction");
    let lanes = editor.cast(cast.id, CastOp::BitCast, vector, &Type::vector(count, cast.to.clone()));
    let lane = index(lane_position(position, count, editor.context.layout.big_endian));
    Some(editor.build(cast.id, Inst::new(Op::ExtractElement, cast.to.clone(), [lanes, lane])))
}

/// Converts the vector in place of its lane, where that meets another bitcast.
fn into_extraction(editor: &mut Editor, cast: &Cast) -> Option<Value> {
    let [vector, lane] = editor[cast.own_source(editor)?].operands[..].to_vec().try_into().ok()?;
    editor.defined_by(&vector, &BITCAST).filter(|_| !cast.to.is_vector())?;
    let ty = Type::vector(editor.type_of(&vector).lanes()?, cast.to.clone());
    editor.context.cite("bitcast-into-extraction");
    let lanes = editor.cast(cast.id, CastOp::BitCast, vector, &ty);
    Some(editor.build(cast.id, Inst::new(Op::ExtractElement, cast.to.clone(), [lanes, lane])))
}

fn into_shuffle(editor: &mut Editor, cast: &Cast) -> Option<Value> {
    let Inst { op, operands, .. } = editor[cast.own_source(editor)?].clone();
    let was_result = |value| vector_behind(editor, value).is_some_and(|vector| *editor.type_of(&vector) == cast.to);
    if cast.to.lanes() != cast.from.lanes()
        || *editor.type_of(&operands[0]) != cast.from
        || !operands.iter().any(was_result)
    {
        return None;
    }
    editor.context.cite("bitcast-into-shuffle");
    let operands: Vec<Value> = operands.into_iter().map(|operand| editor.build(cast.id, cast.of(operand))).collect();
    Some(editor.build(cast.id, Inst::new(op, cast.to.clone(), operands)))
}

/// A vector's bits, truncated or zero-extended and read as a vector again, are a shuffle with zero.
fn resized_vector(editor: &mut Editor, cast: &Cast, resize: InstId) -> Option<Value> {
    let Op::Cast(op @ (CastOp::Trunc | CastOp::ZExt)) = editor[resize].op else { return None };
    let vector = vector_behind(editor, &editor[resize].operands[0])?;
    let (ty, count) = (editor.type_of(&vector), cast.to.lanes()?);
    let had = ty.lanes().filter(|_| ty.scalar_width() == cast.to.scalar_width())?;
    cite(editor, &format!("{op}-as-shuffle"));
    let big_endian = editor.context.layout.big_endian;
    let source = |lane| Some(lane_position(lane, count, big_endian)).filter(|&position| position < had);
    let mask =
        (0..count).map(|lane| Some(source(lane).map_or(had, |position| lane_position(position, had, big_endian))));
    let ty = Type::vector(had, cast.to.scalar().clone());
    let operands = [editor.cast(cast.id, CastOp::BitCast, vector, &ty), Constant::zero(&ty).into()];
    Some(editor.build(cast.id, Inst::new(Op::Shuffle(mask.collect()), cast.to.clone(), operands)))
}

/// An integer put together from lanes becomes insertions into a constant.
fn insertions(editor: &mut Editor, cast: &Cast) -> Option<Value> {
    let (count, width) = (cast.to.lanes().filter(|&count| count > 1)?, cast.to.scalar_width()?);
    let mut pieces = pieces(editor, &cast.source, count, width)?;
    if editor.context.layout.big_endian {
        pieces.reverse();
    }
    cite(editor, "assembly-as-insertions");
    let constant = |piece: &Option<Value>| piece.as_ref().and_then(Value::uniform_bits);
    let start = from_lanes(&cast.to, pieces.iter().map(|piece| constant(piece).or_else(|| Some(Bits::zero(width)))));
    let variables = (0..count).zip(&pieces).filter(|(_, piece)| constant(piece).is_none());
    Some(variables.filter_map(|(lane, piece)| Some((lane, piece.clone()?))).fold(
        start.into(),
        |vector, (lane, piece)| {
            let element = editor.cast(cast.id, CastOp::BitCast, piece, cast.to.scalar());
            editor.build(cast.id, Inst::new(Op::InsertElement, cast.to.clone(), [vector, element, index(lane)]))
        },
    ))
}

/// What fills each lane of an integer, the least significant first. `None` in a lane is zero.
fn pieces(editor: &Editor, whole: &Value, count: u32, width: u32) -> Option<Vec<Option<Value>>> {
    let mut pieces = vec![None; count as usize];
    // Each value starts at a lane, and its bits from some later lane on have been shifted out.
    let mut pending = vec![(whole.clone(), 0, count)];
    while let Some((value, start, end)) = pending.pop() {
        let lanes = editor.type_of(&value).int_width().filter(|bits| bits.is_multiple_of(width))? / width;
        let end = if editor.context.meets(Guard::PieceSurvivesShift, false) { end } else { end.min(start + lanes) };
        match value.uniform_bits() {
            _ if start >= end => {}
            Some(bits) if bits.is_zero() => {}
            _ if lanes == 1 => {
                let was_empty = pieces[start as usize].replace(value).is_none();
                editor.context.meets(Guard::LaneIsFilledOnce, was_empty).then_some(())?;
            }
            Some(bits) => {
                pending.extend(
                    (0..lanes).map(|lane| (Constant::int(bits.extract(lane * width, width)).into(), start + lane, end)),
                );
            }
            None => {
                let id = editor.definition(&value).filter(|&id| editor.only_user(id).is_some())?;
                let operands = &editor[id].operands;
                match editor[id].op {
                    Op::Cast(CastOp::ZExt) | Op::Binary(BinaryOp::Or) => {
                        pending.extend(operands.iter().map(|operand| (operand.clone(), start, end)));
                    }
                    Op::Binary(BinaryOp::Shl) => {
                        pending.push((operands[0].clone(), start + lanes_shifted(editor, id, width)?, end))
                    }
                    _ => return None,
                }
            }
        }
    }
    Some(pieces)
}
