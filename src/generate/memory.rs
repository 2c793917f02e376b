//! Pointers, accesses and calls. Every access stays inside an object of [`OBJECT_BYTES`].

use std::sync::Arc;

use super::Features;
use super::builder::Builder;
use super::palette::total_width;
use crate::ir::{
    Access, Attr, BinaryOp, BlockId, Call, Callee, CastOp, Constant, ConstantKind, Function, Global, Inst, Intrinsic,
    MemoryAccess, MemoryEffects, Name, Op, Param, Span, Type, Value,
};
use crate::num::Bits;

const OBJECT_BYTES: u32 = 32;
const OBJECT_ALIGN: u64 = 16;
const GLOBAL: &str = "generated.global";

/// Whether the type fills a power of two of bytes, of which an object holds two at least.
pub fn is_storable(ty: &Type) -> bool {
    let width = total_width(ty);
    width.is_power_of_two() && width <= 4 * OBJECT_BYTES && ty.scalar_width().is_some_and(|lane| lane >= 8)
}

fn object_type() -> Type {
    Type::Array(OBJECT_BYTES.into(), Arc::new(Type::Int(8)))
}

fn int(width: u32, value: u32) -> Value {
    Constant::int(Bits::new(width, value.into())).into()
}

impl Builder<'_> {
    pub(super) fn load(&mut self, ty: &Type, size: u32) -> Value {
        let bytes = total_width(ty) / 8;
        // Half of the size goes to a store that the load may or may not see.
        let stored = self.dice.within(size / 2..=size);
        if stored > 0 {
            self.write(ty, stored - 1);
        }
        let (pointer, access) = (self.pointer(bytes, size - stored), self.access(bytes));
        self.emit(Op::Load(access), ty, [pointer])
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
        let (operands, access) = ([self.operand(ty, size), self.pointer(bytes, 0)], self.access(bytes));
        self.place(Inst::new(Op::Store(access), Type::Void, operands));
    }

    fn fill(&mut self, intrinsic: Intrinsic, destination: Value, source: Value, bytes: u32) {
        let arguments = [destination, source, int(64, bytes), int(1, 0)];
        self.place(Inst::new(self.intrinsic_op(intrinsic, &Type::Void, &arguments), Type::Void, arguments));
    }

    pub(super) fn access(&mut self, bytes: u32) -> MemoryAccess {
        MemoryAccess { align: Some(self.dice.pick(&[bytes.into(), 1])), ..MemoryAccess::default() }
    }

    /// A pointer to `bytes` bytes, at a multiple of that in its object.
    pub(super) fn pointer(&mut self, bytes: u32, size: u32) -> Value {
        let slots = OBJECT_BYTES / bytes;
        if size > 0 && self.dice.percent(40) {
            let operands = [self.value(&Type::BOOL, size - 1), self.pointer(bytes, 0), self.pointer(bytes, 0)];
            return self.private(Op::Select, &Type::PTR, operands);
        }
        let object = self.object();
        let index = if size > 0 {
            let any = self.value(&Type::Int(8), size - 1);
            let masked = self.place(Inst::new(Op::Binary(BinaryOp::And), Type::Int(8), [any, int(8, slots - 1)]));
            self.private(Op::Cast(CastOp::ZExt), &Type::Int(64), [masked])
        } else if self.dice.percent(45) {
            int(64, self.dice.within(1..=slots.min(4) - 1))
        } else {
            return object;
        };
        self.private(Op::GetElementPtr(Type::Int(8 * bytes)), &Type::PTR, [object, index])
    }

    fn object(&mut self) -> Value {
        let is_own = |value: &&Value| {
            value.inst().is_some_and(
                |id| matches!(&self.function[id].op, Op::Alloca { element, .. } if *element == object_type()),
            )
        };
        let local = self.visible.iter().rev().find(is_own).cloned();
        match (self.dice.within(0..=7), local) {
            (0..=3, Some(local)) => local,
            (3, None) => self.local(),
            (7, _) => self.global(),
            _ => self.param(&Type::PTR),
        }
    }

    fn local(&mut self) -> Value {
        let op = Op::Alloca { element: object_type(), align: Some(OBJECT_ALIGN), inalloca: false, swifterror: false };
        let id = self.function.create(Inst::new(op, Type::PTR, []));
        self.function[BlockId::ENTRY].insts.insert(0, id);
        if !self.has(Features::UNDEF) {
            let byte = self.operand(&Type::Int(8), 0);
            self.fill(Intrinsic::MemSet, id.into(), byte, OBJECT_BYTES);
        }
        self.visible.push(id.into());
        id.into()
    }

    fn global(&mut self) -> Value {
        self.module.globals.entry(GLOBAL.into()).or_insert_with(|| Global {
            name: GLOBAL.into(),
            ty: object_type(),
            constant: false,
            initializer: Some(Constant::zero(&object_type())),
            align: Some(OBJECT_ALIGN),
            address_space: 0,
            linkage: Vec::new(),
            properties: Vec::new(),
            metadata: Vec::new(),
            span: Span::default(),
        });
        Constant::new(Type::PTR, ConstantKind::Global(GLOBAL.into())).into()
    }

    pub(super) fn pointer_attribute(&mut self) -> Attr {
        let [nonnull, noalias] = ["nonnull", "noalias"].map(|keyword| Attr::Flag(keyword.into()));
        self.dice.pick(&[nonnull, noalias, Attr::Dereferenceable(OBJECT_BYTES.into()), Attr::Align(OBJECT_ALIGN)])
    }

    /// A call that gives the value, or one that only looks at it or at memory.
    pub(super) fn call(&mut self, ty: &Type, size: u32) -> Value {
        let argument = self.value(ty, size);
        match self.dice.within(0..=4) {
            0 => self.call_declared("get", ty, argument, None),
            1 if self.since(16) => self.call_declared("pure", ty, argument, Some(Access::empty())),
            2 if self.since(16) => self.call_declared("read", ty, argument, Some(Access::READ)),
            3 if self.has(Features::MEMORY) => {
                let object = self.object();
                self.call_declared("use", &Type::Void, object, None);
                argument
            }
            _ => {
                self.call_declared("use", &Type::Void, argument.clone(), None);
                argument
            }
        }
    }

    /// A declaration's name tells all about it, so that cases can share a module.
    fn call_declared(&mut self, role: &str, result: &Type, argument: Value, access: Option<Access>) -> Value {
        let ty = self.type_of(&argument);
        let name: Name = format!("generated.{role}.{}", ty.to_string().replace(['<', '>', ' '], "")).into();
        let mut callee = Function::new(name.clone(), result.clone(), vec![Param { ty, name: None }]);
        let (ty, attrs) = (Arc::new(callee.ty()), callee.attrs.clone());
        if let Some(access) = access {
            let promises = ["nounwind", "willreturn"].map(|keyword| Attr::Flag(keyword.into()));
            callee
                .attrs
                .function
                .0
                .extend(promises.into_iter().chain([Attr::Memory(MemoryEffects::everywhere(access))]));
        }
        self.module.insert(callee);
        let call = Call { callee: Callee::Global(name), ty, attrs, tail: None, convention: None, bundles: Vec::new() };
        self.place(Inst::new(Op::Call(Arc::new(call)), result.clone(), [argument]))
    }
}
