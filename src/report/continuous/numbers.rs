//! Predicted numbers against the observed ones.

use super::ScoreEvaluation;
use crate::cohort::Response;
use crate::measure::{Estimate, Measure, Prediction, ScoreCall};
use crate::report::chart::{Axis, Dot, Plot};
use crate::report::number::significant;
use crate::report::{Block, Cell, Table, Text};
use crate::stats::summary::mean;

/// A predicted number with its prediction interval.
pub(crate) fn interval(call: ScoreCall) -> Estimate {
    let (estimate, margin) = (call.score(), call.margin());
    Estimate { estimate, low: estimate - margin, high: estimate + margin }
}

/// Each sample's name, its observed number, and the mean of its predictions.
fn pairs<'a>(evaluation: &ScoreEvaluation<'a>) -> Vec<(&'a str, f64, f64)> {
    let Response::Numbers(numbers) = evaluation.response else { return vec![] };
    let calls = Prediction::by_sample(evaluation.predictions, numbers.len());
    let predicted = |own: Vec<&Prediction<ScoreCall>>| mean(own.iter().map(|it| it.call.score()));
    let samples = evaluation.samples.iter().zip(numbers).zip(calls).filter(|it| !it.1.is_empty());
    samples.map(|((&name, &observed), own)| (name, observed, predicted(own))).collect()
}

pub(super) fn in_practice(evaluation: &ScoreEvaluation) -> Text {
    let error = significant(evaluation.performance[Measure::Mae].estimate);
    format!(" A prediction was off by {error} on average.").into()
}

pub(super) fn overview(evaluation: &ScoreEvaluation) -> Vec<Block> {
    let measures = [Measure::R2, Measure::Spearman, Measure::Mae, Measure::Coverage];
    let figures = measures.map(|it| evaluation.performance.key_figure(it)).to_vec();
    let pairs = pairs(evaluation);
    let dots = pairs.iter().map(|&(name, observed, predicted)| Dot::new(predicted, observed, name));
    let axis = |side: &str| {
        let values = pairs.iter().flat_map(|&(_, observed, predicted)| [observed, predicted]);
        Axis::number(format!("{side} {}", evaluation.name)).including(values)
    };
    let plot = Plot::agreement(axis("Predicted"), axis("Observed"), dots);
    let repeated = evaluation.predictions.len() > pairs.len();
    let averaged = if repeated { ", at the mean of its held-out predictions" } else { "" };
    let plot = plot.draw().figure(
        "observed-against-predicted",
        "Observed against predicted",
        format!("One dot for each sample{averaged}. Dots on the dashed line are right."),
        "Each sample's observed number against its predicted one.",
    );
    vec![figures.into(), plot.into()]
}

pub(super) fn largest_errors(evaluation: &ScoreEvaluation) -> Table {
    let mut pairs = pairs(evaluation);
    pairs.sort_by(|a, b| (b.1 - b.2).abs().total_cmp(&(a.1 - a.2).abs()));
    Table::over(pairs)
        .column("Sample", |(name, ..)| name)
        .column("Observed", |(_, observed, _)| Cell::number(observed, significant))
        .column("Predicted", |(.., predicted)| Cell::number(predicted, significant))
        .column("Error", |(_, observed, predicted)| Cell::number(predicted - observed, significant))
        .table("errors", "Largest errors first")
        .caption("A sample far off may be misrecorded or simply unusual. Do not drop it for that: it would flatter the result.")
        .printing(15)
}
