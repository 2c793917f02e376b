//! Cuts a module down to what some functions refer to.

use indexmap::{IndexMap, IndexSet};

use super::name::mentions;
use super::{
    Attr, Call, CallAttrs, Callee, Constant, ConstantKind, Function, Global, Metadata, Module, Name, Op, Piece, Type,
    Value,
};

impl Module {
    /// A module of these functions and what they refer to, in time linear in its size.
    ///
    /// The functions need not be this module's own; they come last, in the order given. Callees keep their
    /// bodies. Debug information, comdats and named metadata are left out.
    pub fn extract<'a>(&self, functions: impl IntoIterator<Item = &'a Function>) -> Module {
        self.extract_within(functions, usize::MAX).expect("nothing exceeds the limit")
    }

    /// As [`Module::extract`], or `None` once it has met this many instructions and constants.
    pub fn extract_within<'a>(
        &self,
        functions: impl IntoIterator<Item = &'a Function>,
        limit: usize,
    ) -> Option<Module> {
        let roots: Vec<Function> = functions.into_iter().cloned().collect();
        let mut extractor = Extractor {
            from: self,
            into: Module { triple: self.triple.clone(), data_layout: self.data_layout.clone(), ..Module::default() },
            symbols: roots.iter().map(|function| function.name.clone()).collect(),
            allowance: limit,
            nodes: IndexSet::new(),
            types: IndexMap::new(),
        };
        let roots: Vec<_> = roots.into_iter().map(|function| extractor.function(function)).collect();
        extractor.follow_references(roots.len())?;
        let Extractor { mut into, types, .. } = extractor;
        into.types = types.into_values().collect();
        into.globals.sort_by_cached_key(|name, _| self.globals.get_index_of(name));
        into.functions.sort_by_cached_key(|name, _| self.functions.get_index_of(name));
        roots.into_iter().for_each(|function| into.insert(function));
        Some(into)
    }
}

struct Extractor<'a> {
    from: &'a Module,
    into: Module,
    symbols: IndexSet<Name>,
    allowance: usize,
    nodes: IndexSet<u32>,
    types: IndexMap<Name, Type>,
}

