//! `bindgen MODULE FOLDER` writes the module's JavaScript glue and its types.
//!
//! The tool must be of the very version of the `wasm-bindgen` crate. One lock file sees to that.

use std::env;

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let [module, folder] = &Vec::from_iter(env::args_os().skip(1))[..] else {
        bail!("usage: bindgen MODULE FOLDER");
    };
    Bindgen::new()
        .input_path(module)
        .out_name("shisan")
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .remove_name_section(true)
        .generate(folder)
}
