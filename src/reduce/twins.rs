//! Finds the values that a source and a target share, by their structure and by what they compute.

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::samples::{Run, is_defined, variations};
use super::sweep;
use crate::interp::Datum;
use crate::ir::{BinaryOp, Cfg, FloatOp, Function, Inst, InstId, IntPredicate, Op, Type, Value};
use crate::refine::{Counterexample, Side};

/// The samples that values are compared on.
const RUNS: usize = 16;

/// How many of the target's values with one value in one run are looked at.
const BUCKET: usize = 12;

#[derive(Default)]
pub struct Twins {
    /// For instructions of the source, the target's value that always equals it.
    of_source: FxHashMap<InstId, Value>,
    in_target: FxHashSet<InstId>,
    /// The target's instructions that repeat another value, which stands for them.
    repeats: FxHashMap<InstId, Value>,
    /// Values that are mostly equal, but not in the counterexample.
    pub parting: Vec<[Value; 2]>,
}

/// What one value was in each run, the counterexample first.
type Column = Vec<Option<Datum>>;

impl Twins {
    /// Those that are the same operation on twins.
    pub fn by_structure(functions: [&Function; 2]) -> Twins {
        Twins::find(functions, |_, _| None)
    }

    /// Also those that are equal in every run. A source instruction with a partner can be the twin of no other.
    pub fn by_value(sides: [Side; 2], found: &Counterexample, partners: &FxHashMap<InstId, Value>) -> Twins {
        let [source, target] = sides.map(|side| side.function);
        let [source_columns, target_columns] = columns(sides, found);
        let taken: FxHashSet<InstId> = partners.values().filter_map(Value::inst).collect();
        let mut buckets: FxHashMap<(usize, &Type, &Datum), Vec<&Value>> = FxHashMap::default();
        for (value, column) in
            target_columns.iter().filter(|(value, _)| value.inst().is_none_or(|id| !taken.contains(&id)))
        {
            for (run, datum) in first_runs(column) {
                buckets.entry((run, target.type_of(value), datum)).or_default().push(value);
            }
        }
        Twins::find([source, target], |twins, id| {
            let (ty, column) = (&source[id].ty, &source_columns[&Value::Inst(id)]);
            let others = match partners.get(&id) {
                Some(partner) => vec![partner.clone()],
                None => {
                    let alike = first_runs(column).filter_map(|(run, datum)| buckets.get(&(run, ty, datum)));
                    alike
                        .flat_map(|bucket| bucket.iter().take(BUCKET))
                        .unique()
                        .map(|&other| other.clone())
                        .collect_vec()
                }
            };
            let compared =
                others.into_iter().filter_map(|other| Some((Likeness::of(column, target_columns.get(&other)?), other)));
            let (equal, unequal): (Vec<_>, Vec<_>) = compared.partition(|(likeness, _)| likeness.is_equal(ty));
            let parting = unequal.into_iter().filter(|(likeness, _)| equal.is_empty() && likeness.is_parting());
            twins
                .parting
                .extend(parting.min_by_key(|(likeness, _)| likeness.unequal).map(|(_, other)| [id.into(), other]));
            let mut equal = equal.into_iter().map(|(_, other)| twins.first_copy(&other));
            let (first, rest) = (equal.next()?, equal.filter_map(|other| other.inst()).collect_vec());
            let unclaimed =
                rest.into_iter().filter(|other| first.inst() != Some(*other) && !twins.in_target.contains(other));
            twins.repeats.extend(unclaimed.map(|other| (other, first.clone())).collect_vec());
            Some(first)
        })
    }

    fn find([source, target]: [&Function; 2], mut otherwise: impl FnMut(&mut Twins, InstId) -> Option<Value>) -> Twins {
        let (mut twins, mut by_structure) = (Twins::default(), FxHashMap::default());
        for id in insts_in_order(target).filter(|&id| is_function_of_operands(&target[id])) {
            let inst = &target[id];
            let operands = inst.operands.iter().map(|operand| twins.first_copy(operand)).collect_vec();
            let first = *by_structure.entry((&inst.op, inst.flags, &inst.ty, operands)).or_insert(id);
            twins.repeats.extend((first != id).then_some((id, first.into())));
        }
        for id in insts_in_order(source) {
            let inst = &source[id];
            let lookup =
                |operands| by_structure.get(&(&inst.op, inst.flags, &inst.ty, operands)).map(|&twin| twin.into());
            if let Some(twin) =
                twins.operand_orders(inst).into_iter().find_map(lookup).or_else(|| otherwise(&mut twins, id))
            {
                let twin = twins.first_copy(&twin);
                twins.in_target.extend(twin.inst());
                twins.of_source.insert(id, twin);
            }
        }
        twins
    }

