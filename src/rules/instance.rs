//! A rule at one typing, as a pair of functions for the checker.

use rustc_hash::FxHashMap;

use super::lower::Lowering;
use super::{Estimate, Function as Builtin, Kind, NodeId, Opcode, Predicate, Rule, Typing};
use crate::ir::{Attr, Attrs, BinaryOp, Constant, Function, Module, Op};
use crate::refine::{self, Side, Verdict};

/// What an instance is to show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// The target's constant expressions are defined wherever the precondition holds.
    Constants,
    /// The target refines the source in every value that both define.
    Rewrite,
    /// The same, of one entry of [`Rule::replaced`].
    Value(usize),
}

/// What one argument of an instance stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Argument {
    /// An input or a symbolic constant.
    Leaf(NodeId),
    /// Whether this register is poison.
    Poisoned(NodeId),
    /// Whether the analysis knows this fact.
    Known(NodeId),
    Estimate(Estimate, NodeId),
}

/// Arguments that are replaced by constants.
pub type Fixed = FxHashMap<Argument, Constant>;

pub struct Instance {
    module: Module,
    source: Function,
    target: Function,
    pub arguments: Vec<Argument>,
    needs_undef: bool,
}

impl Instance {
    pub fn new(rule: &Rule, typing: &Typing, goal: Goal, fixed: &Fixed) -> Instance {
        let mut target = Lowering::start(rule, typing, fixed, "tgt");
        target.side(goal, &rule.target, |(_, new)| new);
        let mut source = Lowering::start(rule, typing, fixed, "src");
        source.machine.arguments = std::mem::take(&mut target.machine.arguments);
        source.machine.estimates = std::mem::take(&mut target.machine.estimates);
        source.machine.code.function.params = target.machine.code.function.params.clone();
        source.assume_precondition();
        source.side(goal, &rule.source, |(old, _)| old);
        let arguments: Vec<_> = source.machine.arguments.iter().copied().collect();
        let Lowering { needs_undef, analyzed, .. } = &source.machine;
        let is_input = |node: NodeId| rule[node].kind == Kind::Input;
        let attributes = |argument: &Argument| match *argument {
            Argument::Leaf(node) if is_input(node) && (needs_undef[node.index()] || !analyzed.contains(&node)) => {
                Attrs::default()
            }
            _ => Attrs(vec![Attr::Flag("noundef".into())]),
        };
        let attributes = arguments.iter().map(attributes).collect();
        let needs_undef = rule.node_ids().any(|node| is_input(node) && needs_undef[node.index()]);
        let (mut source, mut target) = (source.machine.code.function, target.machine.code.function);
        source.attrs.params = attributes;
        (target.params, target.attrs) = (source.params.clone(), source.attrs.clone());
        let module = Module { data_layout: rule.big_endian.then(|| "E".into()), ..Module::default() };
        Instance { module, source, target, arguments, needs_undef }
    }

    pub fn sides(&self) -> [Side<'_>; 2] {
        [&self.source, &self.target].map(|function| Side { module: &self.module, function })
    }

    pub fn check(&self, options: &refine::Options) -> Verdict {
        let [source, target] = self.sides();
        refine::check(
            source,
            target,
            &refine::Options { undef_inputs: options.undef_inputs && self.needs_undef, ..options.clone() },
        )
    }

    /// With the two sides as `@src` and `@tgt`.
    pub fn into_module(mut self) -> Module {
        self.module.insert(self.source);
        self.module.insert(self.target);
        self.module
    }
}

impl Rule {
    /// The registers of which the rule asks an analysis something, and the inputs that they are computed from.
    pub(super) fn analyzed_registers(&self) -> Vec<NodeId> {
        let estimates = self.node_ids().filter(|&id| matches!(self[id].kind, Kind::Estimate(_)));
        let mut pending: Vec<_> = estimates.chain(self.precondition.iter().copied()).collect();
        let mut registers = Vec::new();
        while let Some(id) = pending.pop() {
            match &self[id].kind {
                Kind::Predicate(Predicate::HasOneUse) | Kind::Instruction(Opcode::Plain(Op::Freeze), _) => {}
                kind if kind.is_register() => registers.push(id),
                _ => pending.extend(self[id].arguments()),
            }
        }
        let mut feeds = vec![false; self.nodes.len()];
        registers.iter().for_each(|register| feeds[register.index()] = true);
        for id in self.node_ids().rev() {
            if feeds[id.index()] {
                self[id].arguments().iter().for_each(|operand| feeds[operand.index()] = true);
                registers.extend((self[id].kind == Kind::Input && !registers.contains(&id)).then_some(id));
            }
        }
        registers
    }

    /// Whether a constant expression of the target can be undefined.
    pub(super) fn has_partial_constants(&self) -> bool {
        let mut pending: Vec<_> = self.target.iter().flat_map(|&id| &self[id].operands).collect();
        while let Some(&id) = pending.pop() {
            match self[id].kind {
                Kind::Operator(BinaryOp::UDiv | BinaryOp::SDiv | BinaryOp::URem | BinaryOp::SRem)
                | Kind::Function(Builtin::Log2 | Builtin::FpToSi | Builtin::FpToUi | Builtin::Element) => return true,
                Kind::Instruction(..) => {}
                _ => pending.extend(self[id].arguments()),
            }
        }
        false
    }
}
