//! The record of what has been tried, since trying many things and keeping the best is selection.

use super::Plan;
use crate::classify::Aim;
use crate::cohort::Target;
use crate::methods::{Recipe, Request};
use crate::validate::Entry;
use serde::{Deserialize, Serialize};

/// Keep one for as long as a dataset is open, and pass it to every run.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct RunHistory(Vec<Trial>);

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Trial {
    /// Runs are compared when they share the samples, their outcomes and the aim of the threshold.
    /// Trying another seed is a way to get lucky too, so the folds may differ.
    target: Target,
    aim: Aim,
    request: Request,
    candidates: Vec<String>,
    /// Each choice beyond the method and its classifier, in words.
    choices: Vec<String>,
    entry: Entry,
}

impl RunHistory {
    /// Replaces an earlier run of the very same thing.
    pub(super) fn record(&mut self, plan: &Plan, target: &Target, recipe: &Recipe, entry: Entry) {
        let (request, candidates) = (recipe.request(), plan.question.candidates.clone());
        let (target, choices) = (&as_stored(target), choices(plan, recipe));
        self.0.retain(|it| {
            (&it.target, it.aim, &it.request, &it.candidates, &it.choices)
                != (target, plan.aim, &request, &candidates, &choices)
        });
        self.0.push(Trial {
            target: target.clone(),
            aim: plan.aim,
            request,
            candidates,
            choices,
            entry,
        });
    }

    /// Each is named by the choices that it does not share with all the others.
    pub(super) fn comparable(&self, plan: &Plan, target: &Target) -> Vec<Entry> {
        let target = &as_stored(target);
        let trials = Vec::from_iter(
            self.0.iter().filter(|trial| trial.target == *target && trial.aim == plan.aim),
        );
        let named = |trial: &&Trial| {
            let mut entry = trial.entry.clone();
            for choice in &trial.choices {
                if trials.iter().any(|other| !other.choices.contains(choice)) {
                    entry.compared.name += &format!(", {choice}");
                }
            }
            entry
        };
        trials.iter().map(named).collect()
    }
}

/// The page keeps the history between runs, and a target's `related` does not survive that trip.
/// The labels still say which samples are one patient's.
fn as_stored(target: &Target) -> Target {
    Target { related: Default::default(), ..target.clone() }
}

fn choices(plan: &Plan, recipe: &Recipe) -> Vec<String> {
    let (preparation, candidates) = (plan.preparation, &plan.question.candidates);
    let optional = [
        recipe.genes.map(|genes| format!("up to {genes} genes")),
        recipe.smallest_panel.then(|| "smallest panel".into()),
        preparation.scale.map(|scale| format!("read as “{}”", scale.name())),
        preparation.quantile.then(|| "quantile normalisation".into()),
        preparation.collapse_probes.then(|| "brightest probes".into()),
        candidates.first().map(|first| format!("{} candidates from {first} on", candidates.len())),
    ];
    let folds = [format!("{} × {} folds", plan.repeats, plan.folds), format!("seed {}", plan.seed)];
    recipe.changed_settings().chain(optional.into_iter().flatten()).chain(folds).collect()
}
