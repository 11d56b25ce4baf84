//! The clinical variables that the genes are weighed against.

use crate::session::Session;
use crate::widgets::{Check, Part, toggle};
use fewgenes::report::number::listed;
use leptos::prelude::*;

#[component]
pub fn Clinical() -> impl IntoView {
    let session = Session::get();
    // A ticked variable stays in sight when the question changes, so that it can be unticked.
    let offered = Memo::new(move |_| {
        let mut offered = session.previewed(|it| it.clinical.clone()).unwrap_or_default();
        let ticked = session.plan.read().clinical.clone();
        let strays: Vec<_> = ticked.into_iter().filter(|name| !offered.contains(name)).collect();
        offered.extend(strays);
        offered
    });
    let choice = move |name: String| {
        let name = StoredValue::new(name);
        let checked = session.reads(move |plan| plan.clinical.contains(&name.read_value()));
        let on_change = session.writes(move |plan, on| {
            toggle(&mut plan.clinical, name.get_value(), on);
            plan.preparation.adjust &= !plan.clinical.is_empty();
        });
        view! { <Check checked on_change>{name.get_value()}</Check> }
    };
    let gist = session.reads(|plan| match &plan.clinical[..] {
        [] => "Ask whether the genes add to what is already known, such as age or stage".into(),
        names => format!("Now: {}", listed(names, 4)),
    });
    view! {
        <Show when=move || !offered.read().is_empty()>
            <Part title="Clinical variables" gist=Signal::derive(gist)>
                <fieldset class="stack-tight">
                    <legend>"Known when the sample is taken"</legend>
                    <div class="row choices"><For each=move || offered.get() key=Clone::clone children=choice /></div>
                    <p class="hint">"They are tested alone and with the genes, on the same patients."</p>
                </fieldset>
                <Show when=session.reads(|plan| !plan.clinical.is_empty())>
                    <div class="field">
                        <Check
                            checked=session.reads(|plan| plan.preparation.adjust)
                            on_change=session.writes(|plan, on| plan.preparation.adjust = on)
                        >
                            "Choose genes for what they add"
                        </Check>
                        <p class="hint">"The model then includes these variables, and needs them for each new patient."</p>
                    </div>
                </Show>
            </Part>
        </Show>
    }
}
