//! The default method.

use super::{Method, Selection};
use crate::select::relevance::Relevance;

pub static METHOD: Method = Method {
    id: "recommended",
    name: "Recommended",
    advice: "Accurate, steady and quick on most data, with or without known genes.",
    description: "Genes were ranked by their standardised difference between each class and the rest, and the classes took turns to pick.",
    classifier: "shrinkage-lda",
    settings: &[],
    uses_pathways: false,
    calibration_folds: 5,
    published: None,
    select: |training, recipe, _| {
        Selection::ranked(Relevance::of(training).top(training.candidates(), recipe.size()), recipe)
    },
};
