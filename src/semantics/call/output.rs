//! The `printf` family on constant text. To print it is to print each of its bytes, whichever function does so.

use smallvec::smallvec;

use super::Invocation;
use crate::ir::{Op, Type, Value};
use crate::num::{Bits, Sign};
use crate::semantics::{Domain, Lane, Lanes, Machine, Unsupported};

const INT: &Type = &Type::Int(32);

impl<'a, D: Domain> Machine<'a, D> {
    /// `None` if the call is as opaque as any; it may then have become a call of a simpler function.
    pub(super) fn output_function(
        &mut self,
        invocation: &mut Invocation<'a, D>,
    ) -> Result<Option<Lanes<D>>, Unsupported> {
        let function = self.frame.function;
        let is_unused = || function.inst_ids().all(|id| !function[id].operands.contains(&Value::Inst(invocation.id)));
        let (Some(name), Type::Int(width), Op::Call(_)) = (invocation.library, invocation.result, &invocation.inst.op)
        else {
            return Ok(None);
        };
        let name = name.trim_end_matches("_unlocked");
        let literal = |index| self.literal(invocation.operand(index)?);
        let number = |index| invocation.operand(index)?.uniform_bits()?.to_u64();
        let (stream, text) = match name {
            "printf" => (None, self.formatted(invocation, 0)),
            "fprintf" | "sprintf" => (Some(0), self.formatted(invocation, 1)),
            "puts" => (None, literal(0).map(|text| self.bytes(&[&text[..], b"\n"].concat()))),
            "fputs" => (Some(1), literal(0).map(|text| self.bytes(&text))),
            "fwrite" => {
                let size =
                    number(1).zip(number(2)).and_then(|(size, count)| usize::try_from(size.checked_mul(count)?).ok());
                let bytes = invocation.operand(0).and_then(|pointer| self.literal_bytes(pointer));
                (Some(3), bytes.zip(size).and_then(|(bytes, size)| Some(self.bytes(bytes.get(..size)?))))
            }
            "putchar" => (None, self.character(invocation, 0).map(|byte| vec![byte])),
            "fputc" | "putc" => (Some(1), self.character(invocation, 0).map(|byte| vec![byte])),
            _ => return Ok(None),
        };
        if stream.is_some_and(|index| invocation.types.get(index) != Some(&&Type::PTR)) {
            return Ok(None);
        }
        let Some(text) = text else {
            let format = literal(stream.map_or(0, |_| 1)).filter(|_| invocation.types.last() == Some(&&Type::PTR));
            match (name, format.as_deref(), invocation.types.len()) {
                ("printf", Some(b"%s\n"), 2) if is_unused() => invocation.redirect("puts", &[1]),
                ("fprintf", Some(b"%s"), 3) if is_unused() => invocation.redirect("fputs", &[2, 0]),
                _ => {}
            }
            return Ok(None);
        };
        let length = Lane::defined(self.word(Bits::new(64, text.len() as u128).resize(*width, Sign::Unsigned)));
        if name == "sprintf" {
            let (ty, bytes) =
                (Type::Array(text.len() as u64 + 1, Type::Int(8).into()), [text, self.bytes(&[0])].concat());
            self.store(self.truth(true), invocation.scalar(0), &ty, &bytes, Some(1))?;
            return Ok(Some(smallvec![length]));
        }
        if !is_unused() && !matches!(name, "putchar" | "fputc" | "putc") {
            return Ok(None);
        }
        let mut result = length;
        for byte in text {
            let (mut event, mut unwinds) = (invocation.clone(), self.truth(false));
            event.redirect(if stream.is_some() { "fputc" } else { "putchar" }, stream.as_slice());
            event.push_argument(&Type::Int(8), byte);
            // What LLVM infers for one of these functions holds for all.
            (event.result, event.declaration) = (INT, None);
            let returned = self.opaque_call(&event, &[], &mut unwinds)?[0];
            result = Lane::new(returned.bits.resize(Sign::Signed, *width), returned.poison);
            self.unwind_if(unwinds);
        }
        Ok(Some(smallvec![result]))
    }

    fn bytes(&self, text: &[u8]) -> Vec<Lane<D>> {
        text.iter().map(|&byte| Lane::defined(self.word(Bits::new(8, byte.into())))).collect()
    }

    fn character(&self, invocation: &Invocation<'a, D>, index: usize) -> Option<Lane<D>> {
        matches!(invocation.types.get(index)?, Type::Int(8..))
            .then(|| invocation.scalar(index))
            .map(|lane| Lane::new(lane.bits.extract(0, 8), lane.poison))
    }

    /// The text that a constant format gives, if it has nothing but `%%`, `%c`, and `%s` of a constant.
    fn formatted(&self, invocation: &Invocation<'a, D>, position: usize) -> Option<Vec<Lane<D>>> {
        let (mut format, mut text) = (self.literal(invocation.operand(position)?)?.into_iter(), Vec::new());
        let mut positions = position + 1..;
        while let Some(byte) = format.next() {
            match if byte == b'%' { Some(format.next()?) } else { None } {
                None | Some(b'%') => text.extend(self.bytes(&[byte])),
                Some(b'c') => text.push(self.character(invocation, positions.next()?)?),
                Some(b's') => text.extend(self.bytes(&self.literal(invocation.operand(positions.next()?)?)?)),
                Some(_) => return None,
            }
        }
        Some(text)
    }
}
