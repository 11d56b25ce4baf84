//! Four information filters at each size of signature.

use crate::papers::irda::{SizeCurve, SizePoint};
use crate::report::chart::{Axis, Ink, Line, Plot};
use crate::report::number::{percent, two_places};
use crate::report::terms::{AUC, HELD_OUT, MCC, PUBLISHED};
use crate::report::{Cell, Figure, Section, Table};
use crate::study::Results;
use crate::text;

struct Measure {
    name: &'static str,
    of: fn(&SizePoint) -> f64,
    is_error: bool,
}

const MEASURES: [Measure; 3] = [
    Measure { name: "Error", of: |point| point.error, is_error: true },
    Measure { name: "AUC", of: |point| point.auc, is_error: false },
    Measure { name: "MCC", of: |point| point.mcc, is_error: false },
];

pub(super) fn section(results: &Results) -> Option<Section> {
    results.paper.size_curves.first()?;
    let published = results.paper.published.as_ref().map(|published| &published.size_curves[..]);
    let mut protocols = vec![("held-out", &results.paper.size_curves[..])];
    protocols
        .extend(published.filter(|curves| !curves.is_empty()).map(|curves| ("published", curves)));
    let explanation = text![
        "As in the iRDA paper, each filter's first genes are given to a vote of the three nearest neighbours, whichever classifier was chosen for the signature. In the ",
        HELD_OUT,
        " figures every fold chose its own genes.",
        published.map(|_| text![
            " Under the ",
            PUBLISHED,
            " they were chosen once, on all samples, which is optimistic."
        ]),
    ];
    let figures = MEASURES.iter().flat_map(|measure| {
        let all = protocols.iter().flat_map(|(_, curves)| curves.iter().flat_map(|c| &c.points));
        let range: Vec<f64> = all.map(measure.of).collect();
        protocols.iter().map(move |(protocol, curves)| figure(measure, protocol, curves, &range))
    });
    let section = Section::folded("filters", "iRDA beside mRMR, CMIM and FCBF", explanation);
    Some(section.with_all(figures).with(table(&protocols)))
}

/// Both protocols' figures cover `range`, so that they can be compared by eye.
fn figure(measure: &Measure, protocol: &str, curves: &[SizeCurve], range: &[f64]) -> Figure {
    let axis =
        if measure.is_error { Axis::percent(measure.name) } else { Axis::number(measure.name) };
    let mut plot = Plot::new(Axis::whole("Genes"), axis.including(range.iter().copied()));
    plot.height = 200.0;
    for (place, curve) in curves.iter().enumerate() {
        let points = (1..).map(f64::from).zip(curve.points.iter().map(measure.of)).collect();
        plot.lines
            .push(Line { marked: true, ..Line::new(&curve.filter, Ink::Series(place), points) });
    }
    plot.draw().figure(
        &format!("filters-{}-{protocol}", measure.name.to_lowercase()),
        format!("{}, {protocol}", measure.name),
        if measure.is_error { "Lower is better." } else { "Higher is better." },
        format!("Each filter's {protocol} {} against its number of genes.", measure.name),
    )
}

fn table(protocols: &[(&str, &[SizeCurve])]) -> Table {
    let rows = protocols
        .iter()
        .flat_map(|&(protocol, curves)| curves.iter().map(move |it| (it, protocol)));
    let mut table = Table::over(rows)
        .column("Filter", |(curve, _)| &curve.filter)
        .column("Protocol", |it| it.1);
    let headings = ["Lowest error".into(), text!["Highest ", AUC], text!["Highest ", MCC]];
    for (measure, heading) in MEASURES.iter().zip(headings) {
        let sign = if measure.is_error { 1.0 } else { -1.0 };
        let best = |curve: &SizeCurve| {
            let values = curve.points.iter().map(measure.of).zip(1usize..);
            values.min_by(|a, b| (sign * a.0).total_cmp(&(sign * b.0)))
        };
        let write = if measure.is_error { percent } else { two_places };
        table = table
            .column(heading, |(curve, _)| Some(Cell::number(best(curve)?.0, write)))
            .column("At genes", |(curve, _)| Some(Cell::from(best(curve)?.1)));
    }
    table.table("filters-best", "Each filter at its best size")
        .caption("The best size is picked after seeing the results, so even the held-out rows are a little optimistic.")
}
