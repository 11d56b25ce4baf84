//! The gene-set collections that the signature is looked up in.

use crate::session::Session;
use crate::widgets::{Check, toggle};
use fewgenes::knowledge::{COLLECTIONS, Collection, OWN_COLLECTION};
use leptos::prelude::*;

#[component]
pub fn Enrichment() -> impl IntoView {
    let session = Session::get();
    let usual =
        Memo::new(move |_| session.previewed(|it| it.collections.clone()).unwrap_or_default());
    let ticked =
        Memo::new(move |_| session.plan.read().enrichment.clone().unwrap_or_else(|| usual.get()));
    let choice = move |&Collection { id, name, .. }: &'static Collection| {
        let is_in = move |list: Memo<Vec<String>>| list.read().iter().any(|other| other == id);
        let on_change = session.writes(move |plan, on| {
            toggle(plan.enrichment.get_or_insert_with(|| usual.get_untracked()), id.into(), on);
        });
        view! {
            <Show when=move || id != OWN_COLLECTION || is_in(usual) || is_in(ticked)>
                <Check checked=move || is_in(ticked) on_change>{name}</Check>
            </Show>
        }
    };
    view! {
        <fieldset class="stack-tight">
            <legend>"Look the signature up in"</legend>
            <div class="row choices">{COLLECTIONS.iter().map(choice).collect_view()}</div>
            <p class="hint">"Finds the known gene sets that the signature's genes share or follow. It does not change the signature."</p>
        </fieldset>
    }
}
