//! Scoring new samples with a locked model.

use crate::damaged::sealed;
use crate::simulated::{Population, plan, run};
use fewgenes::classify::CLASSIFIERS;
use fewgenes::cohort::{ClassRule, Question};
use fewgenes::dataset::Dataset;
use fewgenes::measure::Measure;
use fewgenes::model::{Call, Flag, LockedModel, ScoreError};
use fewgenes::prepare::Scale;
use fewgenes::study::Plan;
use ndarray::Axis;

const PANEL: Population = Population { genes: 60, effect: 2.0 };
const GENOME: Population = Population { genes: 1200, effect: 2.0 };

fn changed(mut dataset: Dataset, change: impl Fn(f32) -> f32) -> Dataset {
    dataset.cohort.values.mapv_inplace(change);
    dataset
}

/// Values like log2 expression.
fn logged(population: Population, sizes: &[usize], seed: u64) -> Dataset {
    changed(population.dataset(sizes, 1, seed), |value| value + 8.0)
}

fn with_genes(dataset: &Dataset, genes: impl IntoIterator<Item = usize>) -> Dataset {
    let (mut part, genes) = (dataset.clone(), Vec::from_iter(genes));
    part.cohort.values = dataset.cohort.values.select(Axis(0), &genes);
    part.cohort.features =
        genes.iter().map(|&gene| dataset.cohort.features[gene].clone()).collect();
    part
}

fn alone(dataset: &Dataset, sample: usize) -> Dataset {
    let mut one = dataset.clone();
    one.cohort.values = dataset.cohort.values.select(Axis(1), &[sample]);
    (one.cohort.samples, one.cohort.columns) = (vec!["alone".into()], vec![]);
    one
}

/// Through its file, and with the rows of its genes in the training data.
fn train(dataset: &Dataset, plan: Plan) -> (LockedModel, Vec<usize>) {
    let findings = run(dataset, plan);
    let json = LockedModel::lock(&findings).to_json();
    assert!(findings.samples.iter().all(|sample| !json.contains(&sample.name)));
    let model = LockedModel::from_json("model.json", json.as_bytes()).unwrap();

    // The model prepares the training samples exactly as the study did.
    for (sample, call) in findings.samples.iter().zip(calls(&model, dataset)) {
        let mut profile = vec![f32::NAN; dataset.cohort.features.len()];
        findings
            .pipeline
            .predictor
            .genes
            .iter()
            .zip(&sample.values)
            .for_each(|(&gene, &v)| profile[gene] = v);
        assert_eq!((call.class, call.probabilities), findings.pipeline.predictor.predict(&profile));
    }
    (model, findings.pipeline.predictor.genes)
}

fn calls(model: &LockedModel, dataset: &Dataset) -> Vec<Call> {
    model.score(dataset, None).unwrap().samples.into_iter().map(|s| s.calls[0].clone()).collect()
}

fn assert_independent_of_batch_and_order(model: &LockedModel, new: &Dataset) {
    let (batch, genes) = (calls(model, new), new.cohort.features.len());
    assert_eq!(calls(model, &with_genes(new, (0..genes).map(|gene| gene * 7 % genes))), batch);
    for (sample, call) in batch.into_iter().enumerate() {
        assert_eq!(calls(model, &alone(new, sample)), [call]);
    }
}

#[test]
fn every_classifier_scores_a_sample_alike_alone_in_a_batch_and_with_its_genes_shuffled() {
    for classifier in CLASSIFIERS {
        let mut plan = plan("recommended", 1);
        plan.request.classifier = Some(classifier.id.into());
        let (model, _) = train(&logged(PANEL, &[8, 8, 8], 1), plan);
        assert_independent_of_batch_and_order(&model, &logged(PANEL, &[2, 2, 2], 2));
        let keeps_values =
            ["knn", "ml-knn", "svm-rbf", "svm-polynomial", "svm-sigmoid"].contains(&classifier.id);
        if classifier.id != "svm" {
            assert_eq!(model.warning().is_some(), keeps_values, "{}", classifier.id);
        }
    }
}

#[test]
fn every_preparation_is_frozen() {
    for (scale, quantile) in
        Scale::ALL.into_iter().flat_map(|scale| [(scale, false), (scale, true)])
    {
        let mut plan = plan("recommended", 1);
        (plan.preparation.scale, plan.preparation.quantile) = (Some(scale), quantile);
        let raw = |seed| changed(logged(PANEL, &[8, 8], seed), f32::exp2);
        assert_independent_of_batch_and_order(&train(&raw(1), plan).0, &raw(2));
    }
}

