//! Reductions: a partial result in each lane, joined after the loop.

use super::code::number;
use super::widen::Vectorizer;
use crate::analysis::recurrence::{Kind, Recurrence, Reduction, Selection};
use crate::ir::{BinaryOp, Constant, Flags, FloatOp, FloatPredicate, InstId, IntPredicate, Intrinsic, Op, Type, Value};
use crate::num::{Bits, FloatClass, Sign};

/// What the vector loop leaves of a reduction.
pub struct Reduced {
    pub value: Value,
    /// If this is true the value is of no use, and the scalar loop has to run every trip.
    pub spoiled: Option<Value>,
}

impl Vectorizer<'_, '_> {
    pub fn reduction(&mut self, phi: InstId, reduction: &Reduction) -> Option<Reduced> {
        let value = match (&reduction.selection, reduction.exact) {
            (Some(selection), _) => self.selection(reduction, selection)?,
            (None, Some(_)) => self.ordered(reduction)?,
            (None, None) => return self.reordered(phi, reduction),
        };
        Some(Reduced { value, spoiled: None })
    }

    /// A phi of the vector body, whose value on entry is built before the loop.
    fn accumulator(&mut self, initial: impl FnOnce(&mut Self) -> Value) -> InstId {
        let initial = self.at(self.blocks.preheader, initial);
        self.code.phi(self.blocks.body, "vec.phi", vec![(initial, self.blocks.preheader)])
    }

    /// Adds the lanes to a scalar, one by one.
    fn ordered(&mut self, reduction: &Reduction) -> Option<Value> {
        let (link, inst) = (&reduction.links[0], &self.body[reduction.exit]);
        let addends = if link.kind == Kind::FMulAdd {
            let factors = [self.vector(&inst.operands[0])?, self.vector(&inst.operands[1])?];
            self.code.emit(Op::Float(FloatOp::FMul), self.code.vector_of(&inst.ty), factors)
        } else {
            self.vector(&inst.operands[1 - link.running])?
        };
        let sum = self.accumulator(|_| reduction.start.clone());
        let next = self.code.call(Intrinsic::ReduceFAdd, Flags::empty(), inst.ty.clone(), vec![sum.into(), addends]);
        self.code.feed(sum, next.clone(), self.blocks.body);
        self.cite(format!("ordered-{}", link.kind));
        Some(next)
    }

    fn reordered(&mut self, phi: InstId, reduction: &Reduction) -> Option<Reduced> {
        let (kind, ty) = (reduction.kind, &self.body[phi].ty);
        // A minimum may change the bits of a NaN or the sign of a zero, even if every trip skipped it.
        (!(reduction.is_conditional() && ty.format().is_some() && kind.intrinsic().is_some())).then_some(())?;
        let divides = reduction.links.iter().any(|link| self.body[link.inst].op == Op::Float(FloatOp::FDiv));
        (!divides || reduction.flags.contains(Flags::ARCP)).then_some(())?;
        let flags =
            if kind.intrinsic().is_some() { reduction.flags } else { reduction.flags - Flags::NNAN - Flags::NINF };
        self.memo.reordered.extend(reduction.links.iter().map(|link| (link.inst, flags)));
        self.memo.reordered.extend(reduction.merges.iter().map(|&merge| (merge, Flags::empty())));
        let partial = self.accumulator(|this| this.initial_lanes(reduction));
        match &reduction.narrowing {
            Some(narrowing) => {
                let wide = self.code.resize(partial.into(), ty.int_width()?, Sign::Unsigned);
                self.memo.vectors.insert(narrowing.mask.into(), wide)
            }
            None => self.memo.vectors.insert(phi.into(), partial.into()),
        };
        let spoiled = if reduction.needs_nan_fallback { Some(self.watch_for_nan(reduction)?) } else { None };
        let mut next = self.vector(&reduction.exit.into())?;
        if let Some(narrowing) = &reduction.narrowing {
            next = self.code.resize(next, narrowing.width, Sign::Unsigned);
        }
        self.code.feed(partial, next.clone(), self.blocks.body);
        self.cite_reordering(reduction);
        // If every trip skips its link, nothing has freed the sign of a start that is zero.
        let flags = if reduction.is_conditional() { flags - Flags::NSZ } else { flags };
        let value = self.at(self.blocks.middle, |this| {
            let joined = this.join(kind, flags, next);
            match &reduction.narrowing {
                Some(narrowing) => Some(this.code.resize(joined, ty.int_width()?, narrowing.sign)),
                None => Some(joined),
            }
        })?;
        Some(Reduced { value, spoiled })
    }

