//! Type terms and their unification.

use indexmap::IndexSet;

use super::scheme::{Constraint, Element, Lanes, Scheme, Shape};
use crate::ir::Type;

/// The most levels that an aggregate type may have, and the most scalars.
const MAX_DEPTH: usize = 16;
const MAX_SCALARS: usize = 1024;

/// A type that may be partly unknown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Term(usize);

#[derive(Clone, Debug)]
enum Form {
    Unknown,
    Same(Term),
    Number { element: usize, lanes: usize },
    Struct(Vec<Term>),
    Array(u64, Term),
    Void,
}

/// Why two types are not the same.
pub type Outcome<T = ()> = Result<T, String>;

/// Union-find with a value for each set.
struct Sets<T>(Vec<Result<T, usize>>);

impl<T: Clone> Sets<T> {
    fn add(&mut self, value: T) -> usize {
        self.0.push(Ok(value));
        self.0.len() - 1
    }

    fn find(&self, mut index: usize) -> (usize, &T) {
        loop {
            match &self.0[index] {
                Ok(value) => return (index, value),
                Err(parent) => index = *parent,
            }
        }
    }

    fn narrow(&mut self, index: usize, by: &T, meet: fn(&T, &T) -> Outcome<T>) -> Outcome<usize> {
        let (root, value) = self.find(index);
        self.0[root] = Ok(meet(value, by)?);
        Ok(root)
    }

    fn merge(&mut self, a: usize, b: usize, meet: fn(&T, &T) -> Outcome<T>) -> Outcome {
        let ((other, value), kept) = (self.find(a.max(b)), a.min(b));
        if self.narrow(kept, &value.clone(), meet)? != other {
            self.0[other] = Err(self.find(kept).0);
        }
        Ok(())
    }
}

impl Element {
    pub const ANY: Element =
        Element { integer: true, float: true, fixed: None, min_width: 1, anchored: false, prefers_integer: false };
    pub const INTEGER: Element = Element::of_kind(true);
    pub const FLOAT: Element = Element::of_kind(false);

    const fn of_kind(integer: bool) -> Element {
        Element { integer, float: !integer, fixed: None, min_width: 1, anchored: false, prefers_integer: false }
    }

    pub fn exactly(ty: Type) -> Element {
        Element { fixed: Some(ty.clone()), ..Element::of_kind(ty.int_width().is_some()) }
    }

    fn meet(&self, other: &Element) -> Outcome<Element> {
        let met = Element {
            integer: self.integer && other.integer,
            float: self.float && other.float,
            fixed: self.fixed.clone().or(other.fixed.clone()),
            min_width: self.min_width.max(other.min_width),
            anchored: self.anchored || other.anchored,
            prefers_integer: self.prefers_integer || other.prefers_integer,
        };
        let differ = self.fixed.is_some() && other.fixed.is_some() && self.fixed != other.fixed;
        if differ || !met.integer && !met.float {
            return Err(format!("one value would be both {} and {}", self.describe(), other.describe()));
        }
        match met.fixed {
            Some(Type::Int(width)) if width < met.min_width => {
                Err(format!("i{width} is too narrow for a number that needs {} bits", met.min_width))
            }
            _ => Ok(met),
        }
    }

    fn describe(&self) -> String {
        match &self.fixed {
            Some(ty) => ty.to_string(),
            None => if self.integer { "an integer" } else { "a float" }.into(),
        }
    }

    /// Settles what inference left open.
    fn settled(&self) -> Element {
        let float = self.float && !(self.integer && (self.prefers_integer || !self.anchored));
        Element { float, anchored: self.anchored || float, ..self.clone() }
    }
}

impl Lanes {
    fn meet(&self, other: &Lanes) -> Outcome<Lanes> {
        match (*self, *other) {
            (Lanes::Open, met) | (met, Lanes::Open) | (Lanes::Any, met) | (met, Lanes::Any) => Ok(met),
            (Lanes::Vector, met @ Lanes::Fixed(Some(_))) | (met @ Lanes::Fixed(Some(_)), Lanes::Vector) => Ok(met),
            (a, b) if a == b => Ok(a),
            (a, b) => Err(format!("one value would be both {} and {}", a.describe(), b.describe())),
        }
    }

