//! The classical filters that the papers compare with.

use super::{Method, PublishedProtocol, Trait, ranker};
use crate::select::filters::{consistency, gain_ratios, information_gains, relieff_weights, top};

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
        ranker(description, |training, size| top(training, &information_gains(training), size))
    },
};

pub(crate) static GAIN_RATIO: Method = Method {
    id: "gain-ratio",
    name: "Gain ratio",
    advice: "For single markers, without favouring genes that need many cut-offs.",
    configure: |_| {
        let description = "Genes were discretised by minimum description length (Fayyad and Irani, 1993) and ranked by their information gain on the class over their own entropy.";
        ranker(description, |training, size| top(training, &gain_ratios(training), size))
    },
    ..INFO_GAIN
};

pub(crate) static CONSISTENCY: Method = Method {
    id: "consistency",
    name: "Consistency filter",
    advice: "To see how few genes tell the training patients apart. Often unsteady.",
    configure: |_| {
        let description = "Genes were discretised by minimum description length (Fayyad and Irani, 1993) and added one at a time while they reduced the inconsistency rate (Liu and Setiono, 1996).";
        ranker(description, consistency)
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
        ranker(description, |training, size| top(training, &relieff_weights(training), size))
    },
    traits: &[Trait::PairsSamples],
    ..INFO_GAIN
};
