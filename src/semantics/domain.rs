//! What the semantics asks of a kind of value: concrete numbers, or terms.

use std::fmt::Debug;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use super::Deed;
use crate::num::{Bits, Format};
use crate::smt::{Op, Symbol};

/// A handle to a domain of bit-vectors. Both functions of a pair run in one domain.
pub trait Domain: Copy {
    type Raw: Copy + Eq + Hash + Debug;

    fn constant(self, bits: Bits) -> Self::Raw;
    fn apply(self, op: Op, arguments: &[Self::Raw]) -> Self::Raw;
    fn width(self, raw: Self::Raw) -> u32;
    /// The value, if it is the same on every run and every read.
    fn known(self, raw: Self::Raw) -> Option<Bits>;
    /// The value as something unknown plus a constant.
    fn split_offset(self, raw: Self::Raw) -> (Option<Self::Raw>, Bits);

    /// Of two conditions that exclude each other: that either holds, and then a test for the first that is no larger.
    fn join(self, first: Self::Raw, second: Self::Raw) -> [Self::Raw; 2] {
        [self.apply(Op::Or, &[first, second]), first]
    }

    /// May replace a lane that the run acts on, given as its bits, its poison and any origin, by one that it refines.
    fn align(self, _reached: Self::Raw, _undefined: Self::Raw, _words: &mut [Self::Raw]) {}

    /// What the environment supplies, to both functions alike.
    fn input(self, input: Input, arguments: &[Self::Raw], width: u32) -> Self::Raw;
    /// What one run decides for itself. Zero is the most ordinary decision.
    fn choose(self, choice: Choice, site: Site, width: u32) -> Self::Raw;

    /// A choice of an operation on undef, which is made anew with each read of its operands.
    fn choose_per_read(self, choice: Choice, site: Site, width: u32) -> Self::Raw;
    /// One read of undef.
    fn undef(self, site: Site, width: u32) -> Self::Raw;
    /// One read of an input, which may be partly undef.
    fn read_input(self, site: Site, input: Input, arguments: &[Self::Raw], width: u32) -> Self::Raw;
    /// Whether the value holds a read of undef, so that another use may see another value.
    fn varies(self, raw: Self::Raw) -> bool;
    /// Makes every read of undef in these values anew.
    fn reread(self, site: Site, raws: &mut [Self::Raw]);
    /// Makes every read of undef in these values anew, for the last time.
    fn freeze(self, site: Site, raws: &mut [Self::Raw]);
    /// As [`Domain::freeze`], for values that must not be undef: gives whether they are.
    fn settle(self, site: Site, raws: &mut [Self::Raw]) -> Self::Raw;

    /// Says why something happens, if it does.
    fn note(self, note: Note, condition: Self::Raw, why: &'static str);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Note {
    Poison,
    Undefined,
    /// The model takes more freedom here than LLVM has, so a difference may not be a real one.
    Approximation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Source,
    Target,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Choice {
    /// What `freeze` makes of poison.
    Frozen,
    /// The sign and payload of a NaN result.
    Nan(Format),
    /// One of a few ways that an operation may behave.
    Variant,
}

/// Names one event of one run, the same in every domain, so that a model can steer the interpreter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Site {
    pub role: Role,
    key: u64,
}

impl Site {
    pub fn new(role: Role) -> Site {
        Site { role, key: role as u64 }.at(0)
    }

    /// A site within this one.
    pub fn at(self, index: u64) -> Site {
        // SplitMix64's finalizer: two sites must never share a key.
        let mut key = self.key.wrapping_add(index.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
        key = (key ^ key >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        key = (key ^ key >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        Site { key: key ^ key >> 31, ..self }
    }

    /// The site at which this one makes an earlier read again.
    pub fn rereading(self, earlier: Site) -> Site {
        self.at(earlier.key)
    }

    pub fn symbol(self, width: u32) -> Symbol {
        Symbol(self.at(width.into()).key)
    }
}

/// A fact about the environment, as a function of the arguments named.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Input {
    /// A parameter and a lane of it.
    Argument(u32, u32),
    ArgumentPoison(u32, u32),
    ArgumentBlock(u32, u32),
    /// A bit of the floating-point environment.
    DenormalMode(u8),
    /// (operands): a function that has no exact model, by the digest of its name.
    Function(u64),
    /// (block)
    BlockStart,
    BlockEnd,
    BlockWritable,
    BlockAlive,
    BlockOnHeap,
    /// (address): the block that an integer points into.
    BlockAt,
    /// The address, less its alignment, of the block with this number.
    Placement(u32),
    /// (effect, block, address): what the effect left there. Effect zero is the caller.
    Byte,
    BytePoison,
    ByteBlock,
    /// (effect): a lane of what a call returns.
    Returned(u32),
    ReturnedPoison(u32),
    ReturnedBlock(u32),
    /// (effect)
    Does(Deed),
    /// (effect, block)
    Writes,
    Frees,
    /// (block)
    AllocationFails,
    /// Stands for the contents of memory after the change at this site.
    Version(Site),
    /// Part of a place in memory at which two runs are compared.
    Probe(u64),
    /// A lane that a loop carries from trip to trip, and that may be partly undef.
    Carried(u64),
    /// A value that only has to be arbitrary.
    Arbitrary(u64),
}

impl Input {
    pub fn symbol(self, argument_widths: impl Iterator<Item = u32>, width: u32) -> Symbol {
        let signature =
            argument_widths.fold(u64::from(width), |sum, next| sum.wrapping_mul(0x0100_0193) ^ u64::from(next));
        Symbol(digest((self, signature)))
    }
}

/// A hash that is the same in every run.
pub fn digest(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}
