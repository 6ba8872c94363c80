//! The game itself: points, rules, positions, the referee and notation.
//!
//! Everything here is written to be plainly right rather than fast. The faster layers above are
//! tested against it.

mod colour;
mod error;
mod notation;
mod point;
mod position;
mod referee;
mod rule;

pub use colour::Colour;
pub use error::Error;
pub use notation::parse_points;
pub use point::{Direction, Point};
pub use position::{MAX_SIZE, MIN_SIZE, Position, Stone};
pub use referee::{Foul, Verdict};
pub use rule::{Row, Rule};
