//! The measures as curves.

use super::Evaluation;
use crate::measure::{Measure, Prediction};
use crate::report::Figure;
use crate::report::chart::{Axis, Guide, Ink, Line, Plot, Point};
use crate::report::number::two_places;
use crate::report::terms::{AUC, CALIBRATION, PPV, SENSITIVITY};
use crate::stats::summary::mean;
use crate::text;
use std::borrow::Cow;
use std::ops::Range;

/// Fewer samples than this in a bin of the calibration curve would show mostly luck.
const SAMPLES_A_BIN: usize = 15;
/// Several for each pixel of a curve.
const MOST_THRESHOLDS: usize = 5000;

impl Evaluation<'_> {
    pub(crate) fn roc(&self) -> Figure {
        let mut plot = unit_plot("False alarms (1 − specificity)", "Sensitivity");
        plot.guides.push(Guide::Diagonal);
        for class in self.shown_classes() {
            let auc = two_places(self.performance.classes[class].auc.estimate);
            let name = format!("{}, AUC {auc}", self.classes[class]);
            plot.lines.push(Line::new(
                name,
                Ink::Series(class),
                roc_points(&self.placed_within_folds(class), class),
            ));
        }
        let caption = text![
            "The trade between finding a class and raising false alarms. The nearer the top left corner, the higher the ",
            AUC,
            "; the dashed line is guessing.",
            self.pooling(),
            (self.predictions.iter().any(|it| it.fold > 0))
                .then_some(" The AUC itself is measured within each fold."),
        ];
        let alt = format!(
            "ROC curve with an AUC of {}.",
            two_places(self.performance[Measure::Auc].estimate)
        );
        plot.draw().figure("roc", "ROC curve", caption, alt)
    }

    pub(super) fn precision_recall(&self) -> Figure {
        let mut plot = unit_plot("Recall (sensitivity)", "Precision");
        for class in self.shown_classes() {
            let points = self.weighted(precision_recall_points(self.predictions, class));
            plot.lines.push(Line::new(self.classes[class], Ink::Series(class), points));
        }
        let binary = self.classes.len() == 2;
        plot.guides
            .extend(binary.then(|| Guide::Horizontal(self.despite_censoring(self.share(1)))));
        let caption = text![
            PPV.worded("Precision"),
            " as the threshold is lowered to raise ",
            SENSITIVITY.worded("recall"),
            if binary { "; the dashed line is guessing." } else { "." },
            self.pooling(),
        ];
        plot.draw().figure(
            "precision-recall",
            "Precision and recall",
            caption,
            "Precision against recall.",
        )
    }

    pub(super) fn calibration(&self) -> Figure {
        let mut plot = unit_plot("Predicted probability", "Share that belong to the class");
        plot.guides.push(Guide::Diagonal);
        let bins = (self.predictions.len() / self.repeats().max(1) / SAMPLES_A_BIN).clamp(3, 10);
        let (name, ink) = match self.classes[..] {
            [_, positive] => (positive, Ink::Series(1)),
            _ => ("All classes together", Ink::Muted),
        };
        let points =
            self.weighted(calibration_points(self.predictions, self.shown_classes(), bins));
        plot.lines.push(Line { marked: true, ..Line::new(name, ink, points) });
        let caption = text![
            CALIBRATION.capitalised(),
            format!(
                " is good where the points lie near the dashed line. Predictions are grouped in {bins} equal ranges of probability, and a range with few samples can stray far by luck."
            ),
        ];
        plot.draw().figure(
            "calibration",
            "Calibration",
            caption,
            "Observed share against predicted probability.",
        )
    }

    fn weighted(&self, shares: Vec<Point>) -> Vec<Point> {
        shares.into_iter().map(|(x, share)| (x, self.despite_censoring(share))).collect()
    }

    /// Folds that are tested once, such as cohorts, can differ in their level of scores. Each score
    /// then gives way to its place among its own fold's other classes, so that the curve is their mean.
    fn placed_within_folds(&self, class: usize) -> Cow<'_, [Prediction]> {
        if self.repeats() > 1 || self.predictions.iter().all(|it| it.fold == 0) {
            return self.predictions.into();
        }
        let mut placed = vec![];
        for fold in self.predictions.chunk_by(|a, b| a.fold == b.fold) {
            let others = fold.iter().filter(|it| it.call.truth != class);
            let mut others: Vec<f64> = others.map(|it| it.call.probabilities[class]).collect();
            others.sort_by(f64::total_cmp);
            for mut prediction in
                fold.iter().filter(|_| (1..fold.len()).contains(&others.len())).cloned()
            {
                let own = &mut prediction.call.probabilities[class];
                let below =
                    others.partition_point(|it| it < own) + others.partition_point(|it| it <= own);
                *own = below as f64 / others.len() as f64;
                placed.push(prediction);
            }
        }
        if placed.is_empty() { self.predictions.into() } else { placed.into() }
    }

    fn pooling(&self) -> &'static str {
        match (self.classes.len() > 2, self.repeats() > 1) {
            (true, true) => " Each class is set against the rest, with all repeats pooled.",
            (true, false) => " Each class is set against the rest.",
            (false, true) => " All repeats are pooled.",
            (false, false) => "",
        }
    }
}

