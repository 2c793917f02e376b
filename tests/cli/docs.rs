//! The README and the pages, held to the program and to each other.

use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;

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

/// Campaigns are left out, as they run for as long as they are told to.
#[test]
fn every_command_runs_as_printed() {
    let folder = Folder::with(&[]);
    folder.run(&format!("mkdir examples && cp -r '{ROOT}'/examples/{{*.ll,pairs}} examples")).exits(0);
    let texts = pages().map(|page| fs::read_to_string(page).unwrap()).chain([README.to_owned()]).collect_vec();
    let lines = texts.iter().flat_map(|text| text.split("```").skip(1).step_by(2)).flat_map(str::lines);
    let is_command = |line: &&str| line.starts_with("irproof ") || line.starts_with("opt-22 ");
    let commands = lines.filter(is_command).filter(|line| !line.starts_with("irproof fuzz")).collect_vec();
    assert!(commands.len() > 15, "{commands:?}");
    for command in commands {
        let ran = folder.run(command);
        assert!(ran.status == 0 || ran.status == 1 && command.starts_with("irproof run"), "{command}: {ran:?}");
    }
}
