//! Classes as an endpoint: one outcome, or the mean over several.

use super::{
    ClassPerformance, Confusion, Endpoint, Imagined, Measure, Performance, Prediction, Predictions,
    Ranking, Scorecard,
};
use crate::cohort::Labels;
use crate::stats::summary::{mean, ratio};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClassCall {
    pub truth: usize,
    pub predicted: usize,
    /// One for each class. There can be millions of calls, so two are held in place.
    pub probabilities: SmallVec<[f64; 2]>,
}

impl Endpoint for Labels {
    type Call = ClassCall;

    fn headline_measure(&self) -> Measure {
        Measure::BalancedAccuracy
    }

    fn ranking_measure(&self) -> Measure {
        Measure::Auc
    }

    fn ranked(&self, sample: usize, score: f64) -> ClassCall {
        let truth = self.classes()[sample];
        ClassCall { truth, predicted: 0, probabilities: [-score, score].into() }
    }

    fn scorecard<'a>(&'a self, repeat: &'a [Prediction]) -> Scorecard<'a> {
        let outcomes = Prediction::by_outcome(repeat).into_iter();
        let cards: Vec<_> = outcomes.map(|own| OutcomeCard::new(&own, self.class_count)).collect();
        Box::new(move |weights, imagined| {
            let mut each: Vec<_> =
                cards.iter().map(|card| card.scores(weights, imagined)).collect();
            if each.len() == 1 {
                return each.remove(0);
            }
            let over_outcomes = |at: usize| {
                each[0][at].combined(|measure| mean(each.iter().map(|own| measure(&own[at]))))
            };
            (0..imagined.len()).map(over_outcomes).collect()
        })
    }

    fn statistic(&self, predictions: &[Prediction]) -> f64 {
        let outcomes = Prediction::by_outcome(predictions).into_iter();
        mean(outcomes.map(|own| Confusion::of(own, self.class_count).balanced_accuracy()))
    }

    fn merit(call: &ClassCall) -> f64 {
        f64::from(call.predicted == call.truth)
    }

    /// Balanced accuracy over the classes that have any weight.
    fn headline(&self, merits: &[f64], weight: &dyn Fn(usize) -> f64) -> f64 {
        let mut classes = vec![(0.0, 0.0); self.outcomes.len() * self.class_count];
        let outcomes = self.outcomes.iter().zip(merits.chunks(self.samples()));
        for ((truth, right), classes) in outcomes.zip(classes.chunks_mut(self.class_count)) {
            for (sample, &class) in truth.iter().enumerate() {
                let weight = weight(sample);
                classes[class].0 += weight * right[sample];
                classes[class].1 += weight;
            }
        }
        mean(classes.into_iter().filter(|&(_, all)| all > 0.0).map(|(right, all)| right / all))
    }

    fn stored(predictions: Arc<Vec<Prediction>>) -> Predictions {
        Predictions::Classes(predictions)
    }
}

/// One outcome in one repeat.
struct OutcomeCard {
    /// Each call's sample, true class and predicted class.
    calls: Vec<(u32, u16, u16)>,
    rankings: Vec<Ranking>,
    /// The classes that have a sample here. One cohort may lack some.
    present: Vec<usize>,
}

impl OutcomeCard {
    fn new(predictions: &[&Prediction], classes: usize) -> Self {
        let rankings = (0..classes).map(|c| Ranking::of(predictions.iter().copied(), c)).collect();
        let present =
            (0..classes).filter(|&c| predictions.iter().any(|p| p.call.truth == c)).collect();
        let call =
            |p: &&Prediction| (p.sample as u32, p.call.truth as u16, p.call.predicted as u16);
        Self { calls: predictions.iter().map(call).collect(), rankings, present }
    }

    fn scores(&self, weights: &[f64], imagined: &[Imagined]) -> Vec<Performance<f64>> {
        let mut real = Confusion::empty(self.rankings.len());
        for &(sample, truth, predicted) in &self.calls {
            real.add(truth.into(), predicted.into(), weights[sample as usize]);
        }
        let aucs = Vec::from_iter(self.rankings.iter().map(|it| it.auc(|sample| weights[sample])));
        imagined.iter().map(|&imagined| self.joined_by(imagined, &real, &aucs)).collect()
    }

    fn joined_by(
        &self,
        imagined: Imagined,
        real: &Confusion,
        aucs: &[(f64, f64, f64)],
    ) -> Performance<f64> {
        let count = self.rankings.len();
        let (wrong, right) = match imagined {
            Imagined::Nobody => (0.0, 0.0),
            Imagined::Wrong(weight) => (weight, 0.0),
            Imagined::Right(weight) => (0.0, weight),
        };
        // The imagined patient is shared among the classes for an overall measure, and whole in each for its own.
        let joined = |share: f64| {
            let mut confusion = real.clone();
            for (truth, predicted) in
                self.present.iter().flat_map(|&t| (0..count).map(move |p| (t, p)))
            {
                let weight = if truth == predicted { right } else { wrong / (count - 1) as f64 };
                confusion.add(truth, predicted, share * weight);
            }
            confusion
        };
        let share = 1.0 / self.present.len() as f64;
        let (overall, own) = (joined(share), joined(1.0));
        let specificities = own.specificities();
        let class = |(class, &(auc, members, others)): (usize, &(f64, f64, f64))| {
            let (extra, extra_right) = (share * (wrong + right), share * right);
            let ordered = auc * members * others + extra_right * (members + others + extra);
            let (sensitivity, specificity) = (own.sensitivity(class), specificities[class]);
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
        let classes: Vec<_> = aucs.iter().enumerate().map(class).collect();
        let measures = [
            (Measure::BalancedAccuracy, overall.balanced_accuracy()),
            (Measure::Accuracy, overall.accuracy()),
            (Measure::Auc, mean(self.present.iter().map(|&class| classes[class].auc))),
            (Measure::Mcc, overall.mcc()),
        ];
        Performance { measures: measures.into(), classes }
    }
}
