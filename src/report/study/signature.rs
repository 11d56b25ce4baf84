//! The genes, and their values in the patients.

use super::{class_names, is_negative, signature_labels};
use crate::cohort::{OutcomeKind, Response};
use crate::report::chart::{self, samples_a_column, strips};
use crate::report::continuous::{RISK_GROUPS, RISK_SCORE};
use crate::report::number::significant;
use crate::report::shared::pairs;
use crate::report::terms::FREQUENCY;
use crate::report::{Block, Cell, Columns, Figure, Section, Table, Text, Tone};
use crate::stats::summary::{mean, ratio, variance};
use crate::study::{Findings, SignatureGene};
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
    let (model, classes) = (&findings.pipeline.predictor.model, class_names(results));
    let rules = pairs(model, &signature_labels(results), &classes);
    let genes = Table::over(&results.signature).genes(|gene| &gene.feature);
    let ((genes, caption), heatmap) = match results.data.kind {
        OutcomeKind::Labels => ((genes, Text::default()), None),
        OutcomeKind::Classes => (differences(genes, &classes), Some(heatmap(findings))),
        kind => (weights(genes, kind), Some(heatmap(findings))),
    };
    let table = genes
        .column(FREQUENCY.capitalised(), |gene| gene.frequency.map(Cell::percent))
        .table("signature", "Gene list")
        .caption(caption)
        .without_empty_columns();
    Some(section.with(table).with_all(rules).with_all(heatmap))
}

type Genes<'a> = Columns<&'a SignatureGene>;

/// Adds the direction and the size of each gene's effect, with a caption for them.
fn differences<'a>(genes: Genes<'a>, classes: &[&str]) -> (Genes<'a>, Text) {
    let heading = match classes {
        [negative, positive] => format!("Difference ({positive} − {negative})"),
        _ => "Lead over the other classes".into(),
    };
    let difference = |SignatureGene { class_means: means, highest_in, .. }: &SignatureGene| {
        let subject = if classes.len() == 2 { 1 } else { *highest_in };
        let others = mean((0..means.len()).filter(|&it| it != subject).map(|it| means[it]));
        Cell::number(means[subject] - others, significant)
    };
    let caption = "Differences are between class means of the prepared values. On a log2 scale, a difference of 1 is a doubling.";
    let genes = genes.column("Highest in", |gene| classes[gene.highest_in]);
    (genes.column(heading, difference), caption.into())
}

fn weights(genes: Genes, kind: OutcomeKind) -> (Genes, Text) {
    let (directions, sum) = match kind {
        OutcomeKind::Survival => (["Lower risk", "Higher risk"], text!["the ", RISK_SCORE]),
        _ => (["A lower number", "A higher number"], "the predicted number".into()),
    };
    let genes = genes
        .column("More of it means", |gene| directions[usize::from(gene.weight > Some(0.0))])
        .column("Weight", |gene| Some(Cell::number(gene.weight?, significant)));
    (genes, text!["A weight is what one standard deviation of the gene adds to ", sum, "."])
}

fn heatmap(findings: &Findings) -> Figure {
    let Findings { results, samples, pipeline, .. } = findings;
    let labels = signature_labels(results);
    let mut genes: Vec<usize> = (0..labels.len().min(HEATMAP_GENES)).collect();
    genes.sort_by_key(|&gene| results.signature[gene].highest_in);
    let row = |&gene: &usize| {
        let values: Vec<f64> = samples.iter().map(|sample| sample.values[gene].into()).collect();
        let (centre, spread) = (mean(values.iter().copied()), variance(&values).sqrt());
        (labels[gene].clone(), values.iter().map(|value| ratio(value - centre, spread)).collect())
    };
    let rows: Vec<(String, Vec<f64>)> = genes.iter().map(row).collect();
    let mut groups = vec![];
    let (order, caption) = if let Some(response) = &findings.response {
        let risks = samples.iter().map(|sample| pipeline.predictor.scores_of(&sample.values)[1]);
        let (keys, names, by) = match response {
            Response::Numbers(numbers) => (numbers.clone(), ["Lower half", "Upper half"], "number"),
            Response::Times { .. } => (risks.collect(), RISK_GROUPS, "risk score"),
        };
        let mut order: Vec<usize> = (0..samples.len()).collect();
        order.sort_by(|&a, &b| keys[a].total_cmp(&keys[b]));
        let halves = order.chunks(order.len() / 2 + 1).map(Vec::from);
        groups = names.into_iter().map(String::from).zip(halves).collect();
        (
            format!("in order of {by}"),
            format!("The samples run from the lowest {by} to the highest."),
        )
    } else {
        for (class, name) in class_names(results).into_iter().enumerate() {
            let sign =
                |gene: usize| if results.signature[gene].highest_in == class { 1.0 } else { -1.0 };
            let typicality = |sample: usize| -> f64 {
                genes.iter().zip(&rows).map(|(&gene, row)| sign(gene) * row.1[sample]).sum()
            };
            let members = (0..samples.len()).filter(|&sample| samples[sample].class == class);
            let mut members: Vec<_> = members.map(|sample| (typicality(sample), sample)).collect();
            members.sort_by(|a, b| b.0.total_cmp(&a.0));
            groups.push((name.into(), members.into_iter().map(|it| it.1).collect()));
        }
        let columns = match samples_a_column(samples.len()) {
            1 => "One column for each sample".into(),
            merged => format!("Each column averages {merged} samples"),
        };
        (
            "grouped by class".into(),
            format!("{columns}, grouped by class with the most typical first."),
        )
    };
    let caption = text![caption, first_of(HEATMAP_GENES, labels.len()), FLATTERING];
    let alt = format!("Standardised expression of each gene in each sample, {order}.");
    chart::heatmap(&rows, &groups).figure("heatmap", "Heatmap", caption, alt)
}

pub(super) fn by_class(findings: &Findings) -> Option<Section> {
    let (labels, classes) = (signature_labels(&findings.results), class_names(&findings.results));
    let has_classes = findings.results.data.kind == OutcomeKind::Classes;
    if labels.is_empty() || !has_classes {
        return None;
    }
    let panel = |(gene, title): (usize, &String)| {
        let mut groups = vec![vec![]; classes.len()];
        findings
            .samples
            .iter()
            .for_each(|sample| groups[sample.class].push(sample.values[gene].into()));
        (title.clone(), groups)
    };
    let panels: Vec<_> = labels.iter().take(STRIP_GENES).enumerate().map(panel).collect();
    let caption = text![
        "Dots are samples (an even selection of them in a large cohort). The box holds the middle half of a class, and the bar is its median.",
        first_of(STRIP_GENES, labels.len()),
        FLATTERING,
    ];
    let figure = strips(&classes, &panels).figure(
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
