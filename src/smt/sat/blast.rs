//! Turns terms into circuits, with free wires in place of the costly operations.

use rustc_hash::{FxHashMap, FxHashSet};

use super::choices::Choices;
use super::circuit::{Circuit, Wire};
use super::distance::Distances;
use super::order::Order;
use super::sameness::Sameness;
use super::softfloat;
use super::transitivity::Equations;
use super::words::{self, Word};
use crate::num::{Bits, Sign};
use crate::smt::build::build;
use crate::smt::term::View;
use crate::smt::{Budget, Kind, Op, Stop, Symbol, Term, Terms};

/// Integer operations of at most this many gates are never left free.
const ALWAYS_BUILT: u64 = 100;
/// A constant factor with at most this many runs of ones is a few additions.
const SPARSE_RUNS: u32 = 3;

pub struct Blaster {
    pub terms: Terms,
    pub circuit: Circuit,
    /// By gate, in the last solution.
    pub gate_values: Vec<bool>,
    order: Order,
    words: FxHashMap<Term, Word>,
    /// Terms whose wires are those of an equal term.
    pub definitions: FxHashMap<Term, Term>,
    choices: Choices,
    distances: Distances,
    sameness: Sameness,
    graph: Equations,
    /// The equations that have wires, but no lemmas yet.
    equations: Vec<Term>,
    /// The costly operations that get their circuits at once.
    pub eager: FxHashSet<Term>,
    /// The identity function, by which lemmas hide a term from the rewriter.
    veil: Symbol,
}

impl Blaster {
    /// `all` lists the goal's terms, arguments first.
    pub fn new(terms: Terms, all: &[Term], budget: Budget) -> Blaster {
        let symbol = |&term: &Term| if let Kind::Symbol(symbol) = terms.node(term).kind { Some(symbol) } else { None };
        let used: FxHashSet<Symbol> = all.iter().filter_map(symbol).collect();

        Blaster {
            circuit: Circuit::new(budget),
            gate_values: Vec::new(),
            order: Order::new(&terms, all),
            words: FxHashMap::default(),
            definitions: FxHashMap::default(),
            choices: Choices::default(),
            distances: Distances::new(&terms, all),
            sameness: Sameness::default(),
            graph: Equations::default(),
            equations: Vec::new(),
            eager: FxHashSet::default(),
            veil: (0..).map(Symbol).find(|symbol| !used.contains(symbol)).expect("a symbol is unused"),
            terms,
        }
    }

    /// Forgets all wires and requirements.
    pub fn clear(&mut self, budget: Budget) {
        self.circuit = Circuit::new(budget);
        self.words.clear();
        self.equations.clear();
        self.graph = Equations::default();
    }

    pub fn veiled(&mut self, term: Term) -> Term {
        self.terms.symbol(self.veil, &[term], self.terms.width(term))
    }

    /// About how many gates the operation's circuit has, if it is one that starts as free wires.
    pub fn deferred_cost(&self, term: Term) -> Option<u64> {
        let (op, args) = (self.terms.op(term)?, &self.terms.node(term).args);
        let width = u64::from(self.terms.width(args[0]));
        let runs = |bits: &Bits| bits.xor(&bits.shl_by(1)).count_ones().div_ceil(2);
        let cost = match (op, self.terms.as_const(args[args.len() - 1])) {
            (Op::Mul, Some(factor)) if runs(factor) <= SPARSE_RUNS => 0,
            (Op::Mul, Some(factor)) => width * u64::from(runs(factor)) * 2,
            (Op::Mul | Op::MulOverflows(_), _) => 2 * width * width,
            (Op::Div(Sign::Unsigned) | Op::Rem(Sign::Unsigned), divisor) => {
                2 * width * divisor.map_or(width, |divisor| divisor.active_bits().into())
            }
            (Op::FNeg(_) | Op::FAbs(_) | Op::WithNan(_), _) => 0,
            (Op::FAdd(_) | Op::FMul(_) | Op::FDiv(_), _) => 80 * width,
            (Op::Fma(_) | Op::FSqrt(_) | Op::FRem(_), _) => 300 * width,
            (Op::FloatToInt(..), _) => 20 * width + ALWAYS_BUILT,
            _ => op.float_result().map_or(0, |_| 20 * width + ALWAYS_BUILT),
        };
        (cost > ALWAYS_BUILT && !self.eager.contains(&term)).then_some(cost)
    }

    /// An equal term, if the operation has no circuit of its own.
    fn definition(&mut self, term: Term) -> Option<Term> {
        let (op, t) = (self.terms.op(term)?, &mut self.terms);
        let args = t.node(term).args.clone();
        let (a, b) = (args[0], args[args.len() - 1]);
        match op {
            Op::Extract { width: 1, .. } if matches!(t.op(a), Some(Op::Add | Op::Sub)) => {
                self.choices.define(t, term).or_else(|| self.distances.define(t, term))
            }
            Op::Eq | Op::Less(_) | Op::FIs(..) if let Some(choice) = self.choices.define(t, term) => Some(choice),
            Op::Eq | Op::Less(_) => self.distances.define(t, term),
            Op::Div(Sign::Signed) => Some(build!(t, neg_if(signs_differ(a, b), div((Sign::Unsigned), abs(a), abs(b))))),
            Op::Rem(Sign::Signed) => Some(build!(t, neg_if(top_bit(a), rem((Sign::Unsigned), abs(a), abs(b))))),
            _ => op.float_operand().or(op.float_result()).map(|_| softfloat::define(t, op, &args)),
        }
    }

