//! The README, held to the program and to the folder of pages.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::Folder;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const README: &str = include_str!("../../README.md");

fn pages() -> impl Iterator<Item = PathBuf> {
    let entries = fs::read_dir(Path::new(ROOT).join("docs")).unwrap().map(|entry| entry.unwrap().path());
    entries.filter(|path| path.extension().is_some_and(|extension| extension == "md"))
}

#[test]
fn the_report_in_the_readme_is_what_irproof_prints() {
    let session = README.split("```console\n$ ").nth(1).unwrap().split("```").next().unwrap();
    let (command, expected) = session.split_once('\n').unwrap();
    let folder = Folder::with(&[("examples/wrong.ll", include_str!("../../examples/wrong.ll"))]);
    assert_eq!(folder.run(command).exits(1).stdout.trim_end(), expected.trim_end());
}

#[test]
fn the_readme_lists_every_page() {
    for page in pages() {
        assert!(README.contains(&format!("](docs/{})", page.file_name().unwrap().display())), "{}", page.display());
    }
}