    fn cite_reordering(&mut self, reduction: &Reduction) {
        let join = reduction
            .kind
            .intrinsic()
            .map_or_else(|| join_operator(reduction.kind).keyword().into(), |it| it.to_string());
        self.cite(format!("reduction-starts-{join}"));
        self.cite(format!("join-regroups-{join}"));
        for link in &reduction.links {
            let op = &self.body[link.inst].op;
            let name = op.intrinsic().map_or_else(|| op.keyword().into(), |called| called.to_string());
            self.cite(format!("reduction-steps-{}", if link.compare.is_some() { &join } else { &name }));
            self.lemmas.extend(link.compare.map(|_| format!("select-is-{join}")));
            self.lemmas.extend(reduction.narrowing.as_ref().map(|_| format!("narrow-link-{name}")));
        }
        self.lemmas.extend(reduction.is_conditional().then(|| format!("skipped-link-{join}")));
        let restores = |sign| if sign == Sign::Signed { "narrow-result-sext" } else { "narrow-result-zext" };
        self.lemmas.extend(reduction.narrowing.as_ref().map(|narrowing| restores(narrowing.sign).into()));
    }

    fn initial_lanes(&mut self, reduction: &Reduction) -> Value {
        let mut start = match self.code.type_of(&reduction.start).format() {
            Some(_) if reduction.is_conditional() => self.ordinary(&reduction.start),
            _ if reduction.needs_nan_fallback => self.frozen(&reduction.start),
            _ => reduction.start.clone(),
        };
        if let Some(narrowing) = &reduction.narrowing {
            start = self.code.resize(start, narrowing.width, Sign::Unsigned);
        }
        let ty = self.code.vector_of(&self.code.type_of(&start));
        match reduction.kind.identity(&ty) {
            Some(identity) => self.code.insert(Constant::splat(&ty, identity).into(), start, 0),
            None => self.code.splat(start),
        }
    }

    /// The start of a float reduction whose every link may be skipped. The join would change a NaN and may flush a
    /// subnormal, so those are left to the scalar loop.
    fn ordinary(&mut self, start: &Value) -> Value {
        let (start, fragile) = (self.frozen(start), FloatClass::NAN | FloatClass::SUBNORMAL);
        let class = start.uniform_bits().zip(self.code.type_of(&start).format()).map(|(bits, it)| it.classify(&bits));
        if class.is_none_or(|class| fragile.intersects(class)) {
            let operands = vec![start.clone(), number(32, fragile.bits())];
            let is_fragile = self.at(self.blocks.check, |this| {
                this.code.call(Intrinsic::IsFpClass, Flags::empty(), Type::BOOL, operands)
            });
            self.memo.bypasses.push(is_fragile);
        }
        start
    }

    /// A select that is a link, as the intrinsic, which reads an operand that may be undef only once.
    pub fn minimum_or_maximum(&mut self, select: InstId) -> Option<Option<Value>> {
        let flags = *self.memo.reordered.get(&select)?;
        let is_its_link = |reduction: &Reduction| reduction.links.iter().any(|link| link.inst == select);
        let called = self.recurrences.values().find_map(|recurrence| match recurrence {
            Recurrence::Reduction(reduction) if is_its_link(reduction) => reduction.kind.intrinsic(),
            _ => None,
        })?;
        let arms: Option<Vec<_>> = self.body[select].operands[1..].iter().map(|arm| self.vector(arm)).collect();
        Some(arms.map(|arms| self.code.call(called, flags, self.code.type_of(&arms[0]), arms)))
    }

