//! Sends each instruction to its meaning.

use smallvec::{SmallVec, smallvec};

use super::aggregate::{lanes_at, regroup};
use super::float::FloatContext;
use super::value::{lane_types, reread};
use super::{Domain, Exit, Flow, Lane, Lanes, Machine, Unsupported};
use crate::ir::{CastOp, Flags, Inst, InstId, Op, Type};
use crate::num::Format;
use crate::num::Sign::{Signed, Unsigned};
use crate::smt;

fn format_of(ty: &Type) -> Format {
    ty.format().expect("the verifier checks types")
}

impl<D: Domain> Machine<'_, D> {
    pub(super) fn execute(&mut self, id: InstId) -> Result<Flow<D>, Unsupported> {
        let function = self.frame.function;
        let inst = &function[id];
        lane_types(&inst.ty)?;
        let count = if inst.op == Op::Phi { 0 } else { inst.operands.len() };
        let mut operands: Vec<Lanes<D>> = Vec::with_capacity(count);
        for position in 0..count {
            operands.push(self.operand(id, position)?);
        }
        let types: SmallVec<[&Type; 3]> =
            inst.operands[..count].iter().map(|operand| function.type_of(operand)).collect();
        self.frame.values[id.index()] = match &inst.op {
            Op::Br | Op::Switch(_) => return Ok(self.branch(inst, &operands)),
            Op::Ret => {
                self.ret(operands.pop().unwrap_or_default())?;
                return Ok(Flow::Branch(SmallVec::new()));
            }
            Op::Unreachable => {
                self.undefined_if(self.truth(true), "unreachable is reached");
                return Ok(Flow::Branch(SmallVec::new()));
            }
            Op::Phi => {
                let lanes = std::mem::take(&mut self.frame.values[id.index()]);
                self.passed_through(inst.flags, &inst.ty, lanes)?
            }
            Op::Call(call) if inst.op.intrinsic().is_some() && call.bundles.is_empty() => {
                for (attrs, ty, lanes) in itertools::izip!(&call.attrs.params, types.iter(), operands.iter_mut()) {
                    self.apply_attributes(attrs, ty, lanes)?;
                }
                let mut lanes =
                    self.intrinsic(inst.op.intrinsic().expect("checked"), inst.flags, &inst.ty, &types, &operands)?;
                self.apply_metadata(inst, &mut lanes);
                self.apply_attributes(&call.attrs.result, &inst.ty, &mut lanes)?;
                lanes
            }
            op => self.compute(op, inst.flags, &inst.ty, &types, &operands)?,
        };
        Ok(Flow::Next)
    }

    fn branch(&mut self, inst: &Inst, operands: &[Lanes<D>]) -> Flow<D> {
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

    fn ret(&mut self, mut result: Lanes<D>) -> Result<(), Unsupported> {
        let function = self.frame.function;
        self.undefined_if(self.truth(function.attrs.function.has("noreturn")), "a noreturn function returns");
        if let Some(index) = function.attrs.params.iter().position(|attrs| attrs.has("returned")) {
            let mut promised = self.frame.arguments[index].clone();
            reread(self.next_site(), &mut promised);
            self.require_returned(&promised, &result);
        }
        self.apply_attributes(&function.attrs.result, &function.result, &mut result)?;
        self.leave_if(Exit::Return, self.truth(true), result);
        Ok(())
    }

    /// The `returned` attribute.
    pub(super) fn require_returned(&mut self, argument: &[Lane<D>], result: &[Lane<D>]) {
        for (given, returned) in argument.iter().zip(result).filter(|(a, b)| a.bits.width() == b.bits.width()) {
            let differs = !given.poison & (returned.poison | returned.bits.differs(given.bits));
            self.undefined_if(differs, "the result is not the returned argument");
        }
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

    /// Maps over the lanes of the first operand. A scalar operand serves every lane.
    pub(super) fn each_lane<T, C: FromIterator<T>>(
        &mut self,
        operands: &[Lanes<D>],
        mut compute: impl FnMut(&mut Self, &[Lane<D>]) -> T,
    ) -> C {
        let across = |index: usize| operands.iter().map(move |lanes| lanes[index.min(lanes.len() - 1)]);
        (0..operands[0].len()).map(|index| compute(self, &across(index).collect::<SmallVec<[_; 3]>>())).collect()
    }

    /// The result of a `select` or a `phi` under its fast-math flags.
    fn passed_through(&mut self, flags: Flags, ty: &Type, mut lanes: Lanes<D>) -> Result<Lanes<D>, Unsupported> {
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
            _ => return Err(Unsupported::new(format_args!("the instruction {op}"))),
        })
    }
}
