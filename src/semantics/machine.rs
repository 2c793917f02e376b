//! The state of one run, and the services that the meaning of every instruction draws on.

use smallvec::SmallVec;

use super::memory::{Memory, Space, State};
use super::value::{Extra, reread, with_undef_words};
use super::{
    Called, Choice, Domain, Ending, Exit, Frame, Input, Lane, Lanes, Note, Role, Run, Setting, Side, Site, Unsupported,
    Word,
};
use crate::ir::{BlockId, DataLayout, Function, InstId, Module, Op, Type, Value};
use crate::num::Bits;

pub struct Machine<'a, D: Domain> {
    pub domain: D,
    pub frame: Frame<'a, D>,
    /// Whether the run gets to the current instruction, and with what.
    pub reached: Word<D>,
    pub state: State<D>,
    pub memory: Memory<D>,
    pub(super) setting: &'a Setting,
    pub(super) module: &'a Module,
    /// The function that is being checked.
    pub(super) root: &'a Function,
    pub(super) layout: DataLayout,
    /// The frames that wait for a call, each with the call's place.
    pub(super) callers: Vec<(Frame<'a, D>, (BlockId, InstId))>,
    pub(super) calls: Vec<Called<D>>,
    pub(super) block: BlockId,
    pub(super) current: Option<InstId>,
    /// Whether the current instruction has an operand that holds undef.
    pub(super) operands_vary: bool,
    pub undefined: Word<D>,
    block_site: Site,
    site: Site,
    sites_used: u64,
}

/// Where control goes after an instruction.
pub enum Flow<'a, D: Domain> {
    Next,
    /// To the block whose condition holds; out of the function if there is none.
    Branch(SmallVec<[(Word<D>, BlockId); 2]>),
    /// Through the body of this function, between [`Machine::enter`] and [`Machine::leave`].
    Enter(&'a Function, Vec<Lanes<D>>),
}

impl<'a, D: Domain> Machine<'a, D> {
    /// A machine at the entry of the function, with the environment's arguments.
    pub fn start(domain: D, setting: &'a Setting, role: Role, side: Side<'a>) -> Result<Self, Unsupported> {
        let (site, layout) = (Site::new(role), DataLayout::of(side.module));
        let mut machine = Machine {
            domain,
            frame: Frame::new(side.function, site.at(0))?,
            reached: Word::constant(domain, Bits::from_bool(true)),
            state: State::initial(domain),
            memory: Memory::new(
                domain,
                layout.pointer_width(0),
                side.function.attrs.function.has("null_pointer_is_valid") || setting.has_other_spaces,
            ),
            setting,
            module: side.module,
            root: side.function,
            layout,
            callers: Vec::new(),
            calls: Vec::new(),
            block: BlockId::ENTRY,
            current: None,
            operands_vary: false,
            undefined: Word::constant(domain, Bits::from_bool(false)),
            block_site: site,
            site: site.at(1),
            sites_used: 0,
        };
        machine.approximate_if(machine.truth(setting.has_other_spaces), "address spaces are modelled as one");
        machine.receive_arguments().map_err(|unsupported| unsupported.at(side.function.span))?;
        Ok(machine)
    }

    pub fn finish(mut self) -> Run<D> {
        for ending in self.frame.endings.iter_mut().flatten() {
            self.memory.release_to_caller(&mut ending.state);
        }
        let mut discarded = Vec::new();
        for (index, attrs) in
            (0..).zip(&self.root.attrs.params).filter(|&(index, _)| self.setting.exclusive[index as usize])
        {
            let block = self.memory.block_word(Space::Exclusive.block(index));
            discarded.extend(attrs.has("dead_on_return").then_some((Exit::Return, block)));
            discarded
                .extend((attrs.has("dead_on_return") || attrs.has("dead_on_unwind")).then_some((Exit::Unwind, block)));
        }
        let Frame { arguments, endings, .. } = self.frame;
        Run { arguments, undefined: self.undefined, endings, calls: self.calls, memory: self.memory, discarded }
    }

