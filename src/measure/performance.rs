//! Measures as data, so that tables, figures and pooling serve every kind of outcome.

use crate::stats::significance::NORMAL_975;
use crate::stats::summary::ratio;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// A figure and its 95% interval.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    pub estimate: f64,
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    /// With the interval that a standard error implies.
    pub(crate) fn wald(estimate: f64, error: f64) -> Self {
        Self { estimate, low: estimate - NORMAL_975 * error, high: estimate + NORMAL_975 * error }
    }

    pub fn map(self, rising: impl Fn(f64) -> f64) -> Self {
        Self { estimate: rising(self.estimate), low: rising(self.low), high: rising(self.high) }
    }
}

/// Each kind of outcome has some of these, and lists its headline measure first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Measure {
    BalancedAccuracy,
    Accuracy,
    /// The mean over classes.
    Auc,
    Mcc,
    /// Harrell's.
    CIndex,
    UnoC,
    /// At the horizon, as is the Brier score.
    TimeAuc,
    Brier,
    R2,
    Rmse,
    Mae,
    Spearman,
    /// The share of numbers inside their prediction interval.
    Coverage,
}

/// Each estimate is the mean over repeats, and over outcomes if there are several.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Performance<T = Estimate> {
    #[serde(flatten)]
    pub measures: BTreeMap<Measure, T>,
    /// Empty for an outcome that has no classes.
    #[serde(default = "Vec::new", skip_serializing_if = "Vec::is_empty")]
    pub classes: Vec<ClassPerformance<T>>,
}

impl<T> std::ops::Index<Measure> for Performance<T> {
    type Output = T;

    fn index(&self, measure: Measure) -> &T {
        &self.measures[&measure]
    }
}

impl<T: Copy> Performance<T> {
    /// The measure that results lead with, and its value.
    pub fn headline(&self) -> (Measure, T) {
        let (measure, value) = self.measures.first_key_value().expect("every outcome has measures");
        (*measure, *value)
    }

    /// What the headline measure comes to by guessing.
    pub fn chance(&self) -> f64 {
        match self.headline().0 {
            Measure::BalancedAccuracy | Measure::Accuracy => 1.0 / self.classes.len() as f64,
            Measure::Auc | Measure::CIndex => 0.5,
            _ => 0.0,
        }
    }

    /// The measure that depends only on the order of the patients, and its value by guessing.
    pub(crate) fn ranking(&self) -> (Measure, f64) {
        match self.measures.contains_key(&Measure::Auc) {
            true => (Measure::Auc, 0.5),
            false => (self.headline().0, self.chance()),
        }
    }

    /// Another performance with the same measures. `combine` is given a way to read one of them
    /// from any performance like this one.
    pub(crate) fn combined<U>(&self, combine: impl Fn(&dyn Fn(&Self) -> T) -> U) -> Performance<U> {
        let class = |class: usize| ClassPerformance {
            sensitivity: combine(&|it| it.classes[class].sensitivity),
            specificity: combine(&|it| it.classes[class].specificity),
            auc: combine(&|it| it.classes[class].auc),
            even_ppv: combine(&|it| it.classes[class].even_ppv),
            even_npv: combine(&|it| it.classes[class].even_npv),
        };
        let measure = |&measure: &Measure| (measure, combine(&|it| it[measure]));
        Performance {
            measures: self.measures.keys().map(measure).collect(),
            classes: (0..self.classes.len()).map(class).collect(),
        }
    }
}

impl Performance {
    /// Whether the headline measure's whole interval lies above chance.
    pub(crate) fn beats_chance(&self) -> bool {
        self.headline().1.low > self.chance()
    }
}

/// One class against the rest.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClassPerformance<T = Estimate> {
    pub sensitivity: T,
    pub specificity: T,
    pub auc: T,
    /// The predictive values where half of all patients have the class.
    pub even_ppv: T,
    pub even_npv: T,
}

impl ClassPerformance {
    /// The positive and negative predictive values where this share of patients has the class.
    pub fn predictive_values(&self, prevalence: f64) -> (Estimate, Estimate) {
        let shift = |share: f64| {
            move |even: f64| ratio(even * share, even * share + (1.0 - even) * (1.0 - share))
        };
        (self.even_ppv.map(shift(prevalence)), self.even_npv.map(shift(1.0 - prevalence)))
    }
}
