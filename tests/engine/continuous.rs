//! The time to an event, and a number: the promises of every method, and the whole way to a new patient.

use crate::followed::{Prognostic, number_plan, survival_plan};
use crate::simulated::run;
use fewgenes::catalogue::METHODS;
use fewgenes::cohort::{Column, FollowUp, OutcomeKind, Question, Target};
use fewgenes::dataset::Dataset;
use fewgenes::knowledge::Bundled;
use fewgenes::measure::{Measure, Performance};
use fewgenes::methods::Request;
use fewgenes::model::LockedModel;
use fewgenes::report::{
    document, html, model_document, predictions_tsv, result_json, scored_document, scored_tsv,
};
use fewgenes::stats::summary::mean;
use fewgenes::store::SavedStudy;
use fewgenes::study::{Plan, Study};

const NOISE: Prognostic = Prognostic { genes: 200, effect: 0.0, followed_for: 30.0 };
const SIGNAL: Prognostic = Prognostic { genes: 100, effect: 1.5, ..NOISE };

fn every_plan() -> impl Iterator<Item = Plan> {
    let methods = METHODS.iter().filter(|method| method.takes_continuous());
    let plans = methods.flat_map(|method| [survival_plan(method.id, 1), number_plan(method.id, 1)]);
    plans.map(|plan| Plan { folds: 3, ..plan })
}

fn defaults() -> [Plan; 2] {
    [survival_plan("recommended", 2), number_plan("recommended", 2)]
}

fn performance(dataset: &Dataset, plan: &Plan) -> Performance {
    run(dataset, plan.clone()).results.performance.unwrap()
}

fn refusal(dataset: &Dataset, plan: Plan) -> String {
    Study::new(dataset, plan, &Bundled).err().expect("a refusal").to_string()
}

fn edit(dataset: &mut Dataset, name: &str, value: impl Fn(usize, f64) -> f64) {
    let column = dataset.cohort.columns.iter_mut().find(|it| it.name == name).unwrap();
    for (sample, cell) in column.values.iter_mut().flatten().enumerate() {
        *cell = value(sample, cell.parse().unwrap()).to_string();
    }
}

#[test]
fn every_method_is_at_chance_on_noise_and_finds_a_signal() {
    let (noise, signal) =
        (Vec::from_iter((0..8).map(|seed| NOISE.dataset(60, seed))), SIGNAL.dataset(120, 1));
    assert_eq!(every_plan().count(), 8);
    for plan in every_plan() {
        let gain = |dataset: &Dataset| {
            let performance = performance(dataset, &plan);
            performance.headline().1.estimate - performance.chance()
        };
        let on_noise = mean(noise.iter().map(gain));
        assert!((-0.15..0.05).contains(&on_noise), "{:?}: {on_noise}", plan.request);
        assert!(gain(&signal) > 0.15, "{:?}: {}", plan.request, gain(&signal));
    }
}

#[test]
fn no_method_learns_from_a_held_out_sample() {
    assert_no_leak(&SIGNAL.dataset(40, 2), every_plan());
}

#[test]
fn a_cohort_large_enough_to_share_sums_between_folds_leaks_nothing() {
    assert_no_leak(&SIGNAL.dataset(190, 2), [survival_plan("recommended", 1)]);
}

fn assert_no_leak(dataset: &Dataset, plans: impl IntoIterator<Item = Plan>) {
    let mut other_values = dataset.clone();
    let values = other_values.cohort.values.column_mut(0);
    values.into_iter().zip(1..).for_each(|(value, gene)| *value *= (gene % 7 * 100) as f32);
    // These keep the sample in its stratum, and so keep the folds.
    let mut other_outcome = dataset.clone();
    edit(
        &mut other_outcome,
        "years",
        |sample, years| if sample == 0 { years / 9.0 } else { years },
    );
    edit(
        &mut other_outcome,
        "number",
        |sample, it| if sample == 0 { 50.0 + 99.0 * (it - 50.0) } else { it },
    );
    for mut plan in plans {
        plan.question.follow_up.iter_mut().for_each(|it| it.measured_at = Some(5.0));
        let before = run(dataset, plan.clone()).predictions;
        let fold = before.scores().iter().find(|it| it.sample == 0).unwrap().fold;
        for (changed, moves_own) in [(&other_values, true), (&other_outcome, false)] {
            let after = run(changed, plan.clone()).predictions;
            assert_ne!(before, after);
            let pairs = before.scores().iter().zip(after.scores());
            for (before, after) in
                pairs.filter(|(it, _)| it.fold == fold && !(moves_own && it.sample == 0))
            {
                assert_eq!(before, after, "{:?}", plan.request);
            }
        }
    }
}

#[test]
fn thread_count_changes_nothing() {
    let dataset = SIGNAL.dataset(40, 4);
    for plan in every_plan().chain(defaults().map(|plan| Plan { permutations: 19, ..plan })) {
        let [one, three] = [1, 3].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let findings = pool.install(|| run(&dataset, plan.clone()));
            (result_json(&findings), predictions_tsv(&findings))
        });
        assert!(one == three, "{:?}", plan.request);
    }
}

