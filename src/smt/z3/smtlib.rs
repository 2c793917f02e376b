//! Terms as SMT-LIB over bit-vectors and floats, with Z3's `fp.to_ieee_bv`. One bit is a `Bool`.

use std::fmt::Write;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::num::{Bits, FloatClass, Format, Rounding, Sign};
use crate::smt::{Kind, Op, Term, Terms};

impl Terms {
    /// A script that asks whether `goal` can be true.
    pub fn to_smtlib(&self, goal: Term) -> String {
        assertions(self, goal, &[]).0 + "(check-sat)\n"
    }
}

/// Asserts that `goal` holds for all of `bound`. Also gives the applications of symbols that do not depend on those.
pub fn assertions(terms: &Terms, goal: Term, bound: &[Term]) -> (String, Vec<Term>) {
    let (mut script, mut inner, mut depth) = (String::new(), String::new(), 0);
    let (mut declared, mut free) = (FxHashSet::default(), Vec::new());
    let mut dependent: FxHashSet<Term> = bound.iter().copied().collect();
    for term in terms.reachable(&[goal]).into_iter().filter(|term| !bound.contains(term)) {
        let node = terms.node(term);
        let is_dependent = node.args.iter().any(|arg| dependent.contains(arg));
        if let Kind::Symbol(symbol) = node.kind {
            if declared.insert(symbol) {
                let sorts = node.args.iter().map(|&arg| sort(terms.width(arg))).join(" ");
                let _ = writeln!(script, "(declare-fun s{} ({sorts}) {})", symbol.0, sort(node.width));
            }
            free.extend((!is_dependent).then_some(term));
        }
        if is_dependent {
            dependent.insert(term);
            depth += 1;
            let _ = writeln!(inner, "(let (({term:?} {}))", expression(terms, term));
        } else {
            let _ = writeln!(script, "(define-fun {term:?} () {} {})", sort(node.width), expression(terms, term));
        }
    }
    let body = format!("{inner}{goal:?}{}", ")".repeat(depth));
    let variables = bound.iter().unique().map(|&term| format!("({term:?} {})", sort(terms.width(term)))).join(" ");
    let _ = if bound.is_empty() {
        writeln!(script, "(assert {body})")
    } else {
        writeln!(script, "(assert (forall ({variables}) {body}))")
    };
    (script, free)
}

fn sort(width: u32) -> String {
    if width == 1 { "Bool".into() } else { format!("(_ BitVec {width})") }
}

fn literal(bits: &Bits) -> String {
    format!("(_ bv{} {})", bits.unsigned(), bits.width())
}

fn number(width: u32, value: u32) -> String {
    literal(&Bits::new(width, value.into()))
}

fn by_sign(sign: Sign, unsigned: &'static str, signed: &'static str) -> &'static str {
    if sign == Sign::Signed { signed } else { unsigned }
}

fn extended(sign: Sign, by: u32, a: &str) -> String {
    format!("((_ {}_extend {by}) {a})", by_sign(sign, "zero", "sign"))
}

fn is_set(a: &str, index: u32) -> String {
    format!("(= ((_ extract {index} {index}) {a}) #b1)")
}

fn expression(terms: &Terms, term: Term) -> String {
    let node = terms.node(term);
    let names = node.args.iter().map(|arg| format!("{arg:?}")).join(" ");
    let op = match &node.kind {
        Kind::Const(bits) if node.width == 1 => return bits.is_one().to_string(),
        Kind::Const(bits) => return literal(bits),
        Kind::Symbol(symbol) if node.args.is_empty() => return format!("s{}", symbol.0),
        Kind::Symbol(symbol) => return format!("(s{} {names})", symbol.0),
        &Kind::Op(op) => op,
    };
    match op {
        Op::Not | Op::And | Op::Or | Op::Xor if node.width == 1 => {
            return format!("({} {names})", format!("{op:?}").to_lowercase());
        }
        Op::Ite => return format!("(ite {names})"),
        Op::Eq => return format!("(= {names})"),
        _ => {}
    }
    let vector =
        |&arg: &Term| if terms.width(arg) == 1 { format!("(ite {arg:?} #b1 #b0)") } else { format!("{arg:?}") };
    let args: Vec<String> = node.args.iter().map(vector).collect();
    let widths = (terms.width(node.args[0]), terms.width(node.args[args.len() - 1]));
    predicate(op, &args, widths.0).unwrap_or_else(|| {
        let value = if op.float_operand().or(op.float_result()).is_some() {
            float(op, &args, widths.1)
        } else {
            integer(op, &args, widths.0)
        };
        if node.width == 1 { format!("(= {value} #b1)") } else { value }
    })
}

