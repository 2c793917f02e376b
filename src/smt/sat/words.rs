//! Circuits for the integer operations. A word is its wires, lowest first.

use std::iter::{once, repeat_n};

use super::circuit::{Circuit, Wire};
use crate::num::{Bits, Sign};
use crate::smt::Op;

pub type Word = Vec<Wire>;

pub fn constant(bits: &Bits) -> Word {
    (0..bits.width()).map(|index| Wire::constant(bits.bit(index))).collect()
}

fn not(a: &[Wire]) -> Word {
    a.iter().map(|&wire| !wire).collect()
}

fn top(a: &[Wire]) -> Wire {
    a[a.len() - 1]
}

fn resized(a: &[Wire], sign: Sign, width: usize) -> Word {
    let mut word = a.to_vec();
    word.resize(width, if sign == Sign::Signed { top(a) } else { Wire::FALSE });
    word
}

/// For a small constant, positive or negative: the whole bytes below those that only repeat its sign. Comparisons of
/// one word with such constants share the test of its upper bytes.
fn significant_part(word: &[Wire]) -> Option<usize> {
    top(word).as_const()?;

    let cut = word.iter().rposition(|&wire| wire != top(word)).map_or(8, |last| (last + 1).next_multiple_of(8));
    (cut < word.len() && word[..cut].iter().all(|wire| wire.as_const().is_some())).then_some(cut)
}

impl Circuit {
    /// The circuit of an integer operation other than signed division.
    pub fn word(&mut self, op: Op, args: &[&[Wire]]) -> Word {
        let (a, b) = (args[0], args[args.len() - 1]);
        match op {
            Op::Not => not(a),
            Op::And => self.bitwise(a, b, Circuit::and),
            Op::Or => self.bitwise(a, b, Circuit::or),
            Op::Xor => self.bitwise(a, b, Circuit::xor),
            Op::Ite => self.choose(a[0], args[1], b),
            Op::Eq => vec![self.equal(a, b)],
            Op::Less(sign) => vec![self.less(sign, a, b)],
            Op::Neg => self.add(&vec![Wire::FALSE; a.len()], &not(a), Wire::TRUE).0,
            Op::Add => self.add(a, b, Wire::FALSE).0,
            Op::Sub => self.add(a, &not(b), Wire::TRUE).0,
            Op::Mul => self.multiply(a, b),
            Op::Div(Sign::Unsigned) => self.divide(a, b).0,
            Op::Rem(Sign::Unsigned) => self.divide(a, b).1,
            Op::AddOverflows(sign) => vec![self.add_overflows(sign, a, b, false)],
            Op::SubOverflows(sign) => vec![self.add_overflows(sign, a, &not(b), true)],
            Op::MulOverflows(sign) => vec![self.multiply_overflows(sign, a, b)],
            Op::Shl => {
                let reversed: Word = a.iter().rev().copied().collect();
                self.shift_right(&reversed, b, Wire::FALSE).into_iter().rev().collect()
            }
            Op::Shr(sign) => self.shift_right(a, b, if sign == Sign::Signed { top(a) } else { Wire::FALSE }),
            Op::Extract { low, width } => a[low as usize..][..width as usize].to_vec(),
            Op::Concat => [b, a].concat(),
            Op::Extend(sign, width) => resized(a, sign, width as usize),
            Op::CountOnes => resized(&self.count_ones(a), Sign::Unsigned, a.len()),
            Op::LeadingZeros => self.count_zeros(a.iter().rev().copied()),
            Op::TrailingZeros => self.count_zeros(a.iter().copied()),
            _ => unreachable!("{op:?} is defined by other operations"),
        }
    }

    fn bitwise(&mut self, a: &[Wire], b: &[Wire], gate: fn(&mut Circuit, Wire, Wire) -> Wire) -> Word {
        a.iter().zip(b).map(|(&a, &b)| gate(self, a, b)).collect()
    }

    fn choose(&mut self, condition: Wire, a: &[Wire], b: &[Wire]) -> Word {
        a.iter().zip(b).map(|(&a, &b)| self.select(condition, a, b)).collect()
    }

    /// From the lowest bit up, as the carries go, which keeps decision diagrams small.
    fn any(&mut self, wires: &[Wire]) -> Wire {
        wires.iter().fold(Wire::FALSE, |any, &wire| self.or(any, wire))
    }

    pub fn equal(&mut self, a: &[Wire], b: &[Wire]) -> Wire {
        let differences = self.bitwise(a, b, Circuit::xor);
        let (low, high) = differences.split_at(significant_part(b).unwrap_or(a.len()));
        let (low, high) = (self.any(low), self.any(high));
        self.and(!low, !high)
    }

    /// Shares its gates with the carries of `a - b`.
    fn less(&mut self, sign: Sign, a: &[Wire], b: &[Wire]) -> Wire {
        if let Some(cut) = significant_part(b).or(significant_part(a)).filter(|_| sign == Sign::Unsigned) {
            let (low, differences) =
                (self.less(sign, &a[..cut], &b[..cut]), self.bitwise(&a[cut..], &b[cut..], Circuit::xor));
            let differs = self.any(&differences);
            let if_different = if significant_part(b).is_some() { top(b) } else { !top(a) };
            return self.select(differs, if_different, low);
        }
        let flips = |index: usize| sign == Sign::Signed && index == a.len() - 1;
        !(0..a.len()).fold(Wire::TRUE, |carry, index| {
            self.majority(a[index].negated_if(flips(index)), b[index].negated_if(!flips(index)), carry)
        })
    }

