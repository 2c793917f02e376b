//! The symbolic domain. Each read of undef is a variable; another use substitutes fresh ones.

use std::cell::{Cell, Ref, RefCell, RefMut};
use std::collections::BTreeSet;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::Guide;
use crate::num::{Bits, Sign};
use crate::semantics::{Choice, Domain, Input, Note, Site, Word, digest};
use crate::smt::{Kind, Op, Term, Terms};

/// Which inputs an encoding covers.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    /// By parameter: whether it may be undef.
    pub undef_arguments: Vec<bool>,
    /// Whether memory and the results of calls may be undef.
    pub undef_memory: bool,
    pub no_poison: bool,
    pub pinned: FxHashMap<Input, Bits>,
    /// The folder to which each query is written.
    pub dump: Option<std::path::PathBuf>,
}

#[derive(Clone, Copy, Debug)]
pub struct Variable {
    pub site: Site,
    pub kind: VariableKind,
    pub reading: Reading,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum VariableKind {
    Choice(Choice),
    /// Of the [`InputSet`] with this base; with none, of undef itself.
    Read(Option<Term>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reading {
    /// The next use makes it again.
    Open,
    /// It is made once in a run.
    Final,
    /// It is undefined behaviour if another read could matter.
    Settled,
}

impl Variable {
    pub fn is_open(self) -> bool {
        self.reading == Reading::Open
    }

    pub fn is_settled(self) -> bool {
        self.reading == Reading::Settled
    }

    /// The base of the input that this reads.
    pub fn set(self) -> Option<Term> {
        if let VariableKind::Read(set) = self.kind { set } else { None }
    }
}

/// An input that may be partly undef: any set of values.
///
/// The smaller the set, the less the source can do. So only one set matters: `base`, `other`, and
/// whatever the target's reads gave.
#[derive(Clone, Copy, Debug)]
pub struct InputSet {
    pub input: Input,
    pub base: Term,
    pub other: Term,
    /// Whether the set has two members. If so, `base` and `other` are two.
    pub spread: Term,
}

pub struct Symbolic {
    terms: RefCell<Terms>,
    scope: Scope,
    variables: RefCell<FxHashMap<Term, Variable>>,
    sets: RefCell<IndexMap<Term, InputSet, FxBuildHasher>>,
    /// By term: whether it holds an open read, once asked.
    varying: RefCell<Vec<Option<bool>>>,
    has_reads: Cell<bool>,
    inputs: RefCell<IndexMap<Term, Input, FxBuildHasher>>,
    approximations: RefCell<Vec<Term>>,
    pub guide: RefCell<Option<Guide>>,
}

impl Symbolic {
    pub fn new(terms: Terms, scope: Scope) -> Symbolic {
        Symbolic {
            terms: RefCell::new(terms),
            scope,
            variables: RefCell::default(),
            sets: RefCell::default(),
            varying: RefCell::default(),
            has_reads: Cell::new(false),
            inputs: RefCell::default(),
            approximations: RefCell::default(),
            guide: RefCell::default(),
        }
    }

    pub fn terms(&self) -> Ref<'_, Terms> {
        self.terms.borrow()
    }

    pub fn terms_mut(&self) -> RefMut<'_, Terms> {
        self.terms.borrow_mut()
    }

    pub fn scope(&self) -> &Scope {
        &self.scope
    }

    pub fn word(&self, raw: Term) -> Word<&Symbolic> {
        Word { domain: self, raw }
    }

    pub fn truth(&self, value: bool) -> Word<&Symbolic> {
        Word::constant(self, Bits::from_bool(value))
    }

    pub fn variable(&self, term: Term) -> Option<Variable> {
        self.variables.borrow().get(&term).copied()
    }

    /// The choices and reads under these terms.
    pub fn variables_under(&self, roots: &[Term]) -> Vec<(Term, Variable)> {
        if self.variables.borrow().is_empty() {
            return Vec::new();
        }
        self.terms().reachable(roots).into_iter().filter_map(|term| Some((term, self.variable(term)?))).collect()
    }

    pub fn sets(&self) -> Vec<InputSet> {
        self.sets.borrow().values().copied().collect()
    }

    /// Every input that was asked for, as its term.
    pub fn inputs(&self) -> Vec<(Term, Input)> {
        self.inputs.borrow().iter().map(|(&term, &input)| (term, input)).collect()
    }

    pub fn input_of(&self, term: Term) -> Option<Input> {
        self.inputs.borrow().get(&term).copied()
    }

    /// The conditions under which a run leaves what is modelled exactly.
    pub fn approximations(&self) -> Vec<Term> {
        self.approximations.borrow().clone()
    }

    /// The parts of a conjunction.
    pub fn literals(&self, condition: Term) -> BTreeSet<Term> {
        let (terms, mut pending, mut literals) = (self.terms(), vec![condition], BTreeSet::new());
        while let Some(term) = pending.pop() {
            match terms.node(term) {
                node if node.kind == Kind::Op(Op::And) => pending.extend(node.args.iter().copied()),
                _ => _ = literals.insert(term),
            }
        }
        literals
    }

    pub fn all<'t>(&self, conditions: impl Iterator<Item = &'t Term>) -> Word<&Symbolic> {
        conditions.fold(self.truth(true), |all, &next| all & self.word(next))
    }

