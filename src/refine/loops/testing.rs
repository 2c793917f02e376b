//! Runs both sides on concrete inputs, some of which make for thousands of trips.

use itertools::Itertools;

use super::{share, within};
use crate::encode::{Failure, Visits};
use crate::interp::{Datum, Inputs, Limits, Scalar};
use crate::ir::{Attr, Type};
use crate::num::{Bits, float};
use crate::refine::counterexample::compare;
use crate::refine::decide::{Pair, REPLAY};
use crate::refine::{Counterexample, Verdict, modulo};
use crate::semantics::lane_types;

const SHORT_COUNTS: [i128; 10] = [1, 2, 0, 3, 5, 9, 19, 37, 70, -1];
const LONG_COUNTS: [i128; 3] = [131, 515, 2051];
const LONGEST_COUNT: i128 = 70_000;
/// The primitive operations that an instruction takes, at most.
const STEPS_PER_INSTRUCTION: u64 = 60;
/// After so many long runs that do not end, none is expected to.
const MOST_UNFINISHED: usize = 4;

pub struct Tests {
    /// With a block of its own for each pointer.
    template: Inputs,
    /// The pair's own numbers.
    constants: Vec<i128>,
    /// The parameters that may set a trip count.
    counts: Vec<usize>,
    random: fastrand::Rng,
    /// How often a difference may still be put to the solver, because the source had choices.
    appeals: u32,
    /// The inputs on which a side was still running when it was stopped.
    pub unfinished: Vec<Inputs>,
    /// Whether even the least input made for many trips, so that the function may set the count itself.
    counts_itself: bool,
}

impl Tests {
    pub fn new(pair: &Pair) -> Tests {
        let (function, mut template) = (pair.source.function, Inputs::default());
        for (index, param) in (0..).zip(&function.params) {
            let types = lane_types(&param.ty).unwrap_or_default();
            let pointer = types
                .iter()
                .any(|ty| ty.is_pointer())
                .then(|| template.fresh_pointer(pair.source.module, function, index, None));
            template.arguments.push(Datum(vec![pointer.unwrap_or(Scalar::Poison); types.len()]));
        }
        let mut constants = Vec::new();
        for function in [function, pair.target.function] {
            let operands = function.inst_ids().flat_map(|id| &function[id].operands);
            constants.extend(
                operands
                    .filter(|it| function.type_of(it).int_width().is_some())
                    .filter_map(|it| it.uniform_bits()?.to_i128()),
            );
            for attr in function.attrs.params.iter().flat_map(|attrs| attrs.iter()) {
                constants.extend(if let Attr::Range(_, end) = attr { end.to_i128() } else { None });
            }
        }
        let constants = constants.into_iter().sorted().dedup().collect();
        let counts =
            function.params.iter().positions(|param| matches!(param.ty, Type::Int(2..) | Type::Ptr(_))).collect();
        Tests {
            template,
            constants,
            counts,
            random: fastrand::Rng::with_seed(0),
            appeals: 2,
            unfinished: Vec::new(),
            counts_itself: false,
        }
    }

    pub fn short(&mut self, pair: &mut Pair) -> Result<Option<Verdict>, Failure> {
        let verdict = self.run_all(pair, &SHORT_COUNTS, 100);
        self.counts_itself = self.unfinished.len() >= MOST_UNFINISHED;
        verdict
    }

    /// The visits to a header within which every run may end, if the tests suggest that there are such.
    pub fn likely_bound(&self) -> Option<u32> {
        let sizes =
            self.constants.iter().map(|constant| constant.saturating_abs()).filter(|&size| size < LONGEST_COUNT);
        (self.counts_itself || self.unfinished.is_empty()).then(|| sizes.fold(256, i128::max) as u32 + 2)
    }

    pub fn long(&mut self, pair: &mut Pair) -> Result<Option<Verdict>, Failure> {
        let own = self
            .constants
            .iter()
            .map(|constant| constant.saturating_abs())
            .filter(|size| (8..LONGEST_COUNT).contains(size));
        let counts =
            own.flat_map(|size| [size - 1, size, size + 1, size + 2]).chain(LONG_COUNTS).sorted().dedup().collect_vec();
        self.run_all(pair, &counts[if self.counts.is_empty() { counts.len() - 1 } else { 0 }..], 6)
    }

