//! The concrete domain. A value that holds undef keeps its recipe, so that it can be read again.

use std::cell::{Cell, RefCell};

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::{Datum, Inputs, Scalar};
use crate::num::{Bits, Sign};
use crate::semantics::{Choice, Domain, Input, Lane, Note, Site};
use crate::smt::Op;

/// A value of up to 128 bits, or the number from 1 of a [`Node`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Raw {
    value: [u64; 2],
    width: u32,
    node: u32,
}

struct Node<'a> {
    bits: Bits,
    recipe: Recipe<'a>,
}

#[derive(Clone)]
enum Recipe<'a> {
    Wide,
    /// Of one of these values; with none, of any.
    Read(Site, &'a [Bits]),
    Choice(Site),
    Apply(Op, SmallVec<[Raw; 3]>),
}

pub struct Concrete<'a> {
    inputs: &'a Inputs,
    nodes: RefCell<Vec<Node<'a>>>,
    /// By [`Note`]: the first since it was last taken.
    notes: [Cell<Option<&'static str>>; 3],
    /// Operations so far, as a measure of time.
    work: Cell<u64>,
    chose: Cell<bool>,
    /// Where an operation on undef made a choice.
    chosen_per_read: RefCell<Vec<Site>>,
}

impl<'a> Concrete<'a> {
    pub fn new(inputs: &'a Inputs) -> Self {
        Concrete {
            inputs,
            nodes: RefCell::default(),
            notes: Default::default(),
            work: Cell::new(0),
            chose: Cell::new(false),
            chosen_per_read: RefCell::default(),
        }
    }

