//! Proves a pair whose functions differ only in small expressions, one expression at a time.
//!
//! Every instruction is monotonic: if its operands are refined, so is its result. So a local rewrite is right in any
//! context, and what the functions share is never solved. That matters most for undef, which each use reads anew and
//! so turns a graph into a tree of exponential size.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::time::{Duration, Instant};

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::decide::Pair;
use super::{Options, Side, Verdict};
use crate::encode::{Samples, Scope, Symbolic};
use crate::ir::{
    Attr, Attrs, BinaryOp, CastOp, Cfg, Flags, Function, Inst, InstId, Intrinsic, Metadata, Name, Op, Param, Type,
    Value,
};

use crate::semantics::{Lanes, Role, digest};
use crate::smt::Terms;

/// With fewer instructions and fewer reads of undef than these, the whole pair is no harder than its rewrites.
const FEWEST_INSTRUCTIONS: usize = 40;
const FEWEST_READS: u64 = 24;

const MOST_CANDIDATES: usize = 3;
/// How many instructions a local rewrite may have on each side, and how far it may look past what it changes.
const LARGEST_REWRITE: usize = 16;
const MOST_CONTEXT: usize = 3;

/// Which uses of a value a rewrite is for.
#[derive(Clone, Copy, PartialEq)]
enum Use {
    All,
    Operand { is_result: bool },
}

struct Congruence<'p, 'a> {
    pair: &'p Pair<'a>,
    source: &'a Function,
    target: &'a Function,
    /// For each instruction of the source, a value of the target that refines it.
    images: FxHashMap<InstId, Value>,
    deadline: Instant,
    /// Whether rewrites are worth proving by themselves.
    is_large: bool,
    /// For each instruction of each side, a digest of its bits on a few inputs.
    prints: OnceCell<Option<[Vec<u64>; 2]>>,
    /// Of the source's instructions.
    uses: OnceCell<HashMap<InstId, usize>>,
    /// The pairs of metadata nodes that were compared and found equal, or are being compared.
    equal_nodes: RefCell<FxHashSet<(u32, u32)>>,
}

/// Whether the target is the source with local rewrites that all hold.
pub fn holds(pair: &Pair) -> bool {
    let (source, target, now) = (pair.source.function, pair.target.function, Instant::now());
    if (&source.attrs.params, &source.attrs.function) != (&target.attrs.params, &target.attrs.function)
        || pair.setting.redefined.is_some()
        || (source.blocks.len(), &source.personality) != (target.blocks.len(), &target.personality)
    {
        return false;
    }
    // Moved into a loop, such an instruction would choose anew on each trip.
    if Cfg::new(target).has_cycle() && target.inst_ids().any(|id| is_pure(&target[id]) && chooses(&target[id])) {
        return false;
    }
    let mut congruence = Congruence {
        pair,
        source,
        target,
        images: FxHashMap::default(),
        deadline: now + pair.budget.deadline.saturating_duration_since(now) / 2,
        is_large: source.insts.len() >= FEWEST_INSTRUCTIONS || reads(source).max(reads(target)) >= FEWEST_READS,
        prints: OnceCell::new(),
        uses: OnceCell::new(),
        equal_nodes: RefCell::default(),
    };
    congruence.prove().is_some()
}

fn in_order(function: &Function) -> Vec<InstId> {
    Cfg::new(function).order().iter().flat_map(|&block| function[block].insts.iter().copied()).collect()
}

/// The most reads of undef arguments that one value makes.
fn reads(function: &Function) -> u64 {
    let mut counts = vec![0u64; function.insts.len()];
    for id in in_order(function) {
        let count = |operand: &Value| match operand {
            Value::Param(index) => (!function.attrs.params[*index as usize].has("noundef")).into(),
            Value::Inst(id) => counts[id.index()],
            Value::Const(_) => 0,
        };
        counts[id.index()] = function[id].operands.iter().map(count).fold(0, u64::saturating_add);
    }
    counts.into_iter().max().unwrap_or(0)
}

