//! The environment where the inputs say nothing: roomy live blocks, quiet callees, and data from the seed.

use super::{Inputs, Scalar};
use crate::ir::{DataLayout, Function, Module};
use crate::num::{Bits, Sign};
use crate::semantics::memory::{EFFECT_WIDTH, Space};
use crate::semantics::{BLOCK_WIDTH, Input, Setting, Side, digest};

/// The shared blocks below this are left to globals.
const FIRST_ARGUMENT_BLOCK: u32 = 512;

/// Blocks lie at multiples of this, and fill half the way to the next.
fn spacing(address_width: u32) -> Bits {
    Bits::power_of_two(address_width, address_width.saturating_sub(12).min(32))
}

fn start_of(block: u64, address_width: u32) -> Bits {
    let slot = (block >> Space::INDEX_WIDTH << 10) + block % 1021 + 1;
    Bits::new(address_width, slot.into()).mul(&spacing(address_width))
}

impl Inputs {
    pub(super) fn answer(&self, input: Input, arguments: &[Bits], width: u32) -> Bits {
        if let Some(value) = self.environment.entry(input.symbol(arguments.iter().map(Bits::width), width), arguments) {
            return value.clone();
        }
        let block = || arguments[0].to_u64().unwrap_or(0);
        match input {
            Input::BlockStart => start_of(block(), width),
            Input::BlockEnd => start_of(block(), width).add(&spacing(width).lshr_by(1)),
            Input::Placement(number) => start_of(number.into(), width),
            Input::BlockAlive | Input::BlockWritable | Input::BlockOnHeap => Bits::one(1),
            Input::Byte | Input::Returned(_) if self.seed != 0 => {
                let random = Bits::new(width, digest((self.seed, input, arguments)).into());
                // Small numbers keep sums from overflowing and comparisons from going one way.
                let is_low_byte = input != Input::Byte || arguments[2].trailing_zeros() >= 2;
                let small = random.and(&Bits::new(width, if is_low_byte { 7 } else { 0 }));
                match self.seed % 4 {
                    1 => small,
                    // A product of odd numbers never comes to zero.
                    3 => small.or(&Bits::new(width, is_low_byte.into())),
                    _ => random,
                }
            }
            Input::Function(_) => Bits::new(width, digest((input, arguments)).into()),
            _ => Bits::zero(width),
        }
    }

    /// A pointer to a block that only this parameter points to. With `bytes`, the block holds just those.
    pub fn fresh_pointer(
        &mut self,
        module: &Module,
        function: &Function,
        parameter: u32,
        bytes: Option<&[u8]>,
    ) -> Scalar {
        let side = Side { module, function };
        let is_exclusive = Setting::new(side, side).exclusive[parameter as usize];
        let block = if is_exclusive { Space::Exclusive.block(parameter) } else { FIRST_ARGUMENT_BLOCK + parameter };
        let address = start_of(block.into(), DataLayout::of(module).pointer_width(0));
        let at = |offset: usize| address.add(&Bits::new(64, offset as u128).resize(address.width(), Sign::Unsigned));
        let number = Bits::new(BLOCK_WIDTH, block.into());
        let mut set = |input: Input, arguments: &[Bits], value: Bits| {
            self.environment.set(input.symbol(arguments.iter().map(Bits::width), value.width()), arguments, value);
        };
        if let Some(bytes) = bytes {
            set(Input::BlockEnd, std::slice::from_ref(&number), at(bytes.len()));
            for (offset, &byte) in bytes.iter().enumerate() {
                set(Input::Byte, &[Bits::zero(EFFECT_WIDTH), number.clone(), at(offset)], Bits::new(8, byte.into()));
            }
        }
        Scalar::Pointer { block, address }
    }
}
