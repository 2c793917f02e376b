//! Splits a pair into what is shared, what both sides do alike to values that differ, and the difference itself.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::draft::Risk;
use super::sweep;
use super::twins::{Twins, commutes};
use crate::ir::{Function, Inst, InstId, Op, Value};
use crate::refine::{Counterexample, Side};

/// How far ahead in the target an effect of the source looks for its partner.
const LOOKAHEAD: usize = 32;

const RESEMBLANCE_DEPTH: u32 = 4;

pub struct Alignment<'a> {
    functions: [&'a Function; 2],
    pub twins: Twins,
    /// Values that differ and stand in the same place, from the results and effects inward.
    pub corresponding: Vec<[Value; 2]>,
    /// Instructions with the same operation, on operands that are twins or correspond.
    pub parallel: Vec<Parallel>,
    /// Those of the parallel instructions that have the same flags too.
    alike: [FxHashSet<InstId>; 2],
    /// The values that the difference uses, or that stand where the other side has it.
    feeding: [FxHashSet<Value>; 2],
}

pub struct Parallel {
    pub insts: [InstId; 2],
    pub operands: Vec<[Value; 2]>,
}

impl<'a> Alignment<'a> {
    /// Structure goes first, as a value may well equal one that stands elsewhere.
    pub fn new(sides: [Side<'a>; 2], found: &Counterexample) -> Alignment<'a> {
        let functions = sides.map(|side| side.function);
        let structural = Alignment::around(functions, Twins::by_structure(functions));
        let partners =
            structural.corresponding.iter().rev().filter_map(|[source, target]| Some((source.inst()?, target.clone())));
        let effects = structural.parallel.iter().rev().map(|parallel| (parallel.insts[0], parallel.insts[1].into()));
        let partners = partners.chain(effects).collect();
        Alignment::around(functions, Twins::by_value(sides, found, &partners))
    }

    fn around(functions: [&'a Function; 2], twins: Twins) -> Alignment<'a> {
        let (corresponding, parallel) = (Vec::new(), Vec::new());
        let mut alignment = Alignment {
            functions,
            twins,
            corresponding,
            parallel,
            alike: Default::default(),
            feeding: Default::default(),
        };
        alignment.match_effects();
        alignment.descend();
        for (which, function) in functions.into_iter().enumerate() {
            let differing = function.inst_ids().filter(|&id| alignment.differs(which, &id.into()));
            let operands = differing.flat_map(|id| &function[id].operands);
            let facing = alignment.corresponding.iter().map(|pair| &pair[which]);
            let facing = facing.filter(|value| alignment.twins.is_shared(which, value));
            alignment.feeding[which] = operands.chain(facing).cloned().collect();
        }
        alignment
    }

    /// Whether this is an instruction of the difference.
    pub fn differs(&self, which: usize, value: &Value) -> bool {
        !self.twins.is_shared(which, value) && value.inst().is_some_and(|id| !self.alike[which].contains(&id))
    }

    /// Of taking away what is known about these values.
    pub fn risk_of_freeing(&self, values: &[Value; 2]) -> Risk {
        let feeds = (0..2).any(|which| self.feeding[which].contains(&values[which]));
        if feeds { Risk::Context } else { Risk::None }
    }

    /// Whether the difference uses both this shared instruction of the source and one of its operands, and so may
    /// rest on how they are related.
    pub fn relates_its_inputs(&self, id: InstId) -> bool {
        let feeds = |value: &Value| {
            self.feeding[0].contains(value)
                || self.twins.in_target(value).is_some_and(|twin| self.feeding[1].contains(&twin))
        };
        feeds(&id.into())
            && self.functions[0][id].operands.iter().any(|operand| operand.constant().is_none() && feeds(operand))
    }

    /// Of showing more of these values.
    pub fn risk_of_exposing(&self, values: &[Value; 2]) -> Risk {
        let is_context = |which: usize| values[which].inst().is_some_and(|id| self.alike[which].contains(&id));
        if is_context(0) && is_context(1) { Risk::None } else { Risk::Context }
    }

    fn match_effects(&mut self) {
        let [sources, targets] = self.functions.map(|function| {
            let unused: FxHashSet<InstId> = sweep::unused(function).into_iter().collect();
            function.inst_ids().filter(|id| sweep::has_effect(&function[*id]) || unused.contains(id)).collect_vec()
        });
        let mut rest = &targets[..];
        for source in sources.into_iter().filter(|&id| !is_jump(&self.functions[0][id])) {
            let partners = rest.iter().take(LOOKAHEAD).enumerate();
            let partners = partners.filter_map(|(at, &target)| Some((at, self.parallel([source, target])?)));
            let differences =
                |parallel: &Parallel| parallel.operands.iter().filter(|pair| !self.twins.are_twins(pair)).count();
            if let Some((at, parallel)) = partners.min_by_key(|(_, parallel)| differences(parallel)) {
                rest = &rest[at + 1..];
                self.parallel.push(parallel);
            }
        }
    }

    fn descend(&mut self) {
        let mut seen: FxHashSet<[Value; 2]> = self.parallel.iter().map(|found| found.insts.map(Value::Inst)).collect();
        let mut pending = self.twins.parting.clone();
        let mut done = 0;
        loop {
            for Parallel { insts, operands } in &self.parallel[done..] {
                pending.extend(operands.iter().filter(|pair| !self.twins.are_twins(pair)).cloned());
                if self.functions[0][insts[0]].flags == self.functions[1][insts[1]].flags {
                    self.alike.iter_mut().zip(insts).for_each(|(alike, &id)| alike.extend([id]));
                }
            }
            done = self.parallel.len();
            let Some(pair) = pending.pop() else { return };
            if seen.insert(pair.clone()) {
                if let [Value::Inst(source), Value::Inst(target)] = pair {
                    self.parallel.extend(self.parallel([source, target]));
                }
                self.corresponding.push(pair);
            }
        }
    }

    fn parallel(&self, insts: [InstId; 2]) -> Option<Parallel> {
        let [source, target] = [0, 1].map(|which| &self.functions[which][insts[which]]);
        if !same_operation(source, target) {
            return None;
        }
        // What is returned corresponds, whatever it is.
        let fitting =
            operand_pairings(source, target).filter(|operands| source.op == Op::Ret || self.may_correspond(operands));
        let operands = fitting.max_by_key(|operands| self.resemblance(operands, RESEMBLANCE_DEPTH))?;
        Some(Parallel { insts, operands })
    }

    /// How many operations and twins match in the trees below these pairs.
    fn resemblance(&self, pairs: &[[Value; 2]], depth: u32) -> u32 {
        let of_pair = |pair: &[Value; 2]| match *pair {
            _ if self.twins.are_twins(pair) => 1 << depth,
            [Value::Inst(a), Value::Inst(b)]
                if depth > 0 && same_operation(&self.functions[0][a], &self.functions[1][b]) =>
            {
                let pairings = operand_pairings(&self.functions[0][a], &self.functions[1][b]);
                1 + pairings.map(|below| self.resemblance(&below[..below.len().min(3)], depth - 1)).max().unwrap_or(0)
            }
            _ => 0,
        };
        pairs.iter().map(of_pair).sum()
    }

    /// False if shared values merely changed places, as pairing those would make up a difference.
    fn may_correspond(&self, operands: &[[Value; 2]]) -> bool {
        let differing = operands.iter().filter(|pair| !self.twins.are_twins(pair)).collect_vec();
        let has_shared = |which: usize| differing.iter().any(|pair| self.twins.is_shared(which, &pair[which]));
        let typed_alike =
            |pair: &&[Value; 2]| self.functions[0].type_of(&pair[0]) == self.functions[1].type_of(&pair[1]);
        differing.iter().all(typed_alike) && !(has_shared(0) && has_shared(1))
    }
}

/// Crosswise if the operation commutes, and last in order, which wins a tie.
fn operand_pairings(source: &Inst, target: &Inst) -> impl Iterator<Item = Vec<[Value; 2]>> {
    let pair = |(a, b): (&Value, &Value)| [a.clone(), b.clone()];
    let crossed =
        commutes(&source.op).then(|| source.operands.iter().zip(target.operands.iter().rev()).map(pair).collect());
    crossed.into_iter().chain([source.operands.iter().zip(&target.operands).map(pair).collect()])
}

fn is_jump(inst: &Inst) -> bool {
    inst.op.is_terminator() && inst.op != Op::Ret && inst.operands.is_empty()
}

/// Alignments and the attributes of calls may differ.
fn same_operation(a: &Inst, b: &Inst) -> bool {
    let same_op = match (&a.op, &b.op) {
        (Op::Call(a), Op::Call(b)) => a.callee == b.callee,
        (Op::Store(_), Op::Store(_)) | (Op::Load(_), Op::Load(_)) => true,
        (a, b) => a == b,
    };
    same_op && a.ty == b.ty && a.operands.len() == b.operands.len()
}
