//! What the two functions of a pair must agree on: which object has which block number.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::call::allocates;
use super::memory::{Space, hidden_allocations};
use super::{Role, Side};
use crate::ir::{
    Attr, Attrs, Callee, Constant, ConstantKind, DataLayout, Function, Global, InstId, Module, Name, Op, Type, Value,
};

pub struct Setting {
    pub(super) globals: IndexMap<Name, GlobalBlock, FxBuildHasher>,
    /// By [`Role`]: a number for each instruction that may allocate, shared with its twin on the other side.
    allocations: [FxHashMap<InstId, Allocation>; 2],
    /// The source's allocations whose address it only compares.
    pub(super) hidden: Vec<InstId>,
    /// By parameter: whether it points to a block of its own, which nothing else can reach.
    pub exclusive: Vec<bool>,
    /// By parameter: whether the source says that it stays dereferenceable.
    pub(super) lasting: Vec<bool>,
    /// Whether a pointer lies in another address space than zero, where null may be valid.
    pub(super) has_other_spaces: bool,
    /// Whether a call of a function that the module defines runs its body.
    pub(super) inlines: bool,
    /// Whether there is such a call.
    pub has_bodies: bool,
    /// A name that does not stand for the same thing on both sides.
    pub redefined: Option<Name>,
}

#[derive(Clone, Copy)]
pub(super) struct Allocation {
    pub number: u32,
    /// The alignment of the target's.
    pub align: u64,
}

pub(super) struct GlobalBlock {
    pub number: u32,
    pub align: u64,
    pub size: u64,
    /// Whether the object is known to be no larger.
    pub is_exact: bool,
    pub is_constant: bool,
    /// Whether no other global can have its address.
    pub is_distinct: bool,
}

/// Whether the definition may be replaced by one that means something else.
pub(super) fn is_interposable(linkage: &[Name]) -> bool {
    linkage
        .iter()
        .any(|word| matches!(&**word, "weak" | "linkonce" | "common" | "extern_weak" | "externally_initialized"))
}

/// What the global holds on every run.
pub(super) fn fixed_contents(global: &Global) -> Option<&Constant> {
    global.initializer.as_ref().filter(|_| global.constant && !is_interposable(&global.linkage))
}

pub(super) fn byval_type(attrs: &Attrs) -> Option<&Type> {
    attrs.iter().find_map(|attr| match attr {
        Attr::Typed(keyword, ty) if &**keyword == "byval" => Some(ty),
        _ => None,
    })
}

impl Setting {
    pub fn new(source: Side, target: Side) -> Setting {
        let params = || source.function.attrs.params.iter().zip(&source.function.params);
        let mut setting = Setting {
            globals: IndexMap::default(),
            allocations: match_allocations(source.function, target.function),
            exclusive: params()
                .map(|(attrs, param)| param.ty == Type::PTR && (attrs.has("noalias") || byval_type(attrs).is_some()))
                .collect(),
            lasting: params()
                .map(|(attrs, _)| attrs.iter().any(|attr| matches!(attr, Attr::Dereferenceable(_) | Attr::Typed(..))))
                .collect(),
            hidden: hidden_allocations(source.function),
            has_other_spaces: false,
            inlines: false,
            has_bodies: false,
            redefined: None,
        };
        for side in [source, target] {
            setting.has_other_spaces |= uses_other_spaces(side.function);
            for name in references(side) {
                setting.has_other_spaces |= side.module.functions.get(name).is_some_and(uses_other_spaces);
                setting.has_bodies |= side.module.functions.get(name).is_some_and(|callee| !callee.is_declaration());
                setting.add_global(name, source.module, target.module, side.module);
            }
        }
        setting
    }

    pub fn following_calls(self) -> Setting {
        Setting { inlines: true, ..self }
    }

    fn add_global(&mut self, name: &Name, source: &Module, target: &Module, user: &Module) {
        let mut block =
            GlobalBlock { number: 0, align: 1, size: 1, is_exact: false, is_constant: true, is_distinct: true };
        let mut space = Space::Constant;
        // The target decides where a global lies; it may raise the alignment.
        if let Some(global) = target.globals.get(name).or(user.globals.get(name)) {
            let layout = DataLayout::of(user);
            let align = |global: &Global| global.align.unwrap_or_else(|| layout.abi_align(&global.ty));
            block.align = align(global);
            block.size = layout.alloc_size(&global.ty).unwrap_or(0);
            block.is_exact = global.initializer.is_some() && !is_interposable(&global.linkage);
            block.is_constant = global.constant;
            block.is_distinct =
                !global.linkage.iter().any(|word| &**word == "unnamed_addr") && !is_interposable(&global.linkage);
            space = if global.constant { Space::Constant } else { Space::Shared };
            let same = |old: &Global| {
                (&old.ty, old.constant, &old.initializer) == (&global.ty, global.constant, &global.initializer)
                    && align(old) <= block.align
            };
            if !source.globals.get(name).is_none_or(same) {
                self.redefined = Some(name.clone());
            }
        }
        block.number = space.block(self.globals.len() as u32 + 1);
        self.globals.entry(name.clone()).or_insert(block);
    }

    /// The global with this block.
    pub fn global_at(&self, block: u32) -> Option<&Name> {
        self.globals.iter().find(|(_, global)| global.number == block).map(|(name, _)| name)
    }

    pub(super) fn allocation(&self, role: Role, inst: InstId) -> Option<Allocation> {
        self.allocations[role as usize].get(&inst).copied()
    }
}

