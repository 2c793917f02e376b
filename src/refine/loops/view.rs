//! Views: a lane of the source, given as a function of the target's state.
//!
//! The source may always go on with a value that refines its own. So a view stands in for the lane at the header,
//! and has to refine the lane wherever a path arrives. Unlike an equation, this relates values that hold undef.

use std::mem::{Discriminant, discriminant};

use rustc_hash::FxHashMap;

use super::Lane;
use super::cut::{Carried, Half, LaneId};
use crate::analysis::recurrence::Analysis;
use crate::ir::{BlockId, Constant, DataLayout, Function, InstId, Op, Type, Value};
use crate::num::Sign;
use crate::semantics::Side;

/// How many blocks after a loop may still be joining its lanes.
const MOST_JOINING_BLOCKS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum View {
    /// The target's lane at this position.
    Twin(usize),
    /// Its low bits, or poison if it is no extension of them.
    Narrowed(usize, Sign),
    /// What this instruction would compute if the loop ended here.
    Joined(InstId),
}

/// By cut: what the instructions after the target's loop would compute if it ended at the header.
pub type Joined<'d> = FxHashMap<u64, Vec<(InstId, Lane<'d>)>>;

#[derive(Clone, Copy)]
pub struct Views<'c, 'd> {
    pub target: &'c Function,
    /// What an earlier proof found.
    pub known: &'c FxHashMap<LaneId, View>,
    pub joined: &'c Joined<'d>,
}

impl<'d> Views<'_, 'd> {
    /// For each of the source's lanes, which enter the loop as `given`, the view that is likeliest to hold.
    pub fn of(
        &self,
        source: &Function,
        ids: &[LaneId],
        given: &[Lane<'d>],
        target: &Half<'d>,
    ) -> Vec<Option<Lane<'d>>> {
        let mut twins: Vec<Option<usize>> = vec![None; ids.len()];
        let is_named = |id: &LaneId, twin: &Carried| {
            let name =
                source[id.phi].name.as_ref().filter(|name| !name.starts_with(|first: char| first.is_ascii_digit()));
            name.is_some() && name == self.target[twin.id.phi].name.as_ref()
        };
        for demand in (0..5).rev() {
            for (position, id) in ids.iter().enumerate() {
                let fits = |(index, twin): (usize, &Carried)| {
                    let starts_alike = twin.arriving[0].bits.raw == given[position].bits.raw;
                    let steps_alike = || update_of(source, id.phi) == update_of(self.target, twin.id.phi);
                    let is_likely = match demand {
                        4 => is_named(id, twin),
                        3 => starts_alike && steps_alike(),
                        2 => steps_alike(),
                        _ => starts_alike || demand == 0,
                    };
                    let is_alike = twin.id.lane == id.lane && source[id.phi].ty == self.target[twin.id.phi].ty;
                    is_likely && is_alike && !twins.contains(&Some(index))
                };
                twins[position] = twins[position].or(target.lanes.iter().enumerate().position(fits));
            }
        }
        let lane = |((id, twin), given): ((&LaneId, Option<usize>), &Lane)| {
            let view = self.known.get(id).copied().or(twin.map(View::Twin))?;
            self.lane(view, target, given.bits.width())
        };
        ids.iter().zip(twins).zip(given).map(lane).collect()
    }

    fn lane(&self, view: View, target: &Half<'d>, width: u32) -> Option<Lane<'d>> {
        Some(match view {
            View::Twin(position) => target.lanes[position].value,
            View::Narrowed(position, sign) => {
                let wide = target.lanes[position].value;
                Lane::new(wide.bits.extract(0, width), wide.poison | !wide.bits.fits(sign, width))
            }
            View::Joined(id) => self.joined.get(&target.instance)?.iter().find(|(other, _)| *other == id)?.1,
        })
    }
}

/// The opcode and the constants of what computes a phi's next value from it.
fn update_of(function: &Function, phi: InstId) -> Option<(Discriminant<Op>, Vec<&Constant>)> {
    let mut incoming = function[phi].operands.iter().filter_map(Value::inst).map(|id| &function[id]);
    let update = incoming.find(|inst| inst.operands.contains(&phi.into()))?;
    Some((discriminant(&update.op), update.operands.iter().filter_map(Value::constant).collect()))
}

/// The function as if the loop gave, of each phi, the value before the last trip; and the scalars that follow the
/// loop at once.
pub fn lagging(side: Side, index: usize) -> Option<(Function, Vec<InstId>)> {
    let (function, layout) = (side.function, DataLayout::of(side.module));
    let (analysis, mut lagging) = (Analysis::new(function, &layout), function.clone());
    let body = analysis.body(index).ok()?;
    for (phi, next) in body.phis().filter_map(|phi| Some((phi, body.inside(body.fed_back(phi))?))) {
        for &user in body.users(next).iter().filter(|&&user| !body.contains(user)) {
            let uses = lagging[user].operands.iter_mut().filter(|operand| operand.inst() == Some(next));
            uses.for_each(|operand| *operand = Value::Inst(phi));
        }
    }
    let only_way = |&from: &BlockId| {
        let mut onward = function.successors(from).iter().copied();
        onward.find(|&next| analysis.cfg.predecessors(next) == [from] && !body.has_block(next))
    };
    let blocks = std::iter::successors(only_way(&body.latch), only_way).take(MOST_JOINING_BLOCKS);
    let insts = blocks.flat_map(|block| function[block].insts.iter().copied());
    Some((lagging, insts.filter(|&id| matches!(function[id].ty, Type::Int(_) | Type::Float(_))).collect()))
}
