//! The genes' score and the clinical variables in one model.
//!
//! Genes flatter the samples that they were chosen on, and would push the clinical variables out of
//! a joint regression. So the regression learns from scores that inner folds gave to samples that
//! they had not seen: pre-validation (Tibshirani and Efron, 2002).

use super::Learnable;
use crate::cohort::Training;
use crate::methods::Recipe;
use crate::pipeline::Predictor;
use crate::progress::Task;
use crate::resample::cross_validation;

const INNER_FOLDS: usize = 5;

/// A regression on the design's clinical variables, followed by the [`contrasts`] of the genes' scores.
pub(crate) fn fit_combination<Y: Learnable>(
    recipe: &Recipe,
    training: &Training<Y>,
    task: Task,
) -> Predictor {
    let (task, outcome) = (task.named("pre-validation"), training.outcome());
    let mut design = outcome.design().clone();
    let (samples, clinical) = (design.samples(), design.covariates.len());
    design.covariates.resize(clinical + outcome.strata().class_count - 1, vec![None; samples]);
    for split in cross_validation(outcome, INNER_FOLDS, 1, task.seed) {
        let inner =
            Y::fit_uncalibrated(recipe, &training.subset(&split.train), task.at(split.fold));
        for &sample in &split.test {
            let contrasts = contrasts(&inner.predictor, training.profiles()[sample]);
            let columns = design.covariates[clinical..].iter_mut().zip(contrasts);
            columns.for_each(|(column, contrast)| column[sample] = Some(contrast));
        }
    }
    outcome.with_design(design).fit_clinical(task.seed)
}

/// Each score after the first, less the first: for two classes, the log odds.
pub(super) fn contrasts(genes: &Predictor, profile: &[f32]) -> Vec<f32> {
    let scores = genes.scores(profile);
    scores[1..].iter().map(|score| (score - scores[0]) as f32).collect()
}
