//! The types that each intrinsic takes, and the name that they give it.

use std::fmt;

use smallvec::SmallVec;

use super::{FunctionType, Intrinsic, Type};
use crate::num::Format;

/// One result or parameter. The first five are overloaded; "first" is the first of those in a signature.
#[derive(Clone, Copy, PartialEq)]
enum Slot {
    Ints,
    Floats,
    Pointers,
    Vector,
    Any,
    Same,
    /// As the parameter before it, which `accepts_shapes` checks.
    Repeated,
    ElementOfFirst,
    BoolsLikeFirst,
    Int(u32),
    ImmediateInt(u32),
    ImmediateDouble,
}

impl Slot {
    fn is_overloaded(self) -> bool {
        matches!(self, Slot::Ints | Slot::Floats | Slot::Pointers | Slot::Vector | Slot::Any)
    }

    fn accepts(self, ty: &Type, first: &Type) -> bool {
        match self {
            Slot::Ints => ty.int_width().is_some(),
            Slot::Floats => ty.is_floating(),
            Slot::Pointers => ty.is_pointer(),
            Slot::Vector => ty.is_vector(),
            Slot::Any | Slot::Repeated => true,
            Slot::Same => ty == first,
            Slot::ElementOfFirst => ty == first.scalar(),
            Slot::BoolsLikeFirst => *ty.scalar() == Type::BOOL && ty.has_shape_of(first),
            Slot::Int(width) | Slot::ImmediateInt(width) => *ty == Type::Int(width),
            Slot::ImmediateDouble => *ty == Type::Float(Format::DOUBLE),
        }
    }
}

impl Intrinsic {
    /// The intrinsic that a function of this name is, whatever its type suffixes.
    pub fn from_name(name: &str) -> Option<Intrinsic> {
        let mut stem = name.strip_prefix("llvm.")?;
        loop {
            if let Ok(intrinsic) = stem.parse() {
                return Some(intrinsic);
            }
            // Only types may be dropped: `memcpy.element.unordered.atomic` is no `memcpy`.
            let (head, suffix) = stem.rsplit_once('.')?;
            let typed_pointer = head.rsplit('.').next().is_some_and(|part| part.starts_with("p0"));
            stem = (typed_pointer || suffix.contains(|c: char| c.is_ascii_digit())).then_some(head)?;
        }
    }

    /// The full name of the overload with this type, such as `llvm.smax.v4i32`.
    pub fn mangled(self, ty: &FunctionType) -> impl fmt::Display {
        fmt::from_fn(move |f| {
            write!(f, "llvm.{self}")?;
            for (_, ty) in self.pair_slots(ty).into_iter().flatten().filter(|(slot, _)| slot.is_overloaded()) {
                f.write_str(".")?;
                mangle(f, ty)?;
            }
            Ok(())
        })
    }

    /// Whether an overload has this type.
    pub fn accepts(self, ty: &FunctionType) -> bool {
        let Some(slots) = self.pair_slots(ty) else { return false };
        let first = slots.iter().find(|(slot, _)| slot.is_overloaded()).map_or(&Type::Void, |(_, ty)| ty);
        slots.iter().all(|(slot, ty)| slot.accepts(ty, first)) && self.accepts_shapes(ty, first)
    }

    /// Whether the argument at this position must be a literal number.
    pub fn is_immediate(self, position: usize) -> bool {
        matches!(self.slots().1.get(position), Some(Slot::ImmediateInt(_) | Slot::ImmediateDouble))
    }

    fn accepts_shapes(self, ty: &FunctionType, first: &Type) -> bool {
        use Intrinsic::*;
        match self {
            BSwap => first.int_width().is_some_and(|width| width % 16 == 0),
            SCmp | UCmp => {
                first.int_width() > Some(1) && ty.params[0] == ty.params[1] && ty.params[0].has_shape_of(first)
            }
            LRound | LLRound | LRint | LLRint | FpToSiSat | FpToUiSat => ty.params[0].has_shape_of(first),
            Ldexp | PtrMask => ty.params[1].has_shape_of(first),
            Frexp => ty.result.element(1).is_some_and(|exponent| exponent.has_shape_of(first)),
            ReduceAdd | ReduceMul | ReduceAnd | ReduceOr | ReduceXor | ReduceSMax | ReduceSMin | ReduceUMax
            | ReduceUMin => first.int_width().is_some(),
            ReduceFAdd | ReduceFMul | ReduceFMax | ReduceFMin | ReduceFMaximum | ReduceFMinimum => first.is_floating(),
            MemCpy | MemCpyInline | MemMove | MemSet | MemSetInline | LifetimeStart | LifetimeEnd | ObjectSize => {
                !ty.params.iter().any(Type::is_vector)
            }
            MaskedLoad => !ty.params[0].is_vector(),
            MaskedStore => !ty.params[1].is_vector(),
            _ => true,
        }
    }

