//! Has the checker prove an operation equal to a table of the model's outcomes.

use std::fmt::Write;
use std::time::Duration;

use irproof::refine::{self, Options, Side, Verdict};
use irproof::syntax;
use itertools::Itertools;

use crate::operation::{Lane, Operation, Outcome};

/// A body that looks the scalar operands up, or `None` if the model leaves a choice.
fn table(operation: &Operation) -> Option<String> {
    let inputs = operation.params.iter().map(|ty| (0..1u32 << ty.width).map(|value| Some(value.into())));
    let outcome = |lanes: Vec<Lane>| (operation.meaning)(&lanes).into_iter().exactly_one().ok();
    let outcomes: Vec<_> = inputs.multi_cartesian_product().map(outcome).collect::<Option<_>>()?;
    let mut body = "%index0 = add i16 0, 0\n".to_owned();
    for (position, (ty, name)) in operation.params.iter().zip('a'..).enumerate() {
        let (width, next) = (ty.width, position + 1);
        writeln!(body, "%{name}.wide = zext {ty} %{name} to i16\n%{name}.above = shl i16 %index{position}, {width}")
            .ok();
        writeln!(body, "%index{next} = or i16 %{name}.above, %{name}.wide").ok();
    }
    let mut look_up = |name: &str, width: u32, entry: &dyn Fn(&Outcome) -> Lane| {
        let text = |outcome| entry(outcome).map_or(format!("i{width} poison"), |value| format!("i{width} {value}"));
        let (length, entries) = (outcomes.len(), outcomes.iter().map(text).join(", "));
        let index = operation.params.len();
        writeln!(body, "%{name} = extractelement <{length} x i{width}> <{entries}>, i16 %index{index}").ok();
    };
    look_up("defined", 1, &|outcome| Some((*outcome != Outcome::Undefined).into()));
    let names = if operation.results.len() == 1 { &["r"][..] } else { &["value", "overflow"] };
    for (field, (name, ty)) in names.iter().zip(&operation.results).enumerate() {
        look_up(name, ty.width, &|outcome| {
            if let Outcome::Returns(lanes) = outcome { lanes[field].clone() } else { None }
        });
    }
    if let [value, _] = operation.results[..] {
        let ty = operation.result();
        writeln!(
            body,
            "%part = insertvalue {ty} poison, {value} %value, 0\n%r = insertvalue {ty} %part, i1 %overflow, 1"
        )
        .ok();
    }
    Some(body + "call void @llvm.assume(i1 %defined)")
}

pub fn agrees(operation: &Operation) {
    let Some(table) = table(operation) else { return };
    let text = operation.module("noundef") + &operation.define("tgt", "noundef", &table);
    let module = syntax::parse(&text).unwrap_or_else(|error| panic!("{}\n{text}", error.message));
    let [source, target] = ["src", "tgt"].map(|name| Side { module: &module, function: &module.functions[name] });
    let options = Options { timeout: Duration::from_secs(120), ..Options::default() };
    for (source, target) in [(source, target), (target, source)] {
        let verdict = refine::check(source, target, &options);
        assert!(matches!(verdict, Verdict::Proved(_) | Verdict::Vacuous), "{text}{verdict:?}");
    }
}
