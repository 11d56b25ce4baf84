//! A methods paragraph for a manuscript, written from the settings that were used.

use super::{continuous, data, is_multi_label, published, references, subject};
use crate::knowledge;
use crate::report::number::{counted, listed};
use crate::report::shared::titled_list;
use crate::report::{Section, Text};
use crate::study::{Findings, Results};

pub(super) fn section(findings: &Findings) -> Section {
    let results = &findings.results;
    let paragraphs = [material(findings), selection(findings), validation(results)]
        .map(|sentences| sentences.join(" "));
    let cited = references::cited_in(&paragraphs.concat());
    Section::folded("methods", "Methods, for a manuscript", "Written from the settings of this analysis. Add how the patients were recruited and the samples measured.")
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
    let opening = format!(
        "We analysed {} in {} from {} with fewgenes {} (seed {}). {outcome}",
        counted(data.features, "feature"),
        counted(data.samples, "sample"),
        counted(data.patients, "patient"),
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
    let results = &findings.results;
    let has_classes = results.data.kind.is_classes();
    let method = &results.method;
    let settings: Vec<String> = data::method_settings(results)
        .iter()
        .map(|(label, value)| format!("{label} = {value}"))
        .collect();
    let collection = method.collection.as_ref().and_then(|id| knowledge::collection(id).ok());
    let sentences = [
        Some(method.description.clone()),
        (!settings.is_empty()).then(|| format!("Its settings were as follows. {}.", settings.join("; "))),
        collection.map(|collection| format!("Source of the gene sets: {}", collection.credit)),
        results.plan.request.genes.map(|genes| format!("A signature was limited to {}.", counted(genes, "gene"))),
        Some(if has_classes { format!("The classifier was “{}”.", method.classifier) } else { continuous::model(results) }),
        findings.pipeline.predictor.model.is_rank_based().then(|| "It compared the genes of each pair before standardisation, left out a pair with a missing value, and weighted the votes by naive Bayes.".into()),
        has_classes.then(|| "Probabilities were calibrated on inner folds that repeated the selection, and each sample was assigned to the class whose probability was highest relative to its share of the training samples.".into()),
        Some(format!("The final signature of {} came from the same procedure on all samples.", counted(results.signature.len(), "gene"))),
    ];
    sentences.into_iter().flatten().collect()
}

fn validation(results: &Results) -> Vec<String> {
    let plan = &results.plan;
    let clinical = (!plan.clinical.is_empty()).then(|| {
        format!(
            ", as well as penalised regression on {} with and without the selected genes",
            listed(&plan.clinical, usize::MAX)
        )
    });
    let sentences = [
        Some(format!(
            "Performance was estimated by {} of stratified {}-fold cross-validation, grouped by patient. Every step that learns from more than one sample, gene selection included, was repeated inside each training fold (Ambroise and McLachlan, 2002), so the estimates describe the procedure and not the final gene list.",
            counted(plan.repeats, "repeat"),
            plan.folds,
        )),
        is_multi_label(results).then(|| "Folds were stratified over all outcomes (after Sechidis et al., 2011), measures were averaged over them, and a patient's outcomes were permuted together.".into()),
        continuous::measurement(results),
        Some("The 95% intervals came from a Bayesian bootstrap of patients (Rubin, 1981).".into()),
        Some(format!("Baselines on the same folds were {} and as many randomly drawn genes{}.", if results.data.kind.is_classes() { "the largest class" } else { "one prediction for everyone" }, clinical.unwrap_or_default())),
        Some("The stability of the folds' gene lists was measured by the index of Nogueira et al. (2018).".into()),
        Some(match plan.permutations {
            0 => "No permutation test was run.".into(),
            most => format!(
                "To test for a signal at the 5% level, the headline measure of the whole procedure, averaged over the repeats, was compared with that under {} of the outcome among patients. The test was sequential (after Besag and Clifford, 1991): it stopped early when the result was plainly negative, and near the threshold used up to three times the repeats and four times the permutations.",
                counted(most, "permutation"),
            ),
        }),
        results.comparison.as_ref().map(|comparison| {
            format!("We compared {} analyses on identical folds, and corrected the estimate of the best by bootstrap (Tsamardinos et al., 2018).", comparison.methods.len())
        }),
        results.strategies.as_ref().map(|_| "Search strategies were compared by the corrected resampled t-test (Nadeau and Bengio, 2003) with Bonferroni's correction.".into()),
        results.meaning.collections.iter().any(|each| each.gsea.tested > 0).then(|| "Gene sets were tested for over-representation in the signature by the hypergeometric test against the measured genes, with false discovery rates by Benjamini and Hochberg (1995), and by gene set enrichment analysis (Subramanian et al., 2005) of the other genes' correlation with the signature's score.".into()),
        results.published.as_ref().map(|published| published::protocol(published.protocol).into()),
    ];
    sentences.into_iter().flatten().collect()
}
