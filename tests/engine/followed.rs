//! Made-up cohorts with follow-up and a number, both driven by known genes.

use crate::simulated::{MODULE, Population, plan};
use fewgenes::cohort::{Column, FollowUp};
use fewgenes::dataset::Dataset;
use fewgenes::stats::Seed;
use fewgenes::study::Plan;
use rand::RngExt;

/// With no effect, three patients in ten have the event within five years.
const RATE: f64 = 0.071_335;

/// The first module raises the risk and the number, and the second lowers them.
#[derive(Clone, Copy)]
pub struct Prognostic {
    pub genes: usize,
    /// The log hazard ratio, and the change in the number, for each deviation of the true score.
    pub effect: f64,
    /// Patients are last seen at a time spread evenly over this many years.
    pub followed_for: f64,
}

impl Prognostic {
    /// Has the columns `event`, `years` and `number`.
    pub fn dataset(&self, patients: usize, seed: u64) -> Dataset {
        let mut dataset =
            Population { genes: self.genes, effect: 0.0 }.dataset(&[patients], 1, seed);
        let rng = &mut Seed::new(seed).named("follow-up").rng();
        let mut columns =
            ["event", "years", "number"].map(|name| Column { name: name.into(), values: vec![] });
        for profile in dataset.cohort.values.columns() {
            let sum = |module: usize| {
                (0..MODULE).map(|it| f64::from(profile[module * MODULE + it])).sum::<f64>()
            };
            // Each module's sum has a variance of 28.
            let signal = self.effect * (sum(0) - sum(1)) / 56_f64.sqrt();
            let event = -(1.0 - rng.random::<f64>()).ln() / (RATE * signal.exp());
            let last_seen = self.followed_for * rng.random::<f64>();
            let noise = (0..12).map(|_| rng.random::<f64>()).sum::<f64>() - 6.0;
            let values =
                [f64::from(event <= last_seen), event.min(last_seen), 50.0 + signal + noise];
            for (column, value) in columns.iter_mut().zip(values) {
                column.values.push(Some(value.to_string()));
            }
        }
        dataset.cohort.columns = columns.into();
        dataset
    }
}

pub fn survival_plan(method: &str, repeats: usize) -> Plan {
    let mut plan = plan(method, repeats);
    plan.question.outcome_mut().name = "event".into();
    plan.question.follow_up = Some(FollowUp { time_to_event: true, ..FollowUp::default() });
    plan
}

pub fn number_plan(method: &str, repeats: usize) -> Plan {
    let mut plan = plan(method, repeats);
    plan.question.outcome_mut().name = "number".into();
    plan
}
