//! Calibration, the bias-corrected estimate and quantile normalisation, against
//! `tools/expected/estimates.R`.

use crate::numerics::{assert_close, get};
use fewgenes::classify::Calibration;
use fewgenes::cohort::Labels;
use fewgenes::measure::{Merits, Prediction};
use fewgenes::prepare::{Fitted, Preparation, Profiles, Scale};
use fewgenes::stats::Seed;
use fewgenes::validate::bias_corrected;
use ndarray::Array2;
use serde_json::Value;
use std::sync::LazyLock;

static R: LazyLock<Value> =
    LazyLock::new(|| include_str!("../fixtures/estimates.json").parse().unwrap());

#[test]
fn calibration_gives_the_slope_and_probabilities_of_glm() {
    for case in R["calibrations"].as_array().unwrap() {
        let (classes, scores): (Vec<usize>, Vec<Vec<f64>>) =
            (get(&case["classes"]), get(&case["scores"]));
        let unseen = Vec::from_iter(classes.into_iter().zip(scores));
        let calibration = Calibration::fit(&get::<Vec<usize>>(&case["counts"]), &unseen);
        assert_close(&[calibration.slope], &case["slope"], 1e-4);
        for (sample, (_, scores)) in unseen.iter().enumerate() {
            assert_close(&calibration.probabilities(scores), &case["probabilities"][sample], 1e-4);
        }
    }
}

#[test]
fn the_bias_corrected_estimate_is_that_of_a_long_bootstrap() {
    let case = &R["corrected"];
    let mut labels = Labels::independent(get(&case["classes"]), 2);
    labels.design.patients = get(&case["patients"]);
    let merit = |(sample, call)| Prediction { sample, repeat: 0, fold: 0, outcome: 0, call };
    let merits =
        |right: Vec<f64>| Merits::mean_of(&labels, right.into_iter().enumerate().map(merit));
    let merits = Vec::from_iter(get::<Vec<Vec<f64>>>(&case["right"]).into_iter().map(merits));
    let corrected = bias_corrected(&Vec::from_iter(&merits), &labels, Seed::new(1));
    // About three standard errors of a thousand resamples.
    assert_close(&[corrected.estimate], &case["estimate"], 0.007);
    assert_close(&[corrected.low, corrected.high], &case["interval"], 0.02);
    assert!(corrected.estimate < get::<f64>(&case["highest"]) - 0.02);
}

#[test]
fn quantile_normalisation_is_that_of_r_with_ties_gaps_and_unseen_samples() {
    let values: Vec<Vec<Option<f32>>> = get(&R["quantiles"]["values"]);
    let expected: Vec<Vec<Option<f32>>> = get(&R["quantiles"]["normalised"]);
    let matrix =
        Array2::from_shape_fn((30, 8), |(gene, sample)| values[sample][gene].unwrap_or(f32::NAN));
    let preparation =
        Preparation { scale: Some(Scale::AsGiven), quantile: true, ..Preparation::default() };
    let profiles = Profiles::of_matrix(matrix.view(), preparation);
    let fitted = Fitted::on(&profiles, &[0, 1, 2, 3, 4, 5]);
    for (sample, expected) in expected.iter().enumerate() {
        for (found, expected) in fitted.profile(sample).iter().zip(expected) {
            assert!(
                expected.map_or(found.is_nan(), |it| (found - it).abs() < 1e-4),
                "{found} {expected:?}"
            );
        }
    }
}
