//! The sizes and alignments of types.

use smallvec::{SmallVec, smallvec};

use super::{Module, StructType, Type, triple};

/// A `target datalayout`. Sizes and alignments are in bytes, widths in bits.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct DataLayout {
    pub big_endian: bool,
    /// The address spaces of the stack, of functions and of globals, where the text names none.
    pub alloca_space: u32,
    pub program_space: u32,
    pub globals_space: u32,
    pointers: SmallVec<[PointerLayout; 4]>,
    integers: Alignments,
    floats: Alignments,
    vectors: Alignments,
    aggregate_align: u64,
    legal_widths: SmallVec<[u32; 4]>,
    non_integral: SmallVec<[u32; 4]>,
}

/// Pairs of width and alignment. A later entry overrides an earlier one.
type Alignments = SmallVec<[(u32, u32); 8]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct PointerLayout {
    space: u32,
    width: u32,
    index_width: u32,
    align: u32,
}

impl Default for DataLayout {
    fn default() -> DataLayout {
        DataLayout {
            big_endian: false,
            alloca_space: 0,
            program_space: 0,
            globals_space: 0,
            pointers: smallvec![PointerLayout { space: 0, width: 64, index_width: 64, align: 8 }],
            integers: smallvec![(8, 1), (16, 2), (32, 4), (64, 4)],
            floats: SmallVec::new(),
            vectors: SmallVec::new(),
            aggregate_align: 1,
            legal_widths: SmallVec::new(),
            non_integral: SmallVec::new(),
        }
    }
}

impl DataLayout {
    /// The module's own layout, or else LLVM's for its triple.
    pub fn of(module: &Module) -> DataLayout {
        let written = module.data_layout.as_deref().filter(|text| !text.is_empty());
        let text = written.or_else(|| module.triple.as_deref().map(triple::default_layout));
        text.and_then(|text| DataLayout::parse(text).ok()).unwrap_or_default()
    }

    /// Fails with the specification that is malformed.
    pub fn parse(text: &str) -> Result<DataLayout, &str> {
        let mut layout = DataLayout::default();
        for specification in text.split_terminator('-') {
            layout.apply(specification).ok_or(specification)?;
        }
        Ok(layout)
    }

    fn apply(&mut self, specification: &str) -> Option<()> {
        let numbers = |text: &str| text.split(':').map(|number| number.parse().ok()).collect::<Option<SmallVec<_>>>();
        match specification.split_at_checked(1)? {
            (order @ ("e" | "E"), "") => self.big_endian = order == "E",
            ("A", space) => self.alloca_space = space.parse().ok()?,
            ("P", space) => self.program_space = space.parse().ok()?,
            ("G", space) => self.globals_space = space.parse().ok()?,
            ("S" | "F" | "m" | "s", _) => {}
            ("n", rest) => match rest.strip_prefix("i:") {
                Some(spaces) => self.non_integral.extend(numbers(spaces)?),
                None => self.legal_widths = numbers(rest)?,
            },
            ("a", rest) => {
                let align = *numbers(rest.split_once(':')?.1)?.first()?;
                self.aggregate_align = align_in_bytes(align.max(8))?.into();
            }
            ("p", rest) => {
                let (head, sizes) = rest.split_once(':')?;
                self.add_pointer(head, &numbers(sizes)?)?;
            }
            ("i", rest) => self.integers.push(alignment_entry(&numbers(rest)?)?),
            ("f", rest) => self.floats.push(alignment_entry(&numbers(rest)?)?),
            ("v", rest) => self.vectors.push(alignment_entry(&numbers(rest)?)?),
            _ => return None,
        }
        Some(())
    }

    fn add_pointer(&mut self, head: &str, sizes: &[u32]) -> Option<()> {
        let unnamed = head.split('(').next()?;
        let digits = unnamed.trim_start_matches(['u', 'e']);
        let space = if digits.is_empty() { 0 } else { digits.parse().ok()? };
        let (width, align) = alignment_entry(sizes)?;
        let index_width = sizes.get(3).copied().unwrap_or(width);
        if digits.len() < unnamed.len() {
            self.non_integral.push(space);
        }
        self.pointers.push(PointerLayout { space, width, index_width, align });
        (1..=width).contains(&index_width).then_some(())
    }

    fn pointer(&self, space: u32) -> &PointerLayout {
        let find = |space| self.pointers.iter().rfind(|pointer| pointer.space == space);
        find(space).or_else(|| find(0)).expect("address space 0 has a default")
    }

    pub fn pointer_width(&self, address_space: u32) -> u32 {
        self.pointer(address_space).width
    }

    pub fn index_width(&self, address_space: u32) -> u32 {
        self.pointer(address_space).index_width
    }

    pub fn is_non_integral(&self, address_space: u32) -> bool {
        self.non_integral.contains(&address_space)
    }

    /// The integer widths that the target has registers for.
    pub fn legal_widths(&self) -> &[u32] {
        &self.legal_widths
    }

    /// `None` if the type is unsized or scalable, as for the other sizes.
    pub fn size_in_bits(&self, ty: &Type) -> Option<u64> {
        match ty {
            Type::Ptr(space) => Some(self.pointer_width(*space).into()),
            Type::Vector(lanes, element) => self.size_in_bits(element)?.checked_mul((*lanes).into()),
            Type::ScalableVector(..) => None,
            Type::Array(..) | Type::Struct(_) => self.footprint(ty).0?.checked_mul(8),
            _ => ty.scalar_width().map(u64::from),
        }
    }

