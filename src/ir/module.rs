//! Modules and global variables.

use std::collections::BTreeMap;

use indexmap::IndexMap;

use super::{Call, Callee, Constant, Function, Metadata, Name, Span, Type};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Module {
    pub triple: Option<Name>,
    /// As written.
    pub data_layout: Option<Name>,
    /// Named structs, in the order of their definitions.
    pub types: Vec<Type>,
    pub globals: IndexMap<Name, Global>,
    pub functions: IndexMap<Name, Function>,
    pub metadata: BTreeMap<u32, Metadata>,
    pub named_metadata: Vec<(Name, Vec<Metadata>)>,
    /// Aliases and ifuncs, each with its definition as written.
    pub aliases: IndexMap<Name, Name>,
    /// `source_filename`, `module asm` and comdats, each as written.
    pub directives: Vec<Name>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Global {
    pub name: Name,
    pub ty: Type,
    pub constant: bool,
    pub initializer: Option<Constant>,
    pub align: Option<u64>,
    pub address_space: u32,
    /// What stands before `global`, such as `internal`, `thread_local` or `unnamed_addr`, each as written.
    pub linkage: Vec<Name>,
    /// `section`, `comdat`, attributes and the like, each as written.
    pub properties: Vec<Name>,
    pub metadata: Vec<(Name, Metadata)>,
    pub span: Span,
}

impl Module {
    /// Adds the function, or replaces the one with its name.
    pub fn insert(&mut self, function: Function) {
        self.functions.insert(function.name.clone(), function);
    }

    /// Whether a variable, function or alias has this name.
    pub fn defines(&self, name: &str) -> bool {
        self.functions.contains_key(name) || self.globals.contains_key(name) || self.aliases.contains_key(name)
    }

    /// The function that a direct call names, if the module has it.
    pub fn callee(&self, call: &Call) -> Option<&Function> {
        if let Callee::Global(name) = &call.callee { self.functions.get(name) } else { None }
    }

    pub fn definitions(&self) -> impl Iterator<Item = &Function> {
        self.functions.values().filter(|function| !function.is_declaration())
    }

    /// The items of a tuple, written in place or referred to; none for any other node.
    pub fn tuple<'a>(&'a self, node: &'a Metadata) -> &'a [Metadata] {
        let resolved = if let Metadata::Ref(number) = node { self.metadata.get(number) } else { Some(node) };
        match resolved {
            Some(Metadata::Tuple { items, .. }) => items,
            _ => &[],
        }
    }
}
