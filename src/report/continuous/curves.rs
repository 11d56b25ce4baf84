//! Kaplan-Meier curves of some groups of patients, as a figure and as a table.

use super::Clock;
use crate::cohort::round_times;
use crate::measure::Estimate;
use crate::report::chart::{Guide, Ink, Line};
use crate::report::number::percent;
use crate::report::terms::Term;
use crate::report::{Cell, Figure, Table, Text};
use crate::stats::survival::{Step, at_risk, step_at};
use crate::text;

const KAPLAN_MEIER: Term = Term::new(
    "Kaplan-Meier",
    "The share of patients still free of the event as time passes, counting each patient for as long as they were followed.",
);

fn longest(curves: &[Vec<Step>]) -> f64 {
    curves.iter().flat_map(|curve| curve.last()).map(|step| step.time).fold(0.0, f64::max)
}

/// `about` says how the groups were made.
pub fn kaplan_meier(
    names: &[impl AsRef<str>],
    curves: &[Vec<Step>],
    horizon: Option<f64>,
    clock: Clock,
    about: Text,
) -> Figure {
    let (mut plot, factor) = clock.plot(longest(curves));
    let groups = Vec::from_iter(curves.iter().enumerate().filter(|(_, curve)| !curve.is_empty()));
    let line = |&(group, curve): &(usize, &Vec<Step>)| {
        let steps = |value: fn(&Step) -> f64| {
            let points = curve.iter().map(|step| (factor * step.time, value(step)));
            let points: Vec<_> = std::iter::once((0.0, 1.0)).chain(points).collect();
            Line::steps(names[group].as_ref(), Ink::Series(group), &points)
        };
        let bounds = steps(|step| step.low).points.into_iter().zip(steps(|step| step.high).points);
        let band = bounds.map(|((time, low), (_, high))| (time, low, high)).collect();
        Line { band, ..steps(|step| step.survival) }
    };
    plot.lines = groups.iter().map(line).collect();
    plot.guides.extend(horizon.map(|time| Guide::Vertical(factor * time)));
    // A time that lies on a tick must not slip before it by a change of unit.
    let count_at = |line: usize, tick: f64| at_risk(groups[line].1, tick / factor * (1.0 - 1e-12));
    let caption = text![
        KAPLAN_MEIER,
        " curves with their 95% intervals. ",
        about,
        horizon.map(|time| format!(" The dashed line is the horizon, {}.", clock.words(time))),
    ];
    plot.draw_above("Still at risk", &count_at).figure(
        "survival",
        "Time to the event",
        caption,
        "One survival curve for each predicted group, with the numbers still at risk under the axis.",
    )
}

/// The curves at round times and at the horizon, where follow-up lasts that long.
pub(crate) fn by_time(
    names: &[impl AsRef<str>],
    curves: &[Vec<Step>],
    horizon: Option<f64>,
    clock: Clock,
) -> Option<Table> {
    let mut times = round_times(longest(curves), clock.has_unit);
    times.extend(horizon);
    times.sort_by(f64::total_cmp);
    times.dedup();
    let rows = times.into_iter().flat_map(|time| {
        names.iter().zip(curves).map(move |(name, curve)| (name.as_ref(), curve, time))
    });
    let when = if clock.has_unit { "Years" } else { "Time" };
    let write = |time: f64| ((time * 100.0).round() / 100.0).to_string();
    Table::over(rows.filter(|&(_, curve, time)| at_risk(curve, time) > 0))
        .column("Group", |(name, ..)| name)
        .column(when, |(.., time)| Cell::number(time, write))
        .column("Still at risk", |(_, curve, time)| at_risk(curve, time))
        .column("Events so far", |(_, curve, time)| -> usize {
            curve.iter().take_while(|step| step.time <= time).map(|step| step.events).sum()
        })
        .column("Free of the event", |(_, curve, time)| match step_at(curve, time) {
            Some(&Step { survival: estimate @ ..1.0, low, high, .. }) => {
                Cell::estimate(Estimate { estimate, low, high }, percent)
            }
            _ => Cell::percent(1.0),
        })
        .table("survival-by-year", "The curves in numbers")
        .unless_empty()
}
