//! Reductions that keep their value until a condition picks another: any-of and find-index.

use super::{Body, Kind, Link};
use crate::analysis::facts::Facts;
use crate::ir::{InstId, Op, Value};
use crate::num::{Bits, Integer, Sign};

#[derive(Clone, Debug)]
pub struct Selection {
    /// The invariant or the index that replaces the running value.
    pub picked: Value,
    /// The value of the condition that picks it.
    pub when: bool,
    /// Of find-index: the minimum or maximum that gives the last index picked, and a value that no index has.
    pub search: Option<(Kind, Bits)>,
}

impl Selection {
    /// `None` unless the exit selects between the phi and another value, on a comparison of other values.
    pub(super) fn of(body: &Body, phi: InstId, exit: InstId) -> Option<Result<(Selection, Link), &'static str>> {
        let (Op::Select, [condition, arms @ ..]) = (&body[exit].op, &body[exit].operands[..]) else { return None };
        let running = arms.iter().position(|arm| arm.inst() == Some(phi)).filter(|_| body.users(phi).len() == 1)?;
        matches!(body[condition.inst()?].op, Op::ICmp(_) | Op::FCmp(_)).then_some(())?;
        body[condition.inst()?].ty.lanes().is_none().then_some(())?;
        let picked = arms[1 - running].clone();
        let (kind, search) = match body.is_invariant(&picked) {
            true => (Kind::AnyOf, None),
            false => match search(body, &picked) {
                None => {
                    return Some(Err("it picks neither an invariant nor an index known to stay clear of a sentinel"));
                }
                found => (Kind::FindIndex, found),
            },
        };
        let link = Link { inst: exit, kind, running: 1 + running, compare: None };
        Some(Ok((Selection { picked, when: running == 1, search }, link)))
    }
}

fn search(body: &Body, index: &Value) -> Option<(Kind, Bits)> {
    let evolution = body.evolution(index).filter(|found| found.assumes.is_empty())?;
    let (step, width) =
        (evolution.step.as_number().filter(|step| !step.is_zero())?, body.function().type_of(index).int_width()?);
    [(Sign::Signed, Kind::SMax, Kind::SMin), (Sign::Unsigned, Kind::UMax, Kind::UMin)].into_iter().find_map(
        |(sign, max, min)| {
            let (least, greatest) = (Bits::min_value(width, sign), Bits::max_value(width, sign));
            let (join, sentinel) = if step.is_negative() { (min, greatest.clone()) } else { (max, least.clone()) };
            let last = || {
                Some(
                    evolution.start.as_number()?.to_integer(sign)
                        + step.signed() * body.trips()?.constant_repeats()?.unsigned(),
                )
            };
            let within = |last: Integer| (least.to_integer(sign)..=greatest.to_integer(sign)).contains(&last);
            let starts_clear =
                match (evolution.start.as_number(), index.inst().filter(|id| body.evolutions.contains_key(id))) {
                    (Some(first), _) => *first != sentinel,
                    (None, Some(phi)) => {
                        Facts::of(body.function(), body.start(phi)).is_some_and(|facts| !facts.admits(&sentinel))
                    }
                    (None, None) => false,
                };
            (starts_clear && (body.never_wraps(index, sign) || last().is_some_and(within))).then_some((join, sentinel))
        },
    )
}