/// Whether its result follows from its operands alone, and it is never undefined.
fn is_pure(inst: &Inst) -> bool {
    use Intrinsic::{SDivFix, SDivFixSat, SMulFix, UDivFix, UDivFixSat, UMulFix};
    use Op::*;
    match &inst.op {
        Binary(BinaryOp::UDiv | BinaryOp::SDiv | BinaryOp::URem | BinaryOp::SRem) => false,
        Cast(op) => !matches!(op, CastOp::PtrToInt | CastOp::IntToPtr),
        Binary(_) | Float(_) | FNeg | ICmp(_) | FCmp(_) | Select | GetElementPtr(_) => true,
        ExtractElement | InsertElement | Shuffle(_) | ExtractValue(_) | InsertValue(_) => true,
        Call(call) => {
            let mut attrs = call.attrs.params.iter().chain([&call.attrs.result]);
            inst.op.intrinsic().is_some_and(|intrinsic| {
                !matches!(intrinsic, SMulFix | UMulFix | SDivFix | UDivFix | SDivFixSat | UDivFixSat)
            }) && call.bundles.is_empty()
                && !call.attrs.function.has("noreturn")
                && inst.ty != Type::Void
                && inst.attachment("noundef").is_none()
                && !call.ty.params.iter().any(Type::is_pointer)
                && !attrs.any(|attrs| attrs.has("noundef"))
        }
        _ => false,
    }
}

/// Whether it may give several results for one set of operands. All its uses then see the same.
fn chooses(inst: &Inst) -> bool {
    let is_over_floats = inst.op.call().is_some_and(|call| call.ty.params.iter().any(Type::is_floating));
    let may_round =
        matches!(inst.op.intrinsic(), Some(Intrinsic::IsConstant | Intrinsic::SMulFixSat | Intrinsic::UMulFixSat));
    matches!(inst.op, Op::Float(_) | Op::Cast(CastOp::FpTrunc | CastOp::FpExt))
        || inst.flags.contains(Flags::NSZ)
        || is_over_floats
        || may_round
}

impl Congruence<'_, '_> {
    fn prove(&mut self) -> Option<()> {
        let (source, target) = (self.source, self.target);
        let mut effects = Vec::new();
        for (old, new) in source.blocks.iter().zip(&target.blocks) {
            let old: Vec<_> = old.insts.iter().copied().filter(|&id| !is_pure(&source[id])).collect();
            let new: Vec<_> = new.insts.iter().copied().filter(|&id| !is_pure(&target[id])).collect();
            (old.len() == new.len()).then_some(())?;
            effects.extend(old.into_iter().zip(new));
        }
        effects.iter().all(|&(old, new)| self.is_same_operation(&source[old], &target[new])).then_some(())?;
        self.images.extend(effects.iter().map(|&(old, new)| (old, new.into())));
        self.find_images()?;
        let keeps_result = source.attrs.result == target.attrs.result;
        let is_refined = |&(old, new): &(InstId, InstId)| {
            let is_result = source[old].op == Op::Ret;
            source[old].operands.iter().zip(&target[new].operands).all(|(old, new)| {
                self.image(old).as_ref() == Some(new) && (keeps_result || !is_result)
                    || self.is_large
                        && self.may_be_equal(old, new)
                        && self.is_rewritten_to(old, new, Use::Operand { is_result })
            })
        };
        effects.iter().all(is_refined).then_some(())
    }

    fn is_same_operation(&self, old: &Inst, new: &Inst) -> bool {
        let modules = [self.pair.source.module, self.pair.target.module];
        let keeps = |(kind, node): &(Name, Metadata)| {
            matches!(&**kind, "dbg" | "prof") || old.attachment(kind).is_some_and(|had| self.is_same_node(had, node))
        };
        let callee = |side: usize| Some(&modules[side].callee(old.op.call()?)?.attrs);
        (&old.op, &old.ty, &old.blocks, old.operands.len()) == (&new.op, &new.ty, &new.blocks, new.operands.len())
            && old.flags.contains(new.flags)
            && new.metadata.iter().all(keeps)
            && callee(0) == callee(1)
    }

