//! The statistical workhorses: a test of each gene, and a penalised regression.

use super::{Method, ranker};
use crate::select::{continuous, elastic_net, moderated::moderated_f};
use crate::stats::summary::best;

pub(crate) static MODERATED: Method = Method {
    id: "moderated-t",
    name: "Moderated t or F",
    advice: "For the classical ranking, as in limma. With several classes it may favour the easiest.",
    classifier: "shrinkage-lda",
    traits: &[],
    calibration_folds: 5,
    published: None,
    configure: |_| {
        let description =
            "Genes were ranked by the empirical-Bayes moderated t or F statistic (Smyth, 2004).";
        ranker(description, |training, size| {
            let statistics = moderated_f(training);
            best(training.candidates(), size, |gene| statistics[gene])
        })
    },
};

pub(crate) static ELASTIC_NET: Method = Method {
    id: "elastic-net",
    name: "Elastic net",
    advice: "For larger cohorts: a regression that prefers genes that add to one another.",
    classifier: "logistic",
    configure: |form| {
        let help = "1 is the lasso. Lower values keep correlated genes together, and are steadier.";
        let alpha = form.field("alpha", "Lasso share (α)", help).number(0.5, 0.05..=1.0);
        let description = format!(
            "The penalty of a class-balanced elastic-net logistic regression (Zou and Hastie, 2005) with α = {alpha} was relaxed until enough genes had entered, for each class against the rest."
        );
        let classes = ranker(description, move |view, size| elastic_net::select(view, size, alpha));
        let others = ["Cox", "linear"].map(|kind| format!(
            "The penalty of an elastic-net {kind} regression (Zou and Hastie, 2005) with α = {alpha} was relaxed until enough genes had entered."
        ));
        classes
            .also_continuous(others, move |view, size| continuous::elastic_net(view, size, alpha))
    },
    ..MODERATED
};

pub(crate) static SCORE_TEST: Method = Method {
    id: "score-test",
    name: "Top genes by score test",
    advice: "For the classical ranking of single genes: by Cox score for survival, by correlation for a number, and by F for classes.",
    classifier: "logistic",
    configure: |_| {
        let classes = ranker("Genes were ranked by their F statistic.", |training, size| {
            let moments = training.moments();
            let share = |gene: usize| {
                moments.between[gene] / (moments.between[gene] + moments.within[gene])
            };
            best(training.candidates(), size, share)
        });
        let others = ["Cox score test", "correlation with the outcome"]
            .map(|test| format!("Genes were ranked by their {test}, within cohorts."));
        classes.also_continuous(others, continuous::by_score_test)
    },
    ..MODERATED
};
