//! A second account of the integer instructions and intrinsics, written from LangRef in unbounded integers.
//!
//! The interpreter and the encoder share one semantics, and so agree on each of its mistakes. This model shares
//! nothing with them.

mod encoder;
mod instructions;
mod interpreter;
mod intrinsics;
mod operation;
mod vectors;

use operation::Scalar;

fn scalars(width: u32) -> impl Iterator<Item = Scalar> {
    instructions::all(width).into_iter().chain(intrinsics::all(width))
}

#[test]
fn the_interpreter_agrees_on_every_input_at_small_widths() {
    (1..=5).flat_map(scalars).for_each(|scalar| interpreter::agrees(&scalar.alone()));
}

#[test]
fn the_interpreter_agrees_on_edge_values_around_the_machine_words() {
    [8, 16, 32, 63, 64, 65, 128, 129].into_iter().flat_map(scalars).for_each(|it| interpreter::agrees(&it.alone()));
}

#[test]
fn the_interpreter_keeps_lanes_apart() {
    scalars(2).for_each(|scalar| interpreter::agrees(&scalar.over_two_lanes()));
}

#[test]
fn the_interpreter_agrees_across_lanes() {
    (1..=3).flat_map(vectors::all).for_each(|operation| interpreter::agrees(&operation));
}

#[test]
fn the_encoder_agrees_on_every_input_at_small_widths() {
    [1, 3].into_iter().flat_map(scalars).for_each(|scalar| encoder::agrees(&scalar.alone()));
}
