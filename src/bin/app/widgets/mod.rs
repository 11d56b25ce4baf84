//! Components that know nothing of genes.

mod downloads;
mod drop_zone;
mod fields;
mod working;

pub use downloads::Downloads;
pub use drop_zone::{DropZone, dropped_files};
pub use fields::{Check, Field, NumberInput, Select, TextArea, TextInput, toggle};
pub use working::Working;

use leptos::prelude::*;

/// A refusal or a failure, for as long as there is one.
#[component]
pub fn Problem(#[prop(into)] message: Signal<Option<String>>) -> impl IntoView {
    move || message.get().map(|text| view! { <p class="notice fault" role="alert">{text}</p> })
}

/// A part of a step that stays folded until it is wanted.
#[component]
pub fn Part(
    title: &'static str,
    #[prop(into)] gist: Signal<String>,
    children: Children,
) -> impl IntoView {
    view! {
        <details class="part">
            <summary>{title} " " <span class="hint">{gist}</span></summary>
            <div class="stack">{children()}</div>
        </details>
    }
}
