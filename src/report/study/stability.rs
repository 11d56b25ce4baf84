//! Whether other patients would have given the same genes, and how few would do.

use super::{gene_labels, is_negative, signature_labels};
use crate::report::chart::{Axis, Guide, Ink, Line, Plot, Row, RowChart};
use crate::report::number::{counted, decimal, two_places};
use crate::report::terms::{FREQUENCY, NOGUEIRA, ROBUSTNESS, SUBSTITUTE};
use crate::report::{Cell, Figure, KeyFigure, Section, Table, Text};
use crate::study::{Findings, FrequentGene, Results, SignatureGene, Substitute};
use crate::text;
use crate::validate::PanelSize;

const SHOWN_GENES: usize = 15;

pub(super) fn section(findings: &Findings) -> Option<Section> {
    let results = &findings.results;
    let stability = results.stability.as_ref()?;
    let figures = vec![
        KeyFigure {
            label: NOGUEIRA.capitalised(),
            value: two_places(stability.nogueira),
            detail: "among these folds".into(),
        },
        KeyFigure {
            label: ROBUSTNESS.capitalised(),
            value: two_places(stability.robustness),
            detail: "1 is the same genes every time".into(),
        },
        KeyFigure {
            label: "Genes in a fold".into(),
            value: decimal(stability.mean_genes, 1),
            detail: "on average".into(),
        },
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
    let mut chart = RowChart::new(Axis::percent("Share of folds").including([1.0]), rows);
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
    let points = sizes.iter().map(|size| (size.genes as f64, score(size))).collect();
    let spread = |size: &PanelSize| {
        let (mean, deviation) = (score(size), size.deviation);
        (size.genes as f64, (mean - deviation).max(mean.min(0.0)), (mean + deviation).min(1.0))
    };
    let mut plot = Plot::new(Axis::whole("Genes kept"), measure.axis().including([1.0]));
    plot.lines.push(Line {
        band: sizes.iter().map(spread).collect(),
        marked: true,
        ..Line::new("", Ink::ACCENT, points)
    });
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
    let row = |(gene, label): (&SignatureGene, String)| {
        let describe = |Substitute { feature, correlation }: &Substitute| {
            let same_gene = feature.name() == gene.feature.name();
            let name =
                if same_gene { format!("its probe {}", feature.id) } else { feature.name().into() };
            format!("{name} ({})", two_places(*correlation))
        };
        let described: Vec<String> = gene.substitutes.iter().map(describe).collect();
        vec![
            Cell::text(Text::strong(label)),
            Cell::text(if described.is_empty() {
                "None close".into()
            } else {
                described.join(", ")
            }),
        ]
    };
    let rows = results.signature.iter().zip(signature_labels(results)).map(row);
    let table =
        Table::new("stand-ins", "Substitutes", ["Gene", "Closest other genes (correlation)"], rows);
    Some(table.caption(text![
        "A gene with a close ",
        SUBSTITUTE,
        " is easily displaced by it, which lowers stability without harming accuracy."
    ]))
}
