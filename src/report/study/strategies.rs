//! The pathway paper's strategies side by side.

use super::published::protocol;
use super::{class_names, gene_labels};
use crate::papers::pathway_ga::{
    GeneShare, Membership, Strategy, StrategyComparison, StrategyResult,
};
use crate::report::chart::{Axis, Dot, Ink, PLOT_HEIGHT, Plot, Row, RowChart};
use crate::report::number::{p_value, percent, tenths_of_percent, two_places};
use crate::report::terms::{ACCURACY, HELD_OUT, NOGUEIRA, PUBLISHED, ROBUSTNESS};
use crate::report::{Cell, Figure, Section, Table};
use crate::study::Results;
use crate::text;

const MEMBERSHIPS: [(Membership, &str, Ink); 3] = [
    (Membership::ThisPathway, "This pathway", Ink::ACCENT),
    (Membership::AnotherChosen, "Another chosen one", Ink::Series(4)),
    (Membership::None, "No chosen one", Ink::Faint),
];

pub(super) fn held_out(results: &Results) -> Option<Section> {
    let comparison = results.paper.strategies.as_ref()?;
    let explanation = "The genetic algorithm on all genes, on genes with a pathway, and guided by each chosen pathway, with simple filters for comparison. All ran on the same held-out folds, and each fold chose its own pathways.";
    let section = Section::open("strategies", "The search strategies side by side", explanation);
    let table = table("strategies", comparison, None).caption("The p-values compare with the first row by the corrected resampled t-test, with Bonferroni's correction. SD is between repeats.");
    let strategies = &comparison.strategies;
    Some(
        section
            .with(table)
            .with(accuracy_against_robustness(strategies))
            .with_all(share_in_pathway(strategies)),
    )
}

pub(super) fn genes(results: &Results) -> Option<Section> {
    let strategies = results.paper.strategies.as_ref()?.strategies.iter().enumerate();
    let figures = strategies.filter(|(_, strategy)| !strategy.genes.is_empty());
    let figures =
        figures.map(|(place, strategy)| most_selected(place, strategy, &class_names(results)));
    let explanation = "Bars are coloured by membership of a pathway. An arrow names the class in which the gene is highest.";
    Some(
        Section::folded(
            "strategy-genes",
            "The genes that each strategy selected most",
            explanation,
        )
        .with_all(figures),
    )
}

pub(super) fn as_published(results: &Results) -> Option<Section> {
    let (published, held_out) =
        (results.paper.published.as_ref()?, results.paper.strategies.as_ref()?);
    let comparison = published.strategies.as_ref()?;
    let anova =
        comparison.anova_p_value.map(|p| format!(" (p-value for any difference: {})", p_value(p)));
    let caption = text![
        "The p-values compare with the first row in a two-way ANOVA",
        anova,
        ", with Bonferroni's correction. SD is between resamples. A pathway's held-out accuracy comes from the folds that chose it for themselves, and is missing if none did."
    ];
    let title = "The strategies under the published protocol (optimistic)";
    let section = Section::folded("published-strategies", title, protocol(published.protocol));
    Some(section.with(table("published-strategies", comparison, Some(held_out)).caption(caption)))
}

