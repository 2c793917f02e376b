//! Counted loops that fold a value over their trips.

use super::arithmetic::BITWISE;
use super::builder::Builder;
use super::memory::is_storable;
use super::palette::total_width;
use super::{Features, Profile};
use crate::ir::{BinaryOp, BlockId, CastOp, Constant, Flags, FloatOp, Inst, IntPredicate, Intrinsic, Op, Type, Value};
use crate::num::Bits;

/// A loop whose header has been entered.
struct OpenLoop {
    preheader: BlockId,
    header: BlockId,
    counter: Value,
    trips: Value,
}

impl Builder<'_> {
    pub(super) fn counted_loop(&mut self, ty: &Type, size: u32) -> Value {
        let start = self.operand(ty, 0);
        // A second phi: an induction with this step, or else a first-order recurrence.
        let companion = self.dice.percent(35).then(|| (self.operand(ty, 0), self.invariant(ty)));
        let open = self.open_loop();
        let outer = (self.counter.replace(open.counter.clone()), self.may_branch);
        self.may_branch = self.profile != Profile::Loops;
        let (result, latch) = self.scoped(|this| {
            let running = this.header_phi(&open, ty, start);
            let companion = companion.map(|(first, step)| (this.header_phi(&open, ty, first), step));
            let mut item = this.value(ty, size.saturating_sub(3));
            let mut feedback = Vec::new();
            if let Some((phi, step)) = companion {
                let next = if this.dice.percent(50) { item.clone() } else { this.add(ty, [phi.clone(), step]) };
                item = this.add(ty, [item, phi.clone()]);
                feedback.push((phi, next));
            }
            let result = this.fold(ty, running.clone(), item);
            feedback.push((running, result.clone()));
            (result, this.close_loop(&open, feedback))
        });
        (self.counter, self.may_branch) = outer;
        self.phi(ty, [(result, latch)])
    }

    fn invariant(&mut self, ty: &Type) -> Value {
        if self.dice.percent(40) { self.param(ty) } else { self.constant(ty).into() }
    }

    /// The trips are few enough to run, and at least one.
    fn open_loop(&mut self) -> OpenLoop {
        let width = self.dice.pick(&[64, 32]);
        let ty = Type::Int(width);
        let number = |value: u32| Value::from(Constant::int(Bits::new(width, value.into())));
        let trips = if self.dice.percent(65) {
            let operands = [self.param(&ty), number(self.dice.pick(&[7, 15, 63]))];
            let masked = self.place(Inst::new(Op::Binary(BinaryOp::And), ty.clone(), operands));
            self.place(Inst::new(Op::Binary(BinaryOp::Add), ty.clone(), [masked, number(1)]).with_flags(Flags::WRAP))
        } else {
            number(self.dice.within(1..=19))
        };
        let (preheader, header) = (self.block, self.enter_new_block());
        self.jump(preheader, header);
        let counter = self.place(Inst::new(Op::Phi, ty, [number(0)]).with_blocks([preheader]));
        OpenLoop { preheader, header, counter, trips }
    }

    fn header_phi(&mut self, open: &OpenLoop, ty: &Type, start: Value) -> Value {
        self.place(Inst::new(Op::Phi, ty.clone(), [start]).with_blocks([open.preheader]))
    }

    /// Feeds each phi its next value, enters the exit block and returns the latch.
    fn close_loop(&mut self, open: &OpenLoop, mut feedback: Vec<(Value, Value)>) -> BlockId {
        let ty = self.type_of(&open.counter);
        let one = Constant::int(Bits::one(total_width(&ty)));
        let next = self.private(Op::Binary(BinaryOp::Add), &ty, [open.counter.clone(), one.into()]);
        let predicate = self.dice.pick(&[IntPredicate::Eq, IntPredicate::Ult, IntPredicate::Slt, IntPredicate::Ne]);
        let test = self.place(Inst::new(Op::ICmp(predicate), Type::BOOL, [next.clone(), open.trips.clone()]));
        let (latch, exit) = (self.block, self.enter_new_block());
        let successors = if predicate == IntPredicate::Eq { [exit, open.header] } else { [open.header, exit] };
        self.function.append(latch, Inst::new(Op::Br, Type::Void, [test]).with_blocks(successors));
        feedback.push((open.counter.clone(), next));
        for (phi, value) in feedback {
            let phi = &mut self.function[phi.inst().expect("a phi is an instruction")];
            phi.operands.push(value);
            phi.blocks.push(latch);
        }
        latch
    }

    /// A leaf that differs from trip to trip: an element of an array, or the counter.
    pub(super) fn varying_leaf(&mut self, ty: &Type) -> Option<Value> {
        let counter = self.counter.clone().filter(|_| ty.lanes().is_none() && *ty != Type::BOOL)?;
        if self.has(Features::MEMORY) && is_storable(ty) && !self.dice.percent(20) {
            let array = self.param(&Type::PTR);
            let element = self.private(Op::GetElementPtr(ty.clone()), &Type::PTR, [array, counter]);
            let access = self.access(total_width(ty) / 8);
            return Some(self.emit(Op::Load(access), ty, [element]));
        }
        Some(self.counter_as(counter, ty))
    }

    fn counter_as(&mut self, counter: Value, ty: &Type) -> Value {
        let own = total_width(&self.type_of(&counter));
        let op = match ty.int_width() {
            None => CastOp::SiToFp,
            Some(width) if width < own => CastOp::Trunc,
            Some(width) if width > own => CastOp::ZExt,
            Some(_) => return counter,
        };
        self.place(Inst::new(Op::Cast(op), ty.clone(), [counter]))
    }

    fn add(&mut self, ty: &Type, operands: [Value; 2]) -> Value {
        self.private(
            if ty.format().is_some() { Op::Float(FloatOp::FAdd) } else { Op::Binary(BinaryOp::Add) },
            ty,
            operands,
        )
    }

    /// The running value after one more item, by one of the kinds of reduction.
    fn fold(&mut self, ty: &Type, running: Value, item: Value) -> Value {
        match (self.dice.within(0..=11), ty.int_width()) {
            (4, _) if self.has(Features::INTRINSICS) => {
                let (intrinsic, arguments) = (self.pick_min_max(ty), [running, item]);
                self.private(self.intrinsic_op(intrinsic, ty, &arguments), ty, arguments)
            }
            (5, _) => self.choose(ty, [running.clone(), item.clone()], [running, item]),
            (6, _) => {
                let op = self.link(ty);
                let (updated, limit) = (self.private(op, ty, [running.clone(), item.clone()]), self.invariant(ty));
                self.choose(ty, [item, limit], [updated, running])
            }
            (7, _) => {
                let (limit, found) = (self.invariant(ty), self.invariant(ty));
                self.choose(ty, [item, limit], [found, running])
            }
            (8, Some(_)) => {
                let counter = self.counter.clone().expect("a loop is open");
                let (limit, index) = (self.invariant(ty), self.counter_as(counter, ty));
                self.choose(ty, [item, limit], [index, running])
            }
            (8 | 9, None) if self.has(Features::INTRINSICS) => {
                let arguments = [item, self.operand(ty, 0), running];
                self.private(self.intrinsic_op(Intrinsic::FMulAdd, ty, &arguments), ty, arguments)
            }
            (9, Some(width @ 9..)) => {
                let mask = Constant::int(Bits::low_mask(width, 8));
                let narrowed = self.private(Op::Binary(BinaryOp::And), ty, [running, mask.into()]);
                self.add(ty, [narrowed, item])
            }
            (10, _) => {
                let (op, second) = (self.link(ty), self.value(ty, 0));
                let first = self.private(op.clone(), ty, [running, item]);
                self.private(op, ty, [first, second])
            }
            _ => {
                let op = self.link(ty);
                self.private(op, ty, [running, item])
            }
        }
    }

    fn link(&mut self, ty: &Type) -> Op {
        if ty.format().is_some() {
            Op::Float(self.dice.pick(&[FloatOp::FAdd, FloatOp::FAdd, FloatOp::FMul, FloatOp::FSub, FloatOp::FDiv]))
        } else if self.dice.percent(35) {
            Op::Binary(self.dice.pick(&BITWISE))
        } else {
            Op::Binary(self.dice.pick(&[BinaryOp::Add, BinaryOp::Add, BinaryOp::Sub, BinaryOp::Mul]))
        }
    }

    /// One of `arms`, by a compare of `compared`.
    fn choose(&mut self, ty: &Type, compared: [Value; 2], mut arms: [Value; 2]) -> Value {
        let op = if ty.format().is_some() { Op::FCmp(self.float_predicate()) } else { Op::ICmp(self.int_predicate()) };
        let condition = self.private(op, &Type::BOOL, compared);
        if self.dice.percent(40) {
            arms.reverse();
        }
        self.private(Op::Select, ty, std::iter::once(condition).chain(arms))
    }
}
