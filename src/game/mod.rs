//! The game itself: points, rules, positions, games, opening rules, the referee and notation.
//!
//! Everything here is written to be plainly right rather than fast. The faster layers above are
//! tested against it.

mod action;
mod bitboards;
pub mod casual;
mod colour;
mod error;
mod history;
mod notation;
mod opening_rule;
mod point;
mod position;
mod referee;
mod rows;
mod rule;
mod seated;
#[cfg(test)]
mod seated_tests;
mod standard_opening;
mod symmetry;
mod variant;

pub use action::Action;
pub use bitboards::Bitboards;
pub use colour::Colour;
pub use error::Error;
pub use history::{Game, Move, Outcome};
pub use notation::{move_name, parse_points, written};
pub use opening_rule::{Area, MAX_OFFERS, OpeningRule, Step};
pub use point::{Direction, MAX_SIZE, MIN_SIZE, Point, SIZES};
pub use position::{Position, Stone};
pub use referee::{Foul, Verdict};
pub use rows::Rows;
pub use rule::{Row, Rule};
pub use seated::{Seat, SeatedGame};
pub use standard_opening::StandardOpening;
pub use symmetry::{CanonicalKey, Symmetry, offer_shape};
pub use variant::Variant;
