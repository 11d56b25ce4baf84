//! A simulated cohort of logged values, the same on every platform.

use crate::files;
use fewgenes::cohort::{Labels, Training};
use fewgenes::dataset::Dataset;
use fewgenes::knowledge::{Bundled, Tables};
use fewgenes::stats::survival::Observation;
use fewgenes::stats::{Rng, Seed};
use rand::RngExt;
use std::cell::OnceCell;

/// Genes are correlated within each of this many modules.
const MODULES: usize = 40;
/// Of each binary outcome, with effects that fall from one standard deviation.
const INFORMATIVE_GENES: usize = 50;
pub const OUTCOMES: usize = 3;

pub struct Simulated {
    /// One for each sample, to three decimals so that text holds them exactly.
    pub profiles: Vec<Vec<f32>>,
    /// Real symbols, as far as they go, so that the genes have pathways.
    pub genes: Vec<String>,
    dataset: OnceCell<Dataset>,
}

/// 0 or 1.
pub fn class(sample: usize, outcome: usize) -> usize {
    sample >> outcome & 1
}

fn nearly_normal(rng: &mut Rng) -> f32 {
    let quarters = rng.random::<u64>().to_le_bytes().into_iter().map(f32::from);
    (quarters.sum::<f32>() - 1020.0) / 209.0
}

impl Simulated {
    /// `size` is like `100x12600`: samples, then genes.
    pub fn of(size: &str) -> Self {
        let count = |text: &str| text.parse::<usize>().expect("a size is like 100x12600");
        let (samples, genes) = size.split_once('x').unwrap_or_default();
        let (samples, genes, rng) = (count(samples), count(genes), &mut Seed::new(1).rng());
        let levels: Vec<f32> = (0..genes).map(|_| rng.random_range(4.0..10.0)).collect();
        let profile = |sample: usize| {
            let modules: [f32; MODULES] = std::array::from_fn(|_| nearly_normal(rng));
            let value = |(gene, level): (usize, &f32)| {
                let (outcome, rank) = (gene / INFORMATIVE_GENES, gene % INFORMATIVE_GENES);
                let is_raised = outcome < OUTCOMES && class(sample, outcome) == 1;
                let effect = f32::from(is_raised) * (1.0 - 0.01 * rank as f32);
                let noise = 0.5 * modules[gene % MODULES] + 0.866 * nearly_normal(rng);
                (1000.0 * (level + effect + noise)).round() / 1000.0
            };
            levels.iter().enumerate().map(value).collect()
        };
        let profiles = (0..samples).map(profile).collect();
        Self { profiles, genes: names(genes), dataset: OnceCell::new() }
    }

    pub fn samples(&self) -> usize {
        self.profiles.len()
    }

    /// For the first outcome.
    pub fn training(&self) -> Training<'_> {
        let classes = (0..self.samples()).map(|sample| class(sample, 0)).collect();
        let profiles = self.profiles.iter().map(Vec::as_slice).collect();
        Training::new(profiles, Labels::independent(classes, 2))
    }

    /// Years of follow-up. Events come sooner in the first outcome's second class, and about a
    /// third of the samples are censored.
    pub fn follow_up(&self) -> Vec<Observation> {
        let rng = &mut Seed::new(2).rng();
        let observe = |sample: usize| {
            let mean_years = [8.0, 2.0][class(sample, 0)];
            let event = -mean_years * libm::log(1.0 - rng.random::<f64>());
            let last_seen = rng.random_range(0.0..13.0);
            (event.min(last_seen), event <= last_seen)
        };
        (0..self.samples()).map(observe).collect()
    }

    pub fn dataset(&self) -> &Dataset {
        let texts = || [files::expression(self), files::samples(self)].map(String::into_bytes);
        self.dataset
            .get_or_init(|| files::open(&files::inputs(texts())).expect("the files are sound"))
    }
}

fn names(count: usize) -> Vec<String> {
    let tables = Tables::new(&Bundled);
    let symbols = tables.official_symbols().expect("the symbols are bundled").map(String::from);
    symbols.chain((1..).map(|number| format!("NOVEL{number}"))).take(count).collect()
}
