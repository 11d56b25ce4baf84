//! The Data step.

mod checks;
mod cohorts;
mod examples;
mod grid;
mod loaded;
mod reading;
mod shown;

use crate::opening::take_files;
use crate::session::Session;
use crate::session::data::Data;
use crate::widgets::{DropZone, Working};
use examples::Examples;
use leptos::prelude::*;
use loaded::{Cautions, FileList, Namesakes, Overview};
use web_sys::File;

#[component]
pub fn DataStep() -> impl IntoView {
    let session = Session::get();
    view! {
        <fieldset class="stack" disabled=move || session.is_running()>
            <Show when=move || session.run.went_with_its_files()>
                <div class="notice caution row spread" role="status">
                    <p>"The result went with the files, and it had not been saved."</p>
                    <button type="button" on:click=move |_| session.data.restore()>"Bring them back"</button>
                </div>
            </Show>
            <Files
                data=session.data
                on_files=move |files| take_files(session, files)
                on_clear=move || session.data.clear()
                invitation="Drop your files here"
                advice="A table of gene expression and a table of each sample's outcome, or one file with both. \
                    Text, Excel, GEO, GCT and more, plain or compressed, or a folder for each cohort. A saved study or model opens here too."
            />
            <checks::Checks />
            <Examples offered=Signal::derive(move || !session.data.has_files()) />
        </fieldset>
    }
}

/// Takes files, and shows what was made of them. The Use step has one too.
#[component]
pub fn Files(
    data: Data,
    on_files: impl Fn(Vec<File>) + Copy + Send + 'static,
    on_clear: impl Fn() + Copy + Send + 'static,
    invitation: &'static str,
    advice: &'static str,
) -> impl IntoView {
    let has_files = Memo::new(move |_| data.has_files());
    let problem = |text| view! { <p class="notice fault" role="alert">{text}</p> };
    let invitation = move || {
        view! {
            <strong>{invitation} ", or " <u>"choose files"</u></strong>
            <span class="hint">{advice}</span>
        }
    };
    view! {
        <FileList data />
        <DropZone on_files compact=has_files>
            <Show when=move || has_files.get() fallback=invitation>
                <span>"Drop more files here, or " <u>"choose files"</u></span>
            </Show>
        </DropZone>
        <Working engine=Session::get().engine task=data.task() />
        {move || data.problems.get().into_iter().map(problem).collect_view()}
        {move || data.lacking().map(|text| view! { <p class="notice" role="status">{text}</p> })}
        <Namesakes data />
        <Overview data on_clear />
        <cohorts::Cohorts data />
        <Cautions data />
        <reading::Reading data />
    }
}
