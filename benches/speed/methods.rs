//! Each method with its defaults, and what follows from a study.

use crate::cohort::{OUTCOMES, Simulated};
use crate::{Job, Work};
use fewgenes::catalogue::{self, METHODS};
use fewgenes::cohort::{Column, FollowUp, OutcomeColumn, Target};
use fewgenes::knowledge::Bundled;
use fewgenes::model::LockedModel;
use fewgenes::prepare::Profiles;
use fewgenes::progress::{Task, Unwatched};
use fewgenes::report;
use fewgenes::study::{Findings, Plan, RunHistory, Study};
use fewgenes::validate::Experiment;

pub fn jobs() -> impl Iterator<Item = Job> {
    let fits =
        METHODS.iter().map(|method| Job::refusable(method.id, |cohort| fit(cohort, method.id)));
    fits.chain([
        Job::new("study", |cohort| {
            Box::new(|| genes(&study(cohort, plan("recommended")).pipeline.predictor.genes))
        }),
        Job::new("survival-study", survival_study),
        Job::new("predict", predict),
        Job::new("report", |cohort| {
            let findings = study(cohort, Plan { permutations: 0, ..plan("recommended") });
            Box::new(move || vec![report::html(&report::document(&findings)).len() as f64])
        }),
    ])
}

fn plan(method: &str) -> Plan {
    let mut plan = Plan::default();
    plan.request.method = Some(method.into());
    plan.question.outcome_mut().name =
        if method == "class-tree" { "subtype" } else { "outcome0" }.into();
    if method == "ml-cfs" {
        let outcome = |at| OutcomeColumn::named(&format!("outcome{at}"));
        plan.question.outcomes.extend((1..OUTCOMES).map(outcome));
    }
    plan
}

fn genes(genes: &[usize]) -> Vec<f64> {
    genes.iter().map(|&gene| gene as f64).collect()
}

/// The selection, the classifier and its calibration: what a study does once, and again in each fold.
fn fit<'a>(cohort: &'a Simulated, method: &str) -> Result<Work<'a>, String> {
    let (dataset, plan) = (cohort.dataset(), plan(method));
    Study::new(dataset, plan.clone(), &Bundled).map_err(|refusal| refusal.to_string())?;
    let recipe =
        catalogue::recipe(&plan.request, &dataset.cohort, &Bundled).expect("the study checked it");
    let target = Target::new(&dataset.cohort, &plan.question).expect("the study checked it");
    let profiles = Profiles::prepare(&dataset.cohort, plan.preparation);
    Ok(Box::new(move || {
        let experiment =
            Experiment { profiles: &profiles, samples: &target.samples, outcome: &target.labels };
        genes(
            &experiment.on_all(|all| recipe.fit(&all.training, Task::unwatched(1))).predictor.genes,
        )
    }))
}

fn study(cohort: &Simulated, plan: Plan) -> Findings {
    let study = Study::new(cohort.dataset(), plan, &Bundled).expect("the plan is sound");
    study.run(&mut RunHistory::default(), &Unwatched, &|_| ()).expect("nothing cancels it")
}

fn survival_study(cohort: &Simulated) -> Work<'_> {
    let (mut dataset, times, mut plan) =
        (cohort.dataset().clone(), cohort.follow_up(), plan("recommended"));
    let (years, events) =
        times.iter().map(|it| (Some(it.0.to_string()), Some(u8::from(it.1).to_string()))).unzip();
    let columns = [("years", years), ("event", events)];
    dataset
        .cohort
        .columns
        .extend(columns.map(|(name, values)| Column { name: name.into(), values }));
    plan.question.outcome_mut().name = "event".into();
    plan.question.follow_up = Some(FollowUp { time_to_event: true, ..FollowUp::default() });
    Box::new(move || {
        let study = Study::new(&dataset, plan.clone(), &Bundled).expect("the plan is sound");
        let findings = study.run(&mut RunHistory::default(), &Unwatched, &|_| ());
        genes(&findings.expect("nothing cancels it").pipeline.predictor.genes)
    })
}

/// From the model's text to a table of calls for the whole cohort.
fn predict(cohort: &Simulated) -> Work<'_> {
    let findings = study(cohort, Plan { repeats: 1, permutations: 0, ..plan("recommended") });
    let json = LockedModel::lock(&findings).to_json();
    Box::new(move || {
        let model =
            LockedModel::from_json("model.json", json.as_bytes()).expect("it was just saved");
        let scored = model.score(cohort.dataset(), None).expect("the cohort has the model's genes");
        vec![report::scored_tsv(&model, &scored).len() as f64]
    })
}
