//! What the genes add to clinical variables.

use crate::simulated::{Population, plan, run};
use fewgenes::cohort::Column;
use fewgenes::dataset::Dataset;
use fewgenes::knowledge::Bundled;
use fewgenes::model::LockedModel;
use fewgenes::progress::Unwatched;
use fewgenes::report;
use fewgenes::resample::Split;
use fewgenes::stats::logistic;
use fewgenes::study::{Plan, RunHistory, Study};
use ndarray::Axis;
use serde::Deserialize;

const SIZE: usize = 120;

/// The genes of the first module reflect `marker`, which follows the class. Those of the second
/// follow the class by `own_effect` besides.
fn cohort(own_effect: f32, seed: u64) -> Dataset {
    let mut dataset = Population { genes: 70, effect: 0.0 }.dataset(&[SIZE / 2; 2], 1, seed);
    let cohort = &mut dataset.cohort;
    let class = |sample: usize| (2 * sample / SIZE) as f32;
    let marker: Vec<f32> =
        (0..SIZE).map(|sample| 1.2 * class(sample) + cohort.values[[69, sample]]).collect();
    cohort.values = cohort.values.select(Axis(0), &Vec::from_iter(0..60));
    cohort.features.truncate(60);
    for ((gene, sample), value) in cohort.values.indexed_iter_mut() {
        *value +=
            8.0 + [2.0 * marker[sample], own_effect * class(sample)].get(gene / 10).unwrap_or(&0.0);
    }
    let column = |name: &str, value: &dyn Fn(usize) -> String| Column {
        name: name.into(),
        values: (0..SIZE).map(|it| Some(value(it))).collect(),
    };
    cohort.columns.push(column("marker", &|sample| format!("{:.3}", marker[sample])));
    cohort.columns.push(column("stage", &|sample| ["I", "II", "III"][sample % 3].into()));
    dataset
}

fn with_clinical(adjust: bool) -> Plan {
    let mut plan =
        Plan { clinical: vec!["marker".into(), "stage".into()], ..plan("recommended", 2) };
    plan.preparation.adjust = adjust;
    plan
}

#[test]
fn logistic_regression_agrees_with_r() {
    #[derive(Deserialize)]
    struct Case {
        columns: Vec<Vec<f64>>,
        is_positive: Vec<bool>,
        expected: Vec<(f64, f64)>,
    }
    let case: Case = serde_json::from_str(include_str!("../fixtures/logistic.json")).unwrap();
    for (found, expected) in
        logistic::fit(&case.columns, &case.is_positive, 0.0).into_iter().zip(case.expected)
    {
        assert!(
            (found.0 - expected.0).abs() < 1e-7 && (found.1 - expected.1).abs() < 1e-6,
            "{found:?} {expected:?}"
        );
    }
}

#[test]
fn genes_that_only_reflect_a_clinical_variable_add_nothing() {
    let runs: Vec<_> = (0..8).map(|seed| run(&cohort(0.0, seed), with_clinical(false))).collect();
    assert!(
        runs.iter().all(|it| it.results.performance.as_ref().unwrap().headline().1.estimate > 0.55)
    );
    assert!(runs.iter().all(|it| !it.results.added_value.as_ref().unwrap().is_shown()));
    assert!(
        report::document(&runs[0])
            .verdict
            .to_string()
            .contains("not shown to add anything to marker and stage")
    );
}

#[test]
fn genes_with_an_effect_of_their_own_add_to_it() {
    let mut dataset = cohort(1.5, 1);
    dataset.cohort.columns[2].values[..3].fill(None);
    let findings = run(&dataset, with_clinical(false));
    let added = findings.results.added_value.as_ref().unwrap();
    let score = |place: usize| findings.results.baselines[place].performance.headline().1.estimate;
    assert!(added.is_shown() && (added.gain.estimate - (score(3) - score(2))).abs() < 1e-9);
    assert!(added.adjusted_effect.unwrap().low > 2.0);
    assert!(
        report::html(&report::document(&findings)).contains("“marker” is missing for 3 samples")
    );
}

#[test]
fn an_adjusted_model_has_other_genes_and_asks_for_the_variables() {
    let (dataset, mut new) = (cohort(1.0, 2), cohort(1.0, 3));
    let findings = run(&dataset, with_clinical(true));
    let genes = &findings.pipeline.predictor.genes;
    assert!(genes.iter().filter(|&&gene| gene / 10 == 1).count() >= 4, "{genes:?}");
    let model =
        LockedModel::from_json("model.json", LockedModel::lock(&findings).to_json().as_bytes())
            .unwrap();
    let calls = |new: &Dataset| {
        model
            .score(new, None)
            .map(|it| Vec::from_iter(it.samples.iter().map(|it| it.calls[0].clone())))
    };
    let right = calls(&new)
        .unwrap()
        .iter()
        .enumerate()
        .filter(|(sample, call)| call.class == 2 * sample / SIZE)
        .count();
    assert!(right >= 96, "{right}");

    let before = calls(&new).unwrap()[0].probabilities[1];
    new.cohort.columns[2].values[0] = Some("4".into());
    assert!(calls(&new).unwrap()[0].probabilities[1] > before);
    new.cohort.columns[3].values[1] = Some("IV".into());
    assert!(calls(&new).unwrap_err().to_string().contains("“stage” is “IV” for sample1"));
    new.cohort.columns.truncate(2);
    assert!(calls(&new).unwrap_err().to_string().contains("needs the clinical variable “marker”"));
}

/// With the split given, a held-out patient's outcome can change too without moving the folds.
#[test]
fn nothing_about_a_held_out_patient_moves_another_ones_prediction_or_baseline() {
    let (test, train): (Vec<usize>, Vec<usize>) = (0..SIZE).partition(|sample| sample % 4 == 0);
    let dataset = cohort(1.0, 4);
    let mut changed = dataset.clone();
    changed.cohort.values.column_mut(0).mapv_inplace(|value| 20.0 - value);
    for (column, value) in [(0, "class1"), (2, "40"), (3, "III")] {
        changed.cohort.columns[column].values[0] = Some(value.into());
    }
    for adjust in [false, true] {
        let results = |dataset: &Dataset, test: &[usize]| {
            let split = Split { repeat: 0, fold: 0, train: train.clone(), test: test.into() };
            let study = Study::new(dataset, with_clinical(adjust), &Bundled)
                .unwrap()
                .with_splits(vec![split]);
            study.run(&mut RunHistory::default(), &Unwatched, &|_| ()).unwrap()
        };
        let [before, after] = [&dataset, &changed].map(|it| results(it, &test));
        assert_ne!(before.predictions.classes()[0], after.predictions.classes()[0]);
        assert_eq!(before.predictions.classes()[1..], after.predictions.classes()[1..]);

        let [before, after] =
            [&dataset, &changed].map(|it| results(it, &test[1..]).results.baselines);
        assert_eq!((before.len(), &before), (4, &after));
    }
}
