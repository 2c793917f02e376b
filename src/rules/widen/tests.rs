//! Wherever one typing is said to imply another, the checker must agree.

use fastrand::Rng;

use crate::refine::{Options, Verdict};
use crate::rules::instance::{Fixed, Goal, Instance};
use crate::rules::typings::Typings;
use crate::rules::{Universe, parse};

const OPERATIONS: [&str; 24] = [
    "add",
    "add nsw",
    "add nuw",
    "sub",
    "sub nuw",
    "sub nsw",
    "mul",
    "mul nsw",
    "mul nuw",
    "and",
    "or",
    "or disjoint",
    "xor",
    "shl",
    "shl nuw",
    "shl nsw",
    "lshr",
    "ashr",
    "udiv",
    "sdiv",
    "urem",
    "smax",
    "umin",
    "usub.sat",
];
const OPERANDS: [&str; 16] =
    ["%x", "%x", "%x", "C", "C", "0", "1", "-1", "3", "-2", "~C", "-C", "C u>> 1", "1 << C", "width(i2)", "undef"];
const CONDITIONS: [&str; 12] = [
    "true",
    "true",
    "true",
    "isPowerOf2(C)",
    "C > 0",
    "isSignBit(C)",
    "MaskedValueIsZero(%x, C)",
    "%x u< C",
    "isMask(C)",
    "C u> width(i2)",
    "!WillNotOverflowSignedAdd(C, C)",
    "C + 1 == 4",
];

fn pick<'a>(random: &mut Rng, choices: &'a [impl AsRef<str>]) -> &'a str {
    choices[random.usize(..choices.len())].as_ref()
}

fn side(random: &mut Rng, prefix: &str) -> String {
    let (mut values, mut text) = (OPERANDS.map(String::from).to_vec(), String::new());
    for index in 0..random.usize(1..3) {
        let (a, b, name) = (pick(random, &values), pick(random, &values), format!("%{prefix}{index}"));
        let (flag, extension) = (pick(random, &["", "nuw", "nsw"]), pick(random, &["zext", "sext", "zext nneg"]));
        text += &match random.u8(..10) {
            0 => format!("{name}.n = trunc {flag} T {a} to i2\n{name} = {extension} {name}.n to T\n"),
            1 => format!(
                "{name}.w = {extension} T {a} to i7\n{name}.s = add {name}.w, 1\n{name} = trunc {flag} {name}.s to T\n"
            ),
            2 => format!("{name} = freeze T {a}\n"),
            _ => format!("{name} = {} T {a}, {b}\n", pick(random, &OPERATIONS)),
        };
        values.extend(std::iter::repeat_n(name, 8));
    }
    let test = pick(random, &["eq", "ne", "ult", "ugt", "slt", "sgt", "samesign ult"]);
    format!("{text}%r = icmp {test} {}, {}", values[values.len() - 1], pick(random, &values))
}

#[test]
fn a_counterexample_survives_widening() {
    let (mut random, universe, mut implications) = (Rng::with_seed(7), Universe { max_width: 5, lanes: Vec::new() }, 0);
    for _ in 0..6000 {
        let (condition, source) = (pick(&mut random, &CONDITIONS), side(&mut random, "s"));
        let target = if random.bool() { format!("%r = {}", random.bool()) } else { side(&mut random, "t") };
        let text = format!("Pre: {condition}\n%both = or T %x, C\n{source}\n=>\n{target}");
        let rule = parse(&text).remove(0).rule.unwrap();
        let typings = Typings::new(&rule, &universe);
        let check = |index: usize| {
            Instance::new(&rule, &typings.all[index], Goal::Rewrite, &Fixed::default()).check(&Options::default())
        };
        for (narrow, wide) in
            typings.wider.iter().enumerate().filter_map(|(index, wider)| Some((index, *wider.first()?)))
        {
            if matches!(check(wide), Verdict::Proved(_) | Verdict::Vacuous) {
                implications += 1;
                assert!(!matches!(check(narrow), Verdict::Refuted(_)), "{text}\n{:?}", typings.all[narrow]);
            }
        }
    }
    assert!(implications > 200, "{implications}");
}
