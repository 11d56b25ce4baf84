//! Held-out performance with 95% intervals.
//!
//! Each replicate of a Bayesian bootstrap weights the patients, and scores the repeats in turn, so
//! the luck of the folds widens the interval too. The lower end adds one imagined patient who is
//! called wrongly, the upper end one who is called rightly. For the accuracy of one model that is
//! exactly the Clopper-Pearson interval, which stays open when every call is right.

use super::{Confusion, Prediction, Ranking};
use crate::cohort::Labels;
use crate::stats::summary::{mean, quantile, ratio};
use crate::stats::{Rng, Seed};
use rand::RngExt;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

const REPLICATES: usize = 1000;
const TAIL: f64 = 0.025;

/// A figure and its 95% interval.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    pub estimate: f64,
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    fn map(self, rising: impl Fn(f64) -> f64) -> Self {
        Self { estimate: rising(self.estimate), low: rising(self.low), high: rising(self.high) }
    }
}

/// One class against the rest.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClassPerformance<T = Estimate> {
    pub sensitivity: T,
    pub specificity: T,
    pub auc: T,
    /// The predictive values where half of all patients have the class.
    pub even_ppv: T,
    pub even_npv: T,
}

impl ClassPerformance {
    /// The positive and negative predictive values where this share of patients has the class.
    pub fn predictive_values(&self, prevalence: f64) -> (Estimate, Estimate) {
        let shift = |share: f64| {
            move |even: f64| ratio(even * share, even * share + (1.0 - even) * (1.0 - share))
        };
        (self.even_ppv.map(shift(prevalence)), self.even_npv.map(shift(1.0 - prevalence)))
    }
}

/// Each estimate is the mean over repeats, and over outcomes if there are several.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Performance<T = Estimate> {
    pub accuracy: T,
    pub balanced_accuracy: T,
    pub mcc: T,
    /// The mean over classes.
    pub auc: T,
    pub classes: Vec<ClassPerformance<T>>,
}

/// For each outcome.
type Scores = Vec<Performance<f64>>;

impl Performance {
    /// `predictions` must be in order of repeat, and not empty.
    pub fn of(predictions: &[Prediction], labels: &Labels, seed: Seed) -> Self {
        let repeats = predictions.chunk_by(|a, b| a.repeat == b.repeat);
        let repeats: Vec<Repeat> = repeats.map(|p| Repeat::of(p, labels.class_count)).collect();
        let even = vec![1.0; labels.samples()];
        let observed: Vec<Scores> =
            repeats.iter().map(|r| r.scores(&even, Imagined::Nobody)).collect();

        let patients = labels.design.by_patient();
        let samples_a_patient = labels.samples() as f64 / patients.len() as f64;
        let replicate = |index: usize| {
            let mut rng = seed.at(index).rng();
            let mut weights = vec![0.0; labels.samples()];
            for samples in &patients {
                let weight = exponential(&mut rng);
                samples.iter().for_each(|&sample| weights[sample] = weight);
            }
            let imagined = samples_a_patient * exponential(&mut rng);
            let repeat = &repeats[index % repeats.len()];
            (
                repeat.scores(&weights, Imagined::Wrong(imagined)),
                repeat.scores(&weights, Imagined::Right(imagined)),
            )
        };
        let (lower, upper): (Vec<_>, Vec<_>) =
            (0..REPLICATES).into_par_iter().map(replicate).unzip();

        let summarise = |measure: &dyn Fn(&Performance<f64>) -> f64| {
            let measure = |scores: &Scores| mean(scores.iter().map(measure));
            let end = |all: &[Scores], share| {
                quantile(&mut all.iter().map(measure).collect::<Vec<_>>(), share)
            };
            let estimate = mean(observed.iter().map(measure));
            Estimate {
                estimate,
                low: end(&lower, TAIL).min(estimate),
                high: end(&upper, 1.0 - TAIL).max(estimate),
            }
        };
        let class = |class: usize| ClassPerformance {
            sensitivity: summarise(&|s| s.classes[class].sensitivity),
            specificity: summarise(&|s| s.classes[class].specificity),
            auc: summarise(&|s| s.classes[class].auc),
            even_ppv: summarise(&|s| s.classes[class].even_ppv),
            even_npv: summarise(&|s| s.classes[class].even_npv),
        };
        Self {
            accuracy: summarise(&|s| s.accuracy),
            balanced_accuracy: summarise(&|s| s.balanced_accuracy),
            mcc: summarise(&|s| s.mcc),
            auc: summarise(&|s| s.auc),
            classes: (0..labels.class_count).map(class).collect(),
        }
    }
}

