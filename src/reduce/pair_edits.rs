//! The edits of a pair. Each changes both sides alike, or makes them differ less.

use indexmap::IndexMap;
use itertools::Itertools;

use super::align::Alignment;
use super::draft::{Change, Draft, Edit, Place, Risk, decorations};
use super::samples::Run;
use super::search::Stage;
use super::{flow, retype, sweep};
use crate::interp::Datum;
use crate::ir::{CastOp, Cfg, Constant, Flags, Inst, InstId, Intrinsic, Op, Type, Value};
use crate::num::Bits;
use crate::refine::Obligation;

pub struct PairEdits<'a> {
    pub draft: &'a Draft,
    pub alignment: Alignment<'a>,
    pub obligation: Obligation,
    /// Of both sides on the counterexample.
    pub runs: [Run; 2],
}

impl PairEdits<'_> {
    pub fn list(&self, stage: Stage) -> Vec<Edit> {
        let (arguments, deletions) = (self.arguments(), self.deletions());
        let mut edits = Vec::new();
        if stage == Stage::Coarse {
            let safe = arguments.into_iter().filter(|edit| edit.risk == Risk::None).collect_vec();
            edits.extend(Edit::halvings(&safe, 2).take(1).chain(self.results()));
            edits.extend(Edit::halvings(&deletions, 2).chain(Edit::halvings(&safe, 2)));
            return edits;
        }
        edits.extend(deletions.into_iter().chain(self.decisions()).chain(arguments).chain(self.bypasses()));
        edits.push(Edit::new(Risk::None, [Change::Straighten]));
        let promises = self.flags().into_iter().chain(self.attributes()).collect_vec();
        edits.extend(Edit::halvings(&promises, 1).take(1).chain(promises.iter().cloned()));
        edits.extend(retype::edits(self.draft));
        edits
    }

    fn datum(&self, which: usize, value: &Value) -> Option<Datum> {
        self.runs[which].value(value)
    }

    fn ty<'a>(&'a self, value: &'a Value) -> &'a Type {
        self.draft.functions[0].type_of(value)
    }

    /// Return an inner pair of values that differ, the earliest first; or nothing.
    fn results(&self) -> Vec<Edit> {
        let functions = &self.draft.functions;
        let cfgs = functions.iter().map(Cfg::new).collect_vec();
        let is_seen = |which: usize, id: InstId| {
            flow::dominates_returns(&functions[which], &cfgs[which], flow::block_of(&functions[which], id))
        };
        let returnable = self.alignment.corresponding.iter().filter(|pair| {
            self.datum(0, &pair[0]) != self.datum(1, &pair[1])
                && pair.iter().any(|value| value.inst().is_some())
                && (0..2).all(|which| pair[which].inst().is_none_or(|id| is_seen(which, id)))
        });
        let inner = returnable.sorted_by_key(|pair| pair[0].inst()).map(|pair| {
            let changes = (0..2).map(|which| Change::Return(which, Some(pair[which].clone())));
            Edit::new(self.alignment.risk_of_exposing(pair), changes)
        });
        let result_matters = matches!(self.obligation, Obligation::Value | Obligation::Poison);
        let nothing = Edit::new(Risk::None, [Change::Return(0, None), Change::Return(1, None)]);
        if result_matters { inner.collect() } else { vec![nothing] }
    }

    /// For each value of the target, the source's instructions that always equal it.
    fn twin_groups(&self) -> IndexMap<Value, Vec<InstId>> {
        let mut groups = IndexMap::<Value, Vec<InstId>>::new();
        for id in self.draft.functions[0].inst_ids().rev() {
            if let Some(twin) = self.alignment.twins.in_target(&id.into()) {
                groups.entry(twin).or_default().push(id);
            }
        }
        groups
    }

    /// Turn what both sides compute into a parameter, the latest first.
    fn arguments(&self) -> Vec<Edit> {
        let shared = self.twin_groups().into_iter().filter(|(twin, sources)| {
            !self.extends_for_a_cast(sources[0], twin)
                && (twin.inst().is_none() || !sources.iter().any(|&id| self.alignment.relates_its_inputs(id)))
        });
        let shared = shared.map(|(twin, sources)| {
            let risks = sources.iter().map(|&id| self.alignment.risk_of_freeing(&[id.into(), twin.clone()]));
            self.argument(&sources, &twin, risks.max().unwrap_or(Risk::Context))
        });
        // A rewrite that does no harm in the counterexample goes the same way.
        let harmless = self.alignment.corresponding.iter().filter_map(|[source, target]| {
            let agree = self.datum(0, source) == self.datum(1, target);
            agree.then_some(self.argument(&[source.inst()?], target, Risk::Context))
        });
        shared.chain(harmless).collect()
    }

    fn argument(&self, sources: &[InstId], target: &Value, risk: Risk) -> Edit {
        let insts = sources.iter().map(|&id| (0, id)).chain(self.alignment.twins.copies(target).map(|id| (1, id)));
        if target.inst().is_none() {
            return Edit::new(risk, insts.map(|(which, id)| Change::Replace(which, id.into(), target.clone())));
        }
        Edit::new(risk, [Change::Argument(insts.collect(), self.datum(0, &sources[0].into()))])
    }

    /// A rewrite of casts rests on the extensions that feed it, in a way that samples seldom show.
    fn extends_for_a_cast(&self, source: InstId, twin: &Value) -> bool {
        use CastOp::{FpExt, SExt, SiToFp, UiToFp, ZExt};
        let casts_differ = || {
            self.draft.functions.iter().enumerate().any(|(which, function)| {
                let mut casts = function.inst_ids().filter(|&id| matches!(function[id].op, Op::Cast(_)));
                casts.any(|id| self.alignment.differs(which, &id.into()))
            })
        };
        matches!(self.draft.functions[0][source].op, Op::Cast(ZExt | SExt | FpExt | SiToFp | UiToFp))
            && self.alignment.risk_of_freeing(&[source.into(), twin.clone()]) == Risk::Context
            && casts_differ()
    }

    /// Remove effects that both sides have, and unused instructions that write nothing.
    fn deletions(&self) -> Vec<Edit> {
        let functions = &self.draft.functions;
        let unused = functions.iter().map(sweep::unused).collect_vec();
        let is_unused = |which: usize, id: InstId| unused[which].binary_search(&id).is_ok();
        let on_both =
            self.alignment.parallel.iter().filter(|found| (0..2).all(|which| is_unused(which, found.insts[which])));
        let on_both = on_both
            .map(|found| Edit::new(Risk::Promise, (0..2).map(|which| Change::Delete(which, found.insts[which]))));
        let on_one = [(1, Risk::None), (0, Risk::Promise)].into_iter().flat_map(|(which, risk)| {
            let silent = move |id: &&InstId| {
                let inst = &functions[which][**id];
                let is_silent = !sweep::has_effect(inst) || inst.op.intrinsic().is_some_and(only_promises);
                is_silent && (which == 1 || !self.excuses_a_trap(inst))
            };
            unused[which].iter().filter(silent).map(move |&id| Edit::new(risk, [Change::Delete(which, id)]))
        });
        on_both.chain(on_one).collect()
    }

    /// Where such an instruction of the source traps, the target's may. Samples seldom hit those inputs.
    fn excuses_a_trap(&self, inst: &Inst) -> bool {
        let kind = |inst: &Inst| sweep::may_trap(inst).then(|| std::mem::discriminant(&inst.op));
        kind(inst).is_some() && self.draft.functions[1].insts.iter().any(|other| kind(other) == kind(inst))
    }

    /// Settle a condition on both sides.
    fn decisions(&self) -> Vec<Edit> {
        let taken = |which: usize, value: &Value| {
            let ty = self.draft.functions[which].type_of(value);
            Some(Value::from(self.datum(which, value)?.to_constant(ty)?))
        };
        let booleans = [true, false].map(|value| Value::from(Constant::int(Bits::from_bool(value))));
        let mut edits = Vec::new();
        for found in &self.alignment.parallel {
            let (Op::Br | Op::Switch(_) | Op::Select, Some([tested, _])) =
                (&self.draft.functions[0][found.insts[0]].op, found.operands.first())
            else {
                continue;
            };
            let outcomes = taken(0, tested)
                .into_iter()
                .chain(booleans.clone().into_iter().filter(|_| *self.ty(tested) == Type::BOOL));
            edits.extend(outcomes.unique().map(|outcome| {
                let settled = (0..2).map(|which| Change::Operand(which, found.insts[which], 0, outcome.clone()));
                Edit::new(Risk::Context, settled.chain([Change::Straighten]))
            }));
        }
        let params = (0..self.draft.inputs.arguments.len() as u32).map(Value::Param);
        let source = &self.draft.functions[0];
        for condition in params.chain(source.inst_ids().map(Value::Inst)).filter(|value| *self.ty(value) == Type::BOOL)
        {
            if let Some((twin, outcome)) = self.alignment.twins.in_target(&condition).zip(taken(0, &condition))
                && self.draft.functions.iter().any(|function| function.blocks.len() > 1)
            {
                let settled = [Change::Replace(0, condition, outcome.clone()), Change::Replace(1, twin, outcome)];
                edits.push(Edit::new(Risk::Context, settled.into_iter().chain([Change::Straighten])));
            }
        }
        edits
    }

    /// Skip an instruction that both sides apply on the way from the difference.
    fn bypasses(&self) -> Vec<Edit> {
        let bypasses = self.alignment.parallel.iter().flat_map(|found| {
            let [source, target] = found.insts.map(Value::Inst);
            let is_context =
                !self.alignment.differs(0, &source) && !sweep::has_effect(&self.draft.functions[0][found.insts[0]]);
            let through = found.operands.iter().filter(|pair| !self.alignment.twins.are_twins(pair));
            through
                .filter(|pair| is_context && self.ty(&pair[0]) == self.ty(&source))
                .map(|pair| {
                    let changes = [
                        Change::Replace(0, source.clone(), pair[0].clone()),
                        Change::Replace(1, target.clone(), pair[1].clone()),
                    ];
                    Edit::new(self.alignment.risk_of_exposing(pair), changes)
                })
                .collect_vec()
        });
        bypasses.collect()
    }

    /// Flags and decorations: those that both sides have, then each side's own.
    fn flags(&self) -> Vec<Edit> {
        let functions = &self.draft.functions;
        let twins = self.twin_groups().into_iter().filter_map(|(twin, sources)| Some([sources[0], twin.inst()?]));
        let together = twins.chain(self.alignment.parallel.iter().map(|found| found.insts));
        let together = together.map(|[source, target]| (vec![(0, source), (1, target)], Risk::Context));
        let alone = [(1, Risk::None), (0, Risk::Promise)].into_iter().flat_map(|(which, risk)| {
            let differing =
                functions[which].inst_ids().filter(move |&id| which == 1 || self.alignment.differs(0, &id.into()));
            differing.map(move |id| (vec![(which, id)], risk))
        });
        // Without these the source might not allow what is right about the rewrite, such as a flag that it keeps.
        let rewritten = functions[1].inst_ids().filter(|&id| self.alignment.differs(1, &id.into()));
        let licences = rewritten.fold(Flags::REWRITE, |flags, id| flags | functions[1][id].flags);
        let mut edits = Vec::new();
        for (insts, risk) in together.chain(alone) {
            let common = insts.iter().fold(Flags::all(), |flags, &(which, id)| flags & functions[which][id].flags);
            let removable = if let [(0, _)] = insts[..] { common - licences } else { common };
            let clear = |flag| {
                let risk = if Flags::REWRITE.contains(flag) && insts.len() > 1 { Risk::Promise } else { risk };
                Edit::new(risk, insts.iter().map(|&(which, id)| Change::ClearFlags(which, id, flag)))
            };
            edits.extend(removable.iter().map(clear));
            if insts.iter().any(|&(which, id)| decorations(&functions[which][id]) > 0) {
                let risk = if risk == Risk::Context { Risk::Promise } else { risk };
                edits.push(Edit::new(risk, insts.iter().map(|&(which, id)| Change::Undecorate(which, id))));
            }
        }
        edits
    }

    fn attributes(&self) -> Vec<Edit> {
        let [source, target] = [0, 1].map(|which| Place::all(&self.draft.functions[which].attrs).collect_vec());
        let all = source.iter().chain(&target).unique().map(|entry @ &(place, attr)| {
            let risk = if source.contains(entry) { Risk::Promise } else { Risk::None };
            Edit::new(risk, (0..2).map(|which| Change::DropAttribute(which, place, attr.clone())))
        });
        all.collect()
    }
}

fn only_promises(intrinsic: Intrinsic) -> bool {
    use Intrinsic::{Assume, DoNothing, LifetimeEnd, LifetimeStart};
    matches!(intrinsic, Assume | DoNothing | LifetimeStart | LifetimeEnd)
}
