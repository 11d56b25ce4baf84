//! The measures as numbers.

use super::{Evaluation, key_figure};
use crate::measure::{Confusion, Measure, Performance};
use crate::report::chart::matrix;
use crate::report::number::{counted, decimal, percent, two_places};
use crate::report::terms::*;
use crate::report::{Block, Cell, Figure, KeyFigure, Table};
use crate::text;

pub(crate) fn headline_figures(names: &[&str], performance: &Performance) -> Vec<KeyFigure> {
    if performance.classes.is_empty() {
        return performance.measures.keys().take(4).map(|&it| performance.key_figure(it)).collect();
    }
    let mut figures =
        [Measure::BalancedAccuracy, Measure::Auc].map(|it| performance.key_figure(it)).to_vec();
    if let ([_, name], [_, positive]) = (names, &performance.classes[..]) {
        let label = text![SENSITIVITY.capitalised(), " for ", *name];
        figures.push(key_figure(label, positive.sensitivity, percent));
        let label = text![SPECIFICITY.capitalised(), " for ", *name];
        figures.push(key_figure(label, positive.specificity, percent));
    } else {
        figures.push(performance.key_figure(Measure::Accuracy));
    }
    figures
}

impl Evaluation<'_> {
    pub(crate) fn key_figures(&self) -> Vec<KeyFigure> {
        headline_figures(&self.classes, self.performance)
    }

    /// Every measure and figure that [`Self::key_figures`] and [`Self::roc`] leave out.
    pub(crate) fn details(&self) -> [Block; 4] {
        [
            self.by_class().into(),
            self.confusion().into(),
            self.precision_recall().into(),
            self.calibration().into(),
        ]
    }

    fn by_class(&self) -> Table {
        let given = self.prevalence.filter(|_| self.classes.len() == 2);
        let prevalence = |class| given.unwrap_or_else(|| self.despite_censoring(self.share(class)));
        let measures = |class: usize| &self.performance.classes[class];
        Table::over(self.shown_classes())
            .column("Class", |class| self.classes[class])
            .sensitivity_and_specificity(measures)
            .column(AUC, |class| Cell::estimate(measures(class).auc, two_places))
            .column(PREVALENCE.capitalised(), |class| Cell::percent(prevalence(class)))
            .predictive_values(|class| measures(class).predictive_values(prevalence(class)))
            .table("measures-by-class", "By class")
            .caption(match given {
            Some(_) => "The predictive values are for the prevalence that you gave.",
            None if self.weighted_share.is_some() => "The prevalence is the Kaplan-Meier estimate, which allows for the patients lost before the horizon. The predictive values hold only where it does.",
            None => "The predictive values hold only where a class is as common as in these samples.",
        })
    }

    fn confusion(&self) -> Figure {
        let (count, repeats) = (self.classes.len(), self.repeats());
        let confusion = Confusion::of(self.predictions, count);
        let row = |truth: usize| {
            let members: f64 = (0..count).map(|called| confusion.cell(truth, called)).sum();
            let cell = |called: usize| {
                let calls = confusion.cell(truth, called);
                let samples = decimal(calls / repeats as f64, usize::from(repeats > 1));
                let text = match count {
                    _ if calls == 0.0 => "0".into(),
                    ..=3 => format!("{samples} ({})", percent(calls / members)),
                    _ => samples,
                };
                (text, calls / members.max(1.0))
            };
            (0..count).map(cell).collect()
        };
        let cells: Vec<_> = (0..count).map(row).collect();
        let drawing = matrix(&self.classes, &cells, ["True class", "Predicted class"]);
        let averaged =
            (repeats > 1).then(|| format!(", averaged over {}", counted(repeats, "repeat")));
        let caption = text![
            "Numbers of samples",
            averaged,
            ", shaded by their share of the row. Correct calls lie on the diagonal."
        ];
        let alt = format!(
            "True against predicted classes; {} of calls are correct.",
            percent(confusion.accuracy())
        );
        drawing.figure("confusion-matrix", "Confusion matrix", caption, alt)
    }
}
