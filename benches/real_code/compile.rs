//! Turns the sources of irproof's dependencies into unoptimized IR, as front ends hand it to an optimizing build.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use itertools::Itertools;
use rayon::prelude::*;
use serde_json::Value;
use walkdir::WalkDir;

/// The folders of C in each package that has any. A version in a folder's name is left out.
const C_FOLDERS: [(&str, &[&str]); 3] = [
    (
        "gmp-mpfr-sys",
        &[
            "gmp/mpz",
            "gmp/mpq",
            "gmp/mpf",
            "gmp/mpn/generic",
            "gmp/rand",
            "gmp/printf",
            "gmp/scanf",
            "gmp/mini-gmp",
            "mpfr/src",
            "mpc/src",
        ],
    ),
    ("rustsat-cadical", &["cppsrc/src"]),
    ("blake3", &["c"]),
];
const GMP_HEADERS: [&str; 6] =
    ["fac_table.h", "fib_table.h", "mp_bases.h", "sieve_table.h", "trialdivtab.h", "mpn/perfsqr.h"];
/// What the configure scripts of MPFR and MPC would find.
const C_DEFINES: [&str; 5] = ["HAVE_STDARG", "HAVE_STDINT_H", "HAVE_INTTYPES_H", "HAVE_LITTLE_ENDIAN", "HAVE_ALLOCA_H"];

/// One translation unit to a module. Those that need more than the headers made here are left out.
pub fn c(folder: &Path) -> Vec<PathBuf> {
    once(folder, |metadata| {
        let root = |name: &str| {
            let package = items(&metadata["packages"]).find(|package| package["name"] == name).unwrap();
            Path::new(text(&package["manifest_path"])).parent().unwrap().to_owned()
        };
        let library = |name| below(&root("gmp-mpfr-sys"), name);
        let configured = configure_gmp(&library("gmp"));
        fs::copy(library("mpfr/src/mparam_h.in"), configured.path().join("mparam.h")).unwrap();
        let includes = [configured.path().into(), configured.path().join("mpn"), library("gmp"), library("mpfr/src")];
        let places = C_FOLDERS.iter().flat_map(|(package, places)| places.iter().map(move |place| (package, place)));
        let files = places.flat_map(|(package, place)| {
            files_in(&below(&root(package), place), ".c").into_iter().map(move |file| (place.replace('/', "-"), file))
        });
        files.collect_vec().into_par_iter().for_each(|(place, file)| {
            let mut clang = Command::new("clang-22");
            clang.args(["-O1", "-Xclang", "-disable-llvm-passes", "-w", "-S", "-emit-llvm"]);
            clang.args(C_DEFINES.map(|name| format!("-D{name}")));
            clang.args(includes.iter().map(|folder| format!("-I{}", folder.display())));
            let output = folder.join(format!("{place}-{}.src.ll", file.file_stem().unwrap().display()));
            if !output.exists() {
                clang.arg(file).arg("-o").arg(output).output().expect("clang-22 is installed");
            }
        });
    })
}

fn configure_gmp(source: &Path) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let flags = ["--disable-assembly", "--disable-shared", "CFLAGS=-O0"];
    succeed(Command::new("sh").arg(source.join("configure")).args(flags).current_dir(&folder));
    succeed(Command::new("make").args(GMP_HEADERS).current_dir(&folder));
    folder
}

/// Every library that needs no other and no build script, with the features that irproof's build gives it.
pub fn rust(folder: &Path) -> Vec<PathBuf> {
    once(folder, |metadata| {
        let leaves = items(&metadata["resolve"]["nodes"]).filter(|node| items(&node["deps"]).next().is_none());
        leaves.collect_vec().into_par_iter().for_each(|node| {
            let package = items(&metadata["packages"]).find(|package| package["id"] == node["id"]).unwrap();
            let target = |kind: &str| items(&package["targets"]).find(|target| target["kind"][0] == kind);
            let (Some(library), None) = (target("lib"), target("custom-build")) else { return };
            let mut rustc = Command::new("rustc");
            rustc.args(["--crate-type=lib", "--emit=llvm-ir", "--cap-lints=allow", "-Copt-level=1"]);
            rustc.args(["-Cno-prepopulate-passes", "-Ccodegen-units=1", "--edition", text(&library["edition"])]);
            rustc.args(items(&node["features"]).map(|feature| format!("--cfg=feature={feature}")));
            rustc.args(["--crate-name", text(&library["name"]), text(&library["src_path"]), "-o"]);
            rustc.arg(folder.join(format!("{}.src.ll", text(&library["name"])))).output().unwrap();
        });
    })
}

/// The modules in the folder, which `compile` fills from Cargo's metadata unless an earlier run finished that.
fn once(folder: &Path, compile: impl FnOnce(&Value)) -> Vec<PathBuf> {
    let finished = folder.join("finished");
    if !finished.exists() {
        eprintln!("compiling into {}", folder.display());
        fs::create_dir_all(folder).unwrap();
        let arguments = ["metadata", "--format-version=1", "--locked", "--filter-platform=host-tuple"];
        let metadata = succeed(Command::new(env!("CARGO")).args(arguments).current_dir(env!("CARGO_MANIFEST_DIR")));
        compile(&serde_json::from_slice(&metadata).unwrap());
        fs::write(finished, "").unwrap();
    }
    files_in(folder, ".src.ll")
}

fn files_in(folder: &Path, ending: &str) -> Vec<PathBuf> {
    let entries = WalkDir::new(folder).max_depth(1).sort_by_file_name().into_iter();
    entries.map(|entry| entry.unwrap().into_path()).filter(|path| path.to_string_lossy().ends_with(ending)).collect()
}

/// The folder at this place, whose first part may go on with a version.
fn below(root: &Path, place: &str) -> PathBuf {
    let (first, rest) = place.split_once('/').unwrap_or((place, ""));
    let mut names = fs::read_dir(root).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    root.join(names.find(|name| name.split('-').next() == Some(first)).unwrap()).join(rest)
}

fn succeed(command: &mut Command) -> Vec<u8> {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}
