//! The fields that say how a status and its times are read, for a study or for new patients.

use super::fields::{Field, Select, as_written, or_none};
use fewgenes::cohort::{ColumnKind, FollowUp, Status, TimeUnit};
use fewgenes::dataset::ColumnSummary;
use fewgenes::report::number::counted;
use leptos::prelude::*;

#[derive(Clone, Copy)]
pub struct FollowUpForm {
    /// What the user has said.
    pub said: Signal<FollowUp>,
    /// What that came to, unless it was refused.
    pub read_as: Signal<Option<FollowUp>>,
    pub status: Signal<Option<ColumnSummary>>,
    pub columns: Signal<Vec<ColumnSummary>>,
    pub on_change: Callback<FollowUp>,
}

impl FollowUpForm {
    fn writes<T>(self, edit: impl Fn(&mut FollowUp, T) + Copy) -> impl Fn(T) + Copy {
        move |value| {
            let mut said = self.said.get_untracked();
            edit(&mut said, value);
            self.on_change.run(said);
        }
    }

    /// What the user said of one part, or else what was recognised.
    fn shown<T>(self, part: impl Fn(&FollowUp) -> Option<T>) -> Option<T> {
        part(&self.said.read()).or_else(|| part(self.read_as.read().as_ref()?))
    }

    fn names(self, kind: Option<ColumnKind>) -> Vec<(String, String)> {
        let (mut columns, status) = (self.columns.get(), self.status.get());
        columns.retain(|it| it.may_be_time() && Some(it) != status.as_ref());
        columns.retain(|it| kind.is_none_or(|kind| it.kind == kind));
        as_written(columns.into_iter().map(|it| it.name))
    }

    /// Of the time's column. Until there is one, dates are assumed only if there is nothing else.
    fn kind(self) -> ColumnKind {
        let (time, dates) = (self.shown(|it| it.time.clone()), self.names(Some(ColumnKind::Date)));
        let is_dated = match time {
            Some(time) => dates.iter().any(|(name, _)| *name == time),
            None => !dates.is_empty() && dates.len() == self.names(None).len(),
        };
        if is_dated { ColumnKind::Date } else { ColumnKind::Number }
    }
}

/// The second column is offered only where it is in use, or where one column did not do.
#[component]
pub fn FollowUpTimes(form: FollowUpForm) -> impl IntoView {
    let kind = Memo::new(move |_| form.kind());
    let time = move || form.shown(|it| it.time.clone());
    let contact = move || form.shown(|it| it.last_contact.clone());
    let has_gaps = move || {
        let time = time();
        form.columns.read().iter().any(|it| Some(&it.name) == time.as_ref() && it.missing > 0)
    };
    let units = || or_none("Choose a unit…", TimeUnit::ALL.map(|unit| (unit, unit.name().into())));
    let unit = move || {
        let said = form.said.get();
        said.unit.or_else(|| TimeUnit::named_in(&time()?))
    };
    let choose_time = form.writes(|it, time| {
        (it.time, it.last_contact, it.start, it.unit) = (time, None, None, None);
    });
    let unit_field = move || {
        view! {
            <Field label="Counted in">
                <Select options=units value=unit on_change=form.writes(|it, unit| it.unit = unit) />
            </Field>
        }
    };
    let hint = move || match contact() {
        Some(_) => "Until the event.".to_owned(),
        None => "Until the event, or the last contact.".to_owned(),
    };
    view! {
        <Field label="Follow-up time" hint=Signal::derive(hint)>
            <Select options=move || or_none("Choose a column…", form.names(None)) value=time on_change=choose_time />
        </Field>
        <Show when=move || contact().is_some() || has_gaps() && form.read_as.read().is_none()>
            <Field label="Last contact" hint="For the patients without the event.">
                <Select
                    options=move || or_none("Choose a column…", form.names(Some(kind.get())))
                    value=contact
                    on_change=form.writes(|it, name| it.last_contact = name)
                />
            </Field>
        </Show>
        <Show when=move || kind.get() == ColumnKind::Date fallback=unit_field>
            <Field label="Start date" hint="Such as the date of diagnosis or surgery.">
                <Select
                    options=move || or_none("Choose a column…", form.names(Some(ColumnKind::Date)))
                    value=move || form.shown(|it| it.start.clone())
                    on_change=form.writes(|it, name| it.start = name)
                />
            </Field>
        </Show>
    }
}

/// A question for each level of the status. An answer settles that level and no other.
#[component]
pub fn StatusMeanings(form: FollowUpForm) -> impl IntoView {
    let status = Memo::new(move |_| form.status.get());
    let meanings = Memo::new(move |_| {
        let Some(status) = status.get() else { return vec![] };
        let mut said = form.said.get();
        for (level, meaning) in form.read_as.get().into_iter().flat_map(|it| it.statuses) {
            said.statuses.entry(level).or_insert(meaning);
        }
        said.meanings(&status.name, &status.level_names())
    });
    let options = || {
        vec![
            (None, "Choose…".into()),
            (Some(Status::Event), "The event happened".into()),
            (Some(Status::NoEvent), "No event at the last contact".into()),
            (Some(Status::LeftOut), "Leave these patients out".into()),
        ]
    };
    let field = move |(at, (level, samples)): (usize, (String, usize))| {
        let (label, level) = (format!("“{level}” means"), StoredValue::new(level));
        let on_change = form.writes(move |it, meaning: Option<Status>| {
            it.statuses.remove(&*level.read_value());
            it.statuses.extend(meaning.map(|meaning| (level.get_value(), meaning)));
        });
        view! {
            <Field label hint=counted(samples, "sample")>
                <Select options value=move || meanings.read().get(at).copied().flatten() on_change />
            </Field>
        }
    };
    move || status.get().map(|it| it.levels.into_iter().enumerate().map(field).collect_view())
}
