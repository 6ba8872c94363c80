//! The engine: all that it takes to choose a move or to prove a win.
//!
//! It reads no file and prints nothing. Each module imports only from those above it in this list.

pub mod patterns;

pub mod threats;

pub mod nnue;

pub mod prover;

pub mod search;

pub mod api;

pub mod openings;