    /// Starts a visit to the block, whose phis take these values.
    pub fn enter_block(&mut self, block: BlockId, phis: Vec<Lanes<D>>) {
        (self.block, self.block_site) = (block, self.frame.site_of(block));
        for (id, lanes) in self.frame.function[block].insts.iter().zip(phis) {
            self.frame.values[id.index()] = lanes;
        }
    }

    /// Takes up an instruction again, after the call that it made.
    pub(super) fn return_to(&mut self, block: BlockId, id: InstId) {
        self.enter_block(block, Vec::new());
        (self.current, self.site, self.sites_used) = (Some(id), self.block_site.at(id.0.into()).at(0), 0);
    }

    /// The values that the phis of `to` take on the edge from the current block, `from`.
    pub fn phi_values(&mut self, from: BlockId, to: BlockId) -> Result<Vec<Lanes<D>>, Unsupported> {
        let function = self.frame.function;
        let phis = function[to].insts.iter().take_while(|&&id| function[id].op == Op::Phi);
        phis.map(|&id| {
            self.site = self.block_site.at(id.0.into()).at(u64::MAX).at(from.0.into());
            self.sites_used = 0;
            let position = function[id].blocks.iter().position(|&block| block == from).expect("a phi lists each edge");
            self.operand(id, position).map_err(|unsupported| unsupported.at(function[id].span))
        })
        .collect()
    }

