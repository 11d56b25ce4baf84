//! What each gene added to a call.

use super::card;
use crate::model::{Call, LockedModel, Scored};
use crate::report::chart::{Axis, Ink, Row, RowChart};
use crate::report::number::decimal;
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
    let mut ranked: Vec<(&String, f64)> =
        genes.iter().zip(call.contributions.iter().copied()).collect();
    ranked.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
    let rows = ranked.iter().take(CHARTED_GENES).map(|&(gene, value)| {
        let ink = Ink::Series(if value < 0.0 { call.runner_up } else { call.class });
        Row { label: gene.clone(), value, interval: None, ink, note: decimal(value, 2) }
    });
    let mut chart = RowChart::new(Axis::number("Log odds"), rows);
    chart.legend = [call.class, call.runner_up]
        .map(|class| (format!("For {}", classes[class]), Ink::Series(class)))
        .into();
    let title = format!("{name}: {}", classes[call.class]);
    chart.bars().figure(
        &format!("contributions-{}", index + 1),
        title,
        "The largest contributions first.",
        chart.description(),
    )
}
