//! Fits a plan to the columns that the files have now.

use fewgenes::cohort::{ColumnKind, FollowUp, OutcomeColumn, Patients, Question, SampleFilter};
use fewgenes::dataset::{ColumnSummary, Summary};
use fewgenes::study::Plan;

/// Drops what was said of the previous outcome. A measurement is read as a number, and a status
/// with a time beside it as survival.
pub fn choose_outcome(plan: &mut Plan, column: Option<&ColumnSummary>) {
    let question = &mut plan.question;
    let name = column.map_or("", |column| &column.name);
    question.as_number = column.is_some_and(is_number);
    let survival = FollowUp { time_to_event: true, ..FollowUp::default() };
    question.follow_up = column.filter(|it| it.is_timed_status).map(|_| survival);
    let takes_several = column.is_some() && !question.is_continuous();
    let kept = question.outcomes.iter().skip(1).filter(|it| takes_several && it.name != name);
    let chosen = column.map(|_| OutcomeColumn::named(name));
    question.outcomes = chosen.into_iter().chain(kept.cloned()).collect();
    question.subset.retain(|filter| filter.column != name);
    plan.clinical.clear();
    plan.preparation.adjust = false;
    plan.prevalence = None;
    plan.aim = Default::default();
}

/// Drops each entry that names a column or a level that is gone, and returns their names. A sole
/// possible outcome is preselected.
pub fn fit_to_columns(plan: &mut Plan, summary: &Summary) -> Vec<String> {
    let mut dropped = Vec::new();
    // The sample table may be yet to come, as when a saved study's files are added one by one.
    if summary.columns.is_empty() {
        return dropped;
    }
    let find = |name: &str| summary.columns.iter().find(|column| column.name == name);
    let mut keeps = |fits: bool, what: &str, column: &str| {
        if !fits && !column.is_empty() {
            dropped.push(format!("{what} “{column}”"));
        }
        fits
    };
    if let Some(column) = plan.question.outcomes.first().and_then(|it| find(&it.name)) {
        keeps(fit_classes(&mut plan.question, column), "the classes made from", &column.name);
    } else {
        keeps(false, "the outcome", &plan.question.outcome().name);
        let mut outcomes: Vec<_> = summary.outcomes().collect();
        if outcomes.is_empty() {
            outcomes.extend(
                summary.columns.iter().filter(|it| it.kind == ColumnKind::Number && is_number(it)),
            );
        }
        choose_outcome(plan, outcomes.first().copied().filter(|_| outcomes.len() == 1));
    }
    let question = &mut plan.question;
    if let Some(follow_up) = &mut question.follow_up {
        let is_time = |name: &str| find(name).is_some_and(ColumnSummary::may_be_time);
        follow_up.last_contact.take_if(|it| !keeps(is_time(it), "the last contact", it));
        follow_up.start.take_if(|it| !keeps(is_time(it), "the start date", it));
        if follow_up.time.take_if(|it| !keeps(is_time(it), "the follow-up time", it)).is_some() {
            follow_up.unit = None;
        }
    }
    question.subset.retain_mut(|filter| {
        let fits = find(&filter.column).is_some_and(|column| {
            let was_empty = filter.levels.is_empty();
            filter.levels.retain(|level| has_level(column, level) || level == SampleFilter::BLANK);
            column.is_outcome && (was_empty || !filter.levels.is_empty())
        });
        keeps(fits, "the subset by", &filter.column)
    });
    // The first outcome has been fitted already, and is the only one whose classes can be edited.
    let mut place = 0..;
    question.outcomes.retain(|outcome| {
        let fits = find(&outcome.name).is_some_and(|column| match outcome.threshold {
            Some(_) => is_measured(column),
            None => column.distinct == 2 && outcome.positive.iter().all(|it| has_level(column, it)),
        });
        place.next() == Some(0) || keeps(fits, "the outcome", &outcome.name)
    });
    if let Patients::Column(name) = &question.patients
        && !keeps(find(name).is_some(), "the patient column", name)
    {
        question.patients = Patients::default();
    }
    question.batch.take_if(|name| !keeps(find(name).is_some(), "the batch column", name));
    question.cohort.take_if(|name| !keeps(find(name).is_some(), "the cohort column", name));
    plan.clinical.retain(|name| keeps(find(name).is_some(), "the clinical variable", name));
    plan.preparation.adjust &= !plan.clinical.is_empty();
    dropped
}

fn has_level(column: &ColumnSummary, level: &str) -> bool {
    column.levels.iter().any(|(own, _)| own.eq_ignore_ascii_case(level))
}

/// Whether a column is read as a number unless the user says otherwise.
pub fn is_number(column: &ColumnSummary) -> bool {
    column.is_measurement || is_measured(column) && !column.is_outcome
}

fn is_measured(column: &ColumnSummary) -> bool {
    column.range.is_some() && column.distinct > 2
}

/// Drops what the question says of values that its outcome lacks, and tells whether all of it fitted.
fn fit_classes(question: &mut Question, column: &ColumnSummary) -> bool {
    let before = question.clone();
    question.as_number &= is_measured(column);
    let outcome = &mut question.outcomes[0];
    if outcome.threshold.take_if(|_| !is_measured(column)).is_some() {
        outcome.positive = None;
    }
    outcome.classes.retain_mut(|rule| {
        rule.levels.retain(|level| has_level(column, level));
        !rule.levels.is_empty()
    });
    if outcome.classes.len() < before.outcome().classes.len().min(2) {
        outcome.classes.clear();
    }
    if let Some(follow_up) = &mut question.follow_up {
        if !follow_up.statuses.keys().all(|level| has_level(column, level)) {
            follow_up.statuses.clear();
        }
    } else if outcome.threshold.is_none() {
        let classes = &outcome.classes;
        outcome.positive.take_if(|positive| match classes.is_empty() {
            true => !has_level(column, positive),
            false => classes.iter().all(|rule| rule.name != *positive),
        });
    }
    *question == before
}
