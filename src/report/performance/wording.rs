//! How each measure is named, written and drawn, whatever the kind of outcome.

use super::{key_figure, with_interval};
use crate::measure::{ClassPerformance, Estimate, Measure, Performance};
use crate::report::chart::{Axis, Ink, PLOT_HEIGHT, Row, RowChart};
use crate::report::number::{decimal, percent, significant, two_places};
use crate::report::terms::{
    ACCURACY, AUC, BALANCED_ACCURACY, INTERVAL, MCC, NPV, PPV, SENSITIVITY, SPECIFICITY, Term,
};
use crate::report::{Cell, Columns, Figure, KeyFigure, Table, Text};
use crate::text;

impl Measure {
    pub(crate) fn term(self) -> Term {
        match self {
            Self::BalancedAccuracy => BALANCED_ACCURACY,
            Self::Accuracy => ACCURACY,
            Self::Auc => AUC,
            Self::Mcc => MCC,
            Self::CIndex => Term::new(
                "C index",
                "Harrell's concordance: of two patients, how often the one with the higher risk score has the event first. 0.5 is a coin toss and 1 is perfect. Patients are compared within their own cohort.",
            ),
            Self::UnoC => Term::new(
                "Uno's C",
                "The concordance for events up to the horizon, weighted so that it does not depend on how many patients were lost to follow-up.",
            ),
            Self::TimeAuc => Term::new(
                "AUC at the horizon",
                "The chance that a patient who has the event by the horizon scores higher than one who does not, allowing for those lost before it. 0.5 is a coin toss.",
            ),
            Self::Brier => Term::new(
                "Brier score",
                "The mean squared gap between the predicted probability of the event by the horizon and what happened, allowing for patients lost before it. Lower is better.",
            ),
            Self::R2 => Term::new(
                "R²",
                "The share of the outcome's variance that the predictions account for. 1 is perfect, 0 is no better than the mean, and below 0 is worse.",
            ),
            Self::Rmse => Term::new(
                "root mean squared error",
                "The typical gap between the predicted and the observed number, in the outcome's own unit. Large gaps count more.",
            ),
            Self::Mae => Term::new(
                "mean absolute error",
                "The average gap between the predicted and the observed number, in the outcome's own unit.",
            ),
            Self::Spearman => Term::new(
                "rank correlation",
                "Spearman's correlation: how well the predictions put the samples in order. 0 is not at all and 1 is perfectly.",
            ),
            Self::Coverage => Term::new(
                "interval coverage",
                "The share of observed numbers that fell inside their 95% prediction interval. It should be near 95%.",
            ),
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

    /// Named estimates of one measure, with a dashed line where guessing would put them.
    pub(crate) fn forest(
        &self,
        measure: Measure,
        rows: impl IntoIterator<Item = (impl Into<String>, Estimate, Ink)>,
    ) -> RowChart {
        let (ranking, by_chance) = self.ranking();
        let guide = Some(if measure == ranking { by_chance } else { self.chance() });
        let rows = rows
            .into_iter()
            .map(|(label, it, ink)| Row::estimate(label.into(), it, ink, measure.writer()));
        RowChart { guide, ..RowChart::new(measure.axis().including([1.0]), rows) }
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
    let inks = std::iter::once(Ink::ACCENT).chain(std::iter::repeat(Ink::Muted));
    let estimates = rows.iter().zip(inks).map(|((label, it), ink)| (label, it[measure], ink));
    let chart = RowChart { least_height: PLOT_HEIGHT, ..rows[0].1.forest(measure, estimates) };
    chart.intervals(name, title, caption)
}

/// The overall measures of each named set of predictions.
pub(crate) fn overall(rows: &[(String, &Performance)]) -> Table {
    let measures = rows.iter().take(1).flat_map(|it| it.1.measures.keys());
    Table::over(rows)
        .column("Prediction from", |(name, _)| name)
        .measures(&Vec::from_iter(measures.copied()), |(_, performance)| Some(performance))
        .table("measures", "Overall")
        .caption(text!["In brackets: the ", INTERVAL, "."])
}

impl<T: Clone> Columns<T> {
    /// A column for each measure, with its interval.
    pub(crate) fn measures<'p>(
        self,
        measures: &[Measure],
        performance: impl Fn(T) -> Option<&'p Performance>,
    ) -> Self {
        self.columns(measures.iter().map(|it| it.term().capitalised()), |item, at| {
            let estimate = performance(item)?.measures.get(&measures[at])?;
            Some(Cell::estimate(*estimate, measures[at].writer()))
        })
    }

    pub(crate) fn sensitivity_and_specificity<'p>(
        self,
        class: impl Fn(T) -> &'p ClassPerformance,
    ) -> Self {
        self.column(SENSITIVITY.capitalised(), |it| Cell::estimate(class(it).sensitivity, percent))
            .column(SPECIFICITY.capitalised(), |it| Cell::estimate(class(it).specificity, percent))
    }

    /// The positive one and the negative one.
    pub(crate) fn predictive_values(self, values: impl Fn(T) -> (Estimate, Estimate)) -> Self {
        self.column(PPV.capitalised(), |it| Cell::estimate(values(it).0, percent))
            .column(NPV.capitalised(), |it| Cell::estimate(values(it).1, percent))
    }
}
