//! Values and errors on their way from and to JavaScript.

use anyhow::Result;
use serde::{Serialize, de::DeserializeOwned};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

pub type JsResult<T> = Result<Ts<T>, JsError>;

/// Values are read inside the call, since a failure at its boundary would leak.
pub fn read<T: Tsify<JsType: Clone> + DeserializeOwned>(value: Ts<T>) -> Result<T> {
    T::from_js(value.js_value()).map_err(|error| anyhow::anyhow!("{error}"))
}

pub fn reply<T: Tsify + Serialize>(work: impl FnOnce() -> Result<T>) -> JsResult<T> {
    Ok(work().map_err(js_error)?.into_ts()?)
}

pub fn js_error(error: anyhow::Error) -> JsError {
    JsError::new(&format!("{error:#}"))
}
