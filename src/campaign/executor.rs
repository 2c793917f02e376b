//! Runs functions on a real executor, such as `lli`, which reads a program on its standard input.
//!
//! Each result comes back as a function that returns it, so that "is this a result that the source allows?"
//! is asked as any other refinement is, NaN payloads and `freeze` included.

use std::time::Duration;

use itertools::Itertools;

use super::Error;
use super::probe::{self, Dialect};
use crate::generate::{Features, Options};
use crate::interp::{Datum, Inputs, Outcome, Scalar};
use crate::ir::{BlockId, Constant, Function, Inst, Module, Op, Type, global_name};
use crate::num::{Bits, Sign};
use crate::optimizer::{Optimizer, command_line};
use crate::reduce::{Breakdown, BreakdownKind, Subject, Tool, brief_trace, variations};
use crate::refine::Side;

/// The inputs tried for each function, of which the first few that are defined are run.
const TRIED: usize = 24;
const RUN: usize = 8;

/// What has no one right result, or needs more than numbers from the caller.
const NOT_EXECUTED: Features = Features::REWRITE_FLAGS
    .union(Features::UNDEF)
    .union(Features::DENORMAL_MODES)
    .union(Features::TRANSCENDENTALS)
    .union(Features::SHARED_MEMORY)
    .union(Features::CALLS);

/// Prints a number in hexadecimal on a line. It needs no pointer, whose spelling differs among versions.
const PRINT_WORD: &str = "
declare i32 @putchar(i32)

define void @print.word(i64 %word) {
entry:
  br label %digit
digit:
  %shift = phi i64 [ 60, %entry ], [ %next, %digit ]
  %high = lshr i64 %word, %shift
  %low = trunc i64 %high to i32
  %nibble = and i32 %low, 15
  %decimal = icmp ult i32 %nibble, 10
  %base = select i1 %decimal, i32 48, i32 87
  %character = add i32 %nibble, %base
  call i32 @putchar(i32 %character)
  %next = sub i64 %shift, 4
  %last = icmp eq i64 %shift, 0
  br i1 %last, label %done, label %digit
done:
  call i32 @putchar(i32 10)
  ret void
}
";

pub struct Executor(pub Optimizer);

type Run<'a> = (&'a Function, &'a Inputs);

fn is_printable(ty: &Type) -> bool {
    ty.int_width().or(ty.format().map(|format| format.width())).is_some() && !matches!(ty, Type::ScalableVector(..))
}

/// Inputs on which the function returns something other than poison; none if it is not a function of numbers alone.
pub fn defined_inputs(side: Side) -> Vec<Inputs> {
    let Side { function, .. } = side;
    let is_closed = |inst: &Inst| {
        (inst.op.call().is_none() || inst.op.intrinsic().is_some())
            && inst.operands.iter().all(|operand| operand.constant().is_none_or(|constant| !constant.ty().is_pointer()))
    };
    let mut types = function.params.iter().map(|param| &param.ty).chain([&function.result]);
    if !types.all(is_printable) || !function.insts.iter().all(is_closed) {
        return Vec::new();
    }
    let blank = Inputs::new(vec![Datum::default(); function.params.len()]);
    let tried = variations(side, &blank).take(TRIED).unique_by(|inputs| inputs.arguments.clone());
    tried.filter(|inputs| returns_a_number(side, inputs)).take(RUN).collect()
}

fn returns_a_number(side: Side, inputs: &Inputs) -> bool {
    brief_trace(side, inputs).filter(|trace| trace.approximation.is_none()).is_some_and(|trace| {
        matches!(trace.outcome, Outcome::Returned(datum) if datum.0.iter().any(|lane| matches!(lane, Scalar::Number(_))))
    })
}

/// The name under which [`Executor::run_all`] gives the result of a function's nth run.
pub fn result_name(function: &Function, run: usize) -> String {
    format!("{}.{run}", function.name)
}

/// Whether the executor has no code for a library call that it made. That says nothing of the function.
pub fn lacks_a_library(breakdown: &Breakdown) -> bool {
    breakdown.kind == BreakdownKind::Refusal && breakdown.log.contains("Symbols not found")
}

fn printer_name(ty: &Type) -> String {
    format!("@\"print.{ty}\"")
}

/// Prints each lane, in words from the lowest.
fn printer(ty: &Type) -> String {
    let (scalar, width) = (ty.scalar(), ty.scalar_width().unwrap_or(1));
    let padded = width.next_multiple_of(64) + 64;
    let lanes = (0..ty.lanes().unwrap_or(1)).flat_map(|lane| {
        let take = if ty.is_vector() { format!("extractelement {ty} %value, i32 {lane}") } else { format!("freeze {ty} %value") };
        let head = format!(
            "  %lane{lane} = {take}\n  %bits{lane} = bitcast {scalar} %lane{lane} to i{width}\n  \
             %fixed{lane} = freeze i{width} %bits{lane}\n  %wide{lane} = zext i{width} %fixed{lane} to i{}\n",
            padded
        );
        std::iter::once(head).chain((0..width.div_ceil(64)).map(move |word| {
            format!(
                "  %high{lane}.{word} = lshr i{0} %wide{lane}, {1}\n  %word{lane}.{word} = trunc i{0} %high{lane}.{word} to i64\n  \
                 call void @print.word(i64 %word{lane}.{word})\n",
                padded,
                64 * word
            )
        }))
    });
    format!("\ndefine void {}({ty} %value) {{\n{}  ret void\n}}\n", printer_name(ty), lanes.format(""))
}

