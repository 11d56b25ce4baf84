//! Agreement with R and scikit-learn. `tools/expected` has the scripts that wrote the fixtures.

use fewgenes::classify::{Classifier, Linear, Logistic, Model};
use fewgenes::cohort::{Labels, Training};
use fewgenes::measure::{ClassCall, Measure, Performance, Prediction, Stability};
use fewgenes::select::{elastic_net::Path, moderated::moderated_f};
use fewgenes::stats::significance::{BlockAnova, corrected_resampled_t};
use fewgenes::stats::{Seed, summary};
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::sync::LazyLock;

static R: LazyLock<Value> =
    LazyLock::new(|| include_str!("../fixtures/numerics.json").parse().unwrap());
static SKLEARN: LazyLock<Value> =
    LazyLock::new(|| include_str!("../fixtures/measures.json").parse().unwrap());
static PROFILES: LazyLock<Vec<Vec<f32>>> = LazyLock::new(|| get(&R["profiles"]));
const PANEL: [usize; 6] = [0, 1, 2, 3, 4, 5];

pub fn get<T: DeserializeOwned>(value: &Value) -> T {
    T::deserialize(value).unwrap()
}

/// With two classes, the second of the three against the rest.
fn training(class_count: usize) -> Training<'static> {
    let classes: Vec<usize> = get(&R["classes"]);
    let classes = classes.into_iter().map(|class| class % class_count).collect();
    Training::new(
        PROFILES.iter().map(Vec::as_slice).collect(),
        Labels::independent(classes, class_count),
    )
}

#[track_caller]
pub fn assert_close<T: Copy + Into<f64>>(actual: &[T], expected: &Value, tolerance: f64) {
    let expected: Vec<f64> = expected.as_f64().map_or_else(|| get(expected), |one| vec![one]);
    assert_eq!(actual.len(), expected.len());
    for (&actual, expected) in actual.iter().zip(expected) {
        let actual = actual.into();
        assert!(
            (actual - expected).abs() <= tolerance * expected.abs().max(1.0),
            "{actual} is not {expected}"
        );
    }
}

fn linear(classifier: Classifier, class_count: usize) -> Linear {
    match classifier.fit(&training(class_count).panel(&PANEL), Seed::new(0)) {
        Model::Linear(linear) => linear,
        other => panic!("{other:?} is not linear"),
    }
}

#[test]
fn lda_gives_the_posteriors_of_mass() {
    let (panel, model) = (training(3).panel(&PANEL), linear(Classifier::Lda, 3));
    for sample in 0..panel.samples() {
        let mut scores = model.scores(&panel.sample(sample).collect::<Vec<_>>());
        summary::softmax(&mut scores);
        assert_close(&scores, &R["lda"][sample], 1e-4);
    }
}

#[test]
fn shrinkage_lda_gives_the_weights_of_scikit_learn() {
    for (class, weights) in linear(Classifier::ShrinkageLda, 3).weights.iter().enumerate() {
        assert_close(weights, &SKLEARN["shrinkage_lda"][class], 1e-4);
    }
}

#[test]
fn the_search_kernel_makes_the_errors_of_a_loop_over_mass() {
    let (folds, subsets): (Vec<usize>, Vec<Vec<u32>>) = (get(&R["folds"]), get(&R["subsets"]));
    for (class_count, expected) in [(3, "errors"), (2, "binary_errors")] {
        let training = training(class_count);
        // A small panel's covariances come from a table, and a large one's do not.
        for copies in [1, 5] {
            let panel = training.panel(&training.candidates().repeat(copies));
            let mut scorer = Classifier::Lda.scorer(&panel, &folds);
            let errors = subsets.iter().map(|genes| scorer.score(genes).error * folds.len() as f32);
            assert_close(&Vec::from_iter(errors), &R[expected], 1e-4);
        }
    }
}

#[test]
fn the_dual_form_makes_the_errors_of_the_primal() {
    let (training, folds): (_, Vec<usize>) = (training(3), get(&R["folds"]));
    let panel = training.panel(training.candidates());
    assert!(panel.genes() > panel.samples());
    let error = Classifier::Lda.score_whole(&panel, &folds).error;
    assert_close(&[error * folds.len() as f32], &R["ridge_errors"], 1e-4);
}

#[test]
fn logistic_regression_gives_the_weights_of_glmnet() {
    let model = linear(Classifier::Logistic, 2);
    assert_close(&[&model.intercepts[1..], &model.weights[1]].concat(), &R["logistic"], 2e-3);
}

