//! Several cohorts as one table, on the genes that all of them measure.

use super::Error;
use super::matching::Matcher;
use crate::cohort::{Cohort, Column, Feature, Scale};
use crate::stats::parallel;
use crate::stats::summary::{mean, quantile, standardise};
use ndarray::{Array2, s};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

/// The features that every cohort has, and where.
pub struct Shared {
    pub features: Vec<Feature>,
    /// For each feature, its rows in each cohort.
    rows: Vec<Vec<Vec<usize>>>,
    /// How many features the others would share without each cohort.
    pub without: Vec<usize>,
}

impl Shared {
    /// Cohorts of one platform keep their probes. Any others are matched by gene.
    pub(crate) fn find(cohorts: &[&Cohort]) -> Self {
        let matchers = parallel::map(cohorts, |it| Matcher::new(&it.features));
        let all = || cohorts.iter().flat_map(|cohort| &cohort.features);
        let mut ids = FxHashSet::default();
        let probes = all().filter(|feature| ids.insert(&feature.id)).cloned().collect();
        let by_id = Self::among(probes, cohorts, |at, probe| {
            matchers[at].same_row(probe).into_iter().collect()
        });
        let (mut genes, mut names) = (FxHashSet::default(), FxHashSet::default());
        let (known, unknown): (Vec<_>, Vec<_>) =
            all().partition(|feature| feature.entrez.is_some());
        let genes = (known.into_iter().chain(unknown))
            .filter(|it| {
                it.entrez.is_none_or(|gene| genes.insert(gene))
                    && names.insert(it.name().to_uppercase())
            })
            // Annotation gives some probes a list of genes, which is no name for a row.
            .map(|it| Feature {
                id: if it.name().contains("///") { &it.id } else { it.name() }.into(),
                ..it.clone()
            });
        let by_gene = Self::among(genes.collect(), cohorts, |at, gene| matchers[at].rows_of(gene));
        if by_id.features.len() >= by_gene.features.len().max(1) { by_id } else { by_gene }
    }

    fn among(
        candidates: Vec<Feature>,
        cohorts: &[&Cohort],
        find: impl Fn(usize, &Feature) -> Vec<usize> + Sync,
    ) -> Self {
        let measured = |at: usize, feature: &Feature| {
            let mut rows = find(at, feature);
            rows.retain(|&row| cohorts[at].values.row(row).iter().any(|value| !value.is_nan()));
            rows
        };
        let found: Vec<Vec<Vec<usize>>> = candidates
            .par_iter()
            .map(|feature| (0..cohorts.len()).map(|at| measured(at, feature)).collect())
            .collect();
        let mut shared = Self { features: vec![], rows: vec![], without: vec![0; cohorts.len()] };
        for (feature, rows) in candidates.into_iter().zip(found) {
            let lacking = rows.iter().filter(|rows| rows.is_empty()).count();
            for (count, own) in shared.without.iter_mut().zip(&rows) {
                *count += usize::from(lacking == usize::from(own.is_empty()));
            }
            if lacking == 0 {
                shared.features.push(feature);
                shared.rows.push(rows);
            }
        }
        shared
    }

    /// Of several rows for a gene, each sample has its own brightest, as a new patient would.
    pub(crate) fn combine(self, cohorts: &[&Cohort]) -> Cohort {
        let samples: Vec<String> = cohorts.iter().flat_map(|it| it.samples.clone()).collect();
        let mut values = vec![0.0; self.features.len() * samples.len()];
        values.par_chunks_mut(samples.len()).zip(&self.rows).for_each(|(values, rows)| {
            let mut values = values.iter_mut();
            for (cohort, rows) in cohorts.iter().zip(rows) {
                for ((sample, scale), value) in cohort.scales.iter().enumerate().zip(&mut values) {
                    *value =
                        brightest(rows.iter().map(|&row| cohort.values[(row, sample)]), *scale);
                }
            }
        });
        Cohort {
            values: Array2::from_shape_vec((self.features.len(), samples.len()), values)
                .expect("a value for each pair"),
            features: self.features,
            samples,
            columns: Column::all_stacked(cohorts.iter().copied()),
            gene_sets: cohorts[0].gene_sets.clone(),
            scales: cohorts.iter().flat_map(|it| it.scales.clone()).collect(),
            ..Cohort::default()
        }
    }
}

fn brightest(values: impl Iterator<Item = f32>, scale: Scale) -> f32 {
    let brightness =
        |value: f32| if scale == Scale::Ct && value > 0.0 { 1.0 / value } else { value };
    let present = values.filter(|value| !value.is_nan());
    present.max_by(|&a, &b| brightness(a).total_cmp(&brightness(b))).unwrap_or(f32::NAN)
}

/// Samples of one name in two cohorts were taken for different ones. If most genes rise and fall
/// together across them they are the same, and a test on one cohort would be a test on the other.
pub(crate) fn check_namesakes(whole: &Cohort, names: &[(&str, usize)]) -> Result<(), Error> {
    const FEWEST_NAMESAKES: usize = 6;
    const GENES: usize = 500;
    const ALIKE: f64 = 0.6;
    let mut samples = whole.samples.iter().enumerate();
    let renamed: Vec<FxHashMap<&str, usize>> = (names.iter())
        .map(|&(name, size)| {
            let own = samples.by_ref().take(size);
            own.filter_map(|(at, sample)| Some((sample.strip_prefix(name)?.strip_prefix('/')?, at)))
                .collect()
        })
        .collect();
    let step = whole.features.len().div_ceil(GENES);
    let profile = |sample: usize| {
        let mut values = whole.values.slice(s![..;step, sample]).to_vec();
        whole.scales[sample].transform(&mut values);
        let level = mean(values.iter().filter(|it| !it.is_nan()).map(|&it| it.into()));
        values.into_iter().map(|value| f64::from(value) - level).collect::<Vec<f64>>()
    };
    for (b, a) in (0..names.len()).flat_map(|b| (0..b).map(move |a| (b, a))) {
        let mut pairs: Vec<_> = renamed[a]
            .iter()
            .filter_map(|(name, &first)| Some([first, *renamed[b].get(name)?]))
            .collect();
        pairs.sort_unstable();
        if pairs.len() < FEWEST_NAMESAKES || whole.features.len() < GENES / 10 {
            continue;
        }
        let pairs: Vec<_> = pairs.into_iter().map(|pair| pair.map(profile)).collect();
        let correlation = |gene: usize| {
            let side = |at: usize| Vec::from_iter(pairs.iter().map(|pair| pair[at][gene]));
            let [first, second] = [0, 1].map(|at| standardise(&side(at)).1);
            mean(first.iter().zip(second).map(|(a, b)| a * b))
        };
        if quantile(&mut (0..pairs[0][0].len()).map(correlation).collect::<Vec<_>>(), 0.5) > ALIKE {
            return Err(Error::SameSamples([a, b].map(|at| names[at].0.into())));
        }
    }
    Ok(())
}
