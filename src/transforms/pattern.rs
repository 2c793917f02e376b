//! Runs the rules under `proofs/` as rewrites, so that what is proved is what runs.

use std::sync::OnceLock;

use itertools::Itertools;
use smallvec::{SmallVec, smallvec};

use super::fold::lanes;
use super::{Editor, Fault};
use crate::analysis::facts::Facts;
use crate::ir::{
    BinaryOp, CastOp, Constant, ConstantKind, Flags, FloatOp, Inst, InstId, IntPredicate, Op, Type, Value,
};
use crate::rules::{self, Bindings, Kind, NodeId, Opcode, Predicate, Rule, Typing};

/// Embeds a file of rules, named from `proofs/`.
macro_rules! book {
    ($path:literal) => {
        $crate::transforms::pattern::Book::new(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/proofs/", $path)))
    };
}
pub(super) use book;

/// The rules of one file, parsed when first needed and tried in order.
pub struct Book {
    text: &'static str,
    patterns: OnceLock<Vec<Pattern>>,
}

struct Pattern {
    rule: Rule,
    /// The rules `NAME+FLAG` that follow it. Each that matches too adds its flags to the result.
    variants: Vec<Rule>,
}

/// A rule whose source and precondition fit an instruction.
pub struct Match {
    rule: &'static Rule,
    typing: Typing,
    /// By node: what the source matched, and the constants of the target.
    values: Values,
    variants: SmallVec<[&'static Rule; 2]>,
}

type Values = SmallVec<[Option<Value>; 12]>;

impl Book {
    pub const fn new(text: &'static str) -> Book {
        Book { text, patterns: OnceLock::new() }
    }

    fn patterns(&self) -> &[Pattern] {
        self.patterns.get_or_init(|| {
            let (mut patterns, mut variants) = (Vec::<Pattern>::new(), Vec::new());
            for entry in rules::parse(self.text) {
                let rule = entry.rule.unwrap_or_else(|problem| panic!("the rule {}: {problem}", entry.name));
                if rule.name.contains('+') {
                    variants.push(rule)
                } else {
                    patterns.push(Pattern { rule, variants: Vec::new() })
                }
            }
            for variant in variants {
                let base = patterns.iter_mut().find(|base| variant.name.split('+').next() == Some(&base.rule.name));
                base.expect("a variant has its rule").variants.push(variant);
            }
            patterns
        })
    }

    pub fn find(&'static self, editor: &Editor, root: &Inst) -> Option<Match> {
        self.patterns().iter().find_map(|pattern| {
            let mut found = Match::new(&pattern.rule, editor, root)?;
            found.variants.extend(pattern.variants.iter().filter(|rule| Match::new(rule, editor, root).is_some()));
            Some(found)
        })
    }

    /// Builds the replacement of `root` that the first matching rule gives.
    pub fn rewrite(&'static self, editor: &mut Editor, root: InstId) -> Option<Value> {
        Some(self.find(editor, &editor[root])?.build(editor, root))
    }

    /// One for each part of a precondition that bears on correctness.
    pub fn faults(&'static self) -> impl Iterator<Item = Fault> {
        let rules = self.patterns().iter().flat_map(|pattern| std::iter::once(&pattern.rule).chain(&pattern.variants));
        rules.flat_map(|rule| side_conditions(rule).map(|index| Fault::Precondition(&rule.name, index)))
    }
}

/// The parts of a precondition, by index, but for those that only judge profit.
pub fn side_conditions(rule: &Rule) -> impl Iterator<Item = usize> {
    (0..rule.precondition.len())
        .filter(|&part| rule[rule.precondition[part]].kind != Kind::Predicate(Predicate::HasOneUse))
}

impl Match {
    fn new(rule: &'static Rule, editor: &Editor, root: &Inst) -> Option<Match> {
        let source = rule.root().0;
        if !is_instance(root, &rule[source].kind) {
            return None;
        }
        let commuting =
            |id: &&NodeId| matches!(&rule[**id].kind, Kind::Instruction(Opcode::Plain(op), _) if commutes(op));
        (0..1u32 << rule.source.iter().filter(commuting).count()).find_map(|swaps| {
            let mut matcher = Matcher { rule, editor, values: smallvec![None; rule.nodes.len()], swaps };
            matcher.operands(source, root).then_some(())?;
            matcher.finish(root)
        })
    }

    /// What each input of the rule stands for.
    pub fn inputs(&self) -> impl Iterator<Item = &Value> {
        let inputs = self.rule.node_ids().filter(|&id| self.rule[id].kind == Kind::Input);
        inputs.filter_map(|id| self.values[id.index()].as_ref())
    }

    /// Whether the target needs no instruction.
    pub fn is_free(&self) -> bool {
        self.rule.target.iter().all(|&id| matches!(self.rule[id].kind, Kind::Instruction(Opcode::Copy, _)))
    }

    /// Of the target's last instruction.
    pub fn flags(&self) -> Flags {
        self.flags_at(self.rule.target.len() - 1)
    }

    fn flags_at(&self, position: usize) -> Flags {
        let flags = |rule: &Rule| {
            if let Kind::Instruction(_, flags) = rule[rule.target[position]].kind { flags } else { Flags::empty() }
        };
        self.rules().map(flags).collect()
    }

    fn rules(&self) -> impl Iterator<Item = &'static Rule> {
        std::iter::once(self.rule).chain(self.variants.iter().copied())
    }

    pub fn cite(&self, editor: &mut Editor) {
        self.rules().for_each(|rule| editor.context.cite(rule.name.as_str()));
    }

    /// Inserts the target before `place`.
    pub fn build(self, editor: &mut Editor, place: InstId) -> Value {
        self.build_with(editor, place, |editor, inst| editor.build(place, inst))
    }

    /// Has `make` give the value of each instruction of the target.
    pub fn build_with(
        mut self,
        editor: &mut Editor,
        place: InstId,
        mut make: impl FnMut(&mut Editor, Inst) -> Value,
    ) -> Value {
        self.cite(editor);
        let rule = self.rule;
        for (position, &id) in rule.target.iter().enumerate() {
            let flags = self.flags_at(position);
            let mut operands = rule[id].operands.iter().map(|operand| {
                let value = self.values[operand.index()].as_mut().expect("the target uses only what is bound");
                if let Some(sketch) = value.inst().filter(|&id| editor.is_sketch(id)) {
                    *value = editor.build(place, editor[sketch].clone());
                }
                value.clone()
            });
            let (ty, opcode) = (rule.type_of(id, &self.typing), opcode(rule, id));
            self.values[id.index()] = if *opcode == Opcode::Copy {
                operands.next()
            } else {
                let operands: SmallVec<[Value; 3]> = operands.collect();
                let op = operation(editor, opcode, &ty, &operands);
                Some(make(editor, Inst::new(op, ty, operands).with_flags(flags)))
            };
        }
        self.values[rule.root().1.index()].take().expect("the target defines the root")
    }
}

fn opcode(rule: &Rule, id: NodeId) -> &Opcode {
    let Kind::Instruction(opcode, _) = &rule[id].kind else { unreachable!("a side holds instructions") };
    opcode
}

fn operation(editor: &Editor, opcode: &Opcode, ty: &Type, operands: &[Value]) -> Op {
    match opcode {
        Opcode::Plain(op) => op.clone(),
        Opcode::Intrinsic(intrinsic) => Op::call_intrinsic(
            *intrinsic,
            ty.clone(),
            operands.iter().map(|value| editor.type_of(value).clone()).collect(),
        ),
        _ => unreachable!("no pattern builds {opcode:?}"),
    }
}

pub fn commutes(op: &Op) -> bool {
    use BinaryOp::*;
    matches!(op, Op::Binary(Add | Mul | And | Or | Xor) | Op::Float(FloatOp::FAdd | FloatOp::FMul))
        || matches!(op, Op::ICmp(IntPredicate::Eq | IntPredicate::Ne))
}

/// Flags beyond those of the rule only give the source more behaviours.
fn is_instance(inst: &Inst, kind: &Kind) -> bool {
    match kind {
        Kind::Instruction(Opcode::Plain(op), flags) => inst.op == *op && inst.flags.contains(*flags),
        Kind::Instruction(Opcode::Intrinsic(intrinsic), flags) => {
            let plain_call = matches!(&inst.op, Op::Call(call) if call.bundles.is_empty());
            plain_call && inst.op.intrinsic() == Some(*intrinsic) && inst.flags.contains(*flags)
        }
        _ => false,
    }
}

struct Matcher<'a, 'e, 'c> {
    rule: &'static Rule,
    editor: &'a Editor<'e, 'c>,
    values: Values,
    /// One bit for each commutative instruction still to be met: whether to read its operands backwards.
    swaps: u32,
}

