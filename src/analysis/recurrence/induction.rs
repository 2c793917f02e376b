//! Phis that step by an invariant.

use super::evolution::Phis;
use super::{Atom, Body, Linear, NoWrap};
use crate::ir::{BinaryOp, CastOp, Flags, FloatOp, InstId, Op, Type, Value};
use crate::num::Sign;

#[derive(Clone, Debug)]
pub struct Induction {
    pub start: Value,
    pub step: Step,
    /// What has to be checked at run time for the closed form to hold.
    pub assumes: Vec<NoWrap>,
    /// The instructions of the update that then change nothing, in order.
    pub casts: Vec<InstId>,
}

#[derive(Clone, Debug)]
pub enum Step {
    Integer(Linear),
    /// In bytes.
    Pointer(Linear),
    Float {
        /// The `fadd` or `fsub`.
        update: InstId,
        amount: Value,
        /// Whether the update may be regrouped.
        has_closed_form: bool,
    },
}

impl Induction {
    pub(super) fn of(body: &Body, phi: InstId) -> Result<Induction, &'static str> {
        let plain = |step| Induction { start: body.start(phi).clone(), step, assumes: Vec::new(), casts: Vec::new() };
        let no_step = "it does not change by the same amount on every trip";
        if matches!(body[phi].ty, Type::Float(_)) {
            return float_step(body, phi).map(plain).ok_or(no_step);
        }
        let width = body.width_of(&phi.into()).ok_or("it is no scalar integer, pointer or float")?;
        let own = body.evolutions.get(&phi).map(|evolution| (evolution.step.clone(), Vec::new(), Vec::new()));
        let (step, assumes, casts) =
            own.or_else(|| casted(body, phi)).or_else(|| derived(body, phi, width)).ok_or(no_step)?;
        if step.is_zero() {
            return Err("its step is zero");
        }
        Ok(Induction {
            assumes,
            casts,
            ..plain(if body[phi].ty.is_pointer() { Step::Pointer(step) } else { Step::Integer(step) })
        })
    }
}

type Found = (Linear, Vec<NoWrap>, Vec<InstId>);

fn float_step(body: &Body, phi: InstId) -> Option<Step> {
    let update = body.inside(body.fed_back(phi))?;
    let amount = match (&body[update].op, &body[update].operands[..]) {
        (Op::Float(FloatOp::FAdd | FloatOp::FSub), [own, amount]) if own.inst() == Some(phi) => amount,
        (Op::Float(FloatOp::FAdd), [amount, own]) if own.inst() == Some(phi) => amount,
        _ => return None,
    };
    let has_closed_form = body[update].flags.contains(Flags::REASSOC);
    body.is_invariant(amount).then(|| Step::Float { update, amount: amount.clone(), has_closed_form })
}

/// An update that truncates the phi and extends it again.
fn casted(body: &Body, phi: InstId) -> Option<Found> {
    let (update, own) = (body.update(phi)?, Value::from(phi));
    let (extended, sign, narrow) = update.terms.iter().find_map(|(atom, _)| match atom {
        Atom::Extended(sign, narrow) if narrow.mentions(&own) => Some((atom, *sign, narrow)),
        _ => None,
    })?;
    let inner = narrow.minus(&Linear::atom(Atom::Value(own.clone()), narrow.width()));
    let outer = update.minus(&Linear::atom(extended.clone(), update.width()));
    let step = outer.plus(&inner.extended(Sign::Signed, update.width()));
    let casts = casts_of(body, phi)?;
    let are_private = casts.iter().rev().skip(1).all(|&cast| body.users(cast).len() == 1);
    (are_private && !step.mentions(&own))
        .then(|| (step, vec![NoWrap { value: own, width: narrow.width(), sign }], casts))
}

/// The casts, masks and shifts on the way from a phi to the value fed back to it.
fn casts_of(body: &Body, phi: InstId) -> Option<Vec<InstId>> {
    let (mut casts, mut id) = (Vec::new(), body.inside(body.fed_back(phi))?);
    while id != phi {
        use BinaryOp::{AShr, And, LShr, Shl};
        match body[id].op {
            Op::Cast(CastOp::Trunc | CastOp::ZExt | CastOp::SExt) | Op::Binary(And | Shl | AShr | LShr) => {
                casts.push(id)
            }
            Op::Phi => return None,
            _ => {}
        }
        id = body[id].operands.iter().find(|operand| !body.is_invariant(operand))?.inst()?;
    }
    casts.reverse();
    Some(casts)
}

/// A phi that follows other inductions one trip behind, and starts where they would have been.
fn derived(body: &Body, phi: InstId, width: u32) -> Option<Found> {
    let earlier = body.evolution_with(Phis::TripBefore, body.fed_back(phi), width)?;
    let is_integer = !body[phi].ty.is_pointer();
    (is_integer && earlier.start == body.evolution(body.start(phi))?.start).then_some((
        earlier.step,
        earlier.assumes,
        Vec::new(),
    ))
}
