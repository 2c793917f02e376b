//! `irproof analyze`.

use std::path::PathBuf;

use itertools::Itertools;
use serde_json::{Value as Json, json};

use super::{Error, Status, files, print};
use crate::analysis::recurrence::{Analysis, FirstOrder, Induction, Recurrence, Reduction, Step};
use crate::ir::{Constant, DataLayout, Function, InstId, Printer, Value, global_name};
use crate::num::Sign;
use crate::syntax;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  irproof analyze loops.ll\n  irproof analyze loops.ll --format=json")]
pub struct Args {
    /// IR files, or folders of them; - is standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// How to write the results
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Take only the function of this name; may be repeated
    #[arg(long, value_name = "NAME")]
    function: Vec<String>,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
}

/// In the order of printing. What is null, false or empty is left out.
type Fields = Vec<(&'static str, Json)>;

pub fn run(args: Args) -> Result<Status, Error> {
    let mut unseen = args.function.iter().map(|name| name.trim_start_matches('@')).collect_vec();
    let wanted = unseen.clone();
    for path in args.paths.iter().map(|path| files::expand(path, &["ll", "bc"])).flatten_ok() {
        let path = path?;
        let module = syntax::load(&path)?;
        let (layout, mut text) = (DataLayout::of(&module), String::new());
        for function in module.definitions().filter(|function| wanted.is_empty() || wanted.contains(&&*function.name)) {
            unseen.retain(|name| *name != &*function.name);
            text.extend(report(function, &layout, &path.display().to_string(), args.format));
        }
        print(&text)?;
    }
    unseen.first().map_or(Ok(Status::Success), |name| Err(format!("{} is not defined", global_name(name)).into()))
}

/// A line for each header phi.
fn report(function: &Function, layout: &DataLayout, file: &str, format: Format) -> Vec<String> {
    let (analysis, names) = (Analysis::new(function, layout), Names(Printer::new(function)));
    let mut lines = Vec::new();
    for (index, found) in analysis.loops.all.iter().enumerate() {
        let unclassified =
            |why: &str| analysis.phis(found.header).map(|phi| (phi, Recurrence::None(why.into()))).collect();
        for (phi, recurrence) in analysis.body(index).map_or_else(unclassified, |body| body.classify()) {
            let (kind, mut fields) = names.descriptor(&recurrence, function, phi);
            fields.retain(|(_, value)| !value.is_null() && *value != json!(false) && *value != json!([]));
            let (header, name, line) =
                (format!("%{}", names.0.label(found.header)), names.inst(phi), function[phi].span.line);
            lines.push(match format {
                Format::Json => {
                    let place = [
                        ("function", json!(*function.name)),
                        ("loop", json!(header)),
                        ("phi", name),
                        ("kind", json!(kind)),
                    ];
                    let all = place.into_iter().chain(fields).chain([("file", json!(file)), ("line", json!(line))]);
                    format!("{{{}}}\n", all.map(|(key, value)| format!("\"{key}\":{value}")).join(","))
                }
                Format::Text => {
                    let details = fields
                        .iter()
                        .map(|(key, value)| format!("\n  {}: {}", key.replace('_', " "), plain(value)))
                        .join("");
                    format!(
                        "{file}:{line}: {} loop {header}, phi {}: {kind}{details}\n",
                        global_name(&function.name),
                        plain(&name)
                    )
                }
            });
        }
    }
    lines
}

fn plain(value: &Json) -> String {
    match value {
        Json::String(text) => text.clone(),
        Json::Array(items) => items.iter().map(plain).join(", "),
        Json::Bool(_) => "yes".into(),
        other => other.to_string(),
    }
}

fn extension(sign: Sign) -> &'static str {
    if sign == Sign::Signed { "sext" } else { "zext" }
}

struct Names<'a>(Printer<'a>);

