//! Normalizes terms as they are built.
//!
//! A rewrite is a named function from an operation and its arguments to an equal term. Those of a commutative
//! operation are tried with the arguments in both orders. None may rely on its arguments being normal.

mod arithmetic;
mod assume;
mod bitwise;
mod compare;
mod conjunction;
mod float;
mod float_flip;
mod float_integer;
mod regroup;
mod select;
mod slice;
mod sum;

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::term::View;
use super::{Op, Term, Terms};

/// Rewrites that move an operation into its arguments stop at this nesting.
const DESCENT_LIMIT: u32 = 16;
/// All rewrites stop at this nesting, which bounds the stack.
const NESTING_LIMIT: u32 = 48;

/// The arguments, padded with the last.
type Operands = [Term; 3];
type Rewrite = fn(&mut Terms, Op, Operands) -> Option<Term>;

#[derive(Clone, Default)]
pub(super) struct Rewriter {
    /// The same request always gets the same answer, whatever was built in between.
    answers: FxHashMap<(Op, Operands), Term>,
    nesting: u32,
    fired: FxHashMap<&'static str, u64>,
    sums: sum::Sums,
    groups: regroup::Groups,
    spans: conjunction::Spans,
    /// Terms that were assumed equal to an older term.
    aliases: FxHashMap<Term, Term>,
}

macro_rules! rewrites {
    ($($ops:pat => [$($module:ident::$name:ident),* $(,)?],)*) => {
        const NAMES: &[&str] = &[$($(stringify!($name),)*)*];

        fn rewrites_of(op: Op) -> &'static [(&'static str, Rewrite)] {
            match op {
                $($ops => &[$((stringify!($name), $module::$name)),*],)*
            }
        }
    };
}

