//! Random choices read from bytes. Zero bytes, and the end of the bytes, choose the first and simplest.

use std::ops::RangeInclusive;

use arbitrary::Unstructured;

use crate::num::Bits;

pub struct Dice<'a>(Unstructured<'a>);

impl<'a> Dice<'a> {
    pub fn new(bytes: &'a [u8]) -> Dice<'a> {
        Dice(Unstructured::new(bytes))
    }

    pub fn within(&mut self, range: RangeInclusive<u32>) -> u32 {
        let first = *range.start();
        self.0.int_in_range(range).unwrap_or(first)
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.within(0..=count as u32 - 1) as usize
    }

    /// True about this many times in a hundred.
    pub fn percent(&mut self, chance: u32) -> bool {
        (255 - self.within(0..=255)) * 100 < chance * 256
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    pub fn pick_from<T>(&mut self, choices: impl IntoIterator<Item = T>) -> Option<T> {
        let mut choices: Vec<T> = choices.into_iter().collect();
        (!choices.is_empty()).then(|| choices.swap_remove(self.below(choices.len())))
    }

    /// `None` if no choice has any weight.
    pub fn weighted<T: Copy>(&mut self, choices: &[(T, u32)]) -> Option<T> {
        let total: u32 = choices.iter().map(|(_, weight)| weight).sum();
        // Two bytes, so that the remainder does not favour the first choices.
        let mut roll = self.within(0..=0xffff).checked_rem(total)?;
        let chosen = choices.iter().find(|(_, weight)| roll.checked_sub(*weight).map(|rest| roll = rest).is_none());
        chosen.map(|(choice, _)| *choice)
    }

    pub fn bits(&mut self, width: u32) -> Bits {
        (0..width.div_ceil(8))
            .fold(Bits::zero(width), |bits, _| bits.shl_by(8).or(&Bits::new(width, self.within(0..=255).into())))
    }
}
