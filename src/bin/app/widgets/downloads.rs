use crate::browser;
use fewgenes::protocol::Download;
use leptos::prelude::*;

/// A card for each file. `on_save` learns the name of each that the user saves.
#[component]
pub fn Downloads(files: Vec<Download>, on_save: impl Fn(&str) + Copy + 'static) -> impl IntoView {
    let card = move |Download { name, label, help, warning, content }| {
        let file_name = name.clone();
        let save = move |_| {
            browser::download(&name, &content);
            on_save(&name);
        };
        view! {
            <button type="button" on:click=save>
                <span><strong>{label}</strong> " " <span class="hint">{file_name}</span></span>
                <span class="hint">{help}</span>
                {warning.map(|warning| view! { <span class="warning">{warning}</span> })}
            </button>
        }
    };
    view! { <div class="columns downloads">{files.into_iter().map(card).collect_view()}</div> }
}
