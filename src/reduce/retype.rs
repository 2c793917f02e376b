//! Narrower integers and floats, and fewer lanes.

use std::sync::Arc;

use itertools::Itertools;

use super::draft::{Change, Draft, Edit, Risk};
use crate::interp::Datum;
use crate::ir::{Attr, Attrs, BinaryOp, Constant, ConstantKind, Function, FunctionType, Inst, Op, Type, Value};
use crate::num::{Bits, Format, Sign, float};

#[derive(Clone, Debug)]
pub enum Retyping {
    /// The first scalar type becomes the second, in vectors too.
    Scalar(Type, Type),
    /// Vectors of this length keep these lanes. With one lane left they become scalars.
    Lanes(u32, Vec<u32>),
}

/// Fewer lanes first, then each type from the narrowest up, so that it makes room for the next.
pub fn edits(draft: &Draft) -> impl Iterator<Item = Edit> {
    let types = draft.functions.iter().flat_map(|function| {
        function.params.iter().map(|param| &param.ty).chain(function.inst_ids().map(|id| &function[id].ty))
    });
    let types = types.unique().collect_vec();
    let lengths = types.iter().filter_map(|ty| ty.lanes()).unique();
    let lanes = lengths.flat_map(|length| lane_subsets(length).map(move |kept| Retyping::Lanes(length, kept)));
    let scalars = types.iter().map(|ty| ty.scalar().clone()).unique().sorted_by_key(Type::scalar_width).collect_vec();
    let narrowings = scalars.iter().flat_map(|from| {
        let free = |to: &Type| to.scalar_width() < from.scalar_width() && !scalars.contains(to);
        narrow_types(from).into_iter().filter(free).map(|to| Retyping::Scalar(from.clone(), to)).collect_vec()
    });
    let retypings = lanes.chain(narrowings).collect_vec();
    retypings.into_iter().map(|retyping| Edit::new(Risk::Context, [Change::Retype(retyping)]))
}

fn lane_subsets(length: u32) -> impl Iterator<Item = Vec<u32>> {
    let singles = (0..length.min(64)).map(|lane| vec![lane]);
    let sizes = (1..length.ilog2() + 1).map(|log| 1 << log).filter(move |&size| size < length);
    singles
        .chain(sizes.flat_map(move |size| (0..length / size).map(move |run| (run * size..(run + 1) * size).collect())))
}

fn narrow_types(ty: &Type) -> Vec<Type> {
    match ty {
        Type::Int(_) => [8, 16, 32, 64].map(Type::Int).into(),
        Type::Float(_) => [Format::HALF, Format::FLOAT, Format::DOUBLE].map(Type::Float).into(),
        _ => Vec::new(),
    }
}

impl Retyping {
    pub fn apply(&self, draft: &mut Draft) -> Option<()> {
        for (param, datum) in draft.functions[0].params.iter().zip(&mut draft.inputs.arguments) {
            if self.ty(&param.ty) != param.ty {
                let mapped = datum.to_constant(&param.ty).and_then(|constant| self.constant(&constant, false));
                *datum = Datum::of(&mapped.unwrap_or_else(|| Constant::zero(&self.ty(&param.ty))))?;
            }
        }
        draft.functions.iter_mut().try_for_each(|function| self.function(function))
    }

    fn ty(&self, ty: &Type) -> Type {
        match (self, ty) {
            (_, Type::Struct(body)) if body.name.is_none() && !body.packed => {
                Type::tuple(body.fields.iter().map(|field| self.ty(field)).collect())
            }
            (Retyping::Scalar(from, to), _) if ty.scalar() == from => ty.with_scalar(to.clone()),
            (Retyping::Lanes(length, kept), Type::Vector(lanes, element)) if lanes == length => match kept.len() {
                1 => (**element).clone(),
                count => Type::Vector(count as u32, element.clone()),
            },
            _ => ty.clone(),
        }
    }

    fn function(&self, function: &mut Function) -> Option<()> {
        let before = function.clone();
        function.result = self.ty(&function.result);
        self.attrs(&mut function.attrs.result)?;
        for (param, attrs) in function.params.iter_mut().zip(&mut function.attrs.params) {
            param.ty = self.ty(&param.ty);
            self.attrs(attrs)?;
        }
        before.inst_ids().try_for_each(|id| self.inst(&before, &mut function[id]))
    }

    fn attrs(&self, attrs: &mut Attrs) -> Option<()> {
        for attr in &mut attrs.0 {
            if let (Attr::Range(low, high), Retyping::Scalar(from, Type::Int(width))) = (&mut *attr, self)
                && *from == Type::Int(low.width())
            {
                (*low, *high) = (narrowed(low, *width)?, narrowed(high, *width)?);
            }
        }
        Some(())
    }

    fn inst(&self, before: &Function, inst: &mut Inst) -> Option<()> {
        let first = inst.operands.first().map(|operand| before.type_of(operand).clone());
        for index in 0..inst.operands.len() {
            if let Value::Const(constant) = &inst.operands[index]
                && !keeps_its_type(&inst.op, index)
            {
                let mapped = self.constant(constant, true)?;
                let shifts =
                    index == 1 && matches!(inst.op, Op::Binary(BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr));
                if shifts && overshifts(&mapped) && !overshifts(constant) {
                    return None;
                }
                inst.operands[index] = mapped.into();
            }
        }
        self.move_lanes(inst, first.as_ref())?;
        inst.ty = self.ty(&inst.ty);
        match (&mut inst.op, self) {
            (Op::Switch(cases), Retyping::Scalar(from, Type::Int(width))) if first.as_ref() == Some(from) => {
                *cases = cases.iter().map(|case| narrowed(case, *width)).collect::<Option<_>>()?;
            }
            (op @ Op::Call(_), _) if op.intrinsic().is_some() => self.intrinsic(op)?,
            _ => {}
        }
        Some(())
    }

