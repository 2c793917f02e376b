//! Plants each fault of our transforms in turn, and times a campaign on one core until it finds the fault.
//!
//! `cargo bench --bench faults [-- [NAME,...] [SECONDS]]`
//!
//! The faults are the side conditions that code checks. The name `rules` takes those of the rules' `Pre:` lines.

use std::path::Path;
use std::time::Duration;

use irproof::campaign::{self, Config, Hooks, Target};
use irproof::reduce::{Passes, Tool};
use irproof::refine::{self, Side, Verdict};
use irproof::transforms::{self, Fault, Pass};
use strum::IntoEnumIterator;

const SECONDS: f64 = 60.0;

/// As `irproof fuzz --timeout 0.02`: a hunt gains nothing from the proofs that take longer.
const PAIR_TIME: Duration = Duration::from_millis(20);

fn is_right_without_the_fault(pass: Pass, finding: &Path) -> bool {
    let module = irproof::syntax::load(finding).unwrap();
    let sound = Passes { passes: vec![pass], options: Default::default() };
    sound.run(&module, &[], Duration::MAX).is_ok_and(|output| {
        let [source, target] = [&module, &output].map(|module| Side { module, function: &module.functions["src"] });
        let options = refine::Options { timeout: Duration::from_secs(1), ..Default::default() };
        !matches!(refine::check(source, target, &options), Verdict::Refuted(_))
    })
}

/// Prints a row, and says whether the fault was found.
fn hunt(pass: Pass, fault: Fault, time: Duration) -> bool {
    let folder = tempfile::tempdir().unwrap();
    let options = transforms::Options { fault: Some(fault), ..Default::default() };
    let target = Target::Optimizer(Box::new(Passes { passes: vec![pass], options }));
    let check = refine::Options { timeout: PAIR_TIME, ..Default::default() };
    let config = Config { time, findings: 1, check, ..Config::new(folder.path().into()) };
    let hooks = Hooks { interrupted: Default::default(), report: &|_| {} };
    let (counts, findings) = campaign::run(&target, &config, hooks).unwrap();
    let found = findings.iter().any(|path| is_right_without_the_fault(pass, path));
    let outcome = match (found, findings.first()) {
        (true, _) => "found".into(),
        (false, None) => "missed".into(),
        (false, Some(path)) => format!("found something else:\n{}", std::fs::read_to_string(path).unwrap()),
    };
    println!("{:44} {:9} {:7.2}  {outcome}", fault.to_string(), counts.generated, counts.seconds);
    found
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let name = arguments.iter().find(|argument| argument.parse::<f64>().is_err()).map_or("", String::as_str);
    let time = Duration::from_secs_f64(arguments.iter().find_map(|argument| argument.parse().ok()).unwrap_or(SECONDS));
    let is_wanted = |(pass, fault): &(Pass, Fault)| match fault {
        Fault::Guard(_) => name.split(',').any(|name| format!("{pass} {fault}").contains(name)),
        Fault::Precondition(..) => name == "rules",
    };
    let faults = Pass::iter().flat_map(|pass| transforms::faults(pass).into_iter().map(move |fault| (pass, fault)));
    println!("{:44} functions seconds", "fault");
    let found: Vec<bool> = faults.filter(is_wanted).map(|(pass, fault)| hunt(pass, fault, time)).collect();
    println!("{} of {} found", found.iter().filter(|found| **found).count(), found.len());
}
