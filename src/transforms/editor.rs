//! Edits a function's instructions in constant time each, and keeps track of their uses.

use std::ops::Index;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Context;
use crate::analysis::facts::Facts;
use crate::ir::{BlockId, Cfg, Constant, Flags, Function, Inst, InstId, Metadata, Op, Span, Type, Value};

#[derive(Clone, Copy, Debug)]
pub struct Use {
    pub user: InstId,
    pub operand: usize,
}

#[derive(Clone, Default)]
struct Node {
    /// `None` for a sketch.
    block: Option<BlockId>,
    previous: Option<InstId>,
    /// An erased instruction keeps its place, for the sake of the debug records before it.
    erased: bool,
    uses: SmallVec<[Use; 1]>,
    /// Where each operand stands among the uses of its definition.
    slots: SmallVec<[u32; 2]>,
}

/// The blocks' lists of instructions are out of date until [`Editor::finish`]. The graph of blocks is fixed.
pub struct Editor<'e, 'c> {
    pub context: &'e mut Context<'c>,
    pub cfg: Cfg,
    function: &'e mut Function,
    nodes: Vec<Node>,
    first: InstId,
    replacements: FxHashMap<InstId, Value>,
    /// Instructions from this id up were made by the step under way.
    step_start: usize,
}

impl<'e, 'c> Editor<'e, 'c> {
    pub fn new(function: &'e mut Function, context: &'e mut Context<'c>) -> Editor<'e, 'c> {
        let mut nodes = vec![Node::default(); function.insts.len()];
        for block in function.block_ids() {
            let mut previous = None;
            for &id in &function[block].insts {
                nodes[id.index()].block = Some(block);
                nodes[id.index()].previous = previous.replace(id);
            }
        }
        let (cfg, first, step_start) = (Cfg::new(function), function[BlockId::ENTRY].insts[0], nodes.len());
        let mut editor = Editor { context, cfg, function, nodes, first, replacements: Default::default(), step_start };
        for id in (0..step_start as u32).map(InstId) {
            if !editor.is_sketch(id) {
                editor.attach_operands(id);
            }
        }
        editor
    }

    /// For its types and instructions, not for their order.
    pub fn function(&self) -> &Function {
        self.function
    }

    pub fn type_of<'a>(&'a self, value: &'a Value) -> &'a Type {
        self.function.type_of(value)
    }

    pub fn facts(&self, value: &Value) -> Option<Facts> {
        Facts::of(self.function, value)
    }

    /// The reachable instructions. Each comes after its operands, unless it is a phi.
    pub fn order(&self) -> Vec<InstId> {
        let backwards = self.cfg.order().iter().rev().flat_map(|&block| self.backwards(block));
        let mut order: Vec<InstId> = backwards.filter(|&id| !self.is_erased(id)).collect();
        order.reverse();
        order
    }

    pub fn block(&self, id: InstId) -> BlockId {
        self.nodes[id.index()].block.expect("a sketch has no block")
    }

    pub fn is_sketch(&self, id: InstId) -> bool {
        self.nodes[id.index()].block.is_none()
    }

    /// Where an operand is needed: at its user, or for a phi at the end of the block that it comes from.
    pub fn place_of(&self, user: InstId, operand: usize) -> InstId {
        if self[user].op == Op::Phi { self.function.terminator(self[user].blocks[operand]) } else { user }
    }

    /// The operations on floats that the rules were proved for are IEEE's, which some attributes change.
    pub fn has_default_floats(&self) -> bool {
        let attrs = &self.function.attrs.function;
        let is_ieee = |key| attrs.string(key).is_none_or(|modes| modes.split(',').all(|mode| mode == "ieee"));
        !attrs.has("strictfp") && is_ieee("denormal-fp-math") && is_ieee("denormal-fp-math-f32")
    }

    pub fn is_erased(&self, id: InstId) -> bool {
        self.nodes[id.index()].erased
    }

