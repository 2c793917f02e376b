//! Optimizers, workers, disks and pipes that fail.

use std::fs;
use std::process::Stdio;
use std::time::Duration;

use crate::support::{Folder, function, right, too_hard};

/// Gives up after a minute.
fn eventually<T>(mut attempt: impl FnMut() -> Option<T>) -> T {
    let mut attempts = (0..6000).map(|_| attempt().ok_or_else(|| std::thread::sleep(Duration::from_millis(10))));
    attempts.find_map(Result::ok).expect("it never happened")
}

fn has_ended(process: u32) -> Option<()> {
    let is_running = fs::read_to_string(format!("/proc/{process}/stat")).is_ok_and(|stat| !stat.contains(") Z "));
    (!is_running).then_some(())
}

fn children(process: u32) -> Vec<u32> {
    let parent = |id: &u32| {
        let stat = fs::read_to_string(format!("/proc/{id}/stat")).ok()?;
        stat.rsplit(") ").next()?.split(' ').nth(1)?.parse().ok()
    };
    let ids = fs::read_dir("/proc").unwrap().filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok());
    ids.filter(|id| parent(id) == Some(process)).collect()
}

/// Holds an input, and an optimizer that leaves its work to a child that never ends.
fn with_hanging_optimizer() -> Folder {
    Folder::with(&[("a.ll", &function("f", "add i8 %x, 1")), ("hang", "sleep 600 & echo $! > id; mv id child; wait")])
}

fn hanging_child(folder: &Folder) -> u32 {
    eventually(|| fs::read_to_string(folder.path("child")).ok()?.trim().parse().ok())
}

#[test]
fn a_failing_optimizer_is_an_error_that_says_how() {
    let folder = with_hanging_optimizer();
    folder.run("irproof check --opt no-such-opt a.ll").exits(2).logs("`no-such-opt` was not found");
    folder.run("irproof check --opt 'opt-22 -passes=nonsense' a.ll").exits(2).logs("unknown pass name");
    folder.run("irproof check --opt 'sh -c \"kill -ABRT \\$\\$\"' a.ll").exits(2).logs("crashed with signal 6");
    folder.run("irproof check --opt 'head -2' a.ll").exits(2).logs("output is not valid IR");
    folder.run("irproof check --opt 'sh hang' --timeout=1 a.ll").exits(2).logs("did not finish in 1 s");
    let child = hanging_child(&folder);
    eventually(|| has_ended(child));
}

#[test]
fn killing_irproof_ends_its_optimizer() {
    let folder = with_hanging_optimizer();
    let mut irproof = folder.command("exec irproof check --opt 'sh hang' --timeout=600 a.ll").spawn().unwrap();
    let child = hanging_child(&folder);
    irproof.kill().unwrap();
    irproof.wait().unwrap();
    eventually(|| has_ended(child));
}

#[test]
fn a_killed_worker_costs_only_its_own_pair() {
    let folder = Folder::with(&[("a.ll", &[right("1"), too_hard("2"), right("3")].concat())]);
    let mut irproof =
        folder.command("exec irproof check a.ll --jobs=1 --timeout=5").stdout(Stdio::piped()).spawn().unwrap();
    let mut killed = 0;
    while irproof.try_wait().unwrap().is_none() {
        for worker in children(irproof.id()) {
            killed += usize::from(folder.run(&format!("kill -KILL {worker}")).status == 0);
        }
        std::thread::sleep(Duration::from_millis(20));
    }
    let output = irproof.wait_with_output().unwrap();
    let stdout = String::from_utf8(output.stdout).unwrap();
    assert!(killed > 0 && stdout.contains("src2: unknown") && stdout.ends_with("2 proved, 1 unknown\n"), "{stdout}");
    assert_eq!(output.status.code(), Some(3));
}

#[test]
fn killing_irproof_keeps_its_verdicts_and_ends_its_workers() {
    let folder = Folder::with(&[("a.ll", &(right("1") + &too_hard("2")))]);
    let mut irproof = folder.command("exec irproof check a.ll --jobs=1 --timeout=600 > out").spawn().unwrap();
    let workers = eventually(|| Some(children(irproof.id())).filter(|workers| !workers.is_empty()));
    irproof.kill().unwrap();
    irproof.wait().unwrap();
    workers.into_iter().for_each(|worker| eventually(|| has_ended(worker)));
    assert_eq!(fs::read_to_string(folder.path("out")).unwrap(), "a.ll:1: src1: proved\n");
}

#[test]
fn a_full_disk_or_a_closed_pipe_is_an_error() {
    let folder = Folder::with(&[
        ("a.ll", &right("")),
        ("many.ll", &(0..3000).map(|n| right(&n.to_string())).collect::<String>()),
    ]);
    for format in ["text", "json", "junit", "sarif", "html"] {
        folder
            .run(&format!("irproof check a.ll --format={format} > /dev/full"))
            .exits(2)
            .logs("cannot write the results");
    }
    folder.run("irproof check a.ll --format=json").prints("\"cached\":true");
    folder.run("ulimit -f 0; irproof check a.ll --cache-dir=full").exits(0).prints("proved");
    folder.run("irproof check absent.ll 2> /dev/full").exits(2);
    let closed = folder.run("set -o pipefail; irproof check many.ll --format=json --no-cache | head -1");
    assert_eq!(closed.exits(2).logs("cannot write the results").verdicts(), ["src0 proved"]);
}

#[test]
fn an_output_never_overwrites_an_input() {
    let text = include_str!("../../examples/wrong.ll");
    let folder = Folder::with(&[("a.ll", text)]);
    folder.run("ln -s a.ll link.ll");
    for command in [
        "reduce a.ll -o a.ll",
        "reduce a.ll -o link.ll",
        "reduce - -o a.ll < a.ll",
        "opt --passes=casts a.ll -o ./a.ll",
    ] {
        folder.run(&format!("irproof {command}")).exits(2);
        assert_eq!(fs::read_to_string(folder.path("a.ll")).unwrap(), text, "{command}");
    }
}
