//! Shared terms: equal structure is stored once.

use std::fmt;
use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::facts::Facts;
use super::rewrite::Rewriter;
use super::{Op, Symbol};
use crate::num::{Bits, FloatClass, Format};

/// A node of one [`Terms`]. Arguments have smaller indices than their users.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Term(u32);

impl Term {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl fmt::Debug for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "t{}", self.0)
    }
}

pub type Args = SmallVec<[Term; 4]>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Const(Bits),
    Symbol(Symbol),
    Op(Op),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Node {
    pub kind: Kind,
    pub args: Args,
    pub width: u32,
}

/// A node in a form to match on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum View {
    /// A constant or a symbol.
    Leaf,
    Unary(Op, Term),
    Binary(Op, Term, Term),
    Ternary(Op, Term, Term, Term),
}

/// The store of terms.
#[derive(Clone, Default)]
pub struct Terms {
    nodes: Vec<Node>,
    shared: HashTable<Term>,
    /// By index; `None` for a term that is too wide.
    pub(super) known: Vec<Option<Facts>>,
    pub(super) known_classes: FxHashMap<Term, (Format, FloatClass)>,
    pub(super) rewriter: Rewriter,
    mode: Mode,
}

/// How much a store does of its own.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Mode {
    #[default]
    Normalizing,
    Folding,
    Plain,
}

impl Terms {
    /// A store that normalizes terms as they are built.
    pub fn new() -> Terms {
        Terms::default()
    }

    /// A store that builds exactly what it is asked to.
    pub fn plain() -> Terms {
        Terms { mode: Mode::Plain, ..Terms::default() }
    }

    /// A store that only folds constants, and whose goals [`solve`](super::solve) leaves to Z3: a second opinion.
    pub fn without_shortcuts() -> Terms {
        Terms { mode: Mode::Folding, ..Terms::default() }
    }

    pub(super) fn takes_shortcuts(&self) -> bool {
        self.mode == Mode::Normalizing
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty()
    }

    pub fn node(&self, term: Term) -> &Node {
        &self.nodes[term.index()]
    }

    pub fn width(&self, term: Term) -> u32 {
        self.node(term).width
    }

    pub fn as_const(&self, term: Term) -> Option<&Bits> {
        match &self.node(term).kind {
            Kind::Const(bits) => Some(bits),
            _ => None,
        }
    }

    pub fn constant(&mut self, bits: Bits) -> Term {
        self.intern(Node { width: bits.width(), kind: Kind::Const(bits), args: Args::new() })
    }

    /// A variable, or an application of an uninterpreted function.
    pub fn symbol(&mut self, symbol: Symbol, args: &[Term], width: u32) -> Term {
        self.intern(Node { kind: Kind::Symbol(symbol), args: Args::from_slice(args), width })
    }

    /// A term equal to `op` on `args`. It may have any shape.
    pub fn apply(&mut self, op: Op, args: &[Term]) -> Term {
        // Even in a release, since a term that means nothing could prove anything.
        assert!(self.is_well_typed(op, args), "{op:?} is ill-typed on {args:?}");
        match self.mode {
            Mode::Normalizing => self.evaluated(op, args).unwrap_or_else(|| self.normalize(op, args)),
            Mode::Folding => {
                self.evaluated(op, args).or_else(|| self.decided(op, args)).unwrap_or_else(|| self.raw(op, args))
            }
            Mode::Plain => self.raw(op, args),
        }
    }

    fn evaluated(&mut self, op: Op, args: &[Term]) -> Option<Term> {
        let values: SmallVec<[&Bits; 3]> = args.iter().map(|&arg| self.as_const(arg)).collect::<Option<_>>()?;
        let value = op.evaluate(&values);
        drop(values);
        Some(self.constant(value))
    }

