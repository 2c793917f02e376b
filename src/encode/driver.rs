//! Runs every path through a function, merging them where they meet and unrolling loops.

use std::ops::Range;
use std::time::Instant;

use rustc_hash::FxHashMap;

use super::Symbolic;
use crate::ir::{BlockId, Function, InstId, Op};
use crate::semantics::memory::State;
use crate::semantics::{Flow, Lane, Lanes, Machine, Role, Run, Setting, Side, Unsupported, Word};
use crate::smt::{Budget, Stop};

/// What a term takes, with the side tables that follow it.
const BYTES_PER_TERM: u64 = 400;

/// How often the header of a loop in a callee may run.
const VISITS_IN_CALLEE: u32 = 4;

pub struct Encoded<'d> {
    pub run: Run<&'d Symbolic>,
    /// Whether the run takes more trips than were encoded, so that nothing is claimed of it.
    pub cut_off: Word<&'d Symbolic>,
    /// Whether it does so though it is claimed not to.
    pub overrun: Word<&'d Symbolic>,
    /// By block: whether the run enters it.
    pub entered: Vec<Word<&'d Symbolic>>,
    /// By instruction: what it gave when it was last encoded.
    pub values: Vec<Lanes<&'d Symbolic>>,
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

/// Decides which trips of the function's loops are encoded.
pub trait Looping<'d> {
    /// Takes the paths that wait at the header through the loop. Those that it leaves there are cut off.
    fn run(&mut self, encoder: &mut Encoder<'_, '_, 'd>, index: usize) -> Result<(), Failure>;
}

/// How often each loop's header may run.
#[derive(Clone, Debug)]
pub struct Visits {
    pub usual: u32,
    /// By loop.
    pub exceptions: FxHashMap<usize, u32>,
}

impl Visits {
    pub fn each(usual: u32) -> Visits {
        Visits { usual, exceptions: FxHashMap::default() }
    }
}

impl<'d> Looping<'d> for &Visits {
    fn run(&mut self, encoder: &mut Encoder<'_, '_, 'd>, index: usize) -> Result<(), Failure> {
        encoder.trips(index, 0..*self.exceptions.get(&index).unwrap_or(&self.usual), self)
    }
}

/// The paths that have come to a block, merged.
#[derive(Clone)]
pub struct Arrival<'d> {
    pub reached: Word<&'d Symbolic>,
    pub phis: Vec<Lanes<&'d Symbolic>>,
    pub state: State<&'d Symbolic>,
}

pub struct Encoder<'m, 'a, 'd> {
    pub machine: &'m mut Machine<'a, &'d Symbolic>,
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
    looping: &mut dyn Looping<'d>,
    budget: &Budget,
) -> Result<Encoded<'d>, Failure> {
    let mut machine = Machine::start(domain, setting, role, side)?;
    let Encoder { cut_off, entered, .. } = Encoder::run_frame(&mut machine, looping, *budget)?;
    let values = std::mem::take(&mut machine.frame.values);
    Ok(Encoded { run: machine.finish(), cut_off, overrun: domain.truth(false), entered, values })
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

fn has_no_effect(op: &Op) -> bool {
    match op {
        Op::Load(access) => !access.volatile && access.atomic.is_none(),
        Op::Binary(_) | Op::Float(_) | Op::FNeg | Op::ICmp(_) | Op::FCmp(_) | Op::Cast(_) | Op::Select => true,
        _ => matches!(op, Op::Phi | Op::GetElementPtr(_) | Op::ExtractValue(_) | Op::Br | Op::Switch(_)),
    }
}

impl<'m, 'a, 'd> Encoder<'m, 'a, 'd> {
    fn run_frame(
        machine: &'m mut Machine<'a, &'d Symbolic>,
        looping: &mut dyn Looping<'d>,
        budget: Budget,
    ) -> Result<Self, Failure> {
        let (function, never) = (machine.frame.function, machine.domain.truth(false));
        let mut arrivals: Vec<_> = function.blocks.iter().map(|_| None).collect();
        arrivals[0] = Some(Arrival { reached: machine.reached, phis: Vec::new(), state: machine.state.clone() });
        let (live_out, entered) = (live_out(function, machine), vec![never; function.blocks.len()]);
        let mut encoder = Encoder { machine, budget, cut_off: never, entered, arrivals, live_out };
        encoder.region(None, looping)?;
        Ok(encoder)
    }

