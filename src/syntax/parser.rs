//! The parser's state, and its steps over single tokens.

use std::borrow::Cow;
use std::str::FromStr;
use std::sync::OnceLock;

use logos::{Lexer, Logos};
use rustc_hash::FxHashMap;

use super::lexer::Token;
use super::module::Part;
use super::scope::Scope;
use super::types::NamedTypes;
use super::{ParseError, limits};
use crate::ir::{Attrs, Name, Span, unquote};

pub(super) type Result<T> = std::result::Result<T, Box<ParseError>>;

impl From<Box<ParseError>> for ParseError {
    fn from(error: Box<ParseError>) -> ParseError {
        *error
    }
}

/// The whole text, shared by the parsers of its parts.
pub(super) struct Source<'a> {
    pub text: &'a str,
    definitions: OnceLock<Definitions<'a>>,
}

/// Where the body of each named type and attribute group starts. Both may be used before they are defined.
#[derive(Default)]
pub(super) struct Definitions<'a> {
    pub types: FxHashMap<Cow<'a, str>, usize>,
    pub groups: FxHashMap<&'a str, usize>,
}

impl<'a> Source<'a> {
    pub fn new(text: &'a str) -> Source<'a> {
        Source { text, definitions: OnceLock::new() }
    }

    pub fn definitions(&self) -> &Definitions<'a> {
        self.definitions.get_or_init(|| {
            let mut found = Definitions::default();
            let (mut lexer, mut before) = (Token::lexer(self.text), ["", ""]);
            while lexer.next().is_some() {
                match (before, lexer.slice()) {
                    ([name, "="], "type") if name.starts_with('%') => {
                        found.types.insert(unquote(&name[1..]), lexer.span().end);
                    }
                    (["attributes", group], "=") => drop(found.groups.insert(group, lexer.span().end)),
                    _ => {}
                }
                before = [before[1], lexer.slice()];
            }
            found
        })
    }

    pub fn error(&self, offset: usize, message: impl Into<String>) -> Box<ParseError> {
        let span = Place { offset: 0, span: Span { line: 1, column: 1 } }.advance(self.text, offset);
        Box::new(ParseError { message: message.into(), span })
    }
}

pub(super) fn count_lines(text: &str) -> u32 {
    text.bytes().filter(|&byte| byte == b'\n').count() as u32
}

/// An offset whose line and column are known, so that the next need not be counted from the start.
struct Place {
    offset: usize,
    span: Span,
}

impl Place {
    fn advance(&mut self, text: &str, offset: usize) -> Span {
        let mut passed = &text[self.offset..offset];
        if let Some(last_break) = passed.bytes().rposition(|byte| byte == b'\n') {
            self.span = Span { line: self.span.line + count_lines(passed), column: 1 };
            passed = &passed[last_break + 1..];
        }
        self.span.column += passed.chars().count() as u32;
        self.offset = offset;
        self.span
    }
}

pub(super) struct Parser<'s, 'a> {
    pub source: &'s Source<'a>,
    lexer: Lexer<'a, Token>,
    /// The next token and its text.
    pub token: Token,
    pub text: &'a str,
    previous_end: usize,
    place: Place,
    depth: u32,
    expansion_left: usize,
    pub is_first_part: bool,
    pub part: Part,
    pub types: NamedTypes<'a>,
    pub groups: FxHashMap<&'a str, Attrs>,
    pub scope: Scope<'a>,
}

impl<'s, 'a> Parser<'s, 'a> {
    /// `offset` is the start of this line.
    pub fn new(source: &'s Source<'a>, offset: usize, line: u32) -> Parser<'s, 'a> {
        let mut parser = Parser {
            source,
            lexer: Token::lexer(source.text),
            token: Token::End,
            text: "",
            previous_end: offset,
            place: Place { offset, span: Span { line, column: 1 } },
            depth: 0,
            // A later part that needs more than its small share sends the text back to a single pass.
            expansion_left: if offset == 0 { limits::EXPANSION + 4 * source.text.len() } else { 1 << 20 },
            is_first_part: offset == 0,
            part: Part::default(),
            types: NamedTypes::default(),
            groups: FxHashMap::default(),
            scope: Scope::default(),
        };
        parser.seek(offset);
        parser
    }

    fn seek(&mut self, offset: usize) {
        self.lexer = Token::lexer(self.source.text);
        self.lexer.bump(offset);
        self.advance();
    }

    /// Parses at another place in the text, and comes back.
    pub fn detour<T>(&mut self, offset: usize, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let (resume, previous_end) = (self.offset(), self.previous_end);
        self.seek(offset);
        let parsed = parse(self)?;
        self.seek(resume);
        self.previous_end = previous_end;
        Ok(parsed)
    }

