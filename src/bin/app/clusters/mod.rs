//! The gene trees, to explore and to cut anew.

mod cloud;
mod dendrogram;
mod silhouette;
mod state;
mod surface;

use crate::session::Session;
use crate::widgets::{Field, NumberInput, Select};
use fewgenes::papers::clustering::{self, Atlas};
use fewgenes::report::number::{counted, decimal, significant};
use leptos::prelude::*;
use state::Explorer;
use std::sync::Arc;

/// Empty until a result with trees has finished.
pub fn explorer() -> AnyView {
    let run = Session::get().run;
    let atlas = Memo::new(move |_| run.finished()?.atlas.clone().map(Arc::<Atlas>::from));
    (move || atlas.get().map(|atlas| view! { <Trees atlas /> })).into_any()
}

#[component]
fn Trees(atlas: Arc<Atlas>) -> impl IntoView {
    let explorer = Explorer::new(atlas);
    let palette = surface::Palette::new();
    view! {
        <div class="explorer stack" data-testid="trees">
            {palette.swatches()}
            <Controls explorer />
            <div class="blocks">
                <dendrogram::Dendrogram explorer palette />
                <silhouette::Silhouette explorer palette />
                <cloud::Cloud explorer palette />
            </div>
        </div>
    }
}

#[component]
fn Controls(explorer: Explorer) -> impl IntoView {
    let session = Session::get();
    let trees = move || {
        let names =
            explorer.atlas().trees.iter().map(|it| it.linkage.name().into()).collect::<Vec<_>>();
        names.into_iter().enumerate().collect()
    };
    let summary = move || {
        let (atlas, cut) = (explorer.atlas(), explorer.cut.get());
        let grown = &atlas.trees[explorer.tree.get()];
        let large = explorer.clusters.read().iter().filter(|run| run.len() > atlas.small).count();
        format!(
            "{}, {large} of them with more than {}. Silhouette {}; the last split is at a distance of {}.",
            counted(cut, "cluster"),
            counted(atlas.small, "gene"),
            decimal(grown.silhouettes[cut - 2].into(), 3),
            significant(grown.tree.heights[cut - 2].into()),
        )
    };
    let run_again = move |event: leptos::ev::SubmitEvent| {
        event.prevent_default();
        let linkage = explorer.atlas().trees[explorer.tree.get()].linkage;
        session
            .edit(|plan| clustering::ask_for_cut(&mut plan.request, linkage, explorer.cut.get()));
        session.find_signature();
    };
    let on_typed = move |cut: Option<f64>| cut.into_iter().for_each(|cut| explorer.cut_at(cut));
    // A cut means something only for the files and the question that grew these trees.
    let is_stale = move || session.run.is_outdated() || session.run.is_reopened();
    let limit = (explorer.genes() > explorer.deepest_cut()).then(|| {
        let most = explorer.deepest_cut();
        format!(" Each cluster gives one gene, and a signature has at most {most}, so the cut stops there.")
    });
    view! {
        <form class="row" on:submit=run_again>
            <Field label="Tree shown">
                <Select options=trees value=move || explorer.tree.get() on_change=move |tree| explorer.tree.set(tree) />
            </Field>
            <Field label="Clusters shown">
                <NumberInput
                    value=move || Some(explorer.cut.get() as f64)
                    on_change=on_typed
                    min=2.0
                    max=explorer.deepest_cut() as f64
                    whole=true
                />
            </Field>
            <button disabled=move || is_stale() || session.engine.is_busy()>
                "Run again with this cut"
            </button>
        </form>
        <p role="status">{summary}</p>
        <p class="hint">
            "A cut that you choose here has seen every patient, which makes its held-out figures a little optimistic."
            {limit}
            {move || is_stale().then_some(" To run a cut, first press Find signature, so that the trees are those of the present files and settings.")}
        </p>
    }
}
