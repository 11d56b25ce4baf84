//! Studies of several cohorts.

use crate::honesty::assert_no_leak;
use crate::simulated::{Population, plan, run};
use fewgenes::catalogue::METHODS;
use fewgenes::cohort::Column;
use fewgenes::dataset::Dataset;
use fewgenes::measure::Measure;
use fewgenes::model::LockedModel;
use fewgenes::report;
use fewgenes::stats::meta_analysis::{Effect, RandomEffects};
use fewgenes::store::SavedStudy;
use fewgenes::study::{Findings, Plan, TransferFinding};
use ndarray::Axis;
use serde::Deserialize;

const SIGNAL: Population = Population { genes: 60, effect: 1.5 };
const NOISE: Population = Population { genes: 60, effect: 0.0 };

/// Cohorts with these class sizes, named in the column `site`. Each moves every gene its own way.
fn cohorts(population: Population, sizes: &[[usize; 2]], shift: f32, seed: u64) -> Dataset {
    let totals = [0, 1].map(|class| sizes.iter().map(|it| it[class]).sum());
    let mut dataset = population.dataset(&totals, 1, seed);
    let of_class =
        |class: usize| (0..sizes.len()).flat_map(move |site| vec![site; sizes[site][class]]);
    let sites: Vec<usize> = of_class(0).chain(of_class(1)).collect();
    for ((gene, sample), value) in dataset.cohort.values.indexed_iter_mut() {
        *value += 8.0 + shift * ((gene * 7 + 3) * (sites[sample] + 1) % 5) as f32;
    }
    let values = sites.iter().map(|site| Some(format!("site{site}"))).collect();
    dataset.cohort.columns.push(Column { name: "site".into(), values });
    dataset
}

fn by_site(method: &str, permutations: usize) -> Plan {
    let mut plan = Plan { permutations, ..plan(method, 2) };
    plan.question.cohort = Some("site".into());
    plan
}

fn site_of(dataset: &Dataset, sample: usize) -> &str {
    dataset.cohort.column("site").unwrap().values[sample].as_deref().unwrap()
}

fn finding(findings: &Findings) -> TransferFinding {
    findings.results.transfer.as_ref().unwrap().finding
}

#[test]
fn pooling_agrees_with_metafor() {
    #[derive(Deserialize)]
    struct Case {
        estimates: Vec<f64>,
        variances: Vec<f64>,
        expected: [f64; 8],
    }
    let cases: Vec<Case> =
        serde_json::from_str(include_str!("../fixtures/meta-analysis.json")).unwrap();
    for Case { estimates, variances, expected } in cases {
        let effects = estimates
            .into_iter()
            .zip(variances)
            .map(|(estimate, variance)| Effect { estimate, variance });
        let fit = RandomEffects::fit(&effects.collect::<Vec<_>>()).unwrap();
        let ((low, high), (least, most)) = (fit.interval(), fit.prediction_interval().unwrap());
        let found =
            [fit.mean, fit.standard_error, fit.tau_squared, fit.i_squared, low, high, least, most];
        assert!(
            found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-4),
            "{found:?} {expected:?}"
        );
    }
}