#[test]
fn contributions_of_a_linear_model_add_up_to_its_log_odds() {
    let (model, genes) = train(&logged(PANEL, &[12, 8], 1), plan("recommended", 1));
    let mut new = logged(PANEL, &[2, 2], 2);
    genes
        .iter()
        .zip(&model.pipeline.predictor.scaling)
        .for_each(|(&row, g)| new.cohort.values[[row, 0]] = g.mean);
    let calls = calls(&model, &new);
    for call in &calls[1..] {
        let log_odds =
            |of: &Call| (of.probabilities[call.class] / of.probabilities[call.runner_up]).ln();
        let sum: f64 = call.contributions.iter().sum();
        assert!((log_odds(call) - log_odds(&calls[0]) - sum).abs() < 1e-6);
    }
}

#[test]
fn missing_genes_are_named_and_another_scale_is_not_scored_from_a_bare_panel() {
    let (model, genes) = train(&logged(PANEL, &[10, 10], 1), plan("moderated-t", 1));
    let new = logged(PANEL, &[5, 5], 2);
    let panel = with_genes(&new, genes.clone());
    assert_eq!(calls(&model, &panel), calls(&model, &new));

    let refusal = model.score(&with_genes(&new, genes[1..].to_vec()), None).unwrap_err();
    assert!(refusal.to_string().contains(&format!("genes: gene{}.", genes[0])), "{refusal}");
    for change in [f32::exp2, |value| value - 8.0, |value| value * std::f32::consts::LOG10_2] {
        let refusal = model.score(&changed(alone(&panel, 0), change), None);
        assert!(matches!(refusal, Err(ScoreError::OtherScale { .. })), "{refusal:?}");
    }
    let refusal = model.score(&changed(panel, |_| f32::NAN), None);
    assert!(matches!(refusal, Err(ScoreError::NoValues { .. })));
}

#[test]
fn a_model_of_intensities_needs_most_of_a_profile() {
    let intensities = |seed| changed(logged(GENOME, &[10, 10], seed), f32::exp2);
    let ((model, genes), new) = (train(&intensities(1), plan("recommended", 1)), intensities(2));
    let refusal = model.score(&with_genes(&new, genes.clone()), None);
    assert!(matches!(refusal, Err(ScoreError::NeedsWholeProfile { found: 10, wanted: 1200, .. })));
    assert_eq!(model.score(&changed(new.clone(), f32::log2), None).unwrap().foreign(), 20);

    // A training sample with many negative intensities must not pass for a logged one.
    let mut noisy = intensities(1);
    noisy.cohort.values.slice_mut(ndarray::s![1100.., 0]).fill(-4000.0);
    assert_eq!(
        train(&noisy, plan("recommended", 1)).0.pipeline.preparation.apparent_scales,
        [Scale::Intensities]
    );

    let smaller_chip =
        with_genes(&new, (0..1200).filter(|gene| gene % 2 == 0 || genes.contains(gene)));
    for (part, whole) in
        calls(&model, &changed(smaller_chip, |v| 3.0 * v)).iter().zip(calls(&model, &new))
    {
        assert!((part.probabilities[1] - whole.probabilities[1]).abs() < 0.1);
    }
}

#[test]
fn odd_samples_are_flagged_and_leave_the_others_alone() {
    let (model, genes) = train(&logged(PANEL, &[20, 20], 1), plan("recommended", 1));
    let mut new = logged(PANEL, &[4, 4], 2);
    let before = calls(&model, &new);
    new.cohort.values[[genes[2], 0]] = f32::NAN;
    new.cohort.values[[genes[3], 1]] = 25.0;
    new.cohort.values.column_mut(2).fill(f32::NAN);
    new.cohort.values.column_mut(3).mapv_inplace(f32::exp2);
    let samples = model.score(&new, None).unwrap().samples;
    assert_eq!(samples[0].flags, [Flag::Missing(vec![2])]);
    assert_eq!(samples[1].flags, [Flag::Unlike, Flag::FarOutside(vec![3])]);
    assert_eq!((&samples[2].flags[..], samples[2].calls.len()), (&[Flag::TooFewValues][..], 0));
    assert!(matches!((&samples[3].flags[..], &samples[3].calls[..]), ([Flag::Foreign(_)], [_])));
    for (sample, call) in samples.iter().zip(&before).skip(4) {
        assert_eq!((sample.calls.first(), sample.flags.len()), (Some(call), 0));
    }
}

