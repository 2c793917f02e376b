//! Names, strings, lists and types.

use std::fmt::{self, Display, Formatter, Write};

use crate::ir::name::{RAW_BYTES, is_plain};
use crate::ir::{FunctionType, StructType, Type};
use crate::num::Format;

pub(super) fn is_number(name: &str) -> bool {
    name.bytes().all(|byte| byte.is_ascii_digit())
}

pub(super) fn escape(f: &mut Formatter, bytes: &[u8]) -> fmt::Result {
    bytes.iter().try_for_each(|&byte| match byte {
        b' '..=b'~' if byte != b'"' && byte != b'\\' => f.write_char(byte.into()),
        _ => write!(f, "\\{byte:02X}"),
    })
}

pub(super) fn quoted(text: &str) -> impl Display {
    fmt::from_fn(move |f| {
        f.write_char('"')?;
        for character in text.chars() {
            match u32::from(character).checked_sub(RAW_BYTES) {
                Some(byte) => escape(f, &[byte as u8])?,
                None => escape(f, character.encode_utf8(&mut [0; 4]).as_bytes())?,
            }
        }
        f.write_char('"')
    })
}

/// A name without its sigil, in quotes if it needs them.
pub(super) fn identifier(name: &str) -> impl Display {
    let plain = name.chars().all(is_plain);
    let bare = plain && !name.is_empty() && (is_number(name) || !name.as_bytes()[0].is_ascii_digit());
    fmt::from_fn(move |f| if bare { f.write_str(name) } else { quoted(name).fmt(f) })
}

/// A global's name with its `@`, in quotes if it needs them.
pub fn global_name(name: &str) -> impl Display {
    fmt::from_fn(move |f| write!(f, "@{}", identifier(name)))
}

pub(super) fn commas(items: impl IntoIterator<Item: Display> + Clone) -> impl Display {
    fmt::from_fn(move |f| {
        items.clone().into_iter().enumerate().try_for_each(|(index, item)| {
            f.write_str(if index == 0 { "" } else { ", " })?;
            item.fmt(f)
        })
    })
}

/// Each item with `before` in front and `after` behind.
pub(super) fn each(before: &str, items: impl IntoIterator<Item: Display> + Clone, after: &str) -> impl Display {
    fmt::from_fn(move |f| items.clone().into_iter().try_for_each(|item| write!(f, "{before}{item}{after}")))
}

pub(super) fn when(condition: bool, text: &str) -> &str {
    if condition { text } else { "" }
}

/// The fields of a struct type or constant, in their brackets.
pub(super) fn braced(packed: bool, fields: &[impl Display]) -> impl Display {
    let space = when(!fields.is_empty(), " ");
    fmt::from_fn(move |f| write!(f, "{}{{{space}{}{space}}}{}", when(packed, "<"), commas(fields), when(packed, ">")))
}

pub(super) fn ellipsis(variadic: bool, fixed: usize) -> &'static str {
    when(variadic, if fixed == 0 { "..." } else { ", ..." })
}

pub(super) fn struct_body(body: &StructType) -> impl Display {
    fmt::from_fn(|f| if body.opaque { f.write_str("opaque") } else { braced(body.packed, &body.fields).fmt(f) })
}

impl Display for FunctionType {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "{} ({}{})", self.result, commas(&self.params), ellipsis(self.variadic, self.params.len()))
    }
}

impl Display for Type {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Type::Void => f.write_str("void"),
            Type::Int(width) => write!(f, "i{width}"),
            Type::Float(Format::HALF) => f.write_str("half"),
            Type::Float(Format::BFLOAT) => f.write_str("bfloat"),
            Type::Float(Format::FLOAT) => f.write_str("float"),
            Type::Float(Format::DOUBLE) => f.write_str("double"),
            Type::Float(Format::QUAD) => f.write_str("fp128"),
            Type::Float(format) => write!(f, "e{}m{}", format.exponent_bits, format.fraction_bits),
            Type::X86Fp80 => f.write_str("x86_fp80"),
            Type::PpcFp128 => f.write_str("ppc_fp128"),
            Type::Ptr(0) => f.write_str("ptr"),
            Type::Ptr(space) => write!(f, "ptr addrspace({space})"),
            Type::Vector(lanes, element) => write!(f, "<{lanes} x {element}>"),
            Type::ScalableVector(lanes, element) => write!(f, "<vscale x {lanes} x {element}>"),
            Type::Array(length, element) => write!(f, "[{length} x {element}]"),
            Type::Struct(body) => match &body.name {
                Some(name) => write!(f, "%{}", identifier(name)),
                None => struct_body(body).fmt(f),
            },
            Type::Function(function) => function.fmt(f),
            Type::Label => f.write_str("label"),
            Type::Metadata => f.write_str("metadata"),
            Type::Token => f.write_str("token"),
            Type::Target(text) => f.write_str(text),
        }
    }
}
