//! Allocating, loading, storing and copying.

use super::{Change, Fill, Kind, Object, Place, Space};
use crate::ir::{self, Inst, InstId, Op, Type};
use crate::num::Sign::Unsigned;
use crate::semantics::value::{lane_types, reread};
use crate::semantics::{Choice, Domain, Input, Lane, Lanes, Machine, Unsupported, Word, digest};
use crate::smt;

impl<D: Domain> Machine<'_, D> {
    /// A new local object, filled with undef.
    pub(in crate::semantics) fn allocate(
        &mut self,
        id: InstId,
        kind: Kind,
        size: Word<D>,
        align: u64,
    ) -> Result<Lane<D>, Unsupported> {
        let number = self.local_number(id);
        let is_scoped = self.frame.shape.scoped.contains(&id);
        self.frame.stack.extend((kind == Kind::Stack).then_some(number));
        // The source may as well lie where its twin does.
        let align = align.max(
            self.setting.allocation(self.role(), id).filter(|_| self.callers.is_empty()).map_or(1, |twin| twin.align),
        );
        let object = Object { kind, start: size, size, is_exact: true, is_scoped };
        let pointer =
            self.memory.create(number, align, object).ok_or_else(|| Unsupported::new("so many allocations"))?;
        self.fill(Place::of(pointer, align), size, Fill::Undef);
        if is_scoped {
            self.set_alive(pointer.block(), false);
        }
        Ok(pointer)
    }

    fn local_number(&self, id: InstId) -> u32 {
        let paired =
            self.setting.allocation(self.role(), id).filter(|_| self.callers.is_empty()).map(|twin| twin.number);
        let trips: Vec<u32> = self.frame.shape.loops.around(self.block).map(|index| self.frame.trips[index]).collect();
        // Twins in loops get the same number on the same trip. The top bit keeps these from the plain numbers.
        let hashed = |key: u64| key as u32 | 1 << (Space::INDEX_WIDTH - 1);
        Space::Local.block(match paired {
            Some(number) if trips.is_empty() => number,
            Some(number) => hashed(digest((number, trips))),
            None => hashed(digest(self.site_of_instruction())),
        })
    }

    pub(in crate::semantics) fn alloca(
        &mut self,
        id: InstId,
        element: &Type,
        align: Option<u64>,
        count: Option<Lane<D>>,
    ) -> Result<Lane<D>, Unsupported> {
        let stride =
            self.layout.alloc_size(element).ok_or_else(|| Unsupported::new(format_args!("an alloca of {element}")))?;
        let mut size = self.memory.size_word(stride);
        if let Some(count) = count {
            let count = self.defined(count, "an alloca of undef or poison size").bits;
            let fits = if count.width() > size.width() { count.fits(Unsigned, size.width()) } else { self.truth(true) };
            let count = count.resize(Unsigned, size.width());
            self.undefined_if(!fits | size.binary(smt::Op::MulOverflows(Unsigned), count), "an alloca is too large");
            size = size * count;
        }
        self.undefined_if(size.negative(), "an alloca is too large");
        self.allocate(id, Kind::Stack, size, align.unwrap_or_else(|| self.layout.abi_align(element)))
    }

    pub(in crate::semantics) fn set_alive(&mut self, block: Word<D>, alive: bool) {
        let always = self.truth(true);
        self.memory.set_alive(&mut self.state, block, always, alive);
    }

    pub(in crate::semantics) fn lifetime(&mut self, pointer: Lane<D>, starts: bool) {
        if pointer.poison.always() {
            return;
        }
        let block = pointer.block();
        self.set_alive(block, starts);
        if starts {
            let start = self.memory.start_of(block);
            self.fill(Place { block, address: start, align: 1 }, self.memory.end_of(block) - start, Fill::Undef);
        }
    }

    pub(in crate::semantics) fn is_aligned(&self, address: Word<D>, align: u64) -> Word<D> {
        let zeros = align.trailing_zeros().min(address.width());
        if zeros == 0 { self.truth(true) } else { address.extract(0, zeros).is(0) }
    }

    /// Checks an access that happens under a condition. Gives whether it reads a stack object that is dead.
    pub(in crate::semantics) fn access(
        &mut self,
        when: Word<D>,
        pointer: Lane<D>,
        size: Word<D>,
        align: u64,
        how: ir::Access,
    ) -> (Place<D>, Word<D>) {
        let reached = self.reached;
        self.reached &= when;
        let pointer = self.defined(pointer, "an access through an undef or poison pointer");
        let pointer = self.in_space_of(&Type::PTR, pointer);
        let (block, writes) = (pointer.block(), how == ir::Access::WRITE);
        self.undefined_if(!self.is_aligned(pointer.bits, align), "a misaligned access");
        self.reached &= !size.is(0);
        self.undefined_if(!self.memory.contains(block, pointer.bits, size), "an access out of bounds");
        let dead = !self.memory.is_alive(&self.state, block);
        let tolerated = if writes { self.truth(false) } else { self.memory.is_kind(block, |kind| kind == Kind::Stack) };
        self.undefined_if(dead & !tolerated, "an access to a dead object");
        if writes {
            self.undefined_if(!self.memory.is_writable(block), "a store to memory that is not writable");
        }
        self.require_permission(self.truth(true), pointer, how);
        self.record_access(pointer, size, writes);
        self.reached = reached;
        (Place::of(pointer, align), dead & tolerated)
    }

    pub(in crate::semantics) fn load(
        &mut self,
        when: Word<D>,
        pointer: Lane<D>,
        ty: &Type,
        align: Option<u64>,
    ) -> Result<Lanes<D>, Unsupported> {
        let (size, types) = (self.store_size(ty)?, lane_types(ty)?);
        let align = align.unwrap_or_else(|| self.layout.abi_align(ty));
        let (place, dead) = self.access(when, pointer, self.memory.size_word(size as u64), align, ir::Access::READ);
        self.prepare_constants(place.block)?;
        let site = self.next_site();
        let origins = if types.len() == 1 { 1 } else { size };
        let bytes = self.memory.read_claiming(&self.claims(), &self.state, site, place, [size, origins]);
        let mut lanes = self.value_of_bytes(ty, &bytes);
        reread(self.next_site(), &mut lanes);
        Ok(lanes
            .into_iter()
            .map(|lane| self.poison_if(lane, dead, "a load from a stack object outside its lifetime"))
            .collect())
    }

    /// The bytes as they are, with their provenance.
    pub(in crate::semantics) fn load_bytes(&mut self, pointer: Lane<D>, count: usize) -> Result<Lanes<D>, Unsupported> {
        let (place, _) =
            self.access(self.truth(true), pointer, self.memory.size_word(count as u64), 1, ir::Access::READ);
        self.prepare_constants(place.block)?;
        let site = self.next_site();
        let mut bytes: Lanes<D> = self.memory.read(&self.state, site, place, count, count).into();
        reread(self.next_site(), &mut bytes);
        Ok(bytes)
    }

    pub(in crate::semantics) fn store(
        &mut self,
        when: Word<D>,
        pointer: Lane<D>,
        ty: &Type,
        lanes: &[Lane<D>],
        align: Option<u64>,
    ) -> Result<(), Unsupported> {
        let bytes = self.bytes_of(ty, lanes)?;
        let align = align.unwrap_or_else(|| self.layout.abi_align(ty));
        let (mut at, _) =
            self.access(when, pointer, self.memory.size_word(bytes.len() as u64), align, ir::Access::WRITE);
        for &lane in lanes.iter().filter(|lane| lane.is_pointer()) {
            self.capture_if(
                when & (Space::Shared.holds(at.block) | self.memory.is_kind(at.block, |kind| kind == Kind::Parameter)),
                lane,
                false,
            );
            self.memory.hold(&mut self.state, self.reached & when, at.block, lane.block(), false);
        }
        // No read is of block zero.
        at.block = when.select(at.block, at.block.number(0));
        let claims = self.claims();
        self.change(|before| Change::Store { before, at, bytes: bytes.into(), claims });
        Ok(())
    }

    pub(in crate::semantics) fn change(&mut self, change: impl FnOnce(usize) -> Change<D>) {
        self.memory.change(&mut self.state, change);
        self.state.version = self.input(Input::Version(self.site_of_instruction()), &[], super::EFFECT_WIDTH);
    }

    pub(in crate::semantics) fn fill(&mut self, at: Place<D>, size: Word<D>, with: Fill<D>) {
        self.change(|before| Change::Fill { before, at, size, with });
    }

    /// A count of bytes, at the width of an address.
    pub(in crate::semantics) fn byte_count(&mut self, count: Lane<D>) -> Word<D> {
        let (count, width) = (self.defined(count, "a size that is undef or poison").bits, self.memory.address_width);
        let narrow = count.resize(Unsigned, width);
        if count.width() > width { count.fits(Unsigned, width).select(narrow, narrow.number(-1)) } else { narrow }
    }

    pub(in crate::semantics) fn memset(&mut self, pointer: Lane<D>, byte: Lane<D>, count: Lane<D>, align: u64) {
        let size = self.byte_count(count);
        let (at, _) = self.access(!size.is(0), pointer, size, align, ir::Access::WRITE);
        self.fill(at, size, Fill::Byte(Lane::new(byte.bits.extract(0, 8), byte.poison)));
    }

    /// `aligns` are the destination's and the source's.
    pub(in crate::semantics) fn memcpy(
        &mut self,
        operands: [Lane<D>; 3],
        aligns: [u64; 2],
        may_overlap: bool,
    ) -> Result<(), Unsupported> {
        let size = self.byte_count(operands[2]);
        let (from, dead) = self.access(!size.is(0), operands[1], size, aligns[1], ir::Access::READ);
        let (to, _) = self.access(!size.is(0), operands[0], size, aligns[0], ir::Access::WRITE);
        self.prepare_constants(from.block)?;
        let same_block = to.block.equals(from.block);
        if !may_overlap && !same_block.never() {
            let overlaps = (to.address - from.address).below(size) | (from.address - to.address).below(size);
            self.undefined_if(
                same_block & overlaps & to.address.differs(from.address),
                "the ranges of a memcpy overlap",
            );
        }
        self.memory.hold(&mut self.state, self.reached, to.block, from.block, true);
        self.fill(to, size, Fill::Copy(from));
        if !dead.never() {
            let poison = Lane { poison: self.truth(true), ..self.zero(&Type::Int(8)) };
            self.fill(to, dead.select(size, size.number(0)), Fill::Byte(poison));
        }
        Ok(())
    }

    /// `llvm.masked.store` of `lanes`, or `llvm.masked.load` with `lanes` for the lanes that are off.
    pub(in crate::semantics) fn masked(
        &mut self,
        inst: &Inst,
        vector: &Type,
        pointer: Lane<D>,
        mask: &[Lane<D>],
        lanes: &[Lane<D>],
        align: u64,
    ) -> Result<Lanes<D>, Unsupported> {
        let element = vector.scalar();
        let stride = self
            .layout
            .size_in_bits(element)
            .filter(|bits| bits % 8 == 0)
            .ok_or_else(|| Unsupported::new("a masked access of odd lanes"))?
            / 8;
        let mut result = Lanes::new();
        for (index, (&enabled, &lane)) in (0..).zip(mask.iter().zip(lanes)) {
            // LangRef does not say what a mask lane that is undef or poison does.
            self.approximate_if(self.truth(enabled.varies()) | enabled.poison, "a mask lane is undef or poison");
            let enabled = self.freeze(Lanes::from_elem(enabled, 1))[0].bits;
            let at = Lane { bits: pointer.bits + pointer.bits.number(index * stride), ..pointer };
            let align = Some(1 << (align | (index * stride)).trailing_zeros());
            if inst.ty == Type::Void {
                self.store(enabled, at, element, &[lane], align)?;
            } else {
                result.push(Lane::select(enabled, self.load(enabled, at, element, align)?[0], lane));
            }
        }
        Ok(result)
    }

    /// An answer that `llvm.objectsize` may give: the bytes that are left, or that it does not know.
    pub(in crate::semantics) fn object_size(&mut self, pointer: Lane<D>, wants_least: Word<D>, width: u32) -> Lane<D> {
        self.approximate_if(self.truth(true), "llvm.objectsize depends on what the optimizer knows");
        let pointer = self.in_space_of(&Type::PTR, pointer);
        let (block, zero) = (pointer.block(), pointer.bits.number(0));
        let left = self
            .memory
            .contains(block, pointer.bits, zero)
            .select(self.memory.end_of(block) - pointer.bits, zero)
            .resize(Unsigned, width);
        // Any bound on the side that was asked for will do.
        let bound = self.choose(Choice::Frozen, width);
        Lane::defined(
            wants_least
                .select(bound.at_most(left), left.at_most(bound))
                .select(bound, wants_least.select(left.number(0), left.number(-1))),
        )
    }
}

impl ir::MemoryAccess {
    pub fn is_plain(&self) -> bool {
        !self.volatile && self.atomic.is_none()
    }
}

impl Op {
    pub fn memory_access(&self) -> Option<&ir::MemoryAccess> {
        match self {
            Op::Load(access) | Op::Store(access) | Op::AtomicRmw(_, access) | Op::CmpXchg { access, .. } => {
                Some(access)
            }
            _ => None,
        }
    }
}