fn predicate(op: Op, args: &[String], width: u32) -> Option<String> {
    let (a, b) = (&args[0], &args[args.len() - 1]);
    let overflows = |name: &str, sign| {
        let [x, y, result] = [a, b, &format!("({name} {a} {b})")].map(|value| extended(sign, width, value));
        format!("(distinct ({name} {x} {y}) {result})")
    };
    Some(match op {
        Op::Less(sign) => format!("({} {a} {b})", by_sign(sign, "bvult", "bvslt")),
        Op::AddOverflows(sign) => overflows("bvadd", sign),
        Op::SubOverflows(sign) => overflows("bvsub", sign),
        Op::MulOverflows(sign) => overflows("bvmul", sign),
        Op::FEq(format) => format!("(fp.eq {} {})", decoded(format, a), decoded(format, b)),
        Op::FLess(format) => format!("(fp.lt {} {})", decoded(format, a), decoded(format, b)),
        Op::FIs(format, classes) => {
            format!("(or false {})", classes.iter().map(|class| is_class(format, class, a)).join(" "))
        }
        Op::FitsInt(format, sign, width) => fits(format, sign, width, a),
        _ => return None,
    })
}

fn integer(op: Op, args: &[String], width: u32) -> String {
    let a = &args[0];
    let first_set = |places: Vec<u32>| {
        let tests = places
            .iter()
            .zip(0..)
            .map(|(&place, count)| format!("(ite {} {} ", is_set(a, place), number(width, count)));
        format!("{}{}{}", tests.format(""), number(width, width), ")".repeat(places.len()))
    };
    let name = match op {
        Op::Div(sign) => by_sign(sign, "bvudiv", "bvsdiv").into(),
        Op::Rem(sign) => by_sign(sign, "bvurem", "bvsrem").into(),
        Op::Shr(sign) => by_sign(sign, "bvlshr", "bvashr").into(),
        Op::Extract { low, width } => format!("(_ extract {} {low})", low + width - 1),
        Op::Concat => "concat".into(),
        Op::Extend(sign, to) => return extended(sign, to - width, a),
        Op::CountOnes => {
            let bits = (0..width)
                .map(|index| extended(Sign::Unsigned, width - 1, &format!("((_ extract {index} {index}) {a})")));
            return format!("(bvadd {} {})", number(width, 0), bits.format(" "));
        }
        Op::LeadingZeros => return first_set((0..width).rev().collect()),
        Op::TrailingZeros => return first_set((0..width).collect()),
        _ => format!("bv{op:?}").to_lowercase(),
    };
    format!("({name} {})", args.join(" "))
}

fn converter(format: Format) -> String {
    format!("(_ to_fp {} {})", format.exponent_bits, format.precision())
}

fn decoded(format: Format, a: &str) -> String {
    format!("({} {a})", converter(format))
}

fn encoded(format: Format, value: &str) -> String {
    format!("(let ((r {value})) (ite (fp.isNaN r) {} (fp.to_ieee_bv r)))", literal(&format.nan()))
}

fn is_class(format: Format, class: FloatClass, a: &str) -> String {
    let (test, bit, set) = match class {
        _ if FloatClass::NAN.contains(class) => ("NaN", format.precision() - 2, class == FloatClass::QUIET_NAN),
        _ => {
            let names =
                [(FloatClass::ZERO, "Zero"), (FloatClass::SUBNORMAL, "Subnormal"), (FloatClass::NORMAL, "Normal")];
            let name = names.iter().find(|pair| pair.0.contains(class)).map_or("Infinite", |pair| pair.1);
            (name, format.width() - 1, class < FloatClass::POS_ZERO)
        }
    };
    format!("(and (fp.is{test} {}) (= {} {set}))", decoded(format, a), is_set(a, bit))
}

