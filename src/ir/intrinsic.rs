//! The intrinsics that have a model.

use strum::{Display, EnumIter, EnumString};

/// Each is named without `llvm.` and without its type suffixes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumIter, EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Intrinsic {
    Abs,
    SMax,
    SMin,
    UMax,
    UMin,
    SCmp,
    UCmp,
    CtPop,
    Ctlz,
    Cttz,
    BSwap,
    BitReverse,
    Fshl,
    Fshr,
    #[strum(serialize = "sadd.with.overflow")]
    SAddWithOverflow,
    #[strum(serialize = "uadd.with.overflow")]
    UAddWithOverflow,
    #[strum(serialize = "ssub.with.overflow")]
    SSubWithOverflow,
    #[strum(serialize = "usub.with.overflow")]
    USubWithOverflow,
    #[strum(serialize = "smul.with.overflow")]
    SMulWithOverflow,
    #[strum(serialize = "umul.with.overflow")]
    UMulWithOverflow,
    #[strum(serialize = "sadd.sat")]
    SAddSat,
    #[strum(serialize = "uadd.sat")]
    UAddSat,
    #[strum(serialize = "ssub.sat")]
    SSubSat,
    #[strum(serialize = "usub.sat")]
    USubSat,
    #[strum(serialize = "sshl.sat")]
    SShlSat,
    #[strum(serialize = "ushl.sat")]
    UShlSat,
    #[strum(serialize = "smul.fix")]
    SMulFix,
    #[strum(serialize = "umul.fix")]
    UMulFix,
    #[strum(serialize = "smul.fix.sat")]
    SMulFixSat,
    #[strum(serialize = "umul.fix.sat")]
    UMulFixSat,
    #[strum(serialize = "sdiv.fix")]
    SDivFix,
    #[strum(serialize = "udiv.fix")]
    UDivFix,
    #[strum(serialize = "sdiv.fix.sat")]
    SDivFixSat,
    #[strum(serialize = "udiv.fix.sat")]
    UDivFixSat,
    #[strum(serialize = "vector.reduce.add")]
    ReduceAdd,
    #[strum(serialize = "vector.reduce.mul")]
    ReduceMul,
    #[strum(serialize = "vector.reduce.and")]
    ReduceAnd,
    #[strum(serialize = "vector.reduce.or")]
    ReduceOr,
    #[strum(serialize = "vector.reduce.xor")]
    ReduceXor,
    #[strum(serialize = "vector.reduce.smax")]
    ReduceSMax,
    #[strum(serialize = "vector.reduce.smin")]
    ReduceSMin,
    #[strum(serialize = "vector.reduce.umax")]
    ReduceUMax,
    #[strum(serialize = "vector.reduce.umin")]
    ReduceUMin,
    #[strum(serialize = "vector.reduce.fadd")]
    ReduceFAdd,
    #[strum(serialize = "vector.reduce.fmul")]
    ReduceFMul,
    #[strum(serialize = "vector.reduce.fmax")]
    ReduceFMax,
    #[strum(serialize = "vector.reduce.fmin")]
    ReduceFMin,
    #[strum(serialize = "vector.reduce.fmaximum")]
    ReduceFMaximum,
    #[strum(serialize = "vector.reduce.fminimum")]
    ReduceFMinimum,
    #[strum(serialize = "vector.reverse")]
    VectorReverse,
    Assume,
    Expect,
    #[strum(serialize = "expect.with.probability")]
    ExpectWithProbability,
    FAbs,
    CopySign,
    Sqrt,
    Fma,
    FMulAdd,
    Floor,
    Ceil,
    Trunc,
    Rint,
    NearbyInt,
    Round,
    RoundEven,
    LRound,
    LLRound,
    LRint,
    LLRint,
    MinNum,
    MaxNum,
    Minimum,
    Maximum,
    MinimumNum,
    MaximumNum,
    Canonicalize,
    #[strum(serialize = "is.fpclass")]
    IsFpClass,
    Ldexp,
    Frexp,
    #[strum(serialize = "fptosi.sat")]
    FpToSiSat,
    #[strum(serialize = "fptoui.sat")]
    FpToUiSat,
    Sin,
    Cos,
    Tan,
    ASin,
    ACos,
    ATan,
    ATan2,
    SinH,
    CosH,
    TanH,
    Pow,
    PowI,
    Exp,
    Exp2,
    Exp10,
    Log,
    Log2,
    Log10,
    MemCpy,
    #[strum(serialize = "memcpy.inline")]
    MemCpyInline,
    MemMove,
    MemSet,
    #[strum(serialize = "memset.inline")]
    MemSetInline,
    #[strum(serialize = "lifetime.start")]
    LifetimeStart,
    #[strum(serialize = "lifetime.end")]
    LifetimeEnd,
    PtrMask,
    #[strum(serialize = "masked.load")]
    MaskedLoad,
    #[strum(serialize = "masked.store")]
    MaskedStore,
    ObjectSize,
    #[strum(serialize = "is.constant")]
    IsConstant,
    Trap,
    DoNothing,
    SideEffect,
}
