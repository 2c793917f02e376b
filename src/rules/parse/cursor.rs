//! A position in one line. What a character means depends on its place, so there is no lexer.

use crate::ir::Span;
use crate::rules::Problem;

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    line: &'a str,
    number: u32,
    rest: &'a str,
}

pub fn is_word(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '.')
}

impl<'a> Cursor<'a> {
    pub fn new(line: &'a str, number: u32) -> Cursor<'a> {
        Cursor { line, number, rest: line.trim_start() }
    }

    pub fn rest(&self) -> &'a str {
        self.rest
    }

    pub fn span(&self) -> Span {
        let before = &self.line[..self.line.len() - self.rest.len()];
        Span { line: self.number, column: before.chars().count() as u32 + 1 }
    }

    pub fn advance(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(bytes);
        self.rest = rest.trim_start();
        taken
    }

    /// Takes this text, unless it would split a word.
    pub fn eat(&mut self, text: &str) -> bool {
        let found =
            self.rest.strip_prefix(text).is_some_and(|rest| !(text.ends_with(is_word) && rest.starts_with(is_word)));
        if found {
            self.advance(text.len());
        }
        found
    }

    pub fn expect(&mut self, text: &str) -> Result<(), Problem> {
        if self.eat(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    pub fn expect_end(&self) -> Result<(), Problem> {
        if self.rest.is_empty() { Ok(()) } else { Err(self.expected("the end of the line")) }
    }

    pub fn expected(&self, what: &str) -> Problem {
        let found: String = self.rest.chars().take_while(|c| !c.is_whitespace()).take(24).collect();
        let found = if found.is_empty() { "the end of the line".into() } else { format!("`{found}`") };
        Problem::invalid(self.span(), format!("expected {what}, found {found}"))
    }

    pub fn peek_while(&self, accept: impl Fn(char) -> bool) -> &'a str {
        self.rest.split(|c| !accept(c)).next().unwrap_or("")
    }

    /// The word that stands here; empty if there is none.
    pub fn peek_word(&self) -> &'a str {
        self.peek_while(is_word)
    }

    pub fn word(&mut self) -> &'a str {
        self.advance(self.peek_word().len())
    }

    /// Takes the next word if it has a meaning.
    pub fn word_as<T>(&mut self, meaning: impl FnOnce(&str) -> Option<T>) -> Option<T> {
        let value = meaning(self.peek_word())?;
        self.word();
        Some(value)
    }

    /// Whether a word stands here with a parenthesis directly after it.
    pub fn at_call(&self) -> bool {
        self.rest[self.peek_word().len()..].starts_with('(')
    }

    /// The name of the register that stands here, without its `%`.
    pub fn register(&mut self) -> Option<&'a str> {
        let after = self.rest.strip_prefix('%')?;
        let name = after.split(|c| !is_word(c)).next().filter(|name| !name.is_empty())?;
        self.advance(1 + name.len());
        Some(name)
    }
}
