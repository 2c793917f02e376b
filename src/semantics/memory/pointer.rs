//! Making and comparing pointers.

use super::{Kind, Object, Place, Space};
use crate::ir::{Flags, Name, Type};
use crate::num::Sign::{Signed, Unsigned};
use crate::semantics::setting::fixed_contents;
use crate::semantics::{Domain, Input, Lane, Machine, Unsupported, Word, digest};
use crate::smt::Op;

/// The most bytes of a constant global that are modelled.
const LARGEST_CONSTANT: u64 = 1 << 13;

impl<D: Domain> Machine<'_, D> {
    pub(in crate::semantics) fn null(&self) -> Lane<D> {
        let zero = self.memory.size_word(0);
        self.memory.pointer(self.memory.block_at(zero), zero)
    }

    /// The pointer with as many bits as the type has. All address spaces lie within the first.
    pub(in crate::semantics) fn in_space_of(&self, ty: &Type, pointer: Lane<D>) -> Lane<D> {
        Lane { bits: pointer.bits.resize(Unsigned, self.width_of(ty)), ..pointer }
    }

    pub(in crate::semantics) fn require_plain_space(&self, ty: &Type) -> Result<(), Unsupported> {
        let &Type::Ptr(space) = ty.scalar() else { return Ok(()) };
        match self.layout.pointer_width(space) {
            width if width > self.memory.address_width => {
                Err(Unsupported::new("a pointer wider than those of address space 0"))
            }
            width if width != self.layout.index_width(space) => {
                Err(Unsupported::new("an index that is narrower than a pointer"))
            }
            _ => Ok(()),
        }
    }

    /// `addrspacecast`. A pointer into an object keeps its place there; any other address becomes what the target likes.
    pub(in crate::semantics) fn change_space(&self, pointer: Lane<D>, from: &Type, to: &Type) -> Lane<D> {
        self.approximate_if(self.truth(true), "address spaces are modelled as one");
        let (key, width) = (digest((from, to)), self.width_of(to));
        let null = self.input(Input::Function(key), &[], width);
        let shift = self.input(Input::Function(key), &[pointer.block()], width);
        Lane { bits: pointer.bits.is(0).select(null, pointer.bits.resize(Unsigned, width) + shift), ..pointer }
    }

    /// Makes every global of the pair an object, so that all paths and both sides see the same ones.
    pub(in crate::semantics) fn create_globals(&mut self) {
        for global in self.setting.globals.values() {
            let kind = Kind::Global { is_constant: global.is_constant, is_distinct: global.is_distinct };
            let size = self.memory.size_word(global.size);
            self.memory.create(
                global.number,
                global.align,
                Object { kind, start: size, size, is_exact: global.is_exact, is_scoped: false },
            );
        }
    }

    pub(in crate::semantics) fn global(&self, name: &Name) -> Result<Lane<D>, Unsupported> {
        let linkage = self.module.globals.get(name).map(|global| &global.linkage);
        let linkage = linkage.or(self.module.functions.get(name).map(|function| &function.linkage));
        match (linkage, self.setting.globals.get(name).and_then(|global| self.memory.address_of(global.number))) {
            (Some(linkage), _) if linkage.iter().any(|word| &**word == "extern_weak") => {
                Err(Unsupported::new("extern_weak linkage"))
            }
            (Some(_), Some(pointer)) => Ok(pointer),
            _ => Err(Unsupported::new(format_args!("the alias @{name}"))),
        }
    }

    /// Gives memory the bytes of each constant global that this block may be.
    pub(in crate::semantics) fn prepare_constants(&mut self, block: Word<D>) -> Result<(), Unsupported> {
        let (setting, module) = (self.setting, self.module);
        for (name, global) in setting.globals.iter().filter(|_| !Space::Constant.holds(block).never()) {
            let is_it = block.is(global.number);
            let Some(contents) = module.globals.get(name).and_then(fixed_contents).filter(|_| !is_it.never()) else {
                continue;
            };
            if global.size > LARGEST_CONSTANT {
                self.approximate_if(is_it, "a constant global is too large to model");
            } else if !self.memory.constants.contains_key(&global.number) {
                let bytes = self.aside(global.number.into(), |machine| {
                    let lanes = machine.constant(contents)?;
                    machine.bytes_of(contents.ty(), &lanes)
                })?;
                self.memory.constants.insert(global.number, (Place::of(self.global(name)?, global.align), bytes));
            }
        }
        Ok(())
    }

    /// `operands` are the base and the indices.
    pub(in crate::semantics) fn element_pointer(
        &self,
        element: &Type,
        flags: Flags,
        operands: &[Lane<D>],
    ) -> Result<Lane<D>, Unsupported> {
        let (base, width) = (operands[0], operands[0].bits.width());
        // Within one object, to add without unsigned wrapping is to move forward.
        let (in_bounds, only_forward) = (flags.contains(Flags::INBOUNDS), flags.contains(Flags::INBOUNDS | Flags::NUW));
        let unsigned = flags.contains(Flags::NUW) && !only_forward;
        let signed = in_bounds || flags.contains(Flags::NUSW);
        let signs = [(Signed, signed), (Unsigned, unsigned)]
            .into_iter()
            .filter_map(|(sign, promised)| promised.then_some(sign));
        let (zero, never) = (base.bits.number(0), self.truth(false));
        let inside = |address| self.memory.contains(base.block(), address, zero);
        let (mut ty, mut total, mut wraps, mut moves, mut outside) = (element, zero, never, never, never);
        for (position, index) in operands[1..].iter().map(|lane| lane.bits).enumerate() {
            let unsized_type = || Unsupported::new(format_args!("indexing into {element}"));
            let offset = match ty {
                Type::Struct(body) if position > 0 => {
                    let field =
                        index.known_u64().filter(|&field| field < body.fields.len() as u64).ok_or_else(unsized_type)?
                            as usize;
                    ty = &body.fields[field];
                    zero.number(self.layout.field_offset(body, field))
                }
                _ => {
                    // The lanes of a vector have no padding between them.
                    let is_packed = position > 0 && ty.lanes().is_some();
                    ty = if position > 0 { ty.element(0).ok_or_else(unsized_type)? } else { ty };
                    let (scaled, stride) = (
                        index.resize(Signed, width),
                        zero.number(
                            if is_packed { self.layout.store_size(ty) } else { self.layout.alloc_size(ty) }
                                .ok_or_else(unsized_type)?,
                        ),
                    );
                    if only_forward {
                        wraps |= index.negative() & !stride.is(0);
                    }
                    for sign in signs.clone() {
                        wraps |= scaled.binary(Op::MulOverflows(sign), stride)
                            | if index.width() > width { !index.fits(sign, width) } else { never };
                    }
                    scaled * stride
                }
            };
            let (address, next) = (base.bits + total, base.bits + total + offset);
            signs.clone().for_each(|sign| wraps |= total.binary(Op::AddOverflows(sign), offset));
            if unsigned {
                wraps |= address.binary(Op::AddOverflows(Unsigned), offset);
            }
            // An address that stays within one object does not wrap, unless it is narrower than the objects.
            if in_bounds && !offset.never() {
                outside |= !inside(next);
            }
            if signed && (!in_bounds || width < self.memory.address_width) {
                wraps |= offset.negative().select(address.below(next), next.below(address));
            }
            moves |= !index.is(0);
            total = total + offset;
        }
        let lane = self.poison_if(
            Lane::of(base.bits + total, operands).with_origin(base.origin()),
            wraps,
            "the offset of a getelementptr wraps",
        );
        Ok(if in_bounds && !moves.never() {
            self.poison_if(lane, moves & (outside | !inside(base.bits)), "inbounds")
        } else {
            lane
        })
    }

    fn is_own(&self, block: Word<D>) -> Word<D> {
        Space::Local.holds(block) | self.memory.is_kind(block, |kind| kind == Kind::Copy)
    }

    /// Notes what comparing two pointers shows of where objects lie.
    pub(in crate::semantics) fn compare_pointers(&self, ordered: bool, a: Lane<D>, b: Lane<D>) {
        let apart = a.block().differs(b.block()) & !a.poison & !b.poison;
        let by_chance = if ordered { !a.bits.is(0) & !b.bits.is(0) } else { a.bits.equals(b.bits) };
        let is_local = self.is_own(a.block()) | self.is_own(b.block());
        self.approximate_if(apart & is_local & by_chance, "the source could have put a local object elsewhere");
    }

    pub(in crate::semantics) fn pointer_to_int(&mut self, pointer: Lane<D>, width: u32, exposes: bool) -> Lane<D> {
        let block = pointer.block();
        self.approximate_if(self.is_own(block), "the source could have put a local object elsewhere");
        if exposes {
            self.release(self.truth(true), block);
        }
        Lane::of(pointer.bits.resize(Unsigned, width), &[pointer])
    }

    pub(in crate::semantics) fn int_to_pointer(&self, number: Lane<D>) -> Lane<D> {
        let address = number.bits;
        self.approximate_if(!address.is(0) & !number.poison, "inttoptr may take the provenance of any exposed object");
        // Unlike a shared block, an exposed one is known by its place.
        let block = self
            .memory
            .escaped_blocks(&self.state)
            .into_iter()
            .fold(self.memory.block_at(address), |rest, (when, block)| {
                (when & self.memory.contains(block, address, address.number(0))).select(block, rest)
            });
        Lane { poison: number.poison, ..self.memory.pointer(block, address) }
    }

    /// Lets the environment know of the block.
    pub(in crate::semantics) fn release(&mut self, when: Word<D>, block: Word<D>) {
        self.memory.release(&mut self.state, when, block);
    }
}
