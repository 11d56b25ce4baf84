//! A fixed signature against the truth, and beside the held-out predictions of the same patients.

use crate::measure::{Endpoint, Estimate, Measure, Performance, Prediction, restricted};
use crate::pipeline::FixedSignature;
use crate::stats::Seed;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FixedResult {
    #[serde(flatten)]
    pub signature: FixedSignature,
    pub measure: Measure,
    /// Within cohorts, averaged by their sizes.
    #[serde(flatten)]
    pub overall: Pairing,
    /// Empty unless there are several.
    pub cohorts: Vec<(String, Pairing)>,
}

/// Both sides are measured on the samples that the fixed signature can score.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pairing {
    pub samples: usize,
    pub fixed: Estimate,
    /// The chosen genes, where there are any to compare with.
    pub held_out: Option<Estimate>,
    /// `held_out` less `fixed`.
    pub difference: Option<Estimate>,
}

impl FixedResult {
    /// `scores` has one for each sample of the outcome. None if too few have a score to measure it.
    pub(crate) fn measure<Y: Endpoint>(
        signature: &FixedSignature,
        outcome: &Y,
        scores: &[Option<f64>],
        held_out: &[Prediction<Y::Call>],
        cohort_names: &[String],
        seed: Seed,
    ) -> Option<Self> {
        let measure = outcome.ranking_measure();
        let predict = |(sample, score): (usize, &Option<f64>)| {
            Some(Prediction::once(sample, outcome.ranked(sample, (*score)?)))
        };
        let fixed: Vec<_> = scores.iter().enumerate().filter_map(predict).collect();
        let mut is_tested = vec![held_out.is_empty(); scores.len()];
        held_out.iter().for_each(|prediction| is_tested[prediction.sample] = true);
        let pairing = |mut samples: Vec<usize>| {
            samples.retain(|&sample| scores[sample].is_some() && is_tested[sample]);
            let (ours, (outcome, fixed)) =
                (restricted(outcome, held_out, &samples).1, restricted(outcome, &fixed, &samples));
            outcome.informative_cohorts().first()?;
            let estimate = |own: &[_]| Performance::within_cohorts(own, &outcome, seed)[measure];
            let ours = Some(ours).filter(|it| !it.is_empty());
            Some(Pairing {
                samples: samples.len(),
                fixed: estimate(&fixed),
                held_out: ours.as_deref().map(estimate),
                difference: ours
                    .map(|ours| Estimate::paired_gain(&outcome, [&ours, &fixed], measure, seed)),
            })
        };
        let named = |samples: Vec<usize>| {
            Some((
                cohort_names.get(outcome.design().cohorts[samples[0]])?.clone(),
                pairing(samples)?,
            ))
        };
        let cohorts = Some(outcome.design().by_cohort()).filter(|it| it.len() > 1);
        Some(Self {
            signature: signature.clone(),
            measure,
            overall: pairing((0..scores.len()).collect())?,
            cohorts: cohorts.into_iter().flatten().filter_map(named).collect(),
        })
    }
}
