//! Written types.

use super::body::{Parsed, Parser, typed};
use super::cursor::is_word;
use crate::ir::Type;
use crate::num::Format;
use crate::rules::Problem;
use crate::rules::scheme::{Element, Lanes};
use crate::rules::unify::Term;

/// The widest integer that a rule may name, and the longest vector or array.
const MAX_WIDTH: u32 = 4096;
pub const MAX_LENGTH: u32 = 256;

/// A name that starts with `C` is a symbolic constant; one with any other capital is a type.
pub fn is_symbol(word: &str) -> bool {
    word.starts_with('C')
}

pub fn scalar_type(word: &str) -> Option<Type> {
    Some(match word {
        "half" => Type::Float(Format::HALF),
        "bfloat" => Type::Float(Format::BFLOAT),
        "float" => Type::Float(Format::FLOAT),
        "double" => Type::Float(Format::DOUBLE),
        "fp128" => Type::Float(Format::QUAD),
        _ => Type::Int(word.strip_prefix('i')?.parse().ok()?),
    })
}

impl<'a> Parser<'a> {
    /// The type that stands here, if one does.
    pub fn optional_type(&mut self) -> Parsed<Option<Term>> {
        let span = self.cursor.span();
        let ty = self.nested(Self::bare_type)?;
        if ty.is_some() && self.cursor.rest().starts_with('*') || self.cursor.peek_word() == "ptr" {
            return Err(Problem::unsupported(span, "pointers in a rule"));
        }
        Ok(ty)
    }

    pub fn required_type(&mut self) -> Parsed<Term> {
        self.optional_type()?.ok_or_else(|| self.cursor.expected("a type"))
    }

    fn bare_type(&mut self) -> Parsed<Option<Term>> {
        let (start, word) = (self.cursor, self.cursor.peek_word());
        if let Some(length) = self.length_after("<") {
            return self.vector_type(length).map(Some);
        } else if let Some(length) = self.length_after("[") {
            let (length, element) = (self.count(length)?, self.required_type()?);
            return self.cursor.expect("]").map(|()| Some(self.unifier.array(length.into(), element)));
        } else if self.cursor.eat("{") {
            let fields = self.struct_fields()?;
            self.cursor = if fields.is_some() { self.cursor } else { start };
            return Ok(fields.map(|fields| self.unifier.tuple(fields)));
        }
        let ty = match scalar_type(word) {
            Some(Type::Int(width)) if !(1..=MAX_WIDTH).contains(&width) => {
                return Err(self.cursor.expected(&format!("a width from 1 to {MAX_WIDTH}")));
            }
            Some(ty) => self.unifier.number(Element::exactly(ty), Lanes::Fixed(None)),
            None if matches!(word, "x86_fp80" | "ppc_fp128") => {
                return Err(Problem::unsupported(start.span(), format!("the type {word}")));
            }
            None if word == "_" => self.unifier.unknown(),
            None if word.starts_with(char::is_uppercase) && !is_symbol(word) && !self.cursor.at_call() => {
                *self.variables.entry((word, false)).or_insert_with(|| self.unifier.unknown())
            }
            None => return Ok(None),
        };
        self.cursor.word();
        Ok(Some(ty))
    }

    /// Takes `<4 x` or `<N x`, and gives the length as written.
    fn length_after(&mut self, bracket: &str) -> Option<&'a str> {
        let mut ahead = self.cursor;
        ahead.eat(bracket).then_some(())?;
        let digits = ahead.peek_while(|c| c.is_ascii_digit());
        let length = ahead.advance(if digits.is_empty() { ahead.peek_word().len() } else { digits.len() });
        let after = ahead.rest().strip_prefix('x').filter(|_| !length.is_empty())?;
        // `<0x10, 2>` is a list.
        if length == "0" && after.starts_with(is_word) {
            return None;
        }
        ahead.advance(1);
        self.cursor = ahead;
        Some(length)
    }

    fn count(&self, written: &str) -> Parsed<u32> {
        let count = written.parse().ok().filter(|count| (1..=MAX_LENGTH).contains(count));
        count
            .ok_or_else(|| Problem::invalid(self.cursor.span(), format!("a length is a number from 1 to {MAX_LENGTH}")))
    }

    fn vector_type(&mut self, length: &'a str) -> Parsed<Term> {
        let span = self.cursor.span();
        let shape = match length {
            "vscale" => return Err(Problem::unsupported(span, "scalable vectors")),
            "_" => self.unifier.number(Element::ANY, Lanes::Vector),
            _ if length.starts_with(char::is_alphabetic) => *self
                .variables
                .entry((length, true))
                .or_insert_with(|| self.unifier.number(Element::ANY, Lanes::Vector)),
            _ => self.unifier.number(Element::ANY, Lanes::Fixed(Some(self.count(length)?))),
        };
        let element = self.required_type()?;
        self.cursor.expect(">")?;
        typed(self.unifier.restrict_lanes(element, Lanes::Fixed(None)), span)?;
        typed(self.unifier.combine(element, shape), span)
    }

    /// `None` if the braces hold values.
    fn struct_fields(&mut self) -> Parsed<Option<Vec<Term>>> {
        let mut fields = Vec::new();
        while fields.is_empty() || self.cursor.eat(",") {
            let Some(field) = self.optional_type()? else { return Ok(None) };
            fields.push(field);
        }
        Ok(self.cursor.eat("}").then_some(fields))
    }
}
