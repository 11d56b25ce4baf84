//! Samples from another laboratory: recognising them, and calibrating a model for them.

use crate::saved::{fewgenes, folder, read};
use crate::simulated::{Population, normal, plan, run};
use fewgenes::cohort::{Column, Question, Scale};
use fewgenes::dataset::Dataset;
use fewgenes::model::{CalibrationError, Flag, LockedModel, Scored};
use fewgenes::report::{model_document, scored_document, scored_tsv};
use fewgenes::stats::Seed;
use ndarray::Axis;

const GENES: usize = 1200;

/// Log2 values at levels from 5 to 12. Forty genes rise in the second class, and forty fall.
fn cohort(each: usize, seed: u64) -> Dataset {
    let mut data = Population { genes: GENES, effect: 0.0 }.dataset(&[each, each], 1, seed);
    for ((gene, sample), value) in data.cohort.values.indexed_iter_mut() {
        let change = [0.8, -0.8].get(gene / 40).unwrap_or(&0.0) * (sample / each) as f32;
        *value = 5.0 + (gene * 37 % 71) as f32 / 10.0 + change + 0.4 * *value;
    }
    data
}

fn changed(mut data: Dataset, change: impl Fn(f32) -> f32) -> Dataset {
    data.cohort.values.mapv_inplace(change);
    data
}

/// Each gene at another level, always the same one.
fn on_another_platform(mut data: Dataset) -> Dataset {
    let rng = &mut Seed::new(99).rng();
    for (gene, mut values) in data.cohort.values.rows_mut().into_iter().enumerate() {
        values += 0.7 * normal(rng) + if gene < 40 { 2.5 } else { 0.0 };
    }
    data
}

/// Raw Ct of the model's genes alone, with a different amount of RNA in each sample.
fn as_cycles(data: Dataset, model: &LockedModel, seed: u64) -> Dataset {
    let (mut data, rng) = (own_genes(on_another_platform(data), model), &mut Seed::new(seed).rng());
    for mut sample in data.cohort.values.columns_mut() {
        let loading = 0.5 * normal(rng);
        sample.mapv_inplace(|value| 36.0 + loading - value);
    }
    data
}

fn own_genes(mut data: Dataset, model: &LockedModel) -> Dataset {
    let is_own = |&row: &usize| {
        model.pipeline.genes.iter().any(|it| it.feature == data.cohort.features[row])
    };
    let rows: Vec<usize> = (0..GENES).filter(is_own).collect();
    data.cohort.values = data.cohort.values.select(Axis(0), &rows);
    data.cohort.features = rows.iter().map(|&row| data.cohort.features[row].clone()).collect();
    data
}

fn train(method: &str, data: &Dataset) -> LockedModel {
    reopened(&LockedModel::lock(&run(data, plan(method, 1))))
}

fn reopened(model: &LockedModel) -> LockedModel {
    LockedModel::from_json("model.json", model.to_json().as_bytes()).unwrap()
}

fn truth() -> Question {
    Question::about("class")
}

fn accuracy(scored: &Scored) -> f64 {
    let half = scored.samples.len() / 2;
    let right = scored.samples.iter().enumerate().filter(|(at, it)| it.calls[0].class == at / half);
    right.count() as f64 / scored.samples.len() as f64
}

#[test]
fn another_platform_scale_or_log_base_is_foreign_and_the_own_cohort_is_not() {
    for method in ["recommended", "moderated-t", "tsp"] {
        let (model, new) = (train(method, &cohort(25, 1)), cohort(50, 2));
        for own in [new.clone(), own_genes(new.clone(), &model)] {
            let scored = model.score(&own, None).unwrap();
            assert!(
                scored.foreign() <= 5 && !scored.needs_calibration(),
                "{method}: {}",
                scored.foreign()
            );
        }
        let natural = changed(new.clone(), |value| value * std::f32::consts::LN_2);
        for foreign in [natural, changed(new.clone(), f32::exp2), on_another_platform(new)] {
            let scored = model.score(&foreign, None).unwrap();
            assert!(
                scored.samples.iter().all(|it| it.is_foreign() && it.calls.len() == 1),
                "{method}"
            );
            assert!(
                scored_document(&model, &scored)
                    .verdict
                    .headline
                    .contains("need local calibration")
            );
            assert_eq!(scored_tsv(&model, &scored).matches("needs local calibration").count(), 100);
        }
    }
}

#[test]
fn a_foreign_sample_gets_the_same_row_alone() {
    let (model, batch) = (train("recommended", &cohort(25, 1)), changed(cohort(5, 2), f32::exp2));
    let mut alone = batch.clone();
    alone.cohort.values = batch.cohort.values.select(Axis(1), &[0]);
    (alone.cohort.samples, alone.cohort.columns) = (vec![batch.cohort.samples[0].clone()], vec![]);
    let (alone, batch) = (model.score(&alone, None).unwrap(), model.score(&batch, None).unwrap());
    assert_eq!(alone.samples[0], batch.samples[0]);
    assert_eq!(accuracy(&batch), 1.0);
    assert!(scored_document(&model, &alone).verdict.headline.contains("needs local calibration"));
}