impl Matcher<'_, '_, '_> {
    fn operands(&mut self, node: NodeId, inst: &Inst) -> bool {
        let mut swap = 0;
        if commutes(&inst.op) {
            (swap, self.swaps) = (self.swaps as usize & 1, self.swaps >> 1);
        }
        let rule = self.rule;
        rule[node].operands.iter().enumerate().all(|(index, &operand)| self.bind(operand, &inst.operands[index ^ swap]))
    }

    fn bind(&mut self, node: NodeId, value: &Value) -> bool {
        if let Some(bound) = &self.values[node.index()] {
            return bound == value;
        }
        let editor = self.editor;
        let fits = match &self.rule[node].kind {
            Kind::Input => true,
            kind @ Kind::Instruction(..) => editor.definition(value).is_some_and(|id| {
                is_instance(&editor[id], kind) && !self.shares_a_choice(id) && self.operands(node, &editor[id])
            }),
            _ => value.constant().is_some_and(is_number),
        };
        self.values[node.index()] = fits.then(|| value.clone());
        fits
    }

    /// Whether another user sees which NaN or zero it picks. A rule's proof takes that choice for its own.
    fn shares_a_choice(&self, id: InstId) -> bool {
        let inst = &self.editor[id];
        let picks_nan = matches!(inst.op, Op::Float(_) | Op::Cast(CastOp::FpExt | CastOp::FpTrunc));
        (picks_nan && !inst.flags.contains(Flags::NNAN) || inst.flags.contains(Flags::NSZ))
            && !self.editor.uses(id).iter().map(|each| each.user).all_equal()
    }

    /// Checks types, the constants that the source spells out, and the precondition.
    fn finish(mut self, root: &Inst) -> Option<Match> {
        let rule = self.rule;
        let bound = || rule.node_ids().zip(&self.values).filter_map(|(id, value)| Some((id, value.as_ref()?)));
        let types = bound().map(|(id, value)| (id, self.editor.type_of(value)));
        let typing = rule
            .typing(types.filter(|&(id, ty)| !self.is_scalar_condition(id, ty)).chain([(rule.root().0, &root.ty)]))?;
        let mut spelled = bound().filter(|(id, _)| !rule[*id].kind.is_register() && rule[*id].kind != Kind::Symbol);
        let agrees = |(id, value): (NodeId, &Value)| {
            rule.constant(id, &typing, &self).is_some_and(|wanted| lanes(&wanted) == value.constant().and_then(lanes))
        };
        let holds = |(index, &part): (usize, &NodeId)| {
            self.editor.context.fault == Some(Fault::Precondition(&rule.name, index))
                || rule.holds(part, &typing, &self)
        };
        (spelled.all(agrees) && rule.precondition.iter().enumerate().all(holds)).then_some(())?;
        for &operand in rule.target.iter().flat_map(|&id| &rule[id].operands) {
            if !rule[operand].kind.is_register() && self.values[operand.index()].is_none() {
                self.values[operand.index()] = Some(rule.constant(operand, &typing, &self)?.into());
            }
        }
        Some(Match { rule, typing, values: self.values, variants: SmallVec::new() })
    }

    /// A select's scalar condition stands for the same one in every lane.
    fn is_scalar_condition(&self, node: NodeId, ty: &Type) -> bool {
        let selects =
            |&id: &NodeId| *opcode(self.rule, id) == Opcode::Plain(Op::Select) && self.rule[id].operands[0] == node;
        *ty == Type::BOOL && self.rule.source.iter().any(selects)
    }
}

impl Bindings for Matcher<'_, '_, '_> {
    fn constant(&self, symbol: NodeId) -> Option<Constant> {
        self.values[symbol.index()].as_ref()?.constant().cloned()
    }

    fn facts(&self, register: NodeId) -> Option<Facts> {
        self.editor.facts(self.values[register.index()].as_ref()?)
    }

    fn has_one_use(&self, register: NodeId) -> bool {
        self.values[register.index()].as_ref().and_then(Value::inst).is_some_and(|id| self.editor.uses(id).len() <= 1)
    }
}

/// Whether every lane is a number: not undef, poison or an expression.
pub fn is_number(constant: &Constant) -> bool {
    match constant.kind() {
        ConstantKind::Bits(_) | ConstantKind::Zero => true,
        ConstantKind::Aggregate(lanes) => lanes.iter().all(is_number),
        _ => false,
    }
}
