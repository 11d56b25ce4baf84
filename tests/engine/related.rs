//! Samples of one patient are found from evidence, and strangers are left apart.

use crate::simulated::{Population, Repeats, plan, run};
use fewgenes::cohort::{Column, Patients, Reason};
use fewgenes::dataset::Dataset;
use fewgenes::knowledge::Bundled;
use fewgenes::model::LockedModel;
use fewgenes::study::{DataSummary, Plan, preview};
use ndarray::Axis;

const NOISE: Population = Population { genes: 400, effect: 0.0 };

fn repeated(patients: usize, samples: usize, correlation: f32) -> Dataset {
    NOISE.repeated(&[patients / 2; 2], Repeats { samples, correlation }, 1)
}

fn with_column(mut dataset: Dataset, name: &str, value: impl Fn(usize) -> String) -> Dataset {
    let values = (0..dataset.cohort.samples.len()).map(|sample| Some(value(sample))).collect();
    dataset.cohort.columns.push(Column { name: name.into(), values });
    dataset
}

/// Gives the second of each pair of samples this correlation with the first, in turn.
fn blended(mut dataset: Dataset, correlation: f32, pairs: &[(usize, usize)]) -> Dataset {
    let own = (1.0 - correlation * correlation).sqrt();
    for mut gene in dataset.cohort.values.rows_mut() {
        pairs.iter().for_each(|&(a, b)| gene[b] = correlation * gene[a] + own * gene[b]);
    }
    dataset
}

fn data(dataset: &Dataset, patients: Patients) -> DataSummary {
    let mut plan = plan("recommended", 1);
    plan.question.patients = patients;
    preview(dataset, &plan, &Bundled).unwrap().data
}

fn found(dataset: &Dataset) -> (usize, Vec<Reason>) {
    let data = data(dataset, Patients::Recognised);
    (data.patients, data.joined_by)
}

#[test]
fn repeats_with_no_hint_are_joined_and_give_no_signal() {
    for (samples, correlation) in [(2, 0.5), (3, 0.95), (6, 0.5), (6, 0.95)] {
        assert_eq!(found(&repeated(24, samples, correlation)), (24, vec![Reason::Likeness]));
    }
    let (dataset, mut plan) =
        (repeated(24, 3, 0.9), Plan { permutations: 19, ..plan("recommended", 2) });
    assert_eq!(run(&dataset, plan.clone()).results.verdict.signal, Some(false));
    plan.question.patients = Patients::OnePerSample;
    assert_eq!(run(&dataset, plan).results.verdict.signal, Some(true));
}

#[test]
fn a_column_of_any_name_or_the_samples_names_show_a_weak_likeness() {
    let weak = || repeated(30, 3, 0.15);
    assert_eq!(found(&weak()).0, 90);
    for name in ["BioSample", "pair", "Characteristics[source]"] {
        let dataset = with_column(weak(), name, |sample| format!("SAMN{}", sample / 3));
        assert_eq!(found(&dataset), (30, vec![Reason::Column(name.into())]));
    }
    let titled = with_column(weak(), "title", |it| format!("biopsy {} of no. {}", it % 3, it / 3));
    assert_eq!(found(&titled), (30, vec![Reason::PartOfColumn("title".into())]));
    let names: [fn(usize, usize) -> String; 3] = [
        |patient, copy| format!("P{patient:02}_rep{copy}"),
        |patient, copy| format!("{patient}{}", ["a", "b", "c"][copy]),
        |patient, copy| format!("GSM{}-K{patient}-week{copy}", 900 + 3 * patient + copy),
    ];
    for name in names {
        let mut dataset = weak();
        dataset.cohort.samples = (0..90).map(|sample| name(sample / 3, sample % 3)).collect();
        assert_eq!(found(&dataset), (30, vec![Reason::Names]));
    }
}

#[test]
fn an_identifier_is_one_however_it_is_spelt() {
    let spelt = |it: usize| format!("{}{:02}", ["PT-", "pt ", "PT0"][it % 3], it / 3);
    let dataset = with_column(repeated(40, 3, 0.0), "patient", spelt);
    assert_eq!(found(&dataset), (40, vec![Reason::PatientColumn("patient".into())]));
}

