//! The four forms of `irproof check`, its options and its exit status.

use crate::support::{Folder, function, pair, right, too_hard, unsupported, wrong};

#[test]
fn one_file_pairs_by_suffix() {
    let text = [right(""), wrong("_x"), right("1"), function("srcloc", "add i8 %x, 0")].concat();
    let folder = Folder::with(&[("a.ll", &text)]);
    let all = ["src proved", "src_x refuted", "src1 proved"];
    assert_eq!(folder.run("irproof check a.ll --format=json").exits(1).verdicts(), all);
    assert_eq!(folder.run("irproof check - --format=json --jobs=1 < a.ll").exits(1).verdicts(), all);
    for name in ["src_x", "tgt_x", "x", "@src_x"] {
        assert_eq!(folder.run(&format!("irproof check a.ll --format=json --function={name}")).verdicts(), [all[1]]);
    }
    folder.run("irproof check a.ll --function=y").exits(2).logs("no pair is named y");
    folder.run("irproof check a.ll").prints("a.ll:1: src: proved\n").prints("2 proved, 1 refuted\n");
}

#[test]
fn two_files_pair_by_name() {
    let source = function("f", "mul i8 %x, 2") + &function("gone", "add i8 %x, 0");
    let folder = Folder::with(&[("a.ll", &source), ("b.ll", &function("f", "shl i8 %x, 1"))]);
    let ran = folder.run("irproof check a.ll b.ll --format=json").exits(0).logs("@gone is defined only in a.ll");
    assert_eq!(ran.verdicts(), ["f proved"]);
}

#[test]
fn a_folder_holds_both_kinds_and_a_bad_file_does_not_stop_the_rest() {
    let (source, target) = (function("f", "add i8 %x, 1"), function("f", "add i8 %x, 2"));
    let folder = Folder::with(&[("d/a.ll", &right("")), ("d/e/b.src.ll", &source), ("d/e/b.tgt.ll", &target)]);
    assert_eq!(folder.run("irproof check d --format=json").exits(1).verdicts(), ["src proved", "f refuted"]);
    folder.write("d/c.tgt.ll", &target);
    let ran = folder.run("irproof check d --format=json").exits(2).logs("c.src.ll");
    assert_eq!(ran.verdicts(), ["src proved", " error", "f refuted"]);
    folder.write("d/c.tgt.ll", right("_alone"));
    assert_eq!(folder.run("irproof check d --format=json").verdicts(), ["src proved", "src_alone proved", "f refuted"]);
}

#[test]
fn an_optimizer_may_write_text_or_bitcode() {
    let folder = Folder::with(&[("a.ll", &function("f", "mul i8 %x, 2"))]);
    for optimizer in ["opt-22 -passes=instcombine", "opt-22 -S -passes=default<O2>", "opt-13 -instcombine", "cat | cat"]
    {
        assert_eq!(
            folder.run(&format!("irproof check --opt '{optimizer}' a.ll --format=json")).verdicts(),
            ["f proved"]
        );
    }
    folder.run("irproof check --opt 'sed s/mul/add/' a.ll").exits(1);
    folder.run("llvm-as-22 a.ll && irproof check a.bc a.ll").exits(0).prints("f: proved");
}

#[test]
fn the_gravest_status_wins_and_allow_never_hides_a_refutation() {
    let folder =
        Folder::with(&[("open.ll", &(right("") + &unsupported("1"))), ("both.ll", &(wrong("") + &unsupported("1")))]);
    folder.run("irproof check open.ll").exits(3).prints("src: proved").prints("(line 10)");
    folder.run("irproof check open.ll --allow=bounded,unsupported").exits(0);
    folder.run("irproof check open.ll --allow=unknown").exits(3);
    folder.run("irproof check both.ll --allow=unsupported").exits(1);
    folder.run("irproof check both.ll --allow=refuted").exits(2);
}

#[test]
fn vacuous_fails_only_a_written_proof() {
    let (source, target) = ("udiv i8 %x, 0", "add i8 %x, 1");
    let files = [("a.ll", pair("", source, target)), ("s.ll", function("f", source)), ("t.ll", function("f", target))];
    let folder = Folder::with(&files.each_ref().map(|(name, text)| (*name, text.as_str())));
    folder.run("irproof check a.ll").exits(3).prints("vacuous");
    folder.run("irproof check s.ll t.ll").exits(0).prints("vacuous");
}

