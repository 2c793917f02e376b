//! The blocks around the vector loop, and the values that pass from it to the scalar loop and the exit.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Changes;
use super::code::{Code, number};
use super::widen::{Blocks, Memo, Vectorizer, is_number};
use crate::analysis::recurrence::{Body, Induction, Recurrence, Step, Trips};
use crate::ir::{BinaryOp, BlockId, Flags, Function, Inst, InstId, IntPredicate, Op, Type, Value};
use crate::transforms::{Context, Guard};

/// The new blocks, complete but not yet reached from the old.
struct Built {
    check: BlockId,
    scalar_preheader: BlockId,
    exit: BlockId,
    /// For each header phi its new start, and for each value that leaves the loop its phi in `exit`.
    starts: Vec<(InstId, InstId)>,
    results: Vec<(InstId, InstId)>,
}

/// Gives the lemmas that it rests on. On failure it has only added blocks and instructions, none of them reached.
pub fn vectorize(
    body: &Body,
    function: &mut Function,
    context: &Context,
    changes: &mut Changes,
) -> Option<Vec<String>> {
    let (lanes, trips) = (context.vector_width, body.trips()?);
    let recurrences: FxHashMap<_, _> = body.classify().into_iter().collect();
    let is_usable = |recurrence: &Recurrence| match recurrence {
        Recurrence::Induction(induction) => context.meets(Guard::InductionsDoNotWrap, induction.assumes.is_empty()),
        other => !matches!(other, Recurrence::None(_)),
    };
    let entered_once = body.function().successors(body.entry).iter().filter(|&&next| next == body.header).count() == 1;
    let is_entered_plainly =
        entered_once && matches!(body[body.function().terminator(body.entry)].op, Op::Br | Op::Switch(_));
    let width = trips.stride.width();
    (is_entered_plainly && recurrences.values().all(is_usable) && lanes.ilog2() + 1 < width).then_some(())?;
    let span = body[body.function().terminator(body.latch)].span;
    let mut code = Code { function, block: BlockId::ENTRY, lanes, span, renamed: &changes.values };
    let [check, preheader, vector_body, middle] =
        ["loop.preheader", "vector.ph", "vector.body", "middle.block"].map(|name| code.add_block(name));
    let index = code.phi(vector_body, "index", vec![(number(width, 0), preheader)]).into();
    let blocks = Blocks { check, preheader, body: vector_body, middle };
    let (lemmas, memo) = (Vec::new(), Memo::default());
    let mut vectorizer = Vectorizer { body, recurrences: &recurrences, context, code, blocks, index, lemmas, memo };
    let built = vectorizer.build(&trips)?;
    let lemmas = vectorizer.lemmas;
    connect(body, function, &built, changes);
    Some(lemmas)
}

impl Vectorizer<'_, '_> {
    fn build(&mut self, trips: &Trips) -> Option<Built> {
        let (body, blocks) = (self.body, self.blocks);
        let leaving = body.insts().filter(|&id| body.is_used_outside(id)).collect_vec();
        let is_reduced =
            |id| self.recurrences.values().any(|it| matches!(it, Recurrence::Reduction(it) if it.exit == id));
        let are_at_hand = leaving.iter().all(|&id| is_number(&body[id].ty) || is_reduced(id));
        // Otherwise the scalar loop runs at least the last trip.
        let may_finish = are_at_hand && self.context.meets(Guard::CountIsExact, trips.is_exact());
        let count = self.at(blocks.check, |this| this.trip_count(trips));
        let covered = self.at(blocks.preheader, |this| this.whole_passes(count.clone(), may_finish));
        self.code.block = blocks.body;
        let (mut reduced, mut spoiled) = (FxHashMap::default(), Vec::new());
        for phi in body.phis() {
            if let Recurrence::Reduction(reduction) = &self.recurrences[&phi] {
                let result = self.reduction(phi, reduction)?;
                reduced.insert(reduction.exit, result.value);
                spoiled.extend(result.spoiled);
            }
        }
        self.code.block = blocks.middle;
        let resumed: Vec<_> =
            body.phis().map(|phi| self.resume_value(phi, &covered, &reduced)).collect::<Option<_>>()?;
        let finals = leaving.iter().filter(|_| may_finish).map(|&id| self.last_value(&id.into(), &reduced));
        let finals: Vec<_> = finals.collect::<Option<_>>()?;
        let retry = spoiled.into_iter().reduce(|a, b| self.code.binary(BinaryOp::Or, a, b));
        let done = if retry.is_some() { self.code.add_block("vector.done") } else { blocks.middle };
        let [scalar_preheader, exit] = ["scalar.ph", "loop.exit"].map(|name| self.code.add_block(name));
        self.close_vector_loop(count.clone(), covered.clone(), may_finish, scalar_preheader);
        self.code.block = blocks.middle;
        let mut restarts = vec![blocks.check];
        if retry.is_some() {
            self.code.branch(retry, &[scalar_preheader, done]);
            restarts.push(blocks.middle);
        }
        self.code.block = done;
        let is_finished = may_finish.then(|| self.code.compare(IntPredicate::Eq, count, covered));
        let is_finished = is_finished.map(|value| self.code.named("cmp.n", value));
        self.code.branch(is_finished, &[exit, scalar_preheader][usize::from(!may_finish)..]);
        let starts = body.phis().zip(resumed).map(|(phi, resumed)| {
            let afresh = restarts.iter().map(|&from| (body.start(phi).clone(), from));
            let name = if matches!(self.recurrences[&phi], Recurrence::Reduction(_)) {
                "bc.merge.rdx"
            } else {
                "bc.resume.val"
            };
            (phi, self.code.phi(scalar_preheader, name, std::iter::once((resumed, done)).chain(afresh).collect()))
        });
        let starts = starts.collect();
        let results = leaving.iter().enumerate().map(|(position, &id)| {
            let incoming =
                std::iter::once((id.into(), body.latch)).chain(finals.get(position).map(|last| (last.clone(), done)));
            (id, self.code.phi(exit, "lcssa", incoming.collect()))
        });
        Some(Built { check: blocks.check, scalar_preheader, exit, starts, results: results.collect() })
    }

