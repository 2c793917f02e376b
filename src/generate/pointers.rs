//! Objects and pointers into them. Every pointer stays inside an object of [`OBJECT_BYTES`].

use std::sync::Arc;

use super::Features;
use super::builder::Builder;
use super::constants::int;
use crate::ir::{
    Attr, BinaryOp, BlockId, CastOp, Constant, ConstantKind, Global, Inst, Intrinsic, Op, Span, Type, Value,
};
use crate::num::Bits;

pub const OBJECT_BYTES: u32 = 32;
const OBJECT_ALIGN: u64 = 16;

/// A global's name tells all about it, so that cases can share a module.
const VARIABLE: &str = "generated.global";
const TABLE: &str = "generated.table";

fn object_type() -> Type {
    Type::Array(OBJECT_BYTES.into(), Arc::new(Type::Int(8)))
}

impl Builder<'_> {
    pub(super) fn shares_memory(&self) -> bool {
        self.has(Features::MEMORY | Features::SHARED_MEMORY)
    }

    /// A pointer to `bytes` bytes, at a multiple of that in its object.
    pub(super) fn pointer(&mut self, bytes: u32, size: u32) -> Value {
        if size > 0 && self.dice.percent(40) {
            let operands = [self.value(&Type::BOOL, size - 1), self.pointer(bytes, 0), self.pointer(bytes, 0)];
            return self.private(Op::Select, &Type::PTR, operands);
        }
        let object = self.object();
        self.inside(object, bytes, size)
    }

    /// The same, into an object that may only be read.
    pub(super) fn table_entry(&mut self, bytes: u32, size: u32) -> Value {
        let entries = (0..OBJECT_BYTES).map(|index| (index * index % 7 * (index / 4 % 3)) as u8).collect();
        let table = self.global(TABLE, true, Constant::new(object_type(), ConstantKind::Bytes(entries)));
        self.inside(table, bytes, size)
    }

    fn inside(&mut self, object: Value, bytes: u32, size: u32) -> Value {
        let slots = OBJECT_BYTES / bytes;
        if size == 0 && !self.dice.percent(45) {
            return object;
        }
        if size == 0 {
            let slot = self.dice.within(1..=slots.min(4) - 1);
            let (stride, index) = if self.dice.percent(35) { (1, slot * bytes) } else { (bytes, slot) };
            return self.element(object, stride, int(64, index));
        }
        let offset = self.dice.percent(25);
        let any = self.value(&Type::Int(8), size - 1);
        let mask = int(8, if offset { slots / 2 } else { slots } - 1);
        let masked = self.place(Inst::new(Op::Binary(BinaryOp::And), Type::Int(8), [any, mask]));
        let index = self.private(Op::Cast(CastOp::ZExt), &Type::Int(64), [masked]);
        let element = self.element(object, bytes, index);
        if offset { self.element(element, 1, int(64, bytes)) } else { element }
    }

    fn element(&mut self, base: Value, stride: u32, index: Value) -> Value {
        self.private(Op::GetElementPtr(Type::Int(8 * stride)), &Type::PTR, [base, index])
    }

    /// A pointer as a number, or how far it is from another.
    pub(super) fn address(&mut self, ty: &Type, size: u32) -> Value {
        let (object, bytes) = (self.object(), self.dice.pick(&[1, 4]));
        let mut pointer = self.inside(object.clone(), bytes, size);
        if self.has(Features::INTRINSICS) && self.dice.percent(20) {
            let mask = Constant::int(Bits::from_i128(self.options.pointer_width, -(1 << self.dice.within(1..=5))));
            let arguments = [pointer, mask.into()];
            pointer =
                self.private(self.intrinsic_op(Intrinsic::PtrMask, &Type::PTR, &arguments), &Type::PTR, arguments);
        }
        let address = self.emit(Op::Cast(CastOp::PtrToInt), ty, [pointer]);
        if !self.dice.percent(60) {
            return address;
        }
        let start = self.emit(Op::Cast(CastOp::PtrToInt), ty, [object]);
        self.emit(Op::Binary(BinaryOp::Sub), ty, [address, start])
    }

    pub(super) fn object(&mut self) -> Value {
        let is_local =
            |value: &&Value| value.inst().is_some_and(|id| matches!(self.function[id].op, Op::Alloca { .. }));
        let local = self.visible.iter().rev().find(is_local).cloned();
        let highest = if self.shares_memory() { 7 } else { 3 };
        match (self.dice.within(0..=highest), local) {
            (0..=3, Some(local)) => local,
            (roll, None) if roll == 3 || !self.shares_memory() => self.local(),
            (7, _) => self.global(VARIABLE, false, Constant::zero(&object_type())),
            _ => self.param(&Type::PTR),
        }
    }

    fn local(&mut self) -> Value {
        let op = Op::Alloca { element: object_type(), align: Some(OBJECT_ALIGN), inalloca: false, swifterror: false };
        let id = self.function.create(Inst::new(op, Type::PTR, []));
        self.function[BlockId::ENTRY].insts.insert(0, id);
        if self.has(Features::INTRINSICS) && self.dice.percent(25) {
            self.effect(Intrinsic::LifetimeStart, &[id.into()]);
        }
        if !self.has(Features::UNDEF) {
            let byte = self.operand(&Type::Int(8), 0);
            self.fill(Intrinsic::MemSet, id.into(), byte, OBJECT_BYTES);
        }
        self.visible.push(id.into());
        id.into()
    }

    fn global(&mut self, name: &str, constant: bool, initializer: Constant) -> Value {
        self.module.globals.entry(name.into()).or_insert_with(|| Global {
            name: name.into(),
            ty: object_type(),
            constant,
            initializer: Some(initializer),
            align: Some(OBJECT_ALIGN),
            address_space: 0,
            linkage: Vec::new(),
            properties: Vec::new(),
            metadata: Vec::new(),
            span: Span::default(),
        });
        Constant::new(Type::PTR, ConstantKind::Global(name.into())).into()
    }

    pub(super) fn pointer_attribute(&mut self) -> Attr {
        let [nonnull, noalias] = ["nonnull", "noalias"].map(|keyword| Attr::Flag(keyword.into()));
        self.dice.pick(&[nonnull, noalias, Attr::Dereferenceable(OBJECT_BYTES.into()), Attr::Align(OBJECT_ALIGN)])
    }
}
