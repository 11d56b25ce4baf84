//! How each measure is named, written and drawn, whatever the kind of outcome.

use super::{estimate_cell, key_figure, with_interval};
use crate::measure::{Measure, Performance};
use crate::report::chart::{Axis, Ink, PLOT_HEIGHT, Row, RowChart};
use crate::report::number::{decimal, percent, significant, two_places};
use crate::report::terms::{ACCURACY, AUC, BALANCED_ACCURACY, INTERVAL, MCC, Term};
use crate::report::{Cell, Figure, KeyFigure, Table, Text};
use crate::text;

const C_INDEX: Term = Term::new(
    "C index",
    "Harrell's concordance: of two patients, how often the one with the higher risk score has the event first. 0.5 is a coin toss and 1 is perfect. Patients are compared within their own cohort.",
);
const UNO_C: Term = Term::new(
    "Uno's C",
    "The concordance for events up to the horizon, weighted so that it does not depend on how many patients were lost to follow-up.",
);
const TIME_AUC: Term = Term::new(
    "AUC at the horizon",
    "The chance that a patient who has the event by the horizon scores higher than one who does not, allowing for those lost before it. 0.5 is a coin toss.",
);
const BRIER: Term = Term::new(
    "Brier score",
    "The mean squared gap between the predicted probability of the event by the horizon and what happened, allowing for patients lost before it. Lower is better.",
);
const R2: Term = Term::new(
    "R²",
    "The share of the outcome's variance that the predictions account for. 1 is perfect, 0 is no better than the mean, and below 0 is worse.",
);
const RMSE: Term = Term::new(
    "root mean squared error",
    "The typical gap between the predicted and the observed number, in the outcome's own unit. Large gaps count more.",
);
const MAE: Term = Term::new(
    "mean absolute error",
    "The average gap between the predicted and the observed number, in the outcome's own unit.",
);
const SPEARMAN: Term = Term::new(
    "rank correlation",
    "Spearman's correlation: how well the predictions put the samples in order. 0 is not at all and 1 is perfectly.",
);
const COVERAGE: Term = Term::new(
    "interval coverage",
    "The share of observed numbers that fell inside their 95% prediction interval. It should be near 95%.",
);

impl Measure {
    pub(crate) fn term(self) -> Term {
        match self {
            Self::BalancedAccuracy => BALANCED_ACCURACY,
            Self::Accuracy => ACCURACY,
            Self::Auc => AUC,
            Self::Mcc => MCC,
            Self::CIndex => C_INDEX,
            Self::UnoC => UNO_C,
            Self::TimeAuc => TIME_AUC,
            Self::Brier => BRIER,
            Self::R2 => R2,
            Self::Rmse => RMSE,
            Self::Mae => MAE,
            Self::Spearman => SPEARMAN,
            Self::Coverage => COVERAGE,
        }
    }

    /// Its term as plain words, for the middle of a sentence.
    pub fn name(self) -> String {
        Text::from(self.term()).to_string()
    }

    /// The start of the caption of a figure that shows it.
    pub(crate) fn with_its_interval(self) -> Text {
        text![self.term().capitalised(), " with its ", INTERVAL]
    }

    fn is_share(self) -> bool {
        matches!(self, Self::BalancedAccuracy | Self::Accuracy | Self::Coverage)
    }

    pub(crate) fn writer(self) -> fn(f64) -> String {
        match self {
            _ if self.is_share() => percent,
            Self::Brier => |value| decimal(value, 3),
            Self::Rmse | Self::Mae => significant,
            _ => two_places,
        }
    }

    pub(crate) fn axis(self) -> Axis {
        let title = self.term().capitalised().to_string();
        if self.is_share() { Axis::percent(title) } else { Axis::number(title) }
    }
}

impl Performance {
    pub(crate) fn key_figure(&self, measure: Measure) -> KeyFigure {
        key_figure(measure.term().capitalised(), self[measure], measure.writer())
    }

    /// "a C index of 0.66 (95% interval 0.58 to 0.73), where guessing gives 0.50"
    pub(crate) fn in_words(&self) -> Text {
        let (measure, value) = self.headline();
        let write = measure.writer();
        let (article, guess) = match measure {
            Measure::R2 => ("an ", "predicting the mean"),
            _ => ("a ", "guessing"),
        };
        let chance = format!(", where {guess} gives {}", write(self.chance()));
        text![article, measure.term(), " of ", with_interval(value, write), chance]
    }
}

/// The headline measure of the first of `rows`, beside that of the others and of guessing.
pub(crate) fn beside(
    rows: &[(String, &Performance)],
    name: &str,
    title: &str,
    caption: Text,
) -> Figure {
    let (measure, _) = rows[0].1.headline();
    let row = |(place, (label, performance)): (usize, &(String, &Performance))| {
        let ink = if place == 0 { Ink::ACCENT } else { Ink::Muted };
        Row::estimate(label.clone(), performance[measure], ink, measure.writer())
    };
    let chart = RowChart {
        guide: Some(rows[0].1.chance()),
        least_height: PLOT_HEIGHT,
        ..RowChart::new(measure.axis().including([1.0]), rows.iter().enumerate().map(row))
    };
    chart.intervals(name, title, caption)
}

/// The overall measures of each named set of predictions.
pub(crate) fn overall<'p>(rows: impl IntoIterator<Item = (String, &'p Performance)>) -> Table {
    let rows: Vec<_> = rows.into_iter().collect();
    let measures: Vec<Measure> =
        rows.iter().take(1).flat_map(|it| it.1.measures.keys()).copied().collect();
    let terms = measures.iter().map(|measure| measure.term().capitalised());
    let row = |(name, performance): (String, &Performance)| {
        let cells = measures.iter().map(|&it| estimate_cell(performance[it], it.writer()));
        std::iter::once(Cell::text(name)).chain(cells).collect()
    };
    let headings = std::iter::once("Prediction from".into()).chain(terms);
    Table::new("measures", "Overall", headings, rows.into_iter().map(row)).caption(text![
        "In brackets: the ",
        INTERVAL,
        "."
    ])
}
