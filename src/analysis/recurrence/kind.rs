//! The kinds of reduction, and the operation that joins two partial results of each.

use crate::ir::{BinaryOp, FloatOp, FloatPredicate, IntPredicate, Intrinsic, Op, Type};
use crate::num::{Bits, Sign};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display, strum::EnumIter)]
#[strum(serialize_all = "lowercase")]
pub enum Kind {
    /// With or without subtractions.
    Add,
    /// Subtractions alone.
    Sub,
    Mul,
    And,
    Or,
    Xor,
    SMin,
    SMax,
    UMin,
    UMax,
    FAdd,
    FMul,
    FMulAdd,
    /// By compare and select, or by `minnum` or `maxnum`.
    FMin,
    FMax,
    Minimum,
    Maximum,
    MinimumNum,
    MaximumNum,
    #[strum(serialize = "any-of")]
    AnyOf,
    #[strum(serialize = "find-index")]
    FindIndex,
}

impl Kind {
    /// Of one instruction, with the positions at which it may take the running value.
    pub fn of(op: &Op) -> Option<(Kind, &'static [usize])> {
        let kind = match op {
            Op::Binary(BinaryOp::Sub) => return Some((Kind::Sub, &[0])),
            Op::Float(FloatOp::FSub) => return Some((Kind::FAdd, &[0])),
            Op::Float(FloatOp::FDiv) => return Some((Kind::FMul, &[0])),
            _ if op.intrinsic() == Some(Intrinsic::FMulAdd) => return Some((Kind::FMulAdd, &[2])),
            _ => <Kind as strum::IntoEnumIterator>::iter().find(|kind| match kind.intrinsic() {
                Some(intrinsic) => op.intrinsic() == Some(intrinsic),
                None => kind.operator().as_ref() == Some(op),
            })?,
        };
        Some((kind, &[0, 1]))
    }

    /// Of a select whose arms are the operands of this comparison, in their order or `crossed`.
    pub(super) fn of_comparison(op: &Op, crossed: bool) -> Option<Kind> {
        use {FloatPredicate as F, IntPredicate as I};
        let (picks_less, kinds) = match *op {
            Op::ICmp(test @ (I::Slt | I::Sle | I::Sgt | I::Sge)) => {
                (matches!(test, I::Slt | I::Sle), [Kind::SMin, Kind::SMax])
            }
            Op::ICmp(test @ (I::Ult | I::Ule | I::Ugt | I::Uge)) => {
                (matches!(test, I::Ult | I::Ule), [Kind::UMin, Kind::UMax])
            }
            Op::FCmp(F::Olt | F::Ole | F::Ult | F::Ule) => (true, [Kind::FMin, Kind::FMax]),
            Op::FCmp(F::Ogt | F::Oge | F::Ugt | F::Uge) => (false, [Kind::FMin, Kind::FMax]),
            _ => return None,
        };
        Some(kinds[usize::from(picks_less == crossed)])
    }

    /// The kind of a chain with links of both kinds.
    pub(super) fn with(self, other: Kind) -> Option<Kind> {
        match (self, other) {
            (Kind::Add, Kind::Sub) | (Kind::Sub, Kind::Add) => Some(Kind::Add),
            _ => (self == other).then_some(self),
        }
    }

    /// The join, if it is an instruction.
    pub fn operator(self) -> Option<Op> {
        Some(match self {
            Kind::Add | Kind::Sub => Op::Binary(BinaryOp::Add),
            Kind::Mul => Op::Binary(BinaryOp::Mul),
            Kind::And => Op::Binary(BinaryOp::And),
            Kind::Or | Kind::AnyOf => Op::Binary(BinaryOp::Or),
            Kind::Xor => Op::Binary(BinaryOp::Xor),
            Kind::FAdd | Kind::FMulAdd => Op::Float(FloatOp::FAdd),
            Kind::FMul => Op::Float(FloatOp::FMul),
            _ => return None,
        })
    }

    /// The join of a minimum or maximum.
    pub fn intrinsic(self) -> Option<Intrinsic> {
        Some(match self {
            Kind::SMin => Intrinsic::SMin,
            Kind::SMax => Intrinsic::SMax,
            Kind::UMin => Intrinsic::UMin,
            Kind::UMax => Intrinsic::UMax,
            Kind::FMin => Intrinsic::MinNum,
            Kind::FMax => Intrinsic::MaxNum,
            Kind::Minimum => Intrinsic::Minimum,
            Kind::Maximum => Intrinsic::Maximum,
            Kind::MinimumNum => Intrinsic::MinimumNum,
            Kind::MaximumNum => Intrinsic::MaximumNum,
            _ => return None,
        })
    }

    /// The opcode that LLVM gives the kind: a comparison for a minimum or maximum.
    pub fn opcode(self) -> String {
        match self.operator() {
            _ if self == Kind::Sub => "sub".into(),
            Some(op) => op.keyword().into(),
            None if matches!(self, Kind::SMin | Kind::SMax | Kind::UMin | Kind::UMax | Kind::FindIndex) => {
                "icmp".into()
            }
            None => "fcmp".into(),
        }
    }

    /// What an operator leaves unchanged. A minimum or maximum repeats its start in every lane instead.
    pub fn identity(self, ty: &Type) -> Option<Bits> {
        let width = ty.scalar_width()?;
        Some(match self.operator()? {
            Op::Binary(BinaryOp::Mul) => Bits::one(width),
            Op::Binary(BinaryOp::And) => Bits::ones(width),
            Op::Float(FloatOp::FAdd) => Bits::min_value(width, Sign::Signed),
            Op::Float(_) => ty.format()?.one(),
            _ => Bits::zero(width),
        })
    }
}
