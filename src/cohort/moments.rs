//! Each gene's means and spread by class: one pass that every ranker and scaler shares.

use super::Labels;
use super::sums::Sums;
use crate::stats::parallel;
use crate::stats::vector::add_scaled;

/// A gene that is constant within each class gets this share of its variance between them.
const FLATTEST: f32 = 1e-3;
/// Merging the sums of a part costs as much as reading this many profiles for each class.
const SAMPLES_A_MERGE: usize = 6;

/// A missing value counts as the mean of its gene.
#[derive(Clone, Debug)]
pub struct ClassMoments {
    /// Samples in each class.
    pub counts: Vec<usize>,
    /// `means[class][gene]`; zero for a class with no sample.
    pub means: Vec<Vec<f32>>,
    pub grand_means: Vec<f32>,
    /// Sums of squares within and between classes, by gene.
    pub within: Vec<f32>,
    pub between: Vec<f32>,
    /// The spread within classes, by gene. Never zero for a gene that varies at all.
    pub pooled_deviations: Vec<f32>,
    /// By gene, how many samples have a value. Empty where none lacks any.
    pub(crate) present: Vec<f32>,
}

impl ClassMoments {
    pub(super) fn compute(profiles: &[&[f32]], labels: &Labels) -> Self {
        Self::across(by_class(profiles, labels, 0..profiles.len()))
    }

    fn across(mut classes: Vec<Sums>) -> Self {
        let pooled = |classes: &[Sums]| {
            let mut all = Sums::empty(classes[0].means.len());
            classes.iter().for_each(|class| all.merge_means(class));
            all
        };
        let mut all = pooled(&classes);
        let present = std::mem::take(&mut all.present);
        if !present.is_empty() {
            classes.iter_mut().for_each(|class| class.fill(&all.means));
            all = pooled(&classes);
        }
        let mut within = vec![0.0; all.means.len()];
        classes.iter().for_each(|class| add_scaled(&mut within, 1.0, &class.squares));
        let (merged, grand_means, between) = (all.count as f32, all.means, all.squares);
        let (counts, means) = classes.into_iter().map(|class| (class.count, class.means)).unzip();
        let pooled = |(within, between): (&f32, &f32)| {
            ((within + FLATTEST * between) / merged + f32::MIN_POSITIVE).sqrt()
        };
        let pooled_deviations = within.iter().zip(&between).map(pooled).collect();
        Self { counts, means, grand_means, within, between, pooled_deviations, present }
    }

    /// The standard deviation over all samples.
    pub(crate) fn deviation(&self, gene: usize) -> f32 {
        let freedom = self.counts.iter().sum::<usize>().max(2) - 1;
        ((self.within[gene] + self.between[gene]) / freedom as f32).sqrt()
    }
}

/// The sums of each part of a cross-validation. Every fold's moments follow from them, so the
/// matrix is read once and not once a fold.
pub(crate) struct PartSums(Vec<Vec<Sums>>);

impl PartSums {
    /// Each fold lists its training samples and its tested ones. None unless every sample is tested
    /// in one fold and trained on in all the others, or if the parts are too small to save time.
    pub(crate) fn compute(
        profiles: &[&[f32]],
        labels: &Labels,
        folds: &[[&[usize]; 2]],
    ) -> Option<Self> {
        let (samples, classes) = (profiles.len(), labels.class_count);
        let mut tests = vec![0; samples];
        folds.iter().flat_map(|[_, test]| *test).for_each(|&sample| tests[sample] += 1);
        let is_partition = tests.iter().all(|&count| count == 1)
            && folds.iter().all(|[train, test]| train.len() + test.len() == samples);
        let sums = |[_, test]: &[&[usize]; 2]| by_class(profiles, labels, test.iter().copied());
        (is_partition && samples >= SAMPLES_A_MERGE * folds.len() * classes)
            .then(|| Self(parallel::map(folds, sums)))
    }

    /// The other parts are added up. Subtracting this one from a total would leave a trace of it
    /// in the rounding.
    pub(crate) fn without(&self, part: usize) -> ClassMoments {
        let merged = |class: usize| {
            let mut all = Sums::empty(self.0[0][0].means.len());
            for other in (0..self.0.len()).filter(|&other| other != part) {
                all.merge(&self.0[other][class]);
            }
            all
        };
        ClassMoments::across((0..self.0[0].len()).map(merged).collect())
    }
}

fn by_class(
    profiles: &[&[f32]],
    labels: &Labels,
    samples: impl Iterator<Item = usize>,
) -> Vec<Sums> {
    let mut members = vec![vec![]; labels.class_count];
    samples.for_each(|sample| members[labels.classes()[sample]].push(profiles[sample]));
    let genes = profiles.first().map_or(0, |profile| profile.len());
    members.iter().map(|members| Sums::over(members, genes)).collect()
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use super::*;
    use crate::cohort::{Outcome, pick};
    use crate::stats::Seed;
    use crate::stats::summary::mean;
    use rand::RngExt;

    /// The first gene is constant, and the third class has one sample, so most parts lack it.
    #[test]
    fn merged_parts_give_a_folds_moments_and_hold_nothing_of_the_part_left_out() {
        let rng = &mut Seed::new(1).rng();
        let labels =
            Labels::independent((0..90).map(|it| if it == 1 { 2 } else { it % 2 }).collect(), 3);
        let sides = |fold: usize| (0..90).partition(|sample| sample % 5 != fold);
        let sides: Vec<(Vec<usize>, Vec<usize>)> = (0..5).map(sides).collect();
        let folds = Vec::from_iter(sides.iter().map(|(train, test)| [&train[..], test]));
        let all = |it: &ClassMoments| {
            [it.means.concat(), it.within.clone(), it.between.clone(), it.grand_means.clone()]
                .concat()
        };
        let first_fold = |rows: &[[f32; 3]]| {
            let rows = Vec::from_iter(rows.iter().map(|row| &row[..]));
            assert!(PartSums::compute(&rows, &labels, &folds[1..]).is_none());
            PartSums::compute(&rows, &labels, &folds).unwrap().without(0)
        };
        for missing in [0.0, 0.02, 0.4] {
            let mut row = |_| {
                [7.3, rng.random_range(90.0..110.0), rng.random_range(-1.0..1.0)]
                    .map(|it| if rng.random_bool(missing) { f32::NAN } else { it })
            };
            let mut rows: Vec<[f32; 3]> = (0..90).map(&mut row).collect();
            let (merged, mut filled) = (first_fold(&rows), pick(&rows, folds[0][0]));
            for gene in 0..3 {
                let present = filled.iter().map(|row| row[gene].into());
                let mean = mean(present.filter(|it: &f64| !it.is_nan())) as f32;
                filled.iter_mut().filter(|row| row[gene].is_nan()).for_each(|row| row[gene] = mean);
            }
            let filled = Vec::from_iter(filled.iter().map(|row| &row[..]));
            let direct = ClassMoments::compute(&filled, &labels.subset(folds[0][0]));
            assert_eq!(
                (&merged.counts, merged.within[0], merged.between[0], merged.present.is_empty()),
                (&direct.counts, 0.0, 0.0, missing == 0.0)
            );
            for (merged, direct) in all(&merged).into_iter().zip(all(&direct)) {
                assert!((merged - direct).abs() <= 1e-3 * direct.abs(), "{merged} is not {direct}");
            }
            rows[0] = [f32::NAN, 1e30, 0.0];
            assert_eq!(all(&first_fold(&rows)), all(&merged));
        }
    }
}
