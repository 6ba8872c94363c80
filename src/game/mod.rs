//! The game itself: points, rules, positions, games, opening rules, the referee and notation.
//!
//! Everything here is written to be plainly right rather than fast. The faster layers above are
//! tested against it.

mod action;
#[cfg(feature = "files")]
mod bitboards;
#[cfg(feature = "internals")]
pub mod casual;
mod colour;
mod error;
mod history;
mod notation;
mod opening_rule;
mod point;
mod position;
mod referee;
#[cfg(feature = "files")]
mod rows;
mod rule;
mod seated;
#[cfg(all(test, feature = "internals"))]
mod seated_tests;
#[cfg(feature = "internals")]
mod standard_opening;
mod symmetry;
#[cfg(feature = "files")]
mod variant;

pub use action::Action;
#[cfg(feature = "files")]
pub use bitboards::Bitboards;
pub use colour::Colour;
pub use error::Error;
pub use history::{Game, Move, Outcome};
pub use notation::parse_points;
#[cfg(feature = "files")]
pub use notation::written;
pub use opening_rule::{MAX_OFFERS, OpeningRule, Step, Zone};
pub use point::{Direction, Point};
#[cfg(feature = "files")]
pub use position::SIZES;
pub use position::{MAX_SIZE, MIN_SIZE, Position, Stone};
pub use referee::{Foul, Verdict};
#[cfg(feature = "files")]
pub use rows::Rows;
pub use rule::{Row, Rule};
#[cfg(feature = "internals")]
pub use seated::Seat;
pub use seated::SeatedGame;
#[cfg(feature = "internals")]
pub use standard_opening::StandardOpening;
#[cfg(feature = "files")]
pub use symmetry::CanonicalKey;
pub use symmetry::{Symmetry, offer_shape};
#[cfg(feature = "files")]
pub use variant::Variant;
