//! `--shard`, and merging with `irproof report`.

use itertools::Itertools;

use crate::support::{Folder, right, wrong};

fn run_shards(folder: &Folder, path: &str, count: u32) -> Vec<Vec<String>> {
    let run =
        |index| folder.run(&format!("irproof check {path} --shard={index}/{count} --format=json | tee {index}.json"));
    (1..=count).map(|index| run(index).verdicts()).collect()
}

#[test]
fn shards_share_out_every_pair_once() {
    let folder = Folder::with(&[("all.ll", &(0..13).map(|n| right(&n.to_string())).join(""))]);
    (0..13).for_each(|n| folder.write(&format!("d/{n}.ll"), right(&n.to_string())));
    for (path, count) in [("all.ll", 3), ("d", 3), ("d", 4)] {
        let shards = run_shards(&folder, path, count);
        assert!(shards.iter().all(|shard| shard.len() >= 13 / count as usize), "{shards:?}");
        assert!(shards.concat().into_iter().sorted().eq((0..13).map(|n| format!("src{n} proved")).sorted()));
        folder.run("irproof report *.json").exits(0).prints("\n13 proved\n");
    }
    folder.run("irproof check all.ll --shard=0/3").exits(2);
}

#[test]
fn a_shard_that_is_missing_or_cut_short_is_named_but_an_empty_one_is_fine() {
    let folder = Folder::with(&[("a.ll", &(0..4).map(|n| right(&n.to_string())).join(""))]);
    run_shards(&folder, "a.ll", 5);
    folder.run("irproof report *.json").exits(0);
    folder.run("irproof report [1345].json").exits(2).logs("shard 2/5 is missing").prints("3 proved");
    run_shards(&folder, "a.ll", 2);
    folder.run("head -1 1.json | irproof report - 2.json").exits(2).logs("shard 1/2 did not run to its end");
}

#[test]
fn the_same_finding_is_reported_once() {
    let folder = Folder::with(&[("a.ll", &(wrong("1") + &wrong("2")))]);
    run_shards(&folder, "a.ll", 2);
    let merged = folder.run("irproof report 1.json 2.json --format=json").exits(1).prints("Also found as src2 in a.ll");
    assert_eq!(merged.verdicts(), ["src1 refuted"]);
}
