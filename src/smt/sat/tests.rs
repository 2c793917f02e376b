//! Definitions, lemmas and circuits of each operation, against its evaluation.

use std::time::{Duration, Instant};

use fastrand::Rng;
use itertools::{Itertools, iproduct};

use super::circuit::{Circuit, Verdict};
use super::clauses::Clauses;
use super::distance::Distances;
use super::engines::Engines;
use super::{lemmas, softfloat, words};
use crate::num::Sign::{Signed, Unsigned};
use crate::num::{Bits, FloatClass, Format, Rounding};
use crate::smt::model::Tape;
use crate::smt::{Budget, Op, Symbol, Term, Terms};

/// An operation and the widths of its arguments.
type Case = (Op, Vec<u32>);

fn integer_cases(width: u32) -> Vec<Case> {
    let signed = [Op::Less, Op::AddOverflows, Op::SubOverflows, Op::MulOverflows, Op::Shr];
    let ops = [Op::Neg, Op::Add, Op::Sub, Op::Mul, Op::Div(Unsigned), Op::Rem(Unsigned), Op::Eq, Op::Shl]
        .into_iter()
        .chain([Op::Or, Op::CountOnes, Op::LeadingZeros, Op::TrailingZeros])
        .chain(iproduct!(signed, [Unsigned, Signed]).map(|(op, sign)| op(sign)));
    ops.map(|op| (op, vec![width; op.arity()])).collect()
}

fn float_cases(formats: &[Format], integer_widths: &[u32]) -> Vec<Case> {
    let mut cases = Vec::new();
    for &format in formats {
        let roundings =
            [Rounding::NearestEven, Rounding::NearestAway, Rounding::Down, Rounding::Up, Rounding::TowardZero];
        let mut ops = [Op::FNeg, Op::FAbs, Op::FAdd, Op::FMul, Op::FDiv, Op::FRem, Op::Fma, Op::FSqrt]
            .map(|op| op(format))
            .to_vec();
        ops.extend([Op::FEq(format), Op::FLess(format), Op::WithNan(format)]);
        ops.extend(roundings.map(|rounding| Op::FRound(format, rounding)));
        ops.extend(FloatClass::all().iter().map(|class| Op::FIs(format, class)));
        ops.extend(formats.iter().map(|&to| Op::FConvert { from: format, to }));
        for (sign, &width) in iproduct!([Unsigned, Signed], integer_widths) {
            ops.extend([Op::FloatToInt(format, sign, width), Op::FitsInt(format, sign, width)]);
            cases.extend([
                (Op::IntToFloat(sign, format), vec![width]),
                (Op::FScale(format), vec![format.width(), width]),
            ]);
        }
        cases.extend(ops.into_iter().map(|op| (op, vec![format.width(); op.arity()])));
    }
    cases
}

fn all_float_cases() -> Vec<Case> {
    let tiny =
        [(2, 1), (2, 3), (3, 2), (4, 1)].map(|(exponent_bits, fraction_bits)| Format { exponent_bits, fraction_bits });
    let real = [Format::HALF, Format::BFLOAT, Format::FLOAT, Format::DOUBLE, Format::QUAD];
    [float_cases(&tiny, &[1, 2, 5, 9]), float_cases(&real, &[8, 64, 130])].concat()
}

/// Every input if there are few, and else runs of ones and zeros, often close to the first argument.
fn inputs(widths: &[u32]) -> Vec<Vec<Bits>> {
    if widths.iter().sum::<u32>() <= 12 {
        let values = |&width: &u32| (0..1 << width).map(move |value| Bits::new(width, value));
        return widths.iter().map(values).multi_cartesian_product().collect();
    }
    let mut rng = Rng::with_seed(0);
    let mut draw = |earlier: &[Bits], width: u32| {
        let start = earlier.first().filter(|first| first.width() == width && rng.bool()).cloned();
        (0..rng.u8(..5)).fold(start.unwrap_or(Bits::zero(width)), |bits, _| {
            let mask =
                Bits::low_mask(width, if rng.bool() { rng.u32(..=width) } else { width.saturating_sub(rng.u32(..4)) });
            bits.xor(&if rng.u8(..4) == 0 { mask.and(&Bits::new(width, rng.u128(..))) } else { mask })
        })
    };
    let mut row = || {
        widths.iter().fold(Vec::new(), |mut row, &width| {
            row.push(draw(&row, width));
            row
        })
    };
    (0..200).map(|_| row()).collect()
}

