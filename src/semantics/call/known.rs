//! What is known of the C library's functions without a model of what they compute.

use super::{Deed, Invocation};
use crate::ir::{Access, Type, Value};
use crate::num::Sign::Unsigned;
use crate::semantics::{Domain, Machine};

/// Math functions that never set `errno`, then those that may. Each also has forms that end in `f` and `l`.
pub const EXACT_MATH: &str = "fabs copysign floor ceil trunc rint nearbyint round roundeven fmin fmax";
pub const ERRNO_MATH: &str =
    "sqrt fma fmod ldexp sin cos tan asin acos atan atan2 sinh cosh tanh pow exp exp2 exp10 log log2 log10";

/// The other functions of which LLVM knows more than their declarations say.
const UNMODELLED: &str = "abort abs access acosh aligned_alloc asinh atanh atof atoi atol atoll bcmp bcopy bzero cabs \
    calloc cbrt cospi erf exit expm1 fclose fdim fdopen feof ferror fflush ffs ffsl ffsll fgetc fgets fiprintf fls flsl \
    flsll fmaximum_num fminimum_num fopen fprintf fputc fputs fread free frexp fscanf fwrite getc getchar getenv htonl \
    htons hypot ilogb iprintf isascii isdigit labs llabs llrint llround log1p logb lrint lround malloc memalign modf \
    nan nextafter nexttoward ntohl ntohs perror posix_memalign printf putc putchar puts qsort read realloc reallocf \
    remainder remquo scalbln scalbn scanf sincos sinpi siprintf snprintf sprintf sscanf stpcpy stpncpy tgamma toascii \
    valloc vfprintf vprintf vsnprintf vsprintf write";

pub fn lists(list: &str, name: &str) -> bool {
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

/// How a function uses one of its arguments. It keeps no pointer that it only reads or writes through.
#[derive(Clone, Copy, PartialEq)]
enum Use {
    /// A number, or a pointer of which nothing is known.
    Other,
    /// It accesses at least the first byte.
    Reads,
    Writes,
    /// Likewise, unless the count at this position is zero.
    ReadsUpTo(usize),
    WritesUpTo(usize),
    /// It reads as many bytes as the count at this position.
    ReadsAll(usize),
}

#[derive(Clone, Copy, PartialEq)]
enum Returns {
    Number,
    First,
    /// Null, or a pointer that is based on the first argument.
    Within,
}

#[derive(Clone, Copy)]
pub(super) struct Habits {
    uses: &'static [Use],
    returns: Returns,
    /// Whether it only accesses what its arguments point to, and always returns.
    is_self_contained: bool,
}

impl<D: Domain> Invocation<'_, D> {
    pub(super) fn find_habits(&self) -> Option<Habits> {
        use Use::*;
        let is_null = |index| {
            self.operand(index).and_then(Value::constant).is_some_and(|it| *it == crate::ir::Constant::zero(&Type::PTR))
        };
        let (uses, returns, is_self_contained): (&[Use], _, _) = match self.library? {
            "strlen" | "wcslen" => (&[Reads], Returns::Number, true),
            "strnlen" => (&[ReadsUpTo(1), Other], Returns::Number, true),
            "strcmp" | "strspn" | "strcspn" => (&[Reads, Reads], Returns::Number, true),
            "strncmp" => (&[ReadsUpTo(2), ReadsUpTo(2), Other], Returns::Number, true),
            "memcmp" | "bcmp" => (&[ReadsAll(2), ReadsAll(2), Other], Returns::Number, true),
            "strchr" | "strrchr" => (&[Reads, Other], Returns::Within, true),
            "memchr" | "memrchr" => (&[ReadsUpTo(2), Other, Other], Returns::Within, true),
            "strstr" | "strpbrk" => (&[Reads, Reads], Returns::Within, true),
            "strcpy" | "strcat" => (&[Writes, Reads], Returns::First, true),
            "stpcpy" => (&[Writes, Reads], Returns::Within, true),
            "strncat" => (&[Writes, ReadsUpTo(2), Other], Returns::First, true),
            "strncpy" => (&[WritesUpTo(2), ReadsUpTo(2), Other], Returns::First, true),
            "strlcpy" => (&[WritesUpTo(2), Reads, Other], Returns::Number, true),
            "printf" | "puts" | "fputs" | "atoi" | "atol" | "atoll" | "atof" | "access" | "strdup" => {
                (&[Reads], Returns::Number, false)
            }
            "strtol" | "strtoul" | "strtoll" | "strtoull" | "strtod" | "strtof" if is_null(1) => {
                (&[Reads], Returns::Number, false)
            }
            "fprintf" => (&[Other, Reads], Returns::Number, false),
            "sprintf" => (&[Writes, Reads], Returns::Number, false),
            "snprintf" => (&[WritesUpTo(1), Other, Reads], Returns::Number, false),
            _ => return None,
        };
        let fits = |(used, ty): (&Use, &&Type)| match *used {
            Other => true,
            Reads | Writes => **ty == Type::PTR,
            ReadsUpTo(count) | WritesUpTo(count) | ReadsAll(count) => {
                **ty == Type::PTR && matches!(self.types.get(count), Some(Type::Int(_)))
            }
        };
        let has_count = if is_self_contained { uses.len() == self.types.len() } else { uses.len() <= self.types.len() };
        (has_count
            && uses.iter().zip(&self.types).all(fits)
            && (returns == Returns::Number || *self.result == Type::PTR))
            .then_some(Habits { uses, returns, is_self_contained })
    }

    /// Turns a call of `__X_chk` into one of `X`, where its check cannot fail.
    pub(super) fn unfortify(&mut self, literal_size: impl Fn(&Value) -> Option<u64>) -> Option<()> {
        let name = self.library?.strip_prefix("__")?.strip_suffix("_chk")?;
        let number = |index| self.operand(index)?.uniform_bits();
        let size = |index| number(index)?.to_u64();
        let (room, needed, flag) = match name {
            "memcpy" | "memmove" | "memset" | "mempcpy" | "strncpy" | "stpncpy" | "strlcpy" => (3, size(2), None),
            "strncat" | "strlcat" => (3, None, None),
            "strcpy" | "stpcpy" => (2, literal_size(self.operand(1)?), None),
            "strcat" => (2, None, None),
            "memccpy" => (4, size(3), None),
            "snprintf" | "vsnprintf" => (3, size(1), Some(2)),
            "sprintf" | "vsprintf" => (2, None, Some(1)),
            _ => return None,
        };
        let has_room = number(room)?.not().is_zero() || needed? <= size(room)?;
        (has_room && flag.is_none_or(|flag| size(flag) == Some(0))).then_some(())?;
        let kept: Vec<usize> =
            (0..self.arguments.len()).filter(|&index| index != room && Some(index) != flag).collect();
        self.redirect(name, &kept);
        Some(())
    }
}

