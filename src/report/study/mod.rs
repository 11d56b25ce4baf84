//! The findings of a study as a document. A new view is one function here that returns a section.

mod added_value;
mod cfs;
mod checklist;
mod clusters;
mod cohorts;
mod comparison;
mod continuous;
mod cutoff;
mod data;
mod enrichment;
mod event;
mod guidelines;
mod irda;
mod methods;
mod next_study;
mod outcomes;
mod participants;
mod pathways;
mod published;
mod qualifications;
mod references;
mod reviewer;
mod signature;
mod size_curves;
mod stability;
mod strategies;
mod subsets;
mod summary;
mod survival;
mod validation;
mod verdict;

use super::performance::Evaluation;
use super::shared::{gene_labels, outcomes_in_words};
use super::{Columns, Document, Section, Table, Text, checks, spreadsheet_text};
use crate::cohort::OutcomeKind;
use crate::study::{Findings, Results};

pub use clusters::CLUSTERS_SECTION;
pub use participants::losses;

/// Works on partial findings too: what is not known yet is left out, or marked as pending.
pub fn document(findings: &Findings) -> Document {
    let results = &findings.results;
    // A search finds genes with high scores of its own even in noise.
    let of_genes = |section: Option<Section>| section.filter(|_| !is_negative(findings));
    let mut headline = validation::headline(findings);
    let summary = summary::of(findings, headline.take_key_figures());
    let performance = vec![
        Some(headline),
        cohorts::section(results, !is_negative(findings)),
        added_value::section(results),
        cutoff::section(results),
        super::fixed::beside_ours(results),
        published::section(results),
        survival::section(results),
        comparison::section(results),
        outcomes::ranks(results),
        strategies::held_out(results),
        strategies::as_published(results),
        size_curves::section(results),
        validation::measures(findings),
        reviewer::probabilities(results),
        reviewer::subgroups(results),
        validation::misclassified(findings),
        next_study::section(results),
    ];
    let genes = vec![
        signature::section(findings),
        of_genes(subsets::section(results)),
        of_genes(cfs::section(results)),
        of_genes(clusters::section(results)),
        of_genes(clusters::figures(findings)),
        of_genes(strategies::genes(results)),
        of_genes(subsets::as_published(results)),
        of_genes(irda::section(findings)),
        of_genes(reviewer::equation(findings)),
        of_genes(signature::by_class(findings)),
        stability::section(findings),
    ];
    let biology = vec![
        enrichment::genes(findings),
        of_genes(pathways::section(results)),
        enrichment::enrichment(findings),
    ];
    let data = vec![
        participants::section(results),
        Some(data::section(results)),
        findings.checks.as_ref().map(checks::section),
    ];
    let methods = vec![
        Some(methods::section(findings)),
        checklist::section(findings),
        Some(data::provenance(results)),
    ];
    let parts = [
        ("Performance", performance),
        ("Genes", genes),
        ("Biology", biology),
        ("Data", data),
        ("Methods", methods),
    ];
    Document {
        title: format!("Gene signature for {}", subject(results)),
        verdict: verdict::of(results, &summary),
        summary: Some(summary),
        sections: parts.into_iter().flat_map(|(title, sections)| part(title, sections)).collect(),
    }
}

fn part(title: &str, sections: Vec<Option<Section>>) -> Vec<Section> {
    let mut sections: Vec<Section> = sections.into_iter().flatten().collect();
    if let Some(first) = sections.first_mut() {
        first.opens = Some(title.into());
    }
    sections
}

/// The signature as a gene set in the GMT format, with its standing as the description.
pub fn gmt(findings: &Findings) -> String {
    let results = &findings.results;
    let name =
        format!("fewgenes_{}", results.plan.question.outcome_names().join("+")).replace(' ', "_");
    let description = format!("{}; {}", results.method.name, findings.results.verdict.headline);
    let mut fields = vec![name.as_str(), &description];
    for gene in &results.signature {
        if !fields[2..].contains(&gene.feature.name()) {
            fields.push(gene.feature.name());
        }
    }
    // The format has no quoting.
    let clean =
        |field: &str| spreadsheet_text(&field.replace(['\t', '\r', '\n'], " ")).into_owned();
    fields.into_iter().map(clean).collect::<Vec<_>>().join("\t") + "\n"
}

fn subject(results: &Results) -> String {
    outcomes_in_words(&results.plan.question.outcome_names())
}

/// Whether the genes must not be presented as a finding.
fn is_negative(findings: &Findings) -> bool {
    findings.results.verdict.standing.is_negative()
}

fn class_names(results: &Results) -> Vec<&str> {
    match results.data.kind {
        OutcomeKind::Classes | OutcomeKind::Labels => {
            results.data.classes().iter().map(|class| class.name.as_str()).collect()
        }
        // These only say which way a gene or a gene set points.
        OutcomeKind::Survival => vec!["low risk", "high risk"],
        OutcomeKind::Number => vec!["low values", "high values"],
    }
}

/// Of the positive class: as the user gave it, or else as in the cohort.
fn prevalence(Results { plan, data, .. }: &Results) -> f64 {
    let share = data.classes()[1].samples as f64 / data.samples as f64;
    plan.prevalence.or(data.weighted_share).unwrap_or(share)
}

fn evaluation(findings: &Findings) -> Option<Evaluation<'_>> {
    Some(Evaluation {
        classes: class_names(&findings.results),
        performance: findings.results.performance.as_ref().filter(|it| !it.classes.is_empty())?,
        predictions: findings.predictions.classes(),
        prevalence: findings.results.plan.prevalence,
        weighted_share: findings.results.data.weighted_share,
    })
}

fn signature_labels(results: &Results) -> Vec<String> {
    gene_labels(results.signature.iter().map(|gene| &gene.feature))
}

/// A table of the signature's genes, by their positions, which begins with their labels.
fn each_gene(results: &Results) -> Columns<usize> {
    let labels = signature_labels(results);
    Table::over(0..labels.len()).column("Gene", |gene| Text::strong(&labels[gene]))
}
