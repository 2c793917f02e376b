//! The edits of an optimizer's input. The optimizer runs again on each, so any valid function will do.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::draft::{Change, Draft, Edit, Place, Risk, decorations};
use super::samples::Run;
use super::search::Stage;
use super::{retype, sweep};
use crate::ir::{Constant, Function, InstId, Op, Type, Value};
use crate::num::Bits;

/// How many levels of operands a slice keeps. Most folds look no deeper than the first.
const SLICE_DEPTHS: [usize; 3] = [3, 5, 8];

/// A function past this size is halved before it is sliced, as each slice costs a copy of it.
const MOST_SLICED: usize = 600;

pub struct InputEdits<'a> {
    pub draft: &'a Draft,
    /// The input's run on the counterexample, if there is one.
    pub run: Option<Run>,
}

fn edit(changes: impl IntoIterator<Item = Change>) -> Edit {
    Edit::new(Risk::None, changes)
}

impl InputEdits<'_> {
    pub fn list(&self, stage: Stage) -> Vec<Edit> {
        let removals = self.removals();
        if stage == Stage::Coarse {
            let sliced = self.function().insts.len() <= MOST_SLICED;
            let slices = SLICE_DEPTHS.into_iter().filter(|_| sliced).flat_map(|depth| self.slices(depth));
            let results = self.results().step_by(1 + self.function().insts.len() / 16);
            return slices.chain(results).chain(Edit::halvings(&removals, 2 + removals.len() / 32)).collect();
        }
        let promises = self.promises();
        let structure = self.results().chain(self.decisions()).chain(removals).chain(self.bypasses());
        let details = Edit::halvings(&promises, 1).chain(retype::edits(self.draft)).chain(self.plainer_constants());
        let details = details.chain(self.sums());
        structure.chain([edit([Change::Return(0, None)]), edit([Change::Straighten])]).chain(details).collect()
    }

    fn function(&self) -> &Function {
        &self.draft.functions[0]
    }

    fn values(&self) -> impl DoubleEndedIterator<Item = InstId> {
        let function = self.function();
        function.inst_ids().filter(|&id| function[id].ty != Type::Void && !function[id].op.is_terminator())
    }

    /// The parameter takes the value that the instruction had, so the counterexample still applies.
    fn argument(&self, id: InstId) -> Change {
        Change::Argument(vec![(0, id)], self.run.as_ref().and_then(|run| run.value(&id.into())))
    }

    fn results(&self) -> impl Iterator<Item = Edit> {
        self.values().map(|id| edit([Change::Return(0, Some(id.into()))]))
    }

    /// Each instruction with its operands to this depth, and nothing else.
    fn slices(&self, depth: usize) -> Vec<Edit> {
        let function = self.function();
        let unused = sweep::unused(function);
        let branches = function.block_ids().map(|block| function.terminator(block));
        let branches = branches.filter(|&id| matches!(function[id].op, Op::Br | Op::Switch(_))).collect_vec();
        let slice = |root: InstId| {
            let (mut kept, mut level) = (FxHashSet::default(), vec![root]);
            for _ in 0..depth {
                kept.extend(level.iter().copied());
                let operands = level.iter().flat_map(|&id| &function[id].operands).filter_map(Value::inst);
                level = operands.filter(|id| !kept.contains(id)).unique().collect();
            }
            let conditions = branches.iter().filter_map(|&id| function[id].operands.first()?.inst());
            let cut = level
                .into_iter()
                .chain(conditions)
                .filter(|id| !kept.contains(id))
                .unique()
                .map(|id| self.argument(id));
            let others = unused.iter().filter(|id| !kept.contains(id)).map(|&id| Change::Delete(0, id));
            edit([Change::Return(0, Some(root.into()))].into_iter().chain(cut).chain(others))
        };
        self.values().map(slice).collect()
    }

    /// The latest first, as that may take its operands along.
    fn removals(&self) -> Vec<Edit> {
        let function = self.function();
        let unused = sweep::unused(function);
        let removable = function.inst_ids().rev().filter(|&id| !function[id].op.is_terminator());
        let removal = |id| if unused.binary_search(&id).is_ok() { Change::Delete(0, id) } else { self.argument(id) };
        removable.map(|id| edit([removal(id)])).collect()
    }

    fn decisions(&self) -> Vec<Edit> {
        let function = self.function();
        let settle = |id: InstId, outcome: Bits| {
            edit([Change::Operand(0, id, 0, Constant::int(outcome).into()), Change::Straighten])
        };
        let mut edits = Vec::new();
        for id in function.block_ids().map(|block| function.terminator(block)) {
            let outcomes = match &function[id].op {
                Op::Br if !function[id].operands.is_empty() => vec![Bits::from_bool(true), Bits::from_bool(false)],
                Op::Switch(cases) => {
                    let width = function.type_of(&function[id].operands[0]).int_width().unwrap_or(1);
                    let default = (0..=cases.len())
                        .map(|value| Bits::new(width, value as u128))
                        .find(|value| !cases.contains(value));
                    default.into_iter().chain(cases.iter().cloned()).collect()
                }
                _ => Vec::new(),
            };
            edits.extend(outcomes.into_iter().map(|outcome| settle(id, outcome)));
        }
        edits
    }

    /// An instruction's operand in its place.
    fn bypasses(&self) -> impl Iterator<Item = Edit> {
        let function = self.function();
        self.values().flat_map(move |id| {
            let fitting =
                function[id].operands.iter().filter(move |operand| *function.type_of(operand) == function[id].ty);
            fitting.map(move |operand| edit([Change::Replace(0, id.into(), operand.clone())]))
        })
    }

    /// An `add` wherever any operation will do, so that one bug's inputs come to one form.
    fn sums(&self) -> impl Iterator<Item = Edit> {
        let function = self.function();
        let integers = self.values().filter(|&id| function[id].ty.int_width().is_some());
        let operations = integers.filter(|&id| matches!(function[id].op, Op::Binary(_) | Op::Select | Op::Call(_)));
        operations.filter_map(|id| {
            let terms = function[id].operands.iter().filter(|operand| *function.type_of(operand) == function[id].ty);
            Some(edit([Change::Add(0, id, terms.cloned().next_array()?)]))
        })
    }

    fn promises(&self) -> Vec<Edit> {
        let function = self.function();
        let of_insts = function.inst_ids().flat_map(|id| {
            let flags = function[id].flags.iter().map(move |flag| Change::ClearFlags(0, id, flag));
            flags.chain((decorations(&function[id]) > 0).then_some(Change::Undecorate(0, id)))
        });
        let attributes = Place::all(&function.attrs).map(|(place, attr)| Change::DropAttribute(0, place, attr.clone()));
        of_insts.chain(attributes).map(|change| edit([change])).collect()
    }

    /// One lane's number in every lane of a vector constant.
    fn plainer_constants(&self) -> Vec<Edit> {
        let function = self.function();
        let mut edits = Vec::new();
        for id in function.inst_ids() {
            for (index, operand) in function[id].operands.iter().enumerate() {
                let Some(constant) = operand.constant().filter(|constant| constant.uniform_bits().is_none()) else {
                    continue;
                };
                let lanes = (0..constant.ty().lanes().unwrap_or(0))
                    .filter_map(|lane| constant.element(lane.into())?.uniform_bits());
                let splats = lanes.unique().take(4).map(|bits| Constant::splat(constant.ty(), bits));
                edits.extend(splats.map(|splat| edit([Change::Operand(0, id, index, splat.into())])));
            }
        }
        edits
    }
}