/// A `main` that makes the calls and prints what they return.
fn driver(runs: &[Run]) -> String {
    let calls = runs.iter().enumerate().map(|(index, (function, inputs))| {
        let arguments = function.params.iter().zip(&inputs.arguments);
        let arguments =
            arguments.map(|(param, datum)| datum.to_constant(&param.ty).unwrap_or_else(|| Constant::zero(&param.ty)));
        let (ty, name) = (&function.result, global_name(&function.name));
        format!(
            "  %r{index} = call {ty} {name}({})\n  call void {}({ty} %r{index})\n",
            arguments.format(", "),
            printer_name(ty)
        )
    });
    let printers = runs.iter().map(|(function, _)| &function.result).unique().map(printer);
    format!("\ndefine i32 @main() {{\n{}  ret i32 0\n}}\n{}{PRINT_WORD}", calls.format(""), printers.format(""))
}

fn read_result<'a>(lines: &mut impl Iterator<Item = &'a str>, ty: &Type) -> Option<Constant> {
    let width = ty.scalar_width()?;
    let mut lane = || {
        let words = (0..width.div_ceil(64))
            .map(|_| Some(Bits::new(64, u64::from_str_radix(lines.next()?.trim(), 16).ok()?.into())));
        let whole = words.collect::<Option<Vec<_>>>()?.into_iter().reduce(|low, high| high.concat(&low))?;
        Some(Scalar::Number(whole.resize(width, Sign::Unsigned)))
    };
    Datum((0..ty.lanes().unwrap_or(1)).map(|_| lane()).collect::<Option<_>>()?).to_constant(ty)
}

fn returning(name: &str, like: &Function, result: Constant) -> Function {
    let mut function = Function::new(name.into(), like.result.clone(), like.params.clone());
    function.add_block(None);
    function.append(BlockId::ENTRY, Inst::new(Op::Ret, Type::Void, [result.into()]));
    function
}

impl Executor {
    fn results(&self, module: &Module, runs: &[Run], timeout: Duration) -> Result<Vec<Constant>, Breakdown> {
        if runs.is_empty() {
            return Ok(Vec::new());
        }
        let output = self.0.run_to_text(&format!("{module}{}", driver(runs)), timeout)?;
        let mut lines = output.lines();
        let results = runs.iter().map(|(function, _)| read_result(&mut lines, &function.result)).collect::<Option<_>>();
        results.ok_or_else(|| Breakdown::new(BreakdownKind::InvalidOutput, "it did not print every result".into()))
    }

    /// The runs of one function stand together.
    pub(super) fn run_all(&self, module: &Module, runs: &[Run], timeout: Duration) -> Result<Module, Breakdown> {
        let mut output = Module { data_layout: module.data_layout.clone(), ..Module::default() };
        let numbers = runs.chunk_by(|a, b| a.0.name == b.0.name).flat_map(|same| 0..same.len());
        for (((function, _), number), result) in runs.iter().zip(numbers).zip(self.results(module, runs, timeout)?) {
            output.insert(returning(&result_name(function, number), function, result));
        }
        Ok(output)
    }

    /// Also leaves out each float format whose library calls the executor lacks.
    pub(super) fn dialect(&self, subject: Subject) -> Result<Dialect, Error> {
        let runs = |body: &str| {
            let module = probe::parse(&format!("define i8 @probe(i8 %a) {{\n{body}\nret i8 %r }}"));
            let inputs = Inputs::new(vec![Datum::number(Bits::one(8))]);
            self.results(&module, &[(&module.functions["probe"], &inputs)], subject.timeout)
        };
        runs("%r = add i8 %a, 1").map_err(|breakdown| Error::Unusable(breakdown.log))?;
        let mut features = Features::all() - NOT_EXECUTED;
        for (feature, ty) in [(Features::HALF, "half"), (Features::BFLOAT, "bfloat"), (Features::FP128, "fp128")] {
            let cast = if feature == Features::FP128 { "fpext" } else { "fptrunc" };
            let body = format!(
                "%w = sitofp i8 %a to double\n%v = fdiv double %w, 3.0\n%x = {cast} double %v to {ty}\n\
                 %y = fdiv {ty} %x, %x\n%r = fptosi {ty} %y to i8"
            );
            features.set(feature, runs(&body).is_ok());
        }
        let newest = runs("%c = icmp samesign ult i8 %a, 5\n%r = zext i1 %c to i8").is_ok();
        let llvm = if newest { Options::NEWEST_LLVM } else { Options::OLDEST_LLVM };
        // The executor supplies the rest of its own machine's layout.
        let data_layout = Some(if cfg!(target_endian = "big") { "E" } else { "e" }.into());
        Ok(Dialect::new(llvm, features, Module { data_layout, ..Module::default() }))
    }
}

impl Tool for Executor {
    fn option(&self) -> String {
        command_line(&["--against", &self.0.to_string()])
    }

    fn run(&self, module: &Module, inputs: &[&Inputs], timeout: Duration) -> Result<Module, Breakdown> {
        let runs = module.definitions().zip(inputs.iter().copied());
        let runs = runs.filter(|&(function, inputs)| {
            is_printable(&function.result) && returns_a_number(Side { module, function }, inputs)
        });
        let runs = runs.collect_vec();
        let mut output = Module { data_layout: module.data_layout.clone(), ..Module::default() };
        for ((function, _), result) in runs.iter().zip(self.results(module, &runs, timeout)?) {
            output.insert(returning(&function.name, function, result));
        }
        Ok(output)
    }

    fn batch_size(&self) -> usize {
        200
    }

    fn binds_inputs(&self) -> bool {
        true
    }

    fn appendix(&self, function: &Function, inputs: &Inputs) -> String {
        format!("\n; `{} < FILE` prints the result that @tgt stands for.{}", self.0, driver(&[(function, inputs)]))
    }
}