    /// The argument that a constant truth value picks.
    fn decided(&self, op: Op, args: &[Term]) -> Option<Term> {
        let truth = |term| self.as_const(term).filter(|bits| bits.width() == 1).map(Bits::is_one);
        match (op, args) {
            (Op::Ite, &[condition, a, b]) => truth(condition).map(|holds| if holds { a } else { b }),
            (Op::And | Op::Or, &[a, b]) => {
                [(a, b), (b, a)].into_iter().find_map(|(a, b)| Some(if truth(a)? == (op == Op::Or) { a } else { b }))
            }
            _ => None,
        }
    }

    fn is_well_typed(&self, op: Op, args: &[Term]) -> bool {
        let (first, last) = (self.width(args[0]), self.width(args[args.len() - 1]));
        match op {
            Op::Ite => first == 1 && self.width(args[1]) == last,
            Op::Extract { low, width } => width > 0 && low + width <= first,
            Op::Extend(_, width) => width >= first,
            Op::Concat | Op::FScale(_) => args.len() == 2,
            _ => first == last && op.float_operand().is_none_or(|format| format.width() == first),
        }
    }

    /// Exactly this node.
    pub(super) fn raw(&mut self, op: Op, args: &[Term]) -> Term {
        let width = op.result_width(self.width(args[0]), self.width(args[args.len() - 1]));
        self.intern(Node { kind: Kind::Op(op), args: Args::from_slice(args), width })
    }

    pub(super) fn view(&self, term: Term) -> View {
        let node = self.node(term);
        match (&node.kind, &*node.args) {
            (&Kind::Op(op), &[a]) => View::Unary(op, a),
            (&Kind::Op(op), &[a, b]) => View::Binary(op, a, b),
            (&Kind::Op(op), &[a, b, c]) => View::Ternary(op, a, b, c),
            _ => View::Leaf,
        }
    }

    pub(super) fn op(&self, term: Term) -> Option<Op> {
        if let Kind::Op(op) = self.node(term).kind { Some(op) } else { None }
    }

    pub(super) fn value(&self, term: Term) -> Option<Bits> {
        self.as_const(term).cloned()
    }

    pub(super) fn is_const(&self, term: Term) -> bool {
        self.as_const(term).is_some()
    }

    pub(super) fn is_variable(&self, term: Term) -> bool {
        matches!(self.node(term).kind, Kind::Symbol(_)) && self.node(term).args.is_empty()
    }

    pub(super) fn is_zero(&self, term: Term) -> bool {
        self.as_const(term).is_some_and(Bits::is_zero)
    }

    pub(super) fn facts(&self, term: Term) -> Option<Facts> {
        self.known[term.index()]
    }

    fn intern(&mut self, node: Node) -> Term {
        let hash = FxBuildHasher.hash_one(&node);
        if let Some(&term) = self.shared.find(hash, |term| self.nodes[term.index()] == node) {
            return term;
        }
        let term = Term(self.nodes.len().try_into().expect("fewer than 2^32 terms"));
        self.known.push(self.node_facts(&node));
        if let Kind::Op(op) = node.kind
            && let Some(classes) = self.result_classes(op, &node.args)
        {
            self.known_classes.insert(term, classes);
        }
        self.nodes.push(node);
        self.shared.insert_unique(hash, term, |term| FxBuildHasher.hash_one(&self.nodes[term.index()]));
        term
    }

    fn node_facts(&self, node: &Node) -> Option<Facts> {
        match &node.kind {
            _ if node.width > Facts::MAX_WIDTH => None,
            Kind::Const(bits) => Some(Facts::constant(node.width, bits.to_u128()?)),
            &Kind::Op(op) if self.takes_shortcuts() => self.result_facts(op, &node.args),
            _ => Some(Facts::unknown(node.width)),
        }
    }

    /// The terms under `roots`, arguments first.
    pub fn reachable(&self, roots: &[Term]) -> Vec<Term> {
        self.reachable_through(roots, |_| true)
    }

