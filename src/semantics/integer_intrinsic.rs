//! Integer intrinsics, one lane at a time.

use super::{Choice, Domain, Lane, Machine, Word};
use crate::ir::Intrinsic;
use crate::num::Sign::{self, Signed, Unsigned};
use crate::smt::Op;

/// The operation and the overflow test of a `with.overflow` intrinsic.
pub(super) fn checked_arithmetic(intrinsic: Intrinsic) -> Option<(Op, Op)> {
    Some(match intrinsic {
        Intrinsic::SAddWithOverflow => (Op::Add, Op::AddOverflows(Signed)),
        Intrinsic::UAddWithOverflow => (Op::Add, Op::AddOverflows(Unsigned)),
        Intrinsic::SSubWithOverflow => (Op::Sub, Op::SubOverflows(Signed)),
        Intrinsic::USubWithOverflow => (Op::Sub, Op::SubOverflows(Unsigned)),
        Intrinsic::SMulWithOverflow => (Op::Mul, Op::MulOverflows(Signed)),
        Intrinsic::UMulWithOverflow => (Op::Mul, Op::MulOverflows(Unsigned)),
        _ => return None,
    })
}

type Join<D> = fn(Word<D>, Word<D>) -> Word<D>;

/// Joins two lanes as an integer reduction does.
pub(super) fn reduction_step<D: Domain>(intrinsic: Intrinsic) -> Option<Join<D>> {
    Some(match intrinsic {
        Intrinsic::ReduceAdd => |a, b| a + b,
        Intrinsic::ReduceMul => |a, b| a * b,
        Intrinsic::ReduceAnd => |a, b| a & b,
        Intrinsic::ReduceOr => |a, b| a | b,
        Intrinsic::ReduceXor => |a, b| a ^ b,
        Intrinsic::ReduceSMax => |a, b| greater(Signed, a, b),
        Intrinsic::ReduceUMax => |a, b| greater(Unsigned, a, b),
        Intrinsic::ReduceSMin => |a, b| lesser(Signed, a, b),
        Intrinsic::ReduceUMin => |a, b| lesser(Unsigned, a, b),
        _ => return None,
    })
}

fn greater<D: Domain>(sign: Sign, a: Word<D>, b: Word<D>) -> Word<D> {
    a.less(sign, b).select(b, a)
}

fn lesser<D: Domain>(sign: Sign, a: Word<D>, b: Word<D>) -> Word<D> {
    a.less(sign, b).select(a, b)
}

pub(super) fn three_way<D: Domain>(sign: Sign, a: Word<D>, b: Word<D>, width: u32) -> Word<D> {
    b.less(sign, a).resize(Unsigned, width) - a.less(sign, b).resize(Unsigned, width)
}

fn reverse<D: Domain>(x: Word<D>, piece: u32) -> Word<D> {
    (1..x.width() / piece).fold(x.extract(0, piece), |high, index| high.above(x.extract(index * piece, piece)))
}

fn funnel_shift<D: Domain>(left: bool, high: Word<D>, low: Word<D>, amount: Word<D>) -> Word<D> {
    let width = amount.number(amount.width());
    let amount = amount.binary(Op::Rem(Unsigned), width);
    let (up, down) = if left { (amount, width - amount) } else { (width - amount, amount) };
    (high << up) | low.shr(Unsigned, down)
}

/// The end of the range on the side of `x`'s sign.
fn limit_toward<D: Domain>(sign: Sign, x: Word<D>) -> Word<D> {
    match sign {
        Signed => x.negative().select(x.min_value(Signed), x.max_value(Signed)),
        Unsigned => x.max_value(Unsigned),
    }
}

