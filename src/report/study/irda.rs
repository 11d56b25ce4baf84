//! iRDA's relevance groups, its subsets, and the case for looking at pairs.

use super::{class_names, gene_labels};
use crate::papers::Details;
use crate::papers::irda::{IrdaDetails, RatioPlot, SubsetGene};
use crate::report::chart::{self, Axis, Dot, Guide, Ink, Partner, Plot, Row, RowChart};
use crate::report::number::{count, counted, decimal, percent};
use crate::report::terms::Term;
use crate::report::{Block, Cell, Figure, Section, Table, Text, Tone};
use crate::stats::summary::ratio;
use crate::study::Findings;
use crate::text;

const RELEVANCE: Term = Term::new(
    "relevance",
    "Symmetrical uncertainty: how much knowing whether a gene is low, middle or high tells of the class, from 0 (nothing) to 1 (everything).",
);
const SEED: Term = Term::new(
    "seed",
    "A gene of the most relevant group, around which a subset of partners is gathered.",
);
/// The network stops after the subset that reaches this many pairs.
const PAIRS_DRAWN: usize = 12;

pub(super) fn section(findings: &Findings) -> Option<Section> {
    let Details::Irda(irda) = &findings.results.paper.details else { return None };
    let explanation = text![
        "Some genes say little alone and much beside another. iRDA gives each ",
        SEED,
        " the partners that add to it, drops the redundant ones, and merges the best subsets into the signature. These pictures come from all the samples, so they flatter the genes."
    ];
    let section = Section::folded("irda", "How iRDA paired the genes", explanation);
    let section = match irda.subsets.is_empty() {
        true => section.with(Block::notice(
            Tone::Neutral,
            "No gene needed a partner, so the signature is the most relevant genes alone.",
        )),
        false => section.with_all(network(irda, findings)).with(subsets(irda)),
    };
    Some(section.with(groups(irda)).with(ratio_plot(&irda.ratios)))
}

fn labels(subset: &[SubsetGene]) -> Vec<String> {
    gene_labels(subset.iter().map(|gene| &gene.feature))
}

fn network(irda: &IrdaDetails, findings: &Findings) -> Option<Figure> {
    let mut stars = Vec::new();
    let mut pairs = 0;
    for subset in irda.subsets.iter().take_while(|subset| subset[0].place.is_some()) {
        let (seed, names) = (&subset[0], labels(subset));
        let partner = |(gene, name): (&SubsetGene, &String)| Partner {
            name: name.clone(),
            note: format!(
                "{} alone, {} as a pair",
                decimal(gene.relevance, 2),
                decimal(gene.joint_relevance, 2)
            ),
            detail: seed
                .place
                .zip(gene.place)
                .map(|(x, y)| scatter(findings, (x, &names[0]), (y, name)).draw()),
        };
        let partners: Vec<_> =
            subset.iter().zip(&names).skip(1).take(PAIRS_DRAWN).map(partner).collect();
        pairs += partners.len();
        stars.push((names[0].clone(), format!("{} alone", decimal(seed.relevance, 2)), partners));
        if pairs >= PAIRS_DRAWN {
            break;
        }
    }
    let caption = text![
        "Each seed with its partners and their ",
        RELEVANCE,
        ". Click a partner, or reach it with the Tab key, to see the pair's values by class. Grey partners did not fit in the signature."
    ];
    let alt = "The first subsets of the table, and one pair's values in each class.";
    (pairs > 0)
        .then(|| chart::network(&stars).figure("irda-network", "Seeds and partners", caption, alt))
}

/// Two genes of the signature, each as its position and its label.
fn scatter(findings: &Findings, (x, x_name): (usize, &str), (y, y_name): (usize, &str)) -> Plot {
    let mut plot = Plot::new(Axis::number(x_name), Axis::number(y_name));
    for (class, name) in class_names(&findings.results).into_iter().enumerate() {
        let members = findings.samples.iter().filter(|sample| sample.class == class);
        plot.scatter(
            name,
            Ink::Series(class),
            members.map(|it| Dot::new(it.values[x], it.values[y], "")),
        );
    }
    plot
}

fn subsets(irda: &IrdaDetails) -> Table {
    let caption = text![
        "Those of the strongest seeds.",
        irda.threshold.map(|bar| format!(" A pair's relevance had to exceed {}.", decimal(bar, 3))),
    ];
    Table::over(&irda.subsets)
        .column(SEED.capitalised(), |subset| Text::strong(&labels(subset)[0]))
        .column(RELEVANCE.capitalised(), |subset| Cell::decimal(subset[0].relevance, 3))
        .column("Partners", |subset| labels(subset)[1..].join(", "))
        .column("Genes in the signature", |subset| subset.iter().flat_map(|it| it.place).count())
        .table("irda-subsets", "Subsets")
        .caption(caption)
        .printing(8)
}

fn groups(irda: &IrdaDetails) -> Figure {
    let rows = irda.groups.iter().enumerate().map(|(place, group)| Row {
        label: format!("R{}", place + 1),
        value: group.lowest.midpoint(group.highest),
        interval: Some((group.lowest, group.highest)),
        ink: match place {
            0 => Ink::HIGH,
            4 => Ink::Faint,
            _ => Ink::ACCENT,
        },
        note: counted(group.genes, "gene"),
    });
    let chart = RowChart {
        least_height: 290.0,
        ..RowChart::new(Axis::number("Relevance").including([0.0]), rows)
    };
    let caption = text![
        "The range of ",
        RELEVANCE,
        " in each group. Seeds come from R1 and partners from R1 to R4; R5 is set aside."
    ];
    chart.intervals("irda-groups", "Relevance groups", caption)
}

fn ratio_plot(ratios: &RatioPlot) -> Figure {
    let mut plot =
        Plot::new(Axis::number("Relevance (log10)"), Axis::number("Pair over single genes (log2)"));
    plot.guides.push(Guide::Horizontal(0.0));
    let kinds = [("Mean of the two genes", Ink::HIGH), ("The pair as one", Ink::LOW)];
    for (cloud, (name, ink)) in ratios.clouds.iter().zip(kinds) {
        plot.scatter(name, ink, cloud.iter().map(|&(x, y)| Dot::new(x, y, "")));
    }
    let summary = format!(
        "Of {} random pairs, {} are more relevant than the mean of their two genes.",
        count(ratios.pairs),
        percent(ratio(ratios.gaining as f64, ratios.pairs as f64)),
    );
    let caption = text![
        &summary,
        " A pair has nine combinations of levels and a gene only three, so pairs gain by chance too."
    ];
    plot.draw().figure("irda-ratios", "Ratio by correlation (RC) plot", caption, summary)
}
