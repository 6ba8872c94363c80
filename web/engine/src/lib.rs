//! Shisan's library as the page and the npm package call it. This crate only converts: see
//! `docs/web.md`.
//!
//! The page runs it twice, each in a worker. The [`ui_worker`] answers at once and holds the study.
//! The [`search_worker`] does all that takes time. The page's points always count rows from the top,
//! also in sentences. The [`package`] runs it on the caller's thread, and in search workers.

mod board;
mod convert;
mod host;
mod jobs;
mod package;
mod play;
mod search_worker;
mod source;
mod study;
mod ui_worker;

use wasm_bindgen::prelude::*;

/// The library's own types, as they serialise.
#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = r#"
export type Point = string;
export type Colour = "black" | "white";
export type Rule = "freestyle" | "exact-five" | "renju" | "caro" | "caro-exact";
export type Rows = "top" | "bottom";
export type Seat = "opener" | "responder";
export type OpeningRule = string;
export interface Move { colour: Colour; point: Point | undefined }
export interface Mark { point: Point; text: string }
export interface OutlineNode {
    id: number;
    parent: number | undefined;
    played: Move | undefined;
    number: number;
    hasComment: boolean;
    isOnLine: boolean;
    isFolded: boolean;
}
"#;
