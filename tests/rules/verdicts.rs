//! What the prover concludes.

use std::time::Duration;

use irproof::ir::Flags;
use irproof::refine::{self, Side};
use irproof::rules::{self, Options, Refutation, Verdict};
use irproof::syntax;

use crate::{proof, rule, up_to};

/// Its pair, printed and read again, must be refuted too.
fn refutation(text: &str) -> Refutation {
    let verdict = proof(text).verdict;
    let Verdict::Refuted(found) = verdict else { panic!("{text}: {verdict:?}") };
    let module = syntax::parse(&found.pair.to_string()).unwrap();
    let [source, target] = ["src", "tgt"].map(|name| Side { module: &module, function: &module.functions[name] });
    assert!(matches!(refine::check(source, target, &Default::default()), refine::Verdict::Refuted(_)), "{text}");
    *found
}

const NEED_THEIR_PRECONDITION: [&str; 15] = [
    r"Pre: isPowerOf2(C) \ %r = urem %x, C \ => \ %r = and %x, C - 1",
    r"Pre: MaskedValueIsZero(%x, C) \ %r = add %x, C \ => \ %r = or disjoint %x, C",
    r"Pre: computeKnownZeroBits(%x) | computeKnownZeroBits(%y) == -1 \ %r = add %x, %y \ => \ %r = or %x, %y",
    r"Pre: ComputeNumSignBits(%x) > C \ %r = shl %x, C \ => \ %r = shl nsw %x, C",
    r"Pre: unsignedMax(%x) <u C \ %r = urem %x, C \ => \ %r = %x",
    r"Pre: WillNotOverflowSignedSub(%x, %y) \ %r = sub %x, %y \ => \ %r = sub nsw %x, %y",
    r"Pre: %a s>= 0 \ %a = xor %x, %y \ %r = sext %a \ => \ %r = zext nneg %a",
    r"Pre: %x == 0 || %y == 0 \ %r = and %x, %y \ => \ %r = 0",
    r"Pre: C1 == 0 || C2 %u C1 == 0 \ %r = mul C1, C2 /u umax(C1, 1) \ => \ %r = mul C2, umin(C1, 1)",
    r"Pre: width(%x) > 1 \ %r = add %x, %x \ => \ %r = shl %x, 1",
    r"Pre: isExactIn(C, half) \ %a = fpext half %x to float \ %r = fcmp olt %a, C \ => \ %r = fcmp olt %x, fptrunc(C)",
    r"Pre: isInteger(C) \ %r = floor half C \ => \ %r = C",
    r"Pre: cannotBeNegativeZero(%x) \ %r = fadd half %x, 0.0 \ => \ %r = %x",
    r"Pre: areInverse(C1, C2) \ %a = shufflevector <3 x i2> %x, 0, C1 \ %r = shufflevector %a, 0, C2 \ => \ %r = %x",
    r"Pre: isPermutation(C) \ %a = shufflevector <3 x i2> %x, 0, C \ %r = reduce.add %a \ => \ %r = reduce.add %x",
];

#[test]
fn rules_are_proved_with_their_precondition_and_refuted_without() {
    for text in NEED_THEIR_PRECONDITION {
        let verdict = proof(text).verdict;
        assert!(matches!(verdict, Verdict::Proved(flags) if flags.is_empty()), "{text}: {verdict:?}");
        refutation(text.split_once(r" \ ").unwrap().1);
    }
}

#[test]
fn both_dialects_are_proved() {
    let texts = [
        r"%p = uadd_overflow i4 %x, 0 \ %r = extractvalue {i4, i1} %p, 1 \ => \ %r = false",
        r"%r = call i8 @llvm.umax.i8(i8 %x, i8 -1) \ => \ %r = 0xff",
        r"%r = scmp i2 i8 0, i8 1 \ => \ %r = -1",
        r"%a = shl 1, %x \ %r = ffs %a \ => \ %r = add %x, 1",
        r"%r = fmin float 1.0, 3e+0 \ => \ %r = float 0x3f800000",
        r"%r = shufflevector <2xi4> <3, 5>, <i4 4, i4 6>, 3, -1, 0 \ => \ %r = <6, undef, 3>",
        r"%a = shufflevector <4 x T> %x, poison, deinterleave(4) \ %r = shufflevector %a, poison, <0, 2, 1, 3> \ => \ %r = %x",
        r"%a = shufflevector <8 x T> %x, poison, deinterleave(8) \ %r = shufflevector %a, poison, interleave(8) \ => \ %r = %x",
        r"Layout: E \ %a = bitcast i4 %x to <2 x i2> \ %r = extractelement %a, 1 \ => \ %r = trunc %x",
        r"%c = icmp ne %x, 0 \ assume %c \ %r = udiv 0, %x \ => \ %r = 0",
    ];
    for text in texts {
        let verdict = proof(text).verdict;
        assert!(matches!(verdict, Verdict::Proved(_)), "{text}: {verdict:?}");
    }
    let regrouped = proof(
        r"%a = fadd reassoc %x, %y \ %r = fadd reassoc %a, %z \ => \ %b = fadd reassoc %y, %z \ %r = fadd reassoc %x, %b",
    );
    assert!(matches!(regrouped.verdict, Verdict::Proved(Flags::REASSOC)), "{regrouped:?}");
}

