//! A published signature, typed, pasted or dropped.

use super::drop_zone::take_drop;
use super::fields::{Field, TextArea};
use super::problem::Problem;
use crate::browser;
use crate::engine::{Engine, Task};
use fewgenes::formats::SignatureTable;
use fewgenes::protocol::{Chosen, Reply, Request};
use leptos::prelude::*;
use web_sys::File;

const TYPED: &str = "the typed signature";

/// An empty field is `None`.
#[component]
pub fn SignatureField(
    engine: Engine,
    value: impl Fn() -> Option<SignatureTable> + Copy + Send + Sync + 'static,
    on_change: impl Fn(Option<SignatureTable>) + Copy + Send + Sync + 'static,
) -> impl IntoView {
    let refusal = RwSignal::new(None);
    let take = move |table| {
        refusal.try_set(None);
        on_change(table);
    };
    let read = move |mut files: Vec<File>| {
        let Some(file) = files.pop() else { return };
        engine.send(Task::Reopen, Request::ReadSignature(Chosen(file)), move |reply| match reply {
            Reply::Signature(table) => take(Some(table)),
            Reply::Failed(message) => drop(refusal.try_set(Some(message))),
            _ => {}
        });
    };
    let typed = move |text: String| {
        take((!text.trim().is_empty()).then(|| SignatureTable { name: TYPED.into(), text }));
    };
    view! {
        <div class="stack-tight" on:drop=move |event| take_drop(&event, read)>
            <Field
                label="Published signature"
                hint="One gene on each line, with its weight or with “up” or “down”. Type it, paste it from a spreadsheet, or drop its file here. It is scored as it stands."
            >
                <TextArea
                    value=move || value().map(|table| table.text).unwrap_or_default()
                    on_change=typed
                    attr:placeholder="GBP5 up, DUSP3 up, KLF2 down"
                />
            </Field>
            <div class="row">
                <button type="button" on:click=move |_| browser::choose_files(read)>"Choose a signature's file…"</button>
            </div>
            <Problem message=refusal />
        </div>
    }
}