impl Extractor<'_> {
    fn follow_references(&mut self, mut copied_symbols: usize) -> Option<()> {
        let mut copied_nodes = 0;
        while self.allowance > 0 {
            if let Some(name) = self.symbols.get_index(copied_symbols) {
                copied_symbols += 1;
                self.copy_symbol(name.clone());
            } else if let Some(&number) = self.nodes.get_index(copied_nodes) {
                copied_nodes += 1;
                if let Some(mut node) = self.from.metadata.get(&number).cloned() {
                    self.metadata(&mut node);
                    self.into.metadata.insert(number, node);
                }
            } else {
                return Some(());
            }
        }
        None
    }

    /// Whether any allowance is left.
    fn spend(&mut self, amount: usize) -> bool {
        self.allowance = self.allowance.saturating_sub(amount);
        self.allowance > 0
    }

    fn copy_symbol(&mut self, name: Name) {
        let from = self.from;
        if let Some(function) = from.functions.get(&name) {
            if self.spend(function.insts.len() + 1) {
                let copy = self.function(function.clone());
                self.into.insert(copy);
            }
        } else if let Some(global) = from.globals.get(&name) {
            let copy = self.global(global.clone());
            self.into.globals.insert(name, copy);
        } else if let Some(text) = from.aliases.get(&name) {
            self.text(text);
            self.into.aliases.insert(name, text.clone());
        }
    }

    fn global(&mut self, mut global: Global) -> Global {
        self.ty(&global.ty);
        global.initializer.iter().for_each(|constant| self.constant(constant));
        self.properties(&mut global.properties);
        self.attachments(&mut global.metadata);
        global
    }

    fn function(&mut self, mut function: Function) -> Function {
        function.params.iter().map(|param| &param.ty).chain([&function.result]).for_each(|ty| self.ty(ty));
        function.personality.iter().for_each(|constant| self.constant(constant));
        self.attrs(&function.attrs);
        self.properties(&mut function.properties);
        self.attachments(&mut function.metadata);
        for id in function.blocks.iter().flat_map(|block| &block.insts) {
            let inst = &mut function.insts[id.index()];
            inst.debug.clear();
            self.ty(&inst.ty);
            self.op(&inst.op);
            inst.operands.iter().filter_map(Value::constant).for_each(|constant| self.constant(constant));
            self.attachments(&mut inst.metadata);
        }
        function
    }

    fn op(&mut self, op: &Op) {
        match op {
            Op::Alloca { element, .. } | Op::GetElementPtr(element) => self.ty(element),
            Op::Call(call) | Op::Invoke(call) => self.call(call),
            Op::Other(other) => other.pieces.iter().for_each(|piece| match piece {
                Piece::Type(ty) => self.ty(ty),
                Piece::Call(call) => self.call(call),
                _ => {}
            }),
            _ => {}
        }
    }

    fn call(&mut self, call: &Call) {
        self.attrs(&call.attrs);
        if let Callee::Global(name) = &call.callee {
            self.symbols.insert(name.clone());
        }
    }

    fn attrs(&mut self, attrs: &CallAttrs) {
        for attr in attrs.params.iter().chain([&attrs.function, &attrs.result]).flat_map(|attrs| &attrs.0) {
            if let Attr::Typed(_, ty) = attr {
                self.ty(ty);
            }
        }
    }

    fn properties(&mut self, properties: &mut Vec<Name>) {
        properties.retain(|text| !text.starts_with("comdat"));
        properties.iter().for_each(|text| self.text(text));
    }

    fn constant(&mut self, constant: &Constant) {
        self.ty(constant.ty());
        match constant.kind() {
            ConstantKind::Aggregate(elements) if self.spend(elements.len()) => {
                elements.iter().for_each(|element| self.constant(element))
            }
            ConstantKind::Bytes(bytes) => drop(self.spend(bytes.len() / 16)),
            ConstantKind::Splat(lane) => self.constant(lane),
            ConstantKind::Global(name) => drop(self.symbols.insert(name.clone())),
            ConstantKind::Expr(expr) => {
                self.op(&expr.op);
                expr.operands.iter().for_each(|operand| self.constant(operand));
            }
            ConstantKind::Metadata(node) => self.metadata(&mut node.clone()),
            ConstantKind::Other(text) => self.text(text),
            _ => {}
        }
    }

    fn ty(&mut self, ty: &Type) {
        match ty {
            Type::Array(_, element) => self.ty(element),
            Type::Struct(body) if body.name.as_ref().is_none_or(|name| !self.types.contains_key(name)) => {
                body.fields.iter().for_each(|field| self.ty(field));
                self.types.extend(body.name.clone().map(|name| (name, ty.clone())));
            }
            Type::Target(text) => self.text(text),
            _ => {}
        }
    }

    /// Follows the names in what is kept as written.
    fn text(&mut self, text: &str) {
        self.symbols.extend(mentions(text, '@'));
        for name in mentions(text, '%') {
            let named = |ty: &&Type| matches!(ty, Type::Struct(body) if body.name.as_ref() == Some(&name));
            self.from.types.iter().find(named).into_iter().for_each(|ty| self.ty(ty));
        }
    }

    fn is_debug_info(&self, node: &Metadata) -> bool {
        let resolved = if let Metadata::Ref(number) = node { self.from.metadata.get(number) } else { Some(node) };
        matches!(resolved, Some(Metadata::Specialized(_)))
    }

    fn attachments(&mut self, attached: &mut Vec<(Name, Metadata)>) {
        attached.retain(|(_, node)| !self.is_debug_info(node));
        attached.iter_mut().for_each(|(_, node)| self.metadata(node));
    }

    fn metadata(&mut self, node: &mut Metadata) {
        match node {
            Metadata::Ref(number) => drop(self.nodes.insert(*number)),
            Metadata::Value(Value::Const(constant)) => self.constant(constant),
            Metadata::Tuple { items, .. } => {
                items.retain(|item| !self.is_debug_info(item));
                items.iter_mut().for_each(|item| self.metadata(item));
            }
            _ => {}
        }
    }
}

impl Function {
    /// A declaration of this function, without what only a definition may have.
    pub fn declaration(&self) -> Function {
        let only_definitions = ["private", "internal", "available_externally", "linkonce", "weak", "dllexport"];
        let only_definitions = |text: &Name| only_definitions.iter().any(|word| text.starts_with(word));
        let is_body = |text: &Name| ["comdat", "prefix", "prologue"].iter().any(|word| text.starts_with(word));
        Function {
            variadic: self.variadic,
            attrs: self.attrs.clone(),
            linkage: self.linkage.iter().filter(|text| !only_definitions(text)).cloned().collect(),
            convention: self.convention.clone(),
            properties: self.properties.iter().filter(|text| !is_body(text)).cloned().collect(),
            span: self.span,
            ..Function::new(self.name.clone(), self.result.clone(), self.params.clone())
        }
    }
}
