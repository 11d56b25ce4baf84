//! Classifiers that learn all the labels together. Each gives, for every label, the log of how
//! much likelier a sample's values are with the label than without it.

mod bp_mll;
mod ml_knn;

pub use bp_mll::BpMll;
pub use ml_knn::MlKnn;

use super::{Classifier, Linear, Model};
use crate::cohort::{Labels, Panel};
use crate::stats::Seed;

impl Classifier {
    /// A model of every outcome of the panel. With no gene, it picks each one's largest class.
    pub(crate) fn fit_outcomes(self, panel: &Panel, seed: Seed) -> Model {
        match self {
            _ if panel.labels.outcomes.len() == 1 => self.fit_one(panel, seed),
            Self::MlKnn | Self::BpMll if panel.genes() > 0 => {
                Model::Together { model: self.fit(panel, seed).into() }
            }
            _ => self.fit_apart(panel, seed),
        }
    }

    /// The baseline in which no outcome learns from another. The panel has several, and a gene.
    pub(crate) fn fit_binary_relevance(self, panel: &Panel, seed: Seed) -> Model {
        match self {
            Self::MlKnn => Model::Together { model: Model::MlKnn(MlKnn::voting(panel)).into() },
            _ => self.fit_apart(panel, seed),
        }
    }

    fn fit_apart(self, panel: &Panel, seed: Seed) -> Model {
        let mut alone = panel.clone();
        let fit = |labels: Labels| {
            alone.labels = labels;
            self.fit_one(&alone, seed)
        };
        Model::Apart { models: panel.labels.each_outcome().map(fit).collect() }
    }

    fn fit_one(self, panel: &Panel, seed: Seed) -> Model {
        match panel.genes() {
            0 => Model::Linear(Linear::majority(&panel.labels.counts())),
            _ => self.fit(panel, seed),
        }
    }
}