    pub fn step(&mut self, id: InstId) -> Result<Flow<'a, D>, Unsupported> {
        (self.current, self.site, self.sites_used) = (Some(id), self.block_site.at(id.0.into()), 0);
        self.execute(id).map_err(|unsupported| unsupported.at(self.frame.function[id].span))
    }

    /// The value that this use sees.
    pub(super) fn operand(&mut self, id: InstId, position: usize) -> Result<Lanes<D>, Unsupported> {
        let value = &self.frame.function[id].operands[position];
        let mut lanes = match value {
            Value::Param(index) => self.frame.arguments[*index as usize].clone(),
            Value::Inst(definition) => self.frame.values[definition.index()].clone(),
            Value::Const(constant) => self.constant(constant)?,
        };
        let site = self.next_site();
        if !self.frame.is_first_use(value, (id, position)) {
            reread(site, &mut lanes);
        }
        Ok(lanes)
    }

    /// See [`Domain::align`].
    pub(super) fn align(&self, lane: &mut Lane<D>) {
        if lane.varies() || matches!(lane.extra, Extra::BeforeNsz(_)) {
            return;
        }
        let origin = if let Extra::Origin(origin) = lane.extra { origin } else { lane.bits };
        let mut words = [lane.bits.raw, lane.poison.raw, origin.raw];
        self.domain.align(self.reached.raw, self.undefined.raw, &mut words[..2 + usize::from(lane.is_pointer())]);
        let aligned = Lane::new(origin.with(words[0]), origin.with(words[1]));
        *lane = if lane.is_pointer() { aligned.with_origin(origin.with(words[2])) } else { aligned };
    }

    /// Ends the run this way if the condition holds.
    pub(super) fn leave_if(&mut self, exit: Exit, condition: Word<D>, result: Lanes<D>) {
        let reached = self.reached & condition;
        self.reached &= !condition;
        if reached.never() {
            return;
        }
        let ending = match self.frame.endings[exit as usize].take() {
            None => Ending { reached, result, state: self.state.clone() },
            Some(other) => {
                let [reached, is_this] = reached.join(other.reached);
                let state = self.memory.merge(is_this, &self.state, &other.state);
                Ending { reached, result: Lane::select_each(is_this, &result, &other.result), state }
            }
        };
        self.frame.endings[exit as usize] = Some(ending);
    }

    pub(super) fn role(&self) -> Role {
        self.site.role
    }

    pub(super) fn site_of_instruction(&self) -> Site {
        self.site
    }

    /// Computes something that may or may not be needed, with sites of its own.
    pub(super) fn aside<T>(&mut self, key: u64, compute: impl FnOnce(&mut Self) -> T) -> T {
        let saved = (self.site, self.sites_used);
        (self.site, self.sites_used) = (Site::new(self.role()).at(3).at(key), 0);
        let result = compute(self);
        (self.site, self.sites_used) = saved;
        result
    }

    /// How many sites an instruction takes must not depend on what the domain happens to know.
    pub(super) fn next_site(&mut self) -> Site {
        self.sites_used += 1;
        self.site.at(self.sites_used)
    }

    pub(super) fn word(&self, bits: Bits) -> Word<D> {
        Word::constant(self.domain, bits)
    }

    pub(super) fn truth(&self, value: bool) -> Word<D> {
        self.word(Bits::from_bool(value))
    }

    /// The bits of a lane of this type.
    pub(super) fn width_of(&self, scalar: &Type) -> u32 {
        match scalar.scalar() {
            Type::Ptr(space) => self.layout.pointer_width(*space),
            other => other.scalar_width().unwrap_or(self.memory.address_width),
        }
    }

    pub(super) fn input(&self, input: Input, arguments: &[Word<D>], width: u32) -> Word<D> {
        self.reached.with(self.domain.input(input, &Word::raws(arguments), width))
    }

    pub(super) fn read_input(&mut self, input: Input, arguments: &[Word<D>], width: u32) -> Word<D> {
        let site = self.next_site();
        self.reached.with(self.domain.read_input(site, input, &Word::raws(arguments), width))
    }

    pub(super) fn choose(&mut self, choice: Choice, width: u32) -> Word<D> {
        let site = self.next_site();
        self.reached.with(self.domain.choose(choice, site, width))
    }

    /// A choice that is part of computing a number from the operands.
    pub(super) fn choose_for_operands(&mut self, choice: Choice, width: u32) -> Word<D> {
        if !self.operands_vary {
            return self.choose(choice, width);
        }
        let site = self.next_site();
        self.reached.with(self.domain.choose_per_read(choice, site, width))
    }

    /// Lets lanes that are copies of one another each read undef for itself.
    pub(super) fn separate(&mut self, lanes: &mut [Lane<D>]) {
        for lane in lanes {
            reread(self.next_site(), std::slice::from_mut(lane));
        }
    }

    pub(super) fn undef(&mut self, width: u32) -> Word<D> {
        let site = self.next_site();
        self.reached.with(self.domain.undef(site, width))
    }

    pub(super) fn poison_if(&self, lane: Lane<D>, condition: Word<D>, why: &'static str) -> Lane<D> {
        self.domain.note(Note::Poison, condition.raw, why);
        Lane { poison: lane.poison | condition, ..lane }
    }

    pub(super) fn undefined_if(&mut self, condition: Word<D>, why: &'static str) {
        let happens = self.reached & condition;
        self.domain.note(Note::Undefined, happens.raw, why);
        self.undefined |= happens;
    }

    pub(super) fn approximate_if(&self, condition: Word<D>, why: &'static str) {
        self.domain.note(Note::Approximation, (self.reached & condition).raw, why);
    }

    /// Makes poison and undef undefined behaviour. From here on the lanes hold neither.
    pub(super) fn require_defined(&mut self, lanes: &mut [Lane<D>], why: &'static str) {
        let site = self.next_site();
        if let Some(is_undef) = with_undef_words(lanes, |domain, raws| domain.settle(site, raws)) {
            self.undefined_if(self.reached.with(is_undef), why);
        }
        for lane in lanes {
            self.undefined_if(lane.poison, why);
            lane.poison = self.truth(false);
        }
    }

    pub(super) fn defined(&mut self, lane: Lane<D>, why: &'static str) -> Lane<D> {
        let mut lanes = [lane];
        self.require_defined(&mut lanes, why);
        lanes[0]
    }

    pub(super) fn freeze(&mut self, mut lanes: Lanes<D>) -> Lanes<D> {
        let site = self.next_site();
        with_undef_words(&mut lanes, |domain, raws| domain.freeze(site, raws));
        for lane in &mut lanes {
            let any = Lane::defined(self.choose(Choice::Frozen, lane.bits.width()));
            *lane = Lane::select(lane.poison, any, Lane { poison: any.poison, ..*lane });
        }
        lanes
    }
}
