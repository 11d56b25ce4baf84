//! What each gene added to a call.

use super::card;
use crate::cohort::OutcomeKind;
use crate::model::{Call, LockedModel, Scored};
use crate::report::chart::{Axis, Ink, Row, RowChart};
use crate::report::number::{decimal, significant};
use crate::report::terms::Term;
use crate::report::{Cell, Section, Table};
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
    let score = match model.kind() {
        OutcomeKind::Classes | OutcomeKind::Labels => None,
        OutcomeKind::Survival => Some("risk score"),
        OutcomeKind::Number => Some("predicted number"),
    };
    let explanation = match score {
        Some(score) => format!("What each gene adds to the {score}, compared with its mean in the training samples. It explains the model, not the biology.").into(),
        None => text![
            "Each gene's ",
            CONTRIBUTION,
            " to the call. A positive one supports it, and a negative one speaks against it."
        ],
    };
    let section = Section::open("contributions", "What each gene contributed", explanation);
    if called.len() <= MOST_CHARTS {
        let figure = |(index, &(name, call)): (usize, &(&str, &Call))| {
            let (title, axis, keys) = match score {
                Some(score) => {
                    let keys = [("Lowers it".into(), 0), ("Raises it".into(), 1)];
                    (name.into(), format!("Added to the {score}"), keys)
                }
                None => {
                    let keys =
                        [call.runner_up, call.class].map(|it| (format!("For {}", classes[it]), it));
                    (format!("{name}: {}", classes[call.class]), "Log odds".into(), keys)
                }
            };
            let chart = chart(call, &genes, Axis::number(axis), keys);
            chart.bars(
                &format!("contributions-{}", index + 1),
                title,
                "The largest contributions first.",
            )
        };
        return section.with_all(called.iter().enumerate().map(figure));
    }
    let write = if score.is_some() { significant } else { |value| decimal(value, 1) };

    let cut = (genes.len() > CHARTED_GENES)
        .then(|| format!("The first {CHARTED_GENES} genes; the file of predictions has them all."));
    let title = score.map_or("In log odds".into(), |score| format!("To the {score}"));
    let table = Table::over(called)
        .column("Sample", |(name, _)| name)
        .column("Predicted", |(_, call)| score.is_none().then(|| classes[call.class]))
        .columns(genes.iter().take(CHARTED_GENES), |(_, call), gene| {
            Cell::number(call.contributions[gene], write)
        })
        .table("contributions", title);
    let table = Table { printed_rows: score.map(|_| 20), ..table.caption(cut) };
    Section { folded: true, ..section }.with(table.without_empty_columns())
}

/// `keys` are the names and the series of the negative contributions, and of the positive ones.
fn chart(call: &Call, genes: &[String], axis: Axis, keys: [(String, usize); 2]) -> RowChart {
    let keys = keys.map(|(name, series)| (name, Ink::Series(series)));
    let mut ranked: Vec<_> = genes.iter().zip(call.contributions.iter().copied()).collect();
    ranked.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
    let rows = ranked.iter().take(CHARTED_GENES).map(|&(gene, value)| {
        let ink = keys[usize::from(value >= 0.0)].1;
        Row { label: gene.clone(), value, interval: None, ink, note: decimal(value, 2) }
    });
    RowChart { legend: keys.iter().rev().cloned().collect(), ..RowChart::new(axis, rows) }
}
