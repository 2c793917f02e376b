use std::sync::atomic::Ordering;
use std::time::Duration;

use irproof::generate::{Case, Features, Options};
use irproof::ir::{BinaryOp, Flags, Function, Module, Op, Type};
use irproof::reduce::{self, Budget, Reduced};
use irproof::refine::{self, Obligation, Side, Verdict};

use crate::{check, opcodes, parse, sides};

fn ample() -> Budget {
    Budget::new(Duration::from_secs(60))
}

fn reduce_within(text: &str, budget: &Budget) -> Reduced {
    let module = parse(text);
    let Verdict::Refuted(found) = check(&module) else { panic!("not refuted:\n{text}") };
    let [source, target] = sides(&module);
    let reduced = reduce::pair(source, target, &found, budget).unwrap();
    assert_eq!(reduced.counterexample.obligation, found.obligation);
    assert!(matches!(check(&parse(&reduced.text(&[]))), Verdict::Refuted(_)), "{}", reduced.text(&[]));
    reduced
}

fn reduced(text: &str) -> Reduced {
    reduce_within(text, &ample())
}

/// Both sides from one body, in which `{a|b}` is `a` in the source and `b` in the target.
fn pair(signature: &str, body: &str) -> String {
    let side = |name: &str, which: usize| {
        let parts = body.split(['{', '}']).enumerate();
        let text: String = parts
            .map(|(index, part)| if index % 2 == 0 { part } else { part.split('|').nth(which).unwrap() })
            .collect();
        format!("define {} {{\n{text}\n}}\n", signature.replace("@f", name))
    };
    side("@src", 0) + &side("@tgt", 1)
}

#[track_caller]
fn assert_opcodes(reduced: &Reduced, expected: [&str; 2]) {
    assert_eq!(["src", "tgt"].map(|name| opcodes(&reduced.module, name)), expected, "{}", reduced.text(&[]));
}

const ADDED_FLAG: &str = "%p = mul i64 %x, %y
    %q = xor i64 %p, 12345
    %sum = add {|nsw} i64 %q, %z
    %r = xor i64 %sum, %y
    %s = sub i64 %r, %x
    ret i64 %s";

fn added_flag() -> String {
    pair("i64 @f(i64 %x, i64 %y, i64 %z)", ADDED_FLAG)
}

#[test]
fn what_is_shared_goes_and_the_flag_is_named() {
    let reduced = reduced(&added_flag());
    assert_opcodes(&reduced, ["add ret", "add ret"]);
    assert_eq!(reduced.source().function.result, Type::Int(8));
    assert_eq!(reduced.hint.as_ref().map(|hint| hint.flags), Some(Flags::NSW));
    assert!(reduced.complete);
    assert!(reduced.text(&[]).contains("; Without `nsw` on %sum in @tgt, the pair is proved."));
}

#[test]
fn reduction_is_deterministic() {
    assert_eq!(reduced(&added_flag()).text(&[]), reduced(&added_flag()).text(&[]));
}

#[test]
fn an_interrupted_reduction_still_gives_a_refuted_pair() {
    let budget = ample();
    budget.interrupted.store(true, Ordering::Relaxed);
    assert!(!reduce_within(&added_flag(), &budget).complete);
}

#[test]
fn regrouped_operands_are_not_mistaken_for_the_difference() {
    let body = "%t = add nsw i8 %a, {%b|%c}\n%r = add nsw i8 %t, {%c|%b}\nret i8 %r";
    let reduced = reduced(&pair("i8 @f(i8 %a, i8 %b, i8 %c)", body));
    assert_opcodes(&reduced, ["add add ret", "add add ret"]);
    assert!(reduced.source().function.insts[0].flags.contains(Flags::NSW), "{}", reduced.text(&[]));
}

#[test]
fn a_right_rewrite_beside_the_wrong_one_goes() {
    let body = "%t = {mul i32 %a, 4|shl i32 %a, 2}
        %u = add i32 %t, %b
        %h = {sdiv i32 %u, 2|ashr i32 %u, 1}
        %r = {mul i32 %h, 3|shl i32 %h, 1}
        %s = add i32 %r, {%a|%h}
        {|%z = add i32 %s, %a}
        ret i32 {%s|%z}";
    assert_opcodes(&reduced(&pair("i32 @f(i32 %a, i32 %b)", body)), ["sdiv ret", "ashr ret"]);
}

