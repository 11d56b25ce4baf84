//! The button that starts a run, with the options below it.

use crate::browser;
use crate::options::Options;
use crate::session::Session;
use leptos::prelude::*;

#[component]
pub fn Launch() -> impl IntoView {
    let session = Session::get();
    let has_outcome = move || session.form.outcome.read().is_some();
    let advice = move || match (session.data.summary.read().is_some(), has_outcome()) {
        (false, _) => "Add your files first, or open an example.",
        (true, false) => "Choose the outcome first.",
        (true, true) => {
            "Chooses the genes, then tests the whole procedure on patients held out from it."
        }
    };
    let start = move |event: leptos::ev::SubmitEvent| {
        event.prevent_default();
        session.find_signature();
    };
    // Once there is a question, the button is all that is left to press.
    let is_answerable = Memo::new(move |_| session.preview.read().is_some());
    Effect::new(move || {
        if is_answerable.get() && session.data.problems.read_untracked().is_empty() {
            browser::reveal("launch");
        }
    });
    view! {
        <form on:submit=start>
            <fieldset class="stack" disabled=move || session.is_running()>
                <div class="row launch">
                    <button id="launch" class="primary" disabled=move || !(session.has_settled_data() && has_outcome())>
                        "Find signature"
                    </button>
                    <span class="hint">{advice}</span>
                </div>
                <Show when=move || session.data.summary.read().is_some()><Options /></Show>
            </fieldset>
        </form>
    }
}
