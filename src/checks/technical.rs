//! How the samples were handled and measured, which a signature could learn in place of biology.

use crate::cohort::{Cohort, Column, Labels, Question, Scale, date_in, looks_like_batches};
use crate::prepare::{levels, spread_of_levels};
use crate::stats::parallel;
use crate::stats::summary::{mean, quantile, spaced};
use serde::{Deserialize, Serialize};
use statrs::distribution::{ChiSquared, ContinuousCDF};
use std::collections::BTreeMap;

/// Enough genes to tell a sample's level, and the fewest that have one.
const LEVEL_GENES: usize = 500;
const FEWEST_LEVEL_GENES: usize = 3;
/// Levels that differ by less of a gene's deviation were normalised, and what is left is biology.
const LEAST_SPREAD_OF_LEVELS: f64 = 0.15;
/// Among fewer features, those that are off are the signal itself.
const FEWEST_GENES_TO_COUNT_ZEROS: usize = 200;

/// What is technical about a sample.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Technical {
    /// A column of the sample table.
    Batch(String),
    DateInNames,
    /// The sequencing depth, or the overall level of other values.
    Depth,
    MissingValues,
    /// The share of genes at zero, which tells the depth even once values are normalised.
    Zeros,
}

/// Something technical, with a value or a gap for each sample of the cohort.
#[derive(Clone, Debug)]
pub(crate) struct Factor {
    pub what: Technical,
    values: Values,
}

#[derive(Clone, Debug)]
enum Values {
    Names(Vec<Option<String>>),
    Numbers(Vec<Option<f64>>),
}

/// How a factor's groups are spread over the classes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Association {
    pub what: Technical,
    /// Cramér's V: 0 where the factor says nothing of class, and 1 where it tells it.
    pub strength: f64,
    /// Of Pearson's chi-squared test, counting patients.
    pub p_value: f64,
    /// Strong enough to matter, and unlikely to be chance.
    pub is_confounded: bool,
    /// Each group, and its samples in each class.
    pub counts: Vec<(String, Vec<usize>)>,
}

impl Factor {
    /// Those that the values themselves show. Platforms differ in all of them, so each sample is
    /// set against its own cohort.
    pub(super) fn measured(
        cohort: &Cohort,
        scales: &[Scale],
        missing: &[usize],
        zeros: &[usize],
    ) -> Vec<Self> {
        let genes = Vec::from_iter(spaced(&Vec::from_iter(0..cohort.features.len()), LEVEL_GENES));
        let logged = |&sample: &usize| {
            let mut profile: Vec<f32> =
                genes.iter().map(|&it| cohort.values[[it, sample]]).collect();
            if !matches!(scales[sample], Scale::AsGiven | Scale::Ct) {
                Scale::Panel.transform(&mut profile);
            }
            profile
        };
        let factor = |what, of_cohort: &dyn Fn(&[usize]) -> Vec<f64>| {
            let mut numbers = vec![None; scales.len()];
            for samples in cohort.samples_by_cohort() {
                let values = of_cohort(&samples);
                let usual = mean(values.iter().copied());
                samples
                    .iter()
                    .zip(values)
                    .for_each(|(&it, value)| numbers[it] = Some(value - usual));
            }
            Self { what, values: Values::Numbers(numbers) }
        };
        let depth = |samples: &[usize]| {
            let profiles = parallel::map(samples, logged);
            let sign = match scales[samples[0]] {
                _ if spread_of_levels(&profiles) < LEAST_SPREAD_OF_LEVELS => 0.0,
                Scale::Ct => -1.0,
                _ => 1.0,
            };
            levels(&profiles).iter().map(|level| sign * level).collect()
        };
        let counted = |counts: &[usize], samples: &[usize]| {
            samples.iter().map(|&it| counts[it] as f64).collect()
        };
        let factors = [
            (genes.len() >= FEWEST_LEVEL_GENES).then(|| factor(Technical::Depth, &depth)),
            Some(factor(Technical::MissingValues, &|samples| counted(missing, samples))),
            (genes.len() >= FEWEST_GENES_TO_COUNT_ZEROS)
                .then(|| factor(Technical::Zeros, &|it| counted(zeros, it))),
        ];
        factors.into_iter().flatten().collect()
    }

    /// The user's batch column, those whose heading or values are a batch's, and a date in the names.
    pub(super) fn batches(cohort: &Cohort, question: &Question, later: &[String]) -> Vec<Self> {
        let outcomes: Vec<_> =
            question.outcome_names().iter().map(|it| cohort.column(it)).collect();
        let picked = question.batch.as_ref().and_then(|name| cohort.column(name));
        // A study of several cohorts already measures and shuffles within each.
        let cohorts = cohort.cohorts_in(question);
        let repeats_cohorts = |column: &Column| {
            let mut values = BTreeMap::new();
            cohorts.is_some_and(|cohorts| {
                cohorts
                    .values
                    .iter()
                    .zip(&column.values)
                    .all(|(cohort, value)| *values.entry(cohort).or_insert(value) == value)
            })
        };
        let is_batch = |column: &&Column| {
            let is_free = !outcomes.contains(&Some(column)) && !later.contains(&column.name);
            is_free
                && (Some(*column) == picked
                    || looks_like_batches(column) && !repeats_cohorts(column))
        };
        let dates = Column {
            name: String::new(),
            values: cohort.samples.iter().map(|it| date_in(it)).collect(),
        };
        let is_dated = 2 * dates.values.iter().flatten().count() > dates.values.len();
        let columns = cohort.columns.iter().filter(is_batch);
        let named =
            columns.map(|column| Self::of_column(Technical::Batch(column.name.clone()), column));
        named.chain(is_dated.then(|| Self::of_column(Technical::DateInNames, &dates))).collect()
    }

