//! What the views of PAFS, the class tree and the wrappers show.

use crate::classify::Merit;
use crate::cohort::Feature;
use crate::methods::{Recipe, Selection};
use crate::papers::Details;
use crate::select::pafs::{Found, Parameters, Scored};
use crate::stats::summary::mean;
use serde::{Deserialize, Serialize};

/// Its scores are the search's own, and so optimistic.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BestSubsets {
    /// How many genes the search chose from.
    pub pool: usize,
    /// Every subset with the highest MCC, smallest first. The first is the one in use.
    pub subsets: Vec<BestSubset>,
    /// Of the first.
    pub auc: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BestSubset {
    pub genes: Vec<Feature>,
    pub parameters: Parameters,
    #[serde(flatten)]
    pub merit: Merit,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TreeDetails {
    pub nodes: Vec<NodeDetails>,
    /// The class of a sample that no node claims.
    pub last: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NodeDetails {
    pub class: usize,
    /// Of its own class and the later ones.
    pub samples: usize,
    #[serde(flatten)]
    pub best: BestSubsets,
}

impl BestSubsets {
    pub(super) fn of(found: &Found, features: &[Feature]) -> Self {
        let describe = |scored: &Scored| BestSubset {
            genes: scored.genes.iter().map(|&place| features[found.pool[place]].clone()).collect(),
            parameters: scored.parameters,
            merit: scored.merit,
        };
        let subsets = found.best.iter().map(describe).collect();
        Self { pool: found.pool.len(), subsets, auc: found.auc }
    }

    pub(super) fn selection(found: &Found, recipe: &Recipe) -> Selection {
        Selection {
            classifier: found.classifier,
            candidates: found.candidates,
            ..Selection::ranked(found.genes(), recipe)
        }
        .with_details(Details::Subsets(Self::of(found, recipe.features)))
    }

    pub(crate) fn chosen(&self) -> &BestSubset {
        &self.subsets[0]
    }
}

impl TreeDetails {
    pub(crate) fn mean_accuracy(&self) -> f64 {
        mean(self.nodes.iter().map(|node| node.best.chosen().merit.accuracy))
    }
}
