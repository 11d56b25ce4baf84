//! The sections and sentences of a study of the time to an event, or of a number.

use super::subject;
use crate::cohort::{OutcomeKind, Response};
use crate::methods::Weighting;
use crate::report::continuous::{Clock, ScoreEvaluation};
use crate::report::number::{counted, significant};
use crate::stats::summary::quantile;
use crate::stats::survival::kaplan_meier;
use crate::study::{Findings, Results};

pub(super) fn clock(results: &Results) -> Clock {
    Clock::new(results.plan.question.follow_up.as_ref())
}

pub(super) fn evaluation(findings: &Findings) -> Option<ScoreEvaluation<'_>> {
    let results = &findings.results;
    Some(ScoreEvaluation {
        name: &results.plan.question.outcome().name,
        response: findings.response.as_ref()?,
        samples: findings.samples.iter().map(|sample| sample.name.as_str()).collect(),
        predictions: findings.predictions.scores(),
        performance: results.performance.as_ref()?,
        prognosis: results.prognosis.as_ref(),
        clock: clock(results),
    })
}

/// What the outcome was like, as a sentence.
pub(super) fn outcome(findings: &Findings) -> Option<String> {
    let results = &findings.results;
    Some(match findings.response.as_ref()? {
        Response::Times { times, .. } => {
            let reversed: Vec<_> = times.iter().map(|&(time, event)| (time, !event)).collect();
            let median = kaplan_meier(&reversed).into_iter().find(|step| step.survival <= 0.5);
            let median = median.map(|step| {
                format!(
                    ", and the median follow-up by the reverse Kaplan-Meier method was {}",
                    clock(results).words(step.time)
                )
            });
            format!(
                "The outcome was the time to the event in {}, which {} had{}.",
                subject(results),
                counted(results.data.classes()[1].patients, "patient"),
                median.unwrap_or_default()
            )
        }
        Response::Numbers(numbers) => {
            let [least, median, most] =
                [0.0, 0.5, 1.0].map(|it| significant(quantile(&mut numbers.clone(), it)));
            format!(
                "The outcome was {}, which ran from {least} to {most} with a median of {median}.",
                subject(results)
            )
        }
    })
}

/// How the genes were weighted and the predictions calibrated, for the methods paragraph.
pub(super) fn model(results: &Results) -> String {
    if results.data.kind == OutcomeKind::Number {
        return "The genes were weighted by ridge regression, with the penalty chosen by generalised cross-validation. On inner folds that repeated the selection, predictions were shrunk towards the mean by their calibration slope, and the 95% prediction interval was taken from the absolute errors.".into();
    }
    let weights = if results.weighting() == Some(Weighting::Cox) {
        "by Cox regression with a normal prior of standard deviation 0.25 on each standardised coefficient"
    } else {
        "by their score tests, adjusted for their shrunk correlations and, with as many genes in each direction, constrained to sum to zero"
    };
    format!(
        "The genes were weighted {weights}. Cox models handled ties by Efron's rule and were stratified by cohort. The score's slope and Breslow's baseline hazard were fitted on inner folds that repeated the selection. Patients above the training patients' median score were at high risk."
    )
}

/// How the held-out predictions were measured, for the methods paragraph.
pub(super) fn measurement(results: &Results) -> Option<String> {
    let horizon = clock(results).words(results.prognosis.as_ref()?.horizon);
    Some(format!(
        "Harrell's C was computed within cohorts. Uno's C, the cumulative, dynamic AUC and the Brier score were computed at {horizon}, with inverse probability of censoring weights. Hazard ratios came from Cox models of the held-out scores, with Wald intervals that include the variance between repeats, and proportional hazards were tested on the scaled Schoenfeld residuals."
    ))
}
