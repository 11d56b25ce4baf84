//! The permutation test: could the whole procedure do this well on meaningless labels?

use super::{Experiment, Learnable};
use crate::methods::Recipe;
use crate::progress::{Cancelled, Stage, Task};
use crate::resample::{Split, cross_validation, permute, permute_within};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

pub const SIGNIFICANCE: f64 = 0.05;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    /// Absent when untested, or when so few permutations were allowed that none could show a signal.
    pub signal: Option<bool>,
    pub p_value: Option<f64>,
    /// How many were run: fewer than allowed when the answer was no.
    pub permutations: usize,
}

impl Verdict {
    /// Compares the statistic of one cross-validation on the real outcomes with that on permuted ones.
    /// Also returns the subsets scored.
    pub fn test<Y: Learnable>(
        experiment: Experiment<Y>,
        recipe: &Recipe,
        folds: usize,
        permutations: usize,
        task: Task,
    ) -> Result<(Self, u64), Cancelled> {
        if permutations == 0 {
            return Ok((Self::default(), 0));
        }
        let stage = Stage::begin(
            "Checking against shuffled outcomes",
            (permutations + 1) * folds,
            task.watcher,
        );
        let split =
            |outcome: &Y, task: Task| cross_validation(outcome, folds, 1, task.seed.named("folds"));
        // Gene trees cost far more than the rest and ignore the labels, so their folds are kept.
        let kept = recipe.grows_trees().then(|| split(experiment.outcome, task.named("real")));
        let grow = |split: &Split| {
            let grown = experiment
                .in_fold(split, |fold| recipe.with_trees(&fold.training.by_stratum(), task));
            Some((split.fold, grown?))
        };
        let grown = experiment.side_by_side(kept.as_deref().unwrap_or_default(), grow);
        let grown: BTreeMap<usize, Recipe> = grown.into_iter().flatten().collect();
        let statistic = |outcome: &Y, task: Task| {
            let splits = kept.clone().unwrap_or_else(|| split(outcome, task));
            let results = Experiment { outcome, ..experiment }.in_folds(
                &splits,
                &stage,
                task,
                |fold, task| {
                    let recipe = grown.get(&fold.split.fold).unwrap_or(recipe);
                    let mut fit = Y::fit_uncalibrated(recipe, &fold.training, task);
                    // Priors differ between folds, and would add noise to the pooled ranking.
                    for calibration in fit.predictor.calibrations_mut() {
                        calibration.priors.fill(1.0);
                        calibration.slope *= UNSATURATED;
                    }
                    (fold.predict(&fit.predictor), fit.selection.candidates)
                },
            )?;
            let (predictions, candidates): (Vec<_>, Vec<u64>) = results.into_iter().unzip();
            Ok((outcome.statistic(&predictions.concat()), candidates.iter().sum::<u64>()))
        };
        let permuted = |index: usize| {
            let task = task.named("permuted").at(index);
            let outcome = match &kept {
                Some(splits) => permute_within(experiment.outcome, splits, &mut task.seed.rng()),
                None => permute(experiment.outcome, &mut task.seed.rng()),
            };
            statistic(&outcome, task)
        };
        let (observed, mut candidates) = statistic(experiment.outcome, task.named("real"))?;

        let (mut done, mut matched) = (0, 0);
        while done < permutations {
            let room = (experiment.profiles.folds_at_once() / folds).max(1);
            let batch = done..permutations.min(done + room.min(2 * rayon::current_num_threads()));
            for (statistic, scored) in
                batch.into_par_iter().map(permuted).collect::<Result<Vec<_>, Cancelled>>()?
            {
                done += 1;
                candidates += scored;
                matched += usize::from(statistic >= observed - 1e-12);
                let p_value = early_p_value(matched, done, permutations);
                if p_value.is_some() {
                    return Ok((
                        Self { signal: Some(false), p_value, permutations: done },
                        candidates,
                    ));
                }
            }
        }
        let decisive = decisive(permutations);
        let p_value = Some((matched + 1) as f64 / (permutations + 1) as f64);
        Ok((
            Self { signal: (decisive > 0).then_some(matched < decisive), p_value, permutations },
            candidates,
        ))
    }
}

/// When this many permutations match the real labels, the answer must be no.
fn decisive(permutations: usize) -> usize {
    (SIGNIFICANCE * (permutations + 1) as f64 + 1e-9) as usize
}

/// Besag and Clifford: stop once the answer must be no, unless their p-value would say yes.
fn early_p_value(matched: usize, done: usize, permutations: usize) -> Option<f64> {
    let share = matched as f64 / done as f64;
    let is_decided = (1..=matched).contains(&decisive(permutations));
    (is_decided && done < permutations && share > SIGNIFICANCE).then_some(share)
}

/// Uncalibrated scores can be so large that their probabilities would round to ties at 0 and 1.
const UNSATURATED: f64 = 0.1;

#[cfg(test)]
mod tests {
    use super::early_p_value;

    #[test]
    fn an_early_no_never_comes_with_a_significant_p_value() {
        assert_eq!(early_p_value(1, 10, 35), Some(0.1));
        assert_eq!(early_p_value(1, 28, 35), None);
        assert_eq!(early_p_value(4, 10, 99), None);
        assert_eq!(early_p_value(5, 98, 99), Some(5.0 / 98.0));
    }
}
