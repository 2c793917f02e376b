//! Float instructions, and what all float operations share: NaNs, denormal modes and value flags.

use smallvec::SmallVec;

use super::value::Extra;
use super::{Choice, Domain, Input, Lane, Machine, Word};
use crate::ir::{Flags, FloatOp, FloatPredicate};
use crate::num::{Bits, FloatClass, Format, Sign};
use crate::smt::Op;

/// One float operation: its operands' format, its result's, and its flags.
#[derive(Clone, Copy)]
pub(super) struct FloatContext {
    pub from: Format,
    pub to: Format,
    pub flags: Flags,
}

impl FloatContext {
    pub fn new(format: Format, flags: Flags) -> Self {
        FloatContext { from: format, to: format, flags }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Direction {
    Output,
    Input,
}

/// The fraction that a NaN's payload becomes in another format: its high bits are kept.
pub fn payload<D: Domain>(nan: Word<D>, from: Format, to: Format) -> Word<D> {
    let (old, new) = (u32::from(from.fraction_bits), u32::from(to.fraction_bits));
    if new <= old { nan.extract(old - new, new) } else { nan.extract(0, old).above(nan.literal(Bits::zero(new - old))) }
}

impl<D: Domain> Machine<'_, D> {
    pub(super) fn float_binary(&mut self, op: FloatOp, context: FloatContext, a: Lane<D>, b: Lane<D>) -> Lane<D> {
        let format = context.from;
        // Only a divisor's zero has a sign that shows in more than the sign of a zero result.
        let b = if op == FloatOp::FDiv { self.free_zero_sign(context.flags, format, b) } else { b };
        self.arithmetic(context, &[a, b], |_, x| match op {
            FloatOp::FAdd => x[0].binary(Op::FAdd(format), x[1]),
            FloatOp::FSub => x[0].binary(Op::FAdd(format), x[1].unary(Op::FNeg(format))),
            FloatOp::FMul => x[0].binary(Op::FMul(format), x[1]),
            FloatOp::FDiv => x[0].binary(Op::FDiv(format), x[1]),
            FloatOp::FRem => x[0].binary(Op::FRem(format), x[1]),
        })
    }

    /// A floating-point math operation in LangRef's sense, whose number `compute` gives.
    pub(super) fn arithmetic(
        &mut self,
        context: FloatContext,
        operands: &[Lane<D>],
        compute: impl FnOnce(&mut Self, &[Word<D>]) -> Word<D>,
    ) -> Lane<D> {
        let sign_is_free = context.flags.contains(Flags::NSZ);
        let numbers: SmallVec<[Word<D>; 3]> = operands
            .iter()
            .map(|&lane| self.flushed(Direction::Input, context.from, number(lane, sign_is_free)))
            .collect();
        let exact = compute(self, &numbers);
        let result = match self.denormal_mode(Direction::Output, context.to) {
            Some(_) => self
                .choose_for_operands(Choice::Variant, 1)
                .select(self.flushed(Direction::Output, context.to, exact), exact),
            None => exact,
        };
        let bits = self.with_any_nan(context, result, operands);
        self.with_value_flags(context, Lane::of(bits, operands), operands)
    }

    /// Gives a NaN result either sign, and the preferred payload or an operand's, quieted or not.
    fn with_any_nan(&mut self, context: FloatContext, result: Word<D>, operands: &[Lane<D>]) -> Word<D> {
        let FloatContext { from, to, flags } = context;
        if flags.contains(Flags::NNAN) {
            return result;
        }
        let chosen = self.choose_for_operands(Choice::Nan(to), to.width());
        if result.is_nan(to).never() {
            return result;
        }
        let fraction = payload(chosen, to, to);
        let quiet = fraction.min_value(Sign::Signed);
        let rest = |fraction: Word<D>| fraction.extract(0, fraction.width() - 1);
        let allowed = operands.iter().fold(fraction.negative() & rest(fraction).is(0), |allowed, operand| {
            let given = payload(operand.bits, from, to);
            let is_as_quiet = fraction.negative() | !given.negative();
            allowed | operand.bits.is_nan(from) & rest(fraction).equals(rest(given)) & is_as_quiet
        });
        let mut otherwise = result.literal(to.nan());
        if from != to {
            // Any other NaN stands for the operand's payload, of which a witness may have lost some bits.
            let given = payload(operands[0].bits, from, to);
            let high = chosen.extract(fraction.width(), to.width() - fraction.width());
            let passed_on = high.above(given | given.is(0).select(quiet, fraction & quiet));
            otherwise = (chosen.is_nan(to) & operands[0].bits.is_nan(from)).select(passed_on, otherwise);
        }
        result.binary(Op::WithNan(to), allowed.select(chosen, otherwise))
    }

    /// Applies `nnan`, `ninf` and `nsz` to a float result.
    pub(super) fn with_value_flags(&mut self, context: FloatContext, result: Lane<D>, operands: &[Lane<D>]) -> Lane<D> {
        let result = self.excluding_classes(context.flags, context.from, result, operands);
        let result = self.excluding_classes(context.flags, context.to, result, &[result]);
        if !context.flags.contains(Flags::NSZ) {
            return result;
        }
        Lane { extra: Extra::BeforeNsz(result.bits), ..self.free_zero_sign(context.flags, context.to, result) }
    }

    /// Poisons the result if one of `floats` breaks `nnan` or `ninf`.
    pub(super) fn excluding_classes(
        &self,
        flags: Flags,
        format: Format,
        mut result: Lane<D>,
        floats: &[Lane<D>],
    ) -> Lane<D> {
        for (flag, class, keyword) in
            [(Flags::NNAN, FloatClass::NAN, "nnan"), (Flags::NINF, FloatClass::INFINITY, "ninf")]
        {
            for &float in floats.iter().filter(|_| flags.contains(flag)) {
                result = self.poison_if(result, number(float, true).in_class(format, class), keyword);
            }
        }
        result
    }

    pub(super) fn free_zero_sign(&mut self, flags: Flags, format: Format, lane: Lane<D>) -> Lane<D> {
        if !flags.contains(Flags::NSZ) {
            return lane;
        }
        let bits = number(lane, true);
        let flip = bits.in_class(format, FloatClass::ZERO) & self.choose_for_operands(Choice::Variant, 1);
        Lane::new(flip.select(bits.unary(Op::FNeg(format)), bits), lane.poison)
    }

    fn denormal_mode(&self, direction: Direction, format: Format) -> Option<&str> {
        let modes = self.frame.denormal_modes[usize::from(format == Format::FLOAT)]?;
        let mode = modes.split(',').take(direction as usize + 1).last()?.trim();
        (!matches!(mode, "ieee" | "")).then_some(mode)
    }

    /// The value with a subnormal made zero, if the function's denormal mode says so.
    pub(super) fn flushed(&self, direction: Direction, format: Format, x: Word<D>) -> Word<D> {
        let Some(mode) = self.denormal_mode(direction, format) else { return x };
        let environment = |bit| self.input(Input::DenormalMode(2 * direction as u8 + bit), &[], 1);
        let (flushes, keeps_sign) = match mode {
            "dynamic" => (environment(0), environment(1)),
            _ => (self.truth(true), self.truth(mode == "preserve-sign")),
        };
        let zero = keeps_sign.select(x & x.literal(format.sign_mask()), x.number(0));
        (flushes & x.in_class(format, FloatClass::SUBNORMAL)).select(zero, x)
    }

    pub(super) fn fcmp(&self, predicate: FloatPredicate, context: FloatContext, a: Lane<D>, b: Lane<D>) -> Lane<D> {
        let format = context.from;
        let [x, y] = [a, b].map(|lane| self.flushed(Direction::Input, format, number(lane, true)));
        // An unordered predicate is the negation of the ordered one that accepts the other outcomes.
        let unordered = predicate as u8 & 8 != 0;
        let accepted = if unordered { !(predicate as u8) & 7 } else { predicate as u8 };
        let ordered = if accepted == 7 {
            !(x.is_nan(format) | y.is_nan(format))
        } else {
            let outcomes = [(Op::FEq(format), x, y), (Op::FLess(format), y, x), (Op::FLess(format), x, y)];
            let wanted = outcomes.into_iter().enumerate().filter(|(bit, _)| accepted >> bit & 1 == 1);
            wanted.fold(self.truth(false), |any, (_, (op, left, right))| any | left.binary(op, right))
        };
        let lane = Lane::of(if unordered { !ordered } else { ordered }, &[a, b]);
        self.excluding_classes(context.flags, format, lane, &[a, b])
    }

    pub(super) fn float_to_int(&self, sign: Sign, format: Format, a: Lane<D>, width: u32) -> Lane<D> {
        let x = number(a, true);
        let lane = Lane::of(x.unary(Op::FloatToInt(format, sign, width)), &[a]);
        self.poison_if(lane, !x.unary(Op::FitsInt(format, sign, width)), "the float does not fit the integer")
    }

    pub(super) fn convert(&mut self, context: FloatContext, a: Lane<D>) -> Lane<D> {
        self.arithmetic(context, &[a], |_, x| x[0].unary(Op::FConvert { from: context.from, to: context.to }))
    }
}

fn number<D: Domain>(lane: Lane<D>, sign_of_zero_is_free: bool) -> Word<D> {
    match lane.extra {
        Extra::BeforeNsz(bits) if sign_of_zero_is_free => bits,
        _ => lane.bits,
    }
}
