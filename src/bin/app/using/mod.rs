//! The Use step: scoring new patients with a locked model.

mod calibration;
mod fixed;
mod laboratory;
mod truth;

use crate::data::Files;
use crate::document::DocumentView;
use crate::engine::Task;
use crate::session::Session;
use crate::session::scoring::Scoring;
use crate::widgets::{Downloads, Field, NumberInput, Problem, Working, take_drop};
use crate::{browser, opening};
use fewgenes::cohort::OutcomeKind;
use fewgenes::protocol::Chosen;
use leptos::prelude::*;
use web_sys::File;

#[component]
pub fn UseStep() -> impl IntoView {
    let session = Session::get();
    let scoring = session.scoring;
    let problems = RwSignal::new(Vec::new());
    let take = move |files: Vec<File>| {
        if let Some(files) =
            opening::open_among(session, files, problems).filter(|it| !it.is_empty())
        {
            scoring.patients.add(files);
        }
    };
    let open_model = move |mut files: Vec<File>| {
        files.sort_by_key(opening::is_saved);
        if let Some(file) = files.pop() {
            opening::open_saved(session, file, files, problems);
        }
    };
    let model = Memo::new(move |_| scoring.model.read().as_ref().map(|it| it.document.clone()));
    let download = move || {
        let files = vec![scoring.model.read().as_ref()?.download.clone()?];
        Some(
            view! { <Downloads files on_save=move |name, content| scoring.save_model(name, content) /> },
        )
    };
    let has_model = move || model.read().is_some();
    let advice = move || match has_model() {
        true => "Score new patients with this model.",
        false => {
            "Score new patients with the signature, or with a model saved earlier, which needs no training data."
        }
    };
    view! {
        <fieldset class="stack" disabled=move || session.is_running() on:drop=move |event| take_drop(&event, take)>
            <div class="row spread">
                <p class="muted">{advice}</p>
                <button type="button" on:click=move |_| browser::choose_files(open_model)>"Open a model…"</button>
            </div>
            <Problem message=Signal::derive(move || problems.get().pop()) />
            <fixed::PublishedSignature />
            <Show when=move || scoring.passes_over_result()>
                <div class="notice row spread">
                    <p>"This model was opened from a file or calibrated here. It is not the model of the result above."</p>
                    <button type="button" on:click=move |_| scoring.use_model_of_result()>"Use the result's model"</button>
                </div>
            </Show>
            <Show when=move || has_model() && !scoring.passes_over_result() && session.run.is_outdated()>
                <p class="notice caution">"This is the model of the result above, which is out of date."</p>
            </Show>
            <Show when=has_model>
                <div class="stack minor" data-testid="model"><DocumentView name="model" document=model /></div>
                {download}
                <laboratory::Laboratory scoring />
                <h3 class="section">"New patients"</h3>
                <ScoreLoadedFiles />
                <ScoreHeldBack />
                <Files
                    data=scoring.patients
                    on_files=take
                    on_clear=move || scoring.patients.clear()
                    invitation="Drop new patients' files here"
                    advice="The expression of one sample or many. Add a table of their outcomes to test the model on them."
                />
                <SurvivalTime scoring />
                <truth::Truth scoring />
                <calibration::Calibration />
            </Show>
        </fieldset>
        <Scores scoring />
    }
}

/// New patients are easily dropped on the Data step, before or after their model.
#[component]
pub fn ScoreLoadedFiles() -> impl IntoView {
    let session = Session::get();
    let (data, patients) = (session.data, session.scoring.patients);
    let score = move |_| {
        patients.change(|sources| *sources = data.sources());
        browser::go_to("use");
    };
    view! {
        <Show when=move || session.has_opened_model() && data.summary.read().is_some() && !patients.has_files()>
            <div class="row">
                <button type="button" on:click=score>"Score the samples of the Data step with the open model"</button>
            </div>
        </Show>
    }
}

/// The cohorts that were held back in the Data step are new patients, and need no second drop.
#[component]
fn ScoreHeldBack() -> impl IntoView {
    let session = Session::get();
    let (data, patients) = (session.data, session.scoring.patients);
    let cohorts = data.summarised(|it| &it.cohorts);
    let score = move |_| {
        patients.change(|sources| {
            *sources = data.sources();
            for cohort in cohorts.get() {
                sources.corrections.cohorts.entry(cohort.key).or_default().held_back =
                    !cohort.held_back;
            }
        });
    };
    view! {
        <Show when=move || cohorts.read().iter().any(|it| it.held_back) && !patients.has_files()>
            <div class="row"><button type="button" on:click=score>"Test on the held-back cohorts"</button></div>
        </Show>
    }
}

#[component]
fn SurvivalTime(scoring: Scoring) -> impl IntoView {
    let is_survival =
        move || scoring.model.read().as_ref().is_some_and(|it| it.kind == OutcomeKind::Survival);
    view! {
        <Show when=move || is_survival() && scoring.patients.has_files()>
            <div class="columns">
                <Field label="Probability at, in years" hint="When each patient's chance of staying free of the event is read.">
                    <NumberInput
                        value=move || scoring.time.get()
                        on_change=move |time| scoring.time.set(time)
                        min=0.01
                        placeholder="Round times"
                    />
                </Field>
            </div>
        </Show>
    }
}

#[component]
fn Scores(scoring: Scoring) -> impl IntoView {
    let document = Memo::new(move |_| scoring.scored().map(|it| it.document.clone()));
    let downloads = move || {
        let files = scoring.scored()?.downloads.clone();
        Some(view! { <Downloads files on_save=move |name, content| scoring.save(name, content) /> })
    };
    // The answer to new files comes below the fold. A new model alone is no reason to scroll.
    Effect::new(move |answered: Option<Vec<Chosen>>| {
        let (answered, files) =
            (answered.unwrap_or_default(), untrack(|| scoring.patients.sources()).files);
        if document.read().is_none() {
            return answered;
        }
        if files != answered {
            browser::reveal("scores-verdict");
        }
        files
    });
    view! {
        <Working engine=Session::get().engine task=Task::Predict />
        <Problem message=Signal::derive(move || scoring.scores.get()?.err()) />
        <Show when=move || document.read().is_some()>
            <div class="stack" data-testid="predictions">
                <DocumentView name="scores" document />
                {downloads}
            </div>
        </Show>
    }
}
