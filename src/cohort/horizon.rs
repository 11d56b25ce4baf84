//! Classes at a horizon leave out the patients who were lost before it. An event can be seen
//! early and its absence cannot, so the classes' shares overstate the risk unless they are weighted.

use super::{Followed, Labels, SurvivalData, pick};
use crate::stats::summary::ratio;
use crate::stats::survival::{Censoring, Observation, had_event_by, kaplan_meier, step_at};
use serde::{Deserialize, Serialize};

/// The follow-up behind the classes of some samples.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Horizon {
    years: f64,
    /// One for each labelled sample.
    times: Vec<Observation>,
    /// When each sample without a class was last seen.
    lost: Vec<f64>,
    /// What each of those counts for: a fold has as large a share of them as of the labelled.
    lost_share: f64,
}

impl Horizon {
    /// `samples` are the labelled ones, which all have a time. None if nobody was lost.
    pub(crate) fn new(years: f64, followed: &[Followed], samples: &[usize]) -> Option<Self> {
        let observation = |it: &Followed| it.time.observation();
        let labelled = followed.iter().filter(|it| samples.binary_search(&it.sample).is_ok());
        let lost = followed.iter().map(observation).filter(|&it| had_event_by(it, years).is_none());
        let lost: Vec<f64> = lost.map(|(time, _)| time).collect();
        (!lost.is_empty()).then(|| Self {
            years,
            times: labelled.map(observation).collect(),
            lost,
            lost_share: 1.0,
        })
    }

    pub(super) fn subset(&self, samples: &[usize]) -> Self {
        let lost_share = self.lost_share * ratio(samples.len() as f64, self.times.len() as f64);
        Self {
            years: self.years,
            times: pick(&self.times, samples),
            lost: self.lost.clone(),
            lost_share,
        }
    }
}

impl Labels {
    /// Each class's share by the Kaplan-Meier estimate, where patients were lost before a horizon.
    pub(crate) fn shares_despite_censoring(&self) -> Option<Vec<f64>> {
        let Horizon { years, times, lost, lost_share } = self.design.horizon.as_ref()?;
        let everyone: Vec<_> =
            times.iter().copied().chain(lost.iter().map(|&it| (it, false))).collect();
        let counts = [vec![1.0; times.len()], vec![*lost_share; lost.len()]].concat();
        let weights = Censoring::new(&everyone).weights(*years, &counts);
        let (mut shares, total) = (vec![0.0; self.class_count], weights.iter().sum());
        self.classes()
            .iter()
            .zip(weights)
            .for_each(|(&class, it)| shares[class] += ratio(it, total));
        Some(shares)
    }
}

impl SurvivalData {
    /// The Kaplan-Meier risk of the event by the horizon, where patients were lost before it.
    pub(crate) fn risk_by_horizon(&self) -> Option<f64> {
        let horizon = self.account.read_as.horizon.filter(|_| self.account.censored_early > 0)?;
        let times: Vec<_> = self.times.iter().flatten().map(|it| it.observation()).collect();
        Some(1.0 - step_at(&kaplan_meier(&times), horizon)?.survival)
    }
}
