//! Rewrites the source toward the target, as far as its flags license.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::graph::{Graph, Kind, Node, NodeId};
use super::licence::{Licence, Rewrite, licence};
use super::region::{Region, is_negation};
use crate::ir::{Cfg, Constant, Flags, FloatPredicate, Function, Inst, InstId, Op, Type, Value};
use crate::num::Bits;

/// How many of the target's nodes are tried for one of the source's.
const MOST_CANDIDATES: usize = 8;

#[derive(Default)]
pub struct Findings {
    /// What the rewrites lean on. With none, the source is unchanged.
    pub flags: Flags,
    /// Whether a rewrite reads a value that may be undef more often than the source did.
    pub rereads_undef: bool,
    /// The constants of the target that are folded from the source's, and rounded.
    pub rounds_constants: bool,
    /// The target's instructions that licensed rewrites made.
    pub made: FxHashSet<InstId>,
    /// Of the source and of the target: the instructions of rewrites that lack a flag.
    pub denied: [FxHashSet<InstId>; 2],
    /// The rewrite flags that the target adds to operations that it keeps.
    pub gained: Flags,
    /// Whether the target has every operation of the source that has a rewrite flag.
    pub keeps_all: bool,
    /// How many whole expressions were neither kept nor rewritten.
    unmatched: usize,
}

/// A licensed rewrite, detached from the source's graph so that it can grow.
struct Plan {
    root: NodeId,
    /// Operands first, each with the flags that it may have.
    inner: Vec<(NodeId, Flags)>,
    /// For each of the target's leaves, the source's.
    leaves: FxHashMap<NodeId, NodeId>,
    common: Flags,
    is_negated: bool,
}

struct Rewriter<'a> {
    function: Function,
    source: Graph,
    target: &'a Graph,
    /// The target's nodes, by the size of their estimates.
    by_estimate: Vec<NodeId>,
    /// By shape: the flags of the target's nodes.
    kept: FxHashMap<u64, Flags>,
    /// The instructions of the block in progress.
    placed: Vec<InstId>,
    findings: Findings,
    /// The instructions whose only use is in a larger expression with a rewrite flag.
    parts: FxHashSet<InstId>,
    rewrites_parts: bool,
}

/// One or two ways to rewrite the source, the likelier first.
///
/// A part may equal something in the target by chance, so parts are rewritten only if whole expressions do not match.
pub fn rewritings(source: &Function, target: &Function) -> Vec<(Function, Findings)> {
    let whole = rewrite_once(source, target, false);
    let by_parts = (whole.1.unmatched > 0).then(|| rewrite_once(source, target, true));
    let by_parts =
        by_parts.filter(|(function, findings)| *function != whole.0 || findings.unmatched < whole.1.unmatched);
    [whole].into_iter().chain(by_parts).sorted_by_key(|(_, findings)| findings.unmatched).collect()
}

fn parts(function: &Function) -> FxHashSet<InstId> {
    let insts = || function.inst_ids().map(|id| &function[id]);
    let uses = insts().flat_map(|inst| &inst.operands).filter_map(Value::inst).counts();
    let flagged = insts().filter(|inst| inst.flags.intersects(Flags::REWRITE) && Kind::of(&inst.op).is_some());
    flagged.flat_map(|inst| &inst.operands).filter_map(Value::inst).filter(|id| uses[id] == 1).collect()
}

fn rewrite_once(source: &Function, target: &Function, rewrites_parts: bool) -> (Function, Findings) {
    let mut graph = Graph::default();
    for &block in Cfg::new(target).order() {
        target[block].insts.iter().for_each(|&id| _ = graph.add(target, block, id));
    }
    let mut by_estimate: Vec<NodeId> = (0..graph.nodes.len()).collect();
    by_estimate.sort_by(|&a, &b| graph[a].estimate.abs().total_cmp(&graph[b].estimate.abs()));
    let mut kept: FxHashMap<u64, Flags> = FxHashMap::default();
    graph.nodes.iter().for_each(|node| *kept.entry(node.hashes.shape).or_default() |= node.flags);
    let mut rewriter = Rewriter {
        function: source.clone(),
        source: Graph::default(),
        target: &graph,
        by_estimate,
        kept,
        placed: Vec::new(),
        parts: parts(source),
        rewrites_parts,
        findings: Findings { keeps_all: true, ..Findings::default() },
    };
    for &block in Cfg::new(source).order() {
        for &id in &source[block].insts {
            let lanes = rewriter.source.add(source, block, id);
            rewriter.instruction(id, lanes);
            rewriter.placed.push(id);
        }
        rewriter.function[block].insts = std::mem::take(&mut rewriter.placed);
    }
    rewriter.findings.gained = rewriter.gained_flags();
    (rewriter.function, rewriter.findings)
}

