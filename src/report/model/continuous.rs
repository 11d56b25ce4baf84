//! The risks or numbers that a model gives new samples and, with their outcomes, its validation.

use super::card;
use super::scored::{Columns, Sections, Wording, against_training, flags};
use crate::cohort::Response;
use crate::measure::ScoreCall;
use crate::model::{LockedModel, ScoreValidation, Scored};
use crate::pipeline::Hazard;
use crate::report::chart::{Axis, Ink, Line, Plot, WIDE};
use crate::report::continuous::{Clock, RISK_GROUPS, RISK_SCORE, ScoreEvaluation};
use crate::report::number::{counted, decimal, listed, percent, significant};
use crate::report::terms::Term;
use crate::report::{Cell, Figure, Section, Table, Text};
use crate::text;

const PREDICTION_INTERVAL: Term = Term::new(
    "95% prediction interval",
    "The range that holds the observed number for about 95 in 100 patients like those that the model was trained on.",
);
/// A larger batch has the curves of its lowest, median and highest risk only.
const MOST_CURVES: usize = 6;

fn clock(model: &LockedModel) -> Clock {
    Clock::new(model.outcome().follow_up.as_ref())
}

/// The name and the call of each sample that has one.
fn calls(scored: &Scored) -> Vec<(&str, ScoreCall)> {
    let samples = scored.samples.iter();
    samples.filter_map(|it| Some((it.name.as_str(), it.calls.first()?.score?))).collect()
}

fn group(call: ScoreCall) -> &'static str {
    RISK_GROUPS[usize::from(call.is_high_risk())]
}

pub(super) fn sections(model: &LockedModel, scored: &Scored) -> (Wording, Sections) {
    let evaluation = scored.score_validation.as_ref().and_then(|validation| {
        Some(ScoreEvaluation {
            name: &model.outcome().name,
            response: &validation.response,
            samples: validation
                .samples
                .iter()
                .map(|&it| scored.samples[it].name.as_str())
                .collect(),
            predictions: &validation.predictions,
            performance: validation.performance.as_ref()?,
            prognosis: validation.prognosis.as_ref(),
            clock: clock(model),
        })
    });
    let calls = Section::open("calls", "Predictions", model.decision().rule)
        .with_all(model.hazard().map(|hazard| curves(hazard, scored, clock(model))))
        .with(calls_table(model, scored));
    let against = |it: &ScoreEvaluation| {
        let figures =
            [it.key_figures().into(), it.main_figure()].into_iter().chain(it.calibration());
        against_training(model, it.performance, figures.collect(), "")
    };
    let sections = Sections {
        external: evaluation.iter().map(against).collect(),
        calls,
        measures: evaluation.as_ref().map(ScoreEvaluation::details),
    };
    let (headline, summary) = summary(model, scored);
    let agreement = |validation| agreement(validation, evaluation.as_ref());
    let validation = scored.score_validation.iter().map(agreement).collect();
    let beats_chance = evaluation.map(|it| it.performance.beats_chance());
    (Wording { headline, summary, validation, objection: None, beats_chance }, sections)
}

/// A sample's prediction, and its outcome if known.
pub(super) fn columns(model: &LockedModel, scored: &Scored) -> Columns {
    let validation = scored.score_validation.as_ref();
    let unit = if clock(model).has_unit { "y" } else { "" };
    let (own, truth): (&[&str], &[&str]) = match model.hazard() {
        Some(_) => (&["risk", "risk_group"], &["time", "event"]),
        None => (&["predicted", "low", "high"], &["truth"]),
    };
    let mut header: Vec<String> = own.iter().map(|&name| name.into()).collect();
    header.extend(
        scored.times.iter().map(|time| format!("survival_{}{unit}", (time * 1e3).round() / 1e3)),
    );
    let predicted = header.len();
    header.extend(truth.iter().filter(|_| validation.is_some()).map(|&name| name.into()));
    let rows = scored.samples.iter().enumerate().map(|(index, sample)| {
        let mut row = vec![];
        match (sample.calls.first().and_then(|call| call.score), model.hazard()) {
            (Some(call), Some(hazard)) => {
                row.extend([
                    call.score().to_string(),
                    if call.is_high_risk() { "high" } else { "low" }.into(),
                ]);
                row.extend(
                    scored.times.iter().map(|&it| hazard.survival(call.score(), it).to_string()),
                );
            }
            (Some(call), None) => {
                row.extend(
                    [0.0, -1.0, 1.0].map(|side| (call.score() + side * call.margin()).to_string()),
                );
            }
            (None, _) => row.resize(predicted, String::new()),
        }
        row.extend(validation.iter().flat_map(|it| outcome_of(it, index)).map(|it| it.to_string()));
        row
    });
    Columns { header, rows: rows.collect() }
}

/// A sample's time and event, or its number; nothing if it is not known.
fn outcome_of(validation: &ScoreValidation, sample: usize) -> Vec<f64> {
    match (validation.samples.binary_search(&sample), &validation.response) {
        (Ok(it), Response::Times { times, .. }) => vec![times[it].0, times[it].1.into()],
        (Ok(it), Response::Numbers(numbers)) => vec![numbers[it]],
        (Err(_), _) => vec![],
    }
}

