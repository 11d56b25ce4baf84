//! k top-scoring pairs, for a model that travels to another platform.

use super::{Method, Recipe, Selection, plain};
use crate::classify::Pairs;
use crate::cohort::Training;
use crate::progress::Task;
use crate::select::relevance::Relevance;

/// Pairs are sought among this many of the most relevant genes.
const POOL: usize = 150;

pub(crate) static METHOD: Method = Method {
    id: "tsp",
    name: "Top-scoring pairs",
    advice: "To score patients from another chip or assay: asks only which gene of a pair is higher. Not for z-scores.",
    classifier: "pairs",
    traits: &[],
    calibration_folds: 5,
    published: None,
    configure: |_| {
        let description = "Among the most relevant genes, the disjoint pairs whose order within a sample differed most between the classes were chosen (k top-scoring pairs; Tan et al., 2005).";
        plain(description, select)
    },
};

fn select(training: &Training, recipe: &Recipe, _: Task) -> Selection {
    let ranked = Relevance::measure(training).top(training.candidates(), POOL.max(recipe.size()));
    // The order of two probes of one gene means nothing on another platform.
    let mut seen = std::collections::BTreeSet::new();
    let pool: Vec<usize> =
        ranked.into_iter().filter(|&gene| seen.insert(recipe.features[gene].name())).collect();
    let pairs = Pairs::choose(&training.panel(&pool), recipe.size() / 2);
    let genes = pairs.into_iter().flatten().map(|place| pool[place]).collect();
    Selection {
        candidates: (pool.len() * (pool.len() - 1) / 2) as u64,
        ..Selection::ranked(genes, recipe)
    }
}