    /// The instruction behind a value, unless it is unreachable: such code may use its own result.
    pub fn definition(&self, value: &Value) -> Option<InstId> {
        value.inst().filter(|id| self.nodes[id.index()].block.is_none_or(|block| self.cfg.position(block).is_some()))
    }

    /// The reachable instruction behind a value, if it does this.
    pub fn defined_by(&self, value: &Value, op: &Op) -> Option<InstId> {
        self.definition(value).filter(|&id| self[id].op == *op)
    }

    pub fn uses(&self, id: InstId) -> &[Use] {
        &self.nodes[id.index()].uses
    }

    /// The user of an instruction that has exactly one use.
    pub fn only_user(&self, id: InstId) -> Option<InstId> {
        match self.uses(id) {
            [only] => Some(only.user),
            _ => None,
        }
    }

    /// An instruction that can be looked at and matched, but is in no block and is nobody's user.
    pub fn sketch(&mut self, inst: Inst) -> InstId {
        self.nodes.push(Node::default());
        self.function.create(inst)
    }

    pub fn insert_before(&mut self, place: InstId, inst: Inst) -> InstId {
        let id = self.sketch(Inst { span: self[place].span, ..inst });
        self.nodes[id.index()].block = self.nodes[place.index()].block;
        self.nodes[id.index()].previous = self.nodes[place.index()].previous.replace(id);
        if place == self.first {
            self.first = id;
        }
        self.attach_operands(id);
        id
    }

    /// The place before every use of a parameter.
    pub fn entry(&self) -> InstId {
        self.first
    }

    pub fn set_flags(&mut self, id: InstId, flags: Flags) {
        self.function[id].flags = flags;
    }

    pub fn set_operand(&mut self, user: InstId, operand: usize, value: Value) {
        self.detach(user, operand);
        self.function[user].operands[operand] = value;
        self.attach(user, operand);
    }

    /// Gives all the uses of `old` to `new`, and erases what that leaves unused.
    pub fn replace(&mut self, old: InstId, new: Value) {
        assert_ne!(new.inst(), Some(old));
        while let Some(&Use { user, operand }) = self.uses(old).last() {
            self.set_operand(user, operand, new.clone());
        }
        if let Some(heir) = new.inst().filter(|&id| id.index() >= self.step_start && self[id].name.is_none()) {
            self.function[heir].name = self.function[old].name.take();
        }
        self.replacements.insert(old, new);
        self.erase(old);
    }

    /// Erases an instruction without uses, then each operand that only computed a value for it.
    fn erase(&mut self, id: InstId) {
        let mut unused = vec![id];
        while let Some(id) = unused.pop() {
            self.nodes[id.index()].erased = true;
            for operand in 0..self[id].operands.len() {
                self.detach(id, operand);
                let definition = self[id].operands[operand].inst();
                unused.extend(definition.filter(|&id| self.uses(id).is_empty() && only_computes(&self[id].op)));
            }
        }
    }

    pub fn erase_if_unused(&mut self, id: InstId) {
        if !self.is_erased(id) && self.uses(id).is_empty() {
            self.erase(id);
        }
    }

    /// The instructions that the step under way has inserted and not erased.
    pub fn inserted(&self) -> impl DoubleEndedIterator<Item = InstId> {
        let ids = (self.step_start as u32..self.nodes.len() as u32).map(InstId);
        ids.filter(|&id| !self.is_sketch(id) && !self.is_erased(id))
    }

    /// Ends a step that rewrote the instruction at `span`.
    pub fn end_step(&mut self, span: Span) {
        self.step_start = self.nodes.len();
        let snapshot = self.context.observer.is_some().then(|| {
            let mut snapshot = self.function.clone();
            lay_out(&mut snapshot, &self.nodes, &self.replacements);
            snapshot
        });
        self.context.end_step(span, || snapshot.expect("an observer asks for it"));
    }

