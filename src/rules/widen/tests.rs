//! Each relation that the analysis claims must hold, and wherever one typing implies another the checker must agree.

use fastrand::Rng;
use itertools::{Itertools, iproduct};

use super::relation::Relation;
use crate::ir::BinaryOp;
use crate::num::Bits;
use crate::refine::{Options, Verdict};
use crate::rules::instance::{Fixed, Goal, Instance};
use crate::rules::typings::Typings;
use crate::rules::{Universe, parse};

const OPERATIONS: &str = "add,add nsw,add nuw,sub,sub nuw,sub nsw,mul,mul nsw,mul nuw,mul nuw nsw,and,or,or disjoint,\
    xor,shl,shl,shl nuw,shl nsw,lshr,lshr,lshr exact,ashr,ashr exact,udiv,sdiv,urem,smax,umin,usub.sat";
const OPERANDS: &str = "%x,%x,%x,%x,%y,C,C,C,C1,C1,0,1,-1,3,-2,~C,-C,C u>> 1,1 << C,-1 u>> C,C1 >> C,width(i2),\
    width(T) - 1,width(T) - 2,lowBits(C),highBits(C),highBits(1),lowBits(width(T) - 1),log2(C),C * C1,undef,\
    ~computeKnownZeroBits(%x),computeKnownOneBits(%y),unsignedMax(%x),signedMin(%y)";
const CONDITIONS: &str = "true;true;true;true;isPowerOf2(C);C > 0;isSignBit(C);MaskedValueIsZero(%x, C);%x u< C;\
    isMask(C);C u> width(i2);C u< width(T) - 1;C > width(T) - 3;C == width(T);!WillNotOverflowSignedAdd(C, C);\
    C + 1 == 4;isPowerOf2(~computeKnownZeroBits(%x));C u< C1;width(T) == 3 || C == 0;%y != 0";

fn pick<'a>(random: &mut Rng, choices: &'a [impl AsRef<str>]) -> &'a str {
    choices[random.usize(..choices.len())].as_ref()
}

/// Instructions that end in `%r`: a comparison, or else a value of the open type.
fn side(random: &mut Rng, prefix: &str, compares: bool) -> String {
    let (mut values, mut text) = (OPERANDS.split(',').map(String::from).collect_vec(), String::new());
    let operations = OPERATIONS.split(',').collect_vec();
    for index in 0..random.usize(..2) + usize::from(compares) {
        let (a, b, name) = (pick(random, &values), pick(random, &values), format!("%{prefix}{index}"));
        let (flag, extension) = (pick(random, &["", "nuw", "nsw"]), pick(random, &["zext", "sext", "zext nneg"]));
        text += &match random.u8(..12) {
            0 => format!("{name}.n = trunc {flag} T {a} to i2\n{name} = {extension} {name}.n to T\n"),
            1 => format!(
                "{name}.w = {extension} T {a} to i7\n{name}.s = add {name}.w, 1\n{name} = trunc {flag} {name}.s to T\n"
            ),
            2 => format!("{name} = freeze T {a}\n"),
            _ => format!("{name} = {} T {a}, {b}\n", pick(random, &operations)),
        };
        values.extend(std::iter::repeat_n(name, 16));
    }
    let test = format!("icmp {}", pick(random, &["eq", "ne", "ult", "ugt", "slt", "sgt", "samesign ult"]));
    let (last, first) = if compares {
        (&*test, &*values[values.len() - 1])
    } else {
        (pick(random, &operations), pick(random, &values))
    };
    format!("{text}%r = {last} T {first}, {}", pick(random, &values))
}

#[test]
fn a_counterexample_survives_widening() {
    let (mut random, universe, mut implications) = (Rng::with_seed(7), Universe { max_width: 5, lanes: Vec::new() }, 0);
    let conditions = CONDITIONS.split(';').collect_vec();
    for _ in 0..15000 {
        let compares = random.bool();
        let (condition, source) = (pick(&mut random, &conditions), side(&mut random, "s", compares));
        let target = match (random.bool(), compares) {
            (true, true) => format!("%r = {}", random.bool()),
            (true, false) => format!("%r = {}", pick(&mut random, &OPERANDS.split(',').collect_vec())),
            _ => side(&mut random, "t", compares),
        };
        let text = format!("Pre: {condition}\n%u = or T %x, C\n%v = or T %y, C1\n{source}\n=>\n{target}");
        let rule = parse(&text).remove(0).rule.unwrap_or_else(|problem| panic!("{problem}\n{text}"));
        let typings = Typings::new(&rule, &universe);
        let check = |index: usize| {
            Instance::new(&rule, &typings.all[index], Goal::Rewrite, &Fixed::default()).check(&Options::default())
        };
        for (narrow, wide) in
            typings.wider.iter().enumerate().filter_map(|(index, wider)| Some((index, *wider.first()?)))
        {
            if matches!(check(wide), Verdict::Proved(_) | Verdict::Vacuous) {
                implications += 1;
                assert!(!matches!(check(narrow), Verdict::Refuted(_)), "{text}\n{:?}", typings.all[narrow]);
            }
        }
    }
    assert!(implications > 200, "{implications}");
}

#[test]
fn relations_hold_of_every_pair_of_small_values() {
    let pairs = || iproduct!(0..8, 0..16).map(|(narrow, wide)| (Bits::new(3, narrow), Bits::new(4, wide)));
    for ((a, x), (b, y)) in iproduct!(pairs(), pairs()) {
        let (first, second) = (Relation::between(&a, &x), Relation::between(&b, &y));
        let claims = [
            (first.bitwise(BinaryOp::And, second), a.and(&b), x.and(&y)),
            (first.bitwise(BinaryOp::Or, second), a.or(&b), x.or(&y)),
            (first.bitwise(BinaryOp::Xor, second), a.xor(&b), x.xor(&y)),
            ((first & second).modular(), a.sub(&b), x.sub(&y)),
            (first.inverted(), a.not(), x.not()),
        ];
        assert!(claims.iter().all(|(claim, narrow, wide)| Relation::between(narrow, wide).contains(*claim)));
        assert!(first.keeping_zero().is_none() || a.is_zero() == x.is_zero());
        for sign in [crate::num::Sign::Signed, crate::num::Sign::Unsigned] {
            assert!((first & second).ordered(Some(sign)).is_none() || a.compare(&b, sign) == x.compare(&y, sign));
        }
    }
}
