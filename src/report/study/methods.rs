//! A methods paragraph for a manuscript, with one sentence for each step that ran.

use super::{cohorts, continuous, data, published, references, subject};
use crate::cohort::OutcomeKind;
use crate::knowledge;
use crate::report::number::{counted, listed};
use crate::report::shared::titled_list;
use crate::report::{Section, Text};
use crate::study::{Findings, Results, TransferFinding};

pub(super) fn section(findings: &Findings) -> Section {
    let results = &findings.results;
    let paragraphs = [material(findings), selection(findings), validation(results)]
        .map(|sentences| sentences.join(" "));
    let cited = references::cited_in(&paragraphs.concat());
    Section::folded("methods", "Methods, for a manuscript", "Written from what this analysis did. Add how the patients were recruited and the samples measured.")
        .with_all(paragraphs.map(Text::from))
        .with_all(titled_list("References", &cited))
}

fn material(findings: &Findings) -> Vec<String> {
    let results = &findings.results;
    let data = &results.data;
    let classes: Vec<String> = data::named_classes(results)
        .iter()
        .map(|(name, class)| format!("{name} (n = {})", class.samples))
        .collect();
    let outcome = continuous::outcome(findings).unwrap_or_else(|| {
        format!("The classes of {} were {}.", subject(results), listed(&classes, usize::MAX))
    });
    let names = Vec::from_iter(results.cohorts.iter().map(|cohort| cohort.name.clone()));
    let opening = format!(
        "We analysed {} in {} from {}{} with fewgenes {} (seed {}). {outcome}",
        counted(data.features, "feature"),
        counted(data.samples, "sample"),
        counted(data.patients, "patient"),
        if names.is_empty() {
            String::new()
        } else {
            format!(" in {} ({})", counted(names.len(), "cohort"), listed(&names, usize::MAX))
        },
        results.version,
        results.plan.seed,
    );
    [
        vec![opening],
        data::inclusion(results),
        vec!["Preparation was as follows.".into()],
        data.preparation.clone(),
    ]
    .concat()
}

fn selection(findings: &Findings) -> Vec<String> {
    let Results { method, plan, data, signature, .. } = &findings.results;
    let collection = method.collection.as_ref().and_then(|id| knowledge::collection(id).ok());
    let sentences = [
        Some(method.description.clone()),
        collection.map(|collection| format!("Source of the gene sets: {}", collection.credit)),
        plan.request.genes.map(|genes| format!("A signature was limited to {}.", counted(genes, "gene"))),
        plan.request.smallest_panel.then(|| "Its size was the smallest that discriminated within 0.01 of the full panel, on inner folds that repeated the selection.".into()),
        Some(if data.kind.is_classes() { calls(&findings.results) } else { continuous::model(&findings.results) }),
        Some(format!("The final signature of {} came from the same procedure on all samples.", counted(signature.len(), "gene"))),
        findings.results.fixed_signature.as_ref().map(|it| format!("The published signature ({}) was scored without refitting on the same held-out samples, and the two were compared by a paired bootstrap of the patients within cohorts.", it.signature.name)),
    ];
    sentences.into_iter().flatten().collect()
}

fn calls(Results { method, plan, .. }: &Results) -> String {
    let rule = match plan.aim.sensitivity.or(plan.aim.specificity) {
        Some(_) => format!("the threshold was set on those folds for {}", plan.aim.purpose()),
        None => "each sample was assigned to the class whose probability was highest relative to its share of the training samples".into(),
    };
    let zone = plan.aim.indeterminate.map(|share| {
        format!(" Calls were indeterminate between the cuts for a sensitivity and for a specificity of {share}.")
    });
    format!(
        "The probabilities of “{}” were calibrated on inner folds that repeated the selection, and {rule}.{}",
        method.classifier,
        zone.unwrap_or_default()
    )
}

/// How patients were held out, and what was kept from them.
fn design(results: &Results) -> String {
    let splits = match cohorts::were_left_out(results) {
        true => format!("leaving out each of {} in turn", counted(results.cohorts.len(), "cohort")),
        false => format!(
            "{} of stratified {}-fold cross-validation, grouped by patient",
            counted(results.plan.repeats, "repeat"),
            results.plan.folds
        ),
    };
    let steps = match results.verdict.fixed_by_hand() {
        None => {
            "Every step that learns from more than one sample, gene selection included, was".into()
        }
        Some(what) => format!(
            "{what} was fixed by hand for all folds, which makes the estimates optimistic if it followed from these patients' data. The other steps that learn from more than one sample were"
        ),
    };
    format!(
        "Performance was estimated by {splits}. {steps} repeated inside each training fold (Ambroise and McLachlan, 2002), so the estimates describe the procedure and not the final gene list."
    )
}