    /// The paths that wait at the loop's header.
    pub fn waiting(&mut self, index: usize) -> &mut Option<Arrival<'d>> {
        &mut self.arrivals[self.machine.frame.shape.loops.all[index].header.index()]
    }

    /// Runs a trip for each of the numbers, while any path waits for one. No two trips may have the same number.
    pub fn trips(&mut self, index: usize, numbers: Range<u32>, looping: &mut dyn Looping<'d>) -> Result<(), Failure> {
        for number in numbers {
            if self.waiting(index).is_none() {
                break;
            }
            self.machine.frame.trips[index] = number;
            self.region(Some(index), looping)?;
        }
        Ok(())
    }

    /// Runs the loop's header up to its first effect, only to learn whether that is undefined for these paths.
    pub fn glance(&mut self, index: usize, number: u32, arrival: Arrival<'d>) -> Result<(), Failure> {
        let (function, header) = (self.machine.frame.function, self.machine.frame.shape.loops.all[index].header);
        (self.machine.reached, self.machine.state) = (arrival.reached, arrival.state);
        self.machine.frame.trips[index] = number;
        self.machine.enter_block(header, arrival.phis);
        for &id in function[header].insts.iter().take_while(|&&id| has_no_effect(&function[id].op)) {
            self.machine.step(id)?;
        }
        Ok(())
    }

    /// Adds paths to those that wait at the block.
    pub fn arrive(&mut self, block: BlockId, mut arrival: Arrival<'d>) {
        let (reached, slot) = (arrival.reached, &mut self.arrivals[block.index()]);
        if reached.never() {
            return;
        }
        if let Some(earlier) = slot.take() {
            let [either, is_new] = reached.join(earlier.reached);
            let phis = arrival.phis.iter_mut().zip(&earlier.phis);
            phis.for_each(|(now, before)| *now = Lane::select_each(is_new, now, before));
            arrival.state = self.machine.memory.merge(is_new, &arrival.state, &earlier.state);
            arrival.reached = either;
        }
        *slot = Some(arrival);
    }

    /// One trip through a loop, or with none the whole function.
    fn region(&mut self, within: Option<usize>, looping: &mut dyn Looping<'d>) -> Result<(), Failure> {
        let shape = self.machine.frame.shape.clone();
        for &block in within.map_or(shape.cfg.order(), |index| &shape.loops.all[index].blocks) {
            match shape.loops.innermost(block) {
                innermost if innermost == within => self.block(block)?,
                Some(inner) if shape.loops.all[inner].header == block && shape.loops.all[inner].parent == within => {
                    looping.run(self, inner)?;
                    self.leave_loop(inner);
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn leave_loop(&mut self, index: usize) {
        if let Some(arrival) = self.waiting(index).take() {
            self.cut_off |= arrival.reached;
        }
        for (id, lanes) in &mut self.live_out[index] {
            self.machine.frame.values[id.index()] = lanes.take().unwrap_or_default();
        }
    }

    fn block(&mut self, block: BlockId) -> Result<(), Failure> {
        let Some(Arrival { reached, phis, state }) = self.arrivals[block.index()].take() else { return Ok(()) };
        let reached = reached.domain.align_path(reached.raw, self.machine.undefined.raw);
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
                    let visits = Visits::each(VISITS_IN_CALLEE);
                    self.cut_off |= Encoder::run_frame(self.machine, &mut &visits, self.budget)?.cut_off;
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
        let reached = reached.domain.align_path(reached.raw, self.machine.undefined.raw);
        let phis = self.machine.phi_values(from, to)?;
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
        self.arrive(to, Arrival { reached, phis, state: self.machine.state.clone() });
        Ok(())
    }

    fn within_budget(&self) -> Result<(), Failure> {
        if self.machine.domain.terms().len() as u64 * BYTES_PER_TERM > self.budget.memory {
            return Err(Failure::Stopped(Stop::Memory));
        }
        if Instant::now() > self.budget.deadline { Err(Failure::Stopped(Stop::Timeout)) } else { Ok(()) }
    }
}
