//! Treatment outcome: its classes, its curves and its refusals.

use crate::simulated::{Population, plan, run};
use fewgenes::cohort::{Column, FollowUp, Status, Target};
use fewgenes::dataset::Dataset;
use fewgenes::knowledge::Bundled;
use fewgenes::model::LockedModel;
use fewgenes::report::{document, html};
use fewgenes::stats::survival::{LogRank, Step, kaplan_meier};
use fewgenes::study::{Plan, preview};
use serde_json::{Value, from_value};

/// Months and status: ten patients of each, with two samples. The last twenty have the markers.
const COURSES: [(&str, &str); 6] = [
    ("60", "Living"),
    ("90", "Died of Disease"),
    ("59.9", "Living"),
    ("100", "Died of Other Causes"),
    ("60", "Died of Disease"),
    ("12", "Died of Disease"),
];

fn cohort() -> Dataset {
    let mut dataset = Population { genes: 30, effect: 2.0 }.dataset(&[40, 20], 2, 1);
    let column = |name: &str, value: fn(usize) -> String| Column {
        name: name.into(),
        values: (0..120).map(|sample| Some(value(sample))).collect(),
    };
    dataset.cohort.columns.extend([
        column("months", |sample| COURSES[sample / 20].0.into()),
        column("state", |sample| COURSES[sample / 20].1.into()),
        column("RFS_days", |sample| (sample % 7).to_string()),
        column("age", |sample| (sample % 11).to_string()),
    ]);
    dataset
}

fn follow(horizon: Option<f64>) -> Plan {
    let mut plan = plan("recommended", 2);
    plan.question.outcome_mut().name = "state".into();
    plan.question.follow_up =
        Some(FollowUp { time: Some("months".into()), horizon, ..FollowUp::default() });
    plan
}

#[test]
fn early_censored_patients_are_in_the_curves_once_and_nowhere_else() {
    let (dataset, plan) = (cohort(), follow(Some(5.0)));
    let findings = run(&dataset, plan.clone());
    let data = &findings.results.data;
    let classes: Vec<_> = data.classes().iter().map(|it| (it.name.as_str(), it.patients)).collect();
    assert_eq!(classes, [("no event by 5 years", 30), ("event by 5 years", 20)]);
    assert_eq!(
        (data.censored_early, data.without_outcome, findings.predictions.classes().len()),
        (20, 0, 200)
    );

    let survival = findings.results.survival.as_ref().unwrap();
    assert_eq!(survival.curves.iter().map(|curve| curve[0].at_risk).sum::<usize>(), 60);
    assert!(survival.curves[1][0].survival < 0.7 && survival.log_rank.unwrap().p_value < 0.001);
    assert!(html(&document(&findings)).contains("Survival by predicted group"));

    let scored = LockedModel::lock(&findings).score(&dataset, Some(&plan.question)).unwrap();
    assert_eq!(scored.validation().unwrap().predictions.len(), 100);
}

#[test]
fn early_censored_patients_teach_no_model() {
    let (dataset, mut changed) = (cohort(), cohort());
    changed.cohort.values.slice_mut(ndarray::s![.., 40..60]).mapv_inplace(|value| -value);
    let [before, after] = [dataset, changed].map(|dataset| run(&dataset, follow(Some(5.0))));
    assert_eq!(
        (before.predictions, before.pipeline.predictor),
        (after.predictions, after.pipeline.predictor)
    );
}

#[test]
fn disease_free_status_leaves_out_other_deaths() {
    let target = Target::new(&cohort().cohort, &follow(None).question).unwrap();
    assert_eq!(target.class_names(), ["disease-free", "relapsed or died"]);
    assert_eq!((target.labels.patient_counts(), target.without_outcome), (vec![20, 30], 20));
}

#[test]
fn what_happened_later_is_no_clinical_variable() {
    assert_eq!(
        preview(&cohort(), &follow(Some(3.0)), &Bundled).unwrap().clinical,
        ["class", "age"]
    );
}

#[test]
fn an_unclear_question_is_refused() {
    let refusal = |change: fn(&mut FollowUp), outcome: &str| {
        let mut question = follow(Some(5.0)).question;
        change(question.follow_up.as_mut().unwrap());
        question.outcome_mut().name = outcome.into();
        Target::new(&cohort().cohort, &question).unwrap_err().to_string()
    };
    assert!(refusal(|_| (), "class").contains("Say which levels are events"));
    assert!(refusal(|it| it.time = Some("age".into()), "state").contains("Give its unit"));
    assert!(
        refusal(|it| it.time = Some("class".into()), "state").contains("must be numbers or dates")
    );
    assert!(refusal(|it| it.horizon = Some(0.0), "state").contains("above zero"));
    assert!(refusal(|it| it.horizon = Some(60.0), "state").contains("is 100 months (8.33 years)"));
    assert!(refusal(|it| it.horizon = Some(0.5), "state").contains("at 12 months (1.00 years)"));
    assert!(
        refusal(|it| it.statuses.extend([("Died".into(), Status::Event)]), "state")
            .contains("no level “Died”")
    );
}

#[test]
fn curves_and_log_rank_agree_with_r() {
    let r: Value = include_str!("../fixtures/survival.json").parse().unwrap();
    let groups = [0, 1].map(|group| {
        let group = &r["groups"][group];
        let times: Vec<f64> = from_value(group["times"].clone()).unwrap();
        let events: Vec<bool> = from_value(group["events"].clone()).unwrap();
        let observed: Vec<_> = times.into_iter().zip(events).collect();
        let curve = kaplan_meier(&observed);
        assert_eq!(curve.len(), group["steps"].as_array().unwrap().len());
        for (place, &Step { time, at_risk, survival, low, high, .. }) in curve.iter().enumerate() {
            let keys = ["steps", "at_risk", "survival", "low", "high"];
            for (key, ours) in keys.into_iter().zip([time, at_risk as f64, survival, low, high]) {
                // R gives no interval where the curve is at zero or one.
                let theirs = group[key][place].as_f64().unwrap_or(survival);
                assert!((ours - theirs).abs() < 1e-9, "{key} at {time}: {ours} against {theirs}");
            }
        }
        observed
    });
    let test = LogRank::of(&groups[0], &groups[1]).unwrap();
    assert!((test.chi_square - r["chi_square"].as_f64().unwrap()).abs() < 1e-9);
    assert!((test.p_value - r["p_value"].as_f64().unwrap()).abs() < 1e-9);
    assert_eq!(LogRank::of(&groups[0], &[]), None);
}
