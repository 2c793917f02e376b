//! Calls, exception handling, and the instructions that have no model.

use std::sync::Arc;

use super::lexer::Token;
use super::parser::{Parser, Result};
use super::upgrade;
use crate::ir::{
    Attr, Bundle, Call, CallAttrs, Callee, ConstantKind, FunctionType, Inst, Op, OtherInst, Piece, Type, Value,
};

impl Parser<'_, '_> {
    /// A `call`, `invoke` or `callbr`.
    pub(super) fn call_instruction(&mut self) -> Result<Inst> {
        let tail = self.text.ends_with("tail").then(|| self.advance().into());
        let keyword = if tail.is_some() { self.expect("call").map(|()| "call")? } else { self.advance() };
        let mut inst = Inst::new(Op::Unreachable, Type::Void, []).with_flags(self.flags());
        let call = Arc::new(Call { tail, ..self.call(&mut inst)? });
        if let Callee::Global(name) = &call.callee
            && name.starts_with("llvm.")
        {
            self.part.intrinsics.insert(name.clone(), call.ty.clone());
        }
        inst.op = match keyword {
            "call" => Op::Call(call),
            "invoke" => {
                for word in ["to", "unwind"] {
                    self.expect(word)?;
                    inst.blocks.push(self.label()?);
                }
                Op::Invoke(call)
            }
            _ => {
                let mut shape = Shape { inst, pieces: vec![Piece::Call(call)] };
                self.follow(&mut shape, "to label labels")?;
                return Ok(shape.finish(keyword, true));
            }
        };
        Ok(inst)
    }

    /// Also sets the instruction's operands and type.
    fn call(&mut self, inst: &mut Inst) -> Result<Call> {
        let convention = self.convention()?;
        let mut attrs = CallAttrs { result: self.value_attrs()?, ..CallAttrs::default() };
        // An address space stands where one more attribute would, so it is kept as one.
        let space = self.address_space()?;
        attrs.result.0.extend((space != 0).then(|| Attr::Other("addrspace".into(), space.to_string().into())));
        let written = self.ty()?;
        let (callee, pointer) = self.callee(space)?;
        let (params, _) = self.parameters(|parser| {
            let ty = parser.ty()?;
            attrs.params.push(parser.value_attrs()?);
            inst.operands.push(parser.value(&ty)?);
            Ok(ty)
        })?;
        attrs.function = self.function_attrs()?;
        let bundles = if self.eat("[") { self.list("]", |parser| parser.bundle(inst))? } else { Vec::new() };
        inst.operands.extend(pointer);
        let ty = match written {
            Type::Function(ty) => ty,
            result => Arc::new(FunctionType { result, params, variadic: false }),
        };
        inst.ty = ty.result.clone();
        Ok(Call { callee, ty, attrs, tail: None, convention, bundles })
    }

    /// The callee, and its address if the call is indirect.
    fn callee(&mut self, space: u32) -> Result<(Callee, Option<Value>)> {
        let start = self.offset();
        if self.eat("asm") {
            while self.token == Token::Word {
                self.advance();
            }
            self.string().and_then(|_| self.expect(",")).and_then(|()| self.string())?;
            return Ok((Callee::Asm(self.since(start)), None));
        }
        let pointer = self.value(&self.known_type().unwrap_or(Type::Ptr(space)))?;
        Ok(match pointer.constant().map(|constant| constant.kind()) {
            Some(ConstantKind::Global(name)) => (upgrade::callee(name), None),
            _ => (Callee::Indirect, Some(pointer)),
        })
    }

    fn bundle(&mut self, inst: &mut Inst) -> Result<Bundle> {
        let tag = self.string()?;
        self.expect("(")?;
        let operands = self.list(")", Self::operand)?;
        let operand_count = operands.len();
        inst.operands.extend(operands);
        Ok(Bundle { tag, operand_count })
    }

    pub(super) fn landing_pad(&mut self) -> Result<Inst> {
        self.advance();
        let (ty, cleanup) = (self.ty()?, self.eat("cleanup"));
        let mut pad = Inst::new(Op::LandingPad { cleanup }, ty, []);
        while self.eat("catch") || self.eat("filter") {
            pad.operands.push(self.operand()?);
        }
        Ok(pad)
    }

    pub(super) fn other_instruction(&mut self) -> Result<Inst> {
        let keyword = self.advance();
        let (pattern, ty, terminator) = match keyword {
            "va_arg" => ("value , type", Type::Void, false),
            "indirectbr" => ("value , labels", Type::Void, true),
            "catchswitch" => ("within token labels unwind exit", Type::Token, true),
            "catchret" => ("from token to label", Type::Void, true),
            "cleanupret" => ("from token unwind exit", Type::Void, true),
            _ => ("within token values", Type::Token, false),
        };
        let mut shape = Shape { inst: Inst::new(Op::Unreachable, ty, []), pieces: Vec::new() };
        self.follow(&mut shape, pattern)?;
        Ok(shape.finish(keyword, terminator))
    }

    /// Reads by a pattern, in which each word that is not matched here stands for itself.
    fn follow(&mut self, shape: &mut Shape, pattern: &str) -> Result<()> {
        for word in pattern.split(' ') {
            shape.text(if word == "," { "" } else { " " });
            match word {
                "exit" if self.text == "to" => {
                    shape.pieces.pop();
                    self.follow(shape, "to caller")?;
                }
                "labels" | "values" => {
                    self.expect("[")?;
                    shape.text("[");
                    let mut separator = "";
                    self.list("]", |parser| {
                        shape.text(std::mem::replace(&mut separator, ", "));
                        parser.piece(shape, &word[..word.len() - 1])
                    })?;
                    shape.text("]");
                }
                _ => self.piece(shape, word)?,
            }
        }
        Ok(())
    }

    fn piece(&mut self, shape: &mut Shape, word: &str) -> Result<()> {
        match word {
            "label" | "exit" => {
                shape.inst.blocks.push(self.label()?);
                shape.pieces.push(Piece::Block);
            }
            "token" => {
                shape.inst.operands.push(self.value(&Type::Token)?);
                shape.pieces.push(Piece::Operand);
            }
            "value" => {
                let (ty, value) = self.typed_value()?;
                shape.inst.operands.push(value);
                shape.pieces.extend([Piece::Type(ty), Piece::Text(" ".into()), Piece::Operand]);
            }
            "type" => {
                shape.inst.ty = self.ty()?;
                shape.pieces.push(Piece::Type(shape.inst.ty.clone()));
            }
            _ => self.expect(word).map(|()| shape.text(word))?,
        }
        Ok(())
    }
}

/// An instruction with no model, as far as it has been read.
struct Shape {
    inst: Inst,
    pieces: Vec<Piece>,
}

impl Shape {
    fn text(&mut self, text: &str) {
        self.pieces.push(Piece::Text(text.into()));
    }

    fn finish(self, keyword: &str, terminator: bool) -> Inst {
        Inst {
            op: Op::Other(Arc::new(OtherInst { keyword: keyword.into(), terminator, pieces: self.pieces })),
            ..self.inst
        }
    }
}
