//! Input that is refused with a message, and input whose oddities change nothing.

use crate::support::{Folder, Ran, function, pair, right, wrong};

/// Runs under a cap of 1 GB.
fn check(bytes: impl AsRef<[u8]>) -> Ran {
    let folder = Folder::with(&[]);
    folder.write("a.ll", bytes);
    folder.run("ulimit -v 1000000; irproof check a.ll")
}

#[test]
fn an_error_shows_its_place_and_line() {
    let ran = check(pair("", "add i8 %x, %y", "add i8 %x, 1")).exits(2);
    ran.logs("error: the value %y is not defined").logs("a.ll:2:19").logs("%r = add i8 %x, %y");
}

#[test]
fn each_kind_of_mistake_is_named() {
    check("").exits(2).logs("nothing to check");
    check(&right("")[..45]).exits(2).logs("found the end of the file");
    check(pair("", "add i16 %x, 1", "add i8 %x, 1")).exits(2).logs("%x has type i8, but is used as i16");
    check(function("src", "add i8 %x, 1")).exits(2).logs("@src has no @tgt");
    check(right("") + &function("tgt_a", "add i8 %x, 1")).exits(2).logs("@tgt_a has no @src_a").prints("src: proved");
    check(right("").replacen("(i8 %x)", "(i8 %x, i8 %y)", 1)).exits(2).logs("the signatures differ");
    check(right("").replace("mul i8", "mul\u{a0}i8")).exits(2).logs("U+00A0");
    check(right("").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()).exits(2).logs("UTF-16");
    check(b"BC\xC0\xDE and then nothing of the kind").exits(2).logs("cannot read a.ll");
    Folder::with(&[]).run("irproof check absent.ll").exits(2).logs("absent.ll");
    Folder::with(&[("d/notes.txt", "")]).run("irproof check d").exits(2).logs("nothing to check");
}

#[test]
fn input_past_a_limit_is_refused() {
    let nested = |open: &str, core: &str, close: &str| open.repeat(200_000) + core + &close.repeat(200_000);
    let chain = |fields: fn(u32) -> String| {
        "%t0 = type { i8 }\n".to_owned()
            + &(1..2000).map(|n| format!("%t{n} = type {}\n", fields(n - 1))).collect::<String>()
    };
    let splats = (0..1000).map(|n| format!("@g{n} = global <65536 x i32> splat (i32 {n})\n"));
    let inputs = [
        (format!("@g = external global {}", nested("[1 x ", "i8", "]")), "256 levels"),
        (format!("@g = external global {}", nested("{", "i8", "}")), "256 levels"),
        (format!("@g = global {}", nested("i8 add (i8 1, ", "i8 1", ")")), "256 levels"),
        (format!("!0 = {}", nested("!{", "", "}")), "256 levels"),
        (chain(|n| format!("{{ %t{n} }}")), "256 levels"),
        (chain(|n| format!("{{ %t{n}, i8, %t{n} }}")), "4194304 fields"),
        ("@g = external global i8388608".to_owned(), "65536 bits"),
        ("@g = external global <4000000000 x i8>".to_owned(), "65536 lanes"),
        (splats.collect(), "128 MiB"),
    ];
    for (text, limit) in inputs {
        let ran = check(text).exits(2).logs(limit);
        assert!(ran.stderr.len() < 1000, "a long line is cut");
    }
    let folder = Folder::with(&[]);
    folder.run("truncate -s 10G a.ll; ulimit -v 1000000; irproof check a.ll").exits(2).logs("256 MiB");
}

#[test]
fn the_way_a_rule_was_saved_changes_nothing() {
    let text = "Name: caf\u{e9}\n%r = mul i8 %x, 2\n  =>\n%r = shl %x, 1\n";
    for text in
        [text.replace('\n', "\r\n"), text.replace('\n', "\r"), text.replace(' ', "\t"), format!("\u{feff}{text}")]
    {
        Folder::with(&[("a.opt", &text)]).run("irproof prove a.opt").exits(0).prints("a.opt:1: caf\u{e9}: proved");
    }
}

#[test]
fn the_way_a_file_was_saved_changes_nothing() {
    let text = format!("; caf\u{e9}\n{}{}", right("_\u{e9}"), wrong(""));
    let expected = check(&text).exits(1).prints("src_\u{e9}: proved").stdout;
    let latin1 = [&b"; caf\xE9"[..], &text.as_bytes()[7..]].concat();
    let variants = [
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        text.replace(' ', "\t"),
        format!("\u{feff}{text}"),
        text.trim_end().into(),
    ];
    for bytes in variants.into_iter().map(String::into_bytes).chain([latin1]) {
        assert_eq!(check(bytes).exits(1).stdout, expected);
    }
}