    /// How many trips the vector loop covers.
    fn whole_passes(&mut self, count: Value, may_finish: bool) -> Value {
        let width = self.code.type_of(&count).int_width().expect("a count is an integer");
        let available = self.code.binary(BinaryOp::Sub, count, number(width, !may_finish));
        let spare = self.code.binary(BinaryOp::URem, available.clone(), number(width, self.code.lanes));
        let spare = self.code.named("n.mod.vf", spare);
        let covered = self.code.binary(BinaryOp::Sub, available, spare);
        self.code.named("n.vec", covered)
    }

    /// Ends the three blocks up to the middle one.
    fn close_vector_loop(&mut self, count: Value, covered: Value, may_finish: bool, scalar_preheader: BlockId) {
        let (blocks, ty) = (self.blocks, self.code.type_of(&count));
        let lanes = number(ty.int_width().expect("a count is an integer"), self.code.lanes);
        self.code.block = blocks.check;
        let too_few =
            self.code.compare(if may_finish { IntPredicate::Ult } else { IntPredicate::Ule }, count, lanes.clone());
        let too_few = self.code.named("min.iters.check", too_few);
        let bypass = self.memo.bypasses.drain(..).fold(too_few, |any, next| self.code.binary(BinaryOp::Or, any, next));
        self.code.branch(Some(bypass), &[scalar_preheader, blocks.preheader]);
        self.code.block = blocks.preheader;
        self.code.branch(None, &[blocks.body]);
        self.code.block = blocks.body;
        let next = self
            .code
            .append(Inst::new(Op::Binary(BinaryOp::Add), ty, [self.index.clone(), lanes]).with_flags(Flags::NUW));
        let next = self.code.named("index.next", next);
        self.code.feed(self.index.inst().expect("the index is a phi"), next.clone(), blocks.body);
        let is_last = self.code.compare(IntPredicate::Eq, next, covered);
        self.code.branch(Some(is_last), &[blocks.middle, blocks.body]);
    }

    /// A header phi on the first trip after the vector loop.
    fn resume_value(&mut self, phi: InstId, covered: &Value, reduced: &FxHashMap<InstId, Value>) -> Option<Value> {
        match &self.recurrences[&phi] {
            Recurrence::Induction(Induction { step: Step::Integer(_) | Step::Pointer(_), .. }) => {
                Some(self.at(self.blocks.preheader, |this| this.induction_at(phi, covered.clone())))
            }
            _ => self.last_value(self.body.fed_back(phi), reduced),
        }
    }

    /// A value on the last trip that the vector loop covers.
    fn last_value(&mut self, value: &Value, reduced: &FxHashMap<InstId, Value>) -> Option<Value> {
        if let Some(result) = value.inst().and_then(|id| reduced.get(&id)) {
            return Some(result.clone());
        }
        let vector = self.vector(value)?;
        Some(self.code.extract(vector, self.code.lanes - 1))
    }
}

/// Puts the new blocks in the way into the old loop and in the way out of it.
fn connect(body: &Body, function: &mut Function, built: &Built, changes: &mut Changes) {
    let entry = changes.exits.get(&body.entry).copied().unwrap_or(body.entry);
    let latch = function.terminator(body.latch);
    let after = *function[latch].blocks.iter().find(|&&next| next != body.header).expect("the latch leaves the loop");
    for &(value, result) in &built.results {
        for &user in body.users(value).iter().filter(|&&user| !body.contains(user)) {
            let uses = function[user].operands.iter_mut().filter(|operand| operand.inst() == Some(value));
            uses.for_each(|operand| *operand = result.into());
        }
        changes.values.insert(value, result.into());
    }
    for &(phi, start) in &built.starts {
        let position = function[phi].blocks.iter().position(|&from| from == entry).expect("a phi lists the entry");
        function[phi].operands[position] = start.into();
        function[phi].blocks[position] = built.scalar_preheader;
    }
    body.analysis.phis(after).for_each(|phi| redirect(&mut function[phi], body.latch, built.exit));
    let way_in = function.terminator(entry);
    redirect(&mut function[way_in], body.header, built.check);
    redirect(&mut function[latch], after, built.exit);
    for (from, to) in [(built.scalar_preheader, body.header), (built.exit, after)] {
        function.append(from, Inst::new(Op::Br, Type::Void, []).with_blocks([to]));
    }
    changes.exits.insert(body.latch, built.exit);
}

fn redirect(inst: &mut Inst, from: BlockId, to: BlockId) {
    inst.blocks.iter_mut().filter(|block| **block == from).for_each(|block| *block = to);
}
