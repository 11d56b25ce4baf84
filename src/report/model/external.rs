//! What an external validation shows: ranking apart from threshold, and cohort by cohort.

use crate::measure::{Measure, Performance};
use crate::model::{CohortValidation, Validation, threshold_has_moved};
use crate::report::chart::{Ink, Row, RowChart};
use crate::report::number::{counted, listed, percent, two_places};
use crate::report::performance::estimate_cell;
use crate::report::terms::{AUC, BALANCED_ACCURACY};
use crate::report::{Block, Cell, Section, Table, Text};
use crate::text;

/// The cohorts in which the model ranks well and calls badly.
fn moved(validation: &Validation) -> Vec<&str> {
    let has_moved =
        |it: &&CohortValidation| it.performance.as_ref().is_some_and(threshold_has_moved);
    validation.cohorts.iter().filter(has_moved).map(|it| it.name.as_str()).collect()
}

/// None unless the threshold has moved somewhere.
pub(super) fn headline(validation: &Validation) -> Option<String> {
    let (performance, moved) = (validation.performance.as_ref()?, moved(validation));
    let auc = two_places(performance[Measure::Auc].estimate);
    if moved.is_empty() {
        threshold_has_moved(performance)
            .then(|| format!("The model ranks well, AUC {auc}, but the threshold has moved"))
    } else {
        Some(format!(
            "The AUC is {auc} over the cohorts, but the threshold has moved in {}",
            listed(&moved, 3)
        ))
    }
}

pub(super) fn advice(validation: &Validation) -> Option<Text> {
    headline(validation).map(|_| {
        "The scores put the patients in a good order, but too many fall on one side of the threshold. Local calibration moves it, and leaves the order as it is.".into()
    })
}

pub(super) fn unscored(validation: &Validation) -> Option<Text> {
    (validation.unscored > 0).then(|| {
        text![
            Text::strong(format!(
                "{} with a known class could not be scored",
                counted(validation.unscored, "sample")
            )),
            ". The measures leave them out, so they may flatter the model."
        ]
    })
}

pub(super) fn cohorts(validation: &Validation) -> Option<Section> {
    validation.cohorts.first()?;
    let explanation = "Each measure was taken within a cohort, so a difference between cohorts earns no credit. The overall figures are their means, weighted by size.";
    let figures = [
        forest(validation, Measure::Auc, "external-ranking", "How well it ranks in each cohort"),
        forest(
            validation,
            Measure::BalancedAccuracy,
            "external-calls",
            "How well it calls in each cohort",
        ),
    ];
    let section = Section::open("external-cohorts", "Each cohort", explanation);
    Some(section.with_all(figures.into_iter().flatten()).with(table(validation)))
}

fn forest(validation: &Validation, measure: Measure, name: &str, title: &str) -> Option<Block> {
    let overall = validation.performance.as_ref()?;
    let row = |label: &str, it: &Performance, ink| {
        Row::estimate(label.into(), it[measure], ink, measure.writer())
    };
    let own = |it: &CohortValidation| Some(row(&it.name, it.performance.as_ref()?, Ink::Muted));
    let rows =
        validation.cohorts.iter().filter_map(own).chain([row("Overall", overall, Ink::ACCENT)]);
    let chance = if measure == Measure::Auc { 0.5 } else { overall.chance() };
    let chart =
        RowChart { guide: Some(chance), ..RowChart::new(measure.axis().including([1.0]), rows) };
    let caption = text![measure.with_its_interval(), ". The dashed line is chance."];
    Some(chart.intervals(name, title, caption).into())
}

fn table(validation: &Validation) -> Table {
    let finding = |performance: &Performance| match performance {
        it if threshold_has_moved(it) => "Ranks well, but the threshold has moved",
        it if it.beats_chance() => "Beats guessing",
        _ => "Not clearly better than guessing",
    };
    let row = |cohort: &CohortValidation| {
        let performance = cohort.performance.as_ref();
        let gap = if cohort.unscored > 0 { "Too few were scored" } else { "Lacks a class" };
        let cell = |measure, write| {
            performance.map_or_else(Cell::empty, |it| estimate_cell(it[measure], write))
        };
        vec![
            Cell::text(&cohort.name),
            Cell::count(cohort.samples),
            Cell::count(cohort.unscored),
            Cell::count(cohort.foreign),
            cell(Measure::Auc, two_places),
            cell(Measure::BalancedAccuracy, percent),
            Cell::text(performance.map_or(gap, finding)),
        ]
    };
    let counts = ["Cohort", "Samples", "Not scored", "Foreign"].map(Text::from).into_iter();
    let headings = counts.chain([AUC.into(), BALANCED_ACCURACY.capitalised(), "Finding".into()]);
    Table::new("external-cohorts", "Each new cohort", headings, validation.cohorts.iter().map(row))
        .caption("Of the samples with a known class.")
}
