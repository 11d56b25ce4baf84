//! How often the patient with the higher risk has the event first, in `n log n` for each weighting.

use super::{Observation, RiskSets, had_event_by};

/// The weight of the pairs whose order is known, and of those among them that the risks order
/// rightly. A pair of equal risks counts half.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pairs {
    pub concordant: f64,
    pub comparable: f64,
}

impl Pairs {
    /// The C index; that of chance where no pair can be compared.
    pub fn index(self) -> f64 {
        if self.comparable > 0.0 { self.concordant / self.comparable } else { 0.5 }
    }
}

pub struct Concordance {
    risk_sets: RiskSets,
    /// By sample: how many samples have a lower risk.
    ranks: Vec<usize>,
}

impl Concordance {
    /// Pairs are formed only within a stratum. An empty `strata` puts all samples in one.
    pub fn new(observations: &[Observation], risks: &[f64], strata: &[usize]) -> Self {
        let mut sorted = risks.to_vec();
        sorted.sort_by(f64::total_cmp);
        let ranks = risks.iter().map(|risk| sorted.partition_point(|other| other < risk)).collect();
        Self { risk_sets: RiskSets::new(observations, strata), ranks }
    }

    /// Pairs each event by the horizon with each patient free of it then. With weights for
    /// censoring, the index is the cumulative, dynamic AUC (Uno et al. 2007).
    pub fn at_horizon(
        observations: &[Observation],
        risks: &[f64],
        strata: &[usize],
        horizon: f64,
    ) -> Self {
        let state = |&observation: &Observation| match had_event_by(observation, horizon) {
            Some(had_event) => (horizon, had_event),
            None => (f64::MIN, false),
        };
        Self::new(&observations.iter().map(state).collect::<Vec<_>>(), risks, strata)
    }

    /// Harrell's C.
    pub fn harrell(&self) -> f64 {
        self.pairs(|_| 1.0, |_| 1.0).index()
    }

    /// A pair weighs `earlier` of the sample that had the event, times `later` of the one that
    /// outlasted it. For Uno's C, `earlier` includes the square of the weight for censoring.
    pub fn pairs(&self, earlier: impl Fn(usize) -> f64, later: impl Fn(usize) -> f64) -> Pairs {
        let (mut pairs, mut at_risk) = (Pairs::default(), PrefixSums(vec![0.0; self.ranks.len()]));
        for times in &self.risk_sets.strata {
            at_risk.0.fill(0.0);
            for at in times {
                let join = |at_risk: &mut PrefixSums, samples: &[usize]| {
                    samples.iter().for_each(|&it| at_risk.add(self.ranks[it], later(it)));
                };
                join(&mut at_risk, self.risk_sets.censored(at));
                let everyone = at_risk.below(self.ranks.len());
                for &sample in self.risk_sets.events(at) {
                    let (rank, weight) = (self.ranks[sample], earlier(sample));
                    pairs.concordant +=
                        weight * (at_risk.below(rank) + at_risk.below(rank + 1)) / 2.0;
                    pairs.comparable += weight * everyone;
                }
                join(&mut at_risk, self.risk_sets.events(at));
            }
        }
        pairs
    }

    /// For each sample, the unweighted pairs that it is in.
    pub fn by_sample(&self) -> Vec<Pairs> {
        let (size, sets) = (self.ranks.len(), &self.risk_sets);
        let (mut pairs, mut others) = (vec![Pairs::default(); size], PrefixSums(vec![0.0; size]));
        let join = |others: &mut PrefixSums, samples: &[usize]| {
            samples.iter().for_each(|&it| others.add(self.ranks[it], 1.0));
        };
        let mut meet = |others: &PrefixSums, samples: &[usize], is_first: bool| {
            for &sample in samples {
                let (rank, all) = (self.ranks[sample], others.below(size));
                let lower = (others.below(rank) + others.below(rank + 1)) / 2.0;
                pairs[sample].concordant += if is_first { lower } else { all - lower };
                pairs[sample].comparable += all;
            }
        };
        for times in &sets.strata {
            others.0.fill(0.0);
            for at in times {
                join(&mut others, sets.censored(at));
                meet(&others, sets.events(at), true);
                join(&mut others, sets.events(at));
            }
            others.0.fill(0.0);
            for at in times.iter().rev() {
                meet(&others, sets.events(at), false);
                join(&mut others, sets.events(at));
                meet(&others, sets.censored(at), false);
            }
        }
        pairs
    }
}

/// Fenwick's tree.
struct PrefixSums(Vec<f64>);

impl PrefixSums {
    fn add(&mut self, mut place: usize, weight: f64) {
        while let Some(sum) = self.0.get_mut(place) {
            *sum += weight;
            place |= place + 1;
        }
    }

    fn below(&self, mut end: usize) -> f64 {
        let mut sum = 0.0;
        while end > 0 {
            sum += self.0[end - 1];
            end &= end - 1;
        }
        sum
    }
}
