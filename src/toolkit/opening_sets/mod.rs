//! Sets of openings for matches and for training: the built-in ones, users' files, and new ones.

mod built_in;
pub mod file;
mod filter;
mod generator;
mod random;
mod trial;

pub use built_in::built_in;
pub use filter::LevelFilter;
pub use generator::{Counts, Generator};
pub use random::RandomOpening;
pub use trial::Trial;