#[test]
fn a_fact_about_a_register_is_true_of_poison_and_says_nothing_when_negated() {
    refutation(r"Pre: %y == 1 \ %r = mul %x, %y \ => \ %r = udiv %x, %y");
    refutation(r"Pre: %a == 1 \ %a = add nsw %y, %z \ %r = mul %x, %a \ => \ %r = udiv %x, %a");
    refutation(r"Pre: !(%x == 0) \ %r = icmp eq %x, 0 \ => \ %r = false");
    refutation(r"Pre: !hasOneUse(%x) \ %r = %x \ => \ %r = 0");
    // Each value of an undef has the property, though two reads of it may differ.
    refutation(r"Pre: isPowerOf2OrZero(%x) \ %r = i2 0 \ %s = xor %x, %r \ %t = and %s, 0 \ => \ %t = xor %x, %x");
}

#[test]
fn a_refutation_has_the_smallest_typing_and_its_constants() {
    let found = refutation(r"Pre: C u> 4 && C u< 6 \ %r = mul %x, C \ => \ %r = shl %x, 2");
    assert_eq!((found.typing.as_str(), found.constants[0].0.as_str()), ("%x: i3", "C"));
    assert_eq!(found.constants[0].1.to_string(), "i3 -3");
    assert!(found.pair.to_string().contains("mul i3 %x, -3"), "{}", found.pair);
    let late = rules::prove(&rule(r"%a = mul %x, 16 \ %b = mul %a, 16 \ %r = mul %b, 16 \ => \ %r = 0"), &up_to(64));
    assert!(matches!(late.verdict, Verdict::Refuted(found) if found.typing == "%x: i13"));
}

#[test]
fn every_value_that_both_sides_name_is_checked() {
    let found = refutation(r"%a = add %x, 1 \ %r = and %a, 0 \ => \ %a = %x \ %r = 0");
    assert!(found.reason.ends_with("for %a"), "{}", found.reason);
}

#[test]
fn an_undefined_constant_is_reported_even_where_the_source_is_undefined() {
    let found = refutation(r"%r = udiv 0, C \ => \ %r = 0 /u C");
    assert!(found.reason.contains("constant expression") && found.constants[0].1.uniform_bits().unwrap().is_zero());
    assert!(refutation(r"%r = and C, 0 \ => \ %r = log2(C) & 0").reason.contains("constant expression"));
    assert!(matches!(proof(r"Pre: C != 0 \ %r = udiv 0, C \ => \ %r = 0 /u C").verdict, Verdict::Proved(_)));
}

#[test]
fn a_rule_that_never_applies_is_vacuous() {
    for condition in ["C u< 0", "width(C) > 6", "isPowerOf2(%x) && %x == 0", "C / 0 == C", "false"] {
        let verdict = proof(&format!(r"Pre: {condition} \ %r = add %x, C \ => \ %r = %x")).verdict;
        assert!(matches!(verdict, Verdict::Vacuous), "{condition}: {verdict:?}");
    }
    assert!(matches!(proof(r"%r = zext %x \ => \ %r = trunc %x").verdict, Verdict::Untypable));
}

#[test]
fn typings_that_are_not_checked_are_listed() {
    let rule = rule(r"%a = shl %x, %y \ %r = zext %a \ => \ %r = zext %a");
    let Verdict::Bounded(undecided) =
        rules::prove(&rule, &Options { budget: Duration::from_nanos(1), ..up_to(4) }).verdict
    else {
        panic!()
    };
    assert_eq!((undecided.proved, undecided.width), (1, 2));
    assert_eq!(undecided.typings, ["%x: i1-i2, %r: i3-i4", "%x: i3, %r: i4"]);
}

#[test]
fn arguments_that_ignore_width_take_a_few_checks() {
    let texts = [
        r"%a = add %x, C \ %r = mul %a, %y \ => \ %b = mul C, %y \ %c = freeze %y \ %d = mul %x, %c \ %e = mul C, %c \ %r = add %d, %e",
        r"Pre: C1 u< C2 \ %a = icmp ult %x, C1 \ %b = icmp ult %x, C2 \ %r = or %a, %b \ => \ %r = %b",
        r"%a = zext %x \ %b = zext %a \ %r = trunc %b to T \ => \ %r = T %x",
        r"%a = zext T %x \ %b = zext T %y \ %r = and %a, %b \ => \ %c = and %x, %y \ %r = zext %c",
    ];
    for text in texts {
        let proof = rules::prove(&rule(text), &up_to(32));
        assert!(matches!(proof.verdict, Verdict::Proved(_)) && proof.checked <= 8, "{text}: {proof:?}");
    }
}
