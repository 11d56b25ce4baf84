use crate::browser;
use leptos::prelude::*;
use web_sys::{DragEvent, File, FileList};

fn listed(files: Option<FileList>) -> Vec<File> {
    files.iter().flat_map(|list| (0..list.length()).filter_map(|at| list.item(at))).collect()
}

/// Takes the files of a drop, which the browser would otherwise open in place of the page.
pub fn take_drop(event: &DragEvent, on_files: impl FnOnce(Vec<File>) + 'static) {
    if let Some(transfer) = event.data_transfer().filter(|it| !listed(it.files()).is_empty()) {
        event.prevent_default();
        event.stop_propagation();
        browser::list_drop(&transfer, on_files);
    }
}

/// A place to drop files, which is also a button that chooses them.
#[component]
pub fn DropZone(
    on_files: impl Fn(Vec<File>) + Copy + 'static,
    #[prop(into)] compact: Signal<bool>,
    children: Children,
) -> impl IntoView {
    let over = RwSignal::new(false);
    let take = move |files: Vec<File>| {
        if !files.is_empty() {
            on_files(files);
        }
    };
    view! {
        <label
            class="drop"
            class:compact=compact
            class:over=over
            on:dragover=move |_| over.set(true)
            on:dragleave=move |_| over.set(false)
            on:drop=move |event| {
                over.set(false);
                take_drop(&event, take);
            }
        >
            <input
                type="file"
                multiple
                class="unseen"
                on:change:target=move |event| {
                    take(listed(event.target().files()));
                    // Otherwise choosing the same file again, once mended, would be no change.
                    event.target().set_value("");
                }
            />
            {children()}
        </label>
    }
}
