//! The jobs that a peer also does. `benches/peers` has the other side of each.

use crate::cohort::Simulated;
use crate::{Job, Work};
use fewgenes::classify::{Classifier, Kernel, Logistic, SvmParameters, inner_folds};
use fewgenes::pipeline::Predictor;
use fewgenes::progress::Task;
use fewgenes::resample::{Split, cross_validation};
use fewgenes::select::elastic_net::Path;
use fewgenes::select::filters::relieff_weights;
use fewgenes::select::genetic::{Evolution, Fitness, GenePool, MOST_GENES, Rates};
use fewgenes::select::information::{BIN_WIDTH, Binned, cmim, jmi, mrmr};
use fewgenes::stats::Seed;
use fewgenes::stats::descent::Loss;
use fewgenes::stats::hierarchy::{Square, Tree};
use fewgenes::stats::summary::best;
use fewgenes::stats::survival::{PartialLikelihood, RiskSets};
use rand::seq::IndexedRandom;
use serde_json::{Value, json};

/// The peers are slower, and score only the first few subsets.
const COMPARED_SUBSETS: usize = 20;
const COMPARED_SEEDS: u64 = 15;
const PICKED: usize = 50;
const EVOLUTION: Evolution =
    Evolution { population: 100, generations: 100, rates: Rates::PAPER, most_genes: MOST_GENES };
const FITNESS: Fitness = Fitness { size_weight: 0.4, pathway_weight: 0.0 };

pub fn jobs() -> Vec<Job> {
    let svm = Classifier::Svm(SvmParameters { kernel: Kernel::Rbf { gamma: 1.0 }, cost: 1.0 });
    vec![
        candidates("lda-candidate", Classifier::Lda, 5000),
        Job::new("ga-run", ga_run),
        candidates("svm-candidate", svm, COMPARED_SUBSETS),
        Job::new("mrmr-50", |cohort| picking(cohort, mrmr)),
        Job::new("jmi-50", |cohort| picking(cohort, jmi)),
        Job::new("cmim-50", |cohort| picking(cohort, cmim)),
        Job::new("relieff-weights", |cohort| {
            Box::new(|| relieff_weights(&cohort.training()).into_iter().map(f64::from).collect())
        }),
        Job::new("agnes", |cohort| tree(cohort, Tree::average)),
        Job::new("diana", |cohort| tree(cohort, Tree::divisive)),
        Job::new("elastic-net-path", |cohort| {
            Box::new(|| path(cohort, Logistic::new(cohort.training().labels(), 1), 100))
        }),
        // Glmnet does not converge in the second half of this path.
        Job::new("cox-path", |cohort| {
            let times = cohort.follow_up();
            Box::new(move || path(cohort, PartialLikelihood::new(RiskSets::new(&times, &[])), 50))
        }),
        Job::new("f-test-lda", f_test_lda),
    ]
}

/// Every random choice that the peers must share.
pub fn design(cohort: &Simulated) -> Value {
    json!({
        "classes": cohort.training().labels().classes(),
        "times": cohort.follow_up().iter().map(|it| it.0).collect::<Vec<_>>(),
        "events": cohort.follow_up().iter().map(|it| it.1).collect::<Vec<_>>(),
        "folds": folds(cohort),
        "subsets": subsets(cohort, COMPARED_SUBSETS),
        "tests": splits(cohort).into_iter().map(|split| split.test).collect::<Vec<_>>(),
        "genes": cohort.genes.len(),
        "tree_genes": tree_genes(cohort),
    })
}

fn folds(cohort: &Simulated) -> Vec<usize> {
    inner_folds(&cohort.training(), Seed::new(1))
}

fn splits(cohort: &Simulated) -> Vec<Split> {
    cross_validation(cohort.training().labels(), 5, 10, Seed::new(1))
}

fn subsets(cohort: &Simulated, count: usize) -> Vec<Vec<u32>> {
    let (genes, mut rng) = (Vec::from_iter(0..cohort.genes.len() as u32), Seed::new(2).rng());
    (0..count).map(|_| genes.sample(&mut rng, 5).copied().collect()).collect()
}

