//! Each transfer function against every set of operand values at small widths.

use itertools::{Itertools, iproduct};
use strum::IntoEnumIterator;

use super::*;
use crate::ir::{BinaryOp, Flags, Intrinsic};

/// Some values, and all that the facts can say about them.
struct Case {
    facts: Facts,
    values: Vec<Bits>,
}

/// Every description that some set of values has, with all the values that it admits.
fn cases(width: u32) -> Vec<Case> {
    let all = || (0..1 << width).map(|value| Bits::new(width, value));
    let described = all().powerset().filter_map(|set| set.iter().map(Facts::constant).reduce(|a, b| a.either(&b)));
    let case = |facts: Facts| Case { values: all().filter(|bits| facts.admits(bits)).collect(), facts };
    described.map(case).unique_by(|case| case.values.clone()).collect()
}

fn signed(bits: &Bits) -> i128 {
    bits.to_i128().unwrap()
}

fn unsigned(bits: &Bits) -> i128 {
    bits.to_u128().unwrap() as i128
}

/// From the LangRef, in whole numbers. `None` is poison or undefined behaviour.
fn reference(op: BinaryOp, flags: Flags, a: &Bits, b: &Bits) -> Option<Bits> {
    let width = a.width();
    let amount = Some(unsigned(b)).filter(|&amount| amount < i128::from(width));
    let wrapping = |exact: fn(i128, i128) -> i128| {
        let result = Bits::from_i128(width, exact(signed(a), signed(b)));
        let breaks = |flag, read: fn(&Bits) -> i128| flags.contains(flag) && read(&result) != exact(read(a), read(b));
        (!breaks(Flags::NSW, signed) && !breaks(Flags::NUW, unsigned)).then(|| signed(&result))
    };
    let result = match op {
        BinaryOp::Add => wrapping(|a, b| a + b)?,
        BinaryOp::Sub => wrapping(|a, b| a - b)?,
        BinaryOp::Mul => wrapping(|a, b| a * b)?,
        BinaryOp::UDiv => unsigned(a).checked_div(unsigned(b))?,
        BinaryOp::URem => unsigned(a).checked_rem(unsigned(b))?,
        BinaryOp::SDiv => signed(a).checked_div(signed(b))?,
        BinaryOp::SRem => signed(a).checked_rem(signed(b))?,
        BinaryOp::Shl => unsigned(a) << amount?,
        BinaryOp::LShr => unsigned(a) >> amount?,
        BinaryOp::AShr => signed(a) >> amount?,
        BinaryOp::And => signed(a) & signed(b),
        BinaryOp::Or => signed(a) | signed(b),
        BinaryOp::Xor => signed(a) ^ signed(b),
    };
    Some(Bits::from_i128(width, result))
}

fn assert_sound(name: &str, transfer: impl Fn(&Facts, &Facts) -> Facts, run: impl Fn(&Bits, &Bits) -> Option<Bits>) {
    for cases in (1..=3).map(cases) {
        for (a, b) in iproduct!(&cases, &cases) {
            let facts = transfer(&a.facts, &b.facts);
            for result in iproduct!(&a.values, &b.values).filter_map(|(a, b)| run(a, b)).unique() {
                assert!(facts.admits(&result), "{name} of {:?} and {:?} can be {result:?}", a.values, b.values);
            }
        }
    }
}

#[test]
fn a_union_admits_both_sides() {
    assert_sound("either", Facts::either, |a, _| Some(a.clone()));
    assert_sound("either", Facts::either, |_, b| Some(b.clone()));
}

#[test]
fn binary_operations_are_sound() {
    for (op, flags) in iproduct!(BinaryOp::iter(), [Flags::empty(), Flags::NUW, Flags::NSW, Flags::WRAP]) {
        if flags.is_empty() || matches!(op, BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul) {
            let name = format!("{op} {flags:?}");
            assert_sound(&name, |a, b| Facts::binary(op, flags, a, b), |a, b| reference(op, flags, a, b));
        }
    }
}

#[test]
fn intrinsics_are_sound() {
    type Meaning = fn(&Bits, &Bits) -> i128;
    let meanings: [(Intrinsic, Meaning); 8] = [
        (Intrinsic::UMin, |a, b| unsigned(a).min(unsigned(b))),
        (Intrinsic::UMax, |a, b| unsigned(a).max(unsigned(b))),
        (Intrinsic::SMin, |a, b| signed(a).min(signed(b))),
        (Intrinsic::SMax, |a, b| signed(a).max(signed(b))),
        (Intrinsic::Abs, |a, _| signed(a).abs()),
        (Intrinsic::CtPop, |a, _| a.count_ones().into()),
        (Intrinsic::Ctlz, |a, _| a.leading_zeros().into()),
        (Intrinsic::Cttz, |a, _| a.trailing_zeros().into()),
    ];
    for (intrinsic, meaning) in meanings {
        let transfer = |a: &Facts, b: &Facts| Facts::intrinsic(intrinsic, a.width(), |i| [a, b][i].clone()).unwrap();
        assert_sound(&intrinsic.to_string(), transfer, |a, b| Some(Bits::from_i128(a.width(), meaning(a, b))));
    }
}

#[test]
fn resizing_is_sound() {
    let cases = (1..=3).flat_map(cases).collect_vec();
    for (case, width, sign) in iproduct!(&cases, [1, 2, 3, 4, 7, 127, 128, 200], [Sign::Unsigned, Sign::Signed]) {
        let resized = case.facts.resized(width, sign);
        assert!(case.values.iter().all(|bits| resized.admits(&bits.resize(width, sign))), "{:?}", case.values);
    }
}

#[test]
fn a_range_attribute_admits_all_that_it_spans() {
    for (low, length) in iproduct!(0..16, 0..16) {
        let facts = Facts::between(&Bits::new(4, low), &Bits::new(4, low + length));
        assert!((low..=low + length).all(|value| facts.admits(&Bits::new(4, value))), "{low} + {length}");
    }
}

#[test]
fn interval_arithmetic_is_exact() {
    let intervals = (-5..=5).tuple_combinations().map(|(low, end)| Interval { low, high: end - 1 }).collect_vec();
    for (&a, &b) in iproduct!(&intervals, &intervals) {
        let hull = |op: fn(i128, i128) -> i128| {
            iproduct!(a.low..=a.high, b.low..=b.high).map(|(a, b)| Interval::point(op(a, b))).reduce(Interval::union)
        };
        assert_eq!([a.plus(b), a.minus(b), a.times(b)], [hull(|a, b| a + b), hull(|a, b| a - b), hull(|a, b| a * b)]);
        let narrowest = (1..).find(|&width| Interval::of_type(width, Sign::Signed).unwrap().covers(a));
        assert_eq!(Some(a.signed_width()), narrowest);
    }
    assert_eq!(Interval::point(1 << 64).times(Interval::point(1 << 64)), None);
}

#[test]
fn facts_are_sharp_enough_for_narrowing() {
    for width in [32, 64, 128, 577] {
        let byte = Facts::unknown(8).resized(width, Sign::Signed);
        assert_eq!(Facts::binary(BinaryOp::Mul, Flags::empty(), &byte, &byte).sign_bits, width - 15);
        assert_eq!(
            [byte.min(Sign::Signed), byte.max(Sign::Signed)],
            [-128, 127].map(|end| Bits::from_i128(width, end))
        );
        let thirty = Facts::constant(&Bits::new(width, 30));
        let remainder = Facts::binary(BinaryOp::URem, Flags::empty(), &Facts::unknown(width), &thirty);
        assert_eq!(remainder.max(Sign::Unsigned), Bits::new(width, 29));
    }
}
