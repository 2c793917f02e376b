//! Takes one tree apart and puts it together again, reusing each node that comes out as it was.

use rustc_hash::FxHashMap;

use super::canonical::is_out_of_order;
use super::rank::Ranks;
use super::shape::{Family, Shape, subtraction};
use crate::analysis::facts::Facts;
use crate::ir::{Constant, Flags, Inst, InstId, Op, Type, Value};
use crate::num::{Bits, FloatClass, Format, Sign, float};
use crate::transforms::fold::{combined, from_lanes, lanes};
use crate::transforms::pattern::is_number;
use crate::transforms::{Editor, Guard};

/// A value, or its negation.
#[derive(Clone)]
pub struct Term {
    pub value: Value,
    pub negative: bool,
}

/// The leaves of a tree from left to right, and its nodes.
#[derive(Default)]
pub struct Flat {
    pub leaves: Vec<Term>,
    pub nodes: Vec<(Shape, InstId)>,
    /// Whether a product has an odd number of negations.
    pub negative: bool,
}

pub struct Tree<'a, 'e, 'c> {
    pub editor: &'a mut Editor<'e, 'c>,
    pub ranks: &'a mut Ranks,
    pub root: InstId,
    pub ty: Type,
    /// Those that all the old nodes have.
    pub flags: Flags,
    old: FxHashMap<Shape, InstId>,
    leaves: Vec<Value>,
    /// What was done besides regrouping: each an operation's family and the rest of a lemma's name.
    lemmas: Vec<(Family, &'static str)>,
    only_regrouped: bool,
    depth: usize,
}

impl<'a, 'e, 'c> Tree<'a, 'e, 'c> {
    pub fn new(editor: &'a mut Editor<'e, 'c>, ranks: &'a mut Ranks, root: InstId) -> Self {
        let (ty, flags) = (editor[root].ty.clone(), editor[root].flags);
        let (old, leaves, lemmas) = Default::default();
        Tree { editor, ranks, root, ty, flags, old, leaves, lemmas, only_regrouped: true, depth: 0 }
    }

    /// Looks through `top` and the single-use nodes of the family below it.
    pub fn flatten(&self, top: InstId, family: Family) -> Flat {
        let mut flat = Flat::default();
        let mut pending = vec![Term { value: top.into(), negative: false }];
        while let Some(Term { value, negative }) = pending.pop() {
            let shape =
                if flat.nodes.is_empty() { Shape::of(self.editor, top) } else { Shape::of_inner(self.editor, &value) };
            let (Some(shape), Some(id)) = (shape.filter(|shape| shape.is_in(family)), value.inst()) else {
                flat.leaves.push(Term { value, negative });
                continue;
            };
            let term = |value: &Value, flipped: bool| Term { value: value.clone(), negative: negative != flipped };
            match &shape {
                Shape::Sum(a, b) | Shape::Product(a, b) | Shape::Logic(_, a, b) => {
                    pending.extend([term(b, false), term(a, false)])
                }
                Shape::Difference(a, b) => pending.extend([term(b, true), term(a, false)]),
                Shape::Negation(a) => {
                    flat.negative ^= family == Family::Product;
                    pending.push(term(a, family == Family::Sum));
                }
            }
            flat.nodes.push((shape, id));
        }
        flat
    }

    /// Takes these nodes into what is being rewritten.
    pub fn absorb(&mut self, family: Family, flat: &Flat) {
        self.depth = self.depth.max(flat.nodes.len());
        self.leaves.extend(flat.leaves.iter().map(|leaf| leaf.value.clone()));
        for (shape, id) in &flat.nodes {
            if self.editor.context.meets(Guard::EveryNodeHadFlag, false) {
                self.flags |= self.editor[*id].flags;
            } else {
                self.flags &= self.editor[*id].flags;
            }
            self.old.insert(shape.clone(), *id);
            match shape {
                Shape::Difference(..) => self.rests_on(family, "for-subtraction"),
                Shape::Negation(_) => self.rests_on(family, "takes-negation"),
                _ => {}
            }
        }
    }

    /// Notes a lemma after which no wrap flag survives.
    pub fn rests_on(&mut self, family: Family, lemma: &'static str) {
        self.only_regrouped = false;
        self.also_uses(family, lemma);
    }

    pub fn also_uses(&mut self, family: Family, lemma: &'static str) {
        if !self.lemmas.contains(&(family, lemma)) {
            self.lemmas.push((family, lemma));
        }
    }

