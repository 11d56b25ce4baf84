//! REMARK for a prognosis and STARD for a diagnosis, answered where the program knows the answer.

use super::{cohorts, subject, survival};
use crate::report::Table;
use crate::report::number::counted;
use crate::study::Results;

/// A topic, what this analysis says of it, and what its authors must add.
pub(super) type Item<'a> = (&'a str, &'a str, &'a str);

const FLOW: &str = "See the flow of samples, under The patients.";

/// The guideline that fits the outcome, if one does.
pub(super) fn table(results: &Results) -> Option<Table> {
    if results.plan.question.follow_up.is_some() {
        Some(remark(results))
    } else {
        results.data.kind.is_classes().then(|| stard(results))
    }
}

pub(super) fn numbered(name: &str, title: &str, items: &[Item], source: &str) -> Table {
    Table::over(items.iter().zip(1usize..))
        .column("Item", |(_, number)| number)
        .column("Topic", |(item, _)| item.0)
        .column("From this analysis", |(item, _)| item.1)
        .column("For you to add", |(item, _)| item.2)
        .table(name, title)
        .caption(format!(
            "The topics are paraphrased. Journals ask for the official form: {source}"
        ))
}

/// The words, if the analysis has the part that they point to.
fn if_shown(is_shown: bool, words: &str) -> &str {
    if is_shown { words } else { "" }
}

fn flow_and_characteristics(results: &Results) -> [&'static str; 2] {
    let characteristics = "See the patients' characteristics, under The patients.";
    [
        if_shown(results.data.exclusions.is_some(), FLOW),
        if_shown(results.characteristics.is_some(), characteristics),
    ]
}

fn analysis(results: &Results) -> String {
    format!(
        "{}, tested by {}. See Methods.",
        results.method.name,
        cohorts::splits_in_words(results)
    )
}

fn remark(results: &Results) -> Table {
    let marker = format!(
        "A signature of {} for {}.",
        counted(results.signature.len(), "gene"),
        subject(results)
    );
    let endpoint = survival::account(results).join(" ");
    let candidates = format!(
        "{}; clinical variables: {}.",
        counted(results.data.candidates, "feature"),
        match &results.plan.clinical[..] {
            [] => "none".into(),
            names => names.join(", "),
        }
    );
    let size = format!("{}.", counted(results.data.patients, "patient"));
    let [flow, characteristics] = flow_and_characteristics(results);
    let curves = if_shown(
        results.survival.is_some() || results.prognosis.is_some(),
        "See the Kaplan-Meier curves of the held-out groups.",
    );
    let added = if_shown(
        results.added_value.is_some(),
        "See what the genes add to the clinical variables.",
    );
    let analysis = analysis(results);
    #[rustfmt::skip]
    let items: [Item; 20] = [
        ("Marker and objectives", &marker, "Any hypothesis that was set beforehand."),
        ("Patients", "", "Their source, disease stage, and the criteria for inclusion."),
        ("Treatments", "", "What was given, and how it was chosen."),
        ("Specimens", "", "The material, and how it was preserved and stored."),
        ("Assay", "", "The protocol, its quality control, and any blinding to the outcome."),
        ("Selection of cases", "", "Prospective or retrospective, any matching, the dates, and the median follow-up."),
        ("Endpoints", &endpoint, "The clinical definition of the event."),
        ("Candidate variables", &candidates, "Any that were examined before this analysis."),
        ("Sample size", &size, "Why that is enough."),
        ("Statistical methods", &analysis, ""),
        ("Marker values and cut points", "The preparation is listed under the data, and the cut under Methods.", ""),
        ("Flow of patients", flow, "Earlier exclusions, and the events in each subgroup."),
        ("Distributions", characteristics, "Age, sex and the standard prognostic variables, if the table lacks them."),
        ("Marker and standard variables", "", "How the score relates to each standard prognostic variable."),
        ("Univariable analyses", curves, "The same for the other variables."),
        ("Multivariable analyses", added, "Each variable's effect with its interval, if it is not shown."),
        ("Adjusted effect of the marker", added, "Every standard prognostic variable, significant or not."),
        ("Further checks", "Internal validation, with selection repeated in each fold.", "Any sensitivity analyses."),
        ("Interpretation", &results.verdict.headline, "The limits of the study, and how it fits earlier work."),
        ("Implications", "For research use only.", "The next study, and the clinical value."),
    ];
    numbered(
        "remark",
        "REMARK, for a prognostic tumour marker",
        &items,
        "Altman DG, et al. Reporting recommendations for tumor marker prognostic studies (REMARK): explanation and elaboration, 2012.",
    )
}

fn stard(results: &Results) -> Table {
    let test = format!(
        "A signature of {}; the model file holds all that is needed to apply it.",
        counted(results.signature.len(), "gene")
    );
    let size = format!("{} analysed.", counted(results.data.patients, "patient"));
    let [flow, characteristics] = flow_and_characteristics(results);
    let subgroups = if_shown(!results.subgroups.is_empty(), "See Subgroups.");
    let analysis = analysis(results);
    #[rustfmt::skip]
    let items: [Item; 30] = [
        ("Title", "", "Say that it is a study of diagnostic accuracy, and name a measure."),
        ("Abstract", "", "A structured summary."),
        ("Background", "", "The test's intended use and clinical role."),
        ("Objectives", "", "The objectives and hypotheses."),
        ("Design", "", "Whether the data were collected prospectively."),
        ("Eligibility", "", "The criteria."),
        ("Identification", "", "On what basis participants were found."),
        ("Setting", "", "Where and when."),
        ("Series", "", "Consecutive, random or by convenience."),
        ("The test and the reference standard", &test, "The assay, and the reference standard in full."),
        ("Choice of reference standard", "", "Why it was chosen."),
        ("Cut-offs", "The test's cut was set within each training fold. See Methods.", "The reference standard's cut, and which cuts were set beforehand."),
        ("Blinding", "No held-out call used that patient's class.", "What the laboratory and the assessors knew."),
        ("Analysis", &analysis, ""),
        ("Indeterminate results", "", "How they were handled, for the test and the reference standard."),
        ("Missing data", "A missing value became the gene's mean in the training fold, and a sample with no outcome was left out.", "Why they are missing."),
        ("Variability", subgroups, "Which such analyses were planned beforehand."),
        ("Sample size", &size, "The intended size, and how it was set."),
        ("Flow of participants", flow, "Earlier exclusions."),
        ("Baseline characteristics", characteristics, "Any that the sample table lacks."),
        ("Spectrum of disease", "", "Its severity, and the other diagnoses of those without it."),
        ("Timing", "", "The interval, and any treatment, between the test and the reference standard."),
        ("Cross tabulation", "The held-out calls are tabulated against the true classes.", ""),
        ("Accuracy", "Sensitivity, specificity and AUC are given with 95% intervals.", ""),
        ("Adverse events", "", "Any from the test or the reference standard."),
        ("Limitations", "", "Bias, uncertainty and how far the result applies."),
        ("Implications", "For research use only.", "What it means for practice."),
        ("Registration", "", "The registry and the number."),
        ("Protocol", "", "Where it can be read."),
        ("Funding", "", "Its sources, and the funders' role."),
    ];
    numbered(
        "stard",
        "STARD, if the signature is a diagnostic test",
        &items,
        "STARD 2015. BMJ 2015;351:h5527.",
    )
}
