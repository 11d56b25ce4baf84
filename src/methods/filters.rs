//! The classical filters that the papers compare with.

use super::{Method, PublishedProtocol, Recipe, Selection, Trait, plain};
use crate::cohort::Training;
use crate::select::filters::{consistency, gain_ratios, information_gains, relieff_weights, top};

fn by_score(training: &Training, recipe: &Recipe, scores: &[f32]) -> Selection {
    Selection::ranked(top(training, scores, recipe.size()), recipe)
}

pub(crate) static INFO_GAIN: Method = Method {
    id: "info-gain",
    name: "Information gain",
    advice: "For single markers with a clean cut-off: ranks each gene alone.",
    classifier: "shrinkage-lda",
    traits: &[],
    calibration_folds: 3,
    published: Some(PublishedProtocol::LeaveOneOut),
    configure: |_| {
        let description = "Genes were discretised by minimum description length (Fayyad and Irani, 1993) and ranked by their information gain on the class.";
        plain(description, |training, recipe, _| {
            by_score(training, recipe, &information_gains(training))
        })
    },
};

pub(crate) static GAIN_RATIO: Method = Method {
    id: "gain-ratio",
    name: "Gain ratio",
    advice: "For single markers, without favouring genes that need many cut-offs.",
    configure: |_| {
        let description = "Genes were discretised by minimum description length (Fayyad and Irani, 1993) and ranked by their information gain on the class over their own entropy.";
        plain(description, |training, recipe, _| by_score(training, recipe, &gain_ratios(training)))
    },
    ..INFO_GAIN
};

pub(crate) static CONSISTENCY: Method = Method {
    id: "consistency",
    name: "Consistency filter",
    advice: "To see how few genes tell the training patients apart. Often unsteady.",
    configure: |_| {
        let description = "Genes were discretised by minimum description length (Fayyad and Irani, 1993) and added one at a time while they reduced the inconsistency rate (Liu and Setiono, 1996).";
        plain(description, |training, recipe, _| {
            Selection::ranked(consistency(training, recipe.size()), recipe)
        })
    },
    ..INFO_GAIN
};

pub(crate) static RELIEFF: Method = Method {
    id: "relieff",
    name: "ReliefF",
    advice: "When a class has subgroups: favours genes that differ between otherwise similar patients.",
    configure: |_| {
        let description =
            "Genes were ranked by ReliefF with ten neighbours from each class (Kononenko, 1994).";
        plain(description, |training, recipe, _| {
            by_score(training, recipe, &relieff_weights(training))
        })
    },
    traits: &[Trait::PairsSamples],
    ..INFO_GAIN
};
