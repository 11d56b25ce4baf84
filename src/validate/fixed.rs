//! A fixed signature against the truth, and beside the held-out predictions of the same patients.

use crate::cohort::{Continuous, Labels};
use crate::measure::{
    ClassCall, Endpoint, Estimate, Measure, Performance, Prediction, ScoreCall, restricted,
};
use crate::pipeline::FixedSignature;
use crate::stats::Seed;
use serde::{Deserialize, Serialize};

/// An outcome against which a bare score can be measured, by its order alone.
pub(crate) trait Rankable: Endpoint {
    fn ranking_measure(&self) -> Measure;

    /// A call that ranks as this score does. Nothing else in it means anything.
    fn ranked(&self, sample: usize, score: f64) -> Self::Call;
}

impl Rankable for Labels {
    fn ranking_measure(&self) -> Measure {
        Measure::Auc
    }

    fn ranked(&self, sample: usize, score: f64) -> ClassCall {
        ClassCall {
            truth: self.classes()[sample],
            predicted: 0,
            probabilities: [-score, score].into(),
        }
    }
}

impl Rankable for Continuous {
    fn ranking_measure(&self) -> Measure {
        if self.headline_measure() == Measure::CIndex { Measure::CIndex } else { Measure::Spearman }
    }

    fn ranked(&self, _: usize, score: f64) -> ScoreCall {
        match self.ranking_measure() {
            Measure::CIndex => ScoreCall::Risk { risk: score, is_high: false, probability: 0.5 },
            _ => ScoreCall::Number { predicted: score, margin: 0.0 },
        }
    }
}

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
    pub(crate) fn measure<Y: Rankable>(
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
