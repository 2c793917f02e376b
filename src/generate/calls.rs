//! Calls of functions that are only declared.

use std::sync::Arc;

use super::Features;
use super::builder::Builder;
use crate::ir::{Access, Attr, Call, Callee, Function, Inst, MemoryEffects, Name, Op, Param, Type, Value};

impl Builder<'_> {
    /// A call that gives the value, or one that only looks at it or at memory.
    pub(super) fn call(&mut self, ty: &Type, size: u32) -> Value {
        let argument = self.value(ty, size);
        match self.dice.within(0..=5) {
            0 => self.call_declared("get", ty, argument, None),
            1 if self.since(16) => self.call_declared("pure", ty, argument, Some(Access::empty())),
            2 if self.since(16) => self.call_declared("read", ty, argument, Some(Access::READ)),
            3 | 4 if self.has(Features::MEMORY) => {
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
