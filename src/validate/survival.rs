//! What became of the patients, by the class that models which never saw them predicted.

use super::{Experiment, HeldOut};
use crate::cohort::{Followed, Target};
use crate::resample::{Split, Splitter};
use crate::stats::Seed;
use crate::stats::survival::{LogRank, Step, kaplan_meier};
use rand::RngExt;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Survival {
    /// One for each class, of the patients predicted to be in it. Times are in years.
    pub curves: Vec<Vec<Step>>,
    pub log_rank: Option<LogRank>,
}

impl Survival {
    /// None without follow-up times. A patient goes where most of their calls put them, and on a
    /// tie where the first did.
    pub(crate) fn held_out(
        experiment: Experiment,
        splitter: Splitter,
        held_out: &HeldOut,
        target: &Target,
        seed: Seed,
    ) -> Option<Self> {
        let (mut times, mut calls) = (BTreeMap::new(), BTreeMap::<_, Vec<usize>>::new());
        for followed in &target.followed {
            times.entry(followed.patient).or_insert(followed.time);
        }
        times.first_key_value()?;
        let splits = &splitter.all();
        let scored = splits.iter().zip(held_out.predictors()).zip(unseen(splits, target, seed));
        let scored = Vec::from_iter(scored);
        let scored = experiment.side_by_side(scored.len(), |place| {
            let ((split, predictor), unseen) = &scored[place];
            experiment.in_fold(split, |fold| {
                let call = |it: &&Followed| (it.patient, fold.call(predictor, it.sample));
                unseen.iter().map(call).collect::<Vec<_>>()
            })
        });
        for (patient, call) in scored.concat() {
            calls.entry(patient).or_default().push(call);
        }
        let mut groups = [vec![], vec![]];
        for (patient, calls) in calls {
            let agreeing = calls.iter().filter(|&&call| call == calls[0]).count();
            let group = if 2 * agreeing >= calls.len() { calls[0] } else { 1 - calls[0] };
            groups[group].push((times[&patient].years, times[&patient].had_event));
        }
        let curves = groups.iter().map(|group| kaplan_meier(group)).collect();
        Some(Self { curves, log_rank: LogRank::of(&groups[0], &groups[1]) })
    }
}

/// For each split, the followed samples that it scores: in each repeat, every sample once. A sample
/// goes with its patient's labelled samples, or else to a fold drawn for that patient.
fn unseen<'a>(splits: &[Split], target: &'a Target, seed: Seed) -> Vec<Vec<&'a Followed>> {
    let of_repeat = |folds: &[Split]| {
        let mut fold_of = BTreeMap::new();
        for (fold, split) in folds.iter().enumerate() {
            fold_of.extend(
                split.test.iter().map(|&sample| (target.labels.design.patients[sample], fold)),
            );
        }
        let (mut rng, mut unseen) = (seed.at(folds[0].repeat).rng(), vec![vec![]; folds.len()]);
        for followed in &target.followed {
            let draw = || rng.random_range(0..folds.len() as u32) as usize;
            unseen[*fold_of.entry(followed.patient).or_insert_with(draw)].push(followed);
        }
        unseen
    };
    splits.chunk_by(|a, b| a.repeat == b.repeat).flat_map(of_repeat).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cohort::{Labels, SurvivalTime};
    use crate::resample::cross_validation;

    #[test]
    fn no_sample_is_scored_by_a_model_that_saw_its_patient() {
        // Samples 20 to 39 have no class, and half of them share a patient with one that has.
        let time = SurvivalTime { years: 1.0, had_event: false };
        let target = Target {
            samples: (0..20).collect(),
            labels: Labels::independent([0, 1].repeat(10), 2),
            followed: (0..40)
                .map(|sample| Followed { sample, patient: sample % 30, time })
                .collect(),
            ..Target::default()
        };
        let splits = cross_validation(&target.labels, 4, 3, Seed::new(1));
        let mut times_scored = [0; 40];
        for (split, unseen) in splits.iter().zip(unseen(&splits, &target, Seed::new(2))) {
            for followed in unseen {
                assert!(
                    !target.labels.design.subset(&split.train).patients.contains(&followed.patient)
                );
                times_scored[followed.sample] += 1;
            }
        }
        assert_eq!(times_scored, [3; 40]);
    }
}
