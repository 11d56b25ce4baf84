//! The Use step: scoring new patients with a locked model.

use leptos::prelude::*;

#[component]
pub fn UseStep() -> impl IntoView {
    view! { <p class="muted">"Score new patients with the signature."</p> }
}
