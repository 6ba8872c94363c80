//! The fast board: what a stone of either colour would make on every empty point.
//!
//! A [`Window`] of one line gives a [`Shape`], and a [`Pattern`] for the evaluation. The four shapes
//! of a point give a [`Combination`], which carries the point's [`Threat`]. [`Board`] keeps all of
//! this up to date as moves are played and taken back.

mod board;
mod cell;
mod cell_set;
mod classes;
mod classify;
mod combination;
mod follow_ups;
mod foul;
mod half_index;
mod hashing;
mod lines;
mod pattern;
mod shape;
mod shape_table;
mod spots;
#[cfg(test)]
mod tests;
mod undo;
mod window;
pub mod zobrist;

pub use board::Board;
pub use cell::Cell;
pub use cell_set::{CellList, CellSet};
pub use combination::{Combination, Threat};
pub use follow_ups::FollowUps;
pub use hashing::{fibonacci_hash, scramble};
pub use pattern::{Pattern, View};
pub use shape::{Shape, Shapes};
pub use shape_table::views;
pub use spots::LineSlot;
pub use window::{Content, Offsets, Window};
