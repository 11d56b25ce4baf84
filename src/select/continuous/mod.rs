//! Choosing and weighting genes for the time to an event, or for a number.

mod forward;
pub(crate) mod pathways;
mod pool;

pub(crate) use forward::{forward_selection, plain_weights};

use super::elastic_net::Path;
use crate::cohort::{Continuous, Response, Training};
use crate::stats::ridge::SquaredError;
use crate::stats::summary::best;
use crate::stats::survival::{PartialLikelihood, RiskSets};

/// The genes with the strongest score tests, best first.
pub(crate) fn by_score_test(training: &Training<Continuous>, count: usize) -> Vec<usize> {
    let tests = training.outcome().score_tests(training.profiles());
    best(training.candidates(), count, |gene| tests.statistic(gene).abs())
}

/// The first genes to enter a penalised Cox or linear regression, heaviest first.
pub fn elastic_net(training: &Training<Continuous>, count: usize, lasso_share: f32) -> Vec<usize> {
    let Continuous { response, design } = training.outcome();
    let mut genes = match response {
        Response::Times { times, .. } => {
            let loss = PartialLikelihood::new(RiskSets::new(times, &design.cohorts));
            Path::start(training, loss, lasso_share).until(count)
        }
        Response::Numbers(numbers) => {
            let loss = SquaredError::new(numbers, design.by_cohort());
            Path::start(training, loss, lasso_share).until(count)
        }
    };
    genes.truncate(count);
    genes
}