    pub fn take_note(&self, note: Note) -> Option<&'static str> {
        self.notes[note as usize].take()
    }

    pub fn work(&self) -> u64 {
        // What is kept counts for more, so that a limit on work is one on memory too.
        self.work.get() + 64 * self.nodes.borrow().len() as u64
    }

    /// Whether anything was left to choice since this was last asked.
    pub fn take_chose(&self) -> bool {
        self.chose.take()
    }

    pub fn take_choices_per_read(&self) -> Vec<Site> {
        self.chosen_per_read.take()
    }

    /// The value on this read.
    pub fn bits(&self, raw: Raw) -> Bits {
        match raw.node {
            0 => Bits::new(raw.width, u128::from(raw.value[1]) << 64 | u128::from(raw.value[0])),
            node => self.nodes.borrow()[node as usize - 1].bits.clone(),
        }
    }

    pub fn datum(&self, lanes: &[Lane<&Self>]) -> Datum {
        Datum(lanes.iter().map(|&lane| self.scalar(lane)).collect())
    }

    fn scalar(&self, lane: Lane<&Self>) -> Scalar {
        let bits = self.bits(lane.bits.raw);
        if self.bits(lane.poison.raw).is_one() {
            return Scalar::Poison;
        }
        if matches!(self.recipe(lane.bits.raw), Some(Recipe::Read(_, []))) {
            return Scalar::Undef;
        }
        match self.other_reading(&[lane.bits.raw]) {
            Some(other) => Scalar::OneOf([vec![bits], other].concat()),
            None if lane.is_pointer() => {
                Scalar::Pointer { block: self.bits(lane.block().raw).to_u64().unwrap_or(0) as u32, address: bits }
            }
            None => Scalar::Number(bits),
        }
    }

    /// Whether every bit of the value seems to be undef.
    pub fn is_any_byte(&self, raw: Raw) -> bool {
        let reading = |fill: fn(u32) -> Bits| {
            let mut raws = [raw];
            self.recompute(&mut raws, |old| match self.recipe(old) {
                Some(Recipe::Read(_, [])) => self.constant(fill(old.width)),
                _ => old,
            });
            self.bits(raws[0])
        };
        reading(Bits::zero) == reading(Bits::ones).not()
    }

    fn keep(&self, bits: Bits, recipe: Recipe<'a>) -> Raw {
        let mut nodes = self.nodes.borrow_mut();
        let width = bits.width();
        nodes.push(Node { bits, recipe });
        Raw { value: [0; 2], width, node: nodes.len() as u32 }
    }

    fn recipe(&self, raw: Raw) -> Option<Recipe<'a>> {
        self.varies(raw).then(|| self.nodes.borrow()[raw.node as usize - 1].recipe.clone())
    }

    fn read(&self, site: Site, members: &'a [Bits], width: u32) -> Raw {
        self.chose.set(true);
        let wanted = self.inputs.environment.get(site.symbol(width), &[], width);
        let bits = if members.is_empty() || members.contains(&wanted) { wanted } else { members[0].clone() };
        self.keep(bits, Recipe::Read(site, members))
    }

    /// What the site gives, when it makes this read or choice again.
    fn again(&self, site: Site, old: Raw) -> Raw {
        match self.recipe(old) {
            Some(Recipe::Read(earlier, members)) => self.read(site.rereading(earlier), members, old.width),
            Some(Recipe::Choice(earlier)) => self.choose_per_read(Choice::Variant, site.rereading(earlier), old.width),
            _ => old,
        }
    }

    /// The values under these that hold undef, operands first.
    fn varying_under(&self, roots: &[Raw]) -> Vec<Raw> {
        let (mut seen, mut pending) = (FxHashSet::default(), roots.to_vec());
        while let Some(raw) = pending.pop() {
            if self.varies(raw)
                && seen.insert(raw)
                && let Some(Recipe::Apply(_, operands)) = self.recipe(raw)
            {
                pending.extend(operands);
            }
        }
        let mut order = Vec::from_iter(seen);
        order.sort_by_key(|raw| raw.node);
        order
    }

    /// Computes the values again, with what `leaf` gives for each read of undef and each choice that follows one.
    fn recompute(&self, raws: &mut [Raw], mut leaf: impl FnMut(Raw) -> Raw) {
        let mut fresh = FxHashMap::default();
        for old in self.varying_under(raws) {
            let new = match self.recipe(old) {
                Some(Recipe::Apply(op, operands)) => self.apply(
                    op,
                    &operands.iter().map(|raw| *fresh.get(raw).unwrap_or(raw)).collect::<SmallVec<[_; 3]>>(),
                ),
                _ => leaf(old),
            };
            fresh.insert(old, new);
        }
        raws.iter_mut().for_each(|raw| *raw = *fresh.get(raw).unwrap_or(raw));
    }

    /// Other values that a read of these may give, if a short search finds any.
    fn other_reading(&self, raws: &[Raw]) -> Option<Vec<Bits>> {
        const ATTEMPTS: usize = 16;
        let now: Vec<Bits> = raws.iter().map(|&raw| self.bits(raw)).collect();
        let mut random = fastrand::Rng::with_seed(0);
        (0..if raws.iter().any(|&raw| self.varies(raw)) { ATTEMPTS } else { 0 }).find_map(|attempt| {
            let mut others = raws.to_vec();
            self.recompute(&mut others, |old| {
                let Some(Recipe::Read(_, members)) = self.recipe(old) else { return old };
                self.constant(match (members, attempt) {
                    ([], 0) => self.bits(old).not(),
                    ([], 1) => Bits::zero(old.width),
                    ([], _) => Bits::from_i128(old.width, random.i128(..)).lshr_by(random.u32(0..old.width)),
                    _ if attempt < members.len() => members[attempt].clone(),
                    _ => members[random.usize(..members.len())].clone(),
                })
            });
            Some(others.iter().map(|&raw| self.bits(raw)).collect()).filter(|others| *others != now)
        })
    }

    fn argument(&self, index: u32, lane: u32) -> Option<&'a Scalar> {
        self.inputs.arguments.get(index as usize)?.0.get(lane as usize)
    }

    fn given(&self, input: Input, width: u32) -> Option<Bits> {
        match input {
            Input::Argument(index, lane) => match self.argument(index, lane)? {
                Scalar::Number(bits) | Scalar::Pointer { address: bits, .. } => {
                    Some(bits.resize(width, Sign::Unsigned))
                }
                _ => None,
            },
            Input::ArgumentPoison(index, lane) => Some(Bits::from_bool(*self.argument(index, lane)? == Scalar::Poison)),
            Input::ArgumentBlock(index, lane) => match self.argument(index, lane)? {
                Scalar::Pointer { block, .. } => Some(Bits::new(width, (*block).into())),
                _ => None,
            },
            _ => None,
        }
    }
}