    fn is_same_node(&self, old: &Metadata, new: &Metadata) -> bool {
        let [before, after] =
            [(self.pair.source.module, old), (self.pair.target.module, new)].map(|(module, node)| match node {
                Metadata::Ref(number) => module.metadata.get(number),
                _ => Some(node),
            });
        match (old, new, before, after) {
            // Scopes are told apart by identity, so a number must stand for the same node throughout.
            (Metadata::Ref(a), Metadata::Ref(b), ..) if self.equal_nodes.borrow().contains(&(*a, *b)) => true,
            (.., Some(Metadata::Tuple { items: old_items, .. }), Some(Metadata::Tuple { items: new_items, .. })) => {
                let numbers = if let (Metadata::Ref(a), Metadata::Ref(b)) = (old, new) { Some((*a, *b)) } else { None };
                let is_taken =
                    numbers.is_some_and(|(a, b)| self.equal_nodes.borrow().iter().any(|it| it.0 == a || it.1 == b));
                if is_taken || old_items.len() != new_items.len() {
                    return false;
                }
                self.equal_nodes.borrow_mut().extend(numbers);
                let is_same = old_items.iter().zip(new_items).all(|(old, new)| self.is_same_node(old, new));
                self.equal_nodes.borrow_mut().retain(|it| is_same || Some(*it) != numbers);
                is_same
            }
            (.., Some(Metadata::Specialized(_)), Some(Metadata::Specialized(_))) => true,
            _ => before == after,
        }
    }

    fn prints(&self) -> Option<&[Vec<u64>; 2]> {
        self.prints.get_or_init(|| self.is_large.then(|| self.fingerprints())?).as_ref()
    }

    fn may_be_equal(&self, old: &Value, new: &Value) -> bool {
        let ids = old.inst().zip(new.inst());
        ids.is_none_or(|(old, new)| {
            self.prints().is_some_and(|prints| prints[0][old.index()] == prints[1][new.index()])
        })
    }

    fn image(&self, value: &Value) -> Option<Value> {
        value.inst().map_or_else(|| Some(value.clone()), |id| self.images.get(&id).cloned())
    }

    fn find_images(&mut self) -> Option<()> {
        let (source, target) = (self.source, self.target);

        let mut by_operands: FxHashMap<(&Op, &[Value]), Vec<InstId>> = FxHashMap::default();
        let (by_print, pure): (OnceCell<FxHashMap<u64, Vec<InstId>>>, _) =
            (OnceCell::new(), |id: &InstId| is_pure(&target[*id]));
        for id in in_order(target).into_iter().filter(pure) {
            by_operands.entry((&target[id].op, &target[id].operands)).or_default().push(id);
        }
        let (mut latest, mut misses) = (0, 0);
        for id in in_order(source).into_iter().filter(|&id| is_pure(&source[id])) {
            let inst = &source[id];
            let operands: Option<SmallVec<[Value; 2]>> = inst.operands.iter().map(|each| self.image(each)).collect();
            let swapped = operands.iter().filter(|_| commutes(&inst.op)).map(|x| [x[1].clone(), x[0].clone()].into());
            let alike = operands.iter().cloned().chain(swapped).find_map(|operands: SmallVec<[Value; 2]>| {
                let found = by_operands.get(&(&inst.op, &operands[..]))?;
                found
                    .iter()
                    .copied()
                    .filter(|&new| self.is_same_operation(inst, &target[new]))
                    .min_by_key(|new| new.0.abs_diff(latest + 1))
            });
            let image = alike.map(Value::Inst).or_else(|| {
                let [old_prints, new_prints] = self.prints()?;
                let grouped = || {
                    target
                        .inst_ids()
                        .filter(pure)
                        .into_group_map_by(|new| new_prints[new.index()])
                        .into_iter()
                        .collect()
                };
                let mut near = by_print.get_or_init(grouped).get(&old_prints[id.index()])?.clone();
                near.retain(|&new| target[new].ty == inst.ty);
                near.sort_by_key(|new| new.0.abs_diff(latest + 1));
                let mut near = near.into_iter().take(MOST_CANDIDATES).map(Value::Inst);
                near.find(|new| self.is_rewritten_to(&id.into(), new, Use::All))
            });
            misses = if image.is_some() { 0 } else { misses + 1 };
            (misses < 8 * LARGEST_REWRITE && Instant::now() < self.deadline).then_some(())?;
            latest = image.as_ref().and_then(Value::inst).map_or(latest, |new| new.0.max(latest));
            self.images.extend(image.map(|new| (id, new)));
        }
        Some(())
    }

