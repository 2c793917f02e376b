//! Attributes of functions, calls, parameters and results.

use super::{Name, Type};
use crate::num::{Bits, FloatClass};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Attr {
    /// A bare keyword, such as `noundef`.
    Flag(Name),
    Align(u64),
    Dereferenceable(u64),
    DereferenceableOrNull(u64),
    /// From the first up to, but not including, the second; it may wrap.
    Range(Bits, Bits),
    NoFpClass(FloatClass),
    /// Also what older spellings on a function, such as `argmemonly readonly`, are read as.
    Memory(MemoryEffects),
    /// Also what `nocapture` is read as.
    Captures(Captures),
    /// Half-open ranges of bytes.
    Initializes(Vec<(i64, i64)>),
    /// The arguments that hold the element size and count.
    AllocSize(u32, Option<u32>),
    /// `byval`, `sret`, `byref`, `inalloca`, `preallocated` or `elementtype`.
    Typed(Name, Type),
    /// `"key"` or `"key"="value"`.
    String(Name, Option<Name>),
    /// Any other keyword, with the text between its parentheses.
    Other(Name, Name),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Attrs(pub Vec<Attr>);

/// All the attributes of a function or a call.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct CallAttrs {
    pub function: Attrs,
    pub result: Attrs,
    pub params: Vec<Attrs>,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Access: u8 {
        const READ = 1;
        const WRITE = 2;
    }

    /// The parts of a pointer that may be captured. `ADDRESS` and `PROVENANCE` come with their lesser forms set.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Captured: u8 {
        const ADDRESS_IS_NULL = 1;
        const ADDRESS = 2;
        const READ_PROVENANCE = 4;
        const PROVENANCE = 8;
    }
}

/// What `memory(...)` permits, by location.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MemoryEffects {
    pub argument: Access,
    pub inaccessible: Access,
    pub errno: Access,
    pub target: [Access; 2],
    pub other: Access,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Captures {
    pub by_return: Captured,
    pub otherwise: Captured,
}

impl Attr {
    /// The keywords of `nofpclass`, each group before its members.
    pub const FLOAT_CLASSES: [(&str, FloatClass); 16] = [
        ("all", FloatClass::all()),
        ("nan", FloatClass::NAN),
        ("snan", FloatClass::SIGNALING_NAN),
        ("qnan", FloatClass::QUIET_NAN),
        ("inf", FloatClass::INFINITY),
        ("ninf", FloatClass::NEG_INFINITY),
        ("pinf", FloatClass::POS_INFINITY),
        ("zero", FloatClass::ZERO),
        ("nzero", FloatClass::NEG_ZERO),
        ("pzero", FloatClass::POS_ZERO),
        ("sub", FloatClass::SUBNORMAL),
        ("nsub", FloatClass::NEG_SUBNORMAL),
        ("psub", FloatClass::POS_SUBNORMAL),
        ("norm", FloatClass::NORMAL),
        ("nnorm", FloatClass::NEG_NORMAL),
        ("pnorm", FloatClass::POS_NORMAL),
    ];

    /// The keywords of `memory`, by the bits of their [`Access`].
    pub const ACCESSES: [&str; 4] = ["none", "read", "write", "readwrite"];
}

impl MemoryEffects {
    /// What a function attribute from before LLVM 16 permits.
    pub fn from_keyword(keyword: &str) -> Option<MemoryEffects> {
        let (nothing, all) = (MemoryEffects::everywhere(Access::empty()), Access::all());
        Some(match keyword {
            "readnone" => nothing,
            "readonly" => MemoryEffects::everywhere(Access::READ),
            "writeonly" => MemoryEffects::everywhere(Access::WRITE),
            "argmemonly" => MemoryEffects { argument: all, ..nothing },
            "inaccessiblememonly" => MemoryEffects { inaccessible: all, ..nothing },
            "inaccessiblemem_or_argmemonly" => MemoryEffects { argument: all, inaccessible: all, ..nothing },
            _ => return None,
        })
    }

    /// What both permit.
    pub fn intersect(self, other: MemoryEffects) -> MemoryEffects {
        MemoryEffects {
            argument: self.argument & other.argument,
            inaccessible: self.inaccessible & other.inaccessible,
            errno: self.errno & other.errno,
            target: [self.target[0] & other.target[0], self.target[1] & other.target[1]],
            other: self.other & other.other,
        }
    }

    /// What it permits in some location.
    pub fn anywhere(self) -> Access {
        self.argument | self.inaccessible | self.errno | self.target[0] | self.target[1] | self.other
    }

    pub const fn everywhere(access: Access) -> MemoryEffects {
        MemoryEffects { argument: access, inaccessible: access, errno: access, target: [access; 2], other: access }
    }
}

impl Attrs {
    pub fn iter(&self) -> impl Iterator<Item = &Attr> {
        self.0.iter()
    }

    /// Whether this bare keyword is present.
    pub fn has(&self, keyword: &str) -> bool {
        self.iter().any(|attr| matches!(attr, Attr::Flag(name) if &**name == keyword))
    }

    pub fn memory(&self) -> MemoryEffects {
        let written = self.iter().find_map(|attr| if let Attr::Memory(effects) = attr { Some(*effects) } else { None });
        written.unwrap_or(MemoryEffects::everywhere(Access::all()))
    }

    pub fn align(&self) -> Option<u64> {
        self.iter().find_map(|attr| if let Attr::Align(bytes) = attr { Some(*bytes) } else { None })
    }

    /// The value of a string attribute; empty if it has none.
    pub fn string(&self, key: &str) -> Option<&str> {
        self.iter().find_map(|attr| match attr {
            Attr::String(name, value) if &**name == key => Some(value.as_deref().unwrap_or("")),
            _ => None,
        })
    }
}
