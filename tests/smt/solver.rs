//! The solver, against enumeration and against Z3 on terms that were never rewritten.

use std::time::{Duration, Instant};

use irproof::num::{Bits, Sign};
use irproof::smt::{Answer, Budget, Method, Op, Stop, Symbol, Term, Terms, solve, solve_by, solve_forall, solve_plain};

use itertools::Itertools;

use crate::random::{Generator, effort, inputs, table};

pub fn budget(milliseconds: u64) -> Budget {
    Budget { deadline: Instant::now() + Duration::from_millis(milliseconds), memory: 1 << 30 }
}

/// Whether the goal is satisfiable, unless time runs out.
fn decide(method: Option<Method>, plain: &Terms, goal: Term, seed: u64, milliseconds: u64) -> Option<bool> {
    let mut terms = Terms::new();
    let copy = terms.import(plain, goal);
    let budget = &budget(milliseconds);
    match if let Some(method) = method {
        solve_by(method, &mut terms, copy, budget)
    } else {
        solve(&mut terms, copy, budget)
    } {
        Answer::Sat(model) => {
            assert!(model.evaluate(plain, &[goal])[0].is_one(), "seed {seed}\n{}", plain.listing(goal));
            Some(true)
        }
        Answer::Unsat => Some(false),
        Answer::Unknown(Stop::Failure(why)) if why.contains("no answer") => None,
        Answer::Unknown(stop) => {
            assert_eq!(stop, Stop::Timeout, "seed {seed}\n{}", plain.listing(goal));
            None
        }
    }
}

/// Gives how many of the goals were decided.
fn compare_with_enumeration(method: Option<Method>, goals: u64, milliseconds: u64) -> u64 {
    let (mut satisfiable, mut decided) = (0, 0);
    for seed in 0..goals {
        let mut generator =
            if seed % 4 == 0 { Generator::floats(seed) } else { Generator::integers(seed, 3 + seed as u32 % 3, 2) };
        let (goal, inputs) = (generator.goal(), inputs(&mut generator));
        let expected = table(&generator.terms, goal, &inputs).iter().any(Bits::is_one);
        if let Some(found) = decide(method, &generator.terms, goal, seed, milliseconds) {
            assert_eq!(found, expected, "seed {seed}\n{}", generator.terms.listing(goal));
            decided += 1;
        }
        satisfiable += u64::from(expected);
    }
    assert!((goals / 5..goals * 4 / 5).contains(&satisfiable), "{satisfiable}");
    decided
}

#[test]
fn small_goals_agree_with_enumeration() {
    for method in
        [None, Some(Method::Circuits), Some(Method::Polynomials), Some(Method::Sweeping), Some(Method::Splitting)]
    {
        assert_eq!(compare_with_enumeration(method, effort(1_200), 60_000), effort(1_200));
    }
}

#[test]
fn integer_arithmetic_agrees_with_enumeration() {
    assert!(compare_with_enumeration(Some(Method::Integers), effort(400), 1_000) > effort(200));
}

#[test]
fn z3_reads_terms_as_they_evaluate() {
    for seed in 0..effort(300) {
        let mut generator = if seed % 2 == 0 {
            Generator::floats(seed / 2 * 7 + 2 + seed / 2 % 3)
        } else {
            Generator::integers(seed, 5, 2)
        };
        let (root, inputs) = (generator.any(2), inputs(&mut generator));
        let input = generator.rng.choice(inputs).unwrap();
        let terms = &mut generator.terms;
        let value = table(terms, root, std::slice::from_ref(&input)).remove(0);
        let mut constants =
            generator.variables.iter().zip(input).map(|(&variable, value)| (variable, terms.constant(value))).collect();
        let sides = [terms.substitute(&[root], &mut constants)[0], terms.constant(value)];
        let equal = terms.apply(Op::Eq, &sides);
        let goal = terms.apply(Op::Not, &[equal]);
        assert_eq!(solve_plain(terms, goal, &budget(60_000)), Answer::Unsat, "seed {seed}\n{}", terms.listing(goal));
    }
}

/// Wide comparisons have definitions and lemmas of their own. The inputs are fixed by their Gray codes, which the
/// rewriter cannot undo.
#[test]
fn wide_circuits_give_the_value() {
    for seed in 0..effort(1_500) {
        let width = [9, 12, 16, 24, 64][seed as usize % 5];
        let mut generator = Generator::addresses(seed, width);
        let root = generator.condition(4);
        let input = inputs(&mut generator).remove(0);
        let terms = &mut generator.terms;
        let (value, mut goal) = (table(terms, root, std::slice::from_ref(&input)).remove(0), root);
        if seed % 3 == 0 {
            goal = terms.apply(Op::Not, &[goal]);
        }
        for (&variable, bits) in generator.variables.iter().zip(&input) {
            let (one, code) = (terms.constant(Bits::one(width)), terms.constant(bits.xor(&bits.lshr_by(1))));
            let half = terms.apply(Op::Shr(Sign::Unsigned), &[variable, one]);
            let own = terms.apply(Op::Xor, &[variable, half]);
            let is_fixed = terms.apply(Op::Eq, &[own, code]);
            goal = terms.apply(Op::And, &[goal, is_fixed]);
        }
        let found = decide(Some(Method::Circuits), terms, goal, seed, 60_000);
        assert_eq!(found, Some(value.is_one() != (seed % 3 == 0)), "seed {seed}\n{}", terms.listing(goal));
    }
}

