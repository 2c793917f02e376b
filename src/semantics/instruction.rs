//! Sends each instruction to its meaning.

use smallvec::{SmallVec, smallvec};

use super::aggregate::{lanes_at, regroup};
use super::call::is_hint;
use super::float::FloatContext;
use super::value::lane_types;
use super::{Domain, Flow, Lane, Lanes, Machine, Unsupported};
use crate::ir::{CastOp, Flags, Inst, InstId, IntPredicate, Op, Type};
use crate::num::Format;
use crate::num::Sign::{Signed, Unsigned};
use crate::smt;

fn format_of(ty: &Type) -> Format {
    ty.format().expect("the verifier checks types")
}

impl<'a, D: Domain> Machine<'a, D> {
    pub(super) fn execute(&mut self, id: InstId) -> Result<Flow<'a, D>, Unsupported> {
        let function = self.frame.function;
        let inst = &function[id];
        if inst.op.call().is_some_and(is_hint) {
            return Ok(Flow::Next);
        }
        lane_types(&inst.ty)?;
        if self.setting.has_other_spaces {
            inst.operands.iter().try_for_each(|operand| self.require_plain_space(function.type_of(operand)))?;
        }
        let count = if matches!(inst.op, Op::Phi | Op::LandingPad { .. }) { 0 } else { inst.operands.len() };
        let mut operands = (0..count).map(|position| self.operand(id, position)).collect::<Result<Vec<_>, _>>()?;
        let types: SmallVec<[&Type; 3]> =
            inst.operands[..count].iter().map(|operand| function.type_of(operand)).collect();
        self.operands_vary = operands.iter().flatten().any(|lane| lane.varies());
        let is_pure_call = inst.op.intrinsic().is_some() && inst.ty != Type::Void;
        if matches!(
            inst.op,
            Op::Load(_) | Op::Store(_) | Op::Call(_) | Op::Invoke(_) | Op::Br | Op::Switch(_) | Op::Ret
        ) && !is_pure_call
        {
            operands.iter_mut().flatten().for_each(|lane| self.align(lane));
        }
        let leaves = |()| Flow::Branch(SmallVec::new());
        self.frame.values[id.index()] = match &inst.op {
            Op::Br | Op::Switch(_) => return Ok(self.branch(inst, &operands)),
            Op::Ret => return self.ret(operands.pop().unwrap_or_default()).map(leaves),
            Op::Resume => return self.resume(&operands[0]).map(leaves),
            Op::Unreachable => {
                self.undefined_if(self.truth(true), "unreachable is reached");
                return Ok(leaves(()));
            }
            Op::Call(_) | Op::Invoke(_) => return self.call(id, operands),
            Op::LandingPad { .. } => self.landing_pad(inst)?,
            Op::Phi => {
                let lanes = std::mem::take(&mut self.frame.values[id.index()]);
                self.operands_vary = lanes.iter().any(|lane| lane.varies());
                self.passed_through(inst.flags, &inst.ty, lanes)?
            }
            Op::Alloca { element, align, inalloca: false, swifterror: false } => {
                let pointer = self.alloca(id, element, *align, operands.first().map(|count| count[0]))?;
                smallvec![self.in_space_of(&inst.ty, pointer)]
            }
            Op::Store(access) if access.is_plain() => {
                self.keep_invariant(inst, 1, operands[1][0], &operands[0]);
                self.store(self.truth(true), operands[1][0], types[0], &operands[0], access.align)?;
                Lanes::new()
            }
            Op::Load(access) => {
                let mut lanes = match access.is_plain() {
                    true => self.load(self.truth(true), operands[0][0], &inst.ty, access.align)?,
                    false => self.opaque_access(inst, &types, &operands)?,
                };
                self.keep_invariant(inst, 0, operands[0][0], &lanes);
                self.apply_metadata(inst, &mut lanes)?;
                lanes
            }
            Op::Store(_) | Op::AtomicRmw(..) | Op::CmpXchg { .. } | Op::Fence(_) => {
                self.opaque_access(inst, &types, &operands)?
            }
            op => self.compute(op, inst.flags, &inst.ty, &types, &operands)?,
        };
        Ok(Flow::Next)
    }

    fn branch(&mut self, inst: &Inst, operands: &[Lanes<D>]) -> Flow<'a, D> {
        let Some(tested) = operands.first() else { return Flow::Branch(smallvec![(self.truth(true), inst.blocks[0])]) };
        let tested = self.defined(tested[0], "a branch on undef or poison").bits;
        let Op::Switch(cases) = &inst.op else {
            return Flow::Branch(smallvec![(tested, inst.blocks[0]), (!tested, inst.blocks[1])]);
        };
        let matches = cases.iter().map(|case| tested.equals(tested.literal(case.clone())));
        let mut edges: SmallVec<[_; 2]> = matches.zip(inst.blocks[1..].iter().copied()).collect();
        let default = edges.iter().fold(self.truth(true), |none, &(taken, _)| none & !taken);
        edges.push((default, inst.blocks[0]));
        Flow::Branch(edges)
    }

    /// What an instruction and a constant expression can both be.
    pub(super) fn compute(
        &mut self,
        op: &Op,
        flags: Flags,
        ty: &Type,
        types: &[&Type],
        operands: &[Lanes<D>],
    ) -> Result<Lanes<D>, Unsupported> {
        let floats = || FloatContext::new(format_of(types[0]), flags);
        Ok(match op {
            Op::Binary(op) => self.each_lane(operands, |machine, x| machine.binary(*op, flags, x[0], x[1])),
            Op::ICmp(predicate) if types[0].is_pointer() => self.each_lane(operands, |machine, x| {
                machine.compare_pointers(predicate.sign().is_some(), x[0], x[1]);
                let (lane, are_apart) = (machine.icmp(*predicate, flags, x[0], x[1]), machine.keeps_apart(x[0], x[1]));
                Lane { bits: are_apart.select(machine.truth(*predicate == IntPredicate::Ne), lane.bits), ..lane }
            }),
            Op::GetElementPtr(element) => {
                let mut lanes = self.each_lane::<_, Result<Lanes<D>, _>>(operands, |machine, x| {
                    machine.require_plain_space(ty)?;
                    machine.element_pointer(element, flags, x)
                })?;
                self.separate(&mut lanes[1..]);
                lanes
            }
            Op::ICmp(predicate) => self.each_lane(operands, |machine, x| machine.icmp(*predicate, flags, x[0], x[1])),
            Op::Float(op) => self.each_lane(operands, |machine, x| machine.float_binary(*op, floats(), x[0], x[1])),
            Op::FCmp(predicate) => {
                self.each_lane(operands, |machine, x| machine.fcmp(*predicate, floats(), x[0], x[1]))
            }
            Op::FNeg => self.each_lane(operands, |machine, x| {
                machine.with_value_flags(floats(), Lane::of(x[0].bits.unary(smt::Op::FNeg(floats().from)), x), x)
            }),
            Op::Cast(CastOp::BitCast) if ty.is_pointer() => operands[0].clone(),
            Op::Cast(CastOp::BitCast) => regroup(&operands[0], self.width_of(ty), self.layout.big_endian),
            Op::Cast(op) => {
                operands[0].iter().map(|&lane| self.cast(*op, flags, types[0], ty, lane)).collect::<Result<_, _>>()?
            }
            Op::Select => {
                let chosen = (0..operands[1].len()).map(|index| {
                    let condition = operands[0][index.min(operands[0].len() - 1)];
                    let lane = Lane::select(condition.bits, operands[1][index], operands[2][index]);
                    Lane { poison: condition.poison | lane.poison, ..lane }
                });
                self.passed_through(flags, ty, chosen.collect())?
            }
            Op::Freeze => self.freeze(operands[0].clone()),
            Op::ExtractElement => smallvec![self.extract_element(&operands[0], operands[1][0])],
            Op::InsertElement => self.insert_element(&operands[0], operands[1][0], operands[2][0]),
            Op::Shuffle(mask) => self.shuffle(&operands[0], &operands[1], mask),
            Op::ExtractValue(indices) => Lanes::from_slice(&operands[0][lanes_at(types[0], indices)]),
            Op::InsertValue(indices) => {
                let mut lanes = operands[0].clone();
                lanes[lanes_at(ty, indices)].copy_from_slice(&operands[1]);
                lanes
            }
            _ => return Err(Unsupported::new(format_args!("the instruction {}", op.keyword()))),
        })
    }

    /// Maps over the lanes. A scalar operand serves every lane.
    pub(super) fn each_lane<T, C: FromIterator<T>>(
        &mut self,
        operands: &[Lanes<D>],
        mut compute: impl FnMut(&mut Self, &[Lane<D>]) -> T,
    ) -> C {
        let across = |index: usize| operands.iter().map(move |lanes| lanes[index.min(lanes.len() - 1)]);
        (0..operands.iter().map(SmallVec::len).max().unwrap_or(0))
            .map(|index| compute(self, &across(index).collect::<SmallVec<[_; 3]>>()))
            .collect()
    }

    /// The result of a `select`, a `phi` or a call under its fast-math flags.
    pub(super) fn passed_through(
        &mut self,
        flags: Flags,
        ty: &Type,
        mut lanes: Lanes<D>,
    ) -> Result<Lanes<D>, Unsupported> {
        if !flags.is_empty() {
            for (lane, ty) in lanes.iter_mut().zip(lane_types(ty)?) {
                *lane = self.with_value_flags(FloatContext::new(format_of(ty), flags), *lane, &[]);
            }
        }
        Ok(lanes)
    }

    fn cast(&mut self, op: CastOp, flags: Flags, from: &Type, to: &Type, a: Lane<D>) -> Result<Lane<D>, Unsupported> {
        let width = self.width_of(to);
        let a = self.non_negative(flags, a);
        Ok(match op {
            CastOp::Trunc => self.truncate(flags, a, width),
            CastOp::ZExt => Lane::of(a.bits.resize(Unsigned, width), &[a]),
            CastOp::SExt => Lane::of(a.bits.resize(Signed, width), &[a]),
            CastOp::FpTrunc | CastOp::FpExt => {
                self.convert(FloatContext { from: format_of(from), to: format_of(to), flags }, a)
            }
            CastOp::FpToUi => self.float_to_int(Unsigned, format_of(from), a, width),
            CastOp::FpToSi => self.float_to_int(Signed, format_of(from), a, width),
            CastOp::UiToFp => Lane::of(a.bits.unary(smt::Op::IntToFloat(Unsigned, format_of(to))), &[a]),
            CastOp::SiToFp => Lane::of(a.bits.unary(smt::Op::IntToFloat(Signed, format_of(to))), &[a]),
            CastOp::PtrToInt | CastOp::PtrToAddr => self.pointer_to_int(a, width, op == CastOp::PtrToInt),
            CastOp::IntToPtr => self.int_to_pointer(Lane { bits: a.bits.resize(Unsigned, width), ..a }),
            CastOp::AddrSpaceCast => self.change_space(a, from.scalar(), to.scalar()),
            CastOp::BitCast => unreachable!("it casts a whole value, not a lane"),
        })
    }
}
