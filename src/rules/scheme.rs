//! The types that a rule may have, and the choice of one typing among them.

use std::ops::ControlFlow;
use std::sync::Arc;

use itertools::Itertools;

use super::{NodeId, Rule};
use crate::ir::Type;
use crate::num::Format;

/// The float formats of a typing, the smallest first.
pub const FORMATS: [Format; 5] = [Format::HALF, Format::BFLOAT, Format::FLOAT, Format::DOUBLE, Format::QUAD];

const STEPS_PER_TYPING: usize = 32;

/// Which typings a proof is to cover.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Universe {
    /// Integers have every width from one to this.
    pub max_width: u32,
    /// The lane counts of a vector whose length the rule leaves open.
    pub lanes: Vec<u32>,
}

impl Default for Universe {
    fn default() -> Universe {
        Universe { max_width: 64, lanes: vec![1, 2, 3, 4, 8, 16] }
    }
}

/// A type whose scalars and lane counts are variables.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shape {
    Number {
        element: usize,
        lanes: usize,
    },
    Struct(Vec<Shape>),
    Array(u64, Box<Shape>),
    /// Of a condition, or of an instruction with no result.
    Void,
}

/// The scalar types that one variable stands for.
#[derive(Clone, Debug)]
pub struct Element {
    pub integer: bool,
    pub float: bool,
    pub fixed: Option<Type>,
    /// The least width that holds every literal of this type.
    pub min_width: u32,
    /// Whether a value of the rewritten program has this type. If not, it is an integer too wide to wrap.
    pub anchored: bool,
    /// An integer literal has this type, so it is no float unless it has to be.
    pub prefers_integer: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lanes {
    /// A scalar, as nothing asks for a vector.
    Open,
    /// A scalar or a vector, as on either side of a bitcast.
    Any,
    Vector,
    Fixed(Option<u32>),
}

#[derive(Clone, Copy, Debug)]
pub enum Constraint {
    /// Between two elements.
    Narrower(usize, usize),
    NoWider(usize, usize),
    /// Between two numbers, each an element and its lanes.
    SameSize((usize, usize), (usize, usize)),
    EvenBytes(usize),
    /// The lanes of a mask, and the size of its blocks.
    WholeBlocks(usize, u32),
}

#[derive(Clone, Debug, Default)]
pub struct Scheme {
    /// Of each node.
    pub shapes: Vec<Shape>,
    pub elements: Vec<Element>,
    pub lanes: Vec<Lanes>,
    pub constraints: Vec<Constraint>,
}

/// A type for every node of a rule.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Typing {
    pub(super) elements: Vec<Type>,
    pub(super) lanes: Vec<Option<u32>>,
}

impl Element {
    fn admits(&self, ty: &Type) -> bool {
        let fits = match ty {
            Type::Int(width) => self.integer && *width >= self.min_width,
            Type::Float(_) => self.float,
            _ => false,
        };
        fits && self.fixed.as_ref().is_none_or(|fixed| fixed == ty)
    }

    /// Whether typings differ in this variable.
    pub fn is_free(&self) -> bool {
        self.anchored && self.fixed.is_none()
    }

    fn is_unanchored(&self) -> bool {
        !self.anchored && self.fixed.is_none()
    }

    fn candidates(&self, universe: &Universe) -> Vec<Type> {
        if !self.is_free() {
            return vec![self.fixed.clone().unwrap_or(Type::Void)];
        }
        let all = (1..=universe.max_width).map(Type::Int).chain(FORMATS.map(Type::Float));
        all.filter(|ty| self.admits(ty)).collect()
    }
}

impl Lanes {
    fn admits(self, lanes: Option<u32>) -> bool {
        match self {
            Lanes::Open | Lanes::Any => true,
            Lanes::Vector => lanes.is_some(),
            Lanes::Fixed(fixed) => fixed == lanes,
        }
    }

    fn candidates(self, universe: &Universe) -> Vec<Option<u32>> {
        let vectors = universe.lanes.iter().copied().map(Some);
        match self {
            Lanes::Open => vec![None],
            Lanes::Any => std::iter::once(None).chain(vectors).collect(),
            Lanes::Vector => vectors.collect(),
            Lanes::Fixed(fixed) => vec![fixed],
        }
    }
}

impl Constraint {
    /// True while an element that it needs is still to be chosen.
    fn allows(self, typing: &Typing) -> bool {
        let width = |element: usize| typing.elements.get(element).and_then(Type::scalar_width);
        let size = |(element, lanes): (usize, usize)| Some(width(element)? * typing.lanes[lanes].unwrap_or(1));
        match self {
            Constraint::Narrower(a, b) => width(a).zip(width(b)).is_none_or(|(a, b)| a < b),
            Constraint::NoWider(a, b) => width(a).zip(width(b)).is_none_or(|(a, b)| a <= b),
            Constraint::SameSize(a, b) => size(a).zip(size(b)).is_none_or(|(a, b)| a == b),
            Constraint::EvenBytes(element) => width(element).is_none_or(|width| width % 16 == 0),
            Constraint::WholeBlocks(lanes, block) => typing.lanes[lanes].is_some_and(|lanes| lanes % block == 0),
        }
    }
}

impl Scheme {
    pub fn is_scalar(&self) -> bool {
        self.lanes.iter().all(|lanes| matches!(lanes, Lanes::Open | Lanes::Fixed(None)))
    }

    /// The variable of a number's scalar type.
    pub fn element_of(&self, node: NodeId) -> Option<usize> {
        match self.shapes[node.index()] {
            Shape::Number { element, .. } => Some(element),
            _ => None,
        }
    }

