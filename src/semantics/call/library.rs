//! The functions of the C library that LLVM folds.

use smallvec::smallvec;

use super::{Deed, Invocation};
use crate::ir::{Access, Call, Callee, Intrinsic, Type};
use crate::num::Sign::Unsigned;
use crate::semantics::memory::{Fill, Kind, Place, Space};
use crate::semantics::{Choice, Domain, Input, Lane, Lanes, Machine, Role, Unsupported, Word};
use crate::smt::Op;

/// Math functions that never set `errno`, then those that may. Each also has forms that end in `f` and `l`.
const EXACT_MATH: &str = "fabs copysign floor ceil trunc rint nearbyint round roundeven fmin fmax";
const ERRNO_MATH: &str =
    "sqrt fma ldexp sin cos tan asin acos atan atan2 sinh cosh tanh pow exp exp2 exp10 log log2 log10";

/// The other functions of which LLVM knows more than their declarations say.
const UNMODELLED: &str = "abort abs access acosh aligned_alloc asinh atanh atof atoi atol atoll bcmp bcopy bzero cabs calloc cbrt \
    cospi erf exit expm1 fclose fdim fdopen feof ferror fflush ffs ffsl ffsll fgetc fgets fiprintf fls flsl flsll fmaximum_num \
    fminimum_num fmod fopen fprintf fputc fputs fread free frexp fscanf fwrite getc getchar getenv htonl htons hypot ilogb iprintf \
    isascii isdigit labs llabs llrint llround log1p logb lrint lround malloc memalign modf nan nextafter nexttoward ntohl ntohs \
    perror posix_memalign printf putc putchar puts qsort read realloc reallocf remainder remquo scalbln scalbn scanf sincos sinpi \
    siprintf snprintf sprintf sscanf stpcpy stpncpy tgamma toascii valloc vfprintf vprintf vsnprintf vsprintf write";

fn lists(list: &str, name: &str) -> bool {
    list.split_ascii_whitespace().any(|word| word == name)
}

/// Whether LLVM may rewrite a call of this name by what it knows of the function.
pub fn may_be_known(name: &str) -> bool {
    let name = name.trim_end_matches("_unlocked");
    let families = ["__", "_Zn", "_Zd", "??", "str", "mem", "wcs", "wmem", "objc_"];
    let is_listed = |name| [EXACT_MATH, ERRNO_MATH, UNMODELLED].iter().any(|list| lists(list, name));
    families.iter().any(|prefix| name.starts_with(prefix))
        || is_listed(name)
        || name.strip_suffix(['f', 'l']).is_some_and(is_listed)
}

pub fn allocates(call: &Call) -> bool {
    matches!(&call.callee, Callee::Global(name) if matches!(&**name, "malloc" | "calloc" | "realloc"))
}

/// The intrinsic that a math function is, if it has the function's type and sets no `errno`.
fn math_intrinsic<D: Domain>(name: &str, invocation: &Invocation<D>) -> Option<Intrinsic> {
    let stem = match invocation.inst.ty.format()?.width() {
        32 => name.strip_suffix('f')?,
        64 => name,
        _ => name.strip_suffix('l')?,
    };
    let is_pure = invocation.rules_out(Deed::Accesses(Access::WRITE))
        && invocation.rules_out(Deed::AccessesHidden(Access::WRITE));
    let intrinsic = match stem {
        "fmin" => Intrinsic::MinNum,
        "fmax" => Intrinsic::MaxNum,
        _ => stem.parse().ok().filter(|_| lists(EXACT_MATH, stem) || is_pure && lists(ERRNO_MATH, stem))?,
    };
    intrinsic.accepts(&invocation.call.ty).then_some(intrinsic)
}

impl<'a, D: Domain> Machine<'a, D> {
    /// `None` if the callee has no model.
    pub(super) fn library_call(&mut self, invocation: &Invocation<'a, D>) -> Result<Option<Lanes<D>>, Unsupported> {
        let Some(callee) = invocation.declaration.filter(|callee| callee.is_declaration() && !callee.variadic) else {
            return Ok(None);
        };
        let (name, caller, inst) = (&*callee.name, &self.frame.function.attrs.function, invocation.inst);
        let is_disabled = invocation.has("nobuiltin") && !invocation.has("builtin");
        if is_disabled
            || caller.string("no-builtins").or(caller.string(&format!("no-builtin-{name}"))).is_some()
            || !invocation.call.bundles.is_empty()
        {
            return Ok(None);
        }
        if let Some(intrinsic) = math_intrinsic(name, invocation) {
            return self.intrinsic(intrinsic, inst.flags, &inst.ty, &invocation.types, &invocation.arguments).map(Some);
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
