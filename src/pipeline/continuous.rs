//! A weighted sum of genes as a risk or a number, and how it is fitted.

use super::{Link, Predictor};
use crate::classify::{Linear, Model};
use crate::cohort::{Continuous, Panel, Response, Training};
use crate::measure::ScoreCall;
use crate::stats::ridge::Ridge;
use crate::stats::summary::{centred_within, mean, quantile, ratio, standardise};
use crate::stats::survival::{Cox, RiskSets};
use serde::{Deserialize, Serialize};

/// The precision of the normal prior on a log hazard ratio per standard deviation. Genes were
/// picked for their luck as well as their effect, so theirs is tight: a deviation of a quarter.
const GENE_PRIOR: f64 = 16.0;
const LOOSE_PRIOR: f64 = 1.0;
/// Calibration only ever shrinks predicted numbers, and never so far that their order is lost.
const LEAST_SLOPE: f64 = 0.05;
const COVERAGE: f64 = 0.95;

/// The probability of no event by a time is `exp(-baseline(time) * exp(slope * risk))`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hazard {
    pub slope: f64,
    /// Each time with an event, and the cumulative hazard up to it at a risk of zero.
    pub baseline: Vec<(f64, f64)>,
    /// The longest follow-up, beyond which nothing is known.
    pub longest: f64,
    pub horizon: f64,
    /// The training samples' median risk, above which a patient is at high risk.
    pub cut: f64,
}

/// The predicted number is `intercept + slope * score`, give or take `margin`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Regression {
    pub intercept: f64,
    pub slope: f64,
    pub margin: f64,
}

impl Hazard {
    pub(crate) fn survival(&self, risk: f64, time: f64) -> f64 {
        let past = &self.baseline[..self.baseline.partition_point(|step| step.0 <= time)];
        past.last().map_or(1.0, |step| libm::exp(-step.1 * libm::exp(self.slope * risk)))
    }
}

impl Predictor {
    /// Penalised Cox or linear regression, calibrated only on the samples that it was fitted to.
    pub(crate) fn regressed(training: &Training<Continuous>, genes: &[usize]) -> Self {
        let panel = training.panel(genes);
        Self::weighted(&panel, genes, regress(&panel, GENE_PRIOR))
    }

    /// Penalised Cox or linear regression on the design's clinical variables.
    pub(crate) fn fit_continuous_clinical(outcome: &Continuous) -> Self {
        let panel = Panel::of_covariates(outcome);
        Self::weighted(&panel, &[], regress(&panel, LOOSE_PRIOR))
    }

    /// Around given weights for the panel's standardised inputs.
    pub(crate) fn weighted(
        panel: &Panel<Continuous>,
        genes: &[usize],
        mut weights: Vec<f64>,
    ) -> Self {
        let Continuous { response, design } = &panel.labels;
        let score = |it| panel.sample(it).zip(&weights).map(|(x, w)| w * f64::from(x)).sum();
        let mut scores: Vec<f64> = (0..design.samples()).map(score).collect();
        let link = match response {
            Response::Times { times, horizon } => {
                let ((_, spread), _) = standardise(&centred_within(&scores, &design.by_cohort()));
                weights.iter_mut().chain(&mut scores).for_each(|it| *it = ratio(*it, spread));
                let longest = times.iter().map(|it| it.0).fold(0.0, f64::max);
                let cut = quantile(&mut scores.clone(), 0.5);
                let (slope, baseline) = fit_hazard(&panel.labels, &scores);
                Link::Survival(Hazard { slope, baseline, longest, horizon: *horizon, cut })
            }
            Response::Numbers(numbers) => Link::Number(fit_regression(numbers, &scores)),
        };
        // The second row is the score, as it is the log odds of the second of two classes.
        let weights = vec![vec![0.0; weights.len()], weights];
        let model = Model::Linear(Linear { weights, intercepts: vec![0.0; 2] });
        Self { genes: genes.into(), scaling: panel.scaling.clone(), model, link }
    }

