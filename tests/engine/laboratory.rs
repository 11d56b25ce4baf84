//! The sheet and the workbook for a laboratory.

use crate::simulated::{Population, plan, run};
use calamine::{Data, Reader, Xlsx};
use fewgenes::classify::Aim;
use fewgenes::cohort::{Column, Question};
use fewgenes::dataset::Dataset;
use fewgenes::model::{LockedModel, NoFormula};
use fewgenes::prepare::Scale;
use fewgenes::report::LaboratoryFiles;
use fewgenes::stats::Seed;
use fewgenes::stats::summary::mean;
use fewgenes::study::Plan;
use rand::RngExt;
use std::io::Cursor;

const PANEL: Population = Population { genes: 40, effect: 1.5 };

fn truth() -> Question {
    Question::about("class")
}

/// Each sample has its own amount of RNA.
fn on_ct(sizes: &[usize], seed: u64) -> Dataset {
    let (mut dataset, rng) = (PANEL.dataset(sizes, 1, seed), &mut Seed::new(seed).rng());
    for mut sample in dataset.cohort.values.columns_mut() {
        let level = rng.random_range(24.0..30.0);
        sample.mapv_inplace(|value| level - value);
    }
    dataset
}

fn train(classifier: &str, genes: usize, aim: Aim) -> LockedModel {
    let mut plan = Plan { aim, ..plan("recommended", 1) };
    (plan.request.classifier, plan.request.genes) = (Some(classifier.into()), Some(genes));
    LockedModel::lock(&run(&PANEL.dataset(&[60, 60], 1, 1), plan))
}

fn calibrated(model: &LockedModel, each: usize, seed: u64) -> LockedModel {
    let model = model.calibrate(&on_ct(&[each, each], seed), &truth(), Some(Scale::Ct)).unwrap();
    LockedModel::from_json("site.json", model.to_json().as_bytes()).unwrap()
}

/// Each sample's values of the model's genes.
fn entries(model: &LockedModel, dataset: &Dataset) -> Vec<Vec<f64>> {
    let row = |id: &str| dataset.cohort.features.iter().position(|it| it.id == id).unwrap();
    let rows: Vec<usize> = model.pipeline.genes.iter().map(|gene| row(&gene.feature.id)).collect();
    let samples = dataset.cohort.values.columns().into_iter();
    samples.map(|values| rows.iter().map(|&row| values[row].into()).collect()).collect()
}

#[test]
fn the_formula_gives_the_models_probabilities_and_calls() {
    let aim = Aim { sensitivity: Some(0.9), indeterminate: Some(0.97), ..Aim::default() };
    let mut long = train("logistic", 14, aim);
    long.assay.references.clear();
    for model in [train("ratio-lda", 4, aim), train("logistic", 4, Aim::default()), long] {
        let cases = [
            (calibrated(&model, 10, 2), on_ct(&[20, 20], 3)),
            (model, PANEL.dataset(&[20, 20], 1, 3)),
        ];
        for (model, dataset) in cases {
            let (formula, scored) =
                (model.formula().unwrap(), model.score(&dataset, None).unwrap());
            for (entries, sample) in entries(&model, &dataset).iter().zip(&scored.samples) {
                let (score, call) = (formula.score(entries), &sample.calls[0]);
                let probability = 1.0 / (1.0 + (-formula.intercept - formula.slope * score).exp());
                assert!(
                    (probability - call.probabilities[1]).abs() < 1e-4,
                    "{formula:?} {sample:?}"
                );
                assert_eq!(usize::from(score > formula.cutoff), call.class);
                let is_open = formula.zone.is_some_and(|[low, high]| low < score && score <= high);
                assert_eq!(is_open, model.is_indeterminate(call));
            }
        }
    }
}

#[test]
fn a_score_that_is_no_ratio_is_measured_against_steady_genes() {
    let model = train("logistic", 3, Aim::default());
    assert_eq!(model.assay.references.len(), 3);
    // The first module carries the outcome.
    assert!(model.assay.references.iter().all(|gene| gene.id.len() > "gene0".len()));
    let local = calibrated(&model, 10, 2);
    assert!(local.pipeline.predictor.is_ratio() && local.pipeline.genes.len() == 6);
    let scored = local.score(&on_ct(&[100, 100], 3), Some(&truth())).unwrap();
    assert!(
        scored.validation().unwrap().performance.as_ref().unwrap().headline().1.estimate > 0.72
    );
}

