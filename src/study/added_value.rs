//! What the genes add to the clinical variables.

use super::Results;
use crate::cohort::{Continuous, Design, Labels, Response, filled};
use crate::measure::{ClassCall, Endpoint, Estimate, Performance, Prediction, ScoreCall};
use crate::stats::logistic;
use crate::stats::ridge::Ridge;
use crate::stats::summary::{centred_within, mean, standardise};
use crate::stats::survival::{Cox, RiskSets};
use crate::validate::BaselineKind;
use serde::{Deserialize, Serialize};

/// A normal prior of deviation 5 on a log ratio. It only keeps the fit finite where the classes are
/// separated, or the levels of a category sum to one.
const VAGUE_PRIOR: f64 = 0.04;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AddedValue {
    /// The headline measure with the genes and the clinical variables, less that with the variables alone.
    #[serde(flatten)]
    pub gain: Estimate,
    /// For one standard deviation of the held-out score, after the clinical variables: an odds ratio,
    /// a hazard ratio, or a change in the number. Absent with more than two classes.
    pub adjusted_effect: Option<Estimate>,
    /// The clinical variables that some samples lack.
    pub missing: Vec<MissingValues>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MissingValues {
    pub column: String,
    pub samples: usize,
    /// The cohorts in which no sample has a value.
    pub cohorts: Vec<String>,
}

/// A kind of outcome that can be regressed on a score and the clinical variables.
pub(super) trait Regressand: Endpoint {
    fn score(call: &Self::Call) -> f64;

    /// The effect of the first of the standardised columns.
    fn effect(&self, columns: Vec<Vec<f64>>) -> Option<Estimate>;
}

/// A sample counts with its mean score over the repeats, and a patient once for each outcome that they have.
pub(super) fn adjusted_effect<Y: Regressand>(
    outcome: &Y,
    predictions: &[Prediction<Y::Call>],
) -> Option<Estimate> {
    let calls = Prediction::by_sample(predictions, outcome.design().samples());
    let mut counted = vec![];
    for mut samples in outcome.design().by_patient() {
        samples.retain(|&sample| !calls[sample].is_empty());
        while let Some(&first) = samples.first() {
            counted.push(first);
            samples.retain(|&sample| !outcome.agree(first, sample));
        }
    }
    let outcome = outcome.subset(&counted);
    let (Design { covariates, .. }, cohorts) = (outcome.design(), outcome.design().by_cohort());
    let score = |&sample: &usize| mean(calls[sample].iter().map(|it| Y::score(&it.call)));
    let score: Vec<f64> = counted.iter().map(score).collect();
    let columns = [score].into_iter().chain(covariates.iter().map(|it| filled(it)));
    let effect =
        outcome.effect(columns.map(|it| standardise(&centred_within(&it, &cohorts)).1).collect());
    effect.filter(|it| it.low.is_finite() && it.high.is_finite())
}

impl Regressand for Labels {
    fn score(call: &ClassCall) -> f64 {
        let [negative, positive] = [0, 1].map(|class| call.probabilities[class].max(f64::EPSILON));
        libm::log(positive / negative)
    }

    fn effect(&self, mut columns: Vec<Vec<f64>>) -> Option<Estimate> {
        let cohorts = &self.design.cohorts;
        let intercept = |members: Vec<usize>| {
            cohorts.iter().map(|&it| f64::from(it == cohorts[members[0]])).collect()
        };
        columns.extend(self.design.by_cohort().into_iter().map(intercept));
        let is_positive: Vec<bool> = self.classes().iter().map(|&class| class == 1).collect();
        (self.class_count == 2).then(|| {
            let (estimate, error) = logistic::fit(&columns, &is_positive, VAGUE_PRIOR)[0];
            Estimate::wald(estimate, error).map(libm::exp)
        })
    }
}

impl Regressand for Continuous {
    fn score(call: &ScoreCall) -> f64 {
        call.score()
    }

    fn effect(&self, columns: Vec<Vec<f64>>) -> Option<Estimate> {
        Some(match &self.response {
            Response::Times { times, .. } => {
                let fit =
                    Cox::fit(&RiskSets::new(times, &self.design.cohorts), &columns, VAGUE_PRIOR);
                Estimate::wald(fit.coefficients[0], fit.errors[0]).map(libm::exp)
            }
            Response::Numbers(numbers) => {
                let fit = Ridge::fit(
                    &columns,
                    &centred_within(numbers, &self.design.by_cohort()),
                    VAGUE_PRIOR,
                );
                Estimate::wald(fit.coefficients[0], fit.errors[0])
            }
        })
    }
}

impl Results {
    /// The held-out performance of what gets locked, which may include the clinical variables.
    pub(crate) fn performance_of_model(&self) -> Option<&Performance> {
        let both = self.baselines.iter().find(|it| it.kind == BaselineKind::ClinicalWithSignature);
        both.filter(|_| self.plan.preparation.adjust)
            .map(|it| &it.performance)
            .or(self.performance.as_ref())
    }
}

impl AddedValue {
    /// Whether the whole interval of the gain lies above zero.
    pub fn is_shown(&self) -> bool {
        self.gain.low > 0.0
    }
}
