//! What a caller may ask of the generator.

use std::ops::RangeInclusive;

use crate::ir::Flags;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    /// `None` draws one for each case.
    pub profile: Option<Profile>,
    /// Each case uses a random subset of these, and always those that its profile needs.
    pub features: Features,
    /// A function has at least one of these numbers of instructions, beside its `ret`.
    pub size: RangeInclusive<u32>,
    /// The oldest major version of LLVM that has to read the function.
    pub llvm: u32,
    /// Of the data layout under which it is read.
    pub pointer_width: u32,
}

/// The kind of graph to aim at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub enum Profile {
    /// Every kind of instruction.
    General,
    /// Compares, selects and bit tricks over one or two integer types.
    Logic,
    /// Float arithmetic, compares, selects and intrinsics.
    Floats,
    /// Arithmetic between extensions and truncations, of integers and floats.
    Casts,
    /// Trees of associative operations over few leaves.
    Associative,
    /// Float arithmetic between conversions from and to integers.
    IntegerFloats,
    /// Vectors widened to twice their lane width and narrowed again.
    Lanes,
    /// Counted loops with reductions, inductions and consecutive loads.
    Loops,
    /// Loads, stores and calls over a few objects.
    Memory,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Features: u32 {
        /// Integers that are not 1, 8, 16, 32 or 64 bits wide.
        const ODD_WIDTHS = 1 << 0;
        /// `float` and `double`. The other formats need this too.
        const FLOATS = 1 << 1;
        const HALF = 1 << 2;
        const VECTORS = 1 << 3;
        const DIVISION = 1 << 4;
        /// `nsw`, `exact` and the other flags of integers and pointers.
        const FLAGS = 1 << 5;
        /// `nnan`, `ninf` and `nsz`.
        const FAST_MATH = 1 << 6;
        /// `reassoc`, `arcp`, `contract` and `afn`.
        const REWRITE_FLAGS = 1 << 7;
        const INTRINSICS = 1 << 8;
        /// `range`, `nofpclass`, the attributes of pointers and the metadata of loads.
        const ATTRIBUTES = 1 << 9;
        const ASSUME = 1 << 10;
        const BRANCHES = 1 << 11;
        /// `freeze`, and `poison` in constants and shuffle masks.
        const POISON = 1 << 12;
        /// `undef` in constants, and memory that nothing initialized.
        const UNDEF = 1 << 13;
        /// Parameters without `noundef`.
        const UNDEF_ARGUMENTS = 1 << 14;
        const MEMORY = 1 << 15;
        const CALLS = 1 << 16;
        const LOOPS = 1 << 17;
        const BFLOAT = 1 << 18;
        const FP128 = 1 << 19;
        /// Pointer parameters, globals and addresses as numbers. Without this, memory is the function's own.
        const SHARED_MEMORY = 1 << 20;
        /// Structs and arrays as values.
        const AGGREGATES = 1 << 21;
        /// `sin`, `exp`, `pow` and the like.
        const TRANSCENDENTALS = 1 << 22;
        /// `"denormal-fp-math"`.
        const DENORMAL_MODES = 1 << 23;
    }
}

impl Features {
    /// Everything but memory, calls and loops.
    pub const PURE: Features = Features::all().difference(Features::MEMORY.union(Self::CALLS).union(Self::LOOPS));
}

impl Default for Options {
    fn default() -> Options {
        Options {
            profile: None,
            features: Features::all(),
            size: 2..=12,
            llvm: Options::NEWEST_LLVM,
            pointer_width: 64,
        }
    }
}

impl Options {
    pub const OLDEST_LLVM: u32 = 13;
    pub const NEWEST_LLVM: u32 = 22;

    /// The features asked for whose syntax that LLVM has.
    pub(super) fn readable_features(&self) -> Features {
        let opaque_pointers = self.llvm >= 15;
        if opaque_pointers { self.features } else { self.features - Features::MEMORY }
    }
}

impl Profile {
    /// What a graph of this kind cannot do without.
    pub fn needs(self) -> Features {
        match self {
            Profile::General | Profile::Logic | Profile::Casts | Profile::Associative => Features::empty(),
            Profile::Floats | Profile::IntegerFloats => Features::FLOATS,
            Profile::Lanes => Features::VECTORS,
            Profile::Loops => Features::LOOPS,
            Profile::Memory => Features::MEMORY,
        }
    }
}

impl Features {
    pub(super) fn flags(self) -> Flags {
        let groups = [
            (Features::FLAGS, Flags::all() - Flags::FAST),
            (Features::FAST_MATH, Flags::FAST - Flags::REWRITE),
            (Features::REWRITE_FLAGS, Flags::REWRITE),
        ];
        groups.into_iter().filter(|(feature, _)| self.contains(*feature)).map(|(_, flags)| flags).collect()
    }
}
