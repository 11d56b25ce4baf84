//! The worker, which www/coordinator.js drives. It owns the dataset and the thread pool.

mod answer;
mod datasets;
mod files;
mod heap;
mod kept;
mod page;
mod rehearsal;
mod results;

use answer::Desk;
use fewgenes::protocol;
use files::Site;
use std::cell::RefCell;
use wasm_bindgen::prelude::*;
// Exports `initThreadPool`.
#[cfg(target_feature = "atomics")]
use wasm_bindgen_rayon as _;

#[global_allocator]
static HEAP: heap::Heap = heap::Heap;

thread_local! {
    static DESK: RefCell<Option<Desk>> = const { RefCell::new(None) };
}

fn main() {
    std::panic::set_hook(Box::new(|panic| page::report_crash(&panic.to_string())));
}

/// Call it once the pool, if any, has started. Returns the address of the flag that cancels work.
#[wasm_bindgen]
pub fn start(channel: &str, site: String) -> usize {
    // With no pool, rayon runs this on the coordinator.
    rayon::broadcast(|_| page::open_channel(channel));
    DESK.set(Some(Desk::new(Site(site))));
    page::stop_flag_address()
}

/// It serves only the speed of what follows. Whatever stops it, such as being offline, is reported
/// when a real request meets it.
#[wasm_bindgen]
pub fn rehearse(site: String) {
    _ = rehearsal::run(&Site(site));
}

#[wasm_bindgen]
pub fn handle(request: JsValue) -> Result<(), JsValue> {
    let request = protocol::decode(request)?;
    DESK.with_borrow_mut(|desk| {
        page::reply(&desk.as_mut().expect("the worker has started").answer(request));
    });
    Ok(())
}
