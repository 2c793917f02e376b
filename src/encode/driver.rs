//! Runs every path through a function, merging them where they meet and unrolling loops.

use std::time::Instant;

use rustc_hash::FxHashMap;

use super::Symbolic;
use crate::ir::{BlockId, Function, InstId, Op};
use crate::semantics::memory::State;
use crate::semantics::{Flow, Lane, Lanes, Machine, Role, Run, Setting, Side, Unsupported, Word};
use crate::smt::{Budget, Stop};

/// What a term takes, with the side tables that follow it.
const BYTES_PER_TERM: u64 = 400;

pub struct Encoded<'d> {
    pub run: Run<&'d Symbolic>,
    /// Whether the run takes more trips than were unrolled.
    pub cut_off: Word<&'d Symbolic>,
    /// By block: whether the run enters it.
    pub entered: Vec<Word<&'d Symbolic>>,
}

#[derive(Debug)]
pub enum Failure {
    Unsupported(Unsupported),
    Stopped(Stop),
}

impl From<Unsupported> for Failure {
    fn from(unsupported: Unsupported) -> Failure {
        Failure::Unsupported(unsupported)
    }
}

/// The paths that have come to a block, merged.
struct Arrival<'d> {
    reached: Word<&'d Symbolic>,
    phis: Vec<Lanes<&'d Symbolic>>,
    state: State<&'d Symbolic>,
}

struct Encoder<'m, 'a, 'd> {
    machine: &'m mut Machine<'a, &'d Symbolic>,
    /// How often a loop's header may run.
    visits: u32,
    budget: Budget,
    cut_off: Word<&'d Symbolic>,
    entered: Vec<Word<&'d Symbolic>>,
    arrivals: Vec<Option<Arrival<'d>>>,
    /// By loop: the values that are used after it, and what they are on the exits so far.
    live_out: Vec<FxHashMap<InstId, Option<Lanes<&'d Symbolic>>>>,
}

pub fn encode<'d>(
    domain: &'d Symbolic,
    setting: &Setting,
    role: Role,
    side: Side,
    visits: u32,
    budget: &Budget,
) -> Result<Encoded<'d>, Failure> {
    let mut machine = Machine::start(domain, setting, role, side)?;
    let Encoder { cut_off, entered, .. } = Encoder::run_frame(&mut machine, visits, *budget)?;
    Ok(Encoded { run: machine.finish(), cut_off, entered })
}

fn live_out<T>(function: &Function, machine: &Machine<&Symbolic>) -> Vec<FxHashMap<InstId, Option<T>>> {
    let shape = &machine.frame.shape;
    let mut live: Vec<FxHashMap<InstId, Option<T>>> = shape.loops.all.iter().map(|_| FxHashMap::default()).collect();
    if live.is_empty() {
        return live;
    }
    let placed =
        || shape.cfg.order().iter().flat_map(|&block| function[block].insts.iter().map(move |&id| (id, block)));
    let home: FxHashMap<InstId, BlockId> = placed().collect();
    for (id, block) in placed() {
        let inst = &function[id];
        for (position, used) in
            inst.operands.iter().enumerate().filter_map(|(position, value)| Some((position, value.inst()?)))
        {
            let used_in = if inst.op == Op::Phi { inst.blocks[position] } else { block };
            let around = home.get(&used).into_iter().flat_map(|&block| shape.loops.around(block));
            for index in around.take_while(|&index| !shape.loops.contains(index, used_in)) {
                live[index].insert(used, None);
            }
        }
    }
    live
}

impl<'m, 'a, 'd> Encoder<'m, 'a, 'd> {
    fn run_frame(machine: &'m mut Machine<'a, &'d Symbolic>, visits: u32, budget: Budget) -> Result<Self, Failure> {
        let (function, never) = (machine.frame.function, machine.domain.truth(false));
        let mut arrivals: Vec<_> = function.blocks.iter().map(|_| None).collect();
        arrivals[0] = Some(Arrival { reached: machine.reached, phis: Vec::new(), state: machine.state.clone() });
        let (live_out, entered) = (live_out(function, machine), vec![never; function.blocks.len()]);
        let mut encoder = Encoder { machine, visits, budget, cut_off: never, entered, arrivals, live_out };
        encoder.region(None)?;
        Ok(encoder)
    }

