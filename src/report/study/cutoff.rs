//! The threshold that the user chose, and what it costs.

use super::class_names;
use crate::measure::ClassPerformance;
use crate::report::number::percent;
use crate::report::performance::with_interval;
use crate::report::terms::{HELD_OUT, INDETERMINATE, SENSITIVITY, SPECIFICITY};
use crate::report::{Block, Section, Table, Text, Tone};
use crate::study::Results;
use crate::text;
use crate::validate::{CutoffResult, ZoneResult};

pub(super) fn section(results: &Results) -> Option<Section> {
    let (cutoff, chosen) =
        (results.cutoff.as_ref()?, results.performance.as_ref()?.classes.get(1)?);
    let explanation = text![
        format!(
            "“{}” is the positive class. Each fold set its threshold from its own training patients, so these figures are ",
            class_names(results)[1]
        ),
        HELD_OUT,
        ". The model keeps the threshold. The simpler predictions above keep a balanced one.",
    ];
    let section = Section::open("threshold", "The threshold and what it costs", explanation);
    Some(
        section
            .with_all(trade(cutoff, chosen))
            .with_all(cutoff.zone.as_ref().map(zone))
            .with(table(results, cutoff, chosen)),
    )
}

fn trade(cutoff: &CutoffResult, chosen: &ClassPerformance) -> Vec<Block> {
    let pair = |it: &ClassPerformance| [it.sensitivity, it.specificity];
    let (asked, own) = match (cutoff.aim.sensitivity, cutoff.aim.specificity) {
        (Some(asked), _) => (asked, 0),
        (_, Some(asked)) => (asked, 1),
        _ => return vec![],
    };
    let (terms, now, before) = ([SENSITIVITY, SPECIFICITY], pair(chosen), pair(&cutoff.balanced));
    let summary = text![
        format!("Asked for {} ", percent(asked)),
        terms[own],
        ", it gave ",
        with_interval(now[own], percent),
        ". The ",
        terms[1 - own],
        " was then ",
        Text::strong(percent(now[1 - own].estimate)),
        format!(", against {} at the balanced threshold.", percent(before[1 - own].estimate)),
    ];
    let needless = (before[own].estimate > asked.max(now[own].estimate)).then(|| {
        let words = format!(
            "The balanced threshold already gave {}, so asking for {} gives some of that away.",
            percent(before[own].estimate),
            percent(asked)
        );
        Block::notice(Tone::Caution, words)
    });
    [summary.into()].into_iter().chain(needless).collect()
}

fn zone(zone: &ZoneResult) -> Text {
    text![
        Text::strong(percent(zone.share)),
        " of the samples fell in the ",
        INDETERMINATE,
        ".",
        (zone.share < 1.0).then(|| {
            format!(" Of the others, {} were called correctly.", percent(zone.accuracy_outside))
        }),
    ]
}

fn table(results: &Results, cutoff: &CutoffResult, chosen: &ClassPerformance) -> Table {
    let prevalence = super::prevalence(results);
    let mut rows = vec![("Balanced", &cutoff.balanced)];
    if cutoff.aim.sensitivity.or(cutoff.aim.specificity).is_some() {
        rows.insert(0, ("As you asked", chosen));
    }
    if let Some(zone) = &cutoff.zone {
        rows.push(("Lower edge of the zone, to rule out", &zone.lower_edge));
        rows.push(("Upper edge of the zone, to rule in", &zone.upper_edge));
    }
    Table::over(rows)
        .column("Threshold", |(name, _)| name)
        .sensitivity_and_specificity(|(_, measures)| measures)
        .predictive_values(|(_, measures)| measures.predictive_values(prevalence))
        .table("threshold", "At each threshold")
        .caption(format!("The predictive values are for a prevalence of {}.", percent(prevalence)))
}
