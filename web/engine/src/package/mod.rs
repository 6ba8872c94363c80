//! What the npm package calls, from `src/package`. That has checked the type and the range of each
//! argument. Points count rows as their game does, so only files and diagrams ask which way that is.

mod files;
mod referee;
pub mod searches;

use serde::Serialize;
use shisan::internals::{LEVELS, SIZES, formats::MAX_FILE_MB};
use tsify::Tsify;
use wasm_bindgen::prelude::*;

use crate::convert::{JsResult, reply};

/// The library's limits, for those checks.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Ranges {
    sizes: (u8, u8),
    levels: (u8, u8),
    max_file_mb: u64,
}

#[wasm_bindgen]
pub fn ranges() -> JsResult<Ranges> {
    let (sizes, levels) = (SIZES.into_inner(), LEVELS.into_inner());
    reply(|| Ok(Ranges { sizes, levels, max_file_mb: MAX_FILE_MB }))
}
