//! What clustering would cost, known before it starts.

use super::{CLUSTERED_GENES, METHOD, linkages};
use crate::methods::{Recipe, Request, Settings};
use crate::select::clusters::{MEMORY_BUDGET, memory_needed};

/// For one pair of genes on one core: each sample's share of its distance, and each tree's work.
const SECONDS_A_SAMPLE: f64 = 0.1e-9;
const SECONDS_A_TREE: f64 = 25e-9;
const MOST_MINUTES: f64 = 120.0;

#[derive(Debug, thiserror::Error)]
pub enum TooCostly {
    #[error(
        "Clustering {genes} genes needs {megabytes} MB, and the limit is {} MB. Set “{}” ({}) to {feasible} or fewer.",
        MEMORY_BUDGET / 1_000_000, CLUSTERED_GENES.label, CLUSTERED_GENES.key
    )]
    Memory { genes: usize, megabytes: u64, feasible: usize },
    #[error(
        "Clustering {genes} genes in each of {folds} folds would take about {minutes:.0} minutes on one core, and the limit is {MOST_MINUTES}. Use fewer repeats, or lower “{}” ({}).",
        CLUSTERED_GENES.label, CLUSTERED_GENES.key
    )]
    Time { genes: usize, folds: usize, minutes: f64 },
}

/// `folds` counts every training set that needs trees of its own.
pub fn check_cost(
    recipe: &Recipe,
    candidates: usize,
    samples: usize,
    folds: usize,
) -> Result<(), TooCostly> {
    if !recipe.grows_trees() {
        return Ok(());
    }
    let genes = candidates.min(CLUSTERED_GENES.value(&recipe.settings));
    let fits = |genes: &usize| memory_needed(*genes, samples) <= MEMORY_BUDGET;
    if !fits(&genes) {
        let feasible = (0..genes).step_by(100).take_while(fits).last().unwrap_or(0);
        let megabytes = memory_needed(genes, samples).div_ceil(1_000_000);
        return Err(TooCostly::Memory { genes, megabytes, feasible });
    }
    let minutes = folds as f64 * seconds(&recipe.settings, genes as f64, samples as f64) / 60.0;
    if minutes > MOST_MINUTES { Err(TooCostly::Time { genes, folds, minutes }) } else { Ok(()) }
}

fn seconds(settings: &Settings, candidates: f64, samples: f64) -> f64 {
    let genes = candidates.min(CLUSTERED_GENES.value(settings));
    let a_pair = samples * SECONDS_A_SAMPLE + linkages(settings).len() as f64 * SECONDS_A_TREE;
    genes * genes / 2.0 * a_pair
}

impl Request {
    /// Seconds on one thread for one training set's gene trees, if it grows any.
    pub fn tree_seconds(&self, candidates: f64, samples: f64) -> Option<f64> {
        let grows_trees = self.method.as_deref()?.trim().eq_ignore_ascii_case(METHOD.id);
        grows_trees.then(|| seconds(&self.settings, candidates, samples))
    }
}