/// A tree costs the square of its genes, so the method too grows it on some of them.
fn tree_genes(cohort: &Simulated) -> usize {
    (cohort.genes.len() / 6).min(5000)
}

/// Five random genes in five folds, with no cache. The answer is each subset's error.
fn candidates(name: &str, classifier: Classifier, units: usize) -> Job {
    let job = Job::new(name, move |cohort| {
        let training = cohort.training();
        let panel = Box::leak(Box::new(training.panel(training.candidates())));
        let mut scorer = classifier.scorer(panel, folds(cohort).leak());
        let subsets = subsets(cohort, units);
        Box::new(move || {
            let errors: Vec<_> = subsets.iter().map(|genes| scorer.score(genes).error).collect();
            errors.into_iter().take(COMPARED_SUBSETS).map(f64::from).collect()
        })
    });
    Job { units, ..job }
}

/// The paper's search, from the raw matrix, with a new seed each time. The answer is the cost of
/// what it finds with each of some seeds, since one random search says little.
fn ga_run(cohort: &Simulated) -> Work<'_> {
    let folds = folds(cohort);
    let search = move |seed: u64| {
        let training = cohort.training();
        let (panel, pool) =
            (training.panel(training.candidates()), GenePool::new(training.candidates(), &[]));
        let mut scorer = Classifier::Lda.scorer(&panel, &folds);
        let mut cost = |genes: &[u32]| FITNESS.cost(scorer.score(genes).error, genes, &pool);
        let evolved = EVOLUTION.run(&pool, Task::unwatched(seed), &mut cost);
        f64::from(cost(&evolved.genes))
    };
    let (costs, mut seeds) = (Vec::from_iter((0..COMPARED_SEEDS).map(&search)), 0..);
    Box::new(move || {
        std::hint::black_box(seeds.next().map(&search));
        costs.clone()
    })
}

/// Includes the binning, which the peer is spared.
fn picking(cohort: &Simulated, pick: fn(&Binned, usize) -> Vec<usize>) -> Work<'_> {
    Box::new(move || {
        let picked = pick(&Binned::new(&cohort.training(), BIN_WIDTH), PICKED);
        picked.into_iter().map(|gene| gene as f64).collect()
    })
}

/// Includes the distances. The answer is the heights, in rising order.
fn tree(cohort: &Simulated, grow: fn(&Square) -> Tree) -> Work<'_> {
    let gene = |gene: usize| cohort.profiles.iter().map(move |profile| profile[gene]);
    let values: Vec<f32> = (0..tree_genes(cohort)).flat_map(gene).collect();
    Box::new(move || {
        let mut heights = grow(&Square::measure(&values, cohort.samples())).heights;
        heights.sort_by(f32::total_cmp);
        heights.into_iter().map(f64::from).collect()
    })
}

/// The first of 100 penalties. The answer is the standardised weights at the last.
fn path(cohort: &Simulated, loss: impl Loss, penalties: usize) -> Vec<f64> {
    let (training, mut weights) = (cohort.training(), vec![0.0; cohort.genes.len()]);
    let mut path = Path::start(&training, loss, 0.5);
    (1..penalties).all(|_| path.advance());
    path.weights().for_each(|(gene, weight)| weights[gene] = weight.into());
    weights
}

/// Ten genes and a classifier in each of 50 folds. The answer is each fold's right calls.
fn f_test_lda(cohort: &Simulated) -> Work<'_> {
    let (all, splits) = (cohort.training(), splits(cohort));
    let right_calls = move |split: &Split| {
        let training = all.subset(&split.train);
        let moments = training.moments();
        let genes = best(all.candidates(), 10, |gene| moments.between[gene] / moments.within[gene]);
        let predictor = Predictor::fit(&training, &genes, Classifier::Lda, Seed::new(1));
        let is_right =
            |&&s: &&usize| predictor.predict(all.profiles()[s]).0 == all.labels().classes()[s];
        split.test.iter().filter(is_right).count() as f64
    };
    Box::new(move || splits.iter().map(&right_calls).collect())
}
