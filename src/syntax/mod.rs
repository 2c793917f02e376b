//! Reads the text IR of LLVM 13 to 22, and upgrades old spellings as LLVM 22 does.

mod attribute;
mod call;
mod constant;
mod error;
mod file;
mod function;
mod instruction;
mod lexer;
pub mod limits;
mod memory;
mod metadata;
mod module;
mod parser;
mod scope;
mod types;
mod upgrade;

use std::sync::mpsc;
use std::thread;

use itertools::izip;
use rayon::prelude::*;

pub use error::{ParseError, render_error};
pub use file::{LoadError, decode, load, parse_named, read};
use module::Part;
use parser::{Parser, Source};

use crate::ir::{self, Module};

/// Below this many bytes a part is not worth a thread.
const PART_SIZE: usize = 1 << 18;

/// Parses and verifies a module. Inside a `rayon` pool, a large text is shared among the pool's threads.
pub fn parse(text: &str) -> Result<Module, ParseError> {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    if text.len() > limits::FILE_SIZE {
        return Err(ParseError { message: limits::file_too_large(), span: ir::Span { line: 1, column: 1 } });
    }
    let source = Source::new(text);
    // A part may start inside a string, so only a pass over the whole text can report an error.
    let in_pool = text.len() > 2 * PART_SIZE && rayon::current_thread_index().is_some();
    if let Some(module) = in_pool.then(|| parse_in_parallel(&source)).flatten() {
        return Ok(module);
    }
    let module = Parser::new(&source, 0, 1).part(text.len())?.finish(&source)?;
    ir::verify(&module)?;
    Ok(module)
}

/// Parses one constant of a known type, which does not stand in front of it.
pub fn parse_constant(text: &str, ty: &ir::Type) -> Result<ir::Constant, ParseError> {
    let source = Source::new(text);
    let mut parser = Parser::new(&source, 0, 1);
    let constant = parser.constant(ty)?;
    parser.take(lexer::Token::End, "the end of the constant")?;
    Ok(constant)
}

fn parse_in_parallel(source: &Source) -> Option<Module> {
    let text = source.text;
    let mut starts = vec![0];
    while let Some(next) = next_part(text, starts[starts.len() - 1] + PART_SIZE) {
        starts.push(next);
    }
    starts.push(text.len());
    let lengths: Vec<_> = starts.par_windows(2).map(|part| parser::count_lines(&text[part[0]..part[1]])).collect();
    let lines: Vec<_> = lengths.iter().scan(1, |line, length| Some(std::mem::replace(line, *line + length))).collect();
    let (senders, receivers): (Vec<_>, Vec<_>) = lines.iter().map(|_| mpsc::channel()).unzip();
    // Joining is serial, so it runs beside the parsing and not after it.
    let join = || receivers.into_iter().try_fold(Part::default(), |whole, next| whole.join(next.recv().ok()?));
    let whole = thread::scope(|scope| {
        let joiner = thread::Builder::new().spawn_scoped(scope, join).ok()?;
        izip!(starts.windows(2), lines, senders).par_bridge().try_for_each(|(part, line, sender)| {
            sender.send(Parser::new(source, part[0], line).part(part[1]).ok()?).ok()
        });
        joiner.join().ok()?
    });
    let module = whole?.finish(source).ok()?;
    let is_valid = |index| ir::verify_function(&module, &module.functions[index]).is_ok();
    (ir::verify_globals(&module).is_ok() && (0..module.functions.len()).into_par_iter().all(is_valid)).then_some(module)
}

fn next_part(text: &str, from: usize) -> Option<usize> {
    let from = text.ceil_char_boundary(from);
    text[from..].find("\ndefine ").map(|offset| from + offset + 1)
}
