//! Attributes and calling conventions.

use super::lexer::Token;
use super::parser::{Parser, Result};
use crate::ir::{Access, Attr, Attrs, Captured, Captures, MemoryEffects, Name, Type};
use crate::num::{Bits, FloatClass};

/// Only a list tells an attribute from the instruction or definition that follows it.
#[rustfmt::skip]
fn is_attribute(word: &str) -> bool {
    matches!(word,
        "alignstack" | "allocalign" | "allockind" | "allocptr" | "alwaysinline" | "builtin" | "cold" | "convergent"
        | "coro_elide_safe" | "coro_only_destroy_when_complete" | "dead_on_return" | "dead_on_unwind"
        | "disable_sanitizer_instrumentation" | "fn_ret_thunk_extern" | "hot" | "hybrid_patchable" | "immarg"
        | "inlinehint" | "inreg" | "jumptable" | "minsize" | "mustprogress" | "naked" | "nest" | "noalias"
        | "nobuiltin" | "nocallback" | "nocf_check" | "nocreateundeforpoison" | "nodivergencesource" | "noduplicate"
        | "noext" | "nofree" | "noimplicitfloat" | "noinline" | "nomerge" | "nonlazybind" | "nonnull" | "noprofile"
        | "norecurse" | "noredzone" | "noreturn" | "nosanitize_bounds" | "nosanitize_coverage" | "nosync" | "noundef"
        | "nounwind" | "null_pointer_is_valid" | "optdebug" | "optforfuzzing" | "optnone" | "optsize"
        | "presplitcoroutine" | "readnone" | "readonly" | "returned" | "returns_twice" | "safestack"
        | "sanitize_address" | "sanitize_alloc_token" | "sanitize_hwaddress" | "sanitize_memory" | "sanitize_memtag"
        | "sanitize_numerical_stability" | "sanitize_realtime" | "sanitize_realtime_blocking" | "sanitize_thread"
        | "sanitize_type" | "shadowcallstack" | "signext" | "skipprofile" | "speculatable"
        | "speculative_load_hardening" | "ssp" | "sspreq" | "sspstrong" | "strictfp" | "swiftasync" | "swifterror"
        | "swiftself" | "uwtable" | "vscale_range" | "willreturn" | "writable" | "writeonly" | "zeroext"
    )
}

fn is_convention(word: &str) -> bool {
    let families = ["amdgpu_", "aarch64_", "ptx_", "spir_"];
    word.ends_with("cc") || word.len() > 8 && families.iter().any(|family| word.starts_with(family))
}

impl Parser<'_, '_> {
    pub(super) fn convention(&mut self) -> Result<Option<Name>> {
        if self.token != Token::Word || self.eat("ccc") {
            return Ok(None);
        }
        if self.eat("cc") {
            return Ok(Some(format!("cc{}", self.read::<u32>("a calling convention")?).into()));
        }
        let numbered = self.text.strip_prefix("cc").is_some_and(|number| number.parse::<u32>().is_ok());
        (numbered || is_convention(self.text)).then(|| self.word_with_arguments()).transpose()
    }

    /// The attributes of a parameter or result.
    pub(super) fn value_attrs(&mut self) -> Result<Attrs> {
        let mut attrs = Attrs::default();
        while let Some(attr) = self.attr()? {
            attrs.0.push(attr);
        }
        Ok(attrs)
    }

    /// The attributes of a function or call, with groups expanded.
    pub(super) fn function_attrs(&mut self) -> Result<Attrs> {
        let mut attrs = Attrs::default();
        loop {
            if self.token == Token::AttributeGroup {
                self.used_group()?.0.into_iter().for_each(|attr| add(&mut attrs, attr));
            } else if let Some(attr) = self.function_attr()? {
                add(&mut attrs, attr);
            } else {
                return Ok(attrs);
            }
        }
    }

