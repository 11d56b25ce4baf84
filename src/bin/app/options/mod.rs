//! The options of a run. Methods and their settings come from the worker's catalogue.

mod assay;
mod compare;
mod enrichment;
mod method;
mod picker;
mod validation;

use crate::session::Session;
use crate::widgets::Part;
use fewgenes::report::number::counted;
use leptos::prelude::*;

#[component]
pub fn Options() -> impl IntoView {
    let session = Session::get();
    let method = method::Slot::new(None);
    let gist = session.reads(move |plan| {
        let (repeats, shuffles) =
            (counted(plan.repeats, "repeat"), counted(plan.permutations, "permutation"));
        format!("The method's settings; {} folds, {repeats}, {shuffles}", plan.folds)
    });
    view! {
        <picker::Picker method=method.card />
        <Part title="Options" gist=Signal::derive(gist)>
            <h3>{move || method.card.get().map(|method| method.name)}</h3>
            <method::Settings method />
            <h3>"Validation"</h3>
            <validation::Validation method=method.card />

            <h3>"Enrichment"</h3>
            <enrichment::Enrichment />
        </Part>
        <assay::Assay />
        <compare::Compare />
    }
}