rewrites! {
    Op::Not => [bitwise::double_not, select::constant_arms],
    Op::And => [
        bitwise::identity, conjunction::drop_known_conjuncts, conjunction::merge_conjuncts, select::constant_arms,
        bitwise::absorption, bitwise::mask_as_slice, bitwise::narrow_bitwise, regroup::regroup,
    ],
    Op::Or => [
        bitwise::identity, bitwise::boolean_or, select::constant_arms, bitwise::absorption, bitwise::disjoint_as_sum,
        bitwise::narrow_bitwise, regroup::regroup,
    ],
    Op::Xor => [
        bitwise::identity, select::constant_arms, bitwise::xor_of_not, bitwise::absorption, bitwise::disjoint_as_sum,
        bitwise::narrow_bitwise, regroup::regroup,
    ],
    Op::Ite => [
        select::decided, select::negated_condition, float_flip::flip_twice,
        select::boolean_select, select::repeated_condition,
        select::shared_arm, select::equal_arms, regroup::regroup_extremum,
    ],
    Op::Eq => [
        compare::reflexive, compare::one_bit_comparison, select::constant_arms, compare::equal_sums,
        compare::equal_inverses, compare::compare_extensions, compare::equal_parts, compare::equal_select,
        compare::compare_count, float::equal_payloads, float_flip::equal_flips,
        arithmetic::quotient_by_inverse, arithmetic::division_undoes_product, arithmetic::compare_quotient,
        arithmetic::compare_reciprocal,
    ],
    Op::Less(_) => [
        compare::reflexive, compare::one_bit_comparison, select::constant_arms, compare::less_same_sign,
        compare::constant_on_the_right, compare::less_at_the_edge, compare::compare_extensions, compare::less_offsets,
        compare::less_is_carry, compare::less_complements, compare::compare_count, arithmetic::compare_quotient,
        arithmetic::compare_reciprocal,
        arithmetic::quotient_of_maximum, arithmetic::divisibility_test,
    ],
    Op::Neg | Op::Add | Op::Sub => [arithmetic::one_bit_arithmetic, select::constant_arms, sum::linear],
    Op::Mul => [
        arithmetic::one_bit_arithmetic, select::constant_arms, arithmetic::quotient_times_divisor, sum::linear,
        sum::factor_coefficient, arithmetic::narrow_product, arithmetic::shifted_factor, regroup::regroup,
    ],
    Op::Div(_) | Op::Rem(_) => [
        select::constant_arms, arithmetic::trivial_division, arithmetic::unsigned_division,
        arithmetic::divide_by_power_of_two, arithmetic::negative_divisor, arithmetic::short_quotient,
        arithmetic::cancel_factor, arithmetic::divide_twice, arithmetic::narrow_division, arithmetic::negated_dividend,
    ],
    Op::AddOverflows(_) | Op::SubOverflows(_) | Op::MulOverflows(_) => [
        select::constant_arms, compare::borrow_is_less, compare::overflow_as_range, arithmetic::product_of_quotient,
    ],
    Op::Shl | Op::Shr(_) => [slice::shift_by_constant, select::constant_arms, slice::logical_shift],
    Op::Extract { .. } => [
        slice::whole, slice::slice_of_slice, slice::slice_of_parts, slice::slice_of_scaled, select::constant_arms,
        slice::slice_of_bitwise, slice::slice_of_sign_change, slice::sign_of_conversion, slice::truncate_operands,
    ],
    Op::Concat => [slice::zero_part, slice::rejoin, slice::join_selects],
    Op::Extend(..) => [
        slice::whole, slice::extend_bit, select::constant_arms, slice::extend_twice, slice::extend_nonnegative,
        slice::extend_what_fits, slice::extend_sum,
    ],
    Op::CountOnes | Op::LeadingZeros | Op::TrailingZeros => [select::constant_arms],
    Op::FNeg(_) | Op::FAbs(_) => [float::repeated_sign_change, select::constant_arms, float_flip::sign_of_flip],
    Op::WithNan(_) => [float::ignore_payloads, float::payload_unused],
    Op::FAdd(_) => [
        float::ignore_payloads, float::nan_operand, select::constant_arms, float_flip::zero_flip_out,
        float_flip::add_zero, float_flip::add_opposite, float_integer::integer_sum, float::add_multiple,
        float_flip::sum_sign_out,
    ],
    Op::FMul(_) | Op::FDiv(_) => [
        float::ignore_payloads, float::nan_operand, select::constant_arms, float_flip::zero_flip_out,
        float_flip::flip_out, float::sign_out, float::magnitudes_out, float::scale_as_product, float::times_one,
        float::scale_twice, float_integer::integer_product,
    ],
    Op::Fma(_) => [
        float::ignore_payloads, float::nan_operand, float_flip::zero_flip_out, float::fma_in_one_step, float::fma_signs,
    ],
    Op::FRem(_) | Op::FSqrt(_) | Op::FScale(_) => [
        float::ignore_payloads, float::nan_operand, select::constant_arms, float_flip::zero_flip_out, float::sign_out,
        float::scale_as_product, float::exact_when_narrow, float_flip::fractional_part,
    ],
    Op::FRound(..) => [
        float::ignore_payloads, select::constant_arms, float_flip::zero_flip_out, float_integer::already_whole,
        float::sign_out, float::exact_when_narrow,
    ],
    Op::FConvert { .. } => [
        float::ignore_payloads, select::constant_arms, float_flip::zero_flip_out, float_flip::flip_out,
        float::convert_once, float::sign_out, float::magnitudes_out, float_integer::convert_integer,
        float::harmless_double_rounding,
    ],
    Op::FEq(_) | Op::FLess(_) => [
        float::ignore_payloads, float::nan_operand, select::constant_arms, float_flip::zero_flip_out,
        float::compare_with_itself, float_integer::compare_integers, float::comparison_as_class,
        float::compare_negations, float::exact_when_narrow,
    ],
    Op::FIs(..) => [
        float::known_class, float::ignore_payloads, select::constant_arms, float::complement_classes,
        float_flip::class_of_flip, float::class_of_sign_change, float_integer::integer_class,
        float::class_of_extension, float::nan_from_operands,
    ],
    Op::IntToFloat(..) => [select::constant_arms, float_integer::shortest_integer],
    Op::FloatToInt(..) | Op::FitsInt(..) => [
        float::ignore_payloads, select::constant_arms, float_flip::zero_flip_out, float_integer::round_trip,
        float::exact_when_narrow, float_integer::truncate_twice,
    ],
}

