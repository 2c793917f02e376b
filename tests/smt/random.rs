//! Random terms, small enough to enumerate and shaped to meet the rewrites.

use fastrand::Rng;
use irproof::num::{Bits, FloatClass, Format, Rounding, Sign, float};
use irproof::smt::{Kind, Op, Symbol, Term, Terms};

/// How many cases to run: `usual`, times `IRPROOF_EFFORT` if that is set.
pub fn effort(usual: u64) -> u64 {
    usual * std::env::var("IRPROOF_EFFORT").map_or(1, |factor| factor.parse().expect("a whole number"))
}

pub const fn format(exponent_bits: u8, fraction_bits: u8) -> Format {
    Format { exponent_bits, fraction_bits }
}

/// Pairs of formats: with and without room for double rounding, in precision and in range, and of equal width.
const FORMATS: [[Format; 2]; 7] = [
    [format(2, 1), format(4, 5)],
    [format(3, 1), format(3, 5)],
    [format(3, 2), format(3, 7)],
    [format(3, 2), format(5, 7)],
    [format(3, 2), format(4, 4)],
    [format(2, 3), format(3, 2)],
    [format(4, 1), format(4, 3)],
];

pub const ROUNDINGS: [Rounding; 5] =
    [Rounding::NearestEven, Rounding::NearestAway, Rounding::Down, Rounding::Up, Rounding::TowardZero];

pub fn edge_or_random(rng: &mut Rng, width: u32) -> Bits {
    match rng.u8(..8) {
        0 | 1 => Bits::from_i128(width, rng.i128(-2..=3)),
        2 => Bits::power_of_two(width, rng.u32(..width)),
        3 => Bits::low_mask(width, rng.u32(..=width)).shl_by(rng.u32(..2)),
        4 => Bits::min_value(width, Sign::Signed).add(&Bits::from_i128(width, rng.i128(-1..=1))),
        _ => Bits::from_i128(width, rng.i128(..)),
    }
}

pub struct Generator {
    pub rng: Rng,
    /// Built without rewriting.
    pub terms: Terms,
    pub variables: Vec<Term>,
    made: Vec<Term>,
    width: u32,
    /// The narrow and the wide format, if floats are used.
    formats: Option<[Format; 2]>,
    /// Whether an uninterpreted function is used.
    pub functions: bool,
    /// The operations are drawn from a few, so that they meet each other often.
    palette: Vec<u8>,
    keeps_width: bool,
}

impl Generator {
    /// Integers of `width` bits.
    pub fn integers(seed: u64, width: u32, variables: u64) -> Generator {
        let mut rng = Rng::with_seed(seed);
        let mut terms = Terms::plain();
        let variables: Vec<Term> = (0..variables).map(|name| terms.symbol(Symbol(name), &[], width)).collect();
        let palette = (0..rng.usize(2..8)).map(|_| rng.u8(..)).collect();
        Generator {
            rng,
            terms,
            made: variables.clone(),
            variables,
            width,
            formats: None,
            functions: false,
            palette,
            keeps_width: false,
        }
    }

    /// Sums, selects and functions of one width, as in a question about memory.
    pub fn addresses(seed: u64, width: u32) -> Generator {
        Generator { palette: vec![4, 4, 4, 12, 12, 16], keeps_width: true, ..Generator::integers(seed, width, 3) }
    }

