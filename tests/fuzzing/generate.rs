use std::collections::BTreeSet;
use std::io::Write;
use std::process::{Command, Stdio};

use irproof::generate::{self, Case, Features, Options, Profile, cases, seeded_bytes};
use irproof::ir::{self, Function, Module, Op, Type, Value};
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::{TestError, TestRunner};

fn many(options: &Options, count: u64) -> impl Iterator<Item = Case> {
    (0..count).map(|seed| Case::seeded(seed, options))
}

fn assert_valid(case: &Case) {
    if let Err(error) = ir::verify(&case.module) {
        panic!("{}{case:?}", error.message);
    }
}

#[test]
fn cases_are_valid_and_have_their_size() {
    for case in many(&Options { size: 10..=20, ..Options::default() }, 4000) {
        assert_valid(&case);
        assert!(case.function().inst_ids().count() > 10, "{case:?}");
    }
}

#[test]
fn any_bytes_give_a_valid_case() {
    for length in 0..300 {
        for byte in [0, 1, 127, 255] {
            assert_valid(&Case::new(&vec![byte; length], &Options::default()));
        }
    }
}

#[test]
fn what_is_computed_is_used() {
    for case in many(&Options { features: Features::PURE, ..Options::default() }, 1000) {
        let function = case.function();
        let used: Vec<&Value> = function.inst_ids().flat_map(|id| &function[id].operands).collect();
        let unused = function.inst_ids().find(|&id| function[id].ty != Type::Void && !used.contains(&&id.into()));
        assert_eq!(unused, None, "{case:?}");
    }
}

#[test]
fn every_opcode_that_is_modelled_comes_up() {
    let mut seen = BTreeSet::new();
    for case in many(&Options::default(), 3000) {
        seen.extend(case.function().insts.iter().map(|inst| inst.op.keyword().to_string()));
    }
    let expected = "add sub mul udiv sdiv urem srem shl lshr ashr and or xor fadd fsub fmul fdiv frem fneg icmp fcmp \
        trunc zext sext fptrunc fpext fptoui fptosi uitofp sitofp bitcast select freeze phi extractelement \
        insertelement shufflevector extractvalue insertvalue alloca load store getelementptr ptrtoint call ret br switch \
        unreachable";
    assert_eq!(seen, expected.split_whitespace().map(String::from).collect());
}

#[test]
fn features_that_are_off_stay_out() {
    for case in many(&Options { features: Features::empty(), ..Options::default() }, 1000) {
        let function = case.function();
        assert_eq!(function.blocks.len(), 1, "{case:?}");
        for inst in &function.insts {
            let plain = matches!(inst.ty, Type::Int(1 | 8 | 16 | 32 | 64) | Type::Void);
            assert!(plain && inst.flags.is_empty() && inst.op.call().is_none(), "{case:?}");
        }
    }
}

#[test]
fn the_loop_profile_always_loops() {
    for case in many(&Options { profile: Some(Profile::Loops), ..Options::default() }, 200) {
        let function = case.function();
        assert!(
            function.block_ids().any(|block| function.successors(block).iter().any(|&next| next <= block)),
            "{case:?}"
        );
    }
}

#[test]
fn mutants_are_valid_and_mostly_differ() {
    let options = Options::default();
    let mut changed = 0;
    for (seed, case) in many(&options, 2000).enumerate() {
        let mut mutant = case.clone();
        mutant.module.insert(generate::mutant(case.function(), &seeded_bytes(!seed as u64, &options), &options));
        assert_valid(&mutant);
        changed += usize::from(mutant.function().to_string() != case.function().to_string());
    }
    assert!(changed > 1700, "{changed}");
}

#[test]
fn the_strategy_shrinks() {
    let strategy = cases(Options { size: 1..=30, ..Options::default() });
    let selects = |case: &Case| case.function().insts.iter().any(|inst| inst.op == Op::Select);
    let mut runner = TestRunner::deterministic();
    let tree = std::iter::repeat_with(|| strategy.new_tree(&mut runner).unwrap())
        .find(|tree| selects(&tree.current()) && tree.current().function().insts.len() > 20)
        .unwrap();
    let before = tree.current().function().insts.len();
    let fails =
        |case: Case| if selects(&case) { Err(proptest::test_runner::TestCaseError::fail("select")) } else { Ok(()) };
    let Err(TestError::Fail(_, smallest)) = runner.run_one(tree, fails) else { panic!("the property must fail") };
    assert!(smallest.function().insts.len() < before, "{smallest:?}");
}

/// Versions that are not installed are passed over.
#[test]
fn each_llvm_reads_what_is_generated_for_it() {
    for llvm in [13, 16, 19, 22] {
        let mut batch = Module::default();
        for (index, case) in many(&Options { llvm, ..Options::default() }, 1500).enumerate() {
            let renamed = Function { name: format!("f{index}").into(), ..case.function().clone() };
            batch.globals.extend(case.module.globals);
            batch.functions.extend(case.module.functions);
            batch.insert(renamed);
        }
        let mut opt = Command::new(format!("opt-{llvm}"));
        let Ok(mut child) = opt.arg("-disable-output").stdin(Stdio::piped()).spawn() else { continue };
        child.stdin.take().unwrap().write_all(batch.to_string().as_bytes()).unwrap();
        assert!(child.wait().unwrap().success(), "opt-{llvm}");
    }
}
