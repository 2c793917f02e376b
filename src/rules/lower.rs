//! Writes one side of a rule at one typing as a function.
//!
//! Symbolic constants become `noundef` arguments, and the source assumes the precondition. A fact about a
//! register is also true when the register is poison, which an assumption cannot say. So each such register
//! gets an argument that makes it poison and waives its facts.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::emit::{Emitter, index};
use super::instance::{Argument, Fixed, Goal};
use super::meaning::{Evaluator, Machine};
use super::{Estimate, Kind, NodeId, Opcode, Predicate, Rule, Typing};
use crate::ir::{BinaryOp, CastOp, Constant, Flags, Inst, IntPredicate, Intrinsic, Op, Param, Type, Value};
use crate::num::Bits;
use crate::smt::Op as Primitive;

/// One side of an instance.
pub struct Lowering<'a> {
    rule: &'a Rule,
    typing: &'a Typing,
    fixed: &'a Fixed,
    pub code: Emitter,
    pub arguments: IndexSet<Argument, FxBuildHasher>,
    pub estimates: IndexSet<(Estimate, NodeId), FxBuildHasher>,
    pub analyzed: Vec<NodeId>,
    pub needs_undef: Vec<bool>,
    /// Each register's value, and its value before it may be made poison.
    values: Vec<Option<(Value, Value)>>,
    /// For each analyzed register, the one value among those of undef that its facts are tested on.
    samples: FxHashMap<NodeId, Value>,
}

impl<'a> Lowering<'a> {
    pub fn start(rule: &'a Rule, typing: &'a Typing, fixed: &'a Fixed, name: &str) -> Evaluator<'a, Self> {
        let lowering = Lowering {
            rule,
            typing,
            fixed,
            code: Emitter::new(name),
            arguments: IndexSet::default(),
            estimates: IndexSet::default(),
            analyzed: rule.analyzed_registers(),
            needs_undef: rule.needs_undef(),
            values: vec![None; rule.nodes.len()],
            samples: FxHashMap::default(),
        };
        let mut evaluator = Evaluator::new(rule, typing, lowering);
        for leaf in rule.node_ids().filter(|&id| matches!(rule[id].kind, Kind::Input | Kind::Symbol)) {
            evaluator.machine.argument(Argument::Leaf(leaf));
        }
        evaluator
    }

    fn argument(&mut self, argument: Argument) -> Value {
        if let Some(constant) = self.fixed.get(&argument) {
            return constant.clone().into();
        }
        let (position, is_new) = self.arguments.insert_full(argument);
        if is_new {
            let param = self.param(argument);
            self.code.function.params.push(param);
        }
        Value::Param(position as u32)
    }

    fn param(&self, argument: Argument) -> Param {
        let name = |node: NodeId| self.rule[node].name.clone().unwrap_or_default();
        let ty = |node| self.rule.type_of(node, self.typing);
        let (ty, name) = match argument {
            Argument::Leaf(node) => (ty(node), name(node)),
            Argument::Poisoned(node) => (ty(node).with_scalar(Type::BOOL), format!("{}.is_poison", name(node)).into()),
            Argument::Known(_) => (Type::BOOL, "known".into()),
            Argument::Estimate(estimate, node) => (ty(node), format!("{}.{estimate:?}", name(node)).into()),
        };
        Param { ty, name: Some(name) }
    }
}

impl Machine for Lowering<'_> {
    type Value = Value;

    fn constant(&mut self, bits: Bits) -> Value {
        Constant::int(bits).into()
    }

    fn apply(&mut self, op: Primitive, operands: &[&Value]) -> Value {
        self.code.primitive(op, operands)
    }

    fn leaf(&mut self, node: NodeId, lane: u32) -> Value {
        let whole = self.samples.get(&node).cloned().unwrap_or_else(|| self.argument(Argument::Leaf(node)));
        self.code.lane(whole, lane)
    }

    fn estimate(&mut self, estimate: Estimate, register: NodeId, lane: u32) -> Value {
        self.estimates.insert((estimate, register));
        let whole = self.argument(Argument::Estimate(estimate, register));
        self.code.lane(whole, lane)
    }

    fn require(&mut self, condition: Value) {
        if !condition.uniform_bits().is_some_and(|known| known.is_one()) {
            self.code.call(Intrinsic::Assume, Type::Void, [condition]);
        }
    }

    fn fact(evaluator: &mut Evaluator<Self>, atom: NodeId) -> Value {
        let known = evaluator.machine.argument(Argument::Known(atom));
        evaluator.given(&known, |evaluator| evaluator.assume_fact(atom));
        known
    }
}

