//! Treatment outcome: a status column, read together with a follow-up time.

use crate::session::Session;
use crate::widgets::{Field, NumberInput, Select, or_none};
use fewgenes::cohort::{FollowUp, Status, TimeUnit};
use fewgenes::dataset::ColumnSummary;
use fewgenes::report::number::counted;
use leptos::prelude::*;

const USUAL_HORIZON: f64 = 5.0;

#[derive(Clone, Copy, PartialEq)]
enum Reading {
    Classes,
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
        plan.question.positive = None;
        plan.clinical.clear();
    })
}

fn time_columns(session: Session) -> Vec<ColumnSummary> {
    let status = session.plan.read().question.outcome.clone();
    session.columns(|it| it.range.is_some() && it.distinct > 2 && it.name != status)
}

/// Whether the table seems to hold a status and a time, so that other data sets are spared a field.
fn may_be_status(session: Session, column: &ColumnSummary) -> bool {
    let usual = FollowUp::default();
    let names_event = |(level, _): &(String, usize)| usual.status(level) == Some(Status::Event);
    let is_time = |it: &ColumnSummary| {
        usual.tells_the_future(&it.name)
            || TimeUnit::named_in(&it.name).is_some()
            || it.name.to_lowercase().contains("time")
    };
    let has_time = time_columns(session).iter().any(is_time);
    column.is_outcome && (has_time || column.levels.iter().any(names_event))
}

#[component]
pub fn ReadAs() -> impl IntoView {
    let session = Session::get();
    let column = session.form.outcome;
    let is_offered = move || column.get().is_some_and(|column| may_be_status(session, &column));
    let options = || {
        vec![
            (Reading::Classes, "Classes, as they stand".into()),
            (Reading::Horizon, "Status: survival to a horizon".into()),
            (Reading::DiseaseFree, "Status: disease-free or not".into()),
        ]
    };
    let value = session.reads(|plan| match &plan.question.follow_up {
        None => Reading::Classes,
        Some(follow_up) if follow_up.horizon.is_some() => Reading::Horizon,
        Some(_) => Reading::DiseaseFree,
    });
    let choose = session.writes(move |plan, reading: Reading| {
        let mut timed = time_columns(session);
        timed.retain(|it| {
            TimeUnit::named_in(&it.name).is_some() && FollowUp::default().tells_the_future(&it.name)
        });
        let time = timed.pop().filter(|_| timed.is_empty()).map(|column| column.name);
        let horizon = (reading == Reading::Horizon).then_some(USUAL_HORIZON);
        let question = &mut plan.question;
        (question.threshold, question.classes, question.positive) = (None, vec![], None);
        question.further.clear();
        question.follow_up = (reading != Reading::Classes).then(|| FollowUp {
            time,
            horizon,
            ..FollowUp::default()
        });
        plan.clinical.clear();
    });
    view! {
        <Show when=move || is_offered() || value() != Reading::Classes>
            <Field label="Read it as" hint="For an outcome over time, such as death within five years, choose a status.">
                <Select options value on_change=choose />
            </Field>
        </Show>
    }
}

#[component]
pub fn TreatmentOutcome() -> impl IntoView {
    let session = Session::get();
    let column = session.form.outcome;
    let times = move || {
        let named = time_columns(session).into_iter().map(|it| (it.name.clone(), it.name));
        or_none("Choose a column…", named)
    };
    let units = || {
        let named = TimeUnit::ALL.map(|unit| (unit, unit.name().into()));
        or_none("Choose a unit…", named)
    };
    let levels = move || column.get().map(|column| column.levels).unwrap_or_default();
    view! {
        <div class="wide columns">
            <Field label="Follow-up time" hint="Until the event, or the last contact.">
                <Select
                    options=times
                    value=reads(session, |it| it.time.clone())
                    on_change=writes(session, |it, time| (it.time, it.unit) = (time, None))
                />
            </Field>
            <Field label="Counted in">
                <Select
                    options=units
                    value=reads(session, |it| it.unit.or_else(|| TimeUnit::named_in(it.time.as_ref()?)))
                    on_change=writes(session, |it, unit| it.unit = unit)
                />
            </Field>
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
        <div class="wide columns">{move || levels().into_iter().map(|level| meaning(level, levels)).collect_view()}</div>
        <div class="wide stack"><super::samples::Subset label="Treatment group" /></div>
    }
}

fn meaning<L>((level, samples): (String, usize), levels: L) -> impl IntoView + use<L>
where
    L: Fn() -> Vec<(String, usize)> + Copy + Send + 'static,
{
    let session = Session::get();
    let (label, level) = (format!("“{level}” means"), StoredValue::new(level));
    let options = || {
        vec![
            (None, "Choose…".into()),
            (Some(Status::Event), "The event happened".into()),
            (Some(Status::NoEvent), "No event at the last contact".into()),
            (Some(Status::LeftOut), "Leave these patients out".into()),
        ]
    };
    // The other levels keep the meaning that they show.
    let on_change = session.writes(move |plan, status: Option<Status>| {
        let levels = levels();
        if let Some(follow_up) = &mut plan.question.follow_up {
            follow_up.spell_out(levels.iter().map(|(level, _)| level.as_str()));
            follow_up.statuses.extend(status.map(|status| (level.get_value(), status)));
        }
    });
    view! {
        <Field label hint=counted(samples, "sample")>
            <Select options value=reads(session, move |it| it.status(&level.read_value())) on_change />
        </Field>
    }
}