#[test]
fn a_timeout_is_unknown() {
    let folder = Folder::with(&[("a.ll", &too_hard(""))]);
    folder.run("irproof check a.ll --timeout=0.2").exits(3).prints("unknown: out of time; try a larger --timeout");
}

#[test]
fn alive2_flags_choose_functions_inputs_and_direction() {
    let text = function("double", "mul i8 %x, 2") + &function("sum", "add i8 %x, %x");
    let folder = Folder::with(&[("a.ll", &text)]);
    let check = |flags: &str| folder.run(&format!("irproof check a.ll {flags}"));
    check("--src-fn=sum --tgt-fn=double").exits(0);
    check("--src-fn=double --tgt-fn=sum").exits(1).prints("undef");
    check("--src-fn=double --tgt-fn=sum --disable-undef-input").exits(0).prints("proved assuming no undef inputs");
    let both = check("--src-fn=sum --tgt-fn=double --bidirectional --format=json").exits(1);
    assert_eq!(both.verdicts(), ["sum proved", "sum (reversed) refuted"]);
    check("--src-fn=sum --tgt-fn=none").exits(2).logs("@none is not defined");

    folder.write("a.ll", pair("", "freeze i8 %x", "add i8 %x, 0"));
    check("--disable-undef-input").exits(1);
    check("--disable-undef-input --disable-poison-input").exits(0).prints("no undef inputs and no poison inputs");
}

#[test]
fn dumped_queries_are_satisfiable_only_for_a_wrong_pair() {
    let answers = |text: String| {
        let folder = Folder::with(&[("a.ll", &text)]);
        folder.run("irproof check a.ll; irproof check a.ll --dump-smt=out/queries");
        let satisfiable = |entry: std::io::Result<std::fs::DirEntry>| {
            let solver = z3::Solver::new();
            solver.from_string(std::fs::read_to_string(entry.unwrap().path()).unwrap());
            solver.check() == z3::SatResult::Sat
        };
        folder.path("out/queries").read_dir().unwrap().map(satisfiable).collect::<Vec<_>>()
    };
    let proof = answers(right(""));
    assert!(!proof.is_empty() && !proof.contains(&true), "{proof:?}");
    assert!(answers(wrong("")).contains(&true));
}

#[test]
fn z3_alone_gives_a_second_opinion() {
    let folder = Folder::with(&[("a.ll", &(right("1") + &wrong("2")))]);
    let ran = folder.run("irproof check a.ll > /dev/null; irproof check a.ll --no-shortcuts --format=json").exits(1);
    assert_eq!(ran.verdicts(), ["src1 proved", "src2 refuted"]);
    assert!(ran.records().iter().all(|record| record.get("cached").is_none()));
}

#[test]
fn the_examples_give_the_verdicts_that_they_promise() {
    let (folder, examples) = (Folder::with(&[]), concat!(env!("CARGO_MANIFEST_DIR"), "/examples"));
    folder.run(&format!("irproof check '{examples}/pairs'")).exits(0).prints("4 proved");
    folder.run(&format!("irproof check '{examples}/wrong.ll'")).exits(1);
    folder.run(&format!("irproof check --opt 'opt-22 -passes=instcombine' '{examples}/input.ll'")).exits(0);
}

#[test]
fn help_version_and_completions_tell_what_users_need() {
    let folder = Folder::with(&[]);
    for command in ["check", "prove", "opt", "analyze", "run", "reduce", "fuzz", "report", "completions"] {
        folder.run(&format!("irproof {command} --help")).exits(0).prints("Example");
    }
    let version = folder.run("irproof --version").exits(0).prints("Z3 ");
    assert!(version.stdout.to_lowercase().contains("cadical"));
    let complete = "source <(irproof completions bash); COMP_WORDS=(irproof check --no-c); COMP_CWORD=2
                    _irproof irproof --no-c check; echo ${COMPREPLY[@]}";
    assert_eq!(folder.run(complete).stdout, "--no-cache\n");
}
