//! Cox's proportional-hazards regression, with Efron's rule for ties.

use super::RiskSets;
use super::risk_sets::efron_shares;
use crate::stats::cholesky::Cholesky;
use crate::stats::descent::{Loss, SMALLEST_CURVATURE};
use crate::stats::summary::{ratio, standardise};
use ndarray::{Array1, Array2, ArrayView1};

const MOST_STEPS: usize = 25;
const MOST_HALVINGS: usize = 30;
/// A step this small, in log hazard per standard deviation, is convergence.
const TOLERANCE: f64 = 1e-7;
/// A standard error above this, in the same unit, means that the likelihood has no peak.
const FLAT: f64 = 100.0;
/// Such a fit is repeated with a normal prior of standard deviation 2 on each coefficient.
const RESCUING_RIDGE: f64 = 0.25;

#[derive(Clone, Debug, PartialEq)]
pub struct Cox {
    /// The log hazard ratio per unit of each column; zero for a constant one.
    pub coefficients: Vec<f64>,
    /// Their standard errors; infinite for a constant column.
    pub errors: Vec<f64>,
    pub log_likelihood: f64,
    /// The columns order the events perfectly or repeat one another, so a weak prior was needed
    /// to keep the coefficients finite.
    pub separated: bool,
}

impl Cox {
    /// `ridge` is the precision of a normal prior on each coefficient per standard deviation of
    /// its column. Zero gives the ordinary fit.
    pub fn fit(risk_sets: &RiskSets, columns: &[Vec<f64>], ridge: f64) -> Self {
        let design = Standardised::new(columns, risk_sets.samples());
        let (fit, has_peak) = design.maximise(risk_sets, ridge);
        if has_peak || ridge >= RESCUING_RIDGE {
            return fit;
        }
        Self { separated: true, ..design.maximise(risk_sets, RESCUING_RIDGE).0 }
    }
}

pub(super) struct Standardised {
    /// One row a sample.
    rows: Array2<f64>,
    pub deviations: Array1<f64>,
}

pub(super) struct Derivatives {
    log_likelihood: f64,
    pub score: Array1<f64>,
    pub information: Array2<f64>,
}

impl Standardised {
    pub(crate) fn new(columns: &[Vec<f64>], samples: usize) -> Self {
        let (scaling, columns): (Vec<_>, Vec<_>) = columns.iter().map(|it| standardise(it)).unzip();
        let deviations = scaling.into_iter().map(|(_, deviation)| deviation).collect();
        let rows = Array2::from_shape_fn((samples, columns.len()), |(i, j)| columns[j][i]);
        Self { rows, deviations }
    }

    /// Newton's method, halving any step that does not climb. Also says whether it found a peak.
    fn maximise(&self, risk_sets: &RiskSets, ridge: f64) -> (Cox, bool) {
        let penalty = |at: &Array1<f64>| 0.5 * ridge * at.iter().map(|b| b * b).sum::<f64>();
        let mut at = Array1::zeros(self.deviations.len());
        let mut here = self.derivatives(risk_sets, &at, |_| 1.0);
        let curvature = |here: &Derivatives| {
            let mut information = here.information.clone();
            information.diag_mut().map_inplace(|cell| *cell += ridge);
            Cholesky::decompose(information)
        };
        let mut converged = false;
        for _ in 0..MOST_STEPS {
            let step = Array1::from(curvature(&here).solve((&here.score - ridge * &at).to_vec()));
            converged = step.iter().all(|step| step.abs() < TOLERANCE);
            if converged {
                break;
            }
            // The slack lets the last steps through, whose gain is lost in rounding.
            let floor = here.log_likelihood * (1.0 + 1e-12) - penalty(&at);
            let climbed = (0..MOST_HALVINGS).find_map(|halvings| {
                let next = &at + &step / f64::from(1 << halvings);
                let there = self.derivatives(risk_sets, &next, |_| 1.0);
                let height = there.log_likelihood - penalty(&next);
                (height.is_finite() && height >= floor).then_some((next, there))
            });
            let Some(climbed) = climbed else { break };
            (at, here) = climbed;
        }
        let errors = Array1::from(curvature(&here).inverse_diagonal()).sqrt();
        let is_known = |(&error, &deviation): (&f64, &f64)| error < FLAT || deviation == 0.0;
        let has_peak = converged && errors.iter().zip(&self.deviations).all(is_known);
        let fit = Cox {
            coefficients: at.iter().zip(&self.deviations).map(|(&b, &sd)| ratio(b, sd)).collect(),
            errors: (errors / &self.deviations).to_vec(),
            log_likelihood: here.log_likelihood,
            separated: false,
        };
        (fit, has_peak)
    }

