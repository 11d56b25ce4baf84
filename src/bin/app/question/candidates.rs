//! The genes that a signature may be made of.

use crate::browser;
use crate::engine::Task;
use crate::session::Session;
use crate::widgets::{Field, Problem, TextArea, Working};
use fewgenes::cohort::Question;
use fewgenes::knowledge::{GENE_PRESETS, GenePreset};
use fewgenes::protocol::{Chosen, Reply, Request};
use fewgenes::report::number::{count, listed};
use leptos::prelude::*;

#[component]
pub fn Candidates() -> impl IntoView {
    let session = Session::get();
    let hint = move || {
        let allowed = session.previewed(|preview| {
            let (allowed, all) = (preview.data.candidates, preview.data.features);
            let unmatched = match &preview.data.unmatched_candidates[..] {
                [] => String::new(),
                genes => format!(" Not found: {}.", listed(genes, 20)),
            };
            format!(" {} of {} features may be chosen.{unmatched}", count(allowed), count(all))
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
        <div class="wide row">{GENE_PRESETS.iter().map(preset_button).collect_view()}</div>
        <OtherPlatform />
    }
}

fn preset_button(preset: &'static GenePreset) -> impl IntoView {
    let choose = Session::get().writes(move |plan, _| {
        plan.question.candidates = preset.genes().map(String::from).collect()
    });
    view! { <button type="button" on:click=choose>{format!("Use the {} genes", preset.id)}</button> }
}

#[component]
fn OtherPlatform() -> impl IntoView {
    let session = Session::get();
    let problem = RwSignal::new(None);
    let compare = move |files: Vec<_>| {
        let (sources, other) = (session.data.sources(), files.into_iter().map(Chosen).collect());
        problem.set(None);
        let request = Request::SharedGenes { sources, other };
        session.engine.send(Task::SharedGenes, request, move |reply| match reply {
            Reply::Genes(genes) => session.edit(|plan| plan.question.candidates = genes),
            Reply::Failed(message) => drop(problem.try_set(Some(message))),
            _ => {}
        });
    };
    view! {
        <div class="wide stack-tight">
            <div class="row">
                <button type="button" on:click=move |_| browser::choose_files(compare)>
                    "Use the genes of another platform…"
                </button>
                <span class="hint">"Choose its expression file, so that the model can later score its patients."</span>
            </div>
            <Working engine=session.engine task=Task::SharedGenes />
            <Problem message=problem />
        </div>
    }
}
