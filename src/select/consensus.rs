//! A vote among many short, pathway-guided runs of the genetic algorithm.
//!
//! One run is close to a random draw among equally good subsets. What many runs on different
//! patients agree on is far steadier.

use super::genetic::{Evolution, Fitness, GenePool};
use super::narrowed;
use super::relevance::Relevance;
use crate::classify::{Classifier, inner_folds};
use crate::cohort::{Outcome, Training};
use crate::measure::Confusion;
use crate::pipeline::Predictor;
use crate::progress::Task;
use crate::resample::{Split, cross_validation};
use crate::stats::parallel;
use crate::stats::sets::distinct;
use crate::stats::summary::{argmax, ratio};
use std::collections::BTreeMap;

/// Each pathway gets one run on each three quarters of the patients.
pub(crate) const RUNS_A_PATHWAY: usize = 4;
/// A run's pool: its pathway's most relevant genes, and the most relevant of all.
pub(crate) const PATHWAY_GENES: usize = 20;
const OTHER_GENES: usize = 30;

pub(crate) struct Consensus {
    pub(crate) classifier: Classifier,
    pub(crate) fitness: Fitness,
    /// Its limit on genes is also the size of the signature.
    pub(crate) evolution: Evolution,
}

pub(crate) struct Vote {
    /// Best first.
    pub(crate) genes: Vec<usize>,
    pub(crate) candidates: u64,
}

/// One run's genes, and how far they beat chance on the patients that it did not see.
pub(super) struct Ballot {
    pub genes: Vec<usize>,
    pub weight: f64,
    pub candidates: u64,
}

impl Consensus {
    pub(crate) fn other_genes(&self) -> usize {
        OTHER_GENES.max(2 * self.evolution.most_genes)
    }

    /// Each pathway's genes are candidates of `training`, in rising order.
    pub(crate) fn run(&self, training: &Training, pathways: &[&[usize]], task: Task) -> Vote {
        // One run on the split's training side, weighted by how far it beats chance on the other.
        let ballot = |pool: &[usize], pathway: &[_], split: &Split, task: Task| {
            let profiles = narrowed(training, pool);
            let in_bag = split.train.iter().map(|&sample| profiles[sample].as_slice()).collect();
            let in_bag = Training::new(in_bag, training.labels().subset(&split.train));

            let (panel, folds) =
                (in_bag.panel(in_bag.candidates()), inner_folds(&in_bag, task.seed));
            let (gene_pool, mut scorer) =
                (GenePool::new(pool, pathway), self.classifier.scorer(&panel, &folds));
            let evolved = self.evolution.run(&gene_pool, task, |genes| {
                self.fitness.cost(scorer.score(genes).loss, genes, &gene_pool)
            });

            let places: Vec<usize> = evolved.genes.iter().map(|&place| place as usize).collect();
            let predictor = Predictor::fit(&in_bag, &places, self.classifier, task.seed);
            let classes = training.labels().class_count;
            let mut out_of_bag = Confusion::empty(classes);
            for &sample in &split.test {
                let scores = predictor.scores(&profiles[sample]);
                out_of_bag.add(training.labels().classes()[sample], argmax(&scores), 1.0);
            }
            Ballot {
                genes: places.iter().map(|&place| pool[place]).collect(),
                weight: (out_of_bag.balanced_accuracy() - 1.0 / classes as f64).max(0.0),
                candidates: evolved.candidates,
            }
        };
        self.vote(training, pathways, &Relevance::measure(training), ballot, task)
    }

    /// The vote for any kind of outcome. `run` searches a pool for a pathway.
    pub(super) fn vote(
        &self,
        training: &Training<impl Outcome>,
        pathways: &[&[usize]],
        relevance: &Relevance,
        run: impl Fn(&[usize], &[usize], &Split, Task) -> Ballot + Sync,
        task: Task,
    ) -> Vote {
        let others = relevance.top(training.candidates(), self.other_genes());
        let splits = cross_validation(
            training.outcome(),
            RUNS_A_PATHWAY,
            pathways.len(),
            task.seed.named("subsamples"),
        );
        let ballot = |index: usize| {
            let (split, pathway) = (&splits[index], pathways[splits[index].repeat]);
            let pool = distinct([relevance.top(pathway, PATHWAY_GENES), others.clone()].concat());
            run(&pool, pathway, split, task.named("run").at(index))
        };
        let ballots: Vec<Ballot> = parallel::times(splits.len(), ballot);

        let total: f64 = ballots.iter().map(|ballot| ballot.weight).sum();
        let mut shares = BTreeMap::<usize, f64>::new();
        for ballot in &ballots {
            for &gene in &ballot.genes {
                *shares.entry(gene).or_default() += ratio(ballot.weight, total);
            }
        }
        others.iter().for_each(|&gene| _ = shares.entry(gene).or_default());
        let nominees: Vec<usize> = shares.keys().copied().collect();
        // A unanimous vote doubles a gene's effect size.
        let bonus = |gene| shares[&gene] as f32;
        Vote {
            genes: relevance.top_with_bonus(&nominees, self.evolution.most_genes, bonus),
            candidates: ballots.iter().map(|ballot| ballot.candidates).sum(),
        }
    }
}
