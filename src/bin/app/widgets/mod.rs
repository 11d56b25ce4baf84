//! Components that know nothing of genes.

mod downloads;
mod drop_zone;
mod fields;
mod follow_up;
mod problem;
mod signature_field;
mod tooltip;
mod working;

pub use downloads::Downloads;
pub use drop_zone::{DropZone, take_drop};
pub use fields::{
    AddSelect, Check, Field, NumberInput, Select, TextArea, TextInput, as_written, or_none, toggle,
    worded,
};
pub use follow_up::{FollowUpForm, FollowUpTimes, StatusMeanings};
pub use problem::Problem;
pub use signature_field::SignatureField;
pub use tooltip::{Tooltip, WithTooltip};
pub use working::Working;

use leptos::prelude::*;

/// A part of a step that stays folded, and is not even drawn, until it is wanted.
#[component]
pub fn Part(
    title: &'static str,
    #[prop(into)] gist: Signal<String>,
    /// Whether the gist asks for attention.
    #[prop(into, optional)]
    warns: Signal<bool>,
    children: ChildrenFn,
) -> impl IntoView {
    let wanted = RwSignal::new(false);
    view! {
        // The click comes before the next frame, and the toggle after it.
        <details class="part" on:toggle=move |_| wanted.set(true)>
            <summary on:click=move |_| wanted.set(true)>
                {title} " " <span class="hint" class:warning=warns>{gist}</span>
            </summary>
            <div class="stack"><Show when=move || wanted.get()>{children()}</Show></div>
        </details>
    }
}