impl Evaluator<'_, Lowering<'_>> {
    pub fn side(&mut self, goal: Goal, instructions: &[NodeId], own: fn((NodeId, NodeId)) -> NodeId) {
        let rule = self.rule;
        let is_constant = |operand: &&NodeId| !rule[**operand].kind.is_register();
        let constants = instructions.iter().flat_map(|&id| &rule[id].operands).filter(is_constant);
        let (executed, returned): (Vec<_>, _) = match goal {
            Goal::Constants => (constants.collect(), &rule.replaced[..0]),
            Goal::Rewrite => (instructions.iter().collect(), &rule.replaced[..]),
            Goal::Value(position) => (instructions.iter().collect(), &rule.replaced[position..=position]),
        };
        executed.into_iter().for_each(|&id| drop(self.operand(id)));
        let mut results: Vec<_> = returned.iter().map(|&pair| self.operand(own(pair))).collect();
        let code = &mut self.machine.code;
        if results.len() > 1 {
            let ty = Type::tuple(results.iter().map(|result| code.type_of(result)).collect());
            results = vec![code.aggregate(ty, results)];
        }
        code.function.result = results.first().map_or(Type::Void, |result| code.type_of(result));
        code.append(Inst::new(Op::Ret, Type::Void, results));
    }

    pub fn assume_precondition(&mut self) {
        let rule = self.rule;
        for &conjunct in &rule.precondition {
            if matches!(rule[conjunct].kind, Kind::Compare(_) | Kind::Predicate(_))
                && !rule.registers_in(conjunct).is_empty()
            {
                self.assume_fact(conjunct);
            } else {
                let holds = self.condition(conjunct);
                self.require(&holds);
            }
        }
        for (estimate, register) in self.machine.estimates.clone() {
            let width = self.width(register);
            self.assume_unless_poison(&[register], |this, lane| {
                let (claim, value) =
                    (this.machine.estimate(estimate, register, lane), this.machine.leaf(register, lane));
                if estimate == Estimate::SignBits {
                    this.assume_count(&claim, width);
                }
                this.bounds(estimate, &claim, &value, width)
            });
        }
    }

    /// Even of poison, an analysis claims between one sign bit and all.
    fn assume_count(&mut self, claim: &Value, width: u32) {
        let (one, all) = (self.number(width, 1), self.number(width, width));
        let spare = self.binary(Primitive::Sub, claim, &one);
        let within = self.binary(Primitive::Less(crate::num::Sign::Unsigned), &spare, &all);
        self.machine.require(within);
    }

    fn assume_fact(&mut self, atom: NodeId) {
        if self.rule[atom].kind != Kind::Predicate(Predicate::HasOneUse) {
            self.assume_unless_poison(&self.rule.registers_in(atom), |this, lane| this.atom(atom, lane));
        }
    }

    fn assume_unless_poison(&mut self, registers: &[NodeId], holds: impl Fn(&mut Self, u32) -> Value) {
        registers.iter().for_each(|&register| self.sample(register));
        for lane in 0..registers.iter().map(|&register| self.lanes(register)).max().unwrap_or(1) {
            let mut applies = self.number(1, true);
            for &register in registers {
                if let Some(poisoned) = self.poisoned(register) {
                    let poisoned = self.machine.code.lane(poisoned, lane);
                    let has_value = self.unary(Primitive::Not, &poisoned);
                    applies = self.both(&applies, &has_value);
                }
            }
            self.given(&applies, |this| {
                let holds = holds(this, lane);
                this.require(&holds);
            });
        }
    }

    fn sample(&mut self, register: NodeId) {
        if !self.machine.samples.contains_key(&register) {
            let (_, value) = self.register(register);
            let Lowering { code, needs_undef, samples, .. } = &mut self.machine;
            let ty = code.type_of(&value);
            samples.insert(
                register,
                if needs_undef[register.index()] { code.emit(Op::Freeze, ty, [value]) } else { value },
            );
        }
    }

    fn poisoned(&mut self, register: NodeId) -> Option<Value> {
        self.machine.analyzed.contains(&register).then(|| self.machine.argument(Argument::Poisoned(register)))
    }

    fn register(&mut self, id: NodeId) -> (Value, Value) {
        if let Some(known) = &self.machine.values[id.index()] {
            return known.clone();
        }
        let plain = match &self.rule[id].kind {
            Kind::Instruction(opcode, flags) => self.unconditionally(|this| this.instruction(id, opcode, *flags)),
            _ => self.machine.argument(Argument::Leaf(id)),
        };
        let value = self.poisoned(id).map_or(plain.clone(), |poisoned| {
            let poison = Constant::poison(&self.machine.code.type_of(&plain));
            self.machine.code.select(poisoned, poison.into(), plain.clone())
        });
        self.machine.values[id.index()].insert((value, plain)).clone()
    }

