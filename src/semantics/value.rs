//! Values: the scalars of a vector, array or struct, laid end to end.

use smallvec::SmallVec;

use super::{Domain, Site, Unsupported, Word};
use crate::ir::Type;
use crate::num::Bits;

/// The most scalars that one value may have.
const MOST_LANES: u64 = 1 << 14;

/// The bits of a block's number.
pub const BLOCK_WIDTH: u32 = 24;
/// The bits that say which parameter a pointer is based on.
pub const TAG_WIDTH: u32 = 8;

#[derive(Clone, Copy)]
pub struct Lane<D: Domain> {
    /// A number's bits, or a pointer's address.
    pub bits: Word<D>,
    pub poison: Word<D>,
    pub extra: Extra<D>,
}

#[derive(Clone, Copy)]
pub enum Extra<D: Domain> {
    None,
    /// A pointer's provenance: the tag, above the block's number. Zero is none.
    Origin(Word<D>),
    /// The float before `nsz` freed the sign of its zero, for users that do not care about that sign.
    BeforeNsz(Word<D>),
}

pub type Lanes<D> = SmallVec<[Lane<D>; 1]>;

impl<D: Domain> Lane<D> {
    pub fn new(bits: Word<D>, poison: Word<D>) -> Self {
        Lane { bits, poison, extra: Extra::None }
    }

    pub fn defined(bits: Word<D>) -> Self {
        Lane::new(bits, bits.literal(Bits::from_bool(false)))
    }

    /// A result that is poison if any of its operands is.
    pub fn of(bits: Word<D>, operands: &[Lane<D>]) -> Self {
        let poison = operands.iter().map(|lane| lane.poison).reduce(|a, b| a | b);
        poison.map_or_else(|| Lane::defined(bits), |poison| Lane::new(bits, poison))
    }

    pub fn with_origin(self, origin: Word<D>) -> Self {
        Lane { extra: Extra::Origin(origin), ..self }
    }

    pub fn origin(self) -> Word<D> {
        match self.extra {
            Extra::Origin(origin) => origin,
            _ => self.bits.literal(Bits::zero(TAG_WIDTH + BLOCK_WIDTH)),
        }
    }

    pub fn block(self) -> Word<D> {
        self.origin().extract(0, BLOCK_WIDTH)
    }

    pub fn tag(self) -> Word<D> {
        self.origin().extract(BLOCK_WIDTH, TAG_WIDTH)
    }

    pub fn is_pointer(self) -> bool {
        matches!(self.extra, Extra::Origin(_))
    }

    pub fn select(condition: Word<D>, then: Self, otherwise: Self) -> Self {
        if condition.always() && matches!(then.extra, Extra::BeforeNsz(_)) {
            return then;
        }
        let lane =
            Lane::new(condition.select(then.bits, otherwise.bits), condition.select(then.poison, otherwise.poison));
        if then.is_pointer() || otherwise.is_pointer() {
            return lane.with_origin(condition.select(then.origin(), otherwise.origin()));
        }
        lane
    }

    pub fn select_each(condition: Word<D>, then: &[Self], otherwise: &[Self]) -> Lanes<D> {
        then.iter().zip(otherwise).map(|(&a, &b)| Lane::select(condition, a, b)).collect()
    }

    pub fn varies(self) -> bool {
        self.bits.varies() || self.poison.varies() || matches!(self.extra, Extra::Origin(origin) if origin.varies())
    }
}

/// Hands every word of the lanes to `change` at once, so that they stay correlated; unless none holds undef.
pub fn with_undef_words<D: Domain, T>(lanes: &mut [Lane<D>], change: impl FnOnce(D, &mut [D::Raw]) -> T) -> Option<T> {
    let domain = lanes.iter().find(|lane| lane.varies())?.bits.domain;
    let mut words: Vec<&mut D::Raw> = Vec::new();
    for Lane { bits, poison, extra } in lanes {
        words.extend([&mut bits.raw, &mut poison.raw]);
        if let Extra::Origin(word) | Extra::BeforeNsz(word) = extra {
            words.push(&mut word.raw);
        }
    }
    let mut raws: Vec<D::Raw> = words.iter().map(|raw| **raw).collect();
    let result = change(domain, &mut raws);
    words.into_iter().zip(raws).for_each(|(word, raw)| *word = raw);
    Some(result)
}

pub fn reread<D: Domain>(site: Site, lanes: &mut [Lane<D>]) {
    with_undef_words(lanes, |domain, raws| domain.reread(site, raws));
}

pub fn lane_count(ty: &Type) -> u64 {
    match ty {
        Type::Void => 0,
        Type::Vector(lanes, _) => (*lanes).into(),
        Type::Array(length, element) => length.saturating_mul(lane_count(element)),
        Type::Struct(body) => body.fields.iter().map(lane_count).fold(0, u64::saturating_add),
        _ => 1,
    }
}

/// The type of each lane.
pub fn lane_types(ty: &Type) -> Result<SmallVec<[&Type; 2]>, Unsupported> {
    fn push<'a>(ty: &'a Type, into: &mut SmallVec<[&'a Type; 2]>) -> Result<(), Unsupported> {
        match ty {
            Type::Int(_) | Type::Float(_) | Type::Ptr(_) => into.push(ty),
            _ if lane_count(ty) == 0 => {}
            _ => {
                let count = ty.element_count().ok_or_else(|| Unsupported::new(format_args!("the type {ty}")))?;
                (0..count).filter_map(|index| ty.element(index)).try_for_each(|element| push(element, into))?;
            }
        }
        Ok(())
    }
    if lane_count(ty) > MOST_LANES {
        return Err(Unsupported::new(format_args!("a value of more than {MOST_LANES} scalars")));
    }
    let mut types = SmallVec::new();
    push(ty, &mut types)?;
    Ok(types)
}
