//! Joins the JSON results of several runs or shards.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use indexmap::map::Entry;
use itertools::Itertools;
use serde::Deserialize;

use super::{Conclusion, FORMAT_VERSION, Record, Shard};

#[derive(Debug, Default)]
pub struct Merged {
    /// In order of file and line. An error stands for each bad line, and for shards that are missing or cut short.
    pub records: Vec<Record>,
    /// How many findings were the same as another.
    pub duplicates: usize,
    /// The counts of all fuzz campaigns, added up.
    pub campaigns: IndexMap<String, f64>,
}

/// What any line may have, be it a record, a campaign's totals, or the mark of an empty shard.
#[derive(Deserialize)]
struct Envelope {
    version: Option<u32>,
    shard: Option<Shard>,
    #[serde(default)]
    last: bool,
    verdict: Option<Conclusion>,
    generated: Option<u64>,
}

#[derive(Default)]
struct Merger {
    merged: Merged,
    /// Whether each shard ran to its end.
    shards: BTreeMap<Shard, bool>,
}

/// Each input is a file's name and its text.
pub fn merge<'a>(inputs: impl IntoIterator<Item = (&'a str, &'a str)>) -> Merged {
    let mut merger = Merger::default();
    for (file, text) in inputs {
        let error = |line, message: String| Record::new("", file, line).with_error(message);
        if text.trim().is_empty() {
            merger.merged.records.push(error(0, format!("{file} holds no results")));
        }
        for (number, line) in (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()) {
            if let Err(cause) = merger.add(line) {
                merger
                    .merged
                    .records
                    .push(error(number, format!("{file}:{number} is no line of irproof's JSON: {cause}")));
                break;
            }
        }
    }
    merger.finish()
}

impl Merger {
    fn add(&mut self, line: &str) -> Result<(), Box<dyn std::error::Error>> {
        let envelope: Envelope = serde_json::from_str(line)?;
        if let Some(version) = envelope.version.filter(|&version| version != FORMAT_VERSION) {
            return Err(format!("it has format version {version}, and this irproof reads {FORMAT_VERSION}").into());
        }
        if let Some(shard) = envelope.shard {
            *self.shards.entry(shard).or_default() |= envelope.last || envelope.generated.is_some();
        }
        if envelope.verdict.is_some() {
            self.merged.records.push(Record { shard: None, last: false, ..serde_json::from_str(line)? });
        } else if envelope.generated.is_some() {
            let totals: serde_json::Map<_, _> = serde_json::from_str(line)?;
            for (key, value) in totals.into_iter().filter(|(key, _)| !matches!(key.as_str(), "version" | "seed")) {
                value
                    .as_f64()
                    .into_iter()
                    .for_each(|count| *self.merged.campaigns.entry(key.clone()).or_default() += count);
            }
        } else if envelope.shard.is_none() {
            return Err("it has no verdict".into());
        }
        Ok(())
    }

    fn finish(mut self) -> Merged {
        let mut records = std::mem::take(&mut self.merged.records);
        records.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
        let mut distinct = IndexMap::<_, Record>::new();
        for record in records {
            match distinct.entry(identity(&record)) {
                Entry::Vacant(slot) => drop(slot.insert(record)),
                Entry::Occupied(mut first) => {
                    self.merged.duplicates += usize::from(record.verdict == Conclusion::Refuted);
                    if (&first.get().file, &first.get().name) != (&record.file, &record.name) {
                        first.get_mut().notes.push(format!("Also found as {} in {}.", record.name, record.file));
                    }
                }
            }
        }
        self.merged.records = distinct.into_values().chain(self.shard_errors()).collect();
        self.merged
    }

    fn shard_errors(&self) -> Vec<Record> {
        let counts = self.shards.keys().map(|shard| shard.count).unique();
        let expected = counts.flat_map(|count| (1..=count).map(move |index| Shard { index, count }));
        let error = |shard: Shard| {
            let problem = match self.shards.get(&shard) {
                Some(true) => return None,
                Some(false) => "did not run to its end",
                None => "is missing",
            };
            Some(Record::new(format!("shard {shard}"), "shards", 0).with_error(format!("shard {shard} {problem}")))
        };
        expected.filter_map(error).collect()
    }
}

/// Findings are the same if they minimize to the same code; other records if they say the same of the same pair.
fn identity(record: &Record) -> String {
    match &record.reduced {
        Some(text) => text.lines().filter(|line| !line.starts_with(';')).join("\n"),
        None => format!("{:?}", (&record.file, &record.name, record.line, record.summary())),
    }
}
