//! Who was still at risk at each event: the skeleton of every Cox computation.

use super::Observation;
use std::ops::Range;

#[derive(Clone, Debug)]
pub struct RiskSets {
    /// The samples by stratum, latest first, so that a risk set only ever grows.
    order: Vec<usize>,
    /// For each stratum that has a sample, its times with an event, latest first.
    pub(super) strata: Vec<Vec<EventTime>>,
}

#[derive(Clone, Debug)]
pub(super) struct EventTime {
    pub time: f64,
    /// Places in the order: those censored from this time until the next event, then the events.
    censored: Range<usize>,
    events: Range<usize>,
}

impl RiskSets {
    /// Samples are compared only within a stratum. An empty `strata` puts them all in one.
    pub fn new(observations: &[Observation], strata: &[usize]) -> Self {
        let stratum = |sample: usize| strata.get(sample).copied().unwrap_or(0);
        let mut order: Vec<usize> = (0..observations.len()).collect();
        order.sort_by(|&a, &b| {
            let ((time_a, event_a), (time_b, event_b)) = (observations[a], observations[b]);
            stratum(a).cmp(&stratum(b)).then(time_b.total_cmp(&time_a)).then(event_a.cmp(&event_b))
        });
        let mut place = 0;
        let event_times = |members: &[usize]| {
            let (mut times, mut joined) = (vec![], place);
            for alike in members.chunk_by(|&a, &b| observations[a] == observations[b]) {
                let (time, had_event) = observations[alike[0]];
                let own = place..place + alike.len();
                place = own.end;
                if had_event {
                    times.push(EventTime { time, censored: joined..own.start, events: own });
                    joined = place;
                }
            }
            times
        };
        let strata = order.chunk_by(|&a, &b| stratum(a) == stratum(b)).map(event_times).collect();
        Self { order, strata }
    }

    pub fn samples(&self) -> usize {
        self.order.len()
    }

    pub(super) fn censored(&self, at: &EventTime) -> &[usize] {
        &self.order[at.censored.clone()]
    }

    pub(super) fn events(&self, at: &EventTime) -> &[usize] {
        &self.order[at.events.clone()]
    }

    /// Each sample's events less those expected of it, if all in a stratum had the same hazard.
    pub(crate) fn null_residuals(&self) -> Vec<f32> {
        let mut residuals = vec![0.0; self.samples()];
        let mut curvature = residuals.clone();
        self.differentiate(&vec![1.0; self.samples()], &mut residuals, &mut curvature);
        residuals
    }

    /// The first and minus the second derivative of Efron's log partial likelihood along each
    /// sample's log hazard. The first is its martingale residual.
    pub(crate) fn differentiate(
        &self,
        hazards: &[f64],
        residuals: &mut [f32],
        curvature: &mut [f32],
    ) {
        residuals.fill(0.0);
        curvature.fill(0.0);
        let total = |samples: &[usize]| samples.iter().map(|&sample| hazards[sample]).sum::<f64>();
        let mut survivors = Vec::with_capacity(self.samples());
        for times in &self.strata {
            // Subtracting from the stratum's total instead would lose the smallest risk sets.
            let mut at_risk = 0.0;
            for at in times {
                at_risk += total(self.censored(at));
                survivors.push(at_risk);
                at_risk += total(self.events(at));
            }
            let mut passed = [0.0; 2];
            for (at, survivors) in times.iter().rev().zip(survivors.drain(..).rev()) {
                let (events, mut own) = (self.events(at), passed);
                let tied = total(events);
                for share in efron_shares(events.len()) {
                    let inverse = 1.0 / (survivors + share * tied);
                    passed = [passed[0] + inverse, passed[1] + inverse * inverse];
                    own = [own[0] + share * inverse, own[1] + share * share * inverse * inverse];
                }
                for (samples, [first, second], observed) in
                    [(events, own, 1.0), (self.censored(at), passed, 0.0)]
                {
                    for &sample in samples {
                        let hazard = hazards[sample];
                        residuals[sample] = (observed - hazard * first) as f32;
                        curvature[sample] = (hazard * (first - hazard * second)) as f32;
                    }
                }
            }
        }
    }

    /// Breslow's cumulative hazard of a sample whose score is zero: for each stratum, each time
    /// with an event and the hazard up to and including it.
    pub fn baselines(&self, scores: &[f64]) -> Vec<Vec<(f64, f64)>> {
        let baseline = |times: &Vec<EventTime>| {
            let mut at_risk = 0.0;
            let jump = |at: &EventTime| {
                let joining = self.censored(at).iter().chain(self.events(at));
                at_risk += joining.map(|&sample| libm::exp(scores[sample])).sum::<f64>();
                (at.time, at.events.len() as f64 / at_risk)
            };
            let mut steps: Vec<(f64, f64)> = times.iter().map(jump).collect();
            steps.reverse();
            (1..steps.len()).for_each(|step| steps[step].1 += steps[step - 1].1);
            steps
        };
        self.strata.iter().map(baseline).collect()
    }
}

/// Efron's rule for tied events: the share of them that is still at risk at each in turn.
pub(super) fn efron_shares(events: usize) -> impl Iterator<Item = f64> {
    (1..=events).map(move |left| left as f64 / events as f64)
}
