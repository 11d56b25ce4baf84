//! A paper's own, optimistic evaluation, beside the held-out one.

use crate::measure::Measure;
use crate::methods::PublishedProtocol;
use crate::report::number::{decimal, percent, tenths_of_percent};
use crate::report::performance::key_figure;
use crate::report::terms::{ACCURACY, HELD_OUT, PUBLISHED, ROBUSTNESS};
use crate::report::{Cell, KeyFigure, Section, Table};
use crate::study::Results;
use crate::text;

/// Shown only once the held-out figure can stand beside it.
pub(super) fn section(results: &Results) -> Option<Section> {
    let (published, held_out) = (results.paper.published.as_ref()?, results.performance.as_ref()?);
    let stability = results.stability.as_ref()?;
    let figures = vec![
        key_figure(
            text![HELD_OUT.capitalised(), " accuracy, the figure to report"],
            held_out[Measure::Accuracy],
            percent,
        ),
        KeyFigure {
            label: text![PUBLISHED.capitalised(), " accuracy (optimistic)"],
            value: percent(published.accuracy),
            detail: match published.deviation {
                Some(spread) => format!("standard deviation {} points", decimal(100.0 * spread, 1)),
                None if published.protocol == PublishedProtocol::SearchScore => {
                    "the search's own best score".into()
                }
                None => "leave-one-out, with 3 nearest neighbours".into(),
            },
        },
    ];
    let accuracy = held_out[Measure::Accuracy].estimate;
    let rows = [
        ("Held-out", accuracy, stability.mean_genes, Some(stability.robustness)),
        ("Published (optimistic)", published.accuracy, published.mean_genes, published.robustness),
    ];
    let table = Table::over(rows)
        .column("Protocol", |(name, ..)| name)
        .column(ACCURACY.capitalised(), |(_, accuracy, ..)| {
            Cell::number(accuracy, tenths_of_percent)
        })
        .column("Mean genes", |(.., genes, _)| Cell::decimal(genes, 1))
        .column(ROBUSTNESS.capitalised(), |(.., share)| Some(Cell::decimal(share?, 3)));
    let section = Section::open(
        "published",
        "The paper's own evaluation (optimistic)",
        protocol(published.protocol),
    );
    Some(section.with(figures).with(table.table("protocols", "Both protocols")))
}

pub(super) fn protocol(protocol: PublishedProtocol) -> &'static str {
    match protocol {
        PublishedProtocol::BootstrapFolds => {
            "The published protocol draws 50 bootstrap resamples of the raw values and splits each in five folds. Copies of one patient fall on both sides of a split, so its figures are optimistic."
        }
        PublishedProtocol::SearchScore => {
            "The published protocol searches the raw values of all samples, and reports the best inner score that the search saw; for a class tree, the mean over its nodes. The best of many scores is high even on noise, so its figures are optimistic."
        }
        PublishedProtocol::LeaveOneOut => {
            "The published protocol chooses genes on the raw values of all samples, then calls each sample by its three nearest neighbours. Every sample helped to choose the genes, so its figures are optimistic."
        }
    }
}