    /// Whether the start or any operand of a link is NaN. Each is frozen, so that the link sees what is tested.
    fn watch_for_nan(&mut self, reduction: &Reduction) -> Option<Value> {
        let is_nan = |this: &mut Self, value: Value| {
            let truths = this.code.type_of(&value).with_scalar(Type::BOOL);
            this.code.emit(Op::FCmp(FloatPredicate::Uno), truths, [value.clone(), value])
        };
        let seen = self.accumulator(|this| {
            let start = this.frozen(&reduction.start);
            let start_is_nan = is_nan(this, start);
            this.code.splat(start_is_nan)
        });
        let mut next = Value::from(seen);
        for link in &reduction.links {
            let operand = &self.body[link.inst].operands[if link.compare.is_some() { 3 } else { 1 } - link.running];
            let vector = self.vector(operand)?;
            let frozen = self.code.freeze(vector);
            self.memo.vectors.insert(operand.clone(), frozen.clone());
            let found = is_nan(self, frozen);
            next = self.code.binary(BinaryOp::Or, next, found);
        }
        self.code.feed(seen, next.clone(), self.blocks.body);
        Some(self.at(self.blocks.middle, |this| this.join(Kind::Or, Flags::empty(), next)))
    }

    /// A later trip can replace the poison that an earlier condition caused, so each condition is frozen.
    fn selection(&mut self, reduction: &Reduction, selection: &Selection) -> Option<Value> {
        let condition = self.vector(&self.body[reduction.exit].operands[0])?;
        let condition = self.code.freeze(condition);
        let picks = if selection.when { condition } else { self.code.not(condition) };
        let (join, none) = selection.search.clone().unwrap_or((Kind::Or, Bits::from_bool(false)));
        let partial = self.accumulator(|this| this.code.splat(Constant::int(none.clone()).into()));
        let next = match selection.search {
            Some(_) => {
                let indices = self.vector(&selection.picked)?;
                self.code.select(picks, indices, partial.into())
            }
            None => self.code.binary(BinaryOp::Or, partial.into(), picks),
        };
        self.code.feed(partial, next.clone(), self.blocks.body);
        self.cite(if selection.search.is_some() { format!("find-index-steps-{join}") } else { "any-of-steps".into() });
        Some(self.at(self.blocks.middle, |this| {
            let joined = this.join(join, Flags::empty(), next);
            let (found, picked) = match selection.search {
                Some(_) => {
                    let last = this.code.freeze(joined);
                    (this.code.compare(IntPredicate::Ne, last.clone(), Constant::int(none).into()), last)
                }
                None => (joined, this.scalar(&selection.picked)),
            };
            this.code.select(found, picked, reduction.start.clone())
        }))
    }

    fn join(&mut self, kind: Kind, flags: Flags, lanes: Value) -> Value {
        use Intrinsic::*;
        let ty = self.code.type_of(&lanes).scalar().clone();
        let reduce = match kind {
            Kind::Add | Kind::Sub => ReduceAdd,
            Kind::Mul => ReduceMul,
            Kind::And => ReduceAnd,
            Kind::Or => ReduceOr,
            Kind::Xor => ReduceXor,
            Kind::SMin => ReduceSMin,
            Kind::SMax => ReduceSMax,
            Kind::UMin => ReduceUMin,
            Kind::UMax => ReduceUMax,
            Kind::FAdd | Kind::FMulAdd => ReduceFAdd,
            Kind::FMul => ReduceFMul,
            Kind::FMin => ReduceFMin,
            Kind::FMax => ReduceFMax,
            Kind::Minimum => ReduceFMinimum,
            Kind::Maximum => ReduceFMaximum,
            _ => {
                let (called, first) =
                    (kind.intrinsic().expect("a selection joins by another kind"), self.code.extract(lanes.clone(), 0));
                return (1..self.code.lanes).fold(first, |joined, lane| {
                    let next = self.code.extract(lanes.clone(), lane);
                    self.code.call(called, flags, ty.clone(), vec![joined, next])
                });
            }
        };
        let start =
            kind.identity(&ty).filter(|_| ty.format().is_some()).map(|identity| Constant::splat(&ty, identity).into());
        self.code.call(reduce, flags, ty, start.into_iter().chain([lanes]).collect())
    }
}

fn join_operator(kind: Kind) -> Op {
    kind.operator().expect("a kind joins by an intrinsic or by an operator")
}
