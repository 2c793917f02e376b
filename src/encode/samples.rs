//! The values of terms on a few made-up inputs, for guessing which terms are equal.

use rustc_hash::FxHashMap;

use super::Symbolic;
use crate::num::{Bits, Sign};
use crate::semantics::{Deed, Input, digest};
use crate::smt::{Kind, Term};

struct Sampled {
    values: Vec<Bits>,
    is_steady: bool,
}

/// Each term is evaluated once. A read of an input that may be undef gives the input, and each choice is zero.
#[derive(Default)]
pub struct Samples(FxHashMap<Term, Sampled>);

impl Samples {
    pub const COUNT: u32 = 12;

    /// Whether the term holds no choice and no read of undef.
    pub fn is_steady(&mut self, domain: &Symbolic, term: Term) -> bool {
        self.of(domain, term).is_steady
    }

    pub fn fingerprint(&mut self, domain: &Symbolic, term: Term) -> u64 {
        digest(&self.of(domain, term).values)
    }

    /// A bit for each sample on which the condition holds.
    pub fn truth(&mut self, domain: &Symbolic, condition: Term) -> u32 {
        self.of(domain, condition).values.iter().fold(0, |mask, value| mask << 1 | u32::from(value.is_one()))
    }

    /// A bit for each sample on which the terms differ.
    pub fn difference(&mut self, domain: &Symbolic, a: Term, b: Term) -> u32 {
        self.of(domain, a);
        self.of(domain, b);
        self.0[&a].values.iter().zip(&self.0[&b].values).fold(0, |mask, (a, b)| mask << 1 | u32::from(a != b))
    }

    fn of(&mut self, domain: &Symbolic, root: Term) -> &Sampled {
        let (terms, mut pending) = (domain.terms(), vec![root]);
        while let Some(&term) = pending.last() {
            if self.0.contains_key(&term) {
                pending.pop();
                continue;
            }
            let (node, variable, waiting) = (terms.node(term), domain.variable(term), pending.len());
            let base = variable.and_then(|variable| variable.set());
            pending.extend(node.args.iter().copied().chain(base).filter(|arg| !self.0.contains_key(arg)));
            if pending.len() > waiting {
                continue;
            }
            let operands: smallvec::SmallVec<[&Sampled; 3]> = node.args.iter().map(|arg| &self.0[arg]).collect();
            let input = domain.input_of(term);
            let value = |sample: usize| {
                let arguments: smallvec::SmallVec<[&Bits; 3]> = operands.iter().map(|it| &it.values[sample]).collect();
                match (&node.kind, base) {
                    (Kind::Const(bits), _) => bits.clone(),
                    (Kind::Op(op), _) => op.evaluate(&arguments),
                    (_, Some(base)) => self.0[&base].values[sample].clone(),
                    _ if variable.is_some() => Bits::zero(node.width),
                    (Kind::Symbol(symbol), _) => {
                        made_up(input, sample, digest((sample, symbol, &arguments[..])), node.width)
                    }
                }
            };
            let values = (0..Samples::COUNT as usize).map(value).collect();
            let is_steady = variable.is_none() && operands.iter().all(|operand| operand.is_steady);
            drop(operands);
            self.0.insert(term, Sampled { values, is_steady });
        }
        &self.0[&root]
    }
}

/// No input is poison and every call returns. Small numbers make shifts and comparisons go both ways.
fn made_up(input: Option<Input>, sample: usize, random: u64, width: u32) -> Bits {
    let number = match input {
        Some(Input::ArgumentPoison(..) | Input::BytePoison | Input::ReturnedPoison(_)) => 0,
        Some(Input::Does(Deed::NeverReturns | Deed::Unwinds | Deed::IsUndefined | Deed::Frees)) => 0,
        Some(Input::Does(_) | Input::BlockWritable | Input::BlockAlive) => 1,
        Some(Input::Byte) if sample % 3 == 1 => u64::from(random.is_multiple_of(8)),
        Some(Input::Argument(..) | Input::Returned(_)) if sample % 3 == 1 => random % 4,
        Some(Input::Argument(..)) if sample % 3 == 2 => random % 32,
        _ => random,
    };
    Bits::new(128, number.into()).resize(width, Sign::Unsigned)
}
