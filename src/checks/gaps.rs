//! Genes that are missing in one class far more often than in the others.

use crate::cohort::{Cohort, Target};
use crate::stats::parallel;
use crate::stats::summary::ratio;
use statrs::distribution::{ChiSquared, ContinuousCDF};

/// The chance of naming any gene where the gaps fall at random.
const LEVEL: f64 = 0.05;
/// With fewer gaps, or fewer values, the test's approximation fails.
const FEWEST: f64 = 5.0;

/// By the Cochran-Mantel-Haenszel test of each class against the rest within cohorts, counting
/// patients, with Bonferroni's correction. The plainest come first.
pub(super) fn following_the_outcome(cohort: &Cohort, target: &Target) -> Vec<String> {
    let (labels, design) = (&target.labels, &target.labels.design);
    let (classes, cohorts) = (labels.classes(), design.by_cohort());
    let patients_a_sample = design.by_patient().len() as f64 / classes.len() as f64;
    // Of two classes, the second says no more than the first.
    let tested = if labels.class_count == 2 { 1 } else { labels.class_count };
    let statistic = |gene: usize| {
        let values = cohort.values.row(gene);
        let is_gap = |&&sample: &&usize| values[target.samples[sample]].is_nan();
        let all_gaps = cohorts.iter().flatten().filter(is_gap).count() as f64;
        let of_class = |class: usize| {
            let (mut excess, mut variance) = (0.0, 0.0);
            for samples in &cohorts {
                let own = || samples.iter().filter(|&&sample| classes[sample] == class);
                let [size, members, gaps, own_gaps] = [
                    samples.len(),
                    own().count(),
                    samples.iter().filter(is_gap).count(),
                    own().filter(is_gap).count(),
                ]
                .map(|it| it as f64);
                excess += own_gaps - gaps * members / size;
                variance += ratio(
                    members * (size - members) * gaps * (size - gaps),
                    size * size * (size - 1.0),
                );
            }
            ratio((excess.abs() - 0.5).max(0.0).powi(2), variance) * patients_a_sample
        };
        (all_gaps.min(classes.len() as f64 - all_gaps) >= FEWEST)
            .then(|| ((0..tested).map(of_class).fold(0.0, f64::max), gene))
    };
    let mut found: Vec<(f64, usize)> =
        parallel::times(cohort.features.len(), statistic).into_iter().flatten().collect();
    let (tests, chance) = (
        (found.len() * tested) as f64,
        ChiSquared::new(1.0).expect("one degree of freedom is valid"),
    );
    found.retain(|&(statistic, _)| chance.sf(statistic) * tests < LEVEL);
    found.sort_by(|a, b| b.0.total_cmp(&a.0));
    found.into_iter().map(|(_, gene)| cohort.features[gene].name().into()).collect()
}