impl Domain for &Concrete<'_> {
    type Raw = Raw;

    fn constant(self, bits: Bits) -> Raw {
        match bits.to_u128() {
            Some(value) => Raw { value: [value as u64, (value >> 64) as u64], width: bits.width(), node: 0 },
            None => self.keep(bits, Recipe::Wide),
        }
    }

    fn apply(self, op: Op, arguments: &[Raw]) -> Raw {
        self.work.set(self.work.get() + 1);
        let bits = match *arguments {
            [condition, then, otherwise] if op == Op::Ite && condition.node == 0 => {
                return if condition.value[0] == 1 { then } else { otherwise };
            }
            [a] => op.evaluate(&[&self.bits(a)]),
            [a, b] => op.evaluate(&[&self.bits(a), &self.bits(b)]),
            _ => op.evaluate(&[&self.bits(arguments[0]), &self.bits(arguments[1]), &self.bits(arguments[2])]),
        };
        if arguments.iter().any(|&raw| self.varies(raw)) {
            return self.keep(bits, Recipe::Apply(op, arguments.into()));
        }
        self.constant(bits)
    }

    fn width(self, raw: Raw) -> u32 {
        raw.width
    }

    fn known(self, raw: Raw) -> Option<Bits> {
        (!self.varies(raw)).then(|| self.bits(raw))
    }

    fn split_offset(self, raw: Raw) -> (Option<Raw>, Bits) {
        self.known(raw).map_or_else(|| (Some(raw), Bits::zero(raw.width)), |bits| (None, bits))
    }

    fn input(self, input: Input, arguments: &[Raw], width: u32) -> Raw {
        self.constant(self.given(input, width).unwrap_or_else(|| {
            let arguments: SmallVec<[Bits; 3]> = arguments.iter().map(|&raw| self.bits(raw)).collect();
            self.inputs.answer(input, &arguments, width)
        }))
    }

    fn choose(self, _: Choice, site: Site, width: u32) -> Raw {
        self.chose.set(true);
        self.constant(self.inputs.environment.get(site.symbol(width), &[], width))
    }

    fn choose_per_read(self, choice: Choice, site: Site, width: u32) -> Raw {
        self.chosen_per_read.borrow_mut().push(site);
        self.keep(self.bits(self.choose(choice, site, width)), Recipe::Choice(site))
    }

    fn undef(self, site: Site, width: u32) -> Raw {
        self.read(site, &[], width)
    }

    fn read_input(self, site: Site, input: Input, arguments: &[Raw], width: u32) -> Raw {
        let scalar = if let Input::Argument(index, lane) = input { self.argument(index, lane) } else { None };
        match scalar {
            Some(Scalar::Undef) => self.undef(site, width),
            Some(Scalar::OneOf(members)) if members.iter().all(|bits| bits.width() == width) => {
                self.read(site, members, width)
            }
            _ => self.input(input, arguments, width),
        }
    }

    fn varies(self, raw: Raw) -> bool {
        raw.node != 0 && !matches!(self.nodes.borrow()[raw.node as usize - 1].recipe, Recipe::Wide)
    }

    fn reread(self, site: Site, raws: &mut [Raw]) {
        self.recompute(raws, |old| self.again(site, old));
    }

    fn freeze(self, site: Site, raws: &mut [Raw]) {
        self.reread(site, raws);
        raws.iter_mut().for_each(|raw| *raw = self.constant(self.bits(*raw)));
    }

    fn settle(self, site: Site, raws: &mut [Raw]) -> Raw {
        let mut second = raws.to_vec();
        let wavers = self.other_reading(raws).is_some();
        self.freeze(site.at(0), raws);
        // A choice does not make a value undef, so both reads make the same.
        self.recompute(&mut second, |old| {
            self.again(site.at(matches!(self.recipe(old), Some(Recipe::Read(..))).into()), old)
        });
        let differs = raws.iter().zip(second).any(|(&a, b)| self.bits(a) != self.bits(b));
        self.constant(Bits::from_bool(wavers || differs))
    }

    fn note(self, note: Note, condition: Raw, why: &'static str) {
        let slot = &self.notes[note as usize];
        if slot.get().is_none() && self.bits(condition).is_one() {
            slot.set(Some(why));
        }
    }
}