/// Calls `check` with the result and the values of the terms that `build` makes from the arguments and the result.
fn for_each_input(
    (op, widths): &Case,
    build: impl FnOnce(&mut Terms, &[Term], Term) -> Vec<Term>,
    mut check: impl FnMut(&[Bits], Vec<&Bits>),
) {
    let mut terms = Terms::new();
    let result_width = op.result_width(widths[0], widths[widths.len() - 1]);
    let mut variables: Vec<Term> = widths
        .iter()
        .chain([&result_width])
        .zip(0..)
        .map(|(&width, name)| terms.symbol(Symbol(name), &[], width))
        .collect();
    let result = variables.pop().unwrap();
    let roots = build(&mut terms, &variables, result);
    let (tape, mut values) = (Tape::new(&terms, &roots), Vec::new());
    for mut input in inputs(widths) {
        input.push(op.evaluate(&input.iter().collect_vec()));
        tape.run(&mut values, |_, symbol, _, _| input[symbol.0 as usize].clone());
        check(&input, roots.iter().map(|&root| &values[tape.position(root)]).collect());
    }
}

#[test]
fn float_definitions_give_the_value() {
    for case in all_float_cases() {
        let define = |terms: &mut Terms, args: &[Term], _| vec![softfloat::define(terms, case.0, args)];
        for_each_input(&case, define, |input, values| {
            assert_eq!(input.last(), Some(values[0]), "{case:?} on {input:?}")
        });
    }
}

/// A constant second operand is folded into the definition, which may then take another way.
#[test]
fn float_definitions_give_the_value_with_a_constant() {
    let format = Format { exponent_bits: 3, fraction_bits: 2 };
    for (op, constant) in iproduct!([Op::FAdd, Op::FMul, Op::FDiv, Op::FRem].map(|op| op(format)), 0..64) {
        let constant = Bits::new(format.width(), constant);
        let define = |terms: &mut Terms, args: &[Term], _| {
            let args = [args[0], terms.constant(constant.clone())];
            vec![softfloat::define(terms, op, &args)]
        };
        for_each_input(&(op, vec![format.width()]), define, |input, values| {
            assert_eq!(op.evaluate(&[&input[0], &constant]), *values[0], "{op:?} on {input:?} and {constant:?}")
        });
    }
}

fn cases_with_lemmas() -> Vec<Case> {
    let is_deferred = |(op, _): &Case| match op {
        Op::FNeg(_) | Op::FAbs(_) | Op::WithNan(_) => false,
        Op::Mul | Op::MulOverflows(_) | Op::Div(_) | Op::Rem(_) | Op::FloatToInt(..) => true,
        _ => op.float_result().is_some(),
    };
    [4, 5, 6, 64].into_iter().flat_map(integer_cases).chain(all_float_cases()).filter(is_deferred).collect()
}

#[test]
fn lemmas_hold() {
    for case in cases_with_lemmas() {
        let build = |terms: &mut Terms, args: &[Term], result| {
            let term = terms.raw(case.0, args);
            [lemmas::of(terms, case.0, args, result), lemmas::known_facts(terms, term, result)].concat()
        };
        for_each_input(&case, build, |input, values| {
            assert_eq!(values.iter().position(|holds| holds.is_zero()), None, "{case:?} on {input:?}");
        });
    }
}

#[test]
fn equal_keys_give_equal_values() {
    for case in cases_with_lemmas() {
        let shapes = std::cell::RefCell::new(Vec::new());
        let build = |terms: &mut Terms, args: &[Term], result| {
            let term = terms.raw(case.0, args);
            let applications = lemmas::applications(terms, term, result, &[2]);
            shapes.replace(applications.iter().map(|application| application.keys.len() + 1).collect());
            applications
                .into_iter()
                .flat_map(|application| application.keys.into_iter().chain([application.value]))
                .collect()
        };
        let mut table = std::collections::HashMap::new();
        for_each_input(&case, build, |input, values| {
            let mut values = values.into_iter().cloned();
            for (view, &length) in shapes.borrow().iter().enumerate() {
                let mut keys = values.by_ref().take(length).collect_vec();
                let value = keys.pop().unwrap();
                if case.0.commutes() {
                    keys[..2].sort();
                }
                assert_eq!(*table.entry((view, keys)).or_insert(value.clone()), value, "{case:?} on {input:?}");
            }
        });
    }
}

