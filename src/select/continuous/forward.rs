//! The default: forward selection on moderated score tests and shrunk correlations.

use super::pool::{Pool, Shrinkage, typical_information};
use crate::cohort::{Continuous, Response, Training};
use crate::select::narrowed;
use crate::stats::cholesky::Cholesky;
use crate::stats::sets::distinct;
use crate::stats::summary::{best, ratio};
use ndarray::Array2;

/// With this many events, half of each correlation between genes is believed.
const EVENTS_TO_HALF_TRUST: f64 = 600.0;
/// A ratio of genes is given up if it keeps less than this share of the unconstrained evidence.
const RATIO_KEEPS: f64 = 0.8;

/// How cautious the search is. Follow-up says far less about a gene than a measured number does.
pub(super) struct Caution {
    /// This many times the median gene's variance is added to each gene's own.
    pub moderation: f32,
    trust: f64,
    /// The genes considered in each direction.
    nominees: usize,
}

impl Caution {
    pub(crate) fn for_outcome(outcome: &Continuous) -> Self {
        match outcome.response {
            Response::Times { .. } => {
                let events = outcome.informative() as f64;
                let trust = events / (events + EVENTS_TO_HALF_TRUST);
                Self { moderation: 2.0, trust, nominees: 60 }
            }
            Response::Numbers(_) => Self { moderation: 1.0, trust: 0.8, nominees: 100 },
        }
    }
}

/// Best first. For survival, half of the genes raise the risk and half lower it, so that their
/// score can be a ratio, unless one cohort's evidence runs clearly one way.
pub(crate) fn forward_selection(training: &Training<Continuous>, count: usize) -> Vec<usize> {
    let (outcome, candidates) = (training.outcome(), training.candidates());
    let (caution, tests) =
        (Caution::for_outcome(outcome), outcome.score_tests(training.profiles()));
    let offset = caution.moderation * typical_information(&tests, candidates);
    let effects = tests.moderated(offset);
    let leaders =
        |sign: f32| best(candidates, caution.nominees.max(count), |it| sign * effects[it]);
    let genes = distinct([leaders(1.0), leaders(-1.0)].concat());
    let is_survival = matches!(outcome.response, Response::Times { .. });
    let shrinkage = Shrinkage { offset, discounts_outliers: is_survival, trust: caution.trust };
    let pool = Pool::new(training, &genes, &tests, shrinkage);

    let (mut places, evidence) = search(&pool, count, count);
    if is_survival {
        let (balanced, kept) = search(&pool, count, count.div_ceil(2));
        let must_travel = outcome.design.by_cohort().len() > 1;
        if balanced.len() == places.len() && (must_travel || kept >= RATIO_KEEPS * evidence) {
            places = balanced;
        }
    }
    places.into_iter().map(|place| genes[place]).collect()
}

/// Takes in turn the gene with the strongest effect beyond those taken, in its own direction.
/// Returns the places, and the sum of those effects' squares.
fn search(pool: &Pool, count: usize, most_each_way: usize) -> (Vec<usize>, f64) {
    let size = pool.effects.len();
    let (mut effects, mut variances) = (pool.effects.clone(), vec![1.0_f64; size]);
    let (mut open, mut factor) = (Vec::from_iter(0..size), Vec::<Vec<f64>>::new());
    let (mut taken, mut evidence) = (vec![], 0.0);
    let direction = |place: usize| pool.effects[place].signum();
    while taken.len() < count {
        let merit = |place: usize| direction(place) * effects[place] / variances[place].sqrt();
        let Some(&next) = best(&open, 1, |place| merit(place) as f32).first() else { break };
        let (gain, deviation) = (merit(next), variances[next].sqrt());
        let explained = |place: usize| factor.iter().map(|it| it[place] * it[next]).sum::<f64>();
        let column: Vec<f64> =
            (0..size).map(|it| (pool.correlation(it, next) - explained(it)) / deviation).collect();
        for ((effect, variance), cell) in effects.iter_mut().zip(&mut variances).zip(&column) {
            *effect -= direction(next) * gain * cell;
            *variance -= cell * cell;
        }
        factor.push(column);
        taken.push(next);
        evidence += gain * gain;
        let is_alike = |place: &usize| direction(*place) == direction(next);
        let is_full = taken.iter().filter(|place| is_alike(place)).count() == most_each_way;
        open.retain(|place| *place != next && !(is_full && is_alike(place)));
    }
    (taken, evidence)
}

/// Weights per unit of the prepared values, up to a factor, that follow each gene's own effect
/// and only a little its correlations. With as many genes in each direction they sum to zero, so
/// that a shift of the whole sample cancels.
pub(crate) fn plain_weights(training: &Training<Continuous>, genes: &[usize]) -> Vec<f64> {
    let (rows, outcome) = (narrowed(training, genes), training.outcome());
    let narrow = Training::new(rows.iter().map(Vec::as_slice).collect(), outcome.clone());
    let (places, tests) = (narrow.candidates(), outcome.score_tests(narrow.profiles()));
    let trust = Caution::for_outcome(outcome).trust;
    let offset = typical_information(&tests, places);
    let pool =
        Pool::new(&narrow, places, &tests, Shrinkage { offset, discounts_outliers: false, trust });
    let shape = (genes.len(), genes.len());
    let factor = Cholesky::decompose(Array2::from_shape_fn(shape, |(a, b)| pool.correlation(a, b)));
    let per_unit = |right: &[f64]| -> Vec<f64> {
        factor.solve(right.to_vec()).iter().zip(&pool.units).map(|(w, unit)| w * unit).collect()
    };
    let mut weights = per_unit(&pool.effects);
    let rising = pool.effects.iter().filter(|effect| **effect >= 0.0).count();
    if genes.len() > 1 && (2 * rising).abs_diff(genes.len()) <= 1 {
        let shift = per_unit(&pool.units);
        let excess = ratio(weights.iter().sum(), shift.iter().sum());
        weights.iter_mut().zip(shift).for_each(|(weight, shift)| *weight -= excess * shift);
    }
    weights
}