    fn function_attr(&mut self) -> Result<Option<Attr>> {
        let Some(effects) = MemoryEffects::from_keyword(self.text) else { return self.attr() };
        self.advance();
        Ok(Some(Attr::Memory(effects)))
    }

    /// As in LLVM, a group that is never defined is empty.
    fn used_group(&mut self) -> Result<Attrs> {
        let group = self.advance();
        if !self.groups.contains_key(group) {
            let body = self.source.definitions().groups.get(group);
            let attrs = body.map(|&body| self.detour(body, Self::group_body)).transpose()?;
            self.groups.insert(group, attrs.unwrap_or_default());
        }
        Ok(self.groups[group].clone())
    }

    pub(super) fn group_body(&mut self) -> Result<Attrs> {
        self.expect("{")?;
        let mut attrs = Attrs::default();
        while !self.eat("}") {
            let Some(attr) = self.function_attr()? else { return self.expected("an attribute or `}`") };
            add(&mut attrs, attr);
        }
        Ok(attrs)
    }

    fn attr(&mut self) -> Result<Option<Attr>> {
        if self.token == Token::String {
            let key = self.string()?;
            return Ok(Some(Attr::String(key, self.eat("=").then(|| self.string()).transpose()?)));
        }
        let word = self.text;
        let arguments: fn(&mut Self, &str) -> Result<Attr> = match word {
            _ if self.token != Token::Word => return Ok(None),
            "align" => return self.alignment().map(|bytes| Some(Attr::Align(bytes))),
            "nocapture" => {
                self.advance();
                return Ok(Some(Attr::Captures(Captures {
                    by_return: Captured::empty(),
                    otherwise: Captured::empty(),
                })));
            }
            "dereferenceable" => |parser, _| parser.read("a number of bytes").map(Attr::Dereferenceable),
            "dereferenceable_or_null" => |parser, _| parser.read("a number of bytes").map(Attr::DereferenceableOrNull),
            "byval" | "sret" | "byref" | "inalloca" | "preallocated" | "elementtype" => {
                |parser, word| Ok(Attr::Typed(word.into(), parser.ty()?))
            }
            "range" => |parser, _| parser.range(),
            "nofpclass" => |parser, _| parser.float_classes(),
            "memory" => |parser, _| parser.memory_effects(),
            "captures" => |parser, _| parser.captures(),
            "initializes" => |parser, _| parser.initializes(),
            "allocsize" => |parser, _| parser.alloc_size(),
            _ => return is_attribute(word).then(|| self.plain_attr()).transpose(),
        };
        self.advance();
        self.parenthesized(|parser| arguments(parser, word)).map(Some)
    }

    fn plain_attr(&mut self) -> Result<Attr> {
        let written = self.word_with_arguments()?;
        Ok(match written.strip_suffix(')').and_then(|text| text.split_once('(')) {
            Some((word, arguments)) => Attr::Other(word.trim_end().into(), arguments.into()),
            None if self.eat("=") => Attr::Other(written, self.take(Token::Int, "a number")?.into()),
            None => Attr::Flag(written),
        })
    }

    /// `align 8`, `align(8)`, or in a group `align=8`.
    pub(super) fn alignment(&mut self) -> Result<u64> {
        self.expect("align")?;
        self.eat("=");
        let number = |parser: &mut Self| match parser.text.parse::<u64>() {
            Ok(bytes) if bytes.is_power_of_two() && bytes <= 1 << 32 => parser.read("an alignment"),
            _ => parser.expected("an alignment that is a power of two, up to 2^32"),
        };
        if self.text == "(" { self.parenthesized(number) } else { number(self) }
    }

    fn range(&mut self) -> Result<Attr> {
        let Type::Int(width) = self.ty()? else { return self.fail("a range needs an integer type") };
        let low = self.bound(width)?;
        self.expect(",")?;
        Ok(Attr::Range(low, self.bound(width)?))
    }

