//! A table that sorts, searches and downloads.

use super::text::prose;
use crate::browser;
use fewgenes::report::number::{count, counted};
use fewgenes::report::{Cell, Table};
use leptos::prelude::*;

/// A shorter table is taken in at a glance.
const FEWEST_ROWS_TO_SEARCH: usize = 10;
/// Drawing thousands of rows would stall the page. Sorting, search and the download use them all.
const ROWS_AT_A_TIME: usize = 200;

#[derive(Clone, Copy, PartialEq)]
struct Order {
    column: usize,
    descending: bool,
}

fn matching_rows(table: &Table, query: &str, order: Option<Order>) -> Vec<usize> {
    let query = query.trim().to_lowercase();
    let holds = |cell: &Cell| cell.text.to_string().to_lowercase().contains(&query);
    let mut rows: Vec<_> =
        (0..table.rows.len()).filter(|&row| table.rows[row].iter().any(holds)).collect();
    if let Some(Order { column, descending }) = order {
        rows.sort_by(|&a, &b| {
            let (a, b) = (&table.rows[a][column], &table.rows[b][column]);
            let ascending = a.compare(b);
            let blanks_last = a.text.0.is_empty().cmp(&b.text.0.is_empty());
            blanks_last.then(if descending { ascending.reverse() } else { ascending })
        });
    }
    rows
}

#[component]
pub fn TableView(table: Table) -> impl IntoView {
    let (title, caption) = (table.title.clone(), table.caption.clone());
    let searchable = table.rows.len() >= FEWEST_ROWS_TO_SEARCH;
    let (query, order) = (RwSignal::new(String::new()), RwSignal::new(None));
    let columns = 0..table.headings.len();
    let numeric: Vec<bool> = columns.clone().map(|column| table.is_numeric(column)).collect();
    let headings = columns.map(|column| heading(&table, column, order)).collect_view();

    let table = StoredValue::new(table);
    let limit = RwSignal::new(ROWS_AT_A_TIME);
    let rows = Memo::new(move |_| matching_rows(&table.read_value(), &query.read(), order.get()));
    let row = move |row: usize| {
        let cells = table.read_value().rows[row].clone().into_iter().zip(&numeric);
        let cell = |(cell, &numeric): (Cell, _)| view! { <td class:number=numeric>{prose(cell.text)}</td> };
        view! { <tr>{cells.map(cell).collect_view()}</tr> }
    };
    let hidden = move || rows.read().len().saturating_sub(limit.get());
    let row_count = move || match (rows.read().len(), table.read_value().rows.len()) {
        (found, all) if found < all => format!("{} of {}", count(found), counted(all, "row")),
        (_, all) => counted(all, "row"),
    };
    let save =
        move |_| table.with_value(|it| browser::download(&format!("{}.csv", it.name), &it.csv()));
    view! {
        <div class="stack-tight">
            <div class="heading">
                <h4>{title.clone()}</h4>
                {searchable.then(|| view! {
                    <span class="hint" role="status">{row_count}</span>
                    <input
                        type="search"
                        placeholder="Search"
                        spellcheck="false"
                        aria-label=format!("Search “{title}”")
                        bind:value=query
                    />
                })}
                <button type="button" class="quiet" aria-label=format!("Download “{title}” as CSV") on:click=save>
                    "CSV"
                </button>
            </div>
            <div class="scroller" tabindex="0" role="group" aria-label=title>
                <table>
                    <thead><tr>{headings}</tr></thead>
                    <tbody>
                        <For each=move || rows.get().into_iter().take(limit.get()) key=|&row| row children=row />
                    </tbody>
                </table>
                <Show when=move || rows.read().is_empty()>
                    <p class="hint empty" role="status">{if searchable { "No row matches the search." } else { "None." }}</p>
                </Show>
                <Show when=move || hidden() != 0>
                    <button type="button" class="quiet" on:click=move |_| *limit.write() += ROWS_AT_A_TIME>
                        "Show more (" {move || count(hidden())} " left)"
                    </button>
                </Show>
            </div>
            <p class="hint">{prose(caption)}</p>
        </div>
    }
}

fn heading(table: &Table, column: usize, order: RwSignal<Option<Order>>) -> impl IntoView + use<> {
    let (text, numeric) = (table.headings[column].clone(), table.is_numeric(column));
    let descending = move || order.get().filter(|it| it.column == column).map(|it| it.descending);
    let sort = move |_| {
        order.set(Some(Order { column, descending: descending().map_or(numeric, |was| !was) }));
    };
    let direction = move || descending().map(|down| if down { "descending" } else { "ascending" });
    let label = format!("Sort by {text}");
    view! {
        // A click on the button, by mouse or keyboard, arrives here too.
        <th scope="col" class:number=numeric aria-sort=direction on:click=sort>
            {prose(text)}
            <button type="button" class="sort" aria-label=label></button>
        </th>
    }
}
