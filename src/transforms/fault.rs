//! Side conditions that tests switch off, to show that each is needed and that its loss is found.

use std::fmt;

use super::Pass;

/// A side condition that code checks. Those of a rule that runs as a pattern are the parts of its `Pre:`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::EnumIter)]
pub enum Guard {
    ArithmeticIsClean,
    OtherSideIsZero,
    ArmsAgree,
    FormatHoldsSource,
    FormatHoldsConstant,
    ShiftIsWholeLanes,
    LaneIsFilledOnce,
    PieceSurvivesShift,
    EveryNodeHadFlag,
    OnlyRegrouped,
    LeavesAreNonNegative,
    FactorsAreNonZero,
    FloatsMayRegroup,
    NegationsAreEven,
    ConstantIsIntegral,
    RangeIsExact,
    TypeHoldsRange,
    BroadcastIsFull,
    ShuffleIsBroadcast,
    EntryIsOutside,
    TruncationIsLast,
    ObservedThroughExits,
    LoadsAreConsecutive,
    LoadsRunEveryTrip,
    InductionsDoNotWrap,
    CountIsExact,
}

impl Guard {
    pub fn pass(self) -> Pass {
        use Guard::*;
        match self {
            ArithmeticIsClean | OtherSideIsZero | ArmsAgree | FormatHoldsSource | FormatHoldsConstant => Pass::Casts,
            ShiftIsWholeLanes | LaneIsFilledOnce | PieceSurvivesShift => Pass::Casts,
            EveryNodeHadFlag | OnlyRegrouped | LeavesAreNonNegative | FactorsAreNonZero => Pass::Reassociate,
            FloatsMayRegroup | NegationsAreEven => Pass::Reassociate,
            ConstantIsIntegral | RangeIsExact | TypeHoldsRange => Pass::Float2Int,
            BroadcastIsFull | ShuffleIsBroadcast | EntryIsOutside | TruncationIsLast => Pass::InterleaveLanes,
            ObservedThroughExits => Pass::InterleaveLanes,
            LoadsAreConsecutive | LoadsRunEveryTrip | InductionsDoNotWrap | CountIsExact => Pass::VectorizeReductions,
        }
    }
}

/// One side condition, taken to be true.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fault {
    Guard(Guard),
    /// The part of this rule's precondition with this index.
    Precondition(&'static str, usize),
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Fault::Guard(guard) => write!(f, "{guard:?}"),
            Fault::Precondition(rule, index) => write!(f, "{rule}, condition {}", index + 1),
        }
    }
}
