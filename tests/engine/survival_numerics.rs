//! Survival and linear regression against R's survival and glmnet, and scikit-survival.

use crate::numerics::{assert_close, get};
use fewgenes::cohort::{Labels, Training};
use fewgenes::select::elastic_net::Path;
use fewgenes::stats::descent::Loss;
use fewgenes::stats::ridge::{Ridge, SquaredError};
use fewgenes::stats::score_tests::ScoreTests;
use fewgenes::stats::survival::{
    Censoring, Concordance, Cox, Observation, PartialLikelihood, ProportionalHazards, RiskSets,
    brier_score, had_event_by, score_tests,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::Value;
use std::sync::LazyLock;

static R: LazyLock<Value> = LazyLock::new(|| include_str!("../fixtures/cox.json").parse().unwrap());
static SKSURV: LazyLock<Value> =
    LazyLock::new(|| include_str!("../fixtures/concordance.json").parse().unwrap());
static PROFILES: LazyLock<Vec<Vec<f32>>> = LazyLock::new(|| get(&R["profiles"]));

fn observations() -> Vec<Observation> {
    get::<Vec<f64>>(&R["times"]).into_iter().zip(get::<Vec<bool>>(&R["events"])).collect()
}

fn strata() -> Vec<usize> {
    get(&R["strata"])
}

fn columns(count: usize) -> Vec<Vec<f64>> {
    let rows: Vec<Vec<f64>> = get(&R["profiles"]);
    (0..count).map(|column| rows.iter().map(|row| row[column]).collect()).collect()
}

fn rows() -> Vec<&'static [f32]> {
    PROFILES.iter().map(Vec::as_slice).collect()
}

#[test]
fn cox_fits_and_schoenfeld_tests_are_those_of_r() {
    assert!(observations().contains(&(0.0, true)));
    for (strata, expected) in [(vec![], &R["plain"]), (strata(), &R["stratified"])] {
        let risk_sets = RiskSets::new(&observations(), &strata);
        let fit = Cox::fit(&risk_sets, &columns(3), 0.0);
        assert!(!fit.separated);
        assert_close(&fit.coefficients, &expected["coefficients"], 1e-6);
        assert_close(&fit.errors, &expected["errors"], 1e-6);
        assert_close(&[fit.log_likelihood], &expected["log_likelihood"], 1e-7);
        let tests = ProportionalHazards::test(&observations(), &risk_sets, &columns(3), &fit);
        let statistics: Vec<f64> = tests.iter().map(|test| test.chi_square).collect();
        assert_close(&statistics, &expected["schoenfeld"], 1e-5);
    }
}

#[test]
fn the_baseline_hazard_is_breslows() {
    let (risk_sets, columns) = (RiskSets::new(&observations(), &[]), columns(3));
    let fit = Cox::fit(&risk_sets, &columns, 0.0);
    let score = |sample: usize| (0..3).map(|j| fit.coefficients[j] * columns[j][sample]).sum();
    let scores: Vec<f64> = (0..risk_sets.samples()).map(score).collect();
    let expected: Vec<f64> = get(&R["baseline"]);
    let baseline = risk_sets.baselines(&scores).remove(0);
    assert_eq!(baseline.len(), expected.len());
    assert!(baseline.iter().zip(expected).all(|(step, it)| (step.1 / it - 1.0).abs() < 1e-5));
}

#[test]
fn separation_repeats_and_constants_leave_a_finite_fit() {
    let observations: Vec<Observation> = (0..30).map(|i| (f64::from(i), i < 20)).collect();
    let risk_sets = RiskSets::new(&observations, &[]);
    let ordered: Vec<f64> = (0..30).map(|i| -f64::from(i)).collect();
    let split: Vec<f64> = (0..30).map(|i| f64::from(i < 10)).collect();
    let mixed: Vec<f64> = (0..30).map(|i| f64::from(i * 7 % 11 - i / 4)).collect();
    for columns in [vec![ordered], vec![split], vec![mixed.clone(), mixed.clone()]] {
        let fit = Cox::fit(&risk_sets, &columns, 0.0);
        assert!(fit.separated);
        assert!(fit.coefficients.iter().chain(&fit.errors).all(|it| (0.0..20.0).contains(it)));
    }
    let alone = Cox::fit(&risk_sets, std::slice::from_ref(&mixed), 0.0);
    let beside = Cox::fit(&risk_sets, &[mixed, vec![0.1; 30]], 0.0);
    assert_eq!(beside.coefficients, [alone.coefficients[0], 0.0]);
}

#[test]
fn score_tests_are_those_of_r() {
    let statistics =
        |tests: ScoreTests| Vec::from_iter((0..tests.scores.len()).map(|it| tests.statistic(it)));
    let cox = score_tests(&RiskSets::new(&observations(), &strata()), &rows());
    assert_close(&statistics(cox), &R["scores"], 1e-4);
    let groups = [Vec::from_iter(0..40), Vec::from_iter(40..70)];
    let linear = ScoreTests::linear(&get::<Vec<f64>>(&R["numbers"]), &groups, &rows());
    assert_close(&statistics(linear), &R["linear_scores"], 1e-4);
}

