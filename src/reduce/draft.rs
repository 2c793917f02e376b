//! What is being reduced, and the edits that make it smaller.

use std::hash::{BuildHasher, DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::retype::Retyping;
use super::samples::is_defined;
use super::{flow, sweep};
use crate::interp::{Datum, Inputs};
use crate::ir::{
    Attr, Attrs, BinaryOp, CallAttrs, Cfg, Constant, Flags, Function, Inst, InstId, Name, Op, Param, Type, Value,
};

/// The plainest operation.
const ADD: Op = Op::Binary(BinaryOp::Add);

/// The index of a function in a [`Draft`].
pub type Which = usize;

/// An optimizer's input, or a source and a target with one signature; and the inputs that they fail on.
#[derive(Clone)]
pub struct Draft {
    pub functions: Vec<Function>,
    pub inputs: Inputs,
}

#[derive(Clone, Debug)]
pub enum Change {
    /// Return this value, or nothing.
    Return(Which, Option<Value>),
    /// Put one new parameter in place of all these instructions, and give it this value.
    Argument(Vec<(Which, InstId)>, Option<Datum>),
    Replace(Which, Value, Value),
    Operand(Which, InstId, usize, Value),
    /// Turn an integer instruction into the sum of these.
    Add(Which, InstId, [Value; 2]),
    /// Whatever still uses the instruction gets a zero.
    Delete(Which, InstId),
    ClearFlags(Which, InstId, Flags),
    /// Remove an instruction's metadata, and the attributes of a call.
    Undecorate(Which, InstId),
    DropAttribute(Which, Place, Attr),
    Retype(Retyping),
    /// Follow constant conditions and merge blocks.
    Straighten,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    Function,
    Result,
    Param(usize),
}

/// How an edit could make a pair wrong for a new reason.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Risk {
    /// It changes only what both sides do alike, away from where they differ.
    None,
    /// It changes what the differing instructions are given, or what is seen of them.
    Context,
    /// It takes away a promise of the source, or an effect. The signature stays, so that samples can be compared.
    Promise,
}

#[derive(Clone, Debug)]
pub struct Edit {
    pub changes: Vec<Change>,
    pub risk: Risk,
}

impl Edit {
    pub fn new(risk: Risk, changes: impl IntoIterator<Item = Change>) -> Edit {
        Edit { changes: changes.into_iter().collect(), risk }
    }

    pub fn union(edits: &[Edit]) -> Edit {
        let risk = edits.iter().map(|edit| edit.risk).max().unwrap_or(Risk::None);
        Edit::new(risk, edits.iter().flat_map(|edit| edit.changes.iter().cloned()))
    }

    /// All the edits at once, then each half, each quarter and so on, down to groups of `least`.
    pub fn halvings(edits: &[Edit], least: usize) -> impl Iterator<Item = Edit> {
        let sizes = std::iter::successors(Some(edits.len()), |&size| (size > 1).then(|| size.div_ceil(2)));
        sizes.take_while(move |&size| size >= least).flat_map(|size| edits.chunks(size).map(Edit::union))
    }

    /// Whether the known inputs may well stop failing although the fault is still there.
    pub fn moves_the_failure(&self) -> bool {
        self.changes.iter().any(|change| matches!(change, Change::Retype(_) | Change::Operand(..)))
    }

    /// Whether what remains may compute other values than it did.
    pub fn changes_values(&self) -> bool {
        self.changes.iter().any(|change| matches!(change, Change::Replace(..) | Change::Add(..)))
    }
}

impl Place {
    pub fn all(attrs: &CallAttrs) -> impl Iterator<Item = (Place, &Attr)> {
        let params = attrs.params.iter().enumerate().map(|(index, attrs)| (Place::Param(index), attrs));
        let places = [(Place::Function, &attrs.function), (Place::Result, &attrs.result)].into_iter().chain(params);
        places.flat_map(|(place, attrs)| attrs.iter().map(move |attr| (place, attr)))
    }

    fn of(self, attrs: &mut CallAttrs) -> &mut Attrs {
        match self {
            Place::Function => &mut attrs.function,
            Place::Result => &mut attrs.result,
            Place::Param(index) => &mut attrs.params[index],
        }
    }
}

