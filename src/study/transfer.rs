//! What a study of several cohorts says about the next laboratory.

use crate::cohort::Training;
use crate::measure::{Estimate, Measure, Performance, Pooled};
use crate::select::contrasted_classes;
use crate::stats::summary::{argmax, mean, ratio};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CohortResult {
    pub name: String,
    pub samples: usize,
    pub patients: usize,
    /// Held out. Absent where the outcome does not vary within the cohort.
    pub performance: Option<Performance>,
    /// Of two cohorts: from a model that was trained on the other one alone.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub from_other: Option<Performance>,
    /// For each signature gene, its standardised difference between the classes in this cohort.
    pub effects: Vec<Option<f64>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Transfer {
    pub finding: TransferFinding,
    /// The measure of ranking and the headline measure, from the cohorts that no model had seen.
    pub pooled: BTreeMap<Measure, Pooled>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum TransferFinding {
    /// It beat chance in every unseen cohort, or its range for a new one lies above chance.
    Transfers,
    /// That holds for the order of the patients, but not for the calls at the threshold.
    RankingOnly,
    /// It beat chance on average, but a new cohort may well do no better than chance.
    OnAverage,
    NotShown,
    /// Too few cohorts have every kind of patient for any to be left out.
    Untested,
    /// The cohort gives the outcome away.
    Confounded,
}

impl CohortResult {
    /// Its performance under a model that saw none of its samples, if there was one.
    pub(crate) fn unseen(&self, were_left_out: bool) -> Option<&Performance> {
        if were_left_out { self.performance.as_ref() } else { self.from_other.as_ref() }
    }
}

impl Transfer {
    pub(super) fn judge(cohorts: &[CohortResult], were_left_out: bool) -> Self {
        let unseen: Vec<_> = cohorts
            .iter()
            .filter_map(|it| Some((it.patients, it.unseen(were_left_out)?)))
            .collect();
        let [(_, first), _, ..] = unseen[..] else {
            return Self { finding: TransferFinding::Untested, pooled: BTreeMap::new() };
        };
        let (ranking, headline) = (first.ranking(), (first.headline().0, first.chance()));
        let estimates = |measure: Measure| -> Vec<(usize, Estimate)> {
            unseen.iter().map(|(patients, it)| (*patients, it[measure])).collect()
        };
        let pool = |(measure, chance): (Measure, f64)| {
            Some((measure, Pooled::over(&estimates(measure), chance > 0.0)?))
        };
        let pooled: BTreeMap<_, _> = [ranking, headline].into_iter().filter_map(pool).collect();
        let holds = |(measure, chance): (Measure, f64)| {
            pooled[&measure].new_cohort.is_some_and(|(low, _)| low > chance)
                || estimates(measure).iter().all(|(_, it)| it.low > chance)
        };
        let finding = match (holds(ranking), holds(headline)) {
            (true, true) => TransferFinding::Transfers,
            (true, false) => TransferFinding::RankingOnly,
            _ if pooled[&ranking.0].mean.low > ranking.1 => TransferFinding::OnAverage,
            _ => TransferFinding::NotShown,
        };
        Self { finding, pooled }
    }
}

/// Cohen's d of each gene in some samples: the positive class against the other or, of more, the
/// class that the gene is highest in against the rest. None where either side has under two samples.
pub(super) fn effects(all: &Training, genes: &[usize], samples: &[usize]) -> Vec<Option<f64>> {
    let (labels, contrasted) = (all.labels(), contrasted_classes(all.labels().class_count));
    let effect = |&gene: &usize| {
        let means: Vec<f64> =
            contrasted.clone().map(|class| all.moments().means[class][gene].into()).collect();
        let class = contrasted.start + argmax(&means);
        let side = |is_member: bool| {
            let members =
                samples.iter().filter(|&&sample| (labels.classes()[sample] == class) == is_member);
            let values: Vec<f64> =
                members.map(|&sample| all.profiles()[sample][gene].into()).collect();
            let centre = mean(values.iter().copied());
            let squares: f64 = values.iter().map(|value| (value - centre) * (value - centre)).sum();
            (values.len() > 1).then_some((centre, squares))
        };
        let (own, rest) = (side(true)?, side(false)?);
        Some(ratio(own.0 - rest.0, ((own.1 + rest.1) / (samples.len() - 2) as f64).sqrt()))
    };
    genes.iter().map(effect).collect()
}
