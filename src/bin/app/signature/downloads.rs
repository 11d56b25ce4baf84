//! The files that a result can be taken away as.

use crate::browser;
use crate::session::Session;
use fewgenes::protocol::Download;
use leptos::prelude::*;

#[component]
pub fn Downloads() -> impl IntoView {
    let run = Session::get().run;
    let button = move |download: Download| {
        let name = download.name.clone();
        let save = move |_| {
            browser::download(&download.name, &download.content);
            run.is_saved.set(true);
        };
        view! { <button type="button" on:click=save>{name}</button> }
    };
    let downloads = move || run.finished().map(|it| it.downloads.clone()).unwrap_or_default();
    view! { <div class="row" data-testid="downloads">{move || downloads().into_iter().map(button).collect_view()}</div> }
}
