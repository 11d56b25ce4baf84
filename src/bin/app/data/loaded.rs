//! What has been loaded so far.

use crate::session::data::Data;
use fewgenes::dataset::Summary;
use fewgenes::protocol::Chosen;
use fewgenes::report::number::count;
use leptos::prelude::*;

#[component]
pub fn FileList(data: Data) -> impl IntoView {
    let row = move |file: Chosen| {
        let name = file.0.name();
        let reading = data.summary.with(|summary| Some(reading_of(summary.as_ref()?, &name)));
        view! {
            <li>
                <strong>{name.clone()}</strong>
                <span class="hint">{reading}</span>
                <button
                    type="button"
                    class="quiet"
                    aria-label=format!("Remove {name}")
                    on:click=move |_| data.remove(&file)
                >
                    "Remove"
                </button>
            </li>
        }
    };
    view! {
        <Show when=move || data.has_files()>
            <ul class="files choices" aria-label="Loaded files">
                {move || data.sources().files.into_iter().map(row).collect_view()}
            </ul>
        </Show>
    }
}

/// What the file, or each part of an archive, was taken for.
fn reading_of(summary: &Summary, name: &str) -> String {
    let parts = summary.files.iter().filter(|part| part.input == name);
    let mut readings: Vec<_> =
        parts.map(|part| format!("{} · {}", part.role.words(), part.format)).collect();
    readings.dedup();
    readings.join(", ")
}

#[component]
pub fn Overview(data: Data, on_clear: impl Fn() + Copy + Send + 'static) -> impl IntoView {
    let fact = |name, number| view! { <div><dt>{name}</dt><dd>{count(number)}</dd></div> };
    move || {
        let summary = data.summary.get()?;
        Some(view! {
            <div class="row spread">
                <dl class="facts" data-testid="overview">
                    {fact("Samples", summary.samples)}
                    {fact("Features", summary.features)}
                    {fact("Matched to a known gene", summary.mapping.mapped)}
                    {fact("Missing values", summary.missing)}
                </dl>
                <button type="button" on:click=move |_| on_clear()>"Remove all files"</button>
            </div>
        })
    }
}

/// Says what became of earlier files with the names of the last ones, and offers the other way.
#[component]
pub fn Namesakes(data: Data) -> impl IntoView {
    move || {
        let (told, offer) = match data.kept_namesakes()? {
            true => (
                "The new files have the names of earlier ones, and were added as another cohort.",
                "Replace the earlier files",
            ),
            false => ("The new files replaced earlier ones of the same name.", "Keep both"),
        };
        Some(view! {
            <div class="notice row spread" role="status">
                <p>{told}</p>
                <button type="button" on:click=move |_| data.reconsider_namesakes()>{offer}</button>
            </div>
        })
    }
}

/// The guesses that could change how a result is read.
#[component]
pub fn Cautions(data: Data) -> impl IntoView {
    let cautions = data.summarised(|it| &it.cautions);
    let notice = |text| view! { <p class="notice caution" role="status">{text}</p> };
    move || cautions.get().into_iter().map(notice).collect_view()
}
