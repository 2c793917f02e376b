//! What a counterexample tells its reader.

use crate::support::{Folder, Ran, pair, through_opt, wrong};

fn explain(text: &str) -> Ran {
    Folder::with(&[("a.ll", text)]).run("irproof check a.ll --no-reduce").exits(1)
}

#[test]
fn poison_is_traced_to_its_flag() {
    explain(&wrong(""))
        .prints("a.ll:6: src: refuted: the target returns poison")
        .prints("i8 %x = 127\n")
        .prints("%r = add i8 %x, 1  ; -128\n")
        .prints("%r = add nsw i8 %x, 1  ; poison\n")
        .prints("cause: `nsw` does not hold in `%r = add nsw i8 %x, 1`");
}

#[test]
fn poison_on_the_arm_not_taken_is_not_blamed() {
    explain(
        "define i8 @src(i8 noundef %x) { ret i8 0 }
         define i8 @tgt(i8 noundef %x) {
           %idle = shl i8 %x, 8
           %taken = lshr exact i8 1, 1
           %r = select i1 false, i8 %idle, i8 %taken
           ret i8 %r
         }",
    )
    .prints("a.ll:4: src")
    .prints("cause: `exact` does not hold in `%taken");
}

#[test]
fn undefined_behaviour_names_its_instruction() {
    explain(&pair("", "add i8 %x, 0", "udiv i8 %x, 0"))
        .prints("the target has undefined behaviour at `%r = udiv i8 %x, 0`: division by zero");
}

#[test]
fn the_paths_and_the_first_difference_are_shown() {
    let function = |name, bound| {
        format!(
            "define i8 @{name}(i8 noundef %x) {{
             entry:
               %small = icmp ult i8 %x, {bound}
               br i1 %small, label %low, label %high
             low:
               ret i8 0
             high:
               ret i8 1
             }}\n"
        )
    };
    explain(&(function("src", 10) + &function("tgt", 11)))
        .prints("i8 %x = 10\n")
        .prints("path: %entry -> %high\n")
        .prints("path: %entry -> %low\n")
        .prints("; not reached")
        .prints("first difference: %small is false in the source, but true in the target");
}

#[test]
fn by_default_the_pair_is_minimized_and_the_flag_to_drop_is_named() {
    let folder = Folder::with(&[("a.ll", include_str!("../../examples/wrong.ll"))]);
    folder.run("irproof check a.ll").exits(1).prints("`nsw` on %sum in @tgt, the pair is proved");
    let record = &folder.run("irproof check a.ll --format=json").records()[0];
    let reduced = record["reduced"].as_str().unwrap();
    assert!(!reduced.contains("xor"), "{reduced}");
    through_opt(22, reduced).unwrap();
    explain(reduced).prints("the target returns poison");
    assert!(folder.run("irproof check a.ll --format=json --no-reduce").records()[0].get("reduced").is_none());
}

#[test]
fn memory_and_calls_are_shown() {
    let side = |name, value| {
        format!("define void @{name}(ptr %p) {{ call void @note(i8 7)  store i16 {value}, ptr %p  ret void }}\n")
    };
    let folder = Folder::with(&[("a.ll", &(side("src", 1) + &side("tgt", 2) + "declare void @note(i8)"))]);
    let ran = folder.run("irproof check a.ll --no-reduce").exits(1).prints("  memory at %p+0 = ");
    let ran = ran.prints("the source calls @note(i8 7)").prints("the source leaves memory at %p+0 = 01 00");
    ran.prints("the target leaves memory at %p+0 = 02 00");
}
