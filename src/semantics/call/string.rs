//! The C library's functions that scan bytes. They have a model where something bounds the scan.

use smallvec::smallvec;

use super::Invocation;
use crate::ir::{Access, Constant, ConstantKind, Op, Type};
use crate::num::Sign::{Signed, Unsigned};
use crate::semantics::setting::fixed_contents;
use crate::semantics::{Choice, Domain, Lane, Lanes, Machine, Unsupported, Word};

/// The longest scan that is written out.
const LONGEST_SCAN: u64 = 64;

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
        let count = invocation
            .inst
            .operands
            .get(2)
            .and_then(|count| count.uniform_bits()?.to_u64())
            .filter(|&count| count <= LONGEST_SCAN);
        let scanned =
            &invocation.inst.operands[usize::from(name.ends_with("cpy")).min(invocation.inst.operands.len())..];
        let literal = scanned.iter().filter_map(|operand| self.literal_size(operand.constant()?)).min();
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
            ("strlen", "zp", _, Some(bound)) => self.find(x(0), bound, |byte| byte.is(0))?.0,
            ("strchr", "ppi" | "ppz", _, Some(bound)) => {
                let wanted = x(1).bits.extract(0, 8);
                let (length, last) = self.find(x(0), bound, |byte| byte.is(0) | byte.equals(wanted))?;
                let lane = Lane::select(
                    last.equals(wanted),
                    Lane { bits: x(0).bits + length.bits, ..x(0) },
                    self.zero(&Type::PTR),
                );
                Lane { poison: lane.poison | x(1).poison, ..lane }
            }
            ("strcpy" | "stpcpy", "ppp", _, Some(bound)) => {
                let length = self.find(x(1), bound, |byte| byte.is(0))?.0.bits;
                self.memcpy([x(0), x(1), Lane::defined(length + length.number(1))], [1, 1], false)?;
                Lane { bits: if name == "stpcpy" { x(0).bits + length } else { x(0).bits }, ..x(0) }
            }
            _ => return Ok(None),
        };
        Ok(Some(smallvec![result]))
    }

    /// The size of the small constant global that this points into.
    fn literal_size(&self, pointer: &Constant) -> Option<u64> {
        match pointer.kind() {
            ConstantKind::Global(name) => self
                .layout
                .alloc_size(fixed_contents(self.module.globals.get(name)?)?.ty())
                .filter(|&size| size <= LONGEST_SCAN),
            ConstantKind::Expr(expression) if matches!(expression.op, Op::GetElementPtr(_)) => {
                self.literal_size(&expression.operands[0])
            }
            _ => None,
        }
    }

    /// The byte at this index, which is read only under the condition.
    fn scanned(&mut self, when: Word<D>, pointer: Lane<D>, index: u64) -> Result<Lane<D>, Unsupported> {
        let at = Lane { bits: pointer.bits + self.memory.size_word(index), ..pointer };
        let byte = self.load(when, at, &Type::Int(8), Some(1))?[0];
        self.approximate_if(
            when & (byte.poison | self.truth(byte.varies())),
            "a library function meets undef or poison",
        );
        Ok(byte)
    }

    /// The index of the first byte that stops the scan, and that byte.
    fn find(
        &mut self,
        pointer: Lane<D>,
        bound: u64,
        stops: impl Fn(Word<D>) -> Word<D>,
    ) -> Result<(Lane<D>, Word<D>), Unsupported> {
        let (mut going, mut length, mut last) =
            (self.truth(true), Lane::defined(self.memory.size_word(0)), self.zero(&Type::Int(8)).bits);
        for index in 0..=bound {
            let byte = self.scanned(going, pointer, index)?;
            length =
                Lane::new(going.select(self.memory.size_word(index), length.bits), length.poison | going & byte.poison);
            last = going.select(byte.bits, last);
            going &= !stops(byte.bits);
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
            let (a, b) = (self.scanned(going, pointers[0], index)?, self.scanned(going, pointers[1], index)?);
            let here = Lane::of(a.bits.resize(Unsigned, 9) - b.bits.resize(Unsigned, 9), &[a, b, difference]);
            difference = Lane::select(going, here, difference);
            going &= a.bits.equals(b.bits) & !(a.bits.is(0) & self.truth(ends_at_zero));
        }
        let (plain, other) = (difference.bits.resize(Signed, width), self.choose(Choice::Frozen, width));
        let agrees = !plain.is(0) & !other.is(0) & (other.negative().equals(plain.negative()) | self.truth(!ordered));
        Ok(Lane::of(agrees.select(other, plain), &[difference]))
    }
}
