//! What must hold of irproof itself for any bytes. Each function panics if it does not.
//!
//! These are the bodies of the targets in `fuzz/`, and the test suite runs each on seeded bytes.

mod terms;

use std::time::Duration;

pub use terms::rewriting_keeps_values;

use crate::generate::{self, Case, Options, Profile};
use crate::interp::{Datum, Inputs};
use crate::ir::{self, Function, Module};
use crate::reduce::{self, Budget, brief_failure, variations};
use crate::refine::{self, Side, StopReason, Verdict};
use crate::transforms::{self, Pass};
use crate::{rules, syntax};

/// A fuzzer learns more from many cases than from a hard one.
fn check(source: Side, target: Side) -> Verdict {
    let verdict =
        refine::check(source, target, &refine::Options { timeout: Duration::from_millis(50), ..Default::default() });
    if let Verdict::Unknown(StopReason::Failure(message)) = &verdict {
        panic!("{message}\n{}", reduce::merge([source, target], 0));
    }
    verdict
}

fn assert_reads_back(module: &Module) {
    let text = module.to_string();
    let again = syntax::parse(&text).unwrap_or_else(|error| panic!("{}\n{text}", error.message));
    assert_eq!(again.to_string(), text);
}

/// Any text is a module, which prints as text that reads back, or an error that can be shown.
pub fn ir_parses_or_is_refused(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    match syntax::parse_named("input", &text) {
        Ok(module) => assert_reads_back(&module),
        Err(error) => assert!(!error.to_string().is_empty()),
    }
}

/// Any text is a list of rules and problems.
pub fn rules_parse_or_are_refused(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    for entry in rules::parse(&text) {
        if let Ok(rule) = entry.rule {
            rule.typing([]);
        }
    }
}

/// A generated function is valid, and is the same after printing and parsing.
pub fn printing_loses_nothing(bytes: &[u8]) {
    let case = Case::new(bytes, &Options::default());
    ir::verify(&case.module).unwrap_or_else(|error| panic!("{error}{case:?}"));
    assert_reads_back(&case.module);
}

/// A generated function and a mutant of it, with one signature.
fn near_miss(bytes: &[u8]) -> (Module, [Function; 2]) {
    let options = Options { size: 1..=8, ..Options::default() };
    let (changes, bytes) = bytes.split_at(bytes.len().min(32));
    let case = Case::new(bytes, &options);
    let target = generate::mutant(case.function(), changes, &options);
    let source = Function { params: target.params.clone(), attrs: target.attrs.clone(), ..case.function().clone() };
    (case.module, [source, target])
}

/// What the encoder proves, the interpreter does not refute; and what it refutes, the interpreter confirms.
pub fn interpreter_agrees_with_encoder(bytes: &[u8]) {
    let (module, functions) = near_miss(bytes);
    let [source, target] = functions.each_ref().map(|function| Side { module: &module, function });
    if let Verdict::Proved(modulo) = check(source, target)
        && modulo.is_empty()
    {
        let blank = Inputs::new(vec![Datum::default(); source.function.params.len()]);
        let found = variations(source, &blank).take(16).find_map(|inputs| brief_failure([source, target], &inputs));
        assert!(found.is_none(), "proved, but refuted by {found:?}\n{}", reduce::merge([source, target], 0));
    }
}

/// The pass gives valid IR that is not refuted.
pub fn transform_is_right(pass: Pass, profile: Profile, bytes: &[u8]) {
    let mut case = Case::new(bytes, &Options { profile: Some(profile), ..Options::default() });
    case.module.data_layout = Some(if bytes.len().is_multiple_of(2) { "e-n8:16:32:64" } else { "E-n32" }.into());
    let mut output = case.function().clone();
    if transforms::run(pass, &case.module, &mut output, &transforms::Options::default()).is_empty() {
        return;
    }
    ir::verify_function(&case.module, &output).unwrap_or_else(|error| panic!("{error}{case:?}"));
    let [source, target] = [case.function(), &output].map(|function| Side { module: &case.module, function });
    assert!(!matches!(check(source, target), Verdict::Refuted(_)), "{case:?}\n{output}");
}

/// A reduced pair is valid, no larger, and breaks the same obligation.
pub fn reduction_keeps_the_failure(bytes: &[u8]) {
    let (module, functions) = near_miss(bytes);
    let [source, target] = functions.each_ref().map(|function| Side { module: &module, function });
    let Verdict::Refuted(found) = check(source, target) else { return };
    let reduced = reduce::pair(source, target, &found, &Budget::new(Duration::from_millis(200)));
    let reduced = reduced.unwrap_or_else(|| panic!("no reduction of\n{}", reduce::merge([source, target], 0)));
    let text = reduced.text(&[]);
    assert!(syntax::parse(&text).is_ok() && reduced.counterexample.obligation == found.obligation, "{text}");
    assert!(reduced.source().function.inst_ids().count() <= source.function.inst_ids().count(), "{text}");
    assert!(!matches!(check(reduced.source(), reduced.target()), Verdict::Proved(_) | Verdict::Vacuous), "{text}");
}