    /// Floats of tiny formats.
    pub fn floats(seed: u64) -> Generator {
        let formats = FORMATS[seed as usize % FORMATS.len()];
        Generator { formats: Some(formats), ..Generator::integers(seed, formats[0].width(), 2) }
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    fn sign(&mut self) -> Sign {
        self.pick(&[Sign::Unsigned, Sign::Signed])
    }

    fn any_width(&mut self) -> u32 {
        let other = if self.keeps_width { self.width } else { self.rng.u32(1..=2 * self.width) };
        self.pick(&[self.width, self.width, other])
    }

    fn kind(&mut self, kinds: u8) -> u8 {
        self.palette[self.rng.usize(..self.palette.len())] % kinds
    }

    fn make(&mut self, op: Op, args: &[Term]) -> Term {
        let term = self.terms.apply(op, args);
        self.made.push(term);
        term
    }

    fn resized(&mut self, term: Term, width: u32) -> Term {
        let op = match self.terms.width(term) {
            own if own == width && self.rng.u8(..16) > 0 => return term,
            own if own < width => Op::Extend(self.sign(), width),
            own => Op::Extract { low: self.rng.u32(..=own - width) * self.rng.u32(..2), width },
        };
        self.make(op, &[term])
    }

    fn earlier(&mut self, width: u32) -> Option<Term> {
        let fitting: Vec<Term> = self.made.iter().copied().filter(|&term| self.terms.width(term) == width).collect();
        self.rng.choice(fitting)
    }

    fn leaf(&mut self, width: u32) -> Term {
        if self.rng.u8(..3) == 0 {
            let constant = self.terms.constant(edge_or_random(&mut self.rng, width));
            self.made.push(constant);
            return constant;
        }
        self.earlier(width).unwrap_or_else(|| {
            let variable = self.variables[self.rng.usize(..self.variables.len())];
            self.resized(variable, width)
        })
    }

    pub fn integer(&mut self, width: u32, depth: u32) -> Term {
        if depth == 0 || self.rng.u8(..6) == 0 {
            return self.leaf(width);
        }
        if width == 1 && self.rng.bool() {
            return self.condition(depth);
        }
        let (sign, depth) = (self.sign(), depth - 1);
        let op = match self.kind(20) {
            0 => self.pick(&[Op::Not, Op::Neg]),
            1 | 2 => self.pick(&[Op::And, Op::Or]),
            3 => Op::Xor,
            4 | 5 => self.pick(&[Op::Add, Op::Sub]),
            6 | 7 => Op::Mul,
            8 | 9 => self.pick(&[Op::Div(sign), Op::Div(sign), Op::Rem(sign)]),
            10 => self.pick(&[Op::Shl, Op::Shr(sign)]),
            11 => self.pick(&[Op::CountOnes, Op::LeadingZeros, Op::TrailingZeros]),
            12 | 13 => {
                let args = [self.condition(depth), self.integer(width, depth), self.integer(width, depth)];
                return self.make(Op::Ite, &args);
            }
            14 => return self.extremum(sign, width, depth),
            15 if width > 1 => return self.concatenation(width, depth),
            16 if self.functions => {
                let argument = self.integer(self.width, depth);
                let result = self.terms.symbol(Symbol(99), &[argument], self.width);
                return self.resized(result, width);
            }
            _ => {
                let other = self.any_width();
                let term = self.integer(other, depth);
                return self.resized(term, width);
            }
        };
        let args: Vec<Term> = (0..op.arity()).map(|_| self.integer(width, depth)).collect();
        self.make(op, &args)
    }

    fn extremum(&mut self, sign: Sign, width: u32, depth: u32) -> Term {
        let mut sides = [self.integer(width, depth), self.integer(width, depth)];
        let less = self.make(Op::Less(sign), &sides);
        self.rng.shuffle(&mut sides);
        self.make(Op::Ite, &[less, sides[0], sides[1]])
    }

    fn concatenation(&mut self, width: u32, depth: u32) -> Term {
        let cut = self.rng.u32(1..width);
        let mut parts = [self.integer(width - cut, depth), self.integer(cut, depth)];
        if self.rng.bool() {
            let whole = self.integer(width, depth);
            let slices = [Op::Extract { low: cut, width: width - cut }, Op::Extract { low: 0, width: cut }];
            parts = slices.map(|slice| self.make(slice, &[whole]));
        }
        self.make(Op::Concat, &parts)
    }

    pub fn condition(&mut self, depth: u32) -> Term {
        if let Some(earlier) = self.earlier(1).filter(|_| depth == 0 || self.rng.u8(..4) == 0) {
            return earlier;
        }
        let (sign, depth) = (self.sign(), depth.saturating_sub(1));
        let op = match self.rng.u8(..10) {
            0..=2 if depth > 0 => {
                let op = self.pick(&[Op::And, Op::And, Op::Or, Op::Or, Op::Not, Op::Xor, Op::Ite]);
                let args: Vec<Term> = (0..op.arity()).map(|_| self.condition(depth)).collect();
                return self.make(op, &args);
            }
            0..=8 if let Some(formats) = self.formats => return self.float_test(formats, depth),
            0..=5 => Op::Eq,
            6..=8 => Op::Less(sign),
            _ => self.pick(&[Op::AddOverflows(sign), Op::SubOverflows(sign), Op::MulOverflows(sign)]),
        };
        let width = self.any_width();
        let args = [self.integer(width, depth), self.integer(width, depth)];
        self.make(op, &args)
    }

    fn float_test(&mut self, formats: [Format; 2], depth: u32) -> Term {
        let (format, sign, width) = (self.pick(&formats), self.sign(), self.any_width());
        let any = FloatClass::from_bits_truncate(self.rng.u16(..));
        let classes = self.pick(&[any, any, FloatClass::NAN, FloatClass::ZERO, FloatClass::INFINITY]);
        let is = Op::FIs(format, classes);
        let op = self.pick(&[Op::FEq(format), Op::FLess(format), is, is, Op::FitsInt(format, sign, width), Op::Eq]);
        let args: Vec<Term> = (0..op.arity()).map(|_| self.float(formats, format, depth)).collect();
        self.make(op, &args)
    }

    fn float_leaf(&mut self, formats: [Format; 2], format: Format) -> Term {
        match self.rng.u8(..8) {
            0 | 1 => {
                let values = [0.0, 1.0, 1.0, 2.0, 2.0, 0.5, 4.0, 0.25, 3.0, f64::INFINITY, f64::NAN];
                let value = self.pick(&values) * self.pick(&[1.0, 1.0, -1.0]);
                self.terms.constant(float::from_f64(format, value))
            }
            2..=5 => {
                let variable = self.variables[self.rng.usize(..self.variables.len())];
                if format == formats[0] {
                    variable
                } else {
                    self.make(Op::FConvert { from: formats[0], to: format }, &[variable])
                }
            }
            _ => self.leaf(format.width()),
        }
    }

    fn float(&mut self, formats: [Format; 2], format: Format, depth: u32) -> Term {
        if depth == 0 || self.rng.u8(..6) == 0 {
            return self.float_leaf(formats, format);
        }
        let (sign, from, depth) = (self.sign(), self.pick(&formats), depth - 1);
        let op = match self.kind(16) {
            0 | 1 => self.pick(&[Op::FNeg(format), Op::FNeg(format), Op::FAbs(format)]),
            2 | 3 => Op::FAdd(format),
            4 | 5 => Op::FMul(format),
            6 => Op::FDiv(format),
            7 => self.pick(&[Op::FRem(format), Op::FSqrt(format), Op::Fma(format)]),
            8 => Op::FRound(format, self.pick(&ROUNDINGS)),
            9 => Op::WithNan(format),
            10 | 11 => Op::FConvert { from, to: format },
            12 => {
                let args =
                    [self.condition(depth), self.float(formats, format, depth), self.float(formats, format, depth)];
                return self.make(Op::Ite, &args);
            }
            13 => {
                let width = self.any_width();
                let args = [self.float(formats, format, depth), self.leaf(width)];
                return self.make(Op::FScale(format), &args);
            }
            _ => {
                let width = self.rng.u32(1..=format.precision() + 2);
                let integer = self.leaf(width);
                return self.make(Op::IntToFloat(sign, format), &[integer]);
            }
        };
        let operand = op.float_operand().unwrap_or(format);
        let args: Vec<Term> = (0..op.arity()).map(|_| self.float(formats, operand, depth)).collect();
        self.make(op, &args)
    }

    /// A few conditions, and that a term differs from a twin: its rewritten form, or that with one constant changed.
    pub fn goal(&mut self) -> Term {
        let term = self.any(3);
        let mut normal = Terms::new();
        let twin = normal.import(&self.terms, term);
        let mut twin = self.terms.import(&normal, twin);
        let constants = self.terms.reachable(&[twin]).into_iter().filter(|&term| self.terms.as_const(term).is_some());
        if let Some(constant) = self.rng.choice(constants.collect::<Vec<_>>()).filter(|_| self.rng.bool()) {
            let other = edge_or_random(&mut self.rng, self.terms.width(constant));
            let other = self.terms.constant(other);
            twin = self.terms.substitute(&[twin], &mut [(constant, other)].into_iter().collect())[0];
        }
        let same = self.terms.apply(Op::Eq, &[term, twin]);
        let mut goal = if self.rng.bool() { self.terms.apply(Op::Not, &[same]) } else { self.condition(3) };
        for _ in 0..self.rng.u8(..4) {
            let mut condition = self.condition(2);
            if self.rng.bool() {
                condition = self.terms.apply(Op::Not, &[condition]);
            }
            goal = self.terms.apply(Op::And, &[goal, condition]);
        }
        goal
    }

    /// A term of any kind that this generator makes.
    pub fn any(&mut self, depth: u32) -> Term {
        let (sign, width) = (self.sign(), self.any_width());
        match (self.rng.u8(..6), self.formats) {
            (0 | 1, _) => self.condition(depth + 1),
            (_, None) => self.integer(width, depth),
            (kind, Some(formats)) => {
                let format = self.pick(&formats);
                let float = self.float(formats, format, depth);
                match kind {
                    2 => self.make(Op::FloatToInt(format, sign, width), &[float]),
                    3 if width < format.width() => self.resized(float, width),
                    _ => float,
                }
            }
        }
    }
}

/// The values of `root` at each of `inputs`, which give the variables by number.
pub fn table(terms: &Terms, root: Term, inputs: &[Vec<Bits>]) -> Vec<Bits> {
    let mut columns: Vec<Vec<Bits>> = vec![Vec::new(); root.index() + 1];
    for term in terms.reachable(&[root]) {
        let node = terms.node(term);
        let at = |(row, input): (usize, &Vec<Bits>)| match &node.kind {
            Kind::Const(bits) => bits.clone(),
            Kind::Symbol(symbol) => input[symbol.0 as usize].clone(),
            Kind::Op(op) => {
                let arg = |index: usize| &columns[node.args[index.min(op.arity() - 1)].index()][row];
                op.evaluate(&[arg(0), arg(1), arg(2)][..op.arity()])
            }
        };
        columns[term.index()] = inputs.iter().enumerate().map(at).collect();
    }
    columns.swap_remove(root.index())
}

/// Every input, if there are few, and else a sample.
pub fn inputs(generator: &mut Generator) -> Vec<Vec<Bits>> {
    let (width, count) = (generator.terms.width(generator.variables[0]), generator.variables.len() as u32);
    if width * count > 12 {
        return (0..60).map(|_| (0..count).map(|_| edge_or_random(&mut generator.rng, width)).collect()).collect();
    }
    every_input(width, count)
}

pub fn every_input(width: u32, count: u32) -> Vec<Vec<Bits>> {
    (0..1 << (width * count))
        .map(|row: u128| (0..count).map(|i| Bits::new(width, row >> (i * width))).collect())
        .collect()
}
