//! Users' files on disk: looking into collections and trees, and writing without losing anything.

mod atomic;
mod branches;
pub mod browse;
mod collection;
pub mod explorer;
#[cfg(test)]
mod explorer_tests;
mod game_filter;
mod output;
mod seal;
mod stones;
pub mod suite;
mod target;
#[cfg(test)]
mod tests;

pub use atomic::{replace, replace_json, replace_with};
pub use collection::Collection;
pub use game_filter::{GameFilter, PlayedUnder, Years};
pub use output::Output;
pub use stones::set_up;
pub use target::{FilesInUse, Kind, Target};
