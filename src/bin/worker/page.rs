//! The worker's end of the protocol.

use fewgenes::progress::{Progress, Watcher};
use fewgenes::protocol::{self, Bulletin, Reply};
use std::sync::atomic::{AtomicI32, AtomicU64, Ordering::Relaxed};
use wasm_bindgen::prelude::*;

const MS_BETWEEN_REPORTS: u64 = 100;

/// The page writes here, since a busy worker receives no messages.
static STOP_FLAG: AtomicI32 = AtomicI32::new(0);

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = postMessage)]
    fn post_message(message: JsValue);
}

#[wasm_bindgen(raw_module = "./bulletins.js")]
extern "C" {
    #[wasm_bindgen(js_name = openChannel)]
    pub fn open_channel(name: &str);

    fn announce(bulletin: JsValue);

    #[wasm_bindgen(js_name = reportCrash)]
    pub fn report_crash(message: &str);
}

pub fn stop_flag_address() -> usize {
    STOP_FLAG.as_ptr() as usize
}

/// Only the coordinator can reply.
pub fn reply(reply: &Reply) {
    post_message(protocol::encode(reply));
}

/// Follows one request for the page.
#[derive(Default)]
pub struct PageWatcher {
    last_report_ms: AtomicU64,
}

impl Watcher for PageWatcher {
    fn report(&self, progress: Progress) {
        let now = js_sys::Date::now() as u64;
        if progress.done == 0
            || now.abs_diff(self.last_report_ms.load(Relaxed)) >= MS_BETWEEN_REPORTS
        {
            self.last_report_ms.store(now, Relaxed);
            announce(protocol::encode(&Bulletin::Progress(progress)));
        }
    }

    fn is_cancelled(&self) -> bool {
        STOP_FLAG.load(Relaxed) != 0
    }
}
