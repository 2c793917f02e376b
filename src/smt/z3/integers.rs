//! Terms as SMT-LIB over unbounded integers, where products and quotients are easier than as bits.
//!
//! Term `n` has the unsigned value `un` and the signed value `sn`, and one bit also the truth value `tn`. What has no
//! arithmetic meaning is a free number within its known range, which only adds solutions.

use std::fmt::Write;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::num::Sign::{Signed, Unsigned};
use crate::num::{Bits, Integer, Sign};
use crate::smt::{Kind, Op, Term, Terms};

/// Wider shifts by a variable are left free.
const MAX_SHIFT_WIDTH: u32 = 128;
/// A mask with more runs of ones counts as any other operand.
const MAX_RUNS: usize = 3;

fn power(exponent: u32) -> Integer {
    Integer::from(1) << exponent
}

fn numeral(value: Integer) -> String {
    if value < 0 { format!("(- {})", -value) } else { value.to_string() }
}

pub fn name(sign: Sign, term: Term) -> String {
    format!("{}{}", if sign == Signed { 's' } else { 'u' }, term.index())
}

fn range(sign: Sign, width: u32) -> [String; 2] {
    [Bits::min_value(width, sign), Bits::max_value(width, sign)].map(|end| numeral(end.to_integer(sign)))
}

fn within(sign: Sign, width: u32, value: &str) -> String {
    let [min, max] = range(sign, width);
    format!("(<= {min} {value} {max})")
}

/// Brings into range a value that is at most one turn out.
fn wrapped_once(sign: Sign, width: u32, value: &str) -> String {
    let ([min, max], turn) = (range(sign, width), power(width));
    format!("(ite (< {value} {min}) (+ {value} {turn}) (ite (> {value} {max}) (- {value} {turn}) {value}))")
}

fn wrapped(sign: Sign, width: u32, value: &str) -> String {
    let [min, _] = range(sign, width);
    format!("(ite {} {value} (+ (mod (- {value} {min}) {}) {min}))", within(sign, width, value), power(width))
}

enum Meaning {
    Truth(String),
    Number(Sign, String),
    Free,
}

use Meaning::{Free, Number, Truth};

struct Writer<'a> {
    terms: &'a mut Terms,
    script: String,
    /// The reading of terms that have none of their own: that of most operations.
    usual: Sign,
}

/// Asserts `goal`, or something weaker. Also gives the applications of symbols.
pub fn assertions(terms: &mut Terms, goal: Term) -> (String, Vec<Term>) {
    let order = terms.reachable(&[goal]);
    let vote = |&term: &Term| match terms.op(term) {
        Some(Op::Div(sign) | Op::Rem(sign) | Op::MulOverflows(sign)) => {
            if sign == Signed {
                3
            } else {
                -3
            }
        }
        Some(Op::Less(sign) | Op::AddOverflows(sign) | Op::SubOverflows(sign)) => {
            if sign == Signed {
                1
            } else {
                -1
            }
        }
        _ => 0,
    };
    let usual = if order.iter().map(vote).sum::<i64>() > 0 { Signed } else { Unsigned };
    let mut writer = Writer { terms, script: "(declare-fun bitand (Int Int) Int)\n".into(), usual };
    let (mut declared, mut applications) = (FxHashSet::default(), Vec::new());
    for term in order {
        let node = writer.terms.node(term);
        if let Kind::Symbol(symbol) = node.kind {
            applications.push(term);
            if declared.insert(symbol) {
                let _ = writeln!(writer.script, "(declare-fun f{} ({}) Int)", symbol.0, "Int ".repeat(node.args.len()));
            }
        }
        writer.write(term);
    }
    (format!("{}(assert {goal:?})\n", writer.script), applications)
}

