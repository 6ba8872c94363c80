//! What a person does at an analysis board: a tree to walk and to edit, links, and puzzles.

mod cursor;
mod edit;
pub mod link;
mod outline;
pub mod puzzles;
#[cfg(test)]
mod tests;

pub use cursor::Study;
pub use outline::{Mark, OutlineNode};
