//! Calibration in numbers, the decision curve, subgroups, the equation and the checklists.

use crate::simulated::{Population, plan, run};
use fewgenes::cohort::Column;
use fewgenes::measure::{ClassCall, Estimate, Measure, Prediction, RiskAccuracy};
use fewgenes::report::{document, html};

/// The expected values come from `tools/expected/risk.R`. A patient's copies must change nothing.
#[test]
fn calibration_and_net_benefit_agree_with_r() {
    for copies in [1, 3] {
        let prediction = |sample: usize| {
            let patient = sample / copies;
            let p = (3 + patient * 37 % 95) as f64 / 100.0;
            let truth = usize::from(((patient * 53 % 100) as f64) < 20.0 + 55.0 * p);
            let call = ClassCall { truth, predicted: 0, probabilities: [1.0 - p, p].into() };
            Prediction { sample, repeat: 0, fold: 0, outcome: 0, call }
        };
        let predictions: Vec<_> = (0..60 * copies).map(prediction).collect();
        let patients: Vec<_> = (0..60 * copies).map(|sample| sample / copies).collect();
        let risk = RiskAccuracy::measure(&predictions, &patients, None).unwrap();
        let error = |it: Estimate| (it.high - it.estimate) / 1.959964;
        let (slope, intercept) =
            (risk.calibration_slope.unwrap(), risk.calibration_intercept.unwrap());
        let found = [
            slope.estimate,
            error(slope),
            intercept.estimate,
            error(intercept),
            risk.brier,
            risk.decision_curve[5].1,
        ];
        for (ours, theirs) in
            found.into_iter().zip([0.3105166, 0.1791404, 0.0289887, 0.3108585, 0.25985, 0.2642857])
        {
            assert!((ours - theirs).abs() < 1e-4, "{ours} against {theirs}");
        }
        let weighted = RiskAccuracy::measure(&predictions, &patients, Some(0.2)).unwrap();
        assert!((weighted.prevalence - 0.2).abs() < 1e-12);
    }
}

#[test]
fn the_equation_gives_the_models_probabilities() {
    for sizes in [&[20, 12][..], &[14, 12, 16]] {
        let findings =
            run(&Population { genes: 50, effect: 1.5 }.dataset(sizes, 1, 1), plan("mrmr", 1));
        let predictor = &findings.pipeline.predictor;
        assert_eq!(predictor.equations().len(), sizes.len() - 1);
        for sample in &findings.samples {
            let probabilities = predictor.classify(&sample.values).remove(0).1;
            for (equation, own) in predictor.equations().iter().zip(&probabilities[1..]) {
                let terms = equation
                    .coefficients
                    .iter()
                    .zip(&sample.values)
                    .map(|(c, &x)| c * f64::from(x));
                let sum = equation.intercept + terms.sum::<f64>();
                assert!((sum - (own / probabilities[0]).ln()).abs() < 1e-3);
            }
        }
    }
}

#[test]
fn a_subgroup_without_the_signal_is_shown() {
    let population = Population { genes: 100, effect: 2.5 };
    let mut dataset = population.dataset(&[60, 60], 1, 1);
    let noise = Population { effect: 0.0, ..population }.dataset(&[60, 60], 1, 2).cohort.values;
    let site = |sample: usize| match sample {
        1 => "rare",
        _ if sample.is_multiple_of(3) => "noisy",
        _ => "usual",
    };
    for sample in (0..120).step_by(3) {
        dataset.cohort.values.column_mut(sample).assign(&noise.column(sample));
    }
    let values = (0..120).map(|sample| Some(site(sample).into())).collect();
    dataset.cohort.columns.push(Column { name: "tissue".into(), values });
    let mut plan = plan("recommended", 2);
    plan.clinical = vec!["tissue".into()];
    let findings = run(&dataset, plan);
    let subgroups = findings.results.subgroups.iter();
    let aucs: Vec<_> =
        subgroups.map(|it| Some(it.performance.as_ref()?[Measure::Auc].estimate)).collect();
    assert!(matches!(aucs[..], [Some(..0.7), None, Some(0.9..)]), "{aucs:?}");
    let report = html(&document(&findings));
    for words in [
        "Decision curve",
        "Performance by subgroup",
        "tissue: rare (1 patient)",
        "Coefficients",
        "STARD",
    ] {
        assert!(report.contains(words), "{words}");
    }
}
