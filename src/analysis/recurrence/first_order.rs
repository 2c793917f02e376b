//! Phis that hold what another instruction computed on the trip before.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Body, Recurrence};
use crate::ir::{Access, Attr, InstId, MemoryEffects, Op, Value};

#[derive(Clone, Debug)]
pub struct FirstOrder {
    pub start: Value,
    /// The instruction whose earlier value the phi holds.
    pub previous: InstId,
    /// How many trips earlier: more than one through a chain of header phis.
    pub order: u32,
    /// The users that have to move below `previous`, in order.
    pub sinks: Vec<InstId>,
}

impl FirstOrder {
    pub(super) fn of(body: &Body, phi: InstId) -> Result<FirstOrder, &'static str> {
        let is_own_phi = |id| body[id].op == Op::Phi && body.block(id) == body.header;
        let (mut previous, mut chain) = (phi, FxHashSet::default());
        while is_own_phi(previous) {
            if !chain.insert(previous) {
                return Err("header phis only pass it round");
            }
            previous = body.inside(body.fed_back(previous)).ok_or("the value fed back is not computed in the loop")?;
        }
        if depends_on(body, previous, phi) {
            return Err("the value fed back depends on it");
        }
        let (mut sinks, mut seen, mut pending) = (Vec::new(), FxHashSet::default(), vec![phi]);
        while let Some(id) = pending.pop() {
            let early = |&&user: &&InstId| body.contains(user) && !is_own_phi(user) && !body.dominates(previous, user);
            for &user in body.users(id).iter().filter(early).filter(|&&user| seen.insert(user)) {
                if body.block(user) != body.header || !can_move(&body[user].op) {
                    return Err("a user comes before the value fed back, and cannot move below it");
                }
                sinks.push(user);
                pending.push(user);
            }
        }
        sinks.sort_by_key(|&id| body.rank(id));
        Ok(FirstOrder { start: body.start(phi).clone(), previous, order: chain.len() as u32, sinks })
    }
}

/// On this trip or, through other header phis, on an earlier one.
fn depends_on(body: &Body, value: InstId, phi: InstId) -> bool {
    let (mut seen, mut pending) = (FxHashSet::default(), vec![value]);
    while let Some(id) = pending.pop() {
        let operands = body[id].operands.iter().filter_map(|operand| body.inside(operand));
        pending.extend(operands.filter(|&operand| seen.insert(operand)));
    }
    seen.contains(&phi)
}

fn can_move(op: &Op) -> bool {
    match op {
        Op::Binary(_) | Op::Float(_) | Op::FNeg | Op::ICmp(_) | Op::FCmp(_) | Op::Cast(_) | Op::Select | Op::Freeze => {
            true
        }
        Op::ExtractElement | Op::InsertElement | Op::Shuffle(_) | Op::ExtractValue(_) | Op::InsertValue(_) => true,
        Op::GetElementPtr(_) => true,
        Op::Call(call) => {
            let attrs = &call.attrs.function;
            let is_pure = attrs.0.contains(&Attr::Memory(MemoryEffects::everywhere(Access::empty())));
            let on_numbers =
                call.ty.result != crate::ir::Type::Void && !call.ty.params.iter().any(|ty| ty.is_pointer());
            op.intrinsic().is_some() && on_numbers || is_pure && attrs.has("nounwind") && attrs.has("willreturn")
        }
        _ => false,
    }
}

/// An instruction that two recurrences would sink follows the later of their previous values.
pub(super) fn order_sinking(body: &Body, all: &mut [(InstId, Recurrence)]) {
    let mut recurrences: Vec<_> = all
        .iter_mut()
        .filter_map(|(_, it)| if let Recurrence::FirstOrder(it) = it { Some(it) } else { None })
        .collect();
    recurrences.sort_by_key(|recurrence| std::cmp::Reverse(body.rank(recurrence.previous)));
    let mut owners = FxHashMap::default();
    for (index, recurrence) in recurrences.into_iter().enumerate() {
        recurrence.sinks.retain(|&id| *owners.entry(id).or_insert(index) == index);
    }
}
