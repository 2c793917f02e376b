//! Learns what a tool reads, by giving it a line of each version's syntax.

use super::Error;
use crate::generate::{Features, Options};
use crate::ir::{DataLayout, Module, Name};
use crate::reduce::{BreakdownKind, Subject};
use crate::syntax;

/// A function with something that each version was the first to read, the newest first.
const NOVELTIES: [(u32, &str); 6] = [
    (Options::NEWEST_LLVM, "define i1 @probe(i8 %a) {\n%r = icmp samesign ult i8 %a, 5\nret i1 %r }"),
    (19, "define i1 @probe(i8 %a) {\n%r = trunc nuw i8 %a to i1\nret i1 %r }"),
    (18, "define i8 @probe(i8 %a) {\n%r = or disjoint i8 %a, 5\nret i8 %r }"),
    (17, "define float @probe(float nofpclass(nan) %a) {\nret float %a }"),
    (16, "define i8 @probe(ptr %p) {\n%r = atomicrmw uinc_wrap ptr %p, i8 5 monotonic\nret i8 %r }"),
    (15, "define i8 @probe(ptr %p) {\n%q = alloca i8\nstore ptr %q, ptr %p\n%r = load i8, ptr %q\nret i8 %r }"),
];

const PLAIN: &str = "define i8 @probe(i8 %a) {\nret i8 %a }";

#[derive(Clone, Debug)]
pub struct Dialect {
    pub llvm: u32,
    pub features: Features,
    /// What the tool gives a module that has none, as `opt -mtriple` does.
    pub data_layout: Option<Name>,
    pub triple: Option<Name>,
    pub pointer_width: u32,
}

impl Dialect {
    /// Of a tool that works under this module's layout.
    pub fn new(llvm: u32, features: Features, module: Module) -> Dialect {
        let pointer_width = DataLayout::of(&module).pointer_width(0);
        Dialect { llvm, features, data_layout: module.data_layout, triple: module.triple, pointer_width }
    }
}

pub fn parse(text: &str) -> Module {
    syntax::parse(text).expect("a probe is valid IR")
}

/// An error if the tool turns down even the plainest function: the command is then wrong, not the tool.
pub fn dialect(Subject { tool, timeout, .. }: Subject) -> Result<Dialect, Error> {
    let run = |text: &str| tool.run(&parse(text), &[], timeout);
    let output = match run(PLAIN) {
        Ok(output) => output,
        Err(breakdown) if breakdown.kind == BreakdownKind::Refusal => return Err(Error::Unusable(breakdown.log)),
        Err(_) => return Ok(Dialect::new(Options::OLDEST_LLVM, Features::all(), Module::default())),
    };
    let reads = |text: &str| !run(text).is_err_and(|breakdown| breakdown.kind == BreakdownKind::Refusal);
    let llvm = NOVELTIES.iter().find(|(_, text)| reads(text)).map_or(Options::OLDEST_LLVM, |(llvm, _)| *llvm);
    Ok(Dialect::new(llvm, Features::all(), output))
}
