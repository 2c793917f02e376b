//! Looks for a model by trying values: all of them if they are few, else edge values, the goal's constants and chance.

use fastrand::Rng;
use rustc_hash::FxHashMap;

use crate::num::{Bits, Format, Sign, float};
use crate::smt::facts::Facts;
use crate::smt::model::Tape;
use crate::smt::term::View;
use crate::smt::{Budget, Finding, Kind, Model, Op, Stop, Symbol, Term, Terms};

/// The deadline is looked at once in so many evaluated terms.
const CHECK_INTERVAL: u64 = 1 << 16;

/// Enumeration settles the goal, so it may take this many times the effort of mere trying.
const ENUMERATION_BONUS: u64 = 8;

/// Values among which an input must be for the goal to hold.
enum Domain {
    List(Vec<Bits>),
    /// The first, and how many. The count saturates.
    Range(Bits, u64),
}

impl Domain {
    fn range(terms: &Terms, input: Term) -> Domain {
        let width = terms.width(input);
        let Some(Facts { unsigned, signed, .. }) = terms.facts(input) else {
            return Domain::Range(Bits::zero(width), u64::MAX);
        };
        let (span, first) =
            (unsigned.1.abs_diff(unsigned.0), unsigned.0).min((signed.1.abs_diff(signed.0), signed.0 as u128));
        Domain::Range(Bits::new(width, first), u64::try_from(span).map_or(u64::MAX, |span| span.saturating_add(1)))
    }

    fn size(&self) -> u64 {
        match self {
            Domain::List(values) => values.len() as u64,
            Domain::Range(_, count) => *count,
        }
    }

    fn member(&self, number: u64) -> Bits {
        match self {
            Domain::List(values) => values[number as usize].clone(),
            Domain::Range(first, _) => first.add(&Bits::new(first.width(), number.into())),
        }
    }
}

/// The term that a disjunction of equations allows only some constants, with those.
fn listed_values(terms: &Terms, conjunct: Term) -> Option<(Term, Vec<Bits>)> {
    let (inner, false) = terms.literal(conjunct) else { return None };
    let equation = |part| match terms.literal(part) {
        (atom, false) if let View::Binary(Op::Eq, a, b) = terms.view(atom) => Some((a, terms.value(b)?)),
        _ => None,
    };
    let (subjects, values): (Vec<Term>, Vec<Bits>) =
        terms.conjuncts(inner).into_iter().map(equation).collect::<Option<_>>()?;
    subjects.iter().all(|&subject| subject == subjects[0]).then_some((subjects[0], values))
}

pub struct Sampler {
    pub tape: Tape,
    /// The positions of the applications of symbols, and of the conjuncts.
    inputs: Vec<usize>,
    conjuncts: Vec<usize>,
    /// By input.
    domains: Vec<Domain>,
    constants: Vec<Bits>,
    formats: Vec<Format>,
    rng: Rng,
    /// By position, what the next run gives each input.
    assignment: Vec<Bits>,
    values: Vec<Bits>,
    tables: FxHashMap<(Symbol, Vec<Bits>), Bits>,
    /// The values of the run that satisfied the most conjuncts, and how many.
    best: (usize, Vec<Bits>),
}

impl Sampler {
    pub fn new(terms: &Terms, goal: Term) -> Sampler {
        let tape = Tape::new(terms, &[goal]);
        let (mut inputs, mut constants, mut formats) = (Vec::new(), Vec::new(), Vec::new());
        for (position, step) in tape.steps.iter().enumerate() {
            match &step.kind {
                Kind::Symbol(_) => inputs.push(position),
                Kind::Const(bits) => constants.push(bits.clone()),
                Kind::Op(op) => formats.extend(op.float_operand().filter(|format| !formats.contains(format))),
            }
        }
        let conjuncts = terms.conjuncts(goal);
        let mut lists: FxHashMap<Term, Vec<Bits>> =
            conjuncts.iter().filter_map(|&conjunct| listed_values(terms, conjunct)).collect();
        let domain = |&input: &usize| {
            lists.remove(&tape.terms[input]).map_or_else(|| Domain::range(terms, tape.terms[input]), Domain::List)
        };
        Sampler {
            domains: inputs.iter().map(domain).collect(),
            conjuncts: conjuncts.into_iter().map(|conjunct| tape.position(conjunct)).collect(),
            assignment: tape.steps.iter().map(|step| Bits::zero(step.width)).collect(),
            tape,
            inputs,
            constants,
            formats,
            rng: Rng::with_seed(0),
            values: Vec::new(),
            tables: FxHashMap::default(),
            best: (0, Vec::new()),
        }
    }

