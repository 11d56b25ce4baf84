//! Made-up cohorts with a known truth.

use fewgenes::cohort::{Cohort, Column, Feature, UserGeneSet};
use fewgenes::dataset::Dataset;
use fewgenes::knowledge::Bundled;
use fewgenes::progress::Unwatched;
use fewgenes::stats::{Rng, Seed};
use fewgenes::study::{Findings, Plan, RunHistory, Study};
use ndarray::Array2;
use rand::RngExt;

/// Genes come in modules of this size, which are correlated and also serve as pathways.
pub const MODULE: usize = 10;
const CORRELATION: f32 = 0.2;

/// Each class but the first raises the genes of its own module by `effect` standard deviations.
#[derive(Clone, Copy)]
pub struct Population {
    pub genes: usize,
    pub effect: f32,
}

pub fn normal(rng: &mut Rng) -> f32 {
    let (radius, turn) = (1.0 - rng.random::<f32>(), rng.random::<f32>());
    (-2.0 * radius.ln()).sqrt() * (std::f32::consts::TAU * turn).cos()
}

impl Population {
    pub fn profile(&self, class: usize, rng: &mut Rng) -> Vec<f32> {
        let mut profile = Vec::with_capacity(self.genes);
        for module in 0..self.genes / MODULE {
            let shift = if module + 1 == class { self.effect } else { 0.0 };
            let shared = shift + CORRELATION.sqrt() * normal(rng);
            profile.extend((0..MODULE).map(|_| shared + (1.0 - CORRELATION).sqrt() * normal(rng)));
        }
        profile
    }

    /// Each patient gives `copies` nearly equal samples.
    pub fn dataset(&self, class_sizes: &[usize], copies: usize, seed: u64) -> Dataset {
        let rng = &mut Seed::new(seed).named("cohort").rng();
        let classes = class_sizes.iter().enumerate().flat_map(|(class, &size)| vec![class; size]);
        let patients: Vec<_> = classes.map(|class| (class, self.profile(class, rng))).collect();
        let samples = patients.len() * copies;
        let value =
            |(gene, sample): (usize, usize)| patients[sample / copies].1[gene] + 0.01 * normal(rng);
        let column = |name: &str, value: &dyn Fn(usize) -> String| Column {
            name: name.into(),
            values: (0..samples).map(|sample| Some(value(sample / copies))).collect(),
        };
        let gene_set = |module: usize| UserGeneSet {
            name: format!("module{module}"),
            description: String::new(),
            members: (0..MODULE).map(|gene| format!("gene{}", module * MODULE + gene)).collect(),
        };
        let cohort = Cohort {
            values: Array2::from_shape_fn((self.genes, samples), value),
            features: (0..self.genes)
                .map(|gene| Feature { id: format!("gene{gene}"), ..Feature::default() })
                .collect(),
            samples: (0..samples).map(|sample| format!("sample{sample}")).collect(),
            columns: vec![
                column("class", &|patient| format!("class{}", patients[patient].0)),
                column("patient", &|patient| format!("patient{patient}")),
            ],
            gene_sets: (0..self.genes / MODULE).map(gene_set).collect(),
            ..Cohort::default()
        };
        Dataset { cohort, ..Dataset::default() }
    }
}

/// Several samples of each patient, with this correlation between them.
#[derive(Clone, Copy)]
pub struct Repeats {
    pub samples: usize,
    pub correlation: f32,
}

impl Population {
    /// Nothing but the values says which samples are one patient's.
    pub fn repeated(&self, class_sizes: &[usize], repeats: Repeats, seed: u64) -> Dataset {
        let mut dataset = self.dataset(class_sizes, repeats.samples, seed);
        dataset.cohort.columns.truncate(1);
        let rng = &mut Seed::new(seed).named("repeats").rng();
        let (shared, own) = (repeats.correlation.sqrt(), (1.0 - repeats.correlation).sqrt());
        for mut sample in dataset.cohort.values.columns_mut() {
            let pairs = sample.iter_mut().zip(self.profile(0, rng));
            pairs.for_each(|(value, noise)| *value = shared * *value + own * noise);
        }
        dataset
    }
}

/// The default plan for a simulated cohort, without the permutation test.
pub fn plan(method: &str, repeats: usize) -> Plan {
    let mut plan = Plan { repeats, permutations: 0, ..Plan::default() };
    plan.question.outcome_mut().name = "class".into();
    plan.request.method = Some(method.into());
    plan
}

pub fn run(dataset: &Dataset, plan: Plan) -> Findings {
    let study = Study::new(dataset, plan, &Bundled).unwrap();
    study.run(&mut RunHistory::default(), &Unwatched, &|_| ()).unwrap()
}

/// What a sequencer makes of a cohort of noise whose second class is read `depth` times as deeply.
#[derive(Clone, Copy)]
pub struct Sequencing {
    pub genes: usize,
    /// The median gene's reads in the first class.
    pub reads: f32,
    pub depth: f32,
    /// As log2(count + 1), to two decimals.
    pub is_logged: bool,
}

impl Sequencing {
    pub fn dataset(&self, class_sizes: [usize; 2], seed: u64) -> Dataset {
        let mut dataset =
            Population { genes: self.genes, effect: 0.0 }.dataset(&class_sizes, 1, seed);
        let rng = &mut Seed::new(seed).named("reads").rng();
        let depth = |sample| {
            (0.15 * normal(rng)).exp() * if sample < class_sizes[0] { 1.0 } else { self.depth }
        };
        let depths: Vec<f32> = (0..dataset.cohort.samples.len()).map(depth).collect();
        for mut gene in dataset.cohort.values.rows_mut() {
            let usual = self.reads * (1.5 * normal(rng)).exp();
            for (value, depth) in gene.iter_mut().zip(&depths) {
                let count = poisson(usual * depth * (0.3 * *value).exp(), rng);
                *value = if self.is_logged {
                    ((count + 1.0).log2() * 100.0).round() / 100.0
                } else {
                    count
                };
            }
        }
        dataset
    }
}

fn poisson(mean: f32, rng: &mut Rng) -> f32 {
    if mean > 50.0 {
        return (mean + mean.sqrt() * normal(rng)).round().max(0.0);
    }
    let arrivals =
        std::iter::successors(Some(0.0), |time| Some(time - (1.0 - rng.random::<f32>()).ln()));
    arrivals.skip(1).take_while(|&time| time < mean).count() as f32
}
