//! Every method that suits the question, each with a line on when to use it.

use super::method::suitable_methods;
use crate::session::Session;
use crate::widgets::Part;
use fewgenes::methods::MethodCard;
use leptos::prelude::*;

#[component]
pub fn Picker(method: Memo<Option<MethodCard>>) -> impl IntoView {
    let session = Session::get();
    let gist =
        move || method.get().map(|it| format!("{}. {}", it.name, it.advice)).unwrap_or_default();
    let choice = move |MethodCard { id, name, advice, .. }| {
        let id = StoredValue::new(id);
        view! {
            <label>
                <input
                    type="radio"
                    name="method"
                    prop:checked=move || method.read().as_ref().is_some_and(|it| it.id == *id.read_value())
                    on:change=session.writes(move |plan, _| plan.request.method = Some(id.get_value()))
                />
                <strong>{name}</strong>
                " "
                <span class="hint">{advice}</span>
            </label>
        }
    };
    view! {
        <Part title="Method" gist=Signal::derive(gist)>
            <div class="methods" role="radiogroup" aria-label="Methods">
                <For each=move || suitable_methods(session) key=|card| card.id.clone() children=choice />
            </div>
        </Part>
    }
}
