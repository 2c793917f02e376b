//! `irproof run`.

use std::path::PathBuf;

use itertools::Itertools;

use super::{Error, Status, log, pairs, print};
use crate::interp::{self, Datum, Inputs, Outcome, Scalar, Trace};
use crate::ir::{Function, Module, Type, global_name};
use crate::num::{Bits, Integer, float};
use crate::report::{FORMAT_VERSION, Listing};
use crate::semantics::lane_types;
use crate::syntax;

#[derive(clap::Args)]
#[command(
    after_help = "Exit status: 0 the run is defined, 1 undefined behaviour, 2 bad usage or input, 3 inconclusive.

Examples:
  irproof run pair.ll --function tgt -- 127
  irproof run vectors.ll --function f --trace -- '<1, poison>' -0.5"
)]
pub struct Args {
    /// Text or bitcode; - is standard input
    file: PathBuf,
    /// The function to run [default: the only one, or @main]
    #[arg(long, value_name = "NAME")]
    function: Option<String>,
    /// Show each instruction's value
    #[arg(long)]
    trace: bool,
    /// How to write the result
    #[arg(long, value_parser = ["text", "json"], default_value = "text")]
    format: String,
    /// One value for each parameter, with or without its type: 7, -0.5, true, null, poison, undef, '<1, 2>'
    #[arg(allow_negative_numbers = true)]
    arguments: Vec<String>,
}

pub fn run(args: Args) -> Result<Status, Error> {
    let module = syntax::load(&args.file)?;
    let function =
        chosen(&module, args.function.as_deref()).map_err(|error| format!("{}: {error}", args.file.display()))?;
    let name = global_name(&function.name);
    if args.arguments.len() != function.params.len() {
        let types = function.params.iter().map(|param| &param.ty).join(", ");
        return Err(format!("{name} takes ({types}), but the number of arguments is {}", args.arguments.len()).into());
    }
    let arguments = args.arguments.iter().zip(&function.params).map(|(text, param)| {
        argument(text, &param.ty).ok_or_else(|| format!("`{text}` is not a value of type {}", param.ty))
    });
    let inputs = Inputs::new(arguments.try_collect()?);
    let trace = match interp::run(&module, function, &inputs) {
        Ok(trace) => trace,
        Err(unsupported) => {
            log(format_args!(
                "{}:{}: unsupported: {}",
                args.file.display(),
                unsupported.span.line,
                unsupported.feature
            ));
            return Ok(Status::Inconclusive);
        }
    };
    trace.approximation.inspect(|what| log(format_args!("note: the run rests on an approximation: {what}")));
    print(&args.describe(function, &trace, Listing::new(function, &trace, &inputs.arguments))?)?;
    Ok(match trace.outcome {
        Outcome::Undefined(..) => Status::Refuted,
        Outcome::OutOfSteps => Status::Inconclusive,
        _ => Status::Success,
    })
}

impl Args {
    fn describe(&self, function: &Function, trace: &Trace, mut listing: Listing) -> Result<String, Error> {
        let blamed =
            function.inst_ids().zip(listing.lines.iter().filter(|line| !line.label)).find(|(_, line)| line.failing);
        let line = match trace.outcome {
            Outcome::Undefined(Some(id), _) => Some(function[id].span.line),
            _ => blamed.map(|(id, _)| function[id].span.line),
        };
        if self.format == "json" {
            let mut object = serde_json::to_value(&listing)?;
            (object["version"], object["name"], object["line"]) =
                (FORMAT_VERSION.into(), (*function.name).into(), line.into());
            return Ok(format!("{object}\n"));
        }
        if !self.trace {
            (listing.lines, listing.path) = (Vec::new(), Vec::new());
        }
        let place = line.map(|line| format!("at {}:{line}\n", self.file.display())).unwrap_or_default();
        Ok(format!("{}{place}", listing.display(&global_name(&function.name).to_string())))
    }
}

fn chosen<'a>(module: &'a Module, name: Option<&str>) -> Result<&'a Function, String> {
    match name.map(|name| name.strip_prefix('@').unwrap_or(name)) {
        Some(name) => pairs::definition(module, name).ok_or_else(|| format!("{} is not defined", global_name(name))),
        None => module.definitions().exactly_one().ok().or(pairs::definition(module, "main")).ok_or_else(|| {
            let names = module.definitions().take(10).map(|function| global_name(&function.name)).join(", ");
            if names.is_empty() {
                "no function is defined".into()
            } else {
                format!("choose a function with --function: {names}")
            }
        }),
    }
}

/// The scalars in order, whatever brackets stand around them. A single one fills every lane.
fn argument(text: &str, ty: &Type) -> Option<Datum> {
    let Ok(lanes) = lane_types(ty) else { return Some(Datum::default()) };
    let text = text.trim().strip_prefix(&format!("{ty} ")).unwrap_or(text);
    let bare = text.replace(['<', '>', '[', ']', '{', '}'], " ");
    let words: Vec<_> = bare.split(',').map(str::trim).collect();
    let fits = words.len() == lanes.len() || words.len() == 1;
    let typed = |(word, ty): (&&str, &&Type)| scalar(word.strip_prefix(&format!("{ty} ")).unwrap_or(word), ty);
    let scalars = words.iter().cycle().zip(&lanes).map(typed);
    scalars.collect::<Option<_>>().filter(|_| fits).map(Datum)
}

fn scalar(word: &str, ty: &Type) -> Option<Scalar> {
    let integer =
        || word.strip_prefix("0x").map_or_else(|| word.parse().ok(), |digits| Integer::from_str_radix(digits, 16).ok());
    match ty {
        Type::Int(width) if let Some(value) = integer() => {
            let needed = if value < 0 { value.signed_bits() } else { value.significant_bits() };
            (needed <= *width).then(|| Scalar::Number(Bits::from_integer(*width, value)))
        }
        Type::Float(format) if let Ok(value) = word.parse() => Some(Scalar::Number(float::from_f64(*format, value))),
        _ => Datum::of(&syntax::parse_constant(word, ty).ok()?)?.0.pop(),
    }
}
