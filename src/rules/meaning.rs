//! What constant expressions and conditions mean, written once over a machine that computes or emits IR.

use super::infer::block_size;
use super::{Estimate, Function, Kind, Literal, Measure, NodeId, Predicate, Rule, Typing};
use crate::ir::{BinaryOp, IntPredicate, Type};
use crate::num::Sign::{self, Signed, Unsigned};
use crate::num::{Bits, FloatClass, Format, Rational, Rounding, float};
use crate::smt::Op;

pub trait Machine: Sized {
    type Value: Clone;

    fn constant(&mut self, bits: Bits) -> Self::Value;
    fn apply(&mut self, op: Op, operands: &[&Self::Value]) -> Self::Value;
    /// One lane of a symbolic constant or a register.
    fn leaf(&mut self, node: NodeId, lane: u32) -> Self::Value;
    /// In the register's own type.
    fn estimate(&mut self, estimate: Estimate, register: NodeId, lane: u32) -> Self::Value;
    /// Unless the condition holds, what is being evaluated is undefined.
    fn require(&mut self, condition: Self::Value);
    /// Whether a comparison or predicate on registers is known to hold.
    fn fact(evaluator: &mut Evaluator<Self>, atom: NodeId) -> Self::Value;
}

pub struct Evaluator<'a, M: Machine> {
    pub rule: &'a Rule,
    pub typing: &'a Typing,
    pub machine: M,
    /// Whether `&&` and `||` let evaluation get this far.
    reached: M::Value,
}

impl<'a, M: Machine> Evaluator<'a, M> {
    pub fn new(rule: &'a Rule, typing: &'a Typing, mut machine: M) -> Self {
        Evaluator { rule, typing, reached: machine.constant(Bits::from_bool(true)), machine }
    }

    pub fn scalar(&self, id: NodeId) -> &'a Type {
        self.rule.scalar_of(id, self.typing)
    }

    pub fn width(&self, id: NodeId) -> u32 {
        self.scalar(id).scalar_width().expect("a number has a width")
    }

    pub fn lanes(&self, id: NodeId) -> u32 {
        self.rule.lanes_of(id, self.typing).unwrap_or(1)
    }

    fn format(&self, id: NodeId) -> Format {
        self.scalar(id).format().expect("inference made it a float")
    }

    pub fn number(&mut self, width: u32, value: impl Into<i128>) -> M::Value {
        self.machine.constant(Bits::from_i128(width, value.into()))
    }

    pub fn unary(&mut self, op: Op, a: &M::Value) -> M::Value {
        self.machine.apply(op, &[a])
    }

    pub fn binary(&mut self, op: Op, a: &M::Value, b: &M::Value) -> M::Value {
        self.machine.apply(op, &[a, b])
    }

    pub fn choose(&mut self, condition: &M::Value, then: &M::Value, otherwise: &M::Value) -> M::Value {
        self.machine.apply(Op::Ite, &[condition, then, otherwise])
    }

    /// With a number as the second operand.
    fn with(&mut self, op: Op, a: &M::Value, width: u32, b: impl Into<i128>) -> M::Value {
        let b = self.number(width, b);
        self.binary(op, a, &b)
    }

    fn negated(&mut self, op: Op, a: &M::Value, b: &M::Value) -> M::Value {
        let value = self.binary(op, a, b);
        self.unary(Op::Not, &value)
    }

    pub fn both(&mut self, a: &M::Value, b: &M::Value) -> M::Value {
        let no = self.number(1, false);
        self.choose(a, b, &no)
    }

    pub fn implies(&mut self, a: &M::Value, b: &M::Value) -> M::Value {
        let yes = self.number(1, true);
        self.choose(a, b, &yes)
    }

    fn resize(&mut self, value: &M::Value, from: u32, to: u32, sign: Sign) -> M::Value {
        match from.cmp(&to) {
            std::cmp::Ordering::Less => self.unary(Op::Extend(sign, to), value),
            std::cmp::Ordering::Equal => value.clone(),
            std::cmp::Ordering::Greater => self.unary(Op::Extract { low: 0, width: to }, value),
        }
    }

    pub fn require(&mut self, condition: &M::Value) {
        let needed = self.implies(&self.reached.clone(), condition);
        self.machine.require(needed);
    }

    /// Evaluates something that is reached only if the condition holds.
    pub fn given<T>(&mut self, condition: &M::Value, evaluate: impl FnOnce(&mut Self) -> T) -> T {
        let reached = self.both(&self.reached.clone(), condition);
        self.reached_if(reached, evaluate)
    }

    pub fn unconditionally<T>(&mut self, evaluate: impl FnOnce(&mut Self) -> T) -> T {
        let always = self.number(1, true);
        self.reached_if(always, evaluate)
    }

    fn reached_if<T>(&mut self, reached: M::Value, evaluate: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.reached, reached);
        let value = evaluate(self);
        self.reached = outer;
        value
    }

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

    fn survives_shift(&mut self, value: &M::Value, amount: &M::Value, sign: Sign) -> M::Value {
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

    fn is_nonzero(&mut self, value: &M::Value, width: u32) -> M::Value {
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

    fn convert(&mut self, value: &M::Value, from: Format, to: Format) -> M::Value {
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

    fn lane_at(&mut self, vector: NodeId, position: &M::Value, width: u32) -> M::Value {
        let first = self.value(vector, 0);
        (1..self.lanes(vector)).fold(first, |earlier, lane| {
            let (here, value) = (self.with(Op::Eq, position, width, lane), self.value(vector, lane));
            self.choose(&here, &value, &earlier)
        })
    }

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
    pub(super) fn sign(self) -> Sign {
        use Predicate::*;
        match self {
            WillNotOverflowSignedAdd | WillNotOverflowSignedSub | WillNotOverflowSignedMul => Signed,
            WillNotOverflowSignedShl | IsNegative => Signed,
            _ => Unsigned,
        }
    }

    /// The classes outside which a predicate on a float is false.
    pub(super) fn classes(self) -> FloatClass {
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
