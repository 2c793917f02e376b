//! The syntax tree of a rule, with names resolved and types inferred.

use std::ops::Index;

use super::scheme::Scheme;
use super::vocabulary::{Estimate, Function, Measure, Predicate};
use crate::ir::{BinaryOp, Flags, IntPredicate, Intrinsic, Name, Op, Span};
use crate::num::Integer;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId(pub u32);

impl NodeId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A rewrite for every type and constant.
#[derive(Clone, Debug)]
pub struct Rule {
    pub name: String,
    pub span: Span,
    /// Each node stands after its operands.
    pub nodes: Vec<Node>,
    /// Conditions that must all hold.
    pub precondition: Vec<NodeId>,
    /// The instructions of the source, in order.
    pub source: Vec<NodeId>,
    /// The instructions of the target, in order. They may use those of the source.
    pub target: Vec<NodeId>,
    /// Each source instruction that the target names too, with its replacement. The root is last.
    pub replaced: Vec<(NodeId, NodeId)>,
    pub big_endian: bool,
    pub(super) scheme: Scheme,
}

#[derive(Clone, Debug)]
pub struct Node {
    pub kind: Kind,
    pub operands: Vec<NodeId>,
    /// Of a register, without its `%`, or of a symbolic constant.
    pub name: Option<Name>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    /// A register that the rule does not define: any value.
    Input,
    Instruction(Opcode, Flags),
    /// A symbolic constant, such as `C1`: any number, never poison or undef.
    Symbol,
    Literal(Literal),
    Undef,
    Poison,
    /// A vector, array or struct of its operands.
    Aggregate,
    /// A type, as an argument of a function.
    Type,
    /// The index of each lane.
    Lane,
    /// On floats, the signed operators are the float operations.
    Operator(BinaryOp),
    Function(Function),
    Measure(Measure),
    Estimate(Estimate),
    /// On floats, `!=` is unordered and the others are ordered.
    Compare(IntPredicate),
    Predicate(Predicate),
    And,
    Or,
    Not,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Opcode {
    /// An instruction whose [`Op`] does not depend on types.
    Plain(Op),
    Intrinsic(Intrinsic),
    /// The mask is the third operand.
    Shuffle,
    /// `%r = OPERAND`.
    Copy,
    ZExtOrTrunc,
    SExtOrTrunc,
    /// C's `ffs`.
    FindFirstSet,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    Decimal(Integer),
    /// As a float, an encoding: with sixteen digits that of a `double`, as in LLVM.
    Hex {
        value: Integer,
        digits: usize,
    },
    Float(f64),
}

impl Kind {
    pub fn is_register(&self) -> bool {
        matches!(self, Kind::Input | Kind::Instruction(..))
    }

    pub fn is_condition(&self) -> bool {
        matches!(self, Kind::Compare(_) | Kind::Predicate(_) | Kind::And | Kind::Or | Kind::Not)
    }
}

impl Rule {
    /// The source's last named instruction and its replacement.
    pub fn root(&self) -> (NodeId, NodeId) {
        *self.replaced.last().expect("a rule replaces its root")
    }

    pub fn node_ids(&self) -> impl DoubleEndedIterator<Item = NodeId> + use<> {
        (0..self.nodes.len() as u32).map(NodeId)
    }

    /// The input, symbolic constant or instruction with this name; the source's if both sides have one.
    pub fn find(&self, name: &str) -> Option<NodeId> {
        self.node_ids().find(|&id| self[id].name.as_deref() == Some(name))
    }

    /// The registers whose values an expression or condition speaks of, other than through an estimate.
    pub fn registers_in(&self, id: NodeId) -> Vec<NodeId> {
        let mut found = Vec::new();
        let mut pending = vec![id];
        while let Some(id) = pending.pop() {
            match self[id].kind {
                Kind::Input | Kind::Instruction(..) if !found.contains(&id) => found.push(id),
                Kind::Input | Kind::Instruction(..) | Kind::Estimate(_) => {}
                _ => pending.extend(self[id].arguments()),
            }
        }
        found
    }

    /// Whether the types alone decide the value of an expression or condition.
    pub fn is_static(&self, id: NodeId) -> bool {
        match self[id].kind {
            Kind::Input | Kind::Instruction(..) | Kind::Symbol | Kind::Undef | Kind::Poison => false,
            _ => self[id].arguments().iter().all(|&operand| self.is_static(operand)),
        }
    }

    /// Whether every instruction works lane by lane, so that what holds of scalars holds of vectors.
    pub fn is_lanewise(&self) -> bool {
        self.scheme.is_scalar()
    }
}

impl Node {
    /// The operands whose values matter: all but those that only name a type.
    pub fn arguments(&self) -> &[NodeId] {
        match self.kind {
            Kind::Function(function) if function.is_cast() => &self.operands[..1],
            Kind::Predicate(Predicate::IsExactIn) => &self.operands[..1],
            Kind::Measure(_) | Kind::Predicate(Predicate::Holds) => &[],
            _ => &self.operands,
        }
    }
}

impl Index<NodeId> for Rule {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.index()]
    }
}
