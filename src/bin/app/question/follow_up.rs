//! Treatment outcome: a status column, read together with a follow-up time.

use crate::session::Session;
use crate::session::fit::is_number;
use crate::widgets::{Field, FollowUpForm, FollowUpTimes, NumberInput, Select, StatusMeanings};
use fewgenes::cohort::{ColumnKind, FollowUp, OutcomeColumn, TimeUnit, looks_like_status};
use fewgenes::dataset::ColumnSummary;
use leptos::prelude::*;

const USUAL_HORIZON: f64 = 5.0;

#[derive(Clone, Copy, PartialEq)]
enum Reading {
    Classes,
    Number,
    Survival,
    Horizon,
    DiseaseFree,
}

fn reads<T: Default>(
    session: Session,
    part: impl Fn(&FollowUp) -> T + Copy,
) -> impl Fn() -> T + Copy {
    session.reads(move |plan| plan.question.follow_up.as_ref().map(part).unwrap_or_default())
}

/// The names of the classes may change, so the choice of the positive one is dropped.
fn writes<T>(session: Session, edit: impl Fn(&mut FollowUp, T) + Copy) -> impl Fn(T) + Copy {
    session.writes(move |plan, value| {
        edit(plan.question.follow_up.get_or_insert_default(), value);
        plan.question.outcome_mut().positive = None;
        plan.clinical.clear();
    })
}

/// Whether the table seems to hold a status and a time, so that other data sets are spared a field.
fn may_be_status(session: Session, column: &ColumnSummary) -> bool {
    let is_time = |it: &ColumnSummary| {
        let is_named =
            TimeUnit::named_in(&it.name).is_some() || it.name.to_lowercase().contains("time");
        it.may_be_time() && it.name != column.name && (is_named || it.kind == ColumnKind::Date)
    };
    let has_time = !session.columns(is_time).is_empty();
    column.is_outcome && (has_time || looks_like_status(&column.name, &column.level_names()))
}

#[component]
pub fn ReadAs() -> impl IntoView {
    let session = Session::get();
    let column = session.form.outcome;
    let is_status = move || column.get().is_some_and(|column| may_be_status(session, &column));
    // A score such as a grade may be either. A measurement is split by a threshold instead.
    let is_score = move || {
        column.get().is_some_and(|it| it.range.is_some() && it.distinct > 2 && !is_number(&it))
    };
    let options = move || {
        let is_status = is_status() || session.plan.read().question.follow_up.is_some();
        let readings = [
            (is_status, Reading::Survival, "Time to the event"),
            (true, Reading::Classes, "Classes, as they stand"),
            (is_score(), Reading::Number, "A number"),
            (is_status, Reading::Horizon, "Status: survival to a horizon"),
            (is_status, Reading::DiseaseFree, "Status: disease-free or not"),
        ];
        readings
            .into_iter()
            .filter(|it| it.0)
            .map(|(_, it, name)| (it, name.into()))
            .collect::<Vec<_>>()
    };
    let value = session.reads(|plan| match &plan.question.follow_up {
        None if plan.question.as_number => Reading::Number,
        None => Reading::Classes,
        Some(follow_up) if follow_up.time_to_event => Reading::Survival,
        Some(follow_up) if follow_up.horizon.is_some() => Reading::Horizon,
        Some(_) => Reading::DiseaseFree,
    });
    let choose = session.writes(move |plan, reading: Reading| {
        let horizon = (reading == Reading::Horizon).then_some(USUAL_HORIZON);
        let question = &mut plan.question;
        question.outcomes = vec![OutcomeColumn::named(&question.outcome().name)];
        question.as_number = reading == Reading::Number;
        let time_to_event = reading == Reading::Survival;
        let is_followed = !matches!(reading, Reading::Classes | Reading::Number);
        question.follow_up =
            is_followed.then(|| FollowUp { horizon, time_to_event, ..FollowUp::default() });
        plan.prevalence = None;
        plan.clinical.clear();
    });
    let hint = move || match value() {
        Reading::Survival => "Every patient counts for as long as they were followed.",
        Reading::Classes if column.get().is_some_and(|it| it.is_timed_status) => {
            "This ignores censoring: a patient seen briefly counts as one who stayed well."
        }
        Reading::Horizon | Reading::DiseaseFree => {
            "This makes two classes, which every method takes."
        }
        _ if is_score() => "Classes have no order. A number is predicted with an interval.",
        _ => "For an outcome over time, such as death, choose the time to the event.",
    };
    view! {
        <Show when=move || { options().len() > 1 }>
            <Field label="Read it as" hint=Signal::derive(move || hint().to_owned())>
                <Select options value on_change=choose />
            </Field>
        </Show>
    }
}

#[component]
pub fn TreatmentOutcome() -> impl IntoView {
    let session = Session::get();
    let account = move || session.previewed(|preview| preview.data.follow_up.clone()).flatten();
    let form = FollowUpForm {
        said: Signal::derive(reads(session, FollowUp::clone)),
        read_as: Signal::derive(move || account().map(|account| account.read_as)),
        status: session.form.outcome.into(),
        columns: Signal::derive(move || session.columns(|_| true)),
        on_change: Callback::new(writes(session, |it, said| *it = said)),
    };
    view! {
        <div class="wide columns">
            <FollowUpTimes form />
            <Show when=reads(session, |it| it.time_to_event)>
                <Field label="Report risks at, in years" hint="For the calibration and the AUC. It does not change the genes.">
                    <NumberInput
                        value=reads(session, |it| it.measured_at)
                        on_change=session.writes(|plan, years| plan.question.follow_up.get_or_insert_default().measured_at = years)
                        min=0.01
                        placeholder="Automatic"
                    />
                </Field>
            </Show>
            <Show when=reads(session, |it| it.horizon.is_some())>
                <Field label="Horizon, in years" hint="A patient last seen before it is not counted as a survivor.">
                    <NumberInput
                        value=reads(session, |it| it.horizon)
                        on_change=writes(session, |it, years: Option<f64>| it.horizon = years.or(it.horizon))
                        min=0.01
                    />
                </Field>
            </Show>
        </div>
        <div class="wide columns"><StatusMeanings form /></div>
        <p class="wide hint" data-testid="follow-up">{move || account().map(|it| it.sentences().join(" "))}</p>
        <div class="wide stack"><super::samples::Subset label="Treatment group" /></div>
    }
}
