//! The types and flags of operations, in instructions and constant expressions alike.

use itertools::Itertools;

use super::{Check, ensure};
use crate::ir::{BinaryOp, CastOp, Constant, Flags, MemoryAccess, Op, Type};

/// Gives the operand at an index, if it is a constant.
type Constants<'a, 'b> = &'b dyn Fn(usize) -> Option<&'a Constant>;

impl Op {
    /// The flags that this operation may carry when it gives this type.
    pub fn allowed_flags(&self, result: &Type) -> Flags {
        use BinaryOp::*;
        match self {
            Op::Binary(Add | Sub | Mul | Shl) | Op::Cast(CastOp::Trunc) => Flags::WRAP,
            Op::Binary(UDiv | SDiv | LShr | AShr) => Flags::EXACT,
            Op::Binary(Or) => Flags::DISJOINT,
            Op::Cast(CastOp::ZExt | CastOp::UiToFp) => Flags::NNEG,
            Op::ICmp(_) => Flags::SAMESIGN,
            Op::GetElementPtr(_) => Flags::INBOUNDS | Flags::NUSW | Flags::NUW,
            Op::Float(_) | Op::FNeg | Op::FCmp(_) | Op::Cast(CastOp::FpTrunc | CastOp::FpExt) => Flags::FAST,
            Op::Select | Op::Phi | Op::Call(_) if holds_floats(result) => Flags::FAST,
            _ => Flags::empty(),
        }
    }
}

pub(super) fn holds_floats(ty: &Type) -> bool {
    match ty {
        Type::Array(_, element) => holds_floats(element),
        Type::Struct(body) => body.fields.iter().all_equal_value().is_ok_and(holds_floats),
        _ => ty.is_floating(),
    }
}

pub(super) fn flags(op: &Op, flags: Flags, result: &Type) -> Check {
    let stray = flags - op.allowed_flags(result);
    ensure!(stray.is_empty(), "this `{}` cannot have `{}`", op.keyword(), stray.keywords().join(" "));
    Ok(())
}

pub(super) fn types(op: &Op, result: &Type, operands: &[&Type], constants: Constants) -> Check {
    if fits(op, result, operands, constants) {
        return Ok(());
    }
    let gives = if *result == Type::Void { String::new() } else { format!(" and give {result}") };
    Err(format!("this `{}` cannot take ({}){gives}", op.keyword(), operands.iter().format(", ")))
}

fn fits(op: &Op, result: &Type, operands: &[&Type], constants: Constants) -> bool {
    let is_int = |ty: &Type| matches!(ty, Type::Int(_));
    let compares = |left: &Type, right| left == right && *result.scalar() == Type::BOOL && result.has_shape_of(left);
    match (op, operands) {
        (Op::Binary(_), &[left, right]) => left == result && right == result && result.int_width().is_some(),
        (Op::Float(_), &[left, right]) => left == result && right == result && result.is_floating(),
        (Op::FNeg, &[operand]) => operand == result && result.is_floating(),
        (Op::ICmp(_), &[left, right]) => compares(left, right) && (left.int_width().is_some() || left.is_pointer()),
        (Op::FCmp(_), &[left, right]) => compares(left, right) && left.is_floating(),
        (Op::Cast(cast), &[from]) => cast.converts(from, result),
        (Op::Select, &[condition, yes, no]) => {
            let shaped = !condition.is_vector() || condition.has_shape_of(result);
            shaped && *condition.scalar() == Type::BOOL && yes == result && no == result && *result != Type::Token
        }
        (Op::Freeze, &[operand]) => operand == result,
        (Op::Phi, _) => operands.iter().all(|&ty| ty == result) && !matches!(result, Type::Void | Type::Token),
        (Op::ExtractElement, &[vector, index]) => vector.is_vector() && vector.scalar() == result && is_int(index),
        (Op::InsertElement, &[vector, lane, index]) => {
            vector.is_vector() && vector == result && vector.scalar() == lane && is_int(index)
        }
        (Op::Shuffle(mask), &[left, right]) => left == right && shuffles(left, mask, result),
        (Op::ExtractValue(path), &[whole]) => whole.member(path) == Some(result),
        (Op::InsertValue(path), &[whole, part]) => whole == result && whole.member(path) == Some(part),
        (Op::Br, [] | [Type::Int(1)]) | (Op::Unreachable | Op::Fence(_), []) | (Op::Resume, [_]) => {
            *result == Type::Void
        }
        (Op::Switch(cases), [Type::Int(width)]) => cases.iter().all(|case| case.width() == *width),
        (Op::LandingPad { .. } | Op::Other(_), _) => true,
        (Op::GetElementPtr(element), &[base, ref indices @ ..]) => addresses(element, base, indices, result, constants),
        _ => accesses(op, result, operands),
    }
}