fn calls_table(model: &LockedModel, scored: &Scored) -> Table {
    let genes = card::labels(model);
    let mut headings: Vec<Text> = match model.hazard() {
        Some(_) => vec!["Sample".into(), "Group".into(), RISK_SCORE.capitalised()],
        None => vec!["Sample".into(), text!["Predicted (", PREDICTION_INTERVAL, ")"]],
    };
    headings.extend(
        scored.times.iter().map(|&it| format!("Event-free at {}", clock(model).words(it)).into()),
    );
    let width = headings.len();
    headings.push("Flags".into());
    let rows = scored.samples.iter().map(|sample| {
        let mut row = vec![Cell::text(&sample.name)];
        match (sample.calls.first().and_then(|call| call.score), model.hazard()) {
            (Some(call), Some(hazard)) => {
                row.extend([Cell::text(Text::strong(group(call))), Cell::decimal(call.score(), 2)]);
                row.extend(
                    scored.times.iter().map(|&it| Cell::percent(hazard.survival(call.score(), it))),
                );
            }
            (Some(call), None) => {
                let (predicted, margin) = (call.score(), call.margin());
                row.push(Cell::interval(
                    predicted,
                    predicted - margin,
                    predicted + margin,
                    significant,
                ));
            }
            (None, _) => row.resize_with(width, Cell::empty),
        }
        row.push(Cell::text(flags(model, sample, &genes)));
        row
    });
    Table::new("predictions", "Each sample", headings, rows).without_empty_columns()
}

fn curves(hazard: &Hazard, scored: &Scored, clock: Clock) -> Figure {
    let mut shown = calls(scored);
    let is_batch = shown.len() > MOST_CURVES;
    if is_batch {
        shown.sort_by(|a, b| a.1.score().total_cmp(&b.1.score()));
        shown = [0, shown.len() / 2, shown.len() - 1].map(|place| shown[place]).into();
    }
    let (axis, factor) = clock.axis(hazard.longest);
    let line = |name: &str, ink: Ink, risk: f64| {
        let times = hazard.baseline.iter().map(|step| step.0).chain([hazard.longest]);
        let points = times.map(|time| (factor * time, hazard.survival(risk, time)));
        Line::steps(name, ink, &std::iter::once((0.0, 1.0)).chain(points).collect::<Vec<_>>())
    };
    let mut lines = vec![line("Median training patient", Ink::Faint, hazard.cut)];
    lines.extend(
        shown
            .iter()
            .enumerate()
            .map(|(it, (name, call))| line(name, Ink::Series(it), call.score())),
    );
    let plot = Plot {
        width: WIDE,
        lines,
        ..Plot::new(axis, Axis::percent("Free of the event").including([0.0]))
    };
    let caption = text![
        "The predicted probability of staying free of the event, for a patient who is treated as those in training were. The late part rests on few patients.",
        is_batch
            .then_some(" The samples with the lowest, the median and the highest risk are shown."),
    ];
    plot.draw().figure(
        "predicted-survival",
        "Predicted curves",
        caption,
        "A predicted survival curve for each sample, as in the table.",
    )
}

/// The headline and the first paragraph, where no outcome is known.
fn summary(model: &LockedModel, scored: &Scored) -> (String, Text) {
    let calls = calls(scored);
    let count = format!("{} scored", counted(calls.len(), "sample"));
    match (&calls[..], model.hazard()) {
        (&[(name, call)], Some(hazard)) => {
            let at = |&time: &f64| {
                format!(
                    "{} at {}",
                    percent(hazard.survival(call.score(), time)),
                    clock(model).words(time)
                )
            };
            let chances = listed(&scored.times.iter().map(at).collect::<Vec<_>>(), 8);
            let score = format!(
                " is {}. The probability of staying free of the event is ",
                decimal(call.score(), 2)
            );
            (
                format!("{name} is at {}", group(call).to_lowercase()),
                text!["The ", RISK_SCORE, score, Text::strong(chances), "."],
            )
        }
        (&[(name, call)], None) => {
            let [predicted, low, high] =
                [0.0, -1.0, 1.0].map(|side| significant(call.score() + side * call.margin()));
            (
                format!("For {name}, “{}” is predicted to be {predicted}", model.outcome().name),
                text!["The ", PREDICTION_INTERVAL, format!(" is {low} to {high}.")],
            )
        }
        (_, Some(_)) => {
            let high = calls.iter().filter(|(_, call)| call.is_high_risk()).count();
            (
                count,
                format!("Predicted: {} at low risk and {high} at high risk.", calls.len() - high)
                    .into(),
            )
        }
        (_, None) => {
            let margin = significant(calls.first().map_or(0.0, |(_, call)| call.margin()));
            (
                count,
                text!["Each ", PREDICTION_INTERVAL, format!(" reaches {margin} to either side.")],
            )
        }
    }
}

fn agreement(validation: &ScoreValidation, evaluation: Option<&ScoreEvaluation>) -> Text {
    let known = counted(validation.samples.len(), "sample");
    match evaluation {
        Some(it) => text![
            format!("In {known} with a known outcome, it reached "),
            it.performance.in_words(),
            ".",
            it.in_practice(),
        ],
        None => format!("The outcomes of {known} say too little to measure the model.").into(),
    }
}
