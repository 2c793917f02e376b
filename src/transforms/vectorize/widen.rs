//! Computes the loop's values for several trips at once. Only what is asked for is built, operands first.

use rustc_hash::FxHashMap;

use super::code::{Code, number};
use crate::analysis::recurrence::{Body, Recurrence};
use crate::ir::{BinaryOp, BlockId, Constant, Flags, Inst, InstId, Intrinsic, MemoryAccess, Op, Type, Value};
use crate::num::Bits;
use crate::transforms::{Context, Guard};

#[derive(Clone, Copy)]
pub struct Blocks {
    /// Counts the trips, and goes to the scalar loop if they are too few.
    pub check: BlockId,
    pub preheader: BlockId,
    pub body: BlockId,
    pub middle: BlockId,
}

pub struct Vectorizer<'a, 'c> {
    pub body: &'a Body<'a>,
    pub recurrences: &'a FxHashMap<InstId, Recurrence>,
    pub context: &'a Context<'c>,
    pub code: Code<'a>,
    pub blocks: Blocks,
    /// The number of the first trip that one pass through the vector body covers.
    pub index: Value,
    pub lemmas: Vec<String>,
    pub memo: Memo,
}

#[derive(Default)]
pub struct Memo {
    pub vectors: FxHashMap<Value, Value>,
    /// The links and merges of reductions, each with the flags that it keeps.
    pub reordered: FxHashMap<InstId, Flags>,
    /// If one of these is true, the vector loop is not entered.
    pub bypasses: Vec<Value>,
    /// On the first of the trips, in the block named.
    scalars: FxHashMap<(InstId, BlockId), Value>,
    frozen: FxHashMap<Value, Value>,
    masks: FxHashMap<BlockId, Value>,
}

/// The intrinsic, if the instruction calls one that only computes a number from numbers, and can on vectors.
pub fn lanewise_intrinsic(inst: &Inst) -> Option<Intrinsic> {
    use Intrinsic::*;
    let call = inst.op.call().filter(|call| call.bundles.is_empty())?;
    let on_numbers = call.ty.params.iter().chain([&call.ty.result]).all(is_number);
    inst.op
        .intrinsic()
        .filter(|called| on_numbers && !matches!(called, Expect | ExpectWithProbability | IsConstant | PowI))
}

pub fn is_number(ty: &Type) -> bool {
    matches!(ty, Type::Int(_) | Type::Float(_))
}

impl Vectorizer<'_, '_> {
    pub fn cite(&mut self, lemma: impl Into<String>) {
        self.lemmas.push(lemma.into());
    }

