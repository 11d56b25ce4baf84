//! The genetic search, on data the size of the KEGG part of the Singh prostate cohort.

use crate::{Job, Work, cohort};
use fewgenes::classify::{Classifier, SubsetScorer, inner_folds};
use fewgenes::progress::Task;
use fewgenes::select::genetic::{Evolution, Fitness, GenePool, MOST_GENES};
use fewgenes::stats::Seed;
use rand::seq::IndexedRandom;
use std::hint::black_box;

const SAMPLES: usize = 102;
const GENES: usize = 5490;

/// Five random genes, scored by LDA in 5 folds, with no cache.
pub const LDA_CANDIDATE: Job =
    Job { name: "lda-candidate", unit: "candidate", prepare: || candidates(Classifier::Lda) };

/// The paper's search: 100 generations of 100 subsets.
pub const GA_RUN: Job = Job { name: "ga-run", unit: "run", prepare: ga_run };

fn scorer(classifier: Classifier) -> Box<dyn SubsetScorer> {
    let training = cohort::two_classes(SAMPLES, GENES);
    let panel = Box::leak(Box::new(training.panel(training.candidates())));
    classifier.scorer(panel, inner_folds(&training, Seed::new(1)).leak())
}

pub fn candidates(classifier: Classifier) -> Work {
    let (mut scorer, mut rng) = (scorer(classifier), Seed::new(2).rng());
    let genes: Vec<u32> = (0..GENES as u32).collect();
    let subsets: Vec<Vec<u32>> =
        (0..5000).map(|_| genes.sample(&mut rng, 5).copied().collect()).collect();
    Box::new(move || {
        for subset in &subsets {
            black_box(scorer.score(subset));
        }
        subsets.len() as u64
    })
}

fn ga_run() -> Work {
    let mut scorer = scorer(Classifier::Lda);
    let pool = GenePool::new(&(0..GENES).collect::<Vec<_>>(), &[]);
    let evolution = Evolution { population: 100, generations: 100, most_genes: MOST_GENES };
    let fitness = Fitness { size_weight: 0.4, pathway_weight: 0.0 };
    Box::new(move || {
        let cost = |genes: &[u32]| fitness.cost(scorer.score(genes).error, genes, &pool);
        black_box(evolution.run(&pool, Task::unwatched(3), cost));
        1
    })
}
