//! A model or study that was edited and sealed again is refused, or works. It never panics.

use crate::simulated::{Population, plan, run};
use fewgenes::cohort::{Column, FollowUp, OutcomeColumn, Question};
use fewgenes::dataset::Dataset;
use fewgenes::formats::{Bytes, Corrections};
use fewgenes::knowledge::Bundled;
use fewgenes::methods::Request;
use fewgenes::model::LockedModel;
use fewgenes::progress::Unwatched;
use fewgenes::report::{EXPORTS, html, model_document, scored_document, scored_tsv};
use fewgenes::store::{SavedStudy, checksum};
use fewgenes::study::{Plan, Protocol};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use std::sync::LazyLock;

/// The text of a file whose content was edited, with a checksum that fits again.
pub fn sealed(mut file: Value) -> String {
    file["checksum"] = checksum(&file["content"]).into();
    file.to_string()
}

/// A file, with the cohort that it came from.
struct Original {
    file: Value,
    /// Of every value, taking only the ends of each list.
    pointers: Vec<String>,
    dataset: Dataset,
}

impl Original {
    fn new(json: &str, dataset: &Dataset) -> Self {
        fn walk(value: &Value, at: String, pointers: &mut Vec<String>) {
            let ends = |(place, _): &(usize, _)| *place == 0 || value.get(place + 1).is_none();
            for (place, item) in value.as_array().into_iter().flatten().enumerate().filter(ends) {
                walk(item, format!("{at}/{place}"), pointers);
            }
            for (key, field) in value.as_object().into_iter().flatten() {
                walk(field, format!("{at}/{key}"), pointers);
            }
            // Text and measurements are no positions.
            if !value.is_string() && !value.is_f64() && !value.is_object() {
                pointers.push(at);
            }
        }
        let mut pointers = vec![];
        let file: Value = json.parse().unwrap();
        walk(&file["content"], "/content".into(), &mut pointers);
        Self { file, pointers, dataset: dataset.clone() }
    }

    fn edited(&self, place: Index, edit: u8) -> Option<String> {
        let mut file = self.file.clone();
        let value = file.pointer_mut(place.get(&self.pointers))?;
        match (&mut *value, edit) {
            (Value::Array(items), 0) => items.clear(),
            (Value::Array(items), 1) => drop(items.pop()),
            (Value::Array(items), _) => items.extend(items.last().cloned()),
            (Value::Bool(flag), _) => *flag = !*flag,
            (_, 0) => *value = json!(0),
            (_, 1) => *value = json!(value.as_u64()? + 1),
            _ => *value = json!(u32::MAX),
        }
        Some(sealed(file))
    }
}

/// A study with each kind of details, classifier and question.
fn studies() -> Vec<(SavedStudy, Dataset)> {
    let mut dataset = Population { genes: 40, effect: 3.0 }.dataset(&[8, 8, 8], 1, 1);
    let column = |name: &str, value: fn(usize) -> usize| Column {
        name: name.into(),
        values: (0..24).map(|sample| Some(value(sample).to_string())).collect(),
    };
    dataset.cohort.columns.extend([
        column("dead", |sample| sample / 16),
        column("ill", |sample| sample / 8 % 2),
        column("batch", |sample| sample / 12),
        column("years", |sample| 30 - sample),
    ]);
    let quick = |method: &str, classifier: Option<&str>, settings: &[(&str, &str)]| {
        let mut plan = Plan { folds: 2, ..plan(method, 1) };
        plan.request.genes = Some(4);
        plan.request.classifier = classifier.map(String::from);
        plan.request.settings = settings.iter().map(|&(k, v)| (k.into(), v.into())).collect();
        plan
    };
    let published = |plan| Plan { protocol: Protocol::Published, ..plan };
    let mut plans = vec![
        published(quick("irda", Some("knn"), &[])),
        published(quick("pafs", None, &[("pool", "5")])),
        published(quick("class-tree", None, &[("pool", "5")])),
        quick("cluster", Some("forest"), &[]),
        quick("pathway-ga", None, &[("strategies", "true"), ("generations", "2")]),
        Plan { compare: vec![Request::default()], ..quick("tsp", None, &[]) },
    ];
    for classifier in ["ml-knn", "bp-mll", "pairs"] {
        let mut plan = quick("ml-cfs", Some(classifier), &[("pathway-list", "module0")]);
        plan.question = Question {
            outcomes: ["dead", "ill"].map(OutcomeColumn::named).into(),
            ..Default::default()
        };
        plans.push(plan);
    }
    let mut followed = quick("recommended", None, &[]);
    followed.preparation.quantile = true;
    followed.question.outcome_mut().name = "dead".into();
    followed.question.follow_up =
        Some(FollowUp { time: Some("years".into()), ..Default::default() });
    plans.push(followed);
    let study = |plan| {
        let findings = run(&dataset, plan);
        SavedStudy { corrections: Corrections::default(), findings }
    };
    plans.into_iter().map(|plan| (study(plan), dataset.clone())).collect()
}

/// The studies and the models: those of version 1 in the fixtures, and fresh ones.
static ORIGINALS: LazyLock<[Vec<Original>; 2]> = LazyLock::new(|| {
    let cohort = Bytes::new("cohort.tsv", include_str!("../fixtures/model/cohort.tsv"));
    let cohort = Dataset::open(&[&cohort], &Corrections::default(), &Bundled, &Unwatched).unwrap();
    let fixtures = [
        include_str!("../fixtures/model/study-v1.json"),
        include_str!("../fixtures/model/model-v1.json"),
    ];
    let mut originals = fixtures.map(|json| vec![Original::new(json, &cohort)]);
    for (study, dataset) in studies() {
        SavedStudy::from_json("unedited", study.to_json().as_bytes()).unwrap();
        originals[0].push(Original::new(&study.to_json(), &dataset));
        originals[1].push(Original::new(&LockedModel::lock(&study.findings).to_json(), &dataset));
    }
    originals
});

proptest! {
    #![proptest_config(ProptestConfig { cases: 600, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn an_edited_study_never_panics(original: Index, place: Index, edit in 0..3u8) {
        let edited = original.get(&ORIGINALS[0]).edited(place, edit);
        if let Some(Ok(study)) = edited.map(|it| SavedStudy::from_json("s", it.as_bytes())) {
            EXPORTS.iter().for_each(|export| drop((export.content)(&study)));
        }
    }

    #[test]
    fn an_edited_model_never_panics(original: Index, place: Index, edit in 0..3u8) {
        let original = original.get(&ORIGINALS[1]);
        let edited = original.edited(place, edit);
        if let Some(Ok(model)) = edited.map(|it| LockedModel::from_json("m", it.as_bytes())) {
            html(&model_document(&model));
            let truth = Question::about(&model.outcome().name);
            if let Ok(scored) = model.score(&original.dataset, Some(&truth)) {
                html(&scored_document(&model, &scored));
                scored_tsv(&model, &scored);
            }
        }
    }
}

#[test]
fn the_refusal_names_the_part_that_does_not_fit() {
    let mut study =
        SavedStudy::from_json("s", ORIGINALS[0][0].file.to_string().as_bytes()).unwrap();
    study.findings.samples.pop();
    let refusal = SavedStudy::from_json("s.json", study.to_json().as_bytes()).unwrap_err();
    assert!(refusal.to_string().starts_with("s.json is damaged: its predictions do not fit"));
}