impl Rewriter<'_> {
    fn gained_flags(&self) -> Flags {
        let mut had: FxHashMap<u64, Flags> = FxHashMap::default();
        for node in self.source.nodes.iter().filter(|node| !is_negation(&self.source, node)) {
            *had.entry(node.hashes.shape).or_default() |= node.flags;
        }
        had.iter().filter_map(|(shape, &flags)| Some(*self.kept.get(shape)? - flags)).collect::<Flags>()
            & Flags::REWRITE
    }

    fn instruction(&mut self, id: InstId, mut lanes: Vec<NodeId>) {
        let mut replaced = Vec::new();
        for (lane, node) in (0..).zip(&mut lanes) {
            if let Some(plan) = self.plan(*node) {
                *node = self.carry_out(&plan);
                replaced.push((lane, self.value_of(*node)));
            }
        }
        if replaced.is_empty() {
            return;
        }
        let (old, ty) = (self.function[id].clone(), self.function[id].ty.clone());
        let old = self.place(old);
        let new = replaced.into_iter().fold(old.clone(), |whole, (lane, value)| match ty.lanes() {
            Some(_) => self.place(Inst::new(Op::InsertElement, ty.clone(), [whole, value, lane_index(lane)])),
            None => value,
        });
        // The source as written is one of its meanings, so where that is poison the result stays poison.
        let guard = Inst::new(Op::FCmp(FloatPredicate::True), ty.with_scalar(Type::BOOL), [old.clone(), old]);
        let guard = self.place(guard);
        self.function[id] = Inst::new(Op::Select, ty, [guard, new.clone(), new]);
        for (lane, node) in (0..).zip(&mut lanes) {
            self.source.nodes.push(Node { place: Some((id.into(), lane)), ..self.source[*node].clone() });
            *node = self.source.nodes.len() - 1;
        }
        self.source.set_lanes(id, lanes);
    }

    fn candidates(&self, node: &Node) -> Vec<NodeId> {
        let size = node.estimate.abs();
        let (tolerance, reach) = ((1.0 + size) * node.error(), (1.0 + size.max(node.bulk)) * node.error());
        let distance = |&id: &NodeId| self.target[id].estimate.abs() - size;
        let first = self.by_estimate.partition_point(|id| distance(id) < -reach);
        let near = self.by_estimate[first..].iter().copied().take_while(|id| distance(id) <= reach);
        let mut near: Vec<NodeId> = near.filter(|&id| self.target[id].format == node.format).take(256).collect();
        // Of nodes with one value, the last is the one that the target goes on with.
        let rank = |id: &NodeId| {
            let is_negated = self.target[*id].estimate * node.estimate < 0.0;
            ((distance(id).abs() / tolerance * 16.0) as u32, is_negated, std::cmp::Reverse(*id))
        };
        near.sort_by_key(rank);
        near.truncate(MOST_CANDIDATES);
        near
    }

    fn plan(&mut self, id: NodeId) -> Option<Plan> {
        let node = &self.source[id];
        if !node.flags.intersects(Flags::REWRITE) || self.kept.contains_key(&node.hashes.shape) {
            return None;
        }
        self.findings.keeps_all = false;
        let is_part = node.inst.is_some_and(|inst| self.parts.contains(&inst));
        if is_part && !self.rewrites_parts {
            return None;
        }
        // Where constants far larger than the result cancel, folding may round it beyond recognition.
        let is_swamped = !node.bulk.is_finite() || node.bulk * node.error() > 2.0 * (1.0 + node.estimate.abs());
        let may_round = || Region::whole(&self.source, id).polynomial(|_| false).is_none_or(|it| it.is_rounded());
        let (mut denied, mut doubt) = (None, (is_swamped && may_round()).then_some(true));
        for candidate in self.candidates(node) {
            match licence(&self.source, id, self.target, candidate) {
                Licence::Granted(rewrite, _) if rewrite.old.operations().next().is_none() => {}
                Licence::Granted(rewrite, flags) => return Some(self.findings.accept(&self.function, &rewrite, flags)),
                Licence::Denied(rewrite) => denied = denied.or(Some(rewrite)),
                Licence::Doubtful { rounds_constants } => doubt = doubt.max(Some(rounds_constants)),
                Licence::None => {}
            }
        }
        self.findings.unmatched += usize::from(!is_part);
        self.findings.rounds_constants |= doubt == Some(true);
        // An earlier rewrite may have matched by chance, and taken away the flags that this one needs.
        let is_sure = !is_part && doubt.is_none() && self.findings.flags.is_empty();
        let Rewrite { old, new, .. } = denied.filter(|_| is_sure)?;
        self.findings.denied.iter_mut().zip([old, new]).for_each(|(set, region)| set.extend(insts(&region)));
        None
    }

    /// Adds the target's operations to the source, with the flags that carry over.
    fn carry_out(&mut self, plan: &Plan) -> NodeId {
        let mut copies = plan.leaves.clone();
        for &(id, allowed) in &plan.inner {
            let node = &self.target[id];
            let copy = match &node.kind {
                Kind::Constant(bits) => self.source.constant(node.format, bits.clone()),
                kind => {
                    let operands: Vec<NodeId> = node.operands.iter().map(|operand| copies[operand]).collect();
                    self.emit(kind.clone(), allowed & (node.flags | Flags::REWRITE), &operands)
                }
            };
            copies.insert(id, copy);
        }
        let root = copies[&plan.root];
        if plan.is_negated { self.emit(Kind::Negate, plan.common & Flags::NSZ, &[root]) } else { root }
    }

    fn emit(&mut self, kind: Kind, flags: Flags, operands: &[NodeId]) -> NodeId {
        let values: Vec<Value> = operands.iter().map(|&operand| self.value_of(operand)).collect();
        let ty = Type::Float(self.source[operands[0]].format);
        let value = self.place(Inst::new(kind.op(&ty), ty, values).with_flags(flags));
        let node = self.source.operation(kind, flags, operands, None);
        self.source.nodes[node].place = Some((value, 0));
        node
    }

    fn value_of(&mut self, node: NodeId) -> Value {
        let (value, lane) = self.source[node].place.clone().expect("only a node with a place is a leaf");
        match self.function.type_of(&value).clone() {
            Type::Vector(_, element) => {
                self.place(Inst::new(Op::ExtractElement, (*element).clone(), [value, lane_index(lane)]))
            }
            _ => value,
        }
    }

    fn place(&mut self, inst: Inst) -> Value {
        let id = self.function.create(inst);
        self.placed.push(id);
        id.into()
    }
}