#[test]
fn columns_that_group_strangers_join_nobody() {
    for (samples, correlation) in [(1, 0.0), (3, 0.8)] {
        let dataset = repeated(40, samples, correlation);
        let dataset = with_column(dataset, "age", |it| (40 + it / samples * 7 % 31).to_string());
        let dataset = with_column(dataset, "slide", |it| format!("s{}", it % 13));
        assert_eq!(found(&dataset).0, 40);
    }
}

#[test]
fn strangers_who_each_resemble_their_neighbours_stay_apart() {
    let in_order = Vec::from_iter((1..80).map(|it| (it - 1, it)));
    for correlation in [0.3, 0.5, 0.7] {
        let drifting = blended(repeated(80, 1, 0.0), correlation, &in_order);
        assert_eq!(found(&drifting), (80, vec![]), "{correlation}");
    }
}

#[test]
fn a_few_repeats_are_found_among_strangers() {
    let dataset = blended(repeated(80, 1, 0.0), 0.6, &[(0, 7), (20, 21), (50, 60), (50, 70)]);
    assert_eq!(found(&dataset), (76, vec![Reason::Likeness]));
}

#[test]
fn faint_repeats_are_joined_only_where_repeats_are_common() {
    let pairs = Vec::from_iter((0..40).map(|patient| (2 * patient, 2 * patient + 1)));
    let (faint, clear) = pairs.split_at(7);
    let few = blended(repeated(80, 1, 0.0), 0.2, faint);
    assert!(found(&few).0 >= 78);
    assert_eq!(found(&blended(repeated(160, 1, 0.0), 0.7, &pairs)).0, 120);
    let (patients, _) = found(&blended(few.clone(), 0.6, clear));
    assert!((39..=42).contains(&patients), "{patients}");
}

#[test]
fn the_rare_kinds_of_a_diagnosis_are_not_patients() {
    let pairs = Vec::from_iter((0..6).map(|kind| (2 * kind, 2 * kind + 1)));
    let kind = |it: usize| ["a", "b", "c", "d", "e", "f", "common"][(it / 2).min(6)].into();
    let dataset = with_column(blended(repeated(40, 1, 0.0), 0.2, &pairs), "histology", kind);
    assert_eq!(found(&dataset), (40, vec![]));
}

#[test]
fn a_few_alike_pairs_do_not_join_the_others_that_share_a_value() {
    let dataset = blended(repeated(80, 1, 0.0), 0.3, &[(0, 1), (2, 3), (4, 5), (6, 7)]);
    let months = |it: usize| (if it < 24 { it / 2 } else { it }).to_string();
    assert_eq!(found(&with_column(dataset, "months", months)), (80, vec![]));
}

#[test]
fn samples_that_share_an_age_are_joined_only_where_they_are_alike() {
    let pairs = Vec::from_iter((0..8).map(|age| (3 * age, 3 * age + 1)));
    let once = Repeats { samples: 1, correlation: 0.0 };
    let dataset = Population { genes: 2000, ..NOISE }.repeated(&[45, 45], once, 1);
    let dataset = blended(dataset, 0.25, &pairs);
    assert_eq!(found(&dataset.clone()).0, 90);
    let dataset = with_column(dataset, "age", |it| (30 + it / 3).to_string());
    assert_eq!(found(&dataset), (82, vec![Reason::Column("age".into())]));
}

#[test]
fn repeats_are_found_where_pairs_are_too_many_to_visit() {
    let pairs = Vec::from_iter((0..4200).map(|it| (it, it + 4200)));
    let dataset = blended(repeated(8400, 1, 0.0), 0.7, &pairs);
    let patients = dataset.cohort.related(&plan("recommended", 1).question, &[]).unwrap().patients;
    let joined = pairs.iter().filter(|&&(a, b)| patients[a] == a && patients[b] == a).count();
    assert!(joined >= 4160, "{joined}");
}

#[test]
fn samples_that_were_run_together_are_a_batch_and_not_a_patient() {
    let day = |sample: usize| format!("2016-{:02}-{}", 1 + sample / 9, 10 + sample / 3 % 3);
    let mut dataset = with_column(repeated(30, 3, 0.15), "run date", day);
    dataset.cohort.samples =
        (0..90).map(|it| format!("{}_S{it}", day(it).replace('-', ""))).collect();
    assert_eq!(found(&dataset), (90, vec![]));
}

