//! Functions, and the names of their values and blocks.

use std::fmt::{self, Display, Formatter};

use rustc_hash::FxHashMap;

use super::constant::{attachments, metadata};
use super::text::{commas, each, ellipsis, global_name, identifier, is_number};
use crate::ir::{BlockId, ConstantKind, Function, InstId, Name, Type, Value};

/// Prints the parts of one function, with the names that its whole text would use.
pub struct Printer<'a> {
    pub(super) function: &'a Function,
    params: Vec<Label<'a>>,
    blocks: Vec<Label<'a>>,
    insts: Vec<Label<'a>>,
}

#[derive(Clone, Copy)]
enum Label<'a> {
    /// Of an instruction that no block lists, or that has no result.
    Absent,
    Number(u32),
    Name(&'a str),
    /// A name that was taken, with the suffix that makes it unique.
    Suffixed(&'a str, u32),
}

impl Display for Label<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Label::Absent => f.write_str("<absent>"),
            Label::Number(number) => number.fmt(f),
            Label::Name(name) => identifier(name).fmt(f),
            Label::Suffixed(name, suffix) => identifier(&format!("{name}.{suffix}")).fmt(f),
        }
    }
}

struct Labeller<'a> {
    next_number: u32,
    /// For each name in the function, the next suffix to try; zero until it is first handed out.
    suffixes: FxHashMap<&'a str, u32>,
}

impl<'a> Labeller<'a> {
    fn new(function: &'a Function) -> Labeller<'a> {
        let names = (function.params.iter().map(|param| &param.name))
            .chain(function.blocks.iter().map(|block| &block.name))
            .chain(function.inst_ids().map(|id| &function[id].name));
        Labeller { next_number: 0, suffixes: names.flatten().map(|name| (&**name, 0)).collect() }
    }

    fn label(&mut self, name: &'a Option<Name>) -> Label<'a> {
        let Some(name) = name.as_deref().filter(|name| !is_number(name)) else {
            self.next_number += 1;
            return Label::Number(self.next_number - 1);
        };
        let mut suffix = self.suffixes[name];
        while suffix > 0 && self.suffixes.contains_key(&*format!("{name}.{suffix}")) {
            suffix += 1;
        }
        self.suffixes.insert(name, suffix + 1);
        if suffix == 0 { Label::Name(name) } else { Label::Suffixed(name, suffix) }
    }
}

impl<'a> Printer<'a> {
    /// Takes time linear in the function: make one and keep it.
    pub fn new(function: &'a Function) -> Printer<'a> {
        let mut labeller = Labeller::new(function);
        let params = function.params.iter().map(|param| labeller.label(&param.name)).collect();
        let mut blocks = Vec::with_capacity(function.blocks.len());
        let mut insts = vec![Label::Absent; function.insts.len()];
        for block in &function.blocks {
            blocks.push(labeller.label(&block.name));
            for &id in block.insts.iter().filter(|&&id| function[id].ty != Type::Void) {
                insts[id.index()] = labeller.label(&function[id].name);
            }
        }
        Printer { function, params, blocks, insts }
    }

    pub(super) fn knows(&self, value: &Value) -> bool {
        match value {
            Value::Param(index) => (*index as usize) < self.params.len(),
            Value::Inst(id) => self.insts.get(id.index()).is_some_and(|label| !matches!(label, Label::Absent)),
            Value::Const(_) => true,
        }
    }

    /// `%x`, or a constant without its type.
    pub fn value(&self, value: &Value) -> impl Display {
        fmt::from_fn(move |f| match value {
            Value::Param(index) => write!(f, "%{}", self.params[*index as usize]),
            Value::Inst(id) => write!(f, "%{}", self.insts[id.index()]),
            Value::Const(constant) => match constant.kind() {
                ConstantKind::Metadata(node) => metadata(node, Some(self)).fmt(f),
                _ => constant.untyped().fmt(f),
            },
        })
    }

    /// `i8 %x`.
    pub fn typed(&self, value: &Value) -> impl Display {
        fmt::from_fn(move |f| write!(f, "{} {}", self.function.type_of(value), self.value(value)))
    }

    /// A block's label, without `%` or `:`.
    pub fn label(&self, block: BlockId) -> impl Display {
        self.blocks[block.index()]
    }

    /// Whether the text has a line for the block's label: all but a numbered entry do.
    pub fn shows_label(&self, block: BlockId) -> bool {
        block != BlockId::ENTRY || !matches!(self.blocks[0], Label::Number(_))
    }

    /// One instruction on one line, without indentation or debug records.
    pub fn inst(&self, id: InstId) -> impl Display {
        fmt::from_fn(move |f| {
            let inst = &self.function[id];
            if inst.ty != Type::Void {
                write!(f, "%{} = ", self.insts[id.index()])?;
            }
            self.operation(f, inst)?;
            attachments(", ", &inst.metadata).fmt(f)
        })
    }

    /// The `define` or `declare` line, without the brace.
    pub fn header(&self) -> impl Display {
        fmt::from_fn(move |f| {
            let function = self.function;
            let attached = attachments(" ", &function.metadata);
            if function.is_declaration() { write!(f, "declare{attached} ") } else { f.write_str("define ") }?;
            let prefixes = each("", function.linkage.iter().chain(&function.convention), " ");
            write!(f, "{prefixes}{}{} ", each("", &function.attrs.result.0, " "), function.result)?;
            let params = commas((0..function.params.len()).map(|index| self.param(index)));
            let rest = ellipsis(function.variadic, function.params.len());
            write!(f, "{}({params}{rest})", global_name(&function.name))?;
            let properties = |early| function.properties.iter().filter(move |text| precedes_attributes(text) == early);
            let attrs = each(" ", &function.attrs.function.0, "");
            write!(f, "{}{attrs}{}", each(" ", properties(true), ""), each(" ", properties(false), ""))?;
            each(" personality ", &function.personality, "").fmt(f)?;
            if function.is_declaration() { Ok(()) } else { attached.fmt(f) }
        })
    }

    fn param(&self, index: usize) -> impl Display {
        fmt::from_fn(move |f| {
            let attrs = self.function.attrs.params.get(index).map_or(&[][..], |attrs| &attrs.0);
            write!(f, "{}{}", self.function.params[index].ty, each(" ", attrs, ""))?;
            if self.function.is_declaration() { Ok(()) } else { write!(f, " %{}", self.params[index]) }
        })
    }

    fn block(&self, f: &mut Formatter, block: BlockId) -> fmt::Result {
        if self.shows_label(block) {
            writeln!(f, "{}{}:", if block == BlockId::ENTRY { "" } else { "\n" }, self.label(block))?;
        }
        for &id in &self.function[block].insts {
            for record in &self.function[id].debug {
                let arguments = record.arguments.iter().map(|node| metadata(node, Some(self)));
                writeln!(f, "    #{}({})", record.kind, commas(arguments))?;
            }
            writeln!(f, "  {}", self.inst(id))?;
        }
        Ok(())
    }
}

fn precedes_attributes(property: &str) -> bool {
    property.ends_with("unnamed_addr") || property.starts_with("addrspace")
}

/// The function alone, ending in a newline. Only a module's text declares what it refers to.
impl Display for Function {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let printer = Printer::new(self);
        if self.is_declaration() {
            return writeln!(f, "{}", printer.header());
        }
        writeln!(f, "{} {{", printer.header())?;
        self.block_ids().try_for_each(|block| printer.block(f, block))?;
        f.write_str("}\n")
    }
}
