//! The functions of the C library that LLVM folds.

use smallvec::smallvec;

use super::{Deed, Invocation};
use crate::ir::{self, Access, Callee, Intrinsic, Type};
use crate::num::Sign::Unsigned;
use crate::semantics::memory::{Fill, Kind, Place, Space};
use crate::semantics::{Choice, Domain, Input, Lane, Lanes, Machine, Role, Unsupported, Word};
use crate::smt::Op;

/// Whether the instruction may make an object, on the stack or the heap.
pub fn allocates(op: &ir::Op) -> bool {
    let callee = op.call().map(|call| &call.callee);
    matches!(op, ir::Op::Alloca { .. })
        || matches!(callee, Some(Callee::Global(name)) if matches!(&**name, "malloc" | "calloc" | "realloc"))
}

impl<'a, D: Domain> Machine<'a, D> {
    /// The callee's name, if LLVM may take it for the C library's function.
    pub(super) fn library_name(&self, invocation: &Invocation<'a, D>) -> Option<&'a str> {
        let callee = invocation.declaration.filter(|callee| callee.is_declaration())?;
        let (name, caller) = (&*callee.name, &self.frame.function.attrs.function);
        let is_disabled = invocation.has("nobuiltin") && !invocation.has("builtin")
            || caller.string("no-builtins").or(caller.string(&format!("no-builtin-{name}"))).is_some();
        (!is_disabled && invocation.call.bundles.is_empty() && name != "errno").then_some(name)
    }

    /// `None` if the callee has no model.
    pub(super) fn library_call(&mut self, invocation: &mut Invocation<'a, D>) -> Result<Option<Lanes<D>>, Unsupported> {
        invocation.unfortify(|pointer| Some(self.literal(pointer)?.len() as u64 + 1));
        if let Some(result) = self.output_function(invocation)? {
            return Ok(Some(result));
        }
        let (Some(name), None, inst) = (invocation.library, invocation.variadic, invocation.inst) else {
            return Ok(None);
        };
        let invocation = &*invocation;
        if let Some(result) = self.math_function(name, invocation)? {
            return Ok(Some(result));
        }
        // One letter for the result and for each parameter: pointer, size, other integer, or void.
        let letter = |ty: &Type| match ty {
            Type::Ptr(0) => 'p',
            Type::Int(width) if *width == self.memory.address_width => 'z',
            Type::Int(width) if *width >= 16 => 'i',
            Type::Void => 'v',
            _ => '?',
        };
        let signature: String = [&inst.ty].into_iter().chain(invocation.types.iter().copied()).map(letter).collect();
        let x = |index| invocation.scalar(index);
        let writes = !invocation.rules_out(Deed::AccessesArgument(0, Access::WRITE));
        let result = match (name, &*signature) {
            ("malloc", "pz") => {
                let size = self.byte_count(x(0));
                self.heap_block(invocation, size, self.truth(false))?
            }
            ("calloc", "pzz") => self.calloc(invocation)?,
            ("realloc", "ppz") if writes => self.realloc(invocation)?,
            ("free", "vp") if writes => {
                let pointer = self.freeable(x(0));
                self.free_if(self.truth(true), pointer);
                return Ok(Some(Lanes::new()));
            }
            ("memcpy" | "memmove", "pppz") if writes => {
                self.memcpy([x(0), x(1), x(2)], [1, 1], name == "memmove")?;
                x(0)
            }
            ("mempcpy", "pppz") if writes => {
                self.memcpy([x(0), x(1), x(2)], [1, 1], false)?;
                Lane { bits: x(0).bits + x(2).bits, ..x(0) }
            }
            ("memset", "ppiz" | "ppzz") if writes => {
                self.memset(x(0), x(1), x(2), 1);
                x(0)
            }
            (_, "ii" | "iz" | "zz" | "zi") => {
                return Ok(self.integer_function(name, x(0), self.width_of(&inst.ty)).map(|lane| smallvec![lane]));
            }
            _ => return self.string_function(name, &signature, invocation),
        };
        Ok(Some(smallvec![result]))
    }

    fn integer_function(&mut self, name: &str, lane: Lane<D>, width: u32) -> Option<Lane<D>> {
        let x = lane.bits;
        let bits = match name {
            "abs" | "labs" | "llabs" if width == x.width() => {
                return self.integer_intrinsic(Intrinsic::Abs, width, &[lane, Lane::defined(self.truth(true))]);
            }
            "ffs" | "ffsl" | "ffsll" => x.is(0).select(x, x.unary(Op::TrailingZeros) + x.number(1)),
            "fls" | "flsl" | "flsll" => x.number(x.width()) - x.unary(Op::LeadingZeros),
            "toascii" => x & x.number(0x7f),
            "isascii" => x.below(x.number(0x80)),
            "isdigit" => (x - x.number(b'0')).below(x.number(10)),
            _ => return None,
        };
        Some(Lane::of(bits.resize(Unsigned, width), &[lane]))
    }

    /// A new block, or null.
    fn heap_block(
        &mut self,
        invocation: &Invocation<'a, D>,
        size: Word<D>,
        overflows: Word<D>,
    ) -> Result<Lane<D>, Unsupported> {
        let promised = invocation.attributes(|attrs| Some(&attrs.result)).filter_map(|attrs| attrs.align()).max();
        let pointer = self.allocate(invocation.id, Kind::Heap, size, promised.unwrap_or(1))?;
        // The environment decides on failure; but an optimizer may find the memory elsewhere.
        let mut fails = self.input(Input::AllocationFails, &[pointer.block()], 1);
        if self.role() == Role::Source {
            fails &= !self.choose(Choice::Variant, 1);
        }
        Ok(Lane::select(fails | overflows | size.negative(), self.zero(&Type::PTR), pointer))
    }

    fn calloc(&mut self, invocation: &Invocation<'a, D>) -> Result<Lane<D>, Unsupported> {
        let (count, stride) = (self.byte_count(invocation.scalar(0)), self.byte_count(invocation.scalar(1)));
        let pointer = self.heap_block(invocation, count * stride, count.binary(Op::MulOverflows(Unsigned), stride))?;
        self.fill(Place::of(pointer, 1), count * stride, Fill::Byte(self.zero(&Type::Int(8))));
        Ok(pointer)
    }

    fn realloc(&mut self, invocation: &Invocation<'a, D>) -> Result<Lane<D>, Unsupported> {
        let (old, size) = (self.freeable(invocation.scalar(0)), self.byte_count(invocation.scalar(1)));
        let new = self.heap_block(invocation, size, self.truth(false))?;
        let had = old.bits.is(0).select(size.number(0), self.memory.end_of(old.block()) - old.bits);
        self.memory.hold(&mut self.state, self.reached, new.block(), old.block(), true);
        self.fill(Place::of(new, 1), had.below(size).select(had, size), Fill::Copy(Place::of(old, 1)));
        self.free_if(!new.bits.is(0) | size.is(0), old);
        Ok(new)
    }

    /// Requires null, or the start of a heap block that is alive.
    fn freeable(&mut self, pointer: Lane<D>) -> Lane<D> {
        let pointer = self.defined(pointer, "freeing undef or poison");
        let (memory, block) = (&self.memory, pointer.block());
        let is_start =
            memory.contains(block, pointer.bits, pointer.bits.number(0)) & pointer.bits.equals(memory.start_of(block));
        let is_valid = is_start & memory.is_on_heap(block) & memory.is_alive(&self.state, block);
        self.undefined_if(!pointer.bits.is(0) & !is_valid, "freeing what is not a live heap block");
        pointer
    }

    fn free_if(&mut self, when: Word<D>, pointer: Lane<D>) {
        let when = when & !pointer.bits.is(0);
        let is_foreign = !Space::Local.holds(pointer.block());
        self.undefined_if(
            when & is_foreign & self.truth(self.root.attrs.function.has("nofree")),
            "a nofree function frees",
        );
        self.require_permission(when, pointer, Access::WRITE);
        self.memory.set_alive(&mut self.state, pointer.block(), when, false);
    }
}