    /// One trip through a loop, or with none the whole function.
    fn region(&mut self, within: Option<usize>) -> Result<(), Failure> {
        let shape = self.machine.frame.shape.clone();
        for &block in within.map_or(shape.cfg.order(), |index| &shape.loops.all[index].blocks) {
            match shape.loops.innermost(block) {
                innermost if innermost == within => self.block(block)?,
                Some(inner) if shape.loops.all[inner].header == block && shape.loops.all[inner].parent == within => {
                    self.unroll(inner, block)?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn unroll(&mut self, index: usize, header: BlockId) -> Result<(), Failure> {
        for trip in 0..self.visits {
            if self.arrivals[header.index()].is_none() {
                break;
            }
            self.machine.frame.trips[index] = trip;
            self.region(Some(index))?;
        }
        if let Some(arrival) = self.arrivals[header.index()].take() {
            self.cut_off |= arrival.reached;
        }
        for (id, lanes) in &mut self.live_out[index] {
            self.machine.frame.values[id.index()] = lanes.take().unwrap_or_default();
        }
        Ok(())
    }

    fn block(&mut self, block: BlockId) -> Result<(), Failure> {
        let Some(Arrival { reached, phis, state }) = self.arrivals[block.index()].take() else { return Ok(()) };
        self.entered[block.index()] |= reached;
        (self.machine.reached, self.machine.state) = (reached, state);
        self.machine.enter_block(block, phis);
        for &inst in &self.machine.frame.function[block].insts {
            self.within_budget()?;
            match self.machine.step(inst)? {
                _ if self.machine.reached.never() => break,
                Flow::Next => {}
                Flow::Enter(callee, arguments) => {
                    self.machine.enter(callee, arguments)?;
                    self.cut_off |= Encoder::run_frame(self.machine, self.visits, self.budget)?.cut_off;
                    self.machine.leave()?;
                    if self.machine.reached.never() {
                        break;
                    }
                }
                Flow::Branch(edges) => edges.into_iter().try_for_each(|(taken, to)| self.edge(block, to, taken))?,
            }
        }
        Ok(())
    }

    fn edge(&mut self, from: BlockId, to: BlockId, taken: Word<&'d Symbolic>) -> Result<(), Unsupported> {
        let reached = self.machine.reached & taken;
        if reached.never() {
            return Ok(());
        }
        let mut phis = self.machine.phi_values(from, to)?;
        let frame = &self.machine.frame;
        for index in frame.shape.loops.around(from).take_while(|&index| !frame.shape.loops.contains(index, to)) {
            for (id, merged) in &mut self.live_out[index] {
                let now = &frame.values[id.index()];
                if !now.is_empty() {
                    *merged = Some(
                        merged.as_ref().map_or_else(|| now.clone(), |earlier| Lane::select_each(reached, now, earlier)),
                    );
                }
            }
        }
        let slot = &mut self.arrivals[to.index()];
        *slot = Some(match slot.take() {
            None => Arrival { reached, phis, state: self.machine.state.clone() },
            Some(earlier) => {
                phis.iter_mut()
                    .zip(&earlier.phis)
                    .for_each(|(now, before)| *now = Lane::select_each(reached, now, before));
                let state = self.machine.memory.merge(reached, &self.machine.state, &earlier.state);
                Arrival { reached: reached | earlier.reached, phis, state }
            }
        });
        Ok(())
    }

    fn within_budget(&self) -> Result<(), Failure> {
        if self.machine.domain.terms().len() as u64 * BYTES_PER_TERM > self.budget.memory {
            return Err(Failure::Stopped(Stop::Memory));
        }
        if Instant::now() > self.budget.deadline { Err(Failure::Stopped(Stop::Timeout)) } else { Ok(()) }
    }
}
