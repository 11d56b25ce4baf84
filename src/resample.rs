//! Splits and shuffles of samples, as data. The patient is the unit of each.

use crate::cohort::{Design, Labels, Outcome, PartSums};
use crate::stats::{Rng, Seed};
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::ops::Range;

/// Positions among the labelled samples.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Split {
    pub repeat: usize,
    pub fold: usize,
    pub train: Vec<usize>,
    pub test: Vec<usize>,
}

impl Split {
    /// The sums from which the moments of one repeat's training sides follow, where that saves time.
    pub(crate) fn sum_parts(
        repeat: &[Self],
        profiles: &[&[f32]],
        outcome: &impl Outcome,
    ) -> Option<PartSums> {
        let folds = Vec::from_iter(repeat.iter().map(|it| [&it.train[..], &it.test]));
        outcome
            .has_fixed_strata()
            .then(|| PartSums::compute(profiles, &outcome.strata(), &folds))?
    }
}

/// How the samples are split to test a procedure.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Resampling {
    Folds {
        folds: usize,
        repeats: usize,
    },
    LeaveCohortOut,
    #[serde(skip)]
    Given(Vec<Split>),
}

impl Resampling {
    /// Leaves out each of three or more cohorts where that can be done, and otherwise makes folds.
    pub(crate) fn suited_to(outcome: &impl Outcome, folds: usize, repeats: usize) -> Self {
        if outcome.design().by_cohort().len() >= 3 && can_leave_cohorts_out(outcome) {
            Self::LeaveCohortOut
        } else {
            Self::Folds { folds, repeats }
        }
    }

    /// The same kind of splits, with this many repeats if they are random.
    pub fn repeated(&self, repeats: usize) -> Self {
        match *self {
            Self::Folds { folds, .. } => Self::Folds { folds, repeats },
            _ => self.clone(),
        }
    }

    /// How many splits one repeat has.
    pub(crate) fn folds(&self, design: &Design) -> usize {
        match self {
            Self::Folds { folds, .. } => *folds,
            Self::LeaveCohortOut => design.by_cohort().len(),
            Self::Given(splits) => splits.len(),
        }
    }

    pub(crate) fn splitter<'a>(&'a self, strata: &'a Labels, seed: Seed) -> Splitter<'a> {
        Splitter { resampling: self, strata, seed }
    }
}

/// Makes the splits of some repeats when they are needed. Those of many repeats of a large cohort
/// would take more memory than its values.
#[derive(Clone, Copy)]
pub(crate) struct Splitter<'a> {
    resampling: &'a Resampling,
    strata: &'a Labels,
    seed: Seed,
}

impl Splitter<'_> {
    /// Those of these repeats that exist, in order.
    pub(crate) fn of_repeats(self, wanted: Range<usize>) -> Vec<Split> {
        let mut splits = match *self.resampling {
            Resampling::Folds { folds, repeats } => {
                random_folds(self.strata, folds, wanted.start..wanted.end.min(repeats), self.seed)
            }
            Resampling::LeaveCohortOut => leave_cohort_out(&self.strata.design),
            Resampling::Given(ref splits) => splits.clone(),
        };
        splits.retain(|split| wanted.contains(&split.repeat));
        splits
    }

    pub(crate) fn all(self) -> Vec<Split> {
        self.of_repeats(0..self.repeats())
    }

    pub(crate) fn repeats(self) -> usize {
        match self.resampling {
            Resampling::Folds { repeats, .. } => *repeats,
            Resampling::LeaveCohortOut => 1,
            Resampling::Given(splits) => splits.last().map_or(0, |last| last.repeat + 1),
        }
    }

    /// Draws the first repeat, since a fold can be empty. Every other has as many splits.
    pub(crate) fn count_splits(self) -> usize {
        self.repeats() * self.of_repeats(0..1).len()
    }
}

/// Whether two cohorts or more can be measured, and the others always suffice to learn from.
pub(crate) fn can_leave_cohorts_out(outcome: &impl Outcome) -> bool {
    let is_learnable = |split: &Split| outcome.subset(&split.train).is_enough_to_learn_from();
    outcome.informative_cohorts().len() >= 2
        && leave_cohort_out(outcome.design()).iter().all(is_learnable)
}

