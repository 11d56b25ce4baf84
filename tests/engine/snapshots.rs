//! Every method's held-out predictions, so that they never change by accident.
//!
//! After a change that is meant, run this test with `UPDATE_SNAPSHOTS=1`.

use crate::released::unpack;
use crate::saved::{fewgenes, folder, read};
use fewgenes::catalogue::METHODS;
use fewgenes::classify::CLASSIFIERS;
use sha2::{Digest, Sha256};

const SNAPSHOTS: &str = "tests/fixtures/snapshots.tsv";

#[test]
fn predictions_are_those_of_the_snapshots() {
    let (_folder, path) = folder();
    unpack("0.2.0", &path(""));
    let methods = METHODS.iter().map(|it| format!("--outcome subtype --method {}", it.id));
    let classifiers = CLASSIFIERS
        .iter()
        .map(|it| format!("--outcome response --method mrmr --classifier {}", it.id));
    let others = [
        "--outcome response",
        "--outcome response --outcome toxicity",
        "--outcome response --method moderated-t --scale counts --quantile",
    ];
    let snapshot = |options: String| {
        let (cohort, out) = (path("cohort.tsv"), path("out"));
        let short = "--genes 4 --folds 3 --repeats 1 --permutations 0".split(' ');
        let run = ["run", &cohort, "--out", &out].into_iter().chain(short);
        fewgenes(&run.chain(options.split(' ')).collect::<Vec<_>>()).unwrap();
        let digest = Sha256::digest(read(&path("out/predictions.tsv")));
        format!("{:016x}\t{options}\n", u64::from_be_bytes(digest[..8].try_into().unwrap()))
    };
    let now: String =
        methods.chain(classifiers).chain(others.map(String::from)).map(snapshot).collect();
    if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
        std::fs::write(SNAPSHOTS, &now).unwrap();
    }
    let then = read(SNAPSHOTS);
    let changed: Vec<&str> = now.lines().filter(|line| !then.contains(line)).collect();
    assert!(changed.is_empty(), "{changed:#?}");
}
