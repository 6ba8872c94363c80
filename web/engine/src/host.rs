//! What the search worker needs of JavaScript. `src/engine/host.ts` is the other side.

use shisan::Stop;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::jobs::{Job, SearchResponse};

#[wasm_bindgen(raw_module = "../src/engine/host.ts")]
extern "C" {
    #[wasm_bindgen(js_name = takeJob)]
    pub fn take_job() -> Ts<Job>;
    fn post(response: Ts<SearchResponse>);
}

// Without wasm-bindgen's glue, since a call through JavaScript cannot be suspended.
// SAFETY: they take nothing, and touch none of the module's memory.
#[link(wasm_import_module = "../src/engine/host.ts")]
unsafe extern "C" {
    #[link_name = "isPauseDue"]
    safe fn is_pause_due() -> bool;
    safe fn pause();
    #[link_name = "isCancelled"]
    safe fn is_cancelled() -> bool;
}

pub fn respond(response: SearchResponse) {
    post(response.into_ts().expect("a response is plain data"));
}

/// A worker gets its messages only while it runs nothing, so the search pauses now and then.
pub fn stop() -> Stop {
    Stop::polling(|| {
        if is_pause_due() {
            pause();
        }
        is_cancelled()
    })
}
