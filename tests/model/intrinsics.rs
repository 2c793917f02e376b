//! The integer intrinsics that work lane by lane.

use itertools::Itertools;
use rug::Integer;
use rug::ops::DivRounding;

use crate::instructions::{ARITHMETIC, Arithmetic, shift_factor};
use crate::operation::Sign::Signed;
use crate::operation::{Lane, Outcome, Range, SIGNS, Scalar, power, returns, wrap};

pub const EXTREMES: [(&str, Arithmetic); 2] = [("min", Integer::min), ("max", Integer::max)];

pub fn all(width: u32) -> Vec<Scalar> {
    let mut all = Vec::new();
    for family in [with_poison_switch, bit_patterns, funnel_shifts] {
        family(width, &mut all);
    }
    for (letter, sign) in SIGNS {
        for family in [orders, overflowing, saturating, fixed_point] {
            family(letter, Range(sign, width), &mut all);
        }
    }
    all
}

fn call(name: &str, operands: usize, constant: Option<String>) -> String {
    let operands = ('a'..).take(operands).map(|name| format!("${name} %{name}"));
    format!("call $r @llvm.{name}({})", operands.chain(constant).join(", "))
}

/// The least significant first.
fn digits(width: u32, value: &Integer) -> Vec<bool> {
    (0..width).map(|index| value.get_bit(index)).collect()
}

fn from_digits(digits: impl DoubleEndedIterator<Item = bool>) -> Integer {
    digits.rev().fold(Integer::new(), |value, digit| value * 2 + u32::from(digit))
}

fn with_poison_switch(width: u32, all: &mut Vec<Scalar>) {
    for is_poison in [false, true] {
        let template = |name| call(name, 1, Some(format!("i1 {is_poison}")));
        all.push(Scalar::strict(template("abs"), [width], width, move |[a]| {
            let range = Range(Signed, width);
            Some(range.read(a).abs()).filter(|magnitude| !is_poison || range.holds(magnitude))
        }));
        for name in ["ctlz", "cttz"] {
            all.push(Scalar::strict(template(name), [width], width, move |[a]| {
                let mut digits = digits(width, a);
                if name == "ctlz" {
                    digits.reverse();
                }
                (!is_poison || *a != 0).then(|| digits.iter().take_while(|digit| !**digit).count().into())
            }));
        }
    }
}

fn bit_patterns(width: u32, all: &mut Vec<Scalar>) {
    let mut unary = |name, meaning: fn(Vec<bool>) -> Integer| {
        all.push(Scalar::strict(call(name, 1, None), [width], width, move |[a]| Some(meaning(digits(width, a)))));
    };
    unary("ctpop", |digits| digits.iter().filter(|digit| **digit).count().into());
    unary("bitreverse", |digits| from_digits(digits.into_iter().rev()));
    if width.is_multiple_of(16) {
        unary("bswap", |digits| from_digits(digits.chunks(8).rev().flatten().copied()));
    }
    all.push(Scalar::strict(call("clmul.$m", 2, None), [width; 2], width, move |[a, b]| {
        Some((0..width).filter(|&index| b.get_bit(index)).fold(Integer::new(), |sum, index| sum ^ (a * power(index))))
    }));
}

fn funnel_shifts(width: u32, all: &mut Vec<Scalar>) {
    for name in ["fshl", "fshr"] {
        all.push(Scalar::strict(call(name, 3, None), [width; 3], width, move |[high, low, amount]| {
            let (joined, factor) = (high * power(width) + low, power(amount.mod_u(width)));
            Some(if name == "fshl" { joined * factor / power(width) } else { joined / factor })
        }));
    }
}

fn orders(letter: &str, range: Range, all: &mut Vec<Scalar>) {
    let width = range.1;
    for (name, pick) in EXTREMES {
        all.push(Scalar::strict(call(&format!("{letter}{name}"), 2, None), [width; 2], width, move |[a, b]| {
            Some(pick(range.read(a), range.read(b)))
        }));
    }
    for result in [2, 7] {
        all.push(Scalar::strict(call(&format!("{letter}cmp"), 2, None), [width; 2], result, move |[a, b]| {
            Some((range.read(a) - range.read(b)).signum())
        }));
    }
}

fn overflowing(letter: &str, range: Range, all: &mut Vec<Scalar>) {
    let width = range.1;
    for (name, exact) in ARITHMETIC {
        let meaning = move |lanes: &[Lane]| {
            let exact = lanes[0].as_ref().zip(lanes[1].as_ref()).map(|(a, b)| exact(range.read(a), range.read(b)));
            let overflows = exact.as_ref().map(|exact| (!range.holds(exact)).into());
            vec![Outcome::Returns(vec![exact.map(|exact| wrap(width, &exact)), overflows])]
        };
        let template = call(&format!("{letter}{name}.with.overflow"), 2, None);
        all.push(Scalar { params: vec![width; 2], results: vec![width, 1], template, meaning: Box::new(meaning) });
    }
}

fn saturating(letter: &str, range: Range, all: &mut Vec<Scalar>) {
    let width = range.1;
    let template = |name| call(&format!("{letter}{name}.sat"), 2, None);
    for (name, exact) in ARITHMETIC.into_iter().filter(|(name, _)| *name != "mul") {
        all.push(Scalar::strict(template(name), [width; 2], width, move |[a, b]| {
            Some(range.clamp(exact(range.read(a), range.read(b))))
        }));
    }
    all.push(Scalar::strict(template("shl"), [width; 2], width, move |[a, b]| {
        Some(range.clamp(range.read(a) * shift_factor(width, b)?))
    }));
}

/// LangRef leaves the direction of rounding open, and does not say whether a poison operand may overflow.
fn fixed_point(letter: &str, range: Range, all: &mut Vec<Scalar>) {
    let width = range.1;
    let greatest_scale = width - u32::from(range.0 == Signed);
    let scales = (0..=greatest_scale).filter(|scale| *scale <= 2 || scale + 2 >= greatest_scale);
    for (name, scale, suffix) in itertools::iproduct!(["mul", "div"], scales, ["", ".sat"]) {
        let meaning = move |lanes: &[Lane]| {
            let [a, b] = [0, 1].map(|index| lanes[index].as_ref().map(|value| range.read(value)));
            if name == "div" && b.as_ref().is_none_or(|b| *b == 0) {
                return vec![Outcome::Undefined];
            }
            let Some((a, b)) = a.zip(b) else {
                return returns(None).into_iter().chain(suffix.is_empty().then_some(Outcome::Undefined)).collect();
            };
            let (over, under) = if name == "mul" { (a * b, power(scale)) } else { (a * power(scale), b) };
            let outcome = |rounded| match suffix {
                "" if !range.holds(&rounded) => Outcome::Undefined,
                _ => Outcome::Returns(vec![Some(wrap(width, &range.clamp(rounded)))]),
            };
            [over.clone().div_floor(&under), over.div_ceil(under)].map(outcome).into_iter().dedup().collect()
        };
        let template = call(&format!("{letter}{name}.fix{suffix}"), 2, Some(format!("i32 {scale}")));
        all.push(Scalar { params: vec![width; 2], results: vec![width], template, meaning: Box::new(meaning) });
    }
}
