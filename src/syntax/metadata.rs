//! Metadata and debug records.

use super::lexer::Token;
use super::parser::{Parser, Result};
use crate::ir::{DebugRecord, Metadata, Name};

impl Parser<'_, '_> {
    pub(super) fn metadata(&mut self) -> Result<Metadata> {
        let start = self.offset();
        let distinct = self.eat("distinct");
        Ok(match (self.token, self.text) {
            (Token::MetadataNumber, _) => {
                let number = self.note_metadata_use()?;
                self.advance();
                Metadata::Ref(number)
            }
            (_, "!DIArgList") => {
                self.advance();
                self.expect("(")?;
                Metadata::ArgList(self.nested(|parser| parser.list(")", Self::operand))?)
            }
            (Token::MetadataName, _) => {
                self.advance();
                self.skip_parentheses()?;
                Metadata::Specialized(self.since(start))
            }
            _ if self.eat("null") => Metadata::Null,
            _ if !self.eat("!") => Metadata::Value(self.nested(Self::operand)?),
            _ if self.eat("{") => {
                Metadata::Tuple { distinct, items: self.nested(|parser| parser.list("}", Self::metadata))? }
            }
            _ => Metadata::String(self.string()?),
        })
    }

    /// The number of the node that is next, which is not passed.
    pub(super) fn metadata_number(&self) -> Result<u32> {
        self.text[1..].parse().or_else(|_| self.expected("a smaller number"))
    }

    /// As `metadata_number`, and the node has to be defined somewhere.
    pub(super) fn note_metadata_use(&mut self) -> Result<u32> {
        let number = self.metadata_number()?;
        self.part.metadata_uses.push((number, self.offset()));
        Ok(number)
    }

    /// `!kind node`.
    pub(super) fn attachment(&mut self) -> Result<(Name, Metadata)> {
        let kind = self.take(Token::MetadataName, "metadata")?;
        Ok((kind[1..].into(), self.metadata()?))
    }

    pub(super) fn debug_record(&mut self) -> Result<DebugRecord> {
        let kind = self.advance()[1..].into();
        self.expect("(")?;
        Ok(DebugRecord { kind, arguments: self.list(")", Self::metadata)? })
    }
}
