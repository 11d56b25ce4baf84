//! External validation cohort by cohort, and ranking apart from threshold.

use super::ScoredSample;
use crate::cohort::{Cohort, Design, Labels, pick};
use crate::measure::{Measure, Performance, Prediction, restricted};
use crate::stats::Seed;
use crate::stats::summary::mean;
use serde::{Deserialize, Serialize};

/// A lower AUC is too weak a ranking for its threshold to be the trouble.
const GOOD_RANKING: f64 = 0.7;
/// With the threshold in its place, a score's balanced accuracy falls short of its AUC by at most
/// this: 0.08 for two normal classes of equal spread, and the rest for chance.
const USUAL_SHORTFALL: f64 = 0.18;

/// Its counts are of the samples with a known class.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CohortValidation {
    pub name: String,
    pub samples: usize,
    pub unscored: usize,
    pub foreign: usize,
    /// Absent unless every class was scored.
    pub performance: Option<Performance>,
}

/// Whether the scores rank clearly well, and call far worse than such a ranking allows.
pub(crate) fn threshold_has_moved(performance: &Performance) -> bool {
    let auc = performance[Measure::Auc];
    let classes = performance.classes.iter();
    let balanced =
        mean(classes.map(|it| it.sensitivity.estimate.midpoint(it.specificity.estimate)));
    auc.low > 0.5 && auc.estimate >= GOOD_RANKING && auc.estimate - balanced > USUAL_SHORTFALL
}

/// A validation has no plan, and so no seed of the user's.
pub(super) fn intervals_seed() -> Seed {
    Seed::new(1).named("intervals")
}

/// The design of the `tested` samples, with cohorts numbered as in [`Cohort::samples_by_cohort`].
pub(super) fn design(cohort: &Cohort, patients: &[usize], tested: &[usize]) -> Design {
    let mut places = vec![0; cohort.samples.len()];
    for (place, members) in cohort.samples_by_cohort().iter().enumerate() {
        members.iter().for_each(|&sample| places[sample] = place);
    }
    Design { cohorts: pick(&places, tested), ..Design::with_patients(pick(patients, tested)) }
}

/// The calls of the tested samples, as one fold.
pub(super) fn predictions<C>(calls: impl Iterator<Item = C>) -> Vec<Prediction<C>> {
    calls.enumerate().map(|(sample, call)| Prediction::once(sample, call)).collect()
}

/// Empty for a single cohort. `labels` and `predictions` are of the samples with a class and a call.
pub(super) fn validate_each(
    cohort: &Cohort,
    samples: &[ScoredSample],
    truth: &[Option<usize>],
    (labels, predictions): (&Labels, &[Prediction]),
) -> Vec<CohortValidation> {
    let Some(names) = cohort.cohorts_of_files() else { return vec![] };
    let validate = |(place, members): (usize, &Vec<usize>)| {
        let known: Vec<_> =
            members.iter().filter(|&&it| truth[it].is_some()).map(|&it| &samples[it]).collect();
        let own: Vec<usize> =
            (0..labels.samples()).filter(|&it| labels.design.cohorts[it] == place).collect();
        let (labels, predictions) = restricted(labels, predictions, &own);
        CohortValidation {
            name: names.values[members[0]].clone().unwrap_or_default(),
            samples: known.len(),
            unscored: known.iter().filter(|it| it.is_unscored()).count(),
            foreign: known.iter().filter(|it| it.is_foreign()).count(),
            performance: (!labels.counts().contains(&0))
                .then(|| Performance::of(&predictions, &labels, intervals_seed())),
        }
    };
    cohort.samples_by_cohort().iter().enumerate().map(validate).collect()
}
