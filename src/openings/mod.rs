//! Start positions for matches and for training.

mod scatter;

pub use scatter::scatter;