fn shuffles(input: &Type, mask: &[Option<u32>], result: &Type) -> bool {
    let (inputs, outputs) = match (input, result) {
        (Type::Vector(inputs, _), Type::Vector(outputs, _)) => (2 * u64::from(*inputs), outputs),
        (Type::ScalableVector(..), Type::ScalableVector(outputs, _)) if mask.iter().all_equal() => (1, outputs),
        _ => return false,
    };
    let in_range = mask.iter().flatten().all(|&lane| u64::from(lane) < inputs);
    in_range && input.scalar() == result.scalar() && mask.len() == *outputs as usize
}

fn addresses(element: &Type, base: &Type, indices: &[&Type], result: &Type, constants: Constants) -> bool {
    let mut vectors = indices.iter().copied().chain([base]).filter(|ty| ty.is_vector()).peekable();
    let shaped = vectors.peek().is_some() == result.is_vector() && vectors.all(|ty| ty.has_shape_of(result));
    let reached = indices.iter().enumerate().skip(1).try_fold(element, |ty, (position, index)| match ty {
        Type::Struct(_) if index.int_width() != Some(32) => None,
        Type::Struct(_) => ty.element(constants(position + 1)?.uniform_bits()?.to_u64()?),
        _ => ty.element(0),
    });
    let pointers = base.is_pointer() && base.scalar() == result.scalar();
    let sized = indices.is_empty() || is_sized(element);
    shaped && pointers && sized && reached.is_some() && indices.iter().all(|index| index.int_width().is_some())
}

fn is_sized(ty: &Type) -> bool {
    match ty {
        Type::Struct(body) => !body.opaque,
        Type::Array(_, element) => is_sized(element),
        _ => !matches!(ty, Type::Void | Type::Function(_) | Type::Label | Type::Metadata | Type::Token),
    }
}

fn accesses(op: &Op, result: &Type, operands: &[&Type]) -> bool {
    let aligned = |align: &Option<u64>| align.is_none_or(u64::is_power_of_two);
    let moves = |access: &MemoryAccess, ty: &Type| aligned(&access.align) && is_sized(ty);
    match (op, operands) {
        (Op::Alloca { element, align, .. }, [] | [Type::Int(_)]) => {
            aligned(align) && is_sized(element) && matches!(result, Type::Ptr(_))
        }
        (Op::Load(access), [Type::Ptr(_)]) => moves(access, result),
        (Op::Store(access), &[value, Type::Ptr(_)]) => moves(access, value) && *result == Type::Void,
        (Op::AtomicRmw(_, access), &[Type::Ptr(_), value]) => moves(access, value) && value == result,
        (Op::CmpXchg { access, .. }, &[Type::Ptr(_), expected, new]) => {
            moves(access, new) && expected == new && *result == Type::tuple(vec![new.clone(), Type::BOOL])
        }
        _ => false,
    }
}

impl CastOp {
    /// Whether this cast is valid between the two types.
    pub fn converts(self, from: &Type, to: &Type) -> bool {
        let (ints, floats) = (from.int_width().zip(to.int_width()).is_some(), from.is_floating() && to.is_floating());
        let lanewise = match self {
            CastOp::Trunc => ints && from.scalar_width() > to.scalar_width(),
            CastOp::ZExt | CastOp::SExt => ints && from.scalar_width() < to.scalar_width(),
            CastOp::FpTrunc => floats && from.scalar_width() > to.scalar_width(),
            CastOp::FpExt => floats && from.scalar_width() < to.scalar_width(),
            CastOp::FpToUi | CastOp::FpToSi => from.is_floating() && to.int_width().is_some(),
            CastOp::UiToFp | CastOp::SiToFp => from.int_width().is_some() && to.is_floating(),
            CastOp::PtrToInt | CastOp::PtrToAddr => from.is_pointer() && to.int_width().is_some(),
            CastOp::IntToPtr => from.int_width().is_some() && to.is_pointer(),
            CastOp::AddrSpaceCast => from.is_pointer() && to.is_pointer() && from.scalar() != to.scalar(),
            CastOp::BitCast => return reinterprets(from, to),
        };
        lanewise && from.has_shape_of(to)
    }
}

fn reinterprets(from: &Type, to: &Type) -> bool {
    let count = |ty: &Type| match ty {
        Type::Vector(lanes, _) | Type::ScalableVector(lanes, _) => u64::from(*lanes),
        _ => 1,
    };
    let bits = |ty: &Type| Some(u64::from(ty.scalar_width()?) * count(ty));
    let scalable = |ty: &Type| matches!(ty, Type::ScalableVector(..));
    let same_size = match (from.scalar(), to.scalar()) {
        (Type::Ptr(from_space), Type::Ptr(to_space)) => from_space == to_space && count(from) == count(to),
        (Type::Target(_), _) | (_, Type::Target(_)) => true,
        _ => bits(from).is_some() && bits(from) == bits(to),
    };
    same_size && scalable(from) == scalable(to)
}
