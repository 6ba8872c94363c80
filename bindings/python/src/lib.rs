//! Shisan as a Python module. It only converts: rules, words and searches are the library's.
//!
//! The doc comments of what Python sees are its docstrings, and `_shisan.pyi` has the types.

mod arguments;
mod arrays;
mod engine;
mod errors;
mod files;
mod game;
mod interrupt;
mod picture;
mod results;
mod solver;

use pyo3::prelude::*;

#[pymodule]
mod _shisan {
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        arrays::{boards, legal_masks},
        engine::Engine,
        files::{parse_game, read_game, read_games},
        game::Game,
        solver::{solve, verify_proof},
    };

    #[pymodule_init]
    fn init(module: &Bound<PyModule>) -> PyResult<()> {
        // Or the first array would import it, and panic if that fails or is interrupted.
        module.py().import("numpy")?;
        module.add("__version__", env!("CARGO_PKG_VERSION"))
    }
}
