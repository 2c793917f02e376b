//! Local search: pushes the value that a term should have down through its operations, until it reaches an input.

use smallvec::SmallVec;

use super::dice::Dice;
use super::trial::Trial;
use crate::num::{Bits, Sign, float};
use crate::smt::{Kind, Op};

/// How many values are tried for each operand of an operation.
const TRIES: u32 = 4;

/// Changes one input so that the term at `position` may come to be `wanted`.
pub fn repair(trial: &mut Trial, dice: &mut Dice, mut position: usize, mut wanted: Bits) {
    loop {
        match trial.tape.steps[position].kind {
            Kind::Const(_) => return,
            Kind::Symbol(_) => return trial.set(trial.leader(position), wanted),
            Kind::Op(op) => (position, wanted) = descend(trial, dice, op, position, &wanted),
        }
    }
}

/// An operand and a new value for it: one that gives `wanted` if there is any to be found.
fn descend(trial: &Trial, dice: &mut Dice, op: Op, position: usize, wanted: &Bits) -> (usize, Bits) {
    let places = &trial.tape.steps[position].args;
    let args: SmallVec<[&Bits; 3]> = places.iter().map(|&place| &trial.values[place as usize]).collect();
    let is_free = |&index: &usize| !matches!(trial.tape.steps[places[index] as usize].kind, Kind::Const(_));
    let is_read = |&index: &usize| op != Op::Ite || index != 1 + usize::from(args[0].is_one());
    let mut operands: SmallVec<[usize; 3]> = (0..args.len()).filter(|index| is_free(index) && is_read(index)).collect();
    dice.rng.shuffle(&mut operands);
    let mut fallback = None;
    for index in operands {
        let inverse = inverse(dice, op, index, &args, wanted);
        let tries = if inverse.is_some() { 0 } else { TRIES };
        let guesses = (0..tries).map(|_| guess(dice, op, args[index].width(), &args));

        for value in inverse.into_iter().chain(guesses) {
            let changed = [0, 1, 2].map(|at| if at == index { &value } else { args[at.min(args.len() - 1)] });
            if op.evaluate(&changed[..args.len()]) == *wanted {
                return (places[index] as usize, value);
            }

            if value != *args[index] {
                fallback.get_or_insert((places[index] as usize, value));
            }
        }
    }
    fallback.unwrap_or_else(|| (places[0] as usize, dice.value(args[0].width(), &[])))
}

fn guess(dice: &mut Dice, op: Op, width: u32, args: &[&Bits]) -> Bits {
    match op.float_operand().filter(|format| format.width() == width) {
        Some(_) if dice.rng.u8(..4) == 0 && args[args.len() - 1].width() == width => {
            args[dice.rng.usize(..args.len())].clone()
        }
        Some(format) => dice.float(format),
        None => dice.value(width, &[]),
    }
}

/// A value for the operand at `index` that gives `wanted` as often as any does, and is near the old one.
fn inverse(dice: &mut Dice, op: Op, index: usize, args: &[&Bits], wanted: &Bits) -> Option<Bits> {
    let (own, other) = (args[index], args[args.len() - 1 - index]);
    let (width, first) = (own.width(), index == 0);
    let replacing = |mask: Bits, bits: Bits| own.and(&mask.not()).or(&bits.and(&mask));
    Some(match op {
        Op::Not | Op::Neg | Op::FNeg(_) => op.evaluate(&[wanted]),
        Op::Ite if first => own.not(),
        Op::Ite | Op::FAbs(_) | Op::FRound(..) | Op::WithNan(_) => wanted.clone(),
        Op::And => own.and(&other.not()).or(wanted),
        Op::Or => own.or(&other.not()).and(wanted),
        Op::Xor => wanted.xor(other),
        Op::Add => wanted.sub(other),
        Op::Sub if first => wanted.add(other),
        Op::Sub => other.sub(wanted),
        Op::Mul if !other.is_zero() => {
            let twos = other.trailing_zeros();
            let low = wanted.lshr_by(twos).mul(&other.lshr_by(twos).inverse()?);
            replacing(Bits::low_mask(width, width - twos), low)
        }
        Op::Div(_) if first => wanted.mul(other),
        Op::Rem(_) if first => own.sub(&op.evaluate(args)).add(wanted),
        Op::Shl if first => replacing(Bits::ones(width).lshr(other), wanted.lshr(other)),
        Op::Shr(_) if first => replacing(Bits::ones(width).shl(other), wanted.shl(other)),
        Op::Extract { low, width: count } => {
            replacing(Bits::low_mask(width, count).shl_by(low), wanted.resize(width, Sign::Unsigned).shl_by(low))
        }
        Op::Concat => wanted.extract(if first { other.width() } else { 0 }, width),
        Op::Extend(..) => wanted.extract(0, width),
        Op::Eq | Op::FEq(_) if wanted.is_one() => other.clone(),
        Op::Less(sign) => beside(dice, other, sign, first == wanted.is_one(), wanted.is_one())?,
        Op::FConvert { from, to } => float::convert(to, from, wanted),
        Op::FloatToInt(format, sign, _) => float::from_int(format, wanted, sign),
        Op::IntToFloat(sign, format) => float::to_int(format, wanted, sign, width)?,
        _ => return None,
    })
}

/// A value below or above `bound`, or equal to it unless `strictly`. Most are near it, which leaves room for others.
fn beside(dice: &mut Dice, bound: &Bits, sign: Sign, below: bool, strictly: bool) -> Option<Bits> {
    let width = bound.width();
    let room = if below { bound.sub(&Bits::min_value(width, sign)) } else { Bits::max_value(width, sign).sub(bound) };
    if room.is_zero() {
        return (!strictly).then(|| bound.clone());
    }
    let scale = [0, 0, 8, width][dice.rng.usize(..4)];
    let distance = dice.random(width).and(&Bits::low_mask(width, dice.rng.u32(..=scale))).urem(&room);
    let distance = distance.add(&Bits::new(width, strictly.into()));
    Some(if below { bound.sub(&distance) } else { bound.add(&distance) })
}
