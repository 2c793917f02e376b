//! A function's loops, each seen as the recurrence analyses need it.

use std::ops::Index;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Evolution;
use crate::analysis::loops::Loops;
use crate::ir::{BinaryOp, BlockId, Cfg, DataLayout, Function, Inst, InstId, Op, Value};

pub struct Analysis<'a> {
    pub function: &'a Function,
    pub layout: &'a DataLayout,
    pub cfg: Cfg,
    pub loops: Loops,
    /// Each reachable instruction's block and its position there.
    places: Vec<Option<(BlockId, usize)>>,
    /// The reachable users, once for each use.
    users: Vec<Vec<InstId>>,
}

impl<'a> Analysis<'a> {
    /// Of a definition.
    pub fn new(function: &'a Function, layout: &'a DataLayout) -> Analysis<'a> {
        let cfg = Cfg::new(function);
        let (mut places, mut users) = (vec![None; function.insts.len()], vec![Vec::new(); function.insts.len()]);
        for &block in cfg.order() {
            for (position, &id) in function[block].insts.iter().enumerate() {
                places[id.index()] = Some((block, position));
                function[id].operands.iter().filter_map(Value::inst).for_each(|used| users[used.index()].push(id));
            }
        }
        Analysis { function, layout, loops: Loops::new(&cfg), cfg, places, users }
    }

    /// One of [`Loops::all`], unless its header has not exactly one way in and one way back.
    pub fn body(&self, index: usize) -> Result<Body<'_>, &'static str> {
        let found = &self.loops.all[index];
        let (&[latch], &[a, b]) = (&found.latches[..], self.cfg.predecessors(found.header)) else {
            return Err("the header has more than two predecessors");
        };
        let entry = if a == latch { b } else { a };
        let (invariant, evolutions) = Default::default();
        let mut body = Body { analysis: self, index, header: found.header, entry, latch, invariant, evolutions };
        for id in body.insts() {
            if is_speculable(&body[id].op) && body[id].operands.iter().all(|operand| body.is_invariant(operand)) {
                body.invariant.insert(id);
            }
        }
        body.evolutions = body.phis().filter_map(|phi| Some((phi, body.own_evolution(phi)?))).collect();
        Ok(body)
    }

    pub fn phis(&self, block: BlockId) -> impl Iterator<Item = InstId> {
        self.function[block].insts.iter().copied().take_while(|&id| self.function[id].op == Op::Phi)
    }
}

/// A loop with one entry edge and one latch.
pub struct Body<'a> {
    pub analysis: &'a Analysis<'a>,
    index: usize,
    pub header: BlockId,
    pub entry: BlockId,
    pub latch: BlockId,
    /// The instructions inside that could be computed before the loop.
    invariant: FxHashSet<InstId>,
    /// Of the header's phis that add an invariant to themselves.
    pub(super) evolutions: FxHashMap<InstId, Evolution>,
}

impl<'a> Body<'a> {
    pub fn function(&self) -> &'a Function {
        self.analysis.function
    }

    /// In reverse postorder.
    pub fn blocks(&self) -> &'a [BlockId] {
        &self.analysis.loops.all[self.index].blocks
    }

    pub fn insts(&self) -> impl Iterator<Item = InstId> + use<'a> {
        let function = self.function();
        self.blocks().iter().flat_map(|&block| function[block].insts.iter().copied())
    }

    pub fn phis(&self) -> impl Iterator<Item = InstId> {
        self.analysis.phis(self.header)
    }

    pub fn has_block(&self, block: BlockId) -> bool {
        self.analysis.loops.contains(self.index, block)
    }

    pub fn contains(&self, id: InstId) -> bool {
        self.analysis.places[id.index()].is_some_and(|(block, _)| self.has_block(block))
    }

    /// Whether a reachable instruction is in a loop that is neither this one nor around it.
    pub(super) fn is_in_other_loop(&self, id: InstId) -> bool {
        let loops = &self.analysis.loops;
        loops.innermost(self.block(id)).is_some_and(|index| !loops.contains(index, self.header))
    }

    /// The instruction of the loop that defines a value.
    pub fn inside(&self, value: &Value) -> Option<InstId> {
        value.inst().filter(|&id| self.contains(id))
    }

    pub fn is_invariant(&self, value: &Value) -> bool {
        self.inside(value).is_none_or(|id| self.invariant.contains(&id))
    }

    /// Of a reachable instruction.
    pub fn block(&self, id: InstId) -> BlockId {
        self.place(id).0
    }

    fn place(&self, id: InstId) -> (BlockId, usize) {
        self.analysis.places[id.index()].expect("the instruction is reachable")
    }

    /// Orders instructions so that each comes after those that dominate it.
    pub fn rank(&self, id: InstId) -> impl Ord + use<> {
        let (block, position) = self.place(id);
        (self.analysis.cfg.position(block), position)
    }

    pub fn dominates(&self, above: InstId, below: InstId) -> bool {
        self.analysis.cfg.dominates(self.block(above), self.block(below)) && self.rank(above) < self.rank(below)
    }

    pub fn runs_every_trip(&self, block: BlockId) -> bool {
        self.analysis.cfg.dominates(block, self.latch)
    }

    /// Whether this is a phi of the header, or of the header of a loop inside.
    pub fn is_header_phi(&self, id: InstId) -> bool {
        let (block, loops) = (self.block(id), &self.analysis.loops);
        self[id].op == Op::Phi && loops.innermost(block).is_some_and(|index| loops.all[index].header == block)
    }

    /// Once for each use.
    pub fn users(&self, id: InstId) -> &'a [InstId] {
        &self.analysis.users[id.index()]
    }

    pub fn is_used_outside(&self, id: InstId) -> bool {
        self.users(id).iter().any(|&user| !self.contains(user))
    }

    pub fn incoming(&self, phi: InstId, from: BlockId) -> &'a Value {
        let inst = &self.function()[phi];
        &inst.operands[inst.blocks.iter().position(|&block| block == from).expect("a phi lists each predecessor")]
    }

    pub fn start(&self, phi: InstId) -> &'a Value {
        self.incoming(phi, self.entry)
    }

    pub fn fed_back(&self, phi: InstId) -> &'a Value {
        self.incoming(phi, self.latch)
    }
}

impl Index<InstId> for Body<'_> {
    type Output = Inst;

    fn index(&self, id: InstId) -> &Inst {
        &self.function()[id]
    }
}

/// Whether an operation may run where it did not, and gives the same value each time.
fn is_speculable(op: &Op) -> bool {
    use BinaryOp::*;
    match op {
        Op::Binary(op) => !matches!(op, UDiv | SDiv | URem | SRem),
        _ => matches!(
            op,
            Op::Float(_) | Op::FNeg | Op::ICmp(_) | Op::FCmp(_) | Op::Cast(_) | Op::Select | Op::GetElementPtr(_)
        ),
    }
}
