//! The relation of each node's narrow and wide values, from those of its operands.

use super::relation::Relation;
use crate::ir::{BinaryOp, CastOp, Flags, IntPredicate, Intrinsic, Op};
use crate::num::Sign;
use crate::rules::{Estimate, Function, Kind, NodeId, Opcode, Predicate, Rule};

pub struct Widening<'a> {
    rule: &'a Rule,
    element: usize,
    in_target: bool,
    /// `None` where narrow and wide may differ in more than the value: in poison, or in a value of another type.
    relations: Vec<Option<Relation>>,
}

impl Widening<'_> {
    /// `given` has the relations of static expressions, and of the inputs and symbols of the widened type.
    pub fn relations(
        rule: &Rule,
        element: usize,
        given: &[Option<Relation>],
        in_target: bool,
    ) -> Vec<Option<Relation>> {
        let mut widening = Widening { rule, element, in_target, relations: given.to_vec() };
        for id in rule.node_ids().filter(|&id| given[id.index()].is_none() && !rule.is_static(id)) {
            let relation = widening.relate(id);
            widening.relations[id.index()] =
                if widening.is_widened(id) { relation } else { relation.and(Some(Relation::SAME)) };
        }
        widening.relations
    }

    fn is_widened(&self, id: NodeId) -> bool {
        self.rule.scheme.element_of(id) == Some(self.element)
    }

    /// For a node of another type, any relation says that the value is the same.
    fn relate(&self, id: NodeId) -> Option<Relation> {
        let (node, arguments) = (&self.rule[id], self.rule[id].arguments());
        let operands: Vec<_> =
            arguments.iter().map(|operand| self.relations[operand.index()]).collect::<Option<_>>()?;
        let grows = |(&operand, &relation)| !self.is_widened(operand) && relation != Relation::SAME;
        let common = operands.iter().copied().reduce(|a, b| a & b).unwrap_or(Relation::SAME);
        if arguments.iter().zip(&operands).any(grows) {
            let Kind::Compare(predicate) = node.kind else { return None };
            return (common & Relation::SUCCESSOR).ordered(predicate.sign());
        } else if self.rule.scheme.is_unanchored(id) && !stays_small(&node.kind) {
            return None;
        } else if !self.is_widened(id) && !arguments.iter().any(|&operand| self.is_widened(operand)) {
            return Some(Relation::SAME);
        }
        match &node.kind {
            Kind::Undef => Some(Relation::LOW),
            Kind::Poison | Kind::Aggregate => Some(common),
            Kind::Operator(op) => self.binary(*op, None, id, &operands),
            Kind::Function(function) => self.function(*function, id, common),
            Kind::Estimate(estimate) => estimate_relation(*estimate, common),
            Kind::Compare(predicate) => self.comparison(*predicate, id, common),
            Kind::Predicate(predicate) => predicate_relation(*predicate, &operands, common),
            Kind::Instruction(Opcode::Plain(op), flags) => self.instruction(op, *flags, id, &operands, common),
            Kind::Instruction(Opcode::Intrinsic(intrinsic), _) => intrinsic_relation(*intrinsic, common),
            Kind::Instruction(Opcode::Copy | Opcode::Shuffle, _) => Some(common),
            Kind::Instruction(Opcode::ZExtOrTrunc, _) => self.resize(Sign::Unsigned, id, common),
            Kind::Instruction(Opcode::SExtOrTrunc, _) => self.resize(Sign::Signed, id, common),
            _ => None,
        }
    }

    /// A relation that holds only where the narrow operation is defined, and so only in the source.
    fn where_defined(&self, relation: Option<Relation>) -> Option<Relation> {
        relation.filter(|_| !self.in_target)
    }

    fn unwrapped(&self, flags: Flags, operands: Relation) -> Option<Relation> {
        self.where_defined(operands.having(Relation::promised(flags)))
    }

    fn instruction(
        &self,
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
    fn binary(&self, op: BinaryOp, flags: Option<Flags>, id: NodeId, operands: &[Relation]) -> Option<Relation> {
        let (a, b, promises) = (operands[0], operands[1], flags.unwrap_or_default());
        let common = a & b;
        match op {
            BinaryOp::Or if promises.contains(Flags::DISJOINT) => {
                a.bitwise(BinaryOp::And, b).keeping_zero().map(|_| a.bitwise(op, b))
            }
            BinaryOp::And | BinaryOp::Or | BinaryOp::Xor => Some(a.bitwise(op, b)),
            BinaryOp::Add | BinaryOp::Sub if promises.is_empty() => Some(common.modular()),
            BinaryOp::Add | BinaryOp::Sub => common.having(Relation::SHIFTED).or(self.unwrapped(promises, common)),
            BinaryOp::Mul => {
                let factor = Relation::LOW | Relation::promised(promises);
                let doubled =
                    [(a, b), (b, a)].into_iter().find_map(|(a, b)| b.having(factor).and(a.having(Relation::SHIFTED)));
                match promises.is_empty() {
                    true => Some(common & Relation::LOW | doubled.unwrap_or(Relation::empty())),
                    false => doubled.or(self.unwrapped(promises, common)),
                }
            }
            BinaryOp::UDiv | BinaryOp::URem => common.having(Relation::ZEXT),
            BinaryOp::SDiv | BinaryOp::SRem => self.where_defined(common.having(Relation::SEXT)),
            _ if b.contains(Relation::SUCCESSOR) => shifted_further(op, promises, a),
            _ => {
                let is_number =
                    b.contains(Relation::ZEXT) && (flags.is_none() || self.is_in_range(self.rule[id].operands[1], b));
                let is_number_where_defined = b.intersects(Relation::ZERO_ABOVE | Relation::SIGN_ABOVE);
                (is_number || flags.is_some() && !self.in_target && is_number_where_defined).then_some(())?;
                match op {
                    BinaryOp::Shl if promises.is_empty() => Some(a.modular()),
                    BinaryOp::Shl => a.having(Relation::SHIFTED).or(self.unwrapped(promises, a)),
                    _ => a.having(if op == BinaryOp::AShr { Relation::SEXT } else { Relation::ZEXT }),
                }
            }
        }
    }

    /// Whether a shift amount is below the narrow width in every counterexample.
    fn is_in_range(&self, amount: NodeId, relation: Relation) -> bool {
        use BinaryOp::{AShr, LShr, SDiv, SRem, Shl, UDiv, URem};
        let (rule, root) = (self.rule, &self.rule[self.rule.root().0]);
        let unextended =
            if rule[amount].kind == Kind::Function(Function::ZExt) { rule[amount].operands[0] } else { amount };
        let can_be_undefined = |&id: &NodeId| {
            let Kind::Instruction(opcode, _) = &rule[id].kind else { return false };
            matches!(opcode, Opcode::Plain(Op::Binary(UDiv | SDiv | URem | SRem)) | Opcode::Intrinsic(_))
        };
        // Otherwise the source's one result is poison, which every target refines.
        let bounds_root = matches!(root.kind, Kind::Instruction(Opcode::Plain(Op::Binary(Shl | LShr | AShr)), _))
            && (root.operands[1] == unextended && rule[unextended].kind == Kind::Symbol)
            && (rule.replaced.len() == 1 && rule.is_lanewise() && !rule.target.iter().any(can_be_undefined));
        relation.contains(Relation::IN_RANGE) || bounds_root
    }

    fn cast(&self, cast: CastOp, flags: Flags, id: NodeId, operand: Relation) -> Option<Relation> {
        let (is_instruction, nonneg) = (self.rule[id].kind.is_register(), flags.contains(Flags::NNEG));
        if !self.is_widened(id) {
            let needed = match cast {
                CastOp::ZExt | CastOp::UiToFp if nonneg => Relation::ZEXT | Relation::SEXT,
                CastOp::ZExt | CastOp::UiToFp => Relation::ZEXT,
                CastOp::SExt | CastOp::SiToFp => Relation::SEXT,
                CastOp::Trunc => Relation::LOW | Relation::promised(flags),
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
            CastOp::Trunc => self.unwrapped(flags, Relation::SAME),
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
        let both_widened = self.is_widened(id) && self.is_widened(self.rule[id].operands[0]);
        match function {
            Function::Neg => Some(common.modular()),
            Function::Not => Some(common.inverted()),
            Function::Max | Function::Min => common.ordered(Some(Sign::Signed)),
            Function::UMax | Function::UMin => common.ordered(Some(Sign::Unsigned)),
            Function::ZExt => self.cast(CastOp::ZExt, Flags::empty(), id, common),
            Function::SExt => self.cast(CastOp::SExt, Flags::empty(), id, common),
            Function::Trunc => self.cast(CastOp::Trunc, Flags::empty(), id, common),
            Function::ZExtOrTrunc => self.resize(Sign::Unsigned, id, common),
            Function::SExtOrTrunc => self.resize(Sign::Signed, id, common),
            Function::LowBits if both_widened && common.contains(Relation::SUCCESSOR) => {
                Some(Relation::HIGH | Relation::ONE_BELOW)
            }
            Function::LowBits => common.having(Relation::ZEXT).map(|_| Relation::LOW),
            Function::HighBits => common.having(Relation::ZEXT).map(|_| Relation::HIGH),
            Function::Log2 if both_widened && common.contains(Relation::SHIFTED) => Some(Relation::SUCCESSOR),
            Function::Log2 | Function::ActiveBits | Function::CountPopulation => {
                common.having(Relation::ZEXT).map(|exact| if both_widened { exact } else { Relation::LOW })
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
}

/// Whether an unanchored integer is too small a number for its width to matter, if its operands are.
fn stays_small(kind: &Kind) -> bool {
    matches!(kind, Kind::Function(function) if function.is_count())
        || matches!(kind, Kind::Estimate(_) | Kind::Operator(BinaryOp::Add | BinaryOp::Sub))
}

/// Of a shift whose wide amount is larger by one.
fn shifted_further(op: BinaryOp, flags: Flags, value: Relation) -> Option<Relation> {
    let to_the_right = if flags.contains(Flags::EXACT) { Relation::SHIFTED } else { Relation::HIGH };
    match op {
        BinaryOp::Shl => value.having(Relation::LOW | Relation::promised(flags)).map(|_| Relation::SHIFTED),
        BinaryOp::LShr => value.having(to_the_right).map(|_| Relation::ZEXT),
        _ => value.having(to_the_right).map(|_| Relation::SEXT),
    }
}

/// The wide estimate is the narrow one, mapped as its register is.
fn estimate_relation(estimate: Estimate, register: Relation) -> Option<Relation> {
    let mapped = |extension| register.having(extension).or(register.having(Relation::SHIFTED));
    match estimate {
        Estimate::KnownZeros => mapped(Relation::ZEXT).map(Relation::inverted),
        Estimate::KnownOnes | Estimate::UnsignedMin | Estimate::UnsignedMax => mapped(Relation::ZEXT),
        Estimate::SignedMin | Estimate::SignedMax => mapped(Relation::SEXT),
        Estimate::SignBits => None,
    }
}

fn predicate_relation(predicate: Predicate, operands: &[Relation], common: Relation) -> Option<Relation> {
    use Predicate::*;
    match predicate {
        HasOneUse => Some(common),
        MaskedValueIsZero => operands[0].bitwise(BinaryOp::And, operands[1]).keeping_zero(),
        IsPowerOf2 | IsPowerOf2OrZero | IsShiftedMask => common.padded(),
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

fn intrinsic_relation(intrinsic: Intrinsic, common: Relation) -> Option<Relation> {
    use Intrinsic::*;
    let extensions = common & (Relation::ZEXT | Relation::SEXT | Relation::SHIFTED);
    match intrinsic {
        SMax | SMin | ReduceSMax | ReduceSMin => common.ordered(Some(Sign::Signed)),
        UMax | UMin | ReduceUMax | ReduceUMin => common.ordered(Some(Sign::Unsigned)),
        ReduceAnd | ReduceOr | ReduceXor => Some(extensions),
        VectorReverse => Some(common),
        ReduceAdd => Some(common.modular()),
        ReduceMul => Some(common & Relation::LOW),
        USubSat => common.having(Relation::ZEXT).or(common.having(Relation::SHIFTED)),
        _ => None,
    }
}
