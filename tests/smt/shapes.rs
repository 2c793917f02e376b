//! Patterns that rewrites look for, at every constant, sign and pair of tiny formats, so that each side condition is
//! met and missed. Random terms meet these too seldom.

use std::str::SplitWhitespace;

use irproof::num::{Bits, FloatClass, Format, Rounding, Sign};
use irproof::smt::{Op, Symbol, Term, Terms};
use itertools::iproduct;

use crate::random::format;

/// In prefix notation, over the variables `x` and `y` and the constants `C` and `D`. What follows `given` is assumed.
const INTEGERS: &[&str] = &[
    "eq div mul x y y x",
    "less div -1 x y",
    "less div C x D",
    "eq div C x D",
    "less div x C D",
    "eq div x C D",
    "eq div x C mul x D",
    "eq neg div x C mul x D",
    "eq div x C mul shr x 1 D",
    "div div x C D",
    "mul div x C D",
    "div x shl C y",
    "rem x shl C y",
    "eq mul x C D",
    "less mul x C D",
    "less mul add x y C D",
    "less add x C add x D",
    "given not eq x C div neg x y",
    "given not eq x C rem neg x y",
    "given not overflows x y div mul x y y",
    "given not overflows x C div mul x C D",
    "given not overflows x C rem mul x C D",
    "given not overflows y C div div x y C",
    "overflows div x y y",
    "given and not overflows x C not eq y 0 overflows div C y x",
    "given and not overflows x y not eq y 0 overflows div x y y",
    "given not overflows x y overflows div x C y",
    "given and not overflows x C eq rem C y 0 div mul x C y",
    "given and not overflows x y eq rem y C 0 div mul x y C",
    "given and not overflows x y eq rem y C 0 rem mul x y C",
    "given and not overflows y C not eq y 0 div div x y C",
    "given and not overflows y C not eq y 0 div div x C y",
    "given less x C div x D",
    "given less y C div x y",
    "mul div x y y",
    "select less x y x select less x C x y",
    "select less y select less x C x D y select less x C x D",
];

/// `x`, `y`, `C` and `D` are narrow floats or integers of that width. `wide` extends a float, and `narrow` rounds it back.
const FLOATS: &[&str] = &[
    "narrow fadd wide x wide y",
    "narrow fmul wide x wide y",
    "narrow fdiv wide x wide y",
    "narrow frem wide x wide y",
    "narrow sqrt wide x",
    "narrow ceil wide x",
    "ceil wide x",
    "narrow fadd wide y select eq x 1 wide x wide y",
    "narrow wide x",
    "narrow flip wide zeroflip x",
    "fless wide x flip wide y",
    "sign wide x",
    "finite wide x",
    "narrow fadd widefloat x widefloat y",
    "narrow fmul widefloat x wide y",
    "int fmul widefloat x widefloat y",
    "int wide x",
    "fadd widefloat x select eq x 1 wide 0 widefloat x",
];

/// As [`FLOATS`], in one format.
const SCALINGS: &[&str] = &[
    "fdiv x C",
    "frem x C",
    "fmul fmul x C D",
    "given finite fmul x C fmul fmul x C D",
    "fadd fmul x C x",
    "fadd float x C",
    "fmul float x C",
    "fless float x C",
    "fadd zeroflip x y",
    "fadd zeroflip x zeroflip y",
    "fmul zeroflip x y",
    "fmul flip x y",
    "fdiv zeroflip x y",
    "fdiv y zeroflip x",
    "frem zeroflip x zeroflip y",
    "fma zeroflip x y y",
    "fma zeroflip x x y",
    "fma x y zeroflip y",
    "fma x x zeroflip y",
    "fma x -3 zeroflip y",
    "fless zeroflip x y",
    "zeroflip fadd zeroflip x y",
    "flip fneg flip x",
    "finite flip x",
    "fadd fneg x y",
    "fadd fneg x x",
    "fadd fneg x C",
    "eq flip x flip fneg x",
    "eq flip x x",
    "sqrt zeroflip x",
    "ceil zeroflip x",
    "int zeroflip x",
    "eq withnan x y x",
    "eq withnan x y withnan x -1",
];

pub struct Instance {
    pub name: String,
    /// Built without rewriting.
    pub terms: Terms,
    pub width: u32,
    pub premise: Option<Term>,
    pub root: Term,
}

#[derive(Clone, Copy, Debug)]
struct Setting {
    sign: Sign,
    constants: [u128; 2],
    narrow: Format,
    wide: Format,
}

