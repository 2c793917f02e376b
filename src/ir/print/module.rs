//! Modules and global variables.

use std::fmt::{self, Display, Formatter};

use indexmap::IndexMap;

use super::constant::{attachments, metadata};
use super::instruction::retired_argument;
use super::text::{commas, each, global_name, quoted, struct_body};
use crate::ir::{Call, Callee, Global, Module, Type};

impl Display for Module {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let mut out = Paragraphs { f, started: false };
        let target = [("datalayout", &self.data_layout), ("triple", &self.triple)];
        let target =
            target.into_iter().filter_map(|(key, text)| Some(format!("target {key} = {}", quoted(text.as_ref()?))));
        out.lines(target.chain(self.directives.iter().map(ToString::to_string)))?;
        out.lines(self.types.iter().filter_map(|ty| match ty {
            Type::Struct(body) => Some(format!("{ty} = type {}", struct_body(body))),
            _ => None,
        }))?;
        out.lines(self.globals.values())?;
        out.lines(self.aliases.iter().map(|(name, text)| format!("{} = {text}", global_name(name))))?;
        self.functions.values().try_for_each(|function| out.paragraph(function))?;
        out.lines(undeclared_intrinsics(self).into_iter().map(|(name, call)| declaration(&name, call)))?;
        out.lines(
            self.named_metadata.iter().map(|(name, nodes)| {
                format!("!{name} = !{{{}}}", commas(nodes.iter().map(|node| metadata(node, None))))
            }),
        )?;
        out.lines(self.metadata.iter().map(|(number, node)| format!("!{number} = {}", metadata(node, None))))
    }
}

/// Puts a blank line between the parts that are not empty.
struct Paragraphs<'a, 'b> {
    f: &'a mut Formatter<'b>,
    started: bool,
}

impl Paragraphs<'_, '_> {
    fn paragraph(&mut self, text: impl Display) -> fmt::Result {
        let gap = if std::mem::replace(&mut self.started, true) { "\n" } else { "" };
        write!(self.f, "{gap}{text}")
    }

    fn lines(&mut self, lines: impl Iterator<Item: Display>) -> fmt::Result {
        for (index, line) in lines.enumerate() {
            if index == 0 {
                self.paragraph("")?;
            }
            writeln!(self.f, "{line}")?;
        }
        Ok(())
    }
}

fn undeclared_intrinsics(module: &Module) -> IndexMap<String, &Call> {
    let insts = module.functions.values().flat_map(|function| function.inst_ids().map(|id| &function[id]));
    let named = insts.filter_map(|inst| inst.op.call()).filter_map(|call| match call.callee {
        Callee::Intrinsic(intrinsic) => Some((intrinsic.mangled(&call.ty).to_string(), call)),
        _ => None,
    });
    named.filter(|(name, _)| !module.functions.contains_key(name.as_str())).collect()
}

fn declaration(name: &str, call: &Call) -> String {
    let mut params = call.ty.params.clone();
    if let Some((position, ty, _)) = retired_argument(call) {
        params.insert(position.min(params.len()), ty);
    }
    format!("declare {} @{name}({})", call.ty.result, commas(&params))
}

impl Display for Global {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "{} = ", global_name(&self.name))?;
        if self.initializer.is_none() && !self.linkage.iter().any(|word| matches!(&**word, "external" | "extern_weak"))
        {
            f.write_str("external ")?;
        }
        let words = |late| self.linkage.iter().filter(move |word| (&***word == "externally_initialized") == late);
        let space = each("addrspace(", Some(self.address_space).filter(|&space| space != 0), ") ");
        write!(f, "{}{space}{}", each("", words(false), " "), each("", words(true), " "))?;
        write!(f, "{} {}", if self.constant { "constant" } else { "global" }, self.ty)?;
        if let Some(initializer) = &self.initializer {
            write!(f, " {}", initializer.untyped())?;
        }
        // Attributes, which are all quoted, come last and take no comma.
        let properties = |attribute| self.properties.iter().filter(move |text| text.starts_with('"') == attribute);
        write!(f, "{}{}", each(", ", properties(false), ""), each(", align ", self.align, ""))?;
        write!(f, "{}{}", attachments(", ", &self.metadata), each(" ", properties(true), ""))
    }
}