impl Writer<'_> {
    fn write(&mut self, term: Term) {
        let (index, width) = (term.index(), self.terms.width(term));
        let meaning = self.meaning(term);
        let is_free = matches!(meaning, Free) || matches!(self.terms.node(term).kind, Kind::Symbol(_));
        let (sign, value) = match meaning {
            Truth(truth) => {
                let _ = writeln!(self.script, "(define-fun {term:?} () Bool {truth})");
                let _ = writeln!(self.script, "(define-fun u{index} () Int (ite {term:?} 1 0))");
                let _ = writeln!(self.script, "(define-fun s{index} () Int (- u{index}))");
                return;
            }
            Number(sign, value) => (sign, value),
            Free => {
                let _ = writeln!(self.script, "(declare-const free{index} Int)");
                (Unsigned, format!("free{index}"))
            }
        };
        let (own, other) = (name(sign, term), if sign == Signed { Unsigned } else { Signed });
        let converted = match self.terms.facts(term) {
            Some(facts) if facts.is_nonnegative() => own.clone(),
            _ if sign == Signed => format!("(ite (< {own} 0) (+ {own} {}) {own})", power(width)),
            _ => format!("(ite (< {own} {}) {own} (- {own} {}))", power(width - 1), power(width)),
        };
        let _ = writeln!(self.script, "(define-fun {own} () Int {value})");
        let _ = writeln!(self.script, "(define-fun {} () Int {converted})", name(other, term));
        if width == 1 {
            let _ = writeln!(self.script, "(define-fun {term:?} () Bool (distinct {own} 0))");
        }
        if is_free {
            self.bound(term, sign);
        }
    }

    /// Keeps a free number within its range.
    fn bound(&mut self, term: Term, sign: Sign) {
        let [min, max] = match (self.terms.facts(term), sign) {
            (Some(facts), Unsigned) => [facts.unsigned.0, facts.unsigned.1].map(|end| end.to_string()),
            (Some(facts), Signed) => [facts.signed.0, facts.signed.1].map(|end| numeral(end.into())),
            (None, _) => range(sign, self.terms.width(term)),
        };
        let _ = writeln!(self.script, "(assert (<= {min} {} {max}))", name(sign, term));
    }

    fn meaning(&mut self, term: Term) -> Meaning {
        let node = self.terms.node(term).clone();
        let truths = node.args.iter().map(|arg| format!("{arg:?}")).join(" ");
        match node.kind {
            Kind::Const(bits) => Number(self.usual, numeral(bits.to_integer(self.usual))),
            Kind::Symbol(symbol) if node.args.is_empty() => Number(self.usual, format!("f{}", symbol.0)),
            Kind::Symbol(symbol) => Number(
                self.usual,
                format!("(f{} {})", symbol.0, node.args.iter().map(|&arg| name(self.usual, arg)).join(" ")),
            ),
            Kind::Op(op @ (Op::Not | Op::And | Op::Or | Op::Xor | Op::Ite)) if node.width == 1 => {
                Truth(format!("({} {truths})", format!("{op:?}").to_lowercase()))
            }
            Kind::Op(op) => self.operation(op, &node.args, node.width),
        }
    }

    fn operation(&mut self, op: Op, args: &[Term], width: u32) -> Meaning {
        let (a, b) = (args[0], args[args.len() - 1]);
        let (usual, operand_width) = (self.usual, self.terms.width(a));
        let both = |operator: &str, sign| format!("({operator} {} {})", name(sign, a), name(sign, b));
        let overflows = |operator, sign| Truth(format!("(not {})", within(sign, operand_width, &both(operator, sign))));
        match op {
            Op::Ite => Number(usual, format!("(ite {a:?} {} {})", name(usual, args[1]), name(usual, b))),
            Op::Eq => Truth(both("=", usual)),
            Op::Less(sign) => Truth(both("<", sign)),
            Op::AddOverflows(sign) => overflows("+", sign),
            Op::SubOverflows(sign) => overflows("-", sign),
            Op::MulOverflows(sign) => overflows("*", sign),
            Op::Not if usual == Signed => Number(Signed, format!("(- (- 1) {})", name(Signed, a))),
            Op::Not => Number(Unsigned, format!("(- {} {})", power(width) - 1, name(Unsigned, a))),
            Op::Neg => Number(usual, wrapped_once(usual, width, &format!("(- {})", name(usual, a)))),
            Op::Add | Op::Sub | Op::Mul => self.ring(op, a, b),
            Op::Div(sign) | Op::Rem(sign) => self.division(op, sign, a, b),
            Op::Shl | Op::Shr(_) if width <= MAX_SHIFT_WIDTH => {
                let amount = name(Unsigned, b);
                let cases = (0..width).map(|count| format!("(ite (= {amount} {count}) {} ", power(count))).join("");
                let factor = format!("{cases}{}{}", power(width), ")".repeat(width as usize));
                match op {
                    Op::Shr(sign) => Number(sign, format!("(div {} {factor})", name(sign, a))),
                    _ => Number(usual, wrapped(usual, width, &format!("(* {} {factor})", name(usual, a)))),
                }
            }
            Op::Extract { low, .. } if low + 1 == operand_width => Truth(format!("(< {} 0)", name(Signed, a))),
            Op::Extract { low, .. } if low + width == operand_width => {
                Number(usual, format!("(div {} {})", name(usual, a), power(low)))
            }
            Op::Extract { low, .. } => {
                Number(Unsigned, format!("(mod (div {} {}) {})", name(usual, a), power(low), power(width)))
            }
            Op::Concat => Number(
                usual,
                format!("(+ (* {} {}) {})", power(self.terms.width(b)), name(usual, a), name(Unsigned, b)),
            ),
            Op::Extend(sign, _) => Number(sign, name(sign, a)),
            Op::And | Op::Or | Op::Xor => {
                let (sum, both) = (both("+", Unsigned), self.conjunction(a, b));
                Number(
                    Unsigned,
                    match op {
                        Op::And => both,
                        Op::Or => format!("(- {sum} {both})"),
                        _ => format!("(- {sum} (* 2 {both}))"),
                    },
                )
            }
            _ => Free,
        }
    }

    /// The unsigned value of `a & b`: exact for a mask of a few runs of ones, and else a bounded function.
    fn conjunction(&mut self, a: Term, b: Term) -> String {
        let (x, y, width) = (name(Unsigned, a), name(Unsigned, b), self.terms.width(a));
        if let Some(mask) = self.terms.as_const(b) {
            let changes = mask.xor(&mask.shl_by(1));
            let edges: Vec<u32> = (0..width).filter(|&index| changes.bit(index)).chain([width]).collect();
            if edges.len() <= 2 * MAX_RUNS + 1 {
                let run =
                    |(low, high): (&u32, &u32)| format!("(- (mod {x} {}) (mod {x} {}))", power(*high), power(*low));
                return format!("(+ 0 0 {})", edges.iter().tuples().map(run).join(" "));
            }
        }
        let both = format!("(bitand {x} {y})");
        let least = format!("(- (+ {x} {y}) {})", power(width) - 1u8);
        let _ = writeln!(self.script, "(assert (and (<= 0 {both} {x}) (<= {least} {both} {y})))");
        both
    }

    fn ring(&mut self, op: Op, a: Term, b: Term) -> Meaning {
        let operator = if op == Op::Add {
            "+"
        } else if op == Op::Sub {
            "-"
        } else {
            "*"
        };
        let exact = [self.usual, Unsigned, Signed].into_iter().find(|&sign| self.terms.is_exact(op, sign, a, b));
        let (sign, width) = (exact.unwrap_or(self.usual), self.terms.width(a));
        // A constant is read as signed where that is all the same, as it is then small.
        let second = match self.terms.as_const(b) {
            Some(bits) if exact.is_none() => numeral(bits.signed()),
            _ => name(sign, b),
        };
        let value = format!("({operator} {} {second})", name(sign, a));
        Number(
            sign,
            match (exact, op) {
                (Some(_), _) => value,
                (None, Op::Mul) => wrapped(sign, width, &value),
                (None, _) => wrapped_once(sign, width, &value),
            },
        )
    }

    fn division(&mut self, op: Op, sign: Sign, a: Term, b: Term) -> Meaning {
        let (x, y, width) = (name(sign, a), name(sign, b), self.terms.width(a));
        let (operator, by_zero) = match (op, sign) {
            (Op::Rem(_), _) => ("mod", x.clone()),
            (_, Unsigned) => ("div", (power(width) - 1u8).to_string()),
            (_, Signed) => ("div", format!("(ite (< {x} 0) 1 (- 1))")),
        };
        let mut value = format!("({operator} {x} {y})");
        if sign == Signed {
            value = format!("(ite (< {x} 0) (- ({operator} (- {x}) {y})) {value})");
        }
        let value = format!("(ite (= {y} 0) {by_zero} {value})");
        Number(sign, if op == Op::Div(Signed) { wrapped_once(Signed, width, &value) } else { value })
    }
}