    /// The bytes that a store may overwrite.
    pub fn store_size(&self, ty: &Type) -> Option<u64> {
        Some(self.size_in_bits(ty)?.div_ceil(8))
    }

    /// The distance between neighbours in an array.
    pub fn alloc_size(&self, ty: &Type) -> Option<u64> {
        let (size, align) = self.footprint(ty);
        size?.checked_next_multiple_of(align)
    }

    pub fn abi_align(&self, ty: &Type) -> u64 {
        self.footprint(ty).1
    }

    pub fn field_offset(&self, body: &StructType, index: usize) -> u64 {
        let (end, _) = self.pack(&body.fields[..index], body.packed);
        let align = if body.packed { 1 } else { self.abi_align(&body.fields[index]) };
        end.and_then(|end| end.checked_next_multiple_of(align)).unwrap_or(0)
    }

    /// Store size and alignment together, so that nested aggregates are walked once.
    fn footprint(&self, ty: &Type) -> (Option<u64>, u64) {
        match ty {
            Type::Array(length, element) => {
                let (size, align) = self.footprint(element);
                (size.and_then(|size| size.checked_next_multiple_of(align)?.checked_mul(*length)), align)
            }
            Type::Struct(body) => {
                let (end, align) = self.pack(&body.fields, body.packed);
                let size = end.filter(|_| !body.opaque).and_then(|end| end.checked_next_multiple_of(align));
                (size, if body.packed { 1 } else { align.max(self.aggregate_align) })
            }
            _ => (self.store_size(ty), self.primitive_align(ty)),
        }
    }

    /// Where the last field ends, and the largest alignment of any.
    fn pack(&self, fields: &[Type], packed: bool) -> (Option<u64>, u64) {
        fields.chunk_by(Type::is_same_struct).fold((Some(0), 1), |(end, largest), run| {
            let (size, align) = self.footprint(&run[0]);
            let placed = if packed { 1 } else { align };
            let end = end.zip(size).and_then(|(end, size): (u64, u64)| {
                let run_size = size.checked_next_multiple_of(align)?.checked_mul(run.len() as u64)?;
                end.checked_next_multiple_of(placed)?.checked_add(run_size)
            });
            (end, largest.max(placed))
        })
    }

    fn primitive_align(&self, ty: &Type) -> u64 {
        let listed = |table: &Alignments, width: u64| {
            let entry = table.iter().rfind(|entry| u64::from(entry.0) == width);
            entry.map_or(width.div_ceil(8).next_power_of_two(), |entry| entry.1.into())
        };
        match ty {
            Type::Int(width) => {
                let widths = self.integers.iter().map(|entry| entry.0);
                let nearest = widths.clone().filter(|listed| listed >= width).min().or(widths.max());
                listed(&self.integers, nearest.unwrap_or(*width).into())
            }
            Type::Ptr(space) => self.pointer(*space).align.into(),
            Type::Vector(lanes, element) | Type::ScalableVector(lanes, element) => {
                listed(&self.vectors, self.size_in_bits(element).unwrap_or(0) * u64::from(*lanes))
            }
            _ => listed(&self.floats, ty.scalar_width().unwrap_or(0).into()),
        }
    }
}

fn align_in_bytes(bits: u32) -> Option<u32> {
    (bits >= 8 && bits.is_power_of_two()).then_some(bits / 8)
}

fn alignment_entry(numbers: &[u32]) -> Option<(u32, u32)> {
    match *numbers {
        [width @ 1..0x100_0000, align, ..] => Some((width, align_in_bytes(align)?)),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn for_triple(triple: &str) -> DataLayout {
        DataLayout::of(&Module { triple: Some(triple.into()), ..Module::default() })
    }

    #[test]
    fn the_triple_gives_the_default() {
        let wide = Type::tuple(vec![Type::Int(8), Type::Int(64), Type::X86Fp80]);
        assert_eq!(DataLayout::default().abi_align(&Type::Int(64)), 4);
        assert_eq!(for_triple("x86_64-unknown-linux-gnu").alloc_size(&wide), Some(32));
        assert_eq!(for_triple("i686-pc-linux-gnu").alloc_size(&wide), Some(24));
        assert_eq!(for_triple("armv7-linux-gnueabihf").pointer_width(3), 32);
        assert!(for_triple("powerpc64-linux").big_endian && !for_triple("powerpc64le-linux").big_endian);
    }

    #[test]
    fn odd_widths_are_padded() {
        let layout = DataLayout::default();
        let sizes = |ty: Type| (layout.size_in_bits(&ty), layout.store_size(&ty), layout.alloc_size(&ty));
        assert_eq!(sizes(Type::Int(17)), (Some(17), Some(3), Some(4)));
        assert_eq!(sizes(Type::vector(3, Type::Int(32))), (Some(96), Some(12), Some(16)));
        assert_eq!(sizes(Type::vector(9, Type::BOOL)), (Some(9), Some(2), Some(2)));
        assert_eq!(sizes(Type::Void), (None, None, None));
    }

    #[test]
    fn packing_removes_the_gaps_between_fields() {
        let mut body =
            StructType { name: None, fields: vec![Type::Int(8), Type::Int(32)], packed: false, opaque: false };
        assert_eq!(DataLayout::default().field_offset(&body, 1), 4);
        body.packed = true;
        assert_eq!(DataLayout::default().field_offset(&body, 1), 1);
    }

    #[test]
    fn a_malformed_specification_is_named() {
        assert_eq!(DataLayout::parse("e-i32:12"), Err("i32:12"));
        assert_eq!(DataLayout::parse("p:32:32:32:64"), Err("p:32:32:32:64"));
    }
}
