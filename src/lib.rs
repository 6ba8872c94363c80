//! Shisan, a Gomoku and Renju engine.
//!
//! Set up a [`Position`], [judge](Position::judge) moves in it, and ask an [`Engine`] for the best
//! one within some [`Limits`]. A [`Stop`] ends a search from another thread. A [`Solver`] proves
//! wins. A [`Game`] adds the history and the outcome.
//!
//! With the `files` feature, `GameFile` reads and writes game files, and `verify_proof` checks
//! proofs.
//!
//! ```
#![doc = include_str!("../examples/embed.rs")]
//! ```

// The toolkit and `internals` expose items that were never meant for users.
#![cfg_attr(not(feature = "internals"), warn(missing_docs))]
// A smaller build leaves out the callers of some items. The full one still finds dead code.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

// The layers, lowest first. Each imports only from those above it in this list.
mod game;
mod platform;

mod engine;

#[cfg(feature = "files")]
mod formats;
#[cfg(feature = "files")]
mod proof;

#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod toolkit;

mod protocol;

#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals;
#[cfg(test)]
mod testing;

pub use engine::{
    api::{Answer, Assessment, Engine, Limits, Question, Report, Solution, Solver},
    search::Stop,
};
pub use game::{
    Colour, Error, Foul, Game, Move, Outcome, Point, Position, Rule, Verdict, parse_points,
};
pub use protocol::run_brain;
#[cfg(feature = "files")]
pub use {
    formats::{Encoding, FileError, Format, GameFile, ReadOptions},
    proof::{ProvedWin, verify_proof},
};
