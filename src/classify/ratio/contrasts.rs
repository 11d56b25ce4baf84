//! How the classes differ in each gene, with the differences between cohorts taken out.

use crate::cohort::{ClassMoments, Training, pick};
use crate::stats::cholesky::Cholesky;
use crate::stats::vector::add_scaled;
use ndarray::Array2;
use std::borrow::Cow;

/// A change of this many standard errors counts half, since the best of many genes is partly luck.
const HALVED_AT: f32 = 4.0;
/// Comparing classes across cohorts has this weight beside comparing them within one. It decides
/// only what no cohort shows by itself.
const ACROSS_COHORTS: f64 = 1e-4;

pub(crate) struct Contrasts<'a> {
    pub training: &'a Training<'a>,
    /// The cohorts' moments, and each sample's place among them.
    cohorts: Vec<Cow<'a, ClassMoments>>,
    places: Vec<usize>,
    /// `changes[class][gene]`: the class's mean less the mean of all samples.
    changes: Vec<Vec<f32>>,
    /// By class: the squared standard error of a change, in units of the gene's variance.
    errors: Vec<f32>,
    /// By gene, within class and cohort.
    pub variances: Vec<f32>,
    pub freedom: f32,
}

impl<'a> Contrasts<'a> {
    pub(crate) fn estimate(training: &'a Training<'a>) -> Self {
        let (members, all) = (training.labels().design.by_cohort(), training.moments());
        let samples = training.samples();
        let mut places = vec![0; samples];
        for (place, members) in members.iter().enumerate() {
            members.iter().for_each(|&sample| places[sample] = place);
        }
        let own = |members: &Vec<usize>| Cow::Owned(training.subset(members).moments().clone());
        let cohorts = match members.len() {
            1 => vec![Cow::Borrowed(all)],
            _ => members.iter().map(own).collect(),
        };
        let cells = cohorts.iter().flat_map(|cohort| present(cohort)).count();
        let freedom = samples.saturating_sub(cells).max(1) as f32;
        let mut variances = vec![f32::MIN_POSITIVE; all.within.len()];
        for cohort in &cohorts {
            add_scaled(&mut variances, 1.0 / freedom, &cohort.within);
        }
        let error = |&count: &usize| 1.0 / count.max(1) as f32 - 1.0 / samples as f32;
        let errors = all.counts.iter().map(error).collect();
        let changes = changes_within(&cohorts, all);
        Self { training, cohorts, places, changes, errors, variances, freedom }
    }

    pub(crate) fn cohort_count(&self) -> usize {
        self.cohorts.len()
    }

    /// The classes that have a sample.
    pub(crate) fn classes(&self) -> Vec<usize> {
        present(self.training.moments()).collect()
    }

    /// Each gene's change in a class, with its squared standard error.
    pub(crate) fn changes(&self, class: usize) -> impl Iterator<Item = (f32, f32)> {
        let error = self.errors[class];
        let genes = self.changes[class].iter().zip(&self.variances);
        genes.map(move |(&change, variance)| (change, error * variance))
    }

    /// A gene's change in a class, as far as it can be believed.
    pub(crate) fn shrunk_change(&self, class: usize, gene: usize) -> f64 {
        shrunk((self.changes[class][gene], self.errors[class] * self.variances[gene])).into()
    }

    /// A gene's level in each cohort, had they all the same mix of classes.
    pub(crate) fn levels(&self, gene: usize) -> impl Iterator<Item = f64> {
        self.cohorts.iter().map(move |cohort| {
            let level = |class: usize| cohort.means[class][gene] - self.changes[class][gene];
            crate::stats::summary::mean(present(cohort).map(|class| level(class).into()))
        })
    }

    /// Each cohort's share, by the size of a balanced cohort that would be as precise.
    pub(crate) fn shares(&self) -> Vec<f64> {
        let size = |cohort: &Cow<ClassMoments>| {
            let classes = present(cohort).count() as f64;
            let error: f64 = present(cohort).map(|class| 1.0 / cohort.counts[class] as f64).sum();
            classes * classes / error
        };
        let total: f64 = self.cohorts.iter().map(size).sum();
        self.cohorts.iter().map(|cohort| size(cohort) / total).collect()
    }

    /// Sample after sample, its distances in these genes from the means of its class in its cohort.
    pub(crate) fn residuals(&self, samples: &[usize], genes: &[usize]) -> Vec<f32> {
        let narrow = |cohort: &Cow<ClassMoments>| {
            Vec::from_iter(cohort.means.iter().map(|it| pick(it, genes)))
        };
        let means = Vec::from_iter(self.cohorts.iter().map(narrow));
        let classes = self.training.labels().classes();
        let mut residuals = Vec::with_capacity(samples.len() * genes.len());
        for &sample in samples {
            let means = &means[self.places[sample]][classes[sample]];
            residuals
                .extend(self.training.values(sample, genes).zip(means).map(|(it, mean)| it - mean));
        }
        residuals
    }
}

#[inline]
pub(crate) fn shrunk((change, error): (f32, f32)) -> f32 {
    let square = change * change;
    change * (square / (square + HALVED_AT * HALVED_AT * error + f32::MIN_POSITIVE))
}

fn present(moments: &ClassMoments) -> impl Iterator<Item = usize> {
    (0..moments.counts.len()).filter(|&class| moments.counts[class] > 0)
}

/// The least-squares effects of class in a model of class plus cohort, which allows for cohorts
/// that lack a class.
fn changes_within(cohorts: &[Cow<ClassMoments>], all: &ClassMoments) -> Vec<Vec<f32>> {
    let gaps = |table: &ClassMoments, class: usize| -> Vec<f32> {
        let means = table.means[class].iter().zip(&table.grand_means);
        means
            .map(|(mean, grand)| if table.counts[class] > 0 { mean - grand } else { 0.0 })
            .collect()
    };
    if cohorts.len() == 1 {
        return (0..all.counts.len()).map(|class| gaps(all, class)).collect();
    }
    let across = [(all, ACROSS_COHORTS)];
    let tables: Vec<_> = cohorts.iter().map(|cohort| (&**cohort, 1.0)).chain(across).collect();
    let product = |table: &ClassMoments, a: usize, b: usize| {
        table.counts[a] as f64 * table.counts[b] as f64 / table.counts.iter().sum::<usize>() as f64
    };
    let classes = all.counts.len();
    let normal = Cholesky::decompose(Array2::from_shape_fn((classes, classes), |(a, b)| {
        let term = |&(table, weight): &(&ClassMoments, f64)| {
            weight * (f64::from(a == b) * table.counts[a] as f64 - product(table, a, b))
        };
        // The first term makes the changes average zero over the samples.
        product(all, a, b)
            + tables.iter().map(term).sum::<f64>()
            + f64::from(a == b && all.counts[a] == 0)
    }));
    let mut changes = vec![vec![0.0; all.within.len()]; classes];
    for (table, weight) in tables {
        for source in present(table) {
            let sum = |class: usize| {
                let own = f64::from(class == source) * table.counts[source] as f64;
                weight * (own - product(table, class, source))
            };
            let sums = (0..classes).map(sum).collect();
            let gaps = gaps(table, source);
            for (changes, factor) in changes.iter_mut().zip(normal.solve(sums)) {
                add_scaled(changes, factor as f32, &gaps);
            }
        }
    }
    changes
}
