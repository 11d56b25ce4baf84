//! Several cohorts: their names and scales, which take part, and which of their words mean the same.

use crate::session::Session;
use crate::session::data::Data;
use crate::widgets::{Check, Field, Part, Select, TextInput, as_written, or_none};
use fewgenes::cohort::Scale;
use fewgenes::dataset::{CohortSummary, ColumnSummary};
use fewgenes::formats::CohortCorrections;
use fewgenes::report::number::count;
use leptos::prelude::*;

#[component]
pub fn Cohorts(data: Data) -> impl IntoView {
    let cohorts = data.summarised(|it| &it.cohorts);
    let shared = move || data.summary.read().as_ref().map(|it| count(it.features));
    view! {
        <Show when=move || !cohorts.read().is_empty()>
            <div class="cohorts" data-testid="cohorts">
                <table>
                    <caption>
                        <strong>"Cohorts"</strong> " "
                        <span class="hint">"The study uses the " {shared} " features that they share. Give two the same name to join them."</span>
                    </caption>
                    <thead>
                        <tr><th>"Name"</th><th>"Samples"</th><th>"Features"</th><th>"Values"</th><th>"Use"</th></tr>
                    </thead>
                    <tbody>
                        // Rows outlive a correction, so that the control that made it keeps the focus.
                        <For each=move || cohorts.get() key=|cohort| cohort.key.clone() let:cohort>
                            <CohortRow data cohorts cohort />
                        </For>
                    </tbody>
                </table>
            </div>
            <Matching data />
        </Show>
    }
}

#[component]
fn CohortRow(
    data: Data,
    cohorts: Memo<Vec<CohortSummary>>,
    cohort: CohortSummary,
) -> impl IntoView {
    let key = StoredValue::new(cohort.key.clone());
    let own = Memo::new(move |_| {
        cohorts.read().iter().find(|it| it.key == cohort.key).unwrap_or(&cohort).clone()
    });
    let correct = move |edit: &dyn Fn(&mut CohortCorrections)| {
        data.correct(|all| edit(all.cohorts.entry(key.get_value()).or_default()));
    };
    let rename = move |name: String| {
        correct(&|it| it.name = Some(name.clone()).filter(|name| *name != key.get_value()))
    };
    let scales = || Scale::ALL.map(|scale| (scale, scale.name().into())).into();
    let unseen = move |what: &str| view! { <span class="unseen">{format!("{what} {}", key.get_value())}</span> };
    view! {
        <tr>
            <td><label>{unseen("Name of")}<TextInput value=move || own.get().name on_change=rename /></label></td>
            <td>{move || count(own.read().samples)}</td>
            <td>{move || count(own.read().mapping.total)}</td>
            <td>
                <label>
                    {unseen("Values of")}
                    <Select options=scales value=move || own.read().scale on_change=move |scale| correct(&|it| it.scale = Some(scale)) />
                </label>
            </td>
            <td>
                <Check checked=move || own.read().held_back on_change=move |held| correct(&|it| it.held_back = held)>
                    "Hold back" {unseen("")}
                </Check>
            </td>
        </tr>
    }
}

/// For a column that the cohorts name differently, or whose values they spell differently.
#[component]
fn Matching(data: Data) -> impl IntoView {
    let columns = data.summarised(|it| &it.columns);
    let (outcome, chosen) = (Session::get().form.outcome, RwSignal::new(String::new()));
    let is_at_odds =
        |column: &&ColumnSummary| column.is_spelled_differently || !column.absent_from.is_empty();
    let column = Memo::new(move |_| {
        let (columns, chosen, outcome) = (columns.read(), chosen.read(), outcome.read());
        let named = |name: &str| columns.iter().find(|it| it.name == name);
        let usual = || named(&outcome.as_ref()?.name);
        named(&chosen)
            .or_else(usual)
            .or(columns.iter().filter(|it| it.is_outcome).find(is_at_odds))
            .or(columns.first())
            .cloned()
    });
    let name = move || column.read().as_ref().map(|it| it.name.clone()).unwrap_or_default();
    let trouble = Memo::new(move |_| {
        let outcome = outcome.get().filter(|it| is_at_odds(&it))?;
        Some(match &outcome.absent_from[..] {
            [] => format!("The cohorts spell “{}” differently", outcome.name),
            absent => format!("“{}” is missing from {}", outcome.name, absent.join(", ")),
        })
    });
    let gist =
        move || trouble.get().unwrap_or_else(|| "Where the cohorts use different words".into());
    let named = move |test: &dyn Fn(&ColumnSummary) -> bool| {
        as_written(columns.read().iter().filter(|it| test(it)).map(|it| &it.name))
    };
    let absent =
        move || column.read().as_ref().map(|it| it.absent_from.clone()).unwrap_or_default();
    let others = move || {
        or_none(
            "no other column",
            named(&|other| absent().iter().any(|it| !other.absent_from.contains(it))),
        )
    };
    let same_column = move |other: Option<String>| {
        chosen.set(name());
        data.correct(|all| all.same_columns.extend(other.map(|other| (other, name()))));
    };
    let corrections = Memo::new(move |_| data.sources().corrections);
    let has_matches = move || {
        !corrections.read().same_columns.is_empty() || !corrections.read().same_levels.is_empty()
    };
    let matched = move || corrections.read().same_levels.get(&name()).cloned().unwrap_or_default();
    let levels = Memo::new(move |_| {
        let present = column.get().into_iter().flat_map(|it| it.levels).map(|(level, _)| level);
        present.chain(matched().into_keys()).collect::<std::collections::BTreeSet<_>>()
    });
    let level_field = move |level: String| {
        let level = StoredValue::new(level);
        let spellings = move || {
            let others = levels
                .get()
                .into_iter()
                .filter(|it| *it != level.get_value() && !matched().contains_key(it));
            or_none("no other value", as_written(others))
        };
        let same = move |spelling: Option<String>| {
            chosen.set(name());
            data.correct(|all| {
                let same = all.same_levels.entry(name()).or_default();
                same.remove(&level.get_value());
                if let Some(spelling) = spelling {
                    same.values_mut()
                        .filter(|it| **it == level.get_value())
                        .for_each(|it| it.clone_from(&spelling));
                    same.insert(level.get_value(), spelling);
                }
            });
        };
        view! {
            <Field label=format!("“{}” is the same as", level.get_value())>
                <Select options=spellings value=move || matched().remove(&level.get_value()) on_change=same />
            </Field>
        }
    };
    view! {
        <Part title="Match the cohorts' words" gist=Signal::derive(gist) warns=Signal::derive(move || trouble.read().is_some())>
            <div class="columns reading">
                <Field label="Column to match">
                    <Select options=move || named(&|_| true) value=name on_change=move |name| chosen.set(name) />
                </Field>
                <Show when=move || !absent().is_empty()>
                    <Field label=Signal::derive(move || format!("In {} it is called", absent().join(", ")))>
                        <Select options=others value=|| None on_change=same_column />
                    </Field>
                </Show>
            </div>
            <div class="columns reading">
                <For each=move || levels.get() key=String::clone children=level_field />
            </div>
            <Show when=has_matches>
                <div class="row">
                    <button type="button" on:click=move |_| data.correct(|all| (all.same_columns, all.same_levels) = Default::default())>
                        "Undo the matches"
                    </button>
                </div>
            </Show>
        </Part>
    }
}
