//! What a person does at an analysis board: a tree to walk and to edit, links, and puzzles.

mod change;
mod chunk;
mod cursor;
mod edit;
mod history;
pub mod link;
mod outline;
pub mod puzzles;
mod splice;
#[cfg(test)]
mod tests;

pub use cursor::Study;
pub use history::History;
pub use outline::{Mark, OutlineNode};