    fn fingerprints(&self) -> Option<[Vec<u64>; 2]> {
        let domain = Symbolic::new(Terms::new(), Scope::default());
        let [source, target] = [Role::Source, Role::Target].map(|role| self.pair.encode(&domain, role).ok());
        let mut samples = Samples::default();
        let mut print = |lanes: &Lanes<_>| {
            lanes.iter().fold(0, |all, lane| digest((all, samples.fingerprint(&domain, lane.bits.raw))))
        };
        Some([source?.values, target?.values].map(|values| values.iter().map(&mut print).collect()))
    }

    /// Whether `new` refines `old` by a rewrite of a few instructions, whatever their operands hold.
    fn is_rewritten_to(&self, old: &Value, new: &Value, uses: Use) -> bool {
        let mut inner: FxHashSet<InstId> = old.inst().filter(|&id| is_pure(&self.source[id])).into_iter().collect();
        for _ in 0..=MOST_CONTEXT {
            let Some(before) = Cone::of(self.source, old, |id| inner.contains(&id) || !self.images.contains_key(&id))
            else {
                return false;
            };
            if self.shares_a_choice(&before, uses) {
                return false;
            }
            let given: IndexSet<Value> = before.leaves.iter().filter_map(|leaf| self.image(leaf)).collect();
            let after = Cone::of(self.target, new, |id| !given.contains(&Value::Inst(id)));
            if after
                .is_some_and(|after| self.refines([&before, &after], given, uses == Use::Operand { is_result: true }))
            {
                return true;
            }
            let count = inner.len();
            inner.extend(before.leaves.iter().filter_map(Value::inst).filter(|&id| is_pure(&self.source[id])));
            if inner.len() == count {
                break;
            }
        }
        false
    }

    /// Whether a choice in the cone may show at a use that the rewrite leaves, which could want another.
    fn shares_a_choice(&self, cone: &Cone, uses: Use) -> bool {
        let count = |ids: &mut dyn Iterator<Item = InstId>| {
            ids.flat_map(|id| &self.source[id].operands).filter_map(Value::inst).counts()
        };
        let is_shared =
            |all: &HashMap<InstId, usize>, inside: &HashMap<InstId, usize>, id: &InstId| match inside.get(id) {
                Some(&inside) => all[id] > inside,
                None => uses != Use::All && all[id] > 1,
            };
        cone.insts.iter().any(|&id| chooses(&self.source[id])) && {
            let (all, inside) =
                (self.uses.get_or_init(|| count(&mut self.source.inst_ids())), count(&mut cone.insts.iter().copied()));
            cone.insts.iter().any(|id| is_shared(all, &inside, id))
        }
    }

