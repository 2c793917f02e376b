//! Solves for the source's free choices, by undoing the operations between them and the wanted result.

use rustc_hash::FxHashSet;

use super::problem::{Formula, Problem};
use super::witness::Witness;
use crate::encode::VariableKind;
use crate::num::{Bits, Format, Integer, Sign};
use crate::semantics::{Choice, payload};
use crate::smt::{Kind, Op, Term};

/// Past this depth a guess is no better than none.
const DEEPEST: u32 = 48;

struct Pursuit<'p, 'd> {
    problem: &'p Problem<'d>,
    witness: &'p mut Witness,
    /// The terms that hold a choice with no witness yet, and have not been visited.
    open: FxHashSet<Term>,
    /// The NaN that the result is to be.
    nan: Option<(Format, Formula<'d>)>,
}

/// Guesses the choices under `term` that have no witness yet, so that it equals `wanted`.
pub fn pursue<'d>(problem: &Problem<'d>, witness: &mut Witness, term: Term, wanted: Formula<'d>) {
    let domain = problem.domain;
    let (mut open, mut nans) = (FxHashSet::default(), Vec::new());
    for term in domain.terms().reachable(&[term]) {
        let variable = domain.variable(term).filter(|variable| variable.set().is_none() && !witness.has(term));
        if let Some(VariableKind::Choice(Choice::Nan(format))) = variable.map(|variable| variable.kind) {
            nans.push((term, format));
        } else if variable.is_some()
            || matches!(domain.terms().node(term).kind, Kind::Op(Op::WithNan(_)))
            || domain.terms().node(term).args.iter().any(|arg| open.contains(arg))
        {
            open.insert(term);
        }
    }
    let mut pursuit = Pursuit { problem, witness, open, nan: None };
    pursuit.descend(term, wanted, 0);
    // The payload that is wanted at the end must come through every operation before it.
    let whole =
        nans.iter().rev().find(|(_, format)| format.width() == wanted.width()).map(|&(_, format)| (format, wanted));
    if let Some((from, nan)) = pursuit.nan.or(whole) {
        for (choice, to) in nans {
            let high = nan.negative().above(nan.literal(Bits::ones(to.exponent_bits.into())));
            witness.offer(problem, choice, high.above(payload(nan, from, to)).raw);
        }
    }
}

impl<'d> Pursuit<'_, 'd> {
    fn descend(&mut self, term: Term, wanted: Formula<'d>, depth: u32) {
        if depth > DEEPEST || !self.open.remove(&term) {
            return;
        }
        let domain = self.problem.domain;
        if domain.variable(term).is_some() {
            let wanted = self.witness.legal(self.problem, term, wanted.raw);
            self.witness.offer(self.problem, term, wanted);
            return;
        }
        let node = domain.terms().node(term).clone();
        let Kind::Op(op) = node.kind else { return };
        let is_negation = |arm| matches!(domain.terms().node(arm).kind, Kind::Op(Op::FNeg(_)));
        let pieces = match op {
            // A NaN passes a choice of the sign of zero by the second arm.
            Op::Ite if node.args[1..].iter().any(|&arm| is_negation(arm)) => vec![(2, wanted), (1, wanted)],
            Op::Ite => vec![(1, wanted), (2, wanted)],
            Op::Concat => {
                let low = domain.word(node.args[1]).width();
                vec![(0, wanted.extract(low, node.width - low)), (1, wanted.extract(0, low))]
            }
            Op::WithNan(format) => {
                self.nan.get_or_insert((format, wanted));
                vec![(0, wanted)]
            }
            _ => {
                let Some(position) = node.args.iter().position(|arg| self.open.contains(arg)) else { return };
                let operand = domain.word(node.args[position]);
                let other = node.args[node.args.len() - 1 - position];
                let other = if other == operand.raw { operand } else { self.witness.complete(self.problem, other) };
                Vec::from_iter(undo(op, position, operand, other, wanted).map(|wanted| (position, wanted)))
            }
        };
        for (position, wanted) in pieces {
            self.descend(node.args[position], wanted, depth + 1);
        }
    }
}

/// A value for the operand at `position` that gives `wanted`, as often as any does.
fn undo<'d>(
    op: Op,
    position: usize,
    operand: Formula<'d>,
    other: Formula<'d>,
    wanted: Formula<'d>,
) -> Option<Formula<'d>> {
    let first = position == 0;
    Some(match op {
        Op::Not | Op::Neg | Op::FNeg(_) => wanted.unary(op),
        Op::Extract { low, .. } => wanted.resize(Sign::Unsigned, operand.width()) << operand.number(low),
        Op::Extend(..) => wanted.extract(0, operand.width()),
        Op::FConvert { from, to } => wanted.unary(Op::FConvert { from: to, to: from }),
        Op::FloatToInt(format, sign, _) => wanted.unary(Op::IntToFloat(sign, format)),
        Op::IntToFloat(sign, format) => wanted.unary(Op::FloatToInt(format, sign, operand.width())),
        Op::And | Op::Or | Op::FAbs(_) | Op::FRound(..) => wanted,
        _ if other.raw == operand.raw => return None,
        Op::Xor => wanted ^ other,
        Op::Add => wanted - other,
        Op::Sub if first => wanted + other,
        Op::Sub => other - wanted,
        Op::Mul => other
            .known()
            .map_or_else(|| wanted.binary(Op::Div(Sign::Unsigned), other), |factor| unmultiply(wanted, &factor)),
        Op::Div(_) if first => wanted * other,
        Op::Shl if first => wanted.shr(Sign::Unsigned, other),
        Op::Shr(_) if first => wanted << other,
        Op::Eq => wanted.select(other, !other),
        Op::Less(sign) if first => wanted.select(other.min_value(sign), other.max_value(sign)),
        Op::Less(sign) => wanted.select(other.max_value(sign), other.min_value(sign)),
        Op::Rem(_) | Op::FAdd(_) | Op::FMul(_) | Op::FDiv(_) | Op::FRem(_) => wanted,
        _ => return None,
    })
}

/// Divides modulo a power of two: shifts out the factor's twos, and inverts the odd rest.
fn unmultiply<'d>(product: Formula<'d>, factor: &Bits) -> Formula<'d> {
    let (width, twos) = (factor.width(), factor.trailing_zeros());
    let inverse = factor.lshr_by(twos).unsigned().invert(&(Integer::from(1) << width)).unwrap_or_default();
    product.shr(Sign::Unsigned, product.number(twos)) * product.literal(Bits::from_integer(width, inverse))
}
