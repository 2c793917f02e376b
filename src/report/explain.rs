//! Puts a counterexample or a run into words.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::run::{Run, show};
use super::{Explanation, Input, Line, Listing};
use crate::interp::{Datum, Effects, Trace};
use crate::ir::{Function, InstId, Op, Param, Value};
use crate::refine::{Counterexample, Side};

/// Of a long run, this many values or blocks are shown at the start, and a few at the end.
const VALUES_SHOWN: usize = 6;
const BLOCKS_SHOWN: usize = 20;

impl Explanation {
    pub fn new(source: Side, target: Side, found: &Counterexample) -> Explanation {
        let arguments = &found.inputs.arguments;
        let (source, target) =
            (Run::new(source.function, &found.source, arguments), Run::new(target.function, &found.target, arguments));
        let parting = parting(&source, &target);
        let failing = target.failing_insts(parting.as_ref().map(|(step, _)| *step));
        Explanation {
            obligation: found.obligation.to_string(),
            inputs: inputs(&source).into_iter().chain(memory(&found.source, &found.target)).collect(),
            source: listing(&source, &FxHashSet::default()),
            target: listing(&target, &failing),
            divergence: parting.map(|(_, text)| text),
        }
    }

    /// The instruction of the target at which the failure starts.
    pub fn culprit(source: Side, target: Side, found: &Counterexample) -> Option<InstId> {
        let arguments = &found.inputs.arguments;
        let (source, target) =
            (Run::new(source.function, &found.source, arguments), Run::new(target.function, &found.target, arguments));
        let step = parting(&source, &target).map(|(step, _)| step).or(target.last_step())?;
        Some(target.trace.steps[step].inst)
    }
}

impl Listing {
    /// One function with one run of it.
    pub fn new(function: &Function, trace: &Trace, arguments: &[Datum]) -> Listing {
        let run = Run::new(function, trace, arguments);
        listing(&run, &run.poison_chain().iter().map(|&step| trace.steps[step].inst).collect())
    }
}

fn inputs(run: &Run) -> Vec<Input> {
    let input = |(index, (param, datum)): (u32, (&Param, _))| Input {
        name: run.printer.value(&Value::Param(index)).to_string(),
        ty: param.ty.to_string(),
        value: show(datum, &param.ty),
        irrelevant: false,
    };
    (0..).zip(run.function.params.iter().zip(run.arguments)).map(input).collect()
}

/// What the caller's memory held where either side touched it.
fn memory<'a>(source: &'a Trace, target: &'a Trace) -> impl Iterator<Item = Input> {
    let lines = source.effects.memory_before.iter().chain(&target.effects.memory_before).unique();
    let parts = lines.filter_map(|line| line.rsplit_once(" = "));
    parts.map(|(place, bytes)| Input { name: format!("memory at {place}"), value: bytes.into(), ..Input::default() })
}

fn effects(Effects { calls, memory_after, .. }: &Effects) -> Vec<String> {
    let calls = calls.iter().map(|call| format!("calls {call}"));
    calls.chain(memory_after.iter().map(|bytes| format!("leaves memory at {bytes}"))).collect()
}

/// The first step of the target that leads to the failure and has no match in the source, and how they differ.
fn parting(source: &Run, target: &Run) -> Option<(usize, String)> {
    let root = target.poison_chain().last().copied().filter(|&step| target.trace.steps[step].poison_cause.is_some());
    let made_poison = root.map(|step| (step, format!("{} is poison in the target", target.name(step))));
    let branch = parting_branch(source, target);
    [branch, made_poison, parting_value(source, target)].into_iter().flatten().min_by_key(|(step, _)| *step).or_else(
        || {
            let outcomes = (source.outcome(), target.outcome());
            let text = format!("the source {}, but the target {}", outcomes.0, outcomes.1);
            Some((target.last_step()?, text)).filter(|_| outcomes.0 != outcomes.1)
        },
    )
}

fn parting_branch(source: &Run, target: &Run) -> Option<(usize, String)> {
    let labels = |run: &Run| run.function.block_ids().map(|block| run.label(block)).collect::<FxHashSet<_>>();
    if labels(source) != labels(target) {
        return None;
    }
    let label = |run: &Run, step: usize| run.label(run.trace.steps[step].block);
    let mut entries = source.block_starts().zip(target.block_starts()).skip(1);
    let (expected, actual) = entries.find(|&(expected, actual)| label(source, expected) != label(target, actual))?;
    let (from, expected, taken) = (label(target, actual - 1), label(source, expected), label(target, actual));
    Some((actual - 1, format!("from {from} the source goes to {expected}, but the target to {taken}")))
}

