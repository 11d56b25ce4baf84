//! Measures taken within each cohort and then averaged, so that a model gets no credit for telling
//! one cohort from another.

use super::{Endpoint, Estimate, Performance, Prediction};
use crate::cohort::Outcome;
use crate::stats::Seed;
use crate::stats::summary::ratio;

/// The samples of each cohort that can be measured, or all of them as one if there is no other.
pub(super) fn measured_groups(outcome: &impl Outcome) -> Vec<Vec<usize>> {
    let design = outcome.design();
    let is_single = design.cohorts.iter().all(|&cohort| cohort == design.cohorts[0]);
    let cohorts = if is_single { vec![] } else { outcome.informative_cohorts() };
    if cohorts.is_empty() { vec![(0..design.samples()).collect()] } else { cohorts }
}

/// The outcome and the predictions of some samples, numbered among themselves. `samples` rise.
pub(crate) fn restricted<Y: Endpoint>(
    outcome: &Y,
    predictions: &[Prediction<Y::Call>],
    samples: &[usize],
) -> (Y, Vec<Prediction<Y::Call>>) {
    let renumbered = |it: &Prediction<Y::Call>| {
        samples.binary_search(&it.sample).ok().map(|sample| Prediction { sample, ..it.clone() })
    };
    (outcome.subset(samples), predictions.iter().filter_map(renumbered).collect())
}

/// The mean by size of what `measure` gives in each cohort.
pub(crate) fn mean_within_cohorts<Y: Endpoint>(
    outcome: &Y,
    predictions: &[Prediction<Y::Call>],
    measure: impl Fn(&Y, &[Prediction<Y::Call>]) -> f64,
) -> f64 {
    let groups = measured_groups(outcome);
    if groups[0].len() == outcome.design().samples() {
        return measure(outcome, predictions);
    }
    weighted_mean(groups.iter().filter_map(|samples| {
        let (outcome, predictions) = restricted(outcome, predictions, samples);
        (!predictions.is_empty()).then(|| (samples.len() as f64, measure(&outcome, &predictions)))
    }))
}

/// Each item is a weight and a value.
pub(super) fn weighted_mean(items: impl Iterator<Item = (f64, f64)>) -> f64 {
    let (sum, total) = items
        .fold((0.0, 0.0), |(sum, total), (weight, value)| (sum + weight * value, total + weight));
    ratio(sum, total)
}

impl Performance {
    /// As [`Self::of`] within each cohort, averaged by their sizes.
    pub(crate) fn within_cohorts<Y: Endpoint>(
        predictions: &[Prediction<Y::Call>],
        outcome: &Y,
        seed: Seed,
    ) -> Self {
        let groups = measured_groups(outcome);
        if groups[0].len() == outcome.design().samples() {
            return Self::of(predictions, outcome, seed);
        }
        let parts = groups.iter().map(|samples| restricted(outcome, predictions, samples));
        let parts = parts.filter(|(_, predictions)| !predictions.is_empty());
        let measure = |(outcome, predictions): (Y, Vec<_>)| {
            (outcome.strata().counts(), Self::of(&predictions, &outcome, seed))
        };
        let each: Vec<(Vec<usize>, Self)> = parts.map(measure).collect();
        let average = |has_say: &dyn Fn(&[usize]) -> bool| {
            each[0].1.combined(|measure| {
                let voters = each.iter().filter(|(counts, _)| has_say(counts));
                Estimate::average(
                    voters.map(|(counts, it)| (counts.iter().sum::<usize>() as f64, measure(it))),
                )
            })
        };
        let mut all = average(&|_| true);
        for (class, measures) in all.classes.iter_mut().enumerate() {
            *measures = average(&|counts| counts[class] > 0).classes.swap_remove(class);
        }
        all
    }
}

impl Estimate {
    /// The weighted mean of independent estimates. Each end of its interval is recovered from
    /// theirs (Zou and Donner, 2008), which keeps it lopsided near a limit.
    fn average(parts: impl Iterator<Item = (f64, Self)> + Clone) -> Self {
        let total: f64 = parts.clone().map(|(weight, _)| weight).sum();
        let margin = |end: fn(&Self) -> f64| {
            let margins =
                parts.clone().map(|(weight, it)| weight / total * (end(&it) - it.estimate));
            margins.map(|margin| margin * margin).sum::<f64>().sqrt()
        };
        let estimate = weighted_mean(parts.clone().map(|(weight, it)| (weight, it.estimate)));
        Self {
            estimate,
            low: estimate - margin(|it| it.low),
            high: estimate + margin(|it| it.high),
        }
    }
}