    /// Each result and parameter with its slot, if their numbers fit.
    fn pair_slots(self, ty: &FunctionType) -> Option<SmallVec<[(Slot, &Type); 5]>> {
        let (result_slots, param_slots) = self.slots();
        let results = match &ty.result {
            Type::Void => &[],
            Type::Struct(body) if result_slots.len() > 1 && !body.packed => &body.fields[..],
            single => std::slice::from_ref(single),
        };
        let fits = results.len() == result_slots.len() && ty.params.len() == param_slots.len() && !ty.variadic;
        fits.then(|| result_slots.iter().chain(param_slots).copied().zip(results.iter().chain(&ty.params)).collect())
    }

    fn slots(self) -> (&'static [Slot], &'static [Slot]) {
        use Intrinsic::*;
        use Slot::*;
        const SWITCH: Slot = ImmediateInt(1);
        match self {
            CtPop | BSwap | BitReverse => (&[Ints], &[Same]),
            Abs | Ctlz | Cttz => (&[Ints], &[Same, SWITCH]),
            SMax | SMin | UMax | UMin | SAddSat | UAddSat | SSubSat | USubSat | SShlSat | UShlSat | Expect => {
                (&[Ints], &[Same, Same])
            }
            SCmp | UCmp => (&[Ints], &[Ints, Repeated]),
            Fshl | Fshr => (&[Ints], &[Same, Same, Same]),
            SAddWithOverflow | UAddWithOverflow | SSubWithOverflow | USubWithOverflow | SMulWithOverflow
            | UMulWithOverflow => (&[Ints, BoolsLikeFirst], &[Same, Same]),
            SMulFix | UMulFix | SMulFixSat | UMulFixSat | SDivFix | UDivFix | SDivFixSat | UDivFixSat => {
                (&[Ints], &[Same, Same, ImmediateInt(32)])
            }
            ReduceAdd | ReduceMul | ReduceAnd | ReduceOr | ReduceXor | ReduceSMax | ReduceSMin | ReduceUMax
            | ReduceUMin | ReduceFMax | ReduceFMin | ReduceFMaximum | ReduceFMinimum => (&[ElementOfFirst], &[Vector]),
            ReduceFAdd | ReduceFMul => (&[ElementOfFirst], &[ElementOfFirst, Vector]),
            VectorReverse => (&[Vector], &[Same]),
            Assume => (&[], &[Int(1)]),
            ExpectWithProbability => (&[Ints], &[Same, Same, ImmediateDouble]),
            FAbs | Sqrt | Floor | Ceil | Trunc | Rint | NearbyInt | Round | RoundEven | Canonicalize | Sin | Cos
            | Tan | ASin | ACos | ATan | SinH | CosH | TanH | Exp | Exp2 | Exp10 | Log | Log2 | Log10 => {
                (&[Floats], &[Same])
            }
            CopySign | MinNum | MaxNum | Minimum | Maximum | MinimumNum | MaximumNum | ATan2 | Pow => {
                (&[Floats], &[Same, Same])
            }
            Fma | FMulAdd => (&[Floats], &[Same, Same, Same]),
            LRound | LLRound | LRint | LLRint | FpToSiSat | FpToUiSat => (&[Ints], &[Floats]),
            IsFpClass => (&[BoolsLikeFirst], &[Floats, ImmediateInt(32)]),
            Ldexp | PowI => (&[Floats], &[Same, Ints]),
            Frexp => (&[Floats, Ints], &[Same]),
            MemCpy | MemCpyInline | MemMove => (&[], &[Pointers, Pointers, Ints, SWITCH]),
            MemSet | MemSetInline => (&[], &[Pointers, Int(8), Ints, SWITCH]),
            LifetimeStart | LifetimeEnd => (&[], &[Pointers]),
            PtrMask => (&[Pointers], &[Same, Ints]),
            MaskedLoad => (&[Vector], &[Pointers, BoolsLikeFirst, Same]),
            MaskedStore => (&[], &[Vector, Pointers, BoolsLikeFirst]),
            ObjectSize => (&[Ints], &[Pointers, SWITCH, SWITCH, SWITCH]),
            IsConstant => (&[Int(1)], &[Any]),
            Trap | DoNothing | SideEffect => (&[], &[]),
        }
    }
}

fn mangle(f: &mut fmt::Formatter, ty: &Type) -> fmt::Result {
    match ty {
        Type::Float(Format::BFLOAT) => f.write_str("bf16"),
        Type::Float(format) => write!(f, "f{}", format.width()),
        Type::X86Fp80 => f.write_str("f80"),
        Type::PpcFp128 => f.write_str("ppcf128"),
        Type::Ptr(space) => write!(f, "p{space}"),
        Type::Vector(lanes, element) => write!(f, "v{lanes}").and_then(|()| mangle(f, element)),
        Type::ScalableVector(lanes, element) => write!(f, "nxv{lanes}").and_then(|()| mangle(f, element)),
        Type::Array(length, element) => write!(f, "a{length}").and_then(|()| mangle(f, element)),
        Type::Struct(body) => {
            f.write_str("sl_")?;
            body.fields.iter().try_for_each(|field| mangle(f, field))?;
            f.write_str("s")
        }
        _ => write!(f, "{ty}"),
    }
}