    /// The log partial likelihood and its derivatives, each event counting as `weight` of its time.
    pub(crate) fn derivatives(
        &self,
        risk_sets: &RiskSets,
        coefficients: &Array1<f64>,
        weight: impl Fn(f64) -> f64,
    ) -> Derivatives {
        let size = coefficients.len();
        let score_of =
            |row: ArrayView1<f64>| row.iter().zip(coefficients).map(|(x, b)| x * b).sum();
        let scores: Vec<f64> = self.rows.rows().into_iter().map(score_of).collect();
        let highest = scores.iter().copied().fold(f64::MIN, f64::max);
        let (mut log_likelihood, mut score) = (0.0, Array1::zeros(size));
        let (mut information, mut means) = (Array2::zeros((size, size)), vec![0.0; size]);
        let (mut survivors, mut tied) = (Sums::new(size), Sums::new(size));
        for times in &risk_sets.strata {
            survivors.clear();
            for at in times {
                let (events, weight) = (risk_sets.events(at), weight(at.time));
                for &sample in risk_sets.censored(at) {
                    survivors.add(libm::exp(scores[sample] - highest), self.rows.row(sample));
                }
                tied.clear();
                for &sample in events {
                    tied.add(libm::exp(scores[sample] - highest), self.rows.row(sample));
                    log_likelihood += weight * (scores[sample] - highest);
                    score.scaled_add(weight, &self.rows.row(sample));
                }
                for share in efron_shares(events.len()) {
                    let total = survivors.hazard + share * tied.hazard;
                    log_likelihood -= weight * libm::log(total);
                    for i in 0..size {
                        means[i] = (survivors.first[i] + share * tied.first[i]) / total;
                        score[i] -= weight * means[i];
                        for j in 0..=i {
                            let second = survivors.second[[i, j]] + share * tied.second[[i, j]];
                            information[[i, j]] += weight * (second / total - means[i] * means[j]);
                            information[[j, i]] = information[[i, j]];
                        }
                    }
                }
                survivors.hazard += tied.hazard;
                survivors.first += &tied.first;
                survivors.second += &tied.second;
            }
        }
        Derivatives { log_likelihood, score, information }
    }
}

/// Over some samples, weighted by hazard: the sums of one, of the columns and of their products.
struct Sums {
    hazard: f64,
    first: Array1<f64>,
    /// Only the lower triangle is kept.
    second: Array2<f64>,
}

impl Sums {
    fn new(size: usize) -> Self {
        Self { hazard: 0.0, first: Array1::zeros(size), second: Array2::zeros((size, size)) }
    }

    fn clear(&mut self) {
        self.hazard = 0.0;
        self.first.fill(0.0);
        self.second.fill(0.0);
    }

    fn add(&mut self, hazard: f64, row: ArrayView1<f64>) {
        self.hazard += hazard;
        for i in 0..row.len() {
            self.first[i] += hazard * row[i];
            (0..=i).for_each(|j| self.second[[i, j]] += hazard * row[i] * row[j]);
        }
    }
}

/// Minus the mean log partial likelihood, for the elastic net.
pub struct PartialLikelihood {
    risk_sets: RiskSets,
    hazards: Vec<f64>,
}

impl PartialLikelihood {
    pub fn new(risk_sets: RiskSets) -> Self {
        Self { hazards: vec![1.0; risk_sets.samples()], risk_sets }
    }
}

impl Loss for PartialLikelihood {
    /// The curvature leaves out how samples share risk sets, so its exact minimum is soon outdated.
    const ENOUGH_GAIN: f32 = 0.1;

    fn samples(&self) -> usize {
        self.hazards.len()
    }

    fn linearise(&mut self, scores: &[f32], residuals: &mut [f32], curvature: &mut [f32]) {
        for (hazard, &score) in self.hazards.iter_mut().zip(scores) {
            // Beyond this the square of a hazard would overflow.
            *hazard = libm::exp(score.clamp(-300.0, 300.0).into());
        }
        self.risk_sets.differentiate(&self.hazards, residuals, curvature);
        let share = 1.0 / scores.len() as f32;
        residuals.iter_mut().for_each(|residual| *residual *= share);
        curvature.iter_mut().for_each(|bend| *bend = share * bend.max(SMALLEST_CURVATURE));
    }
}
