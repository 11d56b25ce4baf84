//! The record of what has been tried, since trying many things and keeping the best is selection.

use super::Plan;
use crate::classify::Aim;
use crate::cohort::Target;
use crate::methods::Request;
use crate::prepare::Preparation;
use crate::validate::Entry;
use serde::{Deserialize, Serialize};

/// Keep one for as long as a dataset is open, and pass it to every run.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct RunHistory(Vec<Trial>);

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Trial {
    conditions: Conditions,
    variant: (Request, Preparation, Vec<String>),
    entry: Entry,
}

/// Runs are comparable when they share these: the samples, their outcomes, the folds and the aim
/// of the threshold.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Conditions {
    target: Target,
    folds: usize,
    repeats: usize,
    seed: u64,
    aim: Aim,
}

impl Conditions {
    fn of(plan: &Plan, target: &Target) -> Self {
        let Plan { folds, repeats, seed, aim, .. } = *plan;
        Self { target: target.clone(), folds, repeats, seed, aim }
    }
}

impl RunHistory {
    /// Replaces an earlier run of the very same thing, and numbers a namesake.
    pub(super) fn record(
        &mut self,
        plan: &Plan,
        target: &Target,
        request: Request,
        mut entry: Entry,
    ) {
        let (conditions, variant) = (
            Conditions::of(plan, target),
            (request, plan.preparation, plan.question.candidates.clone()),
        );
        self.0.retain(|trial| trial.conditions != conditions || trial.variant != variant);
        let name = entry.compared.name.clone();
        for number in 2.. {
            if self
                .comparable(plan, target)
                .iter()
                .all(|other| other.compared.name != entry.compared.name)
            {
                break;
            }
            entry.compared.name = format!("{name} ({number})");
        }
        self.0.push(Trial { conditions, variant, entry });
    }

    pub(super) fn comparable(&self, plan: &Plan, target: &Target) -> Vec<&Entry> {
        let conditions = Conditions::of(plan, target);
        self.0
            .iter()
            .filter(|trial| trial.conditions == conditions)
            .map(|trial| &trial.entry)
            .collect()
    }
}
