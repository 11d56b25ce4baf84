//! What went in, and what it takes to get the same out again.

use super::subject;
use crate::catalogue::catalogue;
use crate::cohort::OutcomeKind;
use crate::methods::{SettingCard, SettingKind};
use crate::report::number::{counted, listed};
use crate::report::shared::{files, titled_list};
use crate::report::{Cell, Section, Table, kept_together};
use crate::study::{ClassSummary, DataSummary, Results};
use crate::text;

const CURVES: &str =
    "The held-out predicted groups were compared by Kaplan-Meier curves and the log-rank test.";
const CENSORED_EARLY: &str = "Patients last seen before the horizon took no part in training or in the accuracy, but were scored out of fold for those curves.";

pub(super) fn section(results: &Results) -> Section {
    let data = &results.data;
    let groups = if data.kind.is_classes() { "Classes" } else { "Groups" };
    let classes = Table::over(named_classes(results))
        .column("Class", |(name, _)| name)
        .column("Samples", |(_, class)| class.samples)
        .column("Patients", |(_, class)| class.patients)
        .column("Share of samples", |(_, class)| {
            Cell::percent(class.samples as f64 / data.samples as f64)
        })
        .table("classes", format!("{groups} of {}", subject(results)));
    let explanation = format!(
        "{} from {}, with {}.",
        counted(data.samples, "sample"),
        counted(data.patients, "patient"),
        counted(data.features, "feature")
    );
    Section::folded("data", "The data and every repair", explanation)
        .with(classes)
        .with_all(titled_list("Who and what was included", &inclusion(results)))
        .with_all(titled_list("Guesses and repairs in reading the files", &data.notes))
        .with_all(titled_list(&format!("Preparation ({})", data.scale.name()), &data.preparation))
}

/// The classes of every outcome.
pub(super) fn named_classes(results: &Results) -> Vec<(String, &ClassSummary)> {
    results.plan.question.named_classes(&results.data.outcomes).collect()
}

/// Sentences, which the methods paragraph uses too.
pub(super) fn inclusion(results: &Results) -> Vec<String> {
    let DataSummary { without_outcome, features, candidates, mapping, .. } = &results.data;
    let (question, is_several) = (&results.plan.question, results.data.kind == OutcomeKind::Labels);
    let subsets = question.subset.iter().map(|filter| {
        format!("Samples were kept where “{}” is {}.", filter.column, filter.levels.join(" or "))
    });
    let merged =
        question.outcome().classes.iter().filter(|rule| rule.levels != [rule.name.as_str()]);
    let merged = merged
        .map(|rule| format!("The class “{}” consists of {}.", rule.name, listed(&rule.levels, 30)));
    let others = [
        results.survival.is_some().then(|| CURVES.into()),
        (results.data.censored_early > 0).then(|| CENSORED_EARLY.into()),
        question
            .outcome()
            .threshold
            .filter(|_| !is_several)
            .map(|threshold| format!("The outcome was split at {threshold}.")),
        (*without_outcome > 0 && results.data.follow_up.is_none()).then(|| {
            let lack = if is_several { "lacking an" } else { "having no" };
            format!("Left out for {lack} outcome: {}.", counted(*without_outcome, "sample"))
        }),
        kept_together(&results.data)
            .or(Some("Each sample was treated as a different patient.".into())),
        Some(mapping.to_string()),
        (candidates < features).then(|| {
            format!("The choice was restricted beforehand to {}.", counted(*candidates, "feature"))
        }),
    ];
    subsets
        .chain(super::losses(&results.data))
        .chain(merged)
        .chain(super::survival::account(results))
        .chain(others.into_iter().flatten())
        .collect()
}

/// The label and value of each of the method's own settings that has one.
pub(super) fn method_settings(results: &Results) -> Vec<(String, String)> {
    let request = &results.plan.request;
    let methods = catalogue().into_iter();
    let method = methods.filter(|method| request.method.as_ref() == Some(&method.id));
    let in_words = |setting: SettingCard| {
        let value = request.settings.get(&setting.key).filter(|value| !value.is_empty())?;
        let words = match setting.kind {
            SettingKind::Flag => if value == "true" { "yes" } else { "no" }.into(),
            SettingKind::Choice(options) => options.into_iter().find(|(id, _)| id == value)?.1,
            _ => value.clone(),
        };
        Some((setting.label, words))
    };
    method.flat_map(|method| method.settings).filter_map(in_words).collect()
}

pub(super) fn provenance(results: &Results) -> Section {
    let plan = &results.plan;
    let general = [
        ("Version of fewgenes", results.version.clone()),
        ("Seed", plan.seed.to_string()),
        ("Method", results.method.name.clone()),
        (
            if results.data.kind.is_classes() { "Classifier" } else { "Model" },
            results.method.classifier.clone(),
        ),
        (
            "Most genes",
            plan.request.genes.map_or("The method's default".into(), |genes| genes.to_string()),
        ),
        ("Splits", super::cohorts::splits_in_words(results).to_string()),
        ("Permutations planned", plan.permutations.to_string()),
    ];
    let general = general.map(|(label, value)| (label.to_owned(), value));
    let settings = general.into_iter().chain(method_settings(results));
    let settings = Table::over(settings).column("Setting", |it| it.0).column("Value", |it| it.1);
    let explanation = text![
        "The same version, files and settings give the same result, on the page or the command line."
    ];
    Section::folded("provenance", "Settings and input files", explanation)
        .with(settings.table("settings", "Settings"))
        .with(files(&results.data.files))
}
