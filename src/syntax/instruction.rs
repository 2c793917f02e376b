//! Instructions that compute values, and terminators.

use std::sync::Arc;

use smallvec::SmallVec;

use super::lexer::Token;
use super::parser::{Parser, Result};
use crate::ir::{Constant, ConstantKind, Flags, Inst, Op, Type, Value};

impl Parser<'_, '_> {
    pub(super) fn instruction(&mut self) -> Result<Inst> {
        let mut inst = match self.text {
            "ret" => self.ret()?,
            "br" => self.branch()?,
            "phi" => self.phi()?,
            "load" | "store" | "atomicrmw" | "cmpxchg" => self.memory_access()?,
            "call" | "tail" | "musttail" | "notail" | "invoke" | "callbr" => self.call_instruction()?,
            "alloca" => self.alloca()?,
            "switch" => self.switch()?,
            "fence" => self.fence()?,
            "landingpad" => self.landing_pad()?,
            "va_arg" | "indirectbr" | "catchswitch" | "catchpad" | "cleanuppad" | "catchret" | "cleanupret" => {
                self.other_instruction()?
            }
            "unreachable" => self.expect("unreachable").map(|()| Inst::new(Op::Unreachable, Type::Void, []))?,
            "resume" => Inst::new(Op::Resume, Type::Void, [self.expect("resume").and_then(|()| self.operand())?]),
            _ => self.pure_instruction()?,
        };
        while self.eat(",") {
            inst.metadata.push(self.attachment()?);
        }
        Ok(inst)
    }

    pub(super) fn flags(&mut self) -> Flags {
        let mut flags = Flags::empty();
        loop {
            flags |= match self.text {
                "nuw" => Flags::NUW,
                "nsw" => Flags::NSW,
                "exact" => Flags::EXACT,
                "inbounds" => Flags::INBOUNDS,
                "nusw" => Flags::NUSW,
                "disjoint" => Flags::DISJOINT,
                "nneg" => Flags::NNEG,
                "samesign" => Flags::SAMESIGN,
                "fast" => Flags::FAST,
                "reassoc" => Flags::REASSOC,
                "nnan" => Flags::NNAN,
                "ninf" => Flags::NINF,
                "nsz" => Flags::NSZ,
                "arcp" => Flags::ARCP,
                "contract" => Flags::CONTRACT,
                "afn" => Flags::AFN,
                _ => return flags,
            };
            self.advance();
        }
    }

    /// The opcode, flags and predicate of what may be an instruction or a constant expression, if one is next.
    /// `source_element` and `operation_tail` fill in the rest of the [`Op`].
    pub(super) fn pure_operation(&mut self) -> Result<Option<(Op, Flags)>> {
        let word = self.text;
        let op = match word {
            "icmp" | "fcmp" => None,
            "select" => Some(Op::Select),
            "getelementptr" => Some(Op::GetElementPtr(Type::Void)),
            "freeze" => Some(Op::Freeze),
            "fneg" => Some(Op::FNeg),
            "extractelement" => Some(Op::ExtractElement),
            "insertelement" => Some(Op::InsertElement),
            "shufflevector" => Some(Op::Shuffle(Arc::default())),
            "extractvalue" => Some(Op::ExtractValue(Arc::default())),
            "insertvalue" => Some(Op::InsertValue(Arc::default())),
            _ => {
                let op = word.parse().map(Op::Binary).or_else(|_| word.parse().map(Op::Cast));
                let Ok(op) = op.or_else(|_| word.parse().map(Op::Float)) else { return Ok(None) };
                Some(op)
            }
        };
        self.advance();
        let flags = self.flags();
        let op = match op {
            Some(op) => op,
            None if word == "icmp" => Op::ICmp(self.read("an integer predicate")?),
            None => Op::FCmp(self.read("a float predicate")?),
        };
        Ok(Some((op, flags)))
    }

    pub(super) fn source_element(&mut self, op: &mut Op) -> Result<()> {
        if let Op::GetElementPtr(element) = op {
            *element = self.ty()?;
            self.expect(",")?;
        }
        Ok(())
    }

    pub(super) fn has_more_operands(&self, op: &Op, read: usize) -> bool {
        match op {
            Op::GetElementPtr(_) => self.list_goes_on(),
            Op::FNeg | Op::Freeze | Op::Cast(_) | Op::ExtractValue(_) => false,
            Op::Select | Op::InsertElement => read < 3,
            _ => read < 2,
        }
    }

    /// Whether a comma is next, and is not the one before an attachment.
    pub(super) fn list_goes_on(&self) -> bool {
        self.text == "," && self.peek().0 != Token::MetadataName
    }

