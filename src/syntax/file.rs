//! Turns files and bitcode into text, and text into modules.

use std::fmt::Write as _;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::process::Command;

use super::{limits, parse, render_error};
use crate::ir::Module;

/// A message for the user, which names the input and the place in it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct LoadError(pub String);

/// Newest first: each reads the bitcode of all before it.
const DISASSEMBLERS: [&str; 11] = [
    "llvm-dis-22",
    "llvm-dis",
    "llvm-dis-21",
    "llvm-dis-20",
    "llvm-dis-19",
    "llvm-dis-18",
    "llvm-dis-17",
    "llvm-dis-16",
    "llvm-dis-15",
    "llvm-dis-14",
    "llvm-dis-13",
];

/// Reads, parses and verifies a file of text or bitcode. `-` is standard input.
pub fn load(path: &Path) -> Result<Module, LoadError> {
    parse_named(&path.to_string_lossy(), &read(path)?)
}

/// As [`parse`], with an error that shows the name, the place and the line.
pub fn parse_named(name: &str, text: &str) -> Result<Module, LoadError> {
    parse(text).map_err(|error| LoadError(render_error(&error.message, name, text, error.span)))
}

/// The text of a file, which is disassembled if it is bitcode. `-` is standard input.
pub fn read(path: &Path) -> Result<String, LoadError> {
    let text = read_bytes(path).and_then(decode);
    text.map_err(|error| LoadError(format!("cannot read {}: {error}", path.display())))
}

fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
    let (input, size): (Box<dyn Read>, _) = if path == "-" {
        (Box::new(io::stdin()), 0)
    } else {
        let file = File::open(path)?;
        let size = file.metadata()?.len() as usize;
        (Box::new(file), size)
    };
    let mut bytes = Vec::new();
    if size <= limits::FILE_SIZE {
        bytes.reserve(size);
        input.take(limits::FILE_SIZE as u64 + 1).read_to_end(&mut bytes)?;
    }
    if size.max(bytes.len()) > limits::FILE_SIZE { Err(io::Error::other(limits::file_too_large())) } else { Ok(bytes) }
}

/// The text that these bytes hold, without a byte-order mark. Bitcode goes through `llvm-dis`.
pub fn decode(bytes: Vec<u8>) -> io::Result<String> {
    let mut bytes = match bytes[..] {
        [b'B', b'C', 0xC0, 0xDE, ..] | [0xDE, 0xC0, 0x17, 0x0B, ..] => disassemble(&bytes)?,
        [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] | [1..=255, 0, 1..=255, 0, ..] | [0, 1..=255, 0, 1..=255, ..] => {
            return Err(io::Error::other("the text is UTF-16; save it as UTF-8"));
        }
        _ => bytes,
    };
    if bytes.starts_with("\u{feff}".as_bytes()) {
        bytes.drain(..3);
    }
    // The line ends of the old Mac OS.
    if !bytes.contains(&b'\n') {
        bytes.iter_mut().filter(|byte| **byte == b'\r').for_each(|byte| *byte = b'\n');
    }
    Ok(String::from_utf8(bytes).unwrap_or_else(|error| escape_invalid(error.as_bytes())))
}

/// LLVM reads bytes, not characters. An escape means the same in a string, and nothing in a comment.
fn escape_invalid(bytes: &[u8]) -> String {
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        chunk.invalid().iter().for_each(|byte| write!(text, "\\{byte:02X}").expect("a string takes any text"));
    }
    text
}

fn disassemble(bitcode: &[u8]) -> io::Result<Vec<u8>> {
    let mut input = tempfile::tempfile()?;
    input.write_all(bitcode)?;
    input.rewind()?;
    for program in DISASSEMBLERS {
        match Command::new(program).stdin(input.try_clone()?).output() {
            Ok(output) if output.status.success() => return Ok(output.stdout),
            Ok(output) => return Err(io::Error::other(String::from_utf8_lossy(output.stderr.trim_ascii()))),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(error) => return Err(error),
        }
    }
    Err(io::Error::other("it is bitcode, and no `llvm-dis` is on the PATH"))
}
