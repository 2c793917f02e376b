//! Integers and addresses that change by the same amount on every trip.

use rustc_hash::FxHashMap;

use super::{Atom, Body, Linear};
use crate::ir::{BinaryOp, CastOp, ConstantKind, Flags, Inst, InstId, Op, Type, Value};
use crate::num::{Bits, Sign};

/// How many instructions one question looks into.
const FUEL: u32 = 256;

/// On trip `k`, counted from zero, the value is `start + k * step`, or poison.
#[derive(Clone, Debug)]
pub struct Evolution {
    pub start: Linear,
    pub step: Linear,
    /// What has to be checked at run time for that to be so.
    pub assumes: Vec<NoWrap>,
}

/// The low `width` bits of a value, read with this sign, do not wrap from trip to trip.
#[derive(Clone, Debug, PartialEq)]
pub struct NoWrap {
    pub value: Value,
    pub width: u32,
    pub sign: Sign,
}

/// An extension of the low bits of a value, however it is spelled.
pub struct Extension<'a> {
    pub operand: &'a Value,
    pub width: u32,
    pub sign: Sign,
}

impl Evolution {
    fn invariant(start: Linear) -> Evolution {
        Evolution { step: Linear::number(Bits::zero(start.width())), start, assumes: Vec::new() }
    }

    fn plus(self, other: Evolution) -> Evolution {
        let assumes = [self.assumes, other.assumes].concat();
        Evolution { start: self.start.plus(&other.start), step: self.step.plus(&other.step), assumes }
    }

    fn times(self, by: &Bits) -> Evolution {
        Evolution { start: self.start.times(by), step: self.step.times(by), ..self }
    }

    fn as_number(&self) -> Option<&Bits> {
        self.start.as_number().filter(|_| self.step.is_zero())
    }
}

/// What the header's phis stand for while a value is followed back to them.
#[derive(Clone, Copy)]
pub enum Phis {
    Now,
    /// Their values of one trip earlier, of which no flag promises anything.
    TripBefore,
    /// This one is an unknown that does not change.
    Unknown(InstId),
}

struct Walk<'a> {
    body: &'a Body<'a>,
    phis: Phis,
    fuel: u32,
    known: FxHashMap<(InstId, u32), Option<Evolution>>,
}

impl<'a> Body<'a> {
    /// Of a scalar integer, or of a pointer's address.
    pub fn evolution(&self, value: &Value) -> Option<Evolution> {
        self.evolution_with(Phis::Now, value, self.width_of(value)?)
    }

    /// Of the low `width` bits.
    pub(super) fn evolution_with(&self, phis: Phis, value: &Value, width: u32) -> Option<Evolution> {
        Walk { body: self, phis, fuel: FUEL, known: FxHashMap::default() }.value(value, width)
    }

    /// A pointer has one only if all of it takes part in address arithmetic.
    pub fn width_of(&self, value: &Value) -> Option<u32> {
        let layout = self.analysis.layout;
        match *self.function().type_of(value) {
            Type::Int(width) => Some(width),
            Type::Ptr(space) if !layout.is_non_integral(space) => {
                Some(layout.index_width(space)).filter(|&width| width == layout.pointer_width(space))
            }
            _ => None,
        }
    }

    /// The value fed back to a phi, in terms of the phi.
    pub(super) fn update(&self, phi: InstId) -> Option<Linear> {
        Some(self.evolution_with(Phis::Unknown(phi), self.fed_back(phi), self.width_of(&phi.into())?)?.start)
    }

    /// Of a phi that adds an invariant to itself.
    pub(super) fn own_evolution(&self, phi: InstId) -> Option<Evolution> {
        let update = self.update(phi)?;
        let step = update.minus(&Linear::atom(Atom::Value(phi.into()), update.width()));
        let start = self.evolution_with(Phis::Unknown(phi), self.start(phi), update.width())?.start;
        (!step.mentions(&phi.into())).then_some(Evolution { start, step, assumes: Vec::new() })
    }

