//! Several outcomes: each one alone, and all of them together.

use super::validation::baseline_name;
use crate::measure::{Measure, Performance};
use crate::papers::ml_cfs::Contender;
use crate::report::chart::{Ink, PLOT_HEIGHT, RowChart};
use crate::report::number::{count, listed, percent, two_places};
use crate::report::terms::*;
use crate::report::{Cell, Figure, Section, Table, Text};
use crate::stats::summary::mean;
use crate::study::{LabelResult, Results};
use crate::text;

const CHARTED_OUTCOMES: usize = 25;

const BASE_RATE: Term = Term::new(
    "base rate",
    "The share of samples in the outcome's positive class: what you would believe of a patient without the genes.",
);
/// In the order of [`LabelMeasures::values`](crate::measure::LabelMeasures::values).
const MEASURES: [Term; 5] = [
    Term::new(
        "Hamming loss",
        "The share of all outcomes called wrongly, when a probability above one half counts as positive. Lower is better.",
    ),
    Term::new(
        "ranking loss",
        "How often an outcome that a sample lacks is given at least the probability of one that it has. Lower is better.",
    ),
    Term::new(
        "one-error",
        "How often a sample's most probable outcome is one that it lacks. Lower is better.",
    ),
    Term::new(
        "coverage",
        "How many steps down a sample's outcomes, from the most probable, it takes to reach all that it has. Lower is better.",
    ),
    Term::new(
        "average precision",
        "Of the outcomes ranked as high as one that a sample has, the share that it has. Higher is better.",
    ),
];

/// A signal need not be in every outcome.
pub(super) fn summary(results: &Results) -> Option<String> {
    let labels = &results.labels;
    labels.first()?;
    let clear: Vec<&String> =
        labels.iter().filter(|it| it.performance.beats_chance()).map(|it| &it.name).collect();
    Some(match clear.len() {
        0 => " Taken alone, no outcome is clearly predicted better than by guessing.".into(),
        all if all == labels.len() => {
            " Taken alone, each outcome is predicted better than by guessing.".into()
        }
        some => format!(
            " Taken alone, it clearly beats guessing for {some} of the {} outcomes: {}.",
            labels.len(),
            listed(&clear, 6)
        ),
    })
}

pub(super) fn chart(labels: &[LabelResult], overall: &Performance) -> Figure {
    let rows =
        labels.iter().take(CHARTED_OUTCOMES).map(|LabelResult { name, performance, .. }| {
            let ink = if performance.beats_chance() { Ink::ACCENT } else { Ink::Muted };
            (name, performance[Measure::BalancedAccuracy], ink)
        });
    let chart =
        RowChart { least_height: PLOT_HEIGHT, ..overall.forest(Measure::BalancedAccuracy, rows) };
    let caption = text![
        Measure::BalancedAccuracy.with_its_interval(),
        ". Grey intervals reach the dashed line of guessing. Among many outcomes, one in forty may clear it by luck.",
        (labels.len() > CHARTED_OUTCOMES)
            .then(|| format!(" The first {CHARTED_OUTCOMES} are shown.")),
    ];
    chart.intervals("each-outcome", "Each outcome", caption)
}

pub(super) fn table(results: &Results) -> Table {
    Table::over(results.labels.iter().map(|label| (label, &label.performance.classes[1])))
        .column("Outcome", |(label, _)| Text::strong(&label.name))
        .column("Positive class", |(label, _)| &label.positive)
        .column(BASE_RATE.capitalised(), |(label, _)| Cell::percent(label.base_rate))
        .column(PPV.capitalised(), |(label, positive)| {
            Cell::estimate(positive.predictive_values(label.base_rate).0, percent)
        })
        .sensitivity_and_specificity(|(_, positive)| positive)
        .column(AUC, |(_, positive)| Cell::estimate(positive.auc, two_places))
        .table("outcomes", "Each outcome against its base rate")
        .caption(
            "A positive call is informative as far as its predictive value exceeds the base rate.",
        )
}

pub(super) fn measures(results: &Results) -> Option<Table> {
    let together = results.multi_label.as_ref()?;
    let baselines = together.baselines.iter().map(|(kind, it)| (baseline_name(*kind), it));
    let table =
        Table::over([("The chosen genes", &together.measures)].into_iter().chain(baselines))
            .column("Prediction from", |(name, _)| name)
            .columns(MEASURES.map(Term::capitalised), |(_, it), at| {
                Cell::decimal(it.values()[at], 3)
            });
    let caption = "“The largest class” gives every sample the base rates; where those are equal it ranks badly, since a tie counts as a mistake. The last four measures ask which of a sample's outcomes are the more likely, and leave out samples that have all or none.";
    Some(table.table("multi-label-measures", "The five multi-label measures").caption(caption))
}

pub(super) fn ranks(results: &Results) -> Option<Section> {
    let ranks = results.paper.average_ranks.as_ref()?;
    let mut contenders: Vec<&Contender> = ranks.contenders.iter().collect();
    contenders.sort_by(|a, b| a.average_rank.total_cmp(&b.average_rank));
    let sizes: Vec<String> = ranks.pool_sizes.iter().map(|&size| count(size)).collect();
    let explanation = text![
        "Each method chose from the most relevant ",
        listed(&sizes, 4),
        " genes of a training fold, with no cap on their number, and was tested on the ",
        HELD_OUT,
        " patients of one repeat. Rank 1 is the best.",
    ];
    let table = Table::over(contenders)
        .column("Method", |it| &it.name)
        .column("Average rank", |it| Cell::decimal(it.average_rank, 2))
        .column("Genes", |it| Cell::decimal(it.mean_genes, 0))
        .columns(MEASURES.map(Term::capitalised), |it, at| Cell::decimal(mean(it.measures.iter().map(|pool| pool.values()[at])), 3))
        .table("average-ranks", "Average ranks")
        .caption("Averaged over the measures and the pools. Ranks hide how small the differences are, and the winner is partly lucky.");
    Some(Section::open("average-ranks", "Versions and baselines", explanation).with(table))
}
