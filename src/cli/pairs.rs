//! Decides which files and functions belong together.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::{Error, files, log};
use crate::ir::{DataLayout, Function, Module, global_name};
use crate::refine::Side;

const EXTENSIONS: [&str; 2] = ["ll", "bc"];

/// One file, or a source file with its target file.
pub struct Unit {
    pub source: PathBuf,
    pub target: Option<PathBuf>,
}

/// Two files are a source and a target. Among any others, `X.src.ll` goes with `X.tgt.ll`.
pub fn units(paths: &[PathBuf], each_alone: bool) -> Result<Vec<Unit>, Error> {
    if paths.iter().filter(|path| *path == Path::new("-")).count() > 1 {
        return Err("standard input can be read only once".into());
    }
    if let [source, target] = paths
        && !(each_alone || source.is_dir() || target.is_dir())
    {
        return Ok(vec![Unit { source: source.clone(), target: Some(target.clone()) }]);
    }
    let mut found = Vec::new();
    for path in paths {
        found.extend(files::expand(path, &EXTENSIONS)?);
    }
    let known: HashSet<_> = found.iter().collect();
    let found_twin = |path, half, other| twin(path, half, other).filter(|twin| !each_alone && known.contains(twin));
    let unit = |path| match found_twin(path, "tgt", "src") {
        Some(_) => None,
        None => Some(Unit { source: path.to_owned(), target: found_twin(path, "src", "tgt") }),
    };
    Ok(found.iter().map(PathBuf::as_path).filter_map(unit).collect())
}

/// The file that would go with this one, if its name is that of a half.
pub fn other_half(path: &Path) -> Option<PathBuf> {
    twin(path, "src", "tgt").or_else(|| twin(path, "tgt", "src"))
}

fn twin(path: &Path, half: &str, other: &str) -> Option<PathBuf> {
    let stem = path.with_extension("");
    (stem.extension()? == half).then_some(stem.with_extension(other).with_added_extension(path.extension()?))
}

/// A function and its twin, or why it has none.
pub type Match<'a> = (&'a Function, Result<&'a Function, String>);

pub fn definition<'a>(module: &'a Module, name: &str) -> Option<&'a Function> {
    module.functions.get(name).filter(|function| !function.is_declaration())
}

/// `@src` with `@tgt`, `@src_x` with `@tgt_x`, and so on. A helper such as `@srcloc` needs no twin.
pub fn by_prefix(module: &Module) -> Vec<Match<'_>> {
    let mut twin = String::new();
    let matches = module.definitions().filter_map(|function| {
        let (half, suffix) = function.name.split_at_checked(3)?;
        let other = [("src", "tgt"), ("tgt", "src")].into_iter().find(|(own, _)| *own == half)?.1;
        twin.clear();
        twin.extend([other, suffix]);
        match definition(module, &twin) {
            Some(target) => (half == "src").then_some((function, Ok(target))),
            None if suffix.starts_with(|first: char| first.is_lowercase()) => None,
            None => Some((
                function,
                Err(format!("{} has no {} to go with it", global_name(&function.name), global_name(&twin))),
            )),
        }
    });
    matches.collect()
}

/// Functions of the same name. Those on one side only are noted, if they are `wanted`.
pub fn by_name<'a>(modules: [&'a Module; 2], files: [&str; 2], wanted: impl Fn(&str) -> bool) -> Vec<Match<'a>> {
    let mut matches = Vec::new();
    for side in 0..2 {
        for function in modules[side].definitions() {
            match definition(modules[1 - side], &function.name) {
                Some(twin) => matches.extend((side == 0).then_some((function, Ok(twin)))),
                None if wanted(&function.name) => {
                    log(format_args!("note: {} is defined only in {}", global_name(&function.name), files[side]));
                }
                None => {}
            }
        }
    }
    matches
}

/// Fails if the two cannot be given the same inputs.
pub fn comparable(source: Side, target: Side) -> Result<(), String> {
    let (from, to) = (source.function, target.function);
    let same_params = from.params.iter().map(|param| &param.ty).eq(to.params.iter().map(|param| &param.ty));
    if !same_params || (&from.result, from.variadic) != (&to.result, to.variadic) {
        let (names, types) = ([&from.name, &to.name].map(|name| global_name(name)), [from.ty(), to.ty()]);
        return Err(format!("the signatures differ: {} is {}, but {} is {}", names[0], types[0], names[1], types[1]));
    }
    let (from, to) = (source.module, target.module);
    let essentials = |module| {
        let layout = DataLayout::of(module);
        (layout.big_endian, layout.pointer_width(0))
    };
    if (&from.data_layout, &from.triple) != (&to.data_layout, &to.triple) && essentials(from) != essentials(to) {
        return Err("the data layouts differ in byte order or pointer width".into());
    }
    Ok(())
}
