//! What stands at the top level of a module.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::lexer::Token;
use super::parser::{Parser, Result, Source};
use super::upgrade;
use crate::ir::{
    Attr, Callee, DataLayout, Function, FunctionType, Global, Module, Name, Param, Span, Type, global_name,
};

/// What a stretch of the text defines, and what it needs from the rest.
#[derive(Default)]
pub(super) struct Part {
    pub module: Module,
    pub type_names: FxHashSet<Name>,
    pub metadata_uses: Vec<(u32, usize)>,
    /// The intrinsics with no model that are called. They need no declaration.
    pub intrinsics: IndexMap<Name, Arc<FunctionType>>,
}

impl Part {
    /// Adds the part that follows. `None` if both define the same thing.
    pub fn join(mut self, Part { module, type_names, metadata_uses, intrinsics }: Part) -> Option<Part> {
        let into = &mut self.module;
        let is_new = type_names.into_iter().all(|name| self.type_names.insert(name))
            && module.globals.keys().chain(module.aliases.keys()).all(|name| !into.defines(name))
            && module.functions.into_values().all(|function| add_function(into, function).is_ok())
            && module.metadata.into_iter().all(|(number, node)| into.metadata.insert(number, node).is_none());
        into.triple = module.triple.or(into.triple.take());
        into.data_layout = module.data_layout.or(into.data_layout.take());
        into.types.extend(module.types);
        into.globals.extend(module.globals);
        into.aliases.extend(module.aliases);
        into.named_metadata.extend(module.named_metadata);
        into.directives.extend(module.directives);
        self.metadata_uses.extend(metadata_uses);
        self.intrinsics.extend(intrinsics);
        is_new.then_some(self)
    }

    pub fn finish(self, source: &Source) -> Result<Module> {
        let mut module = self.module;
        for (name, ty) in self.intrinsics {
            if !module.defines(&name) && !name.starts_with("llvm.dbg.") {
                let params = ty.params.iter().map(|ty| Param { ty: ty.clone(), name: None }).collect();
                module.insert(Function { variadic: ty.variadic, ..Function::new(name, ty.result.clone(), params) });
            }
        }
        match self.metadata_uses.iter().find(|(number, _)| !module.metadata.contains_key(number)) {
            Some((number, offset)) => Err(source.error(*offset, format!("the metadata !{number} is not defined"))),
            None => Ok(module),
        }
    }
}

impl Parser<'_, '_> {
    /// Reads up to this offset, at which a definition must start or the text end.
    pub(super) fn part(mut self, end: usize) -> Result<Part> {
        while self.offset() < end {
            self.definition()?;
        }
        if self.offset() > end {
            return self.expected("a definition");
        }
        Ok(self.part)
    }

    fn definition(&mut self) -> Result<()> {
        match (self.token, self.text) {
            (_, "define" | "declare") => {
                let (start, function) = (self.offset(), upgraded_declaration(self.function()?));
                let added = function.map_or(Ok(()), |function| add_function(&mut self.part.module, function));
                added.or_else(|name| self.defined_twice(start, &name))
            }
            (Token::Local, _) => self.type_definition(),
            (Token::Global, _) => self.global(),
            (Token::MetadataNumber, _) => self.numbered_metadata(),
            (Token::MetadataName, _) => self.named_metadata(),
            (Token::Summary, _) => self.skip_summary(),
            (Token::Comdat, _) | (_, "source_filename" | "module") => self.directive(),
            (_, "target") => self.target(),
            (_, "uselistorder" | "uselistorder_bb") => self.skip_use_order(),
            (_, "attributes") => {
                self.advance();
                self.take(Token::AttributeGroup, "a group such as `#0`")?;
                self.expect("=").and_then(|()| self.group_body()).map(drop)
            }
            _ => self.expected("a definition such as `define`"),
        }
    }

    fn defined_twice(&self, offset: usize, name: &str) -> Result<()> {
        self.fail_at(offset, format!("{} is defined twice", global_name(name)))
    }

    fn target(&mut self) -> Result<()> {
        self.advance();
        let is_triple = self.eat("triple");
        if !is_triple {
            self.expect("datalayout")?;
        }
        self.expect("=")?;
        let (start, text) = (self.offset(), self.string()?);
        if is_triple {
            self.part.module.triple = Some(text);
        } else if let Err(specification) = DataLayout::parse(&text) {
            return self.fail_at(start, format!("`{specification}` is not valid in a data layout"));
        } else {
            self.part.module.data_layout = Some(text);
        }
        Ok(())
    }

