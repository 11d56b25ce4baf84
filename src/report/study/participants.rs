//! The flow of samples through the study, and the patients' characteristics.

use super::data::named_classes;
use crate::report::chart::{Card, Ink, funnel};
use crate::report::number::{count, counted, listed, percent, significant};
use crate::report::{Figure, Section, Table};
use crate::study::{Characteristics, DataSummary, Distribution, Exclusion, Group, Results};

pub(super) fn section(results: &Results) -> Option<Section> {
    // A study that was saved without this account cannot say what was read.
    let flow = flow(results, results.data.exclusions.as_ref()?);
    let tables = results.characteristics.iter().flat_map(|it| {
        let by_cohort = (!it.by_cohort.is_empty())
            .then(|| table("characteristics-by-cohort", "cohort", it, &it.by_cohort));
        [table("characteristics", "outcome", it, &it.by_outcome)].into_iter().chain(by_cohort)
    });
    let explanation =
        "Which samples were analysed, why the others were not, and what the patients were like.";
    Some(Section::folded("patients", "The patients", explanation).with(flow).with_all(tables))
}

fn in_words(exclusion: &Exclusion) -> String {
    format!("{} {}", counted(exclusion.samples, "sample"), exclusion.reason)
}

/// What the question lost without asking to: samples with a blank, and genes that the data lack.
pub fn losses(data: &DataSummary) -> Vec<String> {
    let blanks = data.exclusions.iter().flatten().filter(|it| it.is_blank);
    let unmatched = &data.unmatched_candidates;
    let genes = (!unmatched.is_empty()).then(|| {
        format!(
            "Not found in the data: {} ({}).",
            counted(unmatched.len(), "candidate gene"),
            listed(unmatched, 20)
        )
    });
    blanks.map(|it| format!("Left out: {}.", in_words(it))).chain(genes).collect()
}

fn flow(results: &Results, exclusions: &[Exclusion]) -> Figure {
    let data = &results.data;
    let left_out: usize = exclusions.iter().map(|it| it.samples).sum();
    let card = |ink, heading: String, lines: Vec<String>| Card {
        lines: [vec![heading], lines].concat(),
        ink,
    };
    let read = format!("{} read from the files", counted(data.samples + left_out, "sample"));
    let analysed = format!(
        "{} analysed, from {}",
        counted(data.samples, "sample"),
        counted(data.patients, "patient")
    );
    let classes = named_classes(results)
        .into_iter()
        .map(|(name, it)| format!("{name}: {}", count(it.samples)));
    let reasons: Vec<String> = exclusions.iter().map(in_words).collect();
    let alt = format!(
        "{read}; {analysed}. Left out: {}.",
        if left_out == 0 { "none".into() } else { reasons.join("; ") }
    );
    let start = card(Ink::Series(0), read, vec![]);
    let lost =
        (left_out > 0).then(|| card(Ink::Muted, format!("{} left out", count(left_out)), reasons));
    let end = card(Ink::Series(0), analysed, classes.collect());
    let caption = "Each sample that was left out counts once, under the first reason that applies. The notes on the files name any table row without expression values, and any sample removed by hand.";
    funnel(&start, lost, &end).figure("sample-flow", "The flow of samples", caption, alt)
}

fn table(name: &str, by: &str, all: &Characteristics, groups: &[Group]) -> Table {
    let groups: Vec<&Group> = [&all.all].into_iter().chain(groups).collect();
    let row = |heading: String, cell: &dyn Fn(&Group) -> Option<String>| {
        (heading, Vec::from_iter(groups.iter().map(|group| cell(group))))
    };
    let mut rows = vec![row("Patients".into(), &|group| Some(count(group.patients)))];
    for (at, variable) in all.variables.iter().enumerate() {
        let name = &variable.name;
        if variable.levels.is_empty() {
            rows.push(row(name.clone(), &|group| group.values.get(at).and_then(quartiles)));
        }
        for (level, words) in variable.levels.iter().enumerate() {
            rows.push(row(format!("{name}: {words}"), &|group| {
                share(group.values.get(at)?, level)
            }));
        }
        if all.all.values.get(at).is_some_and(|values| values.missing > 0) {
            rows.push(row(format!("{name}: missing"), &|group| {
                Some(count(group.values.get(at)?.missing))
            }));
        }
    }
    let table = Table::over(&rows)
        .column("Characteristic", |(heading, _)| heading)
        .columns(groups.iter().map(|group| &group.name), |(_, cells), group| cells[group].as_ref());
    table.table(name, format!("Patients' characteristics by {by}")).caption(
        "A measurement is given as its median, with the lower and upper quartiles, where at least six patients have it. A category is given as a count of patients, with their share of those who have a value. A patient with several samples counts once in a column.",
    )
}

fn quartiles(values: &Distribution) -> Option<String> {
    let [low, median, high] = values.quartiles?.map(significant);
    Some(format!("{median} ({low}\u{a0}to\u{a0}{high})"))
}

fn share(values: &Distribution, level: usize) -> Option<String> {
    let (own, all) =
        (*values.counts.get(level)?, values.counts.iter().map(|&it| it as f64).sum::<f64>());
    (all > 0.0).then(|| format!("{} ({})", count(own), percent(own as f64 / all)))
}
