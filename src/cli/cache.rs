//! Verdicts from earlier runs, one file for each.
//!
//! An entry is renamed into place and carries a checksum, so that concurrent runs, a kill or a full disk can at
//! worst cause a miss.

use std::fmt::Display;
use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::report::{Conclusion, Record};

/// A run stores only this many verdicts that were quicker to find than a file is to write.
const QUICK_ENTRIES: usize = 1000;
const QUICK_SECONDS: f64 = 0.001;

pub struct Cache {
    folder: PathBuf,
    /// Has taken in the build and the options.
    base: blake3::Hasher,
    timeout: Duration,
    quick_entries: AtomicUsize,
}

pub struct Key(blake3::Hash);

#[derive(Serialize, Deserialize)]
struct Entry {
    record: Record,
    timeout: Duration,
    place: String,
}

impl Cache {
    /// `setting` is all that every verdict of the run depends on, but for the timeout.
    pub fn new(folder: PathBuf, setting: &str, timeout: Duration) -> Cache {
        let base = blake3::Hasher::new_keyed(blake3::hash(setting.as_bytes()).as_bytes());
        Cache { folder, base, timeout, quick_entries: AtomicUsize::new(0) }
    }

    pub fn key(&self, content: impl Display) -> Key {
        Key(self.base.clone().update(content.to_string().as_bytes()).finalize())
    }

    fn path(&self, key: &Key) -> PathBuf {
        let name = key.0.to_hex();
        self.folder.join(&name[..2]).join(&name[2..])
    }

    /// A record that quotes lines is good only for the same `place`, and `unknown` only for no more time.
    pub fn get(&self, key: &Key, place: impl Display) -> Option<Record> {
        let text = fs::read_to_string(self.path(key)).ok()?;
        let (_, body) = text.split_once('\n').filter(|(sum, body)| *sum == checksum(key, body))?;
        let Entry { record, timeout, place: stored } = serde_json::from_str(body).ok()?;
        let in_time = !matches!(record.verdict, Conclusion::Unknown | Conclusion::Bounded) || self.timeout <= timeout;
        (in_time && (!quotes_lines(&record) || stored == digest(place))).then_some(record)
    }

    /// A cache that cannot be written is no error.
    pub fn put(&self, key: &Key, place: impl Display, record: &Record) {
        let is_quick = record.seconds < QUICK_SECONDS;
        if record.transient || is_quick && self.quick_entries.fetch_add(1, Ordering::Relaxed) >= QUICK_ENTRIES {
            return;
        }
        self.write(key, &Entry { record: record.clone(), timeout: self.timeout, place: digest(place) }).ok();
    }

    fn write(&self, key: &Key, entry: &Entry) -> io::Result<()> {
        let (path, body) = (self.path(key), serde_json::to_string(entry)?);
        let folder = path.parent().expect("an entry is in a folder");
        fs::create_dir_all(folder)?;
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(format!("{}\n{body}", checksum(key, &body)).as_bytes())?;
        Ok(file.persist(&path).map(drop)?)
    }
}

pub fn quotes_lines(record: &Record) -> bool {
    matches!(record.verdict, Conclusion::Refuted | Conclusion::Unsupported | Conclusion::Error)
}

fn digest(text: impl Display) -> String {
    blake3::hash(text.to_string().as_bytes()).to_string()
}

fn checksum(key: &Key, body: &str) -> String {
    blake3::keyed_hash(key.0.as_bytes(), body.as_bytes()).to_string()
}
