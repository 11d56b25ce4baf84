//! The multi-label parts against the values from tools/expected/multi_label.py.

use fewgenes::classify::Classifier;
use fewgenes::cohort::{Design, Labels, Training};
use fewgenes::measure::{ClassCall, LabelMeasures, Measure, Performance, Prediction, Ranking};
use fewgenes::pipeline::Predictor;
use fewgenes::resample::{assign_folds, permute};
use fewgenes::select::filters::multi_label_relieff_weights;
use fewgenes::select::multi_label::{Correlations, Knowledge, Merit, Search};
use fewgenes::stats::Seed;
use rand::RngExt;
use serde_json::Value;
use std::sync::LazyLock;

static EXPECTED: LazyLock<Value> =
    LazyLock::new(|| include_str!("../fixtures/multi-label.json").parse().unwrap());

fn expected<T: serde::de::DeserializeOwned>(path: &str) -> T {
    T::deserialize(EXPECTED.pointer(path).unwrap()).unwrap()
}

fn labels(outcomes: Vec<Vec<usize>>) -> Labels {
    Labels { class_count: 2, design: Design::independent(outcomes[0].len()), outcomes }
}

fn training(values: &[Vec<f32>]) -> Training<'_> {
    Training::new(values.iter().map(Vec::as_slice).collect(), labels(expected("/labels")))
}

fn assert_close<T: Into<f64>>(found: impl IntoIterator<Item = T>, wanted: &[f64], within: f64) {
    let found: Vec<f64> = found.into_iter().map(Into::into).collect();
    let close = found.iter().zip(wanted).all(|(a, b)| (a - b).abs() < within);
    assert!(close && found.len() == wanted.len(), "{found:?}\n{wanted:?}");
}

#[test]
fn the_measures_agree_with_scikit_learn() {
    let (truth, scores): (Vec<Vec<usize>>, Vec<Vec<f64>>) =
        (expected("/measures/truth"), expected("/measures/scores"));
    let prediction = |(sample, outcome): (usize, usize)| Prediction {
        sample,
        repeat: 0,
        fold: 0,
        outcome,
        call: ClassCall {
            truth: truth[sample][outcome],
            predicted: 0,
            probabilities: [1.0 - scores[sample][outcome], scores[sample][outcome]].into(),
        },
    };
    let predictions: Vec<_> = (0..5 * truth.len()).map(|i| prediction((i / 5, i % 5))).collect();
    let values: Vec<f64> = expected("/measures/values");
    assert_close(LabelMeasures::of(&predictions, 5).values(), &values, 1e-12);
    let labels = labels((0..5).map(|o| truth.iter().map(|row| row[o]).collect()).collect());
    let auc = Performance::of(&predictions, &labels, Seed::new(1))[Measure::Auc].estimate;
    assert_close(
        [auc, Ranking::macro_auc(&predictions, 2)],
        &[expected("/measures/auc"); 2],
        1e-12,
    );
}

#[test]
fn ranks_reward_low_losses_and_high_precision_and_share_ties() {
    let measures = |loss, average_precision| LabelMeasures {
        hamming_loss: loss,
        ranking_loss: loss,
        one_error: loss,
        coverage: 1.0,
        average_precision,
    };
    let all = [measures(0.1, 0.9), measures(0.2, 0.8)];
    assert_close(all.map(|own| own.mean_rank(&all)), &[1.1, 1.9], 1e-12);
}

#[test]
fn ml_knn_agrees_with_scikit_multilearn() {
    let values: Vec<Vec<f32>> = expected("/values");
    let training = training(&values);
    let predictor =
        Predictor::fit(&training, training.candidates(), Classifier::MlKnn, Seed::new(1));
    let scores =
        expected::<Vec<Vec<f32>>>("/new").into_iter().flat_map(|new| predictor.scores(&new));
    assert_close(scores.skip(1).step_by(2), &expected::<Vec<Vec<f64>>>("/ml_knn").concat(), 1e-12);
}

#[test]
fn every_merit_climbs_as_its_formula_does() {
    let (values, shares): (Vec<Vec<f32>>, Vec<f32>) = (expected("/values"), expected("/shares"));
    let training = training(&values);
    let search = Search::new(&training, training.candidates(), usize::MAX);
    for (name, merit, knowledge) in [
        ("signed", Merit::Signed, Knowledge::None),
        ("absolute", Merit::Absolute, Knowledge::None),
        ("gmi", Merit::Shared, Knowledge::None),
        ("smi", Merit::Distinct, Knowledge::None),
        ("blended", Merit::Absolute, Knowledge::Blended { shares: &shares, alpha: 0.7 }),
        ("embedded", Merit::Absolute, Knowledge::Embedded { shares: &shares }),
    ] {
        let climb =
            search.climb(&Correlations::measure(&training).relevance(merit), merit, knowledge);
        assert_eq!(climb.genes, expected::<Vec<usize>>(&format!("/cfs/{name}/genes")), "{name}");
        assert_close(climb.merits, &expected::<Vec<f64>>(&format!("/cfs/{name}/merits")), 1e-5);
    }
}

#[test]
fn multi_label_relieff_follows_its_formula() {
    let values: Vec<Vec<f32>> = expected("/values");
    let weights = multi_label_relieff_weights(&training(&values));
    assert_close(weights, &expected::<Vec<f64>>("/relieff"), 1e-5);
}

#[test]
fn folds_spread_every_outcome_and_permutations_keep_them_together() {
    for seed in 0..20 {
        let rng = &mut Seed::new(seed).rng();
        let mut outcome = |rate: f64| -> Vec<usize> {
            (0..100).flat_map(|_| [usize::from(rng.random_bool(rate)); 2]).collect()
        };
        let outcomes = [0.5, 0.3, 0.15, 0.07].map(&mut outcome).to_vec();
        let labels = Labels {
            design: Design::with_patients((0..200).map(|s| s / 2).collect()),
            ..labels(outcomes)
        };
        let folds = assign_folds(&labels, 5, rng);
        assert!(folds.chunks(2).all(|pair| pair[0] == pair[1]));
        for classes in labels.outcomes.iter() {
            let patients =
                |fold| (0..200).filter(|&s| folds[s] == fold && classes[s] == 1).count() / 2;
            let counts = [0, 1, 2, 3, 4].map(patients);
            assert!(counts.iter().max().unwrap() - counts.iter().min().unwrap() <= 2, "{counts:?}");
        }
        let rows = |labels: &Labels| {
            let row =
                |s: usize| labels.outcomes.iter().map(|classes| classes[s]).collect::<Vec<_>>();
            let mut rows: Vec<_> = (0..200).map(row).collect();
            rows.sort();
            rows
        };
        let permuted = permute(&labels, rng);
        assert!(permuted != labels && rows(&permuted) == rows(&labels));
    }
}
