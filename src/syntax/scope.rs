//! The local names of one function, which may be used before they are defined.

use std::borrow::Cow;
use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::lexer::Token;
use super::parser::{Parser, Result};
use crate::ir::{BlockId, Constant, ConstantKind, Function, Inst, InstId, Metadata, Name, Type, Value, unquote};

#[derive(Default)]
pub(super) struct Scope<'a> {
    locals: FxHashMap<Key<'a>, Local>,
    next_number: u32,
    /// Uses of values that were not defined yet. Until they are, the nth stands as the nth id from the top.
    early_values: Vec<(Use<'a>, Type)>,
    /// Every use of a block. Until the function ends, the nth stands as block n.
    block_uses: Vec<Use<'a>>,
    pub is_open: bool,
    /// Kept from one function to the next, so that each gets a vector of just the right size.
    pub insts: Vec<Inst>,
}

/// `%0` and `%"0"` differ.
#[derive(PartialEq, Eq, Hash)]
enum Key<'a> {
    Number(u32),
    Name(Cow<'a, str>),
}

pub(super) enum Local {
    Value(Value, Type),
    Block(BlockId),
}

/// A name as written, without its sigil, and the offset at which it stands.
#[derive(Clone, Copy)]
pub(super) struct Use<'a> {
    pub name: &'a str,
    pub offset: usize,
}

impl<'a> Use<'a> {
    fn key(self) -> Key<'a> {
        let numbered = self.name.starts_with(|first: char| first.is_ascii_digit());
        numbered.then(|| self.name.parse().ok()).flatten().map_or_else(|| Key::Name(unquote(self.name)), Key::Number)
    }
}

impl<'a> Parser<'_, 'a> {
    /// Passes a `%name` if one is next.
    pub(super) fn local_name(&mut self) -> Option<Use<'a>> {
        (self.token == Token::Local).then(|| Use { offset: self.offset(), name: &self.advance()[1..] })
    }

    /// Gives a value or block its name, or else the next number.
    pub(super) fn define(&mut self, written: Option<Use<'a>>, local: Local) -> Result<Option<Name>> {
        let next = self.scope.next_number;
        let Some(written) = written.filter(|written| written.name != "\"\"") else {
            self.scope.locals.insert(Key::Number(next), local);
            self.scope.next_number = next.saturating_add(1);
            return Ok(None);
        };
        let key = written.key();
        let name = match &key {
            Key::Name(name) => name.as_ref().into(),
            Key::Number(number) if *number >= next => {
                self.scope.next_number = number.saturating_add(1);
                written.name.into()
            }
            Key::Number(number) => {
                return self.fail_at(written.offset, format!("%{number} must be numbered %{next} or higher"));
            }
        };
        match self.scope.locals.entry(key) {
            Entry::Vacant(slot) => slot.insert(local),
            Entry::Occupied(_) => return self.fail_at(written.offset, format!("%{} is defined twice", written.name)),
        };
        Ok(Some(name))
    }

    /// A type and a value of it.
    pub(super) fn typed_value(&mut self) -> Result<(Type, Value)> {
        let ty = self.ty()?;
        let value = self.value(&ty)?;
        Ok((ty, value))
    }

    /// As `typed_value`, without the type.
    pub(super) fn operand(&mut self) -> Result<Value> {
        Ok(self.typed_value()?.1)
    }

    pub(super) fn value(&mut self, ty: &Type) -> Result<Value> {
        if *ty == Type::Metadata {
            return Ok(Constant::new(Type::Metadata, ConstantKind::Metadata(self.metadata()?)).into());
        }
        let Some(used) = self.scope.is_open.then(|| self.local_name()).flatten() else {
            return Ok(self.constant(ty)?.into());
        };
        Ok(self.look_up(used, ty)?.unwrap_or_else(|| {
            self.scope.early_values.push((used, ty.clone()));
            Value::Inst(InstId(!(self.scope.early_values.len() as u32 - 1)))
        }))
    }

    /// The type of the next token, if it is a value that is already defined.
    pub(super) fn known_type(&self) -> Option<Type> {
        match self.scope.locals.get(&Use { name: self.text.strip_prefix('%')?, offset: 0 }.key())? {
            Local::Value(_, ty) => Some(ty.clone()),
            Local::Block(_) => None,
        }
    }

    fn look_up(&self, used: Use<'a>, wanted: &Type) -> Result<Option<Value>> {
        let found = match self.scope.locals.get(&used.key()) {
            None => return Ok(None),
            Some(Local::Value(value, ty)) if ty == wanted => return Ok(Some(value.clone())),
            Some(Local::Value(_, ty)) => ty,
            Some(Local::Block(_)) => &Type::Label,
        };
        self.fail_at(used.offset, format!("%{} has type {found}, but is used as {wanted}", used.name))
    }

    /// `%block`.
    pub(super) fn block(&mut self) -> Result<BlockId> {
        let Some(used) = self.local_name() else { return self.expected("a block") };
        self.scope.block_uses.push(used);
        Ok(BlockId(self.scope.block_uses.len() as u32 - 1))
    }

    /// `label %block`.
    pub(super) fn label(&mut self) -> Result<BlockId> {
        self.expect("label")?;
        self.block()
    }

    /// Puts the real ids in place of those that stood for names, and forgets the names.
    pub(super) fn close_scope(&mut self, function: &mut Function) -> Result<()> {
        let undefined =
            |used: &Use, kind| self.source.error(used.offset, format!("the {kind} %{} is not defined", used.name));
        let value = |(used, ty): &(Use<'a>, Type)| self.look_up(*used, ty)?.ok_or_else(|| undefined(used, "value"));
        let values = self.scope.early_values.iter().map(value).collect::<Result<Vec<_>>>()?;
        let block = |used: &Use<'a>| match self.scope.locals.get(&used.key()) {
            Some(Local::Block(block)) => Ok(*block),
            _ => Err(undefined(used, "block")),
        };
        let blocks = self.scope.block_uses.iter().map(block).collect::<Result<Vec<_>>>()?;
        for inst in &mut function.insts {
            inst.blocks.iter_mut().for_each(|block| *block = blocks[block.index()]);
            if !values.is_empty() {
                inst.operands.iter_mut().for_each(|operand| resolve(operand, &values));
                let arguments = inst.debug.iter_mut().flat_map(|record| &mut record.arguments);
                arguments.for_each(|node| resolve_metadata(node, &values));
            }
        }
        self.scope.clear();
        Ok(())
    }
}

impl Scope<'_> {
    fn clear(&mut self) {
        // Clearing costs time in the capacity, which one large function must not raise for all that follow.
        self.locals.clear();
        self.locals.shrink_to(256);
        self.early_values.clear();
        self.block_uses.clear();
        (self.next_number, self.is_open) = (0, false);
    }
}

fn resolve(value: &mut Value, early: &[Value]) {
    match value {
        Value::Inst(id) => *value = early.get(!id.0 as usize).cloned().unwrap_or(Value::Inst(*id)),
        Value::Const(constant) => {
            if let ConstantKind::Metadata(node) = constant.kind() {
                let mut node = node.clone();
                resolve_metadata(&mut node, early);
                *constant = Constant::new(Type::Metadata, ConstantKind::Metadata(node));
            }
        }
        Value::Param(_) => {}
    }
}

fn resolve_metadata(node: &mut Metadata, early: &[Value]) {
    match node {
        Metadata::Value(value) => resolve(value, early),
        Metadata::ArgList(values) => values.iter_mut().for_each(|value| resolve(value, early)),
        _ => {}
    }
}
