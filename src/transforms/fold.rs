//! Builds instructions, and works out those whose operands are all constant.

use super::Editor;
use crate::ir::{BinaryOp, CastOp, Constant, ConstantKind, FloatOp, Inst, InstId, Op, Type, Value};
use crate::num::{Bits, Sign, float};

/// A constant's lanes. `None` is poison.
pub type Lanes = Vec<Option<Bits>>;

impl Editor<'_, '_> {
    /// Inserts the instruction, unless it folds to a constant.
    pub fn build(&mut self, place: InstId, inst: Inst) -> Value {
        match self.folded(&inst) {
            Some(constant) => constant.into(),
            None => self.insert_before(place, inst).into(),
        }
    }

    pub fn cast(&mut self, place: InstId, op: CastOp, value: Value, ty: &Type) -> Value {
        if self.type_of(&value) == ty { value } else { self.build(place, Inst::new(Op::Cast(op), ty.clone(), [value])) }
    }

    /// Truncates an integer, or extends it as `sign` says, if it is not of this type already.
    pub fn resize(&mut self, place: InstId, value: Value, ty: &Type, sign: Sign) -> Value {
        let narrows = self.type_of(&value).int_width() > ty.int_width();
        self.cast(place, if narrows { CastOp::Trunc } else { extension(sign) }, value, ty)
    }

    pub fn binary(&mut self, place: InstId, op: Op, a: Value, b: Value) -> Value {
        self.build(place, Inst::new(op, self.type_of(&a).clone(), [a, b]))
    }

    /// A constant that refines the instruction. Flags are ignored, as they only add poison.
    pub fn folded(&self, inst: &Inst) -> Option<Constant> {
        let operand = |index: usize| inst.operands[index].constant();
        match &inst.op {
            Op::Cast(CastOp::BitCast) => reinterpreted(operand(0)?, &inst.ty, self.context.layout.big_endian),
            Op::Cast(op) => converted(*op, operand(0)?, &inst.ty),
            Op::Binary(_) | Op::Float(_) => combined(&inst.op, operand(0)?, operand(1)?),
            Op::Shuffle(mask) => {
                let both = [lanes(operand(0)?)?, lanes(operand(1)?)?].concat();
                Some(from_lanes(&inst.ty, mask.iter().map(|&lane| both[lane? as usize].clone())))
            }
            _ => None,
        }
    }
}

pub fn extension(sign: Sign) -> CastOp {
    if sign == Sign::Signed { CastOp::SExt } else { CastOp::ZExt }
}

/// How a cast reads or makes its integer.
pub fn sign_of(op: CastOp) -> Sign {
    if matches!(op, CastOp::SExt | CastOp::SiToFp | CastOp::FpToSi) { Sign::Signed } else { Sign::Unsigned }
}

/// Of a number or a fixed vector of numbers. An undef lane is read as zero, one of the values that it may take.
pub fn lanes(constant: &Constant) -> Option<Lanes> {
    let width = constant.ty().scalar_width()?;
    let lane = |lane: &Constant| match lane.kind() {
        ConstantKind::Poison => Some(None),
        ConstantKind::Undef => Some(Some(Bits::zero(width))),
        _ => lane.uniform_bits().map(Some),
    };
    match constant.ty() {
        Type::Vector(count, _) => (0..*count).map(|index| lane(&constant.element(index.into())?)).collect(),
        Type::ScalableVector(..) => None,
        _ => Some(vec![lane(constant)?]),
    }
}

pub fn from_lanes(ty: &Type, lanes: impl Iterator<Item = Option<Bits>>) -> Constant {
    let scalar = ty.scalar();
    let mut lanes =
        lanes.map(|lane| lane.map_or_else(|| Constant::poison(scalar), |bits| Constant::splat(scalar, bits)));
    match ty {
        Type::Vector(..) => Constant::new(ty.clone(), ConstantKind::Aggregate(lanes.collect())),
        _ => lanes.next().expect("a scalar has one lane"),
    }
}

pub fn converted(op: CastOp, constant: &Constant, ty: &Type) -> Option<Constant> {
    let (from, to, width, sign) = (constant.ty().format(), ty.format(), ty.scalar_width()?, sign_of(op));
    let lane = |bits: Bits| {
        Some(match op {
            CastOp::Trunc | CastOp::ZExt | CastOp::SExt => Some(bits.resize(width, sign)),
            CastOp::FpTrunc | CastOp::FpExt => Some(float::convert(from?, to?, &bits)),
            CastOp::FpToUi | CastOp::FpToSi => float::to_int(from?, &bits, sign, width),
            CastOp::UiToFp | CastOp::SiToFp => Some(float::from_int(to?, &bits, sign)),
            _ => return None,
        })
    };
    let results: Lanes =
        lanes(constant)?.into_iter().map(|bits| bits.map_or(Some(None), lane)).collect::<Option<_>>()?;
    Some(from_lanes(ty, results.into_iter()))
}

/// For the operations that have neither undefined behaviour nor poison of their own.
pub fn combined(op: &Op, a: &Constant, b: &Constant) -> Option<Constant> {
    let lane = |(x, y): (Option<Bits>, Option<Bits>)| {
        let Some((x, y)) = x.zip(y) else { return matches!(op, Op::Float(_)).then_some(None) };
        Some(Some(match op {
            Op::Binary(BinaryOp::Add) => x.add(&y),
            Op::Binary(BinaryOp::Sub) => x.sub(&y),
            Op::Binary(BinaryOp::Mul) => x.mul(&y),
            Op::Binary(BinaryOp::And) => x.and(&y),
            Op::Binary(BinaryOp::Or) => x.or(&y),
            Op::Binary(BinaryOp::Xor) => x.xor(&y),
            Op::Float(FloatOp::FAdd) => float::add(a.ty().format()?, &x, &y),
            Op::Float(FloatOp::FSub) => float::sub(a.ty().format()?, &x, &y),
            Op::Float(FloatOp::FMul) => float::mul(a.ty().format()?, &x, &y),
            _ => return None,
        }))
    };
    let results: Lanes = lanes(a)?.into_iter().zip(lanes(b)?).map(lane).collect::<Option<_>>()?;
    Some(from_lanes(a.ty(), results.into_iter()))
}

/// Poison lanes are read as zero.
fn reinterpreted(constant: &Constant, ty: &Type, big_endian: bool) -> Option<Constant> {
    let modelled = |ty: &Type| (ty.int_width().is_some() || ty.format().is_some()).then(|| ty.scalar_width())?;
    let (from, to) = (modelled(constant.ty())?, modelled(ty)?);
    let parts = lanes(constant)?.into_iter().map(|lane| lane.unwrap_or_else(|| Bits::zero(from)));
    let whole =
        parts.reduce(|earlier, later| if big_endian { earlier.concat(&later) } else { later.concat(&earlier) })?;
    let count = whole.width() / to;
    Some(from_lanes(ty, (0..count).map(|lane| Some(whole.extract(lane_position(lane, count, big_endian) * to, to)))))
}

/// Which part of a vector's bits a lane is, counted from the least significant. It is its own inverse.
pub fn lane_position(lane: u32, count: u32, big_endian: bool) -> u32 {
    if big_endian { count - 1 - lane } else { lane }
}