    fn describe(self) -> String {
        match self {
            Lanes::Fixed(None) => "a scalar".into(),
            Lanes::Fixed(Some(count)) => format!("a vector of {count}"),
            _ => "a vector".into(),
        }
    }
}

pub struct Unifier {
    forms: Vec<Form>,
    elements: Sets<Element>,
    lanes: Sets<Lanes>,
    pub constraints: Vec<Constraint>,
}

impl Unifier {
    pub fn new() -> Unifier {
        Unifier { forms: Vec::new(), elements: Sets(Vec::new()), lanes: Sets(Vec::new()), constraints: Vec::new() }
    }

    fn add(&mut self, form: Form) -> Term {
        self.forms.push(form);
        Term(self.forms.len() - 1)
    }

    pub fn unknown(&mut self) -> Term {
        self.add(Form::Unknown)
    }

    pub fn void(&mut self) -> Term {
        self.add(Form::Void)
    }

    pub fn tuple(&mut self, fields: Vec<Term>) -> Term {
        self.add(Form::Struct(fields))
    }

    pub fn array(&mut self, length: u64, element: Term) -> Term {
        self.add(Form::Array(length, element))
    }

    pub fn number(&mut self, element: Element, lanes: Lanes) -> Term {
        let (element, lanes) = (self.elements.add(element), self.lanes.add(lanes));
        self.add(Form::Number { element, lanes })
    }

    /// The number with the scalar type of one term and the lanes of another.
    pub fn combine(&mut self, scalar: Term, shape: Term) -> Outcome<Term> {
        let (element, lanes) = (self.parts(scalar)?.0, self.parts(shape)?.1);
        Ok(self.add(Form::Number { element, lanes }))
    }

    fn resolve(&self, mut term: Term) -> Term {
        while let Form::Same(next) = self.forms[term.0] {
            term = next;
        }
        term
    }

    /// The element and lanes of a term that has to be a number or a vector of them.
    pub fn parts(&mut self, term: Term) -> Outcome<(usize, usize)> {
        let term = self.resolve(term);
        match self.forms[term.0] {
            Form::Number { element, lanes } => Ok((element, lanes)),
            Form::Unknown => {
                self.forms[term.0] = Form::Same(self.number(Element::ANY, Lanes::Open));
                self.parts(term)
            }
            _ => Err("this needs a number or a vector".into()),
        }
    }

    /// The type of one field of an aggregate whose type is known.
    pub fn field(&self, term: Term, index: u32) -> Outcome<Term> {
        let field = match &self.forms[self.resolve(term).0] {
            Form::Struct(fields) => fields.get(index as usize).copied(),
            Form::Array(length, element) => (u64::from(index) < *length).then_some(*element),
            _ => return Err("this needs a struct or an array whose type is written or already known".into()),
        };
        field.ok_or_else(|| format!("the aggregate has no field {index}"))
    }

    /// What is known of the lanes of a number; `None` for any other term.
    pub fn lanes_of(&self, term: Term) -> Option<Lanes> {
        match self.forms[self.resolve(term).0] {
            Form::Number { lanes, .. } => Some(*self.lanes.find(lanes).1),
            Form::Unknown => Some(Lanes::Open),
            _ => None,
        }
    }

    pub fn restrict(&mut self, term: Term, to: Element) -> Outcome {
        let (element, _) = self.parts(term)?;
        self.elements.narrow(element, &to, Element::meet).map(drop)
    }

    pub fn restrict_lanes(&mut self, term: Term, to: Lanes) -> Outcome {
        let (_, lanes) = self.parts(term)?;
        self.lanes.narrow(lanes, &to, Lanes::meet).map(drop)
    }

    pub fn same_element(&mut self, a: Term, b: Term) -> Outcome {
        let (a, b) = (self.parts(a)?.0, self.parts(b)?.0);
        self.elements.merge(a, b, Element::meet)
    }

    pub fn same_lanes(&mut self, a: Term, b: Term) -> Outcome {
        let (a, b) = (self.parts(a)?.1, self.parts(b)?.1);
        self.lanes.merge(a, b, Lanes::meet)
    }

