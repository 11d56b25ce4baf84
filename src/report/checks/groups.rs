//! The groups that colour the map of the samples.

use crate::checks::{CheckedSample, SampleGroup};
use crate::cohort::{Cohort, Column, Target};
use crate::report::number::significant;
use crate::stats::summary::quantile;
use std::cmp::Reverse;

const MOST_COLOURS: usize = 8;

/// The colour of each sample.
pub struct Groups {
    pub column: Option<String>,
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
                    .zip(target.labels.classes())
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

    /// Deals out the samples, which come in the file's order.
    pub fn deal(&self, samples: impl Iterator<Item = CheckedSample>) -> Vec<SampleGroup> {
        let names = self.names.iter().cloned().map(Some).chain([None]);
        let mut groups: Vec<_> = names.map(|name| SampleGroup { name, samples: vec![] }).collect();
        for (sample, group) in samples.zip(&self.members) {
            groups[group.unwrap_or(self.names.len())].samples.push(sample);
        }
        groups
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