/// With the second argument free, and with it constant, which takes other gates.
#[test]
fn circuits_give_the_value() {
    let budget = Budget { deadline: Instant::now() + Duration::from_secs(600), memory: 1 << 30 };
    for ((op, widths), free) in iproduct!([1, 2, 3, 4, 13].into_iter().flat_map(integer_cases), 1..=2) {
        for input in inputs(&widths) {
            let (mut circuit, mut engines, mut clauses) =
                (Circuit::new(budget), Engines::new(budget), Clauses::new(budget, true));
            let mut args = input.iter().map(words::constant).collect_vec();
            for wire in args.iter_mut().take(free).flatten() {
                let variable = circuit.input(1);
                circuit.require_any(&[variable.negated_if(wire.as_const() == Some(false))]);
                *wire = variable;
            }
            let found = circuit.word(op, &args.iter().map(Vec::as_slice).collect_vec());
            let right = circuit.equal(&found, &words::constant(&op.evaluate(&input.iter().collect_vec())));
            circuit.require_any(&[right]);
            assert!(matches!(engines.solve(&circuit, &mut 1000), Ok(Verdict::Sat(_))), "{op:?} on {input:?}");
            circuit.require_any(&[!right]);
            assert!(matches!(clauses.solve(&circuit, &mut 1000), Ok(Verdict::Unsat)), "{op:?} on {input:?}");
        }
    }
}

#[test]
fn distances_give_the_value_of_comparisons() {
    let mut defined = 0;
    for (op, i, j, has_base) in
        iproduct!([Op::Eq, Op::Less(Unsigned), Op::Extract { low: 3, width: 1 }], 0..16, 0..16, [true, false])
    {
        let [i, j] = [i, j].map(|offset| Bits::new(4, offset));
        let define = |terms: &mut Terms, args: &[Term], _| {
            let [i, j] = [&i, &j].map(|offset| terms.constant(offset.clone()));
            let sides = [terms.add(args[0], i), if has_base { terms.add(args[1], j) } else { j }];
            let comparison = terms.raw(op, &sides[..op.arity()]);
            let definition = Distances::new(terms, &[]).define(terms, comparison);
            defined += usize::from(definition.is_some());
            vec![comparison, definition.unwrap_or(comparison)]
        };
        for_each_input(&(op, vec![4, 4]), define, |input, values| {
            assert_eq!(values[0], values[1], "{op:?} on {input:?} plus {i:?} and {j:?}")
        });
    }
    assert!(defined > 900, "{defined}");
}

/// Diagrams go first, and decide circuits this small.
#[test]
fn diagrams_and_clauses_agree_with_enumeration() {
    let budget = Budget { deadline: Instant::now() + Duration::from_secs(600), memory: 1 << 30 };
    let mut satisfiable = 0;
    for seed in 0..2_000 {
        let (mut rng, mut circuit) = (Rng::with_seed(seed), Circuit::new(budget));
        let mut wires = (0..6).map(|_| circuit.input(rng.u64(1..4))).collect_vec();
        for _ in 0..30 {
            let [a, b, c] = [(); 3].map(|()| wires[rng.usize(..wires.len())].negated_if(rng.bool()));
            let gates = [circuit.and(a, b), circuit.xor(a, b), circuit.select(a, b, c), circuit.majority(a, b, c)];
            wires.push(gates[rng.usize(..4)]);
        }
        wires.rchunks(2).take(10).for_each(|pair| circuit.require_any(pair));
        let meets = |values: &[bool]| circuit.requirements.iter().all(|any| any.iter().any(|wire| wire.value(values)));
        let expected = (0..64).any(|row| meets(&circuit.evaluate(|gate| row >> (gate - 1) & 1 == 1)));
        for verdict in
            [Engines::new(budget).solve(&circuit, &mut 1000), Clauses::new(budget, true).solve(&circuit, &mut 1000)]
        {
            match verdict {
                Ok(Verdict::Sat(values)) => assert!(meets(&values), "seed {seed}"),
                other => assert!(matches!(other, Ok(Verdict::Unsat)) && !expected, "seed {seed}"),
            }
        }
        satisfiable += u64::from(expected);
    }
    assert!((200..1_800).contains(&satisfiable), "{satisfiable}");
}
