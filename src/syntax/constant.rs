//! Constants and constant expressions.

use super::lexer::Token;
use super::parser::{Parser, Result};
use crate::ir::{CastOp, Constant, ConstantExpr, ConstantKind, Op, Type, unescape_bytes, unquote};
use crate::num::{Bits, Format, Integer, float};

impl Parser<'_, '_> {
    pub(super) fn typed_constant(&mut self) -> Result<Constant> {
        let ty = self.ty()?;
        self.constant(&ty)
    }

    pub(super) fn constant(&mut self, ty: &Type) -> Result<Constant> {
        let is_value = !matches!(ty, Type::Void | Type::Label | Type::Function(_) | Type::Metadata);
        let kind = match (self.token, self.text, ty) {
            (Token::Int, _, Type::Int(width)) => ConstantKind::Bits(self.integer(*width)?),
            (_, word @ ("true" | "false"), Type::Int(1)) => ConstantKind::Bits(Bits::from_bool(word == "true")),
            (Token::Word, word, Type::Int(width)) if word.get(1..3) == Some("0x") => {
                ConstantKind::Bits(self.integer(*width)?)
            }
            (Token::Decimal | Token::Hex, text, _) if ty.is_floating() && !ty.is_vector() => match float_bits(text, ty)
            {
                Some(bits) => ConstantKind::Bits(bits),
                None => return self.fail(format!("{text} is not exactly a number of type {ty}")),
            },
            (Token::Global, text, Type::Ptr(_)) => ConstantKind::Global(unquote(&text[1..]).into()),
            (_, "null", Type::Ptr(_)) => ConstantKind::Zero,
            (_, "zeroinitializer", _) if is_value => Constant::zero(ty).kind().clone(),
            (_, "undef", _) if is_value => ConstantKind::Undef,
            (_, "poison", _) if is_value => ConstantKind::Poison,
            (_, "none", Type::Token) => ConstantKind::Other(self.text.into()),
            _ => return self.nested(|parser| parser.compound_constant(ty)),
        };
        self.advance();
        Ok(Constant::new(ty.clone(), kind))
    }

    /// The next token as an integer, cut to this width. It is not passed.
    pub(super) fn integer(&mut self, width: u32) -> Result<Bits> {
        if width > 128 {
            self.expand(width as usize / 8)?;
        }
        if let Ok(small) = self.text.parse() {
            return Ok(Bits::from_i128(width, small));
        }
        let value = match self.text.split_at_checked(3) {
            Some(("u0x", digits)) => Integer::from_str_radix(digits, 16),
            // The highest bit that is set is the sign.
            Some(("s0x", digits)) => Integer::from_str_radix(digits, 16).map(|value| {
                let bits = value.significant_bits();
                if bits == 0 { value } else { value.keep_signed_bits(bits) }
            }),
            _ => self.text.parse(),
        };
        value.map(|value| Bits::from_integer(width, value)).or_else(|_| self.expected("an integer"))
    }

    fn compound_constant(&mut self, ty: &Type) -> Result<Constant> {
        let start = self.offset();
        let kind = match (self.text, ty) {
            ("<", Type::Vector(..)) | ("[", Type::Array(..)) => {
                let close = if self.advance() == "<" { ">" } else { "]" };
                ConstantKind::Aggregate(self.list(close, Self::typed_constant)?)
            }
            (_, Type::Struct(body)) if self.at_struct() && body.packed == (self.text == "<") => {
                ConstantKind::Aggregate(self.braced(Self::typed_constant)?.0)
            }
            ("c", Type::Array(..)) => {
                self.advance();
                let text = self.take(Token::String, "a string")?;
                ConstantKind::Bytes(unescape_bytes(&text[1..text.len() - 1]))
            }
            ("splat", Type::Vector(..) | Type::ScalableVector(..)) => self.splat(ty)?,
            ("blockaddress" | "ptrauth", Type::Ptr(_)) => ConstantKind::Other(self.word_with_arguments()?),
            ("dso_local_equivalent" | "no_cfi", Type::Ptr(_)) => {
                self.advance();
                self.take(Token::Global, "a function")?;
                ConstantKind::Other(self.since(start))
            }
            _ => return self.typed_expression(ty),
        };
        Ok(Constant::new(ty.clone(), kind))
    }

