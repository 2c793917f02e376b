//! Finds input files, and writes output files.

use std::fs;
use std::io::Write;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::Error;

/// The path itself, or if it is a folder the files below it that have one of these extensions, in order of name.
pub fn expand(path: &Path, extensions: &[&str]) -> Result<Vec<PathBuf>, Error> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let mut files = Vec::new();
    for entry in WalkDir::new(path).follow_links(true).sort_by_file_name() {
        let entry = match entry {
            Err(error) if error.loop_ancestor().is_some() => continue,
            entry => entry?,
        };
        let extension = entry.path().extension().unwrap_or_default();
        if entry.file_type().is_file() && extensions.iter().any(|wanted| extension.eq_ignore_ascii_case(wanted)) {
            files.push(entry.into_path());
        }
    }
    if files.is_empty() {
        return Err(format!("nothing to check: there is no .{} file in {}", extensions[0], path.display()).into());
    }
    Ok(files)
}

/// Fails if the output is one of the inputs, under whatever name.
pub fn refuse_overwrite(output: &Path, inputs: &[impl AsRef<Path>]) -> Result<(), Error> {
    let identity =
        |path: &Path| fs::metadata(path).ok().filter(|file| file.is_file()).map(|file| (file.dev(), file.ino()));
    let source = |path: &Path| identity(if path == "-" { Path::new("/dev/stdin") } else { path });
    match identity(output) {
        Some(file) if inputs.iter().any(|input| source(input.as_ref()) == Some(file)) => {
            Err(format!("{} is an input, and will not be overwritten", output.display()).into())
        }
        _ => Ok(()),
    }
}

/// Writes a whole file or leaves the old one. `-` is standard output.
pub fn write(path: &Path, text: &str) -> Result<(), Error> {
    let replace = || {
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let folder = target.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."));
        let mut file = tempfile::Builder::new().permissions(fs::Permissions::from_mode(0o666)).tempfile_in(folder)?;
        file.write_all(text.as_bytes())?;
        Ok(file.persist(&target).map(drop)?)
    };
    let written = match fs::metadata(path) {
        _ if path == "-" => std::io::stdout().write_all(text.as_bytes()).and_then(|()| std::io::stdout().flush()),
        Ok(device) if !device.is_file() => fs::write(path, text),
        _ => replace(),
    };
    let name = if path == "-" { "the results".into() } else { path.to_string_lossy() };
    written.map_err(|error| format!("cannot write {name}: {error}").into())
}
