//! Finds a recent enough Z3, and gives the build an identity for the cache.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{fs, io};

const OLDEST_Z3: &str = "4.13.3";
const SOURCES: [&str; 4] = ["src", "proofs", "Cargo.toml", "Cargo.lock"];

fn main() -> io::Result<()> {
    match pkg_config::Config::new().atleast_version(OLDEST_Z3).cargo_metadata(false).probe("z3") {
        Ok(z3) => {
            let folder = pkg_config::get_variable("z3", "libdir").ok().filter(|folder| !folder.is_empty());
            let folder = z3.link_paths.first().map(|path| path.display().to_string()).or(folder).unwrap_or_default();
            // Z3 is loaded from there when it is needed, so the binary runs without `LD_LIBRARY_PATH`.
            println!("cargo::rustc-env=IRPROOF_Z3_FOLDER={folder}");
            println!("cargo::rustc-env=IRPROOF_Z3_VERSION={}", z3.version);
            // The tests link it.
            println!("cargo::rustc-link-arg=-Wl,-rpath,{folder}");
        }
        Err(_) => println!("cargo::error=irproof needs Z3 {OLDEST_Z3} or later. Run `make setup` to install it."),
    }
    let mut hasher = DefaultHasher::new();
    for source in SOURCES.iter().map(Path::new).filter(|path| path.exists()) {
        println!("cargo::rerun-if-changed={}", source.display());
        hash_tree(source, &mut hasher)?;
    }
    println!("cargo::rustc-env=IRPROOF_BUILD={:016x}", hasher.finish());
    Ok(())
}

fn hash_tree(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    if !path.is_dir() {
        return fs::read(path).map(|bytes| (path, bytes).hash(hasher));
    }
    let mut entries = fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    entries.sort();
    entries.iter().try_for_each(|entry| hash_tree(entry, hasher))
}
