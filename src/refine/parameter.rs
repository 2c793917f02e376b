//! Follows the uses of a pointer parameter, to show that the function keeps a promise about it.

use std::ops::Range;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Side;
use crate::ir::{Access, BlockId, Cfg, DataLayout, Function, Inst, Intrinsic, Op, Type, Value};

/// How many pairs of a block and its unwritten bytes are followed.
const MOST_STATES: usize = 10_000;

/// Offsets from the parameter.
type Bytes = Range<i64>;

pub struct Parameter<'a> {
    function: &'a Function,
    index: usize,
    layout: DataLayout,
    /// The parameter and what `getelementptr` makes of it, each with its offset if that is a constant.
    offsets: FxHashMap<Value, Option<i32>>,
}

impl<'a> Parameter<'a> {
    pub fn new(Side { module, function }: Side<'a>, index: usize) -> Self {
        let (layout, mut offsets) =
            (DataLayout::of(module), FxHashMap::from_iter([(Value::Param(index as u32), Some(0i32))]));
        for &id in Cfg::new(function).order().iter().flat_map(|&block| &function[block].insts) {
            let inst = &function[id];
            let Op::GetElementPtr(element) = &inst.op else { continue };
            let Some(&base) = offsets.get(&inst.operands[0]) else { continue };
            // LLVM brings constant offsets to one index.
            let offset = || {
                let [_, count] = &inst.operands[..] else { return None };
                let step = count.uniform_bits()?.to_i64()?.checked_mul(layout.alloc_size(element)?.try_into().ok()?)?;
                base?.checked_add(step.try_into().ok()?)
            };
            offsets.insert(id.into(), offset());
        }
        Parameter { function, index, layout, offsets }
    }

    /// Whether it is only loaded from, stored to, and compared if `may_compare`.
    pub fn is_only_accessed(&self, may_compare: bool) -> bool {
        self.function.inst_ids().map(|id| &self.function[id]).all(|inst| {
            self.uses(inst).all(|position| match &inst.op {
                Op::GetElementPtr(_) => true,
                Op::ICmp(_) => may_compare,
                _ => self.access(inst, position).is_some(),
            })
        })
    }

    /// Whether every path writes these bytes before it can read them or return.
    pub fn initializes(&self, ranges: &[(i64, i64)]) -> bool {
        // Offsets are not followed around a narrower address space.
        if !matches!(self.function.params[self.index].ty, Type::Ptr(space) if self.layout.index_width(space) >= 32) {
            return false;
        }
        let all: Vec<Bytes> = ranges.iter().map(|&(low, high)| low..high).collect();
        let (mut pending, mut seen) = (vec![(BlockId::ENTRY, all)], FxHashSet::default());
        while let Some((block, unwritten)) = pending.pop() {
            if unwritten.is_empty() || !seen.insert((block, unwritten.clone())) {
                continue;
            }
            let Some(unwritten) = self.after(block, unwritten).filter(|_| seen.len() <= MOST_STATES) else {
                return false;
            };
            pending.extend(self.function.successors(block).iter().map(|&next| (next, unwritten.clone())));
        }
        true
    }

    /// What is still unwritten after the block; `None` if it may read such a byte, or return.
    fn after(&self, block: BlockId, mut unwritten: Vec<Bytes>) -> Option<Vec<Bytes>> {
        for inst in self.function[block].insts.iter().map(|&id| &self.function[id]) {
            if unwritten.is_empty() {
                break;
            }
            (inst.op != Op::Ret).then_some(())?;
            // A copy's source comes after its destination, and is read first.
            for position in self.uses(inst).rev().filter(|_| !matches!(inst.op, Op::GetElementPtr(_) | Op::ICmp(_))) {
                let ((access, size), start) = (self.access(inst, position)?, self.offsets[&inst.operands[position]]?);
                let (start, end) = (i64::from(start), i64::from(start.checked_add(size?.try_into().ok()?)?));
                if access == Access::READ {
                    unwritten.iter().all(|bytes| bytes.end <= start || end <= bytes.start).then_some(())?;
                } else {
                    let sides = |bytes: &Bytes| [bytes.start..bytes.end.min(start), bytes.start.max(end)..bytes.end];
                    unwritten = unwritten.iter().flat_map(sides).filter(|bytes| !bytes.is_empty()).collect();
                }
            }
        }
        Some(unwritten)
    }

    /// The positions of the operands that come from the parameter.
    fn uses(&self, inst: &Inst) -> impl DoubleEndedIterator<Item = usize> {
        inst.operands.iter().positions(|operand| self.offsets.contains_key(operand))
    }

    /// The plain access through this operand, with its size if that is a constant.
    fn access(&self, inst: &Inst, position: usize) -> Option<(Access, Option<u64>)> {
        use Intrinsic::{MemCpy, MemCpyInline, MemMove, MemSet, MemSetInline};
        match (&inst.op, inst.op.intrinsic(), position) {
            (Op::Load(load), ..) if load.is_plain() => Some((Access::READ, self.layout.store_size(&inst.ty))),
            (Op::Store(store), _, 1) if store.is_plain() => {
                Some((Access::WRITE, self.layout.store_size(self.function.type_of(&inst.operands[0]))))
            }
            (_, Some(MemCpy | MemCpyInline | MemMove | MemSet | MemSetInline), 0 | 1) => {
                let (length, is_volatile) = (inst.operands[2].uniform_bits(), inst.operands[3].uniform_bits()?);
                let access = if position == 0 { Access::WRITE } else { Access::READ };
                is_volatile.is_zero().then(|| (access, length.and_then(|length| length.to_u64())))
            }
            _ => None,
        }
    }
}
