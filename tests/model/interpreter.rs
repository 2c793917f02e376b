//! Runs an operation in the interpreter, and compares with the model.

use irproof::interp::{self, Datum, Inputs, Scalar};
use irproof::num::Bits;
use irproof::syntax;
use itertools::Itertools;
use rug::Integer;

use crate::operation::{Lane, Operation, Outcome, power, wrap};

/// Poison, and every value of a narrow type or the edges of a wide one.
fn samples(width: u32) -> Vec<Lane> {
    let values: Vec<Integer> = if width <= 5 {
        (0..1u32 << width).map(Integer::from).collect()
    } else {
        let centres = [Integer::new(), Integer::from(width), power(width / 2), power(width - 1)];
        let near = centres.into_iter().cartesian_product(-1..=1).map(|(centre, step)| centre + step);
        let irregular = Integer::from(Integer::u_pow_u(3, 200));
        near.chain([irregular, -power(width / 2)]).map(|value| wrap(width, &value)).collect()
    };
    values.into_iter().map(Some).chain([None]).collect()
}

pub fn agrees(operation: &Operation) {
    let text = operation.module("");
    let module = syntax::parse(&text).unwrap_or_else(|error| panic!("{}\n{text}", error.message));
    let widths = operation.params.iter().flat_map(|ty| ty.widths());
    for lanes in widths.map(samples).multi_cartesian_product() {
        let mut rest = lanes.iter().cloned();
        let mut scalar = |width| match rest.next().unwrap() {
            Some(value) => Scalar::Number(Bits::from_integer(width, value)),
            None => Scalar::Poison,
        };
        let arguments = operation.params.iter().map(|ty| Datum(ty.widths().map(&mut scalar).collect())).collect();
        let trace = interp::run(&module, &module.functions["src"], &Inputs::new(arguments));
        let outcome = match trace.unwrap_or_else(|unsupported| panic!("{}\n{text}", unsupported.feature)).outcome {
            interp::Outcome::Returned(Datum(scalars)) => Outcome::Returns(scalars.iter().map(lane).collect()),
            interp::Outcome::Undefined(..) => Outcome::Undefined,
            other => panic!("{other:?}\n{text}"),
        };
        let allowed = (operation.meaning)(&lanes);
        assert!(allowed.contains(&outcome), "{text}on {lanes:?} gives {outcome:?}, which is none of {allowed:?}");
    }
}

fn lane(scalar: &Scalar) -> Lane {
    match scalar {
        Scalar::Number(bits) => Some(bits.unsigned()),
        Scalar::Poison => None,
        other => panic!("{other:?} from inputs without undef"),
    }
}