#[test]
fn a_substitute_follows_its_gene_within_cohorts() {
    let mut dataset = PANEL.dataset(&[60, 60], 1, 1);
    let site = |sample: usize| Some(format!("site{}", sample % 2));
    dataset
        .cohort
        .columns
        .push(Column { name: "site".into(), values: (0..120).map(site).collect() });
    dataset
        .cohort
        .values
        .indexed_iter_mut()
        .for_each(|((_, sample), it)| *it += 9.0 * (sample % 2) as f32);
    let mut plan = plan("recommended", 1);
    plan.question.cohort = Some("site".into());
    let signature = run(&dataset, plan).results.signature;
    assert!(!signature.is_empty());
    assert!(signature.iter().flat_map(|gene| &gene.substitutes).all(|it| it.correlation < 0.75));
}

#[test]
fn a_local_calibration_keeps_the_sensitivity() {
    let model = train("ratio-lda", 4, Aim { sensitivity: Some(0.9), ..Aim::default() });
    let cases = entries(&calibrated(&model, 8, 0), &on_ct(&[0, 2000], 1000));
    let reached = mean((0..150).map(|seed| {
        let formula = calibrated(&model, 8, seed).formula().unwrap();
        mean(cases.iter().map(|entries| f64::from(formula.score(entries) > formula.cutoff)))
    }));
    assert!((0.87..=0.93).contains(&reached), "{reached}");
}

#[test]
fn noise_changes_as_many_calls_as_the_sheet_says() {
    let model = calibrated(&train("ratio-lda", 4, Aim::default()), 200, 2);
    let (formula, rng) = (model.formula().unwrap(), &mut Seed::new(1).rng());
    let changed = mean(entries(&model, &on_ct(&[3000, 3000], 3)).iter().map(|entries| {
        let mut noise = || 0.5 * ((0..12).map(|_| rng.random::<f64>()).sum::<f64>() - 6.0);
        let noisy: Vec<f64> = entries.iter().map(|cycle| cycle + noise()).collect();
        f64::from(
            (formula.score(entries) > formula.cutoff) != (formula.score(&noisy) > formula.cutoff),
        )
    }));
    let stated = formula.calls_changed_by(0.5, model.separation().unwrap());
    assert!((stated - changed).abs() < 0.025, "{stated} against {changed}");
}

#[test]
fn only_a_model_calibrated_on_ct_prints_a_cut_off() {
    let model = train("ratio-lda", 4, Aim::default());
    let sheet = |model: &LockedModel| LaboratoryFiles::for_model(model).unwrap().sheet;
    assert!(sheet(&model).contains("no cut-off for qPCR") && !sheet(&model).contains("” above"));
    assert!(sheet(&calibrated(&model, 5, 2)).contains("Call “class1” above"));
    let forest = LaboratoryFiles::for_model(&train("forest", 4, Aim::default()));
    assert!(matches!(forest, Err(NoFormula::OtherClassifier(_))));
}

#[test]
fn the_workbook_opens_with_its_weights_and_keeps_names_as_text() {
    let mut model = train("ratio-lda", 4, Aim::default());
    model.assay.references.clear();
    let mut model = calibrated(&model, 5, 2);
    model.pipeline.genes[0].feature.id = "=1+1<&".into();
    let bytes = LaboratoryFiles::for_model(&model).unwrap().workbook;
    let mut workbook = Xlsx::new(Cursor::new(bytes)).unwrap();
    let constants = workbook.worksheet_range("Model").unwrap();
    assert_eq!(constants[(0, 1)], Data::String("=1+1<&".into()));
    assert_eq!(
        constants[1][1..],
        Vec::from_iter(model.formula().unwrap().weights.into_iter().map(Data::Float))
    );
    let formulas = workbook.worksheet_formula("Patients").unwrap();
    assert!(formulas.get_value((4, 5)).unwrap().contains("SUMPRODUCT(I5:L5,Model!$B$2:$E$2)"));
}
