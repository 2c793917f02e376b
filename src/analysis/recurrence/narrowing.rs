//! Reductions that were promoted from a narrower integer, and can run in it.

use super::{Body, Kind, Reduction};
use crate::analysis::facts::Facts;
use crate::ir::{BinaryOp, CastOp, InstId, Op, Value};
use crate::num::{Bits, Sign};

/// How many users deep the demand for bits is followed.
const DEPTH: u32 = 6;

#[derive(Clone, Debug)]
pub struct Narrowing {
    pub width: u32,
    /// How the narrow result is extended.
    pub sign: Sign,
    /// The `and` that is the phi's only user.
    pub mask: InstId,
    /// The extensions from the narrow type that feed links, and cost nothing there.
    pub free_casts: Vec<InstId>,
    /// The narrowest integer that is extended into a link.
    pub narrowest_source: Option<u32>,
}

impl Narrowing {
    /// The phi's only user, if that keeps its low bits, and how many.
    pub(super) fn mask_of(body: &Body, phi: InstId) -> Option<(InstId, u32)> {
        let &[mask] = body.users(phi) else { return None };
        let kept = kept_by(body, mask).filter(|_| body.contains(mask))?;
        kept.add(&Bits::one(kept.width())).exact_log2().filter(|&width| width > 0).map(|width| (mask, width))
    }

    pub(super) fn of(body: &Body, reduction: &Reduction, mask: InstId, width: u32) -> Option<Narrowing> {
        matches!(reduction.kind, Kind::Add | Kind::Sub | Kind::Mul | Kind::And | Kind::Or | Kind::Xor).then_some(())?;
        let facts = Facts::of(body.function(), &reduction.exit.into())?;
        let observers =
            body.users(reduction.exit).iter().filter(|&&user| !body.contains(user) || body[user].op != Op::Phi);
        let demanded = observers.map(|&user| demanded_by(body, user, DEPTH)).fold(width, u32::max);
        let (needed, sign) = match facts.width() - facts.sign_bits {
            _ if demanded < facts.width() => (demanded, Sign::Unsigned),
            bits if facts.is_non_negative() => (bits, Sign::Unsigned),
            bits => (bits + 1, Sign::Signed),
        };
        (needed.next_power_of_two() == width).then_some(())?;
        let operands =
            reduction.links.iter().flat_map(|link| &body[link.inst].operands).filter_map(|it| body.inside(it));
        let casts = operands.filter(|&id| matches!(body[id].op, Op::Cast(CastOp::ZExt | CastOp::SExt)));
        let source = |&cast: &InstId| body.function().type_of(&body[cast].operands[0]).int_width();
        let narrowest_source = casts.clone().filter_map(|cast| source(&cast)).min();
        Some(Narrowing {
            width,
            sign,
            mask,
            free_casts: casts.filter(|cast| source(cast) == Some(width)).collect(),
            narrowest_source,
        })
    }
}

/// The constant of an `and` with one.
fn kept_by(body: &Body, id: InstId) -> Option<Bits> {
    body[id].operands.iter().find_map(Value::uniform_bits).filter(|_| body[id].op == Op::Binary(BinaryOp::And))
}

/// How many low bits of its operands an instruction needs.
fn demanded_by(body: &Body, user: InstId, depth: u32) -> u32 {
    use BinaryOp::*;
    let inst = &body[user];
    match inst.op {
        _ if !inst.flags.is_empty() => u32::MAX,
        Op::Cast(CastOp::Trunc) => inst.ty.int_width().unwrap_or(u32::MAX),
        Op::Phi | Op::Binary(Add | Sub | Mul | And | Or | Xor) if depth > 0 => match kept_by(body, user) {
            Some(kept) => kept.active_bits(),
            None if body.users(user).len() > DEPTH as usize => u32::MAX,
            None => body.users(user).iter().map(|&next| demanded_by(body, next, depth - 1)).max().unwrap_or(0),
        },
        _ => u32::MAX,
    }
}