/// Compares in a format whose range holds the bounds.
fn fits(format: Format, sign: Sign, width: u32, a: &str) -> String {
    let wide = Format { exponent_bits: format.exponent_bits.max(width.ilog2() as u8 + 3), ..format };
    let value = format!("(fp.roundToIntegral RTZ ({} RNE {}))", converter(wide), decoded(format, a));
    let power = |exponent| literal(&crate::num::float::scale(wide, &wide.one(), exponent));
    let (low, high) = match sign {
        Sign::Unsigned => (number(wide.width(), 0), power(width as i32)),
        Sign::Signed => (power(width as i32 - 1), power(width as i32 - 1)),
    };
    format!("(and (fp.leq (fp.neg {}) {value}) (fp.lt {value} {}))", decoded(wide, &low), decoded(wide, &high))
}

fn float(op: Op, args: &[String], last_width: u32) -> String {
    let from = op.float_operand().or(op.float_result()).expect("the operation is on floats");
    let (a, b) = (&args[0], &args[args.len() - 1]);
    let (x, y, sign_mask) = (decoded(from, a), decoded(from, b), literal(&from.sign_mask()));
    let value = match op {
        Op::FNeg(_) => return format!("(bvxor {a} {sign_mask})"),
        Op::FAbs(_) => return format!("(bvand {a} (bvnot {sign_mask}))"),
        Op::WithNan(_) => return format!("(ite (fp.isNaN {x}) (ite (fp.isNaN {y}) {b} {}) {a})", literal(&from.nan())),
        Op::FloatToInt(_, sign, width) => {
            let [min, max] = [Bits::min_value(width, sign), Bits::max_value(width, sign)].map(|end| literal(&end));
            let exact = format!("((_ fp.to_{}bv {width}) RTZ {x})", by_sign(sign, "u", "s"));
            let beyond = format!("(ite (fp.isNaN {x}) {} (ite (fp.isNegative {x}) {min} {max}))", number(width, 0));
            return format!("(ite {} {exact} {beyond})", fits(from, sign, width, a));
        }
        Op::FAdd(_) => format!("(fp.add RNE {x} {y})"),
        Op::FMul(_) => format!("(fp.mul RNE {x} {y})"),
        Op::FDiv(_) => format!("(fp.div RNE {x} {y})"),
        Op::Fma(_) => format!("(fp.fma RNE {x} {} {y})", decoded(from, &args[1])),
        Op::FSqrt(_) => format!("(fp.sqrt RNE {x})"),
        // SMT-LIB's remainder is to the nearest multiple.
        Op::FRem(_) => format!(
            "(let ((n (fp.rem (fp.abs {x}) (fp.abs {y})))) (let ((m (fp.abs (ite (fp.lt n {}) (fp.add RNE n (fp.abs {y})) n)))) \
             (ite (fp.isNegative {x}) (fp.neg m) m)))",
            decoded(from, &number(from.width(), 0))
        ),
        Op::FRound(_, rounding) => format!("(fp.roundToIntegral {} {x})", mode(rounding)),
        Op::FScale(_) => scaled(from, &x, b, last_width),
        Op::FConvert { to, .. } => format!("({} RNE {x})", converter(to)),
        Op::IntToFloat(sign, _) => format!("({} RNE {})", converter(from), extended(sign, 1, a)),
        _ => unreachable!("{op:?} is a predicate"),
    };
    encoded(op.float_result().expect("the result is a float"), &value)
}

fn mode(rounding: Rounding) -> &'static str {
    match rounding {
        Rounding::NearestEven => "RNE",
        Rounding::NearestAway => "RNA",
        Rounding::Down => "RTN",
        Rounding::Up => "RTP",
        Rounding::TowardZero => "RTZ",
    }
}

/// Multiplies by a power of two in a format whose range makes that exact.
fn scaled(format: Format, x: &str, by: &str, by_width: u32) -> String {
    let reach = 2 * format.max_exponent() as u32 + format.precision() + 1;
    let wide = Format { exponent_bits: reach.ilog2() as u8 + 4, ..format };
    let (by, width) = (extended(Sign::Signed, 32, by), by_width + 32);
    let (high, low) = (number(width, reach), format!("(bvneg {})", number(width, reach)));
    let clamped = format!("(ite (bvslt {by} {low}) {low} (ite (bvslt {high} {by}) {high} {by}))");
    let field = format!(
        "((_ extract {} 0) (bvadd {clamped} {}))",
        wide.exponent_bits - 1,
        number(width, wide.max_exponent() as u32)
    );
    let power = format!("(fp #b0 {field} {})", number(format.fraction_bits.into(), 0));
    format!("({} RNE (fp.mul RNE ({} RNE {x}) {power}))", converter(format), converter(wide))
}
