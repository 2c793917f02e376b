//! Small changes to instructions: for the user's own functions, and for near-copies inside a generated one.

use std::sync::Arc;

use super::arithmetic::{BITWISE, DIVISIONS, SHIFTS};
use super::builder::Builder;
use super::intrinsics;
use super::palette::is_number;
use crate::ir::{BinaryOp, BlockId, Callee, CastOp, Cfg, FloatOp, Function, Inst, Op, Value};

impl Builder<'_> {
    pub(super) fn mutate(mut self, function: &Function) -> Function {
        self.function = function.clone();
        self.may_branch = false;
        self.learn_from(function);
        let cfg = Cfg::new(function);
        for _ in 0..self.dice.within(1..=3) {
            let places = cfg.order().iter().flat_map(|&block| {
                let insts = self.function[block].insts.iter().enumerate();
                insts.filter(|(_, id)| is_mutable(&self.function[**id])).map(move |(index, _)| (block, index))
            });
            if let Some((block, index)) = self.dice.pick_from(places) {
                self.mutate_at(&cfg, block, index);
            }
        }
        self.function
    }

    fn mutate_at(&mut self, cfg: &Cfg, block: BlockId, index: usize) {
        let tail = self.function[block].insts.split_off(index);
        self.block = block;
        // The result of an `invoke` is not there on its unwinding edge.
        let above = cfg.order().iter().filter(|&&above| cfg.dominates(above, block));
        let earlier = above.flat_map(|&above| &self.function[above].insts);
        self.visible = earlier.filter(|&&id| !self.function[id].op.is_terminator()).map(|&id| id.into()).collect();
        let mut inst = self.function[tail[0]].clone();
        if self.dice.percent(40) || !self.tweak(&mut inst) {
            let size = self.dice.within(0..=2);
            self.replace_operand(&mut inst, size);
        }
        self.function[tail[0]] = inst;
        self.function[block].insts.extend(tail);
    }

    /// A near-copy of an instruction, since many folds match two operations that share an operand.
    pub(super) fn sibling(&mut self, value: Value) -> Value {
        let original = value.inst().map(|id| &self.function[id]);
        let Some(original) = original.filter(|inst| is_mutable(inst) && is_repeatable(inst)) else { return value };
        let mut inst = Inst { name: None, debug: Vec::new(), ..original.clone() };
        if self.dice.percent(40) || !self.tweak(&mut inst) {
            self.replace_operand(&mut inst, 0);
        }
        let sibling = self.place(inst);
        self.visible.push(sibling.clone());
        sibling
    }

    /// Changes the operation, the flags or the order of the operands; false if it found nothing to change.
    fn tweak(&mut self, inst: &mut Inst) -> bool {
        let before = (inst.op.clone(), inst.flags, inst.operands.clone());
        match self.dice.within(0..=3) {
            0 | 1 => {
                inst.op = self.relative(&inst.op);
                inst.flags &= self.readable_flags(inst);
            }
            2 => {
                inst.flags ^=
                    self.dice.pick_from(self.readable_flags(inst) & self.options.features.flags()).unwrap_or_default()
            }
            _ => match inst.op {
                Op::Binary(op) if DIVISIONS.contains(&op) => {}
                Op::Binary(_) | Op::Float(_) | Op::ICmp(_) | Op::FCmp(_) => inst.operands.swap(0, 1),
                Op::Select => inst.operands.swap(1, 2),
                _ => {}
            },
        }
        before != (inst.op.clone(), inst.flags, inst.operands.clone())
    }

    /// An operation of the same types.
    fn relative(&mut self, op: &Op) -> Op {
        match op {
            Op::Binary(op) => {
                let arithmetic = [BinaryOp::Add, BinaryOp::Sub, BinaryOp::Mul];
                let families: [&[BinaryOp]; 3] = [&BITWISE, &SHIFTS, &DIVISIONS];
                Op::Binary(
                    self.dice.pick(families.into_iter().find(|family| family.contains(op)).unwrap_or(&arithmetic)),
                )
            }
            Op::Float(_) => Op::Float(self.dice.pick(&[FloatOp::FAdd, FloatOp::FSub, FloatOp::FMul])),
            Op::ICmp(_) => Op::ICmp(self.int_predicate()),
            Op::FCmp(_) => Op::FCmp(self.float_predicate()),
            Op::Cast(cast) => Op::Cast(other_sign(*cast)),
            Op::Call(call) => match op.intrinsic().map(intrinsics::family) {
                Some(family @ [_, ..]) => {
                    let mut call = (**call).clone();
                    call.callee = Callee::Intrinsic(self.pick_intrinsic(family));
                    Op::Call(Arc::new(call))
                }
                _ => op.clone(),
            },
            _ => op.clone(),
        }
    }

    fn replace_operand(&mut self, inst: &mut Inst, size: u32) {
        let free = (0..inst.operands.len()).filter(|&index| {
            let operand = &inst.operands[index];
            is_number(self.function.type_of(operand))
                && (operand.constant().is_none() || takes_any_operand(inst, index))
        });
        let Some(index) = self.dice.pick_from(free) else { return };
        let ty = self.type_of(&inst.operands[index]);
        let was_constant = inst.operands[index].constant().is_some();
        inst.operands[index] = match inst.op {
            Op::Binary(op) if index == 1 && DIVISIONS.contains(&op) => self.param(&ty),
            Op::Binary(op) if index == 1 && size == 0 && SHIFTS.contains(&op) => self.shift_amount(&ty).into(),
            _ if was_constant => self.operand(&ty, size),
            _ => {
                // The old operand is the likeliest leaf of what replaces it.
                self.visible.extend(inst.operands[index].inst().map(Value::from));
                self.value(&ty, size)
            }
        };
    }
}

fn is_repeatable(inst: &Inst) -> bool {
    match inst.op {
        Op::Binary(_) | Op::Float(_) | Op::FNeg | Op::ICmp(_) | Op::FCmp(_) | Op::Cast(_) | Op::Select => true,
        Op::Freeze | Op::ExtractElement | Op::InsertElement | Op::Shuffle(_) => true,
        _ => inst.op.intrinsic().is_some() && is_number(&inst.ty),
    }
}

/// Whether new instructions may stand before this one, and feed it.
fn is_mutable(inst: &Inst) -> bool {
    is_repeatable(inst) || matches!(inst.op, Op::Store(_) | Op::Br | Op::Switch(_) | Op::GetElementPtr(_))
}

/// False where a constant may be an immediate, a field's number or a lane's.
fn takes_any_operand(inst: &Inst, index: usize) -> bool {
    match inst.op {
        Op::Call(_) => index == 0 && inst.op.intrinsic().is_some_and(|called| !intrinsics::family(called).is_empty()),
        Op::GetElementPtr(_) | Op::ExtractElement | Op::Shuffle(_) => false,
        Op::InsertElement => index < 2,
        _ => true,
    }
}

fn other_sign(cast: CastOp) -> CastOp {
    let twins = [[CastOp::ZExt, CastOp::SExt], [CastOp::UiToFp, CastOp::SiToFp], [CastOp::FpToUi, CastOp::FpToSi]];
    twins.into_iter().find(|pair| pair.contains(&cast)).map_or(cast, |pair| pair[usize::from(pair[0] == cast)])
}
