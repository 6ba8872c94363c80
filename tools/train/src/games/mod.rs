//! The training data: who plays, from which openings, and how the games are kept.

mod engine_config;
mod league;
pub mod openings;
mod sample_rate;
pub mod selfplay;
pub mod store;
pub mod training_game;

pub use engine_config::{EngineConfig, Pace};
pub use league::League;
