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
    pub(crate) fn empty(classes: usize) -> Self {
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

    pub(crate) fn cell(&self, truth: usize, predicted: usize) -> f64 {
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

    /// Of each class against the rest.
    pub fn specificities(&self) -> Vec<f64> {
        let members = Vec::from_iter((0..self.classes).map(|class| self.members(class)));
        let specificity = |class: usize| {
            let others = (0..self.classes).filter(|&other| other != class);
            let (wrong, all) = others.fold((0.0, 0.0), |(wrong, all), other| {
                (wrong + self.cell(other, class), all + members[other])
            });
            1.0 - ratio(wrong, all)
        };
        (0..self.classes).map(specificity).collect()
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
pub struct Ranking(Vec<Vec<Place>>);

struct Place {
    sample: u32,
    is_member: bool,
    ties_with_next: bool,
}

impl Ranking {
    pub(crate) fn of<'a>(
        predictions: impl IntoIterator<Item = &'a Prediction>,
        class: usize,
    ) -> Self {
        let probability = |it: &Prediction| it.call.probabilities[class];
        let is_member = |it: &Prediction| it.call.truth == class;
        let mut ranked = Vec::from_iter(predictions);
        ranked.sort_by_key(|it| it.fold);
        // Folds of one class each, as in leaving one out, can only be pooled.
        let is_mixed =
            |it: &[&Prediction]| it[0].fold == it[1].fold && is_member(it[0]) != is_member(it[1]);
        let is_pooled = !ranked.windows(2).any(is_mixed);
        let places = |fold: &mut [&Prediction]| {
            fold.sort_by(|a, b| probability(a).total_cmp(&probability(b)));
            let place = |at: usize| Place {
                sample: fold[at].sample as u32,
                is_member: is_member(fold[at]),
                ties_with_next: fold.get(at + 1).map(|it| probability(it))
                    == Some(probability(fold[at])),
            };
            (0..fold.len()).map(place).collect()
        };
        Self(ranked.chunk_by_mut(|a, b| is_pooled || a.fold == b.fold).map(places).collect())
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
        for fold in &self.0 {
            let (mut members, mut others, mut tied) = (0.0, 0.0, (0.0, 0.0));
            for place in fold {
                // Multiplying spares a branch that the processor cannot predict.
                let weight = weight(place.sample as usize);
                let as_member = weight * f64::from(u8::from(place.is_member));
                tied = (tied.0 + as_member, tied.1 + (weight - as_member));
                if !place.ties_with_next {
                    ordered += tied.0 * (others + tied.1 / 2.0);
                    (members, others, tied) = (members + tied.0, others + tied.1, (0.0, 0.0));
                }
            }
            pairs += members * others;
            all = [all[0] + members, all[1] + others];
        }
        (ratio(ordered, pairs), all[0], all[1])
    }
}