    /// Moves on by one token, and gives the text of the one passed.
    pub fn advance(&mut self) -> &'a str {
        self.previous_end = self.lexer.span().end;
        self.token = self.lexer.next().map_or(Token::End, |token| token.unwrap_or(Token::Invalid));
        std::mem::replace(&mut self.text, if self.token == Token::End { "" } else { self.lexer.slice() })
    }

    /// The token after the next.
    pub fn peek(&self) -> (Token, &'a str) {
        let mut ahead = self.lexer.clone();
        (ahead.next().and_then(|token| token.ok()).unwrap_or(Token::End), ahead.slice())
    }

    pub fn offset(&self) -> usize {
        if self.token == Token::End { self.source.text.len() } else { self.lexer.span().start }
    }

    pub fn span(&mut self) -> Span {
        self.place.advance(self.source.text, self.offset())
    }

    /// The text from an offset up to the last token passed.
    pub fn since(&self, start: usize) -> Name {
        self.source.text[start..self.previous_end].into()
    }

    pub fn fail_at<T>(&self, offset: usize, message: impl Into<String>) -> Result<T> {
        Err(self.source.error(offset, message))
    }

    pub fn fail<T>(&self, message: impl Into<String>) -> Result<T> {
        self.fail_at(if self.token == Token::End { self.previous_end } else { self.offset() }, message)
    }

    #[cold]
    pub fn expected<T>(&self, wanted: &str) -> Result<T> {
        let shown: String = self.text.lines().next().unwrap_or_default().chars().take(40).collect();
        let found = match (self.token, shown.chars().next()) {
            (Token::End, _) => "the end of the file".to_owned(),
            (Token::Invalid, Some('"')) => "a string that never ends".to_owned(),
            (Token::Invalid, Some(odd)) if !odd.is_ascii_graphic() => format!("the character U+{:04X}", u32::from(odd)),
            _ => format!("`{shown}`"),
        };
        self.fail(format!("expected {wanted}, found {found}"))
    }

    /// Passes this word or mark if it is next.
    #[inline]
    pub fn eat(&mut self, text: &str) -> bool {
        let found = self.text == text;
        if found {
            self.advance();
        }
        found
    }

    #[inline]
    pub fn expect(&mut self, text: &str) -> Result<()> {
        if self.eat(text) { Ok(()) } else { self.expected(&format!("`{text}`")) }
    }

    pub fn take(&mut self, token: Token, wanted: &str) -> Result<&'a str> {
        if self.token == token { Ok(self.advance()) } else { self.expected(wanted) }
    }

    /// A number or keyword, as its type reads it.
    pub fn read<T: FromStr>(&mut self, wanted: &str) -> Result<T> {
        let value = self.text.parse().or_else(|_| self.expected(wanted))?;
        self.advance();
        Ok(value)
    }

    pub fn string(&mut self) -> Result<Name> {
        Ok(unquote(self.take(Token::String, "a string")?).into())
    }

    /// Items between commas, up to and with the closing mark.
    pub fn list<T>(&mut self, close: &str, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            if !items.is_empty() && !self.eat(",") {
                return self.expected(&format!("`,` or `{close}`"));
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    pub fn parenthesized<T>(&mut self, inner: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.expect("(")?;
        let parsed = inner(self)?;
        self.expect(")")?;
        Ok(parsed)
    }

    /// Passes `(`, all up to its `)`, and that too.
    pub fn skip_parentheses(&mut self) -> Result<()> {
        self.expect("(")?;
        let mut open = 1_usize;
        while open > 0 {
            match (self.token, self.text) {
                (Token::End | Token::Invalid, _) => return self.expected("`)`"),
                (Token::MetadataNumber, _) => drop(self.note_metadata_use()?),
                (_, "(") => open += 1,
                (_, ")") => open -= 1,
                _ => {}
            }
            self.advance();
        }
        Ok(())
    }

    /// A word with its parenthesized arguments, if it has any, as written.
    pub fn word_with_arguments(&mut self) -> Result<Name> {
        let start = self.offset();
        self.advance();
        if self.text == "(" {
            self.skip_parentheses()?;
        }
        Ok(self.since(start))
    }

    pub fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.depth += 1;
        self.check_nesting(self.depth)?;
        let parsed = inner(self);
        self.depth -= 1;
        parsed
    }

    pub fn check_nesting(&self, depth: u32) -> Result<()> {
        if depth > limits::NESTING {
            return self.fail(format!("this is nested deeper than the limit of {} levels", limits::NESTING));
        }
        Ok(())
    }

    /// Accounts for memory that a short piece of text asks for.
    pub fn expand(&mut self, bytes: usize) -> Result<()> {
        let Some(left) = self.expansion_left.checked_sub(bytes) else {
            return self.fail(format!("the constants expand past the limit of {} MiB", limits::EXPANSION >> 20));
        };
        self.expansion_left = left;
        Ok(())
    }
}