    /// Gives wires to `root` and to what it needs.
    fn blast(&mut self, root: Term) -> Result<(), Stop> {
        let mut pending = vec![root];
        while let Some(&term) = pending.last() {
            let needs = self.definitions.get(&term).map_or(&*self.terms.node(term).args, std::slice::from_ref);
            if self.words.contains_key(&term) {
                pending.pop();
            } else if let Some(&need) = needs.iter().find(|need| !self.words.contains_key(need)) {
                if pending.len() > self.terms.len() {
                    return Err(Stop::Failure("a term is defined by itself".into()));
                }
                pending.push(need);
            } else if let Some(word) = self.word(term) {
                self.circuit.status()?;
                self.words.insert(term, word);
                self.equations.extend((self.terms.op(term) == Some(Op::Eq)).then_some(term));
            }
        }
        Ok(())
    }

    /// The wires of a term whose needs have theirs, unless it turns out to need a definition first.
    fn word(&mut self, term: Term) -> Option<Word> {
        let node = self.terms.node(term);
        match node.kind {
            _ if let Some(definition) = self.definitions.get(&term) => Some(self.words[definition].clone()),
            Kind::Const(ref bits) => Some(words::constant(bits)),
            Kind::Symbol(symbol) if symbol == self.veil => Some(self.words[&node.args[0]].clone()),
            Kind::Op(op) if self.deferred_cost(term).is_none() => match self.definition(term) {
                Some(definition) => {
                    self.definitions.insert(term, definition);
                    None
                }
                None => Some(self.gates(op, term)),
            },
            _ => {
                // The bits that the rewriter knows are worth more as constants than as lemmas.
                let (zeros, ones) = self.terms.facts(term).map_or((0, 0), |facts| (facts.zeros, facts.ones));
                let bit = |mask: u128, index| mask.unbounded_shr(index) & 1 == 1;
                let wire = |(rank, index)| {
                    if bit(zeros | ones, index) { Wire::constant(bit(ones, index)) } else { self.circuit.input(rank) }
                };
                Some(self.order.ranks(term, node.width).zip(0..).map(wire).collect())
            }
        }
    }

    fn gates(&mut self, op: Op, term: Term) -> Word {
        let args: Vec<&[Wire]> = self.terms.node(term).args.iter().map(|arg| &*self.words[arg]).collect();
        self.circuit.word(op, &args)
    }

    /// Requires a truth value to hold.
    pub fn require(&mut self, condition: Term) -> Result<(), Stop> {
        for conjunct in self.terms.conjuncts(condition) {
            let mut clause = Vec::new();
            let disjuncts = match self.terms.view(conjunct) {
                View::Unary(Op::Not, inner) => {
                    self.terms.conjuncts(inner).into_iter().map(|part| (part, true)).collect()
                }
                _ => vec![(conjunct, false)],
            };
            for (disjunct, negate) in disjuncts {
                self.blast(disjunct)?;
                clause.push(self.words[&disjunct][0].negated_if(negate));
            }
            self.circuit.require_any(&clause);
        }
        while let Some(equation) = self.equations.pop() {
            let View::Binary(_, a, b) = self.terms.view(equation) else { continue };
            if self.terms.is_const(b) {
                continue;
            }
            if !self.definitions.contains_key(&equation) && self.terms.width(a) > 8 {
                self.graph.add(&mut self.circuit, a, b, self.words[&equation][0]);
            }
            let same = self.sameness.condition(&mut self.terms, a, b);
            if !self.terms.is_zero(same) {
                self.blast(same)?;
                self.circuit.require_any(&[!self.words[&same][0], self.words[&equation][0]]);
            }
        }
        self.circuit.status()
    }

    /// Ties the free wires of a costly operation to its circuit.
    pub fn build_out(&mut self, term: Term) -> Result<(), Stop> {
        self.circuit.reserve(self.deferred_cost(term).unwrap_or(0));
        self.circuit.status()?;
        let exact = match self.definition(term) {
            Some(definition) => {
                self.blast(definition)?;
                self.definitions.insert(term, definition);
                self.words[&definition].clone()
            }
            None => self.gates(self.terms.op(term).expect("only operations are deferred"), term),
        };
        for (&free, exact) in self.words[&term].iter().zip(exact) {
            self.circuit.require_any(&[free, !exact]);
            self.circuit.require_any(&[!free, exact]);
        }
        self.circuit.status()
    }

    /// The value in the last solution, which nothing may have been added to. `values` is a memo.
    pub fn value(&self, root: Term, values: &mut FxHashMap<Term, Bits>) -> Bits {
        if let Some(value) = values.get(&root).cloned().or_else(|| self.solution(root)) {
            return value;
        }
        let is_unknown = |term| {
            if !values.contains_key(&term) {
                values.extend(self.solution(term).map(|value| (term, value)));
            }
            !values.contains_key(&term)
        };
        for term in self.terms.reachable_through(&[root], is_unknown) {
            let node = self.terms.node(term);
            let args: Vec<&Bits> = node.args.iter().map(|arg| &values[arg]).collect();
            let value = match &node.kind {
                Kind::Const(bits) => bits.clone(),
                Kind::Op(op) => op.evaluate(&args),
                &Kind::Symbol(symbol) if symbol == self.veil => args[0].clone(),
                Kind::Symbol(_) => Bits::zero(node.width),
            };
            values.insert(term, value);
        }
        values[&root].clone()
    }

    /// The value of a term's own wires in the last solution.
    pub fn solution(&self, term: Term) -> Option<Bits> {
        let part = |wires: &[Wire]| {
            let value = wires.iter().rfold(0, |value, &wire| value << 1 | u128::from(wire.value(&self.gate_values)));
            Bits::new(wires.len() as u32, value)
        };
        self.words.get(&term)?.chunks(128).map(part).reduce(|low, high| high.concat(&low))
    }
}
