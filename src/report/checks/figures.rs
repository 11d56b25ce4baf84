//! The map of the samples, the distribution of each, the batches, and the related samples.

use crate::checks::{BatchCounts, CheckedSample, Observation, Record, SampleGroup};
use crate::report::chart::{Axis, Dot, Ink, Line, Plot, Point};
use crate::report::number::{counted, percent};
use crate::report::terms::Term;
use crate::report::{Block, Cell, Figure, Table, related};
use crate::text;

const MOST_LABELS: usize = 8;
const COMPONENTS: Term = Term::new(
    "principal components",
    "The directions in which the samples differ most. They are found without looking at the outcome.",
);

pub(crate) fn exhibits(record: &Record) -> Vec<Block> {
    let mut samples: Vec<_> = record.groups.iter().flat_map(|group| &group.samples).collect();
    samples.sort_by_key(|sample| sample.number);
    let figures = [map(record, &samples), distributions(record, &samples)];
    let tables = record.confounded.iter().zip(1..).map(|(it, number)| batches(record, it, number));
    let groups = record.remarks.iter().filter_map(|remark| match remark {
        Observation::Related { groups, .. } => related::table(groups),
        _ => None,
    });
    let tables = tables.chain(groups).map(Block::from);
    figures.into_iter().flatten().map(Block::from).chain(tables).collect()
}

/// Makes dots, of which the first few that are odd have their names beside them.
fn dotter(
    samples: &[&CheckedSample],
    is_odd: fn(&CheckedSample) -> bool,
) -> impl Fn(&CheckedSample, Point) -> Dot + Copy {
    let last = samples.iter().filter(|it| is_odd(it)).take(MOST_LABELS).last().map(|it| it.number);
    move |sample, at| {
        let is_named = is_odd(sample) && Some(sample.number) <= last;
        let label = if is_named { sample.name.clone() } else { String::new() };
        Dot { at, label, tooltip: sample.name.clone() }
    }
}

fn map(record: &Record, samples: &[&CheckedSample]) -> Option<Figure> {
    let (genes, shares) = record.axes?;
    let [first, second] = shares.map(percent);
    let axis =
        |number, share| Axis::number(format!("Component {number} ({share} of the variation)"));
    let mut plot = Plot::new(axis(1, &first), axis(2, &second));
    let dot = dotter(samples, |sample| sample.is_outlier);
    for (place, SampleGroup { name, samples }) in record.groups.iter().enumerate() {
        let ink = if name.is_some() { Ink::Series(place) } else { Ink::Faint };
        let dots = samples.iter().filter_map(|it| Some(dot(it, it.place?)));
        plot.scatter(name.as_deref().unwrap_or("other or unknown"), ink, dots);
    }
    plot.scatters.retain(|scatter| !scatter.dots.is_empty());
    let by = record.grouping.as_ref().map(|column| format!(", by {column}")).unwrap_or_default();
    let caption = text![
        "Each mark is a sample, and similar samples lie close together. The axes are the first two ",
        COMPONENTS,
        format!(
            " of the {} that vary most. Classes that overlap here may still differ in a few genes.",
            counted(genes, "gene")
        )
    ];
    let alt = format!(
        "{} on two principal components, which hold {first} and {second} of the variation{by}.",
        counted(samples.len(), "sample")
    );
    Some(plot.draw().figure("sample-map", format!("Map of the samples{by}"), caption, alt))
}

fn distributions(record: &Record, samples: &[&CheckedSample]) -> Option<Figure> {
    let drawn =
        || samples.iter().filter_map(|it| Some((it, f64::from(it.number), it.distribution?)));
    drawn().nth(1)?;
    let band = |low: usize, high: usize| drawn().map(|(_, x, at)| (x, at[low], at[high])).collect();
    let medians = drawn().map(|(_, x, at)| (x, at[2])).collect();
    let mut plot =
        Plot::new(Axis::whole("Sample, in the file’s order"), Axis::number("Prepared value"));
    plot.lines = vec![
        Line { band: band(0, 4), ..Line::new("", Ink::ACCENT, vec![]) },
        Line { band: band(1, 3), ..Line::new("Median", Ink::ACCENT, medians) },
    ];
    let dot = dotter(samples, |sample| sample.is_shifted);
    let shifted = drawn().filter(|(sample, ..)| sample.is_shifted);
    let dots: Vec<Dot> = shifted.map(|(sample, x, at)| dot(sample, (x, at[2]))).collect();
    if !dots.is_empty() {
        plot.scatter("Unlike the rest", Ink::Series(1), dots);
    }
    let caption = format!(
        "The darker band holds the middle half of each sample’s values, and the lighter one nine tenths. A step or a spike suggests samples that were processed differently. Values were prepared as: {}.",
        record.scale.name()
    );
    let alt = format!(
        "The median and spread of the values of each of {}.",
        counted(drawn().count(), "sample")
    );
    Some(plot.draw().figure("sample-distributions", "Values of each sample", caption, alt))
}

fn batches(record: &Record, BatchCounts { column, counts }: &BatchCounts, number: usize) -> Table {
    Table::over(counts)
        .column(column, |(name, _)| name)
        .columns(&record.classes, |(_, counts), class| counts.get(class).copied().map(Cell::from))
        .table(&format!("batches-{number}"), format!("Samples of each class, by “{column}”"))
        .caption(
            "Ideally every row has the classes in the same proportions. Strength is Cramér’s V.",
        )
}
