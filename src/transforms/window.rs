//! Proves a step on the few instructions in which the function before it and the function after it differ.
//!
//! They become a straight-line pair that takes what they use as arguments, and returns what the rest uses of them.
//! If that pair refines for all arguments, so does the function, whatever loops, memory or calls surround them.

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::editor::only_computes;
use crate::ir::{
    Attr, Attrs, BinaryOp, BlockId, CastOp, Cfg, Constant, Flags, Function, Inst, InstId, Module, Op, Param, Type,
    Value,
};
use crate::refine::{self, Side, Verdict};

/// How many definitions deep the unchanged operands are taken in: none at first, then more than known bits look at.
const CONTEXTS: [u32; 2] = [0, 8];
/// The share of the timeout that one window gets.
const SHARE: u32 = 4;

/// The flags modulo which a step is proved; `None` says nothing of it. An instruction that stays must keep its id.
pub fn prove_locally(module: &Module, sides: [&Function; 2], options: &refine::Options) -> Option<Flags> {
    let mut window = Window::new(sides)?;
    let options = refine::Options {
        timeout: options.timeout / SHARE,
        undef_inputs: true,
        poison_inputs: true,
        ..options.clone()
    };
    for depth in CONTEXTS {
        if !window.deepen(depth) && depth > 0 {
            break;
        }
        let [source, target] = &window.pair();
        let [source, target] = [source, target].map(|function| Side { module, function });
        if let Verdict::Proved(flags) = refine::check(source, target, &options) {
            return Some(flags);
        }
    }
    None
}

struct Window<'a> {
    sides: [&'a Function; 2],
    /// The reachable instructions of each side, in reverse postorder.
    orders: [Vec<InstId>; 2],
    /// Those that are reachable on both.
    common: FxHashSet<InstId>,
    members: FxHashSet<InstId>,
}

/// Whether an instruction means the same wherever it runs, and is never undefined.
fn can_move(function: &Function, id: InstId) -> bool {
    use BinaryOp::{SDiv, SRem, UDiv, URem};
    let inst = &function[id];
    let is_pinned = matches!(inst.op, Op::Phi | Op::Freeze | Op::Call(_) | Op::Binary(UDiv | SDiv | URem | SRem));
    let mut types = inst.operands.iter().map(|operand| function.type_of(operand)).chain([&inst.ty]);
    let is_copy = inst.op == Op::Cast(CastOp::BitCast) && types.clone().all_equal();
    is_copy
        || only_computes(&inst.op) && !is_pinned && types.all(|ty| matches!(ty.scalar(), Type::Int(_) | Type::Float(_)))
}

fn differ_only_in_operands(sides: [&Function; 2], id: InstId) -> bool {
    let [a, b] = sides.map(|side| &side[id]);
    let [old, new] = sides.map(|side| side[id].operands.iter().map(|operand| side.type_of(operand)));
    (&a.op, a.flags, &a.ty, &a.blocks, &a.metadata) == (&b.op, b.flags, &b.ty, &b.blocks, &b.metadata) && old.eq(new)
}