fn exponential(rng: &mut Rng) -> f64 {
    -libm::log(1.0 - rng.random::<f64>())
}

/// A patient of some weight who joins a replicate.
#[derive(Clone, Copy)]
enum Imagined {
    Nobody,
    Wrong(f64),
    Right(f64),
}

struct Repeat<'a>(Vec<Outcome<'a>>);

impl<'a> Repeat<'a> {
    fn of(predictions: &'a [Prediction], classes: usize) -> Self {
        Self(
            Prediction::by_outcome(predictions)
                .into_iter()
                .map(|own| Outcome::of(own, classes))
                .collect(),
        )
    }

    fn scores(&self, weights: &[f64], imagined: Imagined) -> Scores {
        self.0.iter().map(|outcome| outcome.scores(weights, imagined)).collect()
    }
}

/// One outcome in one repeat.
struct Outcome<'a> {
    predictions: Vec<&'a Prediction>,
    rankings: Vec<Ranking>,
}

impl<'a> Outcome<'a> {
    fn of(predictions: Vec<&'a Prediction>, classes: usize) -> Self {
        let rankings = (0..classes).map(|c| Ranking::of(predictions.iter().copied(), c)).collect();
        Self { predictions, rankings }
    }

    fn scores(&self, weights: &[f64], imagined: Imagined) -> Performance<f64> {
        let count = self.rankings.len();
        let mut real = Confusion::empty(count);
        self.predictions.iter().for_each(|p| real.add(p.truth, p.predicted, weights[p.sample]));
        let (wrong, right) = match imagined {
            Imagined::Nobody => (0.0, 0.0),
            Imagined::Wrong(weight) => (weight, 0.0),
            Imagined::Right(weight) => (0.0, weight),
        };
        // The imagined patient is shared among the classes for an overall measure, and whole in each for its own.
        let joined = |share: f64| {
            let mut confusion = real.clone();
            for (truth, predicted) in (0..count).flat_map(|t| (0..count).map(move |p| (t, p))) {
                let weight = if truth == predicted { right } else { wrong / (count - 1) as f64 };
                confusion.add(truth, predicted, share * weight);
            }
            confusion
        };
        let share = 1.0 / count as f64;
        let (overall, own) = (joined(share), joined(1.0));
        let class = |(class, ranking): (usize, &Ranking)| {
            let (ordered, members, others) = ranking.pairs(|sample| weights[sample]);
            let (extra, extra_right) = (share * (wrong + right), share * right);
            let ordered = ordered + extra_right * (members + others + extra);
            let (sensitivity, specificity) = (own.sensitivity(class), own.specificity(class));
            // A call that is never made tells nothing.
            let value =
                |hit: f64, miss: f64| if hit + miss > 0.0 { hit / (hit + miss) } else { 0.5 };
            ClassPerformance {
                sensitivity,
                specificity,
                auc: ratio(ordered, (members + extra) * (others + extra)).min(1.0),
                even_ppv: value(sensitivity, 1.0 - specificity),
                even_npv: value(specificity, 1.0 - sensitivity),
            }
        };
        let classes: Vec<_> = self.rankings.iter().enumerate().map(class).collect();
        Performance {
            accuracy: overall.accuracy(),
            balanced_accuracy: overall.balanced_accuracy(),
            mcc: overall.mcc(),
            auc: mean(classes.iter().map(|class| class.auc)),
            classes,
        }
    }
}
