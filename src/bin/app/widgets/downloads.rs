use fewgenes::protocol::Download;
use leptos::prelude::*;

/// A card for each file. `on_save` gets the name and content of each that the user asks for.
#[component]
pub fn Downloads(
    files: Vec<Download>,
    on_save: impl Fn(&str, &str) + Copy + 'static,
) -> impl IntoView {
    let card = move |Download { name, label, help, warning, content }| {
        let file_name = name.clone();
        let save = move |_| on_save(&name, &content);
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
