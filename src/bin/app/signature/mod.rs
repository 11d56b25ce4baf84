//! The Signature step: the button, the wait and the result.

mod downloads;
mod run;

pub use run::Run;

use crate::browser;
use crate::document::DocumentView;
use crate::engine::Task;
use crate::options::{Options, plan_to_run};
use crate::session::Session;
use crate::widgets::{Problem, Working};
use leptos::prelude::*;

#[component]
pub fn SignatureStep() -> impl IntoView {
    let session = Session::get();
    let run = session.run;
    let is_finished = Memo::new(move |_| run.finished().is_some());
    let is_outdated = move || {
        is_finished.get()
            && run.came_from_other_than(session.data.sources.read().revision, &plan_to_run(session))
    };
    view! {
        <Launch />
        <Working engine=session.engine task=Task::Run />
        <Problem message=run.problem />
        <Show when=move || run.was_cancelled.get()>
            <p class="notice" role="status">"Cancelled. Your files and settings are still here."</p>
        </Show>
        <Show when=is_outdated>
            <p class="notice caution" role="status">
                "The files or settings have changed since the result below was found."
            </p>
        </Show>
        <Show when=move || run.document.read().is_some()>
            <div class="stack" data-testid=move || if is_finished.get() { "result" } else { "so-far" }>
                <DocumentView document=run.document />
                {move || is_finished.get().then(downloads::Downloads)}
            </div>
        </Show>
    }
}

#[component]
fn Launch() -> impl IntoView {
    let session = Session::get();
    let has_data = move || session.data.summary.read().is_some();
    let is_ready = move || {
        has_data()
            && !session.plan.read().question.outcome.is_empty()
            && !session.engine.is_doing(session.data.task())
    };
    let advice = move || match (has_data(), is_ready()) {
        (true, false) => "Choose the outcome first.",
        _ => "Chooses the genes, then tests the whole procedure on patients held out from it.",
    };
    let start = move |event: leptos::ev::SubmitEvent| {
        event.prevent_default();
        session.run.start(session.data.sources.get(), plan_to_run(session));
        request_animation_frame(|| browser::scroll_to("launch"));
    };
    view! {
        <form on:submit=start>
            <fieldset class="stack" disabled=move || session.is_running()>
                <div class="row" id="launch">
                    <button class="primary" disabled=move || !is_ready()>"Find signature"</button>
                    <span class="hint">{advice}</span>
                </div>
                <Show when=has_data><Options /></Show>
            </fieldset>
        </form>
    }
}
