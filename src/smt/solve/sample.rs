//! Looks for a model by trying values: all of them if they are few, else edge values, the goal's constants and chance.

use fastrand::Rng;
use rustc_hash::FxHashMap;

use crate::num::{Bits, Format, Sign, float};
use crate::smt::model::Tape;
use crate::smt::{Budget, Finding, Kind, Model, Stop, Symbol, Term, Terms};

/// The deadline is looked at once in so many evaluated terms.
const CHECK_INTERVAL: u64 = 1 << 16;

pub struct Sampler {
    pub tape: Tape,
    /// The positions of the applications of symbols, and of the conjuncts.
    inputs: Vec<usize>,
    conjuncts: Vec<usize>,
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
        Sampler {
            conjuncts: terms.conjuncts(goal).into_iter().map(|conjunct| tape.position(conjunct)).collect(),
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
        let bits: u64 = self.inputs.iter().map(|&input| u64::from(self.tape.steps[input].width)).sum();
        let runs = (work / length).max(least_runs);
        let exhaustive = bits < 40 && 1 << bits <= runs;
        for run in 0..if exhaustive { 1 << bits } else { runs } {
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
        for &input in &self.inputs {
            let width = self.tape.steps[input].width;
            self.assignment[input] = Bits::new(width, number.into());
            number >>= width;
        }
    }

    /// A new assignment, or the best one so far with a few changes.
    fn draw(&mut self) {
        let changes =
            if self.best.1.is_empty() || self.rng.u8(..4) == 0 { self.inputs.len() } else { self.rng.usize(1..=3) };
        for index in 0..self.inputs.len() {
            let input = self.inputs[index];
            let changed = self.rng.usize(..self.inputs.len()) < changes;
            self.assignment[input] =
                if changed { self.value(self.tape.steps[input].width) } else { self.best.1[input].clone() };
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
