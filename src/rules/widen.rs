//! Finds the integer types of a rule for which a proof at one width is a proof at every smaller one.
//!
//! Map each narrow input to a wide one by zero extension, by sign extension, or by a shift to the top. If every
//! operation keeps some relation between its narrow and wide values, a counterexample at the narrow width maps to
//! one at the wide width. The wide source may have less poison and undefined behaviour; the wide target may not.

use super::scheme::{Constraint, Shape};
use super::{Function, Kind, Literal, Measure, NodeId, Opcode, Predicate, Rule};
use crate::ir::{BinaryOp, CastOp, Flags, IntPredicate, Intrinsic, Op};
use crate::num::Sign;

bitflags::bitflags! {
    /// How a wide value follows from the narrow one. A value of any other type is the same, and has all of these.
    #[derive(Clone, Copy, PartialEq, Eq)]
    struct Relation: u8 {
        /// The low bits agree.
        const LOW = 1;
        const ZERO_ABOVE = 2;
        const SIGN_ABOVE = 4;
        /// The narrow value stands at the top, over zeros.
        const SHIFTED = 8;
    }
}

impl Relation {
    const ZEXT: Relation = Relation::LOW.union(Relation::ZERO_ABOVE);
    const SEXT: Relation = Relation::LOW.union(Relation::SIGN_ABOVE);

    fn extended(sign: Sign) -> Relation {
        if sign == Sign::Signed { Relation::SEXT } else { Relation::ZEXT }
    }

    fn having(self, all: Relation) -> Option<Relation> {
        self.contains(all).then_some(all)
    }

    /// The part under which narrow and wide values compare alike; `None` for a sign is equality.
    fn ordered(self, sign: Option<Sign>) -> Option<Relation> {
        let kept = if sign == Some(Sign::Signed) { self - Relation::ZERO_ABOVE } else { self };
        (!(kept - Relation::LOW).is_empty()).then_some(kept)
    }
}

/// For each type variable, the least width from which one more bit can only add counterexamples.
pub fn widenable(rule: &Rule) -> Vec<Option<u32>> {
    let scheme = &rule.scheme;
    let has_aggregates = scheme.shapes.iter().any(|shape| matches!(shape, Shape::Struct(_) | Shape::Array(..)));
    let least_width = |element: usize| {
        let embeddings = [Relation::ZEXT, Relation::SHIFTED, Relation::SEXT];
        embeddings.into_iter().find_map(|inputs| Widening::new(rule, element, inputs).least_width())
    };
    let elements = scheme.elements.iter().enumerate();
    elements.map(|(index, element)| (element.is_free() && !has_aggregates).then(|| least_width(index))?).collect()
}

struct Widening<'a> {
    rule: &'a Rule,
    element: usize,
    inputs: Relation,
    in_target: bool,
    /// `None` where narrow and wide may differ in more than the value: in poison, or in a value of another type.
    relations: Vec<Option<Relation>>,
    least_width: u32,
}