    /// The operands of a source instruction as the target names them, also swapped where that is the same.
    fn operand_orders(&self, inst: &Inst) -> Vec<Vec<Value>> {
        let Some(operands) = inst.operands.iter().map(|value| self.in_target(value)).collect::<Option<Vec<_>>>() else {
            return Vec::new();
        };
        let swapped = commutes(&inst.op).then(|| operands.iter().rev().cloned().collect());
        std::iter::once(operands).chain(swapped).collect()
    }

    fn first_copy(&self, value: &Value) -> Value {
        value.inst().and_then(|id| self.repeats.get(&id)).unwrap_or(value).clone()
    }

    /// The target's instructions that are this value of it, or repeat it.
    pub fn copies(&self, first: &Value) -> impl Iterator<Item = InstId> {
        let repeats = self.repeats.iter().filter(move |(_, other)| *other == first).map(|(&id, _)| id);
        first.inst().into_iter().chain(repeats)
    }

    pub fn are_twins(&self, [source, target]: &[Value; 2]) -> bool {
        self.in_target(source) == Some(self.first_copy(target))
    }

    /// The target's name for a value of the source.
    pub fn in_target(&self, value: &Value) -> Option<Value> {
        value.inst().map_or_else(|| Some(value.clone()), |id| self.of_source.get(&id).cloned())
    }

    /// Whether the other side has this value of the source (0) or the target (1).
    pub fn is_shared(&self, which: usize, value: &Value) -> bool {
        match which {
            0 => self.in_target(value).is_some(),
            _ => self.first_copy(value).inst().is_none_or(|id| self.in_target.contains(&id)),
        }
    }
}

pub fn commutes(op: &Op) -> bool {
    use BinaryOp::{Add, And, Mul, Or, Xor};
    matches!(
        op,
        Op::Binary(Add | Mul | And | Or | Xor)
            | Op::Float(FloatOp::FAdd | FloatOp::FMul)
            | Op::ICmp(IntPredicate::Eq | IntPredicate::Ne)
    )
}

fn is_function_of_operands(inst: &Inst) -> bool {
    !sweep::has_effect(inst) && !matches!(inst.op, Op::Phi | Op::Load(_) | Op::Alloca { .. })
}

/// Each side's parameters and instructions.
fn columns(sides: [Side; 2], found: &Counterexample) -> [IndexMap<Value, Column>; 2] {
    let samples = variations(sides[0], &found.inputs).take(RUNS).collect_vec();
    [(sides[0], &found.source), (sides[1], &found.target)].map(|(side, trace)| {
        let others = samples.iter().map(|inputs| Run::new(side, inputs));
        let runs = std::iter::once(Run::of(trace, &found.inputs)).chain(others).collect_vec();
        let column = |value: &Value| runs.iter().map(|run| run.value(value)).collect();
        let params = (0..side.function.params.len() as u32).map(Value::Param);
        params
            .chain(insts_in_order(side.function).map(Value::Inst))
            .map(|value| (value.clone(), column(&value)))
            .collect()
    })
}

/// The reachable ones that have a value, operands before their users.
fn insts_in_order(function: &Function) -> impl Iterator<Item = InstId> {
    let blocks = Cfg::new(function).order().to_vec();
    blocks.into_iter().flat_map(|block| &function[block].insts).copied().filter(|&id| function[id].ty != Type::Void)
}

/// Two values that are much alike agree in one of these.
fn first_runs(column: &Column) -> impl Iterator<Item = (usize, &Datum)> {
    column.iter().enumerate().take(4).filter_map(|(run, datum)| Some((run, datum.as_ref()?)))
}

/// How two values compare over the runs in which both are computed and the source's is defined.
struct Likeness {
    in_counterexample: Option<bool>,
    equal: usize,
    unequal: usize,
    /// The different values on which they agree; agreeing on few may be chance.
    variety: usize,
}

impl Likeness {
    fn of(source: &Column, target: &Column) -> Likeness {
        let both = source.iter().zip(target).filter_map(|(a, b)| Some((a.as_ref()?, b.as_ref()?)));
        let (equal, unequal): (Vec<_>, Vec<_>) = both.filter(|(a, _)| is_defined(a)).partition(|(a, b)| a == b);
        Likeness {
            in_counterexample: source[0].as_ref().zip(target[0].as_ref()).map(|(a, b)| a == b),
            variety: equal.iter().unique().count(),
            equal: equal.len(),
            unequal: unequal.len(),
        }
    }

    fn is_equal(&self, ty: &Type) -> bool {
        let telling = if ty.is_pointer() { 1 } else { 2 + usize::from(*ty != Type::BOOL) };
        self.in_counterexample == Some(true) && self.unequal == 0 && self.variety >= telling
    }

    fn is_parting(&self) -> bool {
        self.in_counterexample == Some(false) && self.equal >= 2 * self.unequal && self.variety >= 3
    }
}