fn unit_plot(x: &str, y: &str) -> Plot {
    let [x, y] = [x, y].map(|title| Axis::percent(title).including([0.0, 1.0]));
    Plot::new(x, y)
}

/// The members and the others that are called, at each threshold from the highest down.
fn called(predictions: &[Prediction], class: usize) -> Vec<(f64, f64)> {
    let mut ranked: Vec<_> =
        predictions.iter().map(|p| (p.call.probabilities[class], p.call.truth == class)).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (mut members, mut all) = (0, 0);
    let lower = |tied: &[(f64, bool)]| {
        members += tied.iter().filter(|(_, is_member)| *is_member).count();
        all += tied.len();
        (members as f64, (all - members) as f64)
    };
    let step = ranked.len().div_ceil(MOST_THRESHOLDS).max(1);
    let mut drawn: Vec<_> = ranked.chunk_by(|a, b| a.0 == b.0).map(lower).collect();
    // Of the thresholds between two even steps in the count of calls, the first stands for all.
    let last = drawn.pop();
    drawn.dedup_by_key(|(members, others)| (*members + *others) as usize / step);
    drawn.into_iter().chain(last).collect()
}

fn roc_points(predictions: &[Prediction], class: usize) -> Vec<Point> {
    let called = called(predictions, class);
    let (members, others) = called.last().copied().unwrap_or_default();
    let points = called.iter().map(|(hits, alarms)| (alarms / others, hits / members));
    std::iter::once((0.0, 0.0)).chain(points).collect()
}

/// Steps, since a straight line between two such points claims a precision that no threshold has.
fn precision_recall_points(predictions: &[Prediction], class: usize) -> Vec<Point> {
    let called = called(predictions, class);
    let (members, mut recall) = (called.last().map_or(0.0, |all| all.0), 0.0);
    let step = |&(hits, alarms): &(f64, f64)| {
        let before = std::mem::replace(&mut recall, hits / members);
        [before, recall].map(|recall| (recall, hits / (hits + alarms)))
    };
    called.iter().flat_map(step).collect()
}

fn calibration_points(
    predictions: &[Prediction],
    classes: Range<usize>,
    bins: usize,
) -> Vec<Point> {
    let mut binned = vec![vec![]; bins];
    for prediction in predictions {
        for class in classes.clone() {
            let probability = prediction.call.probabilities[class];
            let bin = ((probability * bins as f64) as usize).min(bins - 1);
            binned[bin].push((probability, f64::from(prediction.call.truth == class)));
        }
    }
    let centre = |bin: &Vec<Point>| (mean(bin.iter().map(|p| p.0)), mean(bin.iter().map(|p| p.1)));
    binned.iter().filter(|bin| !bin.is_empty()).map(centre).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::measure::ClassCall;

    fn predictions() -> [Prediction; 5] {
        [(1, 0.9), (0, 0.7), (1, 0.7), (1, 0.4), (0, 0.2)].map(|(truth, p)| {
            let call = ClassCall { truth, predicted: 0, probabilities: vec![1.0 - p, p].into() };
            Prediction { sample: 0, repeat: 0, fold: 0, outcome: 0, call }
        })
    }

    #[test]
    fn a_tie_is_one_diagonal_step_of_the_roc_curve() {
        let expected = [(0.0, 0.0), (0.0, 1.0 / 3.0), (0.5, 2.0 / 3.0), (0.5, 1.0), (1.0, 1.0)];
        assert_eq!(roc_points(&predictions(), 1), expected);
    }

    #[test]
    fn the_area_under_the_precision_steps_is_the_average_precision() {
        let points = precision_recall_points(&predictions(), 1);
        let area: f64 = points.windows(2).map(|pair| (pair[1].0 - pair[0].0) * pair[1].1).sum();
        assert!((area - (1.0 + 2.0 / 3.0 + 3.0 / 4.0) / 3.0).abs() < 1e-12);
    }

    #[test]
    fn calibration_skips_empty_ranges() {
        let points = calibration_points(&predictions(), 1..2, 4);
        assert_eq!(points, [(0.2, 0.0), (0.4, 1.0), (0.7, 0.5), (0.9, 1.0)]);
        assert_eq!(calibration_points(&predictions(), 1..2, 10).len(), 4);
    }
}
