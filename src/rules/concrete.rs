//! Evaluates constant expressions and conditions for one match of a rule.

use itertools::Itertools;

use super::meaning::{Evaluator, Machine};
use super::{Estimate, Kind, NodeId, Predicate, Rule, Typing};
use crate::analysis::facts::Facts;
use crate::ir::{Constant, ConstantKind, IntPredicate};
use crate::num::{Bits, FloatClass, Sign};
use crate::smt::Op;

/// What a caller has matched, and what it knows of it. A fact has to be true of every lane that is not poison.
pub trait Bindings {
    /// The value of a symbolic constant.
    fn constant(&self, symbol: NodeId) -> Option<Constant>;

    fn facts(&self, _register: NodeId) -> Option<Facts> {
        None
    }

    fn has_one_use(&self, _register: NodeId) -> bool {
        false
    }

    fn is_power_of_two(&self, _register: NodeId, _or_zero: bool) -> bool {
        false
    }

    /// The classes that a float may be in.
    fn float_classes(&self, _register: NodeId) -> FloatClass {
        FloatClass::all()
    }
}

/// Nothing is bound, as for a condition on types alone.
impl Bindings for () {
    fn constant(&self, _: NodeId) -> Option<Constant> {
        None
    }
}

impl Rule {
    /// The value of an operand that is no register; `None` if it is undefined or needs what is not bound.
    pub fn constant(&self, id: NodeId, typing: &Typing, bindings: &dyn Bindings) -> Option<Constant> {
        let ty = self.type_of(id, typing);
        let elements: Option<_> = match self[id].kind {
            Kind::Undef => return Some(Constant::undef(&ty)),
            Kind::Poison => return Some(Constant::poison(&ty)),
            Kind::Aggregate => self[id].operands.iter().map(|&part| self.constant(part, typing, bindings)).collect(),
            _ => {
                let mut evaluator = Concrete::evaluator(self, typing, bindings);
                let mut number = |lane| {
                    let bits = evaluator.value(id, lane);
                    evaluator.machine.defined.then(|| Constant::splat(ty.scalar(), bits))
                };
                let Some(lanes) = ty.lanes() else { return number(0) };
                (0..lanes).map(number).collect()
            }
        };
        Some(Constant::new(ty, ConstantKind::Aggregate(elements?)))
    }

    /// The value of an expression that types alone decide, or the truth of such a condition; `None` if undefined.
    pub(super) fn static_lanes(&self, id: NodeId, typing: &Typing) -> Option<Vec<Bits>> {
        let mut evaluator = Concrete::evaluator(self, typing, &());
        let lanes = match self[id].kind.is_condition() {
            true => vec![evaluator.condition(id)],
            false => (0..evaluator.lanes(id)).map(|lane| evaluator.value(id, lane)).collect(),
        };
        evaluator.machine.defined.then_some(lanes)
    }

    /// Whether a condition, such as one part of the precondition, is known to hold.
    pub fn holds(&self, condition: NodeId, typing: &Typing, bindings: &dyn Bindings) -> bool {
        let mut evaluator = Concrete::evaluator(self, typing, bindings);
        evaluator.condition(condition).is_one() && evaluator.machine.defined
    }
}

struct Concrete<'a> {
    rule: &'a Rule,
    typing: &'a Typing,
    bindings: &'a dyn Bindings,
    /// The values at which registers are being tried.
    extremes: Vec<(NodeId, Bits)>,
    defined: bool,
}

impl<'a> Concrete<'a> {
    fn evaluator(rule: &'a Rule, typing: &'a Typing, bindings: &'a dyn Bindings) -> Evaluator<'a, Self> {
        Evaluator::new(rule, typing, Concrete { rule, typing, bindings, extremes: Vec::new(), defined: true })
    }

    fn width(&self, id: NodeId) -> u32 {
        self.rule.scalar_of(id, self.typing).scalar_width().expect("a number has a width")
    }

    fn facts(&self, register: NodeId) -> Facts {
        self.bindings.facts(register).unwrap_or_else(|| Facts::unknown(self.width(register)))
    }
}

impl Machine for Concrete<'_> {
    type Value = Bits;

    fn constant(&mut self, bits: Bits) -> Bits {
        bits
    }

    fn apply(&mut self, op: Op, operands: &[&Bits]) -> Bits {
        op.evaluate(operands)
    }

