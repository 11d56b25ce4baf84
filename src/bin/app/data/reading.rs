//! How each file was read, and the controls that correct it.

use super::grid::Grid;
use super::shown::Shown;
use crate::session::data::Data;
use crate::widgets::{Field, Part, Select, as_written, worded};
use fewgenes::formats::{DateOrder, Decimal, FileCorrections, FileRole, SamplesIn};
use fewgenes::report::number::counted;
use leptos::prelude::*;

#[component]
pub fn Reading(data: Data) -> impl IntoView {
    let reports = Memo::new(move |_| data.reports());
    let chosen = RwSignal::new(String::new());
    Effect::new(move || {
        if let Some(name) = data.part_at_fault() {
            chosen.set(name);
        }
    });
    let report = Memo::new(move |_| {
        let (reports, chosen) = (reports.read(), chosen.read());
        let values = || reports.iter().find(|report| report.role == FileRole::Expression);
        reports
            .iter()
            .find(|report| report.name == *chosen)
            .or_else(values)
            .or(reports.first())
            .cloned()
    });
    let shown = Shown { data, report };
    let notes = data.summarised(|it| &it.notes);
    let gist = move || match notes.read().len() {
        _ if data.part_at_fault().is_some() => {
            "See the refused file, and correct how it is read".into()
        }
        0 => "Preview and corrections".into(),
        notes => format!("Preview, corrections and {}", counted(notes, "note")),
    };
    let names = move || as_written(reports.read().iter().map(|report| &report.name));
    let name = move || report.read().as_ref().map(|report| report.name.clone()).unwrap_or_default();
    let is_corrected = move || shown.corrections() != FileCorrections::default();
    view! {
        <Show when=move || !reports.read().is_empty()>
            <Part title="How the files were read" gist=Signal::derive(gist)>
                <ul class="notes">{move || notes.get().into_iter().map(|note| view! { <li>{note}</li> }).collect_view()}</ul>
                <div class="columns reading">
                    <Field label="File or sheet">
                        <Select options=names value=name on_change=move |name| chosen.set(name) />
                    </Field>
                    <Controls shown />
                </div>
                <Grid shown />
                <Show when=is_corrected>
                    <div class="row">
                        <button type="button" on:click=move |_| shown.correct(|all| *all = FileCorrections::default())>
                            "Undo the corrections to this file"
                        </button>
                    </div>
                </Show>
            </Part>
        </Show>
    }
}

#[component]
fn Controls(shown: Shown) -> impl IntoView {
    use FileRole::{Annotation, Expression, GeneSets, Ignored, Samples};
    let roles = || {
        worded(
            [Expression, Samples, Annotation, GeneSets, Ignored].map(|role| (role, role.words())),
        )
    };
    let ways =
        || worded([(Some(SamplesIn::Columns), "a column"), (Some(SamplesIn::Rows), "a row")]);
    let way = move || Some(shown.report.read().as_ref()?.preview.as_ref()?.samples_in);
    let marks = || {
        worded([
            (None, "recognise it"),
            (Some(Decimal::Point), "point: 1,234.5"),
            (Some(Decimal::Comma), "comma: 1.234,5"),
        ])
    };
    let orders = || {
        worded([
            (None, "recognise it"),
            (Some(DateOrder::DayFirst), "day first: 31/12/2021"),
            (Some(DateOrder::MonthFirst), "month first: 12/31/2021"),
        ])
    };
    let has_numbered_dates = move || {
        let report = shown.report.read();
        let rows = report.iter().flat_map(|it| &it.preview).flat_map(|it| &it.rows);
        rows.flat_map(|row| &row.cells).any(|cell| DateOrder::matters_in(cell))
    };
    // The roles of rows and columns mean something else once the table is turned.
    let turn = move |way| {
        shown.correct(|all| {
            *all = FileCorrections {
                samples_in: way,
                role: all.role,
                decimal: all.decimal,
                dates: all.dates,
                ..FileCorrections::default()
            }
        });
    };
    view! {
        <Field label="It holds">
            <Select options=roles value=move || shown.role() on_change=move |role| shown.set_role(role) />
        </Field>
        <Show when=move || matches!(shown.role(), Expression | Samples) && way().is_some()>
            <Field label="Each sample is"><Select options=ways value=way on_change=turn /></Field>
        </Show>
        <Show when=has_numbered_dates>
            <Field label="Order of dates">
                <Select
                    options=orders
                    value=move || shown.corrections().dates
                    on_change=move |order| shown.correct(|all| all.dates = order)
                />
            </Field>
        </Show>
        <Show when=move || matches!(shown.role(), Expression | Samples)>
            <Field label="Decimal mark">
                <Select
                    options=marks
                    value=move || shown.corrections().decimal
                    on_change=move |mark| shown.correct(|all| all.decimal = mark)
                />
            </Field>
        </Show>
    }
}
