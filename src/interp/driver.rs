//! Follows one path through a function and records it.

use std::collections::VecDeque;

use super::{Concrete, Effects, Outcome, Scalar, Step, Trace};
use crate::ir::{BlockId, InstId};
use crate::semantics::{Exit, Flow, Machine, Note, Role, Run, Setting, Side, Unsupported};

#[derive(Clone, Copy)]
pub struct Limits {
    /// Primitive operations.
    pub steps: u64,
    /// The steps kept at each end of the trace.
    pub recorded: usize,
}

struct Interpreter<'a, 'd, 'i> {
    machine: Machine<'a, &'d Concrete<'i>>,
    limits: Limits,
    first: Vec<Step>,
    last: VecDeque<Step>,
    count: u64,
    /// The instructions so far, those of callees too. A branch takes no primitive operation, but must count.
    executed: u64,
    /// How many calls are being followed. Their steps are not recorded.
    depth: u32,
}

pub fn execute<'d, 'i>(
    domain: &'d Concrete<'i>,
    setting: &Setting,
    role: Role,
    side: Side,
    limits: Limits,
) -> Result<(Run<&'d Concrete<'i>>, Trace), Unsupported> {
    let limits = Limits { steps: limits.steps + domain.work(), ..limits };
    let machine = Machine::start(domain, setting, role, side)?;
    let mut interpreter =
        Interpreter { machine, limits, first: Vec::new(), last: VecDeque::new(), count: 0, executed: 0, depth: 0 };
    domain.take_note(Note::Poison);
    let stopped = match domain.take_note(Note::Undefined) {
        Some(why) => Some(Outcome::Undefined(None, why)),
        None => interpreter.follow()?,
    };
    let Interpreter { machine, first: mut steps, last, count, .. } = interpreter;
    steps.extend(last);
    let run = machine.finish();
    let outcome =
        stopped.unwrap_or_else(|| match (&run.endings[Exit::Return as usize], &run.endings[Exit::Unwind as usize]) {
            (Some(ending), _) => Outcome::Returned(domain.datum(&ending.result)),
            (_, Some(_)) => Outcome::Unwound,
            _ => Outcome::NeverReturns,
        });
    let approximation = domain.take_note(Note::Approximation);
    let effects = if limits.recorded > 0 { Effects::of(&run, setting, side.function) } else { Effects::default() };
    Ok((run, Trace { omitted: count - steps.len() as u64, steps, outcome, effects, approximation }))
}

impl Interpreter<'_, '_, '_> {
    /// Runs the current frame to its end. Gives the outcome if the run stops before.
    fn follow(&mut self) -> Result<Option<Outcome>, Unsupported> {
        let (domain, function) = (self.machine.domain, self.machine.frame.function);
        let (mut block, mut phis) = (BlockId::ENTRY, Vec::new());
        loop {
            self.machine.enter_block(block, phis);
            let mut next = None;
            for &inst in &function[block].insts {
                let mut flow = self.machine.step(inst)?;
                if let Flow::Enter(callee, arguments) = flow {
                    self.machine.enter(callee, arguments)?;
                    self.depth += 1;
                    match self.follow()? {
                        Some(Outcome::Undefined(_, why)) => return Ok(Some(Outcome::Undefined(Some(inst), why))),
                        Some(outcome) => return Ok(Some(outcome)),
                        None => self.machine.leave()?,
                    }
                    self.depth -= 1;
                    flow = Flow::Next;
                }
                self.record(block, inst);
                if let Some(why) = domain.take_note(Note::Undefined) {
                    return Ok(Some(Outcome::Undefined(Some(inst), why)));
                }
                self.executed += 1;
                if domain.work() + self.executed > self.limits.steps {
                    return Ok(Some(Outcome::OutOfSteps));
                }
                match flow {
                    _ if !self.machine.reached.always() => break,
                    Flow::Next | Flow::Enter(..) => {}
                    Flow::Branch(edges) => next = edges.iter().find(|(taken, _)| taken.always()).map(|&(_, to)| to),
                }
            }
            let Some(to) = next else { return Ok(None) };
            phis = self.machine.phi_values(block, to)?;
            let frame = &mut self.machine.frame;
            if let Some(index) =
                frame.shape.loops.innermost(to).filter(|&index| frame.shape.loops.all[index].header == to)
            {
                frame.trips[index] = if frame.shape.loops.contains(index, block) { frame.trips[index] + 1 } else { 0 };
            }
            block = to;
        }
    }

    fn record(&mut self, block: BlockId, inst: InstId) {
        let domain = self.machine.domain;
        let cause = domain.take_note(Note::Poison);
        self.count += u64::from(self.depth == 0);
        if self.limits.recorded == 0 || self.depth > 0 {
            return;
        }
        let value = domain.datum(&self.machine.frame.values[inst.index()]);
        let poison_cause = cause.filter(|_| value.0.is_empty() || value.0.contains(&Scalar::Poison));
        let step = Step { block, inst, value, poison_cause };
        if self.first.len() < self.limits.recorded {
            return self.first.push(step);
        }
        if self.last.len() == self.limits.recorded {
            self.last.pop_front();
        }
        self.last.push_back(step);
    }
}
