//! Concrete values, as they go into a run and come out of it.

use std::fmt::{self, Display};

use itertools::Itertools;

use crate::ir::{Constant, ConstantKind, Type};
use crate::num::Bits;
use crate::semantics::lane_types;
use crate::smt::Model;

/// Everything that decides a run.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Inputs {
    pub arguments: Vec<Datum>,
    /// Memory, what calls do, and the choices of each function. What it leaves open follows from `seed`.
    pub environment: Model,
    pub seed: u64,
}

/// The scalars of a value, in the order in which a constant lists them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Datum(pub Vec<Scalar>);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    /// An integer, or a float's encoding.
    Number(Bits),
    /// Block zero is no object at all.
    Pointer {
        block: u32,
        address: Bits,
    },
    Poison,
    Undef,
    /// Partly undef: each use sees one of these. In a trace, what one use saw and what another may.
    OneOf(Vec<Bits>),
}

impl Inputs {
    pub fn new(arguments: Vec<Datum>) -> Inputs {
        Inputs { arguments, ..Inputs::default() }
    }
}

impl Datum {
    pub fn number(bits: Bits) -> Datum {
        Datum(vec![Scalar::Number(bits)])
    }

    /// `None` for a constant that holds an address or an expression.
    pub fn of(constant: &Constant) -> Option<Datum> {
        let scalar = match (constant.kind(), constant.ty().element_count()) {
            (_, Some(count)) => {
                lane_types(constant.ty()).ok()?;
                let elements = (0..count).map(|index| Some(Datum::of(&constant.element(index)?)?.0));
                return Some(Datum(elements.collect::<Option<Vec<_>>>()?.concat()));
            }
            (ConstantKind::Bits(bits), _) => Scalar::Number(bits.clone()),
            (ConstantKind::Zero, _) => Scalar::Pointer { block: 0, address: Bits::zero(64) },
            (ConstantKind::Undef, _) => Scalar::Undef,
            (ConstantKind::Poison, _) => Scalar::Poison,
            _ => return None,
        };
        Some(Datum(vec![scalar]))
    }

    /// `None` if a lane is partly undef or points to an object.
    pub fn to_constant(&self, ty: &Type) -> Option<Constant> {
        fn build<'a>(scalars: &mut impl Iterator<Item = &'a Scalar>, ty: &Type) -> Option<Constant> {
            if let Some(count) = ty.element_count() {
                let elements = (0..count).map(|index| build(scalars, ty.element(index)?));
                return Some(Constant::new(ty.clone(), ConstantKind::Aggregate(elements.collect::<Option<_>>()?)));
            }
            match scalars.next()? {
                Scalar::Number(bits) if !ty.is_pointer() => Some(Constant::splat(ty, bits.clone())),
                Scalar::Pointer { block: 0, address } if address.is_zero() => Some(Constant::zero(ty)),
                Scalar::Poison => Some(Constant::poison(ty)),
                Scalar::Undef => Some(Constant::undef(ty)),
                _ => None,
            }
        }
        build(&mut self.0.iter(), ty)
    }

    /// The value as LLVM would write it, less its types.
    pub fn display<'a>(&'a self, ty: &'a Type) -> impl Display {
        fn write<'a>(f: &mut fmt::Formatter, scalars: &mut impl Iterator<Item = &'a Scalar>, ty: &Type) -> fmt::Result {
            let (open, close) = match ty {
                Type::Vector(..) => ("<", ">"),
                Type::Array(..) => ("[", "]"),
                Type::Struct(_) => ("{ ", " }"),
                _ => return scalars.next().map_or(Ok(()), |scalar| scalar.display(ty).fmt(f)),
            };
            f.write_str(open)?;
            for index in 0..ty.element_count().unwrap_or(0) {
                f.write_str(if index > 0 { ", " } else { "" })?;
                write(f, scalars, ty.element(index).ok_or(fmt::Error)?)?;
            }
            f.write_str(close)
        }
        fmt::from_fn(move |f| write(f, &mut self.0.iter(), ty))
    }
}

impl Scalar {
    pub fn display<'a>(&'a self, ty: &'a Type) -> impl Display {
        let number = |bits: &Bits| match ty {
            Type::Ptr(_) => format!("{:#x}", bits.unsigned()),
            _ => Constant::splat(ty, bits.clone()).untyped().to_string(),
        };
        fmt::from_fn(move |f| match self {
            Scalar::Number(bits) => f.write_str(&number(bits)),
            Scalar::Pointer { block: 0, address } if address.is_zero() => f.write_str("null"),
            Scalar::Pointer { block: 0, address } => write!(f, "{} in no block", number(address)),
            Scalar::Pointer { block, address } => write!(f, "{} in block {block:#x}", number(address)),
            Scalar::Poison => f.write_str("poison"),
            Scalar::Undef => f.write_str("undef"),
            Scalar::OneOf(values) => write!(f, "undef({})", values.iter().map(number).join(" or ")),
        })
    }
}