/// Published figures come with the `held_out` ones to put beside them.
fn table(
    name: &str,
    comparison: &StrategyComparison,
    held_out: Option<&StrategyComparison>,
) -> Table {
    // A place among the chosen holds different pathways in different folds, so the ID decides.
    let pathway = |result: &StrategyResult| {
        let (id, _) = result.pathway.as_ref()?;
        held_out?.pathways.iter().find(|it| it.id == *id)
    };
    let beside = |result: &StrategyResult| match result.pathway {
        Some(_) => Some(pathway(result)?.accuracy),
        None => {
            Some(held_out?.strategies.iter().find(|it| it.strategy == result.strategy)?.accuracy)
        }
    };
    let accuracy =
        held_out.map_or(ACCURACY.capitalised(), |_| PUBLISHED.worded("Optimistic accuracy"));
    let share = |share| Cell::number(share, tenths_of_percent);
    Table::over(&comparison.strategies)
        .column("Strategy", |it| &it.name)
        .column("Usual pathway", usual_pathway)
        .column(accuracy, |it| share(it.accuracy))
        .column("SD", |it| share(it.deviation))
        .column("p-value", |it| Some(Cell::number(it.p_value?, p_value)))
        .column(HELD_OUT.worded("Held-out accuracy"), |it| beside(it).map(share))
        .column("Held-out folds that chose it", |it| Some(Cell::percent(pathway(it)?.folds)))
        .column("Mean genes", |it| Cell::decimal(it.stability.mean_genes, 1))
        .column("In pathway", |it| it.share_in_pathway.map(Cell::percent))
        .column(ROBUSTNESS.capitalised(), |it| Cell::number(it.stability.robustness, two_places))
        .column(NOGUEIRA.capitalised(), |it| Cell::number(it.stability.nogueira, two_places))
        .table(name, "Strategies")
        .without_empty_columns()
}

fn usual_pathway(result: &StrategyResult) -> Option<String> {
    let (id, name) = result.pathway.as_ref()?;
    let name = if id == name { name.clone() } else { format!("{id} {name}") };
    let share =
        (result.pathway_runs < 1.0).then(|| format!(" ({} of runs)", percent(result.pathway_runs)));
    Some(name + &share.unwrap_or_default())
}

fn accuracy_against_robustness(strategies: &[StrategyResult]) -> Figure {
    let dot = |s: &StrategyResult| Dot {
        at: (s.stability.robustness, s.accuracy),
        label: match s.strategy {
            Strategy::Pathway(place) => format!("Pathway {}", place + 1),
            _ => s.name.clone(),
        },
        tooltip: usual_pathway(s).unwrap_or_default(),
    };
    let dots = |guided| strategies.iter().filter(move |it| it.pathway.is_some() == guided).map(dot);
    let mut plot =
        Plot::new(Axis::number("Robustness").including([0.0]), Axis::percent("Held-out accuracy"));
    plot.scatter("Guided by a pathway", Ink::ACCENT, dots(true));
    plot.scatter("Not guided", Ink::Series(1), dots(false));
    let caption = text!["The top right is best: high accuracy and high ", ROBUSTNESS, "."];
    plot.draw().figure(
        "accuracy-against-robustness",
        "Accuracy against robustness",
        caption,
        "Each strategy's accuracy against its robustness, as in the table.",
    )
}

fn share_in_pathway(strategies: &[StrategyResult]) -> Option<Figure> {
    let rows = strategies
        .iter()
        .filter_map(|s| Some(Row::share(s.name.clone(), s.share_in_pathway?, Ink::ACCENT)));
    let chart =
        RowChart { least_height: PLOT_HEIGHT, ..RowChart::shares("Share of selected genes", rows) };
    chart.rows.first()?;
    let caption =
        "The search favours its pathway's genes, but may take others that classify better.";
    Some(chart.bars("share-in-pathway", "Selected genes that are in the pathway", caption))
}

fn most_selected(place: usize, strategy: &StrategyResult, classes: &[&str]) -> Figure {
    let row = |(gene, label): (&GeneShare, String)| {
        let ink =
            MEMBERSHIPS.iter().find(|key| key.0 == gene.membership).map_or(Ink::Faint, |key| key.2);
        Row {
            note: format!("↑ {}", classes[gene.highest_in]),
            ..Row::share(label, gene.frequency, ink)
        }
    };
    let labels = gene_labels(strategy.genes.iter().map(|gene| &gene.feature));
    let mut chart = RowChart::shares("Share of folds", strategy.genes.iter().zip(labels).map(row));
    let used =
        MEMBERSHIPS.iter().filter(|key| strategy.genes.iter().any(|gene| gene.membership == key.0));
    chart.legend = used.map(|&(_, name, ink)| (name.into(), ink)).collect();
    let caption = usual_pathway(strategy).map(|pathway| format!("Usual pathway: {pathway}."));
    chart.bars(&format!("most-selected-{}", place + 1), &strategy.name, caption)
}
