//! Predicted numbers against the observed ones.

use super::ScoreEvaluation;
use crate::cohort::Response;
use crate::measure::Measure;
use crate::report::chart::{Axis, Dot, Guide, Ink, Plot, Scatter};
use crate::report::number::significant;
use crate::report::{Cell, Figure, Table, Text};

/// Each sample's name, its observed number, and the mean of its predictions.
fn pairs<'a>(evaluation: &ScoreEvaluation<'a>) -> Vec<(&'a str, f64, f64)> {
    let Response::Numbers(numbers) = evaluation.response else { return vec![] };
    let mut totals = vec![(0.0, 0.0); numbers.len()];
    for prediction in evaluation.predictions {
        let (sum, count) = &mut totals[prediction.sample];
        (*sum, *count) = (*sum + prediction.call.score(), *count + 1.0);
    }
    let samples = evaluation.samples.iter().zip(numbers).zip(totals).filter(|(_, it)| it.1 > 0.0);
    samples.map(|((&name, &observed), (sum, count))| (name, observed, sum / count)).collect()
}

pub(super) fn in_practice(evaluation: &ScoreEvaluation) -> Text {
    let error = significant(evaluation.performance[Measure::Mae].estimate);
    format!(" A prediction was off by {error} on average.").into()
}

pub(super) fn observed_against_predicted(evaluation: &ScoreEvaluation) -> Figure {
    let pairs = pairs(evaluation);
    let dots = pairs.iter().map(|&(name, observed, predicted)| Dot {
        at: (predicted, observed),
        tooltip: name.into(),
        ..Dot::default()
    });
    let axis = |side: &str| {
        let values = pairs.iter().flat_map(|&(_, observed, predicted)| [observed, predicted]);
        Axis::number(format!("{side} {}", evaluation.name)).including(values)
    };
    let plot = Plot {
        guides: vec![Guide::Diagonal],
        scatters: vec![Scatter { name: String::new(), ink: Ink::ACCENT, dots: dots.collect() }],
        height: 286.0,
        ..Plot::new(axis("Predicted"), axis("Observed"))
    };
    let repeated = evaluation.predictions.len() > pairs.len();
    let averaged = if repeated { ", at the mean of its held-out predictions" } else { "" };
    plot.draw().figure(
        "observed-against-predicted",
        "Observed against predicted",
        format!("One dot for each sample{averaged}. Dots on the dashed line are right."),
        "Each sample's observed number against its predicted one.",
    )
}

pub(super) fn largest_errors(evaluation: &ScoreEvaluation) -> Table {
    let mut pairs = pairs(evaluation);
    pairs.sort_by(|a, b| (b.1 - b.2).abs().total_cmp(&(a.1 - a.2).abs()));
    let row = |(name, observed, predicted): (&str, f64, f64)| {
        let numbers = [observed, predicted, predicted - observed];
        std::iter::once(Cell::text(name))
            .chain(numbers.map(|it| Cell::number(it, significant)))
            .collect()
    };
    let headings = ["Sample", "Observed", "Predicted", "Error"];
    Table::new("errors", "Largest errors first", headings, pairs.into_iter().map(row))
        .caption("A sample far off may be misrecorded or simply unusual. Do not drop it for that: it would flatter the result.")
        .printing(15)
}