/// Compares the values of the same name and type that both sides compute equally often, trip by trip.
fn parting_value(source: &Run, target: &Run) -> Option<(usize, String)> {
    let by_name = |run: &Run| {
        let named = run.trace.steps.iter().enumerate().filter_map(|(index, step)| {
            let inst = &run.function[step.inst];
            Some(((inst.name.clone().filter(|name| name.parse::<u32>().is_err())?, inst.ty.clone()), index))
        });
        named.into_group_map()
    };
    let (expected, actual, relevant) = (by_name(source), by_name(target), target.leads_to_outcome());
    let twins = actual.iter().filter_map(|(name, steps)| {
        expected.get(name).filter(|twins| twins.len() == steps.len()).map(|twins| steps.iter().zip(twins))
    });
    let differs = |&(&step, &twin): &(&usize, &usize)| {
        relevant[step] && !source.is_poison(twin) && source.trace.steps[twin].value != target.trace.steps[step].value
    };
    let (&step, &twin) = twins.flatten().filter(differs).min()?;
    let (name, expected, actual) = (target.name(step), source.value(twin), target.value(step));
    Some((step, format!("{name} is {expected} in the source, but {actual} in the target")))
}

fn listing(run: &Run, failing: &FxHashSet<InstId>) -> Listing {
    let Run { function, printer, trace, .. } = run;
    let mut steps = vec![Vec::new(); function.insts.len()];
    trace.steps.iter().enumerate().for_each(|(index, step)| steps[step.inst.index()].push(index));
    let (block_lines, inst_lines) = line_numbers(run);
    let mut lines = Vec::new();
    for block in function.block_ids() {
        if printer.shows_label(block) {
            let executed = function[block].insts.iter().any(|id| !steps[id.index()].is_empty());
            lines.push(Line { text: printer.label(block).to_string(), label: true, executed, ..Line::default() });
        }
        lines.extend(function[block].insts.iter().map(|&id| {
            let inst = &function[id];
            let successors = inst.blocks.iter().filter(|_| inst.op != Op::Phi);
            let param = |operand: &Value| if let Value::Param(index) = operand { Some(*index as usize) } else { None };
            let shown = steps[id.index()].iter().copied().filter(|&step| run.has_value(step)).collect_vec();
            Line {
                text: printer.inst(id).to_string(),
                label: false,
                executed: !steps[id.index()].is_empty(),
                values: abridged(&shown, VALUES_SHOWN, |step| run.value(step)),
                operands: inst
                    .operands
                    .iter()
                    .filter_map(Value::inst)
                    .map(|id| inst_lines[id.index()])
                    .unique()
                    .collect(),
                inputs: inst.operands.iter().filter_map(param).unique().collect(),
                successors: successors.map(|block| block_lines[block.index()]).unique().collect(),
                failing: failing.contains(&id),
            }
        }));
    }
    let path = abridged(&run.block_starts().collect_vec(), BLOCKS_SHOWN, |step| run.label(trace.steps[step].block));
    let path = if function.blocks.len() > 1 { path } else { Vec::new() };
    Listing {
        header: printer.header().to_string(),
        lines,
        path,
        outcome: run.outcome(),
        cause: run.cause(),
        effects: effects(&trace.effects),
    }
}

/// The line of each block and of each instruction.
fn line_numbers(Run { function, printer, .. }: &Run) -> (Vec<usize>, Vec<usize>) {
    let (mut blocks, mut insts, mut next) = (Vec::new(), vec![0; function.insts.len()], 0);
    for block in function.block_ids() {
        blocks.push(next);
        next += usize::from(printer.shows_label(block));
        for id in &function[block].insts {
            insts[id.index()] = next;
            next += 1;
        }
    }
    (blocks, insts)
}

fn abridged(steps: &[usize], head: usize, describe: impl Fn(usize) -> String) -> Vec<String> {
    const TAIL: usize = 2;
    let describe = |steps: &[usize]| steps.iter().map(|&step| describe(step)).collect_vec();
    if steps.len() <= head + 1 + TAIL {
        return describe(steps);
    }
    [describe(&steps[..head]), vec!["...".to_owned()], describe(&steps[steps.len() - TAIL..])].concat()
}
