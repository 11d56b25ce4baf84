//! One worker, from its start until it is dropped.

use crate::browser;
use fewgenes::protocol::{self, Bulletin, Reply, Request};
use js_sys::{Atomics, Int32Array};
use std::cell::OnceCell;
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use web_sys::{BroadcastChannel, MessageEvent, Worker};

pub enum Event {
    Reply(Box<Reply>),
    Bulletin(Bulletin),
    Unstartable,
}

pub struct Connection {
    worker: Worker,
    bulletins: BroadcastChannel,
    /// A word of the worker's memory. A busy worker gets no messages, but it does look here.
    stop_flag: Rc<OnceCell<Int32Array>>,
}

fn handler(on_data: impl Fn(JsValue) + 'static) -> js_sys::Function {
    let on_event = move |event: MessageEvent| on_data(event.data());
    Closure::<dyn Fn(MessageEvent)>::new(on_event).into_js_value().unchecked_into()
}

fn unreadable(error: serde_wasm_bindgen::Error) -> Event {
    Event::Bulletin(Bulletin::Fault(error.to_string()))
}

impl Connection {
    pub fn open(hear: impl Fn(Event) + Copy + 'static) -> Self {
        // Other tabs share the channels of this origin.
        let channel = format!("fewgenes {}", getrandom::u64().expect("browsers have randomness"));
        let bulletins = BroadcastChannel::new(&channel).expect("any name will do");
        bulletins.set_onmessage(Some(&handler(move |data| {
            hear(protocol::decode(data).map_or_else(unreadable, Event::Bulletin));
        })));

        let worker = browser::start_worker(&channel);
        let stop_flag = Rc::new(OnceCell::new());
        let received_flag = Rc::clone(&stop_flag);
        worker.set_onmessage(Some(&handler(move |data| match data.dyn_into() {
            Ok(flag) => drop(received_flag.set(flag)),
            Err(data) => hear(protocol::decode(data).map_or_else(unreadable, Event::Reply)),
        })));
        worker.set_onerror(Some(&handler(move |_| hear(Event::Unstartable))));
        Self { worker, bulletins, stop_flag }
    }

    pub fn post(&self, request: &Request) {
        self.set_stop_flag(0);
        self.worker.post_message(&protocol::encode(request)).expect("requests can be cloned");
    }

    /// Whether the worker could be asked: without isolation it shares no memory with the page.
    pub fn ask_to_stop(&self) -> bool {
        self.set_stop_flag(1)
    }

    fn set_stop_flag(&self, value: i32) -> bool {
        self.stop_flag.get().is_some_and(|flag| Atomics::store(flag, 0, value).is_ok())
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.worker.set_onmessage(None);
        self.worker.set_onerror(None);
        self.worker.terminate();
        self.bulletins.close();
    }
}
