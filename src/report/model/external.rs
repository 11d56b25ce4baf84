//! What an external validation shows: ranking apart from threshold, and cohort by cohort.

use crate::measure::Measure;
use crate::model::{CohortValidation, Validation, threshold_has_moved};
use crate::report::chart::Ink;
use crate::report::number::{counted, listed, two_places};
use crate::report::{Block, Section, Table, Text};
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
    let own = validation
        .cohorts
        .iter()
        .filter_map(|it| Some((&it.name[..], it.performance.as_ref()?[measure], Ink::Muted)));
    let chart = overall.forest(measure, own.chain([("Overall", overall[measure], Ink::ACCENT)]));
    let caption = text![measure.with_its_interval(), ". The dashed line is chance."];
    Some(chart.intervals(name, title, caption).into())
}

fn table(validation: &Validation) -> Table {
    Table::over(&validation.cohorts)
        .column("Cohort", |it| &it.name)
        .column("Samples", |it| it.samples)
        .column("Not scored", |it| it.unscored)
        .column("Foreign", |it| it.foreign)
        .measures(&[Measure::Auc, Measure::BalancedAccuracy], |it| it.performance.as_ref())
        .column("Finding", |cohort| match &cohort.performance {
            Some(it) if threshold_has_moved(it) => "Ranks well, but the threshold has moved",
            Some(it) if it.beats_chance() => "Beats guessing",
            Some(_) => "Not clearly better than guessing",
            None if cohort.unscored > 0 => "Too few were scored",
            None => "Lacks a class",
        })
        .table("external-cohorts", "Each new cohort")
        .caption("Of the samples with a known class.")
}
