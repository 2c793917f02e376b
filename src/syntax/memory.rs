//! Instructions that allocate, access and order memory.

use std::sync::Arc;

use super::lexer::Token;
use super::parser::{Parser, Result};
use crate::ir::{Atomic, Inst, MemoryAccess, Name, Op, Type};

impl Parser<'_, '_> {
    pub(super) fn alloca(&mut self) -> Result<Inst> {
        self.advance();
        let (inalloca, swifterror, element) = (self.eat("inalloca"), self.eat("swifterror"), self.ty()?);
        let (mut count, mut align, mut space) = (None, None, 0);
        while self.list_goes_on() {
            self.advance();
            match self.text {
                "align" => align = Some(self.alignment()?),
                "addrspace" => space = self.address_space()?,
                _ => count = Some(self.operand()?),
            }
        }
        Ok(Inst::new(Op::Alloca { element, align, inalloca, swifterror }, Type::Ptr(space), count))
    }

    /// A `load`, `store`, `atomicrmw` or `cmpxchg`.
    pub(super) fn memory_access(&mut self) -> Result<Inst> {
        let keyword = self.advance();
        let is_atomic = !matches!(keyword, "load" | "store") || self.eat("atomic");
        let (weak, volatile) = (keyword == "cmpxchg" && self.eat("weak"), self.eat("volatile"));
        let operation = (keyword == "atomicrmw").then(|| self.take(Token::Word, "an operation")).transpose()?;
        let mut inst = Inst::new(Op::Unreachable, self.ty()?, []);
        if keyword != "load" {
            inst.operands.push(self.value(&inst.ty)?);
        }
        self.expect(",")?;
        let (last_type, last) = self.typed_value()?;
        inst.operands.push(last);
        if keyword == "cmpxchg" {
            self.expect(",")?;
            inst.operands.push(self.operand()?);
        }
        let atomic = is_atomic.then(|| self.atomic()).transpose()?;
        let failure_ordering = (keyword == "cmpxchg").then(|| self.ordering()).transpose()?;
        let align = (self.list_goes_on() && self.eat(",")).then(|| self.alignment()).transpose()?;
        let access = MemoryAccess { align, volatile, atomic };
        (inst.op, inst.ty) = match (operation, failure_ordering) {
            (Some(operation), _) => (Op::AtomicRmw(operation.into(), access), last_type),
            (_, Some(failure_ordering)) => {
                (Op::CmpXchg { access, failure_ordering, weak }, Type::tuple(vec![last_type, Type::BOOL]))
            }
            _ if keyword == "store" => (Op::Store(access), Type::Void),
            _ => (Op::Load(access), inst.ty),
        };
        Ok(inst)
    }

    pub(super) fn fence(&mut self) -> Result<Inst> {
        self.advance();
        Ok(Inst::new(Op::Fence(self.atomic()?), Type::Void, []))
    }

    fn atomic(&mut self) -> Result<Arc<Atomic>> {
        let scope = self.eat("syncscope").then(|| self.parenthesized(Self::string)).transpose()?;
        Ok(Arc::new(Atomic { scope, ordering: self.ordering()? }))
    }

    fn ordering(&mut self) -> Result<Name> {
        match self.text {
            "unordered" | "monotonic" | "acquire" | "release" | "acq_rel" | "seq_cst" => Ok(self.advance().into()),
            _ => self.expected("an atomic ordering"),
        }
    }
}
