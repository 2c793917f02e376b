//! Intervals of whole numbers, which never wrap.

use crate::num::Sign;

/// Every integer from `low` to `high`. An operation whose bounds would leave `i128` gives `None`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interval {
    pub low: i128,
    pub high: i128,
}

impl Interval {
    pub fn point(value: i128) -> Interval {
        Interval { low: value, high: value }
    }

    /// All the values of an integer type.
    pub fn of_type(width: u32, sign: Sign) -> Option<Interval> {
        (width < i128::BITS - 1).then(|| match sign {
            Sign::Unsigned => Interval { low: 0, high: (1 << width) - 1 },
            Sign::Signed => Interval { low: -1 << (width - 1), high: (1 << (width - 1)) - 1 },
        })
    }

    pub fn plus(self, other: Interval) -> Option<Interval> {
        Some(Interval { low: self.low.checked_add(other.low)?, high: self.high.checked_add(other.high)? })
    }

    pub fn minus(self, other: Interval) -> Option<Interval> {
        Some(Interval { low: self.low.checked_sub(other.high)?, high: self.high.checked_sub(other.low)? })
    }

    pub fn times(self, other: Interval) -> Option<Interval> {
        let scaled = |factor: i128| {
            let (a, b) = (self.low.checked_mul(factor)?, self.high.checked_mul(factor)?);
            Some(Interval { low: a.min(b), high: a.max(b) })
        };
        Some(scaled(other.low)?.union(scaled(other.high)?))
    }

    pub fn union(self, other: Interval) -> Interval {
        Interval { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// `None` if they share no number.
    pub fn intersection(self, other: Interval) -> Option<Interval> {
        let (low, high) = (self.low.max(other.low), self.high.min(other.high));
        (low <= high).then_some(Interval { low, high })
    }

    pub fn covers(self, other: Interval) -> bool {
        self.low <= other.low && other.high <= self.high
    }

    /// The width of the narrowest signed type that holds the interval.
    pub fn signed_width(self) -> u32 {
        let magnitude = |bound: i128| bound ^ (bound >> (i128::BITS - 1));
        i128::BITS + 1 - (magnitude(self.low) | magnitude(self.high)).leading_zeros()
    }
}
