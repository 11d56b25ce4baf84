//! The Data step.

mod examples;
mod loaded;
mod state;

pub use examples::Example;
pub use state::Data;

use crate::engine::Task;
use crate::session::Session;
use crate::widgets::{DropZone, Working};
use examples::Examples;
use leptos::prelude::*;
use loaded::{FileList, Overview};

#[component]
pub fn DataStep() -> impl IntoView {
    let session = Session::get();
    let data = session.data;
    let has_files = Memo::new(move |_| !data.sources.read().files.is_empty());
    let problem = |text| view! { <p class="notice fault" role="alert">{text}</p> };
    view! {
        <fieldset class="stack" disabled=move || session.is_running()>
            <FileList />
            <DropZone on_files=move |files| session.take_files(files) compact=has_files>
                <Show when=move || has_files.get() fallback=Invitation>
                    <span>"Drop more files here, or " <u>"choose files"</u></span>
                </Show>
            </DropZone>
            <Working engine=session.engine task=Task::Open />
            {move || data.problems.get().into_iter().map(problem).collect_view()}
            {move || data.lacking.get().map(|text| view! { <p class="notice" role="status">{text}</p> })}
            <Overview />
            <Examples offered=Signal::derive(move || !has_files.get()) />
        </fieldset>
    }
}

#[component]
fn Invitation() -> impl IntoView {
    view! {
        <strong>"Drop your files here, or " <u>"choose files"</u></strong>
        <span class="hint">
            "A table of gene expression and a table of each sample's outcome, or one file with both. "
            "Text, Excel, GEO, GCT and more, plain or compressed. A saved study or model opens here too."
        </span>
    }
}
