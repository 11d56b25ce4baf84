//! The Kaplan-Meier estimate and the log-rank test.

use super::Observation;
use crate::stats::significance::NORMAL_975;
use serde::{Deserialize, Serialize};

/// The curve from `time` until the next step.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub time: f64,
    /// Still observed just before `time`.
    pub at_risk: usize,
    pub events: usize,
    pub censored: usize,
    pub survival: f64,
    /// The 95% interval, from Greenwood's variance on the log-log scale.
    pub low: f64,
    pub high: f64,
}

/// One step for each distinct time.
pub fn kaplan_meier(observations: &[Observation]) -> Vec<Step> {
    let mut sorted = observations.to_vec();
    sorted.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (mut remaining, mut survival, mut variance) = (sorted.len(), 1.0, 0.0);
    let step = |tied: &[Observation]| {
        let (at_risk, events) = (remaining, tied.iter().filter(|(_, event)| *event).count());
        remaining -= tied.len();
        survival *= 1.0 - events as f64 / at_risk as f64;
        let (mut low, mut high) = (survival, survival);
        if survival > 0.0 && survival < 1.0 {
            variance += events as f64 / (at_risk as f64 * (at_risk - events) as f64);
            let power = libm::exp(NORMAL_975 * variance.sqrt() / -libm::log(survival));
            (low, high) = (libm::pow(survival, power), libm::pow(survival, 1.0 / power));
        }
        let censored = tied.len() - events;
        Step { time: tied[0].0, at_risk, events, censored, survival, low, high }
    };
    sorted.chunk_by(|a, b| a.0 == b.0).map(step).collect()
}

/// The step that holds at `time`; none before the first.
pub(crate) fn step_at(curve: &[Step], time: f64) -> Option<&Step> {
    curve[..curve.partition_point(|step| step.time <= time)].last()
}

/// How many were still observed just before `time`.
pub(crate) fn at_risk(curve: &[Step], time: f64) -> usize {
    curve.get(curve.partition_point(|step| step.time < time)).map_or(0, |step| step.at_risk)
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct LogRank {
    pub chi_square: f64,
    pub p_value: f64,
}

impl LogRank {
    /// None unless some event happened while both groups were observed.
    pub fn of(first: &[Observation], second: &[Observation]) -> Option<Self> {
        let own = kaplan_meier(first);
        let mut excess = own.iter().map(|step| step.events).sum::<usize>() as f64;
        let mut variance = 0.0;
        for step in kaplan_meier(&[first, second].concat()) {
            let share = at_risk(&own, step.time) as f64 / step.at_risk as f64;
            let (at_risk, events) = (step.at_risk as f64, step.events as f64);
            excess -= events * share;
            variance +=
                events * share * (1.0 - share) * (at_risk - events) / (at_risk - 1.0).max(1.0);
        }
        let chi_square = excess * excess / variance;
        (variance > 0.0)
            .then(|| Self { chi_square, p_value: libm::erfc((chi_square / 2.0).sqrt()) })
    }
}
