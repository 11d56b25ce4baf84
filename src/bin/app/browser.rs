//! The functions of www/browser.js.

use leptos::prelude::{document, request_animation_frame};
use wasm_bindgen::prelude::*;
use web_sys::{
    DataTransfer, File, HtmlElement, ScrollIntoViewOptions, ScrollLogicalPosition, Worker,
};

#[wasm_bindgen(raw_module = "./browser.js")]
extern "C" {
    #[wasm_bindgen(js_name = startWorker)]
    pub fn start_worker(channel: &str) -> Worker;

    #[wasm_bindgen(js_name = keepOffline)]
    pub fn keep_offline();

    pub fn download(name: &str, content: &str);

    #[wasm_bindgen(js_name = download)]
    pub fn download_bytes(name: &str, content: &[u8]);

    #[wasm_bindgen(js_name = downloadPng)]
    pub fn download_png(name: &str, svg: &str);

    #[wasm_bindgen(js_name = chooseFiles)]
    fn choose_files_untyped() -> js_sys::Promise;

    pub fn renamed(file: &File, name: &str) -> File;

    #[wasm_bindgen(js_name = droppedFiles)]
    fn dropped_files_untyped(transfer: &DataTransfer) -> js_sys::Promise;

    #[wasm_bindgen(js_name = fetchFile, catch)]
    async fn fetch_file_untyped(path: &str) -> Result<JsValue, JsValue>;
}

/// One of the site's own files.
pub async fn fetch_file(path: &str) -> Result<File, JsValue> {
    fetch_file_untyped(path).await?.dyn_into()
}

/// Shows the browser's dialog, and calls back unless it is dismissed.
pub fn choose_files(on_files: impl FnOnce(Vec<File>) + 'static) {
    with_files(choose_files_untyped(), on_files);
}

/// Calls back with the files of a drop, once its folders have been listed.
pub fn list_drop(transfer: &DataTransfer, on_files: impl FnOnce(Vec<File>) + 'static) {
    with_files(dropped_files_untyped(transfer), on_files);
}

fn with_files(files: js_sys::Promise, on_files: impl FnOnce(Vec<File>) + 'static) {
    let chosen = wasm_bindgen_futures::JsFuture::from(files);
    leptos::task::spawn_local(async move {
        let chosen = chosen.await.map(|list| js_sys::Array::from(&list)).unwrap_or_default();
        if chosen.length() > 0 {
            on_files(chosen.iter().map(JsCast::unchecked_into).collect());
        }
    });
}

/// Takes the eye and the keyboard to an element.
pub fn go_to(id: &'static str) {
    once_drawn(id, |element| {
        element.focus().ok();
        scroll(&element, ScrollLogicalPosition::Start);
    });
}

/// Scrolls no further than it takes to show an element. It gets the focus if nothing has it.
pub fn reveal(id: &'static str) {
    once_drawn(id, |element| {
        if document().active_element() == document().body().map(Into::into) {
            element.focus().ok();
        }
        scroll(&element, ScrollLogicalPosition::Nearest);
    });
}

fn once_drawn(id: &'static str, act: fn(HtmlElement)) {
    request_animation_frame(move || {
        document().get_element_by_id(id).map(JsCast::unchecked_into).into_iter().for_each(act);
    });
}

fn scroll(element: &HtmlElement, position: ScrollLogicalPosition) {
    let options = ScrollIntoViewOptions::new();
    options.set_block(position);
    element.scroll_into_view_with_scroll_into_view_options(&options);
}

/// Folds every `<details>` that is a match for the selector.
pub fn fold(selector: &str) {
    while let Ok(Some(unfolded)) = document().query_selector(&format!("{selector}[open]")) {
        unfolded.remove_attribute("open").expect("the name is valid");
    }
}