    fn directive(&mut self) -> Result<()> {
        let first = self.advance();
        let joint = if first == "module" { "asm" } else { "=" };
        self.expect(joint)?;
        let rest = if first.starts_with('$') {
            self.expect("comdat")?;
            format!("comdat {}", self.take(Token::Word, "a kind of comdat")?)
        } else {
            self.take(Token::String, "a string")?.to_owned()
        };
        self.part.module.directives.push(format!("{first} {joint} {rest}").into());
        Ok(())
    }

    fn skip_summary(&mut self) -> Result<()> {
        self.advance();
        self.expect("=")?;
        self.take(Token::Label, "a kind of summary")?;
        if self.text == "(" { self.skip_parentheses() } else { self.take(Token::Int, "a number").map(drop) }
    }

    fn numbered_metadata(&mut self) -> Result<()> {
        let (start, number) = (self.offset(), self.metadata_number()?);
        self.advance();
        self.expect("=")?;
        let node = self.metadata()?;
        match self.part.module.metadata.insert(number, node) {
            Some(_) => self.fail_at(start, format!("the metadata !{number} is defined twice")),
            None => Ok(()),
        }
    }

    fn named_metadata(&mut self) -> Result<()> {
        let name = self.advance()[1..].into();
        ["=", "!", "{"].into_iter().try_for_each(|mark| self.expect(mark))?;
        let nodes = self.list("}", Self::metadata)?;
        self.part.module.named_metadata.push((name, nodes));
        Ok(())
    }

    fn global(&mut self) -> Result<()> {
        let (start, span, name) = (self.offset(), self.span(), self.global_name()?);
        if self.part.module.defines(&name) {
            return self.defined_twice(start, &name);
        }
        self.expect("=")?;
        let (definition, mut linkage) = (self.offset(), self.linkage());
        while matches!(self.text, "thread_local" | "unnamed_addr" | "local_unnamed_addr") {
            linkage.push(self.word_with_arguments()?);
        }
        if self.eat("alias") || self.eat("ifunc") {
            self.alias_target()?;
            self.part.module.aliases.insert(name, self.since(definition));
        } else {
            let global = self.variable(name, linkage, span)?;
            self.part.module.globals.insert(global.name.clone(), global);
        }
        Ok(())
    }

    fn alias_target(&mut self) -> Result<()> {
        self.ty()?;
        self.expect(",")?;
        if self.expression()?.is_none() {
            self.typed_constant()?;
        }
        while self.eat(",") {
            if self.placement("")?.is_none() {
                self.attachment()?;
            }
        }
        Ok(())
    }

    fn variable(&mut self, name: Name, mut linkage: Vec<Name>, span: Span) -> Result<Global> {
        let address_space = self.address_space()?;
        linkage.extend((self.text == "externally_initialized").then(|| self.advance().into()));
        let constant = self.eat("constant");
        if !constant && !self.eat("global") {
            return self.expected("`global` or `constant`");
        }
        let (start, ty) = (self.offset(), self.ty()?);
        if matches!(ty, Type::Void | Type::Function(_) | Type::Label | Type::Metadata | Type::Token) {
            return self.fail_at(start, format!("a variable cannot have type {ty}"));
        }
        let is_external = linkage.iter().any(|word| matches!(&**word, "external" | "extern_weak"));
        let initializer = (!is_external).then(|| self.constant(&ty)).transpose()?;
        let (mut align, mut properties, mut metadata) = (None, Vec::new(), Vec::new());
        while self.eat(",") {
            match self.text {
                "align" => align = Some(self.alignment()?),
                word if word.contains("sanitize_") && self.token == Token::Word => {
                    properties.push(self.advance().into())
                }
                _ => match self.placement(&name)? {
                    Some(placement) => properties.push(placement),
                    None => metadata.push(self.attachment()?),
                },
            }
        }
        let attrs = self.function_attrs()?;
        let strings = attrs.iter().filter(|attr| matches!(attr, Attr::String(..)));
        properties.extend(strings.map(|attr| attr.to_string().into()));
        Ok(Global { name, ty, constant, initializer, align, address_space, linkage, properties, metadata, span })
    }
}

/// Fails with the name if it is taken. Intrinsics that were overloads on typed pointers may share one.
fn add_function(module: &mut Module, function: Function) -> std::result::Result<(), Name> {
    let name = function.name.clone();
    let is_variable = module.globals.contains_key(&name) || module.aliases.contains_key(&name);
    let is_taken = is_variable || module.functions.insert(name.clone(), function).is_some();
    if is_taken && !name.starts_with("llvm.") { Err(name) } else { Ok(()) }
}

/// The printer declares the intrinsics that have a model, and debug intrinsics have become records.
fn upgraded_declaration(function: Function) -> Option<Function> {
    match upgrade::callee(&function.name) {
        _ if !function.is_declaration() => Some(function),
        Callee::Global(name) if !name.starts_with("llvm.dbg.") => Some(Function { name, ..function }),
        _ => None,
    }
}
