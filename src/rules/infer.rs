//! What each kind of node asks of the types of its operands and result.

use super::scheme::{Constraint, Element, Lanes, Scheme};
use super::signature::Signature;
use super::unify::{Outcome, Term, Unifier};
use super::vocabulary::{Estimate, Function, Measure, Predicate};
use super::{Kind, Literal, Node, NodeId, Opcode, Problem};
use crate::ir::{BinaryOp, CastOp, IntPredicate, Intrinsic, Op, Type};
use crate::num::Integer;

const SCALAR: Lanes = Lanes::Fixed(None);

/// Infers the scheme of these nodes from the types written for them.
pub fn infer(nodes: &[Node], types: &[Term], unifier: Unifier) -> Result<Scheme, Problem> {
    let mut inference = Inference { nodes, types, unifier };
    type Step<'a> = fn(&mut Inference<'a>, &Node, Term) -> Outcome;
    let steps: [Step; 3] = [Inference::node, Inference::defaults, Inference::anchor];
    for step in steps {
        for (node, &ty) in nodes.iter().zip(types) {
            step(&mut inference, node, ty).map_err(|why| Problem::invalid(node.span, format!("type error: {why}")))?;
        }
    }
    Ok(inference.unifier.into_scheme(types))
}

struct Inference<'a> {
    nodes: &'a [Node],
    types: &'a [Term],
    unifier: Unifier,
}

