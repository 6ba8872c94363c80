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

// `internals` exposes items that were never meant for users.
#![cfg_attr(not(feature = "internals"), warn(missing_docs))]

// The layers, lowest first. Each imports only from those above it in this list.
mod game;
mod platform;
mod text;

#[cfg(feature = "files")]
mod formats;

mod patterns;

mod threats;

mod nnue;

mod prover;

mod search;

mod engine;

#[cfg(feature = "internals")]
mod analysis;
#[cfg(feature = "book")]
mod book;
mod openings;
#[cfg(feature = "internals")]
mod play;
#[cfg(feature = "files")]
mod proof;

#[cfg(feature = "book")]
mod deep;
#[cfg(feature = "internals")]
mod study;

#[cfg(feature = "internals")]
mod arena;
mod protocol;

#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals;
#[cfg(test)]
mod testing;

pub use engine::{Answer, Assessment, Engine, Limits, Question, Report, Solution, Solver};
pub use game::{
    Colour, Error, Foul, Game, Move, Outcome, Point, Position, Rule, Verdict, parse_points,
};
pub use protocol::run_brain;
pub use search::Stop;
#[cfg(feature = "files")]
pub use {
    formats::{Encoding, FileError, Format, GameFile, ReadOptions},
    proof::{ProvedWin, verify_proof},
};