#[test]
fn raw_cycles_are_not_read_backwards_and_a_blank_sample_gets_no_call() {
    for method in ["recommended", "tsp"] {
        let model = train(method, &cohort(25, 1));
        let mut cycles = changed(own_genes(cohort(20, 2), &model), |value| 36.0 - value);
        let scored = model.score(&cycles, None).unwrap();
        assert!(accuracy(&scored) > 0.9 && scored.foreign() == 40, "{method}");
        cycles.cohort.values.column_mut(3).fill(0.0);
        let blank = &model.score(&cycles, None).unwrap().samples[3];
        assert_eq!((&blank.flags[..], blank.calls.len()), (&[Flag::Blank][..], 0));
    }
}

#[test]
fn a_ratio_found_in_intensities_needs_only_its_own_genes() {
    let intensities = |each, seed| changed(cohort(each, seed), |value| 4.0 * value.exp2());
    let (model, new) = (train("recommended", &intensities(25, 1)), intensities(10, 2));
    let (whole, own) =
        (model.score(&new, None).unwrap(), model.score(&own_genes(new, &model), None).unwrap());
    for (whole, own) in whole.samples.iter().zip(&own.samples) {
        assert!((whole.calls[0].probabilities[1] - own.calls[0].probabilities[1]).abs() < 1e-4);
    }
}

#[test]
fn five_of_each_class_carry_a_model_to_raw_cycles() {
    let model = train("recommended", &cohort(25, 1));
    let (local, later) = (as_cycles(cohort(5, 2), &model, 2), as_cycles(cohort(100, 3), &model, 3));
    let before = model.score(&later, Some(&truth())).unwrap();
    assert!(accuracy(&before) < 0.6);
    let headline = scored_document(&model, &before).verdict.headline;
    assert!(
        headline.contains("ranks well") && headline.contains("threshold has moved"),
        "{headline}"
    );

    let site = reopened(&model.calibrate(&local, &truth(), Some(Scale::Ct)).unwrap());
    assert_eq!(site, reopened(&model.calibrate(&local, &truth(), None).unwrap()));
    let after = site.score(&later, None).unwrap();
    assert!(
        accuracy(&after) > 0.95 && after.foreign() <= 10,
        "{} {}",
        accuracy(&after),
        after.foreign()
    );
    let weights =
        |model: &LockedModel| serde_json::to_value(model.classifier()).unwrap()["weights"].clone();
    assert_eq!(weights(&site), weights(&model));
    let record = site.local.as_ref().unwrap();
    assert_eq!((&record.parent, &record.samples[..]), (&model.fingerprint(), &[5, 5][..]));
    // R: qt(0.975, 8) * sqrt(1 / 5 + 1 / 5) / 2
    assert!((record.threshold.unwrap().margin - 0.72922).abs() < 1e-4);
    assert!(model_document(&site).verdict.to_string().contains("10 local samples"));
    assert!(site.score(&cohort(10, 4), None).unwrap().needs_calibration());
}

#[test]
fn any_classifier_can_be_calibrated_on_another_scale() {
    let there = |each, seed| changed(on_another_platform(cohort(each, seed)), |it| 8.0 * it.exp2());
    for classifier in ["shrinkage-lda", "svm-rbf", "knn", "forest"] {
        let mut plan = plan("moderated-t", 1);
        plan.request.classifier = Some(classifier.into());
        let model = LockedModel::lock(&run(&cohort(20, 1), plan));
        let site = reopened(&model.calibrate(&there(5, 2), &truth(), None).unwrap());
        let scored = site.score(&there(30, 3), None).unwrap();
        assert!(accuracy(&scored) > 0.9 && !scored.needs_calibration(), "{classifier}");
    }
}

#[test]
fn a_chosen_sensitivity_is_kept_to() {
    let faint = |each, seed| {
        let (mut data, rng) = (on_another_platform(cohort(each, seed)), &mut Seed::new(seed).rng());
        data.cohort.values.iter_mut().for_each(|value| *value += 1.5 * normal(rng));
        data
    };
    let mut plan = plan("recommended", 1);
    plan.aim.sensitivity = Some(0.95);
    let site = LockedModel::lock(&run(&cohort(25, 1), plan))
        .calibrate(&faint(60, 2), &truth(), None)
        .unwrap();
    let later = site.score(&faint(300, 3), None).unwrap().samples;
    let found = later[300..].iter().filter(|it| it.calls[0].class == 1).count();
    assert!((270..300).contains(&found), "{found}");
}

#[test]
fn too_few_or_swapped_local_samples_are_refused() {
    let (model, mut local) = (train("recommended", &cohort(25, 1)), cohort(5, 2));
    local.cohort.columns[0].values.reverse();
    assert!(matches!(
        model.calibrate(&local, &truth(), None),
        Err(CalibrationError::Reversed { .. })
    ));
    local.cohort.columns[0].values[..4].fill(None);
    assert!(matches!(
        model.calibrate(&local, &truth(), None),
        Err(CalibrationError::TooFew { found: 1, .. })
    ));
}