impl<'a> Widening<'a> {
    fn new(rule: &'a Rule, element: usize, inputs: Relation) -> Widening<'a> {
        // One bit more than the literals need, so that each is the same number signed and unsigned.
        let least_width = rule.scheme.elements[element].min_width + 1;
        Widening { rule, element, inputs, in_target: false, relations: Vec::new(), least_width }
    }

    fn least_width(mut self) -> Option<u32> {
        let rule = self.rule;
        let (source, target) = (self.relate_all(false), self.relate_all(true));
        // Conditions on types alone choose the typings, and are true of both.
        let conditions = rule.precondition.iter().filter(|&&conjunct| !rule.is_static(conjunct));
        let kept = conditions.chain(&rule.source).all(|id| source[id.index()].is_some())
            && rule.target.iter().all(|id| target[id.index()].is_some())
            && rule
                .replaced
                .iter()
                .all(|(old, new)| source[old.index()].zip(target[new.index()]).is_some_and(|(a, b)| a.intersects(b)));
        (kept && (self.inputs != Relation::SEXT || self.ignores_undef())).then_some(self.least_width)
    }

    /// The sign extension of an undef sign bit is no input, so that mapping needs a counterexample without undef.
    fn ignores_undef(&self) -> bool {
        let mut needs = self.rule.node_ids().zip(self.rule.needs_undef());
        !needs.any(|(id, needs)| needs && self.rule[id].kind == Kind::Input && self.is_widened(id))
    }

    fn relate_all(&mut self, in_target: bool) -> Vec<Option<Relation>> {
        self.in_target = in_target;
        for id in self.rule.node_ids() {
            let relation = self.relate(id).map(|relation| if self.is_widened(id) { relation } else { Relation::all() });
            self.relations.push(relation);
        }
        std::mem::take(&mut self.relations)
    }

    fn is_widened(&self, id: NodeId) -> bool {
        self.rule.scheme.element_of(id) == Some(self.element)
    }

    /// Whether the node is an integer whose width grows with the widest type.
    fn is_unanchored(&self, id: NodeId) -> bool {
        let scheme = &self.rule.scheme;
        scheme.element_of(id).map(|index| &scheme.elements[index]).is_some_and(|it| !it.anchored && it.fixed.is_none())
    }

    /// Whether an unanchored integer is too small a number for its width to matter.
    fn is_small(&self, id: NodeId) -> bool {
        match &self.rule[id].kind {
            Kind::Literal(Literal::Decimal(value)) => value.to_i32().is_some(),
            Kind::Function(function) => function.is_count(),
            kind => {
                matches!(kind, Kind::Measure(_) | Kind::Estimate(_) | Kind::Operator(BinaryOp::Add | BinaryOp::Sub))
            }
        }
    }

    fn relate(&mut self, id: NodeId) -> Option<Relation> {
        let node = &self.rule[id];
        let operands: Vec<_> =
            node.arguments().iter().map(|operand| self.relations[operand.index()]).collect::<Option<_>>()?;
        if self.is_unanchored(id) && !self.is_small(id) {
            return None;
        } else if !self.is_widened(id) && !node.operands.iter().any(|&operand| self.is_widened(operand)) {
            return Some(Relation::all());
        }
        let common = operands.iter().fold(Relation::all(), |common, &operand| common & operand);
        match &node.kind {
            Kind::Input | Kind::Symbol => Some(self.inputs),
            Kind::Literal(Literal::Decimal(value) | Literal::Hex { value, .. }) => Some(match value.cmp0() {
                std::cmp::Ordering::Less => Relation::SEXT,
                std::cmp::Ordering::Equal => Relation::all(),
                std::cmp::Ordering::Greater => Relation::SEXT | Relation::ZEXT,
            }),
            Kind::Undef | Kind::Lane => Some(Relation::LOW),
            Kind::Poison | Kind::Type | Kind::Aggregate => Some(common),
            Kind::Measure(measure) if *measure == Measure::Lanes || !self.is_widened(node.operands[0]) => {
                Some(if self.is_narrower_width(id) { Relation::ZEXT | Relation::SEXT } else { Relation::LOW })
            }
            Kind::Operator(op) => self.binary(*op, None, id, &operands),
            Kind::Function(function) => self.function(*function, id, common),
            Kind::Compare(predicate) => self.comparison(*predicate, id, common),
            Kind::Predicate(predicate) => self.predicate(*predicate, &operands, common),
            Kind::Instruction(Opcode::Plain(op), flags) => self.instruction(op, *flags, id, &operands, common),
            Kind::Instruction(Opcode::Intrinsic(intrinsic), _) => intrinsic_relation(*intrinsic, common),
            Kind::Instruction(Opcode::Copy | Opcode::Shuffle, _) => Some(common),
            Kind::Instruction(Opcode::ZExtOrTrunc, _) => self.resize(Sign::Unsigned, id, common),
            Kind::Instruction(Opcode::SExtOrTrunc, _) => self.resize(Sign::Signed, id, common),
            _ => None,
        }
    }

    /// Whether the node is the width of a type that is always narrower than the widened one.
    fn is_narrower_width(&self, id: NodeId) -> bool {
        let (node, scheme) = (&self.rule[id], &self.rule.scheme);
        let narrower = |constraint: &Constraint| matches!(*constraint, Constraint::Narrower(a, b) if Some(a) == scheme.element_of(node.operands[0]) && b == self.element);
        node.kind == Kind::Measure(Measure::Width) && scheme.constraints.iter().any(narrower)
    }

    /// A relation that holds only where the narrow operation is defined, and so only in the source.
    fn where_defined(&self, relation: Option<Relation>) -> Option<Relation> {
        relation.filter(|_| !self.in_target)
    }

    /// The extension under which a result that does not wrap at the narrow width does not at the wide one.
    fn unwrapped(&self, flags: Flags, operands: Relation) -> Option<Relation> {
        let promised = [(Flags::NUW, Relation::ZEXT), (Flags::NSW, Relation::SEXT)].into_iter();
        self.where_defined(
            operands.having(promised.filter(|(flag, _)| flags.contains(*flag)).map(|(_, it)| it).collect()),
        )
    }

    fn instruction(
        &mut self,
        op: &Op,
        flags: Flags,
        id: NodeId,
        operands: &[Relation],
        common: Relation,
    ) -> Option<Relation> {
        match op {
            Op::Binary(op) => self.binary(*op, Some(flags), id, operands),
            Op::ICmp(_) if flags.contains(Flags::SAMESIGN) => common.ordered(Some(Sign::Signed)),
            Op::ICmp(predicate) => common.ordered(predicate.sign()),
            Op::Cast(cast) => self.cast(*cast, flags, id, common),
            Op::Select => Some(common),
            Op::Freeze => Some(common & Relation::LOW),
            Op::ExtractElement | Op::InsertElement => {
                operands[operands.len() - 1].having(Relation::ZEXT).map(|_| common)
            }
            _ => None,
        }
    }

    /// `flags` is `None` for an operator on constants.
    fn binary(&mut self, op: BinaryOp, flags: Option<Flags>, id: NodeId, operands: &[Relation]) -> Option<Relation> {
        let (common, promises) = (operands[0] & operands[1], flags.unwrap_or_default());
        match op {
            BinaryOp::And => Some(masked(operands)),
            BinaryOp::Or if promises.contains(Flags::DISJOINT) => masked(operands).ordered(None).map(|_| common),
            BinaryOp::Or | BinaryOp::Xor => Some(common),
            BinaryOp::Add | BinaryOp::Sub if promises.is_empty() => Some(common & (Relation::LOW | Relation::SHIFTED)),
            BinaryOp::Mul if promises.is_empty() => Some(common & Relation::LOW),
            BinaryOp::Add | BinaryOp::Sub => common.having(Relation::SHIFTED).or(self.unwrapped(promises, common)),
            BinaryOp::Mul => self.unwrapped(promises, common),
            BinaryOp::UDiv | BinaryOp::URem => common.having(Relation::ZEXT),
            BinaryOp::SDiv | BinaryOp::SRem => self.where_defined(common.having(Relation::SEXT)),
            BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr => {
                self.shift_amount(flags.is_some(), self.rule[id].operands[1], operands[1])?;
                match op {
                    BinaryOp::Shl if promises.is_empty() => Some(operands[0] & (Relation::LOW | Relation::SHIFTED)),
                    BinaryOp::Shl => self.unwrapped(promises, operands[0]),
                    _ => operands[0].having(if op == BinaryOp::AShr { Relation::SEXT } else { Relation::ZEXT }),
                }
            }
        }
    }

    /// An instruction is poison from an amount that depends on the width, unless its amount is a literal below it.
    fn shift_amount(&mut self, is_instruction: bool, amount: NodeId, relation: Relation) -> Option<()> {
        match &self.rule[amount].kind {
            Kind::Literal(Literal::Decimal(value)) => {
                self.least_width = self.least_width.max(u32::from(value.to_u16()?) + 1)
            }
            _ if is_instruction => self.where_defined((relation - Relation::SHIFTED).ordered(None)).map(drop)?,
            _ => relation.having(Relation::ZEXT).map(drop)?,
        }
        Some(())
    }

    fn cast(&self, cast: CastOp, flags: Flags, id: NodeId, operand: Relation) -> Option<Relation> {
        let (is_instruction, nonneg) = (self.rule[id].kind.is_register(), flags.contains(Flags::NNEG));
        if !self.is_widened(id) {
            let needed = match cast {
                CastOp::ZExt | CastOp::UiToFp if nonneg => Relation::ZEXT | Relation::SEXT,
                CastOp::ZExt | CastOp::UiToFp => Relation::ZEXT,
                CastOp::SExt | CastOp::SiToFp => Relation::SEXT,
                CastOp::Trunc if flags.contains(Flags::WRAP) => Relation::ZEXT | Relation::SEXT,
                CastOp::Trunc if flags.contains(Flags::NUW) => Relation::ZEXT,
                CastOp::Trunc if flags.contains(Flags::NSW) => Relation::SEXT,
                CastOp::Trunc => Relation::LOW,
                _ => return None,
            };
            return operand.having(needed);
        }
        match cast {
            _ if self.is_widened(self.rule[id].operands[0]) => None,
            CastOp::ZExt if is_instruction => Some(Relation::ZEXT | Relation::SEXT),
            CastOp::ZExt => Some(Relation::ZEXT),
            CastOp::SExt => Some(Relation::SEXT),
            CastOp::Trunc if flags.is_empty() => Some(Relation::LOW),
            CastOp::Trunc => self.unwrapped(flags, Relation::all()),
            CastOp::FpToUi => self.where_defined(Some(Relation::ZEXT)),
            CastOp::FpToSi => self.where_defined(Some(Relation::SEXT)),
            _ => None,
        }
    }

    fn resize(&self, sign: Sign, id: NodeId, operand: Relation) -> Option<Relation> {
        match (self.is_widened(self.rule[id].operands[0]), self.is_widened(id)) {
            (true, true) => Some(operand),
            (true, false) => operand.having(Relation::extended(sign)),
            (false, _) => Some(Relation::LOW),
        }
    }

    fn function(&self, function: Function, id: NodeId, common: Relation) -> Option<Relation> {
        let argument = self.rule[id].operands[0];
        match function {
            Function::Neg => Some(common & (Relation::LOW | Relation::SHIFTED)),
            Function::Not => Some(common & Relation::SEXT),
            Function::Max | Function::Min => common.ordered(Some(Sign::Signed)),
            Function::UMax | Function::UMin => common.ordered(Some(Sign::Unsigned)),
            Function::ZExt => self.cast(CastOp::ZExt, Flags::empty(), id, common),
            Function::SExt => self.cast(CastOp::SExt, Flags::empty(), id, common),
            Function::Trunc => self.cast(CastOp::Trunc, Flags::empty(), id, common),
            Function::ZExtOrTrunc => self.resize(Sign::Unsigned, id, common),
            Function::SExtOrTrunc => self.resize(Sign::Signed, id, common),
            Function::LowBits if self.is_narrower_width(argument) => Some(Relation::ZEXT | Relation::SEXT),
            Function::LowBits => common.having(Relation::ZEXT).map(|_| Relation::LOW),
            Function::Log2 | Function::ActiveBits | Function::CountPopulation => {
                common.having(Relation::ZEXT).map(|exact| if self.is_widened(argument) { exact } else { Relation::LOW })
            }
            _ => None,
        }
    }

    fn comparison(&self, predicate: IntPredicate, id: NodeId, common: Relation) -> Option<Relation> {
        match self.rule[id].operands.iter().all(|&side| self.is_widened(side)) {
            true => common.ordered(predicate.sign()),
            false => common.having(Relation::extended(predicate.sign().unwrap_or(Sign::Unsigned))),
        }
    }

    fn predicate(&self, predicate: Predicate, operands: &[Relation], common: Relation) -> Option<Relation> {
        use Predicate::*;
        match predicate {
            HasOneUse => Some(common),
            MaskedValueIsZero => masked(operands).ordered(None),
            IsPowerOf2 | IsPowerOf2OrZero | IsShiftedMask => (common - Relation::SIGN_ABOVE).ordered(None),
            IsMask => common.having(Relation::ZEXT),
            IsNegative => common.ordered(Some(Sign::Signed)),
            IsSignBit
            | WillNotOverflowSignedAdd
            | WillNotOverflowUnsignedAdd
            | WillNotOverflowSignedSub
            | WillNotOverflowUnsignedSub => common.having(Relation::SHIFTED),
            _ => None,
        }
    }
}

/// Of a bitwise and, which has zeros above if either side has.
fn masked(operands: &[Relation]) -> Relation {
    let common = operands[0] & operands[1];
    if common.contains(Relation::LOW) { common | (operands[0] | operands[1]) & Relation::ZERO_ABOVE } else { common }
}

fn intrinsic_relation(intrinsic: Intrinsic, common: Relation) -> Option<Relation> {
    use Intrinsic::*;
    match intrinsic {
        SMax | SMin | ReduceSMax | ReduceSMin => common.ordered(Some(Sign::Signed)),
        UMax | UMin | ReduceUMax | ReduceUMin => common.ordered(Some(Sign::Unsigned)),
        ReduceAnd | ReduceOr | ReduceXor | VectorReverse => Some(common),
        ReduceAdd => Some(common & (Relation::LOW | Relation::SHIFTED)),
        ReduceMul => Some(common & Relation::LOW),
        USubSat => (common - Relation::SIGN_ABOVE).ordered(None),
        _ => None,
    }
}

#[cfg(test)]
mod tests;
