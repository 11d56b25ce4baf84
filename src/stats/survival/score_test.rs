//! The Cox score test of every column of a wide, sample-major matrix, in one pass.

use super::RiskSets;
use super::risk_sets::{EventTime, efron_shares};
use crate::stats::score_tests::{ScoreTests, Term};

/// Samples that join the risk set, going back in time, up to some events that are tied.
#[derive(Default)]
struct Stretch {
    untied: Vec<Term>,
    tied: Vec<Term>,
    /// See [`squared_mean_terms`].
    centring: [f32; 3],
}

/// A score is positive where a high value brings the event sooner.
pub fn score_tests(risk_sets: &RiskSets, rows: &[&[f32]]) -> ScoreTests {
    let residuals = risk_sets.null_residuals();
    let stratum = |times: &Vec<EventTime>| {
        Some((risk_sets.events(times.first()?)[0], stretches(risk_sets, times, &residuals)))
    };
    let strata = Vec::from_iter(risk_sets.strata.iter().filter_map(stratum));
    ScoreTests::by_block(rows, |block| {
        for (origin, stretches) in &strata {
            block.begin_stratum(*origin);
            for Stretch { untied, tied, centring: [a, b, c] } in stretches {
                block.add(untied);
                let survivors = block.sums;
                block.add(tied);
                let sums = survivors.iter().zip(&block.sums);
                for (information, (s, all)) in block.information.iter_mut().zip(sums) {
                    let t = all - s;
                    *information -= s * (a * s + b * t) + c * t * t;
                }
            }
        }
    })
}

fn stretches(risk_sets: &RiskSets, times: &[EventTime], residuals: &[f32]) -> Vec<Stretch> {
    let term = |sample: usize, observed: f32, centring: f32| {
        let residual = residuals[sample];
        Term { sample, residual, square: observed - residual, centring }
    };
    let (mut stretches, mut open, mut at_risk) = (vec![], Stretch::default(), 0);
    for at in times {
        let (censored, events) = (risk_sets.censored(at), risk_sets.events(at));
        open.untied.extend(censored.iter().map(|&sample| term(sample, 0.0, 0.0)));
        let centring = squared_mean_terms((at_risk + censored.len()) as f64, events.len());
        at_risk += censored.len() + events.len();
        if let [sample] = *events {
            open.untied.push(term(sample, 1.0, centring[0]));
        } else {
            let tied = events.iter().map(|&sample| term(sample, 1.0, 0.0)).collect();
            stretches.push(Stretch { tied, centring, ..std::mem::take(&mut open) });
        }
    }
    stretches.push(open);
    stretches
}

/// With `s` a column's sum over the survivors and `t` over the tied events, the squared means of
/// the risk sets at one time add up to `a s² + b s t + c t²`.
fn squared_mean_terms(survivors: f64, events: usize) -> [f32; 3] {
    let add = |[a, b, c]: [f64; 3], share: f64| {
        let total = survivors + share * events as f64;
        let weight = 1.0 / (total * total);
        [a + weight, b + 2.0 * share * weight, c + share * share * weight]
    };
    efron_shares(events).fold([0.0; 3], add).map(|term| term as f32)
}
