//! The default method: genes and weights that allow for being used in another laboratory.

use super::{Method, Recipe, Selection, Trait, plain};
use crate::classify::ratio::Contrasts;
use crate::classify::{Allowance, Classifier};
use crate::cohort::Training;
use crate::progress::Task;
use crate::select::continuous::forward_selection;
use crate::select::separation;

const SURVIVAL: &str = "Genes were added one at a time by their Cox score tests, which were moderated to favour genes with a large median absolute deviation and adjusted for shrunk correlations with the genes already taken. Half of the places went to genes that raised the risk and half to genes that lowered it, unless the evidence of a single cohort ran clearly one way.";
const NUMBER: &str = "Genes were added one at a time by their correlation with the outcome within cohorts, which was moderated to favour genes that vary much and adjusted for shrunk correlations with the genes already taken.";

pub(crate) static METHOD: Method = Method {
    id: "recommended",
    name: "Recommended",
    advice: "Start here: accurate, steady and quick on most data, and made to carry over to another laboratory.",
    classifier: "ratio-lda",
    traits: &[Trait::Featured],
    calibration_folds: 10,
    published: None,
    configure: |_| {
        let description = "Classes were compared within each cohort, and genes were added one at a time by how well they separated the pairs of classes still confused. The search favoured large changes and, where genes clearly changed in both directions, ratios of genes, in which a sample's overall level cancels.";
        let others = [SURVIVAL.into(), NUMBER.into()];
        plain(description, select).also_continuous(others, forward_selection)
    },
};

fn select(training: &Training, recipe: &Recipe, _: Task) -> Selection {
    let contrasts = Contrasts::estimate(training);
    let allowance = Allowance::estimate(&contrasts);
    let genes = separation::forward(&contrasts, allowance, recipe.size());
    let classifier = match recipe.classifier {
        Classifier::RatioLda(_) => Classifier::RatioLda(Some(allowance)),
        other => other,
    };
    Selection { classifier, ..Selection::ranked(genes, recipe) }
}