    fn run_all(&mut self, pair: &mut Pair, counts: &[i128], parts: u32) -> Result<Option<Verdict>, Failure> {
        let (budget, most_unfinished) = (share(pair.budget, parts), self.unfinished.len() + MOST_UNFINISHED);
        let size = pair.source.function.insts.len().max(pair.target.function.insts.len()) as u64;
        for (seed, &count) in (1..).zip(counts) {
            if budget.is_over() || self.unfinished.len() >= most_unfinished && count >= 0 {
                continue;
            }
            let (inputs, trips) = (self.inputs(pair, count, seed), count.unsigned_abs() as u64 + 40);
            let limits = Limits { steps: trips * size * STEPS_PER_INSTRUCTION, recorded: 0 };
            if let Some(verdict) = self.run(pair, inputs, limits)? {
                return Ok(Some(verdict));
            }
        }
        Ok(None)
    }

    fn run(&mut self, pair: &mut Pair, inputs: Inputs, limits: Limits) -> Result<Option<Verdict>, Failure> {
        let comparison = compare(&pair.setting, pair.source, pair.target, &inputs, limits)?;
        let Some(found) = comparison.difference else {
            self.unfinished.extend(comparison.is_unfinished.then_some(inputs));
            return Ok(None);
        };
        let leeway = modulo::leeway(pair.source.function, pair.target.function);
        let is_real = |found: &Counterexample| leeway.as_ref().is_none_or(|leeway| !leeway.excuses(found));
        let verdict = if comparison.chose[0] {
            let Some(appeals) = self.appeals.checked_sub(1) else { return Ok(None) };
            let visits =
                Visits::each(u32::try_from(found.source.omitted.max(found.target.omitted)).unwrap_or(u32::MAX));
            (self.appeals, pair.visits) = (appeals, [visits.clone(), visits]);
            within(pair, share(pair.budget, 10), |pair| pair.decide_on(&inputs, &is_real))
        } else {
            let limits = Limits { steps: limits.steps + REPLAY.steps, ..REPLAY };
            let found = compare(&pair.setting, pair.source, pair.target, &inputs, limits)?.difference;
            let Some(found) = found.filter(is_real) else { return Ok(None) };
            pair.confirmed(found)
        };
        Ok(Some(verdict).filter(|verdict| matches!(verdict, Verdict::Refuted(_))))
    }

    /// Inputs in which most of what may set a trip count sets this one.
    fn inputs(&mut self, pair: &Pair, count: i128, seed: u64) -> Inputs {
        let (mut inputs, random) = (Inputs { seed, ..self.template.clone() }, &mut self.random);
        let integers = self.counts.iter().filter(|&&index| !pair.source.function.params[index].ty.is_pointer()).count();
        let mut first_pointer = None;
        for (index, (param, argument)) in pair.source.function.params.iter().zip(&mut inputs.arguments).enumerate() {
            for (ty, scalar) in lane_types(&param.ty).unwrap_or_default().into_iter().zip(&mut argument.0) {
                let small = random.i128(-3..8);
                match (ty, &*scalar) {
                    (&Type::Int(width), _) => {
                        let is_count = self.counts.contains(&index) && (integers == 1 || random.u8(..4) > 0);
                        *scalar = Scalar::Number(Bits::from_i128(width, if is_count { count } else { small }));
                    }
                    (&Type::Float(format), _) => *scalar = Scalar::Number(float::from_f64(format, small as f64)),
                    // A loop may run from one pointer to another.
                    (_, Scalar::Pointer { block, address }) if !pair.setting.exclusive[index] => {
                        let (block, start) = first_pointer.get_or_insert((*block, address.clone()));
                        if start != address && (integers == 0 || seed.is_multiple_of(4)) {
                            let address = start.add(&Bits::from_i128(start.width(), 8 * count.max(0)));
                            *scalar = Scalar::Pointer { block: *block, address };
                        }
                    }
                    _ => {}
                }
            }
        }
        inputs
    }
}
