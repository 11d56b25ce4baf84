//! The threshold, the panel's size, and planning the next study.

use crate::simulated::{Population, plan, run};
use fewgenes::classify::Aim;
use fewgenes::knowledge::Bundled;
use fewgenes::measure::Measure;
use fewgenes::model::LockedModel;
use fewgenes::report::document;
use fewgenes::stats::summary::mean;
use fewgenes::stats::{Seed, sample_size};
use fewgenes::study::{Findings, Plan, Study};
use fewgenes::validate::ZoneResult;
use rand::RngExt;

const MODEST: Population = Population { genes: 100, effect: 0.8 };

fn aiming(aim: Aim) -> Plan {
    Plan { aim, folds: 2, ..plan("recommended", 1) }
}

/// Of fresh patients of one class, the shares that are called rightly and that are indeterminate.
fn fresh(findings: &Findings, class: usize, seed: u64) -> (f64, f64) {
    let (predictor, rng) = (&findings.pipeline.predictor, &mut Seed::new(seed).named("new").rng());
    let calls: Vec<_> = (0..300).map(|_| predictor.predict(&MODEST.profile(class, rng))).collect();
    let is_open = |call: &(usize, Vec<f64>)| predictor.calibrations()[0].is_indeterminate(&call.1);
    (
        mean(calls.iter().map(|call| f64::from(call.0 == class))),
        mean(calls.iter().map(|call| f64::from(call.0 != class && !is_open(call)))),
    )
}

#[test]
fn fresh_patients_get_the_sensitivity_or_specificity_that_was_asked_for() {
    let aims = [
        (0, Aim { specificity: Some(0.9), ..Aim::default() }),
        (1, Aim { sensitivity: Some(0.9), ..Aim::default() }),
    ];
    for (class, aim) in aims {
        let reached = mean((0..30).map(|seed| {
            fresh(&run(&MODEST.dataset(&[50, 40], 1, seed), aiming(aim)), class, seed).0
        }));
        assert!((0.88..=0.93).contains(&reached), "{aim:?}: {reached}");
    }
}

#[test]
fn five_patients_of_a_class_give_the_sensitivity_on_average() {
    let (aim, rng) = (Aim { sensitivity: Some(0.9), ..Aim::default() }, &mut Seed::new(1).rng());
    let mut score = || (0..12).map(|_| rng.random::<f64>()).sum::<f64>();
    let reached = mean((0..4000).map(|_| {
        let local: Vec<_> = (0..5).map(|_| (1, vec![0.0, score()])).collect();
        f64::from(score() > aim.cutoff(&local).unwrap().margin)
    }));
    assert!((0.885..=0.92).contains(&reached), "{reached}");
}

#[test]
fn the_zone_holds_the_close_calls_and_is_locked_in_the_model() {
    let aim = Aim { indeterminate: Some(0.95), ..Aim::default() };
    let studies: Vec<_> =
        (0..12).map(|seed| run(&MODEST.dataset(&[60, 60], 1, seed), aiming(aim))).collect();
    for class in 0..2 {
        let wrong = mean(studies.iter().zip(0..).map(|(it, seed)| fresh(it, class, seed).1));
        assert!((0.025..=0.07).contains(&wrong), "class {class}: {wrong}");
    }
    let results = &studies[0].results;
    let (cutoff, overall) =
        (results.cutoff.as_ref().unwrap(), results.performance.as_ref().unwrap());
    assert_eq!(cutoff.balanced, overall.classes[1]);
    let held_out = |figure: fn(&ZoneResult) -> f64| {
        mean(studies.iter().flat_map(|it| &it.results.cutoff).flat_map(|it| &it.zone).map(figure))
    };
    let wrong = held_out(|zone| (1.0 - zone.share) * (1.0 - zone.accuracy_outside));
    assert!((0.025..=0.075).contains(&wrong), "{wrong}");
    assert!(held_out(|zone| zone.share) > 0.1);

    let json = LockedModel::lock(&studies[0]).to_json();
    let decision = LockedModel::from_json("model.json", json.as_bytes()).unwrap().decision();
    let [low, high] = decision.indeterminate.unwrap();
    assert!(low < 0.5 && 0.5 < high, "{decision:?}");
    assert!(document(&studies[0]).sections.iter().any(|section| section.id == "threshold"));
}

