//! The genes, and their values in the patients.

use super::{class_names, is_multi_label, is_negative, signature_labels};
use crate::cohort::{OutcomeKind, Response};
use crate::report::chart::{Heatmap, StripPanel, Strips};
use crate::report::continuous::{RISK_GROUPS, RISK_SCORE};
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
    let (model, classes) = (&findings.pipeline.predictor.model, class_names(results));
    let rules = pairs(model, &signature_labels(results), &classes);
    let heatmap = (!is_multi_label(results)).then(|| heatmap(findings));
    let table =
        if results.data.kind.is_classes() { differences(results) } else { weights(results) };
    Some(section.with(table).with_all(rules).with_all(heatmap))
}

/// Each gene with two cells of its own: its direction, and the size of its effect.
fn table(
    results: &Results,
    [direction, effect]: [&str; 2],
    cells: impl Fn(&SignatureGene) -> [Cell; 2],
) -> Table {
    let headings = ["Gene", "Identifier", direction, effect].map(Text::from);
    let headings = headings.into_iter().chain([FREQUENCY.capitalised()]);
    let row = |gene: &SignatureGene| {
        let (feature, [direction, effect]) = (&gene.feature, cells(gene));
        let id = Cell::text((feature.id != feature.name()).then_some(&feature.id));
        let frequency = gene.frequency.map_or_else(Cell::empty, Cell::percent);
        vec![Cell::text(Text::strong(feature.name())), id, direction, effect, frequency]
    };
    let rows = results.signature.iter().map(row);
    Table::new("signature", "Gene list", headings, rows).without_empty_columns()
}

fn differences(results: &Results) -> Table {
    let classes = class_names(results);
    let difference = match classes[..] {
        [negative, positive] => format!("Difference ({positive} − {negative})"),
        _ => "Lead over the other classes".into(),
    };
    let headings = ["Highest in", &difference];
    if is_multi_label(results) {
        return table(results, headings, |_| [Cell::empty(), Cell::empty()]);
    }
    let cells = |SignatureGene { class_means: means, highest_in, .. }: &SignatureGene| {
        let subject = if classes.len() == 2 { 1 } else { *highest_in };
        let others = mean((0..means.len()).filter(|&it| it != subject).map(|it| means[it]));
        [Cell::text(classes[*highest_in]), Cell::number(means[subject] - others, significant)]
    };
    table(results, headings, cells).caption("Differences are between class means of the prepared values. On a log2 scale, a difference of 1 is a doubling.")
}

fn weights(results: &Results) -> Table {
    let (directions, sum) = match results.data.kind {
        OutcomeKind::Survival => (["Lower risk", "Higher risk"], text!["the ", RISK_SCORE]),
        _ => (["A lower number", "A higher number"], "the predicted number".into()),
    };
    let cells = |gene: &SignatureGene| {
        let weight = gene.weight.unwrap_or(f64::NAN);
        [Cell::text(directions[usize::from(weight > 0.0)]), Cell::number(weight, significant)]
    };
    table(results, ["More of it means", "Weight"], cells).caption(text![
        "A weight is what one standard deviation of the gene adds to ",
        sum,
        "."
    ])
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
    let mut heatmap = Heatmap { rows: genes.iter().map(row).collect(), groups: vec![] };
    let (order, caption) = if let Some(response) = &findings.response {
        let risks = samples.iter().map(|sample| pipeline.predictor.scores_of(&sample.values)[1]);
        let (keys, names, by) = match response {
            Response::Numbers(numbers) => (numbers.clone(), ["Lower half", "Upper half"], "number"),
            Response::Times { .. } => (risks.collect(), RISK_GROUPS, "risk score"),
        };
        let mut order: Vec<usize> = (0..samples.len()).collect();
        order.sort_by(|&a, &b| keys[a].total_cmp(&keys[b]));
        let halves = order.chunks(order.len() / 2 + 1).map(Vec::from);
        heatmap.groups = names.into_iter().map(String::from).zip(halves).collect();
        (
            format!("in order of {by}"),
            format!("The samples run from the lowest {by} to the highest."),
        )
    } else {
        for (class, name) in class_names(results).into_iter().enumerate() {
            let sign =
                |gene: usize| if results.signature[gene].highest_in == class { 1.0 } else { -1.0 };
            let typicality = |sample: usize| -> f64 {
                genes.iter().zip(&heatmap.rows).map(|(&gene, row)| sign(gene) * row.1[sample]).sum()
            };
            let members = (0..samples.len()).filter(|&sample| samples[sample].class == class);
            let mut members: Vec<_> = members.map(|sample| (typicality(sample), sample)).collect();
            members.sort_by(|a, b| b.0.total_cmp(&a.0));
            heatmap.groups.push((name.into(), members.into_iter().map(|it| it.1).collect()));
        }
        let columns = match heatmap.samples_a_column() {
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
    heatmap.draw().figure("heatmap", "Heatmap", caption, alt)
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