#[test]
fn the_elastic_net_follows_the_path_of_glmnet() {
    let training = training(2);
    let (mut path, mut step) =
        (Path::start(&training, Logistic::new(training.labels(), 1), 0.5), 1);
    for (index, wanted) in get::<Vec<usize>>(&R["path_steps"]).into_iter().enumerate() {
        while step < wanted && path.advance() {
            step += 1;
        }
        let mut weights = vec![0.0; training.candidates().len()];
        path.weights().for_each(|(gene, weight)| weights[gene] = weight);
        assert_close(&[path.penalty()], &R["path_penalties"][index], 1e-5);
        assert_close(&weights, &R["path_weights"][index], 2e-3);
    }
}

#[test]
fn moderated_statistics_are_those_of_limma() {
    assert_close(&moderated_f(&training(3)), &R["moderated_f"], 1e-4);
    assert_close(&moderated_f(&training(2)), &R["moderated_t_squared"], 1e-4);
}

#[test]
fn stability_is_that_of_stabm() {
    let lists: Vec<Vec<usize>> = get(&R["lists"]);
    let stability =
        Stability::of(&lists.iter().map(Vec::as_slice).collect::<Vec<_>>(), PROFILES[0].len());
    assert_close(&[stability.nogueira], &R["nogueira"], 1e-6);
}

#[test]
fn significance_tests_are_those_of_r() {
    let table: Vec<Vec<f64>> = get(&R["table"]);
    let anova = BlockAnova::of(&table);
    assert_close(&[anova.p_value()], &R["anova_p"], 1e-6);
    assert_close(&[anova.contrast(2, 0)], &R["contrast_p"], 1e-6);
    let gains: Vec<f64> = table[2].iter().zip(&table[0]).map(|(a, b)| a - b).collect();
    assert_close(&[corrected_resampled_t(&gains, 0.25)], &R["corrected_p"], 1e-6);
}

fn performance(truth: Vec<usize>, probabilities: Vec<Vec<f64>>) -> Performance {
    let labels = Labels::independent(truth, probabilities[0].len());
    let predict = |(sample, probabilities): (usize, Vec<f64>)| {
        let predicted = summary::argmax(&probabilities);
        Prediction {
            outcome: 0,
            sample,
            repeat: 0,
            fold: 0,
            call: ClassCall {
                truth: labels.classes()[sample],
                predicted,
                probabilities: probabilities.into(),
            },
        }
    };
    Performance::of(
        &probabilities.into_iter().enumerate().map(predict).collect::<Vec<_>>(),
        &labels,
        Seed::new(0),
    )
}

#[test]
fn measures_are_those_of_scikit_learn() {
    for case in SKLEARN["measures"].as_array().unwrap() {
        let truth: Vec<usize> = get(&case["truth"]);
        let prevalence = summary::mean(truth.iter().map(|&class| f64::from(class == 1)));
        let measured = performance(truth, get(&case["probabilities"]));
        let class = &measured.classes[1];
        let (ppv, npv) = class.predictive_values(prevalence);
        for (name, measure) in [
            ("accuracy", measured[Measure::Accuracy]),
            ("balanced_accuracy", measured[Measure::BalancedAccuracy]),
            ("mcc", measured[Measure::Mcc]),
            ("auc", measured[Measure::Auc]),
            ("sensitivity", class.sensitivity),
            ("specificity", class.specificity),
            ("ppv", ppv),
            ("npv", npv),
        ] {
            assert_close(&[measure.estimate], &case[name], 1e-9);
            assert!(measure.low < measure.estimate && measure.estimate < measure.high, "{name}");
        }
    }
}

#[test]
fn one_models_accuracy_gets_the_clopper_pearson_interval() {
    let with_mistakes = |mistakes: usize| {
        let call = |sample: usize| {
            (0..2).map(|class| f64::from((class == sample % 2) == (sample >= mistakes))).collect()
        };
        performance((0..40).map(|sample| sample % 2).collect(), (0..40).map(call).collect())
    };
    let accuracy = with_mistakes(7)[Measure::Accuracy];
    assert_close(&[accuracy.low, accuracy.high], &R["clopper_pearson"], 0.015);
    let perfect = with_mistakes(0);
    assert!(
        [Measure::Accuracy, Measure::Mcc, Measure::Auc]
            .map(|measure| perfect[measure])
            .iter()
            .all(|m| m.estimate == 1.0 && m.low < 0.95)
    );
}
