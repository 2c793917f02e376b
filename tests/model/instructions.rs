//! The integer instructions, under every combination of their flags.

use rug::Integer;
use rug::ops::DivRounding;

use crate::operation::Sign::{Signed, Unsigned};
use crate::operation::{Lane, Outcome, Range, SIGNS, Scalar, Sign, power, returns, subsets, wrap};

pub type Arithmetic = fn(Integer, Integer) -> Integer;

pub const ARITHMETIC: [(&str, Arithmetic); 3] = [("add", |a, b| a + b), ("sub", |a, b| a - b), ("mul", |a, b| a * b)];
pub const BITWISE: [(&str, Arithmetic); 3] = [("and", |a, b| a & b), ("or", |a, b| a | b), ("xor", |a, b| a ^ b)];

pub fn all(width: u32) -> Vec<Scalar> {
    let mut all = vec![select(width)];
    for family in [wrapping, bitwise, divisions, right_shifts, comparisons, casts] {
        family(width, &mut all);
    }
    all.extend((width <= 5).then(|| freeze(width)));
    all
}

fn binary(name: &str, flags: &[&str]) -> String {
    format!("{name} {} $a %a, %b", flags.join(" "))
}

/// The readings under which the flags promise that nothing wraps.
fn promised(flags: &[&str]) -> Vec<Sign> {
    SIGNS.into_iter().filter(|(letter, _)| flags.contains(&&*format!("n{letter}w"))).map(|(_, sign)| sign).collect()
}

/// 2^amount, unless the shift is too far.
pub fn shift_factor(width: u32, amount: &Integer) -> Option<Integer> {
    amount.to_u32().filter(|&amount| amount < width).map(power)
}

fn wrapping(width: u32, all: &mut Vec<Scalar>) {
    for flags in subsets(&["nuw", "nsw"]) {
        let ranges: Vec<_> = promised(&flags).into_iter().map(|sign| Range(sign, width)).collect();
        for (name, exact) in ARITHMETIC {
            let ranges = ranges.clone();
            all.push(Scalar::strict(binary(name, &flags), [width; 2], width, move |[a, b]| {
                let fits = ranges.iter().all(|range| range.holds(&exact(range.read(a), range.read(b))));
                fits.then(|| exact(a.clone(), b.clone()))
            }));
        }
        all.push(Scalar::strict(binary("shl", &flags), [width; 2], width, move |[a, b]| {
            let factor = shift_factor(width, b)?;
            ranges.iter().all(|range| range.holds(&(range.read(a) * &factor))).then(|| a * factor)
        }));
    }
}

fn bitwise(width: u32, all: &mut Vec<Scalar>) {
    for (name, exact) in BITWISE {
        all.push(Scalar::strict(binary(name, &[]), [width; 2], width, move |[a, b]| Some(exact(a.clone(), b.clone()))));
    }
    all.push(Scalar::strict(binary("or", &["disjoint"]), [width; 2], width, |[a, b]| {
        (a.clone() & b == 0).then(|| a.clone() + b)
    }));
}

/// Poison may be replaced by any value, so it is undefined where some value would be.
fn divisions(width: u32, all: &mut Vec<Scalar>) {
    for (letter, sign) in SIGNS {
        for (name, flags) in [("div", &[][..]), ("div", &["exact"]), ("rem", &[])] {
            let range = Range(sign, width);
            let meaning = move |lanes: &[Lane]| {
                let [a, b] = [0, 1].map(|index| lanes[index].as_ref().map(|value| range.read(value)));
                let Some(b) = b.filter(|b| *b != 0) else { return vec![Outcome::Undefined] };
                if !range.holds(&(a.clone().unwrap_or(range.least()) / &b)) {
                    return vec![Outcome::Undefined];
                }
                let parts = a.map(|a| a.div_rem(b)).filter(|(_, remainder)| flags.is_empty() || *remainder == 0);
                returns(
                    parts.map(|(quotient, remainder)| wrap(width, if name == "div" { &quotient } else { &remainder })),
                )
            };
            let template = binary(&format!("{letter}{name}"), flags);
            all.push(Scalar { params: vec![width; 2], results: vec![width], template, meaning: Box::new(meaning) });
        }
    }
}

fn right_shifts(width: u32, all: &mut Vec<Scalar>) {
    for (name, sign) in [("lshr", Unsigned), ("ashr", Signed)] {
        for flags in subsets(&["exact"]) {
            all.push(Scalar::strict(binary(name, &flags), [width; 2], width, move |[a, b]| {
                let (a, factor) = (Range(sign, width).read(a), shift_factor(width, b)?);
                (flags.is_empty() || a.is_divisible(&factor)).then(|| a.div_floor(factor))
            }));
        }
    }
}

fn comparisons(width: u32, all: &mut Vec<Scalar>) {
    for predicate in ["eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle"] {
        for flags in subsets(&["samesign"]) {
            let range = Range(if predicate.starts_with('s') { Signed } else { Unsigned }, width);
            let template = format!("icmp {} {predicate} $a %a, %b", flags.join(" "));
            all.push(Scalar::strict(template, [width; 2], 1, move |[a, b]| {
                let is_negative = |value| Range(Signed, width).read(value) < 0;
                let order = range.read(a).cmp(&range.read(b));
                let holds = match predicate.trim_start_matches(['u', 's']) {
                    "eq" => order.is_eq(),
                    "ne" => order.is_ne(),
                    "gt" => order.is_gt(),
                    "ge" => order.is_ge(),
                    "lt" => order.is_lt(),
                    _ => order.is_le(),
                };
                (flags.is_empty() || is_negative(a) == is_negative(b)).then(|| holds.into())
            }));
        }
    }
}

fn casts(narrow: u32, all: &mut Vec<Scalar>) {
    let cast = |name, flags: &[&str]| format!("{name} {} $a %a to $r", flags.join(" "));
    for wide in [narrow + 1, 2 * narrow + 1] {
        for flags in subsets(&["nuw", "nsw"]) {
            let signs = promised(&flags);
            all.push(Scalar::strict(cast("trunc", &flags), [wide], narrow, move |[a]| {
                signs.iter().all(|&sign| Range(sign, narrow).holds(&Range(sign, wide).read(a))).then(|| a.clone())
            }));
        }
        for flags in subsets(&["nneg"]) {
            all.push(Scalar::strict(cast("zext", &flags), [narrow], wide, move |[a]| {
                (flags.is_empty() || Range(Signed, narrow).read(a) >= 0).then(|| a.clone())
            }));
        }
        all.push(Scalar::strict(cast("sext", &[]), [narrow], wide, move |[a]| Some(Range(Signed, narrow).read(a))));
    }
}

/// The arm that is not chosen may be poison.
fn select(width: u32) -> Scalar {
    let meaning =
        |lanes: &[Lane]| returns(lanes[0].as_ref().and_then(|on| lanes[if *on == 1 { 1 } else { 2 }].clone()));
    let template = "select $a %a, $b %b, $c %c".into();
    Scalar { params: vec![1, width, width], results: vec![width], template, meaning: Box::new(meaning) }
}

fn freeze(width: u32) -> Scalar {
    let meaning = move |lanes: &[Lane]| match &lanes[0] {
        None => (0..1u32 << width).flat_map(|any| returns(Some(any.into()))).collect(),
        value => returns(value.clone()),
    };
    Scalar { params: vec![width], results: vec![width], template: "freeze $a %a".into(), meaning: Box::new(meaning) }
}
