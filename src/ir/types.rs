//! Types.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use itertools::Itertools;

use super::Name;
use crate::num::Format;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Void,
    Int(u32),
    /// `half`, `bfloat`, `float`, `double` or `fp128`.
    Float(Format),
    X86Fp80,
    PpcFp128,
    /// In this address space. A typed pointer is read as an opaque one.
    Ptr(u32),
    Vector(u32, Arc<Type>),
    ScalableVector(u32, Arc<Type>),
    Array(u64, Arc<Type>),
    Struct(Arc<StructType>),
    Function(Arc<FunctionType>),
    Label,
    Metadata,
    Token,
    /// A target's own type, as written.
    Target(Name),
}

#[derive(Clone, Debug, Eq)]
pub struct StructType {
    pub name: Option<Name>,
    pub fields: Vec<Type>,
    pub packed: bool,
    pub opaque: bool,
}

/// A run of one struct is compared once, since such runs may nest to any size.
impl PartialEq for StructType {
    fn eq(&self, other: &StructType) -> bool {
        let pairs = self.fields.iter().zip(&other.fields);
        (&self.name, self.packed, self.opaque) == (&other.name, other.packed, other.opaque)
            && self.fields.len() == other.fields.len()
            && pairs.dedup_by(|a, b| a.0.is_same_struct(b.0) && a.1.is_same_struct(b.1)).all(|(a, b)| a == b)
    }
}

/// A name stands for the fields, which may nest deeply.
impl Hash for StructType {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match &self.name {
            Some(name) => name.hash(state),
            None => self.fields.hash(state),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FunctionType {
    pub result: Type,
    pub params: Vec<Type>,
    pub variadic: bool,
}

impl Type {
    pub const BOOL: Type = Type::Int(1);
    pub const PTR: Type = Type::Ptr(0);

    pub fn vector(lanes: u32, element: Type) -> Type {
        Type::Vector(lanes, Arc::new(element))
    }

    /// A literal struct that is not packed.
    pub fn tuple(fields: Vec<Type>) -> Type {
        Type::Struct(Arc::new(StructType { name: None, fields, packed: false, opaque: false }))
    }

    /// A vector's element type; any other type itself.
    pub fn scalar(&self) -> &Type {
        match self {
            Type::Vector(_, element) | Type::ScalableVector(_, element) => element,
            _ => self,
        }
    }

    /// This type's shape over another scalar.
    pub fn with_scalar(&self, scalar: Type) -> Type {
        match self {
            Type::Vector(lanes, _) => Type::vector(*lanes, scalar),
            Type::ScalableVector(lanes, _) => Type::ScalableVector(*lanes, Arc::new(scalar)),
            _ => scalar,
        }
    }

    /// The lanes of a fixed vector.
    pub fn lanes(&self) -> Option<u32> {
        match self {
            Type::Vector(lanes, _) => Some(*lanes),
            _ => None,
        }
    }

    /// The width of an integer, or of each integer in a vector.
    pub fn int_width(&self) -> Option<u32> {
        match self.scalar() {
            Type::Int(width) => Some(*width),
            _ => None,
        }
    }

    /// The format of a float, or of each float in a vector.
    pub fn format(&self) -> Option<Format> {
        match self.scalar() {
            Type::Float(format) => Some(*format),
            _ => None,
        }
    }

    /// Whether this is a pointer or a vector of them.
    pub fn is_pointer(&self) -> bool {
        matches!(self.scalar(), Type::Ptr(_))
    }

    /// Whether this is a float of any kind or a vector of them.
    pub fn is_floating(&self) -> bool {
        matches!(self.scalar(), Type::Float(_) | Type::X86Fp80 | Type::PpcFp128)
    }

    /// Whether this is a fixed or scalable vector.
    pub fn is_vector(&self) -> bool {
        matches!(self, Type::Vector(..) | Type::ScalableVector(..))
    }

    /// Whether neither is a vector, or both are and have the same lanes.
    pub fn has_shape_of(&self, other: &Type) -> bool {
        match (self, other) {
            (Type::Vector(a, _), Type::Vector(b, _)) | (Type::ScalableVector(a, _), Type::ScalableVector(b, _)) => {
                a == b
            }
            _ => !self.is_vector() && !other.is_vector(),
        }
    }

    /// Whether both are one struct in memory, which takes no walk to tell.
    pub fn is_same_struct(&self, other: &Type) -> bool {
        matches!((self, other), (Type::Struct(a), Type::Struct(b)) if Arc::ptr_eq(a, b))
    }

    /// The type that the indices of an `extractvalue` or `insertvalue` reach.
    pub fn member(&self, path: &[u32]) -> Option<&Type> {
        path.first()?;
        path.iter().map(|&index| u64::from(index)).try_fold(self, |ty, index| {
            if ty.is_vector() || index >= ty.element_count()? { None } else { ty.element(index) }
        })
    }

    /// The bits of an integer or float, or of each in a vector.
    pub fn scalar_width(&self) -> Option<u32> {
        match self.scalar() {
            Type::Int(width) => Some(*width),
            Type::Float(format) => Some(format.width()),
            Type::X86Fp80 => Some(80),
            Type::PpcFp128 => Some(128),
            _ => None,
        }
    }

    /// How many elements a fixed vector, an array or a struct has.
    pub fn element_count(&self) -> Option<u64> {
        match self {
            Type::Vector(lanes, _) => Some((*lanes).into()),
            Type::Array(length, _) => Some(*length),
            Type::Struct(body) => Some(body.fields.len() as u64),
            _ => None,
        }
    }

    /// The type of a struct's field, or of any element of a vector or array.
    pub fn element(&self, index: u64) -> Option<&Type> {
        match self {
            Type::Vector(_, element) | Type::ScalableVector(_, element) | Type::Array(_, element) => Some(element),
            Type::Struct(body) => body.fields.get(usize::try_from(index).ok()?),
            _ => None,
        }
    }
}