#[test]
fn a_threshold_changes_the_calls_and_nothing_else() {
    let dataset = MODEST.dataset(&[40, 40], 1, 3);
    let usual = run(&dataset, aiming(Aim::default())).results;
    let chosen = run(&dataset, aiming(Aim { sensitivity: Some(0.95), ..Aim::default() })).results;
    let (before, after) =
        (&usual.performance.unwrap().classes[1], &chosen.performance.unwrap().classes[1]);
    assert_eq!((&chosen.cutoff.unwrap().balanced, after.auc), (before, before.auc));
    assert_eq!((chosen.signature, chosen.panel_sizes), (usual.signature, usual.panel_sizes));
    assert!(after.sensitivity.estimate > before.sensitivity.estimate);
    assert!(after.specificity.estimate < before.specificity.estimate);
}

#[test]
fn a_threshold_needs_two_classes_and_a_share() {
    let refusal = |sizes: &[usize], share| {
        let plan = aiming(Aim { sensitivity: Some(share), ..Aim::default() });
        Study::new(&MODEST.dataset(sizes, 1, 1), plan, &Bundled).err().unwrap().to_string()
    };
    assert!(refusal(&[10, 10, 10], 0.9).contains("two classes"));
    assert!(refusal(&[10, 10], 90.0).contains("0.9 means 90%"));
}

#[test]
fn the_smallest_panel_drops_only_what_adds_nothing() {
    let study = |effect, seed| {
        let mut plan = plan("recommended", 1);
        plan.request.smallest_panel = true;
        let results =
            run(&Population { genes: 200, effect }.dataset(&[60, 60], 1, seed), plan).results;
        (results.signature.len() as f64, results.performance.unwrap()[Measure::Auc].estimate)
    };
    let (genes, auc) = study(3.0, 1);
    assert!(genes <= 4.0 && auc > 0.97, "{genes} genes, AUC {auc}");
    assert!(mean((0..3).map(|seed| study(1.0, seed).0)) > 4.0);
    let on_noise = mean((0..8).map(|seed| study(0.0, seed).1));
    assert!(on_noise < 0.55, "{on_noise}");
}

#[test]
fn the_learning_curve_rises_where_patients_are_short_and_not_where_they_are_plenty() {
    let curve = |effect| {
        let plan = Plan { learning_curve: true, ..plan("recommended", 4) };
        let findings = run(&Population { genes: 1000, effect }.dataset(&[40, 40], 1, 2), plan);
        assert!(document(&findings).files().any(|(name, _)| name == "learning-curve.svg"));
        findings.results.learning_curve.unwrap()
    };
    let patients: Vec<f64> = curve(0.9).points.iter().map(|point| point.patients).collect();
    assert_eq!(patients, [16.0, 24.0, 32.0, 48.0, 64.0]);
    assert!(curve(0.9).gain_from_doubling().unwrap() > 0.03);
    assert!(curve(4.0).gain_from_doubling().unwrap().abs() < 0.01);
}

/// From tools/expected/sample_sizes.py. It steps towards one standard error, and simulates the
/// distribution for the slope, so only its sizes for the AUC are exact.
#[test]
fn validation_sizes_agree_with_pmvalsampsize() {
    let cases = [
        (0.018, 0.8, [20975.0, 17183.0], 4252),
        (0.3, 0.9, [898.0, 1628.0], 188),
        (0.5, 0.7, [385.0, 3583.0], 416),
    ];
    for (prevalence, auc, calibration, for_auc) in cases {
        assert_eq!(sample_size::for_auc(auc, prevalence, 0.1), for_auc);
        let own = [
            sample_size::for_observed_to_expected(prevalence, 0.2),
            sample_size::for_calibration_slope(auc, prevalence, 0.2),
        ];
        for (own, expected) in own.into_iter().zip(calibration) {
            assert!((own as f64 / expected - 1.0).abs() < 0.01, "{own} against {expected}");
        }
    }
    // 1.96² × 0.9 × 0.1 / 0.05² cases, who are a fifth of the patients.
    assert_eq!(sample_size::for_share(0.9, 0.2, 0.1), 692);
}
