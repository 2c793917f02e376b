//! The closed forms of inductions, and the count of trips.

use super::code::number;
use super::widen::Vectorizer;
use crate::analysis::recurrence::{Atom, Induction, Linear, Recurrence, Step, Trips};
use crate::ir::{BinaryOp, Constant, ConstantKind, Flags, FloatOp, Inst, InstId, IntPredicate, Op, Type, Value};
use crate::num::{Bits, Sign, float};

impl Vectorizer<'_, '_> {
    /// Builds a sum of invariants before the loop.
    fn expand(&mut self, sum: &Linear) -> Value {
        let width = sum.width();
        self.at(self.blocks.check, |this| {
            let terms = sum.terms.iter().fold(number(width, 0), |total, (atom, factor)| {
                let (value, sign) = match atom {
                    Atom::Value(value) => (this.frozen(value), Sign::Unsigned),
                    Atom::Extended(sign, narrow) => (this.expand(narrow), *sign),
                };
                let (op, factor) =
                    if factor.is_negative() { (BinaryOp::Sub, factor.neg()) } else { (BinaryOp::Add, factor.clone()) };
                let value = this.code.resize(value, width, sign);
                let term = this.code.binary(BinaryOp::Mul, value, Constant::int(factor).into());
                this.code.binary(op, total, term)
            });
            this.code.binary(BinaryOp::Add, terms, Constant::int(sum.constant.clone()).into())
        })
    }

    /// How many trips there are, or at least are. A count too large for its type wraps to zero or one.
    pub fn trip_count(&mut self, trips: &Trips) -> Value {
        let (width, gap) = (trips.stride.width(), trips.high.minus(&trips.low));
        // The latch branches back while the strides so far are short of the gap, or for `le` within it.
        let more = if trips.predicate == IntPredicate::Ne { 1 } else { 2 };
        let covered = gap.minus(&Linear::number(Bits::new(width, trips.is_strict().into())));
        let count = if trips.stride.is_one() {
            self.expand(&covered.plus(&Linear::number(Bits::new(width, more))))
        } else {
            let covered = self.expand(&covered);
            let strides = self.code.binary(BinaryOp::UDiv, covered, Constant::int(trips.stride.clone()).into());
            self.code.binary(BinaryOp::Add, strides, number(width, more as i128))
        };
        if trips.predicate == IntPredicate::Ne {
            return count;
        }
        let (low, high) = (self.expand(&trips.low), self.expand(&trips.high));
        let repeats = self.code.compare(trips.predicate, low, high);
        self.code.select(repeats, count, number(width, 1))
    }

    /// An integer or pointer induction after this many trips.
    pub fn induction_at(&mut self, phi: InstId, trips: Value) -> Value {
        let Some(Recurrence::Induction(Induction { start, step: Step::Integer(step) | Step::Pointer(step), .. })) =
            self.recurrences.get(&phi)
        else {
            unreachable!("a phi with an evolution and a user is an induction")
        };
        let (start, amount) = (self.frozen(start), self.expand(step));
        let trips = self.code.resize(trips, step.width(), Sign::Unsigned);
        let offset = self.code.binary(BinaryOp::Mul, trips, amount);
        self.cite("induction-steps");
        match self.code.type_of(&start) {
            pointer @ Type::Ptr(_) => self.code.emit(Op::GetElementPtr(Type::Int(8)), pointer, [start, offset]),
            _ => self.code.binary(BinaryOp::Add, start, offset),
        }
    }

    /// A vector of consecutive values, which each pass moves on by as many steps.
    pub fn induction(&mut self, induction: &Induction) -> Option<Value> {
        let (initial, update) = self.at(self.blocks.preheader, |this| match &induction.step {
            Step::Integer(step) => Some(this.integer_lanes(&induction.start, step)),
            Step::Float { update, amount, has_closed_form: true } => {
                this.float_lanes(&induction.start, *update, amount)
            }
            _ => None,
        })?;
        let vector = self.code.phi(self.blocks.body, "vec.ind", vec![(initial, self.blocks.preheader)]);
        let next = self.code.append(Inst { operands: [vector.into(), update.operands[0].clone()].into(), ..update });
        let next = self.code.named("vec.ind.next", next);
        self.code.feed(vector, next, self.blocks.body);
        Some(vector.into())
    }

    /// The first lanes, and the update with its second operand alone.
    fn integer_lanes(&mut self, start: &Value, step: &Linear) -> (Value, Inst) {
        let (width, lanes) = (step.width(), self.code.lanes);
        let (start, amount, leap) =
            (self.frozen(start), self.expand(step), self.expand(&step.times(&Bits::new(width, lanes.into()))));
        let [start, amount, leap] = [start, amount, leap].map(|scalar| self.code.splat(scalar));
        let ty = self.code.type_of(&start);
        let counting =
            ConstantKind::Aggregate((0..lanes).map(|lane| Constant::int(Bits::new(width, lane.into()))).collect());
        let offsets = self.code.binary(BinaryOp::Mul, Constant::new(ty.clone(), counting).into(), amount);
        self.cite("induction-leaps");
        (self.code.binary(BinaryOp::Add, start, offsets), Inst::new(Op::Binary(BinaryOp::Add), ty, [leap]))
    }

    /// The first lanes come from the scalar update itself, as zero times an infinite step is not zero.
    fn float_lanes(&mut self, start: &Value, update: InstId, amount: &Value) -> Option<(Value, Inst)> {
        let Inst { op, ty, flags, .. } = &self.body[update];
        let (flags, amount, mut value) = (*flags - Flags::NNAN - Flags::NINF, self.frozen(amount), self.frozen(start));
        let mut initial = self.code.alone(value.clone(), 0);
        for lane in 1..self.code.lanes {
            value = self.code.append(Inst::new(op.clone(), ty.clone(), [value, amount.clone()]).with_flags(flags));
            initial = self.code.insert(initial, value.clone(), lane);
        }
        let lanes = Constant::splat(ty, float::from_f64(ty.format()?, self.code.lanes.into()));
        let leap =
            self.code.append(Inst::new(Op::Float(FloatOp::FMul), ty.clone(), [amount, lanes.into()]).with_flags(flags));
        self.cite(format!("induction-leaps-{}", op.keyword()));
        Some((initial, Inst::new(op.clone(), self.code.vector_of(ty), [self.code.splat(leap)]).with_flags(flags)))
    }
}
