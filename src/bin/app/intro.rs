//! What the page says of itself.

use crate::session::Session;
use leptos::prelude::*;

/// It makes way for the work once there is some.
#[component]
pub fn Intro() -> impl IntoView {
    let session = Session::get();
    let has_begun = move || session.data.has_files();
    view! {
        <header class="intro stack-tight" class:unseen=has_begun>
            <h1>"Find the few genes that tell your patients apart"</h1>
            <p class="muted">
                "Get a small gene signature, tested on patients that it has not seen, and a model that "
                "scores the next one. For research use only: it is not a diagnostic device."
            </p>
            <p>
                <strong>"Your data stays on this computer."</strong>
                " Files are analysed inside this tab, never uploaded, and forgotten when you close it. "
                <span class="once-offline">"To check, disconnect from the network now and carry on."</span>
                <span class="until-offline">"To check, watch the Network panel of your browser's developer tools."</span>
            </p>
        </header>
    }
}

#[component]
pub fn Colophon() -> impl IntoView {
    view! {
        <footer class="hint">
            "fewgenes " {env!("CARGO_PKG_VERSION")} ". For research use only. Nothing that you open "
            "leaves this computer. "
            <a href="knowledge/NOTICE.md" download="fewgenes-sources.txt">
                "Sources and licences of the gene sets and examples"
            </a>
        </footer>
    }
}