    pub fn same(&mut self, a: Term, b: Term) -> Outcome {
        let (a, b) = (self.resolve(a), self.resolve(b));
        match (self.forms[a.0].clone(), self.forms[b.0].clone()) {
            _ if a == b => Ok(()),
            (Form::Unknown, _) => {
                self.forms[a.0] = Form::Same(b);
                self.leaves(b).map(drop)
            }
            (_, Form::Unknown) => self.same(b, a),
            (Form::Number { .. }, Form::Number { .. }) => self.same_element(a, b).and_then(|()| self.same_lanes(a, b)),
            (Form::Struct(a), Form::Struct(b)) if a.len() == b.len() => {
                a.into_iter().zip(b).try_for_each(|(a, b)| self.same(a, b))
            }
            (Form::Array(m, a), Form::Array(n, b)) if m == n => self.same(a, b),
            _ => Err("one value would have types of two different shapes".into()),
        }
    }

    /// The numbers and unknowns that make up a type. Fails on a type that contains itself.
    fn leaves(&self, term: Term) -> Outcome<Vec<Term>> {
        let (mut leaves, mut pending, mut scalars) = (Vec::new(), vec![(term, 0, 1)], 0);
        while let Some((term, depth, copies)) = pending.pop() {
            scalars += copies;
            if depth > MAX_DEPTH || scalars > MAX_SCALARS as u64 {
                return Err(format!("a type may have at most {MAX_DEPTH} levels and {MAX_SCALARS} parts"));
            }
            match &self.forms[self.resolve(term).0] {
                Form::Struct(fields) => pending.extend(fields.iter().map(|&field| (field, depth + 1, copies))),
                Form::Array(length, element) => pending.push((*element, depth + 1, copies * length)),
                Form::Void => {}
                _ => leaves.push(term),
            }
        }
        Ok(leaves)
    }

    /// Records that a value of the rewritten program has this type.
    pub fn anchor(&mut self, term: Term) -> Outcome {
        let anchored = Element { anchored: true, ..Element::ANY };
        self.leaves(term)?.into_iter().try_for_each(|leaf| self.restrict(leaf, anchored.clone()))
    }

    /// The scheme of nodes with these types, its variables numbered in order of appearance.
    pub fn into_scheme(mut self, types: &[Term]) -> Scheme {
        let (mut elements, mut lanes) = (IndexSet::new(), IndexSet::new());
        let shapes = types.iter().map(|&term| self.shape(term, &mut elements, &mut lanes)).collect();
        let mut element = |index| elements.insert_full(self.elements.find(index).0).0;
        let mut count = |index| lanes.insert_full(self.lanes.find(index).0).0;
        let renumbered = self.constraints.iter().map(|constraint| match *constraint {
            Constraint::Narrower(a, b) => Constraint::Narrower(element(a), element(b)),
            Constraint::NoWider(a, b) => Constraint::NoWider(element(a), element(b)),
            Constraint::SameSize(a, b) => Constraint::SameSize((element(a.0), count(a.1)), (element(b.0), count(b.1))),
            Constraint::EvenBytes(a) => Constraint::EvenBytes(element(a)),
            Constraint::WholeBlocks(a, block) => Constraint::WholeBlocks(count(a), block),
        });
        let constraints = renumbered.collect();
        Scheme {
            shapes,
            constraints,
            elements: elements.into_iter().map(|root| self.elements.find(root).1.settled()).collect(),
            lanes: lanes.into_iter().map(|root| *self.lanes.find(root).1).collect(),
        }
    }

    fn shape(&mut self, term: Term, elements: &mut IndexSet<usize>, counts: &mut IndexSet<usize>) -> Shape {
        if let Ok((element, lanes)) = self.parts(term) {
            let element = elements.insert_full(self.elements.find(element).0).0;
            return Shape::Number { element, lanes: counts.insert_full(self.lanes.find(lanes).0).0 };
        }
        match self.forms[self.resolve(term).0].clone() {
            Form::Struct(fields) => {
                Shape::Struct(fields.into_iter().map(|it| self.shape(it, elements, counts)).collect())
            }
            Form::Array(length, element) => Shape::Array(length, Box::new(self.shape(element, elements, counts))),
            _ => Shape::Void,
        }
    }
}