#[test]
fn a_fact_that_the_rewrite_rests_on_stays() {
    let body = "%small = and i8 %a, 15\n%r = icmp ult i8 %small, {15|200}\nret i1 %r";
    assert_opcodes(&reduced(&pair("i1 @f(i8 %a)", body)), ["and icmp ret", "and icmp ret"]);
}

#[test]
fn a_store_that_makes_a_forwarded_load_wrong_stays() {
    let body =
        "store i32 1, ptr %p\nstore i32 2, ptr %q\nstore i32 3, ptr %r\n{%v = load i32, ptr %p|}\nret i32 {%v|1}";
    let reduced = reduced(&pair("i32 @f(ptr %p, ptr %q, ptr %r)", body));
    assert_opcodes(&reduced, ["store store load ret", "store store ret"]);
}

#[test]
fn memory_and_calls_are_among_the_comments() {
    let body = "%v = load i8, ptr %p\n%w = {add|sub} i8 %v, 1\nstore i8 %w, ptr %p\nret void";
    let text = reduced(&pair("void @f(ptr %p)", body)).text(&[]);
    assert!(text.contains(";   memory at %p+0 = 00\n") && text.contains(";   leaves %p+0 = ff\n"), "{text}");
    let called = format!("declare void @use(i8)\n{}", pair("void @f()", "call void @use(i8 {1|2})\nret void"));
    let text = reduced(&called).text(&[]);
    assert!(text.contains("; @tgt returns\n;   calls @use(i8 2)\n"), "{text}");
}

#[test]
fn a_loop_goes_unless_the_failure_needs_it() {
    let body = "entry:
        br label %loop
      loop:
        %i = phi i32 [ 0, %entry ], [ %next, %loop ]
        %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
        %half = {lshr|ashr} i32 %x, 1
        %more = add i32 %sum, %half
        %next = add i32 %i, 1
        %again = icmp ult i32 %next, %n
        br i1 %again, label %loop, label %done
      done:
        ret i32 %more";
    let signature = "i32 @f(i32 noundef %x, i32 noundef %n)";
    assert_opcodes(&reduced(&pair(signature, body)), ["lshr ret", "ashr ret"]);
    let counted = reduced(&pair(signature, &body.replace("{lshr|ashr}", "lshr").replace("%i, 1", "%i, {1|2}")));
    assert!(matches!(check(&counted.module), Verdict::Refuted(_)));
    assert!(!opcodes(&counted.module, "src").contains("lshr"), "{}", counted.text(&[]));
}

#[test]
fn blocks_and_lanes_go() {
    let body = "entry:
        br i1 %c, label %then, label %join
      then:
        %t = {lshr|ashr} <4 x i32> %v, <i32 0, i32 0, i32 3, i32 0>
        br label %join
      join:
        %r = phi <4 x i32> [ %v, %entry ], [ %t, %then ]
        ret <4 x i32> %r";
    let reduced = reduced(&pair("<4 x i32> @f(<4 x i32> %v, i1 %c)", body));
    assert_opcodes(&reduced, ["lshr ret", "ashr ret"]);
    assert_eq!(reduced.source().function.result, Type::Int(8));
    assert!(reduced.text(&[]).contains("i8 %v = -1\n"), "{}", reduced.text(&[]));
}

#[test]
fn float_formats_narrow() {
    let reduced = reduced(&pair("double @f(double %x)", "%r = fadd double %x, {0.0|-0.0}\nret double %r"));
    assert_eq!(reduced.source().function.result.to_string(), "half");
}

#[test]
fn new_undefined_behaviour_keeps_its_instruction() {
    let body = "%n = add i32 %a, 7\n%q = {udiv|sdiv} i32 %n, %b\n%r = and i32 %q, 0\nret i32 %r";
    let reduced = reduced(&pair("i32 @f(i32 noundef %a, i32 noundef %b)", body));
    assert_eq!(reduced.counterexample.obligation, Obligation::Defined);
    assert_opcodes(&reduced, ["udiv ret", "sdiv ret"]);
}

