//! Ten-fold MCC of one subset of genes under many classifiers, with the work that they share.

use super::gram::{Gram, inverse_counts};
use super::svm::Machines;
use super::{Classifier, forest, knn};
use crate::cohort::{Labels, Panel, Scaling};
use crate::measure::{ClassCall, Confusion, Prediction, Ranking};
use crate::resample::assign_folds;
use crate::stats::Seed;
use crate::stats::summary::{argmax, margin};
use serde::{Deserialize, Serialize};

const FOLDS: usize = 10;

/// A search's own score for a subset. It is optimistic for the subset that the search picks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Merit {
    pub mcc: f64,
    pub accuracy: f64,
}

impl Merit {
    pub(crate) fn is_perfect(self) -> bool {
        self.accuracy == 1.0
    }
}

/// A panel, split once so that every candidate of a search meets the same folds.
pub struct TenFolds {
    pub panel: Panel,
    folds: Vec<usize>,
    seed: Seed,
}

impl TenFolds {
    pub fn new(panel: Panel, seed: Seed) -> Self {
        let folds = assign_folds(&panel.labels, FOLDS, &mut seed.named("ten folds").rng());
        Self { panel, folds, seed }
    }

    /// One for each thread.
    pub fn validator(&self) -> Validator<'_> {
        let labels = &self.panel.labels;
        Validator {
            ground: self,
            genes: vec![],
            products: None,
            has_products: false,
            machines: None,
            nearest: vec![vec![]; labels.samples()],
            neighbours_found: 0,
            weights: inverse_counts(labels),
            scores: vec![0.0; labels.samples() * labels.class_count],
            calls: Confusion::empty(labels.class_count),
        }
    }
}

/// Tables of all pairs of samples are made only for a classifier that needs them.
pub struct Validator<'a> {
    ground: &'a TenFolds,
    genes: Vec<usize>,
    products: Option<Gram>,
    has_products: bool,
    machines: Option<Machines<'a>>,
    /// Each sample's nearest outside its fold, as many as `neighbours_found`.
    nearest: Vec<Vec<(f32, usize)>>,
    neighbours_found: usize,
    weights: Vec<f64>,
    /// Every class of one sample after another.
    scores: Vec<f64>,
    calls: Confusion,
}

impl<'a> Validator<'a> {
    /// `genes` are positions in the panel; at least one.
    pub fn load(&mut self, genes: impl IntoIterator<Item = usize>) {
        self.genes.clear();
        self.genes.extend(genes);
        (self.has_products, self.neighbours_found) = (false, 0);
        self.machines.iter_mut().for_each(Machines::forget);
    }

    /// How many are loaded.
    pub fn genes(&self) -> usize {
        self.genes.len()
    }

    /// The largest k worth trying for nearest neighbours.
    pub(crate) fn most_neighbours(&self) -> usize {
        self.labels().samples().isqrt()
    }

    /// Gives up as soon as the MCC cannot reach `bar`.
    pub fn test_against(&mut self, classifier: Classifier, bar: f64) -> Option<Merit> {
        let (classes, class_count) = (self.labels().classes(), self.labels().class_count);
        // Samples count as right until they are tested, so the MCC can only fall while positive.
        self.calls.clear();
        classes.iter().for_each(|&class| self.calls.add(class, class, 1.0));
        self.scores.fill(f64::MAX);
        for fold in 0..FOLDS {
            self.score(classifier, fold);
            for sample in self.held_out(fold) {
                let called = argmax(&self.scores[sample * class_count..][..class_count]);
                self.calls.add(classes[sample], classes[sample], -1.0);
                self.calls.add(classes[sample], called, 1.0);
            }
            if bar > 0.0 && self.calls.mcc() < bar {
                return None;
            }
        }
        Some(Merit { mcc: self.calls.mcc(), accuracy: self.calls.accuracy() })
    }

    pub fn test(&mut self, classifier: Classifier) -> Merit {
        self.test_against(classifier, 0.0).unwrap_or_default()
    }