    pub fn finish(self) {
        lay_out(self.function, &self.nodes, &self.replacements);
    }

    fn backwards(&self, block: BlockId) -> impl Iterator<Item = InstId> {
        backwards(&self.nodes, self.function.terminator(block))
    }

    fn attach_operands(&mut self, user: InstId) {
        let count = self[user].operands.len();
        self.nodes[user.index()].slots.resize(count, 0);
        (0..count).for_each(|operand| self.attach(user, operand));
    }

    fn attach(&mut self, user: InstId, operand: usize) {
        if let Some(definition) = self[user].operands[operand].inst() {
            self.nodes[user.index()].slots[operand] = self.uses(definition).len() as u32;
            self.nodes[definition.index()].uses.push(Use { user, operand });
        }
    }

    fn detach(&mut self, user: InstId, operand: usize) {
        if let Some(definition) = self[user].operands[operand].inst() {
            let slot = self.nodes[user.index()].slots[operand];
            self.nodes[definition.index()].uses.swap_remove(slot as usize);
            if let Some(&moved) = self.uses(definition).get(slot as usize) {
                self.nodes[moved.user.index()].slots[moved.operand] = slot;
            }
        }
    }
}

impl Index<InstId> for Editor<'_, '_> {
    type Output = Inst;

    fn index(&self, id: InstId) -> &Inst {
        &self.function[id]
    }
}

/// Whether an operation has no effect but its result and, at worst, undefined behaviour.
pub fn only_computes(op: &Op) -> bool {
    use crate::ir::Intrinsic::{Ceil, Ctlz, FAbs, Floor, NearbyInt, Rint, Round, RoundEven, Trunc};
    match op {
        Op::Binary(_) | Op::Float(_) | Op::FNeg | Op::ICmp(_) | Op::FCmp(_) | Op::Cast(_) => true,
        Op::Select | Op::Freeze | Op::Phi | Op::ExtractElement | Op::InsertElement | Op::Shuffle(_) => true,
        Op::Call(call) if call.bundles.is_empty() => {
            matches!(op.intrinsic(), Some(Ceil | Ctlz | FAbs | Floor | NearbyInt | Rint | Round | RoundEven | Trunc))
        }
        _ => false,
    }
}

fn backwards(nodes: &[Node], last: InstId) -> impl Iterator<Item = InstId> {
    std::iter::successors(Some(last), |id| nodes[id.index()].previous)
}

/// Writes each block's list of instructions, and moves debug records off those that are gone.
fn lay_out(function: &mut Function, nodes: &[Node], replacements: &FxHashMap<InstId, Value>) {
    for block in function.block_ids() {
        let mut insts: Vec<InstId> = backwards(nodes, function.terminator(block)).collect();
        insts.reverse();
        let mut records = Vec::new();
        insts.retain(|&id| {
            records.append(&mut function[id].debug);
            let stays = !nodes[id.index()].erased;
            if stays && !records.is_empty() {
                let values = records.iter_mut().flat_map(|record| &mut record.arguments).flat_map(values_in);
                values.for_each(|value| *value = surviving(function, nodes, replacements, value));
                function[id].debug = std::mem::take(&mut records);
            }
            stays
        });
        function[block].insts = insts;
    }
}

fn values_in(metadata: &mut Metadata) -> &mut [Value] {
    match metadata {
        Metadata::Value(value) => std::slice::from_mut(value),
        Metadata::ArgList(values) => values,
        _ => &mut [],
    }
}

/// What now stands for a value that a debug record names: poison if nothing does.
fn surviving(function: &Function, nodes: &[Node], replacements: &FxHashMap<InstId, Value>, value: &Value) -> Value {
    let mut heirs = std::iter::successors(Some(value), |value| replacements.get(&value.inst()?));
    let heir = heirs.find(|value| value.inst().is_none_or(|id| !nodes[id.index()].erased));
    heir.cloned().unwrap_or_else(|| Constant::poison(function.type_of(value)).into())
}