    /// The terms under `roots`, arguments first, leaving out each that `enter` refuses and what lies only under it.
    pub(super) fn reachable_through(&self, roots: &[Term], mut enter: impl FnMut(Term) -> bool) -> Vec<Term> {
        let mut seen = FxHashSet::with_capacity_and_hasher(self.len().min(100), FxBuildHasher);
        let mut found: Vec<Term> = roots.iter().copied().filter(|&root| seen.insert(root) && enter(root)).collect();
        let mut next = 0;
        while let Some(&term) = found.get(next) {
            found.extend(self.node(term).args.iter().filter(|&&arg| seen.insert(arg) && enter(arg)));
            next += 1;
        }
        found.sort_unstable();
        found
    }

    /// `term` with other arguments.
    pub(super) fn rebuild(&mut self, term: Term, args: &[Term]) -> Term {
        let node = self.node(term);
        match node.kind {
            Kind::Op(op) if *node.args != *args => self.apply(op, args),
            Kind::Symbol(symbol) if *node.args != *args => self.symbol(symbol, args, node.width),
            _ => term,
        }
    }

    /// `term` with other arguments, and nothing else changed.
    pub(super) fn rebuild_raw(&mut self, term: Term, args: &[Term]) -> Term {
        self.intern(Node { args: Args::from_slice(args), ..self.node(term).clone() })
    }

    /// A node of another store, on arguments of this one.
    pub(super) fn adopt(&mut self, node: &Node, args: &[Term]) -> Term {
        match &node.kind {
            Kind::Const(bits) => self.constant(bits.clone()),
            &Kind::Symbol(symbol) => self.symbol(symbol, args, node.width),
            &Kind::Op(op) => self.apply(op, args),
        }
    }

    /// Builds a term of another store in this one.
    pub fn import(&mut self, source: &Terms, root: Term) -> Term {
        let mut copies = FxHashMap::default();
        for term in source.reachable(&[root]) {
            let args: Args = source.node(term).args.iter().map(|arg| copies[arg]).collect();
            copies.insert(term, self.adopt(source.node(term), &args));
        }
        copies[&root]
    }

    /// The truth values, none of them an `And`, whose conjunction is `root`, in order.
    pub(super) fn conjuncts(&self, root: Term) -> Vec<Term> {
        if self.op(root) != Some(Op::And) {
            return vec![root];
        }
        let mut conjuncts = Vec::new();
        self.reachable_through(&[root], |term| {
            let is_conjunction = self.op(term) == Some(Op::And);
            if !is_conjunction {
                conjuncts.push(term);
            }
            is_conjunction
        });
        conjuncts.sort_unstable();
        conjuncts
    }

    /// Replaces all keys of `map` at once, and normalizes again. `map` gains every term that was visited.
    pub fn substitute(&mut self, roots: &[Term], map: &mut FxHashMap<Term, Term>) -> Vec<Term> {
        for term in self.reachable_through(roots, |term| !map.contains_key(&term)) {
            let args: Args = self.node(term).args.iter().map(|arg| map[arg]).collect();
            map.insert(term, self.rebuild(term, &args));
        }
        roots.iter().map(|root| map[root]).collect()
    }

    /// The nodes under `root`, one a line.
    pub fn listing(&self, root: Term) -> String {
        let line = |term| {
            let Node { kind, args, width } = self.node(term);
            format!("{term:?}: i{width} = {kind:?} {args:?}\n")
        };
        self.reachable(&[root]).into_iter().map(line).collect()
    }

    /// `term` as a base, unless it is constant, plus a constant.
    pub fn split_offset(&self, term: Term) -> (Option<Term>, Bits) {
        match (self.value(term), self.view(term)) {
            (Some(bits), _) => (None, bits),
            (_, View::Binary(Op::Add, base, offset)) if let Some(offset) = self.value(offset) => (Some(base), offset),
            _ => (Some(term), Bits::zero(self.width(term))),
        }
    }
}