#[test]
fn pairs_score_a_bare_panel_on_any_scale_but_not_z_scores() {
    let intensities = |seed| changed(logged(GENOME, &[25, 25], seed), f32::exp2);
    let (model, genes) = train(&intensities(1), plan("tsp", 1));
    let mut panel = with_genes(&intensities(2), genes);
    let expected = calls(&model, &panel);
    assert!(expected.iter().enumerate().filter(|(i, call)| call.class == i / 25).count() >= 42);
    assert_eq!(calls(&model, &changed(panel.clone(), |value| value.ln() - 40.0)), expected);

    for mut gene in panel.cohort.values.rows_mut() {
        let (mean, deviation) = (gene.mean().unwrap(), gene.std(1.0));
        gene.mapv_inplace(|value| (value - mean) / deviation);
    }
    assert!(matches!(model.score(&panel, None), Err(ScoreError::Standardised { .. })));
}

#[test]
fn true_classes_make_an_external_validation() {
    let (model, _) = train(&logged(PANEL, &[15, 15], 1), plan("recommended", 1));
    let mut new = logged(PANEL, &[20, 20], 2);
    let mut question = Question::about("class");
    let validate = |new: &Dataset, question: &Question| {
        model.score(new, Some(question)).map(|scored| scored.validation().unwrap().clone())
    };
    let right =
        calls(&model, &new).iter().enumerate().filter(|(i, call)| call.class == i / 20).count();
    let performance = validate(&new, &question).unwrap().performance.unwrap();
    assert!(right >= 36 && performance[Measure::Accuracy].estimate == right as f64 / 40.0);

    let respelt = |sample| Some(if sample < 20 { "healthy" } else { "ill" }.into());
    new.cohort.columns[0].values = (0..40).map(respelt).collect();
    assert!(matches!(validate(&new, &question), Err(ScoreError::OtherLabels { .. })));
    let rule =
        |name: &str, level: &str| ClassRule { name: name.into(), levels: vec![level.into()] };
    question.outcome_mut().classes.push(rule("class1", "ILL"));
    let one_class = validate(&new, &question).unwrap();
    assert_eq!((one_class.predictions.len(), one_class.performance), (20, None));
    question.outcome_mut().classes.push(rule("class0", "healthy"));
    assert_eq!(validate(&new, &question).unwrap().performance, Some(performance));
}

#[test]
fn no_edit_of_a_model_file_causes_a_panic() {
    /// Each way to drop one item of a list, or to change one number.
    fn edits(json: &serde_json::Value, path: String, found: &mut Vec<(String, serde_json::Value)>) {
        use serde_json::{Value, json};
        match json {
            Value::Number(_) => found.extend([0, 99].map(|number| (path.clone(), json!(number)))),
            Value::Array(items) if !items.is_empty() => {
                found.extend([json!([]), json!(items[1..])].map(|edit| (path.clone(), edit)));
                edits(&items[0], path + "/0", found);
            }
            Value::Object(fields) => {
                fields.iter().for_each(|(key, v)| edits(v, format!("{path}/{key}"), found))
            }
            _ => {}
        }
    }
    let data = changed(logged(Population { genes: 20, effect: 2.0 }, &[6, 6], 1), f32::exp2);
    let (question, mut opened, mut refused) = (plan("", 1).question, 0, 0);
    for classifier in ["lda", "svm-rbf", "knn", "pairs"] {
        let mut plan = plan("recommended", 1);
        (plan.request.classifier, plan.preparation.quantile) = (Some(classifier.into()), true);
        let (json, mut found) = (train(&data, plan).0.to_json().parse().unwrap(), vec![]);
        edits(&json, String::new(), &mut found);
        for (path, edit) in found {
            let mut json = json.clone();
            *json.pointer_mut(&path).unwrap() = edit;
            let Ok(model) = LockedModel::from_json("model.json", sealed(json).as_bytes()) else {
                refused += 1;
                continue;
            };
            opened += 1;
            fewgenes::report::model_document(&model);
            if let Ok(scored) = model.score(&data, Some(&question)) {
                fewgenes::report::scored_document(&model, &scored);
            }
        }
    }
    assert!(opened > 50 && refused > 50, "{opened} opened, {refused} refused");
}
