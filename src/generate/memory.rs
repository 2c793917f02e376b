//! Loads, stores and the intrinsics that do their work.

use super::Features;
use super::builder::Builder;
use super::constants::int;
use super::palette::total_width;
use super::pointers::OBJECT_BYTES;
use crate::ir::{Attr, Constant, Inst, Intrinsic, MemoryAccess, Metadata, Name, Op, Type, Value};

/// Whether the type fills a power of two of bytes, of which an object holds two at least.
pub fn is_storable(ty: &Type) -> bool {
    let width = total_width(ty);
    width.is_power_of_two() && width <= 4 * OBJECT_BYTES && ty.scalar_width().is_some_and(|lane| lane >= 8)
}

impl Builder<'_> {
    pub(super) fn load(&mut self, ty: &Type, size: u32) -> Value {
        let bytes = total_width(ty) / 8;
        let pointer = if self.shares_memory() && self.dice.percent(12) {
            self.table_entry(bytes, size)
        } else {
            // Half of the size goes to a store that the load may or may not see.
            let stored = self.dice.within(size / 2..=size);
            if stored > 0 {
                self.write(ty, stored - 1);
            }
            self.pointer(bytes, size - stored)
        };
        if let Some(mask) = self.lane_mask(ty) {
            let arguments = [pointer, mask, self.operand(ty, 0)];
            return self.emit_intrinsic(Intrinsic::MaskedLoad, ty, &arguments);
        }
        let access = self.access(bytes);
        let load = self.emit(Op::Load(access), ty, [pointer]);
        let promise = self.load_promise(ty);
        self.function[load.inst().expect("a load is an instruction")].metadata.extend(promise);
        load
    }

    fn load_promise(&mut self, ty: &Type) -> Option<(Name, Metadata)> {
        (self.has(Features::ATTRIBUTES) && self.dice.percent(35)).then_some(())?;
        let (kind, items) = match self.value_attribute(ty) {
            Some(Attr::Range(low, high)) => ("range", vec![low, high]),
            _ if self.has(Features::UNDEF) => return None,
            _ => ("noundef", Vec::new()),
        };
        let items = items.into_iter().map(|bits| Metadata::Value(Constant::int(bits).into())).collect();
        Some((kind.into(), Metadata::Tuple { distinct: false, items }))
    }

    /// Now and then, the lanes of a vector that an access is to touch.
    fn lane_mask(&mut self, ty: &Type) -> Option<Value> {
        let masked = ty.is_vector() && self.has(Features::INTRINSICS) && self.dice.percent(20);
        masked.then(|| self.defined_value(&ty.with_scalar(Type::BOOL), 0))
    }

    pub(super) fn store(&mut self, ty: &Type, size: u32) -> Value {
        let (main, rest) = self.split(size);
        self.write(ty, rest);
        self.value(ty, main)
    }

    fn write(&mut self, ty: &Type, size: u32) {
        let bytes = total_width(ty) / 8;
        if size == 0 && self.has(Features::INTRINSICS) && self.dice.percent(35) {
            let (intrinsic, source) = match self.dice.pick(&[Intrinsic::MemSet, Intrinsic::MemMove, Intrinsic::MemCpy])
            {
                Intrinsic::MemSet => (Intrinsic::MemSet, self.operand(&Type::Int(8), 0)),
                copy => (copy, self.pointer(bytes, 0)),
            };
            let destination = self.pointer(bytes, 0);
            return self.fill(intrinsic, destination, source, bytes);
        }
        let (value, pointer) = (self.operand(ty, size), self.pointer(bytes, 0));
        match self.lane_mask(ty) {
            Some(mask) => self.effect(Intrinsic::MaskedStore, &[value, pointer, mask]),
            None => self.store_at(value, pointer),
        }
    }

    pub(super) fn store_at(&mut self, value: Value, pointer: Value) {
        let access = self.access(total_width(self.function.type_of(&value)) / 8);
        self.place(Inst::new(Op::Store(access), Type::Void, [value, pointer]));
    }

    pub(super) fn fill(&mut self, intrinsic: Intrinsic, destination: Value, source: Value, bytes: u32) {
        self.effect(intrinsic, &[destination, source, int(64, bytes), int(1, 0)]);
    }

    pub(super) fn access(&mut self, bytes: u32) -> MemoryAccess {
        MemoryAccess { align: Some(self.dice.pick(&[bytes.into(), 1])), ..MemoryAccess::default() }
    }
}
