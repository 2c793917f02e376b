//! Follows the values of one run back to where they came from.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use crate::interp::{Datum, Outcome, Scalar, Trace};
use crate::ir::{BlockId, Function, Inst, InstId, Op, Printer, Type, Value};
use crate::num::{Format, float};

pub(super) struct Run<'a> {
    pub function: &'a Function,
    pub trace: &'a Trace,
    pub arguments: &'a [Datum],
    pub printer: Printer<'a>,
    /// For each step, the operands that it took.
    sources: Vec<SmallVec<[Source<'a>; 2]>>,
}

/// An operand, with the step that gave it if an instruction did.
type Source<'a> = (&'a Value, Option<usize>);

/// As LLVM writes it, and a float that LLVM writes in hexadecimal also as people do.
pub(super) fn show(datum: &Datum, ty: &Type) -> String {
    let text = datum.display(ty).to_string();
    match (ty, &datum.0[..]) {
        (Type::Float(format), [Scalar::Number(bits)]) if text.starts_with("0x") => match float::to_f64(*format, bits) {
            number if Format::FLOAT.holds(*format) => format!("{text} ({:?})", number as f32),
            number => format!("{text} ({number:?})"),
        },
        _ => text,
    }
}

fn has_poison(datum: &Datum) -> bool {
    datum.0.contains(&Scalar::Poison)
}