/// A patient who is in the cohort left out is not trained on in any other either.
fn leave_cohort_out(design: &Design) -> Vec<Split> {
    let split = |(fold, test): (usize, Vec<usize>)| {
        let tested: BTreeSet<usize> = test.iter().map(|&sample| design.patients[sample]).collect();
        let train =
            (0..design.samples()).filter(|&sample| !tested.contains(&design.patients[sample]));
        Split { repeat: 0, fold, train: train.collect(), test }
    };
    design.by_cohort().into_iter().enumerate().map(split).collect()
}

/// Each sample's fold, with a patient's samples together and the classes of each cohort spread evenly.
pub fn assign_folds(labels: &Labels, folds: usize, rng: &mut Rng) -> Vec<usize> {
    let mut patients = labels.design.by_patient();
    patients.shuffle(rng);
    if labels.outcomes.len() > 1 {
        return spread_outcomes(labels, patients, folds);
    }
    // Large patients are the hardest to balance, so they go first; then class by class.
    let stratum = |sample: usize| (labels.classes()[sample], labels.design.cohorts[sample]);
    patients.sort_by_cached_key(|samples| (std::cmp::Reverse(samples.len()), stratum(samples[0])));
    let cohorts = labels.design.cohorts.iter().max().map_or(0, |last| last + 1);
    let mut assigned = vec![0; labels.samples()];
    let mut counts = vec![vec![0usize; labels.class_count * cohorts]; folds];
    let mut sizes = vec![0; folds];
    for samples in patients {
        let strata = || samples.iter().map(|&sample| stratum(sample));
        let crowding = |&fold: &usize| {
            let of_class = |class: usize| &counts[fold][class * cohorts..][..cohorts];
            let alike: usize = strata().map(|(class, cohort)| of_class(class)[cohort]).sum();
            let in_class: usize = strata().flat_map(|(class, _)| of_class(class)).sum();
            (alike, in_class, sizes[fold])
        };
        let fold = (0..folds).min_by_key(crowding).unwrap_or(0);
        strata().for_each(|(class, cohort)| counts[fold][class * cohorts + cohort] += 1);
        samples.iter().for_each(|&sample| assigned[sample] = fold);
        sizes[fold] += samples.len();
    }
    assigned
}

/// One stratified share of about `most` samples at most, or all of them if they are few.
pub fn share(labels: &Labels, most: usize, rng: &mut Rng) -> Vec<usize> {
    let shares = assign_folds(labels, labels.samples().div_ceil(most), rng);
    (0..shares.len()).filter(|&sample| shares[sample] == 0).collect()
}

/// After iterative stratification (Sechidis and others, 2011). Patients go in order of their rarest
/// class of any outcome, each to a fold with fewest of that class, and then of their other classes.
fn spread_outcomes(labels: &Labels, mut patients: Vec<Vec<usize>>, folds: usize) -> Vec<usize> {
    let totals: Vec<usize> = labels.each_outcome().flat_map(|outcome| outcome.counts()).collect();
    let strata = |sample: usize| {
        labels
            .outcomes
            .iter()
            .enumerate()
            .map(move |(outcome, classes)| 2 * outcome + classes[sample])
    };
    let rarest =
        |samples: &[usize]| strata(samples[0]).map(|s| (totals[s], s)).min().unwrap_or_default();
    patients.sort_by_cached_key(|samples| (std::cmp::Reverse(samples.len()), rarest(samples)));
    let mut assigned = vec![0; labels.samples()];
    let mut counts = vec![vec![0usize; totals.len()]; folds];
    for samples in patients {
        let (_, rare) = rarest(&samples);
        let crowding = |fold: usize| {
            let share = |stratum: usize| counts[fold][stratum] as f64 / totals[stratum] as f64;
            // Numbers that are not negative are in the same order as their bits.
            (
                counts[fold][rare],
                samples.iter().flat_map(|&s| strata(s)).map(share).sum::<f64>().to_bits(),
            )
        };
        let fold = (0..folds).min_by_key(|&fold| crowding(fold)).unwrap_or(0);
        for sample in samples {
            assigned[sample] = fold;
            strata(sample).for_each(|stratum| counts[fold][stratum] += 1);
        }
    }
    assigned
}

/// Repeated cross-validation. A fold that would test or train on nobody is left out.
pub fn cross_validation(
    outcome: &impl Outcome,
    folds: usize,
    repeats: usize,
    seed: Seed,
) -> Vec<Split> {
    random_folds(&outcome.strata(), folds, 0..repeats, seed)
}

