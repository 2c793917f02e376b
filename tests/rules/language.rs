//! Parsing and typing.

use irproof::ir::Type;
use irproof::rules::parse;
use itertools::Itertools;

use crate::{proof, rule};

#[test]
fn an_error_names_its_place() {
    let cases = [
        ("%r = frob %x, 1\n=>\n%r = %x", "1:6: there is no instruction `frob`"),
        ("%r = add %x\n=>\n%r = %x", "1:1: expected 2 operands, found 1"),
        ("%r = and nsw %x, 1\n=>\n%r = %x", "1:1: this instruction cannot have `nsw`"),
        ("%r = add %x, 1\n%r = add %x, 2\n=>\n%r = %x", "2:1: `%r` is defined twice"),
        ("%r = add %r, 1\n=>\n%r = 0", "1:1: `%r` is used before it is defined"),
        ("%r = add %x, 1\n=>\n%r = %y", "3:6: `%y` is not defined"),
        ("%r = add %x, 1\n=>\n%s = %x", "2:1: the target does not define `%r`"),
        ("%r = add %x, 1", "1:1: the rule has no line with `=>`"),
        ("%r = add i8 %x, 1\n=>\n%r = fneg %x", "3:1: type error: one value would be both i8 and a float"),
        ("%r = add i4 %x, 16\n=>\n%r = %x", "1:1: type error: i4 is too narrow"),
        ("%r = add %x, 1\n=>\n%r = %x + 1", "3:1: a constant expression cannot use the value of a register"),
        ("Pre: isOdd(C)\n%r = C\n=>\n%r = C", "1:6: there is no function `isOdd`"),
        ("Pre: C + 1\n%r = C\n=>\n%r = C", "1:8: expected a condition"),
        ("Pre: C == undef\n%r = C\n=>\n%r = C", "1:11: expected a number"),
        ("Pre: %t != 0\n%r = %x\n=>\n%t = %x\n%r = %t", "1:9: nothing is known of a value that only the target"),
        ("%r = abs %x, C\n=>\n%r = %x", "1:1: the last operand has to be a literal"),
        ("%r = freeze T %x\n=>\n%r = {T, T} poison", "type error: a type may have at most"),
        ("For: a/b in 1/2 3\n%r = $a\n=>\n%r = $b", "1:13: `3` needs 2 parts"),
    ];
    for (text, expected) in cases {
        let problem = parse(text).remove(0).rule.expect_err(text);
        assert!(problem.to_string().contains(expected) && !problem.unsupported, "{text}\n{problem}");
    }
}

#[test]
fn memory_is_unsupported_and_no_error() {
    for source in ["%r = load i8* %p", "store 0, %p\n%r = 0", "%r = icmp eq ptr %p, null", "%r = call i8 @f(i8 %x)"] {
        assert!(parse(&format!("{source}\n=>\n%r = 0")).remove(0).rule.unwrap_err().unsupported, "{source}");
    }
}

#[test]
fn rules_start_at_headers_and_blank_lines() {
    let text = "\u{feff}Pre: C != 0 &&\r\n\tC != 1 ; why\r\nName: first\r\n%r = C\r\n=>\r\n%r = C\r\n\r\n%a = ?\n=>\n%a = 1\n\
                Name: third\n\n%r = 1\n\n=>\n\n%r = 1\n";
    let entries = parse(text);
    let found = entries.iter().map(|entry| (entry.name.as_str(), entry.rule.is_ok())).collect_vec();
    assert_eq!(found, [("first", true), ("line 8", false), ("third", true)]);
    assert_eq!(entries[0].rule.as_ref().unwrap().precondition.len(), 2);
}

#[test]
fn templates_multiply() {
    let text = "For: op/unit in add/0 mul/1\nFor: flags in _ \"nuw nsw\"\nName: $op $flags\n%r = $op $flags %x, $unit\n=>\n%r = %x";
    let names = parse(text).into_iter().map(|entry| entry.rule.unwrap().name).collect_vec();
    assert_eq!(names, ["add", "add nuw nsw", "mul", "mul nuw nsw"]);
}

#[test]
fn typings_follow_casts_literals_and_conditions_on_types() {
    let cases = [
        (r"%r = add %x, 4 \ => \ %r = add 4, %x", 4, "%x: i3-i6"),
        (r"%a = zext %x \ %r = trunc %a to T \ => \ %r = T %x", 15, "%x: i1-i5, %a: i2-i6"),
        (r"Pre: width(%r) == 2 * width(%x) \ %r = sext %x \ => \ %r = sext %x", 3, "%x: i1-i3, %r: i2 i4 i6"),
        (r"Pre: precision(%x) > 11 \ %r = fneg %x \ => \ %r = fneg %x", 3, "%x: float double fp128"),
        (r"%r = reduce_or <N x i1> %x \ => \ %r = reduce.umax %x", 3, "lanes of %x: 1 2 4"),
        (r"%r = bitcast i4 %x \ => \ %r = bitcast %x", 4, "%r: i1-i2 i4, lanes of %r: scalar 1 2 4"),
    ];
    for (text, count, range) in cases {
        let proof = proof(text);
        assert_eq!((proof.typings, proof.range.as_str()), (count, range), "{text}");
    }
}

#[test]
fn matched_types_complete_a_typing() {
    let rule = rule(r"%a = zext %x \ %r = add %a, 200 \ => \ %r = add 200, %a");
    let (input, root) = (rule.find("x").unwrap(), rule.root().0);
    let typed =
        |narrow: Type, wide: Type| Some(rule.type_of(rule.root().1, &rule.typing([(input, &narrow), (root, &wide)])?));
    let pair = |width| Type::vector(2, Type::Int(width));
    assert_eq!(typed(pair(4), pair(128)), Some(pair(128)));
    assert_eq!([typed(pair(4), pair(7)), typed(pair(9), pair(9)), typed(Type::Int(4), pair(9))], [None, None, None]);
    assert_eq!(rule.typing([(root, &Type::Int(9))]), None);
}

#[test]
fn mangled_and_oversized_text_never_panics() {
    let whole = "For: o in shl\nPre: !isPowerOf2(C1 /u 2) || <1, C2> u< width(%x) && holds(half, F)\n\
                 %p = sadd_overflow <2 x i8> %x, -C1\n%v = extractvalue %p, 0\n%r = shufflevector %v, poison, 1, -1\n=>\n\
                 %t = call <2 x i8> @llvm.abs.v2i8(<2 x i8> %v, i1 true)\n%r = $o nuw %t, <i8 0x1, undef>\n";
    let (mut random, characters) = (fastrand::Rng::with_seed(1), whole.chars().chain(['é']).collect_vec());
    parse(whole).remove(0).rule.unwrap();
    let mut parsed = 0;
    for _ in 0..3000 {
        let mut text = whole.chars().collect_vec();
        let start = random.usize(..text.len() - 8);
        text.splice(start..start + random.usize(..8), random.choice(characters.iter().copied()));
        parsed += parse(&String::from_iter(text)).iter().filter(|entry| entry.rule.is_ok()).count();
    }
    assert!(parsed > 0);
    for nest in ["(", "-", "<", "{", "abs(", "C+"] {
        assert!(parse(&format!("%r = {}C\n=>\n%r = 0", nest.repeat(500))).remove(0).rule.is_err(), "{nest}");
    }
}
