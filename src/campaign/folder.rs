//! A campaign's folder. Every file in it is written whole or not at all, so a kill leaves it usable.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::Error;
use super::cause::Cause;
use super::progress::Progress;

const FORMAT: &str = "irproof-fuzz 1";
const CAUSE: &str = "Cause: ";
const TOOL: &str = "Tool: ";

pub struct Folder {
    root: PathBuf,
    /// The option that names the tool. Campaigns on other tools may share the folder.
    tool: String,
    progress: PathBuf,
}

fn short_hash(text: &str) -> String {
    blake3::hash(text.as_bytes()).to_hex()[..8].into()
}

fn at(path: &Path) -> impl Fn(io::Error) -> Error {
    move |error| Error::File(path.into(), error)
}

impl Folder {
    /// `identity` is all that decides which functions the campaign tries.
    pub fn open(root: &Path, tool: &str, identity: &str) -> Result<Folder, Error> {
        let marker = root.join("format");
        let progress = root.join("progress").join(short_hash(&format!("{tool} {identity}")) + ".json");
        let folder = Folder { root: root.into(), tool: tool.replace(char::is_control, " "), progress };
        match fs::read_to_string(&marker) {
            Ok(format) if format.trim() == FORMAT => {}
            Ok(format) => return Err(Error::Format(root.into(), format.trim().chars().take(40).collect(), FORMAT)),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(error) => return Err(at(&marker)(error)),
        }
        for part in ["findings", "progress"].map(|name| root.join(name)) {
            fs::create_dir_all(&part).map_err(at(&part))?;
        }
        folder.write(&marker, &format!("{FORMAT}\n"))?;
        Ok(folder)
    }

    fn write(&self, path: &Path, text: &str) -> Result<(), Error> {
        // Not beside the findings, where a kill would leave it among them.
        let mut draft = tempfile::Builder::new()
            .make_in(self.root.join("progress"), |path| fs::File::create_new(path))
            .map_err(at(path))?;
        draft.write_all(text.as_bytes()).map_err(at(path))?;
        draft.persist(path).map(drop).map_err(|error| at(path)(error.error))
    }

    pub fn load_progress(&self) -> Result<Progress, Error> {
        match fs::read(&self.progress) {
            Ok(bytes) => serde_json::from_slice(&bytes).map_err(|error| at(&self.progress)(error.into())),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Progress::default()),
            Err(error) => Err(at(&self.progress)(error)),
        }
    }

    pub fn save_progress(&self, progress: &Progress) -> Result<(), Error> {
        self.write(&self.progress, &serde_json::to_string(progress).expect("progress is plain data"))
    }

    pub fn finding_path(&self, cause: &Cause) -> PathBuf {
        self.root.join("findings").join(format!(
            "{}-{}.ll",
            cause.slug(),
            short_hash(&format!("{} {cause}", self.tool))
        ))
    }

    /// Where the failure of one case is kept while it is being reduced.
    pub fn unreduced_path(&self, case: &str) -> PathBuf {
        self.root.join("findings").join(format!("unreduced-{}.ll", short_hash(&format!("{} {case}", self.tool))))
    }

    /// The comments by which a later run knows the finding.
    pub fn labels(&self, cause: &Cause) -> [String; 2] {
        [format!("{TOOL}{}", self.tool), format!("{CAUSE}{cause}")]
    }

    pub fn save_finding(&self, path: &Path, text: &str) -> Result<(), Error> {
        self.write(path, text)
    }

    pub fn remove_finding(&self, path: &Path) -> Result<(), Error> {
        fs::remove_file(path)
            .or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(at(path)(error)) })
    }

    /// The causes of this tool's findings.
    pub fn load_causes(&self) -> Result<Vec<Cause>, Error> {
        let findings = self.root.join("findings");
        let paths = fs::read_dir(&findings).map_err(at(&findings))?.flatten().map(|entry| entry.path());
        let texts = paths.filter_map(|path| fs::read_to_string(path).ok());
        let causes = texts.filter_map(|text| {
            let label = |label| text.lines().find_map(|line| line.strip_prefix("; ")?.strip_prefix(label));
            label(CAUSE).filter(|_| label(TOOL) == Some(self.tool.trim_end()))?.parse().ok()
        });
        Ok(causes.collect())
    }
}
