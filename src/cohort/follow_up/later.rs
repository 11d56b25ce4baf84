//! Columns that were filled in during follow-up, and so cannot help to predict it.

use super::status::{MOST_STATUSES, mentions_death};
use super::{SurvivalData, TimeUnit};
use crate::cohort::{Cohort, Column, mentions, words_of};
use std::collections::BTreeMap;

const LATER: &str = "survival surv vital event events cnsr cens censor censored censoring follow followup futime fustat contact relapse relapsed recurrence recurred progression progressed os dfs rfs pfs pfi dfi efs dss dmfs mfs ttp";
const EARLIER: &str = "prior previous history baseline family";

pub(super) fn is_named_as_later(column: &str) -> bool {
    let is_later = mentions(column, LATER)
        || mentions_death(column)
        // 5-FU is a drug.
        || mentions(column, "fu") && !mentions(column, "5")
        || mentions(column, "last") && mentions(column, "known seen visit");
    is_later && !mentions(column, EARLIER)
}

/// `time`, `months` or `time_days`, which beside a status can only be its follow-up.
pub(super) fn is_named_only_as_time(column: &str) -> bool {
    let is_time = |word: &String| word == "time" || TimeUnit::named_in(word).is_some();
    let words = words_of(column);
    words.iter().any(is_time) && words.iter().all(|word| is_time(word) || word == "in")
}

/// The names of the columns that tell the future: by their name, by their levels or, where
/// follow-up was read, by repeating it.
pub(crate) fn later_columns(cohort: &Cohort, survival: Option<&SurvivalData>) -> Vec<String> {
    let has_status = survival.is_some() || cohort.columns.iter().any(Column::is_status);
    let is_later = |column: &&Column| {
        is_named_as_later(&column.name)
            || column.levels().into_keys().take(MOST_STATUSES).any(mentions_death)
                && column.is_status()
            || has_status && is_named_only_as_time(&column.name)
            || survival.is_some_and(|survival| survival.is_repeated_by(column))
    };
    cohort.columns.iter().filter(is_later).map(|column| column.name.clone()).collect()
}

impl SurvivalData {
    /// Whether a column was read as follow-up, or is the status or the time under another name.
    fn is_repeated_by(&self, column: &Column) -> bool {
        let account = &self.account;
        account.read_as.named_columns().chain([&account.status]).any(|name| *name == column.name)
            || self.status_follows_from(column.values.iter().map(Option::as_deref))
            || self.status_follows_from(column.values.iter().map(Option::is_some))
            || column.numbers().is_some_and(|numbers| self.time_follows_from(&numbers))
    }

    /// Each value goes with one status, and the values are too few for that to be chance.
    fn status_follows_from<T: Ord>(&self, values: impl Iterator<Item = T>) -> bool {
        let (mut status_of, mut samples) = (BTreeMap::new(), 0);
        let mut pairs =
            values.zip(&self.events).filter_map(|(value, &event)| Some((value, event?)));
        let decides = pairs.all(|(value, event)| {
            samples += 1;
            *status_of.entry(value).or_insert(event) == event
        });
        decides && status_of.len() > 1 && 5 * status_of.len() <= samples
    }

    /// The numbers put the samples in the order of their times, as the time in another unit does.
    fn time_follows_from(&self, numbers: &[Option<f64>]) -> bool {
        let pairs = numbers.iter().zip(&self.times);
        let mut pairs: Vec<(f64, f64)> =
            pairs.filter_map(|(&n, &t)| Some((n?, t?.years))).collect();
        pairs.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
        pairs.chunk_by(|a, b| a.0 == b.0).count() >= 8 && pairs.is_sorted_by(|a, b| a.1 <= b.1)
    }
}
