//! The cards that open an example.

use crate::opening::open_example;
use crate::session::Session;
use crate::session::example::Example;
use leptos::prelude::*;
use leptos::task::spawn_local;

/// The examples while they are `offered`, and the credit of the one that is open.
#[component]
pub fn Examples(offered: Signal<bool>) -> impl IntoView {
    let session = Session::get();
    let fetching = RwSignal::new(false);
    let open = move |example: Example| {
        fetching.set(true);
        spawn_local(async move {
            match example.fetch().await {
                Ok(files) => open_example(session, example, files),
                Err(_) => session.data.problems.set(vec![
                    "The example could not be fetched. Check the connection and try again.".into(),
                ]),
            }
            fetching.set(false);
        });
    };
    let card = move |example: Example| {
        let (title, description) = (example.title.clone(), example.description.clone());
        view! {
            <button type="button" disabled=fetching on:click=move |_| open(example.clone())>
                <strong>{title}</strong>
                <span class="hint">{description}</span>
            </button>
        }
    };
    let credit = |example: Example| {
        view! { <p class="hint">{example.description} " " {example.credit} "."</p> }
    };
    view! {
        <Show when=move || offered.get() fallback=move || session.example().map(credit)>
            <p class="muted" role="status">{move || if fetching.get() { "Fetching the example…" } else { "Or try an example:" }}</p>
            <div class="examples" data-testid="examples">
                {Example::all().into_iter().map(card).collect_view()}
            </div>
        </Show>
    }
}
