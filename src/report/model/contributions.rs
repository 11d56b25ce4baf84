//! What each gene added to a call.

use super::card;
use crate::model::{Call, LockedModel, Scored};
use crate::report::chart::{Axis, Ink, Row, RowChart};
use crate::report::number::{decimal, significant};
use crate::report::terms::Term;
use crate::report::{Cell, Figure, Section, Table};
use crate::text;

const CONTRIBUTION: Term = Term::new(
    "contribution",
    "How much a gene's value adds to the log odds of the predicted class against the runner-up, compared with not having measured the gene. It explains the model, not the biology.",
);
/// A larger batch has its contributions in a table alone.
const MOST_CHARTS: usize = 6;
const CHARTED_GENES: usize = 20;

pub(super) fn section(model: &LockedModel, scored: &Scored) -> Section {
    let (classes, genes) = (model.class_names(), card::labels(model));
    let called: Vec<(&str, &Call)> =
        scored.samples.iter().filter_map(|s| Some((s.name.as_str(), s.calls.first()?))).collect();
    if !model.kind().is_classes() {
        return to_scores(model, &called, &genes);
    }
    let explanation = text![
        "Each gene's ",
        CONTRIBUTION,
        " to the call. A positive one supports it, and a negative one speaks against it."
    ];
    let section = Section::open("contributions", "What each gene contributed", explanation);
    if called.len() <= MOST_CHARTS {
        return section.with_all(
            called
                .iter()
                .enumerate()
                .map(|(index, &(name, call))| chart(index, name, call, &genes, &classes)),
        );
    }
    let row = |&(name, call): &(&str, &Call)| {
        let contributions =
            call.contributions.iter().take(CHARTED_GENES).map(|&value| Cell::decimal(value, 1));
        [Cell::text(name), Cell::text(classes[call.class])]
            .into_iter()
            .chain(contributions)
            .collect()
    };
    let headings = ["Sample", "Predicted"]
        .into_iter()
        .chain(genes.iter().take(CHARTED_GENES).map(String::as_str));
    let cut = (genes.len() > CHARTED_GENES)
        .then(|| format!("The first {CHARTED_GENES} genes; the file of predictions has them all."));
    let table =
        Table::new("contributions", "In log odds", headings, called.iter().map(row)).caption(cut);
    Section { folded: true, ..section }.with(table)
}

fn chart(index: usize, name: &str, call: &Call, genes: &[String], classes: &[&str]) -> Figure {
    let keys =
        [call.runner_up, call.class].map(|it| (format!("For {}", classes[it]), Ink::Series(it)));
    bars(
        index,
        format!("{name}: {}", classes[call.class]),
        call,
        genes,
        Axis::number("Log odds"),
        keys,
    )
}

/// `keys` are for the negative contributions and for the positive ones.
fn bars(
    index: usize,
    title: String,
    call: &Call,
    genes: &[String],
    axis: Axis,
    keys: [(String, Ink); 2],
) -> Figure {
    let mut ranked: Vec<(&String, f64)> =
        genes.iter().zip(call.contributions.iter().copied()).collect();
    ranked.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
    let rows = ranked.iter().take(CHARTED_GENES).map(|&(gene, value)| {
        let ink = keys[usize::from(value >= 0.0)].1;
        Row { label: gene.clone(), value, interval: None, ink, note: decimal(value, 2) }
    });
    let mut chart = RowChart::new(axis, rows);
    chart.legend = keys.into_iter().rev().collect();
    chart.bars().figure(
        &format!("contributions-{}", index + 1),
        title,
        "The largest contributions first.",
        chart.description(),
    )
}

fn to_scores(model: &LockedModel, called: &[(&str, &Call)], genes: &[String]) -> Section {
    let score = if model.hazard().is_some() { "risk score" } else { "predicted number" };
    let explanation = format!(
        "What each gene adds to the {score}, compared with its mean in the training samples. It explains the model, not the biology."
    );
    let section = Section::open("contributions", "What each gene contributed", explanation);
    if called.len() > MOST_CHARTS {
        let row = |&(name, call): &(&str, &Call)| {
            let parts = call.contributions.iter().take(CHARTED_GENES);
            std::iter::once(Cell::text(name))
                .chain(parts.map(|&it| Cell::number(it, significant)))
                .collect()
        };
        let headings =
            ["Sample"].into_iter().chain(genes.iter().take(CHARTED_GENES).map(String::as_str));
        let table = Table::new(
            "contributions",
            format!("To the {score}"),
            headings,
            called.iter().map(row),
        );
        return Section { folded: true, ..section }.with(table.printing(20));
    }
    let figure = |(index, &(name, call)): (usize, &(&str, &Call))| {
        let keys = [("Lowers it".into(), Ink::Series(0)), ("Raises it".into(), Ink::Series(1))];
        bars(index, name.into(), call, genes, Axis::number(format!("Added to the {score}")), keys)
    };
    section.with_all(called.iter().enumerate().map(figure))
}
