//! Views of predictions against the truth, for held-out folds and for an external cohort alike.

mod curves;
mod measures;
mod wording;

pub(crate) use measures::headline_figures;
pub(crate) use wording::{beside, overall};

use crate::measure::{Estimate, Performance, Prediction};
use crate::report::{KeyFigure, Text};
use crate::text;

pub(crate) struct Evaluation<'a> {
    /// Of two, the second is the positive class.
    pub(crate) classes: Vec<&'a str>,
    pub(crate) performance: &'a Performance,
    pub(crate) predictions: &'a [Prediction],
    /// The positive class's share where the signature will be used, if the user gave it.
    pub(crate) prevalence: Option<f64>,
    /// Its share once the patients who were lost before a horizon are allowed for.
    pub(crate) weighted_share: Option<f64>,
}

impl Evaluation<'_> {
    /// Each class, or of two only the positive one, since the other is its mirror image.
    fn shown_classes(&self) -> std::ops::Range<usize> {
        usize::from(self.classes.len() == 2)..self.classes.len()
    }

    fn share(&self, class: usize) -> f64 {
        let members = self.predictions.iter().filter(|p| p.call.truth == class).count();
        members as f64 / self.predictions.len() as f64
    }

    /// What the positive class's share of some samples would be if nobody had been lost.
    fn despite_censoring(&self, share: f64) -> f64 {
        let Some(weighted) = self.weighted_share else { return share };
        let positive = share * weighted / self.share(1);
        positive / (positive + (1.0 - share) * (1.0 - weighted) / self.share(0))
    }

    fn repeats(&self) -> usize {
        self.predictions.chunk_by(|a, b| a.repeat == b.repeat).count()
    }
}

/// "80% to 95%"
pub(crate) fn range(estimate: Estimate, write: fn(f64) -> String) -> String {
    format!("{} to {}", write(estimate.low), write(estimate.high))
}

/// "90% (95% interval 80% to 95%)", with the estimate in bold.
pub(crate) fn with_interval(value: Estimate, write: fn(f64) -> String) -> Text {
    let range = format!(" {})", range(value, write));
    text![Text::strong(write(value.estimate)), " (", super::terms::INTERVAL, range]
}

pub(crate) fn key_figure(label: Text, estimate: Estimate, write: fn(f64) -> String) -> KeyFigure {
    let detail = format!("95% interval {}", range(estimate, write));
    KeyFigure::new(label, write(estimate.estimate), detail)
}
