//! The default method: large, clear changes for steadiness, and good separators for accuracy.

use super::{Method, Recipe, Selection, Trait, plain};
use crate::cohort::Training;
use crate::progress::Task;
use crate::select::relevance::Relevance;
use crate::select::separation;

/// With two classes, six places in ten go to the largest changes. More classes need more separators.
const ANCHORS_IN_TEN: usize = 6;
/// Each class offers this many of its best genes as separators.
const NOMINEES: usize = 30;

pub static METHOD: Method = Method {
    id: "recommended",
    name: "Recommended",
    advice: "Start here: accurate, steady and quick on most data, with or without known genes.",
    classifier: "shrinkage-lda",
    traits: &[Trait::Featured],
    calibration_folds: 10,
    published: None,
    configure: |_| {
        let description = "Part of the signature was filled with the largest fold changes among genes with a clear effect, and the rest by forward selection of the genes that best separated the pairs of classes still confused.";
        plain(description, select)
    },
};

fn select(training: &Training, recipe: &Recipe, _: Task) -> Selection {
    let (size, candidates) = (recipe.size(), training.candidates());
    let relevance = Relevance::of(training);
    let places = size * ANCHORS_IN_TEN / 10 / (training.labels().class_count - 1);
    let anchors = relevance.largest_changes(candidates, places);
    let mut pool = relevance.leaders(candidates, NOMINEES.max(size)).concat();
    pool.extend(&anchors);
    pool.sort_unstable();
    pool.dedup();
    let separators = separation::extend(training, &pool, &anchors, size);
    Selection::ranked(relevance.top(&[anchors, separators].concat(), size), recipe)
}
