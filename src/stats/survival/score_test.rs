//! The Cox score test of every column of a wide, sample-major matrix, in one pass.

use super::RiskSets;
use super::risk_sets::efron_shares;
use crate::stats::score_tests::{BLOCK, ScoreTests};

/// A score is positive where a high value brings the event sooner.
pub fn score_tests(risk_sets: &RiskSets, rows: &[&[f32]]) -> ScoreTests {
    let residuals = risk_sets.null_residuals();
    let mut tests = ScoreTests::zeros(rows);
    let blocks = tests.scores.chunks_mut(BLOCK).zip(tests.information.chunks_mut(BLOCK));
    for (block, (scores, information)) in blocks.enumerate() {
        let size = scores.len();
        let part = |sample: usize| &rows[sample][block * BLOCK..][..size];
        let information = &mut information[..size];
        for times in risk_sets.strata.iter().filter(|times| !times.is_empty()) {
            // Distances from one sample, since raw squares would cancel in single precision.
            let origin = part(risk_sets.events(&times[0])[0]);
            let (mut survivors, mut tied, mut at_risk) = ([0.0; BLOCK], [0.0; BLOCK], 0.0);
            for at in times {
                let (censored, events) = (risk_sets.censored(at), risk_sets.events(at));
                for (samples, sums, observed) in
                    [(censored, &mut survivors, 0.0), (events, &mut tied, 1.0)]
                {
                    for &sample in samples {
                        let (row, residual) = (part(sample), residuals[sample]);
                        for i in 0..size.min(BLOCK) {
                            let distance = row[i] - origin[i];
                            sums[i] += distance;
                            scores[i] += residual * distance;
                            information[i] += (observed - residual) * distance * distance;
                        }
                    }
                }
                at_risk += censored.len() as f64;
                let [a, b, c] = squared_mean_terms(at_risk, events.len());
                for ((information, s), t) in
                    information.iter_mut().zip(&mut survivors).zip(&mut tied)
                {
                    *information -= *s * (a * *s + b * *t) + c * *t * *t;
                    (*s, *t) = (*s + *t, 0.0);
                }
                at_risk += events.len() as f64;
            }
        }
    }
    tests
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