/// The term, and its format if it is read as a float.
fn parse(terms: &mut Terms, words: &mut SplitWhitespace, setting: Setting) -> (Term, Format) {
    let Setting { sign, constants, narrow, wide } = setting;
    let (word, width) = (words.next().expect("an operand follows"), narrow.width());
    let leaf = match word {
        "x" | "y" => Some(terms.symbol(Symbol((word == "y").into()), &[], width)),
        "C" | "D" => Some(terms.constant(Bits::new(width, constants[usize::from(word == "D")]))),
        _ => word.parse().ok().map(|value| terms.constant(Bits::from_i128(width, value))),
    };
    if let Some(leaf) = leaf {
        return (leaf, narrow);
    }
    let (first, format) = parse(terms, words, setting);
    if word.ends_with("flip") {
        return (flip(terms, format, first, word == "zeroflip", width), format);
    }
    let op = match word {
        "sign" => Op::Extract { low: format.width() - 1, width: 1 },
        "fneg" => Op::FNeg(format),
        "fma" => Op::Fma(format),
        "select" => Op::Ite,
        "not" => Op::Not,
        "neg" => Op::Neg,
        "and" => Op::And,
        "or" => Op::Or,
        "add" => Op::Add,
        "sub" => Op::Sub,
        "mul" => Op::Mul,
        "div" => Op::Div(sign),
        "rem" => Op::Rem(sign),
        "shl" => Op::Shl,
        "shr" => Op::Shr(sign),
        "eq" => Op::Eq,
        "less" => Op::Less(sign),
        "overflows" => Op::MulOverflows(sign),
        "fadd" => Op::FAdd(format),
        "fmul" => Op::FMul(format),
        "fdiv" => Op::FDiv(format),
        "frem" => Op::FRem(format),
        "sqrt" => Op::FSqrt(format),
        "withnan" => Op::WithNan(format),
        "ceil" => Op::FRound(format, Rounding::Up),
        "fless" => Op::FLess(format),
        "finite" => Op::FIs(format, !(FloatClass::NAN | FloatClass::INFINITY)),
        "wide" => Op::FConvert { from: format, to: wide },
        "narrow" => Op::FConvert { from: format, to: narrow },
        "float" => Op::IntToFloat(sign, narrow),
        "widefloat" => Op::IntToFloat(sign, wide),
        "int" => Op::FloatToInt(format, sign, width + 2),
        _ => panic!("`{word}` is no operation"),
    };
    let args: Vec<Term> = [first].into_iter().chain((1..op.arity()).map(|_| parse(terms, words, setting).0)).collect();
    (terms.apply(op, &args), op.float_result().unwrap_or(format))
}

/// Changes the sign on a condition that differs from one flip to the next.
fn flip(terms: &mut Terms, format: Format, float: Term, only_zero: bool, width: u32) -> Term {
    let y = terms.symbol(Symbol(1), &[], width);
    let mut condition = terms.apply(Op::Extract { low: terms.len() as u32 % width, width: 1 }, &[y]);
    if only_zero {
        let is_zero = terms.apply(Op::FIs(format, FloatClass::ZERO), &[float]);
        condition = terms.apply(Op::And, &[condition, is_zero]);
    }
    let negated = terms.apply(Op::FNeg(format), &[float]);
    terms.apply(Op::Ite, &[condition, negated, float])
}

fn instances_of(shape: &'static str, narrow: Format, wide: Format) -> impl Iterator<Item = Instance> {
    let values = move |name| 0..if shape.contains(name) { 1 << narrow.width() } else { 1 };
    let is_signed = shape
        .split(' ')
        .any(|word| ["div", "rem", "shr", "less", "overflows", "float", "widefloat", "int"].contains(&word));
    let signs = [Sign::Unsigned, Sign::Signed].into_iter().take(1 + usize::from(is_signed));
    iproduct!(signs, values('C'), values('D')).map(move |(sign, c, d)| {
        let setting = Setting { sign, constants: [c, d], narrow, wide };
        let (mut terms, mut words) = (Terms::plain(), shape.trim_start_matches("given").split_whitespace());
        let premise = shape.starts_with("given").then(|| parse(&mut terms, &mut words, setting).0);
        let root = parse(&mut terms, &mut words, setting).0;
        Instance { name: format!("{shape} with {setting:?}"), terms, width: narrow.width(), premise, root }
    })
}

pub fn instances() -> impl Iterator<Item = Instance> {
    let (four_bits, narrow) = (format(2, 1), [format(2, 1), format(2, 2), format(3, 1), format(3, 2)]);
    let integers = INTEGERS.iter().flat_map(move |shape| instances_of(shape, four_bits, four_bits));
    let scalings = iproduct!(SCALINGS, narrow).flat_map(|(shape, format)| instances_of(shape, format, format));
    let floats = iproduct!(FLOATS, narrow, 2..=5, 1..=8)
        .flat_map(|(shape, narrow, exponent, fraction)| instances_of(shape, narrow, format(exponent, fraction)));
    integers.chain(scalings).chain(floats)
}