    /// `unseen` has each training sample's score by a model that was fitted without it.
    pub(crate) fn calibrate_continuous(&mut self, outcome: &Continuous, unseen: &[f64]) {
        match (&mut self.link, &outcome.response) {
            (Link::Survival(hazard), _) => {
                (hazard.slope, hazard.baseline) = fit_hazard(outcome, unseen)
            }
            (Link::Number(regression), Response::Numbers(numbers)) => {
                *regression = fit_regression(numbers, unseen);
            }
            _ => {}
        }
    }

    /// None for a predictor of classes.
    pub(crate) fn score_call(&self, inputs: &[f32]) -> Option<ScoreCall> {
        let score = || self.scores_of(inputs)[1];
        match &self.link {
            Link::Survival(hazard) => {
                let risk = score();
                let probability = 1.0 - hazard.survival(risk, hazard.horizon);
                Some(ScoreCall::Risk { risk, is_high: risk > hazard.cut, probability })
            }
            Link::Number(Regression { intercept, slope, margin }) => {
                Some(ScoreCall::Number { predicted: intercept + slope * score(), margin: *margin })
            }
            Link::Classes(_) | Link::Labels(_) => None,
        }
    }

    /// What each input's standard deviation adds to the risk score or to the predicted number.
    /// Empty for a predictor of classes.
    pub(crate) fn score_weights(&self) -> Vec<f64> {
        let (linear, factor) = match (&self.model, &self.link) {
            (Model::Linear(linear), Link::Survival(_)) => (linear, 1.0),
            (Model::Linear(linear), Link::Number(regression)) => (linear, regression.slope),
            _ => return vec![],
        };
        linear.weights[1].iter().map(|weight| factor * weight).collect()
    }
}

/// Each cohort has its own baseline hazard or intercept.
fn regress(panel: &Panel<Continuous>, prior: f64) -> Vec<f64> {
    let Continuous { response, design } = &panel.labels;
    let cohorts = design.by_cohort();
    let column =
        |it| centred_within(&Vec::from_iter(panel.gene(it).iter().map(|&x| x.into())), &cohorts);
    let columns: Vec<Vec<f64>> = (0..panel.genes()).map(column).collect();
    match response {
        Response::Times { times, .. } => {
            Cox::fit(&RiskSets::new(times, &design.cohorts), &columns, prior).coefficients
        }
        Response::Numbers(numbers) => {
            Ridge::tuned(&columns, &centred_within(numbers, &cohorts)).coefficients
        }
    }
}

/// The slope comes from within cohorts. The baseline is that of all, as a new patient is in none.
fn fit_hazard(outcome: &Continuous, scores: &[f64]) -> (f64, Vec<(f64, f64)>) {
    let Response::Times { times, .. } = &outcome.response else { return (0.0, vec![]) };
    let fit =
        Cox::fit(&RiskSets::new(times, &outcome.design.cohorts), &[scores.into()], LOOSE_PRIOR);
    let slope = fit.coefficients[0].max(0.0);
    let log_hazards: Vec<f64> = scores.iter().map(|score| slope * score).collect();
    (slope, RiskSets::new(times, &[]).baselines(&log_hazards).concat())
}

/// The margin is the conformal quantile of the errors, which assumes no shape for them.
fn fit_regression(numbers: &[f64], scores: &[f64]) -> Regression {
    let slope = Ridge::fit(&[scores.into()], numbers, 0.0).coefficients[0].clamp(LEAST_SLOPE, 1.0);
    let intercept = mean(numbers.iter().copied());
    let error = |(number, score): (&f64, &f64)| (number - intercept - slope * score).abs();
    let mut errors: Vec<f64> = numbers.iter().zip(scores).map(error).collect();
    errors.sort_by(f64::total_cmp);
    let rank = (COVERAGE * (errors.len() + 1) as f64).ceil() as usize;
    Regression { intercept, slope, margin: errors[rank.min(errors.len()) - 1] }
}
