//! Results, and the formats in which they are written.

mod explain;
mod explanation;
mod html;
mod junit;
mod merge;
mod record;
mod run;
mod sarif;
mod shard;
mod text;

use std::io::{self, Write};

pub use explanation::{Explanation, Input, Line, Listing};
pub use merge::{Merged, merge};
pub use record::{Conclusion, FORMAT_VERSION, Record, Status, Tally};
pub use shard::Shard;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    /// One object a line
    Json,
    Junit,
    Sarif,
    /// One self-contained page
    Html,
}

impl Format {
    /// One record's text, if this format can be written a record at a time.
    pub fn piece(self, record: &Record) -> Option<String> {
        match self {
            Format::Text => Some(record.to_string()),
            Format::Json => Some(serde_json::to_string(record).expect("a record has only string keys") + "\n"),
            Format::Junit | Format::Sarif | Format::Html => None,
        }
    }

    /// A whole report. `allowed` are the inconclusive verdicts that do not count as failures.
    pub fn write(self, records: &[Record], allowed: &[Conclusion], out: &mut dyn Write) -> io::Result<()> {
        match self {
            Format::Text | Format::Json => records
                .iter()
                .filter_map(|record| self.piece(record))
                .try_for_each(|text| out.write_all(text.as_bytes())),
            Format::Junit => junit::write(records, allowed, out),
            Format::Sarif => sarif::write(records, allowed, out),
            Format::Html => html::write(records, out),
        }
    }
}
