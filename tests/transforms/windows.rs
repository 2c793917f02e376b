//! Proving a step on the instructions that it changed.

use irproof::ir::{Flags, Function};
use irproof::refine::Options;
use irproof::transforms::{self, Pass, prove_locally};

use crate::inputs::Input;

fn parse(body: &str) -> Input {
    let body = body.replace(';', "\n");
    Input::parse(&format!("declare void @use(i8)\ndefine i8 @f(i8 %a, i8 %b, i1 %c, float %x) {{\n{body}\n}}"))
}

/// The two bodies number their instructions alike.
fn is_proved(before: &str, after: &str) -> bool {
    let (before, after) = (parse(before), parse(after));
    prove_locally(&before.module, [&before.function, &after.function], &Options::default()).is_some()
}

#[test]
fn steps_are_proved_inside_a_loop_with_the_known_bits_of_their_operands() {
    let input = parse(
        "br label %loop; loop: %i = phi i8 [0, %0], [%next, %loop]; %low = and i8 %i, 7; %w = sext i8 %low to i32; \
         %s = add i32 %w, 3; %t = trunc i32 %s to i8; call void @use(i8 %t); %next = add i8 %i, %b; \
         br i1 %c, label %loop, label %end; end: ret i8 %i",
    );
    for pass in [Pass::Casts, Pass::Reassociate] {
        let observe = |_: &_, [before, after]: [std::sync::Arc<Function>; 2]| {
            assert_eq!(prove_locally(&input.module, [&before, &after], &Options::default()), Some(Flags::empty()));
        };
        let steps =
            transforms::run_observed(pass, &input.module, &mut input.function.clone(), &Default::default(), observe);
        assert!(!steps.is_empty());
    }
}

#[test]
fn no_difference_is_overlooked() {
    let template = "%s = add i8 %a, %b; call void @use(i8 %s); br i1 %c, label %then, label %end; \
                    then: %q = udiv i8 1, %b; br label %end; end: %r = phi i8 [%s, %0], [%a, %then]; ret i8 %r";
    assert!(is_proved(template, &template.replace("add i8 %a, %b", "add i8 %b, %a")));
    let edits = [
        ("add", "add nuw"),
        ("add", "sub"),
        ("(i8 %s)", "(i8 %a)"),
        ("(i8 %s)", "(i8 noundef %s)"),
        ("label %then, label %end", "label %end, label %then"),
        ("udiv i8 1, %b", "udiv i8 1, %a"),
        ("udiv", "sdiv"),
        ("[%a, %then]", "[%b, %then]"),
        ("ret i8 %r", "ret i8 %s"),
    ];
    for (old, new) in edits {
        assert!(!is_proved(template, &template.replace(old, new)), "{new}");
    }
}

#[test]
fn a_choice_is_the_same_for_every_user() {
    let template = "%z = fmul nsz float %x, 0.0; %n = bitcast float %z to i32; \
                    %h = lshr i32 %n, 24; %t = trunc i32 %h to i8; call void @use(i8 %t); \
                    %k = and i32 %n, -1; %u = lshr i32 %k, 31; %r = trunc i32 %u to i8; ret i8 %r";
    assert!(!is_proved(template, &template.replace("and i32 %n, -1", "and i32 %n, 0")));
}
