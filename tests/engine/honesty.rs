//! The promises that every method must keep. A new method joins these tests by being registered.

use crate::simulated::{Population, plan, run};
use fewgenes::catalogue::METHODS;
use fewgenes::classify::CLASSIFIERS;
use fewgenes::dataset::Dataset;
use fewgenes::measure::Measure;
use fewgenes::prepare::{Preparation, Scale};
use fewgenes::report::{predictions_tsv, result_json};
use fewgenes::stats::summary::mean;
use fewgenes::study::Plan;

const NOISE: Population = Population { genes: 200, effect: 0.0 };
const SIGNAL: Population = Population { genes: 100, effect: 1.5 };

/// Three folds and short searches keep the suite quick.
pub fn quick(method: &str) -> Plan {
    let mut plan = Plan { folds: 3, ..plan(method, 1) };
    let settings = METHODS.iter().find(|each| each.id == method).unwrap().settings();
    if settings.iter().any(|setting| setting.key == "generations") {
        plan.request.settings.insert("generations".into(), "15".into());
    }
    for (key, value) in [("pool", "15"), ("size", "3"), ("ranked", "6")] {
        if settings.iter().any(|setting| setting.key == key) {
            plan.request.settings.insert(key.into(), value.into());
        }
    }
    plan
}

fn every_method_and_classifier() -> impl Iterator<Item = Plan> {
    let classifiers = CLASSIFIERS.iter().map(|choice| {
        let mut plan = quick("recommended");
        plan.request.classifier = Some(choice.id.into());
        plan
    });
    METHODS.iter().map(|method| quick(method.id)).chain(classifiers)
}

fn balanced_accuracy(dataset: &Dataset, plan: Plan) -> f64 {
    run(dataset, plan).results.performance.unwrap()[Measure::BalancedAccuracy].estimate
}

#[test]
fn every_method_is_at_chance_on_noise() {
    let datasets: Vec<Dataset> = (0..12).map(|seed| NOISE.dataset(&[24, 16], 1, seed)).collect();
    for method in METHODS {
        let mean =
            mean(datasets.iter().map(|dataset| balanced_accuracy(dataset, quick(method.id))));
        assert!((mean - 0.5).abs() < 0.08, "{}: {mean}", method.id);
    }
}

#[test]
fn every_method_finds_a_real_signal_in_three_classes() {
    let dataset = SIGNAL.dataset(&[24, 18, 18], 1, 1);
    for plan in every_method_and_classifier() {
        let score = balanced_accuracy(&dataset, plan.clone());
        assert!(score > 0.55, "{:?}: {score}", plan.request);
    }
}

/// If anything were learned from a held-out sample, changing it would move its fold-mates.
pub fn assert_no_leak(dataset: &Dataset, plan: &Plan) {
    let mut changed = dataset.clone();
    changed
        .cohort
        .values
        .column_mut(0)
        .iter_mut()
        .zip(1..)
        .for_each(|(value, gene)| *value *= (gene % 7 * 100) as f32);
    let (before, after) =
        (run(dataset, plan.clone()).predictions, run(&changed, plan.clone()).predictions);
    let (before, after) = (before.classes(), after.classes());
    let fold = before.iter().find(|prediction| prediction.sample == 0).unwrap().fold;
    let mates = before.iter().zip(after).filter(|(p, _)| p.fold == fold && p.sample != 0);
    assert!(mates.clone().count() > 0 && before != after);
    mates.for_each(|(before, after)| {
        assert_eq!(before, after, "{:?} {:?}", plan.request, plan.preparation)
    });
}

#[test]
fn no_method_learns_from_a_held_out_sample() {
    let mut dataset = SIGNAL.dataset(&[15, 12], 1, 2);
    dataset.cohort.values.iter_mut().step_by(41).for_each(|value| *value = f32::NAN);
    every_method_and_classifier().for_each(|plan| assert_no_leak(&dataset, &plan));
}

#[test]
fn a_cohort_large_enough_to_share_sums_between_folds_leaks_nothing() {
    let mut dataset = SIGNAL.dataset(&[100, 90], 1, 2);
    assert_no_leak(&dataset, &quick("recommended"));
    // Now only the fold that holds this sample out has no gap to fill.
    dataset.cohort.values[[3, 0]] = f32::NAN;
    assert_no_leak(&dataset, &quick("recommended"));
    dataset.cohort.values.iter_mut().step_by(11).for_each(|value| *value = f32::NAN);
    assert_no_leak(&dataset, &quick("recommended"));
}

#[test]
fn no_preparation_learns_from_a_held_out_sample() {
    let mut dataset = SIGNAL.dataset(&[15, 12], 1, 3);
    let cohort = &mut dataset.cohort;
    cohort.values.mapv_inplace(|value| (value + 5.0).exp2().round());
    cohort.values.iter_mut().step_by(11).for_each(|value| *value = f32::NAN);
    cohort
        .features
        .iter_mut()
        .zip(0..)
        .for_each(|(feature, probe)| feature.symbol = Some(format!("G{}", probe / 2)));
    for (scale, extras) in Scale::ALL.into_iter().flat_map(|scale| [(scale, false), (scale, true)])
    {
        let preparation = Preparation {
            scale: Some(scale),
            collapse_probes: extras,
            quantile: extras,
            adjust: false,
        };
        assert_no_leak(&dataset, &Plan { preparation, ..quick("recommended") });
    }
}

#[test]
fn repeated_patients_do_not_flatter_the_estimate() {
    let score = |change: &dyn Fn(&mut Dataset)| {
        mean((0..10).map(|seed| {
            let mut dataset = NOISE.dataset(&[12, 12], 2, seed);
            change(&mut dataset);
            balanced_accuracy(&dataset, plan("recommended", 2))
        }))
    };
    let unnamed =
        |dataset: &mut Dataset| dataset.cohort.columns.retain(|column| column.name != "patient");
    let unnamed_copies = |dataset: &mut Dataset| {
        unnamed(dataset);
        let values = &mut dataset.cohort.values;
        *values = ndarray::Array2::from_shape_fn(values.dim(), |(gene, sample)| {
            values[[gene, sample / 2 * 2]]
        });
    };
    assert!(score(&unnamed) < 0.6);
    assert!(score(&|_| ()) < 0.6);
    assert!(score(&unnamed_copies) < 0.6);
}

#[test]
fn thread_count_changes_nothing() {
    let dataset = SIGNAL.dataset(&[15, 12], 1, 4);
    let verdict = Plan { permutations: 19, ..quick("recommended") };
    for plan in every_method_and_classifier().chain([verdict]) {
        let [one, three] = [1, 3].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let findings = pool.install(|| run(&dataset, plan.clone()));
            (result_json(&findings), predictions_tsv(&findings))
        });
        assert!(one == three, "{:?}", plan.request);
    }
}

#[test]
fn the_verdict_tells_signal_from_noise() {
    let verdict = |dataset: Dataset| {
        run(&dataset, Plan { permutations: 99, ..plan("recommended", 1) }).results.verdict
    };
    let real = verdict(SIGNAL.dataset(&[15, 15], 1, 5));
    assert_eq!((real.signal, real.p_value, real.permutations), (Some(true), Some(0.01), 99));
    let noise: Vec<_> =
        (0..20).map(|seed| verdict(NOISE.dataset(&[16, 8], 1 + seed as usize % 2, seed))).collect();
    assert!(noise.iter().filter(|verdict| verdict.signal == Some(true)).count() <= 3);
    assert!(mean(noise.iter().map(|verdict| verdict.permutations as f64)) < 50.0, "it stops early");
}
