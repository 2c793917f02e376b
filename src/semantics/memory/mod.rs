//! Memory: blocks with provenance, and a log of what was done to them.
//!
//! A pointer is an address and the number of its block. A byte is a lane of eight bits, which may be
//! poison, hold undef, or carry a pointer's provenance.

mod access;
mod alias;
mod block;
mod bytes;
mod contents;
mod escape;
mod hidden;
mod invariant;
mod pointer;
mod resume;

use std::rc::Rc;

pub use alias::Access;
pub use block::Extent;
pub use block::Kind;
pub(super) use block::Object;
pub use contents::Place;
pub use contents::Reach;
pub(super) use contents::{Change, Fill};
pub(super) use hidden::hidden_allocations;
pub use resume::Changes;
use rustc_hash::FxHashMap;

use super::{BLOCK_WIDTH, Domain, Input, Lane, Word};
use crate::num::{Bits, Sign};

/// The bits that name an effect on memory: a call, or with zero the caller.
pub const EFFECT_WIDTH: u32 = 32;

/// The top bits of a block's number say what can reach it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    /// Mutable globals, and whatever arguments point to. Block zero is no object.
    Shared,
    /// What a `noalias` or `byval` parameter points to. Any overlap with other blocks would go unnoticed.
    Exclusive,
    /// Constant globals and functions. To an argument that points into one, it is a shared block that is not writable.
    Constant,
    /// What the function allocates.
    Local,
}

impl Space {
    pub const INDEX_WIDTH: u32 = BLOCK_WIDTH - 2;

    pub fn block(self, index: u32) -> u32 {
        (self as u32) << Space::INDEX_WIDTH | index & ((1 << Space::INDEX_WIDTH) - 1)
    }

    pub fn holds<D: Domain>(self, block: Word<D>) -> Word<D> {
        block.extract(Space::INDEX_WIDTH, 2).is(self as u8)
    }
}

/// The part of a run that differs from path to path.
#[derive(Clone)]
pub struct State<D: Domain> {
    /// The last change to the bytes, and the last to what is alive, in [`Memory::log`].
    contents: usize,
    lives: usize,
    /// How many observable calls were made.
    pub calls: Word<D>,
    /// Differs if the bytes may.
    pub version: Word<D>,
    /// The call whose exception is in flight.
    pub thrown: Word<D>,
    /// By object: whether its address has got out.
    escaped: Rc<Vec<Word<D>>>,
}

pub struct Memory<D: Domain> {
    never: Word<D>,
    pub address_width: u32,
    pub null_is_valid: bool,
    /// Entry zero is the function's start. Each other entry names earlier ones.
    log: Vec<Change<D>>,
    objects: indexmap::IndexMap<u32, Object<D>, rustc_hash::FxBuildHasher>,
    /// The bytes of the constant globals that were read.
    constants: FxHashMap<u32, (Place<D>, Vec<Lane<D>>)>,
    /// When, in which block, a pointer to which block was stored.
    holdings: Vec<escape::Holding<D>>,
    /// The blocks that no call frees.
    lasting: Vec<Word<D>>,
    pub accesses: Vec<Access<D>>,
    invariants: Vec<invariant::Invariant<D>>,
}

impl<D: Domain> State<D> {
    pub fn initial(domain: D) -> Self {
        let zero = Word::constant(domain, Bits::zero(EFFECT_WIDTH));
        State { contents: 0, lives: 0, calls: zero, version: zero, thrown: zero, escaped: Rc::default() }
    }

    /// Whether memory is as the caller left it.
    pub fn is_pristine(&self) -> bool {
        self.contents == 0 && self.lives == 0
    }
}

impl<D: Domain> Memory<D> {
    pub fn new(domain: D, address_width: u32, null_is_valid: bool) -> Self {
        Memory {
            never: Word::constant(domain, Bits::from_bool(false)),
            address_width,
            null_is_valid,
            log: vec![Change::Start],
            objects: Default::default(),
            constants: FxHashMap::default(),
            holdings: Vec::new(),
            lasting: Vec::new(),
            accesses: Vec::new(),
            invariants: Vec::new(),
        }
    }

    /// The state that is `then` if the condition holds.
    pub fn merge(&mut self, condition: Word<D>, then: &State<D>, otherwise: &State<D>) -> State<D> {
        let mut join = |a, b| if a == b { a } else { self.record(Change::Either(condition, a, b)) };
        let (contents, lives) = (join(then.contents, otherwise.contents), join(then.lives, otherwise.lives));
        let escaped = if Rc::ptr_eq(&then.escaped, &otherwise.escaped) {
            then.escaped.clone()
        } else {
            let count = then.escaped.len().max(otherwise.escaped.len());
            Rc::new(
                (0..count)
                    .map(|index| condition.select(self.has_escaped(then, index), self.has_escaped(otherwise, index)))
                    .collect(),
            )
        };
        State {
            contents,
            lives,
            calls: condition.select(then.calls, otherwise.calls),
            version: condition.select(then.version, otherwise.version),
            thrown: condition.select(then.thrown, otherwise.thrown),
            escaped,
        }
    }

    /// The blocks that the environment cannot reach at first.
    pub fn private_blocks(&self) -> impl Iterator<Item = (Word<D>, Kind)> {
        let private = self.objects.iter().filter(|(_, object)| object.kind.starts_private());
        private.map(|(&number, object)| (self.block_word(number), object.kind))
    }

    fn record(&mut self, change: Change<D>) -> usize {
        self.log.push(change);
        self.log.len() - 1
    }

    pub(super) fn input(&self, input: Input, arguments: &[Word<D>], width: u32) -> Word<D> {
        self.never.with(self.never.domain.input(input, &Word::raws(arguments), width))
    }

    pub fn block_word(&self, number: u32) -> Word<D> {
        self.never.literal(Bits::new(BLOCK_WIDTH, number.into()))
    }

    pub(super) fn size_word(&self, size: u64) -> Word<D> {
        self.never.literal(Bits::new(self.address_width, size.into()))
    }

    /// A pointer that is based on no parameter.
    pub(super) fn pointer(&self, block: Word<D>, address: Word<D>) -> Lane<D> {
        Lane::defined(address).with_origin(block.resize(Sign::Unsigned, super::value::TAG_WIDTH + BLOCK_WIDTH))
    }
}
