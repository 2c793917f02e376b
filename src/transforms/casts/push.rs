//! Pushes a cast toward the leaves of the tree that it converts, one proved step for each node.
//!
//! A truncation passes through most integer operations; every cast passes through selects and phis. The tree is
//! rewritten if at most one cast is left to pay for, so casts never multiply.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::{Cast, Fuel, PAIRS};
use crate::ir::{Inst, InstId, Op, Value};
use crate::transforms::Editor;
use crate::transforms::pattern::{Book, Match, book};

pub static STEPS: Book = book!("casts/steps.opt");

/// An operand that the cast moves on to, and the place where it is needed.
type Input = (Value, InstId);

struct Node {
    id: InstId,
    /// `None` for a phi.
    step: Option<Match>,
    inputs: SmallVec<[Input; 2]>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Reach {
    Everywhere,
    /// Only through nodes that have at most one input that is not free.
    Spine,
}

pub fn push(editor: &mut Editor, cast: &Cast, fuel: &mut Fuel) -> Option<Value> {
    let root = cast.own_source(editor)?;
    let whole = grow(editor, cast, root, Reach::Everywhere, fuel);
    let pays = |tree: &Vec<Node>| casts_left(editor, tree) <= 1;
    let tree = Some(whole).filter(pays).or_else(|| Some(grow(editor, cast, root, Reach::Spine, fuel)).filter(pays))?;
    let only_selects = tree.iter().all(|node| matches!(editor[node.id].op, Op::Select | Op::Cast(_)));
    (!tree.is_empty() && (only_selects || cast.may_retype(editor))).then(|| rebuild(editor, cast, tree))
}

/// The nodes that have all their uses in the tree, each before its operands.
fn grow(editor: &Editor, cast: &Cast, root: InstId, reach: Reach, fuel: &mut Fuel) -> Vec<Node> {
    let (mut tree, mut ready) = (Vec::new(), vec![root]);
    let mut uses_seen: FxHashMap<InstId, usize> = FxHashMap::default();
    while let Some(id) = ready.pop().filter(|_| fuel.burn().is_some()) {
        let Some(mut node) = node(editor, cast, id) else { continue };
        node.inputs.retain(|(value, _)| !is_free(editor, cast, value));
        if reach == Reach::Spine && node.inputs.iter().any(|input| *input != node.inputs[0]) {
            continue;
        }
        for operand in node.inputs.iter().filter_map(|(value, _)| editor.definition(value)) {
            let seen = uses_seen.entry(operand).or_default();
            *seen += 1;
            if *seen == editor.uses(operand).len() {
                ready.push(operand);
            }
        }
        tree.push(node);
    }
    tree
}

fn node(editor: &Editor, cast: &Cast, id: InstId) -> Option<Node> {
    if editor[id].op == Op::Phi {
        let inputs =
            editor[id].operands.iter().enumerate().map(|(index, value)| (value.clone(), editor.place_of(id, index)));
        return can_convert_inputs(editor, id).then(|| Node { id, step: None, inputs: inputs.collect() });
    }
    let book = if matches!(editor[id].op, Op::Cast(_)) { &PAIRS } else { &STEPS };
    let converted = cast.of(id.into());
    let looks_inside = |step: &Match| step.inputs().all(|input| input.inst() != Some(id));
    let step = book.find(editor, &converted).filter(looks_inside).or_else(|| STEPS.find(editor, &converted))?;
    let condition = (editor[id].op == Op::Select).into();
    let inputs = step.inputs().skip(condition).filter(|value| *editor.type_of(value) == cast.from);
    Some(Node { id, inputs: inputs.map(|value| (value.clone(), id)).collect(), step: Some(step) })
}

/// A cast that crossed a back edge could circle for ever, and one cannot stand between an `invoke` and its edge.
fn can_convert_inputs(editor: &Editor, phi: InstId) -> bool {
    let position = editor.cfg.position(editor.block(phi));
    editor[phi].blocks.iter().enumerate().all(|(index, &from)| {
        let ends_plainly = matches!(editor[editor.place_of(phi, index)].op, Op::Br | Op::Switch(_));
        ends_plainly && editor.cfg.position(from).is_some_and(|from| Some(from) < position)
    })
}

/// Whether the cast of this value needs no instruction.
fn is_free(editor: &Editor, cast: &Cast, value: &Value) -> bool {
    match editor.definition(value) {
        Some(id) => matches!(editor[id].op, Op::Cast(_)) && undone(editor, cast, value).is_some(),
        None => value.constant().is_some() && editor.folded(&cast.of(value.clone())).is_some(),
    }
}

fn undone(editor: &Editor, cast: &Cast, value: &Value) -> Option<Match> {
    PAIRS.find(editor, &cast.of(value.clone())).filter(Match::is_free)
}

fn casts_left(editor: &Editor, tree: &[Node]) -> usize {
    let inner: FxHashSet<InstId> = tree.iter().map(|node| node.id).collect();
    let is_leaf = |(value, _): &&Input| editor.definition(value).is_none_or(|id| !inner.contains(&id));
    tree.iter().flat_map(|node| &node.inputs).filter(is_leaf).collect::<FxHashSet<_>>().len()
}

/// The casts of the values of a tree, as far as they have been built.
struct Converted<'a> {
    cast: &'a Cast,
    nodes: FxHashMap<Value, Value>,
    leaves: FxHashMap<Input, Value>,
}

impl Converted<'_> {
    fn get(&mut self, editor: &mut Editor, value: &Value, place: InstId) -> Value {
        let convert = || match undone(editor, self.cast, value) {
            Some(pair) => pair.build(editor, place),
            None => editor.build(place, self.cast.of(value.clone())),
        };
        self.nodes
            .get(value)
            .unwrap_or_else(|| self.leaves.entry((value.clone(), place)).or_insert_with(convert))
            .clone()
    }
}

fn rebuild(editor: &mut Editor, cast: &Cast, tree: Vec<Node>) -> Value {
    let mut converted = Converted { cast, nodes: FxHashMap::default(), leaves: FxHashMap::default() };
    for Node { id, step, .. } in tree.into_iter().rev() {
        let value = match step {
            Some(step) => step.build_with(editor, id, |editor, inst| match &inst.operands[..] {
                [input] if inst.op == Op::Cast(cast.op) && inst.flags.is_empty() => converted.get(editor, input, id),
                _ => editor.build(id, inst),
            }),
            None => {
                editor.context.cite(format!("{}-into-select", cast.op));
                let Inst { operands, blocks, .. } = editor[id].clone();
                let inputs = operands
                    .iter()
                    .enumerate()
                    .map(|(index, input)| converted.get(editor, input, editor.place_of(id, index)));
                let phi = Inst::new(Op::Phi, cast.to.clone(), inputs).with_blocks(blocks);
                editor.insert_before(id, phi).into()
            }
        };
        converted.nodes.insert(id.into(), value);
    }
    converted.nodes[&cast.source].clone()
}
