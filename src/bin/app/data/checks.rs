//! The checks before a run.

use crate::document::Blocks;
use crate::engine::Task;
use crate::session::Session;
use crate::widgets::{Field, Problem, Select, TextInput};
use fewgenes::protocol::{Reply, Request};
use fewgenes::report::CheckReport;
use fewgenes::report::number::listed;
use fewgenes::study::Plan;
use leptos::prelude::*;

#[component]
pub fn Checks() -> impl IntoView {
    let session = Session::get();
    let colour = RwSignal::new(None::<String>);
    let answer = follow(session, colour);
    let report = Memo::new(move |_| answer.get()?.ok());
    let topics = move || {
        let topic = |remark: &fewgenes::report::Remark| remark.topic.to_lowercase();
        Some(report.read().as_ref()?.cautions().map(topic).collect::<Vec<_>>())
    };
    let gist = move || match topics() {
        None if answer.read().is_some() => "Not done".into(),
        None => "Checking…".into(),
        Some(topics) if topics.is_empty() => "Nothing of concern".into(),
        Some(topics) => format!("Look at: {}", listed(&topics, 6)),
    };
    let columns = move || {
        let summary = session.data.summary.read();
        let varied =
            summary.iter().flat_map(|summary| &summary.columns).filter(|it| it.distinct > 1);
        let named = varied.map(|column| (Some(column.name.clone()), column.name.clone()));
        [(None, "The outcome".into())].into_iter().chain(named).collect()
    };
    let left_out = move || session.data.sources.read().corrections.without.join(", ");
    let leave_out = move |text: String| {
        let names = text.split(',').map(str::trim).filter(|name| !name.is_empty());
        session
            .data
            .change(|sources| sources.corrections.without = names.map(String::from).collect());
    };
    view! {
        <Show when=move || session.data.summary.read().is_some()>
            <details class="part" data-testid="checks">
                <summary>
                    "Checks "
                    <span class="hint" class:warning=move || topics().is_some_and(|it| !it.is_empty())>{gist}</span>
                </summary>
                <div class="stack">
                    <Problem message=Signal::derive(move || answer.get()?.err()) />
                    {move || report.get().map(|report| view! { <Blocks blocks=report.remark_blocks() /> })}
                    <div class="columns">
                        <Field label="Colour the map by">
                            <Select options=columns value=move || colour.get() on_change=move |name| colour.set(name) />
                        </Field>
                        <Field label="Samples to leave out" hint="Their names, with commas between them.">
                            <TextInput value=left_out on_change=leave_out />
                        </Field>
                    </div>
                    {move || report.get().map(|report| view! { <Blocks blocks=report.exhibits /> })}
                </div>
            </details>
        </Show>
    }
}

/// Keeps the checks true to the files and the question.
fn follow(
    session: Session,
    colour: RwSignal<Option<String>>,
) -> RwSignal<Option<Result<CheckReport, String>>> {
    let answer = RwSignal::new(None);
    let asked = Memo::new(move |_| {
        let Plan { question, preparation, folds, .. } = session.plan.get();
        Plan { question, preparation, folds, ..Plan::default() }
    });
    Effect::new(move |checked: Option<u32>| {
        let (sources, plan, colour) = (session.data.sources.get(), asked.get(), colour.get());
        let revision = sources.revision;
        if checked != Some(revision) {
            answer.set(None);
        }
        if session.data.summary.read().is_some() {
            session.engine.send(
                Task::Check,
                Request::Check { sources, plan, colour },
                move |reply| match reply {
                    Reply::Checked(report) => answer.set(Some(Ok(report))),
                    Reply::Failed(message) => answer.set(Some(Err(message))),
                    _ => {}
                },
            );
        }
        revision
    });
    answer
}
