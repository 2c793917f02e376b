//! Builds the same terms with and without rewriting, one operation for every few bytes.

use arbitrary::{Result, Unstructured};

use crate::num::{Bits, FloatClass, Format, Rounding, Sign};
use crate::smt::{Model, Op, Symbol, Term, Terms};

const VARIABLES: u64 = 3;
const MOST_OPERATIONS: usize = 40;
const WIDTHS: [u32; 8] = [8, 1, 4, 16, 32, 64, 65, 3];

/// Two small formats, so that rounding and overflow are common, and two real ones.
const FORMATS: [Format; 4] = [
    Format { exponent_bits: 2, fraction_bits: 1 },
    Format { exponent_bits: 4, fraction_bits: 3 },
    Format::HALF,
    Format::FLOAT,
];

/// One term in the plain store and in the rewriting one.
type Both = [Term; 2];

struct Stores<'a> {
    bytes: Unstructured<'a>,
    terms: [Terms; 2],
    made: Vec<Both>,
}

/// Each rewritten term has the value of the term as it was written.
pub fn rewriting_keeps_values(bytes: &[u8]) {
    let mut stores =
        Stores { bytes: Unstructured::new(bytes), terms: [Terms::plain(), Terms::new()], made: Vec::new() };
    let width = *stores.bytes.choose(&WIDTHS).unwrap_or(&8);
    let variables =
        (0..VARIABLES).map(|name| stores.terms.each_mut().map(|terms| terms.symbol(Symbol(name), &[], width)));
    stores.made = variables.collect();
    while !stores.bytes.is_empty() && stores.made.len() < MOST_OPERATIONS && stores.step().is_ok() {}
    let mut random = fastrand::Rng::with_seed(0);
    for _ in 0..24 {
        let mut model = Model::default();
        for name in 0..VARIABLES {
            let near_edge = Bits::from_i128(width, random.i128(-2..=2)).shl_by(random.u32(..2) * random.u32(..width));
            model.set(Symbol(name), &[], if random.bool() { near_edge } else { Bits::new(width, random.u128(..)) });
        }
        let values = [0, 1].map(|store| {
            model.evaluate(&stores.terms[store], &stores.made.iter().map(|both| both[store]).collect::<Vec<_>>())
        });
        if let Some(wrong) = values[0].iter().zip(&values[1]).position(|(plain, rewritten)| plain != rewritten) {
            let terms = &stores.terms[0];
            let nodes: Vec<_> =
                terms.reachable(&[stores.made[wrong][0]]).into_iter().map(|term| (term, terms.node(term))).collect();
            panic!("{:?} became {:?} under {model:?}: {nodes:?}", values[0][wrong], values[1][wrong]);
        }
    }
}

impl Stores<'_> {
    fn width(&self, term: Both) -> u32 {
        self.terms[0].width(term[0])
    }

    fn apply(&mut self, op: Op, args: &[Both]) -> Both {
        let term =
            [0, 1].map(|store| self.terms[store].apply(op, &args.iter().map(|arg| arg[store]).collect::<Vec<_>>()));
        self.made.push(term);
        term
    }

    /// A constant, or an earlier term resized to this width.
    fn operand(&mut self, width: u32) -> Result<Both> {
        if self.bytes.ratio(1u8, 4)? {
            let bits = Bits::from_i128(width, self.bytes.arbitrary::<i8>()?.into())
                .shl_by(self.bytes.int_in_range(0..=width - 1)?);
            return Ok(self.terms.each_mut().map(|terms| terms.constant(bits.clone())));
        }
        let earlier = *self.bytes.choose(&self.made)?;
        let op = match self.width(earlier) {
            own if own == width => return Ok(earlier),
            own if own < width => Op::Extend(*self.bytes.choose(&[Sign::Unsigned, Sign::Signed])?, width),
            own => Op::Extract { low: self.bytes.int_in_range(0..=own - width)?, width },
        };
        Ok(self.apply(op, &[earlier]))
    }

    fn step(&mut self) -> Result<()> {
        let op = self.op()?;
        let like = *self.bytes.choose(&self.made)?;
        let width = op.float_operand().map_or(self.width(like).min(128), Format::width);
        let args = (0..op.arity()).map(|index| self.operand(if op == Op::Ite && index == 0 { 1 } else { width }));
        let args = args.collect::<Result<Vec<_>>>()?;
        self.apply(op, &args);
        Ok(())
    }

    fn op(&mut self) -> Result<Op> {
        use Op::*;
        let sign = *self.bytes.choose(&[Sign::Unsigned, Sign::Signed])?;
        if self.bytes.ratio(2u8, 3)? {
            let plain =
                [Not, And, Or, Xor, Ite, Eq, Neg, Add, Sub, Mul, Shl, Concat, CountOnes, LeadingZeros, TrailingZeros];
            let signed = [Less, Div, Rem, Shr, AddOverflows, SubOverflows, MulOverflows].map(|op| op(sign));
            return self.bytes.choose(&[&plain[..], &signed].concat()).copied();
        }
        let (format, to, width) =
            (*self.bytes.choose(&FORMATS)?, *self.bytes.choose(&FORMATS)?, *self.bytes.choose(&WIDTHS)?);
        let rounding = *self.bytes.choose(&[
            Rounding::NearestEven,
            Rounding::NearestAway,
            Rounding::Down,
            Rounding::Up,
            Rounding::TowardZero,
        ])?;
        let plain = [FNeg, FAbs, FAdd, FMul, FDiv, FRem, Fma, FSqrt, FScale, FEq, FLess, WithNan].map(|op| op(format));
        let others = [
            FRound(format, rounding),
            FIs(format, FloatClass::from_bits_truncate(self.bytes.arbitrary()?)),
            FConvert { from: format, to },
            IntToFloat(sign, format),
            FloatToInt(format, sign, width),
            FitsInt(format, sign, width),
        ];
        self.bytes.choose(&[&plain[..], &others].concat()).copied()
    }
}
