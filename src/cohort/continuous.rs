//! The outcomes that one graded score predicts: the time to an event, and a number.

use super::labels::differ;
use super::{Design, FEWEST_PATIENTS, Labels, Outcome, pick};
use crate::stats::score_tests::ScoreTests;
use crate::stats::summary::ranks;
use crate::stats::survival::{Concordance, Observation, RiskSets, score_tests};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Continuous {
    pub response: Response,
    pub design: Design,
}

/// One value for each sample.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Response {
    /// In years, where their unit is known. Risks are measured at the horizon, which no fit uses.
    Times {
        times: Vec<Observation>,
        horizon: f64,
    },
    Numbers(Vec<f64>),
}

impl Outcome for Continuous {
    fn design(&self) -> &Design {
        &self.design
    }

    fn reassigned(&self, donors: &[usize], design: Design) -> Self {
        let response = match &self.response {
            Response::Times { times, horizon } => {
                Response::Times { times: pick(times, donors), horizon: *horizon }
            }
            Response::Numbers(numbers) => Response::Numbers(pick(numbers, donors)),
        };
        Self { response, design }
    }

    fn agree(&self, a: usize, b: usize) -> bool {
        match &self.response {
            Response::Times { times, .. } => times[a] == times[b],
            Response::Numbers(numbers) => numbers[a] == numbers[b],
        }
    }

    /// Censored times alone put no two patients in order.
    fn varies_among(&self, samples: &[usize]) -> bool {
        let part = self.subset(samples);
        part.informative() >= 2 && differ(&part)
    }

    fn is_enough_to_learn_from(&self) -> bool {
        self.informative() >= 2 * FEWEST_PATIENTS
    }

    fn has_fixed_strata(&self) -> bool {
        matches!(self.response, Response::Times { .. })
    }

    fn strata(&self) -> Cow<'_, Labels> {
        Cow::Owned(Labels::new(self.response.strata(), 2, self.design.clone()))
    }
}

impl Response {
    /// Without and with the event, or the lower and the upper half of the numbers.
    pub(super) fn strata(&self) -> Vec<usize> {
        match self {
            Self::Times { times, .. } => times.iter().map(|&(_, event)| event.into()).collect(),
            Self::Numbers(numbers) => {
                let middle = (numbers.len() as f64 - 1.0) / 2.0;
                ranks(numbers).into_iter().map(|rank| usize::from(rank > middle)).collect()
            }
        }
    }
}

impl Continuous {
    /// Each column of the samples' rows against the outcome, within cohorts. A positive score goes
    /// with an earlier event, or a higher number.
    pub(crate) fn score_tests(&self, rows: &[&[f32]]) -> ScoreTests {
        match &self.response {
            Response::Times { times, .. } => {
                score_tests(&RiskSets::new(times, &self.design.cohorts), rows)
            }
            Response::Numbers(numbers) => {
                ScoreTests::linear(numbers, &self.design.by_cohort(), rows)
            }
        }
    }

    /// The samples that inform a fit: for survival, only those with an event.
    pub(crate) fn informative(&self) -> usize {
        match &self.response {
            Response::Times { times, .. } => times.iter().filter(|(_, event)| *event).count(),
            Response::Numbers(numbers) => numbers.len(),
        }
    }

    /// The share of pairs in one stratum that the scores put in the right order.
    pub(crate) fn concordance(&self, scores: &[f64], strata: &[usize]) -> f64 {
        let observations = match &self.response {
            Response::Times { times, .. } => Cow::Borrowed(&times[..]),
            Response::Numbers(numbers) => numbers.iter().map(|number| (-number, true)).collect(),
        };
        Concordance::new(&observations, scores, strata).harrell()
    }
}
