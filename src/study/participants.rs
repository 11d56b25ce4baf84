//! Who took part: why the other samples did not, and what the patients were like.

use super::Plan;
use crate::cohort::{Cohort, Column, ColumnKind, Membership, Question, Target, offered_covariates};
use crate::measure::Performance;
use crate::stats::summary::interpolated_quantile;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// Beyond the clinical variables that the user chose, the table takes this many columns.
const MOST_VARIABLES: usize = 12;
const MOST_LEVELS: usize = 12;
/// Fewer different numbers are codes, such as a grade, and are counted as levels.
const FEWEST_MEASURED: usize = 7;
/// The quartiles of fewer patients would give their own values away.
const FEWEST_FOR_QUARTILES: usize = 6;

/// Samples that were left out for one reason. Each sample counts under the first that applies.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Exclusion {
    pub samples: usize,
    /// Follows "3 samples", as in "with no status".
    pub reason: String,
    /// Left out for a gap in the table, which the user may not know of, and not by choice.
    pub is_blank: bool,
}

pub(super) fn exclusions(cohort: &Cohort, question: &Question, target: &Target) -> Vec<Exclusion> {
    let mut found = Vec::new();
    let mut add = |samples: usize, reason: String, is_blank: bool| {
        found.extend((samples > 0).then_some(Exclusion { samples, reason, is_blank }));
    };
    let mut left: Vec<usize> = (0..cohort.samples.len()).collect();
    for filter in &question.subset {
        let (Some(column), Ok(kept)) = (cohort.column(&filter.column), filter.keeps(cohort)) else {
            continue;
        };
        let dropped: Vec<usize> = left.extract_if(.., |sample| !kept[*sample]).collect();
        let blank = dropped.iter().filter(|&&sample| column.values[sample].is_none()).count();
        add(dropped.len() - blank, format!("outside the subset by “{}”", column.name), false);
        add(
            blank,
            format!("with a blank in “{}”, by which the subset is taken", column.name),
            true,
        );
    }
    let in_subset = left.len();
    if let Some(outcome) = cohort.column(&question.outcome().name) {
        cohort.keep_tumours(question, outcome, &mut left);
    }
    add(in_subset - left.len(), "of normal tissue".into(), false);
    let mut unexplained = left.len().saturating_sub(target.samples.len());
    let reasons = match &target.follow_up {
        Some(account) => account.exclusions(),
        None => vec![(target.without_outcome, "with no outcome".into())],
    };
    for (samples, reason) in reasons {
        add(samples.min(unexplained), reason, false);
        unexplained = unexplained.saturating_sub(samples);
    }
    add(unexplained, "in none of the chosen classes".into(), false);
    found
}

/// The patients at one level of a clinical variable, and how the held-out predictions did in them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Subgroup {
    pub variable: String,
    pub level: String,
    pub patients: usize,
    /// Absent where they are too few, or too few of them differ in the outcome.
    pub performance: Option<Performance>,
}

/// A trial report's first table. Each patient counts once in a group, by their first sample there.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Characteristics {
    pub variables: Vec<Variable>,
    pub all: Group,
    pub by_outcome: Vec<Group>,
    /// Empty unless there are several cohorts.
    pub by_cohort: Vec<Group>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Variable {
    pub name: String,
    /// Empty for a measurement.
    pub levels: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Group {
    pub name: String,
    pub patients: usize,
    /// One for each variable.
    pub values: Vec<Distribution>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Distribution {
    pub missing: usize,
    /// Patients at each level of a category.
    pub counts: Vec<usize>,
    /// The lower quartile, the median and the upper quartile of a measurement.
    pub quartiles: Option<[f64; 3]>,
}

impl Variable {
    fn new(column: &Column, samples: &[usize]) -> Self {
        let levels: BTreeSet<&String> = samples.iter().flat_map(|&s| &column.values[s]).collect();
        let is_measured = column.kind() == ColumnKind::Number && levels.len() >= FEWEST_MEASURED;
        let levels = levels.into_iter().filter(|_| !is_measured).cloned().collect();
        Self { name: column.name.clone(), levels }
    }

    fn distribution(&self, column: &Column, samples: &[usize]) -> Distribution {
        let values: Vec<&String> = samples.iter().flat_map(|&s| &column.values[s]).collect();
        let count = |level: &String| values.iter().filter(|&&value| value == level).count();
        let mut numbers: Vec<f64> = values.iter().flat_map(|value| value.parse()).collect();
        numbers.sort_by(f64::total_cmp);
        let has_quartiles = self.levels.is_empty() && numbers.len() >= FEWEST_FOR_QUARTILES;
        Distribution {
            missing: samples.len() - values.len(),
            counts: self.levels.iter().map(count).collect(),
            quartiles: has_quartiles
                .then(|| [0.25, 0.5, 0.75].map(|it| interpolated_quantile(&numbers, it))),
        }
    }
}

impl Characteristics {
    /// Of the chosen clinical variables, and then of the others that were known beforehand.
    pub(super) fn tabulate(
        cohort: &Cohort,
        target: &Target,
        membership: &Membership,
        plan: &Plan,
    ) -> Option<Self> {
        let describe = |name: &String| {
            let column = cohort.column(name)?;
            Some((column, Variable::new(column, &target.samples)))
        };
        let mut columns: Vec<_> = plan.clinical.iter().filter_map(describe).collect();
        let cohorts = cohort.cohorts_in(&plan.question);
        let is_wanted = |(column, variable): &(&Column, Variable)| {
            matches!(column.kind(), ColumnKind::Number | ColumnKind::Category)
                && variable.levels.len() <= MOST_LEVELS
                && Some(*column) != cohorts
                && columns.iter().all(|(chosen, _)| chosen.name != column.name)
        };
        let offered = offered_covariates(cohort, target);
        let others: Vec<_> =
            offered.iter().filter_map(describe).filter(is_wanted).take(MOST_VARIABLES).collect();
        columns.extend(others);
        if columns.is_empty() {
            return None;
        }
        let group = |name: &str, is_member: &dyn Fn(usize) -> bool| {
            let mut firsts = BTreeMap::new();
            for at in (0..target.samples.len()).filter(|&at| is_member(at)) {
                firsts.entry(target.labels.design.patients[at]).or_insert(target.samples[at]);
            }
            let samples: Vec<usize> = firsts.into_values().collect();
            let values = columns.iter().map(|(column, it)| it.distribution(column, &samples));
            Group { name: name.into(), patients: samples.len(), values: values.collect() }
        };
        let by_cohort = membership.names.iter().enumerate();
        let classes = target.class_names().iter().enumerate();
        Some(Self {
            all: group("All", &|_| true),
            by_outcome: classes
                .map(|(class, name)| group(name, &|at| target.labels.classes()[at] == class))
                .collect(),
            by_cohort: by_cohort
                .map(|(own, name)| group(name, &|at| membership.cohorts[at] == own))
                .collect(),
            variables: columns.into_iter().map(|(_, variable)| variable).collect(),
        })
    }
}
