//! Short names for building terms inside this module.

use super::{Op, Term, Terms};
use crate::num::{Bits, FloatClass, Format, Sign};

/// Nests calls of methods of [`Terms`], which the borrow checker would not: `build!(t, and(not(a), b))`.
/// Any other expression goes in parentheses.
macro_rules! build {
    ($t:ident, $method:ident($($argument:tt $(($($inner:tt)*))?),+ $(,)?)) => {
        build!(@call $t $method [] $([$argument $(($($inner)*))?])+)
    };
    ($t:ident, ($value:expr)) => { $value };
    ($t:ident, $value:tt) => { $value };
    (@call $t:ident $method:ident [$($done:ident)*] [$($next:tt)+] $($rest:tt)*) => {{
        let argument = build!($t, $($next)+);
        build!(@call $t $method [$($done)* argument] $($rest)*)
    }};
    (@call $t:ident $method:ident [$($done:ident)*]) => { $t.$method($($done),*) };
}
pub(super) use build;

macro_rules! shorthands {
    ($($name:ident($($parameter:ident: $type:ty),*; $($arg:ident),+) = $op:expr;)*) => {$(
        pub(super) fn $name(&mut self, $($parameter: $type,)* $($arg: Term),+) -> Term {
            self.apply($op, &[$($arg),+])
        }
    )*};
}

impl Terms {
    shorthands! {
        not(; a) = Op::Not;
        and(; a, b) = Op::And;
        or(; a, b) = Op::Or;
        xor(; a, b) = Op::Xor;
        ite(; condition, a, b) = Op::Ite;
        equal(; a, b) = Op::Eq;
        less(sign: Sign; a, b) = Op::Less(sign);
        ult(; a, b) = Op::Less(Sign::Unsigned);
        slt(; a, b) = Op::Less(Sign::Signed);
        neg(; a) = Op::Neg;
        add(; a, b) = Op::Add;
        sub(; a, b) = Op::Sub;
        mul(; a, b) = Op::Mul;
        div(sign: Sign; a, b) = Op::Div(sign);
        rem(sign: Sign; a, b) = Op::Rem(sign);
        add_overflows(sign: Sign; a, b) = Op::AddOverflows(sign);
        shl(; a, b) = Op::Shl;
        shr(sign: Sign; a, b) = Op::Shr(sign);
        concat(; high, low) = Op::Concat;
        fneg(format: Format; a) = Op::FNeg(format);
        fabs(format: Format; a) = Op::FAbs(format);
        fmul(format: Format; a, b) = Op::FMul(format);
        is(format: Format, classes: FloatClass; a) = Op::FIs(format, classes);
        is_nan(format: Format; a) = Op::FIs(format, FloatClass::NAN);
        convert(from: Format, to: Format; a) = Op::FConvert { from, to };
    }

    pub(super) fn unary(&mut self, op: Op, a: Term) -> Term {
        self.apply(op, &[a])
    }

    pub(super) fn binary(&mut self, op: Op, a: Term, b: Term) -> Term {
        self.apply(op, &[a, b])
    }

    pub(super) fn truth(&mut self, value: bool) -> Term {
        self.constant(Bits::from_bool(value))
    }

    pub(super) fn int(&mut self, width: u32, value: i128) -> Term {
        self.constant(Bits::from_i128(width, value))
    }

    /// A constant as wide as `other`.
    pub(super) fn like(&mut self, other: Term, value: i128) -> Term {
        self.int(self.width(other), value)
    }

    pub(super) fn implies(&mut self, a: Term, b: Term) -> Term {
        build!(self, or(not(a), b))
    }

    pub(super) fn not_if(&mut self, negate: bool, a: Term) -> Term {
        if negate { self.not(a) } else { a }
    }

    pub(super) fn all(&mut self, conditions: impl IntoIterator<Item = Term>) -> Term {
        let truth = self.truth(true);
        conditions.into_iter().fold(truth, |all, condition| self.and(all, condition))
    }

    pub(super) fn equals(&mut self, a: Term, value: i128) -> Term {
        build!(self, equal(a, like(a, value)))
    }

    pub(super) fn nonzero(&mut self, a: Term) -> Term {
        build!(self, not(equals(a, 0)))
    }

    pub(super) fn ule(&mut self, a: Term, b: Term) -> Term {
        build!(self, not(ult(b, a)))
    }

    pub(super) fn extract(&mut self, a: Term, low: u32, width: u32) -> Term {
        if width == self.width(a) { a } else { self.apply(Op::Extract { low, width }, &[a]) }
    }

    /// The bits from `low` up.
    pub(super) fn above(&mut self, a: Term, low: u32) -> Term {
        self.extract(a, low, self.width(a) - low)
    }

    pub(super) fn top_bit(&mut self, a: Term) -> Term {
        self.above(a, self.width(a) - 1)
    }

    /// Truncates, or extends as `sign` says.
    pub(super) fn resize(&mut self, sign: Sign, a: Term, width: u32) -> Term {
        if width > self.width(a) { self.apply(Op::Extend(sign, width), &[a]) } else { self.extract(a, 0, width) }
    }

    pub(super) fn zext(&mut self, a: Term, width: u32) -> Term {
        self.resize(Sign::Unsigned, a, width)
    }

    pub(super) fn sext(&mut self, a: Term, width: u32) -> Term {
        self.resize(Sign::Signed, a, width)
    }

    pub(super) fn offset(&mut self, a: Term, by: i128) -> Term {
        build!(self, add(a, like(a, by)))
    }

    pub(super) fn neg_if(&mut self, negate: Term, a: Term) -> Term {
        build!(self, ite(negate, neg(a), a))
    }

    pub(super) fn abs(&mut self, a: Term) -> Term {
        build!(self, neg_if(top_bit(a), a))
    }

    /// `a`, with every NaN turned into the one that arithmetic gives.
    pub(super) fn canonical(&mut self, format: Format, a: Term) -> Term {
        build!(self, binary((Op::WithNan(format)), a, constant((format.nan()))))
    }
}