impl Inference<'_> {
    fn operands(&self, node: &Node) -> Vec<Term> {
        node.operands.iter().map(|operand| self.types[operand.index()]).collect()
    }

    fn node(&mut self, node: &Node, result: Term) -> Outcome {
        let operands = &self.operands(node);
        match &node.kind {
            Kind::Input | Kind::Undef | Kind::Poison | Kind::Type | Kind::Aggregate => Ok(()),
            Kind::And | Kind::Or | Kind::Not => Ok(()),
            Kind::Symbol => self.unifier.restrict(result, Element::ANY),
            Kind::Literal(literal) => self.unifier.restrict(result, literal_types(literal)),
            Kind::Lane => self.vector(result, Element::INTEGER),
            Kind::Instruction(Opcode::Plain(Op::Select), flags) if !flags.is_empty() => {
                self.unifier.restrict(result, Element::FLOAT).and(self.plain(&Op::Select, result, operands))
            }
            Kind::Instruction(opcode, _) => self.instruction(opcode, result, operands),
            Kind::Operator(op) => {
                use BinaryOp::*;
                let on_floats = matches!(op, Add | Sub | Mul | SDiv | SRem);
                self.alike(result, operands, if on_floats { Element::ANY } else { Element::INTEGER })
            }
            Kind::Function(function) => self.function(*function, node, result, operands),
            Kind::Measure(measure) => {
                let of_floats = !matches!(measure, Measure::Width | Measure::Lanes);
                self.unifier.restrict(operands[0], if of_floats { Element::FLOAT } else { Element::ANY })?;
                self.unifier.restrict(result, Element::INTEGER)
            }
            Kind::Estimate(Estimate::SignBits) => self.convert(operands[0], Element::INTEGER, result, Element::INTEGER),
            Kind::Estimate(_) => self.alike(result, operands, Element::INTEGER),
            Kind::Compare(predicate) => self.comparison(*predicate, node, operands),
            Kind::Predicate(predicate) => self.predicate(*predicate, operands),
        }
    }

    /// Makes the choices that nothing else has made, once every node has had its say.
    fn defaults(&mut self, node: &Node, result: Term) -> Outcome {
        let operands = self.operands(node);
        let lanes = |term| self.unifier.lanes_of(term);
        match &node.kind {
            Kind::Instruction(Opcode::Plain(Op::Select), _) => match (lanes(operands[0]), lanes(result)) {
                (Some(SCALAR), Some(Lanes::Vector | Lanes::Any | Lanes::Fixed(_))) => Ok(()),
                (_, None) => self.unifier.restrict_lanes(operands[0], SCALAR),
                _ => self.unifier.same_lanes(operands[0], result),
            },
            Kind::Instruction(Opcode::Plain(Op::ExtractElement | Op::InsertElement), _) => {
                let index = *node.operands.last().expect("the index is an operand");
                // A literal index of no written type need not be tried at every width; one with a type keeps it.
                if matches!(self.nodes[index.index()].kind, Kind::Literal(_) | Kind::Undef | Kind::Poison) {
                    self.unifier.restrict(self.types[index.index()], Element::exactly(Type::Int(32))).ok();
                }
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn anchor(&mut self, node: &Node, result: Term) -> Outcome {
        let operands = self.operands(node);
        let anchored = match node.kind {
            Kind::Instruction(Opcode::Plain(Op::ExtractElement | Op::InsertElement), _) => vec![result, operands[0]],
            Kind::Instruction(..) => [vec![result], operands].concat(),
            Kind::Input | Kind::Symbol | Kind::Type | Kind::Function(Function::Trunc) => vec![result],
            _ => Vec::new(),
        };
        anchored.into_iter().try_for_each(|term| self.unifier.anchor(term))
    }

    fn alike(&mut self, first: Term, others: &[Term], element: Element) -> Outcome {
        self.unifier.restrict(first, element)?;
        others.iter().try_for_each(|&other| self.unifier.same(first, other))
    }

    fn convert(&mut self, from: Term, source: Element, to: Term, result: Element) -> Outcome {
        self.unifier.restrict(from, source)?;
        self.unifier.restrict(to, result)?;
        self.unifier.same_lanes(from, to)
    }

    fn scalar(&mut self, term: Term, element: Element) -> Outcome {
        self.unifier.restrict(term, element)?;
        self.unifier.restrict_lanes(term, SCALAR)
    }

    fn vector(&mut self, term: Term, element: Element) -> Outcome {
        self.unifier.restrict(term, element)?;
        self.unifier.restrict_lanes(term, Lanes::Vector)
    }

    fn lane_of(&mut self, lane: Term, vector: Term, element: Element) -> Outcome {
        self.scalar(lane, element.clone())?;
        self.vector(vector, element)?;
        self.unifier.same_element(lane, vector)
    }

    fn instruction(&mut self, opcode: &Opcode, result: Term, operands: &[Term]) -> Outcome {
        match opcode {
            Opcode::Plain(op) => self.plain(op, result, operands),
            Opcode::Intrinsic(intrinsic) => self.intrinsic(*intrinsic, result, operands),
            Opcode::Copy => self.unifier.same(result, operands[0]),
            Opcode::FindFirstSet => self.alike(result, operands, Element::INTEGER),
            Opcode::ZExtOrTrunc | Opcode::SExtOrTrunc => {
                self.convert(operands[0], Element::INTEGER, result, Element::INTEGER)
            }
            Opcode::Shuffle => {
                self.unifier.same(operands[0], operands[1])?;
                self.vector(operands[0], Element::ANY)?;
                self.vector(operands[2], Element::exactly(Type::Int(32)))?;
                self.unifier.same_element(result, operands[0])?;
                self.unifier.same_lanes(result, operands[2])
            }
        }
    }

    fn plain(&mut self, op: &Op, result: Term, operands: &[Term]) -> Outcome {
        match op {
            Op::Binary(_) => self.alike(result, operands, Element::INTEGER),
            Op::Float(_) | Op::FNeg => self.alike(result, operands, Element::FLOAT),
            Op::ICmp(_) | Op::FCmp(_) => {
                let element = if matches!(op, Op::ICmp(_)) { Element::INTEGER } else { Element::FLOAT };
                self.unifier.same(operands[0], operands[1])?;
                self.convert(operands[0], element, result, Element::exactly(Type::BOOL))
            }
            Op::Cast(cast) => self.cast(*cast, operands[0], result, Constraint::Narrower),
            Op::Select => {
                self.unifier.restrict(operands[0], Element::exactly(Type::BOOL))?;
                operands[1..].iter().try_for_each(|&arm| self.unifier.same(result, arm))
            }
            Op::ExtractElement => {
                self.scalar(operands[1], Element::INTEGER)?;
                self.lane_of(result, operands[0], Element::ANY)
            }
            Op::InsertElement => {
                self.scalar(operands[2], Element::INTEGER)?;
                self.unifier.same(result, operands[0])?;
                self.lane_of(operands[1], result, Element::ANY)
            }
            Op::ExtractValue(path) | Op::InsertValue(path) => {
                let field = path.iter().try_fold(operands[0], |term, &index| self.unifier.field(term, index))?;
                let Some(&inserted) = operands.get(1) else { return self.unifier.same(result, field) };
                self.unifier.same(inserted, field)?;
                self.unifier.same(result, operands[0])
            }
            _ => self.unifier.same(result, operands[0]),
        }
    }

    fn cast(&mut self, cast: CastOp, from: Term, to: Term, order: fn(usize, usize) -> Constraint) -> Outcome {
        let (source, result) = (self.unifier.parts(from)?, self.unifier.parts(to)?);
        let (constraint, kinds) = match cast {
            CastOp::ZExt | CastOp::SExt => (Some(order(source.0, result.0)), (Element::INTEGER, Element::INTEGER)),
            CastOp::Trunc => (Some(order(result.0, source.0)), (Element::INTEGER, Element::INTEGER)),
            CastOp::FpExt => (Some(order(source.0, result.0)), (Element::FLOAT, Element::FLOAT)),
            CastOp::FpTrunc => (Some(order(result.0, source.0)), (Element::FLOAT, Element::FLOAT)),
            CastOp::FpToSi | CastOp::FpToUi => (None, (Element::FLOAT, Element::INTEGER)),
            CastOp::SiToFp | CastOp::UiToFp => (None, (Element::INTEGER, Element::FLOAT)),
            _ => {
                self.unifier.constraints.push(Constraint::SameSize(source, result));
                return [from, to].into_iter().try_for_each(|term| self.unifier.restrict_lanes(term, Lanes::Any));
            }
        };
        self.unifier.constraints.extend(constraint);
        self.convert(from, kinds.0, to, kinds.1)
    }

    fn intrinsic(&mut self, intrinsic: Intrinsic, result: Term, operands: &[Term]) -> Outcome {
        let signature = Signature::of(intrinsic).expect("the parser admits only intrinsics with a signature");
        let (first, last) = (operands[0], operands[operands.len() - 1]);
        let int = |width| Element::exactly(Type::Int(width));
        match signature {
            Signature::Integers(_) => self.alike(result, operands, Element::INTEGER),
            Signature::Floats(_) => self.alike(result, operands, Element::FLOAT),
            Signature::Swap => {
                let (element, _) = self.unifier.parts(result)?;
                self.unifier.constraints.push(Constraint::EvenBytes(element));
                self.alike(result, operands, Element::INTEGER)
            }
            Signature::WithImmediate(count, width) => {
                self.scalar(last, int(width))?;
                self.alike(result, &operands[..count], Element::INTEGER)
            }
            Signature::ThreeWay => {
                self.unifier.same(first, last)?;
                self.convert(first, Element::INTEGER, result, Element { min_width: 2, ..Element::INTEGER })
            }
            Signature::WithOverflow => {
                self.alike(first, operands, Element::INTEGER)?;
                self.paired(result, first, int(1))
            }
            Signature::Split => self.unifier.restrict(first, Element::FLOAT).and(self.paired(result, first, int(32))),
            Signature::Reduce { float } => {
                self.lane_of(result, first, if float { Element::FLOAT } else { Element::INTEGER })
            }
            Signature::Accumulate => self.lane_of(result, last, Element::FLOAT).and(self.unifier.same(result, first)),
            Signature::Reverse => self.vector(result, Element::ANY).and(self.unifier.same(result, first)),
            Signature::Assume => self.scalar(first, int(1)),
            Signature::ToInteger => self.convert(first, Element::FLOAT, result, Element::INTEGER),
            Signature::Classify => self.scalar(last, int(32)).and(self.convert(first, Element::FLOAT, result, int(1))),
            Signature::Scale => {
                self.unifier.same(result, first)?;
                self.convert(first, Element::FLOAT, last, Element::INTEGER)
            }
            Signature::Power => self.scalar(last, int(32)).and(self.alike(result, &[first], Element::FLOAT)),
        }
    }

    /// The result is a struct of the operand's type and a second number with as many lanes.
    fn paired(&mut self, result: Term, operand: Term, second: Element) -> Outcome {
        let second = self.unifier.number(second, Lanes::Open);
        self.unifier.same_lanes(operand, second)?;
        let pair = self.unifier.tuple(vec![operand, second]);
        self.unifier.same(result, pair)
    }

    fn function(&mut self, function: Function, node: &Node, result: Term, operands: &[Term]) -> Outcome {
        use Function::*;
        if let (true, Some(&named)) = (function.is_cast(), operands.get(1)) {
            self.unifier.same_element(result, named)?;
        }
        let cast = match function {
            Neg | Abs => return self.alike(result, operands, super::scheme::Element::ANY),
            ZExt => CastOp::ZExt,
            SExt => CastOp::SExt,
            Trunc => CastOp::Trunc,
            FpExt => CastOp::FpExt,
            FpTrunc => CastOp::FpTrunc,
            SiToFp => CastOp::SiToFp,
            UiToFp => CastOp::UiToFp,
            FpToSi => CastOp::FpToSi,
            FpToUi => CastOp::FpToUi,
            _ => return self.integer_function(function, node, result, operands),
        };
        self.cast(cast, operands[0], result, Constraint::NoWider)
    }

    fn integer_function(&mut self, function: Function, node: &Node, result: Term, operands: &[Term]) -> Outcome {
        match function {
            Function::Not | Function::Max | Function::Min | Function::UMax | Function::UMin => {
                self.alike(result, operands, Element::INTEGER)
            }
            Function::Element => {
                self.scalar(operands[1], Element::INTEGER)?;
                self.vector(operands[0], Element::ANY)?;
                self.unifier.same_element(result, operands[0])
            }
            Function::Deinterleave | Function::Interleave => {
                let block = block_size(&self.nodes[node.operands[0].index()].kind)
                    .ok_or("the size of a block is an even number, written out")?;
                let (_, lanes) = self.unifier.parts(result)?;
                self.unifier.constraints.push(Constraint::WholeBlocks(lanes, block));
                self.vector(result, Element::INTEGER)
            }
            _ => self.convert(operands[0], Element::INTEGER, result, Element::INTEGER),
        }
    }

    fn comparison(&mut self, predicate: IntPredicate, node: &Node, operands: &[Term]) -> Outcome {
        if node.operands.iter().any(|&side| self.counts(side) == Some(true)) {
            return self.convert(operands[0], Element::INTEGER, operands[1], Element::INTEGER);
        }
        let unsigned = predicate.sign() == Some(crate::num::Sign::Unsigned);
        self.alike(operands[0], operands, if unsigned { Element::INTEGER } else { Element::ANY })
    }

    /// For arithmetic on literals and counts of bits alone: whether there is a count in it.
    fn counts(&self, id: NodeId) -> Option<bool> {
        let node = &self.nodes[id.index()];
        match node.kind {
            Kind::Literal(_) => Some(false),
            Kind::Measure(_) | Kind::Estimate(Estimate::SignBits) => Some(true),
            Kind::Function(function) if function.is_count() => Some(true),
            Kind::Operator(BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul | BinaryOp::SDiv | BinaryOp::SRem)
            | Kind::Function(Function::Max | Function::Min) => {
                Some(self.counts(node.operands[0])? | self.counts(node.operands[1])?)
            }
            _ => None,
        }
    }

    fn predicate(&mut self, predicate: Predicate, operands: &[Term]) -> Outcome {
        use Predicate::*;
        match predicate {
            HasOneUse => Ok(()),
            IsNegative => self.unifier.restrict(operands[0], Element::ANY),
            IsFinite | IsNormal | IsNotNaN | CannotBeNegativeZero | IsInteger | IsExactIn | Holds => {
                operands.iter().try_for_each(|&operand| self.unifier.restrict(operand, Element::FLOAT))
            }
            IsPermutation | AreInverse => {
                self.vector(operands[0], Element::exactly(Type::Int(32)))?;
                self.alike(operands[0], operands, Element::INTEGER)
            }
            _ => self.alike(operands[0], operands, Element::INTEGER),
        }
    }
}

pub fn block_size(argument: &Kind) -> Option<u32> {
    let Kind::Literal(Literal::Decimal(size)) = argument else { return None };
    size.to_u32().filter(|size| *size > 0 && size % 2 == 0)
}

/// An integer literal fits a width if it does as a signed or as an unsigned number.
fn literal_types(literal: &Literal) -> Element {
    let width = |value: &Integer| if *value < 0 { value.signed_bits() } else { value.significant_bits().max(1) };
    match literal {
        Literal::Float(_) => Element::FLOAT,
        Literal::Decimal(value) | Literal::Hex { value, .. } => {
            Element { min_width: width(value), prefers_integer: true, ..Element::ANY }
        }
    }
}
