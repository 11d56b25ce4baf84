//! The default method: its arithmetic, and what makes it work in another laboratory.

use crate::simulated::normal;
use fewgenes::catalogue;
use fewgenes::classify::Model;
use fewgenes::cohort::{Cohort, Design, Feature, Labels, Training};
use fewgenes::knowledge::Bundled;
use fewgenes::methods::Request;
use fewgenes::pipeline::Predictor;
use fewgenes::progress::Task;
use fewgenes::stats::summary::argmax;
use fewgenes::stats::{Rng, Seed};
use serde::Deserialize;

const GENES: usize = 400;

#[derive(Deserialize)]
struct Samples {
    profiles: Vec<Vec<f32>>,
    classes: Vec<usize>,
    cohorts: Vec<usize>,
}

impl Samples {
    /// `value` is given the gene, the class and the cohort. Classes and cohorts are crossed.
    fn simulate(
        count: usize,
        cohorts: usize,
        seed: u64,
        value: impl Fn(usize, usize, usize, &mut Rng) -> f32,
    ) -> Self {
        let rng = &mut Seed::new(seed).rng();
        let classes: Vec<usize> = (0..count).map(|sample| sample % 2).collect();
        let cohorts: Vec<usize> = (0..count).map(|sample| sample / 2 % cohorts).collect();
        let profile =
            |s: usize| (0..GENES).map(|gene| value(gene, classes[s], cohorts[s], rng)).collect();
        Self { profiles: (0..count).map(profile).collect(), classes, cohorts }
    }

    fn fit(&self, size: usize) -> Predictor {
        self.fit_named(size, |gene| format!("gene{gene}"))
    }

    fn fit_named(&self, size: usize, symbol: fn(usize) -> String) -> Predictor {
        let feature = |gene: usize| Feature {
            id: gene.to_string(),
            symbol: Some(symbol(gene)),
            entrez: None,
        };
        let features = (0..self.profiles[0].len()).map(feature).collect();
        let cohort = Cohort { features, ..Cohort::default() };
        let request = Request { genes: Some(size), ..Request::default() };
        let design =
            Design { cohorts: self.cohorts.clone(), ..Design::independent(self.classes.len()) };
        let labels =
            Labels::new(self.classes.clone(), self.classes.iter().max().unwrap() + 1, design);
        let training = Training::new(self.profiles.iter().map(Vec::as_slice).collect(), labels);
        let recipe = catalogue::recipe(&request, &cohort, &Bundled).unwrap();
        recipe.fit_uncalibrated(&training, Task::unwatched(0)).predictor
    }

    fn accuracy(&self, predictor: &Predictor, change: fn(f32) -> f32) -> f64 {
        let is_right = |(profile, class): &(&Vec<f32>, &usize)| {
            argmax(&predictor.scores(&Vec::from_iter(profile.iter().copied().map(change))))
                == **class
        };
        self.profiles.iter().zip(&self.classes).filter(is_right).count() as f64
            / self.classes.len() as f64
    }
}

/// Genes sit at levels from 4 to 12. Fifty rise in the second class, and fifty fall.
fn expression(gene: usize, class: usize, _: usize, rng: &mut Rng) -> f32 {
    let change = [0.7, -0.7].get(gene / 50).unwrap_or(&0.0);
    4.0 + (gene * 37 % 81) as f32 / 10.0 + change * class as f32 + 0.5 * normal(rng)
}

#[test]
fn it_gives_the_genes_and_scores_of_numpy() {
    #[derive(Deserialize)]
    struct Case {
        #[serde(flatten)]
        samples: Samples,
        genes: Vec<usize>,
        scores: Vec<Vec<f64>>,
    }
    let cases: Vec<Case> = serde_json::from_str(include_str!("../fixtures/ratio.json")).unwrap();
    for Case { samples, genes, scores } in cases {
        let predictor = samples.fit(genes.len());
        assert_eq!(predictor.genes, genes);
        for (profile, expected) in samples.profiles.iter().zip(scores) {
            for (found, expected) in predictor.scores(profile).into_iter().zip(expected) {
                assert!((found - expected).abs() < 2e-3, "{found} is not {expected}");
            }
        }
    }
}