    pub(super) fn extension(&self, id: InstId) -> Option<Extension<'a>> {
        let function = self.function();
        let (inst, full) = (&function[id], function[id].ty.int_width()?);
        let (operand, amount) = (inst.operands.first()?, inst.operands.get(1).and_then(Value::uniform_bits));
        let (width, sign) = match (&inst.op, amount) {
            (Op::Cast(CastOp::ZExt), _) => (function.type_of(operand).int_width()?, Sign::Unsigned),
            (Op::Cast(CastOp::SExt), _) => (function.type_of(operand).int_width()?, Sign::Signed),
            (Op::Binary(BinaryOp::And), Some(mask)) => (mask.add(&Bits::one(full)).exact_log2()?, Sign::Unsigned),
            (Op::Binary(op @ (BinaryOp::AShr | BinaryOp::LShr)), Some(amount)) => {
                let shift = &function[operand.inst()?];
                (shift.op == Op::Binary(BinaryOp::Shl) && shift.operands[1] == inst.operands[1]).then_some(())?;
                let sign = if *op == BinaryOp::AShr { Sign::Signed } else { Sign::Unsigned };
                let width = Some(full - amount.shift_amount()).filter(|width| (1..full).contains(width))?;
                return Some(Extension { operand: &shift.operands[0], width, sign });
            }
            _ => return None,
        };
        (width > 0).then_some(Extension { operand, width, sign })
    }

    /// Whether flags make a value poison from the trip on which it would wrap.
    pub fn never_wraps(&self, value: &Value, sign: Sign) -> bool {
        let Some(id) = self.inside(value) else { return false };
        let Some((varying, _)) = self.flagged_offset(id, sign) else { return self.counts_without_wrapping(id, sign) };
        varying.inst().is_some_and(|phi| self.counts_without_wrapping(phi, sign))
    }

    fn counts_without_wrapping(&self, phi: InstId, sign: Sign) -> bool {
        let update = self.evolutions.contains_key(&phi).then(|| self.inside(self.fed_back(phi))).flatten();
        update.and_then(|update| self.flagged_offset(update, sign)).is_some_and(|(varying, step)| {
            let is_small = |step: Bits| if sign == Sign::Signed { !step.is_signed_min() } else { !step.is_negative() };
            varying.inst() == Some(phi) && step.uniform_bits().is_some_and(is_small)
        })
    }

    /// The two sides of `x + invariant` or `x - invariant`, if that may not wrap.
    fn flagged_offset(&self, id: InstId, sign: Sign) -> Option<(&Value, &Value)> {
        let Inst { op: Op::Binary(op @ (BinaryOp::Add | BinaryOp::Sub)), operands, flags, .. } = &self[id] else {
            return None;
        };
        let swap = usize::from(*op == BinaryOp::Add && self.is_invariant(&operands[0]));
        let promised = flags.contains(if sign == Sign::Signed { Flags::NSW } else { Flags::NUW });
        (promised && self.is_invariant(&operands[1 - swap])).then(|| (&operands[swap], &operands[1 - swap]))
    }
}

