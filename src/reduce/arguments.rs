//! Plainer arguments for a counterexample.

use itertools::Itertools;

use super::Deadline;
use super::samples::{is_defined, replay, sample, separate_objects, variations, with_argument};
use crate::interp::Inputs;
use crate::ir::{Constant, ConstantKind, Type};
use crate::num::{Bits, Format, float};
use crate::refine::{Counterexample, Side};

/// How many values an argument must fail with, to be said not to matter.
const TRIALS: usize = 64;

/// Does without particular memory and choices, and without undef and poison, where it can.
pub fn plainer_kind(sides: [Side; 2], mut best: Counterexample, deadline: &Deadline) -> Counterexample {
    // Memory and callees give zeros with the first seed, and small numbers with odd ones.
    let plain = [separate_objects(sides[0], &best.inputs), Inputs::new(best.inputs.arguments.clone())];
    let mut plain = plain.into_iter().dedup().cartesian_product([0, 1, 3]);
    best = plain.find_map(|(inputs, seed)| replay(sides, &Inputs { seed, ..inputs }, &best)).unwrap_or(best);
    if !best.inputs.arguments.iter().all(is_defined) {
        best = sample(sides, &best.inputs, best.obligation, deadline).unwrap_or(best);
    }
    best
}

/// Also moves each number toward zero.
pub fn simplify(sides: [Side; 2], found: Counterexample, deadline: &Deadline) -> Counterexample {
    let mut best = plainer_kind(sides, found, deadline);
    // One argument may have to shrink before another can.
    for _ in 0..3 {
        let before = best.inputs.arguments.clone();
        for (index, param) in sides[0].function.params.iter().enumerate() {
            simplify_argument(sides, &mut best, index, &param.ty, deadline);
        }
        if best.inputs.arguments == before {
            break;
        }
    }
    best
}

fn simplify_argument(sides: [Side; 2], best: &mut Counterexample, index: usize, ty: &Type, deadline: &Deadline) {
    let known = best.inputs.arguments[index].to_constant(ty);
    let mut adopt = |value: &Constant| {
        let inputs = with_argument(&best.inputs, index, value).filter(|_| !deadline.has_passed());
        inputs.and_then(|inputs| replay(sides, &inputs, best)).map(|found| *best = found).is_some()
    };
    if ty.scalar_width().is_none() || adopt(&Constant::zero(ty)) {
        return;
    }
    let Some(whole) = known.or_else(|| Some(Constant::undef(ty)).filter(&mut adopt)) else { return };
    let Some(count) = ty.lanes() else { return drop(simplify_lane(whole, adopt)) };
    let Some(mut lanes) = (0..count).map(|lane| whole.element(lane.into())).collect::<Option<Vec<_>>>() else { return };
    for lane in 0..lanes.len() {
        lanes[lane] = simplify_lane(lanes[lane].clone(), |value| {
            let mut changed = lanes.clone();
            changed[lane] = value.clone();
            adopt(&Constant::new(ty.clone(), ConstantKind::Aggregate(changed)))
        });
    }
}

fn simplify_lane(mut lane: Constant, mut adopt: impl FnMut(&Constant) -> bool) -> Constant {
    let ty = lane.ty().clone();
    loop {
        let plainer = plainer(&ty, lane.uniform_bits()).into_iter().map(|bits| Constant::splat(&ty, bits));
        match plainer.into_iter().find(&mut adopt) {
            Some(value) => lane = value,
            None => return lane,
        }
    }
}

/// Numbers that are all strictly plainer than this one, the plainest first.
fn plainer(ty: &Type, bits: Option<Bits>) -> Vec<Bits> {
    let width = ty.scalar_width().unwrap_or(1);
    let small: Vec<Bits> = match ty.format() {
        Some(format) => [0.0, 1.0, -1.0, 2.0, -0.0, 3.0, 0.5].map(|value| float::from_f64(format, value)).into(),
        None => [0, 1, -1, 2, -2, 3].map(|value| Bits::from_i128(width, value)).into(),
    };
    let Some(bits) = bits else { return small };
    if let Some(rank) = small.iter().position(|value| *value == bits) {
        return small[..rank].into();
    }
    let nearer = match ty.format() {
        Some(format) => plainer_floats(format, &bits),
        None => plainer_integers(&bits),
    };
    small.into_iter().chain(nearer).collect()
}

fn plainer_integers(bits: &Bits) -> Vec<Bits> {
    let magnitude = bits.abs();
    let powers = (2..magnitude.active_bits()).map(|exponent| Bits::power_of_two(bits.width(), exponent));
    let steps = (1..magnitude.active_bits()).map(|halvings| magnitude.sub(&magnitude.lshr_by(halvings)));
    let smaller = powers.chain(steps).filter(|smaller| smaller.ult(&magnitude));
    let signed = smaller.map(|smaller| if bits.is_negative() { smaller.neg() } else { smaller });
    (magnitude != *bits).then(|| magnitude.clone()).into_iter().chain(signed).collect()
}

/// Positive, with a shorter fraction, or with an exponent nearer to zero.
fn plainer_floats(format: Format, bits: &Bits) -> Vec<Bits> {
    let fraction = u32::from(format.fraction_bits);
    let shorter = (1..=fraction).rev().map(|dropped| bits.lshr_by(dropped).shl_by(dropped));
    let exponent = bits.extract(fraction, format.exponent_bits.into()).to_u64().unwrap_or(0) as i128;
    let distance = exponent - i128::from(format.max_exponent());
    let nearer = (0..format.exponent_bits)
        .map(|halvings| bits.sub(&Bits::from_i128(bits.width(), distance / (1 << halvings)).shl_by(fraction)));
    let positive = bits.and(&format.sign_mask().not());
    std::iter::once(positive).chain(shorter).chain(nearer).filter(|other| other != bits).collect()
}

/// For each argument, whether the pair still failed with every other value that was tried for it.
pub fn irrelevant(sides: [Side; 2], found: &Counterexample, deadline: &Deadline) -> Vec<bool> {
    let function = sides[0].function;
    let others: Vec<_> = variations(sides[0], &found.inputs).take(TRIALS).collect();
    let fails_always = |index: usize| {
        others.iter().all(|other| {
            let mut inputs = found.inputs.clone();
            inputs.arguments[index] = other.arguments[index].clone();
            !deadline.has_passed() && replay(sides, &inputs, found).is_some()
        })
    };
    let is_varied = |index: usize| !others.iter().map(|other| &other.arguments[index]).all_equal();
    let params = function.params.iter().enumerate();
    params.map(|(index, param)| !param.ty.is_pointer() && is_varied(index) && fails_always(index)).collect()
}
