//! Local calibration: a model for this laboratory, from new patients whose outcome is known.

use crate::engine::Task;
use crate::session::Session;
use crate::widgets::{Field, Problem, Select, Working, or_none};
use fewgenes::prepare::Scale;
use fewgenes::protocol::{Reply, Request};
use leptos::prelude::*;

/// It appears when the samples look foreign, or when their outcomes are known.
#[component]
pub fn Calibration() -> impl IntoView {
    let session = Session::get();
    let (scoring, scale) = (session.scoring, RwSignal::new(None::<Scale>));
    let subject = move || {
        (scoring.model.get(), scoring.patients.revision(), scoring.truth.get(), scale.get())
    };
    let refusal = RwSignal::new(None);
    let calibrate = move |_| {
        let asked = subject();
        let (Some(model), _, Some(truth), scale) = asked.clone() else { return };
        let request = Request::Calibrate {
            sources: scoring.patients.sources(),
            model: model.json.clone(),
            truth,
            scale,
        };
        session.engine.send(Task::Calibrate, request, move |reply| match reply {
            _ if untrack(subject) != asked => {}
            Reply::Model(model) => {
                scoring.open_calibrated(model);
                crate::browser::reveal("model-verdict");
            }
            Reply::Failed(message) => refusal.set(Some((asked.clone(), message))),
            _ => {}
        });
    };
    let is_known = move || scoring.truth.read().is_some();
    let is_foreign = move || scoring.scored().is_some_and(|it| it.needs_calibration);
    let can_be_calibrated =
        move || scoring.model.read().as_ref().is_some_and(|it| it.can_be_calibrated);
    let advice = move || match is_known() {
        true => {
            "Fit the threshold to this laboratory, from these patients' known outcomes. Five of each class should do. The genes and weights stay, and you get a new model to save."
        }
        false => {
            "Add a table with the known outcome of about five of these patients in each class, and the threshold can be fitted to this laboratory."
        }
    };
    let scales = move || {
        or_none("Recognise from the values", Scale::ALL.map(|it| (it, it.name().to_owned())))
    };
    let problem =
        Signal::derive(move || refusal.get().filter(|it| it.0 == subject()).map(|it| it.1));
    view! {
        <Show when=move || can_be_calibrated() && (is_known() || is_foreign())>
            <div class="stack" data-testid="calibration">
                <h3 class="section">"Local calibration"</h3>
                <p class="muted">{advice}</p>
                <Show when=is_known>
                    <div class="columns">
                        <Field label="What the values are" hint="Later files of this laboratory are read in the same way.">
                            <Select options=scales value=move || scale.get() on_change=move |it| scale.set(it) />
                        </Field>
                    </div>
                    <div class="row">
                        <button type="button" class:primary=is_foreign on:click=calibrate>"Calibrate for this laboratory"</button>
                    </div>
                </Show>
                <Working engine=session.engine task=Task::Calibrate />
                <Problem message=problem />
            </div>
        </Show>
    }
}
