//! Whether other patients would have given the same genes, and how few would do.

use super::{each_gene, gene_labels, is_negative};
use crate::report::chart::{Axis, Guide, Ink, Line, Plot, Row, RowChart};
use crate::report::number::{counted, decimal, two_places};
use crate::report::terms::{FREQUENCY, NOGUEIRA, ROBUSTNESS, SUBSTITUTE};
use crate::report::{Figure, KeyFigure, Section, Table};
use crate::study::{Findings, FrequentGene, Results, Substitute};
use crate::text;
use crate::validate::PanelSize;

const SHOWN_GENES: usize = 15;

pub(super) fn section(findings: &Findings) -> Option<Section> {
    let results = &findings.results;
    let stability = results.stability.as_ref()?;
    let figures = vec![
        KeyFigure::new(NOGUEIRA.capitalised(), two_places(stability.nogueira), "among these folds"),
        KeyFigure::new(
            ROBUSTNESS.capitalised(),
            two_places(stability.robustness),
            "1 is the same genes every time",
        ),
        KeyFigure::new("Genes in a fold", decimal(stability.mean_genes, 1), "on average"),
    ];
    let explanation = text![
        "Each fold chose its own genes from a different part of the patients. The folds share most of their patients, so ",
        if is_negative(findings) {
            "some genes keep coming back even from noise."
        } else {
            "a wholly new cohort would agree less. Genes that keep coming back are the safer ones."
        },
    ];
    let section =
        Section::folded("stability", "How stable the genes are, and how few suffice", explanation);
    Some(
        section
            .with(figures)
            .with_all(frequencies(results))
            .with_all(panel_sizes(results))
            .with_all(substitutes(results)),
    )
}

fn frequencies(results: &Results) -> Option<Figure> {
    let genes = &results.frequent_genes[..results.frequent_genes.len().min(SHOWN_GENES)];
    genes.first()?;
    let row = |(gene, label): (&FrequentGene, String)| {
        Row::share(label, gene.frequency, if gene.in_signature { Ink::ACCENT } else { Ink::Faint })
    };
    let rows = genes.iter().zip(gene_labels(genes.iter().map(|gene| &gene.feature))).map(row);
    let mut chart = RowChart::shares("Share of folds", rows);
    chart.legend =
        vec![("In the final list".into(), Ink::ACCENT), ("Not in it".into(), Ink::Faint)];
    let caption = text!["The genes with the highest ", FREQUENCY, "."];
    Some(chart.bars("selection-frequency", "Most often chosen", caption))
}

fn panel_sizes(results: &Results) -> Option<Figure> {
    let sizes = &results.panel_sizes;
    let score = |size: &PanelSize| size.performance.headline().1;
    let best =
        sizes.iter().max_by(|a, b| score(a).total_cmp(&score(b))).filter(|_| sizes.len() > 1)?;
    let enough = sizes.iter().find(|size| score(size) >= score(best) - 0.01)?;
    let (measure, _) = best.performance.headline();

    let spread = |size: &PanelSize| {
        let (mean, deviation) = (score(size), size.deviation);
        let low = (mean - deviation).max(mean.min(0.0));
        [size.genes as f64, low, mean, (mean + deviation).min(1.0)]
    };
    let mut plot = Plot::new(Axis::whole("Genes kept"), measure.axis().including([1.0]));
    plot.lines.push(Line::banded(sizes.iter().map(spread)));
    plot.guides.push(Guide::Horizontal(results.performance.as_ref()?.chance()));
    let summary = format!(
        "With {} it is {}, within one point of the best.",
        counted(enough.genes, "gene"),
        measure.writer()(score(enough))
    );
    let caption = text![
        "Held-out ",
        measure.term(),
        " when each fold keeps only its first genes. ",
        &summary,
        " The band is one standard deviation between repeats, and the dashed line is guessing. A size picked from this curve is slightly flattered by it; the option of the smallest panel picks one inside each fold instead.",
    ];
    Some(plot.draw().figure(
        "panel-size",
        "Performance against panel size",
        caption,
        format!("{} by number of genes. {summary}", measure.term().capitalised()),
    ))
}

fn substitutes(results: &Results) -> Option<Table> {
    results.signature.iter().find(|gene| !gene.substitutes.is_empty())?;
    let closest = |gene: usize| {
        let gene = &results.signature[gene];
        let describe = |Substitute { feature, correlation }: &Substitute| {
            let same_gene = feature.name() == gene.feature.name();
            let name =
                if same_gene { format!("its probe {}", feature.id) } else { feature.name().into() };
            format!("{name} ({})", two_places(*correlation))
        };
        let described: Vec<String> = gene.substitutes.iter().map(describe).collect();
        if described.is_empty() { "None close".into() } else { described.join(", ") }
    };
    let table = each_gene(results).column("Closest other genes (correlation)", closest);
    Some(table.table("stand-ins", "Substitutes").caption(text![
        "A gene with a close ",
        SUBSTITUTE,
        " is easily displaced by it, which lowers stability without harming accuracy."
    ]))
}
