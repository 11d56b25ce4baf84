//! The measures, on samples that may be weighted.

use super::Prediction;
use crate::stats::summary::{mean, ratio};

/// The weight of each pair of true and predicted class.
#[derive(Clone, Debug, PartialEq)]
pub struct Confusion {
    classes: usize,
    cells: Vec<f64>,
}

impl Confusion {
    pub fn empty(classes: usize) -> Self {
        Self { classes, cells: vec![0.0; classes * classes] }
    }

    pub fn of<'a>(predictions: impl IntoIterator<Item = &'a Prediction>, classes: usize) -> Self {
        let mut confusion = Self::empty(classes);
        predictions.into_iter().for_each(|p| confusion.add(p.call.truth, p.call.predicted, 1.0));
        confusion
    }

    pub fn clear(&mut self) {
        self.cells.fill(0.0);
    }

    pub fn add(&mut self, truth: usize, predicted: usize, weight: f64) {
        self.cells[truth * self.classes + predicted] += weight;
    }

    pub fn merge(&mut self, other: &Self) {
        self.cells.iter_mut().zip(&other.cells).for_each(|(cell, other)| *cell += other);
    }

    pub fn cell(&self, truth: usize, predicted: usize) -> f64 {
        self.cells[truth * self.classes + predicted]
    }

    fn total(&self) -> f64 {
        self.cells.iter().sum()
    }

    fn correct(&self) -> f64 {
        (0..self.classes).map(|class| self.cell(class, class)).sum()
    }

    fn members(&self, class: usize) -> f64 {
        (0..self.classes).map(|predicted| self.cell(class, predicted)).sum()
    }

    fn called(&self, class: usize) -> f64 {
        (0..self.classes).map(|truth| self.cell(truth, class)).sum()
    }

    pub fn accuracy(&self) -> f64 {
        ratio(self.correct(), self.total())
    }

    /// The mean sensitivity of the classes that have members.
    pub fn balanced_accuracy(&self) -> f64 {
        mean((0..self.classes).filter(|&c| self.members(c) > 0.0).map(|c| self.sensitivity(c)))
    }

    pub fn sensitivity(&self, class: usize) -> f64 {
        ratio(self.cell(class, class), self.members(class))
    }

    pub fn specificity(&self, class: usize) -> f64 {
        let others = (0..self.classes).filter(|&other| other != class);
        let (wrong, all) = others.fold((0.0, 0.0), |(wrong, all), other| {
            (wrong + self.cell(other, class), all + self.members(other))
        });
        1.0 - ratio(wrong, all)
    }

    /// Matthews correlation, in Gorodkin's form for any number of classes.
    pub fn mcc(&self) -> f64 {
        let total = self.total();
        let (mut chance, mut truth_spread, mut call_spread) = (0.0, 0.0, 0.0);
        for class in 0..self.classes {
            let (members, called) = (self.members(class), self.called(class));
            chance += members * called;
            truth_spread += members * (total - members);
            call_spread += called * (total - called);
        }
        ratio(self.correct() * total - chance, (truth_spread * call_spread).sqrt()).clamp(-1.0, 1.0)
    }
}

/// Predictions in rising order of one class's probability, sorted once for any weighting.
///
/// Samples are ranked only within a fold, since each fold's model has its own priors and scale.
pub struct Ranking(Vec<Ranked>);

struct Ranked {
    fold: usize,
    probability: f64,
    sample: usize,
    is_member: bool,
}

impl Ranking {
    pub fn of<'a>(predictions: impl IntoIterator<Item = &'a Prediction>, class: usize) -> Self {
        let rank = |p: &Prediction| Ranked {
            fold: p.fold,
            probability: p.call.probabilities[class],
            sample: p.sample,
            is_member: p.call.truth == class,
        };
        let mut ranked: Vec<Ranked> = predictions.into_iter().map(rank).collect();
        ranked.sort_by_key(|it| it.fold);
        // Folds of one class each, as in leaving one out, can only be pooled.
        if ranked
            .windows(2)
            .all(|it| it[0].fold != it[1].fold || it[0].is_member == it[1].is_member)
        {
            ranked.iter_mut().for_each(|it| it.fold = 0);
        }
        ranked.sort_by(|a, b| a.fold.cmp(&b.fold).then(a.probability.total_cmp(&b.probability)));
        Self(ranked)
    }

    /// The mean over outcomes and classes of the AUC of each against the rest.
    pub fn macro_auc(predictions: &[Prediction], classes: usize) -> f64 {
        let auc = |own: &[&Prediction], class| Self::of(own.iter().copied(), class).auc(|_| 1.0).0;
        let outcomes = Prediction::by_outcome(predictions);
        mean(outcomes.iter().flat_map(|own| (0..classes).map(|class| auc(own, class))))
    }

    /// The share of pairs whose member ranks higher (a tie counts half), and the weight of the
    /// members and of the others.
    pub(super) fn auc(&self, weight: impl Fn(usize) -> f64) -> (f64, f64, f64) {
        let (mut ordered, mut pairs, mut all) = (0.0, 0.0, [0.0; 2]);
        for fold in self.0.chunk_by(|a, b| a.fold == b.fold) {
            let (mut members, mut others) = (0.0, 0.0);
            for tied in fold.chunk_by(|a, b| a.probability == b.probability) {
                let mut weights = [0.0; 2];
                tied.iter().for_each(|r| weights[usize::from(r.is_member)] += weight(r.sample));
                ordered += weights[1] * (others + weights[0] / 2.0);
                others += weights[0];
                members += weights[1];
            }
            pairs += members * others;
            all = [all[0] + members, all[1] + others];
        }
        (ratio(ordered, pairs), all[0], all[1])
    }
}
