//! Writes records in their order as they are finished, and keeps count.

use std::collections::BTreeMap;
use std::io::{self, BufWriter, IsTerminal, Write};

use indicatif::{ProgressBar, ProgressStyle};

use super::options::OutputArgs;
use super::{Error, Status, log};
use crate::report::{Conclusion, FORMAT_VERSION, Format, Record, Shard, Tally};

pub struct Sink {
    output: OutputArgs,
    out: Box<dyn Write + Send>,
    /// The records that wait for an earlier one, by position, each with its text if the format streams.
    waiting: BTreeMap<usize, (Record, Option<String>)>,
    /// For the formats that are written at the end.
    kept: Vec<Record>,
    tally: Tally,
    status: Status,
    wrote_last: bool,
    progress: Option<ProgressBar>,
}

impl Sink {
    pub fn new(output: &OutputArgs, out: Box<dyn Write + Send>) -> Sink {
        Sink {
            output: output.clone(),
            out,
            waiting: BTreeMap::new(),
            kept: Vec::new(),
            tally: Tally::default(),
            status: Status::Success,
            wrote_last: false,
            progress: None,
        }
    }

    pub fn written(&self) -> usize {
        self.tally.total()
    }

    /// Announces more records. On a terminal, this shows a progress bar.
    pub fn expect(&mut self, count: usize) {
        if self.progress.is_none() && count > 1 && io::stderr().is_terminal() {
            let style = ProgressStyle::with_template("{bar:40} {pos}/{len} {elapsed}").expect("the template is valid");
            self.progress = Some(ProgressBar::new(0).with_style(style));
        }
        self.progress.iter().for_each(|bar| bar.inc_length(count as u64));
    }

    /// `text` is the record in the sink's format, which is made outside any lock around the sink.
    pub fn add(&mut self, position: usize, record: Record, text: Option<String>) -> Result<(), Error> {
        self.progress.iter().for_each(|bar| bar.inc(1));
        if position > self.written() {
            self.waiting.insert(position, (record, text));
            return Ok(());
        }
        let mut pending = String::new();
        let mut next = Some((record, text));
        while let Some((record, text)) = next {
            pending += &self.count(record, text);
            next = self.waiting.remove(&self.written());
        }
        let mut write = || self.out.write_all(pending.as_bytes()).and_then(|()| self.out.flush());
        let shares_screen = self.progress.as_ref().filter(|_| io::stdout().is_terminal());
        (if let Some(bar) = shares_screen { bar.suspend(write) } else { write() }).map_err(cannot_write)
    }

    /// Gives the text to write for the record now.
    fn count(&mut self, record: Record, text: Option<String>) -> String {
        self.tally.add(record.verdict);
        self.status = self.status.max(record.status(&self.output.allow));
        self.wrote_last |= record.last;
        let is_error = record.verdict == Conclusion::Error;
        if is_error {
            let show = || log(format_args!("error: {}", record.reason.as_deref().unwrap_or_default()));
            self.progress.as_ref().map_or_else(show, |bar| bar.suspend(show));
        }
        self.kept.extend(text.is_none().then_some(record));
        text.filter(|_| !is_error || self.output.format != Format::Text).unwrap_or_default()
    }

    pub fn finish(mut self, shard: Option<Shard>) -> Result<Status, Error> {
        self.progress.take().inspect(|bar| bar.finish_and_clear());
        let mut out = BufWriter::new(&mut self.out);
        let written = match (self.output.format, shard) {
            (Format::Text, _) if self.tally.total() > 1 => writeln!(out, "{}", self.tally),
            (Format::Json, Some(shard)) if !self.wrote_last => {
                writeln!(out, "{}", serde_json::json!({ "version": FORMAT_VERSION, "shard": shard, "last": true }))
            }
            (format, _) => format.write(&self.kept, &self.output.allow, &mut out),
        };
        written.and_then(|()| out.flush()).map_err(cannot_write)?;
        Ok(self.status)
    }
}

fn cannot_write(error: io::Error) -> Error {
    format!("cannot write the results: {error}").into()
}