impl Walk<'_> {
    /// `width` is at most the value's own.
    fn value(&mut self, value: &Value, width: u32) -> Option<Evolution> {
        if let Some(ConstantKind::Bits(bits)) = value.constant().map(|constant| constant.kind()) {
            return Some(Evolution::invariant(Linear::number(bits.resize(width, Sign::Unsigned))));
        }
        let opaque = self.body.is_invariant(value).then(|| Linear::atom(Atom::Value(value.clone()), width));
        let Some(id) = value.inst().filter(|&id| self.fuel > 0 && !self.body.is_in_other_loop(id)) else {
            return opaque.map(Evolution::invariant);
        };
        if !self.known.contains_key(&(id, width)) {
            self.fuel -= 1;
            let evolution = self.instruction(id, width).or(opaque.map(Evolution::invariant));
            self.known.insert((id, width), evolution);
        }
        self.known[&(id, width)].clone()
    }

    fn instruction(&mut self, id: InstId, width: u32) -> Option<Evolution> {
        let inst = &self.body[id];
        if let Some(extension) = self.body.extension(id) {
            return self.extension(extension, inst.flags.contains(Flags::NNEG), width);
        }
        let mut operand = |index: usize| self.value(&inst.operands[index], width);
        match &inst.op {
            Op::Binary(BinaryOp::Add) => Some(operand(0)?.plus(operand(1)?)),
            Op::Binary(BinaryOp::Or) if inst.flags.contains(Flags::DISJOINT) => Some(operand(0)?.plus(operand(1)?)),
            Op::Binary(BinaryOp::Sub) => Some(operand(0)?.plus(operand(1)?.times(&Bits::ones(width)))),
            Op::Binary(BinaryOp::Mul) => {
                let (a, b) = (operand(0)?, operand(1)?);
                b.as_number().map(|by| a.clone().times(by)).or(a.as_number().map(|by| b.clone().times(by)))
            }
            Op::Binary(BinaryOp::Shl) => {
                Some(operand(0)?.times(&Bits::power_of_two(width, inst.operands[1].uniform_bits()?.shift_amount())))
            }
            Op::Cast(CastOp::Trunc) => operand(0),
            Op::GetElementPtr(element) => self.address(element, &inst.operands, width),
            Op::Phi => self.phi(id, width),
            _ => None,
        }
    }

    fn phi(&mut self, phi: InstId, width: u32) -> Option<Evolution> {
        let unknown = Linear::atom(Atom::Value(phi.into()), width);
        if let Phis::Unknown(own) = self.phis {
            return (own == phi).then(|| Evolution::invariant(unknown));
        }
        // Sums are kept at one width, so a truncated phi is followed again.
        self.body.evolutions.get(&phi)?;
        let follow = |value| self.body.evolution_with(Phis::Unknown(phi), value, width).map(|found| found.start);
        let (start, step) = (follow(self.body.start(phi))?, follow(self.body.fed_back(phi))?.minus(&unknown));
        let start = if matches!(self.phis, Phis::TripBefore) { start.minus(&step) } else { start };
        (!step.mentions(&phi.into())).then_some(Evolution { start, step, assumes: Vec::new() })
    }

    fn extension(
        &mut self,
        Extension { operand, width: from, sign }: Extension,
        nonneg: bool,
        width: u32,
    ) -> Option<Evolution> {
        let mut narrow = self.value(operand, from.min(width))?;
        if from >= width {
            return Some(narrow);
        }
        let step = narrow.step.as_number()?.resize(width, Sign::Signed);
        let is_whole = self.body.width_of(operand) == Some(from) && matches!(self.phis, Phis::Now);
        let is_exact = |sign| is_whole && self.body.never_wraps(operand, sign);
        if !(step.is_zero() || is_exact(sign) || nonneg && is_exact(Sign::Signed)) {
            narrow.assumes.push(NoWrap { value: operand.clone(), width: from, sign });
        }
        // Under `nneg` an unsigned start may be poison where later values are not.
        let sign = if nonneg && !step.is_zero() && is_exact(Sign::Signed) { Sign::Signed } else { sign };
        Some(Evolution { start: narrow.start.extended(sign, width), step: Linear::number(step), ..narrow })
    }

    fn address(&mut self, element: &Type, operands: &[Value], width: u32) -> Option<Evolution> {
        let (layout, mut ty) = (self.body.analysis.layout, element);
        let mut sum = self.value(&operands[0], width)?;
        for (level, index) in operands[1..].iter().enumerate() {
            let offset = if let (1.., Type::Struct(body)) = (level, ty) {
                let field = usize::try_from(index.uniform_bits()?.to_u64()?).ok()?;
                let offset = Bits::new(width, layout.field_offset(body, field).into());
                ty = body.fields.get(field)?;
                Evolution::invariant(Linear::number(offset))
            } else {
                ty = if level == 0 { ty } else { ty.element(0)? };
                let extension = Extension { operand: index, width: self.body.width_of(index)?, sign: Sign::Signed };
                self.extension(extension, false, width)?.times(&Bits::new(width, layout.alloc_size(ty)?.into()))
            };
            sum = sum.plus(offset);
        }
        Some(sum)
    }
}
