//! Records where Z3 is, so that the tests run without `LD_LIBRARY_PATH`.

fn main() -> Result<(), pkg_config::Error> {
    for folder in pkg_config::Config::new().cargo_metadata(false).probe("z3")?.link_paths {
        println!("cargo::rustc-link-arg=-Wl,-rpath,{}", folder.display());
    }
    Ok(())
}
