//! Constants and constant expressions.

use std::sync::Arc;

use super::{Flags, Metadata, Name, Op, Type};
use crate::num::Bits;

/// A typed constant, cheap to clone.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Constant(Arc<(Type, ConstantKind)>);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ConstantKind {
    /// A scalar integer, or the encoding of a scalar float.
    Bits(Bits),
    /// `null`, or `zeroinitializer` of anything but a scalar number.
    Zero,
    Undef,
    Poison,
    /// The elements of a fixed vector, an array or a struct.
    Aggregate(Vec<Constant>),
    /// A scalable vector of one element. A fixed splat is an `Aggregate`.
    Splat(Constant),
    /// An array of `i8`.
    Bytes(Vec<u8>),
    /// The address of a global variable, function or alias.
    Global(Name),
    Expr(ConstantExpr),
    Metadata(Metadata),
    /// What has no model, such as `blockaddress(@f, %b)` or `none`, as written.
    Other(Name),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ConstantExpr {
    pub op: Op,
    pub flags: Flags,
    pub operands: Vec<Constant>,
}

impl Constant {
    pub fn new(ty: Type, kind: ConstantKind) -> Constant {
        Constant(Arc::new((ty, kind)))
    }

    pub fn int(bits: Bits) -> Constant {
        Constant::new(Type::Int(bits.width()), ConstantKind::Bits(bits))
    }

    /// The integer or float with these bits, in every lane if `ty` is a vector.
    pub fn splat(ty: &Type, bits: Bits) -> Constant {
        let lane = Constant::new(ty.scalar().clone(), ConstantKind::Bits(bits));
        match ty {
            Type::Vector(lanes, _) => Constant::new(ty.clone(), ConstantKind::Aggregate(vec![lane; *lanes as usize])),
            Type::ScalableVector(..) => Constant::new(ty.clone(), ConstantKind::Splat(lane)),
            _ => lane,
        }
    }

    pub fn zero(ty: &Type) -> Constant {
        match ty.scalar_width() {
            Some(width) if ty.scalar() == ty => Constant::splat(ty, Bits::zero(width)),
            _ => Constant::new(ty.clone(), ConstantKind::Zero),
        }
    }

    pub fn undef(ty: &Type) -> Constant {
        Constant::new(ty.clone(), ConstantKind::Undef)
    }

    pub fn poison(ty: &Type) -> Constant {
        Constant::new(ty.clone(), ConstantKind::Poison)
    }

    pub fn ty(&self) -> &Type {
        &self.0.0
    }

    pub fn kind(&self) -> &ConstantKind {
        &self.0.1
    }

    /// One element of a vector, array or struct, unless the whole is an expression.
    pub fn element(&self, index: u64) -> Option<Constant> {
        let ty = self.ty().element(index)?;
        match self.kind() {
            ConstantKind::Zero => Some(Constant::zero(ty)),
            ConstantKind::Undef | ConstantKind::Poison => Some(Constant::new(ty.clone(), self.kind().clone())),
            ConstantKind::Aggregate(elements) => elements.get(index as usize).cloned(),
            ConstantKind::Splat(lane) => Some(lane.clone()),
            ConstantKind::Bytes(bytes) => Some(Constant::int(Bits::new(8, (*bytes.get(index as usize)?).into()))),
            _ => None,
        }
    }

    /// The bits of a scalar number, or of a vector whose lanes are all the same number.
    pub fn uniform_bits(&self) -> Option<Bits> {
        match self.kind() {
            ConstantKind::Bits(bits) => Some(bits.clone()),
            ConstantKind::Zero => self.ty().scalar_width().map(Bits::zero),
            ConstantKind::Splat(lane) => lane.uniform_bits(),
            ConstantKind::Aggregate(lanes) if self.ty().lanes().is_some() => {
                lanes.iter().all(|lane| *lane == lanes[0]).then(|| lanes[0].uniform_bits())?
            }
            _ => None,
        }
    }
}