impl<'a> Window<'a> {
    /// `None` if the sides differ in more than instructions that can move, and in the operands of the others.
    fn new(sides: [&'a Function; 2]) -> Option<Window<'a>> {
        let [before, after] = sides;
        let placed = sides.map(|side| {
            let cfg = Cfg::new(side);
            cfg.order().iter().flat_map(|&block| side[block].insts.iter().map(move |&id| (block, id))).collect_vec()
        });
        let [old, new] = placed.each_ref().map(|side| side.iter().map(|&(_, id)| id).collect::<FxHashSet<_>>());
        let (common, mut members) = (&old & &new, &old ^ &new);
        let [stayed, still_there] = placed.each_ref().map(|side| side.iter().filter(|(_, id)| common.contains(id)));
        let alike = (&before.params, &before.attrs) == (&after.params, &after.attrs) && stayed.eq(still_there);
        (alike && !before.attrs.function.has("strictfp")).then_some(())?;
        for &id in &common {
            let (a, b) = (&before[id], &after[id]);
            let replaced = |(x, y): (&Value, &Value)| x == y || x.inst().is_some_and(|id| !common.contains(&id));
            if !differ_only_in_operands(sides, id)
                || can_move(before, id) && !a.operands.iter().zip(&b.operands).all(replaced)
            {
                (a.ty == b.ty).then_some(())?;
                members.insert(id);
            }
        }
        let window =
            Window { sides, orders: placed.map(|side| side.into_iter().map(|(_, id)| id).collect()), common, members };
        let is_movable = (0..2).all(|side| window.members_of(side).all(|id| can_move(sides[side], id)));
        is_movable.then_some(window)
    }

    fn members_of(&self, side: usize) -> impl Iterator<Item = InstId> {
        self.orders[side].iter().copied().filter(|id| self.members.contains(id))
    }

    fn instructions(&self) -> impl Iterator<Item = &'a Inst> {
        (0..2).flat_map(move |side| self.members_of(side).map(move |id| &self.sides[side][id]))
    }

    /// Takes in the definitions of operands. Says whether there were any.
    fn deepen(&mut self, depth: u32) -> bool {
        let (size, mut frontier) = (self.members.len(), self.instructions().collect_vec());
        for _ in 0..depth {
            let operands = frontier.iter().flat_map(|inst| &inst.operands).filter_map(Value::inst);
            let taken = operands.filter(|&id| {
                self.common.contains(&id) && self.sides.iter().all(|side| can_move(side, id)) && self.members.insert(id)
            });
            frontier = taken.flat_map(|id| self.sides.map(|side| &side[id])).collect();
        }
        self.members.len() > size
    }

    /// What each instruction outside the window uses, before and after, unless that is plainly the same.
    fn results(&self) -> IndexSet<[&'a Value; 2], FxBuildHasher> {
        let [before, after] = self.sides;
        // A float may hold a choice, which the source has to make as the target does for all its users.
        let mut same = FxHashSet::default();
        let is_same = |same: &FxHashSet<InstId>, old: &Value, new: &Value| {
            old == new && old.inst().is_none_or(|id| !self.members.contains(&id) || same.contains(&id))
        };
        for id in self.members_of(0).filter(|id| self.common.contains(id)) {
            let (a, b) = (&before[id], &after[id]);
            let same_operands = a.operands.iter().zip(&b.operands).all(|(old, new)| is_same(&same, old, new));
            if differ_only_in_operands(self.sides, id) && same_operands && !a.ty.is_floating() {
                same.insert(id);
            }
        }
        let outside = self.orders[0].iter().filter(|id| !self.members.contains(id));
        let uses = outside.flat_map(|&id| before[id].operands.iter().zip(&after[id].operands));
        uses.filter(|(old, new)| !is_same(&same, old, new)).map(<[_; 2]>::from).collect()
    }

    fn pair(&self) -> [Function; 2] {
        let results = self.results();
        let used = self.instructions().flat_map(|inst| &inst.operands).chain(results.iter().flatten().copied());
        let is_outside =
            |value: &&Value| value.constant().is_none() && value.inst().is_none_or(|id| !self.members.contains(&id));
        let inputs = used.filter(is_outside).unique().collect_vec();
        [0, 1].map(|side| self.function(side, &inputs, results.iter().map(|result| result[side])))
    }

    fn function<'v>(&self, side: usize, inputs: &[&Value], results: impl Iterator<Item = &'v Value>) -> Function {
        let (whole, after) = (self.sides[side], self.sides[1]);
        let params = inputs.iter().map(|input| Param { ty: after.type_of(input).clone(), name: None });
        let mut function = Function::new(whole.name.clone(), Type::Void, params.collect());
        function.attrs.function = kept(&whole.attrs.function, |attr| matches!(attr, Attr::String(..)));
        function.attrs.params = inputs.iter().map(|input| promises(after, input)).collect();
        function.add_block(None);
        let mut values: FxHashMap<Value, Value> =
            (0..).zip(inputs).map(|(at, &it)| (it.clone(), Value::Param(at))).collect();
        let local = |values: &FxHashMap<Value, Value>, value: &Value| values.get(value).unwrap_or(value).clone();
        for id in self.members_of(side) {
            let operands = whole[id].operands.iter().map(|operand| local(&values, operand)).collect();
            let copy = function.append(BlockId::ENTRY, Inst { operands, debug: Vec::new(), ..whole[id].clone() });
            values.insert(id.into(), copy.into());
        }
        let results = results.map(|result| local(&values, result)).collect_vec();
        let ty = Type::tuple(results.iter().map(|result| function.type_of(result).clone()).collect());
        let returned = (0..).zip(results).fold(Constant::poison(&ty).into(), |tuple: Value, (field, result)| {
            function
                .append(BlockId::ENTRY, Inst::new(Op::InsertValue([field].into()), ty.clone(), [tuple, result]))
                .into()
        });
        function.append(BlockId::ENTRY, Inst::new(Op::Ret, Type::Void, [returned]));
        Function { result: ty, ..function }
    }
}

fn kept(attrs: &Attrs, keep: impl Fn(&Attr) -> bool) -> Attrs {
    Attrs(attrs.iter().filter(|attr| keep(attr)).cloned().collect())
}

/// What the function's own text says of a number that the window takes.
fn promises(function: &Function, value: &Value) -> Attrs {
    let attrs = match (value, value.inst().map(|id| &function[id].op)) {
        (Value::Param(index), _) => &function.attrs.params[*index as usize],
        (_, Some(Op::Call(call))) => &call.attrs.result,
        _ => return Attrs::default(),
    };
    kept(attrs, |attr| matches!(attr, Attr::Range(..)) || *attr == Attr::Flag("noundef".into()))
}