impl Names<'_> {
    fn value(&self, value: &Value) -> Json {
        json!(self.0.value(value).to_string())
    }

    fn inst(&self, id: InstId) -> Json {
        self.value(&id.into())
    }

    fn insts(&self, ids: impl IntoIterator<Item = InstId>) -> Json {
        ids.into_iter().map(|id| self.inst(id)).collect()
    }

    fn descriptor(&self, recurrence: &Recurrence, function: &Function, phi: InstId) -> (&'static str, Fields) {
        match recurrence {
            Recurrence::Reduction(reduction) => ("reduction", self.reduction(reduction, function, phi)),
            Recurrence::Induction(induction) => ("induction", self.induction(induction, function)),
            Recurrence::FirstOrder(FirstOrder { start, previous, order, sinks }) => {
                let (start, previous, sinks) =
                    (self.value(start), self.inst(*previous), self.insts(sinks.iter().copied()));
                (
                    "first-order",
                    vec![("start", start), ("previous", previous), ("order", json!(order)), ("sinks", sinks)],
                )
            }
            Recurrence::None(reason) => ("none", vec![("reason", json!(reason))]),
        }
    }

    fn reduction(&self, reduction: &Reduction, function: &Function, phi: InstId) -> Fields {
        let (selection, narrowing, ty) =
            (reduction.selection.as_ref(), reduction.narrowing.as_ref(), &function[phi].ty);
        let search = selection.and_then(|selection| selection.search.as_ref());
        let identity = reduction.kind.identity(ty).filter(|_| selection.is_none());
        vec![
            ("operation", json!(reduction.kind.to_string())),
            ("opcode", json!(reduction.kind.opcode())),
            ("start", self.value(&reduction.start)),
            ("exit", self.inst(reduction.exit)),
            ("identity", json!(identity.map(|bits| self.value(&Constant::splat(ty, bits).into())))),
            ("links", self.insts(reduction.links.iter().map(|link| link.inst))),
            ("chain", self.insts(reduction.chain.iter().copied())),
            ("conditional", json!(reduction.is_conditional())),
            ("flags", reduction.flags.keywords().collect()),
            ("ordered", json!(reduction.exact.is_some())),
            ("exact_link", json!(reduction.exact.map(|link| self.inst(link)))),
            ("nan_fallback", json!(reduction.needs_nan_fallback)),
            ("store", json!(reduction.store.map(|store| self.0.inst(store).to_string()))),
            ("picks", json!(selection.map(|selection| self.value(&selection.picked)))),
            ("join", json!(search.map(|(join, _)| join.to_string()))),
            ("sentinel", json!(search.map(|(_, sentinel)| sentinel.to_string()))),
            ("narrow_type", json!(narrowing.map(|narrowing| format!("i{}", narrowing.width)))),
            ("extension", json!(narrowing.map(|narrowing| extension(narrowing.sign)))),
            (
                "free_casts",
                self.insts(narrowing.into_iter().flat_map(|it| [it.mask].into_iter().chain(it.free_casts.clone()))),
            ),
            ("narrowest_cast", json!(narrowing.and_then(|it| it.narrowest_source).map(|width| format!("i{width}")))),
        ]
    }

    fn induction(&self, induction: &Induction, function: &Function) -> Fields {
        let (class, step, update, has_closed_form) = match &induction.step {
            Step::Integer(step) => ("integer", json!(step.describe(&self.0)), None, true),
            Step::Pointer(step) => ("pointer", json!(step.describe(&self.0)), None, true),
            Step::Float { update, amount, has_closed_form } => {
                ("float", self.value(amount), Some(function[*update].op.keyword()), *has_closed_form)
            }
        };
        let assumes = induction.assumes.iter().map(|assumed| {
            let sign = if assumed.sign == Sign::Signed { "signed" } else { "unsigned" };
            format!("{} does not wrap as {sign} i{}", self.0.value(&assumed.value), assumed.width)
        });
        vec![
            ("class", json!(class)),
            ("start", self.value(&induction.start)),
            ("step", step),
            ("opcode", json!(update)),
            ("needs_reassoc", json!(!has_closed_form)),
            ("assumes", assumes.collect()),
            ("casts", self.insts(induction.casts.iter().copied())),
        ]
    }
}
