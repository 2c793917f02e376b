//! Values as the bytes that store them.

use crate::ir::Type;

use crate::semantics::aggregate::regroup;
use crate::semantics::value::lane_count;
use crate::semantics::{BLOCK_WIDTH, Domain, Input, Lane, Lanes, Machine, Unsupported, Word, digest};

/// The most bytes that one access may have.
const MOST_BYTES: u64 = 1 << 14;

/// A scalar or a vector within a value.
struct Field<'t> {
    ty: &'t Type,
    offset: usize,
    size: usize,
}

impl<D: Domain> Machine<'_, D> {
    pub(in crate::semantics) fn store_size(&self, ty: &Type) -> Result<usize, Unsupported> {
        match self.layout.store_size(ty) {
            Some(size) if size <= MOST_BYTES => Ok(size as usize),
            _ => Err(Unsupported::new(format_args!("an access of type {ty}"))),
        }
    }

    fn fields<'t>(&self, ty: &'t Type, offset: usize, into: &mut Vec<Field<'t>>) {
        match ty {
            _ if lane_count(ty) == 0 => {}
            Type::Struct(body) => {
                for (index, field) in body.fields.iter().enumerate() {
                    self.fields(field, offset + self.layout.field_offset(body, index) as usize, into);
                }
            }
            Type::Array(length, element) => {
                let stride = self.layout.alloc_size(element).unwrap_or(0) as usize;
                (0..*length as usize).for_each(|index| self.fields(element, offset + index * stride, into));
            }
            _ => into.push(Field { ty, offset, size: self.layout.store_size(ty).unwrap_or(0) as usize }),
        }
    }

    /// LangRef leaves it to the target where a vector that fills no whole bytes has its padding.
    fn pads_low(&self, ty: &Type) -> Word<D> {
        if ty.is_vector() { self.input(Input::Arbitrary(digest(ty)), &[], 1) } else { self.truth(false) }
    }

    /// Padding is undef.
    pub(in crate::semantics) fn bytes_of(
        &mut self,
        ty: &Type,
        mut lanes: &[Lane<D>],
    ) -> Result<Vec<Lane<D>>, Unsupported> {
        let (mut fields, mut bytes) = (Vec::new(), vec![None; self.store_size(ty)?]);
        self.fields(ty, 0, &mut fields);
        for Field { ty, offset, size } in fields {
            let own = lanes.split_off(..lane_count(ty) as usize).expect("the value has its type's lanes");
            let mut padded = own.to_vec();
            let spare = size as u32 * 8 - own.len() as u32 * own[0].bits.width();
            if spare > 0 {
                let whole = regroup(own, size as u32 * 8 - spare, self.layout.big_endian)[0];
                let padding = self.undef(spare);
                let bits = self.pads_low(ty).select(whole.bits.above(padding), padding.above(whole.bits));
                padded = vec![Lane::new(bits, whole.poison)];
            }
            for (index, byte) in regroup(&padded, 8, self.layout.big_endian).into_iter().enumerate() {
                let pointer = own.get(index / (size / own.len()).max(1)).filter(|lane| lane.is_pointer());
                // The other bytes only show that they are part of a pointer, by a tag with no block.
                let is_first = index % (size / own.len()).max(1) == 0;
                let origin = |pointer: &Lane<D>| match is_first {
                    true => pointer.origin(),
                    false => pointer.origin().number(1 << BLOCK_WIDTH),
                };
                bytes[offset + index] = Some(pointer.map_or(byte, |pointer| byte.with_origin(origin(pointer))));
            }
        }
        Ok(bytes.into_iter().map(|byte| byte.unwrap_or_else(|| Lane::defined(self.undef(8)))).collect())
    }

    /// A pointer has the provenance of its first byte.
    pub(in crate::semantics) fn value_of_bytes(&self, ty: &Type, bytes: &[Lane<D>]) -> Lanes<D> {
        let (mut fields, mut lanes) = (Vec::new(), Lanes::new());
        self.fields(ty, 0, &mut fields);
        for Field { ty, offset, size } in fields {
            let (own, width, big_endian) =
                (&bytes[offset..offset + size], self.width_of(ty.scalar()), self.layout.big_endian);
            let used = width * lane_count(ty) as u32;
            let group = if used == size as u32 * 8 {
                regroup(own, width, big_endian)
            } else {
                let whole = regroup(own, size as u32 * 8, big_endian)[0];
                let high = whole.bits.extract(whole.bits.width() - used, used);
                let bits = self.pads_low(ty).select(high, whole.bits.extract(0, used));
                regroup(&[Lane::new(bits, whole.poison)], width, big_endian)
            };
            for (index, lane) in group.into_iter().enumerate() {
                let origin = own[index * width as usize / 8].origin();
                let punned = if ty.is_pointer() {
                    origin.extract(0, BLOCK_WIDTH).is(0) & !lane.bits.is(0)
                } else {
                    !origin.is(0)
                };
                if !lane.bits.varies() {
                    self.approximate_if(
                        punned & !lane.poison,
                        "LangRef leaves open what bytes mean when they change between pointer and number",
                    );
                }
                lanes.push(if ty.is_pointer() { lane.with_origin(origin) } else { lane });
            }
        }
        lanes
    }
}
