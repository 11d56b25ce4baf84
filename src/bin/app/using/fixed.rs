//! A published signature in place of a model.

use crate::engine::Task;
use crate::session::Session;
use crate::session::scoring::Scoring;
use crate::widgets::{Field, Part, Problem, Select, SignatureField, as_written, or_none};
use fewgenes::cohort::ClassRule;
use fewgenes::formats::SignatureTable;
use fewgenes::protocol::{Reply, Request};
use leptos::prelude::*;

#[component]
pub fn PublishedSignature() -> impl IntoView {
    let session = Session::get();
    let (table, problem) = (RwSignal::new(None::<SignatureTable>), RwSignal::new(None));
    let open =
        move |_| {
            let Some(table) = table.get() else { return };
            problem.set(None);
            session.engine.send(Task::Reopen, Request::OpenSignature(table), move |reply| {
                match reply {
                    Reply::Model(model) => session.scoring.open(model),
                    Reply::Failed(message) => drop(problem.try_set(Some(message))),
                    _ => {}
                }
            });
        };
    view! {
        <Part title="Use a published signature" gist="Score patients with genes and weights from a paper">
            <SignatureField engine=session.engine value=move || table.get() on_change=move |it| table.set(it) />
            <div class="row"><button type="button" on:click=open>"Use this signature"</button></div>
            <Problem message=problem />
        </Part>
    }
}

/// A signature knows no classes, so the user says which of these levels its high scores stand for.
pub fn direction(scoring: Scoring, levels: Vec<String>) -> impl IntoView {
    let levels = StoredValue::new(levels);
    let options = move || or_none("Tell from the names", as_written(levels.get_value()));
    let on_change = move |positive: Option<String>| {
        let Some(mut truth) = scoring.truth.get() else { return };
        let (own, others): (Vec<_>, Vec<_>) =
            levels.get_value().into_iter().partition(|it| Some(it) == positive.as_ref());
        let rule = |levels: Vec<String>| ClassRule { name: levels.join(" or "), levels };
        let classes = if own.is_empty() { vec![] } else { vec![rule(others), rule(own)] };
        let outcome = truth.outcome_mut();
        (outcome.positive, outcome.classes) = (positive, classes);
        scoring.set_truth(Some(truth));
    };
    view! {
        <div class="columns">
            <Field label="A higher score means" hint="It is set against all the other values.">
                <Select options value=move || scoring.truth.get()?.outcome().positive.clone() on_change />
            </Field>
        </div>
    }
}
