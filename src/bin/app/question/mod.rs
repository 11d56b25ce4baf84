//! The Question step: what to tell apart, in whom, and from which genes.

mod candidates;
mod classes;
mod clinical;
mod follow_up;
mod more_outcomes;
mod outcome;
mod preparation;
mod samples;

use crate::session::Session;
use crate::widgets::{Part, Problem};
use fewgenes::cohort::{Patients, Question};
use leptos::prelude::*;

#[component]
pub fn QuestionStep() -> impl IntoView {
    let session = Session::get();
    let has_data = move || session.data.summary.read().is_some();
    let has_outcome = move || session.form.outcome.read().is_some();
    let follows_up = session.reads(|plan| plan.question.follow_up.is_some());
    let is_number = session.reads(|plan| plan.question.as_number);
    let waiting = || view! { <p class="muted">"Once your files are in, choose what to predict, such as tumour or normal."</p> };
    let obstacle = move || match session.preview.get()? {
        Ok(preview) => preview.obstacle,
        Err(message) => Some(message),
    };
    let dropped = move || {
        let names = Some(session.form.dropped.get()).filter(|names| !names.is_empty())?.join(", ");
        Some(view! {
            <p class="notice caution" role="status">
                "The files have changed, so these settings no longer fit and were dropped: " {names} "."
            </p>
        })
    };
    view! {
        <Show when=has_data fallback=waiting>
            <fieldset class="stack" disabled=move || session.is_running()>
                {dropped}
                <outcome::Outcome />
                <Problem message=Signal::derive(obstacle) />
                <Show when=has_outcome>
                    <Show when=move || !follows_up() && !is_number()><more_outcomes::MoreOutcomes /></Show>
                    <Part title="Refine" gist=Signal::derive(session.reads(|plan| refinements(&plan.question)))>
                        <Show when=move || !follows_up()>
                            <Show when=move || !is_number()><classes::Classes /></Show>
                            <samples::Subset label="Take a subset by" />
                        </Show>
                        <div class="columns">
                            <samples::PatientColumn />
                            <samples::CohortColumn />
                            <samples::BatchColumn />
                            <candidates::Candidates />
                        </div>
                    </Part>
                    <clinical::Clinical />
                    <preparation::Preparation />
                </Show>
            </fieldset>
        </Show>
    }
}

fn refinements(question: &Question) -> String {
    let made = [
        (!question.outcome().classes.is_empty(), "classes edited"),
        (!question.subset.is_empty() && question.follow_up.is_none(), "a subset of the samples"),
        (question.patients != Patients::Recognised, "patients set by hand"),
        (question.batch.is_some(), "a batch column"),
        (question.cohort.is_some(), "cohorts named by a column"),
        (!question.candidates.is_empty(), "candidate genes only"),
    ];
    let made: Vec<_> = made.into_iter().filter_map(|(made, words)| made.then_some(words)).collect();
    match made[..] {
        [] if question.follow_up.is_some() => "Name patients, limit the genes".into(),
        [] if question.as_number => "Take a subset, name patients, limit the genes".into(),
        [] => "Merge or leave out classes, take a subset, name patients, limit the genes".into(),
        _ => format!("Now: {}", made.join(", ")),
    }
}