    /// Builds in another block.
    pub fn at<T>(&mut self, block: BlockId, build: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.code.block, block);
        let built = build(self);
        self.code.block = outer;
        built
    }

    /// An invariant as one defined value, which may be read any number of times.
    pub fn frozen(&mut self, value: &Value) -> Value {
        if !self.memo.frozen.contains_key(value) {
            let frozen = self.at(self.blocks.check, |this| {
                let scalar = this.scalar(value);
                this.code.freeze(scalar)
            });
            self.memo.frozen.insert(value.clone(), frozen);
        }
        self.memo.frozen[value].clone()
    }

    /// An invariant, or in the vector body what inductions give on the first of its trips.
    pub fn scalar(&mut self, value: &Value) -> Value {
        let Some(id) = self.body.inside(value) else { return value.clone() };
        let (inst, key) = (&self.body[id], (id, self.code.block));
        if !self.memo.scalars.contains_key(&key) {
            let scalar = if inst.op == Op::Phi {
                self.induction_at(id, self.index.clone())
            } else {
                let operands: Vec<_> = inst.operands.iter().map(|operand| self.scalar(operand)).collect();
                self.code.append(Inst::new(inst.op.clone(), inst.ty.clone(), operands).with_flags(inst.flags))
            };
            self.memo.scalars.insert(key, scalar);
        }
        self.memo.scalars[&key].clone()
    }

    /// A value on each of the trips; `None` if it cannot be had.
    pub fn vector(&mut self, value: &Value) -> Option<Value> {
        if !self.memo.vectors.contains_key(value) {
            is_number(self.body.function().type_of(value)).then_some(())?;
            let vector = match self.body.inside(value) {
                Some(id) => self.at(self.blocks.body, |this| this.instruction(id))?,
                None => self.at(self.blocks.preheader, |this| this.code.splat(value.clone())),
            };
            self.memo.vectors.insert(value.clone(), vector);
        }
        Some(self.memo.vectors[value].clone())
    }

    fn instruction(&mut self, id: InstId) -> Option<Value> {
        let inst = &self.body[id];
        let (ty, flags) = (self.code.vector_of(&inst.ty), self.memo.reordered.get(&id).copied().unwrap_or(inst.flags));
        match &inst.op {
            Op::Phi => match self.recurrences.get(&id) {
                Some(Recurrence::Induction(induction)) => self.induction(induction),
                Some(_) => self.first_order(id),
                None => self.blend(id),
            },
            Op::Load(access) => self.load(id, access),
            Op::Select if let Some(extreme) = self.minimum_or_maximum(id) => extreme,
            Op::Call(_) => {
                let called = lanewise_intrinsic(inst)?;
                let operands = inst.operands.iter().enumerate();
                let operands = operands
                    .map(|(index, it)| if called.is_immediate(index) { Some(it.clone()) } else { self.vector(it) });
                let operands = operands.collect::<Option<_>>()?;
                Some(self.code.call(called, flags, ty, operands))
            }
            op => {
                let mut operands: Vec<_> =
                    inst.operands.iter().map(|operand| self.vector(operand)).collect::<Option<_>>()?;
                let divides =
                    matches!(op, Op::Binary(BinaryOp::UDiv | BinaryOp::SDiv | BinaryOp::URem | BinaryOp::SRem));
                if divides && let Some(mask) = self.mask(self.body.block(id))? {
                    self.cite(format!("idle-lanes-divide-by-one-{}", op.keyword()));
                    let one = Constant::splat(&ty, Bits::one(ty.int_width()?));
                    operands[1] = self.code.select(mask, operands[1].clone(), one.into());
                }
                Some(self.code.append(Inst::new(op.clone(), ty, operands).with_flags(flags)))
            }
        }
    }

    /// The last lane of the pass before, then all the lanes of this pass but the last.
    fn first_order(&mut self, phi: InstId) -> Option<Value> {
        let (current, last) = (self.vector(self.body.fed_back(phi))?, self.code.lanes - 1);
        let initial = self.at(self.blocks.preheader, |this| this.code.alone(this.body.start(phi).clone(), last));
        let incoming = vec![(initial, self.blocks.preheader), (current.clone(), self.blocks.body)];
        let before = self.code.phi(self.blocks.body, "vector.recur", incoming);
        self.cite("first-order-splices");
        Some(self.code.shuffle(before.into(), Some(current), last..=2 * last))
    }

    fn load(&mut self, id: InstId, access: &MemoryAccess) -> Option<Value> {
        let (body, layout) = (self.body, self.body.analysis.layout);
        let (pointer, element) = (&body[id].operands[0], &body[id].ty);
        let size = layout.alloc_size(element).filter(|size| Some(8 * size) == layout.size_in_bits(element))?;
        let evolution = body.evolution(pointer)?;
        let step = evolution.step.as_number()?.to_i64()?;
        let allowed = self.context.meets(Guard::LoadsAreConsecutive, step == 0 || step.unsigned_abs() == size)
            && self.context.meets(Guard::LoadsRunEveryTrip, body.runs_every_trip(body.block(id)));
        (allowed && evolution.assumes.is_empty()).then_some(())?;
        let load = Op::Load(MemoryAccess {
            align: access.align.or(Some(layout.abi_align(element))),
            ..MemoryAccess::default()
        });
        let (mut address, last) = (self.scalar(pointer), self.code.lanes - 1);
        if step == 0 {
            let loaded = self.code.emit(load, element.clone(), [address]);
            return Some(self.code.splat(loaded));
        } else if step < 0 {
            let back = number(evolution.step.width(), -i64::from(last));
            address = self.code.emit(Op::GetElementPtr(element.clone()), self.code.type_of(&address), [address, back]);
        }
        let loaded = self.code.emit(load, self.code.vector_of(element), [address]);
        let loaded = self.code.named("wide.load", loaded);
        Some(if step < 0 { self.code.shuffle(loaded, None, (0..=last).rev()) } else { loaded })
    }

    /// A phi that is not the header's, as a choice by the edge that each lane takes.
    fn blend(&mut self, phi: InstId) -> Option<Value> {
        let (body, block) = (self.body, self.body.block(phi));
        let (first, others) = body.analysis.cfg.predecessors(block).split_first()?;
        others.iter().try_fold(self.vector(body.incoming(phi, *first))?, |blended, &from| {
            let value = self.vector(body.incoming(phi, from))?;
            Some(self.edge_mask(from, block)?.map_or(value.clone(), |taken| self.code.select(taken, value, blended)))
        })
    }

    /// The lanes that run a block, never poison; the inner `None` is all of them.
    fn mask(&mut self, block: BlockId) -> Option<Option<Value>> {
        if self.body.runs_every_trip(block) {
            return Some(None);
        } else if !self.memo.masks.contains_key(&block) {
            let edges = self.body.analysis.cfg.predecessors(block).iter().map(|&from| self.edge_mask(from, block)?);
            let edges: Vec<_> = edges.collect::<Option<_>>()?;
            let mask = edges.into_iter().reduce(|a, b| self.code.binary(BinaryOp::Or, a, b))?;
            self.memo.masks.insert(block, mask);
        }
        Some(self.memo.masks.get(&block).cloned())
    }

    fn edge_mask(&mut self, from: BlockId, to: BlockId) -> Option<Option<Value>> {
        let (branch, reached) = (&self.body[self.body.function().terminator(from)], self.mask(from)?);
        if branch.blocks.iter().all(|&next| next == to) {
            return Some(reached);
        }
        let condition = self.vector(&branch.operands[0])?;
        let taken = if branch.blocks[0] == to { condition } else { self.code.not(condition) };
        let never = Constant::zero(&self.code.vector_of(&Type::BOOL));
        Some(Some(reached.map_or(taken.clone(), |reached| self.code.select(reached, taken, never.into()))))
    }
}