impl Draft {
    /// Its instructions are numbered in the order of the text, as they are after every edit.
    pub fn new<'a>(functions: impl IntoIterator<Item = &'a Function>, inputs: Inputs) -> Draft {
        let mut functions: Vec<Function> = functions.into_iter().cloned().collect();
        functions.iter_mut().for_each(sweep::renumber);
        Draft { functions, inputs }
    }

    /// `None` if the edit does not apply. Instructions that may trap outlive their uses if `keep_traps`.
    pub fn edited(&self, edit: &Edit, keep_traps: bool) -> Option<Draft> {
        let mut draft = self.clone();
        let mut replaced = vec![FxHashMap::default(); self.functions.len()];
        for change in &edit.changes {
            draft.apply(change, &mut replaced)?;
        }
        let straighten = edit.changes.iter().any(|change| matches!(change, Change::Straighten));
        for ((function, before), replaced) in draft.functions.iter_mut().zip(&self.functions).zip(&replaced) {
            sweep::replace(function, replaced);
            if straighten {
                flow::straighten(function);
                // Never to return would be a new failure, and one that is slow to see.
                (!flow::has_endless_loop(function) || flow::has_endless_loop(before)).then_some(())?;
            }
            // What had no use before is there for a reason, until an edit of its own removes it.
            sweep::remove_dead(function, &sweep::unused(before), keep_traps);
        }
        if edit.risk != Risk::Promise {
            draft.drop_unused_params();
        }
        Some(draft)
    }

    fn apply(&mut self, change: &Change, replaced: &mut [FxHashMap<Value, Value>]) -> Option<()> {
        match change {
            Change::Return(which, value) => set_result(&mut self.functions[*which], value.clone()),
            Change::Argument(insts, datum) => {
                let (which, first) = insts[0];
                let Inst { ty, name, .. } = self.functions[which][first].clone();
                let param = self.add_param(ty, name, datum.clone())?;
                insts.iter().for_each(|&(which, id)| drop(replaced[which].insert(id.into(), param.clone())));
            }
            Change::Replace(which, old, new) => drop(replaced[*which].insert(old.clone(), new.clone())),
            Change::Operand(which, id, index, value) => self.functions[*which][*id].operands[*index] = value.clone(),
            Change::Add(which, id, terms) => {
                let inst = &mut self.functions[*which][*id];
                *inst = Inst { name: inst.name.take(), ..Inst::new(ADD, inst.ty.clone(), terms.clone()) };
            }
            Change::Delete(which, id) => {
                let zero = Constant::zero(&self.functions[*which][*id].ty);
                replaced[*which].entry((*id).into()).or_insert(zero.into());
            }
            Change::ClearFlags(which, id, flags) => self.functions[*which][*id].flags -= *flags,
            Change::Undecorate(which, id) => undecorate(&mut self.functions[*which][*id]),
            Change::DropAttribute(which, place, attr) => {
                place.of(&mut self.functions[*which].attrs).0.retain(|other| other != attr);
            }
            Change::Retype(retyping) => retyping.apply(self)?,
            Change::Straighten => {}
        }
        Some(())
    }

    /// It is `noundef` if its value allows, as the instruction may have been known to be.
    fn add_param(&mut self, ty: Type, name: Option<Name>, datum: Option<Datum>) -> Option<Value> {
        let datum = datum.or_else(|| Datum::of(&Constant::zero(&ty)))?;
        let attrs = Attrs(is_defined(&datum).then(|| Attr::Flag("noundef".into())).into_iter().collect());
        for function in &mut self.functions {
            function.params.push(Param { ty: ty.clone(), name: name.clone() });
            function.attrs.params.push(attrs.clone());
        }
        self.inputs.arguments.push(datum);
        Some(Value::Param(self.inputs.arguments.len() as u32 - 1))
    }

    pub fn used_params(&self) -> FxHashSet<u32> {
        let operands = self.functions.iter().flat_map(|function| &function.insts).flat_map(|inst| &inst.operands);
        operands.filter_map(|value| if let Value::Param(index) = value { Some(*index) } else { None }).collect()
    }

    fn drop_unused_params(&mut self) {
        let mut used: Vec<u32> = self.used_params().into_iter().collect();
        used.sort_unstable();
        fn pick<T: Clone>(items: &[T], used: &[u32]) -> Vec<T> {
            used.iter().map(|&index| items[index as usize].clone()).collect()
        }
        self.inputs.arguments = pick(&self.inputs.arguments, &used);
        for function in &mut self.functions {
            function.params = pick(&function.params, &used);
            function.attrs.params = pick(&function.attrs.params, &used);
            for operand in function.insts.iter_mut().flat_map(|inst| &mut inst.operands) {
                if let Value::Param(index) = operand {
                    *index = used.partition_point(|other| other < index) as u32;
                }
            }
        }
    }

    pub fn inst_count(&self) -> usize {
        self.functions.iter().flat_map(|function| &function.blocks).map(|block| block.insts.len()).sum()
    }

    /// Every edit that is kept lowers this, so that reduction ends.
    pub fn cost(&self) -> [usize; 5] {
        let weight = |ty: &Type| (ty.scalar_width().unwrap_or(0) * (1 + ty.lanes().unwrap_or(0))) as usize;
        let mut cost = [self.inst_count(), 0, 0, 0, 0];
        for function in &self.functions {
            cost[2] += function.params.iter().map(|param| 1 + weight(&param.ty)).sum::<usize>();
            cost[3] += Place::all(&function.attrs).count();
            for inst in function.inst_ids().map(|id| &function[id]) {
                cost[1] += inst.blocks.len() + inst.operands.len();
                cost[2] += weight(&inst.ty);
                cost[3] += inst.flags.iter().count() + decorations(inst);
                cost[4] += usize::from(inst.op != ADD);
                cost[4] += inst.operands.iter().filter_map(Value::constant).map(intricacy).sum::<usize>();
            }
        }
        cost
    }

    pub fn fingerprint(&self) -> u64 {
        FxBuildHasher.hash_one((self.functions.iter().map(code_hash).collect::<Vec<_>>(), &self.inputs.arguments))
    }
}