    /// The sum and the carry out.
    fn add(&mut self, a: &[Wire], b: &[Wire], mut carry: Wire) -> (Word, Wire) {
        let mut digit = |(&a, &b)| {
            let half = self.xor(a, b);
            let sum = self.xor(half, carry);
            carry = self.majority(a, b, carry);
            sum
        };
        (a.iter().zip(b).map(&mut digit).collect(), carry)
    }

    fn add_overflows(&mut self, sign: Sign, a: &[Wire], b: &[Wire], subtracts: bool) -> Wire {
        let (sum, carry) = self.add(a, b, Wire::constant(subtracts));
        if sign == Sign::Unsigned {
            return carry.negated_if(subtracts);
        }
        let (first, second) = (self.xor(top(a), top(&sum)), self.xor(top(b), top(&sum)));
        self.and(first, second)
    }

    fn multiply(&mut self, a: &[Wire], b: &[Wire]) -> Word {
        // The order depends on the low bits alone, so that products of other widths share these gates.
        let constants = |word: &[Wire]| word.iter().all(|wire| wire.as_const().is_some());
        let (a, b) = if (constants(a), a) > (constants(b), b) { (b, a) } else { (a, b) };
        let mut product = vec![Wire::FALSE; a.len()];
        let mut borrowed = false;
        for (shift, &digit) in b.iter().enumerate() {
            let (row, subtracts) = if constants(b) {
                // A run of ones is one subtraction and one addition.
                let (set, next) = (digit == Wire::TRUE, b.get(shift + 1) == Some(&Wire::TRUE));
                if set == borrowed {
                    continue;
                }
                borrowed = next;
                (a.iter().map(|wire| wire.negated_if(next)).collect(), next)
            } else {
                (a[..a.len() - shift].iter().map(|&wire| self.and(wire, digit)).collect::<Word>(), false)
            };
            if self.is_stopped() {
                break;
            }
            let sum = self.add(&product[shift..], &row, Wire::constant(subtracts)).0;
            product[shift..].copy_from_slice(&sum);
        }
        product
    }

    /// Either two set bits are so high that their own product overflows, or one more bit of the product tells.
    fn multiply_overflows(&mut self, sign: Sign, a: &[Wire], b: &[Wire]) -> Wire {
        let width = a.len();
        let product = self.multiply(&resized(a, sign, width + 1), &resized(b, sign, width + 1));
        let mut digits = |word: &[Wire]| match sign {
            Sign::Unsigned => word.to_vec(),
            Sign::Signed => word[..width - 1].iter().map(|&wire| self.xor(wire, top(word))).collect(),
        };
        let (a, b) = (digits(a), digits(b));
        let mut overflows = match sign {
            Sign::Unsigned => product[width],
            Sign::Signed => self.xor(product[width], product[width - 1]),
        };
        let mut high = Wire::FALSE;
        for index in 1..a.len() {
            high = self.or(high, b[a.len() - index]);
            let both = self.and(a[index], high);
            overflows = self.or(overflows, both);
        }
        overflows
    }

    /// Long division, in which the remainder is only as wide as it can be.
    fn divide(&mut self, a: &[Wire], b: &[Wire]) -> (Word, Word) {
        let significant = b.iter().rposition(|&wire| wire != Wire::FALSE).map_or(0, |index| index + 1);
        let limit = if b.contains(&Wire::TRUE) { significant } else { a.len() };
        // Whether the divisor has a bit at or above each place.
        let mut beyond = vec![Wire::FALSE; a.len() + 2];
        for index in (0..a.len()).rev() {
            beyond[index] = self.or(beyond[index + 1], b[index]);
        }
        let (mut quotient, mut remainder) = (vec![Wire::FALSE; a.len()], Word::new());
        for index in (0..a.len()).rev() {
            remainder.insert(0, a[index]);
            let (difference, enough) = self.add(&remainder, &not(&b[..remainder.len()]), Wire::TRUE);
            quotient[index] = self.and(enough, !beyond[remainder.len()]);
            remainder = self.choose(quotient[index], &difference, &remainder);
            remainder.truncate(limit);
            if self.is_stopped() {
                break;
            }
        }
        (quotient, resized(&remainder, Sign::Unsigned, a.len()))
    }

    fn shift_right(&mut self, a: &[Wire], amount: &[Wire], fill: Wire) -> Word {
        let stages = a.len().next_power_of_two().ilog2() as usize;
        let mut word = a.to_vec();
        for (stage, &digit) in amount[..stages].iter().enumerate() {
            let shifted: Word = word[1 << stage..].iter().copied().chain(repeat_n(fill, 1 << stage)).collect();
            word = self.choose(digit, &shifted, &word);
        }
        let all_out = self.any(&amount[stages..]);
        self.choose(all_out, &vec![fill; a.len()], &word)
    }

    fn count_ones(&mut self, a: &[Wire]) -> Word {
        if a.len() == 1 {
            return a.to_vec();
        }
        let (low, high) = (self.count_ones(&a[..a.len() / 2]), self.count_ones(&a[a.len() / 2..]));
        let (sum, carry) = self.add(&resized(&low, Sign::Unsigned, high.len()), &high, Wire::FALSE);
        sum.into_iter().chain(once(carry)).take(a.len().ilog2() as usize + 1).collect()
    }

    /// How many of `wires` come before the first that is set.
    fn count_zeros(&mut self, wires: impl ExactSizeIterator<Item = Wire> + DoubleEndedIterator) -> Word {
        let width = wires.len();
        let number = |value: usize| constant(&Bits::new(width.ilog2() + 1, value as u128));
        let count =
            wires.enumerate().rfold(number(width), |later, (index, set)| self.choose(set, &number(index), &later));
        resized(&count, Sign::Unsigned, width)
    }
}
