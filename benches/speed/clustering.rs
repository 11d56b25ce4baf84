//! Gene trees, distances included. `benches/peers.py` times AGNES's peer.

use crate::{Job, Work, cohort};
use fewgenes::progress::Task;
use fewgenes::select::clusters::{Forest, Linkage};
use fewgenes::stats::hierarchy::{Pairs, Square, Tree};
use std::hint::black_box;
use std::io::{BufRead, BufReader};

/// On the colon example: 2,000 genes of 62 samples.
pub const AGNES: Job = Job { name: "agnes", unit: "tree", prepare: || on_colon(Tree::average) };
pub const DIANA: Job = Job {
    name: "diana",
    unit: "tree",
    prepare: || on_colon(|pairs| Tree::divisive(&Square::of(&pairs))),
};

/// One fold at the default limit: three trees of 5,000 genes, with their silhouettes.
pub const FOREST: Job = Job { name: "gene-trees", unit: "fold", prepare: forest };

fn on_colon(grow: fn(Pairs) -> Tree) -> Work {
    let file = include_bytes!("../../www/examples/alon/expression.tsv.gz");
    let lines = BufReader::new(flate2::read::GzDecoder::new(&file[..])).lines().skip(1);
    let parse = |line: String| line.split('\t').skip(1).map(|cell| cell.parse().unwrap()).collect();
    let genes: Vec<Vec<f32>> = lines.map(Result::unwrap).map(parse).collect();
    let (values, samples) = (genes.concat(), genes[0].len());
    Box::new(move || {
        black_box(grow(Pairs::of(&values, samples)));
        1
    })
}

fn forest() -> Work {
    let training = cohort::two_classes(80, 5000);
    Box::new(move || {
        let genes = training.candidates().into();
        black_box(Forest::grow(&training, genes, &Linkage::ALL, 101, Task::unwatched(1)));
        1
    })
}