/// Of a function's signature and instructions, whatever their names and ids.
pub fn code_hash(function: &Function) -> u64 {
    let mut position = vec![0; function.insts.len()];
    function.inst_ids().zip(0..).for_each(|(id, index)| position[id.index()] = index);
    let mut hasher = DefaultHasher::new();
    (function.ty(), &function.attrs).hash(&mut hasher);
    for inst in function.inst_ids().map(|id| &function[id]) {
        (&inst.op, inst.flags, &inst.ty, &inst.blocks, &inst.metadata).hash(&mut hasher);
        for operand in &inst.operands {
            operand.inst().map_or(operand.clone(), |id| InstId(position[id.index()]).into()).hash(&mut hasher);
        }
    }
    hasher.finish()
}

/// Good enough to pass over a function; no proof rests on it.
pub fn same_code(a: &Function, b: &Function) -> bool {
    code_hash(a) == code_hash(b)
}

/// How far a constant is from a plain number in every lane.
fn intricacy(constant: &Constant) -> usize {
    match constant.uniform_bits() {
        Some(_) => 0,
        None if constant.ty().scalar_width().is_none() => 0,
        None => {
            let lanes = (0..constant.ty().lanes().unwrap_or(0)).filter_map(|lane| constant.element(lane.into()));
            1 + lanes.filter(|lane| lane.uniform_bits().is_none()).count()
        }
    }
}

pub fn decorations(inst: &Inst) -> usize {
    let of_call = inst.op.call().map_or(0, |call| Place::all(&call.attrs).count() + call.tail.iter().count());
    inst.metadata.len() + of_call
}

fn undecorate(inst: &mut Inst) {
    inst.metadata.clear();
    if let Op::Call(call) | Op::Invoke(call) = &mut inst.op {
        let call = Arc::make_mut(call);
        call.attrs = CallAttrs { params: vec![Attrs::default(); call.argument_count()], ..CallAttrs::default() };
        call.tail = None;
    }
}

/// A value that some `ret` cannot see is returned from its own block, and the other paths return zero.
fn set_result(function: &mut Function, value: Option<Value>) {
    let ty = value.as_ref().map_or(Type::Void, |value| function.type_of(value).clone());
    let home = value.as_ref().and_then(Value::inst).map(|id| flow::block_of(function, id));
    let cfg = Cfg::new(function);
    let cut = home.filter(|&home| !flow::dominates_returns(function, &cfg, home));
    for block in function.block_ids() {
        let terminator = function.terminator(block);
        if cut == Some(block) || function[terminator].op == Op::Ret {
            let zero = cut.is_some_and(|cut| cut != block).then(|| Constant::zero(&ty).into());
            function[terminator] = Inst::new(Op::Ret, Type::Void, zero.or(value.clone()));
        }
    }
    if cut.is_some() {
        flow::prune(function);
    }
    function.result = ty;
    function.attrs.result = Attrs::default();
    function.attrs.params.iter_mut().for_each(|attrs| attrs.0.retain(|attr| *attr != Attr::Flag("returned".into())));
}
