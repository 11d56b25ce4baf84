//! The preview of a table, with a choice of role for each row and column.

use super::shown::Shown;
use crate::widgets::{Select, worded};
use fewgenes::formats::{ColumnRole, FileRole, Preview, RowRole, SamplesIn};
use fewgenes::report::number::count;
use leptos::prelude::*;

/// Choices, each with its words.
type Named<T> = Vec<(T, String)>;

/// The roles that a table's rows and columns can have, in its own terms.
fn roles(file: FileRole, way: SamplesIn) -> (Named<RowRole>, Named<ColumnRole>) {
    use ColumnRole::{Entrez, Id, Label, Symbol, Values};
    let (data, labelled, columns): (_, _, &[_]) = match (file, way) {
        (FileRole::Expression, SamplesIn::Columns) => (
            "gene",
            true,
            &[(Id, "gene ID"), (Values, "sample"), (Symbol, "symbol"), (Entrez, "Entrez ID")],
        ),
        (FileRole::Expression, SamplesIn::Rows) => {
            ("sample", false, &[(Id, "sample name"), (Values, "gene"), (Label, "label")])
        }
        (FileRole::Samples, SamplesIn::Rows) => {
            ("sample", false, &[(Id, "sample name"), (Label, "label")])
        }
        (FileRole::Samples, SamplesIn::Columns) => {
            ("label", false, &[(Id, "label name"), (Label, "sample")])
        }
        _ => ("gene", false, &[(Id, "gene ID"), (Symbol, "symbol"), (Entrez, "Entrez ID")]),
    };
    let rows = [(RowRole::Header, "header"), (RowRole::Values, data)].into_iter();
    let rows = rows
        .chain(labelled.then_some((RowRole::Label, "label")))
        .chain([(RowRole::Ignored, "not used")]);
    (worded(rows), worded(columns.iter().copied().chain([(ColumnRole::Ignored, "not used")])))
}

fn shade(row: RowRole, column: ColumnRole) -> &'static str {
    match (row, column) {
        (RowRole::Ignored, _) | (_, ColumnRole::Ignored) => "unused",
        (RowRole::Header, _) | (_, ColumnRole::Id) => "name",
        (RowRole::Label, _) | (_, ColumnRole::Label | ColumnRole::Symbol | ColumnRole::Entrez) => {
            "label"
        }
        _ => "value",
    }
}

/// Rows and columns are keyed by place, so that a list keeps the focus when its choice reopens the file.
#[component]
pub fn Grid(shown: Shown) -> impl IntoView {
    let preview = Memo::new(move |_| shown.report.read().as_ref()?.preview.clone());
    let offered = Memo::new(move |_| {
        let file = shown.report.read().as_ref().map(|report| report.role);
        file.zip(preview.read().as_ref())
            .map(|(file, it)| roles(file, it.samples_in))
            .unwrap_or_default()
    });
    let positions = move || {
        preview.read().iter().flat_map(|it| &it.columns).map(|it| it.position).collect::<Vec<_>>()
    };
    let lines =
        move || preview.read().iter().flat_map(|it| &it.rows).map(|it| it.line).collect::<Vec<_>>();
    let heading = move |position: usize| {
        let role = move || {
            let preview = preview.read();
            let column =
                preview.iter().flat_map(|it| &it.columns).find(|it| it.position == position);
            column.map_or(ColumnRole::Ignored, |column| column.role)
        };
        let choose = move |role| {
            shown.correct(|all| {
                let is_sole =
                    matches!(role, ColumnRole::Id | ColumnRole::Symbol | ColumnRole::Entrez);
                all.columns.retain(|_, other| !is_sole || *other != role);
                all.columns.insert(format!("#{position}"), role);
            });
        };
        view! {
            <th scope="col">
                <label><span>{format!("Column {position}")}</span><Select options=move || offered.get().1 value=role on_change=choose /></label>
            </th>
        }
    };
    let row = move |line: u64| {
        let own = Memo::new(move |_| {
            preview.read().as_ref()?.rows.iter().find(|it| it.line == line).cloned()
        });
        let role = move || own.read().as_ref().map_or(RowRole::Ignored, |row| row.role);
        let choose = move |role| {
            shown.correct(|all| {
                all.rows.retain(|_, other| role != RowRole::Header || *other != role);
                all.rows.insert(line, role);
            });
        };
        let cells = move || {
            let (row, Preview { columns, .. }) = own.get().zip(preview.get())?;
            let cells = row.cells.into_iter().zip(columns);
            Some(cells.map(|(text, column)| view! { <td class=shade(row.role, column.role) title=text.clone()>{text.clone()}</td> }).collect_view())
        };
        view! {
            <tr>
                <th scope="row">
                    <label><span>{format!("Line {line}")}</span><Select options=move || offered.get().0 value=role on_change=choose /></label>
                </th>
                {cells}
            </tr>
        }
    };
    let extent = move || {
        let Preview { columns, width, .. } = preview.get()?;
        let part = if columns.len() < width {
            format!(", in {} of {} columns", columns.len(), count(width))
        } else {
            String::new()
        };
        Some(format!(
            "The first rows{part}. A label is anything known about a sample, such as its class or age."
        ))
    };
    view! {
        <Show when=move || preview.read().is_some()>
            <div class="preview" data-testid="preview">
                <table>
                    <thead><tr><td></td><For each=positions key=|&position| position children=heading /></tr></thead>
                    <tbody><For each=lines key=|&line| line children=row /></tbody>
                </table>
            </div>
            <p class="hint">{extent}</p>
        </Show>
    }
}