    /// Checks the two cones as functions of the target's values that they start from.
    fn refines(&self, [before, after]: [&Cone; 2], mut given: IndexSet<Value>, is_result: bool) -> bool {
        given.extend(after.leaves.iter().cloned());
        let types = given.iter().map(|value| self.target.type_of(value));
        let mut header = Function::new(
            "part".into(),
            self.source.type_of(&before.root).clone(),
            types.map(|ty| Param { ty: ty.clone(), name: None }).collect(),
        );
        if header.params.iter().any(|param| param.ty.is_pointer()) {
            return false;
        }
        let modes = self.source.attrs.function.iter().filter(|attr| matches!(attr, Attr::String(..)));
        header.attrs.function = Attrs(modes.cloned().collect());
        for (attrs, value) in header.attrs.params.iter_mut().zip(&given) {
            if let Value::Param(index) = value {
                let own = self.source.attrs.params[*index as usize].iter();
                attrs.0.extend(own.filter(|attr| !matches!(attr, Attr::Flag(name) if &**name == "returned")).cloned());
            }
        }
        let parameter = |value: &Value| given.get_index_of(value).map(|index| Value::Param(index as u32));
        let mut old = before.function(self.source, header.clone(), |leaf| parameter(&self.image(leaf)?));
        let mut new = after.function(self.target, header, parameter);
        if is_result {
            (old.attrs.result, new.attrs.result) = (self.source.attrs.result.clone(), self.target.attrs.result.clone());
        }
        let timeout = self.deadline.saturating_duration_since(Instant::now()).min(Duration::from_secs(1));
        let options = Options { timeout, poison_inputs: true, ..self.pair.options.clone() };
        let sides = (Side { function: &old, ..self.pair.source }, Side { function: &new, ..self.pair.target });
        matches!(Pair::new(sides.0, sides.1, &options).for_all_inputs(), Ok(Verdict::Proved(_)))
    }
}

fn commutes(op: &Op) -> bool {
    use BinaryOp::*;
    matches!(op, Op::Binary(Add | Mul | And | Or | Xor))
}

/// The instructions that compute a value from some leaves.
struct Cone {
    root: Value,
    /// Operands first.
    insts: IndexSet<InstId>,
    leaves: IndexSet<Value>,
}

impl Cone {
    /// `None` if it is too large, or would have to include what is not pure.
    fn of(function: &Function, root: &Value, includes: impl Fn(InstId) -> bool) -> Option<Cone> {
        let mut cone = Cone { root: root.clone(), insts: IndexSet::new(), leaves: IndexSet::new() };
        cone.gather(function, root, &includes, 0).map(|()| cone)
    }

    fn gather(
        &mut self,
        function: &Function,
        value: &Value,
        includes: &dyn Fn(InstId) -> bool,
        depth: usize,
    ) -> Option<()> {
        match value {
            Value::Const(_) => {}
            Value::Inst(id) if self.insts.contains(id) => {}
            Value::Inst(id) if includes(*id) => {
                (is_pure(&function[*id]) && self.insts.len() + depth < LARGEST_REWRITE).then_some(())?;
                function[*id].operands.iter().try_for_each(|each| self.gather(function, each, includes, depth + 1))?;
                self.insts.insert(*id);
            }
            _ => _ = self.leaves.insert(value.clone()),
        }
        Some(())
    }

    fn function(&self, from: &Function, mut header: Function, leaf: impl Fn(&Value) -> Option<Value>) -> Function {
        let block = header.add_block(None);
        let mut copies: IndexMap<Value, Value> =
            self.leaves.iter().map(|value| (value.clone(), leaf(value).expect("each leaf is a parameter"))).collect();
        let copy = |copies: &IndexMap<Value, Value>, value: &Value| copies.get(value).unwrap_or(value).clone();
        for &id in &self.insts {
            let operands = from[id].operands.iter().map(|operand| copy(&copies, operand)).collect();
            copies.insert(id.into(), header.append(block, Inst { operands, ..from[id].clone() }).into());
        }
        header.append(block, Inst::new(Op::Ret, Type::Void, [copy(&copies, &self.root)]));
        header
    }
}
