//! Classifiers. Each treats the classes as equally likely, so that a rare one is not ignored.

mod calibration;
mod lda;
mod lda_scorer;
mod linear;
mod logistic;

pub use calibration::Calibration;
pub use linear::Linear;
pub use logistic::{Logistic, Penalty};

use crate::cohort::{Panel, Training};
use crate::resample::assign_folds;
use crate::stats::Seed;
use lda_scorer::LdaScorer;
use serde::{Deserialize, Serialize};

/// Folds of the cross-validation that scores a subset of genes inside a search.
pub const INNER_FOLDS: usize = 5;

/// A classifier as the user picks it.
pub struct ClassifierChoice {
    pub id: &'static str,
    pub name: &'static str,
    pub advice: &'static str,
    pub classifier: Classifier,
}

pub const CLASSIFIERS: &[ClassifierChoice] = &[
    ClassifierChoice {
        id: "shrinkage-lda",
        name: "Shrinkage LDA",
        advice: "A weighted sum of genes that stays steady with few patients.",
        classifier: Classifier::ShrinkageLda,
    },
    ClassifierChoice {
        id: "lda",
        name: "LDA",
        advice: "The classical linear discriminant; needs many more patients than genes.",
        classifier: Classifier::Lda,
    },
    ClassifierChoice {
        id: "logistic",
        name: "Penalised logistic regression",
        advice: "A weighted sum of genes that does not assume bell-shaped values.",
        classifier: Classifier::Logistic,
    },
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Classifier {
    Lda,
    ShrinkageLda,
    Logistic,
}

/// How badly a subset of genes predicts in inner cross-validation. Both figures run from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Score {
    /// The share of samples called wrongly.
    pub error: f32,
    /// A smooth, class-balanced error that also tells apart subsets with equal `error`.
    pub loss: f32,
}

/// Scores subsets of one panel on fixed folds. It allocates nothing once warm.
pub trait SubsetScorer {
    /// `genes` are distinct positions in the panel; at least one.
    fn score(&mut self, genes: &[u32]) -> Score;
}

/// Each training sample's inner fold.
pub fn inner_folds(training: &Training, seed: Seed) -> Vec<usize> {
    assign_folds(training.labels(), INNER_FOLDS, &mut seed.named("inner folds").rng())
}

impl Classifier {
    /// Fixes any free parameters on the training samples, before a search that will use them.
    pub fn tuned(self, _training: &Training, _seed: Seed) -> Self {
        self
    }

    /// The panel has at least one gene.
    pub fn fit(self, panel: &Panel, _seed: Seed) -> Model {
        match self {
            Self::Lda => Model::Linear(lda::fit(panel, lda::Shrinkage::None)),
            Self::ShrinkageLda => Model::Linear(lda::fit(panel, lda::Shrinkage::LedoitWolf)),
            Self::Logistic => Model::Linear(logistic::fit(panel)),
        }
    }

    /// `folds` come from [`inner_folds`].
    pub fn scorer<'a>(self, panel: &'a Panel, folds: &'a [usize]) -> Box<dyn SubsetScorer + 'a> {
        match self {
            Self::Lda => Box::new(LdaScorer::new(panel, folds, lda_scorer::PLAIN_RIDGE)),
            // Shrinkage LDA stands in for logistic regression, which has no closed form.
            Self::ShrinkageLda | Self::Logistic => {
                Box::new(LdaScorer::new(panel, folds, lda_scorer::SHRUNK_RIDGE))
            }
        }
    }

    /// Scores all of a panel's genes together, even if they outnumber the samples.
    pub fn score_whole(self, panel: &Panel, folds: &[usize]) -> Score {
        match self {
            Self::Lda | Self::ShrinkageLda | Self::Logistic => {
                lda_scorer::score_whole(panel, folds)
            }
        }
    }
}

/// A fitted classifier.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Model {
    Linear(Linear),
}

impl Model {
    /// The evidence for each class, from a sample's standardised values. The highest wins.
    pub fn scores(&self, values: &[f32]) -> Vec<f64> {
        match self {
            Self::Linear(linear) => linear.scores(values),
        }
    }
}
