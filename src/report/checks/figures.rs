//! The map of the samples, and the distribution of each.

use crate::checks::Checks;
use crate::cohort::{Cohort, Column, Target};
use crate::report::Figure;
use crate::report::chart::{Axis, Dot, Ink, Line, Plot, Scatter};
use crate::report::number::{counted, percent, significant};
use crate::report::terms::Term;
use crate::stats::summary::quantile;
use crate::text;
use std::cmp::Reverse;

const MOST_COLOURS: usize = 8;
const MOST_LABELS: usize = 8;
const COMPONENTS: Term = Term::new(
    "principal components",
    "The directions in which the samples differ most. They are found without looking at the outcome.",
);

/// The colour of each sample.
pub struct Groups {
    column: Option<String>,
    names: Vec<String>,
    /// For each sample; `None` is drawn faint.
    members: Vec<Option<usize>>,
}

impl Groups {
    pub fn new(
        cohort: &Cohort,
        colour: Option<&str>,
        outcome: &str,
        target: Option<&Target>,
    ) -> Self {
        let mut members = vec![None; cohort.samples.len()];
        match (colour.and_then(|name| cohort.column(name)), target) {
            (Some(column), _) => Self::of_column(column),
            (None, Some(target)) => {
                target
                    .samples
                    .iter()
                    .zip(&target.labels.classes)
                    .for_each(|(&sample, &class)| members[sample] = Some(class));
                Self { column: Some(outcome.into()), names: target.class_names.clone(), members }
            }
            (None, None) => Self {
                column: None,
                names: vec![String::new()],
                members: vec![Some(0); members.len()],
            },
        }
    }

    /// A measurement is cut into quarters. Of many levels, the commonest are coloured.
    fn of_column(column: &Column) -> Self {
        let mut levels: Vec<_> = column.levels().into_iter().collect();
        let name = Some(column.name.clone());
        if let Some(numbers) = column.numbers().filter(|_| levels.len() > MOST_COLOURS) {
            let mut present: Vec<f64> = numbers.iter().flatten().copied().collect();
            let mut cuts =
                [0.25, 0.5, 0.75, 1.0].map(|share| quantile(&mut present, share)).to_vec();
            cuts.dedup();
            let names = cuts.iter().map(|&cut| format!("up to {}", significant(cut))).collect();
            let members = numbers
                .iter()
                .map(|number| cuts.iter().position(|&cut| number.is_some_and(|n| n <= cut)));
            return Self { column: name, names, members: members.collect() };
        }
        if levels.len() > MOST_COLOURS {
            levels.sort_by_key(|&(_, count)| Reverse(count));
            levels.truncate(MOST_COLOURS);
        }
        let names: Vec<String> = levels.into_iter().map(|(level, _)| level.into()).collect();
        let members = column
            .values
            .iter()
            .map(|value| names.iter().position(|name| Some(name) == value.as_ref()));
        Self { column: name, members: members.collect(), names }
    }
}

fn dot(cohort: &Cohort, sample: usize, at: (f64, f64), named: &[usize]) -> Dot {
    let name = &cohort.samples[sample];
    let is_named = named.iter().take(MOST_LABELS).any(|&other| other == sample);
    Dot { at, label: if is_named { name.clone() } else { String::new() }, tooltip: name.clone() }
}

pub fn map(checks: &Checks, cohort: &Cohort, groups: &Groups) -> Option<Figure> {
    let components = checks.components.as_ref()?;
    let outliers = checks.oddities.as_ref().map_or(&[][..], |oddities| &oddities.outliers);
    let [first, second] = components.shares.map(percent);
    let axis =
        |number, share| Axis::number(format!("Component {number} ({share} of the variation)"));
    let mut plot = Plot::new(axis(1, &first), axis(2, &second));
    let scatter = |name: &str, ink, group| {
        let samples = (0..cohort.samples.len()).filter(|&sample| groups.members[sample] == group);
        let dots = samples.map(|sample| dot(cohort, sample, components.scores[sample], outliers));
        Scatter { name: name.into(), ink, dots: dots.collect() }
    };
    plot.scatters = groups
        .names
        .iter()
        .enumerate()
        .map(|(at, name)| scatter(name, Ink::Series(at), Some(at)))
        .collect();
    plot.scatters.push(scatter("other or unknown", Ink::Faint, None));
    plot.scatters.retain(|scatter| !scatter.dots.is_empty());
    let by = groups.column.as_ref().map(|column| format!(", by {column}")).unwrap_or_default();
    let caption = text![
        "Each mark is a sample, and similar samples lie close together. The axes are the first two ",
        COMPONENTS,
        format!(
            " of the {} that vary most. Classes that overlap here may still differ in a few genes.",
            counted(components.genes, "gene")
        )
    ];
    let alt = format!(
        "{} on two principal components, which hold {first} and {second} of the variation{by}.",
        counted(cohort.samples.len(), "sample")
    );
    Some(plot.draw().figure("sample-map", format!("Map of the samples{by}"), caption, alt))
}

pub fn distributions(checks: &Checks, cohort: &Cohort) -> Option<Figure> {
    let drawn = || {
        checks
            .distributions
            .iter()
            .zip(1..)
            .filter_map(|(points, x)| Some((f64::from(x), (*points)?)))
    };
    drawn().nth(1)?;
    let line = |name: &str, ink, low: usize, high: usize| Line {
        band: drawn().map(|(x, points)| (x, points[low], points[high])).collect(),
        ..Line::new(name, ink, drawn().map(|(x, points)| (x, points[2])).collect())
    };
    let mut plot =
        Plot::new(Axis::whole("Sample, in the file’s order"), Axis::number("Prepared value"));
    plot.lines = vec![line("", Ink::ACCENT, 0, 4), line("Median", Ink::ACCENT, 1, 3)];
    let shifted = checks.oddities.as_ref().map_or(&[][..], |oddities| &oddities.shifted);
    let mark = |&sample: &usize| {
        Some(dot(cohort, sample, (sample as f64 + 1.0, checks.distributions[sample]?[2]), shifted))
    };
    if !shifted.is_empty() {
        plot.scatters.push(Scatter {
            name: "Unlike the rest".into(),
            ink: Ink::Series(1),
            dots: shifted.iter().filter_map(mark).collect(),
        });
    }
    let caption = format!(
        "The darker band holds the middle half of each sample’s values, and the lighter one nine tenths. A step or a spike suggests samples that were processed differently. Values were prepared as: {}.",
        checks.scale.name()
    );
    let alt = format!(
        "The median and spread of the values of each of {}.",
        counted(drawn().count(), "sample")
    );
    Some(plot.draw().figure("sample-distributions", "Values of each sample", caption, alt))
}