impl Habits {
    pub fn rules_out(self, deed: Deed) -> bool {
        let used = |index: usize| self.uses.get(index).copied().unwrap_or(Use::Other);
        match deed {
            Deed::Unwinds => true,
            Deed::NeverReturns | Deed::Frees | Deed::Synchronizes | Deed::Accesses(_) | Deed::AccessesHidden(..) => {
                self.is_self_contained
            }
            Deed::AccessesArgument(index, access) => {
                access == Access::WRITE && matches!(used(index), Use::Reads | Use::ReadsUpTo(_) | Use::ReadsAll(_))
            }
            Deed::Keeps(index) => used(index) != Use::Other,
            Deed::Returns(index) => used(index) != Use::Other && (index > 0 || self.returns == Returns::Number),
            Deed::IsUndefined | Deed::TouchesStack => false,
        }
    }

    pub fn returns_first(self) -> bool {
        self.returns == Returns::First
    }
}

impl<'a, D: Domain> Machine<'a, D> {
    /// Requires of the pointers what the function's accesses do.
    pub(super) fn require_accessible(&mut self, invocation: &mut Invocation<'a, D>) {
        for (index, &used) in invocation.habits.iter().flat_map(|habits| habits.uses).enumerate() {
            let one = self.memory.size_word(1);
            let mut count = |position: usize| {
                self.require_defined(&mut invocation.arguments[position], "a size that is undef or poison");
                invocation.arguments[position][0].bits.resize(Unsigned, one.width())
            };
            let size = match used {
                Use::Other => continue,
                Use::Reads | Use::Writes => one,
                Use::ReadsUpTo(position) | Use::WritesUpTo(position) => {
                    (!count(position).is(0)).resize(Unsigned, one.width())
                }
                Use::ReadsAll(position) => count(position),
            };
            let reached = self.reached;
            self.reached &= !size.is(0);
            let pointer = self.defined(invocation.scalar(index), "an access through an undef or poison pointer");
            self.undefined_if(!self.is_dereferenceable(pointer, size), "an access out of bounds");
            self.reached = reached;
            invocation.arguments[index][0] =
                crate::semantics::Lane::select(size.is(0), invocation.scalar(index), pointer);
        }
    }
}
