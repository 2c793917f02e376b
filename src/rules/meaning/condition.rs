//! The truth of comparisons and predicates.

use super::{Evaluator, Machine};
use crate::ir::IntPredicate;
use crate::num::Sign::{self, Signed, Unsigned};
use crate::num::{Bits, FloatClass, Format, Rounding};
use crate::rules::{Kind, NodeId, Predicate};
use crate::smt::Op;

impl<M: Machine> Evaluator<'_, M> {
    pub fn condition(&mut self, id: NodeId) -> M::Value {
        let node = &self.rule[id];
        match node.kind {
            Kind::Not => {
                let inner = self.condition(node.operands[0]);
                self.unary(Op::Not, &inner)
            }
            Kind::And | Kind::Or => {
                let first = self.condition(node.operands[0]);
                let go_on = if node.kind == Kind::And { first.clone() } else { self.unary(Op::Not, &first) };
                let second = self.given(&go_on, |this| this.condition(node.operands[1]));
                self.choose(&go_on, &second, &first)
            }
            _ if self.rule.registers_in(id).is_empty() => self.in_every_lane(id),
            _ => M::fact(self, id),
        }
    }

    pub fn in_every_lane(&mut self, atom: NodeId) -> M::Value {
        let lanes = self.rule[atom].arguments().first().map_or(1, |&first| self.lanes(first));
        let first = self.atom(atom, 0);
        (1..lanes).fold(first, |others, lane| {
            let holds = self.atom(atom, lane);
            self.binary(Op::And, &others, &holds)
        })
    }

    /// One lane of a comparison or predicate, with any registers read as the values that they have.
    pub fn atom(&mut self, id: NodeId, lane: u32) -> M::Value {
        let node = &self.rule[id];
        let values: Vec<_> = match node.kind {
            Kind::Predicate(Predicate::HasOneUse) => return self.number(1, true),
            _ => node.arguments().iter().map(|&operand| self.value(operand, lane)).collect(),
        };
        match (&node.kind, self.scalar(node.operands[0]).format()) {
            (Kind::Compare(predicate), None) => {
                let widths = [0, 1].map(|side| self.width(node.operands[side]));
                let (width, sign) = (widths[0].max(widths[1]), predicate.sign().unwrap_or(Unsigned));
                let [a, b] = [0, 1].map(|side| self.resize(&values[side], widths[side], width, sign));
                self.compare(*predicate, &a, &b)
            }
            (Kind::Compare(predicate), Some(format)) => self.compare_floats(*predicate, format, &values[0], &values[1]),
            (Kind::Predicate(predicate), Some(format)) => self.float_predicate(*predicate, format, id, &values),
            (Kind::Predicate(predicate @ (Predicate::IsPermutation | Predicate::AreInverse)), _) => {
                self.mask_predicate(*predicate, id, &values[values.len() - 1], lane)
            }
            (Kind::Predicate(predicate), _) => self.predicate(*predicate, self.width(node.operands[0]), &values),
            _ => unreachable!("the parser keeps conditions and values apart"),
        }
    }

    fn compare(&mut self, predicate: IntPredicate, a: &M::Value, b: &M::Value) -> M::Value {
        use IntPredicate::*;
        let less = Op::Less(predicate.sign().unwrap_or(Unsigned));
        match predicate {
            Eq => self.binary(Op::Eq, a, b),
            Ne => self.negated(Op::Eq, a, b),
            Ult | Slt => self.binary(less, a, b),
            Ugt | Sgt => self.binary(less, b, a),
            Uge | Sge => self.negated(less, a, b),
            Ule | Sle => self.negated(less, b, a),
        }
    }

    fn compare_floats(&mut self, predicate: IntPredicate, format: Format, a: &M::Value, b: &M::Value) -> M::Value {
        use IntPredicate::*;
        let (low, high) = if matches!(predicate, Sgt | Sge) { (b, a) } else { (a, b) };
        match predicate {
            Eq => self.binary(Op::FEq(format), a, b),
            Ne => self.negated(Op::FEq(format), a, b),
            Slt | Sgt => self.binary(Op::FLess(format), low, high),
            _ => {
                let (less, equal) = (self.binary(Op::FLess(format), low, high), self.binary(Op::FEq(format), a, b));
                self.binary(Op::Or, &less, &equal)
            }
        }
    }

    fn predicate(&mut self, predicate: Predicate, width: u32, values: &[M::Value]) -> M::Value {
        use Predicate::*;
        let (a, b) = (&values[0], &values[values.len() - 1]);
        let sign = predicate.sign();
        match predicate {
            WillNotOverflowSignedAdd | WillNotOverflowUnsignedAdd => self.negated(Op::AddOverflows(sign), a, b),
            WillNotOverflowSignedSub | WillNotOverflowUnsignedSub => self.negated(Op::SubOverflows(sign), a, b),
            WillNotOverflowSignedMul | WillNotOverflowUnsignedMul => self.negated(Op::MulOverflows(sign), a, b),
            WillNotOverflowSignedShl | WillNotOverflowUnsignedShl => {
                let (within, survives) =
                    (self.with(Op::Less(Unsigned), b, width, width), self.survives_shift(a, b, sign));
                self.binary(Op::And, &within, &survives)
            }
            MaskedValueIsZero => self.are_disjoint(a, b, width),
            IsNegative => self.with(Op::Less(Signed), a, width, 0),
            IsSignBit => {
                let sign_bit = self.machine.constant(Bits::min_value(width, Signed));
                self.binary(Op::Eq, a, &sign_bit)
            }
            _ => self.is_run_of_ones(predicate, a, width),
        }
    }

    fn are_disjoint(&mut self, a: &M::Value, b: &M::Value, width: u32) -> M::Value {
        let common = self.binary(Op::And, a, b);
        self.with(Op::Eq, &common, width, 0)
    }

    fn is_run_of_ones(&mut self, predicate: Predicate, a: &M::Value, width: u32) -> M::Value {
        let below = self.with(Op::Sub, a, width, 1);
        let neighbour = match predicate {
            Predicate::IsMask => self.with(Op::Add, a, width, 1),
            Predicate::IsShiftedMask => {
                let filled = self.binary(Op::Or, a, &below);
                self.with(Op::Add, &filled, width, 1)
            }
            _ => below,
        };
        let is_run = self.are_disjoint(a, &neighbour, width);
        if predicate == Predicate::IsPowerOf2OrZero {
            return is_run;
        }
        let nonzero = self.is_nonzero(a, width);
        self.binary(Op::And, &is_run, &nonzero)
    }

    /// `entry` is this lane of the last mask.
    fn mask_predicate(&mut self, predicate: Predicate, id: NodeId, entry: &M::Value, lane: u32) -> M::Value {
        let mask = self.rule[id].operands[0];
        let within = self.with(Op::Less(Unsigned), entry, 32, self.lanes(mask));
        if predicate == Predicate::AreInverse {
            let origin = self.lane_at(mask, entry, 32);
            let returns = self.with(Op::Eq, &origin, 32, lane);
            return self.binary(Op::And, &within, &returns);
        }
        (0..lane).fold(within, |holds, earlier| {
            let other = self.value(mask, earlier);
            let differs = self.negated(Op::Eq, entry, &other);
            self.binary(Op::And, &holds, &differs)
        })
    }

    fn float_predicate(&mut self, predicate: Predicate, format: Format, id: NodeId, values: &[M::Value]) -> M::Value {
        let other = self.format(*self.rule[id].operands.last().expect("a predicate has an argument"));
        let same = match predicate {
            Predicate::Holds => return self.number(1, format.holds(other)),
            Predicate::IsExactIn => {
                let rounded = self.convert(&values[0], format, other);
                self.convert(&rounded, other, format)
            }
            Predicate::IsInteger => self.unary(Op::FRound(format, Rounding::TowardZero), &values[0]),
            _ => return self.unary(Op::FIs(format, predicate.classes()), &values[0]),
        };
        let (unchanged, in_class) =
            (self.binary(Op::FEq(format), &same, &values[0]), Op::FIs(format, predicate.classes()));
        let in_class = self.unary(in_class, &values[0]);
        self.binary(Op::And, &unchanged, &in_class)
    }
}

impl Predicate {
    /// How a predicate on integers orders them.
    pub(in crate::rules) fn sign(self) -> Sign {
        use Predicate::*;
        match self {
            WillNotOverflowSignedAdd | WillNotOverflowSignedSub | WillNotOverflowSignedMul => Signed,
            WillNotOverflowSignedShl | IsNegative => Signed,
            _ => Unsigned,
        }
    }

    /// The classes outside which a predicate on a float is false.
    pub(in crate::rules) fn classes(self) -> FloatClass {
        use FloatClass as Class;
        match self {
            Predicate::IsFinite | Predicate::IsInteger => !(Class::NAN | Class::INFINITY),
            Predicate::IsNormal => Class::NORMAL,
            Predicate::CannotBeNegativeZero => !Class::NEG_ZERO,
            Predicate::IsNegative => Class::NEG_INFINITY | Class::NEG_NORMAL | Class::NEG_SUBNORMAL | Class::NEG_ZERO,
            _ => !Class::NAN,
        }
    }
}
