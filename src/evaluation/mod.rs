//! Pattern-table evaluation: how good a position is, and how promising a move.
//!
//! Both are sums of weights, chosen by the combinations on the empty cells. `tools/train` fits the
//! weights to self-play games, through the same [`features`].

pub mod features;
mod value;
mod weights;

pub use value::Evaluator;
pub use weights::Weights;
#[cfg(feature = "internals")]
pub use weights::{MODEL_COUNT, model_index};
