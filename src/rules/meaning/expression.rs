//! The value of a constant expression, lane by lane.

use super::{Evaluator, Machine};
use crate::ir::{BinaryOp, Type};
use crate::num::Sign::{self, Signed, Unsigned};
use crate::num::{Bits, Format, Rational, float};
use crate::rules::infer::block_size;
use crate::rules::{Estimate, Function, Kind, Literal, Measure, NodeId};
use crate::smt::Op;

impl<M: Machine> Evaluator<'_, M> {
    /// One lane of a constant expression.
    pub fn value(&mut self, id: NodeId, lane: u32) -> M::Value {
        let (node, width) = (&self.rule[id], self.width(id));
        match &node.kind {
            Kind::Literal(literal) => self.machine.constant(literal.bits(self.scalar(id))),
            Kind::Lane => self.number(width, lane),
            Kind::Aggregate => self.value(node.operands[lane as usize], 0),
            Kind::Measure(measure) => self.number(width, self.measure(*measure, node.operands[0])),
            Kind::Function(function) => self.function(*function, id, lane),
            Kind::Operator(op) => {
                let [a, b] = [0, 1].map(|side| self.value(node.operands[side], lane));
                match self.scalar(id).format() {
                    Some(format) => self.float_operator(*op, format, &a, &b),
                    None => self.operator(*op, width, &a, &b),
                }
            }
            Kind::Estimate(estimate) => {
                let (operand, from) = (node.operands[0], self.width(node.operands[0]));
                let value = if self.rule[operand].kind.is_register() {
                    self.machine.estimate(*estimate, operand, lane)
                } else {
                    let exact = self.value(operand, lane);
                    self.sharpest(*estimate, &exact, from)
                };
                self.resize(&value, from, width, Unsigned)
            }
            _ => self.machine.leaf(id, lane),
        }
    }

    fn measure(&self, measure: Measure, of: NodeId) -> i64 {
        match measure {
            Measure::Width => self.width(of).into(),
            Measure::Lanes => self.lanes(of).into(),
            Measure::Precision => self.format(of).precision().into(),
            Measure::MaxExponent => self.format(of).max_exponent().into(),
            Measure::MinExponent => self.format(of).min_exponent().into(),
        }
    }

    /// The estimate of a value that is known exactly.
    fn sharpest(&mut self, estimate: Estimate, value: &M::Value, width: u32) -> M::Value {
        match estimate {
            Estimate::KnownZeros => self.unary(Op::Not, value),
            Estimate::SignBits => {
                let signs = self.with(Op::Shr(Signed), value, width, width - 1);
                let magnitude = self.binary(Op::Xor, value, &signs);
                self.unary(Op::LeadingZeros, &magnitude)
            }
            _ => value.clone(),
        }
    }

    /// Whether `claim` is a true estimate of `value`.
    pub fn bounds(&mut self, estimate: Estimate, claim: &M::Value, value: &M::Value, width: u32) -> M::Value {
        match estimate {
            Estimate::KnownZeros | Estimate::KnownOnes => {
                let known = self.sharpest(estimate, value, width);
                let confirmed = self.binary(Op::And, claim, &known);
                self.binary(Op::Eq, &confirmed, claim)
            }
            Estimate::SignBits => {
                let spare = self.with(Op::Sub, claim, width, 1);
                self.survives_shift(value, &spare, Signed)
            }
            Estimate::UnsignedMin => self.negated(Op::Less(Unsigned), value, claim),
            Estimate::UnsignedMax => self.negated(Op::Less(Unsigned), claim, value),
            Estimate::SignedMin => self.negated(Op::Less(Signed), value, claim),
            Estimate::SignedMax => self.negated(Op::Less(Signed), claim, value),
        }
    }

    pub(super) fn survives_shift(&mut self, value: &M::Value, amount: &M::Value, sign: Sign) -> M::Value {
        let shifted = self.binary(Op::Shl, value, amount);
        let restored = self.binary(Op::Shr(sign), &shifted, amount);
        self.binary(Op::Eq, &restored, value)
    }

    fn operator(&mut self, op: BinaryOp, width: u32, a: &M::Value, b: &M::Value) -> M::Value {
        let primitive = match op {
            BinaryOp::Add => Op::Add,
            BinaryOp::Sub => Op::Sub,
            BinaryOp::Mul => Op::Mul,
            BinaryOp::UDiv => Op::Div(Unsigned),
            BinaryOp::SDiv => Op::Div(Signed),
            BinaryOp::URem => Op::Rem(Unsigned),
            BinaryOp::SRem => Op::Rem(Signed),
            BinaryOp::Shl => Op::Shl,
            BinaryOp::LShr => Op::Shr(Unsigned),
            BinaryOp::AShr => Op::Shr(Signed),
            BinaryOp::And => Op::And,
            BinaryOp::Or => Op::Or,
            BinaryOp::Xor => Op::Xor,
        };
        let (Op::Div(sign) | Op::Rem(sign)) = primitive else { return self.binary(primitive, a, b) };
        self.require_nonzero(b, width);
        if sign == Signed {
            let least = self.machine.constant(Bits::min_value(width, Signed));
            let (is_least, by_minus_one) = (self.binary(Op::Eq, a, &least), self.with(Op::Eq, b, width, -1));
            let fits = self.negated(Op::And, &is_least, &by_minus_one);
            self.require(&fits);
        }
        // A division that is not reached must do no harm.
        let (reached, zero, one) = (self.reached.clone(), self.number(width, 0), self.number(width, 1));
        let (a, b) = (self.choose(&reached, a, &zero), self.choose(&reached, b, &one));
        self.binary(primitive, &a, &b)
    }

    pub(super) fn is_nonzero(&mut self, value: &M::Value, width: u32) -> M::Value {
        let zero = self.number(width, 0);
        self.negated(Op::Eq, value, &zero)
    }

    fn require_nonzero(&mut self, value: &M::Value, width: u32) {
        let nonzero = self.is_nonzero(value, width);
        self.require(&nonzero);
    }

    fn float_operator(&mut self, op: BinaryOp, format: Format, a: &M::Value, b: &M::Value) -> M::Value {
        match op {
            BinaryOp::Add => self.binary(Op::FAdd(format), a, b),
            BinaryOp::Sub => {
                let negated = self.unary(Op::FNeg(format), b);
                self.binary(Op::FAdd(format), a, &negated)
            }
            BinaryOp::Mul => self.binary(Op::FMul(format), a, b),
            BinaryOp::SDiv => self.binary(Op::FDiv(format), a, b),
            _ => self.binary(Op::FRem(format), a, b),
        }
    }

    fn function(&mut self, function: Function, id: NodeId, lane: u32) -> M::Value {
        use Function::*;
        let (operands, width) = (&self.rule[id].operands, self.width(id));
        match function {
            Element => return self.element(operands[0], operands[1]),
            Deinterleave | Interleave => {
                let block = block_size(&self.rule[operands[0]].kind).expect("inference checked the size");
                let (within, half) = (lane % block, block / 2);
                let from = if function == Deinterleave {
                    within % half * 2 + within / half
                } else {
                    within % 2 * half + within / 2
                };
                return self.number(width, lane - within + from);
            }
            _ => {}
        }
        let (a, from) = (self.value(operands[0], lane), self.width(operands[0]));
        match (function, self.scalar(id).format()) {
            (Neg, Some(format)) => self.unary(Op::FNeg(format), &a),
            (Abs, Some(format)) => self.unary(Op::FAbs(format), &a),
            (SiToFp, Some(format)) => self.unary(Op::IntToFloat(Signed, format), &a),
            (UiToFp, Some(format)) => self.unary(Op::IntToFloat(Unsigned, format), &a),
            (_, Some(format)) => self.convert(&a, self.format(operands[0]), format),
            (FpToSi, _) => self.truncated(&a, self.format(operands[0]), Signed, width),
            (FpToUi, _) => self.truncated(&a, self.format(operands[0]), Unsigned, width),
            (Neg, _) => self.unary(Op::Neg, &a),
            (Not, _) => self.unary(Op::Not, &a),
            (Abs, _) => {
                let (negative, negated) = (self.with(Op::Less(Signed), &a, width, 0), self.unary(Op::Neg, &a));
                self.choose(&negative, &negated, &a)
            }
            (Max | Min | UMax | UMin, _) => {
                let b = self.value(operands[1], lane);
                let less = self.binary(Op::Less(if matches!(function, Max | Min) { Signed } else { Unsigned }), &a, &b);
                if matches!(function, Min | UMin) { self.choose(&less, &a, &b) } else { self.choose(&less, &b, &a) }
            }
            (LowBits, _) => self.mask(Op::Shl, &a, from, width),
            (HighBits, _) => self.mask(Op::Shr(Unsigned), &a, from, width),
            (SExt | SExtOrTrunc, _) => self.resize(&a, from, width, Signed),
            (ZExt | Trunc | ZExtOrTrunc, _) => self.resize(&a, from, width, Unsigned),
            _ => {
                let count = self.count(function, &a, from);
                self.resize(&count, from, width, Unsigned)
            }
        }
    }

    fn count(&mut self, function: Function, a: &M::Value, width: u32) -> M::Value {
        let total = match function {
            Function::CountLeadingZeros => return self.unary(Op::LeadingZeros, a),
            Function::CountTrailingZeros => return self.unary(Op::TrailingZeros, a),
            Function::CountPopulation => return self.unary(Op::CountOnes, a),
            Function::Log2 => {
                self.require_nonzero(a, width);
                width - 1
            }
            _ => width,
        };
        let (total, zeros) = (self.number(width, total), self.unary(Op::LeadingZeros, a));
        self.binary(Op::Sub, &total, &zeros)
    }

    /// The bits that a shift by `count` vacates.
    fn mask(&mut self, shift: Op, count: &M::Value, from: u32, width: u32) -> M::Value {
        let mut amount = self.resize(count, from, width, Unsigned);
        if from > width {
            let (within, all) = (self.with(Op::Less(Unsigned), count, from, width), self.number(width, width));
            amount = self.choose(&within, &amount, &all);
        }
        let ones = self.number(width, -1);
        self.negated(shift, &ones, &amount)
    }

    pub(super) fn convert(&mut self, value: &M::Value, from: Format, to: Format) -> M::Value {
        if from == to { value.clone() } else { self.unary(Op::FConvert { from, to }, value) }
    }

    /// With two more bits, a value that saturates is one that does not fit.
    fn truncated(&mut self, value: &M::Value, format: Format, sign: Sign, width: u32) -> M::Value {
        let wide = self.unary(Op::FloatToInt(format, Signed, width + 2), value);
        let narrow = self.resize(&wide, width + 2, width, sign);
        let restored = self.resize(&narrow, width, width + 2, sign);
        for needed in [self.binary(Op::Eq, &restored, &wide), self.binary(Op::FEq(format), value, value)] {
            self.require(&needed);
        }
        narrow
    }

    fn element(&mut self, vector: NodeId, index: NodeId) -> M::Value {
        let (position, from) = (self.value(index, 0), self.width(index));
        let (position, width) = (self.resize(&position, from, from.max(32), Unsigned), from.max(32));
        let within = self.with(Op::Less(Unsigned), &position, width, self.lanes(vector));
        self.require(&within);
        self.lane_at(vector, &position, width)
    }

    pub(super) fn lane_at(&mut self, vector: NodeId, position: &M::Value, width: u32) -> M::Value {
        let first = self.value(vector, 0);
        (1..self.lanes(vector)).fold(first, |earlier, lane| {
            let (here, value) = (self.with(Op::Eq, position, width, lane), self.value(vector, lane));
            self.choose(&here, &value, &earlier)
        })
    }
}

impl Literal {
    /// As a number of this scalar type. A float is rounded to the nearest.
    pub fn bits(&self, ty: &Type) -> Bits {
        let width = ty.scalar_width().expect("a literal is a number");
        match (self, ty.format()) {
            (Literal::Float(value), format) => float::from_f64(format.expect("inference made it a float"), *value),
            (Literal::Decimal(value), Some(format)) => float::from_rational(format, &Rational::from(value)),
            (Literal::Hex { value, digits: 16 }, Some(format)) if format != Format::DOUBLE => {
                float::convert(Format::DOUBLE, format, &Bits::from_integer(64, value.clone()))
            }
            (Literal::Decimal(value) | Literal::Hex { value, .. }, _) => match value.to_i128() {
                Some(small) => Bits::from_i128(width, small),
                None => Bits::from_integer(width, value.clone()),
            },
        }
    }
}
