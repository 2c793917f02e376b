//! The C library's functions that scan bytes. They have a model where something bounds the scan.

use smallvec::smallvec;

use super::Invocation;
use super::literal::LONGEST_SCAN;
use crate::ir::{Access, Metadata, Type};
use crate::num::Bits;
use crate::num::Sign::{Signed, Unsigned};
use crate::semantics::{Choice, Domain, Lane, Lanes, Machine, Unsupported, Word};

/// The bytes of a wide character.
const WIDE: u64 = 4;

/// The number that the text starts with, and its length, if it fits the width.
fn decimal(text: &[u8], width: u32) -> Option<(i128, usize)> {
    let sign = usize::from(matches!(text.first()?, b'-' | b'+'));
    let length = sign + text[sign..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let value: i64 = std::str::from_utf8(&text[..length]).ok()?.parse().ok()?;
    (width >= 64 || value >> (width - 1) == value >> 63).then_some((value.into(), length))
}

impl<'a, D: Domain> Machine<'a, D> {
    /// `None` if the callee has no model.
    pub(super) fn string_function(
        &mut self,
        name: &str,
        signature: &str,
        invocation: &Invocation<'a, D>,
    ) -> Result<Option<Lanes<D>>, Unsupported> {
        let (x, width) = (|index| invocation.scalar(index), self.width_of(&invocation.inst.ty));
        // What decides on a model is read off the text, so that every domain decides alike.
        let count = invocation.operand(2).and_then(|it| it.uniform_bits()?.to_u64()).filter(|&it| it <= LONGEST_SCAN);
        let size = |index| self.literal_size(invocation.operand(index)?);
        let text = |index| self.literal(invocation.operand(index)?);
        let literal = if name.ends_with("cpy") { size(1) } else { size(0).into_iter().chain(size(1)).min() };
        let (null, wanted) = (self.zero(&Type::PTR), || x(1).bits.extract(0, 8));
        let at = |index: usize| Lane { bits: x(0).bits + x(0).bits.number(index as u64), ..x(0) };
        let result = match (name, signature, count, literal) {
            ("memcmp" | "bcmp", "ippz" | "zppz", Some(count), _) => {
                for pointer in [x(0), x(1)] {
                    self.access(self.truth(count > 0), pointer, self.memory.size_word(count), 1, Access::READ);
                }
                self.compare_bytes([x(0), x(1)], count, false, name == "memcmp", width)?
            }
            ("strncmp", "ippz" | "zppz", Some(bound), _) => {
                self.compare_bytes([x(0), x(1)], bound, true, true, width)?
            }
            ("strcmp", "ipp" | "zpp", _, Some(size)) => {
                self.compare_bytes([x(0), x(1)], size + 1, true, true, width)?
            }
            ("strlen", "zp", _, Some(bound)) => self.find(x(0), 1, bound + 1, |unit| unit.is(0))?.0,
            ("wcslen", "zp", _, Some(size)) if self.has_wide_characters() => {
                self.find(x(0), WIDE, size / WIDE + 1, |unit| unit.is(0))?.0
            }
            ("strchr", "ppi" | "ppz", _, Some(bound)) | ("memchr", "ppiz" | "ppzz", Some(bound), _) => {
                let ends_at_zero = self.truth(name == "strchr");
                let stops = |byte: Word<D>| ends_at_zero & byte.is(0) | byte.equals(wanted());
                let (length, last) = self.find(x(0), 1, bound + u64::from(name == "strchr"), stops)?;
                let is_found = last.equals(wanted()) & self.truth(bound > 0);
                let lane = Lane::select(is_found, Lane { bits: x(0).bits + length.bits, ..x(0) }, null);
                Lane { poison: is_found & lane.poison | length.poison | x(1).poison, ..lane }
            }
            ("strrchr", "ppi" | "ppz", ..) if let Some(text) = text(0) => {
                let bytes = text.into_iter().chain([0]).enumerate();
                let lane = bytes.fold(null, |last, (index, byte)| Lane::select(wanted().is(byte), at(index), last));
                Lane { poison: x(1).poison, ..lane }
            }
            ("strstr" | "strpbrk", "ppp", ..) if let Some((text, other)) = text(0).zip(text(1)) => {
                let begins = |rest: &[u8]| match name {
                    "strstr" => rest.starts_with(&other),
                    _ => rest.first().is_some_and(|byte| other.contains(byte)),
                };
                (0..=text.len()).find(|&index| begins(&text[index..])).map_or(null, at)
            }
            ("strspn" | "strcspn", "zpp", ..) if let Some((text, set)) = text(0).zip(text(1)) => {
                let span = text.iter().take_while(|byte| set.contains(byte) == (name == "strspn")).count();
                Lane::defined(self.memory.size_word(span as u64))
            }
            ("strncpy", "pppz", Some(count), _) if let Some(text) = text(1) => {
                let copied = Lane::defined(self.memory.size_word(count.min(text.len() as u64)));
                self.memset(x(0), self.zero(&Type::Int(8)), x(2), 1);
                self.memcpy([x(0), x(1), copied], [1, 1], false)?;
                x(0)
            }
            ("atoi" | "atol" | "atoll", "ip" | "zp", ..) | ("strtol" | "strtoll", "ippi" | "zppi" | "zppz", ..)
                if let Some((value, length)) = text(0).and_then(|text| decimal(&text, width))
                    && (signature.len() == 2 || count == Some(10)) =>
            {
                if signature.len() > 2 {
                    let end = self.defined(x(1), "an access through an undef or poison pointer");
                    self.store(!end.bits.is(0), end, &Type::PTR, &[at(length)], Some(1))?;
                }
                Lane::defined(self.word(Bits::from_i128(width, value)))
            }
            ("strcpy" | "stpcpy", "ppp", _, Some(bound)) => {
                let length = self.find(x(1), 1, bound + 1, |byte| byte.is(0))?.0.bits;
                self.memcpy([x(0), x(1), Lane::defined(length + length.number(1))], [1, 1], false)?;
                Lane { bits: if name == "stpcpy" { x(0).bits + length } else { x(0).bits }, ..x(0) }
            }
            _ => return Ok(None),
        };
        Ok(Some(smallvec![result]))
    }

    /// What a scan of unknown length gives where its first bytes, or its pointers, decide it.
    pub(super) fn settle_trivial_scan(
        &mut self,
        invocation: &Invocation<'a, D>,
        result: &mut Lanes<D>,
    ) -> Result<(), Unsupported> {
        let (Some(name), Some(_), [lane]) = (invocation.library, invocation.habits, &mut result[..]) else {
            return Ok(());
        };
        let (x, zero) = (|index| invocation.scalar(index), self.zero(invocation.result));
        let is_empty =
            |index| invocation.operand(index).and_then(|it| self.literal(it)).is_some_and(|text| text.is_empty());
        let is_same = || invocation.operand(0) == invocation.operand(1);
        match name {
            "strlen" | "wcslen" if !lane.is_pointer() && (name == "strlen" || self.has_wide_characters()) => {
                let first = self.scanned(self.truth(true), x(0), if name == "strlen" { 1 } else { WIDE }, 0)?;
                let rest = lane.bits.is(0).select(lane.bits.number(1), lane.bits);
                *lane = Lane::new(first.bits.is(0).select(zero.bits, rest), first.poison);
            }
            "strcmp" | "strncmp" | "memcmp" | "bcmp" if is_same() => *lane = zero,
            "strspn" if is_empty(0) || is_empty(1) => *lane = zero,
            "strstr" if is_same() || is_empty(1) => *lane = x(0),
            _ => {}
        }
        Ok(())
    }

    /// Whether the module says that `wchar_t` has [`WIDE`] bytes.
    fn has_wide_characters(&self) -> bool {
        let flags = self.module.named_metadata.iter().filter(|(name, _)| &**name == "llvm.module.flags");
        flags.flat_map(|(_, nodes)| nodes).any(|node| match self.module.tuple(node) {
            [_, Metadata::String(key), Metadata::Value(size)] => {
                &**key == "wchar_size" && size.uniform_bits().and_then(|bits| bits.to_u64()) == Some(WIDE)
            }
            _ => false,
        })
    }

    /// The unit of `size` bytes at this index, which is read only under the condition.
    fn scanned(&mut self, when: Word<D>, pointer: Lane<D>, size: u64, index: u64) -> Result<Lane<D>, Unsupported> {
        let at = Lane { bits: pointer.bits + self.memory.size_word(index * size), ..pointer };
        let unit = self.load(when, at, &Type::Int(8 * size as u32), Some(1))?[0];
        self.approximate_if(
            when & (unit.poison | self.truth(unit.varies())),
            "a library function meets undef or poison",
        );
        Ok(unit)
    }

    /// Among the first `count` units of `size` bytes: the index of the first that stops the scan, and that unit.
    fn find(
        &mut self,
        pointer: Lane<D>,
        size: u64,
        count: u64,
        stops: impl Fn(Word<D>) -> Word<D>,
    ) -> Result<(Lane<D>, Word<D>), Unsupported> {
        let (mut going, mut length) = (self.truth(true), Lane::defined(self.memory.size_word(0)));
        let mut last = self.zero(&Type::Int(8 * size as u32)).bits;
        for index in 0..count {
            let unit = self.scanned(going, pointer, size, index)?;
            length =
                Lane::new(going.select(self.memory.size_word(index), length.bits), length.poison | going & unit.poison);
            last = going.select(unit.bits, last);
            going &= !stops(unit.bits);
        }
        Ok((length, last))
    }

    /// Any number that is zero if the bytes are equal, and with `ordered` has the sign of their difference.
    fn compare_bytes(
        &mut self,
        pointers: [Lane<D>; 2],
        count: u64,
        ends_at_zero: bool,
        ordered: bool,
        width: u32,
    ) -> Result<Lane<D>, Unsupported> {
        let (mut going, mut difference) = (self.truth(true), self.zero(&Type::Int(9)));
        for index in 0..count {
            let (a, b) = (self.scanned(going, pointers[0], 1, index)?, self.scanned(going, pointers[1], 1, index)?);
            let here = Lane::of(a.bits.resize(Unsigned, 9) - b.bits.resize(Unsigned, 9), &[a, b, difference]);
            difference = Lane::select(going, here, difference);
            going &= a.bits.equals(b.bits) & !(a.bits.is(0) & self.truth(ends_at_zero));
        }
        let (plain, other) = (difference.bits.resize(Signed, width), self.choose(Choice::Frozen, width));
        let agrees = !plain.is(0) & !other.is(0) & (other.negative().equals(plain.negative()) | self.truth(!ordered));
        Ok(Lane::of(agrees.select(other, plain), &[difference]))
    }
}
