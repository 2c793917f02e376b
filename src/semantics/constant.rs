//! The values of constants.

use smallvec::smallvec;

use super::value::lane_types;
use super::{Domain, Lane, Lanes, Machine, Unsupported};
use crate::ir::{Constant, ConstantKind, Type};
use crate::num::Bits;

impl<D: Domain> Machine<'_, D> {
    pub(super) fn constant(&mut self, constant: &Constant) -> Result<Lanes<D>, Unsupported> {
        let types = lane_types(constant.ty())?;
        Ok(match constant.kind() {
            ConstantKind::Bits(bits) => smallvec![Lane::defined(self.word(bits.clone()))],
            ConstantKind::Zero => types
                .iter()
                .map(|ty| if ty.is_pointer() { self.in_space_of(ty, self.null()) } else { self.zero(ty) })
                .collect(),
            ConstantKind::Undef => {
                types.iter().map(|ty| Lane { bits: self.undef(self.width_of(ty)), ..self.zero(ty) }).collect()
            }
            ConstantKind::Poison => types.iter().map(|ty| Lane { poison: self.truth(true), ..self.zero(ty) }).collect(),
            ConstantKind::Aggregate(elements) => {
                let mut lanes = Lanes::new();
                for element in elements {
                    lanes.extend(self.constant(element)?);
                }
                lanes
            }
            ConstantKind::Bytes(bytes) => {
                bytes.iter().map(|&byte| Lane::defined(self.word(Bits::new(8, byte.into())))).collect()
            }
            ConstantKind::Expr(expression) => {
                let operands: Result<Vec<_>, _> =
                    expression.operands.iter().map(|operand| self.constant(operand)).collect();
                let types: Vec<&Type> = expression.operands.iter().map(Constant::ty).collect();
                self.compute(&expression.op, expression.flags, constant.ty(), &types, &operands?)?
            }
            ConstantKind::Global(name) => smallvec![self.in_space_of(constant.ty(), self.global(name)?)],
            ConstantKind::Splat(_) | ConstantKind::Metadata(_) | ConstantKind::Other(_) => {
                return Err(Unsupported::new(format_args!("the constant {constant}")));
            }
        })
    }

    /// Zero, or a null pointer to no object.
    pub(super) fn zero(&self, scalar: &Type) -> Lane<D> {
        let lane = Lane::defined(self.word(Bits::zero(self.width_of(scalar))));
        if scalar.is_pointer() { lane.with_origin(lane.origin()) } else { lane }
    }
}
