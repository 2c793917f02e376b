//! The functions under `inputs/PASS/`. One named `keep_...` must stay as it is, and any other must change.
//!
//! In a `.ll.in` file, a line `; For: a/b in 1/2 3/4` repeats the paragraph under it with `$a` and `$b` replaced,
//! as in a rule. Above the data layout it repeats the whole file.

use std::path::{Path, PathBuf};

use irproof::ir::{Function, Module};
use irproof::syntax;
use irproof::transforms::{self, Options, Pass, Step};
use itertools::Itertools;

pub struct Input {
    pub module: Module,
    pub function: Function,
}

impl Input {
    pub fn parse(text: &str) -> Input {
        let module = syntax::parse(text).unwrap_or_else(|error| panic!("{error}\n{text}"));
        let function = module.definitions().next().expect("the text defines a function").clone();
        Input { module, function }
    }

    pub fn after(&self, pass: Pass) -> (Function, Vec<Step>) {
        let mut function = self.function.clone();
        let steps = transforms::run(pass, &self.module, &mut function, &Options::default());
        (function, steps)
    }
}

/// The text of each file in a folder of the project.
pub fn files(folder: impl AsRef<Path>) -> Vec<(PathBuf, String)> {
    let entries = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder).read_dir().unwrap();
    let paths = entries.map(|entry| entry.unwrap().path()).sorted();
    paths.map(|path| (path.clone(), std::fs::read_to_string(path).unwrap())).collect()
}

pub fn of(pass: Pass) -> Vec<Input> {
    let texts = files(format!("tests/transforms/inputs/{pass}"))
        .into_iter()
        .flat_map(|(path, text)| if path.extension().unwrap() == "in" { one_function_each(&text) } else { vec![text] });
    let inputs = |text: String| {
        let Input { module, .. } = Input::parse(&text);
        module.definitions().map(|function| Input { module: module.clone(), function: function.clone() }).collect_vec()
    };
    texts.flat_map(inputs).collect()
}

fn one_function_each(text: &str) -> Vec<String> {
    let (functions, headers): (Vec<&str>, Vec<&str>) = text.split("\n\n").partition(|part| part.contains("define "));
    functions.iter().flat_map(|function| expand(&format!("{}\n{function}", headers.join("\n")))).collect()
}

fn expand(template: &str) -> Vec<String> {
    let headers = template.lines().filter_map(|line| line.strip_prefix("; For: ")?.split_once(" in "));
    headers.fold(vec![template.into()], |texts, (names, tuples)| {
        let substitute = |(text, tuple): (&String, String)| {
            let values = tuple.split('/').map(|value| if value == "_" { "" } else { value });
            names
                .split('/')
                .zip(values)
                .fold(text.clone(), |text, (name, value)| text.replace(&format!("${name}"), value))
        };
        texts.iter().cartesian_product(shlex::split(tuples).unwrap()).map(substitute).collect()
    })
}