#[test]
fn a_score_test_does_not_depend_on_its_columns_place_in_a_wide_matrix() {
    let risk_sets = RiskSets::new(&observations(), &strata());
    let wide = Vec::from_iter(rows().into_iter().map(|row| row.repeat(1001)));
    let wide = score_tests(&risk_sets, &Vec::from_iter(wide.iter().map(Vec::as_slice)));
    let narrow = score_tests(&risk_sets, &rows());
    assert_eq!(wide.scores, narrow.scores.repeat(1001));
    assert_eq!(wide.information, narrow.information.repeat(1001));
}

#[test]
fn measures_are_those_of_r_and_scikit_survival() {
    let (observations, horizon) = (observations(), get(&R["horizon"]));
    let (risks, counts): (Vec<f64>, Vec<f64>) = (get(&R["risks"]), get(&R["counts"]));
    let censoring = Censoring::new(&observations);
    let weights = censoring.weights(horizon, &vec![1.0; risks.len()]);
    let is_case = |i: usize| f64::from(had_event_by(observations[i], horizon) == Some(true));

    let concordance = Concordance::new(&observations, &risks, &[]);
    let uno = concordance.pairs(|i| is_case(i) * weights[i] * weights[i], |_| 1.0).index();
    for expected in [&R, &SKSURV] {
        assert_close(&[concordance.harrell()], &expected["harrell"], 1e-8);
        assert_close(&[uno], &expected["uno"], 1e-8);
    }
    let weighted = Concordance::new(&observations, &risks, &strata());
    assert_close(
        &[weighted.pairs(|i| counts[i], |i| counts[i]).index()],
        &R["harrell_weighted"],
        1e-8,
    );

    let at_horizon = Concordance::at_horizon(&observations, &risks, &[], horizon);
    assert_close(&[at_horizon.pairs(|i| weights[i], |i| weights[i]).index()], &SKSURV["auc"], 1e-8);
    let chances: Vec<f64> = risks.iter().map(|risk| 1.0 / (1.0 + (-risk).exp())).collect();
    let brier = brier_score(&observations, horizon, &chances, |i| weights[i]);
    assert_close(&[brier], &SKSURV["brier"], 1e-8);

    let weights = censoring.weights(horizon, &counts);
    let cases: f64 = (0..risks.len()).map(|i| is_case(i) * counts[i] * weights[i]).sum();
    assert_close(&[cases / counts.iter().sum::<f64>()], &R["risk_by_horizon"], 1e-8);
}

#[test]
fn linear_fits_are_those_of_r() {
    let numbers: Vec<f64> = get(&R["numbers"]);
    let whole = |fit: &Ridge| [&[fit.intercept], &fit.coefficients[..]].concat();
    let fit = Ridge::fit(&columns(3), &numbers, 0.0);
    assert_close(&whole(&fit), &R["least_squares"], 1e-7);
    assert_close(&fit.errors, &R["least_squares_errors"], 1e-7);
    assert_close(&whole(&Ridge::fit(&columns(10), &numbers, 7.0)), &R["ridge"], 1e-7);
}

fn assert_path(loss: impl Loss, expected: &Value) {
    let training = Training::new(rows(), Labels::independent(vec![0; PROFILES.len()], 1));
    let (mut path, mut step) = (Path::start(&training, loss, 0.5), 1);
    for (index, wanted) in get::<Vec<usize>>(&R["path_steps"]).into_iter().enumerate() {
        while step < wanted && path.advance() {
            step += 1;
        }
        let mut weights = vec![0.0; training.candidates().len()];
        path.weights().for_each(|(gene, weight)| weights[gene] = weight);
        assert_close(&[path.penalty()], &expected["penalties"][index], 1e-5);
        assert_close(&weights, &expected["weights"][index], 2e-3);
    }
}

#[test]
fn elastic_nets_follow_the_paths_of_glmnet() {
    assert_path(
        SquaredError::new(&get::<Vec<f64>>(&R["numbers"]), vec![(0..70).collect()]),
        &R["linear_path"],
    );
    assert_path(PartialLikelihood::new(RiskSets::new(&observations(), &strata())), &R["cox_path"]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]
    #[test]
    fn concordance_counts_every_pair(
        patients in prop::collection::vec((0u8..6, any::<bool>(), 0u8..5, 0usize..2), 0..30),
    ) {
        let observations: Vec<_> = patients.iter().map(|p| (f64::from(p.0), p.1)).collect();
        let risks: Vec<f64> = patients.iter().map(|p| p.2.into()).collect();
        let strata: Vec<usize> = patients.iter().map(|p| p.3).collect();
        let (mut concordant, mut comparable) = (0.0, 0.0);
        for a in patients.iter().filter(|a| a.1) {
            for b in patients.iter().filter(|b| a.3 == b.3 && (b.0, !b.1) > (a.0, false)) {
                concordant += f64::from(a.2 > b.2) + f64::from(a.2 == b.2) / 2.0;
                comparable += 1.0;
            }
        }
        let pairs = Concordance::new(&observations, &risks, &strata).pairs(|_| 1.0, |_| 1.0);
        prop_assert_eq!((pairs.concordant, pairs.comparable), (concordant, comparable));
        let own = Concordance::new(&observations, &risks, &strata).by_sample();
        let twice = own.iter().fold((0.0, 0.0), |(a, b), it| (a + it.concordant, b + it.comparable));
        prop_assert_eq!(twice, (2.0 * concordant, 2.0 * comparable));
    }
}