    /// Reads what follows the operands, and gives the result's type. The verifier rejects operands that do not fit.
    pub(super) fn operation_tail(&mut self, op: &mut Op, operands: &[&Type]) -> Result<Type> {
        let (start, first) = (self.offset(), operands[0]);
        Ok(match op {
            Op::ICmp(_) | Op::FCmp(_) => first.with_scalar(Type::BOOL),
            Op::Cast(_) => self.expect("to").and_then(|()| self.ty())?,
            Op::Select => operands[1].clone(),
            Op::ExtractElement => first.scalar().clone(),
            Op::GetElementPtr(_) => {
                operands.iter().find(|ty| ty.is_vector()).unwrap_or(&first).with_scalar(first.scalar().clone())
            }
            Op::Shuffle(lanes) => {
                self.expect(",")?;
                let mask = self.typed_constant()?;
                *lanes =
                    self.shuffle_mask(&mask)?.ok_or_else(|| self.source.error(start, "this is no shuffle mask"))?;
                mask.ty().with_scalar(first.scalar().clone())
            }
            Op::ExtractValue(path) => {
                *path = self.path()?;
                first
                    .member(path)
                    .cloned()
                    .ok_or_else(|| self.source.error(start, format!("{first} has no such member")))?
            }
            Op::InsertValue(path) => {
                *path = self.path()?;
                first.clone()
            }
            _ => first.clone(),
        })
    }

    fn path(&mut self) -> Result<Arc<[u32]>> {
        let mut path = Vec::new();
        while path.is_empty() || self.list_goes_on() {
            self.expect(",")?;
            path.push(self.read("an index")?);
        }
        Ok(path.into())
    }

    fn shuffle_mask(&mut self, mask: &Constant) -> Result<Option<Arc<[Option<u32>]>>> {
        let (Type::Vector(lanes, index) | Type::ScalableVector(lanes, index)) = mask.ty() else { return Ok(None) };
        self.expand(*lanes as usize * size_of::<Option<u32>>())?;
        let lane = |position| match mask.element(position)?.kind() {
            ConstantKind::Undef | ConstantKind::Poison => Some(None),
            ConstantKind::Bits(bits) => Some(Some(bits.to_u64()? as u32)),
            _ => None,
        };
        let is_whole = mask.ty().lanes().is_none()
            || !matches!(mask.kind(), ConstantKind::Aggregate(written) if written.len() != *lanes as usize);
        Ok((0..u64::from(*lanes)).map(lane).collect::<Option<_>>().filter(|_| is_whole && **index == Type::Int(32)))
    }

    fn pure_instruction(&mut self) -> Result<Inst> {
        let Some((mut op, flags)) = self.pure_operation()? else { return self.expected("an instruction") };
        self.source_element(&mut op)?;
        let shares_type = matches!(op, Op::Binary(_) | Op::Float(_) | Op::ICmp(_) | Op::FCmp(_));
        let mut operands = SmallVec::<[(Type, Value); 3]>::new();
        operands.push(self.typed_value()?);
        while self.has_more_operands(&op, operands.len()) {
            self.expect(",")?;
            let ty = if shares_type { operands[0].0.clone() } else { self.ty()? };
            let value = self.value(&ty)?;
            operands.push((ty, value));
        }
        let ty = self.operation_tail(&mut op, &operands.iter().map(|(ty, _)| ty).collect::<SmallVec<[_; 3]>>())?;
        Ok(Inst::new(op, ty, operands.into_iter().map(|(_, value)| value)).with_flags(flags))
    }

    fn phi(&mut self) -> Result<Inst> {
        self.advance();
        let flags = self.flags();
        let mut phi = Inst::new(Op::Phi, self.ty()?, []).with_flags(flags);
        while if phi.operands.is_empty() { self.text == "[" } else { self.list_goes_on() && self.eat(",") } {
            self.expect("[")?;
            phi.operands.push(self.value(&phi.ty)?);
            self.expect(",")?;
            phi.blocks.push(self.block()?);
            self.expect("]")?;
        }
        Ok(phi)
    }

    fn ret(&mut self) -> Result<Inst> {
        self.advance();
        let ty = self.ty()?;
        let value = (ty != Type::Void).then(|| self.value(&ty)).transpose()?;
        Ok(Inst::new(Op::Ret, Type::Void, value))
    }

    fn branch(&mut self) -> Result<Inst> {
        self.advance();
        if self.text == "label" {
            return Ok(Inst::new(Op::Br, Type::Void, []).with_blocks([self.label()?]));
        }
        let mut branch = Inst::new(Op::Br, Type::Void, [self.operand()?]);
        for _ in 0..2 {
            self.expect(",")?;
            branch.blocks.push(self.label()?);
        }
        Ok(branch)
    }

    fn switch(&mut self) -> Result<Inst> {
        self.advance();
        let tested = self.operand()?;
        self.expect(",")?;
        let (mut cases, mut blocks) = (Vec::new(), vec![self.label()?]);
        self.expect("[")?;
        while !self.eat("]") {
            let (start, case) = (self.offset(), self.typed_constant()?);
            match (case.kind(), case.ty()) {
                (ConstantKind::Bits(bits), Type::Int(_)) => cases.push(bits.clone()),
                _ => return self.fail_at(start, "a case must be an integer"),
            }
            self.expect(",")?;
            blocks.push(self.label()?);
        }
        Ok(Inst::new(Op::Switch(cases.into()), Type::Void, [tested]).with_blocks(blocks))
    }
}
