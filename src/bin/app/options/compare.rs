//! Other methods and classifiers, to run on the same folds.

use super::method::{Settings, Slot, suitable_methods};
use crate::session::Session;
use crate::widgets::{AddSelect, Field, Part, Select, SignatureField};
use fewgenes::methods::Request;
use fewgenes::report::number::counted;
use leptos::prelude::*;

#[component]
pub fn Compare() -> impl IntoView {
    let session = Session::get();
    let rivals = session.reads(|plan| plan.compare.len());
    let has_signature = session.reads(|plan| plan.signature.is_some());
    let gist = move || match rivals() + usize::from(has_signature()) {
        0 => "Run others, or a published signature, on the same folds".into(),
        count => format!("With {}", counted(count, "other")),
    };
    let add = session.writes(move |plan, id| {
        let usual = session.example().map(|example| example.request()).unwrap_or_default();
        plan.compare.push(Request { method: Some(id), ..usual });
    });
    view! {
        <Part title="Compare methods" gist=Signal::derive(gist)>
            <p class="hint">
                "The best of several is partly lucky, so the result also says what to expect of the winner "
                "with that luck taken out. It counts every run on these folds since the files were opened."
            </p>
            <For each=move || 0..rivals() key=|&position| position children=rival />
            <div class="columns">
                <AddSelect prompt="Add a method…" options=move || method_options(session) on_add=add attr:aria-label="Add a method" />
            </div>
            <SignatureField
                engine=session.engine
                value=session.reads(|plan| plan.signature.clone())
                on_change=session.writes(|plan, table| plan.signature = table)
            />
        </Part>
    }
}

fn method_options(session: Session) -> Vec<(String, String)> {
    suitable_methods(session).into_iter().map(|card| (card.id, card.name)).collect()
}

fn rival(position: usize) -> impl IntoView {
    let (session, method) = (Session::get(), Slot::new(Some(position)));
    let advice = move || method.card.get().map(|card| card.advice).unwrap_or_default();
    view! {
        <div class="stack rival" role="group" aria-label=format!("Comparison {}", position + 1)>
            <div class="columns">
                <Field label=format!("Method {}", position + 2) hint=Signal::derive(advice)>
                    <Select
                        options=move || method_options(session)
                        value=move || method.card.get().map(|card| card.id).unwrap_or_default()
                        on_change=method.writes(|request, id| request.method = Some(id))
                    />
                </Field>
                <div class="row">
                    <button type="button" class="quiet" on:click=session.writes(move |plan, _| drop(plan.compare.remove(position)))>
                        "Remove"
                    </button>
                </div>
            </div>
            <Settings method />
        </div>
    }
}
