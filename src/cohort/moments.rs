//! Each gene's means and spread by class: one pass that every ranker and scaler shares.

use super::Labels;
use crate::stats::parallel;
use crate::stats::vector::add_scaled;

/// A gene that is constant within each class gets this share of its variance between them.
const FLATTEST: f32 = 1e-3;
/// Merging the sums of a part costs as much as reading this many profiles for each class.
const SAMPLES_A_MERGE: usize = 6;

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
}

impl ClassMoments {
    pub(super) fn compute(profiles: &[&[f32]], labels: &Labels) -> Self {
        Self::across(Sums::by_class(
            profiles,
            labels.classes(),
            labels.class_count,
            0..profiles.len(),
        ))
    }

    fn across(classes: Vec<Sums>) -> Self {
        let mut all = Sums::empty(classes[0].means.len());
        let mut within = all.squares.clone();
        for class in &classes {
            all.merge_means(class);
            add_scaled(&mut within, 1.0, &class.squares);
        }
        let (merged, grand_means, between) = (all.count as f32, all.means, all.squares);
        let (counts, means) = classes.into_iter().map(|class| (class.count, class.means)).unzip();
        let pooled = |(within, between): (&f32, &f32)| {
            ((within + FLATTEST * between) / merged + f32::MIN_POSITIVE).sqrt()
        };
        let pooled_deviations = within.iter().zip(&between).map(pooled).collect();
        Self { counts, means, grand_means, within, between, pooled_deviations }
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
        let sums = |[_, test]: &[&[usize]; 2]| {
            Sums::by_class(profiles, labels.classes(), classes, test.iter().copied())
        };
        (is_partition && samples >= SAMPLES_A_MERGE * folds.len() * classes)
            .then(|| Self(parallel::map(folds, sums)))
    }

    /// The other parts are added up. Subtracting this one from a total would leave a trace of it
    /// in the rounding.
    pub(crate) fn without(&self, part: usize) -> ClassMoments {
        let merged = |class: usize| {
            let mut all = Sums::empty(self.0[0][0].means.len());
            for other in (0..self.0.len()).filter(|&other| other != part) {
                all.merge_means(&self.0[other][class]);
                add_scaled(&mut all.squares, 1.0, &self.0[other][class].squares);
            }
            all
        };
        ClassMoments::across((0..self.0[0].len()).map(merged).collect())
    }
}

/// Each gene's mean over some samples, and its sum of squares about that.
struct Sums {
    count: usize,
    means: Vec<f32>,
    squares: Vec<f32>,
}

impl Sums {
    fn empty(genes: usize) -> Self {
        Self { count: 0, means: vec![0.0; genes], squares: vec![0.0; genes] }
    }

    fn by_class(
        profiles: &[&[f32]],
        labels: &[usize],
        classes: usize,
        samples: impl Iterator<Item = usize>,
    ) -> Vec<Self> {
        let mut members = vec![vec![]; classes];
        samples.for_each(|sample| members[labels[sample]].push(profiles[sample]));
        let genes = profiles.first().map_or(0, |profile| profile.len());
        members.iter().map(|members| Self::over(members, genes)).collect()
    }

    /// Sums distances from the first profile, since raw squares would cancel in single precision.
    fn over(profiles: &[&[f32]], genes: usize) -> Self {
        let mut sums = Self { count: profiles.len(), ..Self::empty(genes) };
        let Some((origin, others)) = profiles.split_first() else { return sums };
        let (origin, totals, squares) =
            (&origin[..genes], &mut sums.means[..genes], &mut sums.squares[..genes]);
        // Four profiles a pass quarter the loads and stores; the origin pads at no distance.
        for group in others.chunks(4) {
            let row = |place: usize| &group.get(place).unwrap_or(&origin)[..genes];
            let (a, b, c, d) = (row(0), row(1), row(2), row(3));
            for i in 0..genes {
                let [a, b, c, d] =
                    [a[i] - origin[i], b[i] - origin[i], c[i] - origin[i], d[i] - origin[i]];
                totals[i] += (a + b) + (c + d);
                squares[i] += (a * a + b * b) + (c * c + d * d);
            }
        }
        for ((total, squares), origin) in totals.iter_mut().zip(squares).zip(origin) {
            let shift = *total / profiles.len() as f32;
            *squares = (*squares - *total * shift).max(0.0);
            *total = origin + shift;
        }
        sums
    }

    /// Adds the squares between the two means, and not the other's own. A constant gene is left
    /// with exactly no spread.
    fn merge_means(&mut self, other: &Self) {
        if other.count == 0 {
            return;
        }
        let merged = self.count as f32;
        let share = other.count as f32 / (merged + other.count as f32);
        for ((own, squares), mean) in self.means.iter_mut().zip(&mut self.squares).zip(&other.means)
        {
            let gap = mean - *own;
            *own += share * gap;
            *squares += merged * share * gap * gap;
        }
        self.count += other.count;
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use super::*;
    use crate::cohort::{Outcome, pick};
    use crate::stats::Seed;
    use rand::RngExt;

    #[test]
    fn merged_parts_give_a_folds_moments_and_hold_nothing_of_the_part_left_out() {
        let rng = &mut Seed::new(1).rng();
        let mut row = |_| [7.3, rng.random_range(990.0..1010.0), rng.random_range(-1.0..1.0)];
        let mut rows: Vec<[f32; 3]> = (0..90).map(&mut row).collect();
        // The third class has one sample, so most parts lack it.
        let labels =
            Labels::independent((0..90).map(|it| if it == 1 { 2 } else { it % 2 }).collect(), 3);
        let sides = |fold: usize| (0..90).partition(|sample| sample % 5 != fold);
        let sides: Vec<(Vec<usize>, Vec<usize>)> = (0..5).map(sides).collect();
        let folds = Vec::from_iter(sides.iter().map(|(train, test)| [&train[..], test]));
        let first_fold = |rows: &[[f32; 3]]| {
            let rows = Vec::from_iter(rows.iter().map(|row| &row[..]));
            assert!(PartSums::compute(&rows, &labels, &folds[1..]).is_none());
            let direct =
                ClassMoments::compute(&pick(&rows, folds[0][0]), &labels.subset(folds[0][0]));
            (PartSums::compute(&rows, &labels, &folds).unwrap().without(0), direct)
        };
        let all = |it: &ClassMoments| {
            [it.means.concat(), it.within.clone(), it.between.clone(), it.grand_means.clone()]
                .concat()
        };
        let (merged, direct) = first_fold(&rows);
        assert_eq!(
            (&merged.counts, merged.within[0], merged.between[0]),
            (&direct.counts, 0.0, 0.0)
        );
        for (merged, direct) in all(&merged).into_iter().zip(all(&direct)) {
            assert!((merged - direct).abs() <= 1e-3 * direct.abs(), "{merged} is not {direct}");
        }
        rows[0] = [f32::NAN, 1e30, 0.0];
        assert_eq!(all(&first_fold(&rows).0), all(&merged));
    }
}
