//! Users' files on disk: looking into collections and trees, and writing without losing anything.

mod atomic;
mod branches;
pub mod browse;
mod collection;
mod output;
mod seal;
mod stones;
pub mod suite;
mod target;
#[cfg(test)]
mod tests;

pub use atomic::{replace, replace_json, replace_with};
pub use collection::Collection;
pub use output::Output;
pub use stones::set_up;
pub use target::{FilesInUse, Kind, Target};
