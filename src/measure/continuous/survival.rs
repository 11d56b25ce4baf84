//! The measures of one repeat's risks.

use super::ScoreCall;
use crate::measure::{Imagined, Measure, Performance};
use crate::stats::summary::ratio;
use crate::stats::survival::{
    Censoring, Concordance, Observation, Pairs, brier_score, had_event_by,
};

/// Pairs are formed within cohorts. The scorecard takes one weight for each call.
pub(super) fn scorecard(
    times: Vec<Observation>,
    horizon: f64,
    cohorts: &[usize],
    calls: Vec<ScoreCall>,
) -> impl Fn(&[f64], &[Imagined]) -> Vec<Performance<f64>> + Sync + use<> {
    let risks: Vec<f64> = calls.iter().map(|call| call.score()).collect();
    let probabilities: Vec<f64> = calls.iter().map(|call| call.probability()).collect();
    let whole = Concordance::new(&times, &risks, cohorts);
    let at_horizon = Concordance::at_horizon(&times, &risks, cohorts, horizon);
    let censoring = Censoring::new(&times);
    move |counts, imagined| {
        let weights = censoring.weights(horizon, counts);
        let (count, weighted) = (|it: usize| counts[it], |it: usize| counts[it] * weights[it]);
        let in_time = |it: usize| f64::from(had_event_by(times[it], horizon) == Some(true));
        let uno = whole.pairs(|it| in_time(it) * weighted(it) * weights[it], count);
        let events = counts.iter().zip(&times).filter(|(_, it)| it.1).map(|(count, _)| count).sum();
        let share = ratio(1.0, events) + ratio(1.0, counts.iter().sum());
        let (harrell, in_order) = (whole.pairs(count, count), at_horizon.pairs(weighted, weighted));
        let brier = brier_score(&times, horizon, &probabilities, weighted);
        let joined_by = |&imagined: &Imagined| {
            let index = |pairs: Pairs| joined(pairs, share, imagined).index();
            let measures = [
                (Measure::CIndex, index(harrell)),
                (Measure::UnoC, index(uno)),
                (Measure::TimeAuc, index(in_order)),
                (Measure::Brier, brier),
            ];
            Performance { measures: measures.into(), classes: vec![] }
        };
        imagined.iter().map(joined_by).collect()
    }
}

/// The imagined patient has an event, and so is in the `share` of the pairs that the average such
/// patient is in: all wrong or all right.
fn joined(pairs: Pairs, share: f64, imagined: Imagined) -> Pairs {
    let (weight, right) = match imagined {
        Imagined::Nobody => return pairs,
        Imagined::Wrong(weight) => (weight, 0.0),
        Imagined::Right(weight) => (weight, 1.0),
    };
    let added = (weight * share * pairs.comparable).max(f64::MIN_POSITIVE);
    Pairs { concordant: pairs.concordant + right * added, comparable: pairs.comparable + added }
}

/// Harrell's C plus each sample's influence on it, so that their mean is C and a weighted mean
/// is close to the weighted C.
pub(super) fn pseudo_values(times: &[Observation], risks: &[f64], cohorts: &[usize]) -> Vec<f64> {
    let concordance = Concordance::new(times, risks, cohorts);
    let all = concordance.pairs(|_| 1.0, |_| 1.0);
    let value = |own: Pairs| {
        let excess = own.concordant - all.index() * own.comparable;
        all.index() + ratio(times.len() as f64 * excess, all.comparable)
    };
    concordance.by_sample().into_iter().map(value).collect()
}
