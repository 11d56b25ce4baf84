//! The functions of www/browser.js.

use wasm_bindgen::prelude::*;
use web_sys::{File, Worker};

#[wasm_bindgen(raw_module = "./browser.js")]
extern "C" {
    #[wasm_bindgen(js_name = startWorker)]
    pub fn start_worker(channel: &str) -> Worker;

    pub fn download(name: &str, content: &str);

    #[wasm_bindgen(js_name = downloadPng)]
    pub fn download_png(name: &str, svg: &str);

    #[wasm_bindgen(js_name = fetchFile, catch)]
    async fn fetch_file_untyped(path: &str) -> Result<JsValue, JsValue>;
}

/// One of the site's own files.
pub async fn fetch_file(path: &str) -> Result<File, JsValue> {
    fetch_file_untyped(path).await?.dyn_into()
}

pub fn scroll_to(id: &str) {
    if let Some(element) = leptos::prelude::document().get_element_by_id(id) {
        element.scroll_into_view();
    }
}