fn intervals(results: &Results) -> String {
    let kind = results.data.kind;
    let repeats = if results.plan.repeats == 1 || cohorts::were_left_out(results) {
        ""
    } else if kind.is_classes() {
        " Estimates were means over the repeats, and each replicate blended two repeats with weights of 2 to 1, so that the intervals include the luck of the folds."
    } else {
        " Estimates were means over the repeats, and each replicate used one repeat, so that the intervals include the luck of the folds."
    };
    let limits = match kind {
        OutcomeKind::Classes | OutcomeKind::Labels => {
            " The lower limit added one imagined patient who was called wrongly, and the upper limit one who was called rightly."
        }
        OutcomeKind::Number => {
            " Where each fold's model learned from a share s of the patients, the upper limit U of R² was raised to the lesser of U/s and 1 − s(1 − U), to allow for the final model's learning from all."
        }
        OutcomeKind::Survival => "",
    };
    format!(
        "The 95% intervals were percentiles of 1,000 replicates of a Bayesian bootstrap of patients (Rubin, 1981).{repeats}{limits}"
    )
}

fn validation(results: &Results) -> Vec<String> {
    let plan = &results.plan;
    let clinical = results.added_value.as_ref().map(|_| {
        format!(
            "Penalised regression on {} was tested on the same folds, alone and with the genes' score, which was pre-validated in five inner folds (Tibshirani and Efron, 2002). The added value was the difference between the two, with an interval from a bootstrap that weighted each patient alike in both.",
            listed(&plan.clinical, usize::MAX)
        )
    });
    let sentences = [
        Some(design(results)),
        (results.data.kind == OutcomeKind::Labels).then(|| "Folds were stratified over all outcomes (after Sechidis et al., 2011), measures were averaged over them, and a patient's outcomes were permuted together.".into()),
        continuous::measurement(results),
        (!results.cohorts.is_empty() && results.transfer.as_ref().is_none_or(|it| it.finding != TransferFinding::Confounded)).then(|| "Measures were taken within each cohort and averaged by cohort size, and outcomes were permuted only within a cohort.".into()),
        Some(intervals(results)),
        Some(format!("Baselines on the same folds were {} and as many randomly drawn genes.", if results.data.kind.is_classes() { "the largest class" } else { "one prediction for everyone" })),
        clinical,
        Some("The stability of the folds' gene lists was measured by the index of Nogueira et al. (2018).".into()),
        Some(match plan.permutations {
            0 => "No permutation test was run.".into(),
            most => format!(
                "To test for a signal at the 5% level, the headline measure of the whole procedure, averaged over the repeats, was compared with that under {} of the outcome among patients. The test was sequential (after Besag and Clifford, 1991): it stopped early when the result was plainly negative, and near the threshold used up to three times the repeats and four times the permutations.",
                counted(most, "permutation"),
            ),
        }),
        results.comparison.as_ref().map(|comparison| {
            format!("We compared {} analyses of the same patients, and corrected the estimate of the best by bootstrap (Tsamardinos et al., 2018).", comparison.methods.len())
        }),
        results.transfer.as_ref().filter(|it| !it.pooled.is_empty()).map(|_| "The cohorts' own held-out figures were pooled by random-effects meta-analysis (REML), with shares as log odds.".into()),
        results.paper.strategies.as_ref().map(|_| "Search strategies were compared by the corrected resampled t-test (Nadeau and Bengio, 2003) with Bonferroni's correction.".into()),
        results.enrichment.collections.iter().any(|each| each.gsea.tested > 0).then(|| "Gene sets were tested for over-representation in the signature by the hypergeometric test against the measured genes, with false discovery rates by Benjamini and Hochberg (1995), and by gene set enrichment analysis (Subramanian et al., 2005) of the other genes' correlation with the signature's score.".into()),
        results.paper.published.as_ref().map(|published| published::protocol(published.protocol).into()),
    ];
    sentences.into_iter().flatten().collect()
}
