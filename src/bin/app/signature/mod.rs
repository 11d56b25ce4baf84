//! The Signature step: the button, the wait and the result.

mod launch;

use crate::clusters;
use crate::document::DocumentView;
use crate::engine::Task;
use crate::session::Session;
use crate::session::run::REPORT;
use crate::widgets::{Downloads, Problem, Working};
use fewgenes::report::CLUSTERS_SECTION;
use launch::Launch;
use leptos::prelude::*;

#[component]
pub fn SignatureStep() -> impl IntoView {
    let session = Session::get();
    let run = session.run;
    let finished = Memo::new(move |_| run.finished());
    let is_finished = move || finished.read().is_some();
    let is_outdated = move || is_finished() && run.is_outdated();
    let on_save = move |name: &str, _: &str| run.save(name);
    view! {
        <Launch />
        <div class="stack" id="findings" tabindex="-1">
            <Working engine=session.engine task=Task::Run />
            <Problem message=Signal::derive(move || run.message()?.err()) />
            {move || run.message()?.ok().map(|news| view! { <p class="notice" role="status">{news}</p> })}
            <Show when=move || is_finished() && run.is_reopened()><Reopened /></Show>
            <Show when=is_outdated>
                <p class="notice caution" role="status">
                    "The files or settings have changed since the result below was found."
                </p>
            </Show>
            <Show when=move || run.document.read().is_some()>
                <div class="stack" data-testid=move || if is_finished() { "result" } else { "so-far" }>
                    <DocumentView name="result" document=run.document insert=(CLUSTERS_SECTION, clusters::explorer)>
                        <Show when=is_finished><NextSteps /></Show>
                    </DocumentView>
                    {move || finished.get().map(|result| view! {
                        <div class="section stack" id="downloads" data-testid="downloads">
                            <h3>"Downloads"</h3>
                            <Downloads files=result.downloads.clone() on_save />
                        </div>
                    })}
                </div>
            </Show>
        </div>
    }
}

/// The downloads lie below a long result, so the usual ones are offered beside the verdict too.
#[component]
fn NextSteps() -> impl IntoView {
    let Session { run, scoring, .. } = Session::get();
    let save = move |_| run.save(REPORT);
    view! {
        <div class="row next">
            <button type="button" on:click=save>"Save the report"</button>
            <a href="#downloads">"Save the model and other files"</a>
            <a href="#use" on:click=move |_| scoring.use_model_of_result()>"Score new patients"</a>
        </div>
    }
}

#[component]
fn Reopened() -> impl IntoView {
    let session = Session::get();
    view! {
        <div class="notice row spread">
            <p>"This result is from a saved study. With its original files in the Data step, you can run it again as a check."</p>
            <button
                type="button"
                disabled=move || !session.has_settled_data()
                on:click=move |_| session.run.replay()
            >
                "Replay"
            </button>
        </div>
    }
}
