//! Puts a source and a target from two modules into one.

use indexmap::IndexMap;

use crate::ir::{Function, Metadata, Module, Name};
use crate::refine::Side;

pub const SOURCE: &str = "src";
pub const TARGET: &str = "tgt";

/// The function with a name of ours, and with nothing that ties it to its old module.
pub fn renamed(function: &Function, name: &str) -> Function {
    Function { name: name.into(), linkage: Vec::new(), properties: Vec::new(), ..function.clone() }
}

/// `@src`, `@tgt` and what they refer to. Where the modules disagree on a name, side `preferred` has its way.
pub fn merge([source, target]: [Side; 2], preferred: usize) -> Module {
    let (mut source_function, mut target_function) =
        (renamed(source.function, SOURCE), renamed(target.function, TARGET));
    name_values(&mut source_function, &mut target_function);
    let mut parts = [source.module.extract([&source_function]), target.module.extract([&target_function])];
    let offset = parts[0].metadata.keys().last().map_or(0, |last| last + 1);
    shift_metadata(&mut parts[1], offset);
    let pair = [(0, SOURCE), (1, TARGET)].map(|(which, name)| parts[which].functions.shift_remove(name));
    parts.rotate_left(preferred);
    let [mut merged, other] = parts;
    merged.metadata.extend(other.metadata);
    for ty in other.types {
        if !merged.types.contains(&ty) {
            merged.types.push(ty);
        }
    }
    add_missing(&mut merged.globals, other.globals);
    add_missing(&mut merged.aliases, other.aliases);
    add_missing(&mut merged.functions, other.functions);
    pair.into_iter().flatten().for_each(|function| merged.insert(function));
    merged
}

fn add_missing<T>(into: &mut IndexMap<Name, T>, from: IndexMap<Name, T>) {
    for (name, item) in from {
        into.entry(name).or_insert(item);
    }
}

/// Gives both sides' parameters the same names, letters where they had numbers, and lets the printer renumber.
fn name_values(source: &mut Function, target: &mut Function) {
    let forget_number =
        |name: &mut Option<Name>| drop(name.take_if(|name| name.bytes().all(|byte| byte.is_ascii_digit())));
    for function in [&mut *source, &mut *target] {
        function.params.iter_mut().for_each(|param| forget_number(&mut param.name));
        function.insts.iter_mut().for_each(|inst| forget_number(&mut inst.name));
        function.blocks.iter_mut().for_each(|block| forget_number(&mut block.name));
    }
    let taken: Vec<Name> = source.params.iter().filter_map(|param| param.name.clone()).collect();
    let mut letters = ('a'..='z').map(|letter| Name::from(letter.to_string())).filter(|letter| !taken.contains(letter));
    for (own, other) in source.params.iter_mut().zip(&mut target.params) {
        own.name = own.name.take().or_else(|| letters.next());
        other.name = own.name.clone();
    }
}

fn shift_metadata(module: &mut Module, offset: u32) {
    fn shift(node: &mut Metadata, offset: u32) {
        match node {
            Metadata::Ref(number) => *number += offset,
            Metadata::Tuple { items, .. } => items.iter_mut().for_each(|item| shift(item, offset)),
            _ => {}
        }
    }
    module.metadata =
        std::mem::take(&mut module.metadata).into_iter().map(|(number, node)| (number + offset, node)).collect();
    let of_functions = module.functions.values_mut().flat_map(|function| {
        function.metadata.iter_mut().chain(function.insts.iter_mut().flat_map(|inst| &mut inst.metadata))
    });
    let attached = of_functions.chain(module.globals.values_mut().flat_map(|global| &mut global.metadata));
    attached.map(|(_, node)| node).chain(module.metadata.values_mut()).for_each(|node| shift(node, offset));
}
