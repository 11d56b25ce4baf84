//! The genes, and their values in the patients.

use super::{class_names, continuous, is_multi_label, is_negative, signature_labels};
use crate::report::chart::{Heatmap, StripPanel, Strips};
use crate::report::number::significant;
use crate::report::shared::pairs;
use crate::report::terms::FREQUENCY;
use crate::report::{Block, Cell, Figure, Section, Table, Text, Tone};
use crate::stats::summary::{mean, ratio, variance};
use crate::study::{Findings, Results, SignatureGene};
use crate::text;

const HEATMAP_GENES: usize = 50;
const STRIP_GENES: usize = 20;
const FLATTERING: &str =
    " The genes were chosen on these same samples, so the picture flatters them.";

pub(super) fn section(findings: &Findings) -> Option<Section> {
    let results = &findings.results;
    results.signature.first()?;
    let section = if is_negative(findings) {
        let warning = "With thousands of genes to choose from, some always go with the outcome by luck, and their heatmap can look convincing. Do not report these as markers.";
        Section::folded(
            "picked",
            "Genes that the method picked (not a finding)",
            "They are listed only for the record.",
        )
        .with(Block::notice(Tone::Caution, warning))
    } else {
        Section::open("signature", "The genes", "Chosen by the same procedure on all the samples.")
    };
    if !results.data.kind.is_classes() {
        let caveat = text![first_of(HEATMAP_GENES, results.signature.len()), FLATTERING];
        return Some(
            section
                .with(continuous::gene_table(findings))
                .with(continuous::heatmap(findings, caveat)),
        );
    }
    let rules = pairs(
        &findings.pipeline.predictor.model,
        &signature_labels(results),
        &class_names(results),
    );
    let heatmap = (!is_multi_label(results)).then(|| heatmap(findings));
    Some(section.with(table(results)).with_all(rules).with_all(heatmap))
}

fn table(results: &Results) -> Table {
    let classes = class_names(results);
    let (single, binary) = (!is_multi_label(results), classes.len() == 2);
    let difference = if binary {
        format!("Difference ({} − {})", classes[1], classes[0])
    } else {
        "Lead over the other classes".into()
    };
    let headings = [
        "Gene".into(),
        "Identifier".into(),
        "Highest in".into(),
        difference.into(),
        FREQUENCY.capitalised(),
    ];
    let row = |gene: &SignatureGene| {
        let (feature, means) = (&gene.feature, &gene.class_means);
        let subject = if binary { 1 } else { gene.highest_in };
        let others =
            mean((0..means.len()).filter(|&class| class != subject).map(|class| means[class]));
        vec![
            Cell::text(Text::strong(feature.name())),
            Cell::text((feature.id != feature.name()).then_some(&feature.id)),
            Cell::text(single.then_some(classes[gene.highest_in])),
            if single { Cell::number(means[subject] - others, significant) } else { Cell::empty() },
            gene.frequency.map_or_else(Cell::empty, Cell::percent),
        ]
    };
    Table::new("signature", "Gene list", headings, results.signature.iter().map(row))
        .caption(single.then_some("Differences are between class means of the prepared values. On a log2 scale, a difference of 1 is a doubling."))
        .without_empty_columns()
}

fn heatmap(findings: &Findings) -> Figure {
    let (results, samples) = (&findings.results, &findings.samples);
    let labels = signature_labels(results);
    let mut genes: Vec<usize> = (0..labels.len().min(HEATMAP_GENES)).collect();
    genes.sort_by_key(|&gene| results.signature[gene].highest_in);
    let row = |&gene: &usize| {
        let values: Vec<f64> = samples.iter().map(|sample| sample.values[gene].into()).collect();
        let (centre, spread) = (mean(values.iter().copied()), variance(&values).sqrt());
        (labels[gene].clone(), values.iter().map(|value| ratio(value - centre, spread)).collect())
    };
    let rows: Vec<(String, Vec<f64>)> = genes.iter().map(row).collect();
    let group = |(class, name): (usize, &str)| {
        let typicality = |sample: usize| -> f64 {
            let sign =
                |gene: usize| if results.signature[gene].highest_in == class { 1.0 } else { -1.0 };
            genes.iter().zip(&rows).map(|(&gene, (_, values))| sign(gene) * values[sample]).sum()
        };
        let members = (0..samples.len()).filter(|&sample| samples[sample].class == class);
        let mut members: Vec<(f64, usize)> =
            members.map(|sample| (typicality(sample), sample)).collect();
        members.sort_by(|a, b| b.0.total_cmp(&a.0));
        (name.into(), members.into_iter().map(|(_, sample)| sample).collect())
    };
    let groups = class_names(results).into_iter().enumerate().map(group).collect();
    let heatmap = Heatmap { rows, groups };
    let caption = text![
        match heatmap.samples_a_column() {
            1 => "One column for each sample".into(),
            merged => format!("Each column averages {merged} samples"),
        },
        ", grouped by class with the most typical first.",
        first_of(HEATMAP_GENES, labels.len()),
        FLATTERING,
    ];
    heatmap.draw().figure(
        "heatmap",
        "Heatmap",
        caption,
        "Standardised expression of each gene in each sample, grouped by class.",
    )
}

pub(super) fn by_class(findings: &Findings) -> Option<Section> {
    let (labels, classes) = (signature_labels(&findings.results), class_names(&findings.results));
    let has_classes = findings.results.data.kind.is_classes() && !is_multi_label(&findings.results);
    if labels.is_empty() || !has_classes || is_negative(findings) {
        return None;
    }
    let panel = |(gene, title): (usize, &String)| {
        let mut groups = vec![vec![]; classes.len()];
        findings
            .samples
            .iter()
            .for_each(|sample| groups[sample.class].push(sample.values[gene].into()));
        StripPanel { title: title.clone(), groups }
    };
    let panels = labels.iter().take(STRIP_GENES).enumerate().map(panel).collect();
    let strips = Strips { group_names: classes.iter().map(|&name| name.into()).collect(), panels };
    let caption = text![
        "Dots are samples (an even selection of them in a large cohort). The box holds the middle half of a class, and the bar is its median.",
        first_of(STRIP_GENES, labels.len()),
        FLATTERING,
    ];
    let figure = strips.draw().figure(
        "genes-by-class",
        "Prepared values",
        caption,
        "Each gene's values in each class.",
    );
    Some(
        Section::folded(
            "by-class",
            "Each gene by class",
            "How far the classes overlap on each gene alone.",
        )
        .with(figure),
    )
}

fn first_of(shown: usize, all: usize) -> Option<String> {
    (all > shown).then(|| format!(" The first {shown} of {all} genes are shown."))
}
