//! JSON, JUnit, SARIF and HTML.

use serde_json::Value;

use crate::support::{Folder, right, unsupported, wrong};

const ODD: &str = "<script>&']]>";

fn mixed() -> Folder {
    Folder::with(&[("a b.ll", &[right(""), wrong(&format!("_{ODD}\\01")), unsupported("1")].concat())])
}

#[test]
fn json_has_a_version_and_the_documented_fields() {
    let records = mixed().run("irproof check 'a b.ll' --format=json").exits(1).records();
    assert!(
        records.iter().all(|record| record["version"] == 1 && record["file"] == "a b.ll" && record["seconds"].is_f64())
    );
    assert_eq!(records[1]["counterexample"]["inputs"][0]["name"], "%x");
    let manual = include_str!("../../docs/reports.md");
    for object in records.iter().chain([&records[1]["counterexample"], &records[1]["counterexample"]["target"]]) {
        object.as_object().unwrap().keys().for_each(|key| assert!(manual.contains(&format!("`{key}`")), "{key}"));
    }
}

#[test]
fn junit_fails_what_the_exit_status_fails() {
    let folder = mixed();
    let xml = folder.run("irproof check 'a b.ll' --format=junit").exits(1).prints(r#"failures="1" errors="1""#).stdout;
    assert!(xml.contains(r#"tests="3""#) && !xml.contains(ODD) && !xml.contains('\u{1}'), "{xml}");
    folder.run("irproof check 'a b.ll' --format=junit --allow=unsupported").prints(r#"errors="0""#).prints("<skipped");
}

#[test]
fn sarif_points_at_the_instruction() {
    let log: Value = serde_json::from_str(&mixed().run("irproof check 'a b.ll' --format=sarif").stdout).unwrap();
    let describe = |result: &Value| {
        let place = &result["locations"][0]["physicalLocation"];
        format!(
            "{} {} {} {}",
            result["ruleId"], result["level"], place["artifactLocation"]["uri"], place["region"]["startLine"]
        )
    };
    let results: Vec<_> = log["runs"][0]["results"].as_array().unwrap().iter().map(describe).collect();
    assert_eq!(results, [r#""refuted" "error" "a%20b.ll" 14"#, r#""unsupported" "warning" "a%20b.ll" 18"#]);
}

#[test]
fn html_is_one_page_that_keeps_names_as_text() {
    let ran = mixed().run("irproof check 'a b.ll' --format=html").exits(1);
    let page = ran.prints("1 proved").prints("&lt;script&gt;").prints(r#"<g class="failing""#).stdout;
    assert_eq!(page.matches("<script").count(), 1);
    assert!(!["src=", "href=", "url("].iter().any(|link| page.contains(link)));
}

#[test]
fn a_report_from_json_is_the_report_of_the_run() {
    let folder = mixed();
    folder.run("irproof check 'a b.ll' --format=json > a.json");
    for format in ["text", "sarif"] {
        let direct = folder.run(&format!("irproof check 'a b.ll' --format={format}"));
        assert_eq!(folder.run(&format!("irproof report a.json --format={format}")).exits(1).stdout, direct.stdout);
    }
    folder.run("sed 's/\"version\":1/\"version\":2/' a.json | irproof report -").exits(2).logs("format version 2");
    folder.run("irproof report 'a b.ll'").exits(2).logs("a b.ll:1 is no line of irproof's JSON");
}
