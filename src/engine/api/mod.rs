//! The engine and the solver as an embedder sees them: a position and limits in, a move out.

mod announcement;
mod knowledge;
mod level;
mod limits;
mod memory;
mod player;
mod ponder;
mod prediction;
mod report;
mod run;
mod solver;
pub mod strategy;
#[cfg(test)]
mod tests;
mod training;

pub use knowledge::{Fact, Subject};
pub use level::Level;
pub use limits::{Limits, seed, threads_for};
pub use memory::{DEFAULT_LIMIT, LEAST_LIMIT, limit_for_hash_size};
pub use player::Engine;
pub use ponder::Expectation;
pub use prediction::{Prediction, predict};
pub use report::{Analysis, Assessment, Report, score_of_win_rate};
pub use solver::{Answer, Question, Solution, Solver};
pub use training::{
    custom_engine, labelled_search, search_for, search_on_node_clock, search_on_simulated_threads,
};
