//! Types.

use std::borrow::Cow;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::lexer::Token;
use super::limits;
use super::parser::{Parser, Result};
use crate::ir::{DataLayout, FunctionType, StructType, Type, unquote};
use crate::num::Format;

/// `None` marks a type whose definition is being read.
pub(super) type NamedTypes<'a> = FxHashMap<Cow<'a, str>, Option<(Type, Extent)>>;

/// How large a type is with its named structs written out.
#[derive(Clone, Copy, Default)]
pub(super) struct Extent {
    depth: u32,
    fields: u32,
    /// Whether it holds a struct that is still being read. That is fine only behind a typed pointer.
    unfinished: bool,
}

impl<'a> Parser<'_, 'a> {
    pub(super) fn ty(&mut self) -> Result<Type> {
        Ok(self.measured_type()?.0)
    }

    fn measured_type(&mut self) -> Result<(Type, Extent)> {
        let mut extent = Extent::default();
        let mut ty = match self.token {
            Token::Word => self.keyword_type()?,
            _ => self.nested(|parser| parser.compound_type(&mut extent))?,
        };
        loop {
            match self.text {
                "*" | "addrspace" => {
                    let space = self.address_space()?;
                    self.expect("*")?;
                    (ty, extent) = (Type::Ptr(space), Extent::default());
                }
                "(" => ty = self.nested(|parser| parser.function_type(ty, &mut extent))?,
                _ => return Ok((ty, extent)),
            }
        }
    }

    fn keyword_type(&mut self) -> Result<Type> {
        let ty = match self.text {
            "ptr" => {
                self.advance();
                return Ok(Type::Ptr(self.address_space()?));
            }
            "target" => return Ok(Type::Target(self.word_with_arguments()?)),
            "void" => Type::Void,
            "half" => Type::Float(Format::HALF),
            "bfloat" => Type::Float(Format::BFLOAT),
            "float" => Type::Float(Format::FLOAT),
            "double" => Type::Float(Format::DOUBLE),
            "fp128" => Type::Float(Format::QUAD),
            "x86_fp80" => Type::X86Fp80,
            "ppc_fp128" => Type::PpcFp128,
            "x86_mmx" => Type::vector(1, Type::Int(64)),
            "x86_amx" => Type::Target(self.text.into()),
            "label" => Type::Label,
            "metadata" => Type::Metadata,
            "token" => Type::Token,
            word => match word.strip_prefix('i').map(str::parse::<u64>) {
                Some(Ok(width @ 1..)) if width <= u64::from(limits::INT_WIDTH) => Type::Int(width as u32),
                Some(Ok(1..)) => {
                    return self.fail(format!("{word} is wider than the limit of {} bits", limits::INT_WIDTH));
                }
                _ => return self.expected("a type"),
            },
        };
        self.advance();
        Ok(ty)
    }

    /// An `addrspace(...)` if there is one, else 0.
    pub(super) fn address_space(&mut self) -> Result<u32> {
        if !self.eat("addrspace") {
            return Ok(0);
        }
        self.parenthesized(|parser| {
            if parser.token != Token::String || !parser.is_first_part {
                return parser.read("an address space");
            }
            let layout = DataLayout::of(&parser.part.module);
            let space = match parser.text {
                "\"A\"" => layout.alloca_space,
                "\"G\"" => layout.globals_space,
                "\"P\"" => layout.program_space,
                _ => return parser.expected("an address space"),
            };
            parser.advance();
            Ok(space)
        })
    }

    fn compound_type(&mut self, extent: &mut Extent) -> Result<Type> {
        match self.text {
            _ if self.token == Token::Local => self.named_type(extent),
            _ if self.at_struct() => Ok(Type::Struct(Arc::new(self.struct_body(extent)?))),
            "<" => self.vector_type(),
            "[" => {
                self.advance();
                let length = self.read("the length of an array")?;
                self.expect("x")?;
                let element = self.field(extent)?;
                self.expect("]")?;
                Ok(Type::Array(length, Arc::new(element)))
            }
            _ => self.expected("a type"),
        }
    }

    pub(super) fn at_struct(&self) -> bool {
        self.text == "{" || self.text == "<" && self.peek().1 == "{"
    }

    /// The items between the brackets of a struct, and whether it is packed.
    pub(super) fn braced<T>(&mut self, item: impl FnMut(&mut Self) -> Result<T>) -> Result<(Vec<T>, bool)> {
        let packed = self.eat("<");
        self.expect("{")?;
        let items = self.list("}", item)?;
        if packed {
            self.expect(">")?;
        }
        Ok((items, packed))
    }

    fn struct_body(&mut self, extent: &mut Extent) -> Result<StructType> {
        let mut previous = Type::Void;
        let (fields, packed) = self.braced(|parser| {
            let before = extent.fields;
            let field = parser.field(extent)?;
            if field.is_same_struct(&std::mem::replace(&mut previous, field.clone())) {
                extent.fields = before + 1;
            }
            Ok(field)
        })?;
        Ok(StructType { name: None, fields, packed, opaque: false })
    }

    fn field(&mut self, outer: &mut Extent) -> Result<Type> {
        let start = self.offset();
        match self.inner_type(outer)? {
            ty @ (Type::Void | Type::Label | Type::Metadata | Type::Token | Type::Function(_)) => {
                self.fail_at(start, format!("an aggregate cannot hold {ty}"))
            }
            ty => Ok(ty),
        }
    }

    fn inner_type(&mut self, outer: &mut Extent) -> Result<Type> {
        let (ty, inner) = self.measured_type()?;
        outer.depth = outer.depth.max(inner.depth + 1);
        outer.fields += inner.fields + 1;
        outer.unfinished |= inner.unfinished;
        self.check_nesting(outer.depth)?;
        if outer.fields > limits::TYPE_FIELDS {
            return self
                .fail(format!("written out, this type has more than the limit of {} fields", limits::TYPE_FIELDS));
        }
        Ok(ty)
    }

    fn vector_type(&mut self) -> Result<Type> {
        let start = self.offset();
        self.advance();
        let scalable = self.eat("vscale");
        if scalable {
            self.expect("x")?;
        }
        let lanes: u64 = self.read("the number of lanes")?;
        self.expect("x")?;
        let element = self.ty()?;
        self.expect(">")?;
        if !(1..=limits::LANES.into()).contains(&lanes) {
            return self.fail_at(start, format!("a vector has from 1 to the limit of {} lanes", limits::LANES));
        }
        if element.is_vector() || element.scalar_width().is_none() && !matches!(element, Type::Ptr(_) | Type::Target(_))
        {
            return self.fail_at(start, format!("a vector cannot hold {element}"));
        }
        Ok(if scalable { Type::ScalableVector } else { Type::Vector }(lanes as u32, Arc::new(element)))
    }

    fn function_type(&mut self, result: Type, extent: &mut Extent) -> Result<Type> {
        if matches!(result, Type::Function(_)) {
            return self.fail("a function cannot return a function");
        }
        let (params, variadic) = self.parameters(|parser| parser.inner_type(extent))?;
        Ok(Type::Function(Arc::new(FunctionType { result, params, variadic })))
    }

    /// A list in parentheses, and whether it ends in `...`.
    pub(super) fn parameters<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<(Vec<T>, bool)> {
        self.expect("(")?;
        let mut items = Vec::new();
        while !self.eat(")") {
            if !items.is_empty() && !self.eat(",") {
                return self.expected("`,` or `)`");
            }
            if self.eat("...") {
                return self.expect(")").map(|()| (items, true));
            }
            items.push(item(self)?);
        }
        Ok((items, false))
    }

    fn named_type(&mut self, extent: &mut Extent) -> Result<Type> {
        let (start, written) = (self.offset(), self.advance());
        let name = unquote(&written[1..]);
        let (ty, found) = match self.types.get(&name) {
            Some(Some(known)) => known.clone(),
            Some(None) => (Type::PTR, Extent { unfinished: true, ..Extent::default() }),
            None => match self.source.definitions().types.get(&name) {
                // A pointee is not needed, and following them all could lead very deep.
                Some(_) if matches!(self.text, "*" | "addrspace") => (Type::PTR, Extent::default()),
                Some(&body) => {
                    // An unfinished type is read again at each use.
                    self.expand(1 << 10)?;
                    self.detour(body, |parser| parser.type_body(name))?
                }
                None => return self.fail_at(start, format!("the type {written} is not defined")),
            },
        };
        *extent = found;
        Ok(ty)
    }

    /// What follows `%name = type`.
    fn type_body(&mut self, name: Cow<'a, str>) -> Result<(Type, Extent)> {
        self.types.insert(name.clone(), None);
        let mut extent = Extent::default();
        let named = |body| Type::Struct(Arc::new(StructType { name: Some(name.as_ref().into()), ..body }));
        let ty = if self.eat("opaque") {
            named(StructType { name: None, fields: Vec::new(), packed: false, opaque: true })
        } else if self.at_struct() {
            named(self.struct_body(&mut extent)?)
        } else {
            self.inner_type(&mut extent)?
        };
        if extent.unfinished {
            self.types.remove(&name);
        } else {
            self.types.insert(name, Some((ty.clone(), extent)));
        }
        Ok((ty, extent))
    }

    pub(super) fn type_definition(&mut self) -> Result<()> {
        let (start, written) = (self.offset(), self.advance());
        let name = unquote(&written[1..]);
        self.expect("=")?;
        self.expect("type")?;
        let (ty, extent) = self.type_body(name.clone())?;
        if extent.unfinished {
            return self.fail_at(start, format!("the type {written} contains itself"));
        }
        if !self.part.type_names.insert(name.as_ref().into()) {
            return self.fail_at(start, format!("the type {written} is defined twice"));
        }
        if matches!(&ty, Type::Struct(body) if body.name.as_deref() == Some(&name)) {
            self.part.module.types.push(ty);
        }
        Ok(())
    }
}