impl<D: Domain> Machine<'_, D> {
    /// `None` if this is no lane-wise integer intrinsic.
    pub(super) fn integer_intrinsic(&mut self, intrinsic: Intrinsic, width: u32, lanes: &[Lane<D>]) -> Option<Lane<D>> {
        use Intrinsic::*;
        let x = lanes.first()?.bits;
        let y = lanes.get(1).map_or(x, |lane| lane.bits);
        let bits = match intrinsic {
            SMax => greater(Signed, x, y),
            UMax => greater(Unsigned, x, y),
            SMin => lesser(Signed, x, y),
            UMin => lesser(Unsigned, x, y),
            SCmp => three_way(Signed, x, y, width),
            UCmp => three_way(Unsigned, x, y, width),
            CtPop => x.unary(Op::CountOnes),
            BSwap => reverse(x, 8),
            BitReverse => reverse(x, 1),
            Fshl | Fshr => funnel_shift(intrinsic == Fshl, x, y, lanes[2].bits),
            SAddSat => x.binary(Op::AddOverflows(Signed), y).select(limit_toward(Signed, x), x + y),
            UAddSat => x.binary(Op::AddOverflows(Unsigned), y).select(x.number(-1), x + y),
            SSubSat => x.binary(Op::SubOverflows(Signed), y).select(limit_toward(Signed, x), x - y),
            USubSat => x.below(y).select(x.number(0), x - y),
            Expect | ExpectWithProbability => return Some(lanes[0]),
            Abs => {
                let lane = Lane::of(x.negative().select(-x, x), lanes);
                return Some(self.poison_if(
                    lane,
                    y & x.equals(x.min_value(Signed)),
                    "the absolute value of the least integer",
                ));
            }
            Ctlz | Cttz => {
                let count = x.unary(if intrinsic == Ctlz { Op::LeadingZeros } else { Op::TrailingZeros });
                return Some(self.poison_if(Lane::of(count, lanes), y & x.is(0), "counting the zeros of zero"));
            }
            SShlSat | UShlSat => {
                let sign = if intrinsic == SShlSat { Signed } else { Unsigned };
                let bits = (x << y).shr(sign, y).equals(x).select(x << y, limit_toward(sign, x));
                return Some(self.shifted(bits, lanes[0], lanes[1]));
            }
            SMulFix | SMulFixSat => self.fixed_product(Signed, intrinsic == SMulFixSat, lanes),
            UMulFix | UMulFixSat => self.fixed_product(Unsigned, intrinsic == UMulFixSat, lanes),
            SDivFix | SDivFixSat => self.fixed_quotient(Signed, intrinsic == SDivFixSat, lanes),
            UDivFix | UDivFixSat => self.fixed_quotient(Unsigned, intrinsic == UDivFixSat, lanes),
            _ => return None,
        };
        Some(Lane::of(bits, lanes))
    }

    fn fixed_product(&mut self, sign: Sign, saturate: bool, lanes: &[Lane<D>]) -> Word<D> {
        let [x, y, scale] = widened(sign, lanes);
        let down = (x * y).shr(Signed, scale);
        self.fixed_result(sign, saturate, lanes, down, (down << scale).differs(x * y))
    }

    fn fixed_quotient(&mut self, sign: Sign, saturate: bool, lanes: &[Lane<D>]) -> Word<D> {
        self.require_divisor(lanes[1]);
        let [x, y, scale] = widened(sign, lanes);
        let inexact = !(x << scale).binary(Op::Rem(Signed), y).is(0);
        let rounded_up = inexact & (x.negative() ^ y.negative());
        let down = (x << scale).binary(Op::Div(Signed), y) - rounded_up.resize(Unsigned, x.width());
        self.fixed_result(sign, saturate, lanes, down, inexact)
    }

    /// Rounds either way, as LangRef allows, and brings the result back to the operands' width.
    fn fixed_result(
        &mut self,
        sign: Sign,
        saturate: bool,
        lanes: &[Lane<D>],
        down: Word<D>,
        inexact: Word<D>,
    ) -> Word<D> {
        let width = lanes[0].bits.width();
        // Poison may become any number, so also one that overflows.
        self.undefined_if(
            self.truth(!saturate) & (lanes[0].poison | lanes[1].poison),
            "a fixed-point operand is poison",
        );
        let wide = down + (inexact & self.choose_for_operands(Choice::Variant, 1)).resize(Unsigned, down.width());
        let (narrow, fits) = (wide.extract(0, width), wide.fits(sign, width));
        if saturate {
            return fits.select(narrow, wide.negative().select(narrow.min_value(sign), narrow.max_value(sign)));
        }
        self.undefined_if(!fits, "the fixed-point result does not fit");
        narrow
    }
}

/// Both operands and the scale, wide enough that signed arithmetic on them is exact.
fn widened<D: Domain>(sign: Sign, lanes: &[Lane<D>]) -> [Word<D>; 3] {
    let width = 2 * lanes[0].bits.width() + 2;
    [lanes[0].bits.resize(sign, width), lanes[1].bits.resize(sign, width), lanes[2].bits.resize(Unsigned, width)]
}
