//! The risks or numbers that a model gives new samples and, with their outcomes, its validation.

use super::scored::{Part, each_sample};
use crate::cohort::Response;
use crate::measure::{Estimate, ScoreCall};
use crate::model::{LockedModel, ScoreValidation, Scored};
use crate::pipeline::Hazard;
use crate::report::chart::{Ink, Line};
use crate::report::continuous::{Clock, RISK_GROUPS, RISK_SCORE, ScoreEvaluation, interval};
use crate::report::number::{counted, decimal, listed, percent, significant};
use crate::report::terms::Term;
use crate::report::{Cell, Figure, Records, Section, Table, Text};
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

pub(super) fn part<'a>(model: &'a LockedModel, scored: &'a Scored) -> Part<'a> {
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
    let agreement = |validation| agreement(validation, evaluation.as_ref());
    Part {
        summary: summary(model, scored),
        validation: scored.score_validation.iter().map(agreement).collect(),
        objection: None,
        measured: evaluation.map(|it| (it.performance, it.overview(), it.details())),
        calls: vec![calls],
    }
}

/// A sample's prediction, and its outcome if known.
pub(super) fn columns<'a>(
    model: &'a LockedModel,
    scored: &'a Scored,
    records: &mut Records<'a, usize>,
) {
    let call = |it| scored.call(it)?.score;
    records.score(model.kind(), call);
    let unit = if clock(model).has_unit { "y" } else { "" };
    for &time in &scored.times {
        let heading = format!("survival_{}{unit}", (time * 1e3).round() / 1e3);
        records.column(heading, move |it| Some(model.hazard()?.survival(call(it)?.score(), time)));
    }
    let Some(ScoreValidation { samples, response, .. }) = &scored.score_validation else { return };
    let place = |it| samples.binary_search(&it).ok();
    match response {
        Response::Times { times, .. } => {
            records.column("time", move |it| Some(times[place(it)?].0));
            records.column("event", move |it| Some(u8::from(times[place(it)?].1)));
        }
        Response::Numbers(numbers) => records.column("truth", move |it| Some(numbers[place(it)?])),
    }
}

fn calls_table(model: &LockedModel, scored: &Scored) -> Table {
    let call = |it| scored.call(it)?.score;
    let times = scored.times.iter().map(|&it| format!("Event-free at {}", clock(model).words(it)));
    each_sample(model, scored, |columns| match model.hazard() {
        Some(hazard) => columns
            .column("Group", |it| call(it).map(group).map(Text::strong))
            .column(RISK_SCORE.capitalised(), |it| Some(Cell::decimal(call(it)?.score(), 2)))
            .columns(times, |it, at| {
                Some(Cell::percent(hazard.survival(call(it)?.score(), scored.times[at])))
            }),
        None => columns.column(text!["Predicted (", PREDICTION_INTERVAL, ")"], |it| {
            Some(Cell::estimate(interval(call(it)?), significant))
        }),
    })
}

fn curves(hazard: &Hazard, scored: &Scored, clock: Clock) -> Figure {
    let mut shown = calls(scored);
    let is_batch = shown.len() > MOST_CURVES;
    if is_batch {
        shown.sort_by(|a, b| a.1.score().total_cmp(&b.1.score()));
        shown = [0, shown.len() / 2, shown.len() - 1].map(|place| shown[place]).into();
    }
    let (mut plot, factor) = clock.plot(hazard.longest);
    let line = |name: &str, ink: Ink, risk: f64| {
        let times = hazard.baseline.iter().map(|step| step.0).chain([hazard.longest]);
        let points = times.map(|time| (factor * time, hazard.survival(risk, time)));
        Line::steps(name, ink, &std::iter::once((0.0, 1.0)).chain(points).collect::<Vec<_>>())
    };
    plot.lines.push(line("Median training patient", Ink::Faint, hazard.cut));
    for (place, (name, call)) in shown.into_iter().enumerate() {
        plot.lines.push(line(name, Ink::Series(place), call.score()));
    }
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
            let Estimate { estimate, low, high } = interval(call);
            let [predicted, low, high] = [estimate, low, high].map(significant);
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
