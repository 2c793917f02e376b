//! Finds a recent enough Z3 and records its folder, so that the binary runs without `LD_LIBRARY_PATH`.

const OLDEST_Z3: &str = "4.13.3";

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    match pkg_config::Config::new().atleast_version(OLDEST_Z3).cargo_metadata(false).probe("z3") {
        Ok(z3) => {
            for folder in z3.link_paths {
                println!("cargo::rustc-link-arg=-Wl,-rpath,{}", folder.display());
            }
        }
        Err(_) => println!("cargo::error=irproof needs Z3 {OLDEST_Z3} or later. Run `make setup` to install it."),
    }
}
