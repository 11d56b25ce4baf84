//! Whether hazard ratios stay the same over time: Grambsch and Therneau's test of the Schoenfeld
//! residuals against the Kaplan-Meier scale of time, as the exact score test of R's `cox.zph`.

use super::cox::Standardised;
use super::{Cox, Observation, RiskSets, kaplan_meier};
use crate::stats::cholesky::Cholesky;
use crate::stats::summary::mean;
use ndarray::{Array1, Array2};
use serde::{Deserialize, Serialize};

/// The test of one column, on one degree of freedom.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ProportionalHazards {
    pub chi_square: f64,
    pub p_value: f64,
    /// Whether the column's coefficient falls as time passes.
    pub falls: bool,
}

impl ProportionalHazards {
    /// One test for each column of an unpenalised fit.
    pub fn test(
        observations: &[Observation],
        risk_sets: &RiskSets,
        columns: &[Vec<f64>],
        fit: &Cox,
    ) -> Vec<Self> {
        let curve = kaplan_meier(observations);
        let elapsed = |time: f64| {
            let before = curve[..curve.partition_point(|step| step.time < time)].last();
            before.map_or(0.0, |step| 1.0 - step.survival)
        };
        let centre = mean(observations.iter().filter(|it| it.1).map(|it| elapsed(it.0)));
        let design = Standardised::new(columns, observations.len());
        let coefficients = Array1::from(fit.coefficients.clone()) * &design.deviations;
        let by_power = [0, 1, 2].map(|power| {
            let weight = |time| (0..power).map(|_| elapsed(time) - centre).product();
            design.derivatives(risk_sets, &coefficients, weight)
        });
        let size = columns.len();
        let test = |column: usize| {
            // The last row and column are those of this column's product with time.
            let source = |i: usize| if i == size { (1, column) } else { (0, i) };
            let information = Array2::from_shape_fn((size + 1, size + 1), |(i, j)| {
                by_power[source(i).0 + source(j).0].information[[source(i).1, source(j).1]]
            });
            let score = by_power[1].score[column];
            let chi_square =
                score * score * Cholesky::decompose(information).inverse_diagonal()[size];
            Self { chi_square, p_value: libm::erfc((chi_square / 2.0).sqrt()), falls: score < 0.0 }
        };
        (0..size).map(test).collect()
    }
}
