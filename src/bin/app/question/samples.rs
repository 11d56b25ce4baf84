//! Which samples take part, and which of them come from one patient.

use crate::session::Session;
use crate::widgets::{AddSelect, Check, Field, Select, as_written, or_none, toggle};
use fewgenes::cohort::{Patients, SampleFilter};
use fewgenes::dataset::ColumnSummary;
use fewgenes::report::number::counted;
use leptos::prelude::*;

/// The wanted columns, less the outcome.
fn others(session: Session, is_wanted: impl Fn(&ColumnSummary) -> bool) -> Vec<ColumnSummary> {
    let plan = session.plan.read();
    session.columns(|column| column.name != plan.question.outcome().name && is_wanted(column))
}

#[component]
pub fn Subset(label: &'static str) -> impl IntoView {
    let session = Session::get();
    let is_filtered = move |column: &ColumnSummary| {
        session.plan.read().question.subset.iter().any(|filter| filter.column == column.name)
    };
    let options = move || {
        let free = others(session, |it| it.is_outcome && !is_filtered(it));
        free.into_iter().map(|column| (column.clone(), column.name)).collect::<Vec<_>>()
    };
    let add = session.writes(|plan, column: ColumnSummary| {
        plan.question.subset.push(SampleFilter {
            levels: with_blank(&column).into_iter().map(|level| level.0).collect(),
            column: column.name,
        });
    });
    let label = session.reads(move |plan| {
        if plan.question.subset.is_empty() { label } else { "Narrow it further by" }.to_owned()
    });
    view! {
        <For each=move || session.columns(is_filtered) key=|it| (it.name.clone(), with_blank(it)) children=filter />
        <Show when=move || !options().is_empty()>
            <div class="columns">
                <Field label=Signal::derive(label) hint="Then untick the groups to leave out.">
                    <AddSelect prompt="Choose a column…" options on_add=add />
                </Field>
            </div>
        </Show>
    }
}

/// The levels and their counts, with the samples that have none as one more.
fn with_blank(column: &ColumnSummary) -> Vec<(String, usize)> {
    let blank = (column.missing > 0).then(|| (SampleFilter::BLANK.into(), column.missing));
    column.levels.iter().cloned().chain(blank).collect()
}

fn filter(column: ColumnSummary) -> impl IntoView {
    let levels = with_blank(&column);
    let session = Session::get();
    let name = StoredValue::new(column.name.clone());
    let is_own = move |filter: &SampleFilter| filter.column == *name.read_value();
    let choice = move |(level, samples): (String, usize)| {
        let level = StoredValue::new(level);
        let checked = session.reads(move |plan| {
            plan.question
                .subset
                .iter()
                .any(|it| is_own(it) && it.levels.contains(&level.read_value()))
        });
        let on_change = session.writes(move |plan, ticked| {
            if let Some(filter) = plan.question.subset.iter_mut().find(|it| is_own(it)) {
                toggle(&mut filter.levels, level.get_value(), ticked);
            }
        });
        view! {
            <Check checked on_change>{level.get_value()} " " <span class="hint">"(" {counted(samples, "sample")} ")"</span></Check>
        }
    };
    let remove = session.writes(move |plan, _| plan.question.subset.retain(|it| !is_own(it)));
    view! {
        <fieldset>
            <legend>"Only samples whose “" {column.name} "” is"</legend>
            <div class="row">
                {levels.into_iter().map(choice).collect_view()}
                <button type="button" class="quiet" on:click=remove>"Remove this condition"</button>
            </div>
        </fieldset>
    }
}

#[component]
pub fn PatientColumn() -> impl IntoView {
    let session = Session::get();
    let options = move || {
        let named = others(session, |_| true).into_iter();
        let named = named.map(|column| (Patients::Column(column.name.clone()), column.name));
        let general = [
            (Patients::Recognised, "Find related samples for me".into()),
            (Patients::OnePerSample, "None: one sample a patient".into()),
        ];
        general.into_iter().chain(named).collect()
    };
    view! {
        <Field label="Patient column" hint="Samples with the same value are never split between training and testing.">
            <Select
                options
                value=session.reads(|plan| plan.question.patients.clone())
                on_change=session.writes(|plan, patients| plan.question.patients = patients)
            />
        </Field>
    }
}

#[component]
pub fn BatchColumn() -> impl IntoView {
    let session = Session::get();
    let options = move || {
        let varied = others(session, |column| column.distinct > 1);
        or_none("Find batches for me", as_written(varied.iter().map(|it| &it.name)))
    };
    view! {
        <Field label="Batch column" hint="The verdict says if it predicts the outcome as well as the genes.">
            <Select
                options
                value=session.reads(|plan| plan.question.batch.clone())
                on_change=session.writes(|plan, batch| plan.question.batch = batch)
            />
        </Field>
    }
}

/// Offered only where some column could name cohorts.
#[component]
pub fn CohortColumn() -> impl IntoView {
    let session = Session::get();
    let columns = move || others(session, |column| column.is_outcome);
    let options =
        move || or_none("As the files make them", as_written(columns().iter().map(|it| &it.name)));
    view! {
        <Show when=move || !columns().is_empty()>
            <Field label="Cohort column" hint="If one file holds several studies or hospitals, the signature is tested from one to another.">
                <Select
                    options
                    value=session.reads(|plan| plan.question.cohort.clone())
                    on_change=session.writes(|plan, column| plan.question.cohort = column)
                />
            </Field>
        </Show>
    }
}