    /// The path condition, or the source's that equals it.
    pub fn align_path(&self, reached: Term, undefined: Term) -> Word<&Symbolic> {
        self.word(self.guide.borrow_mut().as_mut().map_or(reached, |guide| guide.path(self, reached, undefined)))
    }

    fn declare(&self, site: Site, kind: VariableKind, reading: Reading, width: u32) -> Term {
        let term = self.terms_mut().symbol(site.symbol(width), &[], width);
        self.variables.borrow_mut().insert(term, Variable { site, kind, reading });
        self.has_reads.set(self.has_reads.get() || reading == Reading::Open);
        term
    }

    /// Rebuilds the terms with `replace`'s answer for each open read.
    fn replace_reads(&self, raws: &mut [Term], mut replace: impl FnMut(Term, Variable) -> Term) {
        let (mut order, mut seen, mut pending) = (Vec::new(), FxHashSet::default(), raws.to_vec());
        while let Some(term) = pending.pop() {
            if self.varies(term) && seen.insert(term) {
                order.push(term);
                pending.extend(self.terms().node(term).args.iter().copied());
            }
        }
        order.sort_unstable();
        let mut fresh: FxHashMap<Term, Term> = FxHashMap::default();
        for old in order {
            let mut node = self.terms().node(old).clone();
            node.args.iter_mut().for_each(|arg| *arg = *fresh.get(arg).unwrap_or(arg));
            let new = match (self.variable(old), node.kind) {
                (Some(variable), _) => replace(old, variable),
                (_, Kind::Op(op)) => self.apply(op, &node.args),
                (_, Kind::Symbol(symbol)) => self.terms_mut().symbol(symbol, &node.args, node.width),
                (_, Kind::Const(_)) => old,
            };
            fresh.insert(old, new);
        }
        raws.iter_mut().for_each(|raw| *raw = *fresh.get(raw).unwrap_or(raw));
    }

    fn read_again(&self, site: Site, reading: Reading, old: Term, earlier: Variable) -> Term {
        self.declare(site.rereading(earlier.site), earlier.kind, reading, self.width(old))
    }

    /// Collects the reads that the term's value gives away, so that it is undef exactly if one of them is.
    fn exposed_reads(&self, term: Term, into: &mut FxHashSet<Term>) {
        let mut pending = vec![term];
        while let Some(term) = pending.pop() {
            let node = self.terms().node(term).clone();
            let mut varying = node.args.iter().copied().filter(|&arg| self.varies(arg));
            match node.kind {
                Kind::Symbol(_) if node.args.is_empty() && self.varies(term) => _ = into.insert(term),
                Kind::Op(Op::Concat | Op::Extend(..) | Op::Not | Op::Neg) => pending.extend(varying),
                Kind::Op(Op::Add | Op::Sub | Op::Xor) if varying.clone().count() == 1 => pending.extend(varying.next()),
                _ => {}
            }
        }
    }
}

impl Domain for &Symbolic {
    type Raw = Term;

    fn constant(self, bits: Bits) -> Term {
        self.terms_mut().constant(bits)
    }

    fn apply(self, op: Op, arguments: &[Term]) -> Term {
        self.terms_mut().apply(op, arguments)
    }

    fn width(self, raw: Term) -> u32 {
        self.terms().width(raw)
    }

    fn known(self, raw: Term) -> Option<Bits> {
        self.terms().as_const(raw).cloned()
    }

    fn split_offset(self, raw: Term) -> (Option<Term>, Bits) {
        self.terms_mut().split_offset(raw)
    }

    /// Leaves out what both paths have in common, so that a phi becomes the select that an optimizer makes of it.
    fn join(self, first: Term, second: Term) -> [Term; 2] {
        let [ours, theirs] = [first, second].map(|condition| self.literals(condition));
        let [only_ours, only_theirs] = [(&ours, &theirs), (&theirs, &ours)].map(|(a, b)| self.all(a.difference(b)));
        let either = self.all(ours.intersection(&theirs)) & (only_ours | only_theirs);
        let opposed = ours.difference(&theirs).find(|&&literal| theirs.contains(&(!self.word(literal)).raw));
        [either.raw, opposed.copied().unwrap_or(only_ours.raw)]
    }

