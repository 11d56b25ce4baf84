//! The genes that a signature may be made of.

use crate::session::Session;
use crate::widgets::{Field, TextArea};
use fewgenes::cohort::Question;
use fewgenes::report::number::count;
use leptos::prelude::*;

#[component]
pub fn Candidates() -> impl IntoView {
    let session = Session::get();
    let hint = move || {
        let allowed = session.previewed(|preview| {
            let (allowed, all) = (preview.data.candidates, preview.data.features);
            format!(" {} of {} features may be chosen.", count(allowed), count(all))
        });
        format!(
            "Paste symbols or identifiers from prior knowledge, not from an analysis of these patients.{}",
            allowed.unwrap_or_default()
        )
    };
    view! {
        <Field label="Candidate genes" hint=Signal::derive(hint) wide=true>
            <TextArea
                value=session.reads(|plan| plan.question.candidates.join(", "))
                on_change=session.writes(|plan, text: String| plan.question.candidates = Question::gene_list(&text))
                attr:placeholder="Any gene"
            />
        </Field>
    }
}
