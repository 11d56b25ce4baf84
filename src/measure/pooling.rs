//! One measure pooled over cohorts, with how much it varies between them.

use super::Estimate;
use crate::stats::meta_analysis::{Effect, RandomEffects};
use crate::stats::significance::NORMAL_975;
use serde::{Deserialize, Serialize};

/// Keeps the weight of a cohort finite when its interval has no width.
const LEAST_VARIANCE: f64 = 1e-8;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pooled {
    /// The random-effects mean.
    #[serde(flatten)]
    pub mean: Estimate,
    /// The standard deviation between cohorts, in log odds for a share.
    pub tau: f64,
    pub i_squared: f64,
    /// The 95% range to expect in a new cohort. It takes three cohorts.
    pub new_cohort: Option<(f64, f64)>,
}

impl Pooled {
    /// Each cohort gives its number of patients and its estimate, whose interval implies its
    /// variance. A share, such as an AUC, is pooled as log odds. None with fewer than two cohorts.
    pub(crate) fn over(cohorts: &[(usize, Estimate)], is_share: bool) -> Option<Self> {
        let effect = |&(patients, measured): &(usize, Estimate)| {
            // Half a patient keeps a perfect score finite.
            let least = 0.5 / (patients + 1) as f64;
            let scaled =
                measured.map(|it| if is_share { logit(it.clamp(least, 1.0 - least)) } else { it });
            // An end that is held at a limit says nothing of the spread.
            let margin = match is_share {
                true if measured.high > 1.0 - least => scaled.estimate - scaled.low,
                true if measured.low < least => scaled.high - scaled.estimate,
                _ => (scaled.high - scaled.low) / 2.0,
            };
            let error = margin / NORMAL_975;
            Effect { estimate: scaled.estimate, variance: (error * error).max(LEAST_VARIANCE) }
        };
        let fit = RandomEffects::fit(&cohorts.iter().map(effect).collect::<Vec<_>>())?;
        let back = |it: f64| if is_share { 1.0 / (1.0 + libm::exp(-it)) } else { it };
        let (low, high) = fit.interval();
        Some(Self {
            mean: Estimate { estimate: fit.mean, low, high }.map(back),
            tau: fit.tau_squared.sqrt(),
            i_squared: fit.i_squared,
            new_cohort: fit.prediction_interval().map(|(low, high)| (back(low), back(high))),
        })
    }
}

fn logit(share: f64) -> f64 {
    libm::log(share / (1.0 - share))
}
