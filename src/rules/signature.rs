//! The intrinsics that a rule may use, by the shape of their types.

use crate::ir::Intrinsic;

/// How the types of an intrinsic's operands and result are related.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Signature {
    Integers(usize),
    Floats(usize),
    Swap,
    /// This many integers, then a literal of this width.
    WithImmediate(usize, u32),
    ThreeWay,
    WithOverflow,
    Reduce {
        float: bool,
    },
    Accumulate,
    Reverse,
    Assume,
    ToInteger,
    Classify,
    Scale,
    Power,
    Split,
}

impl Signature {
    /// `None` for an intrinsic that is not a function of numbers.
    pub fn of(intrinsic: Intrinsic) -> Option<Signature> {
        use Intrinsic::*;
        Some(match intrinsic {
            CtPop | BitReverse => Signature::Integers(1),
            SMax | SMin | UMax | UMin | SAddSat | UAddSat | SSubSat | USubSat | SShlSat | UShlSat | Expect => {
                Signature::Integers(2)
            }
            Fshl | Fshr => Signature::Integers(3),
            BSwap => Signature::Swap,
            Abs | Ctlz | Cttz => Signature::WithImmediate(1, 1),
            SMulFix | UMulFix | SMulFixSat | UMulFixSat | SDivFix | UDivFix | SDivFixSat | UDivFixSat => {
                Signature::WithImmediate(2, 32)
            }
            SCmp | UCmp => Signature::ThreeWay,
            SAddWithOverflow | UAddWithOverflow | SSubWithOverflow | USubWithOverflow | SMulWithOverflow
            | UMulWithOverflow => Signature::WithOverflow,
            ReduceAdd | ReduceMul | ReduceAnd | ReduceOr | ReduceXor | ReduceSMax | ReduceSMin | ReduceUMax
            | ReduceUMin => Signature::Reduce { float: false },
            ReduceFMax | ReduceFMin | ReduceFMaximum | ReduceFMinimum => Signature::Reduce { float: true },
            ReduceFAdd | ReduceFMul => Signature::Accumulate,
            VectorReverse => Signature::Reverse,
            Assume => Signature::Assume,
            FAbs | Sqrt | Floor | Ceil | Trunc | Rint | NearbyInt | Round | RoundEven | Canonicalize | Sin | Cos
            | Tan | ASin | ACos | ATan | SinH | CosH | TanH | Exp | Exp2 | Exp10 | Log | Log2 | Log10 => {
                Signature::Floats(1)
            }
            CopySign | MinNum | MaxNum | Minimum | Maximum | MinimumNum | MaximumNum | Pow | ATan2 => {
                Signature::Floats(2)
            }
            Fma | FMulAdd => Signature::Floats(3),
            LRound | LLRound | LRint | LLRint | FpToSiSat | FpToUiSat => Signature::ToInteger,
            IsFpClass => Signature::Classify,
            Ldexp => Signature::Scale,
            PowI => Signature::Power,
            Frexp => Signature::Split,
            _ => return None,
        })
    }

    pub fn arity(self) -> usize {
        use Signature::*;
        match self {
            Integers(count) | Floats(count) => count,
            WithImmediate(count, _) => count + 1,
            Swap | Reduce { .. } | Reverse | Assume | ToInteger | Split => 1,
            ThreeWay | WithOverflow | Accumulate | Classify | Scale | Power => 2,
        }
    }

    /// Whether the last operand has to be a literal.
    pub fn has_immediate(self) -> bool {
        matches!(self, Signature::WithImmediate(..) | Signature::Classify)
    }

    pub fn returns_float(self) -> bool {
        use Signature::*;
        matches!(self, Floats(_) | Reduce { float: true } | Accumulate | Scale | Power)
    }
}
