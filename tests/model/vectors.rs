//! The operations that move or combine lanes.

use itertools::Itertools;
use rug::Integer;

use crate::instructions::{ARITHMETIC, Arithmetic, BITWISE};
use crate::intrinsics::EXTREMES;
use crate::operation::{Lane, Operation, Outcome, Range, SIGNS, Sign, Type, power, wrap};

pub fn all(width: u32) -> Vec<Operation> {
    let mut all = Vec::new();
    for family in [reductions, elements, shuffles, bitcasts] {
        family(width, &mut all);
    }
    all
}

fn scalar(width: u32) -> Type {
    Type { lanes: None, width }
}

fn vector(lanes: usize, width: u32) -> Type {
    Type { lanes: Some(lanes), width }
}

fn total(
    instruction: String,
    params: &[Type],
    result: Type,
    meaning: impl Fn(&[Lane]) -> Vec<Lane> + 'static,
) -> Operation {
    let meaning = Box::new(move |lanes: &[Lane]| vec![Outcome::Returns(meaning(lanes))]);
    Operation { params: params.into(), results: vec![result], instruction, big_endian: false, meaning }
}

fn reductions(width: u32, all: &mut Vec<Operation>) {
    let mut reduce = |name: &str, sign, step: Arithmetic| {
        for ty in [vector(1, width), vector(3, width)] {
            all.push(total(
                format!("call i{width} @llvm.vector.reduce.{name}({ty} %a)"),
                &[ty],
                scalar(width),
                move |lanes| {
                    let values: Option<Vec<_>> =
                        lanes.iter().map(|lane| Some(Range(sign, width).read(lane.as_ref()?))).collect();
                    vec![values.and_then(|values| values.into_iter().reduce(step)).map(|value| wrap(width, &value))]
                },
            ));
        }
    };
    for (name, step) in ARITHMETIC.into_iter().chain(BITWISE).filter(|(name, _)| *name != "sub") {
        reduce(name, Sign::Unsigned, step);
    }
    for ((letter, sign), (name, step)) in SIGNS.into_iter().cartesian_product(EXTREMES) {
        reduce(&format!("{letter}{name}"), sign, step);
    }
}

/// An index is unsigned, and one past the end makes the whole result poison.
fn elements(width: u32, all: &mut Vec<Operation>) {
    let (ty, element) = (vector(3, width), scalar(width));
    let position = |index: &Lane| index.as_ref()?.to_usize().filter(|&index| index < 3);
    for index in [scalar(1), scalar(2)] {
        all.push(total(format!("extractelement {ty} %a, {index} %b"), &[ty, index], element, move |lanes| {
            vec![position(&lanes[3]).and_then(|index| lanes[index].clone())]
        }));
        all.push(total(
            format!("insertelement {ty} %a, {element} %b, {index} %c"),
            &[ty, element, index],
            ty,
            move |lanes| {
                let lane = |lane| lanes[if position(&lanes[4])? == lane { 3 } else { lane }].clone();
                (0..3).map(lane).collect()
            },
        ));
    }
    all.push(total(
        format!("select i1 %a, {0} %b, {0} %c", vector(2, width)),
        &[scalar(1), vector(2, width), vector(2, width)],
        vector(2, width),
        |lanes| (0..2).map(|lane| lanes[lane + if *lanes[0].as_ref()? == 1 { 1 } else { 3 }].clone()).collect(),
    ));
}

fn shuffles(width: u32, all: &mut Vec<Operation>) {
    let ty = vector(2, width.min(2));
    let choices = [None, Some(0), Some(1), Some(2), Some(3)];
    for mask in std::iter::repeat_n(choices, 4 - width as usize).multi_cartesian_product() {
        let indices = mask.iter().map(|index| index.map_or("i32 poison".into(), |index| format!("i32 {index}")));
        let instruction = format!("shufflevector {ty} %a, {ty} %b, <{} x i32> <{}>", mask.len(), indices.format(", "));
        all.push(total(instruction, &[ty; 2], vector(mask.len(), ty.width), move |lanes| {
            mask.iter().map(|&index| lanes[index?].clone()).collect()
        }));
    }
}

/// Lane zero holds the lowest bits on a little-endian machine, and the highest on a big-endian one. A lane that
/// takes any bit of a poison lane is poison.
fn bitcasts(width: u32, all: &mut Vec<Operation>) {
    let types = [scalar(6 * width), vector(2, 3 * width), vector(3, 2 * width), vector(6, width)];
    let few_inputs = types.into_iter().filter(|ty| width == 1 || ty.lanes != Some(6));
    for (from, to, big_endian) in itertools::iproduct!(few_inputs, types, [false, true]) {
        let meaning = move |lanes: &[Lane]| {
            let order = |width| (0..width).map(move |index| if big_endian { width - 1 - index } else { index });
            let digits = |lane: &Lane| order(from.width).map(|index| Some(lane.as_ref()?.get_bit(index))).collect_vec();
            let lane = |digits: &[Option<bool>]| -> Option<Integer> {
                digits.iter().zip(order(to.width)).map(|(&digit, index)| Some(power(index) * u32::from(digit?))).sum()
            };
            lanes.iter().flat_map(digits).collect_vec().chunks(to.width as usize).map(lane).collect()
        };
        all.push(Operation { big_endian, ..total(format!("bitcast {from} %a to {to}"), &[from], to, meaning) });
    }
}
