//! One instruction with its meaning, and the arithmetic in which meanings are written.

use itertools::Itertools;
use rug::Integer;

/// A number from 0 to 2^width - 1, or `None` for poison.
pub type Lane = Option<Integer>;

#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    Returns(Vec<Lane>),
    Undefined,
}

/// From the lanes of all operands, in order, to every outcome that LangRef allows.
pub type Meaning = Box<dyn Fn(&[Lane]) -> Vec<Outcome>>;

pub struct Operation {
    /// The types of `%a`, `%b` and `%c`.
    pub params: Vec<Type>,
    /// More than one make a struct.
    pub results: Vec<Type>,
    pub instruction: String,
    pub big_endian: bool,
    pub meaning: Meaning,
}

#[derive(Clone, Copy)]
pub struct Type {
    pub lanes: Option<usize>,
    pub width: u32,
}

/// An operation on integers, which LLVM also applies to vectors lane by lane.
pub struct Scalar {
    pub params: Vec<u32>,
    pub results: Vec<u32>,
    /// `$a`, `$b` and `$c` stand for the operands' types, `$r` for the result's, and `$m` for it within a name.
    pub template: String,
    pub meaning: Meaning,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Sign {
    Signed,
    Unsigned,
}

/// The integers that a type holds under one reading of its bits.
#[derive(Clone, Copy)]
pub struct Range(pub Sign, pub u32);

pub const SIGNS: [(&str, Sign); 2] = [("s", Sign::Signed), ("u", Sign::Unsigned)];

pub fn power(exponent: u32) -> Integer {
    Integer::from(Integer::u_pow_u(2, exponent))
}

pub fn returns(lane: Lane) -> Vec<Outcome> {
    vec![Outcome::Returns(vec![lane])]
}

/// Every subset of the flags.
pub fn subsets(flags: &'static [&'static str]) -> impl Iterator<Item = Vec<&'static str>> {
    flags.iter().copied().powerset()
}

impl Range {
    pub fn least(self) -> Integer {
        if self.0 == Sign::Signed { -power(self.1 - 1) } else { Integer::new() }
    }

    pub fn greatest(self) -> Integer {
        self.least() + power(self.1) - 1
    }

    pub fn holds(self, value: &Integer) -> bool {
        (self.least()..=self.greatest()).contains(value)
    }

    /// The member that is congruent to the value.
    pub fn read(self, value: &Integer) -> Integer {
        (value - self.least()).modulo(&power(self.1)) + self.least()
    }

    pub fn clamp(self, value: Integer) -> Integer {
        value.max(self.least()).min(self.greatest())
    }
}

pub fn wrap(width: u32, value: &Integer) -> Integer {
    Range(Sign::Unsigned, width).read(value)
}

impl Type {
    pub fn widths(self) -> impl Iterator<Item = u32> + Clone {
        std::iter::repeat_n(self.width, self.lanes.unwrap_or(1))
    }
}

impl std::fmt::Display for Type {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self.lanes {
            Some(lanes) => write!(f, "<{lanes} x i{}>", self.width),
            None => write!(f, "i{}", self.width),
        }
    }
}

impl Operation {
    pub fn result(&self) -> String {
        match &self.results[..] {
            [single] => single.to_string(),
            fields => format!("{{ {} }}", fields.iter().join(", ")),
        }
    }

    /// A function with this body, whose parameters have these attributes.
    pub fn define(&self, name: &str, attributes: &str, body: &str) -> String {
        let params = self.params.iter().zip('a'..).map(|(ty, name)| format!("{ty} {attributes} %{name}")).join(", ");
        format!("define {0} @{name}({params}) {{\n  {body}\n  ret {0} %r\n}}\n", self.result())
    }

    pub fn module(&self, attributes: &str) -> String {
        let layout = format!("target datalayout = \"{}\"\n", if self.big_endian { 'E' } else { 'e' });
        layout + &self.define("src", attributes, &format!("%r = {}", self.instruction))
    }
}

impl Scalar {
    /// Gives poison if an operand is poison or `meaning` gives `None`, and otherwise wraps what `meaning` gives.
    pub fn strict<const N: usize>(
        template: String,
        params: [u32; N],
        result: u32,
        meaning: impl Fn([&Integer; N]) -> Lane + 'static,
    ) -> Scalar {
        let meaning = move |lanes: &[Lane]| {
            let operands = lanes.iter().flatten().collect_array();
            returns(operands.and_then(&meaning).map(|value| wrap(result, &value)))
        };
        Scalar { params: params.into(), results: vec![result], template, meaning: Box::new(meaning) }
    }

    pub fn alone(self) -> Operation {
        self.with_lanes(None)
    }

    /// Undefined behaviour in one lane is that of the whole instruction.
    pub fn over_two_lanes(self) -> Operation {
        let scalar = self.with_lanes(Some(2));
        let meaning = move |lanes: &[Lane]| {
            let [first, second] =
                [0, 1].map(|lane| (scalar.meaning)(&lanes[lane..].iter().step_by(2).cloned().collect_vec()));
            let join = |outcomes| match outcomes {
                (Outcome::Returns(first), Outcome::Returns(second)) => {
                    Outcome::Returns(first.into_iter().interleave(second).collect())
                }
                _ => Outcome::Undefined,
            };
            first.into_iter().cartesian_product(second).map(join).collect()
        };
        Operation { meaning: Box::new(meaning), ..scalar }
    }

    fn with_lanes(self, lanes: Option<usize>) -> Operation {
        let [params, results] =
            [self.params, self.results].map(|widths| widths.iter().map(|&width| Type { lanes, width }).collect_vec());
        let typed = params.iter().zip('a'..);
        let instruction =
            typed.fold(self.template, |text, (ty, name)| text.replace(&format!("${name}"), &ty.to_string()));
        let operation = Operation { params, results, instruction, big_endian: false, meaning: self.meaning };
        let mangled =
            format!("{}i{}", lanes.map(|lanes| format!("v{lanes}")).unwrap_or_default(), operation.results[0].width);
        let instruction = operation.instruction.replace("$r", &operation.result()).replace("$m", &mangled);
        Operation { instruction, ..operation }
    }
}
