//! Intrinsics that touch no memory, over whole values.

use smallvec::smallvec;

use super::float::FloatContext;
use super::integer_intrinsic::{checked_arithmetic, reduction_step};
use super::{Choice, Domain, Lane, Lanes, Machine, Unsupported};
use crate::ir::{Flags, Intrinsic, Type};

impl<D: Domain> Machine<'_, D> {
    pub(super) fn intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        flags: Flags,
        ty: &Type,
        types: &[&Type],
        operands: &[Lanes<D>],
    ) -> Result<Lanes<D>, Unsupported> {
        let lanes = match intrinsic {
            Intrinsic::DoNothing => Some(Lanes::new()),
            Intrinsic::Assume => {
                let condition = self.defined(operands[0][0], "assume of undef or poison");
                self.undefined_if(!condition.bits, "an assumption is false");
                Some(Lanes::new())
            }
            Intrinsic::IsConstant => Some(smallvec![Lane::defined(self.choose(Choice::Variant, 1))]),
            Intrinsic::VectorReverse => Some(operands[0].iter().rev().copied().collect()),
            _ => match types.first().map(|first| first.format()) {
                Some(Some(format)) => self.over_floats(intrinsic, FloatContext::new(format, flags), ty, operands),
                Some(None) => self.over_integers(intrinsic, ty, operands),
                None => None,
            },
        };
        lanes.ok_or_else(|| Unsupported::new(format_args!("the intrinsic llvm.{intrinsic}")))
    }

    fn over_integers(&mut self, intrinsic: Intrinsic, ty: &Type, operands: &[Lanes<D>]) -> Option<Lanes<D>> {
        if let Some(join) = reduction_step(intrinsic) {
            let bits = operands[0].iter().map(|lane| lane.bits).reduce(join)?;
            return Some(smallvec![Lane::of(bits, &operands[0])]);
        }
        if let Some((op, overflows)) = checked_arithmetic(intrinsic) {
            let mut field =
                |op| self.each_lane::<_, Lanes<D>>(operands, |_, x| Lane::of(x[0].bits.binary(op, x[1].bits), x));
            return Some([field(op), field(overflows)].into_iter().flatten().collect());
        }
        let width = ty.int_width()?;
        self.each_lane(operands, |machine, x| machine.integer_intrinsic(intrinsic, width, x))
    }

    fn over_floats(
        &mut self,
        intrinsic: Intrinsic,
        context: FloatContext,
        ty: &Type,
        operands: &[Lanes<D>],
    ) -> Option<Lanes<D>> {
        use Intrinsic::*;
        match intrinsic {
            ReduceFAdd | ReduceFMul | ReduceFMax | ReduceFMin | ReduceFMaximum | ReduceFMinimum => {
                let lanes: Vec<Lane<D>> = operands.iter().flatten().copied().collect();
                Some(smallvec![self.float_reduction(intrinsic, context, &lanes)?])
            }
            Frexp => {
                let width = ty.element(1)?.int_width()?;
                let (fractions, exponents): (Vec<_>, Vec<_>) =
                    self.each_lane(operands, |machine, x| machine.frexp(context, x[0], width));
                Some(fractions.into_iter().chain(exponents).collect())
            }
            _ => {
                let width = ty.scalar_width()?;
                self.each_lane(operands, |machine, x| machine.float_intrinsic(intrinsic, context, width, x))
            }
        }
    }
}
