//! The training data: who plays, from which openings, and how the games are kept.

mod league;
pub mod openings;
mod player;
pub mod record;
mod sample_rate;
pub mod selfplay;
pub mod store;

pub use league::League;
pub use player::Player;
