//! Counted loops that fold a value over their trips.

use super::builder::Builder;
use super::constants::int;
use super::memory::is_storable;
use super::palette::total_width;
use crate::ir::{BinaryOp, BlockId, CastOp, Constant, Flags, Inst, IntPredicate, Op, Type, Value};
use crate::num::Bits;

/// A loop whose header has been entered.
struct OpenLoop {
    preheader: BlockId,
    header: BlockId,
    counter: Value,
    step: i32,
    /// What the counter's next value is compared with.
    limit: Value,
}

impl Builder<'_> {
    pub(super) fn counted_loop(&mut self, ty: &Type, size: u32) -> Value {
        let start = self.operand(ty, 0);
        // A second phi: an induction with this step, or else a first-order recurrence.
        let companion = self.dice.percent(35).then(|| (self.operand(ty, 0), self.invariant(ty)));
        let open = self.open_loop();
        let outer = self.counter.replace(open.counter.clone());
        let (result, latch) = self.scoped(|this| {
            let running = this.header_phi(&open, ty, start);
            let companion = companion.map(|(first, step)| (this.header_phi(&open, ty, first), step));
            let mut item = this.value(ty, size.saturating_sub(3));
            let mut feedback = Vec::new();
            if let Some((phi, step)) = companion {
                let next = if this.dice.percent(50) { item.clone() } else { this.stepped(ty, phi.clone(), step) };
                item = this.add(ty, [item, phi.clone()]);
                feedback.push((phi, next));
            }
            let result = this.fold(ty, running.clone(), item);
            if this.shares_memory() && is_storable(ty) && this.dice.percent(6) {
                let pointer = if this.dice.percent(50) { this.array_element(ty) } else { this.param(&Type::PTR) };
                this.store_at(result.clone(), pointer);
            }
            feedback.push((running.clone(), result.clone()));
            (if this.dice.percent(4) { running } else { result }, this.close_loop(&open, feedback))
        });
        self.counter = outer;
        self.phi(ty, [(result, latch)])
    }

    pub(super) fn invariant(&mut self, ty: &Type) -> Value {
        if self.dice.percent(40) { self.param(ty) } else { self.constant(ty).into() }
    }

    /// An induction's next value. Now and then it passes through a narrower type, as C's promotions make it.
    fn stepped(&mut self, ty: &Type, mut phi: Value, step: Value) -> Value {
        if ty.int_width() > Some(8) && self.dice.percent(25) {
            let narrow = self.place(Inst::new(Op::Cast(CastOp::Trunc), Type::Int(8), [phi]));
            let extension = self.dice.pick(&[CastOp::SExt, CastOp::ZExt]);
            phi = self.place(Inst::new(Op::Cast(extension), ty.clone(), [narrow]));
        }
        self.add(ty, [phi, step])
    }

    fn open_loop(&mut self) -> OpenLoop {
        let width = self.dice.pick(&[64, 32, 64, 32, 8]);
        // Only a narrow counter can step over its limit, wrap, and still end soon.
        let steps: &[i32] = if width == 8 { &[1, 1, 1, -1, 2, 3, 5] } else { &[1, 1, 1, 1, 1, 1, -1, 2] };
        let (span, step) = (self.span(width), self.dice.pick(steps));
        let (first, limit) = if step < 0 { (span, int(width, 0)) } else { (int(width, 0), span) };
        let (preheader, header) = (self.block, self.enter_new_block());
        self.jump(preheader, header);
        let counter = self.place(Inst::new(Op::Phi, Type::Int(width), [first]).with_blocks([preheader]));
        OpenLoop { preheader, header, counter, step, limit }
    }

    /// How far the counter goes: most often not far, so that a run is short.
    fn span(&mut self, width: u32) -> Value {
        let ty = Type::Int(width);
        if self.dice.percent(if width == 8 { 60 } else { 8 }) {
            return self.param(&ty);
        }
        if self.dice.percent(35) {
            return int(width, self.dice.within(1..=19));
        }
        let operands = [self.param(&ty), int(width, self.dice.pick(&[7, 15, 63]))];
        let masked = self.place(Inst::new(Op::Binary(BinaryOp::And), ty.clone(), operands));
        self.place(Inst::new(Op::Binary(BinaryOp::Add), ty, [masked, int(width, 1)]).with_flags(Flags::WRAP))
    }

    fn header_phi(&mut self, open: &OpenLoop, ty: &Type, start: Value) -> Value {
        self.place(Inst::new(Op::Phi, ty.clone(), [start]).with_blocks([open.preheader]))
    }

    /// Feeds each phi its next value, enters the exit block and returns the latch.
    fn close_loop(&mut self, open: &OpenLoop, mut feedback: Vec<(Value, Value)>) -> BlockId {
        use IntPredicate::{Eq, Ne, Sgt, Slt, Ult};
        let ty = self.type_of(&open.counter);
        let step = Constant::int(Bits::from_i128(total_width(&ty), open.step.into()));
        let next = Inst::new(Op::Binary(BinaryOp::Add), ty, [open.counter.clone(), step.into()]);
        let flags = self.draw_flags(&next) - if open.step < 0 { Flags::NUW } else { Flags::empty() };
        let next = self.place(next.with_flags(flags));
        let predicates: &[IntPredicate] = match open.step {
            1 => &[Eq, Ult, Slt, Ne],
            -1 => &[Eq, Sgt, Ne],
            2 => &[Ult, Slt],
            _ => &[Ult, Ne, Slt],
        };
        let predicate = self.dice.pick(predicates);
        let test = self.place(Inst::new(Op::ICmp(predicate), Type::BOOL, [next.clone(), open.limit.clone()]));
        let (latch, exit) = (self.block, self.enter_new_block());
        let successors = if predicate == Eq { [exit, open.header] } else { [open.header, exit] };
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
        if self.shares_memory() && is_storable(ty) && !self.dice.percent(20) {
            let (element, access) = (self.array_element(ty), self.access(total_width(ty) / 8));
            return Some(self.emit(Op::Load(access), ty, [element]));
        }
        Some(self.counter_as(counter, ty))
    }

    /// At the counter, or now and then just past it.
    fn array_element(&mut self, ty: &Type) -> Value {
        let (array, mut index) = (self.param(&Type::PTR), self.counter.clone().expect("a loop is open"));
        if self.dice.percent(12) {
            let counted = self.type_of(&index);
            let offset = int(total_width(&counted), self.dice.within(1..=3));
            index = self.private(Op::Binary(BinaryOp::Add), &counted, [index, offset]);
        }
        self.private(Op::GetElementPtr(ty.clone()), &Type::PTR, [array, index])
    }

    pub(super) fn counter_as(&mut self, counter: Value, ty: &Type) -> Value {
        let own = total_width(&self.type_of(&counter));
        let op = match ty.int_width() {
            None => CastOp::SiToFp,
            Some(width) if width < own => CastOp::Trunc,
            Some(width) if width > own => CastOp::ZExt,
            Some(_) => return counter,
        };
        self.place(Inst::new(Op::Cast(op), ty.clone(), [counter]))
    }
}