fn random_folds(labels: &Labels, folds: usize, repeats: Range<usize>, seed: Seed) -> Vec<Split> {
    let mut splits = vec![];
    for repeat in repeats {
        let assigned = assign_folds(labels, folds, &mut seed.at(repeat).rng());
        for fold in 0..folds {
            let (test, train) = (0..labels.samples()).partition(|&sample| assigned[sample] == fold);
            splits.push(Split { repeat, fold, train, test });
        }
    }
    splits.retain(|split| !split.test.is_empty() && !split.train.is_empty());
    splits
}

/// Outcomes that say nothing of expression: they move between the whole patients of one cohort, or
/// within a patient whose samples differ. A sample's several outcomes move together.
pub fn permute<Y: Outcome>(outcome: &Y, rng: &mut Rng) -> Y {
    outcome.reassigned(&donors(outcome, rng), outcome.design().clone())
}

/// As [`permute`], but only among the samples that one fold tests, so that the folds stay stratified.
pub(crate) fn permute_within<Y: Outcome>(outcome: &Y, splits: &[Split], rng: &mut Rng) -> Y {
    let mut all: Vec<usize> = (0..outcome.design().samples()).collect();
    for Split { test, .. } in splits {
        let donors = donors(&outcome.subset(test), rng);
        test.iter().zip(donors).for_each(|(&sample, donor)| all[sample] = test[donor]);
    }
    outcome.reassigned(&all, outcome.design().clone())
}

/// For each sample, the one whose outcome it takes.
fn donors(outcome: &impl Outcome, rng: &mut Rng) -> Vec<usize> {
    let design = outcome.design();
    let cohort = |samples: &Vec<usize>| design.cohorts[samples[0]];
    let is_uniform = |samples: &Vec<usize>| samples.iter().all(|&s| outcome.agree(s, samples[0]));
    let (mut uniform, mixed): (Vec<_>, Vec<_>) =
        design.by_patient().into_iter().partition(is_uniform);
    let mut donors: Vec<usize> = (0..design.samples()).collect();
    let mut shuffle = |units: &[&[usize]]| {
        let mut firsts: Vec<usize> = units.iter().map(|unit| unit[0]).collect();
        firsts.shuffle(rng);
        for (unit, donor) in units.iter().zip(firsts) {
            unit.iter().for_each(|&sample| donors[sample] = donor);
        }
    };
    uniform.sort_by_key(cohort);
    for patients in uniform.chunk_by(|a, b| cohort(a) == cohort(b)) {
        shuffle(&patients.iter().map(Vec::as_slice).collect::<Vec<_>>());
    }
    for samples in mixed {
        shuffle(&samples.chunks(1).collect::<Vec<_>>());
    }
    donors
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    fn labels() -> impl Strategy<Value = Labels> {
        prop::collection::vec((0usize..3, 0usize..25), 8..60).prop_map(|samples| {
            let (classes, patients) = samples.into_iter().unzip();
            Labels::new(classes, 3, Design::with_patients(patients))
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn no_patient_is_on_both_sides(labels in labels(), folds in 2usize..6, seed: u64) {
            let splits = cross_validation(&labels, folds, 1, Seed::new(seed));
            let mut tested: Vec<usize> = splits.iter().flat_map(|split| split.test.clone()).collect();
            tested.sort_unstable();
            prop_assert_eq!(tested, (0..labels.samples()).collect::<Vec<_>>());
            for Split { train, test, .. } in splits {
                let trained = labels.subset(&train).design.patients;
                prop_assert!(test.iter().all(|&s| !trained.contains(&labels.design.patients[s])));
            }
        }

        #[test]
        fn classes_are_spread_evenly(labels in labels(), folds in 2usize..6, seed: u64) {
            let labels = Labels::independent(labels.classes().into(), 3);
            for split in cross_validation(&labels, folds, 2, Seed::new(seed)) {
                for (tested, all) in labels.subset(&split.test).counts().into_iter().zip(labels.counts()) {
                    prop_assert!((all / folds..=all.div_ceil(folds)).contains(&tested));
                }
            }
        }

        #[test]
        fn permutation_keeps_each_patients_make_up(labels in labels(), seed: u64) {
            let permuted = permute(&labels, &mut Seed::new(seed).rng());
            for samples in labels.design.by_patient() {
                let (before, after) = (labels.subset(&samples).counts(), permuted.subset(&samples).counts());
                if before.contains(&samples.len()) {
                    prop_assert!(after.contains(&samples.len()));
                } else {
                    prop_assert_eq!(before, after);
                }
            }
        }
    }
}
