//! The functions of a campaign, each a pure function of the seed and its number.

use std::hash::{BuildHasher, Hash};
use std::ops::Range;

use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::Config;
use super::probe::Dialect;
use super::progress::BATCH;
use crate::generate::{self, Case, Profile};
use crate::ir::{Function, Module, verify_function};
use crate::reduce::renamed;

/// Most folds of casts ask which widths are legal, and those of bitcasts ask for the byte order.
const LAYOUTS: [&str; 8] =
    ["e-n8:16:32:64", "e-n8:16:32:64", "e-n8:16:32:64", "e-n32:64", "e", "e-n8:16:32:64", "e-n32", "E-n8:16:32:64"];

/// The profiles for a tool whose option mentions one of these words.
const AIMS: [(&[&str], &[Profile]); 7] = [
    (&["casts"], &[Profile::Casts]),
    (&["reassociate"], &[Profile::Associative]),
    (&["float2int"], &[Profile::IntegerFloats]),
    (&["lane"], &[Profile::Lanes]),
    (&["vectorize-reductions", "loop", "indvars", "licm"], &[Profile::Loops]),
    (&["instcombine", "instsimplify"], &[Profile::General, Profile::Logic, Profile::Casts, Profile::Floats]),
    (&["sroa", "gvn", "dse", "memcpyopt", "early-cse"], &[Profile::Memory]),
];

pub struct Supply<'a> {
    config: &'a Config,
    dialect: Dialect,
    /// Each case takes one of these in turn.
    profiles: Vec<Option<Profile>>,
}

pub struct Batch<'a> {
    /// What the functions refer to.
    pub context: Module,
    /// One for each case, named after it.
    pub functions: Vec<Function>,
    /// The user's module that they vary, if they do.
    pub seed: Option<&'a Module>,
}

impl<'a> Supply<'a> {
    pub fn new(config: &'a Config, tool_option: &str, dialect: Dialect) -> Supply<'a> {
        let possible = |profile: &Profile| config.features.contains(profile.needs());
        let aims = AIMS.iter().filter(|(words, _)| words.iter().any(|word| tool_option.contains(word)));
        let aimed = aims.flat_map(|(_, profiles)| *profiles).copied().filter(possible);
        let profiles = match &config.profiles[..] {
            [] => aimed.flat_map(|profile| [Some(profile); 2]).chain([None]).collect(),
            chosen => chosen.iter().copied().map(Some).collect(),
        };
        Supply { config, dialect, profiles }
    }

    /// A case's number among all shards.
    fn number(&self, case: u64) -> u64 {
        let (index, count) = self.config.shard;
        (case / BATCH * count + index) * BATCH + case % BATCH
    }

    fn random(&self, about: impl Hash) -> u64 {
        fastrand::Rng::with_seed(FxBuildHasher.hash_one((self.config.seed, about))).u64(..)
    }

    fn pick<'t, T>(&self, choices: &'t [T], about: impl Hash) -> &'t T {
        &choices[(self.random(about) % choices.len() as u64) as usize]
    }

    /// The cases are all of one batch.
    pub fn batch(&self, cases: Range<u64>) -> Batch<'a> {
        let numbers = cases.map(|case| self.number(case)).collect_vec();
        let batch = ("batch", numbers[0] / BATCH);
        let seed = (!self.config.seeds.is_empty()).then(|| self.pick(&self.config.seeds, batch));
        let mut context = seed.cloned().unwrap_or_default();
        let drawn = seed.is_none().then(|| (*self.pick(&LAYOUTS, batch)).into());
        context.data_layout = self.dialect.data_layout.clone().or(context.data_layout).or(drawn);
        context.triple = self.dialect.triple.clone().or(context.triple);
        let originals = seed.iter().flat_map(|seed| seed.definitions()).collect_vec();
        let functions = numbers.into_iter().map(|number| {
            let function = match seed {
                Some(seed) => self.mutant(seed, self.pick::<&Function>(&originals, ("original", number)), number),
                None => self.fresh(&mut context, number),
            };
            renamed(&function, &format!("case.{number}"))
        });
        Batch { functions: functions.collect(), context, seed }
    }

    fn options(&self, number: u64) -> generate::Options {
        let profile = self.profiles[(number % self.profiles.len() as u64) as usize];
        generate::Options {
            profile,
            features: self.config.features & self.dialect.features,
            size: self.config.size.clone(),
            llvm: self.dialect.llvm,
            pointer_width: self.dialect.pointer_width,
        }
    }

    fn fresh(&self, context: &mut Module, number: u64) -> Function {
        let mut module = Case::seeded(self.random(number), &self.options(number)).module;
        let function = module.functions.swap_remove(Case::NAME).expect("a case defines its function");
        context.functions.extend(module.functions);
        context.globals.extend(module.globals);
        function
    }

    fn mutant(&self, module: &Module, original: &Function, number: u64) -> Function {
        let options = self.options(number);
        let mutant = generate::mutant(original, &generate::seeded_bytes(self.random(number), &options), &options);
        // The mutator does not know every rule, such as what may follow a `musttail` call.
        if verify_function(module, &mutant).is_ok() { mutant } else { original.clone() }
    }
}
