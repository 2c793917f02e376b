//! The order in which operands are combined: the earlier a value can be computed, the lower its rank.

use super::shape::Shape;
use super::shape::complemented;
use crate::ir::{BinaryOp, InstId, Op, Value};
use crate::transforms::Editor;
use crate::transforms::editor::only_computes;

#[derive(Default)]
pub struct Ranks {
    of_instruction: Vec<u64>,
    /// How many instructions have been met that cannot move.
    pinned: u64,
}

impl Ranks {
    pub fn of(&self, value: &Value) -> u64 {
        match value {
            Value::Const(_) => 0,
            Value::Param(index) => u64::from(*index) + 1,
            Value::Inst(id) => self.of_instruction.get(id.index()).copied().unwrap_or(0),
        }
    }

    /// Sorts by rank, and breaks ties alike in every tree so that equal trees come out equal.
    pub fn key(&self, value: &Value) -> (u64, Option<InstId>) {
        (self.of(value), value.inst())
    }

    /// To be called in reverse postorder.
    pub fn assign(&mut self, editor: &Editor, id: InstId) {
        use BinaryOp::{SDiv, SRem, UDiv, URem};
        let inst = &editor[id];
        let rank = if !only_computes(&inst.op) || matches!(inst.op, Op::Phi | Op::Binary(UDiv | SDiv | URem | SRem)) {
            self.pinned += 1;
            (u64::from(editor.cfg.position(editor.block(id)).unwrap_or(0) + 1) << u32::BITS) + self.pinned
        } else {
            let is_free =
                matches!(Shape::of(editor, id), Some(Shape::Negation(_))) || complemented(editor, &id.into()).is_some();
            inst.operands.iter().map(|operand| self.of(operand)).max().unwrap_or(0) + u64::from(!is_free)
        };
        self.of_instruction.resize(editor.function().insts.len(), 0);
        self.of_instruction[id.index()] = rank;
    }
}
