//! Attributes and flags.

use std::fmt::{self, Display, Formatter};

use super::text::{commas, each, quoted};
use crate::ir::{Access, Attr, Captured, Captures, Flags, MemoryEffects};
use crate::num::FloatClass;

/// Each flag with a space in front.
pub(super) fn flags(flags: Flags) -> impl Display {
    fmt::from_fn(move |f| {
        if flags.contains(Flags::FAST) {
            return f.write_str(" fast");
        }
        flags.keywords().try_for_each(|keyword| write!(f, " {keyword}"))
    })
}

impl Display for Attr {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Attr::Flag(name) => f.write_str(name),
            Attr::Align(bytes) => write!(f, "align {bytes}"),
            Attr::Dereferenceable(bytes) => write!(f, "dereferenceable({bytes})"),
            Attr::DereferenceableOrNull(bytes) => write!(f, "dereferenceable_or_null({bytes})"),
            Attr::Range(low, high) => write!(f, "range(i{} {}, {})", low.width(), low.signed(), high.signed()),
            Attr::NoFpClass(classes) => write!(f, "nofpclass({})", class_keywords(*classes).join(" ")),
            Attr::Memory(effects) => effects.fmt(f),
            Attr::Captures(captures) => captures.fmt(f),
            Attr::Initializes(ranges) => {
                write!(f, "initializes({})", commas(ranges.iter().map(|(start, end)| format!("({start}, {end})"))))
            }
            Attr::AllocSize(size, count) => write!(f, "allocsize({size}{})", each(",", count, "")),
            Attr::Typed(name, ty) => write!(f, "{name}({ty})"),
            Attr::String(key, None) => quoted(key).fmt(f),
            Attr::String(key, Some(value)) => write!(f, "{}={}", quoted(key), quoted(value)),
            Attr::Other(name, text) => write!(f, "{name}({text})"),
        }
    }
}

fn class_keywords(mut classes: FloatClass) -> Vec<&'static str> {
    let mut keywords = Vec::new();
    for (keyword, group) in Attr::FLOAT_CLASSES {
        if classes.contains(group) {
            classes.remove(group);
            keywords.push(keyword);
        }
    }
    keywords
}

impl Display for MemoryEffects {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        if let Some(spelling) = old_spelling(*self) {
            return f.write_str(&spelling);
        }
        let locations = [
            ("argmem", self.argument),
            ("inaccessiblemem", self.inaccessible),
            ("errnomem", self.errno),
            ("target_mem0", self.target[0]),
            ("target_mem1", self.target[1]),
        ];
        let keyword = |access: Access| Attr::ACCESSES[usize::from(access.bits())];
        let listed = locations.iter().filter(|(_, access)| *access != self.other);
        let listed = listed.map(|(location, access)| format!("{location}: {}", keyword(*access)));
        let default = (!self.other.is_empty()).then(|| keyword(self.other).to_owned());
        write!(f, "memory({})", commas(default.into_iter().chain(listed)))
    }
}

/// The keywords from before LLVM 16 that mean exactly these effects.
fn old_spelling(effects: MemoryEffects) -> Option<String> {
    let places = ["", "argmemonly", "inaccessiblememonly", "inaccessiblemem_or_argmemonly"];
    let spellings = itertools::iproduct!(places, ["", "readnone", "readonly", "writeonly"]).skip(1);
    let meaning = |keyword| MemoryEffects::from_keyword(keyword).unwrap_or(MemoryEffects::everywhere(Access::all()));
    spellings
        .filter(|(place, access)| meaning(place).intersect(meaning(access)) == effects)
        .map(|(place, access)| format!("{place} {access}").trim().to_owned())
        .next()
}

impl Display for Captures {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        if (self.otherwise | self.by_return).is_empty() {
            return f.write_str("nocapture");
        }
        let mut parts = Vec::new();
        if !self.otherwise.is_empty() {
            parts.push(captured(self.otherwise));
        }
        if self.by_return != self.otherwise {
            parts.push(format!("ret: {}", captured(self.by_return)));
        }
        write!(f, "captures({})", commas(&parts))
    }
}

fn captured(parts: Captured) -> String {
    let strongest = |kinds: [Captured; 2]| {
        let present = kinds.into_iter().find(|kind| parts.contains(*kind))?;
        Some(present.iter_names().next()?.0.to_lowercase())
    };
    let address = strongest([Captured::ADDRESS, Captured::ADDRESS_IS_NULL]);
    let provenance = strongest([Captured::PROVENANCE, Captured::READ_PROVENANCE]);
    if parts.is_empty() { "none".to_owned() } else { commas(address.iter().chain(&provenance)).to_string() }
}
