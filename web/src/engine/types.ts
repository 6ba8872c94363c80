// The types of the Rust crate, as wasm-bindgen writes them.
export type * from "../../generated/shisan.js";
