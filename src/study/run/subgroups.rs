//! The held-out predictions, measured again in each subgroup of the clinical variables.

use super::Run;
use crate::cohort::Question;
use crate::measure::{Prediction, restricted};
use crate::stats::summary::quantile;
use crate::study::Subgroup;
use crate::validate::Learnable;
use std::collections::BTreeMap;

/// A number with fewer different values is a code, and each is a subgroup.
const FEWEST_MEASURED: usize = 7;
const FEWEST_PATIENTS: usize = 10;

impl<Y: Learnable> Run<'_, Y> {
    pub(super) fn subgroups(&self, predictions: &[Prediction<Y::Call>]) -> Vec<Subgroup> {
        let (study, outcome, mut found) = (self.study, self.experiment.outcome, vec![]);
        for column in
            study.plan.clinical.iter().filter_map(|name| study.dataset.cohort.column(name))
        {
            let values: Vec<Option<&String>> =
                study.target.samples.iter().map(|&it| column.values[it].as_ref()).collect();
            let mut numbers: Vec<f64> = values.iter().flatten().flat_map(|it| it.parse()).collect();
            let is_measured =
                column.numbers().is_some() && column.levels().len() >= FEWEST_MEASURED;
            let median = (is_measured && !numbers.is_empty()).then(|| quantile(&mut numbers, 0.5));
            let mut groups = BTreeMap::<(bool, String), Vec<usize>>::new();
            for (sample, value) in values.iter().enumerate().filter_map(|(at, &it)| Some((at, it?)))
            {
                let key = match median.zip(value.parse::<f64>().ok()) {
                    Some((median, number)) => (number > median, Question::side_of(median, number)),
                    None => (false, value.clone()),
                };
                groups.entry(key).or_default().push(sample);
            }
            for ((_, level), samples) in groups {
                let (own, predictions) = restricted(outcome, predictions, &samples);
                let patients = own.design().by_patient().len();
                let can_tell = patients >= FEWEST_PATIENTS
                    && own.is_enough_to_learn_from()
                    && outcome.varies_among(&samples);
                let performance =
                    (can_tell && !predictions.is_empty()).then(|| self.measure(&own, &predictions));
                found.push(Subgroup {
                    variable: column.name.clone(),
                    level,
                    patients,
                    performance,
                });
            }
        }
        found
    }
}