    pub(crate) fn auc(mut self, genes: &[usize], classifier: Classifier) -> f64 {
        self.load(genes.iter().copied());
        self.test(classifier);
        let (classes, class_count) = (self.labels().classes(), self.labels().class_count);
        // The papers pool their folds.
        let predict = |(sample, scores): (usize, &[f64])| {
            let probabilities = (0..class_count).map(|class| margin(scores, class)).collect();
            let (truth, predicted) = (classes[sample], argmax(scores));
            Prediction::once(sample, ClassCall { truth, predicted, probabilities })
        };
        let predictions: Vec<_> =
            self.scores.chunks(class_count).enumerate().map(predict).collect();
        Ranking::macro_auc(&predictions, class_count)
    }

    fn labels(&self) -> &'a Labels {
        &self.ground.panel.labels
    }

    fn held_out(&self, fold: usize) -> impl Iterator<Item = usize> + use<'a> {
        let folds = &self.ground.folds;
        (0..folds.len()).filter(move |&sample| folds[sample] == fold)
    }

    /// Writes the scores of at least this fold's samples.
    fn score(&mut self, classifier: Classifier, fold: usize) {
        let TenFolds { panel, folds, seed } = self.ground;
        let (classes, held_out) = (panel.labels.class_count, self.held_out(fold));
        match classifier {
            Classifier::Svm(parameters) => {
                let products =
                    products(&mut self.products, &mut self.has_products, panel, &self.genes);
                let new = || Machines::new(&panel.labels, folds, FOLDS);
                self.machines.get_or_insert_with(new).test(
                    products,
                    parameters,
                    fold,
                    &mut self.scores,
                );
            }
            Classifier::Neighbours(k) => {
                self.find_neighbours(k.max(self.most_neighbours()));
                for sample in held_out {
                    let nearest = &self.nearest[sample];
                    let scores = &mut self.scores[sample * classes..][..classes];
                    knn::tally(&nearest[..k.min(nearest.len())], &self.weights, scores);
                }
            }
            // The trees that did not draw a patient test that patient, which saves nine forests.
            Classifier::Forest if fold == 0 => {
                forest::out_of_bag(panel, &self.genes, *seed, &mut self.scores);
            }
            Classifier::Forest => {}
            _ => {
                let trained: Vec<usize> = (0..folds.len()).filter(|&s| folds[s] != fold).collect();
                let model = classifier.fit(&panel.part(&self.genes, &trained), *seed);
                for sample in held_out {
                    let value = |&gene: &usize| {
                        let Scaling { mean, deviation } = panel.scaling[gene];
                        let value = panel.gene(gene)[sample];
                        if model.is_rank_based() { value * deviation + mean } else { value }
                    };
                    let scores = model.scores(&self.genes.iter().map(value).collect::<Vec<_>>());
                    self.scores[sample * classes..][..classes].copy_from_slice(&scores);
                }
            }
        }
    }

    fn find_neighbours(&mut self, count: usize) {
        if self.neighbours_found >= count {
            return;
        }
        self.neighbours_found = count;
        let TenFolds { panel, folds, .. } = self.ground;
        let products = products(&mut self.products, &mut self.has_products, panel, &self.genes);
        for (sample, nearest) in self.nearest.iter_mut().enumerate() {
            let others = (0..folds.len()).filter(|&other| folds[other] != folds[sample]);
            let distance =
                |other| (products.squared_distance(sample, other), panel.labels.classes()[other]);
            knn::find_nearest(others.map(distance), count, nearest);
        }
    }
}

fn products<'g>(
    gram: &'g mut Option<Gram>,
    is_current: &mut bool,
    panel: &Panel,
    genes: &[usize],
) -> &'g Gram {
    let gram = gram.get_or_insert_with(|| Gram::new(panel.samples()));
    if !std::mem::replace(is_current, true) {
        gram.fill(panel, genes.iter().copied());
    }
    gram
}
