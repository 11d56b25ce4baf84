//! The Signature step: the button, the wait and the result.

mod run;

pub use run::Run;

use crate::browser;
use crate::clusters;
use crate::document::DocumentView;
use crate::engine::Task;
use crate::options::{Options, plan_to_run};
use crate::question::outcome_is_known;
use crate::session::Session;
use crate::widgets::{Downloads, Problem, Working};
use fewgenes::report::CLUSTERS_SECTION;
use leptos::prelude::*;
use std::sync::Arc;

/// The downloads that hold the whole result.
const KEEPSAKES: [&str; 2] = ["report.html", "study.json"];

#[component]
pub fn SignatureStep() -> impl IntoView {
    let session = Session::get();
    let run = session.run;
    let finished = Memo::new_with_compare(
        move |_| run.finished(),
        |old, new| {
            old.map(|it| it.as_ref().map(Arc::as_ptr)) != new.map(|it| it.as_ref().map(Arc::as_ptr))
        },
    );
    let is_finished = move || finished.read().is_some();
    let is_outdated = move || {
        is_finished()
            && run.is_outdated_by(session.data.sources.read().revision, &plan_to_run(session))
    };
    Effect::new(move || run.follow_prevalence(plan_to_run(session)));
    let on_save = move |name: &str| *run.is_saved.write() |= KEEPSAKES.contains(&name);
    view! {
        <Launch />
        <Working engine=session.engine task=Task::Run />
        <Problem message=run.problem />
        {move || run.news.get().map(|news| view! { <p class="notice" role="status">{news}</p> })}
        <Show when=move || is_finished() && run.is_reopened()><Reopened /></Show>
        <Show when=is_outdated>
            <p class="notice caution" role="status">
                "The files or settings have changed since the result below was found."
            </p>
        </Show>
        <Show when=move || run.document.read().is_some()>
            <div class="stack" data-testid=move || if is_finished() { "result" } else { "so-far" }>
                <DocumentView name="result" document=run.document insert=(CLUSTERS_SECTION, clusters::explorer) />
                {move || finished.get().map(|result| view! {
                    <div class="section stack" id="downloads" data-testid="downloads">
                        <h3>"Downloads"</h3>
                        <Downloads files=result.downloads.clone() on_save />
                    </div>
                })}
            </div>
        </Show>
    }
}

/// Whether the files are read, and nothing that will change the plan is under way.
fn has_settled_data(session: Session) -> bool {
    let is_unsettled =
        [session.data.task(), Task::SharedGenes].map(|it| session.engine.is_doing(it));
    session.data.summary.read().is_some() && !is_unsettled.contains(&true)
}

#[component]
fn Launch() -> impl IntoView {
    let session = Session::get();
    let has_outcome = session.reads(move |plan| outcome_is_known(session, plan));
    let advice = move || match has_settled_data(session) && !has_outcome() {
        true => "Choose the outcome first.",
        false => "Chooses the genes, then tests the whole procedure on patients held out from it.",
    };
    let wait = move || {
        let (plan, threads) = (plan_to_run(session), session.threads.get()?);
        let data = session.previewed(|preview| preview.data.clone())?;
        let words = plan.forecast(data.samples, data.candidates, data.classes.len(), threads)?;
        Some(view! { <p class="notice" data-testid="forecast">{words}</p> })
    };
    let start = move |event: leptos::ev::SubmitEvent| {
        event.prevent_default();
        session.run.start(session.data.sources.get(), plan_to_run(session));
        browser::fold("#signature form details");
        browser::scroll_to("launch");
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
                <div class="row" id="launch">
                    <button class="primary" disabled=move || !(has_settled_data(session) && has_outcome())>
                        "Find signature"
                    </button>
                    <span class="hint">{advice}</span>
                </div>
                {wait}
                <Show when=move || session.data.summary.read().is_some()><Options /></Show>
            </fieldset>
        </form>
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
                disabled=move || !has_settled_data(session)
                on:click=move |_| session.run.replay(session.data.sources.get())
            >
                "Replay"
            </button>
        </div>
    }
}