impl Terms {
    /// How often each rewrite has fired, by name.
    pub fn rewrite_counts(&self) -> BTreeMap<&'static str, u64> {
        NAMES.iter().map(|&name| (name, self.rewriter.fired.get(name).copied().unwrap_or(0))).collect()
    }

    pub(super) fn normalize(&mut self, op: Op, args: &[Term]) -> Term {
        let mut operands = [0, 1, 2].map(|index| args[index.min(args.len() - 1)]);
        if op.commutes() && self.rank(args[0]) > self.rank(args[1]) {
            operands = swapped(operands, args.len());
        }
        if let Some(&answer) = self.rewriter.answers.get(&(op, operands)) {
            return self.resolve(answer);
        }
        if self.rewriter.nesting >= NESTING_LIMIT {
            return self.raw(op, &operands[..args.len()]);
        }
        self.rewriter.nesting += 1;
        let answer = self.rewrite(op, operands, args.len());
        self.rewriter.nesting -= 1;
        self.rewriter.answers.insert((op, operands), answer);
        self.resolve(answer)
    }

    /// Orders commutative operands: constants last, and a float where its magnitude would be.
    fn rank(&self, term: Term) -> (bool, Term, Term) {
        let magnitude = if let View::Unary(Op::FNeg(_) | Op::FAbs(_), inner) = self.view(term) { inner } else { term };
        (self.is_const(term), magnitude, term)
    }

    fn rewrite(&mut self, op: Op, operands: Operands, arity: usize) -> Term {
        let facts = self.result_facts(op, &operands[..arity]);
        if let Some(value) = facts.and_then(|facts| facts.value()) {
            return self.constant(value);
        }
        for &(name, rewrite) in rewrites_of(op) {
            let mut result = rewrite(self, op, operands);
            if result.is_none() && op.commutes() {
                result = rewrite(self, op, swapped(operands, arity));
            }
            let Some(result) = result else { continue };
            *self.rewriter.fired.entry(name).or_default() += 1;
            if let (Some(facts), Some(known)) = (facts, &mut self.known[result.index()])
                && facts.width > 1
                && known.value().is_none()
            {
                *known = known.and(&facts);
            }
            return result;
        }
        self.raw(op, &operands[..arity])
    }

    fn may_descend(&self) -> bool {
        self.rewriter.nesting <= DESCENT_LIMIT
    }

    /// Whether it is known that the operation, one of `Add`, `Sub` and `Mul`, gives its exact result.
    pub(super) fn is_exact(&mut self, op: Op, sign: crate::num::Sign, a: Term, b: Term) -> bool {
        let overflows = match op {
            Op::Add => Op::AddOverflows(sign),
            Op::Sub => Op::SubOverflows(sign),
            _ => Op::MulOverflows(sign),
        };
        let overflows = self.binary(overflows, a, b);
        self.is_zero(overflows)
    }

    fn are_complements(&self, a: Term, b: Term) -> bool {
        self.view(a) == View::Unary(Op::Not, b) || self.view(b) == View::Unary(Op::Not, a)
    }

    /// A truth value without its negation, and whether it had none.
    pub(super) fn literal(&self, term: Term) -> (Term, bool) {
        if let View::Unary(Op::Not, atom) = self.view(term) { (atom, false) } else { (term, true) }
    }
}

fn swapped([a, b, c]: Operands, arity: usize) -> Operands {
    [b, a, if arity == 3 { c } else { a }]
}

/// What every family of rewrites uses.
mod prelude {
    pub(super) use super::super::build::build;
    pub(super) use super::super::term::View::{Binary, Ternary, Unary};
    pub(super) use super::super::{Op, Term, Terms};
    pub(super) use super::Operands;
    pub(super) use crate::num::Bits;
    pub(super) use crate::num::Sign::{Signed, Unsigned};
}
