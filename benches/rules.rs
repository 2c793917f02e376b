//! Times `irproof prove` on folders of rules, without the cache: `cargo bench --bench rules -- [FOLDER...]`.

use std::collections::BTreeMap;
use std::process::Command;
use std::time::Instant;

use irproof::report::Record;
use itertools::Itertools;

fn main() {
    let mut folders = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect_vec();
    if folders.is_empty() {
        folders.push(concat!(env!("CARGO_MANIFEST_DIR"), "/proofs").into());
    }
    for folder in folders {
        let start = Instant::now();
        let mut prove = Command::new(env!("CARGO_BIN_EXE_irproof"));
        let output = prove.args(["prove", "--no-cache", "--format=json", &folder]).output().expect("irproof runs");
        let seconds = start.elapsed().as_secs_f64();
        let records: Vec<Record> =
            serde_json::Deserializer::from_slice(&output.stdout).into_iter().try_collect().expect("the output is JSON");
        let verdicts: BTreeMap<_, _> =
            records.iter().counts_by(|record| record.verdict.to_string()).into_iter().collect();
        let typings: u64 = records.iter().filter_map(|record| record.typings).sum();
        println!("{folder}: {} rules, {typings} typings, {seconds:.1} s", records.len());
        println!("  {}", verdicts.iter().map(|(verdict, count)| format!("{count} {verdict}")).join(", "));
        for record in records.iter().sorted_by(|a, b| b.seconds.total_cmp(&a.seconds)).take(5) {
            println!("  {:6.2} s  {} ({})", record.seconds, record.name, record.verdict);
        }
    }
}