#[test]
fn a_cohort_left_out_is_scored_as_its_locked_model_would_score_it() {
    let dataset = cohorts(SIGNAL, &[[14, 10], [10, 14], [12, 12], [0, 8]], 0.1, 1);
    let findings = run(&dataset, by_site("recommended", 19));
    let predictions = findings.predictions.classes();
    assert_eq!(predictions.len(), 80);
    assert!(
        predictions.iter().all(|it| site_of(&dataset, it.sample) == format!("site{}", it.fold))
    );
    let sizes: Vec<_> =
        findings.results.cohorts.iter().map(|it| (it.samples, it.performance.is_some())).collect();
    assert_eq!(sizes, [(24, true), (24, true), (24, true), (8, false)]);
    assert_eq!(
        (finding(&findings), findings.results.verdict.signal),
        (TransferFinding::Transfers, Some(true))
    );

    let mut others = by_site("recommended", 0);
    let levels = ["site1", "site2", "site3"].map(String::from).into();
    others.question.subset.push(fewgenes::cohort::SampleFilter { column: "site".into(), levels });
    let model = LockedModel::lock(&run(&dataset, others));
    for held_out in predictions.iter().filter(|it| it.fold == 0) {
        let mut alone = dataset.clone();
        alone.cohort.values = dataset.cohort.values.select(Axis(1), &[held_out.sample]);
        (alone.cohort.samples, alone.cohort.columns) = (vec!["alone".into()], vec![]);
        assert_eq!(
            model.score(&alone, None).unwrap().samples[0].calls[0].class,
            held_out.call.predicted
        );
    }

    let html = report::html(&report::document(&findings));
    for words in [
        "It transfers between cohorts",
        "A new cohort",
        "Each gene in each cohort",
        "left out in turn",
    ] {
        assert!(html.contains(words), "{words}");
    }
    let saved = SavedStudy { corrections: Default::default(), findings };
    assert_eq!(SavedStudy::from_json("study.json", saved.to_json().as_bytes()).unwrap(), saved);
}

#[test]
fn every_method_leaves_cohorts_out_and_learns_nothing_from_them() {
    let dataset = cohorts(SIGNAL, &[[6, 6]; 3], 0.2, 2);
    for method in METHODS {
        let mut plan = crate::honesty::quick(method.id);
        plan.question.cohort = Some("site".into());
        assert_no_leak(&dataset, &plan);
    }
}

#[test]
fn two_cohorts_share_the_folds_and_are_each_tested_from_the_other() {
    let dataset = cohorts(SIGNAL, &[[20, 10], [10, 15]], 0.1, 3);
    let findings = run(&dataset, by_site("recommended", 0));
    for fold in findings.predictions.classes().chunk_by(|a, b| a.fold == b.fold) {
        let count = |site, class| {
            fold.iter()
                .filter(|it| (site_of(&dataset, it.sample), it.call.truth) == (site, class))
                .count()
        };
        assert_eq!(
            [count("site0", 0), count("site0", 1), count("site1", 0), count("site1", 1)],
            [4, 2, 2, 3]
        );
    }
    let cohorts = &findings.results.cohorts;
    assert!(cohorts.iter().all(|it| it.from_other.as_ref().unwrap()[Measure::Auc].estimate > 0.85));
    let auc = |cohort: usize| cohorts[cohort].performance.as_ref().unwrap()[Measure::Auc].estimate;
    let overall = findings.results.performance.as_ref().unwrap()[Measure::Auc].estimate;
    assert!((overall - (30.0 * auc(0) + 25.0 * auc(1)) / 55.0).abs() < 1e-12);
}

#[test]
fn cohorts_of_different_prevalence_give_no_signal() {
    for sizes in [&[[20, 5], [5, 20]][..], &[[20, 4], [4, 20], [12, 12]]] {
        let runs: Vec<_> = (0..10)
            .map(|seed| run(&cohorts(NOISE, sizes, 1.0, seed), by_site("moderated-t", 19)))
            .collect();
        assert!(runs.iter().filter(|it| it.results.verdict.signal == Some(true)).count() <= 2);
        assert!(runs.iter().all(|it| finding(it) != TransferFinding::Transfers));
        let ignored = run(&cohorts(NOISE, sizes, 1.0, 0), plan("moderated-t", 2));
        assert!(
            ignored.results.performance.unwrap()[Measure::Auc].estimate > 0.62,
            "pooled, the cohort passes for a signal"
        );
    }
}

#[test]
fn a_cohort_for_each_class_runs_and_is_said_to_be_confounded() {
    let findings = run(&cohorts(NOISE, &[[15, 0], [0, 15]], 1.0, 4), by_site("recommended", 19));
    assert_eq!(finding(&findings), TransferFinding::Confounded);
    assert!(
        findings.results.verdict.headline.contains("cannot be told apart"),
        "{:?}",
        findings.results.verdict
    );
}
