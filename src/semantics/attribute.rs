//! Attributes and metadata that constrain one value.

use super::value::lane_types;
use super::{Domain, Lane, Machine, Unsupported, Word};
use crate::ir::{Attr, Attrs, Inst, Metadata, Type};
use crate::num::Bits;

fn in_range<D: Domain>(x: Word<D>, start: &Bits, end: &Bits) -> Word<D> {
    (x - x.literal(start.clone())).below(x.literal(end.sub(start)))
}

/// Whether the attribute only says how a value is passed, or has its meaning elsewhere than in the value.
fn leaves_value_alone(attr: &Attr) -> bool {
    let keywords = "zeroext signext noext inreg immarg nest swiftself swiftasync allocalign allocptr \
        returned noalias nofree readnone readonly writeonly dead_on_unwind dead_on_return elementtype";
    match attr {
        Attr::Flag(keyword) | Attr::Typed(keyword, _) => {
            keywords.split_ascii_whitespace().any(|word| word == &**keyword)
        }
        _ => matches!(attr, Attr::String(..) | Attr::Captures(_) | Attr::Initializes(_)),
    }
}

impl<D: Domain> Machine<'_, D> {
    /// Applies the attributes of a parameter, an argument or a result.
    pub(super) fn apply_attributes(
        &mut self,
        attrs: &Attrs,
        ty: &Type,
        lanes: &mut [Lane<D>],
    ) -> Result<(), Unsupported> {
        let mut extents = Vec::new();
        for attr in attrs.iter().filter(|attr| !leaves_value_alone(attr)) {
            match attr {
                Attr::Range(start, end) => self.poison_each(lanes, "range", |x| !in_range(x, start, end)),
                Attr::NoFpClass(class) => {
                    for (lane, format) in lanes.iter_mut().zip(lane_types(ty)?.iter().filter_map(|ty| ty.format())) {
                        *lane = self.poison_if(*lane, lane.bits.in_class(format, *class), "nofpclass");
                    }
                }
                // On `byval` it is the copy's alignment too, which holds by construction.
                Attr::Align(align) => self.poison_each(lanes, "align", |x| !self.is_aligned(x, *align)),
                Attr::Flag(keyword) if &**keyword == "nonnull" => self.poison_each(lanes, "nonnull", |x| x.is(0)),
                Attr::Flag(keyword) if matches!(&**keyword, "noundef" | "writable") => {}
                Attr::Dereferenceable(size) => extents.push((*size, false)),
                Attr::DereferenceableOrNull(size) => extents.push((*size, true)),
                Attr::Typed(keyword, ty) if matches!(&**keyword, "sret" | "byval" | "byref") => {
                    extents.extend(self.layout.store_size(ty).filter(|&size| size > 0).map(|size| (size, false)));
                }
                _ => return Err(Unsupported::new(format_args!("the attribute {attr}"))),
            }
        }
        if attrs.has("noundef") {
            self.require_defined(lanes, "a noundef value is undef or poison");
        }
        let is_result_slot = attrs.iter().any(|attr| matches!(attr, Attr::Typed(keyword, _) if &**keyword == "sret"));
        for (size, or_null) in extents {
            self.require_dereferenceable(lanes, size, or_null);
            for lane in lanes.iter().filter(|_| is_result_slot || attrs.has("writable")) {
                self.undefined_if(
                    !lane.bits.is(0) & !self.memory.is_writable(lane.block()),
                    "a pointer is not writable",
                );
            }
        }
        Ok(())
    }

    /// Applies the metadata of a load or a call to its result.
    pub(super) fn apply_metadata(&mut self, inst: &Inst, lanes: &mut [Lane<D>]) -> Result<(), Unsupported> {
        let mut extents = Vec::new();
        for (kind, node) in &inst.metadata {
            let number = || self.numbers(node).first().and_then(Bits::to_u64).unwrap_or(0);
            match &**kind {
                "range" => {
                    let bounds = self.numbers(node);
                    let outside = |x| {
                        bounds
                            .chunks_exact(2)
                            .fold(self.truth(true), |outside, pair| outside & !in_range(x, &pair[0], &pair[1]))
                    };
                    self.poison_each(lanes, "!range", outside);
                }
                "nonnull" => self.poison_each(lanes, "!nonnull", |x| x.is(0)),
                "align" => self.poison_each(lanes, "!align", |x| !self.is_aligned(x, number().max(1))),
                "dereferenceable" | "dereferenceable_or_null" => extents.push((number(), kind.ends_with("null"))),
                "nofpclass" => return Err(Unsupported::new("!nofpclass")),
                _ => {}
            }
        }
        if inst.attachment("noundef").is_some() {
            self.require_defined(lanes, "a !noundef value is undef or poison");
        }
        extents.into_iter().for_each(|(size, or_null)| self.require_dereferenceable(lanes, size, or_null));
        Ok(())
    }

    pub(super) fn is_dereferenceable(&self, pointer: Lane<D>, size: Word<D>) -> Word<D> {
        // A stack object can be read outside its lifetime.
        let readable = self.memory.is_alive(&self.state, pointer.block()) | self.is_on_stack(pointer.block());
        self.memory.contains(pointer.block(), pointer.bits, size) & readable
    }

    fn require_dereferenceable(&mut self, lanes: &mut [Lane<D>], size: u64, or_null: bool) {
        self.require_defined(lanes, "a dereferenceable pointer is undef or poison");
        for &pointer in lanes.iter() {
            let excused = pointer.bits.is(0) & self.truth(or_null);
            let holds = self.is_dereferenceable(pointer, self.memory.size_word(size));
            self.undefined_if(!excused & !holds, "a pointer is not dereferenceable");
        }
    }

    /// The integers of a metadata tuple.
    fn numbers(&self, node: &Metadata) -> Vec<Bits> {
        let number = |item: &Metadata| if let Metadata::Value(value) = item { value.uniform_bits() } else { None };
        self.module.tuple(node).iter().filter_map(number).collect()
    }

    fn poison_each(&self, lanes: &mut [Lane<D>], why: &'static str, broken: impl Fn(Word<D>) -> Word<D>) {
        for lane in lanes {
            *lane = self.poison_if(*lane, broken(lane.bits), why);
        }
    }
}