    fn bound(&mut self, width: u32) -> Result<Bits> {
        let bits = self.integer(width)?;
        self.advance();
        Ok(bits)
    }

    fn float_classes(&mut self) -> Result<Attr> {
        if self.token == Token::Int {
            return Ok(Attr::NoFpClass(FloatClass::from_bits_truncate(self.read("a mask of float classes")?)));
        }
        let mut classes = FloatClass::empty();
        while let Some((_, named)) = Attr::FLOAT_CLASSES.iter().find(|(keyword, _)| *keyword == self.text) {
            classes |= *named;
            self.advance();
        }
        Ok(Attr::NoFpClass(classes))
    }

    /// The word before a colon, if one is next.
    fn location(&mut self) -> Option<String> {
        if self.token == Token::Label {
            return Some(self.advance().trim_end_matches(':').to_owned());
        }
        (self.peek().1 == ":").then(|| (self.advance().to_owned(), self.advance()).0)
    }

    fn memory_effects(&mut self) -> Result<Attr> {
        let mut effects = MemoryEffects::everywhere(Access::empty());
        loop {
            let (start, location) = (self.offset(), self.location());
            let Some(bits) = Attr::ACCESSES.iter().position(|keyword| *keyword == self.text) else {
                return self.expected("`none`, `read`, `write` or `readwrite`");
            };
            let access = Access::from_bits_truncate(bits as u8);
            match location.as_deref() {
                None => effects = MemoryEffects::everywhere(access),
                Some("argmem") => effects.argument = access,
                Some("inaccessiblemem") => effects.inaccessible = access,
                Some("errnomem") => effects.errno = access,
                Some("target_mem0") => effects.target[0] = access,
                Some("target_mem1") => effects.target[1] = access,
                Some(other) => return self.fail_at(start, format!("`{other}` is no kind of memory")),
            }
            self.advance();
            if !self.eat(",") {
                return Ok(Attr::Memory(effects));
            }
        }
    }

    fn captures(&mut self) -> Result<Attr> {
        let (mut otherwise, mut by_return) = (Captured::empty(), None);
        loop {
            if self.location().is_some() {
                by_return = Some(Captured::empty());
            }
            *by_return.as_mut().unwrap_or(&mut otherwise) |= match self.text {
                "none" => Captured::empty(),
                "address_is_null" => Captured::ADDRESS_IS_NULL,
                "address" => Captured::ADDRESS | Captured::ADDRESS_IS_NULL,
                "read_provenance" => Captured::READ_PROVENANCE,
                "provenance" => Captured::PROVENANCE | Captured::READ_PROVENANCE,
                _ => return self.expected("a part of a pointer"),
            };
            self.advance();
            if !self.eat(",") {
                return Ok(Attr::Captures(Captures { otherwise, by_return: by_return.unwrap_or(otherwise) }));
            }
        }
    }

    fn initializes(&mut self) -> Result<Attr> {
        let mut ranges = Vec::new();
        while ranges.is_empty() || self.eat(",") {
            ranges.push(self.parenthesized(|parser| {
                let start = parser.read("an offset")?;
                parser.expect(",")?;
                Ok((start, parser.read("an offset")?))
            })?);
        }
        Ok(Attr::Initializes(ranges))
    }

    fn alloc_size(&mut self) -> Result<Attr> {
        let size = self.read("the position of a parameter")?;
        Ok(Attr::AllocSize(size, self.eat(",").then(|| self.read("the position of a parameter")).transpose()?))
    }
}

/// Old spellings of memory effects each forbid something, so they add up to one attribute.
fn add(attrs: &mut Attrs, attr: Attr) {
    if let Attr::Memory(new) = attr
        && let Some(Attr::Memory(known)) = attrs.0.iter_mut().find(|known| matches!(known, Attr::Memory(_)))
    {
        *known = known.intersect(new);
    } else {
        attrs.0.push(attr);
    }
}
