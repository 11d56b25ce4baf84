//! The methods that suit the question: the default and the papers' first, and the rest on request.

use super::method::suitable_methods;
use crate::session::Session;
use crate::widgets::Part;
use fewgenes::catalogue::MethodCard;
use fewgenes::report::number::listed;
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
    let cards = move |is_featured: bool| {
        let mut cards = suitable_methods(session);
        cards.retain(|card| card.is_featured == is_featured);
        cards
    };
    let others = move || {
        let names: Vec<String> = cards(false).into_iter().map(|card| card.name).collect();
        listed(&names, 3)
    };
    view! {
        <Part title="Method" gist=Signal::derive(gist)>
            <div class="stack" role="radiogroup" aria-label="Methods">
                <div class="methods"><For each=move || cards(true) key=|card| card.id.clone() children=choice /></div>
                <Show when=move || !cards(false).is_empty()>
                    <Part title="More methods" gist=Signal::derive(others)>
                        <div class="methods"><For each=move || cards(false) key=|card| card.id.clone() children=choice /></div>
                    </Part>
                </Show>
            </div>
        </Part>
    }
}
