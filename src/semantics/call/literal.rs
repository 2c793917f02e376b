//! The constant strings that an operand points to. They are read off the text, so that every domain finds the same.

use crate::ir::{CastOp, ConstantKind, Op, Type, Value};
use crate::semantics::setting::fixed_contents;
use crate::semantics::{Domain, Machine};

/// The longest scan that is written out.
pub const LONGEST_SCAN: u64 = 64;
const DEEPEST: usize = 8;

impl<D: Domain> Machine<'_, D> {
    /// The operation and operands of an instruction or a constant expression.
    fn definition(&self, value: &Value) -> Option<(Op, Vec<Value>)> {
        match (value.inst().map(|id| &self.frame.function[id]), value.constant().map(|constant| constant.kind())) {
            (Some(inst), _) => Some((inst.op.clone(), inst.operands.to_vec())),
            (_, Some(ConstantKind::Expr(it))) => {
                Some((it.op.clone(), it.operands.iter().cloned().map(Value::Const).collect()))
            }
            _ => None,
        }
    }

    fn contents(&self, value: &Value) -> Option<&crate::ir::Constant> {
        let ConstantKind::Global(name) = value.constant()?.kind() else { return None };
        fixed_contents(self.module.globals.get(name)?)
    }

    /// The size of the largest of the small constant globals that this may point into, if it points into nothing else.
    pub(super) fn literal_size(&self, pointer: &Value) -> Option<u64> {
        let (mut pending, mut size) = (vec![pointer.clone()], 0);
        for _ in 0..DEEPEST {
            let Some(pointer) = pending.pop() else { return Some(size).filter(|&size| size <= LONGEST_SCAN) };
            match self.definition(&pointer) {
                Some((Op::GetElementPtr(_) | Op::Cast(CastOp::BitCast), operands)) => pending.push(operands[0].clone()),
                Some((Op::Select, operands)) => pending.extend_from_slice(&operands[1..]),
                _ => size = size.max(self.layout.alloc_size(self.contents(&pointer)?.ty())?),
            }
        }
        None
    }

    /// The bytes from the pointer to the end of its constant.
    pub(super) fn literal_bytes(&self, pointer: &Value) -> Option<Vec<u8>> {
        let (mut pointer, mut offset) = (pointer.clone(), 0u64);
        self.literal_size(&pointer)?;
        while let Some((op, operands)) = self.definition(&pointer) {
            let indices: Option<Vec<_>> =
                operands[1..].iter().map(|index| u64::try_from(index.uniform_bits()?.to_i128()?).ok()).collect();
            offset = offset.checked_add(match (op, &indices?[..]) {
                (Op::Cast(_), []) => 0,
                (Op::GetElementPtr(Type::Int(8)), &[index]) => index,
                (Op::GetElementPtr(Type::Array(_, element)), &[0, index]) if *element == Type::Int(8) => index,
                _ => return None,
            })?;
            pointer = operands[0].clone();
        }
        let contents = self.contents(&pointer)?;
        let byte =
            |index| Some(contents.element(index)?.uniform_bits().filter(|bits| bits.width() == 8)?.to_u64()? as u8);
        (offset..contents.ty().element_count()?).map(byte).collect()
    }

    /// The string, without the zero that ends it.
    pub(super) fn literal(&self, pointer: &Value) -> Option<Vec<u8>> {
        let mut bytes = self.literal_bytes(pointer)?;
        bytes.truncate(bytes.iter().position(|&byte| byte == 0)?);
        Some(bytes)
    }
}
