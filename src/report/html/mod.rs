//! One HTML page that needs no other file.

mod graph;

use std::io::{self, Write};

use html_escape::encode_quoted_attribute as escape;

use super::{Explanation, Listing, Record, Tally};

pub(super) fn write(records: &[Record], out: &mut dyn Write) -> io::Result<()> {
    let mut tally = Tally::default();
    records.iter().for_each(|record| tally.add(record.verdict));
    writeln!(out, "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">")?;
    writeln!(out, r#"<meta name="viewport" content="width=device-width, initial-scale=1">"#)?;
    writeln!(out, "<title>irproof: {tally}</title>\n<style>\n{}</style>\n</head>\n<body>", include_str!("page.css"))?;
    let seconds: f64 = records.iter().map(|record| record.seconds).sum();
    writeln!(out, "<header>\n<h1>irproof</h1>\n<p>{} checked in {seconds:.2} s</p>\n<nav>", records.len())?;
    for (verdict, count) in tally.counts() {
        let checkbox = format!(r#"<input type="checkbox" value="{verdict}" checked>"#);
        writeln!(out, r#"<label class="badge {verdict}">{checkbox} {count} {verdict}</label>"#)?;
    }
    writeln!(out, r#"<input type="search" placeholder="Filter by name or file" aria-label="Filter by name or file">"#)?;
    writeln!(out, "</nav>\n</header>\n<main>")?;
    let mut gravest_first: Vec<_> = records.iter().collect();
    gravest_first.sort_by_key(|record| std::cmp::Reverse(record.verdict as u8));
    gravest_first.iter().enumerate().try_for_each(|(position, record)| result(out, record, position < 3))?;
    writeln!(out, "</main>\n<script>\n{}</script>\n</body>\n</html>", include_str!("page.js"))
}

fn result(out: &mut dyn Write, record: &Record, open: bool) -> io::Result<()> {
    let Record { verdict, seconds, .. } = record;
    let line = if record.line > 0 { format!(":{}", record.line) } else { String::new() };
    let heading = format!(
        r#"<span class="badge {verdict}">{verdict}</span> <b>{}</b> <small>{}{line}</small> <time>{seconds:.3} s</time>"#,
        escape(&record.name),
        escape(record.blamed_file()),
    );
    let summary = record.summary();
    if summary == "proved" && record.notes.is_empty() {
        return writeln!(out, r#"<div data-verdict="{verdict}"><div class="heading">{heading}</div></div>"#);
    }
    let open = if open || record.counterexample.is_none() { " open" } else { "" };
    writeln!(out, r#"<details data-verdict="{verdict}"{open}><summary class="heading">{heading}</summary>"#)?;
    writeln!(out, r#"<p class="reason">{}</p>"#, escape(&summary))?;
    record.notes.iter().try_for_each(|note| writeln!(out, r#"<p class="reason">Note: {}</p>"#, escape(note)))?;
    if let Some(explanation) = &record.counterexample {
        counterexample(out, explanation)?;
    }
    if let Some(reduced) = &record.reduced {
        writeln!(out, "<details><summary>The minimized file</summary><pre>{}</pre></details>", escape(reduced))?;
    }
    writeln!(out, "</details>")
}

fn counterexample(out: &mut dyn Write, explanation: &Explanation) -> io::Result<()> {
    if let Some(divergence) = &explanation.divergence {
        writeln!(out, "<p>First difference: {}</p>", escape(divergence))?;
    }
    if !explanation.inputs.is_empty() {
        let inputs: Vec<_> = explanation.inputs.iter().map(ToString::to_string).collect();
        writeln!(out, "<h2>Inputs</h2>\n<pre>{}</pre>", escape(&inputs.join("\n")))?;
    }
    writeln!(out, r#"<div class="sides">"#)?;
    for (side, listing) in [("Source", &explanation.source), ("Target", &explanation.target)] {
        writeln!(out, "<section>\n<h2>{side}</h2>")?;
        run(out, listing)?;
        graph::write(out, listing, &explanation.inputs)?;
        writeln!(out, "</section>")?;
    }
    writeln!(out, "</div>")
}

fn run(out: &mut dyn Write, listing: &Listing) -> io::Result<()> {
    writeln!(out, r#"<table><tr><td colspan="2">{}</td></tr>"#, escape(&listing.header))?;
    for line in &listing.lines {
        let (indent, colon) = if line.label { ("", ":") } else { ("  ", "") };
        let (text, values) = (escape(&line.text), line.values.join(", "));
        writeln!(
            out,
            r#"<tr class="{}"><td>{indent}{text}{colon}</td><td>{}</td></tr>"#,
            graph::class(line),
            escape(&values)
        )?;
    }
    writeln!(out, "</table>")?;
    if listing.path.len() > 1 {
        writeln!(out, "<p>Path: {}</p>", escape(&listing.path.join(" → ")))?;
    }
    let mut facts = listing.effects.iter().chain([&listing.outcome]);
    facts.try_for_each(|fact| writeln!(out, "<p>It {}.</p>", escape(fact)))?;
    listing.cause.iter().try_for_each(|cause| writeln!(out, "<p>Cause: {}.</p>", escape(cause)))
}