#[test]
fn the_verdict_tells_signal_from_noise() {
    for plan in defaults() {
        let signal = |dataset: Dataset| {
            run(&dataset, Plan { permutations: 39, ..plan.clone() }).results.verdict.signal
                == Some(true)
        };
        assert!(signal(SIGNAL.dataset(80, 5)));
        assert!((0..10).filter(|&seed| signal(NOISE.dataset(40, seed))).count() <= 2);
    }
}

#[test]
fn the_default_score_ignores_a_shift_of_the_whole_sample_unless_all_genes_point_one_way() {
    let mut dataset = SIGNAL.dataset(200, 6);
    let shifted = |dataset: &Dataset| {
        let predictor = run(dataset, survival_plan("recommended", 1)).pipeline.predictor;
        assert!(predictor.genes.iter().all(|&gene| gene < 20));
        (predictor.scores_of(&[3.0; 10])[1] - predictor.scores_of(&[0.0; 10])[1]).abs()
    };
    assert!(shifted(&dataset) < 1e-4);
    dataset.cohort.values.slice_mut(ndarray::s![10..20, ..]).mapv_inplace(|value| -value);
    assert!(shifted(&dataset) > 1.0);
}

#[test]
fn a_risk_of_three_in_ten_survives_heavy_censoring() {
    let risk = |seed| {
        let dataset = Prognostic { genes: 20, followed_for: 10.0, ..NOISE }.dataset(600, seed);
        let prognosis = run(&dataset, survival_plan("recommended", 1)).results.prognosis.unwrap();
        assert_eq!(prognosis.horizon, 5.0);
        prognosis.overall.predicted
    };
    let risk = mean((0..10).map(risk));
    assert!((risk - 0.3).abs() < 0.02, "{risk}");
}

#[test]
fn classes_at_a_horizon_are_weighted_for_censoring() {
    let risks = |seed| {
        let dataset = Prognostic { genes: 20, followed_for: 10.0, ..NOISE }.dataset(600, seed);
        let mut plan = survival_plan("recommended", 1);
        plan.question.follow_up = Some(FollowUp { horizon: Some(5.0), ..FollowUp::default() });
        let findings = run(&dataset, plan);
        let (data, calls) = (&findings.results.data, findings.predictions.classes());
        let predicted = mean(calls.iter().map(|it| it.call.probabilities[1]));
        [
            data.classes()[1].samples as f64 / data.samples as f64,
            data.weighted_share.unwrap(),
            predicted,
        ]
    };
    let risks: Vec<_> = (0..10).map(risks).collect();
    let [counted, weighted, predicted] =
        [0, 1, 2].map(|which| mean(risks.iter().map(|it| it[which])));
    assert!(counted > 0.37, "{counted}");
    assert!(
        (weighted - 0.3).abs() < 0.02 && (predicted - 0.3).abs() < 0.02,
        "{weighted} {predicted}"
    );
}

#[test]
fn the_corrected_estimate_of_equal_methods_is_their_own() {
    for mut plan in defaults() {
        plan.repeats = 5;
        plan.compare.push(Request { genes: Some(10), ..plan.request.clone() });
        let results = run(&SIGNAL.dataset(80, 8), plan).results;
        let own = results.performance.unwrap().headline().1.estimate;
        assert!((results.comparison.unwrap().corrected.estimate - own).abs() < 0.04);
        assert!((results.panel_sizes.last().unwrap().performance.headline().1 - own).abs() < 1e-4);
    }
}

#[test]
fn a_saved_model_scores_and_is_validated_on_new_patients() {
    let (training, fresh) = (SIGNAL.dataset(150, 9), SIGNAL.dataset(1000, 10));
    for plan in defaults() {
        let findings = run(&training, plan.clone());
        let saved = SavedStudy { corrections: Default::default(), findings };
        assert_eq!(SavedStudy::from_json("study.json", saved.to_json().as_bytes()).unwrap(), saved);
        let json = LockedModel::lock(&saved.findings).to_json();
        let model = LockedModel::from_json("model.json", json.as_bytes()).unwrap();
        let truth = Question::about(&plan.question.outcome().name);
        let scored = model.score(&fresh, Some(&truth)).unwrap();
        let validation = scored.score_validation.as_ref().unwrap();
        let performance = validation.performance.as_ref().unwrap();
        let held_out = model.performance.as_ref().unwrap().headline().1;
        assert!((held_out.low..held_out.high).contains(&performance.headline().1.estimate));

        let table = scored_tsv(&model, &scored);
        if let Some(prognosis) = &validation.prognosis {
            assert!(prognosis.hazard_ratio.unwrap().low > 2.0);
            let gap = |it: &fewgenes::measure::CalibrationGroup| {
                (it.observed.unwrap().estimate - it.predicted).abs()
            };
            assert!(mean(prognosis.calibration.iter().map(gap)) < 0.07);
            assert!(table.starts_with("sample\trisk\trisk_group\tsurvival_"));
            assert!(predictions_tsv(&saved.findings).starts_with("sample\trepeat\tfold\trisk\t"));
            assert!(
                model
                    .survival_times(&[99.0])
                    .unwrap_err()
                    .to_string()
                    .contains("followed for at most")
            );
        } else {
            assert!((performance[Measure::Coverage].estimate - 0.95).abs() < 0.04);
            assert!(table.starts_with("sample\tpredicted\tlow\thigh\ttruth\t"));
        }
        for page in
            [document(&saved.findings), model_document(&model), scored_document(&model, &scored)]
        {
            let page = html(&page);
            assert!(!page.contains("alanced accuracy") && !page.contains("NaN"));
        }
    }
}

