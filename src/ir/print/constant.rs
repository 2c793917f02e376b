//! Constants and metadata.

use std::fmt::{self, Display, Formatter};

use super::Printer;
use super::attribute::flags;
use super::instruction::{head, tail};
use super::text::{braced, commas, each, escape, global_name, quoted, when};
use crate::ir::{Constant, ConstantExpr, ConstantKind, Metadata, Name, Op, Type, Value};
use crate::num::{Bits, Format};

/// With its type, as in `i8 1`.
impl Display for Constant {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "{} {}", self.ty(), self.untyped())
    }
}

impl Constant {
    /// The text without the type in front.
    pub fn untyped(&self) -> impl Display {
        fmt::from_fn(|f| match (self.kind(), self.ty()) {
            (ConstantKind::Bits(bits), Type::Int(_)) => bits.fmt(f),
            (ConstantKind::Bits(bits), ty) => float(f, ty, bits),
            (ConstantKind::Zero, Type::Ptr(_)) => f.write_str("null"),
            (ConstantKind::Zero, _) => f.write_str("zeroinitializer"),
            (ConstantKind::Undef, _) => f.write_str("undef"),
            (ConstantKind::Poison, _) => f.write_str("poison"),
            (ConstantKind::Aggregate(fields), Type::Struct(body)) => braced(body.packed, fields).fmt(f),
            (ConstantKind::Aggregate(elements), Type::Array(..)) => write!(f, "[{}]", commas(elements)),
            (ConstantKind::Aggregate(lanes), _) => write!(f, "<{}>", commas(lanes)),
            (ConstantKind::Splat(lane), _) => write!(f, "splat ({lane})"),
            (ConstantKind::Bytes(bytes), _) => write!(f, "c\"{}\"", fmt::from_fn(|f| escape(f, bytes))),
            (ConstantKind::Global(name), _) => global_name(name).fmt(f),
            (ConstantKind::Expr(expr), ty) => expression(f, expr, ty),
            (ConstantKind::Metadata(node), _) => write_metadata(f, node, None),
            (ConstantKind::Other(text), _) => f.write_str(text),
        })
    }
}

fn expression(f: &mut Formatter, expr: &ConstantExpr, ty: &Type) -> fmt::Result {
    write!(f, "{} (", head(&expr.op, flags(expr.flags)))?;
    if let Op::GetElementPtr(element) = &expr.op {
        write!(f, "{element}, ")?;
    }
    write!(f, "{}{})", commas(&expr.operands), tail(&expr.op, ty))
}

fn float(f: &mut Formatter, ty: &Type, bits: &Bits) -> fmt::Result {
    let bits = bits.to_u128().unwrap_or_default();
    match ty {
        Type::Float(Format::HALF) => write!(f, "0xH{bits:04X}"),
        Type::Float(Format::BFLOAT) => write!(f, "0xR{bits:04X}"),
        Type::Float(Format::FLOAT) => double(f, widen(bits as u32)),
        Type::Float(Format::DOUBLE) => double(f, f64::from_bits(bits as u64)),
        Type::Float(Format::QUAD) => write!(f, "0xL{:032X}", bits.rotate_left(64)),
        Type::PpcFp128 => write!(f, "0xM{:032X}", bits.rotate_left(64)),
        Type::X86Fp80 => write!(f, "0xK{bits:020X}"),
        _ => write!(f, "0x{bits:X}"),
    }
}

/// The double by which LLVM writes a float. The hardware's conversion would quiet a signaling NaN.
fn widen(bits: u32) -> f64 {
    let number = f32::from_bits(bits);
    let nan = u64::from(bits >> 31) << 63 | 0x7FF << 52 | u64::from(bits & 0x7F_FFFF) << 29;
    if number.is_nan() { f64::from_bits(nan) } else { number.into() }
}

/// In decimal if six places hold it exactly.
fn double(f: &mut Formatter, number: f64) -> fmt::Result {
    let text = format!("{number:.6e}");
    match text.split_once('e').and_then(|(digits, exponent)| Some((digits, exponent.parse::<i32>().ok()?))) {
        Some((digits, exponent)) if text.parse() == Ok(number) => write!(f, "{digits}e{exponent:+03}"),
        _ => write!(f, "0x{:016X}", number.to_bits()),
    }
}

/// `printer` names the local values; those that are gone become poison.
pub(super) fn metadata<'a>(node: &'a Metadata, printer: Option<&'a Printer>) -> impl Display {
    fmt::from_fn(move |f| write_metadata(f, node, printer))
}

fn write_metadata(f: &mut Formatter, node: &Metadata, printer: Option<&Printer>) -> fmt::Result {
    let value = |value: &Value| match (value, printer) {
        (Value::Const(constant), _) => constant.to_string(),
        (_, Some(printer)) if printer.knows(value) => printer.typed(value).to_string(),
        _ => "i1 poison".to_owned(),
    };
    match node {
        Metadata::Null => f.write_str("null"),
        Metadata::Ref(number) => write!(f, "!{number}"),
        Metadata::String(text) => write!(f, "!{}", quoted(text)),
        Metadata::Value(operand) => f.write_str(&value(operand)),
        Metadata::Tuple { distinct, items } => {
            let items = commas(items.iter().map(|item| metadata(item, printer)));
            write!(f, "{}!{{{items}}}", when(*distinct, "distinct "))
        }
        Metadata::ArgList(operands) => write!(f, "!DIArgList({})", commas(operands.iter().map(value))),
        Metadata::Specialized(text) => f.write_str(text),
    }
}

/// Each `!kind node`, with `separator` in front.
pub(super) fn attachments<'a>(separator: &'a str, attached: &'a [(Name, Metadata)]) -> impl Display {
    let one = |(kind, node): &'a (Name, Metadata)| fmt::from_fn(move |f| write!(f, "!{kind} {}", metadata(node, None)));
    each(separator, attached.iter().map(one), "")
}