    fn operand(&mut self, id: NodeId) -> Value {
        let (node, ty) = (&self.rule[id], self.rule.type_of(id, self.typing));
        let elements = match (&node.kind, ty.lanes()) {
            (Kind::Input | Kind::Instruction(..), _) => return self.register(id).0,
            (Kind::Symbol, _) => return self.machine.argument(Argument::Leaf(id)),
            (Kind::Undef, _) => return Constant::undef(&ty).into(),
            (Kind::Poison, _) => return Constant::poison(&ty).into(),
            (Kind::Aggregate, _) => node.operands.iter().map(|&element| self.operand(element)).collect(),
            (_, None) => return self.typed_lane(id, 0),
            (_, Some(lanes)) => (0..lanes).map(|lane| self.typed_lane(id, lane)).collect(),
        };
        self.machine.code.aggregate(ty, elements)
    }

    fn typed_lane(&mut self, id: NodeId, lane: u32) -> Value {
        let (value, ty) = (self.value(id, lane), self.scalar(id));
        self.machine.code.reinterpret(&value, ty)
    }

    fn instruction(&mut self, id: NodeId, opcode: &Opcode, flags: Flags) -> Value {
        let (node, ty) = (&self.rule[id], self.rule.type_of(id, self.typing));
        let mut operands: Vec<_> = node.operands.iter().map(|&operand| self.operand(operand)).collect();
        let code = &mut self.machine.code;
        let poison = Value::from(Constant::poison(&ty));
        let op = match opcode {
            Opcode::Plain(op) => op.clone(),
            Opcode::Copy => return operands.swap_remove(0),
            Opcode::FindFirstSet => return find_first_set(code, operands.swap_remove(0)),
            Opcode::Intrinsic(called)
                if called.is_immediate(operands.len() - 1) && operands[operands.len() - 1].uniform_bits().is_none() =>
            {
                return poison;
            }
            Opcode::Intrinsic(called) => code.call_op(*called, &ty, &operands),
            Opcode::ZExtOrTrunc | Opcode::SExtOrTrunc => {
                match code.type_of(&operands[0]).int_width().cmp(&ty.int_width()) {
                    std::cmp::Ordering::Equal => return operands.swap_remove(0),
                    std::cmp::Ordering::Greater => Op::Cast(CastOp::Trunc),
                    std::cmp::Ordering::Less => {
                        Op::Cast(if *opcode == Opcode::ZExtOrTrunc { CastOp::ZExt } else { CastOp::SExt })
                    }
                }
            }
            Opcode::Shuffle => {
                let (mask, lanes) = (operands.swap_remove(2), code.type_of(&operands[0]).lanes().expect("a vector"));
                match mask.constant() {
                    Some(known) => shuffle(known, lanes),
                    None => return gather(code, ty, &operands, &mask, lanes),
                }
            }
        };
        code.append(Inst { name: node.name.clone(), span: node.span, ..Inst::new(op, ty, operands).with_flags(flags) })
    }
}

/// The shuffle of two vectors of `lanes` lanes by a constant mask. An index out of range gives poison.
pub fn shuffle(mask: &Constant, lanes: u32) -> Op {
    let entry =
        |lane| u32::try_from(mask.element(lane)?.uniform_bits()?.to_u64()?).ok().filter(|&from| from < 2 * lanes);
    Op::Shuffle((0..mask.ty().element_count().unwrap_or(0)).map(entry).collect())
}

/// A shuffle by a symbolic mask.
fn gather(code: &mut Emitter, ty: Type, vectors: &[Value], mask: &Value, lanes: u32) -> Value {
    let elements = (0..ty.lanes().expect("a vector")).map(|lane| {
        let position = code.lane(mask.clone(), lane);
        let beyond = code.binary(BinaryOp::Sub, position.clone(), index(lanes));
        let first = code.emit(Op::ExtractElement, ty.scalar().clone(), [vectors[0].clone(), position.clone()]);
        let second = code.emit(Op::ExtractElement, ty.scalar().clone(), [vectors[1].clone(), beyond]);
        let in_first = code.compare(IntPredicate::Ult, position, index(lanes));
        code.select(in_first, first, second)
    });
    let elements = elements.collect();
    code.aggregate(ty, elements)
}

/// One more than the trailing zeros, or zero for zero, with the operand read once.
fn find_first_set(code: &mut Emitter, value: Value) -> Value {
    let ty = code.type_of(&value);
    let width = ty.int_width().expect("an integer");
    let number = |value: u32| Value::from(Constant::splat(&ty, Bits::new(width, value.into())));
    let zeros = code.call(Intrinsic::Cttz, ty.clone(), [value, Constant::zero(&Type::BOOL).into()]);
    let position = code.binary(BinaryOp::Add, zeros, number(1));
    // At one bit the sum wraps by itself.
    if width == 1 { position } else { code.binary(BinaryOp::URem, position, number(width + 1)) }
}