    fn splat(&mut self, ty: &Type) -> Result<ConstantKind> {
        self.advance();
        let lane = self.parenthesized(Self::typed_constant)?;
        let Some(lanes) = ty.lanes() else { return Ok(ConstantKind::Splat(lane)) };
        self.expand(lanes as usize * size_of::<Constant>())?;
        Ok(ConstantKind::Aggregate(vec![lane; lanes as usize]))
    }

    fn typed_expression(&mut self, ty: &Type) -> Result<Constant> {
        let start = self.offset();
        let Some(constant) = self.expression()? else { return self.expected(&format!("a value of type {ty}")) };
        if constant.ty() != ty {
            return self.fail_at(start, format!("expected a value of type {ty}, found one of type {}", constant.ty()));
        }
        Ok(constant)
    }

    /// A constant expression, if one is next.
    pub(super) fn expression(&mut self) -> Result<Option<Constant>> {
        let start = self.offset();
        let Some((mut op, flags)) = self.pure_operation()? else { return Ok(None) };
        let mut in_range = self.text == "inrange";
        if in_range {
            self.word_with_arguments()?;
        }
        self.expect("(")?;
        self.source_element(&mut op)?;
        let mut operands = vec![self.typed_constant()?];
        while self.has_more_operands(&op, operands.len()) {
            self.expect(",")?;
            in_range |= self.eat("inrange");
            operands.push(self.typed_constant()?);
        }
        let ty = self.operation_tail(&mut op, &operands.iter().map(Constant::ty).collect::<Vec<_>>())?;
        self.expect(")")?;
        Ok(Some(match &operands[..] {
            _ if in_range => Constant::new(ty, ConstantKind::Other(self.since(start))),
            [pointer] if op == Op::Cast(CastOp::BitCast) && *pointer.ty() == ty => pointer.clone(),
            _ => Constant::new(ty, ConstantKind::Expr(ConstantExpr { op, flags, operands })),
        }))
    }
}

fn float_bits(text: &str, ty: &Type) -> Option<Bits> {
    let hex = |digits| u128::from_str_radix(digits, 16).ok();
    let width = ty.scalar_width()?;
    let bits = match (text.split_at_checked(3), ty) {
        (Some(("0xH", digits)), Type::Float(Format::HALF))
        | (Some(("0xR", digits)), Type::Float(Format::BFLOAT))
        | (Some(("0xK", digits)), Type::X86Fp80) => hex(digits)?,
        // The low half is written first.
        (Some(("0xL", digits)), Type::Float(Format::QUAD)) | (Some(("0xM", digits)), Type::PpcFp128) => {
            let (low, high) = digits.split_at(if digits.len() >= 16 { 16 } else { 0 });
            let half = |digits: &str| if digits.is_empty() { Some(0) } else { u64::from_str_radix(digits, 16).ok() };
            u128::from(half(high)?) << 64 | u128::from(half(low)?)
        }
        _ => {
            let double = match text.strip_prefix("0x") {
                Some(digits) => f64::from_bits(u64::from_str_radix(digits, 16).ok()?),
                None => text.parse().ok()?,
            };
            return narrow(double, ty.format().filter(|format| Format::DOUBLE.holds(*format))?);
        }
    };
    (bits.checked_shr(width).unwrap_or(0) == 0).then(|| Bits::new(width, bits))
}

/// The same number in a format no wider, with a NaN's payload kept.
fn narrow(double: f64, format: Format) -> Option<Bits> {
    if !double.is_nan() {
        return Some(float::from_f64(format, double)).filter(|bits| float::to_f64(format, bits) == double);
    }
    let (payload, dropped) = (double.to_bits() & ((1 << 52) - 1), 52 - u32::from(format.fraction_bits));
    let sign = u128::from(double.is_sign_negative()) << (format.width() - 1);
    let rest = Bits::new(format.width(), sign | u128::from(payload >> dropped));
    (payload.trailing_zeros() >= dropped).then(|| format.infinity().or(&rest))
}
