//! Several outcomes: each one alone, and all of them together.

use super::validation::baseline_name;
use crate::measure::{LabelMeasures, Measure};
use crate::papers::ml_cfs::Contender;
use crate::report::chart::{Axis, Ink, PLOT_HEIGHT, Row, RowChart};
use crate::report::number::{count, listed, percent, two_places};
use crate::report::performance::estimate_cell;
use crate::report::terms::*;
use crate::report::{Cell, Figure, Section, Table, Text};
use crate::study::{LabelResult, Results};
use crate::text;

const CHARTED_OUTCOMES: usize = 25;

const BASE_RATE: Term = Term::new(
    "base rate",
    "The share of samples in the outcome's positive class: what you would believe of a patient without the genes.",
);
/// In the order of [`LabelMeasures::values`].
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

fn beats_guessing(label: &LabelResult) -> bool {
    label.performance.beats_chance()
}

/// A signal need not be in every outcome.
pub(super) fn summary(results: &Results) -> Option<String> {
    let labels = &results.labels;
    labels.first()?;
    let clear: Vec<&String> =
        labels.iter().filter(|it| beats_guessing(it)).map(|it| &it.name).collect();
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

pub(super) fn chart(results: &Results) -> Figure {
    let labels = &results.labels;
    let row = |label: &LabelResult| {
        let ink = if beats_guessing(label) { Ink::ACCENT } else { Ink::Muted };
        Row::estimate(
            label.name.clone(),
            label.performance[Measure::BalancedAccuracy],
            ink,
            percent,
        )
    };
    let rows = labels.iter().take(CHARTED_OUTCOMES).map(row);
    let axis = Axis::percent("Balanced accuracy").including([1.0]);
    let chart =
        RowChart { guide: Some(0.5), least_height: PLOT_HEIGHT, ..RowChart::new(axis, rows) };
    let caption = text![
        Measure::BalancedAccuracy.with_its_interval(),
        ". Grey intervals reach the dashed line of guessing. Among many outcomes, one in forty may clear it by luck.",
        (labels.len() > CHARTED_OUTCOMES)
            .then(|| format!(" The first {CHARTED_OUTCOMES} are shown.")),
    ];
    chart.intervals("each-outcome", "Each outcome", caption)
}

pub(super) fn table(results: &Results) -> Table {
    let headings: [Text; 7] = [
        "Outcome".into(),
        "Positive class".into(),
        BASE_RATE.capitalised(),
        PPV.capitalised(),
        SENSITIVITY.capitalised(),
        SPECIFICITY.capitalised(),
        AUC.into(),
    ];
    let row = |label: &LabelResult| {
        let positive = &label.performance.classes[1];
        vec![
            Cell::text(Text::strong(&label.name)),
            Cell::text(&label.positive),
            Cell::percent(label.base_rate),
            estimate_cell(positive.predictive_values(label.base_rate).0, percent),
            estimate_cell(positive.sensitivity, percent),
            estimate_cell(positive.specificity, percent),
            estimate_cell(positive.auc, two_places),
        ]
    };
    let caption =
        "A positive call is informative as far as its predictive value exceeds the base rate.";
    Table::new(
        "outcomes",
        "Each outcome against its base rate",
        headings,
        results.labels.iter().map(row),
    )
    .caption(caption)
}

pub(super) fn measures(results: &Results) -> Option<Table> {
    let together = results.multi_label.as_ref()?;
    let baselines = together.baselines.iter().map(|(kind, it)| (baseline_name(*kind), it));
    let row = |(name, measures): (&str, &LabelMeasures)| {
        [Cell::text(name)]
            .into_iter()
            .chain(measures.values().map(|v| Cell::decimal(v, 3)))
            .collect()
    };
    let rows = [("The chosen genes", &together.measures)].into_iter().chain(baselines).map(row);
    let headings = ["Prediction from".into()].into_iter().chain(MEASURES.map(Term::capitalised));
    let caption = "“The largest class” gives every sample the base rates; where those are equal it ranks badly, since a tie counts as a mistake. The last four measures ask which of a sample's outcomes are the more likely, and leave out samples that have all or none.";
    Some(
        Table::new("multi-label-measures", "The five multi-label measures", headings, rows)
            .caption(caption),
    )
}

pub(super) fn ranks(results: &Results) -> Option<Section> {
    let ranks = results.paper.average_ranks.as_ref()?;
    let mut contenders: Vec<&Contender> = ranks.contenders.iter().collect();
    contenders.sort_by(|a, b| a.average_rank.total_cmp(&b.average_rank));
    let row = |Contender { name, average_rank, mean_genes, measures }: &Contender| {
        let mean =
            |place: usize| crate::stats::summary::mean(measures.iter().map(|m| m.values()[place]));
        let own =
            [Cell::text(name), Cell::decimal(*average_rank, 2), Cell::decimal(*mean_genes, 0)];
        own.into_iter()
            .chain((0..MEASURES.len()).map(|place| Cell::decimal(mean(place), 3)))
            .collect()
    };
    let headings = ["Method", "Average rank", "Genes"].map(Text::from);
    let headings = headings.into_iter().chain(MEASURES.map(Term::capitalised));
    let sizes: Vec<String> = ranks.pool_sizes.iter().map(|&size| count(size)).collect();
    let explanation = text![
        "Each method chose from the most relevant ",
        listed(&sizes, 4),
        " genes of a training fold, with no cap on their number, and was tested on the ",
        HELD_OUT,
        " patients of one repeat. Rank 1 is the best.",
    ];
    let table = Table::new("average-ranks", "Average ranks", headings, contenders.into_iter().map(row))
        .caption("Averaged over the measures and the pools. Ranks hide how small the differences are, and the winner is partly lucky.");
    Some(Section::open("average-ranks", "Versions and baselines", explanation).with(table))
}
