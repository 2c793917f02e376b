//! How a value of one more bit follows from the narrow one.

use crate::ir::{BinaryOp, Flags};
use crate::num::{Bits, Sign};

bitflags::bitflags! {
    #[derive(Clone, Copy, PartialEq, Eq, Hash)]
    pub struct Relation: u16 {
        /// The low bits agree. The next three say what the top bit is.
        const LOW = 1;
        const ZERO_ABOVE = 1 << 1;
        const ONE_ABOVE = 1 << 2;
        const SIGN_ABOVE = 1 << 3;
        /// The high bits agree. The next two say what the bottom bit is.
        const HIGH = 1 << 4;
        const ZERO_BELOW = 1 << 5;
        const ONE_BELOW = 1 << 6;
        /// The wide value is larger by one, so that a shift by it is poison at both widths or at neither.
        const SUCCESSOR = 1 << 7;
        /// Both are one number, which is below the narrow width.
        const IN_RANGE = 1 << 8;
    }
}

/// For each end of a value: that the other bits agree, that the new bit there is zero, and that it is one.
const ENDS: [[Relation; 3]; 2] = [
    [Relation::LOW, Relation::ZERO_ABOVE, Relation::ONE_ABOVE],
    [Relation::HIGH, Relation::ZERO_BELOW, Relation::ONE_BELOW],
];

impl Relation {
    pub const ZEXT: Relation = Relation::LOW.union(Relation::ZERO_ABOVE);
    pub const SEXT: Relation = Relation::LOW.union(Relation::SIGN_ABOVE);
    pub const SHIFTED: Relation = Relation::HIGH.union(Relation::ZERO_BELOW);
    /// Of a value of any other type, which does not change.
    pub const SAME: Relation = Relation::SUCCESSOR.union(Relation::IN_RANGE).complement();

    pub fn between(narrow: &Bits, wide: &Bits) -> Relation {
        let width = narrow.width();
        let (low, high) = (wide.extract(0, width) == *narrow, wide.extract(1, width) == *narrow);
        let (top, bottom) = (wide.is_negative(), wide.extract(0, 1).is_one());
        let facts = [
            (Relation::LOW, low),
            (if top { Relation::ONE_ABOVE } else { Relation::ZERO_ABOVE }, low),
            (Relation::SIGN_ABOVE, low && top == narrow.is_negative()),
            (Relation::HIGH, high),
            (if bottom { Relation::ONE_BELOW } else { Relation::ZERO_BELOW }, high),
            (Relation::SUCCESSOR, narrow.resize(width + 1, Sign::Unsigned).add(&Bits::one(width + 1)) == *wide),
            (Relation::IN_RANGE, low && !top && narrow.to_u64().is_some_and(|amount| amount < u64::from(width))),
        ];
        facts.into_iter().filter(|(_, holds)| *holds).map(|(fact, _)| fact).collect()
    }

    pub fn extended(sign: Sign) -> Relation {
        if sign == Sign::Signed { Relation::SEXT } else { Relation::ZEXT }
    }

    /// The extensions under which a result that does not wrap at the narrow width does not at the wide one.
    pub fn promised(flags: Flags) -> Relation {
        let promises = [(Flags::NUW, Relation::ZEXT), (Flags::NSW, Relation::SEXT)].into_iter();
        promises.filter(|(flag, _)| flags.contains(*flag)).map(|(_, extension)| extension).collect()
    }

    pub fn having(self, all: Relation) -> Option<Relation> {
        self.contains(all).then_some(all)
    }

    /// Itself, if narrow and wide values compare alike under it; `None` for a sign is equality.
    pub fn ordered(self, sign: Option<Sign>) -> Option<Relation> {
        let signed = Relation::SIGN_ABOVE | Relation::ZERO_BELOW | Relation::ONE_BELOW;
        let unsigned = signed | Relation::ZERO_ABOVE | Relation::ONE_ABOVE | Relation::SUCCESSOR;
        self.intersects(if sign == Some(Sign::Signed) { signed } else { unsigned }).then_some(self)
    }

    /// Itself, if the wide value is zero just where the narrow one is.
    pub fn keeping_zero(self) -> Option<Relation> {
        self.intersects(Relation::ZERO_ABOVE | Relation::SIGN_ABOVE | Relation::ZERO_BELOW).then_some(self)
    }

    /// Itself, if the wide value has the narrow one's bits set and no other.
    pub fn padded(self) -> Option<Relation> {
        self.intersects(Relation::ZERO_ABOVE | Relation::ZERO_BELOW).then_some(self)
    }

    /// The part that sums, differences and shifts to the left keep.
    pub fn modular(self) -> Relation {
        self & Relation::LOW | self.having(Relation::SHIFTED).unwrap_or(Relation::empty())
    }

    pub fn inverted(self) -> Relation {
        self.bitwise(BinaryOp::Xor, Relation::SEXT | Relation::ONE_ABOVE | Relation::HIGH | Relation::ONE_BELOW)
    }

    /// Of `and`, `or` or `xor`.
    pub fn bitwise(self, op: BinaryOp, other: Relation) -> Relation {
        let (both, either) = (self & other, self | other);
        let mut result = both & Relation::SIGN_ABOVE;
        for [agree, zero, one] in ENDS.into_iter().filter(|[agree, ..]| both.contains(*agree)) {
            result |= agree;
            result |= match op {
                BinaryOp::And => either & zero | both & one,
                BinaryOp::Or => both & zero | either & one,
                _ if both.intersects(zero | one) => zero,
                _ if self.intersects(zero | one) && other.intersects(zero | one) => one,
                _ => Relation::empty(),
            };
        }
        result
    }
}