    fn align(self, reached: Term, undefined: Term, words: &mut [Term]) {
        if let Some(guide) = self.guide.borrow_mut().as_mut() {
            guide.value(self, reached, undefined, words);
        }
    }

    fn input(self, input: Input, arguments: &[Term], width: u32) -> Term {
        if self.scope.no_poison
            && matches!(input, Input::ArgumentPoison(..) | Input::BytePoison | Input::ReturnedPoison(_))
        {
            return self.truth(false).raw;
        }
        if let Some(bits) = self.scope.pinned.get(&input) {
            return self.constant(bits.resize(width, Sign::Unsigned));
        }
        let symbol = input.symbol(arguments.iter().map(|&argument| self.width(argument)), width);
        let term = self.terms_mut().symbol(symbol, arguments, width);
        self.inputs.borrow_mut().insert(term, input);
        term
    }

    fn choose(self, choice: Choice, site: Site, width: u32) -> Term {
        self.declare(site, VariableKind::Choice(choice), Reading::Final, width)
    }

    fn choose_per_read(self, choice: Choice, site: Site, width: u32) -> Term {
        self.declare(site, VariableKind::Choice(choice), Reading::Open, width)
    }

    fn undef(self, site: Site, width: u32) -> Term {
        self.declare(site, VariableKind::Read(None), Reading::Open, width)
    }

    fn read_input(self, site: Site, input: Input, arguments: &[Term], width: u32) -> Term {
        let base = self.input(input, arguments, width);
        let may_be_undef = match input {
            Input::Argument(index, _) => self.scope.undef_arguments.get(index as usize) == Some(&true),
            Input::Carried(_) => true,
            _ => self.scope.undef_memory,
        };
        if !may_be_undef || self.known(base).is_some() {
            return base;
        }
        let companion = |which: u8, width| self.input(Input::Arbitrary(digest((input, which))), arguments, width);
        self.sets.borrow_mut().entry(base).or_insert_with(|| InputSet {
            input,
            base,
            other: companion(0, width),
            spread: companion(1, 1),
        });
        self.declare(site, VariableKind::Read(Some(base)), Reading::Open, width)
    }

    fn varies(self, raw: Term) -> bool {
        if !self.has_reads.get() {
            return false;
        }
        let (mut varying, terms) = (self.varying.borrow_mut(), self.terms());
        varying.resize(terms.len(), None);
        let mut pending = Vec::new();
        let mut term = raw;
        while varying[raw.index()].is_none() {
            let args = &terms.node(term).args;
            if let Some(&unknown) = args.iter().find(|arg| varying[arg.index()].is_none()) {
                pending.push(std::mem::replace(&mut term, unknown));
                continue;
            }
            let is_read = || self.variable(term).is_some_and(Variable::is_open);
            varying[term.index()] = Some(if args.is_empty() {
                is_read()
            } else {
                args.iter().any(|arg| varying[arg.index()] == Some(true))
            });
            term = pending.pop().unwrap_or(raw);
        }
        varying[raw.index()] == Some(true)
    }

    fn reread(self, site: Site, raws: &mut [Term]) {
        self.replace_reads(raws, |old, earlier| self.read_again(site, Reading::Open, old, earlier));
    }

    fn freeze(self, site: Site, raws: &mut [Term]) {
        self.replace_reads(raws, |old, earlier| self.read_again(site, Reading::Final, old, earlier));
    }

    fn settle(self, site: Site, raws: &mut [Term]) -> Term {
        let mut exposed = FxHashSet::default();
        raws.iter().for_each(|&raw| self.exposed_reads(raw, &mut exposed));
        let mut is_undef = self.truth(false);
        let mut copies = [raws.to_vec(), raws.to_vec()];
        for (index, copy) in (0..).zip(&mut copies) {
            self.replace_reads(copy, |old, earlier| match earlier.kind {
                // A choice does not make a value undef, so both reads make the same.
                VariableKind::Choice(_) => self.read_again(site.at(0), Reading::Final, old, earlier),
                VariableKind::Read(set) if exposed.contains(&old) => {
                    is_undef |= set.map_or(self.truth(true), |base| self.word(self.sets.borrow()[&base].spread));
                    set.unwrap_or_else(|| self.word(old).number(0).raw)
                }
                VariableKind::Read(_) => self.read_again(site.at(index), Reading::Settled, old, earlier),
            });
        }
        raws.copy_from_slice(&copies[0]);
        raws.iter().zip(&copies[1]).fold(is_undef, |any, (&a, &b)| any | self.word(a).differs(self.word(b))).raw
    }

    fn note(self, note: Note, condition: Term, _: &'static str) {
        if note == Note::Approximation && !self.word(condition).never() {
            self.approximations.borrow_mut().push(condition);
        }
    }
}
