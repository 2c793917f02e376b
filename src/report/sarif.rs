//! SARIF 2.1.0: a result for each record that is not a plain pass.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::{Conclusion, Record, Status};

const RULES: [(Conclusion, &str); 6] = [
    (Conclusion::Refuted, "The target does not refine the source."),
    (Conclusion::Vacuous, "The source is undefined on every input, or the precondition cannot hold."),
    (Conclusion::Bounded, "There is no counterexample within a bound, and no proof beyond it."),
    (Conclusion::Unknown, "The checker ran out of time or memory, or met an approximation."),
    (Conclusion::Unsupported, "The code uses a feature that the checker does not model."),
    (Conclusion::Error, "The input could not be checked."),
];

pub(super) fn write(records: &[Record], allowed: &[Conclusion], out: &mut dyn Write) -> io::Result<()> {
    let rules = RULES.map(|(verdict, text)| json!({ "id": verdict, "shortDescription": { "text": text } }));
    let shown = records.iter().filter(|record| record.status(&[]) != Status::Success);
    let log = json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": { "name": "irproof", "version": env!("CARGO_PKG_VERSION"), "rules": rules } },
            "results": shown.map(|record| result(record, allowed)).collect::<Vec<_>>(),
        }],
    });
    serde_json::to_writer_pretty(&mut *out, &log)?;
    writeln!(out)
}

fn result(record: &Record, allowed: &[Conclusion]) -> Value {
    let level = match record.status(allowed) {
        Status::Success => "note",
        Status::Inconclusive => "warning",
        Status::Refuted | Status::BadInput => "error",
    };
    let name = if record.name.is_empty() { &record.file } else { &record.name };
    let text = format!("{name}: {}\n\n{}", record.summary(), record.details());
    json!({
        "ruleId": record.verdict,
        "level": level,
        // Braces mark placeholders, and brackets links.
        "message": { "text": text.trim_end().replace('{', "{{").replace('}', "}}").replace("](", "\\](") },
        "locations": [{
            "physicalLocation": {
                "artifactLocation": { "uri": uri(record.blamed_file()) },
                "region": { "startLine": record.line.max(1) },
            },
            "logicalLocations": [{ "name": name }],
        }],
    })
}

fn uri(path: &str) -> String {
    let encode = |byte: u8| match byte {
        _ if byte.is_ascii_alphanumeric() || b"-._~/".contains(&byte) => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    let scheme = if path.starts_with('/') { "file://" } else { "" };
    scheme.to_owned() + &path.trim_start_matches("./").bytes().map(encode).collect::<String>()
}
