//! Simulated samples for the jobs to work on.

use fewgenes::cohort::{Labels, Training};
use fewgenes::stats::Seed;
use rand::RngExt;

const INFORMATIVE_GENES: usize = 50;

/// Two classes of equal size, which differ by one standard deviation in the first few genes.
pub fn two_classes(samples: usize, genes: usize) -> Training<'static> {
    let mut rng = Seed::new(1).rng();
    let classes: Vec<usize> = (0..samples).map(|sample| sample % 2).collect();
    let profile = |&class: &usize| -> &'static [f32] {
        let value = |gene| {
            let nearly_normal = (0..12).map(|_| rng.random::<f32>()).sum::<f32>() - 6.0;
            nearly_normal + if gene < INFORMATIVE_GENES { class as f32 } else { 0.0 }
        };
        (0..genes).map(value).collect::<Vec<_>>().leak()
    };
    Training::new(classes.iter().map(profile).collect(), Labels::independent(classes, 2))
}