#[test]
fn undef_stays_only_where_it_is_needed() {
    let needed = reduced(&pair("i8 @f(i8 %a)", "%r = {mul i8 %a, 2|add i8 %a, %a}\nret i8 %r"));
    assert!(needed.text(&[]).contains("%a = undef"), "{}", needed.text(&[]));
    let needless = reduced(&pair("i8 @f(i8 %a, i8 %b)", "%r = {add|sub} i8 %a, %b\nret i8 %r"));
    assert!(needless.text(&[]).contains("%a = 0 (does not matter)\n;   i8 %b = 1\n"), "{}", needless.text(&[]));
}

#[test]
fn a_note_cannot_leave_its_comment() {
    let text = reduced(&added_flag()).text(&["one\ndefine two\rthree".into()]);
    assert_eq!(parse(&text).functions.len(), 2);
}

/// A wrong rewrite of one instruction, which is its own inverse.
fn plant(function: &mut Function) -> Option<()> {
    use BinaryOp::*;
    let inst = function.insts.iter_mut().find(|inst| inst.name.as_deref() == Some("planted"))?;
    match inst.op {
        Op::Binary(Mul | Shl) => inst.flags ^= Flags::NSW,
        Op::Binary(op) => {
            let swaps = [[Add, Sub], [LShr, AShr], [And, Xor], [UDiv, SDiv], [URem, SRem]];
            inst.op =
                Op::Binary(swaps.iter().find(|swap| swap.contains(&op))?.iter().copied().find(|other| *other != op)?);
        }
        _ => return None,
    }
    Some(())
}

/// The target also has its other commutative operands swapped, which is right.
fn planted_pair(seed: u64, features: Features) -> Option<(Module, Function, Function)> {
    let case = Case::seeded(seed, &Options { features, size: 10..=30, ..Options::default() });
    let mut source = case.function().clone();
    let binary: Vec<_> = source.inst_ids().filter(|&id| matches!(source[id].op, Op::Binary(_))).collect();
    let chosen = *fastrand::Rng::with_seed(seed).choice(&binary)?;
    source[chosen].name = Some("planted".into());
    let mut target = source.clone();
    for id in binary.into_iter().filter(|&id| id != chosen) {
        if matches!(target[id].op, Op::Binary(BinaryOp::Add | BinaryOp::Mul | BinaryOp::And | BinaryOp::Or)) {
            target[id].operands.swap(0, 1);
        }
    }
    plant(&mut target)?;
    Some((case.module, source, target))
}

#[test]
fn a_planted_rewrite_is_all_that_is_wrong_with_the_reduced_pair() {
    let brief = refine::Options { timeout: Duration::from_millis(100), ..refine::Options::default() };
    let features = Features::all() - Features::UNDEF - Features::REWRITE_FLAGS;
    let mut sizes = Vec::new();
    for (module, source, target) in (0..400).filter_map(|seed| planted_pair(seed, features)) {
        let [source, target] = [&source, &target].map(|function| Side { module: &module, function });
        let Verdict::Refuted(found) = refine::check(source, target, &brief) else { continue };
        let reduced = reduce::pair(source, target, &found, &ample()).unwrap();
        let shown = format!("{}\n{}\n{}", source.function, target.function, reduced.text(&[]));
        assert_eq!(reduced.counterexample.obligation, found.obligation, "{shown}");
        let mut mended = reduced.target().function.clone();
        assert_eq!(plant(&mut mended), Some(()), "the rewrite is gone:\n{shown}");
        let verdict = refine::check(reduced.source(), Side { module: &reduced.module, function: &mended }, &brief);
        assert!(!matches!(verdict, Verdict::Refuted(_)), "something else is wrong:\n{shown}");
        sizes.push(reduced.source().function.inst_ids().count());
    }
    sizes.sort();
    assert!(sizes.len() >= 50 && sizes[sizes.len() * 3 / 4] <= 4, "{sizes:?}");
}
