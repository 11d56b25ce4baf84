//! Whether a column that records how samples were handled also tells their class.

use crate::cohort::{Cohort, Column, Target};
use statrs::distribution::{ChiSquared, ContinuousCDF};
use std::collections::BTreeMap;

const BATCH_WORDS: [&str; 20] = [
    "batch",
    "plate",
    "run",
    "lane",
    "flowcell",
    "chip",
    "slide",
    "platform",
    "instrument",
    "kit",
    "operator",
    "date",
    "scan",
    "centre",
    "center",
    "hospital",
    "lab",
    "cohort",
    "study",
    "file",
];

#[derive(Clone, Debug)]
pub struct Batch {
    pub column: String,
    /// Each batch, and its samples in each class.
    pub counts: Vec<(String, Vec<usize>)>,
    /// Cramér's V: 0 where batch says nothing of class, and 1 where it tells it.
    pub strength: f64,
    /// Of Pearson's chi-squared test.
    pub p_value: f64,
}

fn names_batches(column: &Column) -> bool {
    let name = column.name.to_lowercase();
    // A biopsy site is biology, but a site alone is a hospital.
    name.contains("batch")
        || matches!(&*name, "site" | "tissue_source_site")
        || name.split(|c: char| !c.is_alphabetic()).any(|word| BATCH_WORDS.contains(&word))
}

impl Batch {
    /// One for each column, other than the outcome, whose name and values are those of a batch.
    pub fn all(cohort: &Cohort, target: &Target, outcome: &str) -> Vec<Self> {
        let columns =
            cohort.columns.iter().filter(|column| !column.name.eq_ignore_ascii_case(outcome));
        columns
            .filter(|column| names_batches(column))
            .filter_map(|column| Self::of(column, target))
            .collect()
    }

    fn of(column: &Column, target: &Target) -> Option<Self> {
        let classes = target.labels.class_count;
        let mut counts: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        let mut totals = vec![0.0; classes];
        for (&sample, &class) in target.samples.iter().zip(target.labels.classes()) {
            if let Some(batch) = &column.values[sample] {
                counts.entry(batch).or_insert_with(|| vec![0; classes])[class] += 1;
                totals[class] += 1.0;
            }
        }
        let (samples, batches) = (totals.iter().sum::<f64>(), counts.len() as f64);
        let present = totals.iter().filter(|&&total| total > 0.0).count() as f64;
        if batches < 2.0 || present < 2.0 || 2.0 * batches > samples {
            return None;
        }
        let mut statistic = 0.0;
        for row in counts.values() {
            let size = row.iter().sum::<usize>() as f64;
            for (&count, total) in row.iter().zip(&totals).filter(|(_, total)| **total > 0.0) {
                let expected = size * total / samples;
                statistic += (count as f64 - expected).powi(2) / expected;
            }
        }
        Some(Self {
            column: column.name.clone(),
            counts: counts.into_iter().map(|(batch, row)| (batch.into(), row)).collect(),
            strength: (statistic / samples / (batches.min(present) - 1.0)).sqrt(),
            p_value: ChiSquared::new((batches - 1.0) * (present - 1.0)).ok()?.sf(statistic),
        })
    }

    /// Strong enough to matter, and unlikely to be chance.
    pub fn is_confounded(&self) -> bool {
        self.strength >= 0.3 && self.p_value < 0.05
    }
}
