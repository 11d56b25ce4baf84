//! The page: four steps, from files to a model that scores new patients.

mod browser;
mod clusters;
mod data;
mod document;
mod engine;
mod intro;
mod opening;
mod options;
mod question;
mod session;
mod signature;
mod steps;
mod using;
mod widgets;

use leptos::ev;
use leptos::prelude::*;
use session::Session;
use steps::{Panel, Rail, Step};
use widgets::WithTooltip;

fn main() {
    mount_to_body(App);
}

#[component]
fn App() -> impl IntoView {
    let session = Session::start();
    provide_context(session);
    window_event_listener(ev::dragover, |event| event.prevent_default());
    window_event_listener(ev::drop, move |event| {
        widgets::take_drop(&event, move |files| opening::take_stray_files(session, files))
    });
    window_event_listener(ev::beforeunload, move |event| {
        if session.has_unsaved_work() {
            event.prevent_default();
        }
    });
    view! {
        <WithTooltip>
            <div class="shell">
                <Rail />
                <main class="stack" data-busy=move || session.engine.is_busy().to_string()>
                    <intro::Intro />
                    <widgets::Problem message=session.problem />
                    <Panel step=Step::Data><data::DataStep /></Panel>
                    <Panel step=Step::Question><question::QuestionStep /></Panel>
                    <Panel step=Step::Signature><signature::SignatureStep /></Panel>
                    <Panel step=Step::Use><using::UseStep /></Panel>
                    <intro::Colophon />
                </main>
            </div>
        </WithTooltip>
    }
}