    /// Evaluates about `work` terms, and runs at least `least_runs` times.
    pub fn advance(&mut self, work: u64, least_runs: u64, budget: &Budget) -> Result<Finding, Stop> {
        let length = self.tape.steps.len() as u64;
        let space = self.domains.iter().fold(1, |space, domain| domain.size().saturating_mul(space));
        let runs = (work / length).max(least_runs);
        let exhaustive = space <= ENUMERATION_BONUS * runs;
        for run in 0..if exhaustive { space } else { runs } {
            if (run + 1) * length % CHECK_INTERVAL < length {
                budget.check()?;
            }
            if exhaustive {
                self.count(run)
            } else {
                self.draw()
            }
            if self.run() {
                let value = |term| Some(self.values[self.tape.position(term)].clone());
                return Ok(self.tape.confirm(Model::default(), value).map_or(Finding::Open, Finding::Sat));
            }
        }
        Ok(if exhaustive { Finding::Unsat } else { Finding::Open })
    }

    /// The value of each term on a new assignment, mostly of values that are nothing special.
    pub fn fresh_values(&mut self) -> &[Bits] {
        let is_plain = self.rng.bool();
        for index in 0..self.inputs.len() {
            let (input, width) = (self.inputs[index], self.tape.steps[self.inputs[index]].width);
            self.assignment[input] = if is_plain { self.random(width) } else { self.value(width) };
        }
        self.run();
        &self.values
    }

    /// Whether the assignment satisfies the goal. Of two applications to equal arguments, the first decides.
    fn run(&mut self) -> bool {
        self.tables.clear();
        self.tape.run(&mut self.values, |position, symbol, args, _| match args {
            [] => self.assignment[position].clone(),
            _ => {
                self.tables.entry((symbol, args.to_vec())).or_insert_with(|| self.assignment[position].clone()).clone()
            }
        });
        let satisfied = self.conjuncts.iter().filter(|&&conjunct| self.values[conjunct].is_one()).count();
        if satisfied >= self.best.0 {
            self.best.0 = satisfied;
            self.best.1.clone_from(&self.values);
        }
        satisfied == self.conjuncts.len()
    }

    fn count(&mut self, mut number: u64) {
        for (&input, domain) in self.inputs.iter().zip(&self.domains) {
            self.assignment[input] = domain.member(number % domain.size());
            number /= domain.size();
        }
    }

    /// A new assignment, or the best one so far with a few changes.
    fn draw(&mut self) {
        let changes =
            if self.best.1.is_empty() || self.rng.u8(..4) == 0 { self.inputs.len() } else { self.rng.usize(1..=3) };
        for index in 0..self.inputs.len() {
            let input = self.inputs[index];
            let changed = self.rng.usize(..self.inputs.len()) < changes;
            let size = self.domains[index].size();
            self.assignment[input] = match self.tape.steps[input].width {
                _ if !changed => self.best.1[input].clone(),
                width if width > 1 && size < u64::MAX && size.ilog2() < width && self.rng.u8(..4) > 0 => {
                    let number = [0, size - 1, self.rng.u64(..size), self.rng.u64(..size)][self.rng.usize(..4)];
                    self.domains[index].member(number)
                }
                width => self.value(width),
            };
        }
    }

    fn value(&mut self, width: u32) -> Bits {
        let format = self.formats.iter().copied().find(|format| format.width() == width);
        let value = match self.rng.u8(..12) {
            _ if width == 1 => return Bits::from_bool(self.rng.u8(..3) == 0),
            0..=5 if let Some(format) = format => return self.float(format),
            0 | 1 => Bits::from_i128(width, self.rng.i128(-2..=8)),
            2 | 6 => Bits::power_of_two(width, self.rng.u32(..width)),
            3 => Bits::min_value(width, Sign::Signed),
            4 | 7 if let Some(constant) = self.rng.choice(&self.constants) => constant.resize(width, Sign::Signed),
            5 | 8 if let Some(other) = self.rng.choice(&self.best.1).filter(|other| other.width() == width) => {
                other.clone()
            }
            9 => self.random(width).lshr_by(self.rng.u32(..width)),
            _ => return self.random(width),
        };
        match self.rng.u8(..8) {
            0 => value.neg(),
            1 => value.add(&Bits::one(width)),
            2 => value.sub(&Bits::one(width)),
            _ => value,
        }
    }

    fn random(&mut self, width: u32) -> Bits {
        let word = Bits::new(width, self.rng.u128(..));
        if width <= 128 { word } else { word.xor(&Bits::new(width, self.rng.u128(..)).shl_by(width - 128)) }
    }

    fn float(&mut self, format: Format) -> Bits {
        let (width, fraction) = (format.width(), u32::from(format.fraction_bits));
        let fraction_bits = self.random(width).and(&Bits::low_mask(width, fraction));
        let magnitude = match self.rng.u8(..10) {
            0 => Bits::zero(width),
            1 => format.infinity(),
            2 => format.infinity().or(&fraction_bits),
            3 => fraction_bits.lshr_by(self.rng.u32(..fraction)),
            4 => format.infinity().sub(&Bits::one(width)).sub(&fraction_bits.lshr_by(self.rng.u32(..=fraction))),
            5 => float::from_f64(format, f64::from(self.rng.u8(1..8)) / 2.0),
            6 => float::scale(format, &format.one(), self.rng.i32(-8..70)),
            _ => float::scale(format, &format.one().or(&fraction_bits), self.rng.i32(-4..12)),
        };
        if self.rng.bool() { magnitude.xor(&format.sign_mask()) } else { magnitude }
    }
}
