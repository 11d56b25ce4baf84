//! Where a refusal is shown.

use leptos::prelude::*;

/// A refusal or a failure, for as long as there is one.
#[component]
pub fn Problem(#[prop(into)] message: Signal<Option<String>>) -> impl IntoView {
    move || message.get().map(|text| view! { <p class="notice fault" role="alert">{text}</p> })
}
