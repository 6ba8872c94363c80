//! The evaluation, an NNUE: how good a position is, and how promising a move (the policy).
//!
//! Each line pattern has a learned vector. An empty cell adds up its four, and a clipped ReLU of the
//! sum gives its channels. Their sums over the board and over its tiles are updated move by move,
//! and pass a few small layers to give the value, together with the defences' channels and the
//! pivots. A move's score is its cell's channels, and what it finds in the sums along its four lines,
//! times weights that the first layer adjusts. All is in integers, and no weight depends on which way
//! round a position lies.
//! `tools/train` fits the weights through the same [`features`].

mod evaluation;
mod evaluator;
pub mod features;
mod heads;
mod hot_cells;
mod line_sums;
mod network;
mod pivots;
mod regions;
mod tiling;
mod weights;

pub use evaluation::Evaluation;
pub use evaluator::Evaluator;
pub use hot_cells::HotCells;
pub use network::Network;
pub use pivots::Pivots;
pub use tiling::Tiling;
pub use weights::{Loaded, Weights};
