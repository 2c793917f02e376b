//! Random functions, and mutations of given ones, as a pure function of a string of bytes.
//!
//! A function grows from its result down to its leaves, so it is well typed and uses all that it computes.
//! Fewer and smaller bytes give a simpler function, which is what lets proptest and libFuzzer shrink it.

mod aggregates;
mod arithmetic;
mod builder;
mod calls;
mod constants;
mod control;
mod dice;
mod intrinsics;
mod loops;
mod memory;
mod mutate;
mod options;
mod palette;
mod pointers;
mod reductions;
mod shape;
mod vectors;

use std::fmt;

use proptest::prelude::{Strategy, any};
use strum::VariantArray;

pub use constants::Spread;
pub(crate) use intrinsics::family;
pub use options::{Features, Options, Profile};

use crate::ir::{Constant, Function, Module};
use builder::Builder;

/// Enough bytes for one instruction, with its share of constants and leaves.
const BYTES_PER_INSTRUCTION: usize = 48;

/// A module that defines one function, and declares what that refers to.
#[derive(Clone, PartialEq)]
pub struct Case {
    pub module: Module,
}

impl Case {
    pub const NAME: &str = "generated";

    pub fn new(bytes: &[u8], options: &Options) -> Case {
        Builder::new(bytes, options).build()
    }

    pub fn seeded(seed: u64, options: &Options) -> Case {
        Case::new(&seeded_bytes(seed, options), options)
    }

    pub fn function(&self) -> &Function {
        &self.module.functions[Case::NAME]
    }
}

/// As IR, so that a failing property shows its input.
impl fmt::Debug for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{}", self.module)
    }
}

/// Cases for proptest, which shrink first in size and then byte by byte.
pub fn cases(options: Options) -> impl Strategy<Value = Case> {
    let bytes = proptest::collection::vec(any::<u8>(), byte_count(&options));
    (options.size.clone(), bytes)
        .prop_map(move |(size, bytes)| Case::new(&bytes, &Options { size: size..=size, ..options.clone() }))
}

/// A definition with a few small changes. It refers to nothing that the original does not.
pub fn mutant(function: &Function, bytes: &[u8], options: &Options) -> Function {
    let options =
        Options { profile: Some(Profile::General), features: options.features & Features::PURE, ..options.clone() };
    Builder::new(bytes, &options).mutate(function)
}

/// Endless lists of arguments for a function, of each [`Spread`] in turn.
/// A parameter that is not a number or a vector of them gets none.
pub fn arguments(function: &Function, seed: u64) -> impl Iterator<Item = Vec<Option<Constant>>> {
    let options =
        Options { profile: Some(Profile::General), features: Features::empty(), size: 0..=2, ..Options::default() };
    let mut seeds = fastrand::Rng::with_seed(seed);
    Spread::VARIANTS.iter().cycle().map(move |&spread| {
        Builder::new(&seeded_bytes(seeds.u64(..), &options), &options).arguments_for(function, spread)
    })
}

/// As many random bytes as a case of these options can use.
pub fn seeded_bytes(seed: u64, options: &Options) -> Vec<u8> {
    let mut bytes = vec![0; byte_count(options)];
    fastrand::Rng::with_seed(seed).fill(&mut bytes);
    bytes
}

fn byte_count(options: &Options) -> usize {
    256 + BYTES_PER_INSTRUCTION * *options.size.end() as usize
}
