//! Function headers and bodies.

use super::lexer::Token;
use super::parser::{Parser, Result};
use super::scope::{Local, Use};
use super::upgrade;
use crate::ir::{
    Attr, Attrs, Block, BlockId, CallAttrs, Function, InstId, Name, Param, Type, Value, global_name, unquote,
};

#[rustfmt::skip]
fn is_linkage(word: &str) -> bool {
    matches!(word,
        "private" | "internal" | "available_externally" | "linkonce" | "weak" | "common" | "appending" | "extern_weak"
        | "linkonce_odr" | "weak_odr" | "external" | "dso_local" | "dso_preemptable" | "default" | "hidden"
        | "protected" | "dllimport" | "dllexport"
    )
}

impl<'a> Parser<'_, 'a> {
    pub(super) fn linkage(&mut self) -> Vec<Name> {
        std::iter::from_fn(|| is_linkage(self.text).then(|| self.advance().into())).collect()
    }

    pub(super) fn global_name(&mut self) -> Result<Name> {
        Ok(unquote(&self.take(Token::Global, "a name that starts with `@`")?[1..]).into())
    }

    /// A `define` or a `declare`.
    pub(super) fn function(&mut self) -> Result<Function> {
        let (span, is_definition) = (self.span(), self.advance() == "define");
        let mut metadata = Vec::new();
        while self.token == Token::MetadataName {
            metadata.push(self.attachment()?);
        }
        let (linkage, convention) = (self.linkage(), self.convention()?);
        let (result_attrs, result, name) = (self.value_attrs()?, self.ty()?, self.global_name()?);
        let mut attrs = CallAttrs { result: result_attrs, ..CallAttrs::default() };
        let (params, variadic) = self.parameters(|parser| parser.param(&mut attrs.params))?;
        let bare = Function::new(name, result, Vec::new());
        let mut function = Function { params, variadic, attrs, linkage, convention, metadata, span, ..bare };
        self.function_properties(&mut function)?;
        if is_definition {
            while self.token == Token::MetadataName {
                function.metadata.push(self.attachment()?);
            }
            self.body(&mut function)?;
        }
        self.close_scope(&mut function)?;
        upgrade::calls(&mut function);
        Ok(function)
    }

    fn param(&mut self, attrs: &mut Vec<Attrs>) -> Result<Param> {
        let (ty, value) = (self.ty()?, Value::Param(attrs.len() as u32));
        attrs.push(self.value_attrs()?);
        let written = self.local_name();
        Ok(Param { name: self.define(written, Local::Value(value, ty.clone()))?, ty })
    }

    fn function_properties(&mut self, function: &mut Function) -> Result<()> {
        while matches!(self.text, "unnamed_addr" | "local_unnamed_addr" | "addrspace") {
            function.properties.push(self.word_with_arguments()?);
        }
        function.attrs.function = self.function_attrs()?;
        let mut align = function.attrs.function.align();
        function.attrs.function.0.retain(|attr| !matches!(attr, Attr::Align(_)));
        while let Some(property) = self.placement(&function.name)? {
            function.properties.push(property);
        }
        if self.text == "align" {
            align = Some(self.alignment()?);
        }
        function.properties.extend(align.map(|bytes| format!("align {bytes}").into()));
        while matches!(self.text, "gc" | "prefix" | "prologue") {
            function.properties.push(match self.advance() {
                "gc" => format!("gc {}", self.take(Token::String, "a string")?).into(),
                word => format!("{word} {}", self.typed_constant()?).into(),
            });
        }
        function.personality = self.eat("personality").then(|| self.typed_constant()).transpose()?;
        Ok(())
    }

    /// A section, partition, code model or comdat, if one is next. A comdat gets its name, to outlast a renaming.
    pub(super) fn placement(&mut self, owner: &str) -> Result<Option<Name>> {
        Ok(Some(match self.text {
            "section" | "partition" | "code_model" => {
                format!("{} {}", self.advance(), self.take(Token::String, "a string")?).into()
            }
            "comdat" if self.peek().1 == "(" => self.word_with_arguments()?,
            "comdat" => format!("{}(${})", self.advance(), &global_name(owner).to_string()[1..]).into(),
            _ => return Ok(None),
        }))
    }

    fn body(&mut self, function: &mut Function) -> Result<()> {
        self.expect("{")?;
        self.scope.is_open = true;
        while function.blocks.is_empty() || !self.eat("}") {
            if self.text == "uselistorder" {
                self.skip_use_order()?;
            } else {
                let block = self.basic_block(BlockId(function.blocks.len() as u32))?;
                function.blocks.push(block);
            }
        }
        function.blocks.shrink_to_fit();
        function.insts = self.scope.insts.drain(..).collect();
        Ok(())
    }

    fn basic_block(&mut self, id: BlockId) -> Result<Block> {
        let label = (self.token == Token::Label).then(|| {
            let (offset, text) = (self.offset(), self.advance());
            Use { name: &text[..text.len() - 1], offset }
        });
        let name = self.define(label, Local::Block(id))?;
        let first = self.scope.insts.len() as u32;
        let mut debug = Vec::new();
        loop {
            while self.token == Token::DebugRecord {
                debug.push(self.debug_record()?);
            }
            let (span, written) = (self.span(), self.local_name());
            if written.is_some() {
                self.expect("=")?;
            }
            let mut inst = self.instruction()?;
            if upgrade::is_debug_call(&inst) {
                debug.extend(upgrade::debug_record(&inst));
                continue;
            }
            let id = InstId(self.scope.insts.len() as u32);
            inst.name = match (written, &inst.ty) {
                (None, Type::Void) => None,
                (Some(written), Type::Void) => {
                    return self.fail_at(written.offset, "this instruction has no result to name");
                }
                _ => self.define(written, Local::Value(id.into(), inst.ty.clone()))?,
            };
            (inst.span, inst.debug) = (span, std::mem::take(&mut debug));
            let ends_block = inst.op.is_terminator();
            self.scope.insts.push(inst);
            if ends_block {
                return Ok(Block { name, insts: (first..=id.0).map(InstId).collect() });
            }
        }
    }

    /// The order of a value's uses has no meaning.
    pub(super) fn skip_use_order(&mut self) -> Result<()> {
        while !(self.advance() == "," && self.text == "{" && self.peek().0 == Token::Int) {
            if self.token == Token::End {
                return self.expected("an order of uses");
            }
        }
        self.braced(|parser| parser.read::<u32>("an index")).map(drop)
    }
}