#[test]
fn several_new_cohorts_are_measured_apart_and_the_unscored_are_counted() {
    let (model, mut new) = (train("recommended", &cohort(25, 1)), cohort(40, 2));
    let elsewhere = on_another_platform(new.clone());
    for sample in (1..80).step_by(2) {
        new.cohort.values.column_mut(sample).assign(&elsewhere.cohort.values.column(sample));
    }
    new.cohort.values.column_mut(0).fill(f32::NAN);
    let site = |sample: usize| Some(["home", "away"][sample % 2].into());
    new.cohort.columns.push(Column { name: "site".into(), values: (0..80).map(site).collect() });
    new.cohort.cohort_column = Some("site".into());
    let scored = model.score(&new, Some(&truth())).unwrap();
    let counts =
        |it: &fewgenes::model::CohortValidation| (it.name.clone(), it.samples, it.unscored);
    let cohorts: Vec<_> = scored.validation().unwrap().cohorts.iter().map(counts).collect();
    assert_eq!(cohorts, [("away".into(), 40, 0), ("home".into(), 40, 1)]);
    let verdict = scored_document(&model, &scored).verdict.to_string();
    assert!(
        verdict.contains("AUC is 1.00 over the cohorts, but the threshold has moved in away;"),
        "{verdict}"
    );
    assert!(verdict.contains("1 sample with a known class could not be scored"));
}

#[test]
fn the_command_line_calibrates_and_then_needs_no_options() {
    let ((_folder, path), model) = (folder(), train("recommended", &cohort(25, 1)));
    let write = |name: &str, data: &Dataset| {
        let mut text = format!("gene\t{}\n", data.cohort.samples.join("\t"));
        for (gene, values) in data.cohort.features.iter().zip(data.cohort.values.rows()) {
            let values: Vec<String> = values.iter().map(|value| format!("{value:.2}")).collect();
            text += &format!("{}\t{}\n", gene.id, values.join("\t"));
        }
        std::fs::write(path(name), text).unwrap();
    };
    write("local.tsv", &as_cycles(cohort(5, 2), &model, 2));
    write("later.tsv", &as_cycles(cohort(10, 3), &model, 3));
    let sheet = (0..14).map(|sample| format!("sample{sample}\tclass{}\n", sample / 5 % 2));
    std::fs::write(path("sheet.tsv"), format!("sample\tclass\n{}", String::from_iter(sheet)))
        .unwrap();
    std::fs::write(path("model.json"), model.to_json()).unwrap();
    let calibrate = |out: &str| {
        let files = [path("model.json"), path("local.tsv"), path("sheet.tsv")];
        fewgenes(&[
            "calibrate",
            &files[0],
            &files[1],
            &files[2],
            "--outcome",
            "class",
            "--scale",
            "ct",
            "--out",
            &path(out),
        ])
    };
    assert!(calibrate("model.json").unwrap_err().contains("one of the input files"));
    assert_eq!(read(&path("model.json")), model.to_json());
    assert!(calibrate("site.json").unwrap().contains("The calibrated model is ready"));
    let table = fewgenes(&["predict", &path("site.json"), &path("later.tsv")]).unwrap();
    let calls: Vec<&str> = table.lines().skip(1).filter_map(|row| row.split('\t').nth(1)).collect();
    assert_eq!(calls, [["class0"; 10], ["class1"; 10]].concat());
}

#[test]
fn a_cohort_that_was_held_back_validates_the_model() {
    let (_folder, path) = folder();
    let names = ["first", "second", "third"];
    for (seed, name) in (1..).zip(names) {
        let data = cohort(12, seed);
        let rows = data.cohort.values.columns().into_iter().enumerate().map(|(sample, values)| {
            let values: Vec<String> = values.iter().map(|value| format!("{value:.2}")).collect();
            format!("{name}{sample}\tclass{}\t{}\n", sample / 12, values.join("\t"))
        });
        let genes: Vec<&str> = data.cohort.features.iter().map(|it| it.id.as_str()).collect();
        let table = format!("sample\tclass\t{}\n{}", genes.join("\t"), String::from_iter(rows));
        std::fs::write(path(&format!("{name}.tsv")), table).unwrap();
    }
    let [first, second, third] = names.map(|name| path(&format!("{name}.tsv")));
    let quick =
        ["--outcome", "class", "--repeats", "1", "--permutations", "0", "--out", &path("out")];
    fewgenes(&[&["run", &first, &second, &third, "--hold-back", "third"], &quick[..]].concat())
        .unwrap();
    let validate = |file: &str| {
        fewgenes(&[
            "predict",
            &path("out/model.json"),
            file,
            "--outcome",
            "class",
            "--out",
            &path("new"),
        ])
        .unwrap();
        read(&path("new/scores.html"))
    };
    assert!(validate(&first).contains("this is no validation"));
    assert!(validate(&third).contains("The model beats guessing"));
    let measures: serde_json::Value = read(&path("new/validation.json")).parse().unwrap();
    assert_eq!((&measures["auc"]["estimate"], &measures["unscored"]), (&1.0.into(), &0.into()));
}