    fn intrinsic(&self, op: &mut Op) -> Option<()> {
        let old = op.call()?.ty.clone();
        let param = |(index, ty): (usize, &Type)| if keeps_its_type(op, index) { ty.clone() } else { self.ty(ty) };
        let params = old.params.iter().enumerate().map(param).collect();
        let Op::Call(call) = op else { return None };
        let call = Arc::make_mut(call);
        call.ty = Arc::new(FunctionType { result: self.ty(&old.result), params, variadic: false });
        call.attrs.params.iter_mut().chain([&mut call.attrs.result]).try_for_each(|attrs| self.attrs(attrs))
    }

    /// Renumbers the lanes that an instruction names; `None` if it needs one that is gone.
    fn move_lanes(&self, inst: &mut Inst, first: Option<&Type>) -> Option<()> {
        let Retyping::Lanes(length, kept) = self else { return Some(()) };
        let reads_them = first.and_then(Type::lanes) == Some(*length);
        let new_lane = |lane: u32| kept.iter().position(|&other| other == lane).map(|position| position as u32);
        match &mut inst.op {
            Op::Shuffle(mask) => {
                let picked = if mask.len() == *length as usize {
                    kept.iter().map(|&lane| mask[lane as usize]).collect()
                } else {
                    mask.to_vec()
                };
                let moved = picked.into_iter().map(|source| match source {
                    Some(lane) if reads_them => {
                        Some(Some(lane / length * kept.len() as u32 + new_lane(lane % length)?))
                    }
                    other => Some(other),
                });
                *mask = moved.collect::<Option<_>>()?;
            }
            Op::ExtractElement | Op::InsertElement if reads_them => {
                let index = inst.operands.last_mut()?;
                if let Some(lane) = index.uniform_bits() {
                    let moved = new_lane(lane.to_u64()?.try_into().ok()?)?;
                    *index = Constant::int(Bits::new(lane.width(), moved.into())).into();
                }
            }
            _ => {}
        }
        Some(())
    }

    /// If `faithful`, only a constant that plays the same part in the new type has a counterpart.
    fn constant(&self, constant: &Constant, faithful: bool) -> Option<Constant> {
        let ty = self.ty(constant.ty());
        if ty == *constant.ty() {
            return Some(constant.clone());
        }
        let kind = match (self, constant.kind()) {
            (_, ConstantKind::Zero) => return Some(Constant::zero(&ty)),
            (_, kind @ (ConstantKind::Undef | ConstantKind::Poison)) => kind.clone(),
            (Retyping::Lanes(_, kept), ConstantKind::Aggregate(lanes)) if constant.ty().is_vector() => match kept[..] {
                [lane] => return Some(lanes[lane as usize].clone()),
                _ => ConstantKind::Aggregate(kept.iter().map(|&lane| lanes[lane as usize].clone()).collect()),
            },
            (_, ConstantKind::Aggregate(parts)) => {
                ConstantKind::Aggregate(parts.iter().map(|part| self.constant(part, faithful)).collect::<Option<_>>()?)
            }
            (Retyping::Scalar(Type::Float(from), Type::Float(to)), ConstantKind::Bits(bits)) => {
                let rounded = float::convert(*from, *to, bits);
                let exact = float::convert(*to, *from, &rounded) == *bits;
                ConstantKind::Bits((exact || !faithful).then_some(rounded)?)
            }
            (Retyping::Scalar(_, Type::Int(width)), ConstantKind::Bits(bits)) => {
                ConstantKind::Bits(narrowed(bits, *width).or_else(|| (!faithful).then(|| bits.extract(0, *width)))?)
            }
            _ => return None,
        };
        Some(Constant::new(ty, kind))
    }
}

/// Immediates and constant indices have a type of their own.
fn keeps_its_type(op: &Op, index: usize) -> bool {
    match op {
        Op::GetElementPtr(_) | Op::Alloca { .. } => true,
        Op::ExtractElement => index == 1,
        Op::InsertElement => index == 2,
        _ => op.intrinsic().is_some_and(|intrinsic| intrinsic.is_immediate(index)),
    }
}

fn overshifts(amount: &Constant) -> bool {
    let lanes = (0..amount.ty().lanes().unwrap_or(0)).filter_map(|lane| amount.element(lane.into()));
    lanes.chain([amount.clone()]).filter_map(|lane| lane.uniform_bits()).any(|bits| bits.shift_amount() == bits.width())
}

/// The number that stands as near to zero, to the signed limits or to the width as this one does.
fn narrowed(bits: &Bits, width: u32) -> Option<Bits> {
    let old = bits.width();
    let fitting = |bits: &Bits, room: u32| {
        (bits.extract(0, room).resize(old, Sign::Signed) == *bits).then(|| bits.resize(width, Sign::Signed))
    };
    let (old_limit, limit) = (Bits::min_value(old, Sign::Signed), Bits::min_value(width, Sign::Signed));
    match bits.to_u64() {
        Some(value) if value == u64::from(old - 1) => Some(Bits::new(width, (width - 1).into())),
        _ => fitting(bits, width - 1).or_else(|| Some(fitting(&bits.sub(&old_limit), width - 2)?.add(&limit))),
    }
}