#[test]
fn the_interval_of_r2_holds_what_the_final_model_does_on_fresh_patients() {
    let fresh = SIGNAL.dataset(500, 0);
    let is_held = |&seed: &u64| {
        let findings = run(&SIGNAL.dataset(50, seed), number_plan("recommended", 3));
        let scored =
            LockedModel::lock(&findings).score(&fresh, Some(&Question::about("number"))).unwrap();
        let truth = scored.score_validation.unwrap().performance.unwrap()[Measure::R2].estimate;
        let held_out = findings.results.performance.unwrap()[Measure::R2];
        assert!(held_out.low < held_out.estimate && held_out.high < 0.95);
        (held_out.low..held_out.high).contains(&truth)
    };
    assert!((1..=30).filter(is_held).count() >= 27);
}

#[test]
fn awkward_follow_up_still_gives_a_report() {
    let changes: [fn(&mut Dataset); 4] = [
        |it| edit(it, "event", |_, _| 1.0),
        |it| edit(it, "years", |_, years| (years / 2.0).floor()),
        |it| it.cohort.columns[1].name = "time".into(),
        |it| it.cohort.values.slice_mut(ndarray::s![1.., ..]).fill(1.0),
    ];
    for change in changes {
        let mut dataset = SIGNAL.dataset(60, 11);
        change(&mut dataset);
        let mut plan = Plan { permutations: 19, ..survival_plan("recommended", 1) };
        plan.question.patients = fewgenes::cohort::Patients::OnePerSample;
        let findings = run(&dataset, plan);
        assert!(!html(&document(&findings)).contains("NaN"));
        let saved = SavedStudy { corrections: Default::default(), findings };
        assert_eq!(SavedStudy::from_json("study.json", saved.to_json().as_bytes()).unwrap(), saved);
    }
}

#[test]
fn what_cannot_be_done_is_refused_with_its_cause() {
    let mut dataset = NOISE.dataset(40, 12);
    assert!(refusal(&dataset, survival_plan("irda", 1)).contains("predicts only classes"));
    let mut plan = number_plan("recommended", 1);
    plan.request.classifier = Some("knn".into());
    assert!(refusal(&dataset, plan).contains("classifier"));
    assert!(
        refusal(&NOISE.dataset(8, 12), number_plan("recommended", 1)).contains("Only 8 patients")
    );
    edit(&mut dataset, "event", |sample, _| f64::from(sample < 6));
    assert!(
        refusal(&dataset, survival_plan("recommended", 1))
            .contains("Only 6 of 40 patients had the event")
    );
}

#[test]
fn numbers_that_only_name_classes_stay_classes() {
    let mut dataset = NOISE.dataset(90, 13);
    let mut kind = |value: fn(usize) -> f64, as_number| {
        let values = (0..90).map(|sample| Some(value(sample).to_string())).collect();
        dataset.cohort.columns = vec![Column { name: "y".into(), values }];
        let question = Question { as_number, ..Question::about("y") };
        Target::new(&dataset.cohort, &question).unwrap().kind()
    };
    assert_eq!(kind(|it| (it % 11) as f64, false), OutcomeKind::Classes);
    assert_eq!(kind(|it| (it % 11) as f64, true), OutcomeKind::Number);
    assert_eq!(kind(|it| (it % 11) as f64 / 4.0, false), OutcomeKind::Number);
    assert_eq!(kind(|it| (it % 40) as f64, false), OutcomeKind::Number);
}

#[test]
fn foreign_samples_are_not_sent_to_a_calibration_that_the_model_lacks() {
    let population = Prognostic { genes: 60, effect: 1.0, followed_for: 12.0 };
    let mut foreign = population.dataset(20, 2);
    for (gene, mut values) in foreign.cohort.values.rows_mut().into_iter().enumerate() {
        values += [0.0, 3.0, 6.0][gene % 3];
    }
    for plan in [survival_plan("recommended", 1), number_plan("recommended", 1)] {
        let model = LockedModel::lock(&run(&population.dataset(100, 1), plan));
        let scored = model.score(&foreign, None).unwrap();
        let verdict = fewgenes::report::scored_document(&model, &scored).verdict;
        assert!(verdict.headline.ends_with("the samples look foreign"), "{verdict}");
        let table = fewgenes::report::scored_tsv(&model, &scored);
        assert!(table.contains("Foreign, so the prediction may not hold"), "{table}");
        assert!(!format!("{verdict}{table}").to_lowercase().contains("calibrat"), "{verdict}");
    }
}