impl Findings {
    fn accept(&mut self, source: &Function, rewrite: &Rewrite, flags: Flags) -> Plan {
        let (old, new) = (&rewrite.old, &rewrite.new);
        let named: FxHashMap<u64, NodeId> = old.leaves.iter().map(|(&id, &name)| (name, id)).collect();
        let before = old.reads();
        let mut reread = new.reads().into_iter().filter(|(name, count)| *count > before[name]);
        self.rereads_undef |= reread.any(|(name, _)| {
            old.graph[named[&name]].place.as_ref().is_none_or(|(value, _)| may_be_undef(source, value))
        });
        self.flags |= flags;
        self.rounds_constants |= rewrite.rounds_constants;
        self.made.extend(insts(new));
        insts(old).for_each(|inst| _ = self.denied[0].remove(&inst));
        let common = old.common_flags() | if rewrite.frees_zeros() { Flags::NSZ } else { Flags::empty() };
        let leaves = new.leaves.iter().map(|(&id, name)| (id, named[name])).collect();
        Plan {
            root: new.root,
            inner: new.inner.iter().map(|&id| (id, common | rewrite.kept_flags(&new.graph[id]))).collect(),
            leaves,
            common,
            is_negated: rewrite.is_negated,
        }
    }
}

fn insts<'a>(region: &'a Region) -> impl Iterator<Item = InstId> + 'a {
    region.operations().filter_map(|node| node.inst)
}

fn lane_index(lane: u32) -> Value {
    Constant::int(Bits::new(32, lane.into())).into()
}

/// Whether an argument or a constant that may be undef flows into the value.
fn may_be_undef(function: &Function, value: &Value) -> bool {
    let (mut pending, mut seen) = (vec![value], FxHashSet::default());
    while let Some(value) = pending.pop() {
        match value {
            Value::Param(index) if !function.attrs.params[*index as usize].has("noundef") => return true,
            Value::Const(constant) if holds_undef(constant) => return true,
            Value::Inst(id) if seen.insert(*id) && !matches!(function[*id].op, Op::Freeze | Op::Load(_)) => {
                pending.extend(&function[*id].operands);
            }
            _ => {}
        }
    }
    false
}

fn holds_undef(constant: &Constant) -> bool {
    use crate::ir::ConstantKind::{Aggregate, Undef};
    *constant.kind() == Undef || matches!(constant.kind(), Aggregate(parts) if parts.iter().any(holds_undef))
}