    /// Whether the node is an integer whose width grows with the widest type.
    pub fn is_unanchored(&self, node: NodeId) -> bool {
        self.element_of(node).is_some_and(|element| self.elements[element].is_unanchored())
    }

    /// Lists every typing, or breaks if there are more than `limit` or they take too long to find.
    pub fn enumerate(&self, universe: &Universe, limit: usize, found: &mut Vec<Typing>) -> ControlFlow<()> {
        let choices = self.elements.iter().map(|element| element.candidates(universe)).collect_vec();
        let mut steps = STEPS_PER_TYPING * limit;
        for lanes in self.lanes.iter().map(|lanes| lanes.candidates(universe)).multi_cartesian_product() {
            let mut typing = Typing { elements: Vec::new(), lanes };
            // For each element that has a type, and for the next, how many candidates have been tried.
            let mut tried = vec![0];
            while let Some(count) = tried.pop() {
                typing.elements.truncate(tried.len());
                steps -= 1;
                if steps == 0 || found.len() > limit {
                    return ControlFlow::Break(());
                } else if tried.len() == choices.len() {
                    found.extend(self.finish(typing.clone()));
                } else if let Some(candidate) = choices[tried.len()].get(count) {
                    typing.elements.push(candidate.clone());
                    tried.push(count + 1);
                    tried.extend(self.allows(&typing).then_some(0));
                }
            }
        }
        ControlFlow::Continue(())
    }

    fn allows(&self, typing: &Typing) -> bool {
        self.constraints.iter().all(|constraint| constraint.allows(typing))
    }

    /// Gives the unanchored integers a width at which no product of two other values wraps.
    pub fn finish(&self, mut typing: Typing) -> Option<Typing> {
        let others = self.elements.iter().zip(&typing.elements).filter(|(element, _)| !element.is_unanchored());
        let widest = others.filter_map(|(_, ty)| ty.int_width()).max().unwrap_or(0);
        for (element, ty) in self.elements.iter().zip(&mut typing.elements) {
            if element.is_unanchored() {
                *ty = Type::Int((2 * widest + 2).max(64).max(element.min_width + 1));
            }
        }
        self.allows(&typing).then_some(typing)
    }

    fn bind(&self, shape: &Shape, ty: &Type, typing: &mut Typing, bound: &mut [bool]) -> bool {
        match (shape, ty) {
            (&Shape::Number { element, lanes }, _) if !matches!(ty, Type::ScalableVector(..)) => {
                let agrees = (typing.elements[element] == Type::Void || typing.elements[element] == *ty.scalar())
                    && (!bound[lanes] || typing.lanes[lanes] == ty.lanes());
                typing.elements[element] = ty.scalar().clone();
                (typing.lanes[lanes], bound[lanes]) = (ty.lanes(), true);
                agrees && self.elements[element].admits(ty.scalar()) && self.lanes[lanes].admits(ty.lanes())
            }
            (Shape::Struct(shapes), Type::Struct(body)) if shapes.len() == body.fields.len() => {
                shapes.iter().zip(&body.fields).all(|(shape, field)| self.bind(shape, field, typing, bound))
            }
            (Shape::Array(length, shape), Type::Array(count, element)) => {
                length == count && self.bind(shape, element, typing, bound)
            }
            _ => *shape == Shape::Void && *ty == Type::Void,
        }
    }
}

impl Typing {
    fn instantiate(&self, shape: &Shape) -> Type {
        match shape {
            &Shape::Number { element, lanes } => match self.lanes[lanes] {
                Some(lanes) => Type::vector(lanes, self.elements[element].clone()),
                None => self.elements[element].clone(),
            },
            Shape::Struct(fields) => Type::tuple(fields.iter().map(|field| self.instantiate(field)).collect()),
            Shape::Array(length, element) => Type::Array(*length, Arc::new(self.instantiate(element))),
            Shape::Void => Type::Void,
        }
    }
}

impl Rule {
    /// The typing in which these nodes have these types; `None` if there is none, or if it leaves a type open.
    pub fn typing<'a>(&self, known: impl IntoIterator<Item = (NodeId, &'a Type)>) -> Option<Typing> {
        let scheme = &self.scheme;
        let elements = scheme.elements.iter().map(|element| element.fixed.clone().unwrap_or(Type::Void)).collect();
        let fixed = |lanes: &Lanes| if let Lanes::Fixed(count) = *lanes { count } else { None };
        let mut typing = Typing { elements, lanes: scheme.lanes.iter().map(fixed).collect() };
        let mut bound = vec![false; scheme.lanes.len()];
        for (node, ty) in known {
            scheme.bind(&scheme.shapes[node.index()], ty, &mut typing, &mut bound).then_some(())?;
        }
        let typing = scheme.finish(typing)?;
        let lanes_chosen = scheme.lanes.iter().zip(&typing.lanes).all(|(lanes, &count)| lanes.admits(count));
        (lanes_chosen && !typing.elements.contains(&Type::Void)).then_some(typing)
    }

    pub fn type_of(&self, node: NodeId, typing: &Typing) -> Type {
        typing.instantiate(&self.scheme.shapes[node.index()])
    }

    /// The type of a number, or of each number in a vector.
    pub(super) fn scalar_of<'a>(&self, node: NodeId, typing: &'a Typing) -> &'a Type {
        self.scheme.element_of(node).map_or(&Type::Void, |element| &typing.elements[element])
    }

    pub(super) fn lanes_of(&self, node: NodeId, typing: &Typing) -> Option<u32> {
        match self.scheme.shapes[node.index()] {
            Shape::Number { lanes, .. } => typing.lanes[lanes],
            _ => None,
        }
    }
}
