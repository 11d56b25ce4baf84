//! What became of the patients, by the risks that models which never saw them gave.

use super::ScoreCall;
use crate::cohort::{Continuous, Response, members, pick};
use crate::measure::{Estimate, Prediction};
use crate::stats::summary::{centred_within, mean, standardise, variance};
use crate::stats::survival::{
    Cox, LogRank, Observation, ProportionalHazards, RiskSets, Step, kaplan_meier, step_at,
};
use serde::{Deserialize, Serialize};

/// Calibration is judged in groups of at least this many patients, and in at most ten.
const GROUP_SIZE: usize = 25;

/// Each patient counts once, with the follow-up of their first sample.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Prognosis {
    pub horizon: f64,
    /// For each standard deviation of the risk score, within cohorts.
    pub hazard_ratio: Option<Estimate>,
    /// Of the high-risk group against the low-risk one.
    pub group_hazard_ratio: Option<Estimate>,
    /// The repeat with the median statistic.
    pub proportional_hazards: Option<ProportionalHazards>,
    /// Low risk, then high risk: a patient is where most of their calls put them.
    pub curves: [Vec<Step>; 2],
    /// Across cohorts, so it counts their differences too.
    pub log_rank: Option<LogRank>,
    /// Everyone together.
    pub overall: CalibrationGroup,
    /// By rising predicted risk.
    pub calibration: Vec<CalibrationGroup>,
}

/// The probability of the event by the horizon in some patients.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CalibrationGroup {
    pub patients: usize,
    pub predicted: f64,
    /// By Kaplan-Meier; absent where nobody was followed that long.
    pub observed: Option<Estimate>,
}

/// One repeat's calls, or those of all, with each patient's averaged.
struct Patients {
    times: Vec<Observation>,
    cohorts: Vec<usize>,
    risks: Vec<f64>,
    /// One for the high-risk group and zero for the low.
    groups: Vec<f64>,
    probabilities: Vec<f64>,
}

impl Prognosis {
    /// None unless the outcome is a time to an event. `predictions` are in order of repeat.
    pub(crate) fn measure(
        outcome: &Continuous,
        predictions: &[Prediction<ScoreCall>],
    ) -> Option<Self> {
        let Response::Times { times, horizon } = &outcome.response else { return None };
        let gather = |predictions| Patients::gather(outcome, times, predictions);
        let repeats: Vec<_> =
            predictions.chunk_by(|a, b| a.repeat == b.repeat).map(gather).collect();
        let (mut fits, mut tests) = ([vec![], vec![]], vec![]);
        for Patients { times, cohorts, risks, groups, .. } in &repeats {
            let risk_sets = RiskSets::new(times, cohorts);

            let scores = [standardise(&centred_within(risks, &members(cohorts))).1];
            let fit = Cox::fit(&risk_sets, &scores, 0.0);
            if is_informative(&fit) && !fit.separated {
                tests.extend(ProportionalHazards::test(times, &risk_sets, &scores, &fit));
            }
            fits[0].push(fit);
            fits[1].push(Cox::fit(&risk_sets, std::slice::from_ref(groups), 0.0));
        }
        tests.sort_by(|a, b| a.chi_square.total_cmp(&b.chi_square));

        let all = gather(predictions);
        let everyone: Vec<usize> = (0..all.times.len()).collect();
        let (low, high): (Vec<usize>, Vec<usize>) =
            everyone.iter().partition(|&&it| all.groups[it] == 0.0);
        let [low, high] = [low, high].map(|members| pick(&all.times, &members));
        let mut by_risk = everyone.clone();
        by_risk.sort_by(|&a, &b| all.probabilities[a].total_cmp(&all.probabilities[b]));
        let (size, groups) =
            (by_risk.len(), (by_risk.len() / GROUP_SIZE).clamp(2, 10).min(by_risk.len()));
        let group = |it: usize| {
            all.calibration(&by_risk[it * size / groups..(it + 1) * size / groups], *horizon)
        };
        Some(Self {
            horizon: *horizon,
            hazard_ratio: pooled(&fits[0]),
            group_hazard_ratio: pooled(&fits[1]),
            proportional_hazards: tests.get(tests.len() / 2).copied(),
            curves: [kaplan_meier(&low), kaplan_meier(&high)],
            log_rank: LogRank::of(&low, &high),
            overall: all.calibration(&everyone, *horizon),
            calibration: (0..groups).map(group).collect(),
        })
    }
}

impl Patients {
    fn gather(
        outcome: &Continuous,
        times: &[Observation],
        calls: &[Prediction<ScoreCall>],
    ) -> Self {
        let patient = |it: &Prediction<ScoreCall>| outcome.design.patients[it.sample];
        let mut sorted: Vec<_> = calls.iter().collect();
        sorted.sort_by_key(|it| (patient(it), it.sample));
        let patients: Vec<_> = sorted.chunk_by(|a, b| patient(a) == patient(b)).collect();
        let firsts: Vec<usize> = patients.iter().map(|calls| calls[0].sample).collect();
        let means = |value: fn(ScoreCall) -> f64| {
            patients.iter().map(move |calls| mean(calls.iter().map(|it| value(it.call))))
        };
        Self {
            times: pick(times, &firsts),
            cohorts: pick(&outcome.design.cohorts, &firsts),
            risks: means(ScoreCall::score).collect(),
            groups: means(|call| call.is_high_risk().into())
                .map(|share| f64::from(share > 0.5))
                .collect(),
            probabilities: means(ScoreCall::probability).collect(),
        }
    }

    fn calibration(&self, members: &[usize], horizon: f64) -> CalibrationGroup {
        let curve = kaplan_meier(&pick(&self.times, members));
        let is_known =
            curve.last().is_some_and(|last| last.time >= horizon || last.survival == 0.0);
        let observed = step_at(&curve, horizon).map_or(Estimate::default(), |step| Estimate {
            estimate: 1.0 - step.survival,
            low: 1.0 - step.high,
            high: 1.0 - step.low,
        });
        CalibrationGroup {
            patients: members.len(),
            predicted: mean(pick(&self.probabilities, members)),
            observed: is_known.then_some(observed),
        }
    }
}

/// A constant score, or one that no event can test, has an error that is all but infinite.
fn is_informative(fit: &Cox) -> bool {
    fit.errors[0].is_finite() && fit.coefficients[0] != 0.0
}

/// The mean log hazard ratio of the repeats. The luck of the folds widens its interval.
fn pooled(fits: &[Cox]) -> Option<Estimate> {
    let fits: Vec<&Cox> = fits.iter().filter(|fit| is_informative(fit)).collect();
    fits.first()?;
    let logs: Vec<f64> = fits.iter().map(|fit| fit.coefficients[0]).collect();
    let within = mean(fits.iter().map(|fit| fit.errors[0] * fit.errors[0]));
    let error = (within + variance(&logs)).sqrt();
    Some(Estimate::wald(mean(logs), error).map(libm::exp))
}
