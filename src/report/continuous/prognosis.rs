//! Hazard ratios, risk groups and calibration.

use super::{Clock, by_time, kaplan_meier};
use crate::measure::{Measure, Performance, Prognosis};
use crate::report::chart::{Axis, Dot, Ink, Line, Plot};
use crate::report::number::{counted, decimal, p_equals, percent};
use crate::report::performance::{key_figure, range};
use crate::report::terms::{PERMUTATION_TEST, Term};
use crate::report::{Block, Cell, Figure, KeyFigure, Table, Text, Tone};
use crate::stats::survival::step_at;
use crate::text;

pub(crate) const RISK_GROUPS: [&str; 2] = ["Low risk", "High risk"];
pub(crate) const RISK_SCORE: Term = Term::new(
    "risk score",
    "The weighted sum of the genes, in standard deviations from the average training patient. Higher means an earlier event.",
);
const HAZARD_RATIO: Term = Term::new(
    "hazard ratio",
    "How many times as fast events happen in one group as in another, or for each standard deviation (SD) of the risk score. 1 means no difference.",
);
const PROPORTIONAL_HAZARDS: Term = Term::new(
    "proportional hazards",
    "The assumption that the hazard ratio is the same early and late in follow-up. It is checked by the test of the Schoenfeld residuals.",
);
const CALIBRATION: Term = Term::new(
    "calibration",
    "Whether probabilities mean what they say: of the patients given a risk of 30%, about 30% should have the event.",
);

fn ratio(value: f64) -> String {
    decimal(value, if value < 10.0 { 2 } else { 0 })
}

pub(super) fn overview(it: &Prognosis, performance: &Performance, clock: Clock) -> Vec<Block> {
    let hazard = |words: &str, estimate: Option<_>| {
        Some(key_figure(text![HAZARD_RATIO.capitalised(), words], estimate?, ratio))
    };
    let label = Measure::TimeAuc.term().worded(format!("AUC at {}", clock.words(it.horizon)));
    let figures = [
        Some(performance.key_figure(Measure::CIndex)),
        hazard(" per SD", it.hazard_ratio),
        hazard(", high to low risk", it.group_hazard_ratio),
        it.overall
            .observed
            .map(|_| KeyFigure { label, ..performance.key_figure(Measure::TimeAuc) }),
    ];
    let figures: Vec<KeyFigure> = figures.into_iter().flatten().collect();
    vec![figures.into(), groups(it, clock).into(), calibration(it, clock).into()]
}

pub(super) fn in_practice(it: &Prognosis, clock: Clock) -> Text {
    let hazard = it.hazard_ratio.map(|estimate| {
        let figures = format!("{} ({})", ratio(estimate.estimate), range(estimate, ratio));
        text![
            " The ",
            HAZARD_RATIO,
            format!(" for each standard deviation of the score was {figures}.")
        ]
    });
    let free = |group: usize| {
        let curve = &it.curves[group];
        curve.last().filter(|last| last.time >= it.horizon || last.survival == 0.0)?;
        Some(percent(step_at(curve, it.horizon).map_or(1.0, |step| step.survival)))
    };
    let groups = free(0).zip(free(1)).map(|(low, high)| {
        format!(
            " At {}, {low} of the low-risk and {high} of the high-risk patients were free of the event.",
            clock.words(it.horizon)
        )
    });
    text![hazard, groups]
}

fn groups(it: &Prognosis, clock: Clock) -> Figure {
    let about = text![
        "A patient is at high risk when their ",
        RISK_SCORE,
        ", from a model that never saw them, is above the median of that model's training patients.",
    ];
    kaplan_meier(&RISK_GROUPS, &it.curves, Some(it.horizon), clock, about)
}

fn calibration(it: &Prognosis, clock: Clock) -> Figure {
    let known = || it.calibration.iter().filter_map(|group| Some((group, group.observed?)));
    let whiskers = known().map(|(group, observed)| {
        let ends = [observed.low, observed.high].map(|end| (group.predicted, end));
        Line::new("", Ink::Faint, ends.into())
    });
    let dots = known().map(|(group, observed)| {
        Dot::new(group.predicted, observed.estimate, &counted(group.patients, "patient"))
    });
    let by = clock.words(it.horizon);
    let axis = |title: String| Axis::percent(title).including([0.0, 1.0]);
    let (x, y) = (axis(format!("Predicted risk by {by}")), axis("Observed risk".into()));
    let plot = Plot { lines: whiskers.collect(), ..Plot::agreement(x, y, dots) };
    let overall = it.overall.observed.map(|observed| {
        format!(
            " In all patients together, {} were predicted and {} ({}) observed.",
            percent(it.overall.predicted),
            percent(observed.estimate),
            range(observed, percent)
        )
    });
    let caption = text![
        CALIBRATION.capitalised(),
        ": patients in groups by predicted risk, against the Kaplan-Meier estimate with its 95% interval. Dots on the dashed line are right.",
        overall.unwrap_or(" Nobody was followed until the horizon.".into()),
    ];
    plot.draw().figure(
        "calibration",
        format!("Risk of the event by {by}"),
        caption,
        "Observed against predicted risk in groups of patients, as in the table of calibration.",
    )
}

pub(super) fn details(it: &Prognosis, clock: Clock) -> Vec<Block> {
    let assumption = it.proportional_hazards.map(|test| {
        let p = p_equals(test.p_value);
        if test.p_value > 0.05 {
            return text!["There is no clear departure from ", PROPORTIONAL_HAZARDS, format!(" ({p}).")].into();
        }
        let change = if test.falls { "falls" } else { "rises" };
        Block::notice(Tone::Caution, text![
            "The score departs from ",
            PROPORTIONAL_HAZARDS,
            format!(" ({p}): its hazard ratio {change} as time passes. Read the ratio as an average, and check the curves at the time that matters to you."),
        ])
    });
    let log_rank = it.log_rank.map(|test| {
        text![
            format!(
                "The log-rank test of the two risk groups gives χ² = {}, {}. For groups from cross-validation that p-value tends to be too small, so a study's verdict rests on the ",
                decimal(test.chi_square, 2),
                p_equals(test.p_value)
            ),
            PERMUTATION_TEST,
            ".",
        ]
    });
    let groups = Table::over(&it.calibration)
        .column("Patients", |group| group.patients)
        .column("Predicted risk", |group| Cell::percent(group.predicted))
        .column("Observed risk", |group| Some(Cell::estimate(group.observed?, percent)))
        .table("calibration", format!("Calibration at {}", clock.words(it.horizon)));
    let blocks = [
        assumption,
        log_rank.map(Block::from),
        by_time(&RISK_GROUPS, &it.curves, Some(it.horizon), clock).map(Block::from),
        Some(groups.into()),
    ];
    blocks.into_iter().flatten().collect()
}
