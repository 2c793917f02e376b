//! JUnit XML: a suite for each file, and a case for each pair or rule.

use std::io::{self, Write};
use std::time::Duration;

use indexmap::IndexMap;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::{Conclusion, Record, Status};

pub(super) fn write(records: &[Record], allowed: &[Conclusion], out: &mut dyn Write) -> io::Result<()> {
    let mut suites = IndexMap::new();
    for record in records {
        let suite = suites.entry(&record.file).or_insert_with(|| TestSuite::new(xml_text(&record.file)));
        suite.add_test_case(case(record, allowed));
    }
    let mut report = Report::new("irproof");
    report.add_test_suites(suites.into_values());
    report.serialize(out).map_err(io::Error::other)
}

fn case(record: &Record, allowed: &[Conclusion]) -> TestCase {
    let mut status = match (record.status(allowed), record.status(&[])) {
        (Status::Refuted, _) => TestCaseStatus::non_success(NonSuccessKind::Failure),
        (Status::Inconclusive | Status::BadInput, _) => TestCaseStatus::non_success(NonSuccessKind::Error),
        (Status::Success, Status::Inconclusive) => TestCaseStatus::skipped(),
        (Status::Success, _) => TestCaseStatus::success(),
    };
    status.set_type(record.verdict.to_string()).set_message(xml_text(&record.summary()));
    status.set_description(xml_text(&record.to_string()));
    let mut case = TestCase::new(xml_text(if record.name.is_empty() { &record.file } else { &record.name }), status);
    case.set_classname(xml_text(&record.file))
        .set_time(Duration::try_from_secs_f64(record.seconds).unwrap_or_default());
    if let Some(reduced) = &record.reduced {
        case.set_system_out(xml_text(reduced));
    } else if record.status(&[]) == Status::Success && record.summary() != "proved" {
        case.set_system_out(xml_text(&record.summary()));
    }
    case
}

/// XML has no way to write these two. `quick_junit` takes care of control characters.
fn xml_text(text: &str) -> String {
    text.replace(['\u{FFFE}', '\u{FFFF}'], "\u{FFFD}")
}