    fn leaf(&mut self, node: NodeId, lane: u32) -> Bits {
        let bits = if self.rule[node].kind == Kind::Symbol {
            let in_lane =
                |whole: Constant| if whole.ty().lanes().is_some() { whole.element(lane.into()) } else { Some(whole) };
            self.bindings.constant(node).and_then(in_lane).and_then(|number| number.uniform_bits())
        } else {
            self.extremes.iter().find(|(register, _)| *register == node).map(|(_, bits)| bits.clone())
        };
        self.defined &= bits.is_some();
        bits.unwrap_or_else(|| Bits::zero(self.width(node)))
    }

    fn estimate(&mut self, estimate: Estimate, register: NodeId, _: u32) -> Bits {
        let facts = self.facts(register);
        match estimate {
            Estimate::KnownZeros => facts.known.zero,
            Estimate::KnownOnes => facts.known.one,
            Estimate::SignBits => Bits::new(facts.width(), facts.sign_bits.into()),
            Estimate::UnsignedMin => facts.min(Sign::Unsigned),
            Estimate::UnsignedMax => facts.max(Sign::Unsigned),
            Estimate::SignedMin => facts.min(Sign::Signed),
            Estimate::SignedMax => facts.max(Sign::Signed),
        }
    }

    fn require(&mut self, condition: Bits) {
        self.defined &= condition.is_one();
    }

    fn fact(evaluator: &mut Evaluator<Self>, atom: NodeId) -> Bits {
        Bits::from_bool(is_known(evaluator, atom))
    }
}

fn is_known(evaluator: &mut Evaluator<Concrete>, atom: NodeId) -> bool {
    use Predicate::*;
    let (rule, bindings) = (evaluator.rule, evaluator.machine.bindings);
    let (node, registers) = (&rule[atom], rule.registers_in(atom));
    let direct = node.arguments().iter().filter(|&&operand| rule[operand].kind.is_register()).count();
    let computed = |&operand: &NodeId| !rule[operand].kind.is_register() && !rule.registers_in(operand).is_empty();
    if node.arguments().iter().any(computed) || direct != registers.len() {
        return false;
    }
    let is_float = evaluator.scalar(registers[0]).format().is_some();
    let sign = match node.kind {
        Kind::Predicate(HasOneUse) => return bindings.has_one_use(registers[0]),
        Kind::Predicate(IsInteger | IsExactIn) | Kind::Compare(_) if is_float => return false,
        Kind::Predicate(test) if is_float => return test.classes().contains(bindings.float_classes(registers[0])),
        Kind::Predicate(test @ (IsPowerOf2 | IsPowerOf2OrZero)) => {
            return bindings.is_power_of_two(registers[0], test == IsPowerOf2OrZero);
        }
        Kind::Predicate(MaskedValueIsZero) => {
            return at_extremes(evaluator, atom, |facts| vec![facts.known.zero.not()]);
        }
        Kind::Compare(IntPredicate::Ne) => return are_apart(evaluator, node.operands[0], node.operands[1]),
        Kind::Compare(predicate) => predicate.sign().unwrap_or(Sign::Unsigned),
        Kind::Predicate(IsMask | IsShiftedMask | IsPermutation | AreInverse) => return false,
        Kind::Predicate(test) => test.sign(),
        _ => return false,
    };
    at_extremes(evaluator, atom, |facts| vec![facts.min(sign), facts.max(sign)])
}

/// Whether the condition holds at every combination of its registers' worst values.
fn at_extremes(evaluator: &mut Evaluator<Concrete>, atom: NodeId, worst: impl Fn(Facts) -> Vec<Bits>) -> bool {
    let values = |register| worst(evaluator.machine.facts(register)).into_iter().map(move |bits| (register, bits));
    let choices = evaluator.rule.registers_in(atom).into_iter().map(values).collect_vec();
    choices.into_iter().multi_cartesian_product().all(|extremes| {
        evaluator.machine.extremes = extremes;
        evaluator.in_every_lane(atom).is_one()
    })
}

/// Whether a register is known never to equal a constant.
fn are_apart(evaluator: &mut Evaluator<Concrete>, a: NodeId, b: NodeId) -> bool {
    let (register, constant) = if evaluator.rule[a].kind.is_register() { (a, b) } else { (b, a) };
    let facts = evaluator.machine.facts(register);
    !evaluator.rule[constant].kind.is_register()
        && (0..evaluator.lanes(register)).all(|lane| {
            let bits = evaluator.value(constant, lane);
            bits.active_bits() > facts.width() || !facts.admits(&bits.resize(facts.width(), Sign::Unsigned))
        })
}
