//! Attributes and metadata that constrain one value.

use super::value::lane_types;
use super::{Domain, Lane, Machine, Unsupported, Word};
use crate::ir::{Attr, Attrs, Inst, Metadata, Type};
use crate::num::Bits;

/// Attributes that only say how a value is passed.
const CALLING_CONVENTION: [&str; 9] =
    ["zeroext", "signext", "noext", "inreg", "immarg", "nest", "swiftself", "swiftasync", "allocalign"];

fn in_range<D: Domain>(x: Word<D>, start: &Bits, end: &Bits) -> Word<D> {
    (x - x.literal(start.clone())).below(x.literal(end.sub(start)))
}

impl<D: Domain> Machine<'_, D> {
    /// Applies the attributes of a parameter, an argument or a result.
    pub(super) fn apply_attributes(
        &mut self,
        attrs: &Attrs,
        ty: &Type,
        lanes: &mut [Lane<D>],
    ) -> Result<(), Unsupported> {
        for attr in attrs.iter() {
            match attr {
                Attr::Range(start, end) => self.poison_each(lanes, "range", |x| !in_range(x, start, end)),
                Attr::NoFpClass(class) => {
                    for (lane, format) in lanes.iter_mut().zip(lane_types(ty)?.iter().filter_map(|ty| ty.format())) {
                        *lane = self.poison_if(*lane, lane.bits.in_class(format, *class), "nofpclass");
                    }
                }
                Attr::Flag(keyword) if matches!(&**keyword, "noundef" | "returned") => {}
                Attr::Flag(keyword) if CALLING_CONVENTION.contains(&&**keyword) => {}
                Attr::String(..) => {}
                _ => return Err(Unsupported::new(format_args!("the attribute {attr}"))),
            }
        }
        if attrs.has("noundef") {
            self.require_defined(lanes, "a noundef value is undef or poison");
        }
        Ok(())
    }

    /// Applies the metadata of a load or a call to its result.
    pub(super) fn apply_metadata(&mut self, inst: &Inst, lanes: &mut [Lane<D>]) {
        if let Some(node) = inst.attachment("range") {
            let bounds = self.numbers(node);
            self.poison_each(lanes, "!range", |x| {
                bounds
                    .chunks_exact(2)
                    .fold(x.literal(Bits::from_bool(true)), |outside, pair| outside & !in_range(x, &pair[0], &pair[1]))
            });
        }
        if inst.attachment("noundef").is_some() {
            self.require_defined(lanes, "a !noundef value is undef or poison");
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
