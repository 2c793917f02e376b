//! The miscompilations of LLVM that are kept in `findings/`.

use std::fs;
use std::path::Path;

use irproof::refine::Verdict;

use crate::{check, parse};

#[test]
fn each_kept_finding_is_refuted_and_listed() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let listing = fs::read_to_string(root.join("docs/fuzzing.md")).unwrap();
    let files = walkdir::WalkDir::new(root.join("findings")).into_iter().map(Result::unwrap);
    let paths: Vec<_> = files.filter(|entry| entry.file_type().is_file()).map(|entry| entry.into_path()).collect();
    assert!(!paths.is_empty());
    for path in paths {
        let name = path.strip_prefix(root).unwrap().to_str().unwrap();
        assert!(matches!(check(&parse(&fs::read_to_string(&path).unwrap())), Verdict::Refuted(_)), "{name}");
        assert!(listing.contains(name), "{name} is not listed");
    }
}