/// Random equations among a few words close cycles of every length. Any pattern of them fits five values.
#[test]
fn equations_among_words_agree_with_enumeration() {
    let inputs: Vec<Vec<Bits>> =
        (0..5).map(|count| (0..=count).map(|value| Bits::new(16, value))).multi_cartesian_product().collect();
    let mut satisfiable = 0;
    for seed in 0..effort(300) {
        let (mut rng, mut terms) = (fastrand::Rng::with_seed(seed), Terms::plain());
        let words: Vec<Term> = (0..5).map(|name| variable(&mut terms, name, 16)).collect();
        let mut goal = terms.constant(Bits::one(1));
        for _ in 0..14 {
            let literals = [(); 2].map(|()| {
                let equal = terms.apply(Op::Eq, &rng.choose_multiple(words.iter().copied(), 2));
                if rng.bool() { equal } else { terms.apply(Op::Not, &[equal]) }
            });
            let either = terms.apply(Op::Or, &literals);
            goal = terms.apply(Op::And, &[goal, either]);
        }
        let expected = table(&terms, goal, &inputs).iter().any(Bits::is_one);
        assert_eq!(decide(Some(Method::Circuits), &terms, goal, seed, 60_000), Some(expected), "seed {seed}");
        satisfiable += u64::from(expected);
    }
    assert!((effort(15)..effort(285)).contains(&satisfiable), "{satisfiable}");
}

#[test]
fn wider_goals_with_functions_agree_with_z3() {
    let mut compared = 0;
    for seed in 0..effort(300) {
        let width = [6, 8, 16, 32][seed as usize % 4];
        let mut generator =
            if seed % 3 == 0 { Generator::addresses(seed, width) } else { Generator::integers(seed, width, 3) };
        generator.functions = true;
        let goal = generator.goal();
        let method =
            [None, Some(Method::Circuits), Some(Method::Circuits), Some(Method::Splitting), None][seed as usize % 5];
        let Some(found) = decide(method, &generator.terms, goal, seed, 500) else { continue };
        match solve_plain(&mut generator.terms, goal, &budget(300)) {
            Answer::Unknown(stop) => assert_eq!(stop, Stop::Timeout, "seed {seed}"),
            expected => {
                assert_eq!(found, expected != Answer::Unsat, "seed {seed}\n{}", generator.terms.listing(goal));
                compared += 1;
            }
        }
    }
    assert!(compared > effort(150), "{compared}");
}

fn variable(terms: &mut Terms, name: u64, width: u32) -> Term {
    terms.symbol(Symbol(name), &[], width)
}

/// That two factors, each above one, have this product.
fn factors(terms: &mut Terms, product: Bits) -> Term {
    let width = product.width();
    let [x, y] = [0, 1].map(|name| variable(terms, name, width / 2));
    let [x, y] = [x, y].map(|factor| terms.apply(Op::Extend(Sign::Unsigned, width), &[factor]));
    let (found, product) = (terms.apply(Op::Mul, &[x, y]), terms.constant(product));
    terms.apply(Op::Eq, &[found, product])
}

#[test]
fn the_deadline_holds_and_the_next_query_works() {
    let mut terms = Terms::new();
    let hard = factors(&mut terms, Bits::new(128, 0xf1e2_d3c4_b5a6_9767 * 0xe4d3_c2b1_a098_7657));
    assert_eq!(solve(&mut terms, hard, &budget(200)), Answer::Unknown(Stop::Timeout));
    assert_eq!(solve_plain(&mut terms, hard, &budget(200)), Answer::Unknown(Stop::Timeout));
    let mut terms = Terms::new();
    let easy = factors(&mut terms, Bits::new(16, 251 * 241));
    assert!(matches!(solve_plain(&mut terms, easy, &budget(60_000)), Answer::Sat(_)));
}

#[test]
fn a_huge_circuit_is_refused() {
    let mut terms = Terms::new();
    let [p, q] = [1557, 2543].map(|gap| Bits::power_of_two(4096, 2048).sub(&Bits::new(4096, gap)));
    let goal = factors(&mut terms, p.mul(&q));
    let answer = solve(&mut terms, goal, &Budget { memory: 1 << 20, ..budget(1_000) });
    assert!(matches!(answer, Answer::Unknown(_)), "{answer:?}");
}

#[test]
fn quantifiers_give_a_model_of_the_free_symbols() {
    let mut terms = Terms::new();
    let [x, y] = [0, 1].map(|name| variable(&mut terms, name, 8));
    let below = terms.apply(Op::Less(Sign::Signed), &[x, y]);
    let greatest = terms.apply(Op::Not, &[below]);
    let Answer::Sat(model) = solve_forall(&mut terms, greatest, &[y], &budget(60_000)) else {
        panic!("there is a maximum")
    };
    assert_eq!(model.get(Symbol(0), &[], 8), Bits::new(8, 127));
    assert_eq!(solve_forall(&mut terms, below, &[y], &budget(60_000)), Answer::Unsat);
}