impl<'a> Run<'a> {
    pub fn new(function: &'a Function, trace: &'a Trace, arguments: &'a [Datum]) -> Run<'a> {
        let mut run = Run { function, trace, arguments, printer: Printer::new(function), sources: Vec::new() };
        let mut latest = vec![None; function.insts.len()];
        let (mut came_from, mut noted) = (None, 0);
        for (index, step) in trace.steps.iter().enumerate() {
            let inst = &function[step.inst];
            // The phis of a block read their operands at the same time.
            if inst.op != Op::Phi {
                (noted..index).for_each(|earlier| latest[trace.steps[earlier].inst.index()] = Some(earlier));
                noted = index;
            }
            let source = |value: &'a Value| (value, value.inst().and_then(|id| latest[id.index()]));
            let condition = || run.datum(source(&inst.operands[0]));
            let is_taken = |position: usize| match inst.op {
                Op::Phi => Some(inst.blocks[position]) == came_from,
                Op::Select
                    if position > 0
                        && let Some(Datum(lanes)) = condition()
                        && let [Scalar::Number(bit)] = &lanes[..] =>
                {
                    bit.is_one() == (position == 1)
                }
                _ => true,
            };
            let taken = inst.operands.iter().enumerate().filter(|(position, _)| is_taken(*position));
            let taken = taken.map(|(_, value)| source(value)).collect();
            run.sources.push(taken);
            came_from = if inst.op.is_terminator() { Some(step.block) } else { came_from };
        }
        run
    }

    fn datum(&self, source: (&Value, Option<usize>)) -> Option<Datum> {
        match source {
            (Value::Const(constant), _) => Datum::of(constant),
            (Value::Param(index), _) => self.arguments.get(*index as usize).cloned(),
            (Value::Inst(_), step) => Some(self.trace.steps[step?].value.clone()),
        }
    }

    pub fn last_step(&self) -> Option<usize> {
        self.trace.steps.len().checked_sub(1)
    }

    /// The first step in each block that ran.
    pub fn block_starts(&self) -> impl Iterator<Item = usize> {
        (0..self.trace.steps.len()).filter(|&step| step == 0 || self.inst(step - 1).op.is_terminator())
    }

    pub fn label(&self, block: BlockId) -> String {
        format!("%{}", self.printer.label(block))
    }

    pub fn name(&self, step: usize) -> String {
        match self.trace.steps[step].inst {
            id if self.function[id].ty == Type::Void => format!("the operand of `{}`", self.function[id].op.keyword()),
            id => self.printer.value(&id.into()).to_string(),
        }
    }

    /// An instruction that has undefined behaviour gives no value.
    pub fn has_value(&self, step: usize) -> bool {
        let stopped = Some(step) == self.last_step() && matches!(self.trace.outcome, Outcome::Undefined(..));
        !stopped && !self.trace.steps[step].value.0.is_empty()
    }

    pub fn value(&self, step: usize) -> String {
        show(&self.trace.steps[step].value, &self.inst(step).ty)
    }

    pub fn is_poison(&self, step: usize) -> bool {
        has_poison(&self.trace.steps[step].value)
    }

    pub fn outcome(&self) -> String {
        let result = &self.function.result;
        match &self.trace.outcome {
            Outcome::Returned(_) if *result == Type::Void => "returns".into(),
            Outcome::Returned(datum) => format!("returns {result} {}", show(datum, result)),
            Outcome::Undefined(Some(id), why) => {
                format!("has undefined behaviour at `{}`: {why}", self.printer.inst(*id))
            }
            Outcome::Undefined(None, why) => format!("has undefined behaviour on entry: {why}"),
            Outcome::Unwound => "unwinds".into(),
            Outcome::NeverReturns => "never returns".into(),
            Outcome::OutOfSteps => "was still running when it was stopped".into(),
        }
    }

    /// The steps that carried poison into the outcome, from the last back to the first. Empty if none did.
    pub fn poison_chain(&self) -> Vec<usize> {
        let takes_poison =
            |&step: &usize| self.poison_operand(step).is_some() || self.trace.steps[step].poison_cause.is_some();
        let earlier = |&step: &usize| self.poison_operand(step)?.1;
        std::iter::successors(self.last_step().filter(takes_poison), earlier).collect()
    }

    /// `None` also if the step made poison of its own.
    fn poison_operand(&self, step: usize) -> Option<(&Value, Option<usize>)> {
        let is_poison = |source: &(&Value, Option<usize>)| self.datum(*source).is_some_and(|datum| has_poison(&datum));
        // Vectors are often built in a poison constant, so any other operand is the likelier cause.
        let operand =
            self.sources[step].iter().copied().filter(is_poison).min_by_key(|(value, _)| value.constant().is_some());
        let is_lanewise = self.trace.steps[step].value.0.len() > 1;
        operand.filter(|_| !(is_lanewise && self.trace.steps[step].poison_cause.is_some()))
    }

    /// Where the poison in the outcome was made.
    pub fn cause(&self) -> Option<String> {
        let root = *self.poison_chain().last()?;
        let inst = self.printer.inst(self.trace.steps[root].inst);
        Some(match (self.poison_operand(root), self.trace.steps[root].poison_cause) {
            (Some((value @ Value::Param(_), _)), _) => format!("the input {} is poison", self.printer.value(value)),
            (Some(_), _) => format!("`{inst}` has a poison operand"),
            (None, Some(flag)) if !flag.contains(' ') => {
                format!("`{flag}` does not hold in `{inst}`, which makes poison")
            }
            (None, Some(why)) => format!("`{inst}` makes poison: {why}"),
            (None, None) => format!("`{inst}` gives poison"),
        })
    }

    /// For each step, whether it carried poison into the outcome; or where none did, whether the last step or a
    /// store, call or branch depends on it.
    pub fn leads_to_outcome(&self) -> Vec<bool> {
        let (chain, mut needed) = (self.poison_chain(), vec![false; self.trace.steps.len()]);
        chain.iter().for_each(|&step| needed[step] = true);
        for step in (0..needed.len()).rev().filter(|_| chain.is_empty()) {
            let inst = self.inst(step);
            needed[step] |= Some(step) == self.last_step() || inst.ty == Type::Void || matches!(inst.op, Op::Call(_));
            if needed[step] {
                self.sources[step].iter().filter_map(|source| source.1).for_each(|earlier| needed[earlier] = true);
            }
        }
        needed
    }

    /// The instructions on the way from the start of the failure to where it shows.
    pub fn failing_insts(&self, start: Option<usize>) -> FxHashSet<InstId> {
        let mut marked = self.leads_to_outcome();
        if let Some(start) = start.filter(|&start| Some(start) != self.last_step() && self.poison_chain().is_empty()) {
            let mut has_branched = false;
            marked[..start].fill(false);
            for step in start..marked.len() {
                let follows = self.sources[step].iter().any(|source| source.1.is_some_and(|earlier| marked[earlier]));
                marked[step] &= step == start || follows || has_branched && self.inst(step).op == Op::Phi;
                has_branched |= marked[step] && self.inst(step).op.is_terminator();
            }
        }
        start.into_iter().chain(self.last_step()).for_each(|step| marked[step] = true);
        self.trace.steps.iter().zip(marked).filter(|(_, marked)| *marked).map(|(step, _)| step.inst).collect()
    }

    fn inst(&self, step: usize) -> &Inst {
        &self.function[self.trace.steps[step].inst]
    }
}
