//! The evaluation, an NNUE: how good a position is, and how promising a move (the policy).
//!
//! Each line pattern has a learned vector. An empty cell adds up its four and clips the result,
//! which gives its channels. Their sum over the board, the accumulator, is updated move by move and
//! passes two small layers to give the value. A move's score is its cell's channels, and what it
//! finds in the sums along its four lines, times weights that the first layer adjusts. All is in
//! integers, and nothing depends on where on the board or which way round a position lies.
//! `tools/train` fits the weights through the same [`features`].

mod evaluator;
pub mod features;
mod heads;
mod hot_cells;
mod line_sums;
mod network;
mod weights;

pub use evaluator::Evaluator;
#[cfg(feature = "internals")]
pub use hot_cells::HotCells;
pub use network::Network;
pub use weights::{Loaded, Weights};