    /// A constant that may be folded with others: every lane a finite number.
    pub fn foldable<'v>(&self, value: &'v Value) -> Option<&'v Constant> {
        value
            .constant()
            .filter(|constant| is_number(constant) && !self.has_lane(constant, FloatClass::NAN | FloatClass::INFINITY))
    }

    fn has_lane(&self, constant: &Constant, classes: FloatClass) -> bool {
        let in_classes = |format: Format| {
            lanes(constant).into_iter().flatten().flatten().any(|bits| classes.contains(format.classify(&bits)))
        };
        self.ty.format().is_some_and(in_classes)
    }

    /// `None` if floats would overflow, or a product of them underflow.
    pub fn fold(&mut self, family: Family, so_far: Option<Constant>, next: Constant) -> Option<Constant> {
        let Some(so_far) = so_far else { return Some(next) };
        self.also_uses(family, "of-constants");
        let result = combined(&family.op(&self.ty), &so_far, &next)?;
        let is_tiny = |constant| self.has_lane(constant, FloatClass::ZERO | FloatClass::SUBNORMAL);
        let has_zero = |constant| self.has_lane(constant, FloatClass::ZERO);
        let underflows = family == Family::Product && is_tiny(&result) && !has_zero(&so_far) && !has_zero(&next);
        (!underflows && !self.has_lane(&result, FloatClass::INFINITY)).then_some(result)
    }

    pub fn number(&self, value: i64) -> Constant {
        let bits = Bits::from_i128(i64::BITS, value.into());
        let bits = match self.ty.format() {
            Some(format) => float::from_int(format, &bits, Sign::Signed),
            None => bits.resize(self.ty.int_width().expect("a tree holds numbers"), Sign::Signed),
        };
        Constant::splat(&self.ty, bits)
    }

    pub fn equals(&self, constant: &Constant, value: i64) -> bool {
        constant.uniform_bits() == self.number(value).uniform_bits()
    }

    pub fn negated_constant(&self, constant: &Constant) -> Constant {
        let negate = |bits: Bits| self.ty.format().map_or_else(|| bits.neg(), |format| bits.xor(&format.sign_mask()));
        from_lanes(&self.ty, lanes(constant).expect("it is foldable").into_iter().map(|lane| lane.map(negate)))
    }

    /// Combines two values by the family's operation.
    pub fn join(&mut self, family: Family, a: Value, b: Value) -> Value {
        let shape = |a: &Value, b: &Value| match family {
            Family::Sum => Shape::Sum(a.clone(), b.clone()),
            Family::Product => Shape::Product(a.clone(), b.clone()),
            Family::Logic(op) => Shape::Logic(op, a.clone(), b.clone()),
        };
        let (a, b) = if is_out_of_order(self.ranks, &a, &b) { (b, a) } else { (a, b) };
        self.reused(&shape(&a, &b))
            .or_else(|| self.reused(&shape(&b, &a)))
            .unwrap_or_else(|| self.emit(family.op(&self.ty), [a, b]))
    }

    /// Joins values from the lowest rank up, with the constant second, so that what is invariant groups.
    pub fn chain(&mut self, family: Family, mut values: Vec<Value>, constant: Option<Constant>) -> Option<Value> {
        values.sort_by_key(|value| self.ranks.key(value));
        let mut values = values.into_iter();
        let ordered = values.next().into_iter().chain(constant.map(Value::from)).chain(values);
        ordered.reduce(|a, b| self.join(family, a, b))
    }

    pub fn subtract(&mut self, a: Value, b: Value) -> Value {
        self.reused(&Shape::Difference(a.clone(), b.clone()))
            .unwrap_or_else(|| self.emit(subtraction(&self.ty), [a, b]))
    }

    pub fn negate(&mut self, value: Value) -> Value {
        match self.reused(&Shape::Negation(value.clone())) {
            Some(negation) => negation,
            None if self.ty.is_floating() => self.emit(Op::FNeg, [value]),
            None => self.subtract(Constant::zero(&self.ty).into(), value),
        }
    }

    /// An old node may keep its flags: where it is poison, so was the root.
    fn reused(&self, shape: &Shape) -> Option<Value> {
        self.old.get(shape).map(|&id| id.into())
    }

    fn emit<const N: usize>(&mut self, op: Op, operands: [Value; N]) -> Value {
        let value = self.editor.build(self.root, Inst::new(op, self.ty.clone(), operands));
        value.inst().into_iter().for_each(|id| self.ranks.assign(self.editor, id));
        value
    }

    /// Gives the new nodes their flags and cites the lemmas. `None` if the root is to stay.
    pub fn finish(self, family: Family, value: Option<Value>) -> Option<Value> {
        let new_nodes: Vec<InstId> = self.editor.inserted().collect();
        let Some(value) = value.filter(|value| value.inst() != Some(self.root)) else {
            new_nodes.into_iter().rev().for_each(|id| self.editor.erase_if_unused(id));
            return None;
        };
        let (flags, op) = (self.surviving_flags(family), family.op(&self.ty));
        new_nodes.iter().for_each(|&id| self.editor.set_flags(id, flags & self.editor[id].op.allowed_flags(&self.ty)));
        let regrouping = [(family, "commutes"), (family, "associates")].into_iter().filter(|_| self.depth > 1);
        for (family, lemma) in regrouping.chain(self.lemmas) {
            self.editor.context.cite(format!("{}-{lemma}", family.op(&self.ty).keyword()));
        }
        if !self.ty.is_floating() && !flags.is_empty() && !new_nodes.is_empty() {
            let kept = flags.keywords().collect::<Vec<_>>().join("-");
            self.editor.context.cite(format!("{}-associates+{kept}", op.keyword()));
            if family == Family::Product {
                flags.keywords().for_each(|flag| self.editor.context.cite(format!("mul-associates+{flag}")));
            }
        }
        Some(value)
    }

    fn surviving_flags(&self, family: Family) -> Flags {
        let context = &self.editor.context;
        let all_leaves = |test: fn(&Facts) -> bool| {
            self.leaves.iter().all(|leaf| self.editor.facts(leaf).is_some_and(|facts| test(&facts)))
        };
        if self.ty.is_floating() {
            // A new partial result can overflow where no old one did.
            return self.flags - (Flags::NNAN | Flags::NINF);
        }
        if self.flags.is_empty() || !context.meets(Guard::OnlyRegrouped, self.only_regrouped) {
            return Flags::empty();
        }
        let non_zero = || all_leaves(|facts| !facts.admits(&Bits::zero(facts.width())));
        let non_negative = || all_leaves(|facts| facts.is_non_negative());
        let keeps = (family != Family::Product || context.meets(Guard::FactorsAreNonZero, non_zero()))
            && (self.flags != Flags::NSW || context.meets(Guard::LeavesAreNonNegative, non_negative()));
        if keeps { self.flags } else { Flags::empty() }
    }
}