#[test]
fn its_calls_survive_a_shift_and_another_log_base() {
    let predictor = Samples::simulate(60, 1, 1, expression).fit(10);
    let new = Samples::simulate(200, 1, 2, expression);
    let at_home = new.accuracy(&predictor, |value| value);
    assert!(at_home > 0.95, "{at_home}");
    assert_eq!(new.accuracy(&predictor, |value| value - 30.0), at_home);
    assert!(new.accuracy(&predictor, |value| value * std::f32::consts::LN_2) > 0.93);
}

#[test]
fn a_shorter_panel_is_a_prefix_of_different_genes() {
    let samples = Samples::simulate(60, 1, 3, expression);
    let five_probes_a_gene = |probe: usize| format!("gene{}", probe / 5);
    let ten = samples.fit_named(10, five_probes_a_gene).genes;
    for size in 1..10 {
        assert_eq!(samples.fit_named(size, five_probes_a_gene).genes, ten[..size]);
    }
    let genes: std::collections::BTreeSet<usize> = ten.iter().map(|probe| probe / 5).collect();
    assert_eq!(genes.len(), 10);
}

#[test]
fn a_difference_between_cohorts_is_not_taken_for_one_between_classes() {
    let with_batch = |gene: usize, class, cohort: usize, rng: &mut Rng| {
        expression(gene, class, cohort, rng) + if gene >= 300 { 5.0 * cohort as f32 } else { 0.0 }
    };
    let mut samples = Samples::simulate(200, 2, 4, with_batch);
    // Four in five of each cohort have its own class.
    let kept: Vec<usize> =
        (0..200).filter(|&s| samples.classes[s] == samples.cohorts[s] || s < 48).collect();
    samples = Samples {
        profiles: kept.iter().map(|&s| samples.profiles[s].clone()).collect(),
        classes: kept.iter().map(|&s| samples.classes[s]).collect(),
        cohorts: kept.iter().map(|&s| samples.cohorts[s]).collect(),
    };
    let genes = samples.fit(10).genes;
    assert!(genes.iter().all(|&gene| gene < 100), "{genes:?}");
}

#[test]
fn classes_that_coincide_with_cohorts_are_still_told_apart() {
    let mut samples = Samples::simulate(60, 1, 5, expression);
    samples.cohorts = samples.classes.clone();
    assert!(Samples::simulate(200, 1, 6, expression).accuracy(&samples.fit(10), |it| it) > 0.95);
}

#[test]
fn genes_that_all_rise_are_not_set_against_noise() {
    let rising = |gene: usize, class: usize, _, rng: &mut Rng| {
        normal(rng) + if gene < 10 { 2.0 * class as f32 } else { 0.0 }
    };
    let predictor = Samples::simulate(60, 1, 7, rising).fit(10);
    assert!(predictor.genes.iter().all(|&gene| gene < 10), "{:?}", predictor.genes);
    assert!(
        matches!(&predictor.model, Model::Linear(it) if it.weights[1].iter().all(|&w| w > 0.0))
    );
}

#[test]
fn features_in_different_units_count_by_their_effect_size() {
    let unit = |gene: usize| [0.001, 1.0, 1000.0][gene % 3];
    let mixed = |gene: usize, class: usize, _, rng: &mut Rng| {
        let effect = if gene.is_multiple_of(3) && gene < 30 { 3.0 } else { 0.8 };
        unit(gene) * (normal(rng) + effect * [1.0, -1.0][gene % 2] * class as f32)
    };
    let genes = Samples::simulate(80, 1, 8, mixed).fit(10).genes;
    assert!(genes.iter().all(|&gene| gene.is_multiple_of(3) && gene < 30), "{genes:?}");
}
