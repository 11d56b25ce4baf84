//! How each file was read, and the controls that correct it.

use super::Data;
use super::grid::Grid;
use crate::widgets::{Field, Part, Select};
use fewgenes::formats::{Decimal, FileCorrections, FileReport, FileRole, SamplesIn};
use fewgenes::report::number::counted;
use leptos::prelude::*;

/// The file on show, and the way to change what is said about it.
#[derive(Clone, Copy)]
pub struct Shown {
    data: Data,
    pub report: Memo<Option<FileReport>>,
}

impl Shown {
    fn corrections(self) -> FileCorrections {
        self.report
            .read()
            .as_ref()
            .map(|report| self.data.corrections_of(&report.name))
            .unwrap_or_default()
    }

    pub fn correct(self, edit: impl FnOnce(&mut FileCorrections)) {
        if let Some(report) = self.report.get_untracked() {
            self.data.correct(|all| edit(all.files.entry(report.name).or_default()));
        }
    }

    fn role(self) -> FileRole {
        self.report.read().as_ref().map_or(FileRole::Ignored, |report| report.role)
    }

    /// A workbook has one sheet of values, so choosing one releases the others.
    fn set_role(self, role: FileRole) {
        let Some(FileReport { name, input, .. }) = self.report.get_untracked() else { return };
        let parts = untrack(|| self.data.reports());
        self.data.correct(|all| {
            let sheets =
                parts.iter().filter(|part| part.input == input && part.format.ends_with("sheet"));
            for sheet in sheets.filter(|_| role == FileRole::Expression) {
                if let Some(earlier) = all.files.get_mut(&sheet.name) {
                    earlier.role.take_if(|earlier| *earlier == role);
                }
            }
            all.files
                .insert(name, FileCorrections { role: Some(role), ..FileCorrections::default() });
        });
    }
}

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
    let notes = Memo::new(move |_| {
        data.summary.read().as_ref().map(|it| it.notes.clone()).unwrap_or_default()
    });
    let gist = move || match notes.read().len() {
        _ if data.part_at_fault().is_some() => {
            "See the refused file, and correct how it is read".into()
        }
        0 => "Preview and corrections".into(),
        notes => format!("Preview, corrections and {}", counted(notes, "note")),
    };
    let names = move || {
        reports.read().iter().map(|report| (report.name.clone(), report.name.clone())).collect()
    };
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

pub fn worded<T>(options: impl IntoIterator<Item = (T, &'static str)>) -> Vec<(T, String)> {
    options.into_iter().map(|(value, words)| (value, words.into())).collect()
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
    // The roles of rows and columns mean something else once the table is turned.
    let turn = move |way| {
        shown.correct(|all| {
            *all = FileCorrections {
                samples_in: way,
                role: all.role,
                decimal: all.decimal,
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
        <Show when=move || shown.role() == Expression>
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