    /// Dates and numbers that are mostly different count by their order.
    fn of_column(what: Technical, column: &Column) -> Self {
        let has_many = 4 * column.levels().len() > column.values.len();
        let numbers = column.days().or_else(|| column.numbers()).filter(|_| has_many);
        Self {
            what,
            values: numbers.map_or_else(|| Values::Names(column.values.clone()), Values::Numbers),
        }
    }

    /// Each of these samples' group. Numbers are cut into about four parts.
    fn groups(&self, samples: &[usize]) -> Vec<Option<String>> {
        match &self.values {
            Values::Names(names) => samples.iter().map(|&sample| names[sample].clone()).collect(),
            Values::Numbers(numbers) => {
                let mut present: Vec<f64> = samples.iter().filter_map(|&it| numbers[it]).collect();
                let shares = [0.25, 0.5, 0.75].into_iter().take(present.len());
                let cuts: Vec<f64> = shares.map(|share| quantile(&mut present, share)).collect();
                let quarter = |number: f64| cuts.iter().filter(|&&cut| number > cut).count();
                let names = [
                    "1: lowest quarter",
                    "2: second quarter",
                    "3: third quarter",
                    "4: highest quarter",
                ];
                samples
                    .iter()
                    .map(|&sample| numbers[sample].map(|it| names[quarter(it)].into()))
                    .collect()
            }
        }
    }

    /// As clinical variables are given to a model: ranks for a number, and one variable a group.
    pub(crate) fn covariates(&self, samples: &[usize]) -> Vec<Vec<Option<f32>>> {
        /// The largest groups; any more would cost more than they tell.
        const MOST_GROUPS: usize = 40;
        match &self.values {
            Values::Numbers(numbers) => {
                let mut sorted: Vec<f64> = samples.iter().filter_map(|&it| numbers[it]).collect();
                sorted.sort_by(f64::total_cmp);
                let rank = |number: f64| {
                    (sorted.partition_point(|&it| it < number)
                        + sorted.partition_point(|&it| it <= number)) as f32
                };
                vec![samples.iter().map(|&sample| numbers[sample].map(rank)).collect()]
            }
            Values::Names(_) => {
                let column = Column { name: String::new(), values: self.groups(samples) };
                let mut levels = Vec::from_iter(column.levels());
                levels.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
                let indicator = |(level, _): (&str, _)| {
                    column
                        .values
                        .iter()
                        .map(|value| value.as_ref().map(|it| f32::from(it == level)))
                        .collect()
                };
                levels.into_iter().take(MOST_GROUPS).map(indicator).collect()
            }
        }
    }

    /// None unless it divides these samples into groups.
    pub(super) fn against(&self, samples: &[usize], labels: &Labels) -> Option<Association> {
        let mut counts: BTreeMap<String, Vec<usize>> = BTreeMap::new();
        let mut totals = vec![0.0; labels.class_count];
        for (group, &class) in self.groups(samples).into_iter().zip(labels.classes()) {
            if let Some(group) = group {
                counts.entry(group).or_insert_with(|| vec![0; labels.class_count])[class] += 1;
                totals[class] += 1.0;
            }
        }
        let (total, groups) = (totals.iter().sum::<f64>(), counts.len() as f64);
        let present = totals.iter().filter(|&&total| total > 0.0).count() as f64;
        if groups < 2.0 || present < 2.0 || 2.0 * groups > total {
            return None;
        }
        let mut statistic = 0.0;
        for row in counts.values() {
            let size = row.iter().sum::<usize>() as f64;
            for (&count, class) in row.iter().zip(&totals).filter(|(_, class)| **class > 0.0) {
                let expected = size * class / total;
                statistic += (count as f64 - expected).powi(2) / expected;
            }
        }
        let strength = (statistic / total / (groups.min(present) - 1.0)).sqrt();
        let patients_a_sample = labels.design.by_patient().len() as f64 / samples.len() as f64;
        let chance = ChiSquared::new((groups - 1.0) * (present - 1.0)).ok()?;
        let p_value = chance.sf(statistic * patients_a_sample);
        // The measured factors are tried in every study, so they must clear a higher bar.
        let (least, level) = if self.what.is_batch() { (0.3, 0.05) } else { (0.5, 0.01) };
        Some(Association {
            what: self.what.clone(),
            strength,
            p_value,
            is_confounded: strength >= least && p_value < level,
            counts: counts.into_iter().collect(),
        })
    }
}

impl Technical {
    pub(crate) fn is_batch(&self) -> bool {
        matches!(self, Self::Batch(_) | Self::DateInNames)
    }
}

/// As the subject or object of a sentence.
impl std::fmt::Display for Technical {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Batch(column) => write!(out, "the batch “{column}”"),
            Self::DateInNames => out.write_str("the date in the samples’ names"),
            Self::Depth => out.write_str("the samples’ depth or overall level"),
            Self::MissingValues => out.write_str("the share of missing values"),
            Self::Zeros => out.write_str("the share of undetected genes"),
        }
    }
}
