//! Weights that let the patients whose state at a horizon is known stand for those lost before it.

use super::Observation;
use crate::stats::summary::ratio;

/// Whether the event had happened by the horizon; none for a patient last seen before it.
pub fn had_event_by((time, had_event): Observation, horizon: f64) -> Option<bool> {
    let in_time = had_event && time <= horizon;
    (in_time || time >= horizon).then_some(in_time)
}

/// Follow-up in order of time, sorted once for many weightings.
pub struct Censoring {
    /// Each sample's position and observation. At one time, events come before losses.
    sorted: Vec<(usize, Observation)>,
}

impl Censoring {
    pub fn new(observations: &[Observation]) -> Self {
        let mut sorted: Vec<_> = observations.iter().copied().enumerate().collect();
        sorted.sort_by(|(_, a), (_, b)| a.0.total_cmp(&b.0).then(b.1.cmp(&a.1)));
        Self { sorted }
    }

    /// By sample: one over the chance of being followed until the event or the horizon, and zero
    /// for a patient lost before both. That chance is the Kaplan-Meier estimate with each sample
    /// counting as much as `counts` says, so the weighted share of events is Kaplan-Meier's too.
    pub fn weights(&self, horizon: f64, counts: &[f64]) -> Vec<f64> {
        let (mut remaining, mut weight) = (counts.iter().sum::<f64>(), 1.0);
        let mut weights = vec![0.0; counts.len()];
        for &(sample, observation) in &self.sorted {
            let after = remaining - counts[sample];
            match had_event_by(observation, horizon) {
                Some(_) => weights[sample] = weight,
                None => weight *= ratio(remaining, after),
            }
            remaining = after;
        }
        weights
    }
}

/// The weighted mean squared gap between each predicted probability of the event by the horizon
/// and what happened (Graf et al. 1999). `weight` includes the weight for censoring.
pub fn brier_score(
    observations: &[Observation],
    horizon: f64,
    probabilities: &[f64],
    weight: impl Fn(usize) -> f64,
) -> f64 {
    let (mut squares, mut total) = (0.0, 0.0);
    for (sample, (&observation, probability)) in observations.iter().zip(probabilities).enumerate()
    {
        let gap = f64::from(had_event_by(observation, horizon) == Some(true)) - probability;
        squares += weight(sample) * gap * gap;
        total += weight(sample);
    }
    ratio(squares, total)
}
