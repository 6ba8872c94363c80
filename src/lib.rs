//! Shisan, a Gomoku and Renju engine.
//!
//! Set up a [`Position`], [judge](Position::judge) moves in it, and ask an [`Engine`] for the best
//! one within some [`Limits`]. A [`Stop`] ends a search from another thread. A [`Solver`] proves wins.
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

mod patterns;

mod nnue;
mod threats;

mod prover;

mod search;

mod engine;

mod openings;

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