fn uses_other_spaces(function: &Function) -> bool {
    let operands = function.inst_ids().flat_map(|id| &function[id].operands).map(|operand| function.type_of(operand));
    let mut types = operands.chain(function.params.iter().map(|param| &param.ty));
    types.any(|ty| matches!(ty.scalar(), Type::Ptr(1..)))
}

/// The globals and functions that a run may meet.
fn references(side: Side<'_>) -> IndexSet<&Name, FxBuildHasher> {
    fn in_constant<'a>(constant: &'a Constant, into: &mut IndexSet<&'a Name, FxBuildHasher>) {
        match constant.kind() {
            ConstantKind::Global(name) => _ = into.insert(name),
            ConstantKind::Aggregate(parts) => parts.iter().for_each(|part| in_constant(part, into)),
            ConstantKind::Expr(expression) => expression.operands.iter().for_each(|part| in_constant(part, into)),
            _ => {}
        }
    }
    fn in_function<'a>(function: &'a Function, into: &mut IndexSet<&'a Name, FxBuildHasher>) {
        for inst in function.inst_ids().map(|id| &function[id]) {
            inst.operands.iter().filter_map(Value::constant).for_each(|constant| in_constant(constant, into));
            if let Some(Callee::Global(name)) = inst.op.call().map(|call| &call.callee) {
                into.insert(name);
            }
        }
    }
    let (mut names, mut done) = (IndexSet::default(), 0);
    in_function(side.function, &mut names);
    while let Some(&name) = names.get_index(done) {
        done += 1;
        side.module
            .globals
            .get(name)
            .and_then(fixed_contents)
            .into_iter()
            .for_each(|contents| in_constant(contents, &mut names));
        side.module.functions.get(name).into_iter().for_each(|callee| in_function(callee, &mut names));
    }
    names
}

#[derive(Clone, Copy)]
enum Likeness {
    Name,
    Call,
    Type,
}

/// For each instruction whose address gets out: the callee and position of the first call that is given it, or none
/// if it is first stored.
fn first_calls(function: &Function) -> FxHashMap<InstId, Option<(&Callee, usize)>> {
    let base = |mut id: InstId| {
        // Code that is never reached may refer to itself.
        for _ in 0..8 {
            let is_derived = matches!(function[id].op, Op::GetElementPtr(_) | Op::Cast(_));
            id = function[id].operands.first().and_then(Value::inst).filter(|_| is_derived).unwrap_or(id);
        }
        id
    };
    let mut first = FxHashMap::default();
    for inst in function.inst_ids().map(|id| &function[id]) {
        let callee = inst.op.call().map(|call| &call.callee).filter(|callee| !matches!(callee, Callee::Intrinsic(_)));
        let count = if callee.is_some() { inst.operands.len() } else { usize::from(matches!(inst.op, Op::Store(_))) };
        for (position, id) in
            inst.operands[..count].iter().enumerate().filter_map(|(position, it)| Some((position, it.inst()?)))
        {
            first.entry(base(id)).or_insert(callee.map(|callee| (callee, position)));
        }
    }
    first
}

/// Pairs allocations by name where they have one, then by the call that is given them, and the rest in order. Any pairing is sound.
fn match_allocations(source: &Function, target: &Function) -> [FxHashMap<InstId, Allocation>; 2] {
    let allocations = |function: &Function| -> Vec<InstId> {
        function.inst_ids().filter(|&id| allocates(&function[id].op)).collect()
    };
    let (old, new) = (allocations(source), allocations(target));
    let mut numbers =
        [(0..).zip(&old).map(|(number, &id)| (id, number)).collect::<FxHashMap<_, _>>(), FxHashMap::default()];
    let mut free = old.clone();
    let uses = [source, target].map(first_calls);
    for by in [Likeness::Name, Likeness::Call, Likeness::Type] {
        for &id in &new {
            let is_twin = |&twin: &InstId| {
                let (a, b) = (&source[twin], &target[id]);
                let named = a.name == b.name
                    && a.name.as_ref().is_some_and(|name| !name.starts_with(|c: char| c.is_ascii_digit()));
                let alike = match (&a.op, &b.op) {
                    (Op::Alloca { element: x, .. }, Op::Alloca { element: y, .. }) => named || x == y,
                    (x, y) => x.call().is_some() && y.call().is_some(),
                };
                let calls = [uses[0].get(&twin), uses[1].get(&id)];
                match by {
                    Likeness::Name => alike && named,
                    Likeness::Call => {
                        calls[0].is_some() && calls[0] == calls[1] && a.op.call().is_some() == b.op.call().is_some()
                    }
                    Likeness::Type => alike,
                }
            };
            if let Some(position) = free.iter().position(is_twin).filter(|_| !numbers[1].contains_key(&id)) {
                let number = numbers[0][&free.remove(position)];
                numbers[1].insert(id, number);
            }
        }
    }
    for (number, id) in (old.len() as u32..).zip(new) {
        numbers[1].entry(id).or_insert(number);
    }
    let align = |op: &Op| match op {
        Op::Alloca { align, .. } => *align,
        _ => op.call()?.attrs.result.align(),
    };
    let aligns: FxHashMap<u32, u64> =
        numbers[1].iter().filter_map(|(&id, &number)| Some((number, align(&target[id].op)?))).collect();
    let allocation = |(id, number)| (id, Allocation { number, align: aligns.get(&number).copied().unwrap_or(1) });
    numbers.map(|side| side.into_iter().map(allocation).collect())
}