#[test]
fn a_doubtful_heading_never_parts_the_patients_of_a_plain_one() {
    for (name, value) in [("case_no", 24), ("case", 3), ("PID", 7), ("subject_code", 24)] {
        let dataset = with_column(repeated(12, 2, 0.0), name, |it| (it % value).to_string());
        let dataset = with_column(dataset, "patient_id", |it| (it / 2).to_string());
        assert_eq!(found(&dataset), (12, vec![Reason::PatientColumn("patient_id".into())]));
    }
}

#[test]
fn the_users_choice_wins() {
    let dataset = with_column(repeated(24, 4, 0.9), "biopsy", |it| format!("b{}", it / 2));
    assert_eq!(found(&dataset).0, 24);
    assert_eq!(data(&dataset, Patients::Column("biopsy".into())).patients, 48);
    assert_eq!(data(&dataset, Patients::OnePerSample).patients, 96);
}

#[test]
fn joining_bars_a_study_only_below_three_patients_and_then_says_why() {
    let obstacle = |patients| {
        let dataset = NOISE.repeated(&[12, patients], Repeats { samples: 3, correlation: 0.9 }, 1);
        preview(&dataset, &plan("recommended", 1), &Bundled).unwrap().obstacle
    };
    assert_eq!(obstacle(4), None);
    assert!(obstacle(2).unwrap().contains("--no-patient"));
}

#[test]
fn a_small_distinct_class_is_not_one_patient() {
    let dataset = Population { genes: 60, effect: 9.0 }.dataset(&[30, 6, 6], 1, 3);
    assert_eq!(found(&dataset), (42, vec![]));
}

#[test]
fn repeats_are_found_across_a_cohort_too_large_for_one_block() {
    let mut dataset = repeated(500, 2, 0.6);
    // Each sample's partner is in the other half of the file.
    let order: Vec<usize> = (0..1000).map(|place| place % 500 * 2 + place / 500).collect();
    let cohort = &mut dataset.cohort;
    cohort.values = cohort.values.select(Axis(1), &order).as_standard_layout().into_owned();
    cohort.columns[0].values =
        order.iter().map(|&it| cohort.columns[0].values[it].clone()).collect();
    assert!(found(&dataset).0.abs_diff(500) <= 3, "{:?}", found(&dataset));
    assert_eq!(found(&repeated(1000, 1, 0.0)).0, 1000);
    let hinted = with_column(repeated(400, 2, 0.15), "pair", |it| format!("p{}", it / 2));
    assert_eq!(found(&hinted), (400, vec![Reason::Column("pair".into())]));
}

#[test]
fn a_model_knows_its_training_patients_without_naming_them() {
    let population = Population { effect: 2.0, ..NOISE };
    let both = population.repeated(&[20, 20], Repeats { samples: 2, correlation: 0.95 }, 1);
    let part = |samples: Vec<usize>| {
        let mut part = both.clone();
        let cohort = &mut part.cohort;
        cohort.values = cohort.values.select(Axis(1), &samples).as_standard_layout().into_owned();
        cohort.columns[0].values =
            samples.iter().map(|&it| cohort.columns[0].values[it].clone()).collect();
        cohort.samples = (0..samples.len()).map(|place| format!("someone{place}")).collect();
        part
    };
    // The first samples of every other patient.
    let training = part((0..80).step_by(4).collect());
    let json = LockedModel::lock(&run(&training, plan("recommended", 1))).to_json();
    assert!(!json.contains("someone"));
    let model = LockedModel::from_json("model.json", json.as_bytes()).unwrap();
    let validate = |dataset: &Dataset| {
        let scored = model.score(dataset, Some(&plan("recommended", 1).question)).unwrap();
        let it = scored.validation().unwrap();
        (scored.seen_in_training, it.training_patients, it.predictions.len())
    };
    assert_eq!(validate(&training), (true, 0, 20));
    assert!(validate(&part((1..80).step_by(4).collect())).0, "their second samples");
    assert_eq!(validate(&part((2..80).step_by(4).collect())), (false, 0, 20));
    assert_eq!(validate(&part((2..80).step_by(4).chain([0, 4, 76]).collect())), (false, 3, 20));
}
