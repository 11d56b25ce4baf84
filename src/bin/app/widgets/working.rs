use crate::engine::{Engine, Task};
use fewgenes::progress::Pace;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};

/// Progress, time left and Cancel, while the engine is doing `task`.
#[component]
pub fn Working(engine: Engine, task: Task) -> impl IntoView {
    let stage = Memo::new(move |_| {
        let idle = match engine.is_doing(Task::Start) {
            true => "Loading the part of fewgenes that does the computing",
            false => "Starting",
        };
        engine.pace.read().as_ref().map_or(idle.into(), |pace| pace.progress.stage.clone())
    });
    let time_left = move || engine.pace.read().as_ref()?.time_left();
    // The button is about to go, so the part of the page around it takes the focus.
    let cancel = move |event: web_sys::MouseEvent| {
        let around = event_target::<Element>(&event).closest("[tabindex='-1']").ok().flatten();
        around.map(|part| part.unchecked_into::<HtmlElement>().focus());
        engine.cancel(task);
    };
    view! {
        <Show when=move || engine.is_doing(task)>
            <div class="working" data-testid="progress">
                <div>
                    <div class="row spread">
                        <strong role="status">{stage}</strong>
                        <span class="hint">
                            {time_left}
                        </span>
                    </div>
                    <progress
                        aria-label=stage
                        value=move || engine.pace.read().as_ref().and_then(Pace::share_done)
                    ></progress>
                </div>
                <button type="button" on:click=cancel>"Cancel"</button>
            </div>
        </Show>
    }
}
