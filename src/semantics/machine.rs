//! The state of one run, and the services that the meaning of every instruction draws on.

use smallvec::SmallVec;

use super::value::{lane_types, reread, with_undef_words};
use super::{BLOCK_WIDTH, Choice, Domain, Frame, Input, Lane, Lanes, Note, Role, Side, Site, Unsupported, Word};
use crate::ir::{BlockId, DataLayout, InstId, Module, Op, Type, Value};
use crate::num::Bits;

pub struct Machine<'a, D: Domain> {
    pub domain: D,
    pub frame: Frame<'a, D>,
    /// Whether the run gets to the current instruction.
    pub reached: Word<D>,
    pub(super) module: &'a Module,
    pub(super) layout: DataLayout,
    undefined: Word<D>,
    block_site: Site,
    site: Site,
    sites_used: u64,
}

/// Where control goes after an instruction.
pub enum Flow<D: Domain> {
    Next,
    /// To the block whose condition holds; out of the function if there is none.
    Branch(SmallVec<[(Word<D>, BlockId); 2]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Return,
    Unwind,
    /// A call never returns.
    Diverge,
}

impl Exit {
    pub const COUNT: usize = 3;
}

/// All the paths that leave a function in one way.
#[derive(Clone)]
pub struct Ending<D: Domain> {
    pub reached: Word<D>,
    pub result: Lanes<D>,
}

/// What a function did.
pub struct Run<D: Domain> {
    pub undefined: Word<D>,
    /// By [`Exit`].
    pub endings: [Option<Ending<D>>; Exit::COUNT],
}

impl<'a, D: Domain> Machine<'a, D> {
    /// A machine at the entry of the function, with the environment's arguments.
    pub fn start(domain: D, role: Role, side: Side<'a>) -> Result<Self, Unsupported> {
        let site = Site::new(role);
        let mut machine = Machine {
            domain,
            frame: Frame::new(side.function, site.at(0))?,
            reached: Word::constant(domain, Bits::from_bool(true)),
            module: side.module,
            layout: DataLayout::of(side.module),
            undefined: Word::constant(domain, Bits::from_bool(false)),
            block_site: site,
            site: site.at(1),
            sites_used: 0,
        };
        machine.receive_arguments().map_err(|unsupported| unsupported.at(side.function.span))?;
        Ok(machine)
    }

    fn receive_arguments(&mut self) -> Result<(), Unsupported> {
        let function = self.frame.function;
        lane_types(&function.result)?;
        if let Some(keyword) =
            ["strictfp", "naked", "presplitcoroutine"].iter().find(|name| function.attrs.function.has(name))
        {
            return Err(Unsupported::new(format_args!("the attribute {keyword}")));
        }
        for (index, (param, attrs)) in (0..).zip(function.params.iter().zip(&function.attrs.params)) {
            let types = lane_types(&param.ty)?;
            let mut lanes: Lanes<D> = (0..).zip(types).map(|(lane, ty)| self.argument(index, lane, ty)).collect();
            self.apply_attributes(attrs, &param.ty, &mut lanes)?;
            self.frame.arguments.push(lanes);
        }
        Ok(())
    }

    fn argument(&mut self, index: u32, lane: u32, ty: &Type) -> Lane<D> {
        let bits = self.read_input(Input::Argument(index, lane), &[], self.width_of(ty));
        let value = Lane::new(bits, self.input(Input::ArgumentPoison(index, lane), &[], 1));
        match ty {
            Type::Ptr(_) => value.with_origin(self.input(Input::ArgumentBlock(index, lane), &[], BLOCK_WIDTH + 8)),
            _ => value,
        }
    }

    pub fn finish(self) -> Run<D> {
        Run { undefined: self.undefined, endings: self.frame.endings }
    }

    /// Starts a visit to the block, whose phis take these values.
    pub fn enter_block(&mut self, block: BlockId, phis: Vec<Lanes<D>>) {
        self.block_site = self.frame.site_of(block);
        for (id, lanes) in self.frame.function[block].insts.iter().zip(phis) {
            self.frame.values[id.index()] = lanes;
        }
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

    pub fn step(&mut self, id: InstId) -> Result<Flow<D>, Unsupported> {
        (self.site, self.sites_used) = (self.block_site.at(id.0.into()), 0);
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

    /// Ends the run this way if the condition holds.
    pub(super) fn leave_if(&mut self, exit: Exit, condition: Word<D>, result: Lanes<D>) {
        let reached = self.reached & condition;
        self.reached &= !condition;
        if reached.never() {
            return;
        }
        let slot = &mut self.frame.endings[exit as usize];
        *slot = Some(match slot.take() {
            None => Ending { reached, result },
            Some(other) => {
                Ending { reached: reached | other.reached, result: Lane::select_each(reached, &result, &other.result) }
            }
        });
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
        scalar.scalar_width().unwrap_or_else(|| self.layout.pointer_width(0))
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
