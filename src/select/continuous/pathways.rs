//! The two stages of the pathway-guided search, where a set of genes is scored by the sum of its
//! genes, each weighted by its score test.

use super::forward::Caution;
use super::pool::{Pool, Shrinkage, typical_information};
use crate::classify::Score;
use crate::cohort::{Continuous, Outcome, Training};
use crate::progress::Task;
use crate::resample::{Split, cross_validation};
use crate::select::consensus::{Ballot, Consensus, Vote};
use crate::select::genetic::GenePool;
use crate::select::narrowed;
use crate::select::pathway_ranking::{RankedPathway, rank_by};
use crate::select::relevance::Relevance;
use crate::stats::summary::ratio;
use ndarray::Array2;

const INNER_FOLDS: usize = 5;
/// The search tries thousands of subsets, and would otherwise favour correlations that are luck.
const TRUST: f64 = 0.5;
/// For a modest effect, the C index rises by about this for each unit of log hazard per deviation.
const CONCORDANCE_SLOPE: f32 = 0.25;

/// The sets that have a candidate gene, best first by the inner cross-validated concordance of
/// all their genes.
pub(crate) fn rank(
    training: &Training<Continuous>,
    sets: &[(usize, &[usize])],
    task: Task,
) -> Vec<RankedPathway> {
    let (outcome, rows) = (training.outcome(), training.profiles());
    let splits = cross_validation(outcome, INNER_FOLDS, 1, task.seed.named("inner folds"));
    let weights = |split: &Split| {
        let inner = training.subset(&split.train);
        let tests = inner.outcome().score_tests(inner.profiles());
        let offset = typical_information(&tests, training.candidates());
        let weight = |(&score, &information): (&f32, &f32)| {
            ratio(score.into(), (information + offset).into()) as f32
        };
        tests.scores.iter().zip(&tests.information).map(weight).collect()
    };
    let weights: Vec<Vec<f32>> = splits.iter().map(weights).collect();
    // Scores are compared only within a fold and a cohort, so their level does not matter.
    let mut strata = outcome.design.cohorts.clone();
    for split in &splits {
        split.test.iter().for_each(|&it| strata[it] = INNER_FOLDS * strata[it] + split.fold);
    }
    rank_by(training, sets, task, |genes| {
        let mut scores = vec![0.0; rows.len()];
        for (split, weights) in splits.iter().zip(&weights) {
            for &sample in &split.test {
                let terms = genes.iter().map(|&gene| weights[gene] * rows[sample][gene]);
                scores[sample] = terms.sum::<f32>().into();
            }
        }
        let error = 1.0 - outcome.concordance(&scores, &strata) as f32;
        Score { error, loss: error }
    })
}

/// Each gene's relevance is the size of its moderated score test. Also gives what moderates them.
pub(crate) fn relevance(training: &Training<Continuous>) -> (Relevance, f32) {
    let tests = training.outcome().score_tests(training.profiles());
    let moderation = Caution::for_outcome(training.outcome()).moderation;
    let offset = moderation * typical_information(&tests, training.candidates());
    let effects = tests.moderated(offset).into_iter().map(f32::abs).collect();
    (Relevance { effects: vec![effects] }, offset)
}

/// Each pathway's genes are candidates of `training`, in rising order.
pub(crate) fn vote(
    consensus: &Consensus,
    training: &Training<Continuous>,
    pathways: &[&[usize]],
    task: Task,
) -> Vote {
    let (relevance, offset) = relevance(training);
    let ballot = |genes: &[usize], pathway: &[usize], split: &Split, task: Task| {
        let rows = narrowed(training, genes);
        let in_bag = split.train.iter().map(|&sample| rows[sample].as_slice()).collect();
        let in_bag = Training::new(in_bag, training.outcome().subset(&split.train));
        let tests = in_bag.outcome().score_tests(in_bag.profiles());
        let offset = offset * split.train.len() as f32 / rows.len() as f32;
        let shrinkage = Shrinkage { offset, discounts_outliers: false, trust: TRUST };
        let pool = Pool::new(&in_bag, in_bag.candidates(), &tests, shrinkage);
        let sums = WeightedSums::new(&pool, in_bag.outcome().informative());
        let gene_pool = GenePool::new(genes, pathway);
        let evolved = consensus.evolution.run(&gene_pool, task, |places| {
            consensus.fitness.cost(sums.error(places), places, &gene_pool)
        });

        let places = || evolved.genes.iter().map(|&place| place as usize);
        let score = |&sample: &usize| {
            places().map(|it| pool.effects[it] * pool.units[it] * f64::from(rows[sample][it])).sum()
        };
        let scores: Vec<f64> = split.test.iter().map(score).collect();
        let out_of_bag = training.outcome().subset(&split.test);
        Ballot {
            genes: places().map(|place| genes[place]).collect(),
            weight: (out_of_bag.concordance(&scores, &out_of_bag.design.cohorts) - 0.5).max(0.0),
            candidates: evolved.candidates,
        }
    };
    consensus.vote(training, pathways, &relevance, ballot, task)
}

/// The score test of any subset's weighted sum, without a pass over the samples.
struct WeightedSums {
    /// The covariances of the weighted genes. The diagonal holds their scores too.
    products: Array2<f32>,
    informative: f32,
}

impl WeightedSums {
    fn new(pool: &Pool, informative: usize) -> Self {
        let product = |(a, b): (usize, usize)| {
            if b <= a { pool.effects[a] * pool.effects[b] * pool.correlation(a, b) } else { 0.0 }
        };
        let size = pool.effects.len();
        let products = Array2::from_shape_fn((size, size), |at| product(at) as f32);
        Self { products, informative: informative.max(1) as f32 }
    }

    /// About one less the concordance, which is the scale of error that the fitness expects.
    /// `places` are in rising order.
    fn error(&self, places: &[u32]) -> f32 {
        let (mut score, mut between) = (0.0, 0.0);
        for (earlier, &place) in places.iter().enumerate() {
            let row = self.products.row(place as usize);
            score += row[place as usize];
            between += places[..earlier].iter().map(|&other| row[other as usize]).sum::<f32>();
        }
        let variance = (score + 2.0 * between).max(f32::MIN_POSITIVE);
        0.5 - CONCORDANCE_SLOPE * score / (variance * self.informative).sqrt()
    }
}
