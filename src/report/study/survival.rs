//! Kaplan-Meier curves of the held-out predicted groups.

use super::class_names;
use crate::cohort::{FollowUp, FollowUpAccount};
use crate::report::chart::{Axis, Guide, Ink, Line, Plot, WIDE};
use crate::report::number::{count, counted, decimal, p_value, percent};
use crate::report::terms::{HELD_OUT, PERMUTATION_TEST, Term};
use crate::report::{Block, Cell, Figure, Section, Table, Text, Tone};
use crate::stats::survival::Step;
use crate::study::Results;
use crate::text;
use crate::validate::Survival;

const KAPLAN_MEIER: Term = Term::new(
    "Kaplan-Meier",
    "The share of patients still free of the event as time passes, counting each patient for as long as they were followed.",
);
const LOG_RANK: Term = Term::new(
    "log-rank test",
    "Asks whether two survival curves differ by more than chance, over the whole follow-up.",
);

/// The years at which the table reads the curves, where follow-up lasts that long.
const MILESTONES: [f64; 6] = [1.0, 3.0, 5.0, 10.0, 15.0, 20.0];

pub(super) fn section(results: &Results) -> Option<Section> {
    let (survival, follow_up) =
        (results.survival.as_ref()?, results.plan.question.follow_up.as_ref()?);
    let names: Vec<String> =
        class_names(results).iter().map(|class| format!("Predicted: {class}")).collect();
    let patients = survival.curves.iter().flat_map(|curve| curve.first()).map(|step| step.at_risk);
    let explanation = text![
        format!(
            "Each of {} appears once, in the group that most of their ",
            counted(patients.sum(), "patient")
        ),
        HELD_OUT,
        " predictions gave them.",
        (results.data.censored_early > 0).then_some(
            " That includes those last seen before the horizon, whom no model was trained on."
        ),
    ];
    let caution = "This is about prognosis. Without a comparable untreated group, it cannot show who benefits from a treatment.";
    let section = Section::open("survival", "Survival by predicted group", explanation)
        .with(test(survival))
        .with(curves(survival, &names, follow_up))
        .with_all(milestones(survival, &names, follow_up));
    Some(section.with(Block::notice(Tone::Neutral, caution)))
}

fn test(survival: &Survival) -> Text {
    let Some(test) = survival.log_rank else {
        return "The groups cannot be compared: no event happened while both had patients.".into();
    };
    text![
        "The ",
        LOG_RANK,
        format!(" gives χ² = {}, with a p-value of ", decimal(test.chi_square, 2)),
        Text::strong(p_value(test.p_value)),
        ". Groups from cross-validation are not independent, so this p-value tends to be too small, and the verdict rests on the ",
        PERMUTATION_TEST,
        ".",
    ]
}

fn curves(survival: &Survival, names: &[String], follow_up: &FollowUp) -> Figure {
    let line = |(class, curve): (usize, &Vec<Step>)| {
        let steps = |value: fn(&Step) -> f64| {
            let points = curve.iter().map(|step| (step.time, value(step)));
            let name = format!("{} ({})", names[class], count(curve[0].at_risk));
            Line::steps(
                name,
                Ink::Series(class),
                &[(0.0, 1.0)].into_iter().chain(points).collect::<Vec<_>>(),
            )
        };
        let bounds = steps(|step| step.low).points.into_iter().zip(steps(|step| step.high).points);
        let band = bounds.map(|((time, low), (_, high))| (time, low, high)).collect();
        Line { band, ..steps(|step| step.survival) }
    };
    let plot = Plot {
        width: WIDE,
        lines: survival
            .curves
            .iter()
            .enumerate()
            .filter(|(_, c)| !c.is_empty())
            .map(line)
            .collect(),
        guides: follow_up.horizon.map(Guide::Vertical).into_iter().collect(),
        ..Plot::new(
            Axis::number("Years of follow-up"),
            Axis::percent("Free of the event").including([0.0]),
        )
    };
    let caption = text![
        KAPLAN_MEIER,
        " curves with their 95% intervals.",
        follow_up.horizon.map(|_| " The dashed line is the horizon."),
    ];
    plot.draw().figure(
        "survival",
        "Time to the event",
        caption,
        "One survival curve for each predicted group, as in the table.",
    )
}

fn milestones(survival: &Survival, names: &[String], follow_up: &FollowUp) -> Option<Table> {
    let mut years: Vec<f64> = MILESTONES.into_iter().chain(follow_up.horizon).collect();
    years.sort_by(f64::total_cmp);
    years.dedup();
    let row = |name: &String, curve: &[Step], year: f64| {
        let at_risk = curve.iter().find(|step| step.time >= year)?.at_risk;
        let past = &curve[..curve.partition_point(|step| step.time <= year)];
        let free = match past.last().filter(|step| step.survival < 1.0) {
            Some(step) => Cell::interval(step.survival, step.low, step.high, percent),
            None => Cell::percent(1.0),
        };
        let events = Cell::count(past.iter().map(|step| step.events).sum());
        Some(vec![
            Cell::text(name),
            Cell::number(year, |year| year.to_string()),
            Cell::count(at_risk),
            events,
            free,
        ])
    };
    let groups = || names.iter().zip(&survival.curves);
    let rows = years
        .into_iter()
        .flat_map(|year| groups().filter_map(move |(name, curve)| row(name, curve, year)));
    let headings = ["Group", "Years", "Still at risk", "Events so far", "Free of the event"];
    Some(Table::new("survival-by-year", "The curves in numbers", headings, rows))
        .filter(|table| !table.rows.is_empty())
}

/// How the classes were made, in sentences for the data section and the methods paragraph.
pub(super) fn inclusion(results: &Results) -> Vec<String> {
    let mut sentences = account(results);
    if results.survival.is_some() {
        sentences.push("The held-out predicted groups were compared by Kaplan-Meier curves and the log-rank test.".into());
    }
    if results.data.censored_early > 0 {
        sentences.push("Patients last seen before the horizon took no part in training or in the accuracy, but were scored out of fold for those curves.".into());
    }
    sentences
}

/// What counted as the event, the unit, and who was left out.
pub(super) fn account(results: &Results) -> Vec<String> {
    results.data.follow_up.iter().flat_map(FollowUpAccount::sentences).collect()
}
