//! The limits on clustering, checked before it starts.

use super::CLUSTERED_GENES;
use crate::select::clusters::{MEMORY_BUDGET, memory_needed};

/// For one pair of genes on one core: each sample's share of its distance, and each tree's work.
const SECONDS_A_SAMPLE: f64 = 0.1e-9;
const SECONDS_A_TREE: f64 = 25e-9;
const MOST_MINUTES: f64 = 120.0;

/// `folds` counts every training set that needs trees of its own.
pub(super) fn check(
    genes: usize,
    samples: usize,
    trees: usize,
    folds: usize,
) -> Result<(), String> {
    let (key, label) = CLUSTERED_GENES;
    let fits = |genes: &usize| memory_needed(*genes, samples) <= MEMORY_BUDGET;
    if !fits(&genes) {
        let feasible = (0..genes).step_by(100).take_while(fits).last().unwrap_or(0);
        let (needed, limit) =
            (memory_needed(genes, samples).div_ceil(1_000_000), MEMORY_BUDGET / 1_000_000);
        return Err(format!(
            "Clustering {genes} genes needs {needed} MB, and the limit is {limit} MB. Set “{label}” ({key}) to {feasible} or fewer."
        ));
    }
    let a_pair = samples as f64 * SECONDS_A_SAMPLE + trees as f64 * SECONDS_A_TREE;
    let minutes = folds as f64 * (genes as f64).powi(2) / 2.0 * a_pair / 60.0;
    if minutes > MOST_MINUTES {
        return Err(format!(
            "Clustering {genes} genes in each of {folds} folds would take about {minutes:.0} minutes on one core, and the limit is {MOST_MINUTES}. Use fewer repeats, or lower “{label}” ({key})."
        ));
    }
    Ok(())
}
